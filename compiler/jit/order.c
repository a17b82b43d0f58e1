/* Keeps vector work where the schedule put it. LLVM would sink a value past each branch that comes
 * before its first use, and so undo an order that was chosen to spare registers and hide latency.
 */
#include "jit/lowering.h"

#include <string.h>

#ifdef __x86_64__
static const char in_register[] = "v";
#else
static const char in_register[] = "w";
#endif

/* Empty assembly that reads the value, and may not move. */
static void pin(lowering *l, LLVMValueRef value) {
    LLVMTypeRef parameter = llvm.TypeOf(value);
    LLVMTypeRef type = llvm.FunctionType(jit_type(l, ir_scalar(IR_VOID)), &parameter, 1, false);
    LLVMValueRef nothing = llvm.GetInlineAsm(type, "", 0, in_register, strlen(in_register), true,
                                             false, LLVMInlineAsmDialectATT, false);
    llvm.BuildCall2(l->builder, type, nothing, &value, 1, "");
}

bool jit_may_branch(const ir_node *node) {
    return ir_class_of(node) == IR_CLASS_CONTROL || node->op == IR_FAIL || node->op == IR_EXIT ||
           node->op == IR_ENQUEUE || node->op == IR_STORE_LANES ||
           (node->op == IR_STORE && node->detail.kind == IR_PAST_CACHE_IF_ALIGNED);
}

static bool is_waiting(const lowering *l, const ir_node *node) {
    LLVMValueRef value = l->values[node->id];
    return node->type.lanes > 1 && node->type.kind != IR_BOOL && node->op != IR_SPLAT &&
           node->op != IR_LOCAL && node->type.space == IR_VALUE && value &&
           llvm.IsAInstruction(value) && !llvm.GetFirstUse(value);
}

void jit_keep_order(lowering *l, const ir_node *first, const ir_node *branch, LLVMValueRef before) {
    uint32_t waiting = 0;
    for (const ir_node *node = first; node != branch; node = node->next)
        waiting += is_waiting(l, node);
    /* So many would be spilled, and are better made where they are used. */
    if (!before || waiting > l->machine->registers)
        return;
    LLVMBasicBlockRef here = llvm.GetInsertBlock(l->builder);
    llvm.PositionBuilderBefore(l->builder, llvm.GetNextInstruction(before));
    for (const ir_node *node = first; node != branch; node = node->next)
        if (is_waiting(l, node))
            pin(l, l->values[node->id]);
    llvm.PositionBuilderAtEnd(l->builder, here);
}
