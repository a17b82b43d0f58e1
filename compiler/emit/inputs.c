/* How a function gets the quantities of its launch: from the frame and the box on a CPU, and as
 * parameters on a device. */
#include "emit/printer.h"
#include "ir/print.h"

static const ir_field *field_of(const ir_kernel *kernel, const ir_node *input) {
    return &kernel->params[input->detail.param].element->fields[input->detail.index];
}

ir_kind print_stored_kind(const ir_kernel *kernel, const ir_node *input) {
    return input->detail.kind == IR_INPUT_VALUE ? field_of(kernel, input)->kind : input->type.kind;
}

bool print_is_parameter(const ir_node *node) {
    return node->op == IR_INPUT && node->detail.kind <= IR_INPUT_CUT;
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
