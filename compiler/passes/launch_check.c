/* The checks that are made before anything is written. */
#include "passes/fail.h"
#include "passes/launch.h"
#include "passes/range.h"

#include <stddef.h>

static void check_subscript(range_analysis *a, const ir_node *node, ir_node *reached) {
    ir_builder *b = &a->b;
    const range index = range_of(a, node->operands[0]);
    ir_node *extent = range_value(a, node->operands[1]);
    if (!index.lo || !index.reached || !extent)
        return;
    ir_node *outside = ir_unary(b, IR_NOT, range_inside(a, index, extent));
    fail_launch_if(b, node,
                   ir_binary(b, IR_AND, ir_binary(b, IR_AND, reached, index.valid), outside),
                   ir_select(b, ir_with_int(b, IR_LT, index.lo, 0), index.lo, index.hi), extent);
}

/* An assert that compares a position, or a counter, with a value of the launch. */
static void check_comparison(range_analysis *a, const ir_node *node, ir_node *reached) {
    ir_builder *b = &a->b;
    const ir_node *test = node->operands[0];
    if ((test->op != IR_LT && test->op != IR_LE) || test->operands[0]->type.kind != IR_I32)
        return;
    const range left = range_of(a, test->operands[0]);
    const range right = range_of(a, test->operands[1]);
    if (!left.lo || !right.lo || !left.reached || !right.reached ||
        !(range_value(a, test->operands[0]) || range_value(a, test->operands[1])))
        return;
    ir_node *valid = ir_binary(b, IR_AND, left.valid, right.valid);
    ir_node *bad = ir_unary(b, IR_NOT, ir_binary(b, test->op, left.hi, right.lo));
    fail_launch_if(b, node, ir_binary(b, IR_AND, ir_binary(b, IR_AND, reached, valid), bad), NULL,
                   NULL);
}

/* Whether every instance that gets to a control node enters its first region, or null. */
static ir_node *enters(range_analysis *a, const ir_node *node) {
    if (node->op == IR_IF)
        return range_value(a, node->operands[0]);
    if (node->op != IR_FOR || ir_exit_count(node))
        return NULL;
    ir_node *start = range_value(a, node->operands[0]);
    ir_node *stop = range_value(a, node->operands[1]);
    return start && stop ? ir_binary(&a->b, IR_LT, start, stop) : NULL;
}

static void check_region(range_analysis *a, const ir_region *region, ir_node *reached,
                         bool *settled) {
    ir_builder *b = &a->b;
    IR_EACH (node, region) {
        ir_node *entered = enters(a, node);
        b->place = node->place;
        if (node->op == IR_SUBSCRIPT)
            check_subscript(a, node, reached);
        if (node->op == IR_ASSERT && ir_mapped(&a->host, node->operands[0])) {
            ir_node *bad = ir_unary(b, IR_NOT, ir_mapped(&a->host, node->operands[0]));
            fail_launch_if(b, node, ir_binary(b, IR_AND, reached, bad), NULL, NULL);
            settled[node->id] = true;
        } else if (node->op == IR_ASSERT) {
            check_comparison(a, node, reached);
        }
        for (uint32_t i = 0; entered && i < node->control->region_count; i++)
            check_region(a, node->control->regions[i],
                         ir_binary(b, IR_AND, reached, i ? ir_unary(b, IR_NOT, entered) : entered),
                         settled);
    }
}

static bool skip_settled(ir_rewriter *r, const ir_node *node) {
    const bool *settled = r->state;
    return settled[node->id];
}

launch_split launch_check(const ir_function *source) {
    range_analysis a;
    range_start(&a, source, true);
    ir_node *smallest = ir_launch_input(&a.b, IR_INPUT_DOMAIN, 0, 0);
    for (uint32_t axis = 1; axis < IR_AXES; axis++)
        smallest =
            ir_binary(&a.b, IR_MIN, smallest, ir_launch_input(&a.b, IR_INPUT_DOMAIN, 0, axis));
    bool *settled = ARENA_ARRAY(&a.host.scratch, bool, source->node_count);
    check_region(&a, source->body, ir_with_int(&a.b, IR_NE, smallest, 0), settled);
    ir_function *kernel = ir_rewrite(source, skip_settled, settled);
    return (launch_split){range_finish(&a, NULL), kernel};
}
