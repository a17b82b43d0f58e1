/* The runtime's transport, over a duplicate of the program's communicator. */
#ifndef STREAMMPI_TRANSPORT_H
#define STREAMMPI_TRANSPORT_H

#include <streammpi.h>
#include <streamrt/ranks.h>

/* The transport's `self`, which comes from malloc and is freed when the transport closes. */
typedef struct channel {
    MPI_Comm comm;
    sk_ranks *ranks;
    sk_mpi_traffic traffic;
} channel;

extern const sk_transport transport_mpi;

/* Null for MPI_SUCCESS. The text lasts until the thread's next failure. */
const char *transport_explain(int code);

#endif
