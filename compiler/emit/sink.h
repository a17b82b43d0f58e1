/* What takes a module's code for the host in place of the C printer. */
#ifndef STREAMCC_EMIT_SINK_H
#define STREAMCC_EMIT_SINK_H

#include "ir/module.h"
#include "passes/target.h"

typedef enum function_role {
    FUNCTION_BOX, /* an sk_box_function */
    FUNCTION_CHECK,
    FUNCTION_FITS,
    FUNCTION_COST,
    FUNCTION_REACH,
    FUNCTION_STEPS, /* of a pipeline */
    FUNCTION_ENTRY, /* of a device; it takes its print_parameters, then the rest */
    FUNCTION_RARE
} function_role;

typedef struct sink_function {
    const char *name; /* which nothing else in the module has */
    const ir_kernel *kernel;
    const ir_function *code;
    target_id id;
    function_role role;
} sink_function;

/* Names are the sink's to copy, and code is its to keep: see ir_function_keep. */
typedef struct code_sink {
    arena *memory;    /* gets the tables, and what the passes make that outlasts a function */
    const char *only; /* unless it is null, other kernels are left out, but for those it calls */
    /* Gives the address at which the function can be called. */
    uintptr_t (*add_function)(struct code_sink *self, const sink_function *function);
    /* Takes the sk_kernel of each kernel, also of those that the passes derive. */
    void (*add_kernel)(struct code_sink *self, const ir_kernel *kernel, const char *name,
                       const void *table);
} code_sink;

#endif
