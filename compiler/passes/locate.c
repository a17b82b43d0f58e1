/* Makes the position of each access to a stream explicit, so that later passes can move it. */
#include "ir/rewrite.h"
#include "passes/arrays.h"

#include <stddef.h>

typedef struct locator {
    const arrays *known;
    ir_node ***fields; /* by parameter: what has been read of an input, or is due to a result */
} locator;

static ir_node **position(ir_builder *b) {
    return ir_join(
        b, IR_LIST(ir_position(b, 0), ir_position(b, 1), ir_position(b, 2), ir_position(b, 3)),
        NULL, 0);
}

static const ir_element *element_of(const locator *self, uint32_t param) {
    return self->known->kernel->params[param].element;
}

static ir_node **read_all(ir_rewriter *r, uint32_t param, ir_node *x) {
    const ir_element *element = element_of(r->state, param);
    ir_node **at = position(r->b);
    ir_node **values = ARENA_ARRAY(&r->scratch, ir_node *, element->field_count);
    at[0] = x;
    for (uint32_t i = 0; i < element->field_count; i++)
        values[i] = ir_make(r->b, IR_READ, ir_scalar(ir_value_kind(element->fields[i].kind)),
                            (ir_detail){.param = (uint16_t)param, .index = i}, at, IR_AXES);
    return values;
}

/* Outside the interior an input may be broadcast along x. */
static ir_node **read_stream(ir_rewriter *r, const ir_node *read) {
    const locator *self = r->state;
    const uint32_t param = read->detail.param;
    ir_builder *b = r->b;
    ir_node *x = read->detail.kind == IR_COLUMN ? ir_int(b, IR_I64, 0) : ir_position(b, 0);
    if (self->known->near || self->known->kernel->params[param].role != IR_ROLE_IN)
        return read_all(r, param, x);
    ir_node *moves = ir_with_int(b, IR_NE, ir_launch_input(b, IR_INPUT_STRIDE, param, 0), 0);
    if (self->known->machine->lanes == 1)
        return read_all(r, param, ir_select(b, moves, x, ir_int(b, IR_I64, 0)));
    const uint32_t count = element_of(self, param)->field_count;
    ir_open_if(b, moves)->detail.kind = IR_FENCE;
    ir_else(b, read_all(r, param, x), count);
    return ir_close_if(b, read_all(r, param, ir_int(b, IR_I64, 0)), count);
}

static void write_stream(ir_rewriter *r, uint32_t param, ir_node *const *values) {
    const uint32_t count = element_of(r->state, param)->field_count;
    ir_make(r->b, IR_WRITE_AT, ir_scalar(IR_VOID), (ir_detail){.param = (uint16_t)param},
            ir_join(r->b, position(r->b), IR_AXES, values, count), IR_AXES + count);
}

/* The element is written once the last of its folds has its term. */
static void write_term(ir_rewriter *r, const ir_node *node) {
    const locator *self = r->state;
    const ir_kernel *kernel = self->known->kernel;
    const ir_fold *fold = &kernel->folds[node->detail.index];
    const ir_element *element = element_of(self, fold->param);
    if (!self->fields[fold->param])
        self->fields[fold->param] = ARENA_ARRAY(&r->scratch, ir_node *, element->field_count);
    ir_node **terms = self->fields[fold->param];
    terms[fold->field] = ir_mapped(r, node->operands[0]);
    for (uint32_t i = 0; i < kernel->fold_count; i++)
        if (kernel->folds[i].param == fold->param && !terms[kernel->folds[i].field])
            return;
    for (uint32_t i = 0; i < element->field_count; i++)
        terms[i] = terms[i] ? terms[i] : ir_int(r->b, ir_value_kind(element->fields[i].kind), 0);
    write_stream(r, fold->param, terms);
}

static bool visit(ir_rewriter *r, const ir_node *node) {
    const locator *self = r->state;
    const uint32_t param = node->detail.param;
    if (node->op == IR_READ && node->operand_count == 0) {
        if (!self->fields[param] || !self->fields[param][0]->region->open)
            self->fields[param] = read_stream(r, node);
        return ir_map(r, node, self->fields[param][node->detail.index]);
    }
    if (node->op == IR_CONVERT && node->type.kind == IR_I32 &&
        node->operands[0]->op == IR_POSITION) {
        ir_copy_node(r, node);
        ir_mapped(r, node)->no_wrap = true;
    } else if (node->op == IR_WRITE) {
        write_stream(r, param, ir_mapped_list(r, node->operands, node->operand_count));
    } else if (node->op == IR_FOLD && self->known->writes_terms) {
        write_term(r, node);
    } else {
        return false;
    }
    return true;
}

ir_function *pass_locate(const ir_function *source, const arrays *known) {
    arena memory = {0};
    locator self = {known, ARENA_ARRAY(&memory, ir_node **, known->kernel->param_count)};
    ir_function *result = ir_rewrite(source, visit, &self);
    arena_release(&memory);
    return result;
}
