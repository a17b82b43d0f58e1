/* Statements, and for each the jumps that may leave it. */
#include "ir/arith.h"
#include "types/checker.h"

#include <stdlib.h>

/* A list of statements that is being built. */
typedef struct sequence {
    statement *owner; /* a block or a case */
    statement *last;
} sequence;

typedef struct label {
    uint64_t bits;
    const ast_statement *source;
} label;

typedef struct switch_body {
    statement *owner;
    sequence declarations;
    sequence cases;
    sequence current;
    label *labels;
    uint32_t label_count;
    uint64_t *current_labels;
    const token *default_at;
} switch_body;

static statement *check_statement(checker *c, const ast_statement *source);

statement *statement_new(checker *c, statement_kind kind, const token *at) {
    statement *s = ARENA_NEW(c->memory, statement);
    s->kind = kind;
    s->at = at;
    return s;
}

static void append(sequence *list, statement *s) {
    if (list->last)
        list->last->next = s;
    else
        list->owner->body = s;
    list->last = s;
    s->next = NULL;
    list->owner->jumps |= s->jumps;
    list->owner->ends = list->owner->ends || s->ends;
}

/* Declarations go to `declarations`, and all else to `list`. */
static void append_checked(checker *c, const ast_statement *source, sequence *list,
                           sequence *declarations) {
    statement *s = source->kind == AST_DECLARE ? check_declaration(c, source->declaration)
                                               : check_statement(c, source);
    for (statement *next = NULL; s; s = next) {
        next = s->next;
        append(s->kind == STATEMENT_DECLARE ? declarations : list, s);
    }
}

statement *check_block(checker *c, const ast_statement *source) {
    sequence list = {statement_new(c, STATEMENT_BLOCK, source->where.caret), NULL};
    for (uint32_t i = 0; i < source->parts.count; i++)
        append_checked(c, source->parts.items[i], &list, &list);
    return list.owner;
}

static statement *check_scoped_block(checker *c, const ast_statement *source) {
    scope_enter(c);
    statement *block = check_block(c, source);
    scope_leave(c);
    return block;
}

static statement *check_evaluation(checker *c, const ast_statement *source) {
    statement *s = statement_new(c, STATEMENT_EVALUATE, source->where.caret);
    expression *e = check_expression(c, source->expression);
    s->value = e && e->type != &type_void ? require_value(c, e) : e;
    if (!s->value)
        return s;
    fold_note_statement(c, e);
    if (e->cheap && e->type != &type_void)
        diagnose_warning(c->diagnostics, e->where, "this statement has no effect%s",
                         token_is(e->where.caret, "==") ? "; did you mean '='?" : "");
    return s;
}

static statement *check_if(checker *c, const ast_statement *source) {
    statement *s = statement_new(c, STATEMENT_IF, source->where.caret);
    s->value = check_condition(c, source->expression, token_text(s->at));
    s->body = check_statement(c, source->parts.items[0]);
    s->other = source->parts.items[1] ? check_statement(c, source->parts.items[1]) : NULL;
    s->jumps = s->body->jumps | (s->other ? s->other->jumps : 0);
    s->ends = s->body->ends && s->other && s->other->ends;
    return s;
}

/* ---- Loops ---- */

static const expression *check_loop_condition(checker *c, const ast_statement *source) {
    if (!source->expression)
        return NULL;
    const bool until = source->kind == AST_DO_UNTIL;
    const char *user = source->kind == AST_DO ? "while" : token_text(source->where.caret);
    expression *e = check_condition(c, source->expression, until ? "RM_UNTIL" : user);
    if (!e)
        return NULL;
    if (until) {
        e = expression_new(c, EXPRESSION_OPERATION, e->type, e->where, OPERANDS(e));
        e->op = IR_NOT;
    }
    const expression *inner = e->kind == EXPRESSION_CONVERT ? e->operands[0] : e;
    const bool always =
        inner->kind == EXPRESSION_LITERAL && !type_is_real(inner->type) && inner->bits != 0;
    return always ? NULL : e;
}

static statement *check_loop(checker *c, const ast_statement *source) {
    statement *s = statement_new(c, STATEMENT_LOOP, source->where.caret);
    s->tests_last = source->kind == AST_DO || source->kind == AST_DO_UNTIL;
    s->value = check_loop_condition(c, source);
    if (source->kind == AST_FOR && source->parts.items[2])
        s->other = check_statement(c, source->parts.items[2]);
    const uint8_t outer = c->jumps_allowed;
    c->jumps_allowed |= JUMP_BREAK | JUMP_CONTINUE;
    s->body = check_statement(c, source->parts.items[0]);
    c->jumps_allowed = outer;
    s->jumps = s->body->jumps & JUMP_RETURN;
    s->ends = !s->value && !(s->body->jumps & JUMP_BREAK);
    return s;
}

static statement *check_for(checker *c, const ast_statement *source) {
    sequence list = {statement_new(c, STATEMENT_BLOCK, source->where.caret), NULL};
    scope_enter(c);
    if (source->parts.items[1])
        append_checked(c, source->parts.items[1], &list, &list);
    append(&list, check_loop(c, source));
    scope_leave(c);
    return list.owner;
}

/* ---- Switches ---- */

static void add_default(checker *c, switch_body *body, const token *at) {
    if (body->default_at) {
        diagnose_error(c->diagnostics, token_alone(at), "this switch already has a 'default'");
        diagnose_note(c->diagnostics, token_alone(body->default_at), "the earlier one is here");
    }
    body->default_at = at;
    body->current.owner->is_default = true;
}

