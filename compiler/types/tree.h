/* The checked tree: names are resolved, every expression has its type, every conversion is spelt
 * out, and the many ways to write a loop or an update are down to one. */
#ifndef STREAMCC_TYPES_TREE_H
#define STREAMCC_TYPES_TREE_H

#include "ir/pipeline.h"
#include "syntax/ast.h"
#include "types/builtin.h"

typedef struct expression expression;
typedef struct statement statement;
typedef struct function function;

typedef enum gather_mode {
    MODE_NONE,
    MODE_CLAMP,
    MODE_WRAP,
    MODE_MIRROR,
    MODE_ZERO,
    MODE_DROP,
    MODE_COUNT
} gather_mode;

typedef struct variable {
    const token *name;
    const type *type;           /* of the element, for a gather array; null after an error */
    ir_role role;               /* IR_ROLE_VALUE for all that is no parameter */
    uint32_t number;            /* within its function; parameters come first */
    uint32_t rank;              /* of a gather array */
    gather_mode modes[IR_AXES]; /* slowest dimension first */
    bool is_stream;             /* in a pipeline */
    const expression *view;     /* what such a stream is a name for, or null */
    uint32_t brackets;          /* as declared, also in a pipeline */
    bool is_inout;              /* declared so, which its role may not tell */
    bool awaits_length;         /* its initialiser, which gives that, is being checked */
    bool is_const;
    bool is_used;
    bool is_written;
    bool is_rounded;                  /* it is given a value that `expression.rounded` holds for */
    const expression *constant;       /* its value, if that is known when compiling */
    struct constant_storage *storage; /* where lowering keeps that value */
    ir_op *fold_ops;                  /* of a reduce parameter: one for each scalar */
    token_range combined_at;          /* and its first use that is no update, if it has one */
} variable;

typedef enum expression_kind {
    EXPRESSION_LITERAL,     /* `bits` of a scalar */
    EXPRESSION_VARIABLE,    /* `variable` */
    EXPRESSION_OPERATION,   /* `op` per component, on operands of one type */
    EXPRESSION_LOGICAL,     /* IR_AND or IR_OR of scalars, which short-circuits */
    EXPRESSION_CONDITIONAL, /* the condition is a bool, or as many as the result has components */
    EXPRESSION_SEQUENCE,
    EXPRESSION_CONVERT,   /* between numeric types; broadcasts, or drops the last components */
    EXPRESSION_BUILD,     /* the operands' scalars one after another, and then zeros */
    EXPRESSION_SWIZZLE,   /* `components` */
    EXPRESSION_MEMBER,    /* `member` */
    EXPRESSION_SUBSCRIPT, /* of an array or vector */
    EXPRESSION_GATHER,    /* `variable`, at one vector, or at one scalar for each dimension */
    EXPRESSION_ASSIGN,    /* target, value */
    EXPRESSION_OLD_VALUE, /* of the target of the innermost `updates` assignment */
    EXPRESSION_PUT,      /* part of a scatter array, and the value or term that `op` writes there */
    EXPRESSION_IDENTITY, /* of `op`; it stands for the element in the term of a PUT */
    EXPRESSION_CALL,     /* `callee` */
    EXPRESSION_BUILTIN,  /* `builtin` */
    EXPRESSION_STEP,     /* `step`, in a pipeline */
    EXPRESSION_PRINT     /* `format` */
} expression_kind;

/* Its operands are values, streams and shapes, in the order of the source. */
typedef struct step {
    ir_action action;
    const function *callee;
    const variable *declared; /* by IR_DO_NEW, also where it names a view */
} step;

struct expression {
    expression_kind kind;
    ir_op op;
    const type *type;
    token_range where;
    expression **operands;
    uint32_t operand_count;

