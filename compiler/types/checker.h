/* What the parts of the checker share. A function that gives null or false has reported an error,
 * or was given null, so that one mistake makes one message. */
#ifndef STREAMCC_TYPES_CHECKER_H
#define STREAMCC_TYPES_CHECKER_H

#include "syntax/limits.h"
#include "types/check.h"

/* What a name stands for: one of a variable, a function and a type, or none after an error. */
typedef struct entity {
    symbol *symbol;
    const token *name; /* null for a built-in type */
    variable *variable;
    function *function;
    const type *type;
    struct entity *hidden; /* the local of the same name in an outer scope */
    struct entity *older;  /* in the list of all that is in scope */
    uint32_t level;
} entity;

struct checker {
    arena *memory;
    symbol_table *symbols;
    diagnostics *diagnostics;
    evaluator constants;
    dialect language;
    entity *newest;
    uint32_t level; /* of scope; 0 is the file */
    function **functions;
    uint32_t function_count;
    const expression **huge_reals; /* literals past the range of a float */
    uint32_t huge_real_count;

    /* Of the function being checked. */
    function *function;
    uint8_t jumps_allowed;
    bool has_gaps; /* a syntax error took out part of it */
    expression **reduce_uses;
    uint32_t reduce_use_count;
};

/* These report an error, and are null and false. */
#define CHECK_FAIL(c, where, ...) (diagnose_error((c)->diagnostics, where, __VA_ARGS__), NULL)
#define CHECK_REFUSE(c, where, ...) (diagnose_error((c)->diagnostics, where, __VA_ARGS__), false)

/* ---- scope.c ---- */

typedef enum name_use { USE_VALUE, USE_CALL, USE_TYPE } name_use;

void scope_enter(checker *c);
void scope_leave(checker *c);
entity *scope_add(checker *c, symbol *name);
entity *scope_declare(checker *c, const token *name); /* reports a redefinition, but goes on */
void scope_report_unknown(checker *c, const token *name, name_use use);
void scope_note_declaration(checker *c, const token *name);

static inline entity *scope_find(const token *name) {
    return name->symbol->local ? name->symbol->local : name->symbol->global;
}

/* ---- specifier.c ---- */

typedef enum qualifier {
    QUALIFIER_CONST,
    QUALIFIER_STATIC,
    QUALIFIER_TYPEDEF,
    QUALIFIER_KERNEL,
    QUALIFIER_INLINE,
    QUALIFIER_REDUCE,
    QUALIFIER_SCAN,
    QUALIFIER_PIPELINE,
    QUALIFIER_IN,
    QUALIFIER_ITER,
    QUALIFIER_OUT,
    QUALIFIER_INOUT,
    QUALIFIER_VOUT,
    QUALIFIER_SHARED,
    QUALIFIER_COUNT
} qualifier;

#define QUALIFIER_BIT(name) (1U << QUALIFIER_##name)

typedef struct specified {
    const type *type;
    const token *qualifiers[QUALIFIER_COUNT];
} specified;

/* `allowed` is a set of QUALIFIER_BITs. A struct that is defined here gets `struct_name`, if that
 * is not null. */
specified check_specifiers(checker *c, const ast_specifiers *source, uint32_t allowed,
                           const char *struct_name);

/* The type of a variable, member or typedef. `open_length` stands for an empty first `[]`. */
const type *check_declarator(checker *c, const type *base, const ast_declarator *source,
                             uint32_t open_length);
void check_report_pointer(checker *c, const token *sign);

/* ---- declaration.c ---- */

/* Gives statements for the locals among what it declares. */
statement *check_declaration(checker *c, const ast_declaration *source);
variable *check_new_variable(checker *c, const token *name, const type *t);

/* ---- function.c, graph.c and fold.c ---- */

void check_signature(checker *c, const ast_declaration *source);
void check_call_graph(checker *c);
void fold_note_statement(checker *c, const expression *e);
void fold_finish(checker *c);

/* ---- update.c and scatter.c ---- */

#define UPDATE_NONE IR_CONST

/* The operator that joins the terms of a value, with IR_ADD for a difference; or UPDATE_NONE. */
ir_op update_operator(const expression *value);

/* The first of the terms that `op` joins which is the target of the assignment, or null. */
expression *update_find_target(const expression *value, const expression *target, ir_op op);

