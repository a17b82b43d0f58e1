#!/usr/bin/env bash
# Times each feature's kernel on so many ranks of one thread, beside one process with as many threads.
# usage: rows.sh BENCH_ROWS RANKS ROW...
set -euo pipefail
here=$(dirname "$0")
mpirun=$here/../../mpi/mpirun.sh
mapfile -t kernels < <(basename -s .sk "$here"/../wide/features/*.sk)
export SK_TARGET="${SK_TARGET:-cpu}" OMPI_MCA_mpi_yield_when_idle=$(($2 > $(nproc)))
printf '%-24s %12s %12s %6s\n' '' 'ranks, us' 'threads, us' ratio
for row in "${@:3}"; do
    ranks=$(OMP_NUM_THREADS=1 "$mpirun" "$2" "$1" "$row" "${kernels[@]}")
    threads=$(OMP_NUM_THREADS=$2 "$mpirun" 1 --bind-to none "$1" -threads "$row" "${kernels[@]}")
    paste <(echo "$ranks") <(echo "$threads") |
        awk '{ printf "%-24s %12.2f %12.2f %6.2f\n", $1, $2, $4, $4 / $2 }'
done
