/* What the harness knows of one kernel: its sizes, its arrays, and how to call it and its peers.
 *
 * Each file in problems/ is built into a module of its own, so that one can be rebuilt alone. */
#ifndef STREAMCC_BENCH_PROBLEM_H
#define STREAMCC_BENCH_PROBLEM_H

#include "data.h"
#include "peers/peers.h"

enum { MOST_ARRAYS = 8 };

typedef enum suite { SUITE_CPU, SUITE_GPU } suite;

typedef enum row_kind {
    ROW_PLAIN,
    ROW_ONE_THREAD, /* every contender has one thread */
    ROW_SCALING,    /* the kernel is also timed on one thread */
    ROW_SMALL,      /* the C loop is also timed as built without threads */
    ROW_OVERHEAD    /* it times the call, not the kernel, so it is no part of a mean */
} row_kind;

typedef struct row {
    const char *name;
    enum suite suite;
    int size[4]; /* their meaning is up to the problem */
    row_kind kind;
} row;

typedef enum array_role {
    ARRAY_NONE,
    ARRAY_INPUT,
    ARRAY_OUTPUT,
    ARRAY_IN_PLACE,
    ARRAY_SCRATCH, /* written, but not compared */
    ARRAY_VALUE    /* the result of a reduction, which is in host memory for every contender */
} array_role;

typedef struct array_plan {
    array_role role;
    sk_type type;
    sk_shape shape;
    double low, high; /* the range of its random numbers */
} array_plan;

/* The numbers in so many bytes of elements. A struct must hold only floats. */
static inline numbers plan_numbers(sk_type type, size_t bytes, void *data) {
    const sk_type element = type >> 32 ? SK_FLOAT : type == SK_BOOL ? SK_UCHAR : type;
    return data_numbers(element, bytes / sk_type_size(element), data);
}

typedef struct plan {
    array_plan arrays[MOST_ARRAYS];
    double flops; /* of one call; with 0, the rate is given in bytes */
} plan;

/* A contender's copy of one array. */
typedef struct argument {
    void *data;
    sk_stream *stream; /* for the kernel only, and not for an ARRAY_VALUE */
} argument;

/* Any function of peers.h, to be cast to its own type. */
typedef void peer_function(void);

typedef void peer_call(peer_function *function, const int *size, const argument *arrays);

typedef struct problem {
    const row *rows; /* ends with a null name */
    const char *peer_name;
    bool wide; /* its peers are in the modules that are built from wide/ */
    tolerance allowed;
    plan (*describe)(const int *size);
    void (*fill)(const int *size, void *const *arrays); /* what is not random; may be null */
    peer_call *call_peer;
    const char *library_name; /* a function for peers that lack the other; may be null */
    peer_call *call_library;
    sk_status (*call_kernel)(const int *size, const argument *arrays);
    /* Of a pipeline: calls its kernels one by one. It may be null. */
    sk_status (*call_in_steps)(const int *size, const argument *arrays);
} problem;

/* The one symbol that the harness looks up. */
extern const problem bench_problem;

/* Declares `variable` as `function`, with the type that peers.h gives `name`. */
#define PEER_DECLARE(variable, name, function)                                                     \
    __typeof__(&(name)) variable = (__typeof__(&(name)))(function)

#endif
