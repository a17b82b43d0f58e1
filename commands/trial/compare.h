/* Compares a target's results with the interpreter's, bit for bit. The random tests use it too. */
#ifndef STREAMCC_COMMANDS_TRIAL_COMPARE_H
#define STREAMCC_COMMANDS_TRIAL_COMPARE_H

#include "ir/interpret.h"

#include <streamrt.h>

static inline bool role_is_destination(ir_role role) {
    return role != IR_ROLE_VALUE && role != IR_ROLE_IN && role != IR_ROLE_GATHER &&
           role != IR_ROLE_DOMAIN;
}

/* One scalar of an argument, in the target's results and in the reference. */
typedef struct scalar_pair {
    const ir_param *param;
    const ir_field *field;
    const int64_t *extent;
    int64_t at[IR_AXES];
    size_t number; /* among the argument's scalars, in row-major order */
    uint64_t got;
    uint64_t wanted;
} scalar_pair;

/* Gives false to stop. */
typedef bool difference_visitor(void *state, const scalar_pair *pair);

/* Visits the scalars that differ, in order, and tells whether it got to the end. Any NaN equals any
 * other. */
bool compare_arrays(const ir_param *param, const ir_array *got, const ir_array *wanted,
                    difference_visitor *visit, void *state);

/* Whether a call that ends so promises anything of an argument in this role. */
bool compare_is_defined(ir_ending ending, ir_role role);

/* Whether a call ended as the interpreter did. If not, it appends why. */
bool compare_endings(sk_status status, const char *message, const ir_outcome *outcome, text *why);

double compare_number(const ir_field *field, uint64_t bits);

/* The mean magnitude of an array's scalars, where those that are not finite count as 0. */
double compare_typical(const ir_element *element, const ir_array *array);

void compare_print_place(text *out, const scalar_pair *pair); /* "c[2][7].x" */
void compare_print_pair(text *out, const scalar_pair *pair);  /* and " is 1, not 2" */
void compare_print_outcome(text *out, const ir_outcome *outcome);

/* The dimensions up to the last whose extent is not 1, and at least one. */
uint32_t extent_rank(const int64_t *extent);
sk_shape extent_as_shape(const int64_t *extent, uint32_t rank);

#endif
