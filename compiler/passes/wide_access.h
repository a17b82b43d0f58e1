/* One access to an array by all the instances of an iteration: where its elements lie. */
#ifndef STREAMCC_PASSES_WIDE_ACCESS_H
#define STREAMCC_PASSES_WIDE_ACCESS_H

#include "passes/wide.h"

/* One field of the elements that the instances access. */
typedef struct access {
    const ir_node *node;
    ir_kind kind;   /* in memory */
    ir_type type;   /* of a part */
    uint32_t field; /* where it is in an element, and the element's size, in units of `kind` */
    uint32_t size;
    uint32_t rank;
    wide subscripts[IR_AXES];
} access;

access access_of(vectorizer *v, const ir_node *node, uint32_t field_index, uint32_t rank);
bool access_is_in_row(const access *a);

/* Whether the instances step through one row, at a distance that 32 bits can hold. */
bool access_walks_row(const vectorizer *v, const access *a);

/* Whether the elements lie so close that whole registers are the cheapest way to them. Skipping
 * elements takes masks, which SSE2 has no instructions for. */
bool access_is_packed(const vectorizer *v, const access *a);

/* The element of the subscripts that are uniform, and of the first instance's x in a row. */
ir_node *access_base(vectorizer *v, const access *a);

/* From base_of to each instance's element. */
wide access_offsets(vectorizer *v, const access *a);

/* The registers that one part's elements span. */
uint32_t access_span(const access *a);

/* The lanes of such a register that belong to the elements of active instances, or null for all.
 * Elements that are skipped may be read, unless they could lie past the last one that is wanted. */
ir_node *access_register_mask(vectorizer *v, const access *a, uint32_t part, uint32_t index);

ir_node *access_register_address(vectorizer *v, const access *a, uint32_t part, uint32_t index);
/* The bytes of an element of narrow fields that is moved as one 32-bit lane, or 0 if it is not. */
uint32_t access_word_bytes(const vectorizer *v, const access *a);

/* Whether it moves whole registers of narrow scalars, which 16-bit lanes can do. */
bool access_is_of_shorts(const vectorizer *v, const access *a);

/* wide_explain.c: says which way an access has taken. */
typedef enum access_way {
    WAY_VECTORS,
    WAY_RUNS,
    WAY_ROWS,
    WAY_NEAR,
    WAY_REMOTE,
    WAY_EACH_LANE
} access_way;
void access_explain(const vectorizer *v, const access *a, access_way way);

/* wide_write.c: stores `size` old values for each instance, where those fill a stretch of a row. */
void access_write_dense(vectorizer *v, const access *a, ir_node *const *values);

/* wide_runs.c: reads where each instance takes a run of neighbours. Returns false for others. */
bool access_read_runs(vectorizer *v, const access *a, wide *result);

/* wide_rows.c: reads where each instance goes along a row of its own. Returns false for others. */
bool access_read_rows(vectorizer *v, const access *a, wide *result);

#endif
