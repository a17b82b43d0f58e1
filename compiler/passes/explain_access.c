/* Why neighbouring lanes or threads do not go to neighbouring elements. */
#include "ir/arith.h"
#include "passes/explain.h"

#include <inttypes.h>

enum { LONGEST_STEP = 1 << 30 };

typedef struct pacer {
    const depend_set *sets;
    depend_set along;
    pace *paces;
} pacer;

static pace constant(int64_t step) {
    return step >= -LONGEST_STEP && step <= LONGEST_STEP ? (pace){PACE_CONSTANT, step}
                                                         : (pace){PACE_FIXED, 0};
}

static bool is_still(pace value) {
    return value.kind == PACE_CONSTANT && value.step == 0;
}

static pace at_least(pace_kind kind, const pace *paces, ir_node *const *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        kind = paces[values[i]->id].kind > kind ? paces[values[i]->id].kind : kind;
    return (pace){kind, 0};
}

static pace of_product(const pacer *p, const ir_node *node) {
    const pace x = p->paces[node->operands[0]->id];
    const ir_node *factor = node->operands[1];
    const int64_t by = ir_is_const(factor) ? ir_const_int(factor) : INT64_MAX;
    if (x.kind == PACE_CONSTANT && node->op == IR_MUL && constant(by).kind == PACE_CONSTANT)
        return constant(x.step * by);
    if (x.kind == PACE_CONSTANT && node->op == IR_SHL && by >= 0 && by < 32)
        return constant(x.step * (INT64_C(1) << by));
    const bool is_even = is_still(p->paces[factor->id]) || (node->op == IR_MUL && is_still(x));
    return at_least(is_even ? PACE_FIXED : PACE_COMPUTED, p->paces, node->operands, 2);
}

static pace of_varying(const pacer *p, const ir_node *node) {
    if (node->op == IR_READ || node->op == IR_LOOKUP || node->op == IR_GET || node->op == IR_FETCH)
        return (pace){PACE_DATA, 0};
    if (node->op == IR_POSITION)
        return constant(1);
    const pace_kind least =
        at_least(PACE_CONSTANT, p->paces, node->operands, node->operand_count).kind;
    if (least > PACE_FIXED || !ir_is_integer(node->type.kind) || node->operand_count == 0)
        return (pace){least > PACE_COMPUTED ? least : PACE_COMPUTED, 0};
    const pace x = p->paces[node->operands[0]->id];
    const pace y = p->paces[node->operands[node->operand_count - 1]->id];
    switch (node->op) {
    case IR_CONVERT:
    case IR_BITCAST:
    case IR_PROVEN:
    case IR_SUBSCRIPT:
        return x;
    case IR_NEG:
    case IR_NOT:
        return (pace){x.kind, -x.step};
    case IR_ADD:
    case IR_SUB:
        return least == PACE_FIXED
                   ? (pace){least, 0}
                   : constant(node->op == IR_ADD ? x.step + y.step : x.step - y.step);
    case IR_MUL:
    case IR_SHL:
        return of_product(p, node);
    default:
        return (pace){PACE_COMPUTED, 0};
    }
}

static void set_pace(const pacer *p, const ir_node *node, pace value) {
    p->paces[node->id] = p->sets[node->id] & p->along ? value : constant(0);
}

/* What a loop carries or a branch chooses is no better than computed. */
static void visit(const ir_node *node, void *state) {
    const pacer *p = state;
    set_pace(p, node, of_varying(p, node));
    const pace chosen = at_least(PACE_COMPUTED, p->paces, node->operands, node->operand_count);
    for (uint32_t i = 0; node->control && i < node->control->result_count; i++) {
        set_pace(p, node->control->results[i], chosen);
        if (ir_is_loop(node))
            set_pace(p, ir_body(node)->arguments[ir_first_carried(node) + i], chosen);
    }
    if (!node->control || node->op != IR_FOR)
        return;
    const bool is_it =
        p->along == DEPEND_LANE ? node->detail.kind > 0 : p->along == depend_loop(node);
    set_pace(p, ir_body(node)->arguments[0],
             is_it ? constant(node->detail.index) : p->paces[node->operands[0]->id]);
}

pace *explain_paces(const ir_function *code, const depend_set *sets, depend_set along,
                    arena *memory) {
    pacer p = {sets, along, ARENA_ARRAY(memory, pace, code->node_count)};
    ir_walk(code->body, visit, &p);
    return p.paces;
}

static bool is_read(const ir_node *access) {
    return access->op == IR_READ || access->op == IR_LOOKUP;
}

pace explain_pace_of(const pace *paces, const ir_node *access) {
    const uint32_t rank = is_read(access) ? access->operand_count : IR_AXES;
    for (uint32_t axis = 1; axis < rank; axis++)
        if (!is_still(paces[access->operands[axis]->id]))
            return at_least(PACE_ROWS, paces, access->operands, rank);
    return paces[access->operands[0]->id];
}

void explain_spread(const ir_kernel *kernel, const ir_node *access, pace spread, const char *who,
                    const char *effect) {
    const ir_place *place = access->place;
    const char *name = explain_array_name(kernel, access);
    const char *verb = is_read(access) ? "read" : "write";
    const remark_kind irregular = is_read(access) ? REMARK_GATHER : REMARK_SCATTER;
    if (spread.kind >= PACE_COMPUTED || is_still(spread)) {
        remarks_say(place, irregular, name, "the subscript %s, so %s",
                    spread.kind == PACE_DATA ? "comes from data"
                    : is_still(spread)       ? "is the same for neighbours"
                                             : "does not go up in even steps",
                    effect);
    } else if (spread.kind == PACE_ROWS) {
        remarks_say(place, REMARK_STRIDED, name, "neighbouring %s %s different rows, so %s", who,
                    verb, effect);
        remarks_say(place, REMARK_HINT, name,
                    "neighbours in memory differ in the last subscript: try the transposed layout");
    } else if (spread.kind == PACE_FIXED) {
        remarks_say(place, REMARK_STRIDED, name,
                    "neighbouring %s %s elements a fixed way apart, so %s", who, verb, effect);
    } else if (spread.step == 1) {
        remarks_say(place, REMARK_STRIDED, name, "its elements are large structs, so %s", effect);
        remarks_say(place, REMARK_HINT, name, "an array for each member would be contiguous");
    } else {
        remarks_say(place, REMARK_STRIDED, name,
                    "neighbouring %s %s elements %" PRId64 " apart, so %s", who, verb,
                    spread.step < 0 ? -spread.step : spread.step, effect);
    }
}
