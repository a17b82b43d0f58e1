/* A pipeline's steps, as calls of the runtime through the functions of symbols.c, which take each
 * shape by its address. */
#include "ir/pipeline.h"
#include "jit/lowering.h"
#include "passes/launch.h"

#include <streamrt/pipeline.h>

enum { MOST_ARGUMENTS = 6 };

static LLVMValueRef slot_of(lowering *l, uint32_t slot) {
    LLVMValueRef arguments[] = {jit_parameter_of(l, JIT_RUN), jit_number(l, IR_U32, slot)};
    return jit_call_outside(l, "sk_run_slot", arguments, COUNT_OF(arguments), jit_pointer_type(l));
}

static LLVMValueRef zeros(lowering *l, size_t size) {
    LLVMValueRef bytes = jit_bytes(l, size);
    llvm.BuildMemSet(l->builder, bytes, jit_number(l, IR_U8, 0), jit_number(l, IR_I64, size), 1);
    return bytes;
}

static LLVMValueRef value_of(lowering *l, const ir_element *element, ir_node *const *fields) {
    LLVMValueRef value = zeros(l, element->size);
    for (uint32_t i = 0; i < element->field_count; i++)
        jit_store(l, jit_at(l, value, element->fields[i].offset), element->fields[i].kind,
                  jit_operand_of(l, fields[i]));
    return value;
}

static LLVMValueRef shape_of(lowering *l, const ir_given *given, ir_node *const *extents) {
    LLVMValueRef shape = zeros(l, sizeof(sk_shape));
    if (given->kind == IR_GIVEN_SHAPE_OF) {
        LLVMValueRef arguments[] = {shape, slot_of(l, given->slot)};
        jit_call_outside(l, "sk_step_shape", arguments, COUNT_OF(arguments),
                         jit_type(l, ir_scalar(IR_VOID)));
        return shape;
    }
    jit_store(l, jit_at(l, shape, offsetof(sk_shape, rank)), IR_I32,
              (jit_operand){jit_number(l, IR_I32, given->count), IR_I32});
    for (uint32_t i = 0; i < given->count; i++)
        jit_store(l, jit_at(l, shape, offsetof(sk_shape, extent) + i * sizeof(size_t)), IR_U64,
                  jit_operand_of(l, extents[i]));
    return shape;
}

/* Whatever a step is given, it gets a pointer. */
static LLVMValueRef pointer_to(lowering *l, const ir_node *node, const ir_given *given) {
    if (given->kind == IR_GIVEN_STREAM)
        return slot_of(l, given->slot);
    return given->kind == IR_GIVEN_VALUE
               ? value_of(l, given->element, node->operands + given->first)
               : shape_of(l, given, node->operands + given->first);
}

/* Ends the function if the step fails. */
static void take_step(lowering *l, const ir_node *node, const LLVMValueRef *given, uint32_t count) {
    LLVMValueRef arguments[MOST_ARGUMENTS] = {
        jit_parameter_of(l, JIT_RUN), jit_number(l, IR_U32, print_number_step(&l->places, node))};
    for (uint32_t i = 0; i < count; i++)
        arguments[2 + i] = given[i];
    const char *name =
        arena_format(&l->memory, "sk_step_%s", ir_action_name(node->detail.step->action));
    LLVMValueRef done =
        jit_call_outside(l, name, arguments, 2 + count, jit_type(l, ir_scalar(IR_BOOL)));
    LLVMBasicBlockRef next = jit_new_block(l, "next");
    jit_branch(l, done, next, l->leave, false);
    jit_enter(l, next);
}

static LLVMValueRef descriptor(lowering *l, const ir_kernel *kernel) {
    const char *name = jit_name_of(l->names, kernel);
    LLVMValueRef known = llvm.GetNamedGlobal(l->module, name);
    return known ? known : llvm.AddGlobal(l->module, jit_type(l, ir_scalar(IR_U8)), name);
}

LLVMValueRef jit_step(lowering *l, const ir_node *node) {
    const ir_step *step = node->detail.step;
    LLVMValueRef *given = ARENA_ARRAY(&l->memory, LLVMValueRef, step->given_count);
    for (uint32_t i = 0; i < step->given_count; i++)
        given[i] = pointer_to(l, node, &step->given[i]);
    if (!step->kernel) {
        take_step(l, node, given, step->given_count);
        return NULL;
    }
    LLVMValueRef list = jit_bytes(l, step->given_count * sizeof(void *));
    for (uint32_t i = 0; i < step->given_count; i++)
        llvm.BuildStore(l->builder, given[i], jit_at(l, list, i * sizeof(void *)));
    take_step(l, node, (LLVMValueRef[]){descriptor(l, step->kernel), list}, 2);
    return NULL;
}

LLVMValueRef jit_query(lowering *l, const ir_node *node) {
    const ir_step *step = node->detail.step;
    const uint32_t slot = step->given[0].slot;
    LLVMValueRef answer = jit_bytes(l, sizeof(int64_t));
    if (step->action == IR_ASK_EXTENT) {
        LLVMValueRef axis = jit_number(l, IR_I32, node->detail.index);
        take_step(l, node, (LLVMValueRef[]){slot_of(l, slot), axis, answer}, 3);
        return jit_load(l, answer, IR_I64, node->type.kind);
    }
    const ir_field *field =
        &l->source->kernel->pipeline->slots[slot].element->fields[node->detail.index];
    const LLVMValueRef given[] = {slot_of(l, slot), jit_number(l, IR_U64, field->offset),
                                  jit_number(l, IR_U64, ir_kind_size(field->kind)), answer};
    take_step(l, node, given, COUNT_OF(given));
    return jit_load(l, answer, field->kind, node->type.kind);
}

void jit_add_reach(lowering *l) {
    static const ir_kind kinds[LAUNCH_SPAN_SIZE] = {IR_U32, IR_U32, IR_U32, IR_I64, IR_I64};
    const ir_region *body = l->source->code->body;
    for (uint32_t first = 0; first < body->yield_count; first += LAUNCH_SPAN_SIZE) {
        LLVMValueRef arguments[2 + LAUNCH_SPAN_SIZE] = {jit_parameter_of(l, JIT_FRAME),
                                                        jit_parameter_of(l, JIT_REACH)};
        for (uint32_t i = 0; i < LAUNCH_SPAN_SIZE; i++)
            arguments[2 + i] = jit_convert(l, jit_operand_of(l, body->yields[first + i]), kinds[i]);
        jit_call_outside(l, "sk_reach_add", arguments, COUNT_OF(arguments),
                         jit_type(l, ir_scalar(IR_VOID)));
    }
}
