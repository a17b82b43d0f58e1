/* Unary and binary operators, assignment, and `?:`. */
#include "types/checker.h"

typedef enum operator_class {
    OPERATOR_ARITHMETIC,
    OPERATOR_INTEGER,
    OPERATOR_BITWISE,
    OPERATOR_SHIFT,
    OPERATOR_COMPARISON,
    OPERATOR_LOGICAL
} operator_class;

typedef struct binary_operator {
    const char *sign;
    ir_op op;
    operator_class class;
} binary_operator;

static const binary_operator binary_operators[] = {
    {"+", IR_ADD, OPERATOR_ARITHMETIC}, {"*", IR_MUL, OPERATOR_ARITHMETIC},
    {"-", IR_SUB, OPERATOR_ARITHMETIC}, {"/", IR_DIV, OPERATOR_ARITHMETIC},
    {"%", IR_REM, OPERATOR_INTEGER},    {"&", IR_AND, OPERATOR_BITWISE},
    {"|", IR_OR, OPERATOR_BITWISE},     {"^", IR_XOR, OPERATOR_BITWISE},
    {"<<", IR_SHL, OPERATOR_SHIFT},     {">>", IR_SHR, OPERATOR_SHIFT},
    {"<", IR_LT, OPERATOR_COMPARISON},  {"<=", IR_LE, OPERATOR_COMPARISON},
    {">", IR_LT, OPERATOR_COMPARISON},  {">=", IR_LE, OPERATOR_COMPARISON},
    {"==", IR_EQ, OPERATOR_COMPARISON}, {"!=", IR_NE, OPERATOR_COMPARISON},
    {"&&", IR_AND, OPERATOR_LOGICAL},   {"||", IR_OR, OPERATOR_LOGICAL},
};

/* The operator that the first `length` characters of the token spell. */
static const binary_operator *operator_of(const token *t, size_t length) {
    const binary_operator *row = binary_operators;
    while (strncmp(row->sign, token_text(t), length) != 0 || row->sign[length] != '\0')
        row++;
    return row;
}

static expression *operation(checker *c, ir_op op, const type *t, token_range where,
                             expression *const *operands, uint32_t count) {
    expression *e = expression_new(c, EXPRESSION_OPERATION, t, where, operands, count);
    e->op = op;
    for (uint32_t i = 0; t->scalar == SCALAR_FLOAT && i < count; i++) {
        e->flexible = e->flexible || operands[i]->flexible;
        e->rounded = e->rounded || (operands[i]->rounded && op != IR_DIV);
    }
    return e;
}

/* ---- Binary operators ---- */

static const type *operand_type(const binary_operator *row, const type *common, const type *left,
                                const type *right) {
    const bool bools = left->scalar == SCALAR_BOOL && right->scalar == SCALAR_BOOL;
    if (row->class == OPERATOR_LOGICAL || (row->class == OPERATOR_BITWISE && bools))
        return type_with_scalar(common, SCALAR_BOOL);
    return row->class == OPERATOR_SHIFT ? type_with_scalar(common, scalar_promoted(left->scalar))
                                        : common;
}

static expression *refuse_operands(checker *c, const binary_operator *row, token_range where,
                                   const type *left, const type *right) {
    const char *advice = "";
    if (type_is_numeric(left) && type_is_numeric(right))
        advice = row->op == IR_REM   ? "; use 'fmod' for reals"
                 : row->op == IR_XOR ? "; it takes integers, and 'pow' raises to a power"
                                     : "; it takes integers";
    return CHECK_FAIL(c, where, "invalid operands to '%s': '%s' and '%s'%s",
                      token_text(where.caret), left->name, right->name, advice);
}

/* A product of two unknown floats, as an index, is a row times a width. */
static bool may_be_large(const expression *e) {
    return e->op == IR_MUL && e->type->scalar == SCALAR_FLOAT && !e->operands[0]->constant &&
           !e->operands[1]->constant;
}

