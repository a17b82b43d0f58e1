/* Shapes the domain for running, once each array is where the kernel will find it. */
#ifndef STREAMRT_CORE_DOMAIN_H
#define STREAMRT_CORE_DOMAIN_H

#include "core/launch.h"

/* Whether the streams of this launch must be packed. The order in which a fold adds its terms
 * follows the merging of dimensions, and must not depend on padding. */
bool domain_needs_packing(const launch *call);

/* Both give broadcast inputs their strides. The second then merges what dimensions it can. */
void domain_broadcast(launch *call);
void domain_merge(launch *call);

/* Sets the launch's interior. Comes after domain_merge. */
void domain_find_interior(launch *call);

/* The same by another test than the kernel's. Null accepts every box. */
typedef bool domain_test(const sk_frame *frame, const sk_box *box);
void domain_find_interior_by(launch *call, domain_test *fits);

static inline sk_box domain_whole(const launch *call) {
    const int64_t *const extent = call->extent;
    return (sk_box){{0, 0, 0, 0}, {extent[0], extent[1], extent[2], extent[3]}};
}

#endif
