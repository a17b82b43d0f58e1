/* The rules by which the functions of the headers of operations are named. */
#include "emit/operation.h"

#include "ir/arith.h"

void operation_put_suffix(text *out, const target *machine, ir_type type) {
    if (type.lanes > 1 && type.kind == IR_BOOL)
        text_put(out, type.lanes == machine->lanes ? "m32" : "m64");
    else
        text_put(out, ir_kind_name(type.kind));
    const char lanes[] = {(char)('0' + type.lanes / 10), (char)('0' + type.lanes % 10)};
    if (type.lanes == 1)
        return;
    text_put(out, "x");
    text_append(out, lanes + (type.lanes < 10), type.lanes < 10 ? 1 : 2);
}

void operation_put_typed(text *out, const target *machine, const char *verb, ir_type type) {
    text_put(out, "sk_");
    text_put(out, verb);
    text_put(out, "_");
    operation_put_suffix(out, machine, type);
}

bool operation_is_safe_divisor(const ir_node *divisor) {
    return ir_is_const(divisor) && ir_const_int(divisor) != 0 && ir_const_int(divisor) != -1;
}

/* sk_<to><how><from> */
static void put_conversion(text *out, const target *machine, const ir_node *node) {
    text_put(out, "sk_");
    operation_put_suffix(out, machine, node->type);
    text_put(out, node->op == IR_BITCAST ? "_bits_"
                  : node->op != IR_WIDEN ? "_from_"
                  : node->detail.index   ? "_from_high_"
                                         : "_from_low_");
    operation_put_suffix(out, machine, node->operands[0]->type);
}

static const char *verb_of_access(const ir_node *node) {
    switch (node->op) {
    case IR_LOAD:
        return node->operand_count == 2 ? "load_masked" : "load";
    case IR_GATHER:
        return node->operand_count == 4 ? "gather_far" : "gather";
    case IR_STORE:
        return node->detail.kind == IR_PAST_CACHE ? "stream"
               : node->detail.kind                ? "try_stream"
               : node->operand_count == 3         ? "store_masked"
                                                  : "store";
    default:
        return ir_ops[node->op].name;
    }
}

/* These are named after the type in memory. */
static void put_access(text *out, const target *machine, const ir_node *node, ir_type value) {
    const ir_kind stored = node->operands[0]->type.kind;
    if (value.kind != IR_H16) {
        operation_put_typed(out, machine, verb_of_access(node), ir_with_kind(value, stored));
        return;
    }
    text_format(out, "sk_%s_%s_as_", verb_of_access(node), ir_kind_name(stored));
    operation_put_suffix(out, machine, value);
}

static void put_enqueue(text *out, const target *machine, const ir_node *node) {
    const uint8_t lanes = node->operands[0]->type.lanes;
    if (node->operand_count > (lanes > 1 ? 2U : 1U))
        operation_put_typed(out, machine, "update", node->operands[node->operand_count - 1]->type);
    else
        text_format(out, lanes > 1 ? "sk_count_x%u" : "sk_count", lanes);
}

static void put_arithmetic(text *out, const target *machine, const ir_node *node) {
    const ir_op op = node->op;
    const bool named_by_operand = (op >= IR_EQ && op <= IR_LE) || op == IR_ANY ||
                                  op == IR_COMPARE || op == IR_FIRST || op == IR_TALLY ||
                                  op == IR_EXTRACT;
    const char *verb = ir_ops[op == IR_COMPARE ? node->detail.kind : op].name;
    if ((op == IR_SHL || op == IR_SHR) && node->operands[1]->type.lanes != node->type.lanes)
        verb = op == IR_SHL ? "shl_by" : "shr_by";
    operation_put_typed(out, machine, verb,
                        named_by_operand ? node->operands[0]->type : node->type);
}

void operation_put_name(text *out, const target *machine, const ir_node *node) {
    switch (node->op) {
    case IR_CONVERT:
    case IR_BITCAST:
    case IR_WIDEN:
    case IR_NARROW:
        put_conversion(out, machine, node);
        break;
    case IR_LOAD:
    case IR_GATHER:
    case IR_GATHER_BY:
        put_access(out, machine, node, node->type);
        break;
    case IR_STORE:
    case IR_TRANSPOSE:
    case IR_SCATTER:
        put_access(out, machine, node, node->operands[node->op == IR_SCATTER ? 3 : 1]->type);
        break;
    case IR_STORE_WORDS:
        operation_put_typed(out, machine, "store_words", node->operands[1]->type);
        break;
    case IR_ENQUEUE:
        put_enqueue(out, machine, node);
        break;
    case IR_PREFETCH:
    case IR_INVOKE:
        text_put(out, node->op == IR_INVOKE ? node->detail.format : "sk_prefetch");
        break;
    default:
        put_arithmetic(out, machine, node);
    }
}
