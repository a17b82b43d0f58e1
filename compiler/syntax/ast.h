/* The syntax tree: what was written, before any name is looked up. */
#ifndef STREAMCC_SYNTAX_AST_H
#define STREAMCC_SYNTAX_AST_H

#include "base/text.h"
#include "syntax/token.h"

typedef struct ast_expression ast_expression;
typedef struct ast_statement ast_statement;
typedef struct ast_declaration ast_declaration;

#define AST_LIST(item)                                                                             \
    struct {                                                                                       \
        item **items;                                                                              \
        uint32_t count;                                                                            \
    }

typedef AST_LIST(const token) ast_words;
typedef AST_LIST(ast_expression) ast_expressions;
typedef AST_LIST(ast_statement) ast_statements;
typedef AST_LIST(ast_declaration) ast_declarations;

/* What stands before a declared name, as `out unsigned int` or `typedef struct { ... }`. */
typedef struct ast_specifiers {
    ast_words words; /* with `struct`, but not its tag */
    const token *tag;
    bool has_members;
    ast_declarations members;
} ast_specifiers;

typedef enum ast_expression_kind {
    AST_NAME,
    AST_LITERAL, /* a number, a character, true or false */
    AST_STRING,  /* one token, or several in a row */
    AST_PREFIX,
    AST_POSTFIX,
    AST_BINARY, /* with the comma, && and || */
    AST_ASSIGNMENT,
    AST_CONDITIONAL,
    AST_CALL, /* the first operand is what is called */
    AST_SUBSCRIPT,
    AST_MEMBER,
    AST_CAST,
    AST_CONSTRUCTOR,
    AST_BRACES
} ast_expression_kind;

struct ast_expression {
    ast_expression_kind kind;
    uint32_t depth;
    token_range where; /* the caret is the name, literal, operator or member */
    ast_expressions operands;
    const ast_specifiers *type; /* of a cast or constructor */
    bool parenthesised;
};

typedef struct ast_declarator {
    const token *name;
    const token *pointer;    /* its `*`, or null */
    const token *stream;     /* its `<`, or null */
    ast_expressions shape;   /* between `<` and `>` */
    ast_expressions lengths; /* one for each `[]`; null where that is empty */
    ast_words modes;
    const ast_expression *initialiser;
} ast_declarator;

typedef AST_LIST(ast_declarator) ast_declarators;

/* Also a parameter, with at most one declarator, and a function, with exactly one. */
struct ast_declaration {
    const ast_specifiers *specifiers;
    ast_declarators declarators;
    uint32_t depth;
    bool is_function;
    ast_declarations parameters;
    const ast_statement *body; /* null in a prototype */
};

typedef enum ast_statement_kind {
    AST_BLOCK,
    AST_DECLARE,
    AST_EVALUATE,
    AST_IF,       /* parts: then, and else or null */
    AST_FOR,      /* parts: body, first, step; those two and the condition may be null */
    AST_WHILE,    /* parts: body */
    AST_DO,       /* parts: body */
    AST_DO_UNTIL, /* parts: body */
    AST_SWITCH,   /* parts: body */
    AST_CASE,     /* just the label; `default` has no expression */
    AST_BREAK,
    AST_CONTINUE,
    AST_RETURN,
    AST_SKIPPED /* text with a syntax error in it */
} ast_statement_kind;

struct ast_statement {
    ast_statement_kind kind;
    uint32_t depth;
    token_range where;
    const ast_expression *expression;
    ast_statements parts;
    const ast_declaration *declaration;
};

void ast_print(text *out, ast_declarations file);

#endif
