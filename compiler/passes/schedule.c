/* Looks at the region where a kernel spends its time, and sizes a tile for it. */
#include "passes/schedule.h"

#include "passes/depend.h"
#include "passes/weight.h"

#include <stddef.h>

enum {
    CODE_BUDGET = 1600,  /* the weight of a tile, which bounds the C compiler's time */
    LOCAL_BUDGET = 1024, /* the bytes of local arrays up to which a tile may copy them */
    LOOP_FACTOR = 16     /* how much more a loop's body counts than what is around it */
};

typedef struct survey {
    const depend_set *sets;
    bool *seen;
    const ir_region *hot; /* the innermost loop that does most, or the body */
    double heat;
    uint32_t weight; /* of the whole kernel */
    uint32_t local_bytes;
    bool prints;
    bool diverges;
    /* Of the hot region: */
    uint32_t live;      /* registers for each vector of instances, from one iteration to the next */
    uint32_t width;     /* registers that its widest value takes */
    uint32_t shared[2]; /* its reads that neighbours along x or y have in common */
    uint32_t gathers[2]; /* its reads that are scattered along x, or along the loop */
    uint32_t loop_walks; /* its reads that are contiguous along the loop */
    bool rows_overlap;   /* it reads an array at several heights, as a stencil does */
    const ir_node *tap;  /* the last read that was contiguous along x and moved with y */
} survey;

static bool is_loop(const ir_node *node) {
    return ir_is_loop(node);
}

static void find_hot(survey *s, const ir_region *region, double factor) {
    IR_EACH (node, region) {
        s->prints |= node->op == IR_PRINT;
        if (node->op == IR_LOCAL)
            s->local_bytes += node->detail.index * ir_kind_size(node->type.kind);
        for (uint32_t i = 0; node->control && i < node->control->region_count; i++)
            find_hot(s, node->control->regions[i],
                     ir_is_loop(node) ? factor * LOOP_FACTOR : factor);
        if (!ir_is_loop(node))
            continue;
        s->diverges |= (s->sets[node->id] & DEPEND_X) != 0;
        const double heat =
            ir_contains(ir_body(node), is_loop) ? 0 : factor * weight_of_region(ir_body(node));
        if (heat > s->heat) {
            s->heat = heat;
            s->hot = ir_body(node);
        }
    }
}

static uint32_t registers_of(const survey *s, const ir_node *node) {
    return !(s->sets[node->id] & DEPEND_X) ? 0 : ir_kind_size(node->type.kind) == 8 ? 2 : 1;
}

static void note_read(survey *s, const ir_node *read) {
    const ir_node *loop = s->hot->owner;
    const depend_set set = s->sets[read->id];
    const access_kind along_x = depend_access(s->sets, read, DEPEND_X);
    const access_kind along_loop =
        loop ? depend_access(s->sets, read, depend_loop(loop)) : ACCESS_SAME;
    s->gathers[0] += along_x == ACCESS_SCATTERED;
    s->gathers[1] += along_loop == ACCESS_SCATTERED;
    s->loop_walks += along_loop == ACCESS_CONTIGUOUS;
    s->shared[0] += (set & (DEPEND_X | DEPEND_Y)) == DEPEND_Y;
    s->shared[1] += (set & (DEPEND_X | DEPEND_Y)) == DEPEND_X;
    if (along_x != ACCESS_CONTIGUOUS || read->operand_count < 2 || !(set & DEPEND_Y))
        return;
    s->rows_overlap |= s->tap && s->tap->detail.param == read->detail.param &&
                       s->tap->operands[1] != read->operands[1];
    s->tap = read;
}

static void note_node(const ir_node *node, void *state) {
    survey *s = state;
    if (node->op == IR_READ)
        note_read(s, node);
    if (node->op != IR_POSITION && registers_of(s, node) > s->width)
        s->width = registers_of(s, node);
    for (uint32_t i = 0; i < node->operand_count && node->op != IR_READ; i++) {
        const ir_node *operand = node->operands[i];
        if (operand->region->depth < s->hot->depth && !s->seen[operand->id]) {
            s->seen[operand->id] = true;
            s->live += registers_of(s, operand);
        }
    }
}

