/* What the rest of the runtime does when it meets a distributed stream. Unless a function says
 * otherwise, every rank calls it. None of them concludes: see ranks.h. */
#ifndef STREAMRT_SPREAD_SPREAD_H
#define STREAMRT_SPREAD_SPREAD_H

#include "core/launch.h"
#include "spread/memory.h"

/* The group of the first distributed stream among a call's arguments, or null. */
sk_ranks *spread_find_ranks(const sk_kernel *kernel, void *const *args);

/* Adds a call's name, shapes and values to the digest. It needs no other rank. */
sk_status spread_note_call(sk_ranks *ranks, const sk_kernel *kernel, void *const *args);

/* Runs a launch that is bound. */
sk_status spread_run(launch *call, sk_target_id target);

/* Waits for the devices that a call left working, reports what they found, and concludes. */
sk_status spread_conclude_call(sk_ranks *ranks, const sk_kernel *kernel, void *const *args,
                               sk_status status);

/* As contents_copy, where either stream is distributed. */
sk_status spread_copy(sk_stream *to, const sk_stream *from);

/* Makes a distributed copy of a distributed stream. It may be discarded after a failure too. */
sk_status spread_copy_to_temporary(sk_stream *temporary, const sk_stream *from);

/* Joins the scalar results that each rank has made from its rows of a launch, which keeps no order.
 */
sk_status spread_join_scalars(launch *call, sk_ranks *ranks);

/* These four need no other rank. */
sk_status spread_fill(sk_stream *stream, const void *value);
sk_status spread_check_view(const sk_stream *view);

/* Refuses a distributed stream of another group, and adds its form to the digest. */
sk_status spread_note_stream(sk_ranks *ranks, const sk_stream *stream);

/* Comes before any write: it unshares the stream, and forgets that it was collected. */
sk_status spread_prepare_write(sk_stream *stream);

/* Has the folders below use these functions. */
void spread_announce(void);

#endif
