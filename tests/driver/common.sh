# shellcheck shell=bash disable=SC2034,SC2153
# What the tests of the command share. A script starts in an empty folder, which is removed later.
set -euo pipefail
unset SK_TARGET STREAMCC_SCHEDULE_SEED

inputs=$SOURCE_DIR/tests/driver/inputs
include=-I$SOURCE_DIR/runtime/include
every_target=-target=scalar,cpu,opencl,cuda
emulator=()
warnings=(-pedantic -Wall -Wextra -Werror)
read -r -a sanitizer_flags <<<"$SANITIZER_FLAGS"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'echo "${BASH_SOURCE[0]}:$LINENO: failed: $BASH_COMMAND" >&2' ERR
set -o errtrace
mkdir "$scratch/work"
cd "$scratch/work"
export XDG_CACHE_HOME=$scratch/cache

fail() {
    echo "${BASH_SOURCE[-1]}:${BASH_LINENO[-2]}: $*" >&2
    exit 1
}

skip() {
    echo "skipped: $*"
    exit 77
}

need() {
    local program
    for program in "$@"; do
        command -v "$program" >/dev/null || skip "$program is not installed"
    done
}

# Only programs that load a driver are excused from the check for leaks.
streamcc() {
    if [[ ${1:-} == targets ]]; then
        "$STREAMCC" "$@"
    else
        ASAN_OPTIONS=exitcode=99 "$STREAMCC" "$@"
    fi
}

# expect STATUS TEXT COMMAND...: the command ends with that status, and prints the text.
expect() {
    local wanted=$1 text=$2 status=0 output
    shift 2
    output=$("$@" 2>&1) || status=$?
    [[ $status == "$wanted" ]] || fail "'$*' ended with $status, not $wanted:"$'\n'"$output"
    [[ $output == *"$text"* ]] || fail "'$*' did not print '$text':"$'\n'"$output"
}

# same WHAT EXPECTED ACTUAL
same() {
    [[ $2 == "$3" ]] || fail "$1: expected"$'\n'"$2"$'\n'"but got"$'\n'"$3"
}

# The names in a folder, hidden ones too, on one line.
listing() {
    find "$1" -mindepth 1 -printf '%P\n' | LC_ALL=C sort | paste -s -d ' '
}

# code_in PAGE TEXT: the block of code on that page of the documentation which holds the text.
code_in() {
    awk -v text="$2" '/^```/ { if (inside && index(block, text)) { printf "%s", block; exit }
                              inside = !inside; block = ""; next }
                      { block = block $0 "\n" }' "$SOURCE_DIR/$1"
}

# link PROGRAM ARGUMENT...: a sanitized runtime needs the compiler that built it.
link() {
    "$CC" "${sanitizer_flags[@]}" -o "$@" "$RUNTIME" -Wl,-rpath,"${RUNTIME%/*}" -lm
}

targets_here() {
    streamcc targets | awk '$2 == "yes" { print $1 }'
}

# Writes the .cu of every sample and of the awkward inputs.
write_cuda_sources() {
    local file
    for file in "$SOURCE_DIR"/samples/*/*.sk "$inputs"/{mixed,names}.sk; do
        [[ $file == */generator.sk ]] || streamcc "$file" -target=cuda
    done
    streamcc "$inputs/mixed.sk" -target=cuda -strict -check -o strict
    mv strict/mixed.sk.cu strict.sk.cu
}
