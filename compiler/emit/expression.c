/* Expressions. An operation is written with C's operator where that means the same for all
 * operands, and else as sk_<operation>_<type>, from the headers of operations. */
#include "emit/literal.h"
#include "emit/operation.h"
#include "emit/printer.h"
#include "emit/spu.h"
#include "ir/arith.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

const char *print_kind_name(ir_kind kind) {
    static const char *const names[IR_KIND_COUNT] = {
        "void",   "bool",   "int32_t", "uint32_t", "int64_t",  "uint64_t", "float",
        "double", "int8_t", "uint8_t", "int16_t",  "uint16_t", "int16_t",  "uint16_t"};
    return names[kind];
}

static void put_type_name(printer *p, ir_type type) {
    text_put(p->out, type.lanes == 1 ? print_kind_name(type.kind) : "sk_");
    if (type.lanes > 1)
        operation_put_suffix(p->out, p->machine, type);
}

void print_type(printer *p, ir_type type) {
    const bool opencl = p->id == TARGET_OPENCL;
    if (opencl && type.space != IR_VALUE)
        text_put(p->out, type.space == IR_CONSTANT ? "__constant "
                         : type.space == IR_SHARED ? "__local "
                                                   : "__global ");
    if (type.space == IR_SOURCE || type.space == IR_CONSTANT)
        text_put(p->out, "const ");
    put_type_name(p, type);
    text_put(p->out, type.space == IR_VALUE ? " " : " *");
}

/* Writes "sk_name_suffix(". */
static void open_call(printer *p, const char *name, ir_type type) {
    operation_put_typed(p->out, p->machine, name, type);
    text_put(p->out, "(");
}

void print_list(printer *p, ir_node *const *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        text_put(p->out, i ? ", " : "");
        print_value(p, values[i]);
    }
}

static void put_call(printer *p, const ir_node *node) {
    operation_put_name(p->out, p->machine, node);
    text_put(p->out, "(");
    print_list(p, node->operands, node->operand_count);
    text_put(p->out, ")");
}

/* Outside a table a NaN keeps its bits, and no compiler is asked to divide by zero. */
static void put_scalar(printer *p, ir_kind kind, uint64_t bits) {
    if (!ir_is_real(kind) || isfinite(ir_real_of_bits(kind, bits))) {
        (p->id == TARGET_SPU ? spu_literal : literal_number)(p->out, kind, bits);
        return;
    }
    text_format(p->out,
                kind == IR_F32 ? "sk_f32_bits_u32(0x%" PRIx64 "U)"
                               : "sk_f64_bits_u64(0x%" PRIx64 "UL)",
                bits);
}

void print_value(printer *p, const ir_node *node) {
    if (!ir_is_const(node)) {
        if (p->inlined[node->id])
            print_definition(p, node);
        else
            text_put(p->out, p->names[node->id]);
        return;
    }
    if (node->type.lanes > 1)
        open_call(p, "splat", node->type);
    put_scalar(p, node->type.kind, node->detail.bits);
    text_put(p->out, node->type.lanes > 1 ? ")" : "");
}

/* ---- Operators ---- */

static const char *symbol_if(bool allowed, const char *symbol) {
    return allowed ? symbol : NULL;
}

/* The C operator that means the same as a node of two operands, or null. */
static const char *infix_of(const printer *p, const ir_node *node) {
    const ir_kind kind = node->type.kind;
    const bool logic = kind == IR_BOOL && node->type.lanes == 1;
    const bool exact = !ir_is_signed(kind) || (node->no_wrap && node->type.lanes == 1);
    switch (node->op) {
    case IR_OFFSET:
        return "+";
    case IR_ADD:
    case IR_SUB:
        return symbol_if(exact, node->op == IR_ADD ? "+" : "-");
    case IR_MUL:
        return symbol_if(exact && !(ir_is_real(kind) && p->unit->math == MATH_STRICT), "*");
    case IR_DIV:
    case IR_REM:
        return symbol_if(ir_is_real(kind) || operation_is_safe_divisor(node->operands[1]),
                         node->op == IR_DIV ? "/" : "%");
    case IR_AND:
        return logic ? "&&" : "&";
    case IR_OR:
        return logic ? "||" : "|";
    case IR_XOR:
        return logic ? "!=" : "^";
    case IR_SHL:
        return symbol_if(ir_is_const(node->operands[1]) && !ir_is_signed(kind), "<<");
    case IR_SHR:
        return symbol_if(ir_is_const(node->operands[1]), ">>");
    case IR_EQ:
    case IR_NE:
        return symbol_if(logic, node->op == IR_EQ ? "==" : "!=");
    case IR_LT:
    case IR_LE:
        return symbol_if(logic, node->op == IR_LT ? "<" : "<=");
    default:
        return NULL;
    }
}

