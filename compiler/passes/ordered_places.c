/* From the slots of a tile to positions. A box's number and a term's number within it each have
 * four digits. Those of the tile's first are found by division, and a slot adds so little to them
 * that its carries take only a multiplication of 32 bits. */
#include "passes/device.h"
#include "passes/ordered_tile.h"

#include <stddef.h>

/* No tile reaches across a digit of this size, so a larger one is taken as its top so many values.
 */
enum { LARGEST_BASE = 1 << 15, RECIPROCAL_BITS = 31 };

static ir_node *setting(tile *t, uint32_t field) {
    return ordered_setting(&t->b, t->order, field);
}

static ir_node *wide_zero(tile *t) {
    return ir_int(&t->b, IR_I64, 0);
}

/* ---- The tile's start ---- */

/* Most launches have few dimensions, so each division is under a test. */
static void split(tile *t, tile_count *at) {
    ir_builder *b = &t->b;
    ir_node *rest = at->first;
    for (uint32_t axis = 0; axis + 1 < IR_AXES; axis++) {
        ir_node *base = setting(t, at->bases + axis);
        tile_open_if(t, ir_binary(b, IR_LE, base, rest));
        ir_node *whole =
            ir_binary(b, IR_DIV, ir_convert(b, IR_U64, rest), ir_convert(b, IR_U64, base));
        ir_else(b, IR_LIST(ir_convert(b, IR_I64, whole)));
        ir_node *above = ir_close(b, IR_LIST(wide_zero(t)))->control->results[0];
        at->digits[axis] = ir_exact(b, IR_SUB, rest, ir_exact(b, IR_MUL, above, base));
        rest = above;
    }
    at->digits[IR_AXES - 1] = rest;
}

static ir_node *count_from(tile *t, ir_node *first, uint32_t total, ir_node *bits) {
    ir_builder *b = &t->b;
    ir_node *most = ir_convert(b, IR_I64, ir_binary(b, IR_SHL, ir_int(b, IR_I32, 1), bits));
    return ir_convert(b, IR_I32,
                      ir_binary(b, IR_MIN, ir_exact(b, IR_SUB, setting(t, total), first), most));
}

void tile_start_at(tile *t, ir_node *first_box, ir_node *first_term) {
    static const char *const names[IR_AXES] = {"start_x", "start_y", "start_z", "start_w"};
    ir_builder *b = &t->b;
    ir_node *zero = wide_zero(t);
    t->has_boxes = first_box != NULL;
    t->terms_at = (tile_count){first_term, count_from(t, first_term, TILING_BOX_SIZE, t->shift),
                               .bases = TILING_BOX};
    t->boxes_at = (tile_count){zero, ir_int(b, IR_I32, 1), {zero, zero, zero, zero}, TILING_BOXES};
    ir_suggest_name(first_term, "first_term");
    ir_suggest_name(t->terms_at.count, "term_count");
    split(t, &t->terms_at);
    if (first_box) {
        ir_node *bits =
            ir_binary(b, IR_SUB, ir_int(b, IR_I32, __builtin_ctz(tile_size(t))), t->shift);
        t->boxes_at.first = first_box;
        t->boxes_at.count = count_from(t, first_box, TILING_BOX_COUNT, bits);
        ir_suggest_name(first_box, "first_box");
        ir_suggest_name(t->boxes_at.count, "box_count");
        split(t, &t->boxes_at);
    }
    for (uint32_t axis = 0; axis < IR_AXES; axis++) {
        t->start[axis] = grid_advance(b, t->terms_at.digits[axis], t->boxes_at.digits[axis],
                                      setting(t, TILING_BOX + axis));
        ir_suggest_name(t->start[axis], names[axis]);
    }
}

/* ---- Slots ---- */

ir_node *tile_box_of(tile *t, ir_node *slot) {
    return t->has_boxes ? ir_binary(&t->b, IR_SHR, slot, t->shift) : ir_int(&t->b, IR_I32, 0);
}

ir_node *tile_term_of(tile *t, ir_node *slot) {
    ir_builder *b = &t->b;
    ir_node *mask = ir_with_int(b, IR_SUB, ir_binary(b, IR_SHL, ir_int(b, IR_I32, 1), t->shift), 1);
    return t->has_boxes ? ir_binary(b, IR_AND, slot, mask) : slot;
}

