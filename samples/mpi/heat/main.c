/* Lets a hot ball cool in a block that is spread over the ranks, and checks that no heat is lost.
 */
#include "heat.sk.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <streammpi.h>

enum { SIDE = 64, STEPS = 100 };

static bool simulate(sk_stream *u, bool prints) {
    double before = 0;
    double after = 0;
    float hottest = 0;
    if (light(u) != SK_OK || measure(u, &before, &hottest) != SK_OK ||
        relax(STEPS, 0.15F, u) != SK_OK || measure(u, &after, &hottest) != SK_OK)
        return false;
    if (prints)
        printf("heat: after %d steps the hottest cell has %.2f, and the total went from %.0f to "
               "%.0f\n",
               STEPS, (double)hottest, before, after);
    return fabs(after - before) < 1e-5 * before && hottest > 50 && hottest < 99;
}

int main(int argc, char **argv) {
    int provided = 0;
    int rank = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    sk_stream *u = sk_mpi_stream_new(MPI_COMM_WORLD, SK_FLOAT, sk_shape3(SIDE, SIDE, SIDE));
    const bool is_right = u != NULL && simulate(u, rank == 0);
    sk_stream_free(u);

    MPI_Finalize();
    return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
