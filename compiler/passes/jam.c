/* Unroll and jam. Each copy has a rewriter of its own, and they take turns node by node. What does
 * not vary along the axis is made once, and value numbering finds what else the copies share. */
#include "ir/rewrite.h"
#include "passes/depend.h"
#include "passes/tile.h"

#include <stddef.h>

typedef struct jammer {
    ir_builder b;
    arena memory;
    const depend_set *sets;
    ir_rewriter *copies;
    uint32_t count;
    uint32_t axis;
    bool together;
    ir_node *step;
    ir_node *last; /* the position that no copy passes, or null */
} jammer;

static uint32_t copies_of(const jammer *j, const ir_node *node) {
    return j->sets[node->id] >> j->axis & 1 ? j->count : 1;
}

/* The copies of each of `old`, as many as the value in its place among `slots` has. */
static ir_values spread(jammer *j, ir_node *const *old, ir_node *const *slots, uint32_t count) {
    ir_values list = {0};
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t copy = 0; copy < copies_of(j, slots[i]); copy++)
            ARENA_PUSH(&j->memory, list.values, list.count, ir_mapped(&j->copies[copy], old[i]));
    return list;
}

static void map_spread(jammer *j, ir_node *const *slots, uint32_t count, ir_node *const *values) {
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t copy = 0; copy < j->count; copy++)
            ir_map(&j->copies[copy], slots[i], values[copy % copies_of(j, slots[i])]);
        values += copies_of(j, slots[i]);
    }
}

static void share(jammer *j, const ir_node *node) {
    for (uint32_t copy = 1; copy < j->count; copy++)
        j->copies[copy].map[node->id] = j->copies[0].map[node->id];
}

static ir_values jam_region(jammer *j, const ir_region *region);

static void jam_control(jammer *j, const ir_node *node) {
    const ir_control *old = node->control;
    const ir_region *first = old->regions[0];
    if (node->op == IR_IF) {
        ir_reopen_if(j->copies, node);
        const ir_values then = jam_region(j, first);
        ir_else(&j->b, then.values, then.count);
    } else {
        const ir_values initials =
            spread(j, node->operands + ir_first_initial(node), old->results, old->result_count);
        map_spread(j, first->arguments + ir_first_carried(node), old->result_count,
                   ir_reopen_loop(j->copies, node, initials.values, initials.count));
        if (node->op == IR_FOR)
            share(j, first->arguments[0]);
    }
    const ir_values yields = jam_region(j, old->regions[old->region_count - 1]);
    map_spread(j, old->results, old->result_count,
               ir_close(&j->b, yields.values, yields.count)->control->results);
}

/* Positions go up from the first copy's, in their own type, so that x + 1 - 1 is x again. */
static bool moves_with_position(const jammer *j, const ir_node *node) {
    if (node->op == IR_CONVERT && node->no_wrap && !j->last)
        node = node->operands[0];
    return node->op == IR_POSITION && node->detail.index == j->axis;
}

static void jam_plain(jammer *j, const ir_node *node) {
    ir_rewrite_node(j->copies, node);
    if (copies_of(j, node) == 1) {
        share(j, node);
        for (uint32_t i = 0; node->control && i < node->control->result_count; i++)
            share(j, node->control->results[i]);
        return;
    }
    for (uint32_t copy = 1; copy < j->count; copy++) {
        if (!moves_with_position(j, node)) {
            ir_rewrite_node(&j->copies[copy], node);
            continue;
        }
        ir_node *distance = ir_exact(&j->b, IR_MUL, j->step, ir_int(&j->b, IR_I32, copy));
        ir_node *moved = ir_exact(&j->b, IR_ADD, ir_mapped(j->copies, node),
                                  ir_convert(&j->b, node->type.kind, distance));
        ir_map(&j->copies[copy], node, j->last ? ir_binary(&j->b, IR_MIN, moved, j->last) : moved);
    }
}

