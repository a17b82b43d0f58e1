/* What the printer spells differently for the SPU. The code is C and C++ alike. */
#include "emit/literal.h"
#include "emit/spu.h"
#include "ir/arith.h"

#include <math.h>

void spu_literal(text *out, ir_kind kind, uint64_t bits) {
    const double real = kind == IR_F32 ? ir_real_of_bits(kind, bits) : 0;
    if (isnan(real) || isinf(real))
        text_format(out, "%s%s", real < 0 ? "-" : "", isnan(real) ? "SK_NAN" : "SK_INFINITY");
    else if (real != trunc(real) || fabs(real) > 1e6)
        text_format(out, "%aF", real);
    else if (kind == IR_I64 && bits == (uint64_t)INT64_MIN)
        text_put(out, "INT64_MIN");
    else
        literal_number(out, kind, bits);
    text_put(out, kind == IR_U64 || (kind == IR_I64 && bits != (uint64_t)INT64_MIN) ? "L" : "");
}

static const char *intrinsic_for(const ir_node *node) {
    const bool is_float = node->type.kind == IR_F32;
    if (node->type.lanes == 1 ||
        !(is_float || node->type.kind == IR_I32 || node->type.kind == IR_U32))
        return NULL;
    switch (node->op) {
    case IR_ADD:
        return "spu_add";
    case IR_SUB:
        return "spu_sub";
    case IR_MUL:
        return is_float ? "spu_mul" : NULL;
    case IR_FMA:
        return "spu_madd";
    default:
        return NULL;
    }
}

static void print_cached(printer *p, const ir_node *node) {
    text_format(p->out, "sk_cached_%s%s", node->operand_count == 4 ? "far_" : "",
                ir_kind_name(node->detail.kind));
    text_format(p->out, node->type.lanes > 1 ? "x%u(frame, " : "(frame, ", node->type.lanes);
    print_list(p, node->operands, node->operand_count);
    text_put(p->out, ")");
}

void spu_print_send(printer *p, const ir_node *node) {
    const char *type = print_kind_name(node->detail.kind);
    text_format(p->out, "%*ssk_send(%s, frame, ", p->indent, "", type);
    print_value(p, node->operands[0]);
    for (uint32_t i = 1; i < node->operand_count; i++) {
        const bool narrows = node->operands[i]->type.kind != node->detail.kind;
        text_format(p->out, narrows ? ", (%s)(" : ", ", type);
        print_value(p, node->operands[i]);
        text_put(p->out, narrows ? ")" : "");
    }
    text_put(p->out, ");\n");
}

static void print_address(printer *p, const ir_node *input) {
    if (input->type.space == IR_VALUE) {
        text_format(p->out, "sk_address_of(frame, %u)", input->detail.param);
        return;
    }
    text_put(p->out, "(");
    print_type(p, input->type);
    text_put(p->out, ")");
    print_input(p, input);
}

bool spu_print_definition(printer *p, const ir_node *node) {
    const char *intrinsic = intrinsic_for(node);
    if (intrinsic) {
        text_format(p->out, "%s(", intrinsic);
        print_list(p, node->operands, node->operand_count);
        text_put(p->out, ")");
    } else if (node->op == IR_CACHED) {
        print_cached(p, node);
    } else if (node->op == IR_INPUT &&
               (node->detail.kind == IR_INPUT_DATA || node->type.space != IR_VALUE)) {
        print_address(p, node);
    } else {
        return false;
    }
    return true;
}
