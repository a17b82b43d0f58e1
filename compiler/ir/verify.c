/* The verifier: every operand is in scope, and every node has the types its operation asks for. */
#include "ir/verify.h"

#include <stddef.h>

typedef struct verifier {
    const ir_node **visible; /* by id */
    const ir_node *culprit;
    const char *problem;
} verifier;

static bool reject(verifier *v, const ir_node *node, const char *problem) {
    v->culprit = node;
    v->problem = problem;
    return false;
}

static bool in_scope(const verifier *v, ir_node *const *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (!values[i] || (!ir_is_const(values[i]) && v->visible[values[i]->id] != values[i]))
            return false;
    return true;
}

static bool types_match(ir_node *const *x, uint32_t x_count, ir_node *const *y, uint32_t y_count) {
    for (uint32_t i = 0; i < x_count && i < y_count; i++)
        if (!ir_same_type(x[i]->type, y[i]->type))
            return false;
    return x_count == y_count;
}

static bool is_scalar(const ir_node *node, ir_kind kind) {
    return ir_same_type(node->type, ir_scalar(kind));
}

static bool is_number(ir_kind kind) {
    return ir_is_integer(kind) || ir_is_real(kind);
}

static bool kind_suits(ir_op op, ir_kind kind) {
    switch (op) {
    case IR_NOT:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
        return ir_is_integer(kind) || kind == IR_BOOL;
    case IR_SQRT:
    case IR_FLOOR:
    case IR_CEIL:
    case IR_TRUNC:
    case IR_RINT:
    case IR_RSQRT_ESTIMATE:
    case IR_LESSER:
    case IR_GREATER:
    case IR_SCALE:
    case IR_FMA:
    case IR_FLOAT_INDEX:
        return ir_is_real(kind);
    case IR_POPCOUNT:
    case IR_CLZ:
    case IR_REM:
    case IR_MULHI:
    case IR_SHL:
    case IR_SHR:
    case IR_INDEXOF:
    case IR_INSIDE:
    case IR_BOUNDARY:
        return ir_is_integer(kind);
    case IR_SELECT:
    case IR_SELDOM:
    case IR_LIKELY:
        return kind == IR_BOOL;
    default:
        return is_number(kind);
    }
}

static bool arithmetic_is_typed(const ir_node *node) {
    const ir_type first = node->operands[0]->type;
    const ir_type last = node->operands[node->operand_count - 1]->type;
    if (!kind_suits(node->op, first.kind) || first.lanes != node->type.lanes)
        return false;
    switch (node->op) {
    case IR_SELECT:
        return ir_same_type(node->operands[1]->type, node->type) && ir_same_type(last, node->type);
    case IR_SHL:
    case IR_SHR:
        return ir_same_type(first, node->type) && last.kind == first.kind;
    case IR_BITCAST:
        return ir_kind_size(first.kind) == ir_kind_size(node->type.kind);
    case IR_CONVERT:
    case IR_INDEXOF:
    case IR_FLOAT_INDEX:
        return is_number(node->type.kind);
    case IR_INSIDE:
    case IR_BOUNDARY:
        return last.kind == IR_I32;
    default:
        if (node->op >= IR_EQ && node->op <= IR_LE)
            return ir_same_type(first, last) && node->type.kind == IR_BOOL;
        return ir_same_type(first, node->type) && ir_same_type(last, node->type);
    }
}

static bool subscripts_are_typed(const ir_node *node) {
    for (uint32_t i = 0; i < node->operand_count; i++)
        if (!is_scalar(node->operands[i], IR_I32) && !is_scalar(node->operands[i], IR_I64))
            return false;
    return node->operand_count <= IR_AXES;
}

static bool put_is_typed(const ir_node *node) {
    const uint32_t integers = IR_AXES + (node->op == IR_PUT_PART);
    for (uint32_t i = 0; i < integers && i < node->operand_count; i++)
        if (!is_scalar(node->operands[i], IR_I32))
            return false;
    return node->operand_count > integers;
}

static bool exit_is_typed(const ir_node *node) {
    const ir_node *loop = node->region->owner;
    return loop && ir_is_loop(loop) && is_scalar(node->operands[0], IR_BOOL) &&
           types_match(node->operands + 1, node->operand_count - 1, loop->control->results,
                       loop->control->result_count);
}

