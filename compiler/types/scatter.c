/* Writes to scatter arrays: which are updates and which plain stores, and how an array is passed.
 */
#include "types/checker.h"

static bool is_scatter_element(const expression *e) {
    const expression *root = expression_root(e);
    return root->kind == EXPRESSION_GATHER && root->variable->role == IR_ROLE_SCATTER;
}

/* An update becomes the term that it brings: its value, had the element held the identity. */
expression *scatter_classify(checker *c, expression *e) {
    if (!e || !is_scatter_element(e->operands[0]))
        return e;
    const ir_op op = update_operator(e->operands[1]);
    expression *old = op == UPDATE_NONE || op == IR_MUL
                          ? NULL
                          : update_find_target(e->operands[1], e->operands[0], op);
    if (!old && e->updates)
        return CHECK_FAIL(c, e->where,
                          "a scatter array cannot be updated by '%s'; it takes + - & | ^ min and "
                          "max, or a plain store",
                          token_text(e->where.caret));
    e->kind = EXPRESSION_PUT;
    e->op = old ? op : IR_PUT;
    if (old) {
        *old = (expression){
            .kind = EXPRESSION_IDENTITY, .op = op, .type = old->type, .where = old->where};
        e->type = &type_void;
    }
    return e;
}

bool scatter_may_bind(checker *c, const expression *argument, const variable *parameter) {
    const char *name = token_text(parameter->name);
    if (parameter->role != IR_ROLE_SCATTER)
        return !is_scatter_element(argument) ||
               CHECK_REFUSE(c, argument->where,
                            "the output '%s' cannot be bound to an element of a scatter array; "
                            "pass a variable, and store that",
                            name);
    if (!is_scatter_element(argument))
        return CHECK_REFUSE(c, argument->where,
                            "'%s' is written, so it takes a scatter array, such as 'out %s a[]'",
                            name, parameter->type->name);
    argument->variable->is_written = true;
    return true;
}
