/* Messages and collective operations. */
#include "transport.h"

#include <stdlib.h>

/* MPI counts in ints, so a longer message is one element of a type made of such blocks. */
#define BLOCK_BYTES (1 << 30)

#define TAG 0

#define TRY(call)                                                                                  \
    do {                                                                                           \
        const int tried_code = (call);                                                             \
        if (tried_code != MPI_SUCCESS) {                                                           \
            return transport_explain(tried_code);                                                  \
        }                                                                                          \
    } while (0)

/* NOLINTNEXTLINE(bugprone-sizeof-expression): a request is a pointer or an int. */
_Static_assert(sizeof(MPI_Request) <= sizeof(void *), "a request must fit its message");

const char *transport_explain(int code) {
    static _Thread_local char text[MPI_MAX_ERROR_STRING];
    int length = 0;
    if (code == MPI_SUCCESS) {
        return NULL;
    }
    MPI_Error_string(code, text, &length);
    return text;
}

/* ---- Sizes ---- */

typedef struct extent {
    int count;
    MPI_Datatype type;
} extent;

static const char *describe(size_t size, extent *bytes) {
    if (size <= BLOCK_BYTES) {
        *bytes = (extent){(int)size, MPI_BYTE};
        return NULL;
    }
    const int counts[] = {(int)(size / BLOCK_BYTES), (int)(size % BLOCK_BYTES)};
    const MPI_Aint offsets[] = {0, (MPI_Aint)(size - size % BLOCK_BYTES)};
    MPI_Datatype types[] = {MPI_DATATYPE_NULL, MPI_BYTE};
    bytes->count = 1;
    TRY(MPI_Type_contiguous(BLOCK_BYTES, MPI_BYTE, &types[0]));
    TRY(MPI_Type_create_struct(2, counts, offsets, types, &bytes->type));
    TRY(MPI_Type_free(&types[0]));
    return transport_explain(MPI_Type_commit(&bytes->type));
}

/* MPI keeps a type for as long as a message uses it. */
static const char *forget(extent *bytes, int code) {
    if (bytes->type != MPI_BYTE) {
        MPI_Type_free(&bytes->type);
    }
    return transport_explain(code);
}

/* ---- Messages ---- */

static MPI_Request *request_of(sk_message *message) {
    return (MPI_Request *)&message->request;
}

static const char *start(void *state, sk_message *message) {
    channel *const self = state;
    extent bytes;
    const char *const failure = describe(message->size, &bytes);
    if (failure != NULL) {
        return failure;
    }
    if (message->is_received) {
        return forget(&bytes, MPI_Irecv(message->data, bytes.count, bytes.type, message->peer, TAG,
                                        self->comm, request_of(message)));
    }
    self->traffic.messages++;
    self->traffic.bytes += message->size;
    return forget(&bytes, MPI_Isend(message->data, bytes.count, bytes.type, message->peer, TAG,
                                    self->comm, request_of(message)));
}

static const char *advance(void *state, sk_message *message) {
    (void)state;
    int is_done = 0;
    return transport_explain(MPI_Test(request_of(message), &is_done, MPI_STATUS_IGNORE));
}

static const char *finish(void *state, sk_message *message) {
    (void)state;
    return transport_explain(MPI_Wait(request_of(message), MPI_STATUS_IGNORE));
}

/* ---- All ranks together ---- */

static const char *unite(void *state, uint64_t *words, int count) {
    channel *const self = state;
    self->traffic.collectives++;
    return transport_explain(
        MPI_Allreduce(MPI_IN_PLACE, words, count, MPI_UINT64_T, MPI_BOR, self->comm));
}

/* An element has fewer than 2^24 bytes, and a scan gathers fewer than 2^7 from each rank. */
static const char *broadcast(void *state, void *data, size_t size, int root) {
    channel *const self = state;
    self->traffic.collectives++;
    return transport_explain(MPI_Bcast(data, (int)size, MPI_BYTE, root, self->comm));
}

static const char *gather(void *state, const void *own, void *all, size_t size) {
    channel *const self = state;
    self->traffic.collectives++;
    return transport_explain(
        MPI_Allgather(own, (int)size, MPI_BYTE, all, (int)size, MPI_BYTE, self->comm));
}

/* A stream may be freed after MPI has ended. */
static void close_channel(void *state) {
    channel *const self = state;
    int has_ended = 0;
    MPI_Finalized(&has_ended);
    if (!has_ended) {
        MPI_Comm_free(&self->comm);
    }
    free(self);
}

const sk_transport transport_mpi = {start,     advance, finish,       unite,
                                    broadcast, gather,  close_channel};
