/* The analysis behind staging. */
#include "passes/reuse.h"

#include "ir/rewrite.h"
#include "passes/weight.h"

#include <stddef.h>

enum { TALLEST = 64 };

typedef struct finder {
    arena memory;
    const ir_node *loop;
    const depend_set *sets;
    depend_set along;
    uint8_t *height; /* by id: of the pure expression that a value is, or 0 if it is none */
    reuse found;
} finder;

static uint8_t height_of(const finder *f, const ir_node *node) {
    return ir_is_const(node) ? 1 : f->height[node->id];
}

static void measure(const ir_node *node, void *state) {
    finder *f = state;
    uint8_t tallest = 0;
    for (uint32_t i = 0; i < node->operand_count; i++) {
        const uint8_t height = height_of(f, node->operands[i]);
        if (!height)
            return;
        tallest = height > tallest ? height : tallest;
    }
    if (!ir_is_pure(node) || tallest >= TALLEST)
        return;
    f->height[node->id] = (uint8_t)(tallest + 1);
    for (uint32_t i = 0; node->control && i < node->control->result_count; i++)
        f->height[node->control->results[i]->id] = f->height[node->id];
}

static finder start(const ir_function *kernel, const ir_node *loop, const depend_set *sets) {
    finder f = {.loop = loop, .sets = sets};
    f.height = ARENA_ARRAY(&f.memory, uint8_t, kernel->node_count);
    f.height[ir_body(loop)->arguments[0]->id] = 1;
    ir_walk(kernel->body, measure, &f);
    return f;
}

bool reuse_can_block(const ir_function *kernel, const ir_node *loop, const depend_set *sets) {
    if (!loop || loop->op != IR_FOR || loop->region != kernel->body || loop->detail.index != 1 ||
        loop->operands[0]->type.kind != IR_I32 || ir_exit_count(loop) ||
        (sets[loop->id] & (DEPEND_X | DEPEND_Y)))
        return false;
    finder f = start(kernel, loop, sets);
    const bool pure = height_of(&f, loop->operands[0]) && height_of(&f, loop->operands[1]);
    arena_release(&f.memory);
    return pure;
}

static bool is_shared(const finder *f, const ir_node *node) {
    const depend_set wanted = f->along | depend_loop(f->loop) | DEPEND_DATA;
    return height_of(f, node) && node->type.kind != IR_BOOL &&
           (f->sets[node->id] & (wanted | DEPEND_X | DEPEND_Y)) == wanted;
}

static void note(finder *f, const ir_node *value) {
    reuse *found = &f->found;
    for (uint32_t i = 0; i < found->count; i++)
        if (found->values[i] == value)
            return;
    if (is_shared(f, value) && found->count < REUSE_MOST_VALUES)
        found->values[found->count++] = value;
}

static void note_operands(const ir_node *node, void *state) {
    finder *f = state;
    /* A negation is free where it is used, in a fused multiply-add. */
    const bool passes_on = is_shared(f, node) && node->op != IR_NEG;
    for (uint32_t i = 0; !passes_on && i < node->operand_count; i++)
        if (node->operands[i]->op != IR_NEG)
            note(f, node->operands[i]);
}

reuse reuse_find(const ir_function *kernel, const ir_node *loop, const depend_set *sets,
                 depend_set along) {
    finder f = start(kernel, loop, sets);
    f.along = along;
    ir_walk(ir_body(loop), note_operands, &f);
    arena_release(&f.memory);
    return f.found;
}

static bool resists_blocking(const ir_node *node) {
    for (uint32_t i = 0; ir_is_loop(node) && i < node->control->result_count; i++)
        if (node->control->results[i]->type.kind == IR_BOOL && !node->region->owner)
            return true;
    return node->op == IR_LOCAL || node->op == IR_PRINT || ir_is_put(node);
}

const ir_node *reuse_loop(const ir_function *kernel, const depend_set *sets, depend_set along,
                          reuse *found) {
    const ir_node *heaviest = NULL;
    uint32_t most = 0;
    IR_EACH (node, kernel->body) {
        const uint32_t weight = ir_is_loop(node) ? weight_of_region(ir_body(node)) : 0;
        heaviest = weight > most ? node : heaviest;
        most = weight > most ? weight : most;
    }
    if (!reuse_can_block(kernel, heaviest, sets) || ir_contains(kernel->body, resists_blocking))
        return NULL;
    *found = reuse_find(kernel, heaviest, sets, along);
    return found->count ? heaviest : NULL;
}

static void build(ir_rewriter *r, const ir_node *node, ir_node *const *position) {
    if (ir_mapped(r, node))
        return;
    for (uint32_t i = 0; i < node->operand_count; i++)
        build(r, node->operands[i], position);
    if (node->op == IR_POSITION)
        ir_map(r, node, position[node->detail.index]);
    else if (node->op != IR_RESULT)
        ir_rewrite_node(r, node);
}

void reuse_build(ir_builder *b, const ir_function *kernel, const ir_node *loop,
                 const ir_node *const *values, uint32_t count, ir_node *const *position,
                 ir_node *counter, ir_node **built) {
    ir_rewriter r = ir_rewriter_start(b, kernel, NULL, NULL);
    r.map[ir_body(loop)->arguments[0]->id] = counter;
    for (uint32_t i = 0; i < count; i++) {
        build(&r, values[i], position);
        built[i] = ir_mapped(&r, values[i]);
    }
    ir_rewriter_end(&r);
}
