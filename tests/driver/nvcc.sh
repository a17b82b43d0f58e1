#!/usr/bin/env bash
# Generated CUDA compiles with nvcc, without a warning.
# shellcheck source=tests/driver/common.sh
source "$SOURCE_DIR/tests/driver/common.sh"
need nvcc

write_cuda_sources
if [[ $SANITIZER_FLAGS ]]; then
    echo 'skipped: nvcc takes most of the samples only in ./dev test-release'
    find . -name '*.cu' ! -name 'mixed.*' ! -name 'names.*' ! -name 'strict.*' ! -name 'mod2a*' -delete
fi
nvcc -cubin -Werror all-warnings ./*.cu
same 'cubins' "$(find . -name '*.cu' | wc -l)" "$(find . -name '*.cubin' -size +0 | wc -l)"