ir_node *tile_terms_from(tile *t, ir_node *slot) {
    ir_builder *b = &t->b;
    return ir_select(b, ir_binary(b, IR_LT, tile_box_of(t, slot), t->boxes_at.count),
                     ir_exact(b, IR_SUB, t->terms_at.count, tile_term_of(t, slot)),
                     ir_int(b, IR_I32, 0));
}

/* Adds a u32 to a digit. Gives the i64 change of that, and leaves the carry in the addend's place.
 */
static ir_node *add_to_digit(tile *t, const tile_count *at, uint32_t axis, ir_node **addend) {
    ir_builder *b = &t->b;
    ir_node *base = setting(t, at->bases + axis);
    ir_node *near_base = ir_with_int(b, IR_MIN, base, LARGEST_BASE);
    ir_node *near_digit = ir_with_int(
        b, IR_MAX, ir_exact(b, IR_SUB, at->digits[axis], ir_exact(b, IR_SUB, base, near_base)), 0);
    ir_node *divisor = ir_convert(b, IR_U32, near_base);
    ir_node *reciprocal = ir_with_int(
        b, IR_ADD,
        ir_binary(b, IR_DIV, ir_int(b, IR_U32, (INT64_C(1) << RECIPROCAL_BITS) - 1), divisor), 1);
    ir_node *sum = ir_binary(b, IR_ADD, *addend, ir_convert(b, IR_U32, near_digit));
    ir_node *carry = ir_binary(b, IR_MULHI, ir_binary(b, IR_ADD, sum, sum), reciprocal);
    ir_node *change = ir_exact(b, IR_SUB, ir_convert(b, IR_I64, *addend),
                               ir_exact(b, IR_MUL, ir_convert(b, IR_I64, carry), base));
    *addend = carry;
    return change;
}

/* A position along one axis. The last takes all that is carried. */
static ir_node *move_along(tile *t, uint32_t axis, bool is_last, ir_node **box, ir_node **term) {
    ir_builder *b = &t->b;
    ir_node *within =
        is_last ? ir_convert(b, IR_I64, *term) : add_to_digit(t, &t->terms_at, axis, term);
    if (!t->has_boxes)
        return ir_exact(b, IR_ADD, t->start[axis], within);
    ir_node *boxes =
        is_last ? ir_convert(b, IR_I64, *box) : add_to_digit(t, &t->boxes_at, axis, box);
    return grid_advance(b, ir_exact(b, IR_ADD, t->start[axis], within), boxes,
                        setting(t, TILING_BOX + axis));
}

static ir_node *within_count(tile *t, const tile_count *at, ir_node *number) {
    return ir_convert(&t->b, IR_U32,
                      ir_binary(&t->b, IR_MIN, number, ir_with_int(&t->b, IR_SUB, at->count, 1)));
}

void tile_locate(tile *t, ir_node *slot, bool is_flat, ir_node **position) {
    static const char *const names[IR_AXES] = {"at_x", "at_y", "at_z", "at_w"};
    ir_node *box = within_count(t, &t->boxes_at, tile_box_of(t, slot));
    ir_node *term = within_count(t, &t->terms_at, tile_term_of(t, slot));
    const uint32_t axes = is_flat ? 2 : IR_AXES;
    for (uint32_t axis = 0; axis < IR_AXES; axis++) {
        position[axis] =
            axis < axes ? move_along(t, axis, axis + 1 == axes, &box, &term) : wide_zero(t);
        ir_suggest_name(position[axis], names[axis]);
    }
}

ir_node *tile_is_flat(tile *t) {
    ir_node *planes = ir_int(&t->b, IR_I64, 1);
    for (uint32_t axis = 2; axis < IR_AXES; axis++)
        planes = ir_binary(&t->b, IR_OR, planes,
                           ir_binary(&t->b, IR_OR, setting(t, TILING_BOX + axis),
                                     setting(t, TILING_BOXES + axis)));
    return ir_with_int(&t->b, IR_EQ, planes, 1);
}
