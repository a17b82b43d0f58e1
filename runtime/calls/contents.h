/* Copies the contents of one stream to another, wherever each lies. */
#ifndef STREAMRT_CALLS_CONTENTS_H
#define STREAMRT_CALLS_CONTENTS_H

#include "core/stream.h"

/* The streams have one type and one shape, and may overlap. `to` ends up on the given device, or on
 * the host for null, unless its memory is the caller's. */
sk_status contents_copy(sk_stream *to, const sk_stream *from, struct device *where);

/* Likewise, but owned streams that nothing else can see just come to share their storage. */
sk_status contents_assign(sk_stream *to, const sk_stream *from, struct device *where);

/* Refuses a null pointer, and if need be a stream that cannot be written. */
sk_status contents_check_stream(const sk_stream *stream, bool is_written);

/* Refuses streams that differ in type or shape, or that cannot be written. */
sk_status contents_check_pair(const sk_stream *to, const sk_stream *from, bool both_are_written);

/* Where a stream was last used, or for one that is untouched, where the process is to run. */
struct device *contents_home(const sk_stream *stream);

/* Where a copy had best end up. Contents that replace a whole storage stay where they are. */
struct device *contents_meeting_place(const sk_stream *to, const sk_stream *from);

/* These check their arguments. */
sk_status contents_fill(sk_stream *stream, const void *value);
sk_status contents_swap(sk_stream *left, sk_stream *right);
sk_status contents_clear(sk_stream *stream);

/* Gives a stream a storage that is the value of no other, as a view or an address of it needs. */
sk_status contents_unshare(const sk_stream *stream);

#endif
