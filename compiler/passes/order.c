/* Orders straight code so that few values are alive at once: what the first effect needs comes
 * first, and arithmetic runs as soon as its operands are there. In a tile of a stencil, each read
 * is then used by all the rows that want it before the next is made. */
#include "ir/rewrite.h"
#include "passes/passes.h"

#include <stddef.h>

typedef struct node_list {
    const ir_node **nodes;
    uint32_t count;
} node_list;

typedef struct orderer {
    arena memory;
    node_list *users;  /* by id */
    uint32_t *waiting; /* by id: how many of its operands are still to be made */
    node_list *needs;  /* by the number of an effect: what no earlier one needs, and itself */
    uint32_t effect_count;
    bool *made;
} orderer;

static const ir_node *maker_of(const ir_node *value) {
    return value->op == IR_RESULT ? value->operands[0] : value;
}

static void push(orderer *o, node_list *list, const ir_node *node) {
    ARENA_PUSH(&o->memory, list->nodes, list->count, node);
}

/* An input may be an output too, so streams are read before anything is written. */
static bool reads_stream(const ir_node *node) {
    return node->op == IR_READ && node->operands[0]->type.kind == IR_I64;
}

static void find_needs(orderer *o, const ir_function *source) {
    node_list all = {0};
    uint32_t *need = ARENA_ARRAY(&o->memory, uint32_t, source->node_count);
    IR_EACH (node, source->body) {
        push(o, &all, node);
        need[node->id] = reads_stream(node) ? 0 : ir_is_pure(node) ? UINT32_MAX : o->effect_count++;
    }
    for (uint32_t i = all.count; i-- > 0;) {
        const ir_node *node = all.nodes[i];
        for (uint32_t j = 0; j < node->operand_count; j++) {
            const ir_node *maker = maker_of(node->operands[j]);
            if (ir_is_const(maker))
                continue;
            need[maker->id] = need[node->id] < need[maker->id] ? need[node->id] : need[maker->id];
            o->waiting[node->id]++;
            push(o, &o->users[maker->id], node);
        }
    }
    o->needs = ARENA_ARRAY(&o->memory, node_list, o->effect_count);
    IR_EACH (node, source->body)
        if (need[node->id] != UINT32_MAX)
            push(o, &o->needs[need[node->id]], node);
}

static void make(orderer *o, ir_rewriter *r, const ir_node *first, node_list *ready) {
    ready->count = 0;
    push(o, ready, first);
    for (uint32_t next = 0; next < ready->count; next++) {
        const ir_node *node = ready->nodes[next];
        const node_list *users = &o->users[node->id];
        o->made[node->id] = true;
        ir_rewrite_node(r, node);
        for (uint32_t i = users->count; i-- > 0;)
            if (--o->waiting[users->nodes[i]->id] == 0 &&
                ir_class_of(users->nodes[i]) == IR_CLASS_ARITHMETIC)
                push(o, ready, users->nodes[i]);
    }
}

/* A gather waits until something needs it. */
static void make_in_turn(orderer *o, ir_rewriter *r, const ir_node *node, node_list *ready) {
    for (uint32_t i = 0; i < node->operand_count; i++)
        if (node->operands[i]->op == IR_READ && !o->made[node->operands[i]->id])
            make_in_turn(o, r, node->operands[i], ready);
    if (!o->made[node->id])
        make(o, r, node, ready);
}

static bool is_control(const ir_node *node) {
    return ir_class_of(node) == IR_CLASS_CONTROL;
}

ir_function *pass_order(const ir_function *source) {
    if (ir_contains(source->body, is_control))
        return ir_rewrite(source, NULL, NULL);
    orderer o = {0};
    o.users = ARENA_ARRAY(&o.memory, node_list, source->node_count);
    o.waiting = ARENA_ARRAY(&o.memory, uint32_t, source->node_count);
    o.made = ARENA_ARRAY(&o.memory, bool, source->node_count);
    find_needs(&o, source);
    ir_builder b = ir_builder_start(source->name, true);
    ir_rewriter r = ir_rewriter_start(&b, source, NULL, NULL);
    node_list ready = {ARENA_ARRAY(&o.memory, const ir_node *, 4), 0};
    for (uint32_t effect = 0; effect < o.effect_count; effect++)
        for (uint32_t i = 0; i < o.needs[effect].count; i++)
            if (o.needs[effect].nodes[i]->op != IR_READ || reads_stream(o.needs[effect].nodes[i]))
                make_in_turn(&o, &r, o.needs[effect].nodes[i], &ready);
    ir_rewriter_end(&r);
    arena_release(&o.memory);
    return ir_builder_finish(&b, NULL, 0);
}