static void add_label(checker *c, switch_body *body, const ast_statement *source) {
    if (!body->current.owner || body->current.last) {
        body->current = (sequence){statement_new(c, STATEMENT_CASE, source->where.caret), NULL};
        body->current_labels = NULL;
        append(&body->cases, body->current.owner);
    }
    int64_t value = 0;
    if (!source->expression) {
        add_default(c, body, source->where.caret);
    } else if (check_constant_integer(c, check_value(c, source->expression), "a case label",
                                      &value) &&
               body->owner->value) {
        const ir_kind kind = scalar_value_kind(body->owner->value->type->scalar);
        const label added = {ir_bits_of_int(kind, value), source};
        ARENA_PUSH(c->memory, body->labels, body->label_count, added);
        ARENA_PUSH(c->memory, body->current_labels, body->current.owner->label_count, added.bits);
        body->current.owner->labels = body->current_labels;
    }
}

static int compare_labels(const void *left, const void *right) {
    const label *a = left;
    const label *b = right;
    if (a->bits != b->bits)
        return a->bits < b->bits ? -1 : 1;
    return a->source->where.caret < b->source->where.caret ? -1 : 1;
}

static void report_duplicates(checker *c, label *labels, uint32_t count) {
    if (count > 0)
        qsort(labels, count, sizeof(label), compare_labels);
    for (uint32_t i = 1; i < count; i++) {
        if (labels[i].bits != labels[i - 1].bits)
            continue;
        diagnose_error(c->diagnostics, labels[i].source->expression->where, "duplicate case value");
        diagnose_note(c->diagnostics, labels[i - 1].source->expression->where,
                      "the earlier one is here");
    }
}

static const expression *check_selector(checker *c, const ast_expression *source) {
    expression *e = check_value(c, source);
    if (e && (!type_is_scalar(e->type) || type_is_real(e->type)))
        return CHECK_FAIL(c, e->where, "'switch' needs an integer, not '%s'", e->type->name);
    return e ? convert_to(c, e, type_numeric(scalar_promoted(e->type->scalar), 1), "") : NULL;
}

static void check_cases(checker *c, switch_body *body, ast_statements items) {
    sequence unreachable = {statement_new(c, STATEMENT_BLOCK, body->owner->at), NULL};
    for (uint32_t i = 0; i < items.count; i++) {
        if (items.items[i]->kind == AST_CASE)
            add_label(c, body, items.items[i]);
        else
            append_checked(c, items.items[i], body->current.owner ? &body->current : &unreachable,
                           &body->declarations);
    }
    if (unreachable.last && !c->has_gaps)
        diagnose_warning(c->diagnostics, token_alone(unreachable.owner->body->at),
                         "this comes before the first 'case', so it never runs");
}

static statement *check_switch(checker *c, const ast_statement *source) {
    statement *s = statement_new(c, STATEMENT_SWITCH, source->where.caret);
    s->value = check_selector(c, source->expression);
    switch_body body = {.owner = s,
                        .declarations = {statement_new(c, STATEMENT_BLOCK, s->at), NULL},
                        .cases = {s, NULL}};
    const uint8_t outer = c->jumps_allowed;
    c->jumps_allowed |= JUMP_BREAK;
    scope_enter(c);
    check_cases(c, &body, source->parts.items[0]->parts);
    scope_leave(c);
    c->jumps_allowed = outer;
    report_duplicates(c, body.labels, body.label_count);

    s->other = body.declarations.owner->body;
    for (const statement *group = s->body; group; group = group->next)
        s->jumps |= group->jumps;
    s->ends = body.default_at && body.cases.last->ends && !(s->jumps & JUMP_BREAK);
    s->jumps &= (uint8_t)~JUMP_BREAK;
    return s;
}

/* ---- Jumps ---- */

static const expression *check_returned(checker *c, const ast_statement *source) {
    const function *f = c->function;
    if (!f->result || (f->result == &type_void && !source->expression))
        return NULL;
    if (!source->expression)
        return CHECK_FAIL(c, source->where, "'%s' must return a value of type '%s'",
                          token_text(f->name), f->result->name);
    if (f->result == &type_void)
        return CHECK_FAIL(c, source->expression->where,
                          "'%s' is void and returns no value; assign to an 'out' parameter",
                          token_text(f->name));
    return check_initialiser(c, source->expression, f->result, "in a return");
}

static statement *check_jump(checker *c, const ast_statement *source, uint8_t jump) {
    statement *s = statement_new(c, STATEMENT_JUMP, source->where.caret);
    if (!(c->jumps_allowed & jump))
        diagnose_error(c->diagnostics, token_alone(s->at), "'%s' is not inside a loop%s",
                       token_text(s->at), jump == JUMP_BREAK ? " or a switch" : "");
    s->jumps = jump;
    s->ends = true;
    s->value = jump == JUMP_RETURN ? check_returned(c, source) : NULL;
    return s;
}

static statement *check_statement(checker *c, const ast_statement *source) {
    switch (source->kind) {
    case AST_BLOCK:
        return check_scoped_block(c, source);
    case AST_EVALUATE:
        return check_evaluation(c, source);
    case AST_IF:
        return check_if(c, source);
    case AST_FOR:
        return check_for(c, source);
    case AST_WHILE:
    case AST_DO:
    case AST_DO_UNTIL:
        return check_loop(c, source);
    case AST_SWITCH:
        return check_switch(c, source);
    case AST_BREAK:
        return check_jump(c, source, JUMP_BREAK);
    case AST_CONTINUE:
        return check_jump(c, source, JUMP_CONTINUE);
    case AST_RETURN:
        return check_jump(c, source, JUMP_RETURN);
    case AST_CASE:
        diagnose_error(c->diagnostics, token_alone(source->where.caret),
                       "'%s' must stand directly inside the braces of a switch",
                       token_text(source->where.caret));
        break;
    default:
        c->has_gaps = true;
    }
    return statement_new(c, STATEMENT_BLOCK, source->where.caret);
}
