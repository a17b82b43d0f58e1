/* What the parts of lowering share. A value is an array of nodes, one for each scalar of its type.
 *
 * Past a limit, lowering reports it and sets `failed`. From then on values are zeros and statements
 * are skipped, so nothing has to test for failure on the way out. */
#ifndef STREAMCC_LOWER_LOWERING_H
#define STREAMCC_LOWER_LOWERING_H

#include "ir/build.h"
#include "syntax/limits.h"
#include "types/check.h"

typedef struct known_element {
    const type *type;
    const ir_element *element;
} known_element;

/* One source file. */
typedef struct lower_unit {
    ir_module *module;
    arena scratch;
    diagnostics *diagnostics;
    remarks *remarks;
    bool check;
    bool failed;
    uint64_t nodes;   /* in the functions that are finished */
    uint64_t scalars; /* in all the values made so far */
    checker *source;
    checker *library; /* null until it is first needed */
    known_element *elements;
    uint32_t element_count;
} lower_unit;

typedef struct constant_storage {
    const ir_table *tables; /* one for each slot; null if computing it failed */
} constant_storage;

/* A variable or constant, or a part of one. */
typedef struct reference {
    const type *type;
    ir_node *const *locals;         /* its slots: either these */
    const ir_table *tables;         /* or these */
    ir_node *index;                 /* which element of the slots: this, if not null, */
    uint32_t offset;                /* plus this */
    uint8_t components[MOST_LANES]; /* of a numeric type, the slots that it uses */
    ir_node *chosen;                /* which one of those, after a vector's subscript; or null */
    uint32_t choices;
} reference;

enum { NO_PARAM = -1 };

/* What a variable stands for in one call. */
typedef struct binding {
    reference storage;
    /* A least or greatest real starts as NaN, which its first update ignores. This copy takes the
     * same stores but starts as an infinity, the term of an instance that makes no update. */
    reference term;
    int param; /* the launch's stream or gather array that it comes from, or a pipeline's slot */
    gather_mode modes[IR_AXES];
} binding;

/* Where a jump leads. Its flag is made in `region` when a jump first needs it. */
typedef struct jump_target {
    ir_region *region;
    const char *name;
    ir_node *flag;
} jump_target;

/* One call of a function. */
typedef struct frame {
    const function *function;
    binding *bindings; /* by variable number */
    jump_target returning;
    jump_target *breaking;
    jump_target *continuing;
    const ir_region *loop; /* the innermost */
    ir_node **result;      /* the value, where one unconditional return gives it */
    reference result_storage;
} frame;

/* One IR function. */
typedef struct lowering {
    lower_unit *unit;
    ir_builder b;
    frame *frame;
    ir_kernel *kernel; /* null in the library, and for a constant */
    const ir_param *params;
    struct scatter_use *scatters; /* by parameter, or null */
    ir_site *sites;
    uint32_t site_count;
    ir_slot *slots; /* of a pipeline */
    uint32_t slot_count;
    ir_node **old_value;
    uint32_t depth;
    uint32_t array_scalars; /* toward LIMIT_KERNEL_SCALARS */
    bool check;
    bool in_library; /* it has no places, and cannot fail */
} lowering;

/* ---- lowering.c ---- */

lowering lowering_start(lower_unit *unit, const char *name);
ir_function *lowering_finish(lowering *l, ir_node *const *yields, uint32_t count);

/* Goes one level into an expression or statement, unless that is past a limit. */
bool lowering_enter(lowering *l, const token *at);
void lowering_leave(lowering *l);

const ir_place *lowering_place(lower_unit *unit, const token *at);
void lowering_move_to(lowering *l, const token *at);
ir_node **value_new(lowering *l, uint32_t count);
ir_node **value_of_scalar(lowering *l, ir_node *scalar);
ir_node **value_zero(lowering *l, const type *t);

/* The site lacks only its place and, if that is null, its text. */
ir_node *lowering_check(lowering *l, ir_op op, ir_site site, token_range where,
                        ir_node *const *operands, uint32_t count);

/* ---- reference.c ---- */

