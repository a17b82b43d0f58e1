/* Copies the contents of one stream to another, wherever each lies. */
#ifndef STREAMRT_CORE_CONTENTS_H
#define STREAMRT_CORE_CONTENTS_H

#include "core/stream.h"

/* The streams have one type and one shape, and may overlap. `to` ends up on the given device, or on
 * the host for null, unless its memory is the caller's. */
sk_status contents_copy(sk_stream *to, const sk_stream *from, struct device *where);

/* Likewise, but owned streams that nothing else can see just come to share their storage. */
sk_status contents_assign(sk_stream *to, const sk_stream *from, struct device *where);

/* Gives a stream a storage that is the value of no other, as a view or an address of it needs. */
sk_status contents_unshare(const sk_stream *stream);

#endif
