/* Addresses, variables, loads and stores, and the quantities of a launch. */
#include "jit/lowering.h"

#include <streamrt/module.h>
#include <string.h>

/* What C gives an array on the stack, for which the SIMD code is tuned. */
enum { ARRAY_ALIGNMENT = 16 };

static LLVMTypeRef pointee(lowering *l, ir_type address) {
    address.space = IR_VALUE;
    return jit_type(l, address);
}

/* ---- Scalars ---- */

LLVMValueRef jit_variable(lowering *l, LLVMTypeRef type, const char *name) {
    LLVMBasicBlockRef here = llvm.GetInsertBlock(l->builder);
    llvm.PositionBuilderAtEnd(l->builder, l->entry);
    LLVMValueRef variable = llvm.BuildAlloca(l->builder, type, name ? name : "");
    if (llvm.GetAlignment(variable) < ARRAY_ALIGNMENT)
        llvm.SetAlignment(variable, ARRAY_ALIGNMENT);
    llvm.PositionBuilderAtEnd(l->builder, here);
    return variable;
}

LLVMValueRef jit_bytes(lowering *l, size_t size) {
    return jit_variable(l, llvm.ArrayType2(jit_type(l, ir_scalar(IR_U8)), size), NULL);
}

LLVMValueRef jit_at(lowering *l, LLVMValueRef address, size_t bytes) {
    LLVMValueRef index = jit_number(l, IR_I64, bytes);
    return bytes == 0 ? address
                      : llvm.BuildInBoundsGEP2(l->builder, jit_type(l, ir_scalar(IR_U8)), address,
                                               &index, 1, "");
}

/* A bool takes a byte. */
static ir_kind in_memory(ir_kind kind) {
    return kind == IR_BOOL ? IR_U8 : kind;
}

LLVMValueRef jit_load(lowering *l, LLVMValueRef address, ir_kind stored, ir_kind wanted) {
    LLVMTypeRef type = jit_type(l, ir_scalar(in_memory(stored)));
    return jit_convert(l, (jit_operand){llvm.BuildLoad2(l->builder, type, address, ""), stored},
                       wanted);
}

void jit_store(lowering *l, LLVMValueRef address, ir_kind stored, jit_operand value) {
    const jit_operand exact = {jit_convert(l, value, stored), stored};
    llvm.BuildStore(l->builder, jit_convert(l, exact, in_memory(stored)), address);
}

/* ---- The launch ---- */

static LLVMValueRef pointer_at(lowering *l, LLVMValueRef address, size_t bytes) {
    return llvm.BuildLoad2(l->builder, jit_pointer_type(l), jit_at(l, address, bytes), "");
}

static LLVMValueRef along_axis(lowering *l, const ir_node *node, LLVMValueRef base, size_t bytes) {
    return jit_load(l, jit_at(l, base, bytes + node->detail.index * sizeof(int64_t)), IR_I64,
                    node->type.kind);
}

static LLVMValueRef of_value(lowering *l, const ir_node *node, LLVMValueRef frame) {
    const ir_detail detail = node->detail;
    const ir_field *field = &l->source->kernel->params[detail.param].element->fields[detail.index];
    LLVMValueRef all = pointer_at(l, frame, offsetof(sk_frame, args));
    LLVMValueRef value = pointer_at(l, all, detail.param * sizeof(void *));
    return jit_load(l, jit_at(l, value, field->offset), field->kind, node->type.kind);
}

static LLVMValueRef of_array(lowering *l, const ir_node *node, LLVMValueRef frame) {
    LLVMValueRef all = pointer_at(l, frame, offsetof(sk_frame, arrays));
    const size_t start = node->detail.param * sizeof(sk_array);
    if (node->detail.kind == IR_INPUT_DATA)
        return pointer_at(l, all, start + offsetof(sk_array, data));
    const bool is_extent = node->detail.kind == IR_INPUT_EXTENT;
    return along_axis(l, node, all,
                      start +
                          (is_extent ? offsetof(sk_array, extent) : offsetof(sk_array, stride)));
}

LLVMValueRef jit_input(lowering *l, const ir_node *node) {
    LLVMValueRef frame = jit_parameter_of(l, JIT_FRAME);
    switch (node->detail.kind) {
    case IR_INPUT_VALUE:
        return of_value(l, node, frame);
    case IR_INPUT_SCRATCH:
        return pointer_at(l, frame, offsetof(sk_frame, scratch));
    case IR_INPUT_STREAMING:
        return jit_load(l, jit_at(l, frame, offsetof(sk_frame, streaming)), IR_BOOL, IR_BOOL);
    case IR_INPUT_DOMAIN:
        return along_axis(l, node, frame, offsetof(sk_frame, extent));
    case IR_INPUT_BOX_LO:
        return along_axis(l, node, jit_parameter_of(l, JIT_BOX), offsetof(sk_box, lo));
    case IR_INPUT_BOX_HI:
        return along_axis(l, node, jit_parameter_of(l, JIT_BOX), offsetof(sk_box, hi));
    default:
        return of_array(l, node, frame);
    }
}

/* ---- Arrays ---- */

