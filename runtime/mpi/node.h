/* Shares a node's cores and GPUs among the ranks that run on it. */
#ifndef STREAMMPI_NODE_H
#define STREAMMPI_NODE_H

#include <mpi.h>

/* Every rank calls it. It gives MPI's code. */
int node_take_share(MPI_Comm comm);

#endif
