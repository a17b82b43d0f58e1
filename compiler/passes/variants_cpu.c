/* The variants for a CPU, from the fastest to the one that takes any box. All those of the interior
 * compute the same bits, so it does not matter how threads and variants share it. */
#include "passes/components.h"
#include "passes/ordered.h"
#include "passes/passes.h"
#include "passes/pressure.h"
#include "passes/short_rows.h"
#include "passes/variants.h"
#include "passes/weight.h"

#include <stddef.h>

enum { MOST_PUSHED_VECTORS = 2, HEAVY_INSTANCE = 200 };
enum { LEAST_PANEL_ROWS = 5, MOST_PANEL_ROWS = 8, MOST_PANEL_REGISTERS = 4, THIN_BORDER = 3 };

static variant *add_nest(variant_job *j, const ir_function *instance, tile_shape shape,
                         bool interior) {
    j->shape = shape;
    ir_function *f = NULL;
    if (!shape.vectorized && ir_kernel_pushes(j->shared->kernel)) {
        const arrays known = {.kernel = j->shared->kernel, .machine = j->machine};
        plan_replace(j->p, &f, pass_push_singly(instance, &known), "pass_push_singly");
    } else if (!shape.vectorized && shape.columns > 1) {
        plan_replace(j->p, &f, pass_jam(instance, 0, shape.columns, JAM_NEIGHBOURS), "pass_jam");
    } else if (shape.rows > 1) {
        plan_replace(j->p, &f, pass_jam(instance, 1, shape.rows, JAM_NEIGHBOURS), "pass_jam");
        variant_join(j, &f);
        PLAN_RUN(j->p, &f, pass_order);
    }
    plan_replace(j->p, &f, pass_nest(f ? f : instance, j->shared->kernel, shape), "pass_nest");
    return variant_add(j, f, shape.tail == IR_TAIL_NONE ? shape.columns / shape.components : 1,
                       shape.rows, interior);
}

static tile_shape whole_vectors(const variant_job *j, uint32_t vectors, uint32_t rows) {
    return (tile_shape){vectors * j->machine->lanes, rows, 1, true, IR_TAIL_NONE, false};
}

/* One vector under a mask, or one instance, which takes any width. */
static tile_shape any_width(const variant_job *j, uint32_t rows) {
    const bool along_x = j->machine->lanes > 1 && !j->chosen.lanes_in_loops;
    return (tile_shape){along_x ? j->machine->lanes : 1, rows, 1, along_x, IR_TAIL_MASKED, false};
}

/* Rows at fixed distances take far less arithmetic on addresses, but some may then run a second
 * time, after their outputs are written. An input stream may be one of those outputs. */
static jam_spacing panel_spacing(const ir_kernel *kernel) {
    for (uint32_t i = 0; i < kernel->param_count; i++)
        if (kernel->params[i].role == IR_ROLE_IN || kernel->params[i].role == IR_ROLE_INOUT)
            return JAM_WITHIN_BOX;
    return JAM_NEIGHBOURS;
}

static bool may_repeat_rows(const plan *shared) {
    return shared->kernel->fold_count == 0 && shared->scatters.queue_count == 0;
}

static bool may_repeat_columns(const variant_job *j) {
    const ir_kernel *kernel = j->shared->kernel;
    for (uint32_t i = 0; i < kernel->param_count; i++)
        if (kernel->params[i].role == IR_ROLE_INOUT || kernel->params[i].role == IR_ROLE_SCATTER)
            return false;
    return may_repeat_rows(j->shared) && !j->shared->order && !j->shared->is_running &&
           !j->shared->traits.prints && j->id != TARGET_SPU;
}

/* Single vectors would wait on a loop's chain one after the other. Straight code loses less. */
static void allow_overlap(const variant_job *j, variant *added) {
    const bool loops = ir_contains(j->shared->interior->body, ir_is_loop);
    if (added->tile[0] > j->machine->lanes && !added->leftover && may_repeat_columns(j) &&
        (loops || added->tile[1] == 1))
        added->overlaps_from = added->tile[0] / (loops && added->tile[1] == 1 ? 4 : 2) + 1;
}

/* A variant for each number of registers up to the schedule's, so that the last panel of a box
 * wastes less than one. A narrower one has more rows, to keep as many sums in flight. */