static survey survey_of(const ir_function *kernel, arena *memory) {
    survey s = {.sets = depend_analyse(kernel, memory),
                .seen = ARENA_ARRAY(memory, bool, kernel->node_count),
                .hot = kernel->body,
                .weight = weight_of_region(kernel->body),
                .width = 1};
    find_hot(&s, kernel->body, 1);
    ir_walk(s.hot, note_node, &s);
    for (uint32_t i = s.hot->argument_count - s.hot->yield_count; i < s.hot->argument_count; i++)
        s.live += registers_of(&s, s.hot->arguments[i]);
    return s;
}

static bool carries_along(const survey *s, depend_set axis) {
    for (uint32_t i = 0; i < s->hot->yield_count; i++)
        if (s->sets[s->hot->yields[i]->id] & axis)
            return true;
    return false;
}

static uint32_t power_of_two_within(uint32_t value, uint32_t most) {
    uint32_t power = 1;
    while (2 * power <= value && 2 * power <= most)
        power *= 2;
    return power;
}

/* Each read serves a whole row or column of the tile, so the sums fill most of the registers. */
static schedule reusing_tile(const survey *s, const target *machine) {
    const uint32_t columns = power_of_two_within(machine->registers / 8 / s->width, 4);
    const uint32_t rows = machine->registers * 3 / 4 / (columns * (s->live ? s->live : 1));
    return (schedule){.columns = columns, .rows = rows < 1 ? 1 : rows > 6 ? 6 : rows};
}

/* Independent vectors hide the latency of a chain, and a spill costs less than waiting does. Lanes
 * that leave a loop apart wait for each other, so fewer of those go together. */
static schedule for_cpu(const survey *s, const target *machine) {
    if (!s->hot->owner && s->rows_overlap)
        return (schedule){.columns = 2 / s->width, .rows = 4};
    if (!s->hot->owner)
        return (schedule){.columns = 4 / s->width, .rows = 1};
    if (s->shared[1] && carries_along(s, DEPEND_Y) && !s->diverges)
        return reusing_tile(s, machine);
    const uint32_t room = machine->registers / (s->live ? s->live : 1);
    return (schedule){.columns = power_of_two_within(room, (s->diverges ? 4 : 8) / s->width),
                      .rows = 1};
}

/* More instances for a thread spread its set-up and its reads, but leave fewer threads. */
static schedule for_device(const survey *s) {
    if (!s->hot->owner)
        return s->rows_overlap ? (schedule){.columns = 1, .rows = 4}
                               : (schedule){.columns = 4, .rows = 1};
    if (s->shared[0] && s->shared[1] && !s->diverges)
        return (schedule){.columns = 4, .rows = 4};
    return (schedule){.columns = 1, .rows = 1};
}

static schedule at_random(uint64_t seed, const survey *s) {
    uint64_t bits = (seed + s->weight) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 29) * UINT64_C(0xbf58476d1ce4e5b9) >> 32;
    return (schedule){
        .columns = 1U << bits % 4, .rows = 1 + bits / 4 % 4, .lanes_in_loops = bits / 16 % 2};
}

static schedule within_budget(schedule chosen, const survey *s) {
    const bool single = s->prints || s->local_bytes > LOCAL_BUDGET;
    while (chosen.columns * chosen.rows > 1 &&
           (single || chosen.columns * chosen.rows * s->weight > CODE_BUDGET)) {
        if (chosen.columns > 1)
            chosen.columns /= 2;
        else
            chosen.rows /= 2;
    }
    chosen.large = s->weight > CODE_BUDGET / 2;
    return chosen;
}

schedule schedule_choose(const ir_function *kernel, const target *machine, math_mode math,
                         uint64_t seed) {
    arena memory = {0};
    const survey s = survey_of(kernel, &memory);
    const bool can_cross =
        machine->lanes > 1 && s.hot->owner &&
        schedule_can_cross(s.hot->owner, math, ARENA_ARRAY(&memory, bool, kernel->node_count));
    schedule chosen = {.columns = 1, .rows = 1};
    if (seed)
        chosen = at_random(seed, &s);
    else if (can_cross && s.loop_walks &&
             (s.gathers[1] < s.gathers[0] || !carries_along(&s, DEPEND_X)))
        chosen.lanes_in_loops = true;
    else
        chosen = machine->device ? for_device(&s) : for_cpu(&s, machine);
    chosen.lanes_in_loops &= can_cross;
    chosen = within_budget(chosen, &s);
    arena_release(&memory);
    return chosen;
}
