/* What the files share that turn one scheduled function into LLVM's IR. A node becomes one of
 * LLVM's instructions where that means the same, and else a call of the function that C would call.
 */
#ifndef STREAMCC_JIT_LOWERING_H
#define STREAMCC_JIT_LOWERING_H

#include "emit/printer.h"
#include "jit/llvm.h"

/* The names by which code refers to what it does not hold: rare functions, and sk_kernels. */
typedef struct jit_names {
    struct jit_name {
        const void *object;
        const char *name;
    } * items;
    uint32_t count;
} jit_names;

/* Null if the object has none. */
const char *jit_name_of(const jit_names *names, const void *object);

/* The values that are yet to meet in a block, as its phi nodes. */
typedef struct jit_join {
    LLVMBasicBlockRef block;
    LLVMValueRef *phis;
    uint32_t count;
} jit_join;

typedef struct lowering {
    const sink_function *source;
    const jit_names *names;
    const target *machine;
    arena memory;
    const char *problem; /* the first, which is a fault of the compiler's own */
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMModuleRef operations; /* whose bodies have not been read yet */
    LLVMValueRef function;
    LLVMBuilderRef builder;
    LLVMBasicBlockRef entry; /* holds the variables */
    LLVMBasicBlockRef leave; /* after a failure too */
    LLVMValueRef *values;    /* by id */
    LLVMTypeRef masks[2];    /* of 32-bit and 64-bit lanes, once they are known */
    const jit_join *loop_end;
    struct jit_global {
        const void *object;
        LLVMValueRef value;
    } * tables;
    uint32_t table_count;
    struct jit_tail {
        uint32_t queue;
        LLVMValueRef variable;
    } * tails;
    uint32_t tail_count;
    step_places places;
} lowering;

/* A value with the type that tells its sign, for calls. */
typedef struct jit_operand {
    LLVMValueRef value;
    ir_kind kind;
} jit_operand;

/* ---- values.c ---- */

LLVMTypeRef jit_type(lowering *l, ir_type type);
LLVMTypeRef jit_pointer_type(lowering *l);
LLVMValueRef jit_constant(lowering *l, ir_type type, uint64_t bits);
LLVMValueRef jit_number(lowering *l, ir_kind kind, uint64_t bits);
LLVMValueRef jit_value(lowering *l, const ir_node *node);
jit_operand jit_operand_of(lowering *l, const ir_node *node);

/* As a cast in C does, between scalars, but not from a real to an integer. */
LLVMValueRef jit_convert(lowering *l, jit_operand from, ir_kind to);

/* This and the others that take a node give its value, or null if it has none. */
LLVMValueRef jit_compute(lowering *l, const ir_node *node);

/* ---- calls.c ---- */

/* Calls a function of the headers of operations, and gives its result as `result`. */
LLVMValueRef jit_call_operation(lowering *l, const char *name, const jit_operand *operands,
                                uint32_t count, ir_type result);

/* The same with `first`, unless it is null, and then the node's operands. */
LLVMValueRef jit_call_with(lowering *l, const char *name, const ir_node *node, LLVMValueRef first);

/* The same for the function that operation.h names. */
LLVMValueRef jit_call_for(lowering *l, const ir_node *node, LLVMValueRef first);

/* Calls a function outside the module, whose parameters are just like the arguments. */
LLVMValueRef jit_call_outside(lowering *l, const char *name, LLVMValueRef *arguments,
                              uint32_t count, LLVMTypeRef result);

/* The function of this name in the module, which is declared if need be. */
LLVMValueRef jit_declare(lowering *l, const char *name, LLVMTypeRef type);

void jit_add_attribute(lowering *l, LLVMValueRef function, const char *name);

/* ---- memory.c ---- */

LLVMValueRef jit_variable(lowering *l, LLVMTypeRef type, const char *name);
LLVMValueRef jit_bytes(lowering *l, size_t size); /* a variable, aligned for any scalar */
LLVMValueRef jit_at(lowering *l, LLVMValueRef address, size_t bytes);
LLVMValueRef jit_load(lowering *l, LLVMValueRef address, ir_kind stored, ir_kind wanted);
void jit_store(lowering *l, LLVMValueRef address, ir_kind stored, jit_operand value);

LLVMValueRef jit_input(lowering *l, const ir_node *node);
LLVMValueRef jit_local(lowering *l, const ir_node *node);
void jit_end_local(lowering *l, const ir_node *node);
LLVMValueRef jit_table(lowering *l, const ir_node *node);
LLVMValueRef jit_offset(lowering *l, const ir_node *node);
LLVMValueRef jit_read(lowering *l, const ir_node *node);  /* a GET or a LOAD */
LLVMValueRef jit_write(lowering *l, const ir_node *node); /* a SET or a STORE */
LLVMValueRef jit_store_packed(lowering *l, const ir_node *node);

/* ---- effects.c ---- */

void jit_open_tails(lowering *l);
void jit_close_tails(lowering *l);
LLVMValueRef jit_enqueue(lowering *l, const ir_node *node);
LLVMValueRef jit_store_lanes(lowering *l, const ir_node *node);
LLVMValueRef jit_fail(lowering *l, const ir_node *node);
LLVMValueRef jit_fold(lowering *l, const ir_node *node);
LLVMValueRef jit_print(lowering *l, const ir_node *node);
LLVMValueRef jit_invoke(lowering *l, const ir_node *node);

/* ---- steps.c ---- */

LLVMValueRef jit_step(lowering *l, const ir_node *node);
LLVMValueRef jit_query(lowering *l, const ir_node *node);
void jit_add_reach(lowering *l);

/* ---- control.c ---- */

LLVMBasicBlockRef jit_new_block(lowering *l, const char *name);

/* Goes on in `block`, which moves to the end of the function. */
void jit_enter(lowering *l, LLVMBasicBlockRef block);

/* Branches, and tells LLVM if the first way is seldom taken. */
void jit_branch(lowering *l, LLVMValueRef condition, LLVMBasicBlockRef yes, LLVMBasicBlockRef no,
                bool seldom);

void jit_region(lowering *l, const ir_region *region);

/* ---- order.c ---- */

bool jit_may_branch(const ir_node *node);

/* Once `branch` is lowered, holds the values from `first` on that it has not used ahead of it.
 * `before` is the last instruction that was in its block, or null. */
void jit_keep_order(lowering *l, const ir_node *first, const ir_node *branch, LLVMValueRef before);

/* ---- function.c ---- */

typedef enum jit_parameter {
    JIT_FRAME,
    JIT_BOX,
    JIT_PARTIALS,
    JIT_FAULT,
    JIT_REACH,
    JIT_RUN
} jit_parameter;

LLVMValueRef jit_parameter_of(const lowering *l, jit_parameter which);
LLVMValueRef jit_call_rare(lowering *l, const ir_node *node);

/* Defines the function under `symbol`. The caller has set the members before `function`. */
void jit_define(lowering *l, const char *symbol);

#endif
