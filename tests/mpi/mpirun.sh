#!/bin/sh
# Starts ranks on this machine alone, over shared memory. There may be more of them than cores.
# usage: mpirun.sh RANKS [MPIRUN_OPTION...] PROGRAM [ARGUMENT...]
ranks=$1
shift
command -v mpirun >/dev/null || { echo 'skipped: needs mpirun' && exit 77; }
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_plm=isolated OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_osc=sm
export OMPI_MCA_oob_tcp_if_include=lo
export OMPI_MCA_mpi_yield_when_idle="${OMPI_MCA_mpi_yield_when_idle:-1}"
# Looking for accelerators loads their drivers, which takes longer than most tests.
export HWLOC_COMPONENTS=-opencl,-gl,-cuda,-nvml
exec mpirun --oversubscribe -n "$ranks" "$@"
