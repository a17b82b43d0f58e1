#!/bin/sh
# Times each program on so many ranks of one thread, and in one process with as many threads.
# usage: run.sh BENCH_MPI RANKS
set -eu
mpirun=$(dirname "$0")/../../mpi/mpirun.sh
export SK_TARGET="${SK_TARGET:-cpu}" OMPI_MCA_mpi_yield_when_idle=$(($2 > $(nproc)))
for program in heat cg metropolis; do
    OMP_NUM_THREADS=1 "$mpirun" "$2" "$1" $program
    OMP_NUM_THREADS=$2 "$mpirun" 1 --bind-to none "$1" -threads $program
done
