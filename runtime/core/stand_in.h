/* Packed temporaries that take the place of the streams that a target cannot use as they are. */
#ifndef STREAMRT_CORE_STAND_IN_H
#define STREAMRT_CORE_STAND_IN_H

#include "core/launch.h"

/* Whether a stream needs a stand-in on every target. A result is written on the host, which should
 * not have to fetch the rest of its storage. */
static inline bool stand_in_is_certain(const sk_stream *stream, sk_role role) {
    return stream->is_indirect ||
           (stream->storage != NULL && !launch_role_is_source(role) &&
            (stream_is_shared(stream) || (launch_role_is_result(role) && !stream->is_whole)));
}

typedef sk_status stand_in_runner(launch *call, sk_target_id target);

/* Fills the stand-ins of a bound launch, runs it, and if that succeeds copies the written ones
 * back. */
sk_status stand_in_run(launch *call, sk_target_id target, stand_in_runner *run);

#endif
