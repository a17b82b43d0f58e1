/* What is rare enough to be done one instance at a time: failing, printing and rare calls. */
#include "passes/tile.h"
#include "passes/wide.h"

#include <stddef.h>

/* The node's operands for one instance, from number `skip` on. */
static ir_node **operands_at(vectorizer *v, const ir_node *node, uint32_t skip, uint32_t first,
                             ir_node *lane) {
    ir_node **operands = ARENA_ARRAY(&v->memory, ir_node *, node->operand_count);
    for (uint32_t i = skip; i < node->operand_count; i++)
        operands[i] = wide_extract(v, wide_of(v, node->operands[i]), first, lane);
    return operands;
}

static void emit_with(vectorizer *v, const ir_node *node, ir_node **operands) {
    ir_node model = *node;
    model.operands = operands;
    ir_emit(v->b, &model);
}

static void fail_at(vectorizer *v, const ir_node *node, ir_node *bad, uint32_t first,
                    ir_node *lane) {
    ir_node **operands = operands_at(v, node, 1, first, lane);
    operands[0] = bad;
    emit_with(v, node, operands);
}

/* The most lanes that lie within one part of each value. */
static uint32_t common_lanes(const vectorizer *v, ir_node *const *old, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const wide value = wide_varies(v, old[i]) ? v->values[old[i]->id] : wide_uniform(old[i]);
        if (value.parts && value.parts[0]->type.lanes < v->lanes)
            return v->lanes / 2;
    }
    return v->lanes;
}

void wide_fail(vectorizer *v, const ir_node *node) {
    ir_builder *b = v->b;
    const wide condition = wide_of(v, node->operands[0]);
    if (condition.base && wide_all_active(v)) {
        fail_at(v, node, condition.base, 0, ir_int(b, IR_I32, 0));
        return;
    }
    const wide bad = condition.base ? v->mask : wide_binary(v, IR_AND, v->mask, condition);
    ir_open_if(b, condition.base ? condition.base : wide_any(v, bad))->detail.kind = IR_FENCE;
    const uint32_t lanes = common_lanes(v, node->operands, node->operand_count);
    ir_node **parts = wide_parts(v, bad, lanes);
    for (uint32_t i = 0; i < wide_count(v, lanes); i++) {
        const bool last = i + 1 == wide_count(v, lanes);
        if (!last)
            ir_open_if(b, ir_unary(b, IR_ANY, parts[i]));
        fail_at(v, node, ir_bool(b, true), i * lanes,
                ir_make(b, IR_FIRST, ir_scalar(IR_I32), IR_NO_DETAIL, IR_LIST(parts[i])));
        if (!last)
            ir_close(b, NULL, 0);
    }
    ir_close(b, NULL, 0);
}

static void insert(vectorizer *v, wide_variable variable, uint32_t first, ir_node *lane,
                   ir_node *value) {
    ir_builder *b = v->b;
    const ir_type type = variable.locals[0]->type;
    const ir_type counting = ir_with_kind(type, type.lanes == v->lanes ? IR_I32 : IR_I64);
    ir_node *local = variable.locals[first / type.lanes];
    ir_node *number =
        ir_convert(b, counting.kind, ir_with_int(b, IR_ADD, lane, first % type.lanes));
    ir_node *here = ir_binary(b, IR_EQ, ir_make(b, IR_LANES, counting, IR_NO_DETAIL, NULL, 0),
                              ir_make(b, IR_SPLAT, counting, IR_NO_DETAIL, IR_LIST(number)));
    ir_node *splat = ir_make(b, IR_SPLAT, type, IR_NO_DETAIL, IR_LIST(value));
    ir_set(b, local, ir_select(b, here, splat, ir_get(b, local)));
}

void wide_each_lane(vectorizer *v, const ir_node *node) {
    ir_builder *b = v->b;
    const uint32_t count = node->control ? node->control->result_count : 0;
    wide_variable *results = ARENA_ARRAY(&v->memory, wide_variable, count);
    uint32_t lanes = common_lanes(v, node->operands, node->operand_count);
    for (uint32_t i = 0; i < count; i++) {
        results[i] = wide_declare(v, node->control->results[i]->type.kind, true, NULL);
        lanes = results[i].locals[0]->type.lanes < lanes ? v->lanes / 2 : lanes;
    }
    const wide active = {.parts = wide_parts(v, v->mask, lanes)};
    for (uint32_t first = 0; first < v->width; first += lanes) {
        ir_node *lane =
            tile_open_loop(b, ir_int(b, IR_I32, 0), ir_int(b, IR_I32, lanes), 1, "lane");
        ir_open_if(b, wide_extract(v, active, first, lane))->detail.kind = IR_FENCE;
        ir_node **operands = operands_at(v, node, 0, first, lane);
        if (node->op != IR_CALL) {
            emit_with(v, node, operands);
        } else {
            const ir_node *call = ir_call(b, node->detail.callee, operands, node->operand_count);
            for (uint32_t i = 0; i < count; i++)
                insert(v, results[i], first, lane, call->control->results[i]);
        }
        ir_close(b, NULL, 0);
        ir_close(b, NULL, 0);
    }
    for (uint32_t i = 0; i < count; i++)
        wide_map(v, node->control->results[i], wide_get(v, results[i]));
}