static bool add_panels(variant_job *j, const ir_function *instance) {
    const uint32_t unit = j->machine->lanes / j->chosen.value_width;
    const uint32_t wanted = j->chosen.columns * j->chosen.value_width;
    const uint32_t most = wanted < MOST_PANEL_REGISTERS ? wanted : MOST_PANEL_REGISTERS;
    const jam_spacing spacing = panel_spacing(j->shared->kernel);
    for (uint32_t registers = most; registers > 0; registers--) {
        /* With just as many, the masks and addresses of its further rows make gcc spill. */
        const uint32_t rows = (j->chosen.rows * most - (registers < most)) / registers;
        const tile_shape shape = {registers * unit,
                                  rows < MOST_PANEL_ROWS ? rows : MOST_PANEL_ROWS,
                                  1,
                                  true,
                                  IR_TAIL_MASKED,
                                  false};
        uint32_t scratch = 0;
        ir_function *f = NULL;
        plan_replace(j->p, &f, pass_jam(instance, 1, shape.rows, spacing), "pass_jam");
        const arrays known = {.kernel = j->shared->kernel, .machine = j->machine};
        ir_function *panels = pass_panels(f, &known, shape, spacing, &scratch);
        if (!panels) {
            ir_function_free(f);
            return false;
        }
        plan_replace(j->p, &f, panels, "pass_panels");
        j->shape = shape;
        variant *added = variant_add(j, f, shape.columns, 1, true);
        added->leftover = shape.columns - unit + 1;
        added->least_rows = spacing == JAM_NEIGHBOURS && shape.rows > LEAST_PANEL_ROWS
                                ? shape.rows
                                : LEAST_PANEL_ROWS;
        added->scratch = scratch;
    }
    return true;
}

static bool add_by_component(variant_job *j) {
    const by_component flat =
        components_flatten(j->shared->kernel, j->shared->interior, j->p->memory);
    if (!flat.code)
        return false;
    const plan *shared = j->shared;
    plan scalars = *shared;
    scalars.kernel = flat.kernel;
    scalars.interior = flat.code;
    j->shared = &scalars;
    ir_function *instance = variant_instance(j, true);
    tile_shape shape = whole_vectors(j, flat.count == 3 ? 3 : 4, 1);
    shape.components = flat.count;
    add_nest(j, instance, shape, true);
    j->shared = shared;
    ir_function_free(instance);
    ir_function_free(flat.code);
    return true;
}

/* Single vectors would wait on a loop's chain one after the other, so a tile also takes most ends
 * of rows, where that costs its loop nothing. Where spills are dear, it narrows until it has none.
 */
static void add_one_row(variant_job *j, const ir_function *instance) {
    tile_shape shape = whole_vectors(j, j->chosen.columns, 1);
    const bool takes_ends = j->chosen.masks_are_cheap && j->chosen.columns > 2;
    shape.tail = takes_ends ? IR_TAIL_MASKED : IR_TAIL_NONE;
    variant *added = add_nest(j, instance, shape, true);
    added->tile[0] = shape.columns;
    added->leftover = takes_ends ? shape.columns / 4 + 1 : 0;
    allow_overlap(j, added);
    if (j->machine->loads_apart && j->chosen.columns > 1 &&
        pressure_of(added->code, j->machine->registers / 3) > j->machine->registers) {
        variant_drop(j);
        j->chosen.columns /= 2;
        add_one_row(j, instance);
    }
}

static bool is_long(const ir_node *node) {
    return ir_is_loop(node) || node->op == IR_CALL;
}

static bool knows_row(const ir_node *node) {
    return node->op == IR_POSITION && node->detail.index > 0;
}

/* A kernel with loops that knows only x is nearly always meant for one long row. */
static bool may_meet_short_rows(const variant_job *j) {
    const plan *shared = j->shared;
    const ir_region *body = shared->interior->body;
    return j->id != TARGET_SPU && shared->traits.knows_position && !shared->traits.prints &&
           shared->kernel->fold_count == 0 && !shared->is_running && !shared->scatters.writes &&
           (ir_contains(body, knows_row) || !ir_contains(body, ir_is_loop));
}

