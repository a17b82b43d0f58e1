/* Prints the syntax tree, one node a line, for -emit=ast. */
#include "syntax/ast.h"

static const char *const expression_names[] = {
    [AST_NAME] = "name",
    [AST_LITERAL] = "literal",
    [AST_STRING] = "string",
    [AST_PREFIX] = "prefix",
    [AST_POSTFIX] = "postfix",
    [AST_BINARY] = "binary",
    [AST_ASSIGNMENT] = "assignment",
    [AST_CONDITIONAL] = "conditional",
    [AST_CALL] = "call",
    [AST_SUBSCRIPT] = "subscript",
    [AST_MEMBER] = "member",
    [AST_CAST] = "cast",
    [AST_CONSTRUCTOR] = "constructor",
    [AST_BRACES] = "braces",
};

static const char *const statement_names[] = {
    [AST_BLOCK] = "block",   [AST_DECLARE] = "declare",   [AST_EVALUATE] = "evaluate",
    [AST_IF] = "if",         [AST_FOR] = "for",           [AST_WHILE] = "while",
    [AST_DO] = "do-while",   [AST_DO_UNTIL] = "do-until", [AST_SWITCH] = "switch",
    [AST_CASE] = "case",     [AST_BREAK] = "break",       [AST_CONTINUE] = "continue",
    [AST_RETURN] = "return", [AST_SKIPPED] = "skipped",
};

static void start_line(text *out, int depth, const char *label) {
    text_format(out, "%*s%s", 2 * depth, "", label);
}

static void end_line(text *out, const token *place) {
    const uint32_t line = source_line_at(place->file, place->offset);
    text_format(out, " <%u:%u>\n", line + 1, place->offset - place->file->line_starts[line] + 1);
}

static void print_specifiers(text *out, const ast_specifiers *specifiers) {
    for (uint32_t i = 0; i < specifiers->words.count; i++) {
        text_format(out, " %s", token_text(specifiers->words.items[i]));
        if (specifiers->tag && token_is(specifiers->words.items[i], "struct"))
            text_format(out, " %s", token_text(specifiers->tag));
    }
}

static void print_expression(text *out, const ast_expression *e, int depth) {
    if (!e)
        return;
    start_line(out, depth, expression_names[e->kind]);
    if (e->type)
        print_specifiers(out, e->type);
    else if (e->kind == AST_STRING)
        text_format(out, " %s", token_range_text(out->owner, e->where));
    else if (e->kind <= AST_ASSIGNMENT || e->kind == AST_MEMBER)
        text_format(out, " %s", token_text(e->where.caret));
    end_line(out, e->where.caret);
    for (uint32_t i = 0; i < e->operands.count; i++)
        print_expression(out, e->operands.items[i], depth + 1);
}

static void print_declarator(text *out, const ast_declarator *d, int depth) {
    start_line(out, depth, "declarator ");
    text_format(out, "%s%s", token_text(d->name), d->stream ? "<>" : "");
    for (uint32_t i = 0; i < d->lengths.count; i++) {
        const ast_expression *length = d->lengths.items[i];
        text_format(out, "[%s]", length ? token_range_text(out->owner, length->where) : "");
    }
    for (uint32_t i = 0; i < d->modes.count; i++)
        text_format(out, "%s %s", i ? "," : " :", token_text(d->modes.items[i]));
    end_line(out, d->name);
    print_expression(out, d->initialiser, depth + 1);
}

static void print_statement(text *out, const ast_statement *s, int depth);

static void print_declaration(text *out, const ast_declaration *d, const char *label, int depth) {
    start_line(out, depth, d->is_function ? "function" : label);
    print_specifiers(out, d->specifiers);
    end_line(out, d->specifiers->words.items[0]);
    for (uint32_t i = 0; i < d->specifiers->members.count; i++)
        print_declaration(out, d->specifiers->members.items[i], "field", depth + 1);
    for (uint32_t i = 0; i < d->declarators.count; i++)
        print_declarator(out, d->declarators.items[i], depth + 1);
    for (uint32_t i = 0; i < d->parameters.count; i++)
        print_declaration(out, d->parameters.items[i], "parameter", depth + 1);
    print_statement(out, d->body, depth + 1);
}

static void print_statement(text *out, const ast_statement *s, int depth) {
    if (!s)
        return;
    if (s->kind == AST_DECLARE) {
        print_declaration(out, s->declaration, "declaration", depth);
        return;
    }
    const bool is_default = s->kind == AST_CASE && !s->expression;
    start_line(out, depth, is_default ? "default" : statement_names[s->kind]);
    end_line(out, s->where.caret);
    if (s->kind == AST_FOR) {
        print_statement(out, s->parts.items[1], depth + 1);
        print_expression(out, s->expression, depth + 1);
        print_statement(out, s->parts.items[2], depth + 1);
        print_statement(out, s->parts.items[0], depth + 1);
        return;
    }
    print_expression(out, s->expression, depth + 1);
    for (uint32_t i = 0; i < s->parts.count; i++)
        print_statement(out, s->parts.items[i], depth + 1);
}

void ast_print(text *out, ast_declarations file) {
    for (uint32_t i = 0; i < file.count; i++)
        print_declaration(out, file.items[i], "declaration", 0);
}
