/* Estimates an instance's work, by which the runtime decides on threads. */
#include "passes/launch.h"
#include "passes/range.h"

enum { UNKNOWN_TRIPS = 32 };

static ir_node *trips_of(range_analysis *a, const ir_node *loop) {
    ir_builder *b = &a->b;
    const range counter =
        loop->op == IR_FOR ? range_of(a, ir_body(loop)->arguments[0]) : (range){0};
    if (!counter.lo)
        return ir_int(b, IR_F32, UNKNOWN_TRIPS);
    ir_node *span = ir_with_int(b, IR_MAX, ir_binary(b, IR_SUB, counter.hi, counter.lo), 0);
    return ir_convert(b, IR_F32,
                      ir_with_int(b, IR_ADD, ir_with_int(b, IR_DIV, span, loop->detail.index), 1));
}

static ir_node *cost_of(range_analysis *a, const ir_region *region, launch_weigher *weigh,
                        library *calls) {
    ir_builder *b = &a->b;
    ir_node *within = 0;
    int64_t weight = 0;
    IR_EACH (node, region) {
        const bool is_lifted =
            !region->owner && ir_is_pure(node) && !(a->sets[node->id] & DEPEND_X);
        if (!is_lifted)
            weight += calls && node->op == IR_CALL ? library_time_of(calls, node->detail.callee)
                                                   : weigh(node);
        for (uint32_t i = 0; node->control && i < node->control->region_count; i++) {
            ir_node *cost = cost_of(a, node->control->regions[i], weigh, calls);
            cost = ir_is_loop(node) ? ir_binary(b, IR_MUL, cost, trips_of(a, node)) : cost;
            within = within ? ir_binary(b, IR_ADD, within, cost) : cost;
        }
    }
    return within ? ir_with_int(b, IR_ADD, within, weight) : ir_int(b, IR_F32, weight);
}

ir_function *launch_cost(const ir_function *source, launch_weigher *weigh, library *calls) {
    range_analysis a;
    range_start(&a, source, true);
    return range_finish(&a, cost_of(&a, source->body, weigh, calls));
}
