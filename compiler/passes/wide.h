/* The vectorizer's values. One stands for a value of every instance of an iteration, and becomes
 * as many registers as that takes only when it has to. */
#ifndef STREAMCC_PASSES_WIDE_H
#define STREAMCC_PASSES_WIDE_H

#include "ir/rewrite.h"
#include "passes/arrays.h"
#include "passes/bounds.h"
#include "passes/depend.h"

/* Instance i has base + i * stride; or, if base is null, lane i of the parts, laid end to end. */
typedef struct wide {
    ir_node *base;
    int64_t stride;
    ir_node **parts;
    ir_node **shorts; /* or null: see wide_shorts.c */
} wide;

/* LOCALs that hold a wide value: one scalar, or one vector for each part. */
typedef struct wide_variable {
    ir_node **locals;
    uint32_t count;
} wide_variable;

enum { WIDE_RECENT_LOADS = 128 };

typedef struct vectorizer {
    arena memory;
    ir_rewriter *r;
    ir_builder *b;
    const arrays *known;
    const depend_set *sets;
    const bounds *bounds;
    const struct pace *paces; /* null unless remarks are kept */
    wide *values;             /* by the id of a node that varies across lanes */
    wide_variable *variables; /* by the id of a LOCAL */
    uint32_t lanes;           /* of 32 bits, in a register */
    uint32_t mask_lanes;      /* of a mask that is kept in a variable */
    uint32_t width;           /* instances in an iteration; 0 outside a vectorized loop */
    wide mask;                /* the active instances, of which there is always one at least */
    struct wide_loop *loop;
    ir_region *iteration; /* the new body of the vectorized loop */
    struct wide_rows *rows;
    uint32_t rows_count;
    uint32_t reads_done;                      /* of those that come next, along with the last one */
    ir_node *recent_loads[WIDE_RECENT_LOADS]; /* from destinations, in a ring */
    uint32_t load_count;
} vectorizer;

static inline wide wide_uniform(ir_node *value) {
    return (wide){.base = value};
}

static inline bool wide_is_uniform(wide value) {
    return value.base && value.stride == 0;
}

static inline ir_kind wide_kind(wide value) {
    return (value.base ? value.base : value.parts[0])->type.kind;
}

static inline bool wide_varies(const vectorizer *v, const ir_node *old) {
    return (v->sets[old->id] & DEPEND_LANE) != 0;
}

static inline bool wide_all_active(const vectorizer *v) {
    return v->mask.base && ir_is_const(v->mask.base) && v->mask.base->detail.bits;
}

/* The parts of a value. Under a mask, the last may have lanes to spare. */
static inline uint32_t wide_count(const vectorizer *v, uint32_t lanes) {
    return (v->width + lanes - 1) / lanes;
}

/* ---- wide.c ---- */

wide wide_of(vectorizer *v, const ir_node *old);
void wide_map(vectorizer *v, const ir_node *old, wide value);

/* The type of one part. */
ir_type wide_type(const vectorizer *v, ir_kind kind);
ir_node **wide_new_parts(vectorizer *v, uint32_t lanes);

/* A value as registers of `lanes` lanes. Only masks come in two widths. */
ir_node **wide_parts(vectorizer *v, wide value, uint32_t lanes);

/* A node of class ARITHMETIC, lane by lane. Of `model`, op, kind, detail and no_wrap count. */
wide wide_apply(vectorizer *v, const ir_node *model, const wide *operands, uint32_t count);
wide wide_not(vectorizer *v, wide mask);
wide wide_binary(vectorizer *v, ir_op op, wide x, wide y);
wide wide_select(vectorizer *v, wide condition, wide x, wide y);
wide wide_convert(vectorizer *v, ir_kind kind, wide x);
wide wide_numbers(vectorizer *v); /* each instance's own, as an i32 */

/* A part to multiply by. gcc would spell out a constant as a longer run of shifts and additions. */
ir_node *wide_factor(vectorizer *v, ir_node *factor);

ir_node *wide_any(vectorizer *v, wide mask);

