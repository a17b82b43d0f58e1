/* One thread of a device: where it stands in the box, and which code it runs there. The layout of
 * the grid is that of sk_device_entry. */
#include "passes/tile.h"

#include <stddef.h>

typedef struct thread {
    ir_builder b;
    const ir_function *whole;
    const ir_function *single;
    const ir_kernel *kernel;
    tile_shape shape;
    ir_node *corner[IR_AXES];
} thread;

static ir_node *input(thread *t, ir_input which, uint32_t axis) {
    return ir_convert(&t->b, IR_I64, ir_launch_input(&t->b, which, 0, axis));
}

static ir_node *number(thread *t, int64_t value) {
    return ir_int(&t->b, IR_I64, value);
}

/* x + y * z */
static ir_node *advance(thread *t, ir_node *x, ir_node *y, ir_node *z) {
    return ir_exact(&t->b, IR_ADD, x, ir_exact(&t->b, IR_MUL, y, z));
}

static void find_plane(thread *t) {
    ir_builder *b = &t->b;
    ir_node *plane = ir_convert(b, IR_U32, ir_launch_input(b, IR_INPUT_GROUP, 0, 2));
    ir_node *depth = ir_convert(
        b, IR_U32, ir_exact(b, IR_SUB, input(t, IR_INPUT_BOX_HI, 2), input(t, IR_INPUT_BOX_LO, 2)));
    ir_open_if(b, ir_binary(b, IR_LT, plane, depth))->detail.kind = IR_FENCE;
    ir_else(b, IR_LIST(plane, ir_int(b, IR_U32, 0)));
    ir_node **zw = ir_close_if(
        b, IR_LIST(ir_binary(b, IR_REM, plane, depth), ir_binary(b, IR_DIV, plane, depth)));
    for (uint32_t axis = 2; axis < IR_AXES; axis++)
        t->corner[axis] = ir_exact(b, IR_ADD, input(t, IR_INPUT_BOX_LO, axis),
                                   ir_convert(b, IR_I64, zw[axis - 2]));
}

static ir_node *is_before(thread *t, ir_node *position, ir_input corner, uint32_t axis) {
    return ir_binary(&t->b, IR_LT, position, input(t, corner, axis));
}

static ir_node *is_in_box(thread *t, ir_node *const *position) {
    return ir_binary(&t->b, IR_AND, is_before(t, position[0], IR_INPUT_BOX_HI, 0),
                     is_before(t, position[1], IR_INPUT_BOX_HI, 1));
}

static ir_node *tile_is_interior(thread *t) {
    ir_builder *b = &t->b;
    ir_node *const last[IR_AXES] = {
        advance(t, t->corner[0], input(t, IR_INPUT_GROUP_SIZE, 0), number(t, t->shape.columns - 1)),
        ir_exact(b, IR_ADD, t->corner[1], number(t, t->shape.rows - 1)), t->corner[2],
        t->corner[3]};
    ir_node *inside = is_in_box(t, last);
    for (uint32_t axis = 0; axis < IR_AXES; axis++) {
        ir_node *past = ir_binary(b, IR_LE, input(t, IR_INPUT_INTERIOR_LO, axis), t->corner[axis]);
        inside = ir_binary(b, IR_AND, ir_binary(b, IR_AND, inside, past),
                           is_before(t, last[axis], IR_INPUT_INTERIOR_HI, axis));
    }
    return inside;
}

