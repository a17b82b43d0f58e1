/* Whole functions: their heads for each role, and how they end. */
#include "jit/lowering.h"

#include "base/rescue.h"

#include <string.h>

enum { MOST_PARAMETERS = 4 };

/* As streamrt/module.h and pipeline.h declare them. Every parameter is a pointer. */
static const struct {
    ir_kind result;
    uint32_t count;
    jit_parameter parameters[MOST_PARAMETERS];
} heads[] = {[FUNCTION_BOX] = {IR_VOID, 4, {JIT_FRAME, JIT_BOX, JIT_PARTIALS, JIT_FAULT}},
             [FUNCTION_CHECK] = {IR_VOID, 2, {JIT_FRAME, JIT_FAULT}},
             [FUNCTION_FITS] = {IR_U8, 2, {JIT_FRAME, JIT_BOX}},
             [FUNCTION_COST] = {IR_F32, 1, {JIT_FRAME}},
             [FUNCTION_REACH] = {IR_VOID, 3, {JIT_FRAME, JIT_BOX, JIT_REACH}},
             [FUNCTION_STEPS] = {IR_VOID, 3, {JIT_FRAME, JIT_RUN, JIT_FAULT}}};

LLVMValueRef jit_parameter_of(const lowering *l, jit_parameter which) {
    unsigned index = 0;
    while (index + 1 < heads[l->source->role].count &&
           heads[l->source->role].parameters[index] != which)
        index++;
    return llvm.GetParam(l->function, index);
}

/* ---- Rare functions, which give all their results as one struct ---- */

static LLVMTypeRef *types_of(lowering *l, ir_node *const *nodes, uint32_t count) {
    LLVMTypeRef *types = ARENA_ARRAY(&l->memory, LLVMTypeRef, count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = jit_type(l, nodes[i]->type);
    return types;
}

static LLVMValueRef *values_of(lowering *l, ir_node *const *nodes, uint32_t count) {
    LLVMValueRef *values = ARENA_ARRAY(&l->memory, LLVMValueRef, count);
    for (uint32_t i = 0; i < count; i++)
        values[i] = jit_value(l, nodes[i]);
    return values;
}

static LLVMTypeRef results_of(lowering *l, const ir_region *body) {
    return llvm.StructTypeInContext(l->context, types_of(l, body->yields, body->yield_count),
                                    body->yield_count, false);
}

LLVMValueRef jit_call_rare(lowering *l, const ir_node *node) {
    const ir_function *callee = node->detail.callee;
    LLVMValueRef all = jit_call_outside(l, jit_name_of(l->names, callee),
                                        values_of(l, node->operands, node->operand_count),
                                        node->operand_count, results_of(l, callee->body));
    for (uint32_t i = 0; i < node->control->result_count; i++)
        l->values[node->control->results[i]->id] = llvm.BuildExtractValue(l->builder, all, i, "");
    return NULL;
}

/* ---- Definitions ---- */

static LLVMTypeRef type_of_function(lowering *l) {
    const ir_region *body = l->source->code->body;
    if (l->source->role == FUNCTION_RARE)
        return llvm.FunctionType(results_of(l, body),
                                 types_of(l, body->arguments, body->argument_count),
                                 body->argument_count, false);
    LLVMTypeRef pointers[MOST_PARAMETERS];
    for (uint32_t i = 0; i < MOST_PARAMETERS; i++)
        pointers[i] = jit_pointer_type(l);
    return llvm.FunctionType(jit_type(l, ir_scalar(heads[l->source->role].result)), pointers,
                             heads[l->source->role].count, false);
}

static void name_parameters(lowering *l) {
    static const char *const names[] = {"frame", "box", "partials", "fault", "reach", "run"};
    const ir_region *body = l->source->code->body;
    for (uint32_t i = 0; i < body->argument_count; i++)
        l->values[body->arguments[i]->id] = llvm.GetParam(l->function, i);
    for (uint32_t i = 0; l->source->role != FUNCTION_RARE && i < heads[l->source->role].count;
         i++) {
        const char *name = names[heads[l->source->role].parameters[i]];
        llvm.SetValueName2(llvm.GetParam(l->function, i), name, strlen(name));
    }
}

static void set_attribute(lowering *l, const char *key, const char *value) {
    llvm.AddAttributeAtIndex(l->function, (LLVMAttributeIndex)LLVMAttributeFunctionIndex,
                             llvm.CreateStringAttribute(l->context, key, (unsigned)strlen(key),
                                                        value, (unsigned)strlen(value)));
}

/* This changes the order and the choice of instructions, and not which of them are allowed. */
static void tune_for_host(lowering *l) {
    char *host = llvm.GetHostCPUName();
    set_attribute(l, "tune-cpu", host);
    llvm.DisposeMessage(host);
}

/* The function may use the instructions that the headers' own functions do, and no others. */
static void take_target(lowering *l) {
    static const char *const keys[] = {"target-cpu", "target-features"};
    const LLVMAttributeIndex whole = (LLVMAttributeIndex)LLVMAttributeFunctionIndex;
    LLVMValueRef model = llvm.GetNamedFunction(l->operations, "sk_model");
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        LLVMAttributeRef found =
            llvm.GetStringAttributeAtIndex(model, whole, keys[i], (unsigned)strlen(keys[i]));
        if (found)
            llvm.AddAttributeAtIndex(l->function, whole, found);
    }
    tune_for_host(l);
    /* Without one LLVM cannot align the stack, and each spilled vector straddles two lines. */
    if (l->machine->lanes > 4)
        set_attribute(l, "frame-pointer", "all");
    jit_add_attribute(l, l->function, "nounwind");
}

static void finish(lowering *l) {
    const ir_region *body = l->source->code->body;
    const function_role role = l->source->role;
    if (role == FUNCTION_REACH)
        jit_add_reach(l);
    llvm.BuildBr(l->builder, l->leave);
    jit_enter(l, l->leave);
    jit_close_tails(l);
    if (role == FUNCTION_RARE)
        llvm.BuildAggregateRet(l->builder, values_of(l, body->yields, body->yield_count),
                               body->yield_count);
    else if (heads[role].result == IR_VOID)
        llvm.BuildRetVoid(l->builder);
    else
        llvm.BuildRet(l->builder,
                      jit_convert(l, jit_operand_of(l, body->yields[0]), heads[role].result));
}

static void dispose_builder(void *builder) {
    llvm.DisposeBuilder(builder);
}

void jit_define(lowering *l, const char *symbol) {
    l->values = ARENA_ARRAY(&l->memory, LLVMValueRef, l->source->code->node_count);
    l->function = llvm.AddFunction(l->module, symbol, type_of_function(l));
    name_parameters(l);
    take_target(l);
    l->builder = llvm.CreateBuilderInContext(l->context);
    rescue_guard(&(guard){.undo = dispose_builder, .state = l->builder});
    l->entry = jit_new_block(l, "variables");
    l->leave = jit_new_block(l, "leave");
    LLVMBasicBlockRef start = jit_new_block(l, "start");
    jit_enter(l, l->entry);
    jit_enter(l, start);
    jit_open_tails(l);
    jit_region(l, l->source->code->body);
    finish(l);
    llvm.PositionBuilderAtEnd(l->builder, l->entry);
    llvm.BuildBr(l->builder, start);
    rescue_undo();
}
