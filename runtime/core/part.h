/* A launch that is some rows of a larger one. The runtime cuts it as any other, from position 0.
 * If the kernel knows its position, the generated code is then shown the larger launch. */
#ifndef STREAMRT_CORE_PART_H
#define STREAMRT_CORE_PART_H

#include "core/launch.h"

typedef struct launch_part {
    const launch *whole;
    int axis; /* the extents after it are 1 */
    int64_t origin;
    /* Unless it is null, an ordered kernel on a CPU only leaves its terms here, by result. */
    char *const *terms;
} launch_part;

static inline bool part_is_shifted(const launch *call) {
    return call->part != NULL && !(call->kernel->flags & SK_KERNEL_POSITION_FREE);
}

/* The extents of the domain, as generated code knows it. */
static inline const int64_t *part_extent(const launch *call) {
    return part_is_shifted(call) ? call->part->whole->frame.extent : call->extent;
}

/* A box of the launch, as generated code knows it. */
static inline sk_box part_box(const launch *call, sk_box box) {
    if (part_is_shifted(call)) {
        box.lo[call->part->axis] += call->part->origin;
        box.hi[call->part->axis] += call->part->origin;
    }
    return box;
}

/* The rest take a launch that is shifted. */

/* Gives an array the extents of the whole, and returns how many bytes earlier it must start. */
int64_t part_widen_array(const launch *call, uint32_t param, sk_array *array);

/* The frame of the whole, for code on the host. It has `count` arrays: those past the parameters
 * follow the domain. */
sk_frame part_frame(const launch *call, sk_array *arrays, uint32_t count);

typedef bool part_test(const sk_frame *frame, const sk_box *box);
bool part_ask_whole(const launch *call, part_test *test, const sk_box *box);

/* Puts one of the kernel's questions to a box of any launch. */
static inline bool part_ask(const launch *call, part_test *test, const sk_box *box) {
    return part_is_shifted(call) ? part_ask_whole(call, test, box) : test(&call->frame, box);
}

#endif
