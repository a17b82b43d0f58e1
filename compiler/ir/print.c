/* Prints a function with one node a line: `%name.7 = op type detail operands`. */
#include "ir/print.h"

#include "ir/arith.h"
#include "ir/pipeline.h"

#include <inttypes.h>

static const char *const input_names[IR_INPUT_COUNT] = {
    [IR_INPUT_VALUE] = "value",
    [IR_INPUT_EXTENT] = "extent",
    [IR_INPUT_DOMAIN] = "domain",
    [IR_INPUT_DATA] = "data",
    [IR_INPUT_STRIDE] = "stride",
    [IR_INPUT_SCALE] = "scale",
    [IR_INPUT_BOX_LO] = "box_lo",
    [IR_INPUT_BOX_HI] = "box_hi",
    [IR_INPUT_INTERIOR_LO] = "interior_lo",
    [IR_INPUT_INTERIOR_HI] = "interior_hi",
    [IR_INPUT_SCRATCH] = "scratch",
    [IR_INPUT_STREAMING] = "streaming",
    [IR_INPUT_STEPS] = "steps",
    [IR_INPUT_CUT] = "cut",
    [IR_INPUT_KNOWN] = "known",
    [IR_INPUT_THREAD] = "thread",
    [IR_INPUT_GROUP] = "group",
    [IR_INPUT_GROUP_SIZE] = "group_size",
};

const char *ir_input_name(ir_input input) {
    return input_names[input];
}

static void print_type(text *out, ir_type type) {
    text_put(out, ir_kind_name(type.kind));
    if (type.lanes > 1)
        text_format(out, "x%u", type.lanes);
    if (type.space != IR_VALUE)
        text_put(out, "*");
}

static void print_value(text *out, const ir_node *node) {
    const ir_kind kind = node->type.kind;
    if (!ir_is_const(node))
        text_format(out, "%%%s%s%u", node->name ? node->name : "", node->name ? "." : "", node->id);
    else if (kind == IR_BOOL)
        text_put(out, node->detail.bits ? "true" : "false");
    else if (ir_is_real(kind))
        text_format(out, "%.*g", kind == IR_F32 ? 9 : 17, ir_const_real(node));
    else if (ir_is_signed(kind))
        text_format(out, "%" PRId64, ir_const_int(node));
    else
        text_format(out, "%" PRIu64, node->detail.bits);
}

static void print_values(text *out, ir_node *const *values, uint32_t count, bool typed) {
    for (uint32_t i = 0; i < count; i++) {
        text_put(out, i ? ", " : "");
        print_value(out, values[i]);
        if (typed) {
            text_put(out, " ");
            print_type(out, values[i]->type);
        }
    }
}

static void print_step(text *out, const ir_step *step) {
    text_format(out, " %s", ir_action_name(step->action));
    if (step->kernel)
        text_format(out, " @%s", step->kernel->name);
    for (uint32_t i = 0; i < step->given_count; i++)
        if (step->given[i].kind == IR_GIVEN_STREAM)
            text_format(out, " #%u", step->given[i].slot);
}

static void print_detail(text *out, const ir_node *node) {
    static const char *const boundaries[] = {"clamp", "wrap", "mirror"};
    const ir_detail *detail = &node->detail;
    switch (node->op) {
    case IR_INPUT:
        text_format(out, " %s #%u.%u", input_names[detail->kind], detail->param, detail->index);
        break;
    case IR_READ:
    case IR_WRITE:
    case IR_WRITE_AT:
        text_format(out, " #%u.%u", detail->param, detail->index);
        break;
    case IR_PUT:
        text_format(out, " #%u", detail->param);
        break;
    case IR_PUT_PART:
        text_format(out, " %s #%u.%u", ir_ops[detail->kind].name, detail->param, detail->index);
        break;
    case IR_BOUNDARY:
        text_format(out, " %s", boundaries[detail->kind]);
        break;
    case IR_CALL:
        text_format(out, " @%s", detail->callee->name);
        break;
    case IR_LOOKUP:
    case IR_TABLE:
        text_format(out, " @%s", detail->table->name);
        break;
    case IR_STEP:
    case IR_QUERY:
        print_step(out, detail->step);
        break;
    case IR_SHUFFLE:
        for (uint32_t lane = 0; lane < node->type.lanes; lane++)
            text_format(out, lane ? ".%u" : " [%u", detail->pattern[lane]);
        text_put(out, "]");
        break;
    default:
        if (detail->index || node->op == IR_POSITION)
            text_format(out, " [%u]", detail->index);
    }
}

static void print_region(text *out, const ir_region *region, int indent);

static void print_node(text *out, const ir_node *node, int indent) {
    const ir_control *control = node->control;
    text_format(out, "%*s", indent, "");
    if (control && control->result_count) {
        print_values(out, control->results, control->result_count, false);
        text_put(out, " = ");
    } else if (node->type.kind != IR_VOID) {
        print_value(out, node);
        text_put(out, " = ");
    }
    text_format(out, "%s%s", ir_ops[node->op].name, node->no_wrap ? ".exact" : "");
    if (node->type.kind != IR_VOID) {
        text_put(out, " ");
        print_type(out, node->type);
    }
    print_detail(out, node);
    text_put(out, node->operand_count ? " " : "");
    print_values(out, node->operands, node->operand_count, false);
    for (uint32_t i = 0; control && i < control->region_count; i++) {
        text_put(out, i ? " else" : "");
        print_region(out, control->regions[i], indent);
    }
    text_put(out, "\n");
}

static void print_region(text *out, const ir_region *region, int indent) {
    if (region->argument_count) {
        text_put(out, " (");
        print_values(out, region->arguments, region->argument_count, true);
        text_put(out, ")");
    }
    text_put(out, " {\n");
    IR_EACH (node, region)
        print_node(out, node, indent + 2);
    if (region->yield_count) {
        text_format(out, "%*syield ", indent + 2, "");
        print_values(out, region->yields, region->yield_count, false);
        text_put(out, "\n");
    }
    text_format(out, "%*s}", indent, "");
}

void ir_print(text *out, const ir_function *function) {
    text_format(out, "function %s", function->name);
    print_region(out, function->body, 0);
    text_put(out, "\n");
}