    bool constant : 1; /* it can be computed when compiling */
    bool cheap : 1;    /* it has no effects, cannot fail, and calls nothing */
    bool flexible : 1; /* it is float only for want of a reason to be double */
    bool narrows : 1;  /* it is a position, and may lose components without being asked */
    bool rounded : 1;  /* it is a float that stands for an integer which may pass 2^24 */
    bool implicit : 1; /* of a conversion */
    bool swapped : 1;  /* of an operation: `a > b` is `b < a` */
    bool updates : 1;  /* of an assignment: the value uses EXPRESSION_OLD_VALUE */
    bool postfix : 1;  /* of an assignment: it gives the old value */
    bool folded : 1;   /* of a reduce parameter: this use is part of an update */

    union {
        uint64_t bits;
        variable *variable;
        uint8_t components[MOST_LANES];
        const type_member *member;
        function *callee;
        const builtin *builtin;
        const char *format;
        const step *step;
    };
};

/* The ways to leave a statement early. They are used as sets. */
enum { JUMP_BREAK = 1, JUMP_CONTINUE = 2, JUMP_RETURN = 4 };

typedef enum statement_kind {
    STATEMENT_BLOCK,      /* `body` and those after it */
    STATEMENT_DECLARE,    /* `variable` starts at zero */
    STATEMENT_INITIALISE, /* `variable`, still zero, gets `value` */
    STATEMENT_EVALUATE,
    STATEMENT_IF,     /* `value`, `body`, and `other` or null */
    STATEMENT_LOOP,   /* while `value`, if any, holds: `body`, then the step `other`, if any */
    STATEMENT_SWITCH, /* on `value`; `other` lists its declarations, and `body` its cases */
    STATEMENT_CASE,   /* `labels`, and the list `body` */
    STATEMENT_JUMP    /* by `jumps`, with `value` or null */
} statement_kind;

struct statement {
    statement_kind kind;
    uint8_t jumps;   /* those that may leave it */
    bool ends;       /* control never reaches what follows it */
    bool tests_last; /* of a loop */
    bool is_default; /* of a case */
    const token *at;
    const expression *value;
    const variable *variable;
    const statement *body;
    const statement *other;
    statement *next;
    const uint64_t *labels;
    uint32_t label_count;
};

typedef struct call_site {
    function *callee;
    const token *at;
} call_site;

struct function {
    const token *name;
    const ast_declaration *source;
    const type *result;
    variable **parameters;
    uint32_t parameter_count;
    uint32_t variable_count;
    const statement *body; /* null until it is checked */
    bool is_broken;        /* its signature has an error */
    bool in_library;
    bool reduces;
    bool scans;
    bool is_pipeline;

    call_site *calls;
    uint32_t call_count;
    enum { NOT_VISITED, BEING_VISITED, VISITED } visit;
    uint32_t inlined_calls; /* what a call of it comes to */
    uint32_t call_depth;

    ir_function *lowered; /* of a function of the library */
};

static inline bool variable_is_reduced(const variable *v) {
    return v->role == IR_ROLE_REDUCE || v->role == IR_ROLE_REDUCE_STREAM;
}

static inline bool variable_is_output(const variable *v) {
    return v->role == IR_ROLE_OUT || v->role == IR_ROLE_INOUT;
}

static inline bool variable_is_combined(const variable *v) {
    return v->combined_at.caret != NULL;
}

/* Whether a stream gives a kernel its domain. If none does, a call starts with a shape. */
static inline bool function_has_domain(const function *f) {
    for (uint32_t i = 0; i < f->parameter_count; i++)
        if (f->parameters[i]->role == IR_ROLE_IN || variable_is_output(f->parameters[i]))
            return true;
    return f->scans;
}

static inline bool variable_is_array(const variable *v) {
    return v->role == IR_ROLE_GATHER || v->role == IR_ROLE_SCATTER;
}

static inline bool expression_selects_part(const expression *e) {
    return e->kind == EXPRESSION_SWIZZLE || e->kind == EXPRESSION_MEMBER ||
           e->kind == EXPRESSION_SUBSCRIPT;
}

/* What the expression is a component, member or element of, or else the expression itself. */
static inline expression *expression_root(const expression *e) {
    while (expression_selects_part(e))
        e = e->operands[0];
    return (expression *)e;
}

#endif
