/* Folds into results that are streams, as SK_LAYOUT_BOXES describes. A thread walks through its
 * share of a piece in row-major order, a round at a time, and its team then adds up the shares. */
#include "passes/accumulate.h"
#include "passes/device.h"

#include <stddef.h>

enum { CUT_AXES = 3, ANY_AXES = IR_AXES, ROUND_UNROLL = 2 };

/* A thread's way along one axis. All are i32, but for the variable. */
typedef struct course {
    ir_node *cell;
    ir_node *team;
    ir_node *place; /* within that */
    ir_node *first;
    ir_node *stop;
    ir_node *count; /* of its steps */
    ir_node *at;    /* a variable */
} course;

typedef struct boxer {
    ir_builder b;
    const ir_kernel *kernel;
    uint32_t round;
    course along[IR_AXES];
    ir_node *has_cell;
    ir_node *count; /* of the thread's instances */
} boxer;

static ir_node *figure(ir_builder *b, ir_cut which, uint32_t axis) {
    return ir_launch_input(b, IR_INPUT_CUT, which, axis);
}

static ir_node *over_team(ir_builder *b, ir_node *value, ir_node *team) {
    return ir_binary(b, IR_SHR, value, ir_unary(b, IR_POPCOUNT, ir_with_int(b, IR_SUB, team, 1)));
}

/* ---- A thread's share ---- */

static void find_cells(boxer *k) {
    static const char *const names[] = {"cell_x", "cell_y"};
    ir_builder *b = &k->b;
    ir_node *plane[IR_AXES];
    grid_find_plane(b, IR_I32, plane);
    k->has_cell = ir_bool(b, true);
    for (uint32_t axis = 0; axis < 2; axis++) {
        course *own = &k->along[axis];
        ir_node *thread = grid_input(b, IR_I32, IR_INPUT_THREAD, axis);
        own->team = figure(b, IR_CUT_TEAM, axis);
        own->place = ir_binary(b, IR_AND, thread, ir_with_int(b, IR_SUB, own->team, 1));
        own->cell =
            grid_advance(b,
                         ir_exact(b, IR_ADD, grid_input(b, IR_I32, IR_INPUT_BOX_LO, axis),
                                  over_team(b, thread, own->team)),
                         grid_input(b, IR_I32, IR_INPUT_GROUP, axis),
                         over_team(b, grid_input(b, IR_I32, IR_INPUT_GROUP_SIZE, axis), own->team));
        ir_suggest_name(own->cell, names[axis]);
        k->has_cell =
            ir_binary(b, IR_AND, k->has_cell,
                      ir_binary(b, IR_LT, own->cell, grid_input(b, IR_I32, IR_INPUT_BOX_HI, axis)));
    }
    for (uint32_t axis = 2; axis < IR_AXES; axis++)
        k->along[axis] = (course){
            .cell = plane[axis], .team = ir_int(b, IR_I32, 1), .place = ir_int(b, IR_I32, 0)};
}

/* Most boxes are one piece along most axes, which takes no division. */
static void find_piece(ir_builder *b, course *own, uint32_t axis) {
    ir_node *side = figure(b, IR_CUT_SIDE, axis);
    ir_node *pieces = figure(b, IR_CUT_PIECES, axis);
    ir_node *length = figure(b, IR_CUT_LENGTH, axis);
    ir_open_if(b, ir_with_int(b, IR_EQ, pieces, 1))->detail.kind = IR_FENCE;
    ir_else(b, IR_LIST(ir_exact(b, IR_MUL, own->cell, side), side));
    ir_node *box = ir_convert(
        b, IR_I32,
        ir_binary(b, IR_DIV, ir_convert(b, IR_U32, own->cell), ir_convert(b, IR_U32, pieces)));
    ir_node *passed = ir_exact(
        b, IR_MUL, ir_exact(b, IR_SUB, own->cell, ir_exact(b, IR_MUL, box, pieces)), length);
    ir_node **piece =
        ir_close(b, IR_LIST(grid_advance(b, passed, box, side),
                            ir_binary(b, IR_MIN, length, ir_exact(b, IR_SUB, side, passed))))
            ->control->results;
    own->first = ir_exact(b, IR_ADD, piece[0], own->place);
    own->stop = ir_exact(b, IR_ADD, piece[0], piece[1]);
}

