/* What the grammar's actions share with the code that feeds it tokens. */
#ifndef STREAMCC_SYNTAX_PARSER_H
#define STREAMCC_SYNTAX_PARSER_H

#include "syntax/ast.h"
#include "syntax/diagnostics.h"

typedef struct parser {
    arena *memory;
    diagnostics *diagnostics;
    ast_declarations file;
    const token *next;  /* the token being offered */
    const token **open; /* the brackets and RM_ constructs that are not yet closed */
    uint32_t open_count;
    const token *resumed_at; /* after the last error */
    struct grammar_pstate *state;
    int previous; /* the terminal before `next` */
    bool failed;  /* `next` was a syntax error */
    bool too_deep;
} parser;

/* The grammar's locations. */
typedef struct parser_span {
    const token *first;
    const token *last;
} parser_span;

/* ---- nodes.c ---- */

#define PARSER_APPEND(p, list, item) ARENA_PUSH((p)->memory, (list).items, (list).count, item)

/* A list of the arguments, which lasts as long as the action. */
#define PARSER_LIST(list, item, ...)                                                               \
    (list) {                                                                                       \
        (item *[]){__VA_ARGS__}, sizeof((item *[]){__VA_ARGS__}) / sizeof(item *)                  \
    }

ast_expression *node_expression(parser *p, ast_expression_kind kind, const token *caret,
                                parser_span span, ast_expressions operands);
ast_expression *node_call(parser *p, parser_span span, ast_expression *callee,
                          ast_expressions arguments);
ast_expression *node_typed(ast_expression *e, const ast_specifiers *type);
ast_statement *node_statement(parser *p, ast_statement_kind kind, parser_span span,
                              const ast_expression *expression, ast_statements parts);
ast_statement *node_declare(parser *p, parser_span span, const ast_declaration *declaration);
ast_specifiers *node_specifiers(parser *p, ast_specifiers *before, const token *word);
ast_specifiers *node_struct(parser *p, ast_specifiers *before, const ast_specifiers *definition);
ast_declarator *node_declarator(parser *p, const token *name);
ast_declaration *node_declaration(parser *p, const ast_specifiers *specifiers,
                                  ast_declarators declarators);
ast_declaration *node_single(parser *p, const ast_specifiers *specifiers,
                             ast_declarator *declarator);
ast_declaration *node_function(ast_declaration *head, ast_declarations parameters,
                               const ast_statement *body);
void node_too_deep(parser *p, const token *at);

/* ---- grammar.y ---- */

/* Whether the grammar could take this terminal next. */
bool grammar_accepts(const parser *p, int terminal);

/* ---- recovery.c ---- */

/* Called while the grammar is still in the state that refused p->next. */
void recovery_report(parser *p);

/* Supplies a ';' or '}' that is plainly missing before `terminal`: reports it and gives it, or 0.
 */
int recovery_missing(parser *p, int terminal);

/* Moves p->next past the statement or declaration that the error is in. */
void recovery_skip(parser *p);

#endif
