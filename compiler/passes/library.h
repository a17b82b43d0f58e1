/* Brings the library's functions into a kernel, for one target and mode. */
#ifndef STREAMCC_PASSES_LIBRARY_H
#define STREAMCC_PASSES_LIBRARY_H

#include "ir/ir.h"
#include "passes/target.h"

/* Starts with the first two members set. */
typedef struct library {
    const target *machine;
    math_mode math;
    arena memory;
    struct library_entry *entries;
    uint32_t entry_count;
} library;

/* Settles each FEATURE and inlines each call, except those of rare functions, which then name a
 * function that the library owns, and those that the target has itself. */
ir_function *library_inline(const ir_function *source, library *self);

/* What a call usually takes, as weight_in_time counts. */
uint32_t library_time_of(library *self, const ir_function *callee);

/* Whether the target's own function takes the place of one of the library's. */
bool library_is_native(const library *self, const ir_function *callee);

/* The length of a function's name without its type: 3 for "exp_f32". */
int library_stem_length(const char *name);

void library_release(library *self);

#endif