static void find_share(boxer *k) {
    static const char *const names[CUT_AXES] = {"at_x", "at_y", "at_z"};
    ir_builder *b = &k->b;
    k->count = ir_int(b, IR_I32, 1);
    for (uint32_t axis = 0; axis < CUT_AXES; axis++) {
        course *own = &k->along[axis];
        find_piece(b, own, axis);
        if (axis == 2) {
            own->first = grid_zero_if(b, IR_FACT_ONE_PLANE, own->first);
            own->stop = ir_select(b, grid_knows(b, IR_FACT_ONE_PLANE), own->team, own->stop);
        }
        ir_node *rounded = ir_exact(b, IR_ADD, ir_exact(b, IR_SUB, own->stop, own->first),
                                    ir_with_int(b, IR_SUB, own->team, 1));
        own->count = over_team(b, rounded, own->team);
        k->count = ir_exact(b, IR_MUL, k->count, own->count);
        own->at = ir_local(b, own->first->type, 1, names[axis]);
        ir_set(b, own->at, own->first);
    }
    ir_suggest_name(k->count, "share");
}

/* ---- The walk ---- */

/* A share that lies along one axis needs no walk, and where all is interior no checks. */
typedef struct way {
    const ir_function *instance;
    uint32_t axis; /* or ANY_AXES */
} way;

static void step_on(boxer *k) {
    ir_builder *b = &k->b;
    ir_node *moves = ir_bool(b, true);
    for (uint32_t axis = 0; axis < CUT_AXES; axis++) {
        const course *own = &k->along[axis];
        ir_node *at = ir_get(b, own->at);
        ir_node *next = ir_select(b, moves, ir_exact(b, IR_ADD, at, own->team), at);
        moves = ir_binary(b, IR_LE, own->stop, next);
        ir_set(b, own->at, ir_select(b, moves, own->first, next));
    }
}

/* Past its share a thread stays within it, so the branch may be flattened, and its loads not wait.
 */
static void run_instance(boxer *k, way how, ir_node *index, ir_node *const *sums) {
    ir_builder *b = &k->b;
    ir_node *taken = ir_binary(b, IR_MIN, index, ir_with_int(b, IR_SUB, k->count, 1));
    ir_node *position[IR_AXES];
    for (uint32_t axis = 0; axis < IR_AXES; axis++) {
        const course *own = &k->along[axis];
        ir_node *at = axis == CUT_AXES       ? own->cell
                      : how.axis == ANY_AXES ? ir_get(b, own->at)
                      : how.axis == axis     ? grid_advance(b, own->first, taken, own->team)
                                             : own->first;
        position[axis] = ir_convert(b, IR_I64, at);
    }
    ir_open_if(b, ir_binary(b, IR_LT, index, k->count));
    tile_run(b, how.instance, k->kernel, position, sums);
    ir_close(b, NULL, 0);
    if (how.axis == ANY_AXES)
        step_on(k);
}

/* Sums are added up in rounds, and those in runs, so that no chain of roundings is long. */
static void walk(boxer *k, way how, ir_node *const *sums) {
    ir_builder *b = &k->b;
    const uint32_t length = TILE_FOLD_RUN * k->round;
    ir_node *run = tile_open_loop(b, ir_int(b, IR_I32, 0), k->count, length, "run");
    b->region->owner->detail.param = 1;
    ir_node **run_sums = tile_start_folds(b, k->kernel, how.instance);
    ir_node *stop = ir_binary(b, IR_MIN, ir_with_int(b, IR_ADD, run, length), k->count);
    ir_node *done = tile_open_loop(b, run, stop, k->round, "done");
    b->region->owner->detail.param = k->round > 1 && how.axis != ANY_AXES ? ROUND_UNROLL : 1;
    ir_node **round_sums = tile_start_folds(b, k->kernel, how.instance);
    for (uint32_t i = 0; i < k->round; i++)
        run_instance(k, how, ir_exact(b, IR_ADD, done, ir_int(b, IR_I32, i)), round_sums);
    tile_end_folds(b, k->kernel, round_sums, run_sums);
    ir_close(b, NULL, 0);
    tile_end_folds(b, k->kernel, run_sums, sums);
    ir_close(b, NULL, 0);
}

static ir_node *is_straight(boxer *k, uint32_t axis) {
    ir_builder *b = &k->b;
    ir_node *first[IR_AXES];
    ir_node *last[IR_AXES];
    for (uint32_t i = 0; i < IR_AXES; i++) {
        first[i] = i < CUT_AXES ? k->along[i].first : k->along[i].cell;
        last[i] = i < CUT_AXES ? ir_with_int(b, IR_SUB, k->along[i].stop, 1) : first[i];
    }
    return ir_binary(b, IR_AND, ir_binary(b, IR_EQ, k->along[axis].count, k->count),
                     grid_is_interior(b, first, last));
}

