/* The functions of an sk_tree. */
#include "passes/arrays.h"
#include "passes/ordered.h"
#include "passes/passes.h"
#include "passes/spu.h"
#include "passes/vectorize.h"

#include <stddef.h>

enum { CACHE_LINE = 64, AHEAD = 4096 };

/* One function as it is built. Node j of the current group is at `first` + j * `spacing` along
 * `axis`, and the group's total or carry at `place`. */
typedef struct climber {
    ir_builder b;
    const ordered_plan *order;
    tree_builder tree;
    ir_node *place[IR_AXES];
    uint32_t axis;
    ir_node *first;
    uint32_t spacing;
} climber;

typedef void group_action(climber *c);

static ir_node *number(climber *c, int64_t value) {
    return ir_int(&c->b, IR_I64, value);
}

static ir_node *corner(climber *c, ir_input which, uint32_t axis) {
    return ir_launch_input(&c->b, which, 0, axis);
}

static ir_node *holds(climber *c, uint32_t setting) {
    return ir_with_int(&c->b, IR_NE, ordered_setting(&c->b, c->order, setting), 0);
}

/* The last node that exists stands in for those after it. */
static ir_node **position_of(climber *c, uint32_t index) {
    ir_builder *b = &c->b;
    ir_node **position = ir_join(b, c->place, IR_AXES, NULL, 0);
    ir_node *distance = number(c, (int64_t)index * c->spacing);
    if (c->tree.count && index > 0)
        distance = ir_binary(b, IR_MIN, distance, ir_exact(b, IR_SUB, c->tree.count, number(c, 1)));
    position[c->axis] = ir_exact(b, IR_ADD, c->first, distance);
    return position;
}

static ir_node **read_node(void *state, uint32_t index) {
    climber *c = state;
    return ordered_read(&c->b, c->order, TREE_NODES, position_of(c, index));
}

static void go_up(climber *c) {
    ordered_write(&c->b, c->order, c->place, tree_total(&c->tree, c->order->radix));
}

static void go_down(climber *c) {
    ir_builder *b = &c->b;
    ir_node *is_first =
        ir_binary(b, IR_LT, c->place[0], ordered_setting(b, c->order, STEP_IS_FIRST));
    ir_node ***nodes =
        tree_descend(&c->tree, c->order->radix, ordered_read(b, c->order, TREE_CARRIES, c->place),
                     is_first, holds(c, STEP_INCLUSIVE));
    ir_node *count = c->tree.count;
    c->tree.count = NULL;
    const ir_region *outside = b->region;
    for (uint32_t i = 0; i < c->order->radix; i++) {
        if (count && i > 0)
            ir_open_if(b, ir_binary(b, IR_LT, number(c, i), count));
        ordered_write(b, c->order, position_of(c, i), nodes[i]);
    }
    while (b->region != outside)
        ir_close(b, NULL, 0);
}

static void start_group(climber *c, ir_node *group, bool is_whole) {
    ir_builder *b = &c->b;
    c->place[c->axis] = group;
    c->first = ir_exact(b, IR_MUL, group, number(c, c->order->radix));
    c->tree.count =
        is_whole ? NULL : ir_exact(b, IR_SUB, ordered_setting(b, c->order, STEP_COUNT), c->first);
}

static ir_node *open_axis(climber *c, uint32_t axis, uint32_t step, const char *name) {
    return tile_open_loop(&c->b, corner(c, IR_INPUT_BOX_LO, axis), corner(c, IR_INPUT_BOX_HI, axis),
                          step, name);
}

/* ---- The loops ---- */

static void take_any_groups(climber *c, group_action *act) {
    ir_builder *b = &c->b;
    ir_node *stop = corner(c, IR_INPUT_BOX_HI, 0);
    ir_node *whole = ir_with_int(b, IR_SHR, ordered_setting(b, c->order, STEP_COUNT),
                                 __builtin_ctz(c->order->radix));
    c->place[1] = open_axis(c, 1, 1, "row");
    start_group(c, tile_open_loop(b, corner(c, IR_INPUT_BOX_LO, 0), whole, 1, "group"), true);
    act(c);
    ir_close(b, NULL, 0);
    ir_open_if(b, ir_binary(b, IR_LT, whole, stop))->detail.kind = IR_FENCE;
    start_group(c, whole, false);
    act(c);
}

