#!/usr/bin/env bash
# Prints what it costs to compile kernel files: with streamcc for all targets, then with cc -O2.
#
# usage: compile_costs.sh STREAMCC FILE...
set -euo pipefail
export LC_ALL=C

streamcc=$1
shift
include=$(dirname "${BASH_SOURCE[0]}")/../../runtime/include
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# measure RUNS COMMAND...: sets `seconds` and `kilobytes` from the run with the least CPU time.
measure() {
    local run TIMEFORMAT='%3U %3S'
    for ((run = 0; run < $1; run++)); do
        { time command time -f %M -o "$scratch/memory" "${@:2}" 2>&3; } 3>&2 2>"$scratch/time"
        awk -v memory="$(<"$scratch/memory")" '{ print $1 + $2, memory }' "$scratch/time"
    done >"$scratch/runs"
    read -r seconds kilobytes < <(sort -g "$scratch/runs")
}

printf '%-22s %7s %16s %9s %16s %9s\n' file kernels streamcc 'C lines' "${CC:-cc} -O2" 'a kernel'
for file in "$@"; do
    output=$scratch/${file##*/}
    measure 5 "$streamcc" "$file" -target=cpu,scalar,cuda,opencl -o "$scratch"
    own="$seconds $kilobytes"
    kernels=$(grep -c '^sk_status ' "$output.h") || continue # a file of helpers
    measure 1 "${CC:-cc}" -O2 -I "$include" -c "$output.c" -o "$scratch/object.o"
    echo "$kernels $own $(wc -l <"$output.c") $seconds $kilobytes" |
        name=${file##*/} awk '{ printf "%-22s %7d %6.0f ms %3.0f MB %9d %7.2f s %3.0f MB %7.2f s\n",
            ENVIRON["name"], $1, 1000 * $2, $3 / 1024, $4, $5, $6 / 1024, $5 / $1 }'
done
echo "Times are CPU time. Memory is the peak of the largest process."
