#!/usr/bin/env bash
# Generated CUDA compiles with nvcc, without a warning.
# shellcheck source=tests/driver/common.sh
source "$SOURCE_DIR/tests/driver/common.sh"
need nvcc

write_cuda_sources
nvcc -cubin -Werror all-warnings ./*.cu
same 'cubins' "$(find . -name '*.cu' | wc -l)" "$(find . -name '*.cubin' -size +0 | wc -l)"
