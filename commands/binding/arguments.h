/* Gives every parameter of a kernel its contents, from settings of the form name=SOURCE@SHAPE. */
#ifndef STREAMCC_COMMANDS_BINDING_ARGUMENTS_H
#define STREAMCC_COMMANDS_BINDING_ARGUMENTS_H

#include "binding/request.h"
#include "binding/source.h"

typedef struct argument {
    const ir_param *param;
    source given; /* of kind SOURCE_NONE, with a null place, if no setting names it */
    /* Outputs start as zeros. A value, a scalar result and a count have one element, and the
     * domain has none. A vout stream has room for one element from each instance, or more. */
    array contents;
} argument;

typedef struct arguments {
    arena *owner;
    const ir_kernel *kernel;
    argument *items; /* by parameter, without the hidden ones */
    uint32_t count;
    sk_shape domain; /* of a kernel; of a pipeline, the shape that its outputs get by default */
} arguments;

/* Goes by the request's `bindings`, `shape` and `seed`, so a caller that makes up inputs adds
 * settings to a copy of the request. Returns EXIT_SUCCESS, or the exit status after a message. Call
 * arguments_release either way. */
int arguments_bind(const request *asked, const ir_kernel *kernel, arguments *result);

/* The first part of that: it reads the files and lists that are given, and misses nothing. */
int arguments_load(const request *asked, const ir_kernel *kernel, arguments *result);

/* False after a message. Release the copy either way. */
bool arguments_copy(arguments *to, const arguments *from);
void arguments_release(arguments *self);

/* Null if the kernel has no parameter of that name. */
argument *arguments_find(const arguments *self, const char *name);

/* Whether the kernel reads what the caller gives: a file that is bound to any other parameter is
 * where its contents are to go. */
bool argument_is_input(const ir_param *param);
bool argument_is_output(const ir_param *param);
bool argument_is_stream(const ir_param *param);

/* Its role, except that the brackets of a pipeline's stream make it a gather or scatter array. */
ir_role argument_role(const ir_param *param);

#endif
