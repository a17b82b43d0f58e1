/* Takes chains of additions apart, and puts them together again. */
#include "passes/sum.h"

#include "ir/arith.h"

#include <stdlib.h>

enum { DEEPEST = 8 };

typedef struct splitter {
    sum total;
    int64_t most;
    sum_kind kind;
} splitter;

static bool add_term(sum *total, const ir_node *node, bool negative) {
    if (total->count == SUM_MOST_TERMS)
        return false;
    uint32_t at = total->count++;
    for (; at > 0 && total->terms[at - 1]->id > node->id; at--)
        total->terms[at] = total->terms[at - 1];
    total->terms[at] = node;
    const uint32_t below = total->negative & ((1U << at) - 1);
    total->negative = below | (negative ? 1U << at : 0) | (total->negative - below) << 1;
    return true;
}

/* Returns false if there are too many terms, or a constant is far off. */
static bool add(splitter *s, const ir_node *node, bool negative, uint32_t depth) {
    if (ir_is_const(node)) {
        const int64_t value = ir_const_int(node);
        if (value < -s->most || value > s->most)
            return false;
        s->total.constant += negative ? -value : value;
        return llabs(s->total.constant) <= s->most;
    }
    if ((node->op == IR_ADD || node->op == IR_SUB) && (node->no_wrap || s->kind == SUM_WRAPPING) &&
        depth < DEEPEST) {
        const sum before = s->total;
        if (add(s, node->operands[0], negative, depth + 1) &&
            add(s, node->operands[1], negative != (node->op == IR_SUB), depth + 1))
            return true;
        s->total = before;
    }
    return add_term(&s->total, node, negative);
}

sum sum_of(const ir_node *node, int64_t most, sum_kind kind) {
    splitter s = {.most = most, .kind = kind};
    return add(&s, node, false, 0) ? s.total : (sum){.count = 1, .terms = {node}};
}

static bool is_position(const ir_node *node, uint32_t axis) {
    return node->op == IR_CONVERT && node->type.kind == IR_I32 &&
           node->operands[0]->op == IR_POSITION && node->operands[0]->detail.index == axis;
}

const ir_node *sum_take_position(sum *total, uint32_t axis) {
    const ir_node *position = NULL;
    sum rest = {.constant = total->constant};
    for (uint32_t i = 0; i < total->count; i++) {
        const bool negative = total->negative >> i & 1;
        if (!position && !negative && is_position(total->terms[i], axis))
            position = total->terms[i];
        else
            add_term(&rest, total->terms[i], negative);
    }
    *total = rest;
    return position;
}

ir_node *sum_build_terms(ir_rewriter *r, const sum *total, ir_kind kind) {
    ir_node *built = ir_int(r->b, kind, 0);
    for (uint32_t i = 0; i < total->count; i++)
        built = ir_binary(r->b, total->negative >> i & 1 ? IR_SUB : IR_ADD, built,
                          ir_convert(r->b, kind, ir_mapped(r, total->terms[i])));
    return built;
}

ir_node *sum_build(ir_rewriter *r, const sum *total, ir_kind kind) {
    return ir_with_int(r->b, IR_ADD, sum_build_terms(r, total, kind), total->constant);
}
