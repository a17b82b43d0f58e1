/* An integer as a constant and some values that are added or taken away. Two subscripts with the
 * same terms lie a known way apart. */
#ifndef STREAMCC_PASSES_SUM_H
#define STREAMCC_PASSES_SUM_H

#include "ir/rewrite.h"

enum { SUM_MOST_TERMS = 4 };

typedef struct sum {
    int64_t constant;
    uint32_t count;
    uint32_t negative; /* a bit for each term */
    const ir_node *terms[SUM_MOST_TERMS];
} sum;

/* Which additions are taken apart. With wrapping ones, the sum is right only in its own width. */
typedef enum sum_kind { SUM_EXACT, SUM_WRAPPING } sum_kind;

/* The constant is no further than `most` from zero. The terms are in the order of their ids. */
sum sum_of(const ir_node *node, int64_t most, sum_kind kind);

/* Takes out the term that adds the i32 position along an axis, and returns it, or else null. */
const ir_node *sum_take_position(sum *total, uint32_t axis);

/* The terms, and the terms with the constant, in wrapping arithmetic. */
ir_node *sum_build_terms(ir_rewriter *r, const sum *total, ir_kind kind);
ir_node *sum_build(ir_rewriter *r, const sum *total, ir_kind kind);

#endif
