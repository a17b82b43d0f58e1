/* The programs of samples/mpi, written directly with MPI and plain C loops. Each rank has a slab of
 * whole planes, with a ghost plane before and after. */
#ifndef BENCH_MPI_DIRECT_H
#define BENCH_MPI_DIRECT_H

#include <stdbool.h>
#include <stddef.h>

typedef struct slab {
    size_t side;
    size_t planes; /* without the ghosts; at least 1 */
    int below;     /* the neighbours' ranks, or MPI_PROC_NULL */
    int above;
} slab;

/* Gives whichever array has the last step. */
float *direct_relax(slab part, int steps, float k, float *u, float *next);

/* `work` has room for three slabs, and starts as zeros. Each kernel is a loop, unless it `fuses`
 * those that can share a pass over memory. */
void direct_solve(slab part, bool fuses, int iterations, const double *b, double *x, double *work);

/* Gives the sum of the squares of all ranks' walkers, and their counts. */
double direct_walk(size_t first, size_t walkers, int steps, float *x, int bin_count, int *bins);

#endif