/* Makes an assignment to a scatter array an EXPRESSION_PUT, and leaves any other alone. */
expression *scatter_classify(checker *c, expression *e);

/* Whether an argument that the callee writes is a scatter array just where the parameter is. */
bool scatter_may_bind(checker *c, const expression *argument, const variable *parameter);

/* ---- statement.c ---- */

statement *statement_new(checker *c, statement_kind kind, const token *at);
statement *check_block(checker *c, const ast_statement *source); /* in the current scope */

/* ---- expression.c ---- */

/* Makes a node, and derives `constant` and `cheap` from its operands. Null if one of them is. */
expression *expression_new(checker *c, expression_kind kind, const type *t, token_range where,
                           expression *const *operands, uint32_t count);
#define OPERANDS(...)                                                                              \
    (expression *[]){__VA_ARGS__},                                                                 \
        (uint32_t)(sizeof((expression *[]){__VA_ARGS__}) / sizeof(expression *))

expression *check_expression(checker *c, const ast_expression *source);
expression *check_value(checker *c, const ast_expression *source); /* not void, and no array */
expression *require_value(checker *c, expression *e);
expression *check_condition(checker *c, const ast_expression *source, const char *user);
bool check_writable(checker *c, const expression *target);
bool check_constant_integer(checker *c, const expression *e, const char *what, int64_t *value);

/* ---- literal.c ---- */

expression *check_literal(checker *c, const ast_expression *source);
expression *literal_integer(checker *c, token_range where, scalar_kind scalar, uint64_t value);
void literal_make_double(expression *literal);
void literal_warn_of_overflow(checker *c); /* once every literal has its last type */
const char *check_string(checker *c, const ast_expression *source);

/* ---- convert.c ---- */

/* As by assignment. `purpose` completes "cannot convert 'a' to 'b'", or is empty. */
expression *convert_to(checker *c, expression *e, const type *t, const char *purpose);
expression *convert_explicitly(checker *c, expression *e, const type *t, token_range where);

/* The width and promoted scalar kind that the operands, all numeric, have in common. */
const type *convert_common_type(checker *c, expression *const *operands, uint32_t count,
                                token_range where);
bool convert_may_narrow(const checker *c, const expression *e);

/* ---- operator.c ---- */

expression *check_prefix(checker *c, const ast_expression *source);
expression *check_postfix(checker *c, const ast_expression *source);
expression *check_binary(checker *c, const ast_expression *source);
expression *check_assignment(checker *c, const ast_expression *source);
expression *check_conditional(checker *c, const ast_expression *source);

/* ---- access.c ---- */

expression *check_member(checker *c, const ast_expression *source);
expression *check_subscript(checker *c, const ast_expression *source);
expression *check_numbered_swizzle(checker *c, const ast_expression *call);

/* ---- initialiser.c ---- */

/* An expression or braces, as a value of type `t`. */
expression *check_initialiser(checker *c, const ast_expression *source, const type *t,
                              const char *purpose);
/* Braces for an array whose length they decide. */
expression *check_open_array(checker *c, const ast_expression *braces, const type *element);
expression *check_constructor(checker *c, const ast_expression *source);
expression *check_cast(checker *c, const ast_expression *source);

/* ---- call.c and format.c ---- */

expression *check_call(checker *c, const ast_expression *source);
expression *apply_builtin(checker *c, const builtin *row, token_range where,
                          expression **arguments);
expression *check_printf(checker *c, const ast_expression *call);
bool check_arity(checker *c, const ast_expression *call, uint32_t arity);
expression *check_output_argument(checker *c, const ast_expression *source,
                                  const variable *parameter);

/* ---- pipeline.c ---- */

static inline bool in_pipeline(const checker *c) {
    return c->function && c->function->is_pipeline;
}

/* Gives a parameter that was checked as a kernel's its meaning in a pipeline. */
void pipeline_adopt_parameter(checker *c, variable *v, const ast_declarator *source,
                              const token *direction);
statement *pipeline_declare_stream(checker *c, const specified *kind, const ast_declarator *source);

bool pipeline_has_word(const token *name); /* as `shape` and `swap` */

/* Returns false for a call by name that means the same as in a kernel. */
bool pipeline_check_call(checker *c, const ast_expression *call, expression **result);

#endif
