/* Gives a contender the cores to itself. */
#ifndef STREAMCC_BENCH_CORES_H
#define STREAMCC_BENCH_CORES_H

/* Waits for idle threads of OpenMP and OpenBLAS, which spin for a while, to go to sleep. */
void cores_wait_until_idle(void);

/* Binds the process's threads to cores. Two threads that wake on one core can stay there, and each
 * barrier then costs a time slice. OMP_PROC_BIND would not do: the first runtime to load binds the
 * main thread, and the others then see a machine of one core. */
void cores_bind_threads(void);
void cores_free_threads(void);

#endif
