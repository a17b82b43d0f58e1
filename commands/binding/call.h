/* Bound arguments in the form that sk_launch takes. */
#ifndef STREAMCC_COMMANDS_BINDING_CALL_H
#define STREAMCC_COMMANDS_BINDING_CALL_H

#include "binding/arguments.h"

#include <streamrt/module.h>

typedef struct call {
    arguments *bound;
    bool owns_streams;
    void **args; /* for sk_launch, any number of times */
} call;

/* Streams wrap the arguments' memory or, with `owns_streams`, are the runtime's copies of it, which
 * stay on a device between launches. Failures go through the runtime's error handler. Call
 * call_close either way. */
sk_status call_open(call *self, arguments *bound, const sk_kernel *kernel, bool owns_streams);

/* Brings owned outputs back to the arguments, and frees the streams. */
sk_status call_close(call *self);

#endif
