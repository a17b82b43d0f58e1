/* A kernel that does the same to each component of its vectors is a kernel on scalars over a domain
 * that many times as wide, and needs no shuffles. */
#include "passes/components.h"

#include "ir/rewrite.h"

#include <stddef.h>

typedef struct flattener {
    const ir_kernel *kernel;
    uint32_t *components; /* by id: a bit for each component that a value comes from */
    bool alike;
} flattener;

static bool is_stream(const ir_param *param) {
    return param->role == IR_ROLE_IN || param->role == IR_ROLE_OUT || param->role == IR_ROLE_INOUT;
}

/* The number of components that all streams have, each of one kind and with no padding; or 0. */
static uint32_t common_count(const ir_kernel *kernel) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        if (!is_stream(&kernel->params[i]))
            continue;
        const ir_element *element = kernel->params[i].element;
        for (uint32_t j = 0; j < element->field_count; j++)
            if (element->fields[j].kind != element->fields[0].kind)
                return 0;
        if (count && count != element->field_count)
            return 0;
        count = element->field_count;
    }
    return count >= 2 && count <= 4 && kernel->fold_count == 0 ? count : 0;
}

static void write_one(ir_rewriter *r, const ir_node *node) {
    flattener *f = r->state;
    ir_node **values = ir_mapped_list(r, node->operands, node->operand_count);
    for (uint32_t i = 0; i < node->operand_count; i++)
        f->alike &=
            values[i] == values[0] && (f->components[node->operands[i]->id] & ~(1U << i)) == 0;
    ir_make(r->b, IR_WRITE, node->type, node->detail, values, 1);
}

/* With every component read as the first, value numbering shows whether they are treated alike. */
static bool visit(ir_rewriter *r, const ir_node *node) {
    flattener *f = r->state;
    for (uint32_t i = 0; i < node->operand_count; i++)
        f->components[node->id] |= f->components[node->operands[i]->id];
    for (uint32_t i = 0; node->control && i < node->control->result_count; i++)
        f->components[node->control->results[i]->id] = f->components[node->id];
    if (node->op == IR_WRITE) {
        write_one(r, node);
        return true;
    }
    f->alike &= ir_is_pure(node) && node->op != IR_POSITION;
    if (node->op != IR_READ || node->operand_count)
        return false;
    f->alike &= node->detail.kind != IR_COLUMN;
    f->components[node->id] = 1U << node->detail.index;
    return ir_map(
        r, node,
        ir_make(r->b, IR_READ, node->type, (ir_detail){.param = node->detail.param}, NULL, 0));
}

static const ir_kernel *with_scalar_streams(const ir_kernel *kernel, arena *memory) {
    ir_kernel *copy = arena_copy(memory, kernel, 1, sizeof *kernel);
    ir_param *params = arena_copy(memory, kernel->params, kernel->param_count, sizeof *params);
    copy->params = params;
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        if (!is_stream(&params[i]))
            continue;
        ir_element *element = arena_copy(memory, params[i].element, 1, sizeof *element);
        element->size /= element->field_count;
        element->field_count = 1;
        params[i].element = element;
    }
    return copy;
}

by_component components_flatten(const ir_kernel *kernel, const ir_function *source, arena *memory) {
    const uint32_t count = common_count(kernel);
    if (!count)
        return (by_component){0};
    flattener f = {kernel, ARENA_ARRAY(memory, uint32_t, source->node_count), true};
    ir_function *code = ir_rewrite(source, visit, &f);
    if (f.alike)
        return (by_component){with_scalar_streams(kernel, memory), code, count};
    ir_function_free(code);
    return (by_component){0};
}
