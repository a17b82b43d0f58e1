/* One thread of a device: where its tile stands in the box, and which code it runs there. */
#include "passes/device.h"

#include <stddef.h>

typedef struct thread {
    ir_builder b;
    thread_code code;
    const ir_kernel *kernel;
    thread_tile tile;
    ir_kind kind;
    ir_node *corner[IR_AXES];
} thread;

ir_node *grid_input(ir_builder *b, ir_kind kind, ir_input input, uint32_t axis) {
    return ir_convert(b, kind, ir_launch_input(b, input, 0, axis));
}

ir_node *grid_advance(ir_builder *b, ir_node *x, ir_node *y, ir_node *z) {
    return ir_exact(b, IR_ADD, x, ir_exact(b, IR_MUL, y, z));
}

ir_node *grid_knows(ir_builder *b, ir_fact fact) {
    return ir_input_of(b, ir_scalar(IR_BOOL), IR_INPUT_KNOWN, 0, fact);
}

ir_node *grid_zero_if(ir_builder *b, ir_fact fact, ir_node *value) {
    return ir_select(b, grid_knows(b, fact), ir_const(b, value->type, 0), value);
}

/* An interior that is not empty has all of a single plane. */
ir_node *grid_is_interior(ir_builder *b, ir_node *const *first, ir_node *const *last) {
    const ir_kind kind = first[0]->type.kind;
    ir_node *inside = ir_bool(b, true);
    for (uint32_t axis = IR_AXES; axis-- > 0;) {
        ir_node *past =
            ir_binary(b, IR_LE, grid_input(b, kind, IR_INPUT_INTERIOR_LO, axis), first[axis]);
        ir_node *before =
            ir_binary(b, IR_LT, last[axis], grid_input(b, kind, IR_INPUT_INTERIOR_HI, axis));
        inside = ir_binary(b, IR_AND, ir_binary(b, IR_AND, inside, past), before);
        if (axis == 2)
            inside = ir_binary(b, IR_OR, grid_knows(b, IR_FACT_ONE_PLANE), inside);
    }
    return ir_binary(b, IR_OR, grid_knows(b, IR_FACT_INTERIOR), inside);
}

void grid_find_plane(ir_builder *b, ir_kind kind, ir_node **position) {
    ir_node *plane = ir_convert(b, IR_U32,
                                grid_advance(b, grid_input(b, IR_I32, IR_INPUT_THREAD, 2),
                                             grid_input(b, IR_I32, IR_INPUT_GROUP, 2),
                                             grid_input(b, IR_I32, IR_INPUT_GROUP_SIZE, 2)));
    ir_node *depth = ir_binary(b, IR_SUB, grid_input(b, IR_U32, IR_INPUT_BOX_HI, 2),
                               grid_input(b, IR_U32, IR_INPUT_BOX_LO, 2));
    ir_open_if(b, ir_binary(b, IR_LT, plane, depth))->detail.kind = IR_FENCE;
    ir_else(b, IR_LIST(plane, ir_int(b, IR_U32, 0)));
    ir_node **zw = ir_close_if(
        b, IR_LIST(ir_binary(b, IR_REM, plane, depth), ir_binary(b, IR_DIV, plane, depth)));
    ir_suggest_name(plane, "plane");
    ir_suggest_name(depth, "box_depth");
    for (uint32_t axis = 2; axis < IR_AXES; axis++) {
        ir_suggest_name(zw[axis - 2], axis == 2 ? "plane_z" : "plane_w");
        position[axis] =
            grid_zero_if(b, IR_FACT_ONE_PLANE,
                         ir_exact(b, IR_ADD, grid_input(b, kind, IR_INPUT_BOX_LO, axis),
                                  ir_convert(b, kind, zw[axis - 2])));
        ir_suggest_name(position[axis], axis == 2 ? "at_z" : "at_w");
    }
}

void grid_find_origin(ir_builder *b, uint32_t columns, uint32_t rows, ir_node **origin) {
    for (uint32_t axis = 0; axis < 2; axis++) {
        origin[axis] = grid_advance(b, grid_input(b, IR_I32, IR_INPUT_BOX_LO, axis),
                                    grid_input(b, IR_I32, IR_INPUT_GROUP, axis),
                                    ir_int(b, IR_I32, axis ? rows : columns));
        ir_suggest_name(origin[axis], axis ? "block_y" : "block_x");
    }
    grid_find_plane(b, IR_I32, origin);
}

static ir_node *input(thread *t, ir_input which, uint32_t axis) {
    return grid_input(&t->b, t->kind, which, axis);
}

