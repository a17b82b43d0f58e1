/* Numbers a loop's nodes in order, and counts the values whose lives span each number. */
#include "passes/pressure.h"

#include "passes/weight.h"

#include <stddef.h>

typedef struct life {
    uint32_t born; /* 0 outside the loop */
    uint32_t last_use;
} life;

typedef struct gauge {
    life *lives; /* by id */
    uint32_t now;
    uint32_t invariants;
} gauge;

static void find_heaviest(const ir_node *node, void *state) {
    const ir_region **best = state;
    if (ir_is_loop(node) && !ir_contains(ir_body(node), ir_is_loop) &&
        (!*best || weight_of_region(ir_body(node)) > weight_of_region(*best)))
        *best = ir_body(node);
}

static void use(gauge *g, ir_node *const *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        life *own = &g->lives[values[i]->id];
        if (values[i]->type.lanes == 1)
            continue;
        g->invariants += !own->born && !own->last_use;
        own->last_use = g->now;
    }
}

static void define(gauge *g, ir_node *const *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        g->lives[values[i]->id].born = g->now;
}

static void follow(gauge *g, const ir_region *region) {
    define(g, region->arguments, region->argument_count);
    IR_EACH (node, region) {
        g->now++;
        use(g, node->operands, node->operand_count);
        g->lives[node->id].born = g->now;
        for (uint32_t i = 0; node->control && i < node->control->region_count; i++)
            follow(g, node->control->regions[i]);
        if (node->control)
            define(g, node->control->results, node->control->result_count);
    }
    g->now++;
    use(g, region->yields, region->yield_count);
}

static uint32_t peak_of(const gauge *g, uint32_t node_count, arena *memory) {
    int32_t *changes = ARENA_ARRAY(memory, int32_t, g->now + 1);
    for (const life *each = g->lives; each < g->lives + node_count; each++) {
        if (each->born && each->last_use) {
            changes[each->born]++;
            changes[each->last_use]--;
        }
    }
    int32_t peak = 0;
    int32_t alive = 0;
    for (uint32_t at = 0; at <= g->now; at++) {
        alive += changes[at];
        peak = alive > peak ? alive : peak;
    }
    return (uint32_t)peak;
}

uint32_t pressure_of(const ir_function *code, uint32_t most_invariants) {
    const ir_region *loop = NULL;
    ir_walk(code->body, find_heaviest, (void *)&loop);
    if (!loop)
        return 0;
    arena memory = {0};
    gauge g = {.lives = ARENA_ARRAY(&memory, life, code->node_count), .now = 1};
    follow(&g, loop);
    const uint32_t peak = peak_of(&g, code->node_count, &memory);
    arena_release(&memory);
    return peak + (g.invariants < most_invariants ? g.invariants : most_invariants);
}