/* Leaves its regions open. */
static void walk_any_way(boxer *k, instance_code code, ir_node *const *sums) {
    for (uint32_t axis = 0; axis < 2 && k->round > 1; axis++) {
        ir_open_if(&k->b, is_straight(k, axis))->detail.kind = IR_FENCE;
        walk(k, (way){code.interior, axis}, sums);
        ir_else(&k->b, NULL, 0);
    }
    walk(k, (way){code.general, ANY_AXES}, sums);
}

/* ---- The cell ---- */

static void write_cell(boxer *k, uint32_t param, ir_node *const *totals) {
    ir_builder *b = &k->b;
    const ir_element *element = k->kernel->params[param].element;
    ir_node **operands =
        ARENA_ARRAY(&b->function->memory, ir_node *, IR_AXES + element->field_count);
    for (uint32_t axis = 0; axis < IR_AXES; axis++)
        operands[axis] = ir_convert(b, IR_I64, k->along[axis].cell);
    ir_node **fields = operands + IR_AXES;
    for (uint32_t i = 0; i < k->kernel->fold_count; i++)
        if (k->kernel->folds[i].param == param)
            fields[k->kernel->folds[i].field] = totals[i];
    for (uint32_t i = 0; i < element->field_count; i++) {
        ir_node *zero = ir_int(b, ir_value_kind(element->fields[i].kind), 0);
        fields[i] = fields[i] ? fields[i] : zero;
        if (element->fields[i].is_bool)
            fields[i] =
                ir_select(b, ir_binary(b, IR_NE, fields[i], zero), ir_int(b, IR_I32, 1), zero);
    }
    ir_make(b, IR_WRITE_AT, ir_scalar(IR_VOID), (ir_detail){.param = (uint16_t)param}, operands,
            IR_AXES + element->field_count);
}

static void add_up_shares(boxer *k, ir_node *const *sums) {
    ir_builder *b = &k->b;
    ir_node **totals = ARENA_ARRAY(&b->function->memory, ir_node *, k->kernel->fold_count);
    for (uint32_t i = 0; i < k->kernel->fold_count; i++) {
        totals[i] = ir_get(b, sums[i]);
        for (uint32_t axis = 0; axis < 2; axis++)
            totals[i] =
                ir_make(b, IR_TEAM, totals[i]->type,
                        (ir_detail){.kind = (uint16_t)k->kernel->folds[i].op, .index = axis},
                        IR_LIST(totals[i], k->along[axis].place, k->along[axis].team));
    }
    ir_node *leads =
        ir_with_int(b, IR_EQ, ir_binary(b, IR_OR, k->along[0].place, k->along[1].place), 0);
    ir_open_if(b, ir_binary(b, IR_AND, k->has_cell, leads));
    for (uint32_t param = 0; param < k->kernel->param_count; param++)
        if (k->kernel->params[param].role == IR_ROLE_REDUCE ||
            k->kernel->params[param].role == IR_ROLE_REDUCE_STREAM)
            write_cell(k, param, totals);
    ir_close(b, NULL, 0);
}

bool boxes_can_take(const ir_function *instance, const ir_kernel *kernel) {
    bool has_stream = false;
    for (uint32_t param = 0; param < kernel->param_count; param++)
        has_stream |= kernel->params[param].role == IR_ROLE_REDUCE_STREAM;
    return has_stream && ir_has(instance->body, IR_FOLD);
}

ir_function *pass_boxes(instance_code code, const ir_kernel *kernel, uint32_t round) {
    boxer k = {.b = ir_builder_start(code.general->name, true), .kernel = kernel, .round = round};
    ir_builder *b = &k.b;
    find_cells(&k);
    ir_node **sums = tile_start_folds(b, kernel, code.general);
    ir_node *running = ir_make(b, IR_RUNNING, ir_scalar(IR_BOOL), IR_NO_DETAIL, NULL, 0);
    ir_open_if(b, ir_binary(b, IR_AND, k.has_cell, running))->detail =
        (ir_detail){.kind = IR_FENCE, .param = IR_CATCH};
    find_share(&k);
    ir_open_if(b, ir_with_int(b, IR_NE, k.count, 0))->detail.kind = IR_FENCE;
    walk_any_way(&k, code, sums);
    while (b->region->owner)
        ir_close(b, NULL, 0);
    add_up_shares(&k, sums);
    return ir_builder_finish(b, NULL, 0);
}
