/* Calls of kernels that were compiled for another processor. random_compare sends each to
 * random_serve, which an emulator runs, through that program's standard input and output.
 *
 * All numbers have 64 bits, and all that is sent has the server's byte order. A request is a
 * remote_request, then for each argument a remote_argument and its bytes. The reply is a
 * remote_reply, then the bytes of each argument that is writable. */
#ifndef STREAMCC_TESTS_RANDOM_REMOTE_H
#define STREAMCC_TESTS_RANDOM_REMOTE_H

#include <stdint.h>

/* Holds the shell's command for the server, which then gets a library and a target. */
#define SERVER_VARIABLE "RANDOM_SERVER"

/* The server starts by sending this, which shows its byte order. */
#define REMOTE_GREETING INT64_C(1)

typedef struct remote_request {
    int64_t argument_count;
    char kernel[248];
} remote_request;

typedef enum remote_form { REMOTE_PLAIN, REMOTE_STREAM, REMOTE_DOMAIN } remote_form;

typedef struct remote_argument {
    int64_t form;
    int64_t size; /* of all its pages */
    int64_t start;
    int64_t writable;
    int64_t rank;
    int64_t extent[4]; /* slowest first */
    int64_t stride[4];
} remote_argument;

typedef struct remote_reply {
    int64_t status;
    char message[504];
} remote_reply;

#endif
