#!/usr/bin/env bash
# Generated CUDA compiles with NVRTC, which has no headers, without a warning.
# shellcheck source=tests/driver/common.sh
source "$SOURCE_DIR/tests/driver/common.sh"

echo '__global__ void broken() { nothing(); }' >broken.cu
status=0
message=$("$NVRTC_COMPILE" broken.cu 2>&1) || status=$?
((status != 77)) || skip "$message"
[[ $status == 1 && $message == *nothing* ]] || fail "NVRTC did not refuse broken code: $message"
rm broken.cu

write_cuda_sources
"$NVRTC_COMPILE" ./*.cu
