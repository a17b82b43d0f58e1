/* What the front end hands on: the kernels of one source file, with their interfaces. */
#ifndef STREAMCC_IR_MODULE_H
#define STREAMCC_IR_MODULE_H

#include "ir/ir.h"

/* One scalar of an element. A bool is an IR_U8 that is written as 0 or 1. */
typedef struct ir_field {
    ir_kind kind;
    uint32_t offset;
    const char *suffix; /* makes a name for it: "", "_x", "_position_x" */
    bool is_bool;
} ir_field;

typedef struct ir_element ir_element;

typedef struct ir_member {
    const char *name;
    const ir_element *element;
    const uint32_t *lengths; /* of an array, slowest first */
    uint32_t rank;
    uint32_t offset;
} ir_member;

/* The type of a parameter, laid out as in C with packed vectors. */
struct ir_element {
    const char *name; /* "float", "uchar4", "bool2", or a struct's own */
    uint32_t size;
    uint32_t alignment;
    const ir_field *fields; /* every scalar, by rising offset */
    uint32_t field_count;
    uint32_t member_count;
    const ir_member *members; /* of a struct */
};

/* These match the runtime's sk_role. */
typedef enum ir_role {
    IR_ROLE_VALUE,
    IR_ROLE_IN,
    IR_ROLE_OUT,
    IR_ROLE_INOUT,
    IR_ROLE_GATHER,
    IR_ROLE_SCATTER,
    IR_ROLE_REDUCE_STREAM,
    IR_ROLE_REDUCE,
    IR_ROLE_DOMAIN, /* comes first in a kernel with no stream; it has no element */
    IR_ROLE_VOUT,
    IR_ROLE_PUSH_COUNT /* follows each IR_ROLE_VOUT */
} ir_role;

/* What becomes of instances that write the same element of a scatter array. */
typedef enum ir_collisions {
    IR_COLLISIONS_ALLOWED,
    IR_COLLISIONS_FAIL,   /* if they are stores */
    IR_COLLISIONS_SETTLED /* the kernel is a step that careful.h made */
} ir_collisions;

typedef struct ir_param {
    const char *name;
    ir_role role;
    const ir_element *element;
    uint32_t rank; /* of a gather or scatter array */
    ir_op update;  /* of a scatter array: IR_PUT for plain stores, or IR_CONST if none is made */
    ir_collisions collisions;
    /* A kernel reads scatter array `origin` through a gather array of its old values. Those come
     * last, and take no argument. */
    bool hidden;
    uint32_t origin;
    /* As the source declares it, which the role and the rank do not always tell. */
    uint32_t brackets;
    bool inout;
    /* Of an input: each call in the file's pipelines gives it one column, to be broadcast. Other
     * callers may not. */
    bool is_column;
} ir_param;

typedef enum ir_site_kind {
    IR_SITE_SUBSCRIPT,
    IR_SITE_ASSERT,
    IR_SITE_DIVIDE_BY_ZERO,
    IR_SITE_NAN,
    IR_SITE_COLLISION
} ir_site_kind;

/* A check that can fail a call. */
typedef struct ir_site {
    ir_site_kind kind;
    const ir_place *place;
    const char *text;   /* the array's name, or the source of the condition or operation */
    uint32_t dimension; /* which subscript, counting from 0 at the left */
    uint32_t rank;
} ir_site;

/* One field of a reduce parameter. An instance starts its term at ir_fold_start. */
typedef struct ir_fold {
    uint32_t param;
    uint32_t field;
    ir_op op; /* ADD, MUL, AND, OR, XOR, MIN, MAX or IR_COMBINED */
} ir_fold;

/* The kernel's `combine` joins the field's terms. */
#define IR_COMBINED IR_CALL

enum { IR_GATHERED = 1 }; /* a PUSH's `kind` */

typedef struct ir_pipeline ir_pipeline;

/* A body reads its streams before anything is written, and ends with one WRITE for each output and
 * one FOLD for each fold. All of those stand directly in the body. */
typedef struct ir_kernel {
    const char *name;
    const ir_place *place;
    const ir_param *params;
    uint32_t param_count;
    const ir_site *sites;
    uint32_t site_count;
    const ir_fold *folds;
    uint32_t fold_count;
    ir_function *body;
    /* Null unless some folds are IR_COMBINED. It takes those of a left and then of a right partial
     * result, and yields them. It may use values, extents, gather arrays and sites. */
    ir_function *combine;
    bool scans;                  /* the folds' parameters are IR_ROLE_OUT, and get every prefix */
    const ir_pipeline *pipeline; /* null unless it is one; those come after all kernels */
} ir_kernel;

typedef struct ir_module {
    arena memory;
    const char *path;
    bool brook; /* inputs of another size are resized */
    ir_kernel *kernels;
    uint32_t kernel_count;
    ir_function **functions; /* all that CALL names: library functions, as "exp_f32" */
    uint32_t function_count;
    const ir_element **structs; /* those that parameters use, members' types first */
    uint32_t struct_count;
} ir_module;

/* The bits that a fold starts from, of a field of this kind: the identity, or NaN for a real MIN or
 * MAX, which ignore it. */
uint64_t ir_fold_start(ir_op op, ir_kind kind);

bool ir_kernel_pushes(const ir_kernel *kernel);

/* Whether its results depend on the order of its instances. */
static inline bool ir_keeps_order(const ir_kernel *kernel) {
    return kernel->combine || kernel->scans || ir_kernel_pushes(kernel);
}

/* The bits that any term replaces exactly: those of ir_fold_start, but -0 for a sum of reals. */
uint64_t ir_update_identity(ir_op op, ir_kind kind);

/* How many parameters take an argument. */
uint32_t ir_argument_count(const ir_kernel *kernel);

/* A parameter of one scalar, for passes that give a kernel more. */
ir_param ir_scalar_param(arena *memory, const char *name, ir_role role, ir_kind kind);

/* Frees the module's functions and its memory, and leaves it empty. */
void ir_module_release(ir_module *module);

#endif
