/* Names for the values that the user did not name, from what they are made of, and which of them
 * only prepare for the user's work. Neither changes what the code does. */
#include "emit/printer.h"

#include <string.h>

enum { DEEPEST = 8, LONGEST_STEM = 24 };

static const char *joined(printer *p, const char *stem, const char *ending) {
    return stem && strlen(stem) <= LONGEST_STEM ? arena_format(&p->memory, "%s_%s", stem, ending)
                                                : NULL;
}

/* The name of what an address points into, or null. */
static const char *array_of(const printer *p, const ir_node *address) {
    for (uint32_t depth = 0; address->op == IR_OFFSET && depth < DEEPEST; depth++)
        address = address->operands[0];
    if (address->op == IR_INPUT)
        return address->detail.kind == IR_INPUT_DATA ? p->kernel->params[address->detail.param].name
                                                     : "scratch";
    if (address->op == IR_TABLE)
        return address->detail.table->name;
    return address->op == IR_ADDRESS ? address->operands[0]->name : address->name;
}

/* An address that stands in the loop over an axis is that of a row, a plane or a volume. */
static const char *name_of_address(printer *p, const ir_node *node) {
    static const char *const words[][2] = {{"at_y", "row"}, {"at_z", "plane"}, {"at_w", "volume"}};
    const ir_node *loop = node->region->owner;
    const char *counter = loop && loop->op == IR_FOR ? ir_body(loop)->arguments[0]->name : NULL;
    const bool is_parameter = node->type.space == IR_SOURCE || node->type.space == IR_DESTINATION;
    for (size_t i = 0; counter && is_parameter && i < COUNT_OF(words); i++)
        if (strcmp(counter, words[i][0]) == 0)
            return joined(p, array_of(p, node), words[i][1]);
    return joined(p, array_of(p, node), "at");
}

static const char *own_name(printer *p, const ir_node *node) {
    return node->op == IR_INPUT ? print_input_name(p, node) : node->name;
}

/* A stride is in bytes, and a step in scalars. */
static const char *name_of_step(printer *p, const ir_node *node) {
    node = node->op == IR_CONVERT ? node->operands[0] : node;
    const ir_node *stride = node->op == IR_SHR ? node->operands[0] : node;
    if (stride == node || stride->op != IR_INPUT || stride->detail.kind != IR_INPUT_STRIDE)
        return NULL;
    return arena_format(&p->memory, "%s_step_%c", p->kernel->params[stride->detail.param].name,
                        "xyzw"[stride->detail.index]);
}

static const char *name_of_conversion(printer *p, const ir_node *node) {
    const ir_node *from = node->operands[0];
    from = from->op == IR_CONVERT && !from->name ? from->operands[0] : from;
    return joined(p, own_name(p, from), ir_kind_name(node->type.kind));
}

static const char *name_of_result(const ir_node *node) {
    for (uint32_t depth = 0; depth < DEEPEST && !node->name && node->op == IR_RESULT; depth++) {
        const ir_node *control = node->operands[0];
        if (control->op == IR_CALL)
            return NULL;
        node = ir_body(control)->yields[node->detail.index];
    }
    return node->name;
}

const char *print_wanted_name(printer *p, const ir_node *node) {
    if (node->op == IR_INPUT || node->name)
        return own_name(p, node);
    const char *step = name_of_step(p, node);
    if (step)
        return step;
    switch (node->op) {
    case IR_OFFSET:
        return name_of_address(p, node);
    case IR_LOAD:
    case IR_LOAD_PACKED:
    case IR_LOAD_WORDS:
    case IR_GATHER:
    case IR_GATHER_BY:
    case IR_COLLECT:
        return joined(p, array_of(p, node->operands[0]), "read");
    case IR_SPLAT:
        return joined(p, own_name(p, node->operands[0]), "in_all");
    case IR_LANES:
        return "lane_number";
    case IR_RESULT:
        return name_of_result(node);
    case IR_CONVERT:
        return name_of_conversion(p, node);
    default:
        return node->type.kind == IR_BOOL && node->type.lanes > 1 ? "mask" : NULL;
    }
}

static bool is_index_within(const ir_node *node, uint32_t depth) {
    if (ir_is_const(node) || node->op == IR_INPUT || node->op == IR_LANES ||
        (node->op == IR_ARGUMENT && node->region->owner && !node->region->owner->place))
        return true;
    const bool may_be = depth > 0 && ir_is_integer(node->type.kind) &&
                        (ir_class_of(node) == IR_CLASS_ARITHMETIC || node->op == IR_SPLAT);
    for (uint32_t i = 0; may_be && i < node->operand_count; i++)
        if (!is_index_within(node->operands[i], depth - 1))
            return false;
    return may_be;
}

bool print_only_prepares(const ir_node *node) {
    if (node->op == IR_INPUT)
        return true;
    return !node->name && (node->type.space != IR_VALUE || node->op == IR_SPLAT ||
                           is_index_within(node, DEEPEST / 2));
}
