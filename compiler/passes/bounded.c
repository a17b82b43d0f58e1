/* Simplifications that follow from the bounds of integers. */
#include "ir/arith.h"
#include "ir/rewrite.h"
#include "passes/bounds.h"
#include "passes/passes.h"

#include <stddef.h>

typedef struct simplifier {
    const ir_kernel *kernel;
    const bounds *all;
} simplifier;

/* The value that a node cuts down to a narrow type, with the bounds of that type; or null. */
static const ir_node *narrowed(const ir_node *node, bounds *type) {
    if ((node->op != IR_AND && node->op != IR_SHR) || node->type.kind != IR_I32 ||
        !ir_is_const(node->operands[1]))
        return NULL;
    const ir_node *x = node->operands[0];
    const int64_t constant = ir_const_int(node->operands[1]);
    if (node->op == IR_AND) {
        *type = (bounds){0, constant};
        return constant > 0 && (constant & (constant + 1)) == 0 ? x : NULL;
    }
    *type = (bounds){INT32_MIN >> (constant & 31), INT32_MAX >> (constant & 31)};
    return x->op == IR_SHL && x->operands[1] == node->operands[1] ? x->operands[0] : NULL;
}

/* A store to narrow memory cuts the value down itself. */
static bool write_uncut(ir_rewriter *r, const ir_node *node) {
    const simplifier *s = r->state;
    const ir_field *fields = s->kernel->params[node->detail.param].element->fields;
    ir_node **values = ir_mapped_list(r, node->operands, node->operand_count);
    for (uint32_t i = 0; i < node->operand_count; i++) {
        bounds type = {0};
        const ir_node *whole = narrowed(node->operands[i], &type);
        if (whole && ir_kind_size(fields[i].kind) < 4 &&
            (type.hi - type.lo + 1) >> 8 * ir_kind_size(fields[i].kind))
            values[i] = ir_mapped(r, whole);
    }
    ir_make(r->b, IR_WRITE, node->type, node->detail, values, node->operand_count);
    return true;
}

static ir_node *of_two(ir_rewriter *r, const ir_node *node, bounds x, bounds y) {
    ir_node **operands = ir_mapped_list(r, node->operands, 2);
    const bool by_power = x.lo >= 0 && y.lo == y.hi && y.lo > 0 && (y.lo & (y.lo - 1)) == 0;
    switch (node->op) {
    case IR_MIN:
    case IR_MAX:
        return x.hi <= y.lo || y.hi <= x.lo ? operands[(x.hi <= y.lo) == (node->op == IR_MAX)]
                                            : NULL;
    case IR_DIV:
        return by_power ? ir_with_int(r->b, IR_SHR, operands[0], __builtin_ctzll((uint64_t)y.lo))
                        : NULL;
    case IR_REM:
        return by_power ? ir_with_int(r->b, IR_AND, operands[0], y.lo - 1) : NULL;
    case IR_SUBSCRIPT:
        return x.lo >= 0 && x.hi < y.lo ? ir_convert(r->b, IR_I32, operands[0]) : NULL;
    default:
        return NULL;
    }
}

static bool visit(ir_rewriter *r, const ir_node *node) {
    const simplifier *s = r->state;
    if (node->op == IR_WRITE)
        return write_uncut(r, node);
    if (node->operand_count != 2 ||
        (node->operands[0]->type.kind != IR_I32 && node->operands[0]->type.kind != IR_U32))
        return false;
    bounds type = {0};
    const ir_node *whole = narrowed(node, &type);
    if (whole && bounds_within(bounds_of(s->all, whole), type.lo, type.hi))
        return ir_map(r, node, ir_mapped(r, whole));
    ir_node *simpler =
        of_two(r, node, bounds_of(s->all, node->operands[0]), bounds_of(s->all, node->operands[1]));
    return simpler && ir_map(r, node, simpler);
}

ir_function *pass_bounded(const ir_function *source, const ir_kernel *kernel) {
    arena memory = {0};
    ir_function *result =
        ir_rewrite(source, visit, &(simplifier){kernel, bounds_analyse(source, kernel, &memory)});
    arena_release(&memory);
    return result;
}
