/* Solves Poisson's equation. Each rank fills and checks only its own planes. */
#include "conjugate_gradient.sk.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <streammpi.h>

enum { SIDE = 24, PLANE = SIDE * SIDE, LIMIT = 500 };

/* The solution, by the number of the cell in the whole block. */
static double solution_at(size_t cell) {
    return sin(0.01 * (double)cell);
}

/* Makes b from the known solution, solves for x, and gives the largest error in this rank's part.
 */
static double find_error(sk_stream *b, sk_stream *x, int *iterations) {
    sk_shape origin;
    sk_shape part;
    sk_mpi_part(x, &origin, &part);
    const size_t first = origin.extent[0] * PLANE;
    const size_t count = part.extent[0] * PLANE;
    double *own = malloc((count + 1) * sizeof *own);
    if (own == NULL)
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    for (size_t i = 0; own != NULL && i < count; i++)
        own[i] = solution_at(first + i);

    const bool ran = sk_mpi_upload_part(x, own) == SK_OK && apply(x, b) == SK_OK &&
                     solve(LIMIT, 1e-10, b, x, iterations) == SK_OK &&
                     sk_mpi_download_part(x, own) == SK_OK;
    double error = ran ? 0 : INFINITY;
    for (size_t i = 0; own != NULL && i < count; i++)
        error = fmax(error, fabs(own[i] - solution_at(first + i)));
    free(own);
    return error;
}

int main(int argc, char **argv) {
    int provided = 0;
    int rank = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    const sk_shape shape = sk_shape3(SIDE, SIDE, SIDE);
    sk_stream *b = sk_mpi_stream_new(MPI_COMM_WORLD, SK_DOUBLE, shape);
    sk_stream *x = sk_mpi_stream_new(MPI_COMM_WORLD, SK_DOUBLE, shape);
    int iterations = 0;
    double error = b != NULL && x != NULL ? find_error(b, x, &iterations) : INFINITY;
    MPI_Allreduce(MPI_IN_PLACE, &error, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    if (rank == 0)
        printf("conjugate_gradient: %d iterations leave an error of %.1e\n", iterations, error);
    sk_stream_free(b);
    sk_stream_free(x);

    MPI_Finalize();
    return error < 1e-7 ? EXIT_SUCCESS : EXIT_FAILURE;
}