static expression *apply(checker *c, const binary_operator *row, token_range where,
                         expression *left, expression *right) {
    if (!left || !right)
        return NULL;
    if (!type_is_numeric(left->type) || !type_is_numeric(right->type))
        return refuse_operands(c, row, where, left->type, right->type);
    const type *common = convert_common_type(c, OPERANDS(left, right), where);
    if (!common)
        return NULL;
    if (type_is_real(common) && row->op == IR_REM && c->language == DIALECT_BROOK)
        return apply_builtin(c, builtin_named("fmod"), where, (expression *[]){left, right});
    if (type_is_real(common) && row->class >= OPERATOR_INTEGER && row->class <= OPERATOR_SHIFT)
        return refuse_operands(c, row, where, left->type, right->type);

    const type *t = operand_type(row, common, left->type, right->type);
    const type *result = row->class == OPERATOR_COMPARISON ? type_with_scalar(t, SCALAR_BOOL) : t;
    expression *e = operation(c, row->op, result, where,
                              OPERANDS(convert_to(c, left, t, ""), convert_to(c, right, t, "")));
    e->swapped = row->class == OPERATOR_COMPARISON && row->sign[0] == '>';
    e->rounded = e->rounded || may_be_large(e);
    if (row->class == OPERATOR_LOGICAL && t->lanes == 1)
        e->kind = EXPRESSION_LOGICAL;
    return e;
}

static expression *check_discarded(checker *c, const ast_expression *source) {
    expression *e = check_expression(c, source);
    return e && e->type == &type_void ? e : require_value(c, e);
}

expression *check_binary(checker *c, const ast_expression *source) {
    const token *sign = source->where.caret;
    if (token_is(sign, ",")) {
        expression *first = check_discarded(c, source->operands.items[0]);
        expression *second = check_discarded(c, source->operands.items[1]);
        return second ? expression_new(c, EXPRESSION_SEQUENCE, second->type, source->where,
                                       OPERANDS(first, second))
                      : NULL;
    }
    expression *left = check_value(c, source->operands.items[0]);
    expression *right = check_value(c, source->operands.items[1]);
    return apply(c, operator_of(sign, sign->symbol->length), source->where, left, right);
}

/* ---- Assignment ---- */

static expression *check_target(checker *c, const ast_expression *source) {
    expression *target = check_value(c, source);
    return target && check_writable(c, target) ? target : NULL;
}

static expression *assignment(checker *c, token_range where, expression *target,
                              expression *value) {
    if (!value)
        return NULL;
    variable *v = expression_root(target)->variable;
    v->is_rounded = v->is_rounded || value->rounded;
    return expression_new(c, EXPRESSION_ASSIGN, target->type, where, OPERANDS(target, value));
}

/* `sign_length` characters of the caret's token name the operator. */
static expression *update(checker *c, token_range where, size_t sign_length, expression *target,
                          expression *operand) {
    if (!target)
        return NULL;
    expression *old = expression_new(c, EXPRESSION_OLD_VALUE, target->type, target->where, NULL, 0);
    if (operand && type_is_vector(operand->type) && type_is_numeric(target->type))
        operand = convert_to(c, operand, type_numeric(operand->type->scalar, target->type->lanes),
                             "in an assignment");
    expression *value = apply(c, operator_of(where.caret, sign_length), where, old, operand);
    expression *e = assignment(c, where, target, convert_to(c, value, target->type, ""));
    if (e)
        e->updates = true;
    return scatter_classify(c, e);
}

expression *check_assignment(checker *c, const ast_expression *source) {
    const token *sign = source->where.caret;
    const ast_expression *given = source->operands.items[1];
    expression *target = check_target(c, source->operands.items[0]);
    if (!token_is(sign, "="))
        return update(c, source->where, sign->symbol->length - 1, target, check_value(c, given));
    if (target)
        return scatter_classify(
            c, assignment(c, source->where, target,
                          check_initialiser(c, given, target->type, "in an assignment")));
    if (given->kind != AST_BRACES)
        check_expression(c, given);
    return NULL;
}

