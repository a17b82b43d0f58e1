/* Appends nodes to a function.
 *
 * An optimising builder folds constants, simplifies, shares equal values and lifts invariant ones
 * out of loops as it goes, so it may return a node made earlier. A plain one builds what it is
 * told, which is what the reference interpreter should run. */
#ifndef STREAMCC_IR_BUILD_H
#define STREAMCC_IR_BUILD_H

#include "ir/ir.h"

typedef struct ir_builder {
    ir_function *function;
    ir_region *region;
    const ir_place *place; /* given to new nodes */
    bool optimise;
    ir_node **known; /* a hash table of the values that may be shared */
    uint32_t known_count;
    uint32_t known_capacity;
} ir_builder;

ir_builder ir_builder_start(const char *function_name, bool optimise);
ir_function *ir_builder_finish(ir_builder *b, ir_node *const *yields, uint32_t count);

/* Any node but a leaf, a call or a control node: a copy of `model`'s op, type, operands, detail,
 * site, no_wrap and name. */
ir_node *ir_emit(ir_builder *b, const ir_node *model);

/* Shorthand for a node that has no site. */
ir_node *ir_make(ir_builder *b, ir_op op, ir_type type, ir_detail detail, ir_node *const *operands,
                 uint32_t count);

typedef struct ir_values {
    ir_node **values;
    uint32_t count;
} ir_values;

/* Spells out the last two arguments of such calls: ir_make(b, op, type, detail, IR_LIST(x, y)). */
#define IR_LIST(...)                                                                               \
    (ir_node *[]){__VA_ARGS__}, (uint32_t)(sizeof((ir_node *[]){__VA_ARGS__}) / sizeof(ir_node *))
#define IR_NO_DETAIL ((ir_detail){.bits = 0})

ir_node *ir_const(ir_builder *b, ir_type type, uint64_t bits);
ir_node *ir_int(ir_builder *b, ir_kind kind, int64_t value); /* of any number's kind */
ir_node *ir_bool(ir_builder *b, bool value);

/* The type follows from the operands. */
ir_node *ir_unary(ir_builder *b, ir_op op, ir_node *x);
ir_node *ir_binary(ir_builder *b, ir_op op, ir_node *x, ir_node *y);
ir_node *ir_exact(ir_builder *b, ir_op op, ir_node *x, ir_node *y); /* known not to overflow */
ir_node *ir_with_int(ir_builder *b, ir_op op, ir_node *x, int64_t y);
/* The value of the narrow kind that starts at bit `first`. */
ir_node *ir_cut_field(ir_builder *b, ir_kind kind, ir_node *word, uint32_t first);
ir_node *ir_select(ir_builder *b, ir_node *condition, ir_node *x, ir_node *y);
ir_node *ir_convert(ir_builder *b, ir_kind kind, ir_node *x); /* x itself, if it has that kind */
ir_node *ir_bitcast(ir_builder *b, ir_kind kind, ir_node *x);
ir_node *ir_input_of(ir_builder *b, ir_type type, ir_input input, uint32_t param, uint32_t index);
ir_node *ir_position(ir_builder *b, uint32_t axis);
/* An input that is an integer: an extent, a stride, a corner of a box or a thread's number. */
ir_node *ir_launch_input(ir_builder *b, ir_input input, uint32_t param, uint32_t axis);

/* The lists `front` and `rest` as one, in the function's memory. */
ir_node **ir_join(ir_builder *b, ir_node *const *front, uint32_t front_count, ir_node *const *rest,
                  uint32_t rest_count);

/* A variable is a LOCAL of one element. */
ir_node *ir_local(ir_builder *b, ir_type type, uint32_t length, const char *name);
ir_node *ir_get(ir_builder *b, ir_node *variable);
void ir_set(ir_builder *b, ir_node *variable, ir_node *value);

/* Adds an argument to the body of the function. */
ir_node *ir_argument(ir_builder *b, ir_type type, const char *name);

/* Gives a CALL, whose results are in its `control`. */
ir_node *ir_call(ir_builder *b, const ir_function *callee, ir_node *const *operands,
                 uint32_t count);

/* Each of these opens a control node, and goes on in its first region. */
ir_node *ir_open_if(ir_builder *b, ir_node *condition);
ir_node *ir_open_loop(ir_builder *b, ir_node *const *initials, uint32_t count);
ir_node *ir_open_for(ir_builder *b, ir_node *start, ir_node *stop, uint32_t step,
                     ir_node *const *initials, uint32_t count);

/* Ends the first region of the innermost IF and goes on in the second. An IF that yields nothing
 * can do without. */
void ir_else(ir_builder *b, ir_node *const *yields, uint32_t count);

/* Ends the innermost control node and returns it, with its results. */
ir_node *ir_close(ir_builder *b, ir_node *const *yields, uint32_t count);

/* Ends an IF and returns its values: a SELECT serves where neither choice was made inside. */
ir_node **ir_close_if(ir_builder *b, ir_node *const *yields, uint32_t count);

void ir_exit(ir_builder *b, ir_node *condition, ir_node *const *results, uint32_t count);

#endif