/* Makes zeroed storage in `home`, which is the current region or one around it. */
reference reference_declare(lowering *l, ir_region *home, const type *t, const char *name);
reference reference_holding(lowering *l, const type *t, const char *name, ir_node *const *value);
reference reference_to_constant(lowering *l, variable *v);
reference reference_element(lowering *l, reference array, ir_node *subscript);
ir_node *lower_local_subscript(lowering *l,
                               const expression *e); /* checked, of an array or vector */
reference lower_reference(lowering *l, const expression *e);
ir_node **reference_load(lowering *l, const reference *r);
void reference_store(lowering *l, const reference *r, ir_node *const *value);
void reference_initialise(lowering *l, const reference *r, ir_node *const *value); /* from zero */

/* ---- layout.c ---- */

typedef struct slot {
    const char *name;
    scalar_kind scalar;
    uint32_t length;
} slot;

/* Where a scalar of a value lies, when the value is element e of its slots. */
typedef struct position {
    uint32_t slot;
    uint32_t stride; /* at e * stride + offset */
    uint32_t offset;
} position;

const slot *layout_slots(lower_unit *unit, const type *t, const char *name);
const position *layout_positions(lower_unit *unit, const type *t);
const ir_element *layout_element(lower_unit *unit, const type *t);

/* ---- scalar.c ---- */

ir_node *scalar_convert(lowering *l, ir_node *x, scalar_kind from, scalar_kind to);
ir_node *scalar_from_memory(lowering *l, ir_node *x, scalar_kind scalar);
ir_node *scalar_to_memory(lowering *l, ir_node *x);

/* Reads the fields of an element with copies of `model`, whose detail lacks the index. */
ir_node **scalar_read_fields(lowering *l, const type *t, ir_node model);

/* Under -check: fails if `result` is a NaN and no operand is. */
void scalar_check_nan(lowering *l, const expression *e, ir_node *result, ir_node *const *operands,
                      uint32_t count);

/* ---- value.c ---- */

ir_node **lower_value(lowering *l, const expression *e);

/* ---- array.c ---- */

/* Subscript number `dimension` of `rank`, brought inside the extent as its mode says. */
typedef struct subscript {
    gather_mode mode;
    const expression *array; /* names it in a message */
    uint32_t dimension;
    uint32_t rank;
} subscript;

ir_node *lower_subscript(lowering *l, subscript how, ir_node *index, ir_node *extent);

/* Finds the subscripts of an element of a gather or scatter array, x first. Gives whether the
 * access takes place, or null if it always does. */
ir_node *lower_element(lowering *l, const expression *e, bool writes, ir_node **subscripts);
ir_node **lower_gather(lowering *l, const expression *e);
ir_node **lower_position(lowering *l, const expression *e); /* instance, indexof or extent */

/* ---- scatter.c ---- */

ir_node **lower_put(lowering *l, const expression *e);
ir_node **lower_identity(lowering *l, const expression *e);

/* The hidden parameter through which a scatter array is read. The first read adds it. */
uint16_t scatter_old_values(lowering *l, int param);

/* ---- builtin.c and call.c ---- */

ir_node **lower_builtin(lowering *l, const expression *e);
ir_node **lower_call(lowering *l, const expression *e);
ir_node *lower_library_call(lowering *l, const expression *e, const char *name,
                            ir_node *const *operands, uint32_t count);
frame frame_start(lowering *l, const function *f);
ir_node **frame_run(lowering *l, frame *call); /* gives the result */

/* ---- control.c, constant.c and kernel.c ---- */

void lower_body(lowering *l);
evaluator constant_evaluator(lower_unit *unit);
void constant_settle(lower_unit *unit, variable *v);
void lower_kernel(lower_unit *unit, const function *f);

/* ---- combiner.c and associative.c ---- */

/* Replaces a body that has arguments by the instance's part of it, and makes `combine`. */
void lower_combiners(lower_unit *unit, const function *f, const binding *bindings,
                     ir_kernel *kernel);
void lower_try_associativity(lower_unit *unit, const variable *result, const ir_function *combine);

/* ---- pipeline.c ---- */

/* Fills in a kernel that has only its name and place. Those that it calls must be in the module. */
void lower_pipeline(lower_unit *unit, const function *f, ir_kernel *kernel);
ir_node **lower_step(lowering *l, const expression *e);

#endif
