/* The window of a gather array is the least box that holds the ranges of all its reads. */
#include "passes/range.h"
#include "passes/spu.h"

#include <stddef.h>

/* Along one axis; `hi` is included. */
typedef struct span {
    ir_node *lo;
    ir_node *hi;
    ir_node *valid;
} span;

typedef struct reacher {
    range_analysis ranges;
    span (*spans)[IR_AXES]; /* by parameter */
    bool *unknown;
} reacher;

static void widen(ir_builder *b, span *all, range one) {
    if (!all->lo) {
        *all = (span){one.lo, one.hi, one.valid};
        return;
    }
    *all = (span){ir_binary(b, IR_MIN, all->lo, one.lo), ir_binary(b, IR_MAX, all->hi, one.hi),
                  ir_binary(b, IR_AND, all->valid, one.valid)};
}

static void note_read(const ir_node *node, void *state) {
    reacher *self = state;
    for (uint32_t axis = 0; node->op == IR_READ && axis < node->operand_count; axis++) {
        const ir_node *subscript = node->operands[axis];
        while (subscript->op == IR_PROVEN || subscript->op == IR_SUBSCRIPT)
            subscript = subscript->operands[0];
        const range known = range_of(&self->ranges, subscript);
        if (known.lo)
            widen(&self->ranges.b, &self->spans[node->detail.param][axis], known);
        else
            self->unknown[node->detail.param] = true;
    }
}

/* Sets one axis of the sk_box of a parameter. */
static void store_ends(ir_builder *b, uint32_t param, uint32_t axis, ir_node *lo, ir_node *hi) {
    ir_node *boxes = ir_input_of(b, (ir_type){IR_I64, 1, IR_PRIVATE}, IR_INPUT_SCRATCH, 0, 0);
    ir_node *const ends[] = {lo, hi};
    for (uint32_t i = 0; i < 2; i++) {
        ir_node *place = ir_int(b, IR_I64, (2 * param + i) * IR_AXES + axis);
        ir_make(b, IR_STORE, ir_scalar(IR_VOID), IR_NO_DETAIL,
                IR_LIST(ir_binary(b, IR_OFFSET, boxes, place), ends[i]));
    }
}

/* A read that does happen is inside the array, whatever its range says. No window is empty. */
static void store_window(ir_builder *b, uint32_t param, uint32_t axis, span reads) {
    ir_node *zero = ir_int(b, IR_I64, 0);
    ir_node *lo = zero;
    ir_node *hi = zero;
    if (reads.lo) {
        ir_node *extent = ir_launch_input(b, IR_INPUT_EXTENT, param, axis);
        ir_node *last =
            ir_with_int(b, IR_MAX, ir_exact(b, IR_SUB, extent, ir_int(b, IR_I64, 1)), 0);
        lo = ir_select(b, reads.valid, reads.lo, zero);
        lo = ir_binary(b, IR_MIN, ir_binary(b, IR_MAX, lo, zero), last);
        hi = ir_select(b, reads.valid, reads.hi, last);
        hi = ir_binary(b, IR_MIN, ir_binary(b, IR_MAX, hi, lo), last);
    }
    store_ends(b, param, axis, lo, ir_exact(b, IR_ADD, hi, ir_int(b, IR_I64, 1)));
}

ir_function *spu_reach(const ir_kernel *kernel, const ir_function *source, bool *windowed) {
    reacher self;
    range_start(&self.ranges, source, false);
    arena *memory = &self.ranges.host.scratch;
    self.spans = (span(*)[IR_AXES])ARENA_ARRAY(memory, span, (size_t)kernel->param_count * IR_AXES);
    self.unknown = ARENA_ARRAY(memory, bool, kernel->param_count);
    ir_walk(source->body, note_read, &self);
    bool any = false;
    for (uint32_t param = 0; param < kernel->param_count; param++) {
        windowed[param] = kernel->params[param].role == IR_ROLE_GATHER && self.spans[param][0].lo &&
                          !self.unknown[param];
        for (uint32_t axis = 0; windowed[param] && axis < IR_AXES; axis++)
            store_window(&self.ranges.b, param, axis, self.spans[param][axis]);
        any |= windowed[param];
    }
    ir_function *reach = range_finish(&self.ranges, NULL);
    if (any)
        return reach;
    ir_function_free(reach);
    return NULL;
}

ir_function *spu_reach_loop(const ir_function *reach, const ir_function *source,
                            const ir_node *loop, uint32_t param) {
    range_analysis ranges;
    range_start(&ranges, source, false);
    ir_builder *b = &ranges.b;
    store_ends(b, param, 0, ir_convert(b, IR_I64, range_value(&ranges, loop->operands[0])),
               ir_convert(b, IR_I64, range_value(&ranges, loop->operands[1])));
    ir_inline(b, reach, NULL, NULL, NULL);
    return range_finish(&ranges, NULL);
}
