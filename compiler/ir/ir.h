/* The IR: typed SSA over scalars, with structured control flow.
 *
 * The front end splits vectors and structs into scalars and keeps variables in LOCAL nodes. Passes
 * do not edit a function: each builds a new one (see rewrite.h). ops.def lists the operations. */
#ifndef STREAMCC_IR_IR_H
#define STREAMCC_IR_IR_H

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* ---- Types ---- */

/* The kinds from IR_I8 to IR_U16 exist only in memory: they are read as, and written from, IR_I32.
 */
typedef enum ir_kind {
    IR_VOID,
    IR_BOOL,
    IR_I32,
    IR_U32,
    IR_I64,
    IR_U64,
    IR_F32,
    IR_F64,
    IR_I8,
    IR_U8,
    IR_I16,
    IR_U16,
    IR_H16, /* these two are the values of 16-bit lanes, in vectorized code */
    IR_UH16,
    IR_KIND_COUNT
} ir_kind;

/* Where an address points. Loads from IR_SOURCE and IR_CONSTANT always give the same value. */
typedef enum ir_space {
    IR_VALUE,
    IR_SOURCE,
    IR_DESTINATION,
    IR_CONSTANT,
    IR_PRIVATE,
    IR_SHARED
} ir_space;

typedef struct ir_type {
    uint8_t kind;  /* an ir_kind */
    uint8_t lanes; /* 1 for a scalar */
    uint8_t space; /* an ir_space; unless it is IR_VALUE, this is the address of a `kind` */
} ir_type;

static inline ir_type ir_scalar(ir_kind kind) {
    return (ir_type){(uint8_t)kind, 1, IR_VALUE};
}

static inline bool ir_same_type(ir_type a, ir_type b) {
    return a.kind == b.kind && a.lanes == b.lanes && a.space == b.space;
}

static inline bool ir_is_real(ir_kind kind) {
    return kind == IR_F32 || kind == IR_F64;
}

static inline bool ir_is_integer(ir_kind kind) {
    return (kind >= IR_I32 && kind <= IR_U64) || kind >= IR_H16;
}

static inline bool ir_is_signed(ir_kind kind) {
    return kind == IR_I32 || kind == IR_I64 || kind == IR_H16;
}

/* The kind of the value that memory of this kind holds. */
static inline ir_kind ir_value_kind(ir_kind kind) {
    return kind >= IR_I8 && kind <= IR_U16 ? IR_I32 : kind;
}

static inline uint32_t ir_kind_size(ir_kind kind) {
    static const uint8_t sizes[IR_KIND_COUNT] = {
        [IR_BOOL] = 1, [IR_I32] = 4, [IR_U32] = 4, [IR_I64] = 8, [IR_U64] = 8,
        [IR_F32] = 4,  [IR_F64] = 8, [IR_I8] = 1,  [IR_U8] = 1,  [IR_I16] = 2,
        [IR_U16] = 2,  [IR_H16] = 2, [IR_UH16] = 2};
    return sizes[kind];
}

const char *ir_kind_name(ir_kind kind); /* "f32" */

/* ---- Operations ---- */

typedef enum ir_op {
#define IR_OP(id, name, operands, class) IR_##id,
#include "ir/ops.def"
#undef IR_OP
    IR_OP_COUNT
} ir_op;

typedef enum ir_class {
    IR_CLASS_LEAF,       /* stands in no region's list */
    IR_CLASS_ARITHMETIC, /* pure, works lane by lane, and arith.c evaluates it */
    IR_CLASS_PURE,       /* may be shared, dropped, and run wherever its operands are known */
    IR_CLASS_PINNED,     /* may be dropped, but stays where it is */
    IR_CLASS_CHECK,      /* stays where it is, unless the same check came before */
    IR_CLASS_EFFECT,
    IR_CLASS_CONTROL
} ir_class;

enum { IR_OPERANDS_ANY = -1 };

typedef struct ir_op_info {
    const char *name;
    int operands;
    ir_class class;
} ir_op_info;

extern const ir_op_info ir_ops[IR_OP_COUNT];

typedef enum ir_boundary { IR_CLAMP, IR_WRAP, IR_MIRROR } ir_boundary;