static ir_node *number(thread *t, int64_t value) {
    return ir_int(&t->b, t->kind, value);
}

/* The position `count` steps of `unit` into the box. It is built as a product, which shows
 * pass_pack that it is aligned. */
static ir_node *in_units(thread *t, uint32_t axis, ir_node *count, uint32_t unit) {
    ir_builder *b = &t->b;
    ir_node *first = ir_with_int(b, IR_SHR, input(t, IR_INPUT_BOX_LO, axis), __builtin_ctz(unit));
    count = ir_exact(b, IR_ADD, first, count);
    ir_node *position = ir_exact(b, IR_MUL, axis ? grid_zero_if(b, IR_FACT_ONE_ROW, count) : count,
                                 number(t, unit));
    ir_suggest_name(position, axis ? "at_y" : "at_x");
    return position;
}

static ir_node *is_before(thread *t, ir_node *position, ir_input corner, uint32_t axis) {
    return ir_binary(&t->b, IR_LT, position, input(t, corner, axis));
}

static ir_node *column_at(thread *t, ir_node *run, ir_node *neighbour) {
    ir_node *apart =
        ir_exact(&t->b, IR_MUL, input(t, IR_INPUT_GROUP_SIZE, 0), number(t, t->tile.neighbours));
    return ir_exact(&t->b, IR_ADD, grid_advance(&t->b, t->corner[0], apart, run), neighbour);
}

static ir_node *last_row(thread *t) {
    return ir_exact(&t->b, IR_ADD, t->corner[1], number(t, t->tile.rows - 1));
}

static ir_node *tile_is_interior(thread *t) {
    ir_builder *b = &t->b;
    ir_node *last[IR_AXES] = {
        column_at(t, number(t, t->tile.runs - 1), number(t, t->tile.neighbours - 1)), last_row(t),
        t->corner[2], t->corner[3]};
    ir_node *const *within = t->code.overhangs ? t->corner : last;
    ir_node *in_box = ir_binary(b, IR_AND, is_before(t, within[0], IR_INPUT_BOX_HI, 0),
                                is_before(t, within[1], IR_INPUT_BOX_HI, 1));
    for (uint32_t axis = 0; axis < 2 && t->code.overhangs; axis++)
        last[axis] = ir_binary(b, IR_MIN, last[axis],
                               ir_with_int(b, IR_SUB, input(t, IR_INPUT_BOX_HI, axis), 1));
    ir_node *is_whole = ir_binary(b, IR_AND, in_box, grid_is_interior(b, t->corner, last));
    ir_suggest_name(in_box, "tile_is_in_box");
    ir_suggest_name(is_whole, "tile_is_in_interior");
    return is_whole;
}

static void open_fence(thread *t, ir_node *condition) {
    ir_open_if(&t->b, condition)->detail.kind = IR_FENCE;
}

static void run_at(thread *t, const ir_function *code, ir_node *x, ir_node *y,
                   ir_node *const *sums) {
    ir_node *position[IR_AXES] = {x, y, t->corner[2], t->corner[3]};
    for (uint32_t axis = 0; axis < IR_AXES; axis++)
        position[axis] = ir_convert(&t->b, IR_I64, position[axis]);
    tile_run(&t->b, code, t->kernel, position, sums);
}

/* Counts up to `count`, in a loop that stays one if there is more than one step. */
static ir_node *count_up(thread *t, uint32_t count, const char *name) {
    ir_builder *b = &t->b;
    if (count == 1)
        return number(t, 0);
    ir_node *counter = tile_open_loop(b, ir_int(b, IR_I32, 0), ir_int(b, IR_I32, count), 1, name);
    b->region->owner->detail.param = 1;
    return ir_convert(b, t->kind, counter);
}

/* Leaves its regions open. */
static void run_border(thread *t, ir_node *const *sums) {
    ir_builder *b = &t->b;
    ir_node *run = count_up(t, t->tile.runs, "tile_run");
    ir_node *x = column_at(t, run, count_up(t, t->tile.neighbours, "tile_column"));
    ir_suggest_name(x, "own_x");
    open_fence(t, is_before(t, x, IR_INPUT_BOX_HI, 0));
    if (t->code.column) {
        open_fence(t, is_before(t, last_row(t), IR_INPUT_BOX_HI, 1));
        run_at(t, t->code.column, x, t->corner[1], sums);
        ir_else(b, NULL, 0);
    }
    ir_node *y = ir_exact(b, IR_ADD, t->corner[1], count_up(t, t->tile.rows, "tile_row"));
    ir_suggest_name(y, "own_y");
    open_fence(t, is_before(t, y, IR_INPUT_BOX_HI, 1));
    run_at(t, t->code.single, x, y, sums);
}

