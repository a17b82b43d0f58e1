/* Spreads walkers over the ranks, and draws where they end. */
#include "metropolis.sk.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <streammpi.h>

enum { WALKERS = 20000, STEPS = 100, BINS = 12, WALKERS_PER_MARK = 100 };

static void draw(const int counts[BINS], double variance) {
    printf("metropolis: the variance is %.4f, and should be near 0.5\n", variance);
    for (int bin = 0; bin < BINS; bin++) {
        printf("%5.2f ", 4 * (bin + 0.5) / BINS - 2);
        for (int mark = 0; mark < counts[bin] / WALKERS_PER_MARK; mark++)
            putchar('#');
        putchar('\n');
    }
}

int main(int argc, char **argv) {
    int provided = 0;
    int rank = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    /* An ordinary stream counts as replicated: every rank gets the counts of all the walkers. */
    int counts[BINS] = {0};
    sk_stream *bins = sk_stream_wrap(SK_INT, sk_shape1(BINS), counts);
    sk_stream *x = sk_mpi_stream_new(MPI_COMM_WORLD, SK_FLOAT, sk_shape1(WALKERS));
    double squares = 0;
    const bool ran = x != NULL && walk(STEPS, x) == SK_OK && tally(x, bins, &squares) == SK_OK;
    if (ran && rank == 0)
        draw(counts, squares / WALKERS);
    sk_stream_free(x);
    sk_stream_free(bins);

    MPI_Finalize();
    int inside = 0;
    for (int bin = 0; bin < BINS; bin++)
        inside += counts[bin];
    const bool is_right =
        fabs(squares / WALKERS - 0.5) < 0.02 && fabs((double)inside / WALKERS - erf(2)) < 0.003;
    return ran && is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
