/* How a function gets the quantities of its launch: from the frame and the box on a CPU, and as
 * parameters on a device. */
#include "emit/printer.h"
#include "ir/print.h"

#include <stdlib.h>

static const ir_field *field_of(const ir_kernel *kernel, const ir_node *input) {
    return &kernel->params[input->detail.param].element->fields[input->detail.index];
}

ir_kind print_stored_kind(const ir_kernel *kernel, const ir_node *input) {
    return input->detail.kind == IR_INPUT_VALUE ? field_of(kernel, input)->kind : input->type.kind;
}

bool print_is_parameter(const ir_node *node) {
    return node->op == IR_INPUT && node->detail.kind <= IR_INPUT_CUT;
}

static bool is_of_parameter(const ir_node *input) {
    const ir_input kind = input->detail.kind;
    return kind == IR_INPUT_VALUE || kind == IR_INPUT_DATA || kind == IR_INPUT_EXTENT ||
           kind == IR_INPUT_STRIDE || kind == IR_INPUT_SCALE;
}

uint32_t print_parameter_group(const ir_node *input) {
    const uint32_t kind = input->detail.kind == IR_INPUT_DATA ? 0 : input->detail.kind + 1U;
    return (is_of_parameter(input) ? input->detail.param : (uint32_t)UINT16_MAX + 1) << 8 | kind;
}

static int by_parameter(const void *left, const void *right) {
    const ir_node *x = *(const ir_node *const *)left;
    const ir_node *y = *(const ir_node *const *)right;
    const uint32_t keys[][2] = {{print_parameter_group(x), print_parameter_group(y)},
                                {x->detail.param, y->detail.param},
                                {x->detail.index, y->detail.index},
                                {x->id, y->id}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

const ir_node **print_parameters(const ir_function *code, arena *memory) {
    const ir_node **all = NULL;
    uint32_t count = 0;
    IR_EACH (node, code->body)
        if (print_is_parameter(node))
            ARENA_PUSH(memory, all, count, node);
    ARENA_PUSH(memory, all, count, NULL);
    qsort((void *)all, count - 1, sizeof(const ir_node *), by_parameter);
    return all;
}

const char *print_input_name(printer *p, const ir_node *input) {
    const ir_detail detail = input->detail;
    const char *what = ir_input_name(detail.kind);
    switch (detail.kind) {
    case IR_INPUT_VALUE:
        return arena_format(&p->memory, "%s%s", p->kernel->params[detail.param].name,
                            field_of(p->kernel, input)->suffix);
    case IR_INPUT_DATA:
        return arena_format(&p->memory, "%s_data", p->kernel->params[detail.param].name);
    case IR_INPUT_EXTENT:
    case IR_INPUT_STRIDE:
    case IR_INPUT_SCALE:
        return arena_format(&p->memory, "%s_%s_%c", p->kernel->params[detail.param].name, what,
                            "xyzw"[detail.index]);
    case IR_INPUT_CUT: {
        static const char *const cuts[] = {"box_side", "pieces", "piece_length", "team"};
        return arena_format(&p->memory, "%s_%c", cuts[detail.param], "xyzw"[detail.index]);
    }
    case IR_INPUT_KNOWN: {
        static const char *const facts[] = {"one_row", "one_plane", "all_interior",
                                            "has_matrix_units"};
        return facts[detail.index];
    }
    case IR_INPUT_STEPS:
    case IR_INPUT_SCRATCH:
    case IR_INPUT_STREAMING:
        return what;
    default:
        return arena_format(&p->memory, "%s_%c", what, "xyzw"[detail.index]);
    }
}

void print_input(printer *p, const ir_node *input) {
    const ir_detail detail = input->detail;
    const char *what = ir_input_name(detail.kind);
    switch (detail.kind) {
    case IR_INPUT_VALUE: {
        const ir_field *field = field_of(p->kernel, input);
        text_format(p->out, "((const %s *)frame->args[%u])[%u]", print_kind_name(field->kind),
                    detail.param, field->offset / ir_kind_size(field->kind));
        break;
    }
    case IR_INPUT_DATA:
        text_format(p->out, "frame->arrays[%u].data", detail.param);
        break;
    case IR_INPUT_EXTENT:
    case IR_INPUT_STRIDE:
        text_format(p->out, "frame->arrays[%u].%s[%u]", detail.param, what, detail.index);
        break;
    case IR_INPUT_SCRATCH:
    case IR_INPUT_STREAMING:
        text_format(p->out, "frame->%s", what);
        break;
    case IR_INPUT_DOMAIN:
        text_format(p->out, "frame->extent[%u]", detail.index);
        break;
    case IR_INPUT_BOX_LO:
    case IR_INPUT_BOX_HI:
        text_format(p->out, "box->%s[%u]", detail.kind == IR_INPUT_BOX_LO ? "lo" : "hi",
                    detail.index);
        break;
    default:
        text_format(p->out, "sk_%s(%u)", what, detail.index);
    }
}