/* Arrays whose lives do not overlap share their room on the stack. */
static void mark_life(lowering *l, const char *intrinsic, LLVMValueRef array) {
    LLVMValueRef arguments[] = {jit_number(l, IR_I64, UINT64_MAX), array};
    jit_call_outside(l, intrinsic, arguments, COUNT_OF(arguments), jit_type(l, ir_scalar(IR_VOID)));
}

LLVMValueRef jit_local(lowering *l, const ir_node *node) {
    LLVMTypeRef type = llvm.ArrayType2(pointee(l, node->type), node->detail.index);
    LLVMValueRef array = jit_variable(l, type, node->name);
    mark_life(l, "llvm.lifetime.start.p0", array);
    const uint64_t size = llvm.ABISizeOfType(llvm.GetModuleDataLayout(l->module), type);
    if (node->detail.kind != IR_UNSET)
        llvm.BuildMemSet(l->builder, array, jit_number(l, IR_U8, 0), jit_number(l, IR_I64, size),
                         ARRAY_ALIGNMENT);
    return array;
}

void jit_end_local(lowering *l, const ir_node *node) {
    mark_life(l, "llvm.lifetime.end.p0", l->values[node->id]);
}

LLVMValueRef jit_table(lowering *l, const ir_node *node) {
    const ir_table *table = node->detail.table;
    for (uint32_t i = 0; i < l->table_count; i++)
        if (l->tables[i].object == table)
            return l->tables[i].value;
    LLVMValueRef *numbers = ARENA_ARRAY(&l->memory, LLVMValueRef, table->length);
    for (uint32_t i = 0; i < table->length; i++)
        numbers[i] = jit_number(l, table->kind, table->bits[i]);
    LLVMValueRef all =
        llvm.ConstArray2(jit_type(l, ir_scalar(table->kind)), numbers, table->length);
    /* No function that the module may yet declare has a dot in its name. */
    LLVMValueRef global = llvm.AddGlobal(l->module, llvm.TypeOf(all),
                                         arena_format(&l->memory, "table.%s", table->name));
    llvm.SetInitializer(global, all);
    llvm.SetGlobalConstant(global, true);
    llvm.SetLinkage(global, LLVMPrivateLinkage);
    ARENA_PUSH(&l->memory, l->tables, l->table_count, ((struct jit_global){table, global}));
    return global;
}

/* An OFFSET, or the element that a GET or a SET is about. */
LLVMValueRef jit_offset(lowering *l, const ir_node *node) {
    const ir_node *base = node->operands[0];
    LLVMValueRef index = jit_convert(l, jit_operand_of(l, node->operands[1]), IR_I64);
    return llvm.BuildGEP2(l->builder, pointee(l, base->type), jit_value(l, base), &index, 1, "");
}

/* Whether a vector is just the bytes at its address. */
static bool is_plain(const ir_node *place, ir_type value) {
    return place->type.kind == value.kind;
}

LLVMValueRef jit_read(lowering *l, const ir_node *node) {
    const ir_node *place = node->operands[0];
    const bool is_local = node->op == IR_GET;
    if (!is_local && node->type.lanes > 1 &&
        (node->operand_count > 1 || !is_plain(place, node->type)))
        return jit_call_for(l, node, NULL);
    LLVMValueRef address = is_local ? jit_offset(l, node) : jit_value(l, place);
    if (node->type.lanes == 1)
        return jit_load(l, address, place->type.kind, node->type.kind);
    LLVMValueRef vector = llvm.BuildLoad2(l->builder, jit_type(l, node->type), address, "");
    if (!is_local)
        llvm.SetAlignment(vector, 1);
    return vector;
}

LLVMValueRef jit_write(lowering *l, const ir_node *node) {
    const ir_node *place = node->operands[0];
    const bool is_local = node->op == IR_SET;
    const ir_node *value = node->operands[is_local ? 2 : 1];
    if (!is_local && value->type.lanes > 1 &&
        (node->operand_count > 2 || node->detail.kind || !is_plain(place, value->type)))
        return jit_call_for(l, node, NULL);
    LLVMValueRef address = is_local ? jit_offset(l, node) : jit_value(l, place);
    if (value->type.lanes == 1) {
        jit_store(l, address, place->type.kind, jit_operand_of(l, value));
        return NULL;
    }
    LLVMValueRef store = llvm.BuildStore(l->builder, jit_value(l, value), address);
    if (!is_local)
        llvm.SetAlignment(store, 1);
    return NULL;
}

/* One instruction, so that no other thread's stores come between the scalars. */
LLVMValueRef jit_store_packed(lowering *l, const ir_node *node) {
    const ir_type type = {node->operands[0]->type.kind, (uint8_t)(node->operand_count - 1),
                          IR_VALUE};
    LLVMValueRef whole = llvm.GetPoison(jit_type(l, type));
    for (uint32_t lane = 0; lane < type.lanes; lane++)
        whole = llvm.BuildInsertElement(
            l->builder, whole,
            jit_convert(l, jit_operand_of(l, node->operands[lane + 1]), type.kind),
            jit_number(l, IR_I32, lane), "");
    LLVMValueRef store = llvm.BuildStore(l->builder, whole, jit_value(l, node->operands[0]));
    llvm.SetAlignment(store, 1);
    llvm.SetVolatile(store, true);
    return NULL;
}
