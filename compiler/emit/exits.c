/* Which ways out of a loop NVIDIA's compiler may misjudge: see prelude_detours.h. It needs a
 * counter and a limit whose distance it knows, so the two must be computed from the same value. */
#include "emit/printer.h"

enum { DEEPEST = 4, MOST_ORIGINS = 48 };

/* The nodes that a value is computed from. */
typedef struct origins {
    const ir_node *nodes[MOST_ORIGINS];
    uint32_t count;
    bool is_open; /* there may be others */
} origins;

static bool has_origin(const origins *all, const ir_node *node) {
    for (uint32_t i = 0; i < all->count; i++)
        if (all->nodes[i] == node)
            return true;
    return false;
}

/* Whether it is new. */
static bool add_origin(origins *all, const ir_node *node) {
    if (has_origin(all, node))
        return false;
    all->is_open |= all->count == MOST_ORIGINS;
    if (!all->is_open)
        all->nodes[all->count++] = node;
    return !all->is_open;
}

static const ir_node *choice_behind(const ir_node *value) {
    return value->op == IR_RESULT && value->operands[0]->op == IR_IF ? value->operands[0] : NULL;
}

static const ir_node *side_of(const ir_node *result, uint32_t side) {
    return choice_behind(result)->control->regions[side]->yields[result->detail.index];
}

static void trace(origins *all, const ir_node *value) {
    if (ir_is_const(value) || !add_origin(all, value))
        return;
    const ir_node *loop = value->op == IR_ARGUMENT ? value->region->owner : NULL;
    if (loop && ir_is_loop(loop)) {
        /* Two values that one loop carries may keep their distance. */
        add_origin(all, loop);
        const uint32_t slot = value->detail.index;
        const bool counts = slot < ir_first_carried(loop);
        trace(all,
              loop->operands[counts ? 0 : ir_first_initial(loop) + slot - ir_first_carried(loop)]);
    } else if (choice_behind(value)) {
        trace(all, side_of(value, 0));
        trace(all, side_of(value, 1));
    } else if (ir_is_pure(value)) {
        for (uint32_t i = 0; i < value->operand_count; i++)
            trace(all, value->operands[i]);
    } else {
        all->is_open |= value->op != IR_LOAD || value->operands[0]->type.space != IR_SOURCE;
    }
}

static bool may_be_tied(const ir_node *left, const ir_node *right) {
    origins first = {0};
    origins second = {0};
    trace(&first, left);
    trace(&second, right);
    for (uint32_t i = 0; i < second.count; i++)
        if (has_origin(&first, second.nodes[i]))
            return true;
    return first.is_open || second.is_open;
}

/* Whether a value may go by steps from one iteration to the next, as far as `depth` shows. */
static bool may_count(const ir_node *value, uint32_t depth) {
    const ir_op op = value->op;
    if (op != IR_ADD && op != IR_SUB && op != IR_NEG && op != IR_MUL && op != IR_SHL &&
        op != IR_CONVERT)
        return op == IR_ARGUMENT;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (depth == 0 || may_count(value->operands[i], depth - 1))
            return true;
    return false;
}

static bool may_test_counter(const ir_node *condition, uint32_t depth) {
    ir_node *const *operands = condition->operands;
    if (condition->op == IR_LT || condition->op == IR_LE)
        return !ir_is_real(operands[0]->type.kind) && !ir_is_const(operands[0]) &&
               !ir_is_const(operands[1]) &&
               (may_count(operands[0], depth) || may_count(operands[1], depth)) &&
               may_be_tied(operands[0], operands[1]);
    if (choice_behind(condition))
        return depth == 0 || may_test_counter(choice_behind(condition)->operands[0], depth - 1) ||
               may_test_counter(side_of(condition, 0), depth - 1) ||
               may_test_counter(side_of(condition, 1), depth - 1);
    for (uint32_t i = 0; i < condition->operand_count; i++)
        if (operands[i]->type.kind == IR_BOOL &&
            (depth == 0 || may_test_counter(operands[i], depth - 1)))
            return true;
    return condition->op == IR_RESULT;
}

bool print_hides_exit(const printer *p, const ir_node *condition) {
    return p->machine->device && may_test_counter(condition, DEEPEST);
}
