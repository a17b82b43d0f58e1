/* SSA construction. With structured control flow it is one walk: a control node yields the cells
 * that are set inside it and declared outside. */
#include "ir/rewrite.h"
#include "passes/passes.h"

#include <stddef.h>

enum { LONGEST_ARRAY = 256 };

/* One element of a LOCAL. */
typedef struct cell {
    ir_node *value;
    const char *name;
    const ir_node *listed_for;
} cell;

typedef struct cell_list {
    cell **cells;
    uint32_t count;
} cell_list;

typedef struct promoter {
    arena memory;
    cell **cells;   /* by the id of a LOCAL; null for one that stays */
    bool *indexed;  /* by the id of a LOCAL: it has to stay in memory */
    cell_list loop; /* what the innermost loop carries */
} promoter;

static void find_indexed(const ir_node *node, void *state) {
    promoter *p = state;
    if (node->op == IR_UPDATE || node->op == IR_ADDRESS)
        p->indexed[node->operands[0]->id] = true;
    if (node->op != IR_GET && node->op != IR_SET)
        return;
    const ir_node *local = node->operands[0];
    const ir_node *subscript = node->operands[1];
    p->indexed[local->id] |=
        !ir_is_const(subscript) || subscript->detail.bits >= local->detail.index;
}

static cell *cell_of(const promoter *p, const ir_node *access) {
    cell *cells = p->cells[access->operands[0]->id];
    return cells ? cells + access->operands[1]->detail.bits : NULL;
}

static void list_cells(promoter *p, const ir_node *control, const ir_node *node, cell_list *list) {
    if (node->op == IR_SET && node->operands[0]->region->depth <= control->region->depth) {
        cell *set = cell_of(p, node);
        if (set && set->listed_for != control) {
            set->listed_for = control;
            ARENA_PUSH(&p->memory, list->cells, list->count, set);
        }
    }
    for (uint32_t i = 0; node->control && i < node->control->region_count; i++)
        IR_EACH (inner, node->control->regions[i])
            list_cells(p, control, inner, list);
}

/* `own`, followed by the cells' values. */
static ir_node **with_cells(promoter *p, ir_node *const *own, uint32_t count, cell_list list) {
    ir_node **values = ARENA_ARRAY(&p->memory, ir_node *, count + list.count);
    for (uint32_t i = 0; i < count + list.count; i++)
        values[i] = i < count ? own[i] : list.cells[i - count]->value;
    return values;
}

static void assign(cell *to, ir_node *value) {
    ir_suggest_name(value, to->name);
    to->value = value;
}

static void assign_all(cell_list list, ir_node *const *values) {
    for (uint32_t i = 0; i < list.count; i++)
        assign(list.cells[i], values[i]);
}

static void promote_if(ir_rewriter *r, const ir_node *node, cell_list list) {
    promoter *p = r->state;
    const ir_control *old = node->control;
    const uint32_t own = old->result_count;
    ir_node **before = with_cells(p, NULL, 0, list);
    ir_reopen_if(r, node);
    ir_else(r->b, with_cells(p, ir_rewrite_region(r, old->regions[0]), own, list),
            own + list.count);
    assign_all(list, before);
    ir_node **results = ir_close_if(
        r->b, with_cells(p, ir_rewrite_region(r, old->regions[1]), own, list), own + list.count);
    ir_map_list(r, old->results, results, own);
    assign_all(list, results + own);
}

static void promote_loop(ir_rewriter *r, const ir_node *node, cell_list list) {
    promoter *p = r->state;
    const ir_region *body = ir_body(node);
    const uint32_t own = node->control->result_count;
    ir_node **initials = ir_mapped_list(r, node->operands + ir_first_initial(node), own);
    ir_node **carried =
        ir_reopen_loop(r, node, with_cells(p, initials, own, list), own + list.count);
    for (uint32_t i = 0; i < own; i++)
        ir_map(r, body->arguments[ir_first_carried(node) + i], carried[i]);
    if (list.count > 0)
        assign_all(list, carried + own);

    const cell_list outer = p->loop;
    p->loop = list;
    const ir_node *loop =
        ir_close(r->b, with_cells(p, ir_rewrite_region(r, body), own, list), own + list.count);
    p->loop = outer;
    ir_map_list(r, node->control->results, loop->control->results, own);
    assign_all(list, loop->control->results + own);
}

static void promote_exit(ir_rewriter *r, const ir_node *node) {
    promoter *p = r->state;
    const uint32_t own = node->operand_count - 1;
    ir_node **operands = ir_mapped_list(r, node->operands, node->operand_count);
    ir_exit(r->b, operands[0], with_cells(p, operands + 1, own, p->loop), own + p->loop.count);
    /* A flag that would have ended the loop is false from here on. */
    for (uint32_t i = 0; i < p->loop.count; i++)
        if (p->loop.cells[i]->value == operands[0])
            p->loop.cells[i]->value = ir_bool(r->b, false);
}

static bool declare(ir_rewriter *r, const ir_node *local) {
    promoter *p = r->state;
    const uint32_t length = local->detail.index;
    if (p->indexed[local->id] || length > LONGEST_ARRAY)
        return false;
    cell *cells = ARENA_ARRAY(&p->memory, cell, length);
    for (uint32_t i = 0; i < length; i++)
        cells[i] = (cell){.value = ir_const(r->b, local->type, 0), .name = local->name};
    p->cells[local->id] = cells;
    return true;
}

static bool promote_control(ir_rewriter *r, const ir_node *node) {
    if (node->op == IR_IF && ir_is_const(ir_mapped(r, node->operands[0])))
        return false;
    cell_list list = {0};
    list_cells(r->state, node, node, &list);
    (node->op == IR_IF ? promote_if : promote_loop)(r, node, list);
    return true;
}

static bool visit(ir_rewriter *r, const ir_node *node) {
    cell *used = node->op == IR_GET || node->op == IR_SET ? cell_of(r->state, node) : NULL;
    if (used && node->op == IR_GET)
        return ir_map(r, node, used->value);
    if (used) {
        assign(used, ir_mapped(r, node->operands[2]));
        return true;
    }
    if (node->op == IR_EXIT) {
        promote_exit(r, node);
        return true;
    }
    if (node->op == IR_LOCAL)
        return declare(r, node);
    return ir_class_of(node) == IR_CLASS_CONTROL && promote_control(r, node);
}

ir_function *pass_promote(const ir_function *source) {
    promoter p = {0};
    p.cells = ARENA_ARRAY(&p.memory, cell *, source->node_count);
    p.indexed = ARENA_ARRAY(&p.memory, bool, source->node_count);
    ir_walk(source->body, find_indexed, &p);
    ir_function *result = ir_rewrite(source, visit, &p);
    arena_release(&p.memory);
    return result;
}
