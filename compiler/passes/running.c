/* Each fold becomes an update of an inout stream, which the runtime points at its scratch. */
#include "passes/running.h"

#include "ir/rewrite.h"
#include "passes/accumulate.h"

#include <string.h>

/* The runtime goes through the domain in an order of its own, which only these roles allow. */
static bool has_use_for_it(const plan *shared) {
    bool to_stream = false;
    for (uint32_t i = 0; i < shared->kernel->param_count; i++) {
        const ir_role role = shared->kernel->params[i].role;
        to_stream |= role == IR_ROLE_REDUCE_STREAM;
        if (role != IR_ROLE_VALUE && role != IR_ROLE_IN && role != IR_ROLE_OUT &&
            role != IR_ROLE_INOUT && role != IR_ROLE_GATHER && role != IR_ROLE_REDUCE_STREAM &&
            role != IR_ROLE_REDUCE && role != IR_ROLE_DOMAIN)
            return false;
    }
    return to_stream && shared->kernel->fold_count && !shared->traits.writes_terms;
}

static const ir_field *field_of(const ir_kernel *kernel, const ir_fold *fold) {
    return &kernel->params[fold->param].element->fields[fold->field];
}

static const ir_kernel *with_running_values(const ir_kernel *kernel, arena *memory) {
    ir_kernel *map = arena_copy(memory, kernel, 1, sizeof *kernel);
    map->name = arena_format(memory, "%s_running", kernel->name);
    map->param_count += kernel->fold_count + 1;
    map->fold_count = 0;
    ir_param *params = ARENA_ARRAY(memory, ir_param, map->param_count);
    map->params = memcpy(params, kernel->params, kernel->param_count * sizeof *params);
    for (uint32_t i = 0; i < kernel->fold_count; i++) {
        const ir_field *field = field_of(kernel, &kernel->folds[i]);
        const char *name = arena_format(memory, "%s%s_so_far",
                                        kernel->params[kernel->folds[i].param].name, field->suffix);
        params[kernel->param_count + i] =
            ir_scalar_param(memory, name, IR_ROLE_INOUT, ir_value_kind(field->kind));
    }
    params[map->param_count - 1] = ir_scalar_param(memory, "fresh", IR_ROLE_VALUE, IR_I32);
    return map;
}

static bool visit(ir_rewriter *r, const ir_node *node) {
    if (node->op != IR_FOLD)
        return false;
    const ir_kernel *kernel = r->state;
    ir_builder *b = r->b;
    const ir_fold *fold = &kernel->folds[node->detail.index];
    const ir_detail values = {.param = (uint16_t)(kernel->param_count + node->detail.index)};
    ir_node *term = ir_mapped(r, node->operands[0]);
    ir_node *fresh = ir_input_of(b, ir_scalar(IR_I32), IR_INPUT_VALUE,
                                 kernel->param_count + kernel->fold_count, 0);
    ir_node *so_far =
        ir_select(b, ir_with_int(b, IR_NE, fresh, 0),
                  ir_const(b, term->type, ir_fold_start(fold->op, field_of(kernel, fold)->kind)),
                  ir_make(b, IR_READ, term->type, values, NULL, 0));
    ir_make(b, IR_WRITE, node->type, values, IR_LIST(accumulate(b, fold->op, so_far, term)));
    return true;
}

plan running_plan(planner *p, const plan *shared) {
    if (!has_use_for_it(shared) || shared->scatters.writes)
        return (plan){0};
    plan map = {.kernel = with_running_values(shared->kernel, p->memory),
                .traits = shared->traits,
                .drops_checks = shared->drops_checks,
                .is_running = true};
    bool *near = ARENA_ARRAY(p->memory, bool, map.kernel->param_count);
    map.near = memcpy(near, shared->near, shared->kernel->param_count * sizeof *near);
    void *kernel = (void *)shared->kernel;
    plan_replace(p, &map.general, ir_rewrite(shared->general, visit, kernel), "running_plan");
    plan_replace(p, &map.interior, ir_rewrite(shared->interior, visit, kernel), "running_plan");
    return map;
}
