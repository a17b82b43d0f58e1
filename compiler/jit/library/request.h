/* The options of sk_compile. */
#ifndef STREAMCC_JIT_LIBRARY_REQUEST_H
#define STREAMCC_JIT_LIBRARY_REQUEST_H

#include "settings/settings.h"

typedef struct jit_request {
    front_options front; /* without its source */
    generate_options generate;
    bool eager;
} jit_request;

/* Returns null, or what is wrong. */
const char *jit_request_read(arena *owner, const char *options, jit_request *result);

#endif
