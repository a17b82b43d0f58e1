/* The pushes of one instance: gathering them at its end, and appending them on a CPU. */
#include "ir/rewrite.h"
#include "passes/ordered.h"

#include <stddef.h>

enum { MOST_GATHERED = 4, MOST_GATHERED_SCALARS = 32 };

/* ---- Gathering ---- */

/* Variables for the elements that wait to be pushed to one stream. */
typedef struct waiting {
    uint32_t most; /* 0 if they are not gathered */
    uint32_t fields;
    ir_node *count;
    ir_node **values;
} waiting;

/* Along any path through a region, but no more than one past the limit. */
static uint32_t most_pushes(const ir_region *region, uint32_t param) {
    uint32_t most = 0;
    IR_EACH (node, region) {
        uint32_t own = node->op == IR_PUSH && node->detail.param == param;
        for (uint32_t i = 0; node->control && i < node->control->region_count; i++) {
            const uint32_t inner = most_pushes(node->control->regions[i], param);
            own = inner && ir_is_loop(node) ? MOST_GATHERED + 1 : inner > own ? inner : own;
        }
        most = most + own > MOST_GATHERED ? MOST_GATHERED + 1 : most + own;
    }
    return most;
}

static waiting start_waiting(ir_builder *b, const ir_param *param, uint32_t most) {
    const uint32_t fields = param->element->field_count;
    if (most == 0 || most > MOST_GATHERED || most * fields > MOST_GATHERED_SCALARS)
        return (waiting){0};
    waiting list = {most, fields, ir_local(b, ir_scalar(IR_I32), 1, "pushes"),
                    ARENA_ARRAY(&b->function->memory, ir_node *, (size_t)most * fields)};
    for (uint32_t i = 0; i < most * fields; i++)
        list.values[i] = ir_local(
            b, ir_scalar(ir_value_kind(param->element->fields[i % fields].kind)), 1, param->name);
    return list;
}

/* The places after the one that is due may take the value too, which spares the last a test. */
static bool wait(ir_rewriter *r, const ir_node *node) {
    const waiting *list =
        node->op == IR_PUSH ? (const waiting *)r->state + node->detail.param : NULL;
    if (!list || !list->most)
        return false;
    ir_builder *b = r->b;
    ir_node *count = ir_get(b, list->count);
    for (uint32_t i = 0; i < list->most * list->fields; i++) {
        const uint32_t place = i / list->fields;
        ir_node *value = ir_mapped(r, node->operands[1 + i % list->fields]);
        if (place + 1 < list->most)
            value = ir_select(b, ir_with_int(b, IR_LE, count, place), value,
                              ir_get(b, list->values[i]));
        ir_set(b, list->values[i], value);
    }
    ir_set(b, list->count, ir_with_int(b, IR_ADD, count, 1));
    return true;
}

static void push_all(ir_builder *b, const waiting *list, uint32_t param) {
    const uint32_t count = list->most * list->fields;
    ir_node **operands = ARENA_ARRAY(&b->function->memory, ir_node *, 1 + count);
    operands[0] = ir_get(b, list->count);
    for (uint32_t i = 0; i < count; i++)
        operands[1 + i] = ir_get(b, list->values[i]);
    ir_make(b, IR_PUSH, ir_scalar(IR_VOID),
            (ir_detail){.kind = IR_GATHERED, .param = (uint16_t)param}, operands, 1 + count);
}

ir_function *pass_gather_pushes(const ir_function *source, const ir_kernel *kernel) {
    ir_builder b = ir_builder_start(source->name, true);
    waiting *lists = ARENA_ARRAY(&b.function->memory, waiting, kernel->param_count);
    for (uint32_t i = 0; i < kernel->param_count; i++)
        if (kernel->params[i].role == IR_ROLE_VOUT)
            lists[i] = start_waiting(&b, &kernel->params[i], most_pushes(source->body, i));
    ir_inline(&b, source, NULL, wait, lists);
    for (uint32_t i = 0; i < kernel->param_count; i++)
        if (lists[i].most)
            push_all(&b, &lists[i], i);
    return ir_builder_finish(&b, NULL, 0);
}

/* ---- One instance at a time ---- */

ir_node *pushes_counter(ir_builder *b, uint32_t param) {
    return ir_input_of(b, (ir_type){IR_I64, 1, IR_DESTINATION}, IR_INPUT_DATA, param + 1, 0);
}

/* All the elements are written, and only the count depends on the data, so nothing branches.
 * But the SPU would need a transfer for each element that it wrote in vain. */
static bool append(ir_rewriter *r, const ir_node *node) {
    if (node->op != IR_PUSH)
        return false;
    ir_builder *b = r->b;
    const arrays *known = r->state;
    const bool is_exact = known->machine == &targets[TARGET_SPU];
    const uint32_t param = node->detail.param;
    const uint32_t fields = known->kernel->params[param].element->field_count;
    ir_node **operands = ir_mapped_list(r, node->operands, node->operand_count);
    ir_node *counter = pushes_counter(b, param);
    ir_node *count = ir_make(b, IR_LOAD, ir_scalar(IR_I64), IR_NO_DETAIL, IR_LIST(counter));
    ir_node *zero = ir_int(b, IR_I64, 0);
    for (uint32_t first = 1; first < node->operand_count; first += fields) {
        ir_node *place = ir_exact(b, IR_ADD, count, ir_int(b, IR_I64, (first - 1) / fields));
        if (is_exact)
            ir_open_if(b,
                       ir_binary(b, IR_LT, ir_int(b, IR_I32, (first - 1) / fields), operands[0]));
        ir_make(b, IR_WRITE_AT, ir_scalar(IR_VOID), (ir_detail){.param = (uint16_t)param},
                ir_join(b, IR_LIST(place, zero, zero, zero), operands + first, fields),
                IR_AXES + fields);
        if (is_exact)
            ir_close(b, NULL, 0);
    }
    count = ir_exact(b, IR_ADD, count, ir_convert(b, IR_I64, operands[0]));
    ir_make(b, IR_STORE, ir_scalar(IR_VOID), IR_NO_DETAIL, IR_LIST(counter, count));
    if (node->detail.kind == IR_GATHERED)
        return true;
    ir_open_if(b, ir_binary(b, IR_EQ, count, ir_launch_input(b, IR_INPUT_EXTENT, param, 0)));
    ir_make(b, IR_INVOKE, ir_scalar(IR_VOID), (ir_detail){.format = "sk_drain"}, IR_LIST(counter));
    ir_close(b, NULL, 0);
    return true;
}

ir_function *pass_push_singly(const ir_function *source, const arrays *known) {
    return ir_rewrite(source, append, (void *)known);
}
