/* The contract between the generated code of a pipeline and the runtime. Programs do not include
 * this file.
 *
 * That code is scalar C, whose steps on streams are the functions below. The runtime holds calls
 * back until something needs their results, so that it can run several as one. */
#ifndef STREAMRT_PIPELINE_H
#define STREAMRT_PIPELINE_H

#include <streamrt/module.h>

/* One call of a pipeline, and one of its streams. */
typedef struct sk_run sk_run;
typedef struct sk_slot sk_slot;

typedef struct sk_slot_info {
    const char *name;
    sk_type type;
} sk_slot_info;

typedef struct sk_place {
    const char *file;
    uint32_t line;
} sk_place;

/* What becomes of one argument of a call that is part of a fusion. */
typedef struct sk_link {
    /* The fused kernel's parameters that take what the argument holds before the call, and after
     * it; or -1. */
    int16_t before;
    int16_t after;
    int16_t maker;        /* the earlier link whose stream this one reads, or -1 */
    const void *constant; /* unless it is null, the kernel was made for this value */
} sk_link;

/* A kernel that does the work of several calls in a row, which must have one domain. */
typedef struct sk_fusion {
    const sk_kernel *kernel;
    const sk_kernel *const *stages;
    uint32_t stage_count;
    bool recomputes; /* a stage runs again for each of its readers; only devices have the code */
    const sk_link *links; /* for each parameter of each stage */
} sk_fusion;

struct sk_pipeline {
    void (*run)(const sk_frame *frame, sk_run *run, sk_fault *fault);
    const sk_slot_info *slots; /* the first are the parameters */
    uint32_t slot_count;
    const sk_place *places;
    const sk_fusion *fusions; /* the longest first */
    uint32_t fusion_count;
};

SK_API sk_slot *sk_run_slot(sk_run *run, uint32_t index);
SK_API sk_shape sk_run_shape(const sk_slot *stream);

/* Steps. Each gives false at a failure. `at` is one of the pipeline's places. */

#define SK_STEP(step)                                                                              \
    do {                                                                                           \
        if (!(step))                                                                               \
            return;                                                                                \
    } while (0)

SK_API bool sk_run_new(sk_run *run, uint32_t at, sk_slot *stream, sk_shape shape);

/* A view shows what its parent holds whenever it is used. */
SK_API bool sk_run_box(sk_run *run, uint32_t at, sk_slot *view, sk_slot *parent, sk_shape origin,
                       sk_shape shape);
SK_API bool sk_run_stride(sk_run *run, uint32_t at, sk_slot *view, sk_slot *parent, sk_shape steps);
SK_API bool sk_run_reshape(sk_run *run, uint32_t at, sk_slot *view, sk_slot *parent,
                           sk_shape shape);
SK_API bool sk_run_transpose(sk_run *run, uint32_t at, sk_slot *view, sk_slot *parent);
SK_API bool sk_run_resize(sk_run *run, uint32_t at, sk_slot *view, sk_slot *parent, sk_shape shape);
SK_API bool sk_run_grid(sk_run *run, uint32_t at, sk_slot *view, sk_shape shape);

/* Like sk_launch, with a slot for each stream, and a slot of one element for each scalar result. */
SK_API bool sk_run_call(sk_run *run, uint32_t at, const sk_kernel *kernel, void *const *args);

SK_API bool sk_run_swap(sk_run *run, uint32_t at, sk_slot *left, sk_slot *right);
SK_API bool sk_run_assign(sk_run *run, uint32_t at, sk_slot *to, sk_slot *from);
SK_API bool sk_run_clear(sk_run *run, uint32_t at, sk_slot *stream);

/* Fails if the two overlap. */
SK_API bool sk_run_apart(sk_run *run, uint32_t at, sk_slot *left, sk_slot *right);

/* Promises that what the stream holds is never read again. */
SK_API bool sk_run_drop(sk_run *run, uint32_t at, sk_slot *stream);

/* Sets a scalar parameter, if the whole pipeline succeeds. */
SK_API bool sk_run_give(sk_run *run, uint32_t at, sk_slot *param, const void *value);

SK_API bool sk_run_extent(sk_run *run, uint32_t at, sk_slot *stream, int axis, int64_t *extent);

/* Reads `size` bytes from within a stream's only element. */
SK_API bool sk_run_field(sk_run *run, uint32_t at, sk_slot *stream, size_t offset, size_t size,
                         void *field);

#endif
