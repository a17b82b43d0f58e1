/* A core that several ranks may run on counts for each as a fraction of one. */
#include "node.h"

#include <math.h>
#include <omp.h>
#include <sched.h>
#include <stdlib.h>
#include <streamrt/ranks.h>
#include <unistd.h>

/* Keeps a sum of thirds from falling short of 1. */
#define ROUNDING 1e-6

/* A communicator may have only some of a node's ranks, and Open MPI's launcher knows them all. */
static int from_launcher(const char *name, int otherwise) {
    const char *const text = getenv(name);
    return text != NULL ? (int)strtol(text, NULL, 10) : otherwise;
}

/* The program may pick its target, and so open a GPU, before it makes a stream. */
__attribute__((constructor)) static void take_seat_early(void) {
    sk_ranks_set_seat(from_launcher("OMPI_COMM_WORLD_LOCAL_RANK", 0));
}

static int find_share(MPI_Comm node, double *cores) {
    cpu_set_t allowed;
    int users[CPU_SETSIZE];
    CPU_ZERO(&allowed);
    sched_getaffinity(0, sizeof allowed, &allowed);
    for (size_t core = 0; core < CPU_SETSIZE; core++) {
        users[core] = CPU_ISSET(core, &allowed) ? 1 : 0;
    }
    const int code = MPI_Allreduce(MPI_IN_PLACE, users, CPU_SETSIZE, MPI_INT, MPI_SUM, node);
    *cores = 0;
    for (size_t core = 0; core < CPU_SETSIZE; core++) {
        *cores += CPU_ISSET(core, &allowed) ? 1.0 / users[core] : 0;
    }
    return code;
}

/* OpenMP may have bound this thread to one core, and then its places tell what the process has. */
static void limit_threads(double cores, int ranks_on_node) {
    const double fair = (double)sysconf(_SC_NPROCESSORS_ONLN) / ranks_on_node;
    const double most = omp_get_num_places() > 0 ? fair : fmin(cores, fair);
    const int threads = (int)fmax(most + ROUNDING, 1);
    if (getenv("OMP_NUM_THREADS") == NULL && threads < omp_get_max_threads()) {
        omp_set_num_threads(threads);
    }
}

int node_take_share(MPI_Comm comm) {
    MPI_Comm node = MPI_COMM_NULL;
    int code = MPI_Comm_split_type(comm, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    if (code != MPI_SUCCESS) {
        return code;
    }
    int seat = 0;
    int count = 1;
    double cores = 1;
    MPI_Comm_rank(node, &seat);
    MPI_Comm_size(node, &count);
    code = find_share(node, &cores);
    MPI_Comm_free(&node);
    limit_threads(cores, from_launcher("OMPI_COMM_WORLD_LOCAL_SIZE", count));
    sk_ranks_set_seat(from_launcher("OMPI_COMM_WORLD_LOCAL_RANK", seat));
    return code;
}
