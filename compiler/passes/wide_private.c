/* Memory that belongs to each instance: its local arrays, and its elements of the scratch. */
#include "passes/wide.h"

#include <stddef.h>

void wide_scratch(vectorizer *v, const ir_node *node) {
    const bool stores = node->op == IR_STASH;
    const ir_type type = wide_type(v, node->operands[0]->type.kind);
    ir_node **parts = stores ? wide_parts(v, wide_of(v, node->operands[1]), type.lanes)
                             : wide_new_parts(v, type.lanes);
    for (uint32_t i = 0; i < wide_count(v, type.lanes); i++) {
        ir_node *address =
            arrays_offset(v->b, ir_mapped(v->r, node->operands[0]), (int64_t)i * type.lanes);
        if (stores)
            ir_make(v->b, IR_STORE, node->type, IR_NO_DETAIL, IR_LIST(address, parts[i]));
        else
            parts[i] = ir_make(v->b, IR_LOAD, type, IR_NO_DETAIL, IR_LIST(address));
    }
    if (!stores)
        wide_map(v, node, (wide){.parts = parts});
}

/* ---- Local arrays: one array of registers for each part. A bool is kept as an i32. ---- */

static void declare_array(vectorizer *v, const ir_node *node) {
    const wide_variable array =
        wide_declare(v, node->type.kind == IR_BOOL ? IR_I32 : node->type.kind, true, node->name);
    for (uint32_t i = 0; i < array.count; i++)
        array.locals[i]->detail.index = node->detail.index;
    v->variables[node->id] = array;
}

/* Reads one part's elements, or writes `value` to them. */
static ir_node *move_local(vectorizer *v, ir_node *local, wide subscript, uint32_t part,
                           ir_node *value) {
    ir_builder *b = v->b;
    const ir_type type = local->type;
    const ir_type none = ir_scalar(IR_VOID);
    ir_node *mask = wide_parts(v, v->mask, type.lanes)[part];
    if (wide_is_uniform(subscript)) {
        ir_node *old = ir_make(b, IR_GET, type, IR_NO_DETAIL, IR_LIST(local, subscript.base));
        return value ? ir_make(b, IR_SET, none, IR_NO_DETAIL,
                               IR_LIST(local, subscript.base, ir_select(b, mask, value, old)))
                     : old;
    }
    ir_node *rows = wide_offsets(v, subscript, type)[part];
    ir_node *offsets = ir_binary(b, IR_ADD, ir_with_int(b, IR_MUL, rows, type.lanes),
                                 ir_make(b, IR_LANES, rows->type, IR_NO_DETAIL, NULL, 0));
    ir_node *base =
        ir_make(b, IR_ADDRESS, (ir_type){type.kind, 1, IR_PRIVATE}, IR_NO_DETAIL, IR_LIST(local));
    return value ? ir_make(b, IR_SCATTER, none, IR_NO_DETAIL, IR_LIST(base, mask, offsets, value))
                 : ir_make(b, IR_GATHER, type, IR_NO_DETAIL, IR_LIST(base, mask, offsets));
}

void wide_local(vectorizer *v, const ir_node *node) {
    if (node->op == IR_LOCAL) {
        declare_array(v, node);
        return;
    }
    const wide_variable array = v->variables[node->operands[0]->id];
    const uint32_t lanes = array.locals[0]->type.lanes;
    const bool flags = node->operands[0]->type.kind == IR_BOOL;
    const wide zero = wide_uniform(ir_int(v->b, IR_I32, 0));
    const wide one = wide_uniform(ir_int(v->b, IR_I32, 1));
    ir_node **values = NULL;
    if (node->op == IR_SET) {
        const wide value = wide_of(v, node->operands[2]);
        values = wide_parts(v, flags ? wide_select(v, value, one, zero) : value, lanes);
    }
    const wide result = {.parts = wide_new_parts(v, lanes)};
    for (uint32_t i = 0; i < array.count; i++)
        result.parts[i] = move_local(v, array.locals[i], wide_of(v, node->operands[1]), i,
                                     values ? values[i] : NULL);
    if (node->op == IR_GET)
        wide_map(v, node, flags ? wide_binary(v, IR_EQ, result, one) : result);
}