static bool loop_is_typed(const ir_node *loop) {
    const ir_region *body = loop->control->regions[0];
    const uint32_t first = ir_first_initial(loop);
    if (loop->op == IR_FOR && (!ir_same_type(loop->operands[0]->type, loop->operands[1]->type) ||
                               !ir_is_signed(loop->operands[0]->type.kind) || !loop->detail.index))
        return false;
    return types_match(loop->operands + first, loop->operand_count - first, body->yields,
                       body->yield_count);
}

static bool accesses(const ir_node *address, ir_type value) {
    const bool as_shorts = value.kind == IR_H16 && ir_kind_size(address->type.kind) <= 2;
    return address->type.space != IR_VALUE &&
           (as_shorts || ir_value_kind(address->type.kind) == value.kind);
}

static bool is_typed(const ir_node *node) {
    ir_node *const *operands = node->operands;
    switch (node->op) {
    case IR_CALL:
        return types_match(operands, node->operand_count, node->detail.callee->body->arguments,
                           node->detail.callee->body->argument_count);
    case IR_SUBSCRIPT:
        return ir_is_integer(operands[0]->type.kind) && is_scalar(operands[1], IR_I32) &&
               is_scalar(node, IR_I32);
    case IR_ASSERT:
    case IR_FAIL:
        return is_scalar(operands[0], IR_BOOL);
    case IR_READ:
    case IR_LOOKUP:
        return subscripts_are_typed(node);
    case IR_PUT:
    case IR_PUT_PART:
        return put_is_typed(node);
    case IR_GET:
    case IR_SET:
        return operands[0]->op == IR_LOCAL && is_scalar(operands[1], IR_I32) &&
               ir_same_type(operands[0]->type, node->op == IR_GET ? node->type : operands[2]->type);
    case IR_IF:
        return is_scalar(operands[0], IR_BOOL) &&
               types_match(node->control->regions[0]->yields,
                           node->control->regions[0]->yield_count, node->control->results,
                           node->control->result_count);
    case IR_LOOP:
    case IR_FOR:
        return loop_is_typed(node);
    case IR_EXIT:
        return exit_is_typed(node);
    case IR_LOAD:
    case IR_GATHER:
        return accesses(operands[0], node->type);
    case IR_STORE:
    case IR_SCATTER:
        return accesses(operands[0], operands[node->op == IR_STORE ? 1 : 3]->type);
    default:
        return ir_class_of(node) != IR_CLASS_ARITHMETIC || arithmetic_is_typed(node);
    }
}

static void show(verifier *v, ir_node *const *values, uint32_t count, bool visible) {
    for (uint32_t i = 0; i < count; i++)
        v->visible[values[i]->id] = visible ? values[i] : NULL;
}

static void show_node(verifier *v, const ir_node *node, bool visible) {
    v->visible[node->id] = visible ? node : NULL;
    if (node->control)
        show(v, node->control->results, node->control->result_count, visible);
}

static bool verify_region(verifier *v, const ir_region *region) {
    show(v, region->arguments, region->argument_count, true);
    IR_EACH (node, region) {
        const int expected = ir_ops[node->op].operands;
        if (expected != IR_OPERANDS_ANY && (uint32_t)expected != node->operand_count)
            return reject(v, node, "has the wrong number of operands");
        if (!in_scope(v, node->operands, node->operand_count))
            return reject(v, node, "has an operand that is out of scope");
        if (!is_typed(node))
            return reject(v, node, "has the wrong types, or stands in the wrong place");
        for (uint32_t i = 0; node->control && i < node->control->region_count; i++)
            if (!verify_region(v, node->control->regions[i]))
                return false;
        show_node(v, node, true);
    }
    if (!in_scope(v, region->yields, region->yield_count))
        return reject(v, region->owner, "yields a value that is out of scope");
    IR_EACH (node, region)
        show_node(v, node, false);
    show(v, region->arguments, region->argument_count, false);
    return true;
}

const char *ir_verify(const ir_function *function, arena *memory) {
    arena scratch = {0};
    verifier v = {.visible = ARENA_ARRAY(&scratch, const ir_node *, function->node_count)};
    const bool valid = verify_region(&v, function->body);
    arena_release(&scratch);
    if (valid)
        return NULL;
    if (!v.culprit)
        return arena_format(memory, "%s %s", function->name, v.problem);
    return arena_format(memory, "in %s, %s %%%u %s", function->name, ir_ops[v.culprit->op].name,
                        v.culprit->id, v.problem);
}
