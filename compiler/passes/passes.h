/* The passes that do not depend on the target. Each returns a new one, and has a file to itself. */
#ifndef STREAMCC_PASSES_PASSES_H
#define STREAMCC_PASSES_PASSES_H

#include "ir/module.h"

/* Turns variables, and local arrays whose subscripts are all constants, into SSA values. */
ir_function *pass_promote(const ir_function *source);

/* Drops what has no bearing on any effect. */
ir_function *pass_dead(const ir_function *source);

/* Runs both sides of a short IF, and selects. */
ir_function *pass_flatten(const ir_function *source);

/* The same, unless it takes a root or divides reals. That suits every target. */
ir_function *pass_flatten_cheap(const ir_function *source);

/* Like that up to a greater weight, where that is of reads and plain arithmetic. */
ir_function *pass_flatten_within(const ir_function *source, int32_t budget);

/* Turns each LOOP that counts up into a FOR. */
ir_function *pass_count(const ir_function *source);

/* Writes out short loops of known length, and loops that never repeat. */
ir_function *pass_unroll(const ir_function *source);

/* Writes out longer ones, if that turns every local array into values and stays of moderate size.
 */
ir_function *pass_unroll_arrays(const ir_function *source);

/* Gives constant subscripts to the short local arrays whose subscripts differ between instances. */
ir_function *pass_select_arrays(const ir_function *source);

/* Keeps positions that pass through indexof's floats as integers. */
ir_function *pass_integers(const ir_function *source);

/* Drops the cuts to narrow types, and other work, that the bounds of integers make needless. */
ir_function *pass_bounded(const ir_function *source, const ir_kernel *kernel);

/* Orders straight code so that it needs few registers. */
ir_function *pass_order(const ir_function *source);

/* Fuses multiplications into additions. */
ir_function *pass_contract(const ir_function *source);

/* Makes the checks of a FOR's counter before the loop. */
ir_function *pass_check_early(const ir_function *source);

/* Has a FOR that looks for the best element carry that element, and not read it again. */
ir_function *pass_keep_best(const ir_function *source);

/* Makes the checks that remain in a FOR after the loop, so that its loads need not wait. */
ir_function *pass_check_late(const ir_function *source);

/* Puts successive FAILs behind one branch. */
ir_function *pass_check_together(const ir_function *source);

/* Spells out checks, boundaries and indexof in plain operations and FAIL. */
ir_function *pass_expand(const ir_function *source);
/* Spells out only subscripts that wrap or mirror, with no branch for those that are inside. */
ir_function *pass_expand_repeats(const ir_function *source);

#endif
