/* From regions to basic blocks. */
#include "jit/lowering.h"

#include <string.h>

/* The weights that clang gives __builtin_expect. */
enum { SELDOM_WEIGHT = 1, USUAL_WEIGHT = 2000 };

/* ---- Blocks ---- */

LLVMBasicBlockRef jit_new_block(lowering *l, const char *name) {
    return llvm.CreateBasicBlockInContext(l->context, name);
}

void jit_enter(lowering *l, LLVMBasicBlockRef block) {
    llvm.AppendExistingBasicBlock(l->function, block);
    llvm.PositionBuilderAtEnd(l->builder, block);
}

void jit_branch(lowering *l, LLVMValueRef condition, LLVMBasicBlockRef yes, LLVMBasicBlockRef no,
                bool seldom) {
    static const char kind[] = "prof";
    static const char title[] = "branch_weights";
    LLVMValueRef branch = llvm.BuildCondBr(l->builder, condition, yes, no);
    if (!seldom)
        return;
    LLVMMetadataRef weights[] = {llvm.MDStringInContext2(l->context, title, strlen(title)),
                                 llvm.ValueAsMetadata(jit_number(l, IR_U32, SELDOM_WEIGHT)),
                                 llvm.ValueAsMetadata(jit_number(l, IR_U32, USUAL_WEIGHT))};
    LLVMMetadataRef note = llvm.MDNodeInContext2(l->context, weights, COUNT_OF(weights));
    llvm.SetMetadata(branch, llvm.GetMDKindIDInContext(l->context, kind, sizeof kind - 1),
                     llvm.MetadataAsValue(l->context, note));
}

static void define(lowering *l, const ir_node *node, LLVMValueRef value) {
    l->values[node->id] = value;
    if (node->name && value && llvm.IsAInstruction(value))
        llvm.SetValueName2(value, node->name, strlen(node->name));
}

/* A block whose phi nodes are the values of `nodes`. */
static jit_join new_join(lowering *l, const char *name, ir_node *const *nodes, uint32_t count) {
    const jit_join join = {jit_new_block(l, name), ARENA_ARRAY(&l->memory, LLVMValueRef, count),
                           count};
    LLVMBasicBlockRef here = llvm.GetInsertBlock(l->builder);
    llvm.PositionBuilderAtEnd(l->builder, join.block);
    for (uint32_t i = 0; i < count; i++) {
        join.phis[i] = llvm.BuildPhi(l->builder, jit_type(l, nodes[i]->type), "");
        define(l, nodes[i], join.phis[i]);
    }
    llvm.PositionBuilderAtEnd(l->builder, here);
    return join;
}

static void add_incoming(lowering *l, LLVMValueRef phi, LLVMValueRef value) {
    LLVMBasicBlockRef here = llvm.GetInsertBlock(l->builder);
    llvm.AddIncoming(phi, &value, &here, 1);
}

/* Gives the phi nodes from `first` on their values for an edge from the current block. */
static void hand_over(lowering *l, const jit_join *join, uint32_t first, ir_node *const *values) {
    for (uint32_t i = first; i < join->count; i++)
        add_incoming(l, join->phis[i], jit_value(l, values[i - first]));
}

/* ---- Control ---- */

static bool is_seldom(const ir_node *condition) {
    return condition->op == IR_SELDOM;
}

static LLVMValueRef lower_if(lowering *l, const ir_node *node) {
    const ir_control *control = node->control;
    const jit_join end = new_join(l, "end_if", control->results, control->result_count);
    LLVMBasicBlockRef sides[] = {jit_new_block(l, "then"), jit_new_block(l, "else")};
    jit_branch(l, jit_value(l, node->operands[0]), sides[0], sides[1],
               is_seldom(node->operands[0]));
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        jit_enter(l, sides[i]);
        jit_region(l, control->regions[i]);
        hand_over(l, &end, 0, control->regions[i]->yields);
        llvm.BuildBr(l->builder, end.block);
    }
    jit_enter(l, end.block);
    return NULL;
}