/* One dimension of the box, and of the part of it that whole tiles in the interior cover. */
typedef struct frame_side {
    ir_node *lo;
    ir_node *length;
    ir_node *inner_lo;
    ir_node *inner_length;
} frame_side;

static void find_frame(thread *t, frame_side *sides) {
    ir_builder *b = &t->b;
    ir_node *first[IR_AXES] = {NULL, NULL, t->corner[2], t->corner[3]};
    ir_node *last[IR_AXES] = {NULL, NULL, t->corner[2], t->corner[3]};
    ir_node *has_inner = ir_bool(b, true);
    for (uint32_t axis = 0; axis < 2; axis++) {
        const int64_t unit = axis ? t->tile.rows : t->tile.neighbours;
        ir_node *lo = input(t, IR_INPUT_BOX_LO, axis);
        ir_node *hi = input(t, IR_INPUT_BOX_HI, axis);
        ir_node *start = ir_binary(b, IR_MAX, lo, input(t, IR_INPUT_INTERIOR_LO, axis));
        ir_node *stop = ir_binary(b, IR_MIN, hi, input(t, IR_INPUT_INTERIOR_HI, axis));
        first[axis] = ir_with_int(b, IR_AND, ir_with_int(b, IR_ADD, start, unit - 1), -unit);
        stop = ir_with_int(b, IR_AND, stop, -unit);
        last[axis] = ir_with_int(b, IR_SUB, stop, 1);
        has_inner = ir_binary(b, IR_AND, has_inner, ir_binary(b, IR_LT, first[axis], stop));
        sides[axis] = (frame_side){lo, ir_binary(b, IR_SUB, hi, lo), first[axis],
                                   ir_binary(b, IR_SUB, stop, first[axis])};
    }
    has_inner = ir_binary(b, IR_AND, has_inner, grid_is_interior(b, first, last));
    for (uint32_t axis = 0; axis < 2; axis++)
        sides[axis].inner_length = ir_select(b, has_inner, sides[axis].inner_length, number(t, 0));
}

/* The position that is number `index` among those outside the inner part. */
static ir_node *around_inner(ir_builder *b, frame_side side, ir_node *index) {
    ir_node *position = ir_exact(b, IR_ADD, side.lo, index);
    return ir_select(b, ir_binary(b, IR_LT, position, side.inner_lo), position,
                     ir_binary(b, IR_ADD, position, side.inner_length));
}

/* The thread's number in its plane of the grid, and how many threads that has. */
static void count_threads(thread *t, const frame_side *sides, ir_node **own, ir_node **all) {
    ir_builder *b = &t->b;
    *own = number(t, 0);
    *all = number(t, 1);
    for (uint32_t turn = 0; turn < 4; turn++) {
        const uint32_t axis = turn % 2;
        ir_node *size = input(t, IR_INPUT_GROUP_SIZE, axis);
        ir_node *span = ir_with_int(b, IR_MUL, size, axis ? t->tile.rows : t->tile.neighbours);
        ir_node *groups = ir_with_int(
            b, IR_ADD, ir_binary(b, IR_DIV, ir_with_int(b, IR_SUB, sides[axis].length, 1), span),
            1);
        *own = grid_advance(b, *own, input(t, turn < 2 ? IR_INPUT_THREAD : IR_INPUT_GROUP, axis),
                            *all);
        *all = ir_exact(b, IR_MUL, *all, turn < 2 ? size : groups);
    }
}

/* Deals the instances that no whole tile has run to the grid's threads, one each: first the rows
 * above and below, then the ends of the others. The first groups get them, so that no long code
 * runs when the rest is done. Leaves its regions open. */
