/* What a kernel does besides storing: it queues updates, folds, prints and fails. */
#include "emit/operation.h"
#include "jit/lowering.h"

#include <streamrt/ops_scatter.h>

static LLVMTypeRef no_result(lowering *l) {
    return jit_type(l, ir_scalar(IR_VOID));
}

/* ---- Scatter arrays ---- */

static LLVMValueRef tail_of(const lowering *l, uint32_t queue) {
    for (uint32_t i = 0; i < l->tail_count; i++)
        if (l->tails[i].queue == queue)
            return l->tails[i].variable;
    return NULL;
}

static void open_tail(const ir_node *node, void *state) {
    lowering *l = state;
    if (node->op != IR_ENQUEUE || tail_of(l, node->detail.index))
        return;
    const struct jit_tail tail = {node->detail.index, jit_bytes(l, sizeof(sk_tail))};
    ARENA_PUSH(&l->memory, l->tails, l->tail_count, tail);
    const jit_operand operands[] = {{tail.variable, IR_VOID},
                                    {jit_parameter_of(l, JIT_FRAME), IR_VOID},
                                    {jit_number(l, IR_U32, tail.queue), IR_U32}};
    jit_call_operation(l, "sk_open_tail", operands, COUNT_OF(operands), ir_scalar(IR_VOID));
}

void jit_open_tails(lowering *l) {
    ir_walk(l->source->code->body, open_tail, l);
}

void jit_close_tails(lowering *l) {
    for (uint32_t i = 0; i < l->tail_count; i++)
        jit_call_operation(l, "sk_close_tail", &(jit_operand){l->tails[i].variable, IR_VOID}, 1,
                           ir_scalar(IR_VOID));
}

/* Calls one of the functions that bitcode/operations.c makes of a macro. */
static LLVMValueRef call_macro(lowering *l, const ir_node *node, const char *verb, ir_type type,
                               LLVMValueRef first) {
    text name = {.owner = &l->memory};
    operation_put_typed(&name, l->machine, verb, type);
    return jit_call_with(l, text_string(&name), node, first);
}

LLVMValueRef jit_enqueue(lowering *l, const ir_node *node) {
    LLVMValueRef tail = tail_of(l, node->detail.index);
    if (node->operands[0]->type.lanes == 1 || node->detail.param == IR_CONST)
        return jit_call_for(l, node, tail);
    const char *verb = arena_format(&l->memory, "update_run_%s", ir_ops[node->detail.param].name);
    return call_macro(l, node, verb, node->operands[node->operand_count - 1]->type, tail);
}

LLVMValueRef jit_store_lanes(lowering *l, const ir_node *node) {
    const char *verb = arena_format(&l->memory, "store_lanes_%u_%u",
                                    8 * ir_kind_size(node->operands[0]->type.kind),
                                    8 * ir_kind_size(node->operands[2]->type.kind));
    return call_macro(l, node, verb, node->operands[1]->type, NULL);
}

/* ---- The rest ---- */

LLVMValueRef jit_fail(lowering *l, const ir_node *node) {
    enum { FACTS = 6 };
    LLVMBasicBlockRef fails = jit_new_block(l, "fail");
    LLVMBasicBlockRef passes = jit_new_block(l, "checked");
    jit_branch(l, jit_value(l, node->operands[0]), fails, passes, true);
    jit_enter(l, fails);
    LLVMValueRef arguments[2 + FACTS] = {jit_parameter_of(l, JIT_FAULT),
                                         jit_number(l, IR_U32, node->site + 1U)};
    for (uint32_t i = 0; i < FACTS; i++)
        arguments[2 + i] = jit_convert(l, jit_operand_of(l, node->operands[1 + i]), IR_I64);
    jit_call_outside(l, "sk_fail", arguments, COUNT_OF(arguments), no_result(l));
    llvm.BuildBr(l->builder, l->leave);
    jit_enter(l, passes);
    return NULL;
}

LLVMValueRef jit_fold(lowering *l, const ir_node *node) {
    const ir_type type = node->operands[0]->type;
    LLVMValueRef cell =
        jit_at(l, jit_parameter_of(l, JIT_PARTIALS), node->detail.index * sizeof(sk_cell));
    const jit_operand terms[] = {{jit_load(l, cell, type.kind, type.kind), type.kind},
                                 jit_operand_of(l, node->operands[0])};
    text name = {.owner = &l->memory};
    operation_put_typed(&name, l->machine,
                        ir_ops[l->source->kernel->folds[node->detail.index].op].name, type);
    LLVMValueRef sum = jit_call_operation(l, text_string(&name), terms, COUNT_OF(terms), type);
    jit_store(l, cell, type.kind, (jit_operand){sum, type.kind});
    return NULL;
}

LLVMValueRef jit_print(lowering *l, const ir_node *node) {
    LLVMValueRef *arguments = ARENA_ARRAY(&l->memory, LLVMValueRef, node->operand_count + 1);
    arguments[0] = llvm.BuildGlobalString(l->builder, node->detail.format, "text.format");
    for (uint32_t i = 0; i < node->operand_count; i++) {
        const jit_operand value = jit_operand_of(l, node->operands[i]);
        const ir_kind promoted = ir_is_real(value.kind)         ? IR_F64
                                 : ir_kind_size(value.kind) < 4 ? IR_I32
                                                                : value.kind;
        arguments[i + 1] = jit_convert(l, value, promoted);
    }
    LLVMTypeRef format = jit_pointer_type(l);
    LLVMTypeRef type = llvm.FunctionType(jit_type(l, ir_scalar(IR_I32)), &format, 1, true);
    llvm.BuildCall2(l->builder, type, jit_declare(l, "printf", type), arguments,
                    node->operand_count + 1, "");
    return NULL;
}

LLVMValueRef jit_invoke(lowering *l, const ir_node *node) {
    LLVMValueRef *arguments = ARENA_ARRAY(&l->memory, LLVMValueRef, node->operand_count);
    for (uint32_t i = 0; i < node->operand_count; i++)
        arguments[i] = jit_value(l, node->operands[i]);
    return jit_call_outside(l, node->detail.format, arguments, node->operand_count,
                            jit_type(l, node->type));
}