/* Goes to a loop's start. A FOR goes to its end instead, unless `counter` is below its stop. */
static void repeat(lowering *l, const ir_node *loop, const jit_join *start, LLVMValueRef counter,
                   ir_node *const *carried) {
    hand_over(l, start, ir_first_carried(loop), carried);
    if (!counter) {
        llvm.BuildBr(l->builder, start->block);
        return;
    }
    add_incoming(l, start->phis[0], counter);
    hand_over(l, l->loop_end, 0, carried);
    LLVMValueRef stop = jit_value(l, loop->operands[1]);
    jit_branch(l, llvm.BuildICmp(l->builder, LLVMIntSLT, counter, stop, ""), start->block,
               l->loop_end->block, false);
}

static LLVMValueRef lower_loop(lowering *l, const ir_node *loop) {
    const ir_region *body = ir_body(loop);
    const bool counts = loop->op == IR_FOR;
    const jit_join start = new_join(l, "loop", body->arguments, body->argument_count);
    const jit_join end =
        new_join(l, "end_loop", loop->control->results, loop->control->result_count);
    const jit_join *outer = l->loop_end;
    l->loop_end = &end;
    repeat(l, loop, &start, counts ? jit_value(l, loop->operands[0]) : NULL,
           loop->operands + ir_first_initial(loop));
    jit_enter(l, start.block);
    /* Strength reduction of an outer counter would only make each call start more slowly. */
    if (counts && ir_contains(body, ir_is_loop))
        l->values[body->arguments[0]->id] = llvm.BuildFreeze(l->builder, start.phis[0], "");
    jit_region(l, body);
    LLVMValueRef step =
        counts ? jit_constant(l, body->arguments[0]->type, loop->detail.index) : NULL;
    repeat(l, loop, &start, counts ? llvm.BuildNSWAdd(l->builder, start.phis[0], step, "") : NULL,
           body->yields);
    jit_enter(l, end.block);
    l->loop_end = outer;
    return NULL;
}

static LLVMValueRef lower_exit(lowering *l, const ir_node *node) {
    LLVMBasicBlockRef next = jit_new_block(l, "go_on");
    hand_over(l, l->loop_end, 0, node->operands + 1);
    jit_branch(l, jit_value(l, node->operands[0]), l->loop_end->block, next,
               is_seldom(node->operands[0]));
    jit_enter(l, next);
    return NULL;
}

static LLVMValueRef address_of(lowering *l, const ir_node *node) {
    return jit_value(l, node->operands[0]);
}

static void lower_node(lowering *l, const ir_node *node) {
    static LLVMValueRef (*const ways[IR_OP_COUNT])(lowering *, const ir_node *) = {
        [IR_IF] = lower_if,
        [IR_LOOP] = lower_loop,
        [IR_FOR] = lower_loop,
        [IR_EXIT] = lower_exit,
        [IR_CALL] = jit_call_rare,
        [IR_INPUT] = jit_input,
        [IR_LOCAL] = jit_local,
        [IR_ADDRESS] = address_of,
        [IR_TABLE] = jit_table,
        [IR_OFFSET] = jit_offset,
        [IR_GET] = jit_read,
        [IR_LOAD] = jit_read,
        [IR_SET] = jit_write,
        [IR_STORE] = jit_write,
        [IR_STORE_PACKED] = jit_store_packed,
        [IR_STORE_LANES] = jit_store_lanes,
        [IR_ENQUEUE] = jit_enqueue,
        [IR_FAIL] = jit_fail,
        [IR_FOLD] = jit_fold,
        [IR_PRINT] = jit_print,
        [IR_INVOKE] = jit_invoke,
        [IR_STEP] = jit_step,
        [IR_QUERY] = jit_query};
    define(l, node, (ways[node->op] ? ways[node->op] : jit_compute)(l, node));
}

void jit_region(lowering *l, const ir_region *region) {
    const ir_node *straight = region->first; /* since the last branch */
    IR_EACH (node, region) {
        LLVMValueRef before = llvm.GetLastInstruction(llvm.GetInsertBlock(l->builder));
        lower_node(l, node);
        if (jit_may_branch(node)) {
            jit_keep_order(l, straight, node, before);
            straight = node->next;
        }
    }
    IR_EACH (node, region)
        if (node->op == IR_LOCAL)
            jit_end_local(l, node);
}
