/* `for (x = p - r; x <= p + r; x++)` has other bounds in each instance, though all take the same
 * course. Counted from -r to r, it can be unrolled, and its instances run side by side. */
#include "passes/launch.h"
#include "passes/range.h"
#include "passes/sum.h"

#include <stddef.h>

/* The difference of two values that are this near to zero fits an int. */
enum { FARTHEST = (1 << 30) - 2 };

typedef struct rebaser {
    range_analysis ranges;
    ir_node *fits;
} rebaser;

/* One end of a loop, as the position and a distance that the launch decides. */
typedef struct loop_end {
    const ir_node *position; /* null if the end has another form */
    const ir_node *whole;    /* their sum */
    sum distance;
} loop_end;

static loop_end take_apart(rebaser *self, const ir_node *whole) {
    loop_end end = {.whole = whole, .distance = sum_of(whole, FARTHEST, SUM_WRAPPING)};
    const ir_node *position = sum_take_position(&end.distance, 0);
    for (uint32_t axis = 1; axis < IR_AXES && !position; axis++)
        position = sum_take_position(&end.distance, axis);
    bool is_known = range_of(&self->ranges, whole).lo != NULL;
    for (uint32_t i = 0; i < end.distance.count; i++)
        is_known &= range_value(&self->ranges, end.distance.terms[i]) != NULL;
    end.position = is_known ? position : NULL;
    return end;
}

/* pass_count stops a loop whose bound is included at min(bound, the largest but one) + 1. */
static loop_end take_stop_apart(rebaser *self, const ir_node *stop) {
    const ir_node *capped = stop->op == IR_ADD ? stop->operands[0] : stop;
    if (capped->op != IR_MIN || !ir_is_const(capped->operands[1]) ||
        capped->operands[1]->detail.bits < FARTHEST ||
        capped->operands[1]->detail.bits > INT32_MAX ||
        (capped != stop &&
         !(ir_is_const(stop->operands[1]) && stop->operands[1]->detail.bits == 1)))
        return take_apart(self, stop);
    loop_end end = take_apart(self, capped->operands[0]);
    end.distance.constant += capped != stop;
    return end;
}

static void require_near(rebaser *self, const ir_node *value) {
    ir_builder *b = &self->ranges.b;
    const range known = range_of(&self->ranges, value);
    ir_node *near =
        ir_binary(b, IR_AND, ir_binary(b, IR_LE, ir_int(b, IR_I64, -FARTHEST), known.lo),
                  ir_with_int(b, IR_LE, known.hi, FARTHEST));
    self->fits = ir_binary(b, IR_AND, self->fits, ir_binary(b, IR_AND, known.valid, near));
}

static bool visit(ir_rewriter *r, const ir_node *loop) {
    rebaser *self = r->state;
    if (loop->op != IR_FOR || loop->operands[0]->type.kind != IR_I32)
        return false;
    const loop_end start = take_apart(self, loop->operands[0]);
    const loop_end stop = take_stop_apart(self, loop->operands[1]);
    if (!start.position || start.position != stop.position)
        return false;
    require_near(self, start.position);
    require_near(self, start.whole);
    require_near(self, stop.whole);

    ir_builder *b = r->b;
    const ir_region *body = ir_body(loop);
    const uint32_t count = body->yield_count;
    ir_node *first = sum_build(r, &start.distance, IR_I32);
    ir_node *end = sum_build(r, &stop.distance, IR_I32);
    ir_open_for(b, first, end, loop->detail.index, ir_mapped_list(r, loop->operands + 2, count),
                count);
    b->region->arguments[0]->name = "distance";
    ir_map(r, body->arguments[0],
           ir_binary(b, IR_ADD, ir_mapped(r, start.position), b->region->arguments[0]));
    ir_map_list(r, body->arguments + 1, b->region->arguments + 1, count);
    ir_map_list(r, loop->control->results,
                ir_close(b, ir_rewrite_region(r, body), count)->control->results, count);
    return true;
}

launch_split launch_rebase(launch_split typical) {
    rebaser self;
    range_start(&self.ranges, typical.kernel, false);
    self.fits = ir_inline(&self.ranges.b, typical.host, NULL, NULL, NULL)[0];
    ir_function *kernel = ir_rewrite(typical.kernel, visit, &self);
    return (launch_split){range_finish(&self.ranges, self.fits), kernel};
}