static bool is_negative(const ir_node *node) {
    const ir_kind kind = node->type.kind;
    return ir_is_const(node) && (ir_is_real(kind) || ir_is_signed(kind)) &&
           node->detail.bits >> (8 * ir_kind_size(kind) - 1);
}

/* Whether a value's text needs no brackets after a prefix operator. */
static bool is_tight(const printer *p, const ir_node *node) {
    if (!p->inlined[node->id])
        return !is_negative(node);
    const bool chooses = node->op == IR_SELECT;
    return !infix_of(p, node) && !(chooses && node->type.lanes == 1) && node->op != IR_NEG;
}

static void put_bracketed(printer *p, const ir_node *node, bool bare) {
    text_put(p->out, bare ? "" : "(");
    print_value(p, node);
    text_put(p->out, bare ? "" : ")");
}

static void put_tight(printer *p, const ir_node *node) {
    put_bracketed(p, node, is_tight(p, node));
}

static bool is_sum(const ir_node *node) {
    return node->op == IR_ADD || node->op == IR_SUB || node->op == IR_OFFSET;
}

/* Brackets are left out only where nobody needs to think about precedence. */
static void put_operand(printer *p, const ir_node *user, uint32_t side) {
    const ir_node *node = user->operands[side];
    const bool logic = user->type.kind == IR_BOOL && (user->op == IR_AND || user->op == IR_OR);
    if (ir_is_const(node) && node->type.kind != IR_BOOL &&
        (node->type.kind < IR_H16 || node->type.lanes == 1) && !is_negative(node) &&
        !ir_is_const(user->operands[1 - side])) {
        put_scalar(
            p, user->op == IR_OFFSET && node->detail.bits <= INT32_MAX ? IR_I32 : node->type.kind,
            node->detail.bits);
        return;
    }
    const bool bare = is_sum(user) ? node->op == IR_MUL || (side == 0 && is_sum(node))
                      : logic ? node->op == user->op || (node->op >= IR_EQ && node->op <= IR_LE)
                              : false;
    put_bracketed(p, node, bare || is_tight(p, node));
}

static void put_infix(printer *p, const ir_node *node, const char *symbol) {
    const ir_node *last = node->operands[1];
    put_operand(p, node, 0);
    if (*symbol == '+' && is_negative(last) && ir_is_signed(last->type.kind) &&
        last->type.lanes == 1 && ir_const_int(last) > INT32_MIN &&
        !ir_is_const(node->operands[0])) {
        text_put(p->out, " - ");
        put_scalar(p, IR_I32, (uint64_t)-ir_const_int(last));
        return;
    }
    text_put(p->out, " ");
    text_put(p->out, symbol);
    text_put(p->out, " ");
    put_operand(p, node, 1);
}

static void put_cast(printer *p, ir_type type, const ir_node *operand) {
    text_put(p->out, "(");
    put_type_name(p, type);
    text_put(p->out, ")");
    put_tight(p, operand);
}

static void put_change(printer *p, const ir_node *node) {
    const bool from_real = ir_is_real(node->operands[0]->type.kind);
    const bool to_real = ir_is_real(node->type.kind);
    const bool scalar = node->type.lanes == 1;
    if (node->op == IR_BITCAST ? scalar && (from_real || to_real)
        : scalar               ? from_real && !to_real
                               : from_real || to_real)
        put_call(p, node);
    else
        put_cast(p, node->type, node->operands[0]);
}

static void put_prefix(printer *p, const ir_node *node) {
    const ir_kind kind = node->type.kind;
    if (node->op == IR_NEG ? !ir_is_real(kind) : kind == IR_BOOL && node->type.lanes > 1) {
        put_call(p, node);
        return;
    }
    text_put(p->out, node->op == IR_NEG ? "-" : kind == IR_BOOL ? "!" : "~");
    put_tight(p, node->operands[0]);
}

static void put_choice(printer *p, const ir_node *node) {
    const ir_node *condition = node->operands[0];
    put_bracketed(p, condition, condition->op != IR_SELECT || is_tight(p, condition));
    text_put(p->out, " ? ");
    put_tight(p, node->operands[1]);
    text_put(p->out, " : ");
    put_tight(p, node->operands[2]);
}

/* ---- Memory ---- */

static void put_indexed(printer *p, const ir_node *array, const ir_node *index) {
    put_bracketed(p, array, !p->inlined[array->id] || array->op == IR_TABLE);
    text_put(p->out, "[");
    if (ir_is_const(index))
        text_format(p->out, "%" PRId64, ir_const_int(index));
    else
        print_value(p, index);
    text_put(p->out, "]");
}