/* Whether a STORE's value stays in the cache. */
typedef enum ir_caching { IR_INTO_CACHE, IR_PAST_CACHE, IR_PAST_CACHE_IF_ALIGNED } ir_caching;

/* Values of `kind`, which ops.def explains. A LOCAL that is IR_UNSET is not set to zero. */
enum { IR_FENCE = 1, IR_CATCH = 1, IR_ONCE = 1, IR_UNSET = 1, IR_COLUMN = 2 };

/* How a vectorized loop ends. */
typedef enum ir_tail {
    IR_TAIL_NONE,   /* its count is a multiple of the lanes */
    IR_TAIL_MASKED, /* every iteration runs under a mask */
    IR_TAIL_SPLIT,  /* whole iterations first, then single vectors under a mask */
    IR_TAIL_SCALAR  /* whole iterations first, then one at a time */
} ir_tail;

/* What the library's source may ask about the compilation. The reference has FMA and STRICT. */
typedef enum ir_feature {
    IR_FEATURE_FMA,    /* the hardware has a fused multiply-add */
    IR_FEATURE_STRICT, /* results may not depend on any other feature */
    IR_FEATURE_FAST,
    IR_FEATURE_AVX512, /* there is SCALE, and RSQRT_ESTIMATE is within 2^-14, for subnormals too */
    IR_FEATURE_TRUNCATES, /* arithmetic on floats rounds toward zero */
    IR_FEATURE_SIMD /* lanes run in lockstep on a CPU, and RSQRT_ESTIMATE is one instruction */
} ir_feature;

/* The front end uses the first three. `param` is the kernel's parameter. */
typedef enum ir_input {
    IR_INPUT_VALUE,  /* field `index` of a value */
    IR_INPUT_EXTENT, /* i64: of an array, along axis `index` */
    IR_INPUT_DOMAIN, /* i64: the domain's extent along axis `index` */
    IR_INPUT_DATA,
    IR_INPUT_STRIDE, /* i64, in bytes */
    IR_INPUT_SCALE,  /* i64: see SK_INPUT_SCALE */
    IR_INPUT_BOX_LO,
    IR_INPUT_BOX_HI,
    IR_INPUT_INTERIOR_LO,
    IR_INPUT_INTERIOR_HI,
    IR_INPUT_STEPS,
    IR_INPUT_CUT,        /* i32: the ir_cut `param`, along axis `index` */
    IR_INPUT_KNOWN,      /* bool: ir_fact `index` holds, and the device's compiler was told so */
    IR_INPUT_THREAD,     /* i32: within its group, along axis `index` of a device's grid */
    IR_INPUT_GROUP,      /* i32 */
    IR_INPUT_GROUP_SIZE, /* i32 */
    IR_INPUT_SCRATCH,
    IR_INPUT_STREAMING, /* bool: outputs are to be stored past the cache */
    IR_INPUT_COUNT
} ir_input;

/* All but the last match the runtime's sk_fact. */
typedef enum ir_fact {
    IR_FACT_ONE_ROW,
    IR_FACT_ONE_PLANE,
    IR_FACT_INTERIOR,
    IR_FACT_MATRIX_UNITS
} ir_fact;

/* These match the runtime's sk_cut. */
typedef enum ir_cut { IR_CUT_SIDE, IR_CUT_PIECES, IR_CUT_LENGTH, IR_CUT_TEAM } ir_cut;

enum { IR_AXES = 4, IR_MOST_LANES = 16 };

/* ---- Functions ---- */

typedef struct remarks remarks;

/* A line of the user's source. One object stands for each line, so pointers compare. Code that is
 * inlined from the library has a copy of its call's. */
typedef struct ir_place {
    const char *file;
    const char *text;
    uint32_t line;
    remarks *remarks;   /* of -explain; null without it, and in such a copy */
    const char *within; /* in such a copy: the library's function, as "exp_f32" */
} ir_place;

/* Constant scalars. */
typedef struct ir_table {
    const char *name;
    ir_kind kind; /* a number's, not one of memory */
    uint32_t length;
    const uint64_t *bits;
} ir_table;

typedef struct ir_node ir_node;
typedef struct ir_region ir_region;
typedef struct ir_function ir_function;
typedef struct ir_step ir_step;

