/* Streams that are spread over MPI ranks. Link with -lstreammpi; pkg-config streammpi gives the
 * flags.
 *
 * Such a stream goes to the same generated functions as any other, and to those of streamrt.h.
 * Every rank of its communicator makes each call, in the same order and with the same shapes and
 * values, and a failure on one rank is returned on all. The exceptions are marked "local". */
#ifndef STREAMMPI_H
#define STREAMMPI_H

/* Open MPI's old C++ bindings would need a library of their own. */
#ifndef OMPI_SKIP_MPICXX
#define OMPI_SKIP_MPICXX 1
#endif

#include <mpi.h>
#include <streamrt.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A zeroed stream, split along its slowest dimension as evenly as can be, the longer parts first.
 * sk_stream_free and the making of views are local. */
SK_API sk_stream *sk_mpi_stream_new(MPI_Comm comm, sk_type type, sk_shape shape);

/* Copy all elements from or to a packed array on the root. The other ranks may pass null. */
SK_API sk_status sk_mpi_scatter(sk_stream *stream, const void *from, int root);
SK_API sk_status sk_mpi_gather(const sk_stream *stream, void *to, int root);

/* Local: the box of the stream that this rank holds. It may be empty. */
SK_API sk_status sk_mpi_part(const sk_stream *stream, sk_shape *origin, sk_shape *shape);

/* Local: copy that box from or to a packed array. */
SK_API sk_status sk_mpi_upload_part(sk_stream *stream, const void *from);
SK_API sk_status sk_mpi_download_part(const sk_stream *stream, void *to);

/* What this rank has sent for the streams of a communicator so far. */
typedef struct sk_mpi_traffic {
    uint64_t messages;
    uint64_t bytes;       /* in those */
    uint64_t collectives; /* each carries a few words, or one result from each rank */
} sk_mpi_traffic;

/* Local. */
SK_API sk_mpi_traffic sk_mpi_count_traffic(MPI_Comm comm);

#ifdef __cplusplus
}
#endif

#endif