/* The value of instance first + lane, where `first` is that of lane 0 of the same part. */
ir_node *wide_extract(vectorizer *v, wide value, uint32_t first, ir_node *lane);

wide_variable wide_declare(vectorizer *v, ir_kind kind, bool varies, const char *name);
wide wide_get(vectorizer *v, wide_variable variable);
void wide_set(vectorizer *v, wide_variable variable, wide value);
void wide_set_active(vectorizer *v, wide_variable variable, wide value);

/* ---- wide_divide.c ---- */

/* Whether a node is a DIV or REM of integers for which wide_divide is the best way. */
bool wide_divides_by_one(const ir_node *node, const wide *operands);
wide wide_divide(vectorizer *v, ir_op op, wide x, ir_node *divisor);

/* ---- wide_shorts.c ---- */

bool wide_has_short_lanes(const vectorizer *v); /* the width fills registers of them */

/* The low 16 bits of an integer. */
ir_node **wide_shorts(vectorizer *v, wide value);

/* The result of a node of class ARITHMETIC, with shorts if those of its operands give them. */
wide wide_with_shorts(vectorizer *v, const ir_node *node, const wide *operands, wide result);

/* ---- wide_control.c ---- */

void wide_if(vectorizer *v, const ir_node *node);
void wide_loop(vectorizer *v, const ir_node *node);
void wide_exit(vectorizer *v, const ir_node *node);

/* ---- wide_lanes.c: what goes one instance at a time ---- */

void wide_fail(vectorizer *v, const ir_node *node);
void wide_each_lane(vectorizer *v, const ir_node *node); /* a PRINT or a CALL */

/* ---- wide_read.c, wide_write.c and wide_access.c ---- */

wide wide_read(vectorizer *v, const ir_node *node); /* a READ or a LOOKUP */
void wide_write(vectorizer *v, const ir_node *node);

/* An element whose fields differ in size, or have gaps, as unsigned integers of its alignment: the
 * kind of those in memory, and their values. Gaps are zeros. */
ir_kind wide_unit_kind(const ir_element *element);
wide *wide_units(vectorizer *v, const ir_element *element, const wide *fields);

/* Offsets are as wide as the lanes of the type that they serve, unless they need 64 bits. */
ir_node **wide_offsets(vectorizer *v, wide offsets, ir_type type);

/* ---- wide_explain.c ---- */

/* Remarks on a node that varies, if it goes one lane at a time. */
void wide_explain_node(const vectorizer *v, const ir_node *node);

/* ---- wide_put.c ---- */

void wide_put(vectorizer *v, const ir_node *node); /* a PUT, or a PUT_PART that stores */
void wide_enqueue(vectorizer *v, const ir_node *node);

/* ---- wide_private.c ---- */

void wide_local(vectorizer *v, const ir_node *node);   /* a LOCAL, a GET or a SET */
void wide_scratch(vectorizer *v, const ir_node *node); /* a FETCH or a STASH */

/* ---- wide_order.c ---- */

wide wide_zip(vectorizer *v, const ir_node *node); /* a ZIP or an UNZIP */
void wide_push(vectorizer *v, const ir_node *node);

/* ---- wide_shuffle.c ---- */

/* Lane i of the result is lane i ^ distance. */
ir_node *wide_swap(ir_builder *b, ir_node *vector, uint32_t distance);

/* Every `count`th lane of `count` registers, from lane `field` on; and the reverse, in place. */
ir_node *wide_unpack(ir_builder *b, ir_node *const *packed, uint32_t count, uint32_t field);
void wide_pack(ir_builder *b, ir_node **fields, uint32_t count);

/* Register `index` of the `count` in which each lane of a vector stands `count` times. */
ir_node *wide_repeat(ir_builder *b, ir_node *vector, uint32_t count, uint32_t index);

/* The scalars of an element that is read or written so, and of the stores or pushes of an instance.
 */
enum { WIDE_MOST_PACKED = 16, WIDE_MOST_JOINED = 8 };

#endif