static void add_short_rows(variant_job *j, const ir_function *instance) {
    const joined_rows joined = short_rows_join(instance, j->shared->kernel);
    if (!joined.code)
        return;
    const bool is_heavy =
        j->chosen.columns == 1 || weight_of_region(instance->body) > HEAVY_INSTANCE;
    tile_shape shape = whole_vectors(j, is_heavy ? 1 : 2, 1);
    shape.tail = is_heavy ? IR_TAIL_MASKED : IR_TAIL_SPLIT;
    shape.joins_rows = true;
    variant *added = add_nest(j, joined.code, shape, true);
    const uint32_t lanes = j->machine->lanes / j->chosen.value_width;
    added->most_columns = joined.picks ? (lanes + 1) / 2 : 2 * lanes - 1;
    added->accepts = plan_for_host(j->p, joined.accepts);
    ir_function_free(joined.code);
}

static void add_interior(variant_job *j) {
    const schedule chosen = j->chosen;
    const bool whole = !chosen.lanes_in_loops && !chosen.large;
    ir_function *instance = variant_instance(j, true);
    const bool panels =
        chosen.packs && whole && may_repeat_rows(j->shared) && add_panels(j, instance);
    if (chosen.rows > 1 && !panels) {
        if (whole && (chosen.columns > 1 || !chosen.mostly_gathers))
            allow_overlap(
                j, add_nest(j, instance, whole_vectors(j, chosen.columns, chosen.rows), true));
        add_nest(j, instance, any_width(j, chosen.rows), true);
    }
    if (chosen.lanes_in_loops && chosen.columns > 1)
        add_nest(j, instance, (tile_shape){chosen.columns, 1, 1, false, IR_TAIL_NONE, false}, true);
    j->chosen.columns = chosen.lone_columns ? chosen.lone_columns : chosen.columns;
    if (whole && !add_by_component(j))
        add_one_row(j, instance);
    if (j->shared->drops_checks)
        add_nest(j, instance, any_width(j, 1), true);
    if (whole && may_meet_short_rows(j))
        add_short_rows(j, instance);
    ir_function_free(instance);
}

/* The left and right borders of a stencil are too narrow for a vector to pay, and so is a domain of
 * a few columns. Calls rule this out, since the library's scalar and vector results may differ. */
static bool meets_thin_boxes(const variant_job *j) {
    const ir_region *body = j->shared->general->body;
    return j->machine->lanes > 1 && !j->chosen.large && ir_contains(body, knows_row) &&
           !ir_contains(body, is_long);
}

void variants_add_general(variant_job *j) {
    ir_function *general = variant_instance(j, false);
    if (meets_thin_boxes(j))
        add_nest(j, general, (tile_shape){1, 1, 1, false, IR_TAIL_NONE, false}, false)
            ->most_columns = THIN_BORDER;
    add_nest(j, general, any_width(j, 1), false);
    ir_function_free(general);
}

void variants_add_single(variant_job *j) {
    ir_function *general = variant_instance(j, false);
    add_nest(j, general, (tile_shape){1, 1, 1, false, IR_TAIL_NONE, false}, false);
    ir_function_free(general);
}

static bool pushes_freely(const ir_node *node) {
    return node->op == IR_PUSH && node->detail.kind != IR_GATHERED;
}

/* Pushes keep the order of the instances, so a tile is one row, and has lanes only where each
 * instance pushes at its end. */
static void add_pushing(variant_job *j) {
    const bool has_lanes =
        !ir_contains(j->shared->general->body, pushes_freely) && any_width(j, 1).vectorized;
    const tile_shape narrow =
        has_lanes ? any_width(j, 1) : (tile_shape){1, 1, 1, false, IR_TAIL_NONE, false};
    const uint32_t vectors =
        j->chosen.columns < MOST_PUSHED_VECTORS ? j->chosen.columns : MOST_PUSHED_VECTORS;
    for (int interior = j->machine->lanes > 1; interior >= 0; interior--) {
        ir_function *instance = variant_instance(j, interior);
        add_nest(j, instance, has_lanes && interior ? whole_vectors(j, vectors, 1) : narrow,
                 interior);
        ir_function_free(instance);
    }
}

void variants_for_cpu(variant_job *j) {
    if (j->shared->scatters.in_order) {
        variants_add_single(j);
        return;
    }
    if (ir_kernel_pushes(j->shared->kernel)) {
        add_pushing(j);
        return;
    }
    if (j->machine->lanes > 1)
        add_interior(j);
    variants_add_general(j);
}
