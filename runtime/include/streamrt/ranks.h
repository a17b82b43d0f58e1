/* The contract between the runtime and libstreammpi. Programs do not include this file.
 *
 * The runtime decides what each rank computes and which rows move. A transport moves them, so the
 * runtime itself needs no MPI. */
#ifndef STREAMRT_RANKS_H
#define STREAMRT_RANKS_H

#include <streamrt.h>

/* Messages between two ranks arrive in the order in which they were started. */
typedef struct sk_message {
    void *data;
    size_t size;
    int peer;
    bool is_received;
    void *request; /* the transport's */
} sk_message;

/* Each function but the last gives null, or the text of its failure. */
typedef struct sk_transport {
    const char *(*start)(void *self, sk_message *message);
    const char *(*advance)(void *self, sk_message *message); /* without waiting */
    const char *(*finish)(void *self, sk_message *message);
    /* Every rank calls these three. The first gives each word's bitwise or over all ranks. */
    const char *(*unite)(void *self, uint64_t *words, int count);
    const char *(*broadcast)(void *self, void *data, size_t size, int root);
    const char *(*gather)(void *self, const void *own, void *all, size_t size);
    void (*close)(void *self);
} sk_transport;

/* A group of ranks. It lasts until its maker and all its streams have let go of it. */
typedef struct sk_ranks sk_ranks;

/* Gives null if there is no memory, and reports nothing. */
SK_API sk_ranks *sk_ranks_new(const sk_transport *transport, void *self, int rank, int count);
SK_API void sk_ranks_let_go(sk_ranks *ranks);

/* Tells the process its number on its node, by which it chooses among several GPUs. */
SK_API void sk_ranks_set_seat(int seat);

/* Reports a failure of `function`, as the rest do with their own. */
SK_API sk_status sk_ranks_fail(const char *function, sk_status status, const char *text);

/* See streammpi.h. */
SK_API sk_stream *sk_ranks_stream_new(const char *function, sk_ranks *ranks, sk_type type,
                                      sk_shape shape);
SK_API sk_status sk_ranks_move_whole(const char *function, sk_stream *stream, void *array, int root,
                                     bool is_written);
SK_API sk_status sk_ranks_move_part(const char *function, sk_stream *stream, void *array,
                                    bool is_written);
SK_API sk_status sk_ranks_find_part(const char *function, const sk_stream *stream, sk_shape *origin,
                                    sk_shape *shape);

#endif
