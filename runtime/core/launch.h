/* One call of a kernel, on its way from the user's arguments to a target. */
#ifndef STREAMRT_CORE_LAUNCH_H
#define STREAMRT_CORE_LAUNCH_H

#include "core/memory.h"
#include "core/stream.h"

#include <streamrt/module.h>

/* What is known of one parameter, beside its entry in `arrays`. */
typedef struct launch_operand {
    const sk_stream *stream; /* null if the parameter is no stream */
    bool aliased;            /* a source that a destination would overwrite too early */
    bool resized;
    bool staged;    /* the array lies in `scratch`, not in the stream */
    bool stands_in; /* every target needs a temporary in the stream's place */
    memory_block scratch;
    bool chunked;     /* the array exists only a box at a time */
    int64_t offset;   /* of the array, where its `data` is a device's handle */
    int64_t scale[2]; /* of an input, in a launch with `views`: see SK_INPUT_SCALE */
    void *result;     /* a device's buffer for a result, where the array is of its cells */
} launch_operand;

typedef struct launch {
    const sk_kernel *kernel;
    sk_frame frame; /* its extents stay the caller's when dimensions are merged */
    sk_array *arrays;
    launch_operand *operands;
    int rank;
    int64_t count;        /* of instances */
    int64_t regions[4];   /* the domain is so many equal boxes, which no partial result may span */
    int64_t extent[4];    /* the domain as it is run, with dimensions merged */
    sk_box interior;      /* accepted by `fits`, or empty */
    struct device *owner; /* set for a launch on a device */
    const sk_device_entry *views; /* unless it is null, it must run, since it `takes_views` */
    bool has_scales;              /* and some input is resized by it */
    bool must_wait;               /* a stand-in is to be copied to the caller's memory */
    /* Unless it is null, by parameter: owned streams in which a device may leave scalar results. */
    sk_stream *const *keepers;
    struct scatter_state *scatters; /* on a CPU, until a task has been given its queues */
    int spes;               /* on a CPU: the SPEs that its threads hand their boxes to, or 0 */
    struct sk_ranks *ranks; /* set where they share the launch: see spread/spread.h */
    const struct launch_part *part; /* set in one rank's piece of such a launch: see part.h */
    struct routine *may_become;     /* unless it is null: see cpu/routine.h */
    struct routine *notes;          /* the same, while it notes the calls of the code */
    bool one_thread;
    bool may_stand_in;
    bool has_chunked;
    bool has_scratch;
    bool past_cache; /* the CPU's caches cannot hold the arrays */
} launch;

static inline bool launch_role_is_source(sk_role role) {
    return role == SK_ROLE_IN || role == SK_ROLE_GATHER;
}

static inline bool launch_role_is_output(sk_role role) {
    return role == SK_ROLE_OUT || role == SK_ROLE_INOUT;
}

/* Whether it is reached by subscripts, and so has a shape of its own. */
static inline bool launch_role_is_array(sk_role role) {
    return role == SK_ROLE_GATHER || role == SK_ROLE_SCATTER;
}

/* Whether the code writes to the stream itself as it runs. */
static inline bool launch_role_is_written(sk_role role) {
    return launch_role_is_output(role) || role == SK_ROLE_SCATTER || role == SK_ROLE_VOUT;
}

static inline bool launch_role_is_result(sk_role role) {
    return role == SK_ROLE_REDUCE || role == SK_ROLE_REDUCE_STREAM;
}

/* Whether a stream needs a stand-in on every target. A result is written on the host, which should
 * not have to fetch the rest of its storage. */
static inline bool launch_needs_stand_in(const sk_stream *stream, sk_role role) {
    return stream->is_indirect ||
           (stream->storage != NULL && !launch_role_is_source(role) &&
            (stream_is_shared(stream) || (launch_role_is_result(role) && !stream->is_whole)));
}

/* How many cells the code folds into. */
static inline uint32_t launch_cell_count(const sk_kernel *kernel) {
    return kernel->order != NULL ? 0 : kernel->fold_count;
}

/* How many of the kernel's parameters take an argument. */
uint32_t launch_argument_count(const sk_kernel *kernel);

/* Checks a stream's type, and that it can be written if it must. */
sk_status launch_check_stream(const sk_param *param, const sk_stream *stream);

/* Readies a launch for launch_bind. Each of the three arrays has an entry for each parameter. */
void launch_start(launch *call, const sk_kernel *kernel, void *const *args, sk_array *arrays,
                  launch_operand *operands);

/* Makes the checks that need no stream's contents, and gives the domain. */
sk_status launch_try(const sk_kernel *kernel, void *const *args, sk_shape *domain);

/* Gives the arguments of all the parameters. It uses `all` where some are hidden. */
void *const *launch_all_arguments(const sk_kernel *kernel, void *const *args, void **all);

/* Checks the arguments, and fills in the arrays, the operands and the domain. */
sk_status launch_bind(launch *call);

/* Makes the kernel's `check`, on a launch that is bound and not empty. */
sk_status launch_check_in_advance(const launch *call);

/* What the kernel's `apart` says of such a launch, if it has one. */
bool launch_writes_apart(const launch *call);

/* Whether an `out` stream is the very same elements as an input. */
bool launch_writes_an_input(const launch *call);

/* Moves a parameter's array to packed host scratch that lasts as long as the launch. The scratch
 * holds what the kernel may read: the stream, resized if need be, or zeros if it is empty. */
sk_status launch_stage(launch *call, uint32_t param);

/* Ends a CPU's writing of a stream. If it was staged, it changes only after a run that succeeded.
 */
void launch_deliver(const launch *call, uint32_t param, bool succeeded);

#endif
