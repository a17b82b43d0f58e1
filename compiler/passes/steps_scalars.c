/* A kernel whose value comes from an earlier reduction can work that value out itself, from where
 * the result lies. Then the host does not wait for a device between the two. */
#include "ir/rewrite.h"
#include "passes/steps.h"

#include <string.h>

enum { MOST_LEAVES = 8, DEEPEST = 12 };

typedef struct deriver {
    const ir_node *call;
    const bool *waits;
    const ir_node *leaves[MOST_LEAVES]; /* results, and values of the host: the new parameters */
    uint32_t leaf_count;
} deriver;

static const ir_element *element_of(ir_kind kind) {
    static const ir_field fields[] = {{IR_I32, 0, "", false}, {IR_U32, 0, "", false},
                                      {IR_I64, 0, "", false}, {IR_U64, 0, "", false},
                                      {IR_F32, 0, "", false}, {IR_F64, 0, "", false}};
    static const ir_element elements[] = {
        {"int", 4, 4, &fields[0], 1, 0, NULL},   {"uint", 4, 4, &fields[1], 1, 0, NULL},
        {"long", 8, 8, &fields[2], 1, 0, NULL},  {"ulong", 8, 8, &fields[3], 1, 0, NULL},
        {"float", 4, 4, &fields[4], 1, 0, NULL}, {"double", 8, 8, &fields[5], 1, 0, NULL}};
    return &elements[kind - IR_I32];
}

static bool is_leaf(const deriver *d, const ir_node *node) {
    return node->op == IR_QUERY || !d->waits[node->id];
}

static uint32_t leaf_number(const deriver *d, const ir_node *leaf) {
    uint32_t number = 0;
    while (number < d->leaf_count && d->leaves[number] != leaf)
        number++;
    return number;
}

static bool find_leaves(deriver *d, const ir_node *node, uint32_t depth) {
    if (ir_is_const(node) || leaf_number(d, node) < d->leaf_count)
        return true;
    if (is_leaf(d, node)) {
        if (d->leaf_count == MOST_LEAVES || node->type.kind == IR_BOOL)
            return false;
        d->leaves[d->leaf_count++] = node;
        return true;
    }
    for (uint32_t i = 0; i < node->operand_count; i++)
        if (depth == DEEPEST || !find_leaves(d, node->operands[i], depth + 1))
            return false;
    return true;
}

static bool is_result(const deriver *d, const ir_node *leaf) {
    return d->waits[leaf->id];
}

static ir_node *work_out(const deriver *d, ir_builder *b, const ir_node *node) {
    if (ir_is_const(node))
        return ir_const(b, node->type, node->detail.bits);
    if (!is_leaf(d, node)) {
        ir_node *operands[3];
        ir_node model = *node;
        model.operands = operands;
        for (uint32_t i = 0; i < node->operand_count; i++)
            operands[i] = work_out(d, b, node->operands[i]);
        return ir_emit(b, &model);
    }
    const uint32_t param = d->call->detail.step->given_count + leaf_number(d, node);
    if (!is_result(d, node))
        return ir_input_of(b, node->type, IR_INPUT_VALUE, param, 0);
    return ir_make(b, IR_READ, node->type,
                   (ir_detail){.param = (uint16_t)param, .index = node->detail.index},
                   IR_LIST(ir_int(b, IR_I32, 0)));
}

static bool replace_value(ir_rewriter *r, const ir_node *node) {
    const deriver *d = r->state;
    if (node->op != IR_INPUT || node->detail.kind != IR_INPUT_VALUE)
        return false;
    const ir_given *given = &d->call->detail.step->given[node->detail.param];
    const ir_node *value = d->call->operands[given->first + node->detail.index];
    return d->waits[value->id] && ir_map(r, node, work_out(d, r->b, value));
}

/* The step and its kernel gain an argument for each leaf. */
static const ir_step *derive(const deriver *d, const ir_pipeline *pipeline, arena *memory) {
    const ir_step *old = d->call->detail.step;
    const uint32_t count = old->given_count + d->leaf_count;
    ir_given *given = ARENA_ARRAY(memory, ir_given, count);
    ir_param *params = ARENA_ARRAY(memory, ir_param, count);
    memcpy(given, old->given, old->given_count * sizeof *given);
    memcpy(params, old->kernel->params, old->given_count * sizeof *params);
    for (uint32_t i = 0, at = old->given_count; i < d->leaf_count; i++, at++) {
        const ir_node *leaf = d->leaves[i];
        if (is_result(d, leaf)) {
            given[at] = leaf->detail.step->given[0];
            const ir_slot *held = &pipeline->slots[given[at].slot];
            params[at] = (ir_param){
                .name = held->name, .role = IR_ROLE_GATHER, .element = held->element, .rank = 1};
        } else {
            given[at] = (ir_given){IR_GIVEN_VALUE, 0, d->call->operand_count + i, 1,
                                   element_of(leaf->type.kind)};
            params[at] = (ir_param){.name = leaf->name ? leaf->name : "value",
                                    .role = IR_ROLE_VALUE,
                                    .element = given[at].element};
        }
    }
    ir_kernel *kernel = arena_copy(memory, old->kernel, 1, sizeof *kernel);
    kernel->params = params;
    kernel->param_count = count;
    kernel->body = ir_rewrite(old->kernel->body, replace_value, (void *)d);
    return arena_copy(memory, &(ir_step){IR_DO_CALL, kernel, given, count}, 1, sizeof(ir_step));
}

/* Integers stay with the host, which finds ranges and loops' lengths from them. */
const ir_kernel *steps_hand_on(ir_rewriter *r, const ir_node *call, const bool *waits,
                               const ir_pipeline *pipeline, arena *memory) {
    deriver d = {.call = call, .waits = waits};
    if (!call->detail.step->kernel || !fusion_takes(call->detail.step->kernel) ||
        call->detail.step->kernel->combine)
        return NULL;
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const ir_node *value = call->operands[i];
        if (waits[value->id] && !(ir_is_real(value->type.kind) && find_leaves(&d, value, 0)))
            return NULL;
    }
    const uint32_t count = call->operand_count + d.leaf_count;
    ir_node **operands = ARENA_ARRAY(&r->scratch, ir_node *, count);
    for (uint32_t i = 0; i < count; i++) {
        const ir_node *old =
            i < call->operand_count ? call->operands[i] : d.leaves[i - call->operand_count];
        operands[i] = waits[old->id] ? ir_const(r->b, old->type, 0) : ir_mapped(r, old);
    }
    const ir_step *step = derive(&d, pipeline, memory);
    ir_make(r->b, IR_STEP, call->type, (ir_detail){.step = step}, operands, count);
    return step->kernel;
}
