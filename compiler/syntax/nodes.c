/* Builds the nodes of the syntax tree for the grammar's actions, and keeps the tree shallow enough
 * for later stages to walk by recursion. */
#include "syntax/limits.h"
#include "syntax/parser.h"

void node_too_deep(parser *p, const token *at) {
    if (!p->too_deep)
        diagnose_error(p->diagnostics, token_alone(at),
                       "this is nested deeper than the limit of %d levels; compute parts of it "
                       "in statements of their own",
                       LIMIT_SYNTAX_DEPTH);
    p->too_deep = true;
}

static void contain(parser *p, uint32_t *depth, uint32_t inner_depth, const token *at) {
    if (inner_depth >= *depth)
        *depth = inner_depth + 1;
    if (*depth > LIMIT_SYNTAX_DEPTH)
        node_too_deep(p, at);
}

ast_expression *node_expression(parser *p, ast_expression_kind kind, const token *caret,
                                parser_span span, ast_expressions operands) {
    ast_expression *e = ARENA_NEW(p->memory, ast_expression);
    *e = (ast_expression){.kind = kind, .where = {caret, span.first, span.last}};
    e->operands.items = arena_copy(p->memory, operands.items, operands.count, sizeof(void *));
    e->operands.count = operands.count;
    for (uint32_t i = 0; i < operands.count; i++)
        contain(p, &e->depth, operands.items[i]->depth, caret);
    return e;
}

ast_expression *node_call(parser *p, parser_span span, ast_expression *callee,
                          ast_expressions arguments) {
    ast_expressions operands = {0};
    PARSER_APPEND(p, operands, callee);
    for (uint32_t i = 0; i < arguments.count; i++)
        PARSER_APPEND(p, operands, arguments.items[i]);
    return node_expression(p, AST_CALL, callee->where.caret, span, operands);
}

ast_expression *node_typed(ast_expression *e, const ast_specifiers *type) {
    e->type = type;
    return e;
}

ast_statement *node_statement(parser *p, ast_statement_kind kind, parser_span span,
                              const ast_expression *expression, ast_statements parts) {
    ast_statement *s = ARENA_NEW(p->memory, ast_statement);
    *s = (ast_statement){
        .kind = kind, .where = {span.first, span.first, span.last}, .expression = expression};
    s->parts.items = arena_copy(p->memory, parts.items, parts.count, sizeof(void *));
    s->parts.count = parts.count;
    for (uint32_t i = 0; i < parts.count; i++)
        contain(p, &s->depth, parts.items[i] ? parts.items[i]->depth : 0, span.first);
    return s;
}

ast_statement *node_declare(parser *p, parser_span span, const ast_declaration *declaration) {
    ast_statement *s = node_statement(p, AST_DECLARE, span, NULL, (ast_statements){0});
    s->declaration = declaration;
    return s;
}

ast_specifiers *node_specifiers(parser *p, ast_specifiers *before, const token *word) {
    ast_specifiers *all = before ? before : ARENA_NEW(p->memory, ast_specifiers);
    PARSER_APPEND(p, all->words, word);
    return all;
}

ast_specifiers *node_struct(parser *p, ast_specifiers *before, const ast_specifiers *definition) {
    ast_specifiers *all = node_specifiers(p, before, definition->words.items[0]);
    all->tag = definition->tag;
    all->has_members = definition->has_members;
    all->members = definition->members;
    if (all->tag && all->has_members)
        all->tag->symbol->names_type = true;
    return all;
}

ast_declarator *node_declarator(parser *p, const token *name) {
    ast_declarator *declarator = ARENA_NEW(p->memory, ast_declarator);
    declarator->name = name;
    return declarator;
}

ast_declaration *node_declaration(parser *p, const ast_specifiers *specifiers,
                                  ast_declarators declarators) {
    ast_declaration *d = ARENA_NEW(p->memory, ast_declaration);
    *d = (ast_declaration){.specifiers = specifiers, .declarators = declarators};
    for (uint32_t i = 0; i < specifiers->members.count; i++)
        contain(p, &d->depth, specifiers->members.items[i]->depth, specifiers->words.items[0]);
    bool is_typedef = false;
    for (uint32_t i = 0; i < specifiers->words.count; i++)
        is_typedef = is_typedef || token_is(specifiers->words.items[i], "typedef");
    for (uint32_t i = 0; is_typedef && i < declarators.count; i++)
        declarators.items[i]->name->symbol->names_type = true;
    return d;
}

ast_declaration *node_single(parser *p, const ast_specifiers *specifiers,
                             ast_declarator *declarator) {
    ast_declarators declarators = {0};
    if (declarator)
        PARSER_APPEND(p, declarators, declarator);
    return node_declaration(p, specifiers, declarators);
}

ast_declaration *node_function(ast_declaration *head, ast_declarations parameters,
                               const ast_statement *body) {
    head->is_function = true;
    head->parameters = parameters;
    head->body = body;
    return head;
}