/* The side of an outermost IF that alone has a loop, or null. */
static const ir_region *looping_side(const ir_node *node) {
    if (node->op != IR_IF || node->region->owner)
        return NULL;
    ir_region *const *sides = node->control->regions;
    const bool first = ir_contains(sides[0], ir_is_loop);
    return first == ir_contains(sides[1], ir_is_loop) ? NULL : sides[!first];
}

static void jam_where_all_enter(jammer *j, const ir_node *branch, const ir_region *side) {
    const ir_control *old = branch->control;
    ir_node *all = ir_bool(&j->b, true);
    for (uint32_t copy = 0; copy < j->count; copy++) {
        ir_node *first = ir_mapped(&j->copies[copy], branch->operands[0]);
        all = ir_binary(&j->b, IR_AND, all,
                        side == old->regions[0] ? first : ir_unary(&j->b, IR_NOT, first));
    }
    ir_open_if(&j->b, all)->detail.kind = IR_FENCE;
    const ir_values joint = jam_region(j, side);
    ir_else(&j->b, joint.values, joint.count);
    jam_plain(j, branch);
    const ir_values apart = spread(j, old->results, old->results, old->result_count);
    map_spread(j, old->results, old->result_count,
               ir_close(&j->b, apart.values, apart.count)->control->results);
}

/* A control node whose course varies along the axis is copied whole. */
static ir_values jam_region(jammer *j, const ir_region *region) {
    const ir_control *owner = region->owner ? region->owner->control : NULL;
    IR_EACH (node, region) {
        j->b.place = node->place;
        if (node->op == IR_EXIT && owner) {
            const ir_values results =
                spread(j, node->operands + 1, owner->results, owner->result_count);
            ir_exit(&j->b, ir_mapped(j->copies, node->operands[0]), results.values, results.count);
        } else if (ir_class_of(node) == IR_CLASS_CONTROL && copies_of(j, node) == 1) {
            jam_control(j, node);
        } else if (j->together && j->count > 1 && looping_side(node)) {
            jam_where_all_enter(j, node, looping_side(node));
        } else {
            jam_plain(j, node);
        }
    }
    return owner ? spread(j, region->yields, owner->results, owner->result_count) : (ir_values){0};
}

static ir_function *jam(jammer *j, const ir_function *source) {
    j->sets = depend_analyse(source, &j->memory);
    j->copies = ARENA_ARRAY(&j->memory, ir_rewriter, j->count);
    for (uint32_t copy = 0; copy < j->count; copy++)
        j->copies[copy] = ir_rewriter_start(&j->b, source, NULL, NULL);
    jam_region(j, source->body);
    for (uint32_t copy = 0; copy < j->count; copy++)
        ir_rewriter_end(&j->copies[copy]);
    arena_release(&j->memory);
    return ir_builder_finish(&j->b, NULL, 0);
}

ir_function *pass_jam(const ir_function *source, uint32_t axis, uint32_t count,
                      jam_spacing spacing) {
    jammer j = {.b = ir_builder_start(source->name, true), .count = count, .axis = axis};
    j.step = ir_int(&j.b, IR_I32, 1);
    j.together = spacing == JAM_TOGETHER;
    if (spacing == JAM_WITHIN_BOX)
        j.last = ir_exact(&j.b, IR_SUB, ir_launch_input(&j.b, IR_INPUT_BOX_HI, 0, axis),
                          ir_int(&j.b, IR_I64, 1));
    return jam(&j, source);
}

ir_function *pass_jam_apart(const ir_function *source, uint32_t count, uint32_t neighbours) {
    jammer j = {.b = ir_builder_start(source->name, true), .count = count};
    j.step = ir_exact(&j.b, IR_MUL, ir_launch_input(&j.b, IR_INPUT_GROUP_SIZE, 0, 0),
                      ir_int(&j.b, IR_I32, neighbours));
    return jam(&j, source);
}
