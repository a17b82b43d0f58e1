/* A stream is a column if its declaration ends in the extent 1. */
#include "lower/columns.h"

#include "ir/arith.h"
#include "ir/pipeline.h"

typedef struct marker {
    ir_module *module;
    bool *is_called; /* by kernel */
    bool *is_column; /* by slot, of the pipeline at hand */
} marker;

static bool is_column(const marker *self, const ir_node *step, const ir_given *given) {
    if (given->kind == IR_GIVEN_STREAM || given->kind == IR_GIVEN_SHAPE_OF)
        return self->is_column[given->slot];
    const ir_node *width = step->operands[given->first + given->count - 1];
    while (width->op == IR_CONVERT && ir_is_integer(width->operands[0]->type.kind))
        width = width->operands[0];
    return ir_is_const(width) && ir_const_int(width) == 1;
}

/* Where every stream is a column, so is the domain, and nothing is broadcast. */
static bool has_wide_domain(const marker *self, const ir_step *call) {
    bool is_wide = false;
    for (uint32_t i = 0; i < ir_argument_count(call->kernel); i++) {
        const ir_role role = call->kernel->params[i].role;
        if (role != IR_ROLE_IN && role != IR_ROLE_OUT && role != IR_ROLE_INOUT)
            continue;
        if (role != IR_ROLE_IN && self->is_column[call->given[i].slot])
            return false;
        is_wide |= !self->is_column[call->given[i].slot];
    }
    return is_wide;
}

static void note_call(marker *self, const ir_step *call) {
    bool *is_called = &self->is_called[call->kernel - self->module->kernels];
    ir_param *params = (ir_param *)call->kernel->params;
    const bool is_wide = has_wide_domain(self, call);
    for (uint32_t i = 0; i < ir_argument_count(call->kernel); i++)
        params[i].is_column = params[i].role == IR_ROLE_IN && is_wide &&
                              self->is_column[call->given[i].slot] &&
                              (params[i].is_column || !*is_called);
    *is_called = true;
}

static void note_step(const ir_node *node, void *state) {
    marker *self = state;
    const ir_step *step = node->op == IR_STEP ? node->detail.step : NULL;
    if (!step)
        return;
    if (step->action == IR_DO_CALL)
        note_call(self, step);
    else if (step->action == IR_DO_NEW || step->action == IR_DO_RESHAPE ||
             step->action == IR_DO_BOX)
        self->is_column[step->given[0].slot] =
            is_column(self, node, &step->given[step->given_count - 1]);
}

void columns_mark(ir_module *module) {
    marker self = {module, ARENA_ARRAY(&module->memory, bool, module->kernel_count), NULL};
    for (uint32_t i = 0; i < module->kernel_count; i++) {
        const ir_kernel *kernel = &module->kernels[i];
        if (!kernel->pipeline)
            continue;
        self.is_column = ARENA_ARRAY(&module->memory, bool, kernel->pipeline->slot_count);
        ir_walk(kernel->body->body, note_step, &self);
    }
}
