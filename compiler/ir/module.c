/* Modules: their lifetime, and where their folds start. */
#include "ir/module.h"

#include "ir/arith.h"

#include <math.h>

static uint64_t extreme_start(ir_op op, ir_kind kind) {
    if (ir_is_real(kind)) /* the SPU takes these bits for numbers beyond all others */
        return ir_bits_of_real(kind, op == IR_MIN ? NAN : -NAN);
    const bool is_signed = ir_is_signed(kind) || kind == IR_I8 || kind == IR_I16;
    const uint64_t largest = UINT64_MAX >> (64 - 8 * ir_kind_size(kind) + (is_signed ? 1 : 0));
    const uint64_t smallest = is_signed ? ~largest : 0;
    return ir_bits_of_int(ir_value_kind(kind), (int64_t)(op == IR_MIN ? largest : smallest));
}

uint64_t ir_fold_start(ir_op op, ir_kind kind) {
    if (op == IR_MIN || op == IR_MAX)
        return extreme_start(op, kind);
    return ir_bits_of_int(ir_value_kind(kind), op == IR_MUL ? 1 : op == IR_AND ? -1 : 0);
}

bool ir_kernel_pushes(const ir_kernel *kernel) {
    for (uint32_t i = 0; i < kernel->param_count; i++)
        if (kernel->params[i].role == IR_ROLE_VOUT)
            return true;
    return false;
}

uint64_t ir_update_identity(ir_op op, ir_kind kind) {
    return op == IR_ADD && ir_is_real(kind) ? ir_bits_of_real(kind, -0.0) : ir_fold_start(op, kind);
}

uint32_t ir_argument_count(const ir_kernel *kernel) {
    uint32_t count = kernel->param_count;
    while (count > 0 && kernel->params[count - 1].hidden)
        count--;
    return count;
}

ir_param ir_scalar_param(arena *memory, const char *name, ir_role role, ir_kind kind) {
    const ir_field field = {.kind = kind, .suffix = ""};
    const ir_element element = {.name = ir_kind_name(kind),
                                .size = ir_kind_size(kind),
                                .alignment = ir_kind_size(kind),
                                .fields = arena_copy(memory, &field, 1, sizeof field),
                                .field_count = 1};
    return (ir_param){
        .name = name, .role = role, .element = arena_copy(memory, &element, 1, sizeof element)};
}

void ir_module_release(ir_module *module) {
    for (uint32_t i = 0; i < module->kernel_count; i++) {
        ir_function_free(module->kernels[i].body);
        ir_function_free(module->kernels[i].combine);
    }
    for (uint32_t i = 0; i < module->function_count; i++)
        ir_function_free(module->functions[i]);
    arena_release(&module->memory);
    *module = (ir_module){0};
}