static void prefetch_nodes(climber *c, uint32_t lanes, ir_node *ahead) {
    const arrays known = {.kernel = &c->order->on_cpu};
    for (uint32_t i = 0; i < c->order->result_count; i++) {
        const uint32_t param = ordered_array(c->order, i, TREE_NODES);
        const ir_element *element = known.kernel->params[param].element;
        const ir_kind kind = element->fields[0].kind;
        ir_node *start = arrays_element(&c->b, &known, param, kind, position_of(c, 0), IR_AXES);
        for (uint32_t at = 0; at < c->order->radix * lanes * element->size; at += CACHE_LINE)
            ir_make(&c->b, IR_PREFETCH, ir_scalar(IR_VOID), IR_NO_DETAIL,
                    IR_LIST(start, ir_exact(&c->b, IR_ADD, ahead, number(c, at))));
    }
}

/* A lane's nodes are not its own group's until the tree has unzipped them. */
static void take_vectors(climber *c, uint32_t lanes, group_action *act) {
    ir_builder *b = &c->b;
    c->place[1] = open_axis(c, 1, 1, "row");
    start_group(c, open_axis(c, 0, lanes, "group"), true);
    prefetch_nodes(c, lanes,
                   act == go_up ? number(c, AHEAD) : ordered_setting(b, c->order, STEP_AHEAD));
    ir_node *lane = tile_open_lanes(b, number(c, 0), number(c, lanes),
                                    (tile_shape){lanes, 1, 1, true, IR_TAIL_NONE, false});
    lane->name = "lane";
    c->place[0] = ir_exact(b, IR_ADD, c->place[0], lane);
    c->first = ir_exact(b, IR_ADD, c->first, lane);
    c->spacing = lanes;
    c->tree.in_lanes = true;
    act(c);
}

static void take_columns(climber *c, uint32_t lanes) {
    c->axis = 1;
    start_group(c, open_axis(c, 1, 1, "group"), false);
    c->place[0] =
        tile_open_lanes(&c->b, corner(c, IR_INPUT_BOX_LO, 0), corner(c, IR_INPUT_BOX_HI, 0),
                        (tile_shape){lanes, 1, 1, lanes > 1, IR_TAIL_SPLIT, false});
    go_up(c);
}

/* ---- The functions ---- */

typedef struct tree_job {
    planner *p;
    const ordered_plan *order;
    target_id id;
    const ir_function *combine;
} tree_job;

/* With no action, the function that goes across. */
static ir_function *build(const tree_job *j, group_action *act) {
    const ir_kernel *kernel = &j->order->on_cpu;
    const uint32_t lanes = targets[j->id].lanes;
    climber c = {.b = ir_builder_start(kernel->name, true), .order = j->order, .spacing = 1};
    c.tree = (tree_builder){.b = &c.b,
                            .combine = j->combine,
                            .kernel = kernel,
                            .width = kernel->fold_count,
                            .node = read_node,
                            .state = &c};
    for (uint32_t axis = 0; axis < IR_AXES; axis++)
        c.place[axis] = number(&c, 0);
    if (!act)
        take_columns(&c, lanes);
    else if (lanes == 1)
        take_any_groups(&c, act);
    else
        take_vectors(&c, lanes, act);
    while (c.b.region->owner)
        ir_close(&c.b, NULL, 0);
    ir_function *f = NULL;
    plan_replace(j->p, &f, ir_builder_finish(&c.b, NULL, 0), "ordered_trees");
    variant made;
    variant_job lowering = {.p = j->p,
                            .shared = &(plan){.kernel = kernel},
                            .id = j->id,
                            .machine = &targets[j->id],
                            .variants = &made};
    if (j->id == TARGET_SPU) /* the same arrays are remote for all three functions */
        lowering.stagings[false] = spu_stage_tree(j->order, TREE_UP, j->p->memory);
    return variant_add(&lowering, f, 1, 1, false)->code;
}

static bool has_result_stream(const ir_kernel *kernel) {
    for (uint32_t i = 0; i < kernel->param_count; i++)
        if (kernel->params[i].role == IR_ROLE_REDUCE_STREAM)
            return true;
    return false;
}

tree_code ordered_trees(planner *p, const ordered_plan *order, target_id id, bool any) {
    tree_code code = {0};
    if (!order->combine)
        return code;
    ir_function *combine = tree_combine_for(p, order, id);
    const tree_job j = {p, order, id, combine};
    if (any || targets[id].lanes > 1) {
        code.up = build(&j, go_up);
        code.down = order->kernel->scans ? build(&j, go_down) : NULL;
    }
    code.across = !any && has_result_stream(order->kernel) ? build(&j, NULL) : NULL;
    ir_function_free(combine);
    return code;
}