struct ir_region {
    ir_node *first;
    ir_node *last;
    ir_node **arguments;
    ir_node **yields;
    uint32_t argument_count;
    uint32_t yield_count;
    ir_node *owner; /* null for a function's body */
    ir_region *parent;
    uint32_t depth;
    bool open;   /* still being built */
    bool impure; /* holds more than pure nodes */
};

/* What CALL and the control operations have besides operands. */
typedef struct ir_control {
    ir_region *regions[2];
    ir_node **results;
    uint32_t region_count;
    uint32_t result_count;
} ir_control;

/* What tells two nodes apart besides operation, type and operands. ops.def says which apply. */
typedef union ir_detail {
    struct {
        union {
            /* A 32-bit value has zeros above it, a bool is 0 or 1, a real is its IEEE encoding. */
            uint64_t bits;
            struct {
                uint16_t kind;
                uint16_t param;
                uint32_t index;
            };
        };
        union {
            const void *pointer;
            const ir_function *callee;
            const ir_table *table;
            const char *format;
            const ir_step *step;
        };
    };
    uint8_t pattern[IR_MOST_LANES];
} ir_detail;

struct ir_node {
    uint8_t op; /* an ir_op */
    ir_type type;
    uint32_t id; /* below the function's node_count; passes index their tables with it */
    uint32_t operand_count;
    uint32_t site : 31;   /* of a check: an index into the kernel's sites */
    uint32_t no_wrap : 1; /* signed arithmetic that is known not to overflow */
    ir_node **operands;
    ir_detail detail;
    ir_control *control;
    ir_region *region;
    ir_node *next;
    const char *name;      /* the user's, where there is one */
    const ir_place *place; /* or null */
};

/* A kernel's body has no arguments or yields. Those of other functions are its interface. */
struct ir_function {
    arena memory; /* holds the function and its nodes; names and places live in the module's */
    const char *name;
    ir_region *body;
    uint32_t node_count;
    uint32_t keepers; /* see ir_function_keep */
    bool rare;        /* calls stay calls */
};

#define IR_EACH(node, region) for (const ir_node *node = (region)->first; node; node = node->next)

static inline ir_class ir_class_of(const ir_node *node) {
    return ir_ops[node->op].class;
}

static inline bool ir_is_const(const ir_node *node) {
    return node->op == IR_CONST;
}

static inline bool ir_is_loop(const ir_node *node) {
    return node->op == IR_LOOP || node->op == IR_FOR;
}

static inline bool ir_is_pure(const ir_node *node) {
    return ir_class_of(node) == IR_CLASS_ARITHMETIC || ir_class_of(node) == IR_CLASS_PURE;
}

static inline bool ir_is_put(const ir_node *node) {
    return node->op == IR_PUT || node->op == IR_PUT_PART;
}

static inline ir_region *ir_body(const ir_node *loop) {
    return loop->control->regions[0];
}

static inline ir_type ir_with_kind(ir_type type, ir_kind kind) {
    type.kind = (uint8_t)kind;
    return type;
}

/* Names a value that has no name yet. */
static inline void ir_suggest_name(ir_node *node, const char *name) {
    if (!node->name && !ir_is_const(node))
        node->name = name;
}

/* Where a loop's carried values start among its operands, and among its region's arguments. */
static inline uint32_t ir_first_initial(const ir_node *loop) {
    return loop->op == IR_FOR ? 2 : 0;
}

static inline uint32_t ir_first_carried(const ir_node *loop) {
    return loop->op == IR_FOR ? 1 : 0;
}

ir_function *ir_function_new(const char *name);
void ir_function_free(ir_function *function);

/* Makes the function outlast one more ir_function_free. */
ir_function *ir_function_keep(const ir_function *function);

/* Calls `visit` on every node of a region and those within it, in order, outer nodes first. */
void ir_walk(const ir_region *region, void (*visit)(const ir_node *node, void *state), void *state);

/* Whether a region, or one within it, has a node that `test` accepts. */
bool ir_contains(const ir_region *region, bool (*test)(const ir_node *node));

/* Whether a region, or one within it, has a node of this operation. */
bool ir_has(const ir_region *region, ir_op op);

/* The number of EXIT nodes of a loop. */
uint32_t ir_exit_count(const ir_node *loop);

/* How often each node is an operand or a yield, by id. */
uint32_t *ir_count_uses(const ir_function *function, arena *memory);

#endif
