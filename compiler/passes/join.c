/* Joins the stores of neighbouring elements, so that they can become wide ones. A store moves down
 * to the last of its group, and never past one that may be of the same element. */
#include "ir/arith.h"
#include "ir/rewrite.h"
#include "passes/scatter.h"

#include <stddef.h>

enum { MOST_TERMS = 8, DEEPEST_SUM = 8, MOST_MEMBERS = 64, LARGEST_JOINED = 8 };

/* ---- Distances ---- */

/* Modulo 2^32, which loses nothing between subscripts that are both inside an array. */
typedef struct linear {
    uint32_t constant;
    uint32_t count;
    const ir_node *terms[MOST_TERMS];
    uint32_t factors[MOST_TERMS];
} linear;

static bool add_term(linear *sum, const ir_node *node, uint32_t factor) {
    uint32_t i = 0;
    while (i < sum->count && sum->terms[i] != node)
        i++;
    if (i == MOST_TERMS)
        return false;
    sum->count += i == sum->count;
    sum->terms[i] = node;
    sum->factors[i] += factor;
    return true;
}

static bool add(linear *sum, const ir_node *node, uint32_t factor, uint32_t depth) {
    ir_node *const *x = node->operands;
    if (ir_is_const(node)) {
        sum->constant += factor * (uint32_t)node->detail.bits;
        return true;
    }
    if (depth == DEEPEST_SUM)
        return add_term(sum, node, factor);
    if (node->op == IR_SUBSCRIPT || node->op == IR_PROVEN ||
        (node->op == IR_CONVERT && ir_is_integer(x[0]->type.kind)))
        return add(sum, x[0], factor, depth + 1);
    if (node->op == IR_ADD || node->op == IR_SUB)
        return add(sum, x[0], factor, depth + 1) &&
               add(sum, x[1], node->op == IR_ADD ? factor : -factor, depth + 1);
    if (node->op == IR_MUL && ir_is_const(x[1]))
        return add(sum, x[0], factor * (uint32_t)x[1]->detail.bits, depth + 1);
    if (node->op == IR_SHL && ir_is_const(x[1]) && x[1]->detail.bits < 32)
        return add(sum, x[0], factor << x[1]->detail.bits, depth + 1);
    return add_term(sum, node, factor);
}

bool scatter_distance(const ir_node *x, const ir_node *y, int64_t *distance) {
    linear difference = {0};
    bool constant = x == y || (add(&difference, x, 1, 0) && add(&difference, y, UINT32_MAX, 0));
    for (uint32_t i = 0; i < difference.count; i++)
        constant &= difference.factors[i] == 0;
    *distance = ir_int_of_bits(IR_I32, difference.constant);
    return constant;
}

/* ---- Groups ---- */

typedef struct member {
    const ir_node *put;
    int64_t start; /* its first element, and the one after its last, from the group's origin */
    int64_t end;
} member;

/* Stores to one row that do not overlap, by rising x. */
typedef struct group {
    const ir_node *origin;
    const ir_node *last;
    member *members;
    uint32_t count;
} group;

typedef struct joiner {
    arena memory;
    const ir_kernel *kernel;
    group **groups; /* by id */
} joiner;

static bool admit(joiner *j, group *g, const ir_node *put) {
    member own = {put, 0, 0};
    for (uint32_t axis = IR_AXES; axis-- > 0;)
        if (own.start != 0 ||
            !scatter_distance(put->operands[axis], g->origin->operands[axis], &own.start))
            return false;
    own.end = own.start + (put->operand_count - IR_AXES) /
                              j->kernel->params[put->detail.param].element->field_count;
    for (uint32_t i = 0; i < g->count; i++)
        if (g->members[i].start < own.end && own.start < g->members[i].end)
            return false;
    ARENA_PUSH(&j->memory, g->members, g->count, own);
    for (uint32_t i = g->count - 1; i > 0 && g->members[i - 1].start > own.start; i--) {
        g->members[i] = g->members[i - 1];
        g->members[i - 1] = own;
    }
    g->last = put;
    j->groups[put->id] = g;
    return true;
}

/* Gives the group that the next store to the same array may join. */
static group *place(joiner *j, group *open, const ir_node *put) {
    const ir_element *element = j->kernel->params[put->detail.param].element;
    if (put->op != IR_PUT || !scatter_is_dense(element) || element->field_count > LARGEST_JOINED)
        return NULL;
    if (open && open->count < MOST_MEMBERS && admit(j, open, put))
        return open;
    group *fresh = ARENA_NEW(&j->memory, group);
    fresh->origin = put;
    admit(j, fresh, put);
    return fresh;
}

static void find_groups(joiner *j, const ir_region *region) {
    group **open = NULL; /* by parameter */
    IR_EACH (node, region) {
        if (node->op == IR_EXIT || ir_class_of(node) == IR_CLASS_CONTROL)
            open = NULL;
        for (uint32_t i = 0; node->control && i < node->control->region_count; i++)
            find_groups(j, node->control->regions[i]);
        if (!ir_is_put(node))
            continue;
        open = open ? open : ARENA_ARRAY(&j->memory, group *, j->kernel->param_count);
        open[node->detail.param] = place(j, open[node->detail.param], node);
    }
}

/* Stores the run of members that starts at `first`, and gives the number of the next. */
static uint32_t put_run(ir_rewriter *r, const group *g, uint32_t first) {
    ir_node **operands = NULL;
    uint32_t count = 0;
    uint32_t next = first;
    do {
        const ir_node *put = g->members[next].put;
        for (uint32_t i = next == first ? 0 : IR_AXES; i < put->operand_count; i++)
            ARENA_PUSH(&r->scratch, operands, count, ir_mapped(r, put->operands[i]));
    } while (++next < g->count && g->members[next].start == g->members[next - 1].end);
    ir_make(r->b, IR_PUT, g->origin->type, g->origin->detail, operands, count);
    return next;
}

static bool visit(ir_rewriter *r, const ir_node *node) {
    const group *g = ((const joiner *)r->state)->groups[node->id];
    for (uint32_t next = 0; g && g->last == node && next < g->count;)
        next = put_run(r, g, next);
    return g != NULL;
}

ir_function *pass_join(const ir_function *source, const ir_kernel *kernel) {
    joiner j = {.kernel = kernel};
    j.groups = ARENA_ARRAY(&j.memory, group *, source->node_count);
    find_groups(&j, source->body);
    ir_function *result = ir_rewrite(source, visit, &j);
    arena_release(&j.memory);
    return result;
}
