/* Tells whether a reduction is a fold: its result is touched only by updates such as `r += e`,
 * with one operator for each of its scalars. Any other is a combiner. */
#include "types/checker.h"

static const ir_op no_op = UPDATE_NONE;

/* A bool is folded as 0 or 1, and a product, unlike IR_AND, starts from 1. */
static ir_op for_scalar(ir_op op, scalar_kind scalar) {
    if (scalar != SCALAR_BOOL || op == IR_XOR)
        return op;
    return op == IR_ADD || op == IR_OR || op == IR_MAX ? IR_OR : IR_MUL;
}

/* Whether the target may include scalar number `index` of its variable, and if so as which of its
 * own scalars. */
static bool may_include(const expression *target, uint32_t *index) {
    if (target->kind == EXPRESSION_VARIABLE)
        return true;
    if (!may_include(target->operands[0], index))
        return false;
    const uint32_t count = target->type->scalar_count;
    if (target->kind == EXPRESSION_MEMBER) {
        *index -= target->member->first_scalar;
        return *index < count;
    }
    if (target->kind == EXPRESSION_SUBSCRIPT) {
        const expression *subscript = target->operands[1];
        const uint32_t element = *index / count;
        *index %= count;
        return subscript->kind != EXPRESSION_LITERAL || type_is_real(subscript->type) ||
               subscript->bits == element;
    }
    const uint8_t *found = memchr(target->components, (int)*index, count);
    *index = found ? (uint32_t)(found - target->components) : 0;
    return found != NULL;
}

static ir_op *operators_of(checker *c, variable *v) {
    if (!v->fold_ops)
        v->fold_ops = ARENA_ARRAY(c->memory, ir_op, v->type->scalar_count);
    return v->fold_ops;
}

static bool record_operator(checker *c, variable *v, const expression *target, ir_op op) {
    ir_op *ops = operators_of(c, v);
    for (uint32_t i = 0; i < v->type->scalar_count; i++) {
        uint32_t index = i;
        if (!may_include(target, &index))
            continue;
        const ir_op wanted = for_scalar(op, type_scalar_at(v->type, i));
        if (ops[i] != no_op && ops[i] != wanted)
            return false;
        ops[i] = wanted;
    }
    return true;
}

void fold_note_statement(checker *c, const expression *e) {
    for (uint32_t i = 0; e->kind == EXPRESSION_SEQUENCE && i < e->operand_count; i++)
        fold_note_statement(c, e->operands[i]);
    if (e->kind != EXPRESSION_ASSIGN)
        return;
    const expression *target = e->operands[0];
    expression *root = expression_root(target);
    if (!variable_is_reduced(root->variable))
        return;
    const ir_op op = update_operator(e->operands[1]);
    const expression *old = op == no_op ? NULL : update_find_target(e->operands[1], target, op);
    if (old)
        expression_root(old)->folded = true;
    root->folded = old && record_operator(c, root->variable, target, op);
}

/* A scalar that nothing updates keeps the identity of the first operator, where it can have it. */
static void complete_operators(checker *c, variable *v) {
    ir_op *ops = operators_of(c, v);
    ir_op first = IR_ADD;
    for (uint32_t i = v->type->scalar_count; i-- > 0;)
        first = ops[i] == no_op ? first : ops[i];
    for (uint32_t i = 0; i < v->type->scalar_count; i++) {
        const scalar_kind scalar = type_scalar_at(v->type, i);
        if (ops[i] == no_op)
            ops[i] = scalar_is_real(scalar) && first != IR_MUL ? IR_ADD : for_scalar(first, scalar);
    }
}

/* Adds up the results of a kernel that keeps an order, whose trees have them all in each node. */
static void check_size_of_results(checker *c, const function *f) {
    bool keeps_order = f->scans;
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < f->parameter_count; i++) {
        const variable *v = f->parameters[i];
        keeps_order = keeps_order || variable_is_combined(v) || v->role == IR_ROLE_VOUT;
        bytes += variable_is_reduced(v) ? v->type->size : 0;
    }
    if (keeps_order && bytes > LIMIT_ORDERED_BYTES)
        diagnose_error(c->diagnostics, token_alone(f->name),
                       "the results of '%s' take %u bytes, which is past the limit of %d for a "
                       "kernel that scans, combines or pushes",
                       token_text(f->name), (uint32_t)bytes, LIMIT_ORDERED_BYTES);
}

/* C's habit of `r = 0; r += a;` is a sound combiner, which keeps only the last term. */
static void warn_of_first_values(checker *c, const statement *block) {
    for (const statement *s = block->body; s && !s->jumps; s = s->next) {
        if (s->kind != STATEMENT_EVALUATE || s->value->kind != EXPRESSION_ASSIGN)
            continue;
        const expression *target = s->value->operands[0];
        if (target->kind == EXPRESSION_VARIABLE && variable_is_reduced(target->variable) &&
            s->value->operands[1]->constant)
            diagnose_warning(c->diagnostics, target->where,
                             "every instance resets '%s', so earlier elements do not count; remove "
                             "this, since a reduction needs no first value",
                             token_text(target->variable->name));
    }
}

void fold_finish(checker *c) {
    warn_of_first_values(c, c->function->body);
    for (uint32_t i = 0; i < c->reduce_use_count; i++) {
        const expression *use = c->reduce_uses[i];
        if (!use->folded && !variable_is_combined(use->variable))
            use->variable->combined_at = use->where;
    }
    for (uint32_t i = 0; i < c->function->parameter_count; i++) {
        variable *v = c->function->parameters[i];
        if (variable_is_reduced(v))
            complete_operators(c, v);
        for (uint32_t scalar = 0; variable_is_combined(v) && scalar < v->type->scalar_count;
             scalar++)
            v->fold_ops[scalar] = IR_COMBINED;
    }
    check_size_of_results(c, c->function);
}