static void put_element(printer *p, const ir_node *address) {
    if (p->inlined[address->id] && address->op == IR_OFFSET) {
        put_indexed(p, address->operands[0], address->operands[1]);
        return;
    }
    put_bracketed(p, address, !p->inlined[address->id]);
    text_put(p->out, "[0]");
}

static void put_load_once(printer *p, const ir_node *address) {
    text_put(p->out, "sk_load_once(");
    put_element(p, address);
    text_put(p->out, ")");
}

void print_store(printer *p, const ir_node *node) {
    const ir_node *place = node->operands[0];
    const ir_node *value = node->operands[node->op == IR_SET ? 2 : 1];
    if (node->op != IR_SET && value->type.lanes > 1) {
        put_call(p, node);
        return;
    }
    if (node->op == IR_SET)
        put_indexed(p, place, node->operands[1]);
    else
        put_element(p, place);
    text_put(p->out, " = ");
    if (place->type.kind == value->type.kind)
        print_value(p, value);
    else
        put_cast(p, ir_scalar(place->type.kind), value);
}

static void put_vector_load(printer *p, const ir_node *node) {
    const bool held = p->uses[node->id] > 1 && node->operand_count == 1;
    if (held)
        open_call(p, "hold", node->type);
    put_call(p, node);
    text_put(p->out, held ? ")" : "");
}

static void put_address(printer *p, const ir_node *node) {
    if (node->op == IR_TABLE) {
        text_put(p->out, print_global(p->unit, node->detail.table));
    } else {
        text_format(p->out, "(%s *)%s", print_kind_name(node->type.kind),
                    p->names[node->operands[0]->id]);
    }
}

/* gcc does not find AVX-512's instruction for lanes that follow each other. */
static bool slides(const ir_node *shuffle) {
    const uint8_t *pattern = shuffle->detail.pattern;
    bool follows = shuffle->type.lanes * ir_kind_size(shuffle->type.kind) == 64 &&
                   ir_same_type(shuffle->type, shuffle->operands[0]->type) &&
                   pattern[0] < shuffle->type.lanes;
    for (uint32_t lane = 1; follows && lane < shuffle->type.lanes; lane++)
        follows = pattern[lane] == pattern[0] + lane;
    return follows;
}

static void put_shuffle(printer *p, const ir_node *node) {
    if (slides(node)) {
        text_put(p->out, "sk_slide(");
        print_list(p, node->operands, 2);
        text_format(p->out, ", %u)", node->detail.pattern[0]);
        return;
    }
    text_put(p->out, "sk_shuffle(");
    print_list(p, node->operands, 2);
    for (uint32_t lane = 0; lane < node->type.lanes; lane++)
        text_format(p->out, ", %u", node->detail.pattern[lane]);
    text_put(p->out, ")");
}

/* The operations that have a spelling of their own. */
static bool put_special(printer *p, const ir_node *node) {
    const bool scalar = node->type.lanes == 1;
    if (node->op == IR_INPUT)
        print_input(p, node);
    else if (node->op == IR_CONVERT || node->op == IR_BITCAST)
        put_change(p, node);
    else if (node->op == IR_NEG || node->op == IR_NOT)
        put_prefix(p, node);
    else if (node->op == IR_SELECT && scalar)
        put_choice(p, node);
    else if (node->op == IR_GET || (node->op == IR_EXTRACT && node->type.kind != IR_BOOL &&
                                    ir_is_const(node->operands[1])))
        put_indexed(p, node->operands[0], node->operands[1]);
    else if (node->op == IR_LOAD && p->machine->device && node->detail.kind == IR_ONCE)
        put_load_once(p, node->operands[0]);
    else if (node->op == IR_LOAD && scalar)
        put_element(p, node->operands[0]);
    else if (node->op == IR_LOAD)
        put_vector_load(p, node);
    else if (node->op == IR_TABLE || node->op == IR_ADDRESS)
        put_address(p, node);
    else if (node->op == IR_LOAD_PACKED || node->op == IR_MEMBER)
        print_packed(p, node);
    else if (node->op == IR_RUNNING)
        text_put(p->out, "sk_running");
    else if (node->op == IR_SHUFFLE)
        put_shuffle(p, node);
    else
        return false;
    return true;
}

void print_definition(printer *p, const ir_node *node) {
    if (p->id == TARGET_SPU && spu_print_definition(p, node))
        return;
    const char *symbol = infix_of(p, node);
    if (symbol) {
        put_infix(p, node, symbol);
        return;
    }
    if (!put_special(p, node))
        put_call(p, node);
}
