#!/bin/sh
# Runs a command with Oclgrind as its OpenCL device, and fails if that finds a race, an access out
# of bounds or misaligned, or a barrier that only some threads reach.
set -eu

driver=/usr/lib/oclgrind/liboclgrind-rt-icd.so
if [ ! -e "$driver" ]; then
    echo "skipped: Oclgrind is not installed"
    exit 77
fi
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
echo "$driver" >"$folder/oclgrind.icd"

# Its simulator lacks some of the intrinsics that its optimiser brings in.
export OCLGRIND_BUILD_OPTIONS=-cl-opt-disable
OCL_ICD_VENDORS=$folder OCLGRIND_DATA_RACES=1 OCLGRIND_UNIFORM_WRITES=1 OCLGRIND_MAX_ERRORS=5 \
    OCLGRIND_LOG=$folder/log "$@"
if [ ! -e "$folder/log" ] || [ -s "$folder/log" ]; then
    cat "$folder/log"
    exit 1
fi