static void run_singly(thread *t, ir_node *const *sums) {
    ir_builder *b = &t->b;
    const ir_region *outside = b->region;
    ir_node *position[IR_AXES] = {t->corner[0], t->corner[1], t->corner[2], t->corner[3]};
    const uint32_t counts[] = {t->shape.columns, t->shape.rows};
    for (uint32_t axis = 2; axis-- > 0;) {
        if (counts[axis] == 1)
            continue;
        ir_node *i = tile_open_loop(b, ir_int(b, IR_I32, 0), ir_int(b, IR_I32, counts[axis]), 1,
                                    axis ? "tile_row" : "tile_column");
        position[axis] = advance(t, position[axis], ir_convert(b, IR_I64, i),
                                 axis ? number(t, 1) : input(t, IR_INPUT_GROUP_SIZE, 0));
    }
    ir_open_if(b, is_in_box(t, position))->detail.kind = IR_FENCE;
    tile_run(b, t->single, t->kernel, position, sums);
    while (b->region != outside)
        ir_close(b, NULL, 0);
}

static void run_tile(thread *t, ir_node *const *sums) {
    ir_suggest_name(t->corner[0], "at_x");
    if (t->whole) {
        ir_open_if(&t->b, tile_is_interior(t))->detail.kind = IR_FENCE;
        tile_run(&t->b, t->whole, t->kernel, t->corner, sums);
        ir_else(&t->b, NULL, 0);
    }
    run_singly(t, sums);
    if (t->whole)
        ir_close(&t->b, NULL, 0);
}

/* A thread that folds takes many tiles. It adds up each, then runs of them, so that no chain of
 * roundings is longer than a run. */
static void run_steps(thread *t, ir_node *span, ir_node *const *sums) {
    ir_builder *b = &t->b;
    ir_node *steps = ir_launch_input(b, IR_INPUT_STEPS, 0, 0);
    ir_node *run = tile_open_loop(b, ir_int(b, IR_I32, 0), steps, TILE_FOLD_RUN, "run");
    ir_node *stop = ir_binary(b, IR_MIN, ir_with_int(b, IR_ADD, run, TILE_FOLD_RUN), steps);
    ir_node **run_sums = tile_start_folds(b, t->kernel, t->single);
    ir_node *step = tile_open_loop(b, run, stop, 1, "step");
    t->corner[0] = advance(t, t->corner[0], ir_convert(b, IR_I64, step), span);
    ir_node **tile_sums = tile_start_folds(b, t->kernel, t->single);
    run_tile(t, tile_sums);
    tile_end_folds(b, t->kernel, tile_sums, run_sums);
    ir_close(b, NULL, 0);
    tile_end_folds(b, t->kernel, run_sums, sums);
    ir_close(b, NULL, 0);
    tile_end_folds(b, t->kernel, sums, NULL);
}

ir_function *pass_grid(const ir_function *whole, const ir_function *single, const ir_kernel *kernel,
                       tile_shape shape) {
    thread t = {ir_builder_start(single->name, true), whole, single, kernel, shape, {0}};
    ir_builder *b = &t.b;
    ir_node **sums = tile_start_folds(b, kernel, single);
    ir_node *span =
        ir_exact(b, IR_MUL, input(&t, IR_INPUT_GROUP_SIZE, 0), number(&t, shape.columns));
    t.corner[0] = advance(
        &t, ir_exact(b, IR_ADD, input(&t, IR_INPUT_BOX_LO, 0), input(&t, IR_INPUT_THREAD, 0)),
        input(&t, IR_INPUT_GROUP, 0),
        sums ? ir_exact(b, IR_MUL, span, input(&t, IR_INPUT_STEPS, 0)) : span);
    ir_node *row = advance(&t, input(&t, IR_INPUT_THREAD, 1), input(&t, IR_INPUT_GROUP, 1),
                           input(&t, IR_INPUT_GROUP_SIZE, 1));
    t.corner[1] = advance(&t, input(&t, IR_INPUT_BOX_LO, 1), row, number(&t, shape.rows));
    find_plane(&t);
    ir_suggest_name(t.corner[1], "at_y");
    ir_suggest_name(t.corner[2], "at_z");
    ir_suggest_name(t.corner[3], "at_w");
    if (sums)
        run_steps(&t, span, sums);
    else
        run_tile(&t, NULL);
    return ir_builder_finish(b, NULL, 0);
}
