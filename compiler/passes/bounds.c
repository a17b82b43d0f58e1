/* Interval arithmetic on constants, in one walk. What a loop carries is not followed. */
#include "passes/bounds.h"

#include "ir/arith.h"

typedef struct analysis {
    const ir_kernel *kernel;
    bounds *all; /* an entry is zeros until it is set, and kept with lo - 1, so that it never is
                    after */
} analysis;

static bounds of_kind(ir_kind kind) {
    const bool is_signed = kind == IR_I32 || kind == IR_I8 || kind == IR_I16;
    if (ir_kind_size(kind) == 8 || kind == IR_F32)
        return (bounds){INT64_MIN, INT64_MAX};
    const int64_t count = INT64_C(1) << 8 * ir_kind_size(kind);
    return is_signed ? (bounds){-count / 2, count / 2 - 1} : (bounds){0, count - 1};
}

bounds bounds_of(const bounds *all, const ir_node *node) {
    const bounds kept = all[node->id];
    if (ir_is_const(node) && (node->type.kind == IR_I32 || node->type.kind == IR_U32))
        return (bounds){ir_const_int(node), ir_const_int(node)};
    return kept.lo == kept.hi ? of_kind(node->type.kind) : (bounds){kept.lo + 1, kept.hi};
}

static int64_t least(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t most(int64_t a, int64_t b) {
    return a < b ? b : a;
}

static bounds spanning(bounds x, bounds y) {
    return (bounds){least(x.lo, y.lo), most(x.hi, y.hi)};
}

static bounds scaled(bounds x, int64_t factor) {
    return (bounds){least(x.lo * factor, x.hi * factor), most(x.lo * factor, x.hi * factor)};
}

static bounds bitwise(ir_op op, bounds x, bounds y, bounds unknown) {
    if (op == IR_AND && (x.lo >= 0 || y.lo >= 0))
        return (bounds){0, x.lo < 0 ? y.hi : y.lo < 0 ? x.hi : least(x.hi, y.hi)};
    if (x.lo < 0 || y.lo < 0)
        return unknown;
    return (bounds){0, (INT64_C(2) << (63 - __builtin_clzll((uint64_t)(x.hi | y.hi | 1)))) - 1};
}

static bounds of_two(ir_op op, bounds x, bounds y, bounds unknown) {
    const bool by_constant = y.lo == y.hi && y.lo > 0;
    switch (op) {
    case IR_ADD:
        return (bounds){x.lo + y.lo, x.hi + y.hi};
    case IR_SUB:
        return (bounds){x.lo - y.hi, x.hi - y.lo};
    case IR_MUL:
        return x.hi > INT32_MAX || y.hi > INT32_MAX ? unknown
                                                    : spanning(scaled(x, y.lo), scaled(x, y.hi));
    case IR_MIN:
        return (bounds){least(x.lo, y.lo), least(x.hi, y.hi)};
    case IR_MAX:
        return (bounds){most(x.lo, y.lo), most(x.hi, y.hi)};
    case IR_DIV:
        return by_constant ? (bounds){x.lo / y.lo, x.hi / y.lo} : unknown;
    case IR_SHL:
        return by_constant && y.lo < 31 ? scaled(x, INT64_C(1) << y.lo) : unknown;
    case IR_SHR:
        return by_constant && y.lo < 32 ? (bounds){x.lo >> y.lo, x.hi >> y.lo} : unknown;
    case IR_AND:
    case IR_OR:
    case IR_XOR:
        return bitwise(op, x, y, unknown);
    default:
        return unknown;
    }
}

static bounds evaluate(const analysis *a, const ir_node *node, bounds unknown) {
    const bool reads =
        node->op == IR_READ || (node->op == IR_INPUT && node->detail.kind == IR_INPUT_VALUE);
    if (reads && a->kernel)
        return of_kind(
            a->kernel->params[node->detail.param].element->fields[node->detail.index].kind);
    if (ir_class_of(node) != IR_CLASS_ARITHMETIC)
        return unknown;
    const bounds x = bounds_of(a->all, node->operands[node->op == IR_SELECT]);
    const bounds y = bounds_of(a->all, node->operands[node->operand_count - 1]);
    if (x.lo == INT64_MIN)
        return unknown;
    switch (node->op) {
    case IR_CONVERT:
        return x;
    case IR_NEG:
        return scaled(x, -1);
    case IR_ABS:
        return (bounds){0, most(-x.lo, x.hi)};
    case IR_SELECT:
        return spanning(x, y);
    default:
        return node->operand_count == 2 ? of_two(node->op, x, y, unknown) : unknown;
    }
}

static void keep(analysis *a, const ir_node *node, bounds found) {
    const bounds whole = of_kind(node->type.kind);
    if (found.lo <= found.hi && bounds_within(found, whole.lo, whole.hi))
        a->all[node->id] = (bounds){found.lo - 1, found.hi};
}

static void visit(const ir_node *node, void *state) {
    analysis *a = state;
    if (node->op == IR_FOR && node->operands[0]->type.kind == IR_I32)
        keep(a, ir_body(node)->arguments[0],
             (bounds){bounds_of(a->all, node->operands[0]).lo,
                      bounds_of(a->all, node->operands[1]).hi - 1});
    else if (node->type.kind == IR_I32 || node->type.kind == IR_U32)
        keep(a, node, evaluate(a, node, of_kind(node->type.kind)));
}

bounds *bounds_analyse(const ir_function *function, const ir_kernel *kernel, arena *memory) {
    analysis a = {kernel, ARENA_ARRAY(memory, bounds, function->node_count)};
    ir_walk(function->body, visit, &a);
    return a.all;
}
