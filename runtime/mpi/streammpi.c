/* The public functions. A communicator keeps its group of ranks as an attribute. */
#include "node.h"
#include "transport.h"

#include <pthread.h>
#include <stdlib.h>

static int key = MPI_KEYVAL_INVALID;

static int drop_channel(MPI_Comm comm, int own_key, void *value, void *unused) {
    (void)comm, (void)own_key, (void)unused;
    sk_ranks_let_go(((channel *)value)->ranks);
    return MPI_SUCCESS;
}

static void make_key(void) {
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, drop_channel, &key, NULL);
}

/* Null if MPI can take the communicator. */
static const char *find_obstacle(MPI_Comm comm) {
    int has_started = 0;
    int has_ended = 0;
    int is_between_groups = 0;
    MPI_Initialized(&has_started);
    MPI_Finalized(&has_ended);
    if (!has_started || has_ended) {
        return "MPI is not running: call this between MPI_Init and MPI_Finalize";
    }
    if (comm == MPI_COMM_NULL) {
        return "the communicator is MPI_COMM_NULL";
    }
    MPI_Comm_test_inter(comm, &is_between_groups);
    return is_between_groups ? "the communicator joins two groups; merge them first" : NULL;
}

static channel *find_channel(MPI_Comm comm) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    channel *found = NULL;
    int is_there = 0;
    pthread_once(&once, make_key);
    MPI_Comm_get_attr(comm, key, (void *)&found, &is_there);
    return is_there ? found : NULL;
}

/* Gives null on all ranks if one has no memory. It takes over the communicator in any case. */
static channel *make_channel(MPI_Comm own) {
    int rank = 0;
    int count = 0;
    MPI_Comm_rank(own, &rank);
    MPI_Comm_size(own, &count);
    channel *const made = malloc(sizeof *made);
    sk_ranks *const ranks = made ? sk_ranks_new(&transport_mpi, made, rank, count) : NULL;
    int all_have = ranks != NULL;
    MPI_Allreduce(MPI_IN_PLACE, &all_have, 1, MPI_INT, MPI_LAND, own);
    if (ranks == NULL) {
        free(made);
        MPI_Comm_free(&own);
        return NULL;
    }
    *made = (channel){.comm = own, .ranks = ranks};
    if (!all_have) {
        sk_ranks_let_go(ranks);
    }
    return all_have ? made : NULL;
}

static sk_status open_channel(const char *function, MPI_Comm comm, channel **opened) {
    MPI_Comm own = MPI_COMM_NULL;
    int code = MPI_Comm_dup(comm, &own);
    code = code == MPI_SUCCESS ? MPI_Comm_set_errhandler(own, MPI_ERRORS_RETURN) : code;
    code = code == MPI_SUCCESS ? node_take_share(own) : code;
    if (code != MPI_SUCCESS) {
        return sk_ranks_fail(function, SK_ERROR_DEVICE, transport_explain(code));
    }
    *opened = make_channel(own);
    if (*opened == NULL) {
        return sk_ranks_fail(function, SK_ERROR_MEMORY, "out of memory");
    }
    MPI_Comm_set_attr(comm, key, *opened);
    return SK_OK;
}

sk_stream *sk_mpi_stream_new(MPI_Comm comm, sk_type type, sk_shape shape) {
    const char *const obstacle = find_obstacle(comm);
    if (obstacle != NULL) {
        sk_ranks_fail(__func__, SK_ERROR_ARGUMENT, obstacle);
        return NULL;
    }
    channel *found = find_channel(comm);
    if (found == NULL) {
        open_channel(__func__, comm, &found);
    }
    return found != NULL ? sk_ranks_stream_new(__func__, found->ranks, type, shape) : NULL;
}

sk_status sk_mpi_scatter(sk_stream *stream, const void *from, int root) {
    return sk_ranks_move_whole(__func__, stream, (void *)from, root, true);
}

sk_status sk_mpi_gather(const sk_stream *stream, void *to, int root) {
    return sk_ranks_move_whole(__func__, (sk_stream *)stream, to, root, false);
}

sk_status sk_mpi_part(const sk_stream *stream, sk_shape *origin, sk_shape *shape) {
    return sk_ranks_find_part(__func__, stream, origin, shape);
}

sk_status sk_mpi_upload_part(sk_stream *stream, const void *from) {
    return sk_ranks_move_part(__func__, stream, (void *)from, true);
}

sk_status sk_mpi_download_part(const sk_stream *stream, void *to) {
    return sk_ranks_move_part(__func__, (sk_stream *)stream, to, false);
}

sk_mpi_traffic sk_mpi_count_traffic(MPI_Comm comm) {
    const channel *const found = find_obstacle(comm) == NULL ? find_channel(comm) : NULL;
    return found != NULL ? found->traffic : (sk_mpi_traffic){0};
}
