/* Calls of the headers' functions, whose signatures their bitcode gives, and of those outside. */
#include "emit/operation.h"
#include "jit/lowering.h"

#include <string.h>

enum { MOST_OPERANDS = 8 };

const char *jit_name_of(const jit_names *names, const void *object) {
    for (uint32_t i = names->count; i-- > 0;)
        if (names->items[i].object == object)
            return names->items[i].name;
    return NULL;
}

LLVMValueRef jit_declare(lowering *l, const char *name, LLVMTypeRef type) {
    LLVMValueRef known = llvm.GetNamedFunction(l->module, name);
    return known ? known : llvm.AddFunction(l->module, name, type);
}

void jit_add_attribute(lowering *l, LLVMValueRef function, const char *name) {
    const unsigned kind = llvm.GetEnumAttributeKindForName(name, strlen(name));
    llvm.AddAttributeAtIndex(function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                             llvm.CreateEnumAttribute(l->context, kind, 0));
}

/* C would convert an integer to its parameter's size. Anything else differs only as a mask does. */
static LLVMValueRef coerce(lowering *l, jit_operand from, LLVMTypeRef to) {
    const bool of_integers = llvm.GetTypeKind(to) == LLVMIntegerTypeKind &&
                             llvm.GetTypeKind(llvm.TypeOf(from.value)) == LLVMIntegerTypeKind;
    if (of_integers)
        return llvm.BuildIntCast2(l->builder, from.value, to, ir_is_signed(from.kind), "");
    return llvm.BuildBitCast(l->builder, from.value, to, "");
}

LLVMValueRef jit_call_operation(lowering *l, const char *name, const jit_operand *operands,
                                uint32_t count, ir_type result) {
    LLVMValueRef defined = llvm.GetNamedFunction(l->operations, name);
    if (!defined || llvm.CountParams(defined) != count) {
        if (!l->problem)
            l->problem = arena_format(&l->memory, "no operation %s of %u operands", name, count);
        return result.kind == IR_VOID ? NULL : llvm.GetPoison(jit_type(l, result));
    }
    LLVMTypeRef type = llvm.GlobalGetValueType(defined);
    LLVMTypeRef parameters[MOST_OPERANDS];
    LLVMValueRef arguments[MOST_OPERANDS];
    llvm.GetParamTypes(type, parameters);
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = coerce(l, operands[i], parameters[i]);
    LLVMValueRef call =
        llvm.BuildCall2(l->builder, type, jit_declare(l, name, type), arguments, count, "");
    return result.kind == IR_VOID
               ? NULL
               : coerce(l, (jit_operand){call, result.kind}, jit_type(l, result));
}

LLVMValueRef jit_call_with(lowering *l, const char *name, const ir_node *node, LLVMValueRef first) {
    jit_operand operands[MOST_OPERANDS] = {{first, IR_VOID}};
    uint32_t count = first ? 1 : 0;
    for (uint32_t i = 0; i < node->operand_count && count < MOST_OPERANDS; i++)
        operands[count++] = jit_operand_of(l, node->operands[i]);
    return jit_call_operation(l, name, operands, count, node->type);
}

LLVMValueRef jit_call_for(lowering *l, const ir_node *node, LLVMValueRef first) {
    text name = {.owner = &l->memory};
    operation_put_name(&name, l->machine, node);
    return jit_call_with(l, text_string(&name), node, first);
}

LLVMValueRef jit_call_outside(lowering *l, const char *name, LLVMValueRef *arguments,
                              uint32_t count, LLVMTypeRef result) {
    LLVMTypeRef *parameters = ARENA_ARRAY(&l->memory, LLVMTypeRef, count);
    for (uint32_t i = 0; i < count; i++)
        parameters[i] = llvm.TypeOf(arguments[i]);
    LLVMTypeRef type = llvm.FunctionType(result, parameters, count, false);
    return llvm.BuildCall2(l->builder, type, jit_declare(l, name, type), arguments, count, "");
}
