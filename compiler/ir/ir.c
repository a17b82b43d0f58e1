/* The table of operations, and the lifetime and traversal of functions. */
#include "ir/ir.h"

#define ANY IR_OPERANDS_ANY
const ir_op_info ir_ops[IR_OP_COUNT] = {
#define IR_OP(id, name, operands, class) {name, operands, IR_CLASS_##class},
#include "ir/ops.def"
#undef IR_OP
};
#undef ANY

static const char *const kind_names[IR_KIND_COUNT] = {
    [IR_VOID] = "void", [IR_BOOL] = "bool", [IR_I32] = "i32", [IR_U32] = "u32",  [IR_I64] = "i64",
    [IR_U64] = "u64",   [IR_F32] = "f32",   [IR_F64] = "f64", [IR_I8] = "i8",    [IR_U8] = "u8",
    [IR_I16] = "i16",   [IR_U16] = "u16",   [IR_H16] = "h16", [IR_UH16] = "uh16"};

const char *ir_kind_name(ir_kind kind) {
    return kind_names[kind];
}

ir_function *ir_function_new(const char *name) {
    arena memory = {0};
    ir_function *function = ARENA_NEW(&memory, ir_function);
    function->name = name;
    function->body = ARENA_NEW(&memory, ir_region);
    function->memory = memory;
    return function;
}

void ir_function_free(ir_function *function) {
    if (function && function->keepers-- == 0)
        arena_release(&function->memory);
}

ir_function *ir_function_keep(const ir_function *function) {
    ir_function *kept = (ir_function *)function;
    kept->keepers++;
    return kept;
}

void ir_walk(const ir_region *region, void (*visit)(const ir_node *node, void *state),
             void *state) {
    IR_EACH (node, region) {
        visit(node, state);
        for (uint32_t i = 0; node->control && i < node->control->region_count; i++)
            ir_walk(node->control->regions[i], visit, state);
    }
}

bool ir_contains(const ir_region *region, bool (*test)(const ir_node *node)) {
    IR_EACH (node, region) {
        if (test(node))
            return true;
        for (uint32_t i = 0; node->control && i < node->control->region_count; i++)
            if (ir_contains(node->control->regions[i], test))
                return true;
    }
    return false;
}

bool ir_has(const ir_region *region, ir_op op) {
    IR_EACH (node, region) {
        if (node->op == op)
            return true;
        for (uint32_t i = 0; node->control && i < node->control->region_count; i++)
            if (ir_has(node->control->regions[i], op))
                return true;
    }
    return false;
}

uint32_t ir_exit_count(const ir_node *loop) {
    uint32_t count = 0;
    IR_EACH (node, ir_body(loop))
        count += node->op == IR_EXIT;
    return count;
}

static void count_uses(const ir_region *region, uint32_t *uses) {
    IR_EACH (node, region) {
        for (uint32_t i = 0; i < node->operand_count; i++)
            uses[node->operands[i]->id]++;
        for (uint32_t i = 0; node->control && i < node->control->region_count; i++)
            count_uses(node->control->regions[i], uses);
    }
    for (uint32_t i = 0; i < region->yield_count; i++)
        uses[region->yields[i]->id]++;
}

uint32_t *ir_count_uses(const ir_function *function, arena *memory) {
    uint32_t *uses = ARENA_ARRAY(memory, uint32_t, function->node_count);
    count_uses(function->body, uses);
    return uses;
}
