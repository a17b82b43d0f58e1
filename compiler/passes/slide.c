/* A stencil loads each row at several offsets. Where a register is a whole cache line, all but one
 * of those loads span two lines, so a vector that lies between two others is cut from them. */
#include "ir/arith.h"
#include "ir/rewrite.h"
#include "passes/vectorize.h"

enum { LINE_BYTES = 64 };

typedef struct slider {
    const ir_node **loads;     /* by the id of a base address: its last load so far */
    const ir_node **next_load; /* by id: the one before it from the same base */
} slider;

static bool is_offset(const ir_node *address) {
    return address->op == IR_OFFSET && ir_is_const(address->operands[1]);
}

static const ir_node *base_of(const ir_node *load) {
    const ir_node *address = load->operands[0];
    return is_offset(address) ? address->operands[0] : address;
}

static int64_t offset_of(const ir_node *load) {
    const ir_node *address = load->operands[0];
    return is_offset(address) ? ir_const_int(address->operands[1]) : 0;
}

static bool loads_line(const ir_node *node) {
    return node->op == IR_LOAD && node->operand_count == 1 && !node->detail.bits &&
           node->operands[0]->type.space == IR_SOURCE &&
           node->operands[0]->type.kind == node->type.kind &&
           node->type.lanes * ir_kind_size(node->type.kind) == LINE_BYTES &&
           node->type.lanes <= IR_MOST_LANES;
}

static void list_load(const ir_node *node, void *state) {
    const slider *s = state;
    if (!loads_line(node))
        return;
    s->next_load[node->id] = s->loads[base_of(node)->id];
    s->loads[base_of(node)->id] = node;
}

static bool is_loaded(const slider *s, const ir_node *like, int64_t offset) {
    for (const ir_node *load = s->loads[base_of(like)->id]; load; load = s->next_load[load->id])
        if (offset_of(load) == offset && load->region == like->region)
            return true;
    return false;
}

static ir_node *load_at(ir_rewriter *r, const ir_node *like, int64_t offset) {
    ir_node *address =
        ir_binary(r->b, IR_OFFSET, ir_mapped(r, base_of(like)), ir_int(r->b, IR_I64, offset));
    return ir_make(r->b, IR_LOAD, like->type, IR_NO_DETAIL, &address, 1);
}

static bool visit(ir_rewriter *r, const ir_node *node) {
    if (!loads_line(node))
        return false;
    const int64_t lanes = node->type.lanes;
    const int64_t shift = offset_of(node) & (lanes - 1);
    const int64_t below = offset_of(node) - shift;
    if (shift == 0 || !is_loaded(r->state, node, below) ||
        !is_loaded(r->state, node, below + lanes))
        return false;
    ir_node *low = load_at(r, node, below);
    ir_node *high = load_at(r, node, below + lanes);
    ir_detail lanes_from = {.pattern = {0}};
    for (int64_t lane = 0; lane < lanes; lane++)
        lanes_from.pattern[lane] = (uint8_t)(lane + shift);
    return ir_map(r, node, ir_make(r->b, IR_SHUFFLE, node->type, lanes_from, IR_LIST(low, high)));
}

ir_function *pass_slide(const ir_function *source) {
    arena memory = {0};
    slider s = {ARENA_ARRAY(&memory, const ir_node *, source->node_count),
                ARENA_ARRAY(&memory, const ir_node *, source->node_count)};
    ir_walk(source->body, list_load, &s);
    ir_function *result = ir_rewrite(source, visit, &s);
    arena_release(&memory);
    return result;
}