static expression *check_step(checker *c, const ast_expression *source) {
    return update(c, source->where, 1, check_target(c, source->operands.items[0]),
                  literal_integer(c, source->where, SCALAR_INT, 1));
}

/* ---- Unary operators ---- */

expression *check_postfix(checker *c, const ast_expression *source) {
    if (token_is(source->where.caret, "->"))
        return check_expression(c, source->operands.items[0])
                   ? CHECK_FAIL(c, source->where,
                                "kernels have no pointers; write '.' for a member")
                   : NULL;
    expression *e = check_step(c, source);
    if (e)
        e->postfix = true;
    return e;
}

expression *check_prefix(checker *c, const ast_expression *source) {
    const token *sign = source->where.caret;
    if (token_is_any(sign, "++ --"))
        return check_step(c, source);
    if (token_is_any(sign, "* &")) {
        if (check_expression(c, source->operands.items[0]))
            check_report_pointer(c, sign);
        return NULL;
    }
    expression *e = check_value(c, source->operands.items[0]);
    if (!e)
        return NULL;
    if (!type_is_numeric(e->type) || (token_is(sign, "~") && type_is_real(e->type)))
        return CHECK_FAIL(c, source->where, "invalid operand to '%s': '%s'", token_text(sign),
                          e->type->name);
    const type *t = type_with_scalar(
        e->type, token_is(sign, "!") ? SCALAR_BOOL : scalar_promoted(e->type->scalar));
    e = convert_to(c, e, t, "");
    if (!token_is(sign, "+"))
        return operation(c, token_is(sign, "-") ? IR_NEG : IR_NOT, t, source->where, OPERANDS(e));
    expression *same = expression_new(c, EXPRESSION_BUILD, t, source->where, OPERANDS(e));
    same->flexible = e->flexible;
    return same;
}

/* ---- The conditional operator ---- */

static const type *chosen_type(checker *c, token_range where, expression *condition,
                               expression *yes, expression *no) {
    if (!type_is_numeric(yes->type) || !type_is_numeric(no->type)) {
        if (yes->type != no->type)
            return CHECK_FAIL(c, where, "the two values of '?:' have types '%s' and '%s'",
                              yes->type->name, no->type->name);
        return type_is_scalar(condition->type)
                   ? yes->type
                   : CHECK_FAIL(c, condition->where,
                                "a vector condition cannot choose a '%s'; write 'all(...)' or "
                                "'any(...)' around it",
                                yes->type->name);
    }
    const type *width = convert_common_type(c, OPERANDS(condition, yes, no), where);
    if (!width)
        return NULL;
    const scalar_kind a = yes->type->scalar;
    const scalar_kind b = no->type->scalar;
    return type_with_scalar(width, a == b && a == SCALAR_BOOL ? a : scalar_promoted(a > b ? a : b));
}

expression *check_conditional(checker *c, const ast_expression *source) {
    expression *condition = check_value(c, source->operands.items[0]);
    expression *yes = check_discarded(c, source->operands.items[1]);
    expression *no = check_discarded(c, source->operands.items[2]);
    if (condition && !type_is_numeric(condition->type))
        return convert_to(c, condition, type_numeric(SCALAR_BOOL, 1), "in a condition");
    const type *t =
        condition && yes && no ? chosen_type(c, source->where, condition, yes, no) : NULL;
    if (!t)
        return NULL;
    const type *bools = type_numeric(SCALAR_BOOL, type_is_scalar(condition->type) ? 1 : t->lanes);
    expression *e = expression_new(c, EXPRESSION_CONDITIONAL, t, source->where,
                                   OPERANDS(convert_to(c, condition, bools, ""),
                                            convert_to(c, yes, t, ""), convert_to(c, no, t, "")));
    e->flexible = e->operands[1]->flexible || e->operands[2]->flexible;
    return e;
}