static void share_border(thread *t, ir_node *const *sums) {
    ir_builder *b = &t->b;
    frame_side sides[2];
    ir_node *own = NULL;
    ir_node *all = NULL;
    find_frame(t, sides);
    count_threads(t, sides, &own, &all);
    ir_node *ends = ir_binary(b, IR_SUB, sides[0].length, sides[0].inner_length);
    ir_node *in_rows = ir_binary(b, IR_MUL, sides[0].length,
                                 ir_binary(b, IR_SUB, sides[1].length, sides[1].inner_length));
    ir_node *count = grid_advance(b, in_rows, ends, sides[1].inner_length);
    open_fence(t, ir_binary(b, IR_LT, own, count));
    ir_node *index =
        grid_advance(b, own, count_up(t, t->tile.neighbours * t->tile.rows, "turn"), all);
    open_fence(t, ir_binary(b, IR_LT, index, count));
    ir_node *is_row = ir_binary(b, IR_LT, index, in_rows);
    index = ir_select(b, is_row, index, ir_binary(b, IR_SUB, index, in_rows));
    ir_node *width = ir_select(b, is_row, sides[0].length, ends);
    ir_node *row = ir_binary(b, IR_DIV, index, width);
    ir_node *column = ir_binary(b, IR_SUB, index, ir_binary(b, IR_MUL, row, width));
    run_at(t, t->code.single,
           ir_select(b, is_row, ir_binary(b, IR_ADD, sides[0].lo, column),
                     around_inner(b, sides[0], column)),
           ir_select(b, is_row, around_inner(b, sides[1], row),
                     ir_binary(b, IR_ADD, sides[1].inner_lo, row)),
           sums);
}

static void run_tile(thread *t, ir_node *const *sums) {
    const ir_region *outside = t->b.region;
    if (t->code.whole) {
        open_fence(t, tile_is_interior(t));
        run_at(t, t->code.whole, t->corner[0], t->corner[1], sums);
        if (t->code.shares_border)
            ir_close(&t->b, NULL, 0);
        else
            ir_else(&t->b, NULL, 0);
    }
    (t->code.shares_border ? share_border : run_border)(t, sums);
    while (t->b.region != outside)
        ir_close(&t->b, NULL, 0);
}

static void run_stretch(void *state, ir_node *index, ir_node *const *sums) {
    thread *t = state;
    ir_node *stretch =
        ir_exact(&t->b, IR_MUL, input(t, IR_INPUT_GROUP_SIZE, 0), number(t, t->tile.runs));
    t->corner[0] = in_units(t, 0, grid_advance(&t->b, input(t, IR_INPUT_THREAD, 0), index, stretch),
                            t->tile.neighbours);
    run_tile(t, sums);
}

/* A thread adds up each step, then runs of them, so that no chain of roundings is longer than a
 * run.
 */
void grid_run_steps(ir_builder *b, const ir_kernel *kernel, const ir_function *instance,
                    ir_kind kind, grid_step *run_step, void *state) {
    ir_node **sums = tile_start_folds(b, kernel, instance);
    ir_node *steps = ir_launch_input(b, IR_INPUT_STEPS, 0, 0);
    ir_node *run = tile_open_loop(b, ir_int(b, IR_I32, 0), steps, TILE_FOLD_RUN, "run");
    ir_node *stop = ir_binary(b, IR_MIN, ir_with_int(b, IR_ADD, run, TILE_FOLD_RUN), steps);
    ir_node **run_sums = tile_start_folds(b, kernel, instance);
    ir_node *step = tile_open_loop(b, run, stop, 1, "step");
    b->region->owner->detail.param = 1;
    ir_node *index =
        grid_advance(b, ir_convert(b, kind, step), grid_input(b, kind, IR_INPUT_GROUP, 0),
                     ir_convert(b, kind, steps));
    ir_node **step_sums = tile_start_folds(b, kernel, instance);
    run_step(state, index, step_sums);
    tile_end_folds(b, kernel, step_sums, run_sums);
    ir_close(b, NULL, 0);
    tile_end_folds(b, kernel, run_sums, sums);
    ir_close(b, NULL, 0);
    tile_end_folds(b, kernel, sums, NULL);
}

ir_function *pass_grid(thread_code code, const ir_kernel *kernel, thread_tile tile, ir_kind kind) {
    thread t = {ir_builder_start(code.single->name, true), code, kernel, tile, kind, {0}};
    ir_builder *b = &t.b;
    t.corner[1] =
        in_units(&t, 1,
                 grid_advance(b, input(&t, IR_INPUT_THREAD, 1), input(&t, IR_INPUT_GROUP, 1),
                              input(&t, IR_INPUT_GROUP_SIZE, 1)),
                 tile.rows);
    grid_find_plane(b, kind, t.corner);
    if (code.in_steps || ir_has(code.single->body, IR_FOLD))
        grid_run_steps(b, kernel, code.single, kind, run_stretch, &t);
    else
        run_stretch(&t, input(&t, IR_INPUT_GROUP, 0), NULL);
    return ir_builder_finish(b, NULL, 0);
}
