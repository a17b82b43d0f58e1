/* Subscripts, gathers, and the built-in functions that give positions and extents. */
#include "ir/arith.h"
#include "lower/lowering.h"

static ir_node *as_integer(lowering *l, ir_node *index) {
    return ir_is_real(index->type.kind) ? ir_unary(&l->b, IR_FLOAT_INDEX, index) : index;
}

static const char *array_name(lowering *l, const expression *array) {
    return array->kind == EXPRESSION_VARIABLE || array->kind == EXPRESSION_GATHER
               ? token_text(array->variable->name)
               : token_range_text(&l->unit->module->memory, array->where);
}

ir_node *lower_subscript(lowering *l, subscript how, ir_node *index, ir_node *extent) {
    static const ir_boundary boundaries[MODE_COUNT] = {
        [MODE_WRAP] = IR_WRAP, [MODE_MIRROR] = IR_MIRROR};
    index = as_integer(l, index);
    if (ir_is_const(index) && ir_is_const(extent) && index->detail.bits < extent->detail.bits)
        return ir_int(&l->b, IR_I32, ir_const_int(index));
    if (how.mode != MODE_NONE || l->in_library)
        return ir_make(&l->b, IR_BOUNDARY, ir_scalar(IR_I32),
                       (ir_detail){.kind = (uint16_t)boundaries[how.mode]}, IR_LIST(index, extent));
    const ir_site site = {.kind = IR_SITE_SUBSCRIPT,
                          .text = array_name(l, how.array),
                          .dimension = how.dimension,
                          .rank = how.rank};
    return lowering_check(l, IR_SUBSCRIPT, site, how.array->where, IR_LIST(index, extent));
}

static ir_node *launch_extent(lowering *l, int param, uint32_t axis) {
    return param == NO_PARAM
               ? ir_input_of(&l->b, ir_scalar(IR_I64), IR_INPUT_DOMAIN, 0, axis)
               : ir_input_of(&l->b, ir_scalar(IR_I64), IR_INPUT_EXTENT, (uint32_t)param, axis);
}

static ir_node *array_extent(lowering *l, const type *array, uint32_t axis) {
    uint32_t lengths[LIMIT_TYPE_DEPTH];
    uint32_t rank = 0;
    for (const type *t = array; t->form == TYPE_ARRAY; t = t->element)
        lengths[rank++] = t->length;
    return ir_int(&l->b, IR_I32, axis < rank ? lengths[rank - 1 - axis] : 1);
}

/* A helper's gather parameter may be bound to a local array. Its stream parameter may be bound to
 * a mere value, which then counts as a stream that fills the domain. */
static ir_node *extent_of(lowering *l, const expression *e, uint32_t axis) {
    if (e->type->form == TYPE_ARRAY)
        return array_extent(l, e->type, axis);
    const binding *bound = &l->frame->bindings[e->variable->number];
    if (e->kind == EXPRESSION_GATHER && bound->param == NO_PARAM)
        return array_extent(l, bound->storage.type, axis);
    return ir_convert(&l->b, IR_I32, launch_extent(l, bound->param, axis));
}

/* ---- Gathers ---- */

/* Slowest dimension first, as they are written. */
static void lower_indices(lowering *l, const expression *e, ir_node **indices) {
    const uint32_t rank = e->variable->rank;
    if (e->operand_count == rank) {
        for (uint32_t i = 0; i < rank; i++)
            indices[i] = lower_value(l, e->operands[i])[0];
        return;
    }
    ir_node **vector = lower_value(l, e->operands[0]);
    for (uint32_t i = 0; i < rank; i++)
        indices[i] = vector[rank - 1 - i];
}

static ir_node **read_element(lowering *l, const expression *e, ir_node *const *subscripts) {
    const binding *bound = &l->frame->bindings[e->variable->number];
    const uint32_t rank = e->variable->rank;
    if (bound->param == NO_PARAM) {
        reference r = bound->storage;
        for (uint32_t axis = rank; axis-- > 0;)
            r = reference_element(l, r, subscripts[axis]);
        return reference_load(l, &r);
    }
    const uint16_t param = l->params[bound->param].role == IR_ROLE_SCATTER
                               ? scatter_old_values(l, bound->param)
                               : (uint16_t)bound->param;
    return scalar_read_fields(l, e->type,
                              (ir_node){.op = IR_READ,
                                        .detail.param = param,
                                        .operands = (ir_node **)subscripts,
                                        .operand_count = rank});
}

/* A write that is clamped or wrapped still has nowhere to go in an empty array. */
static ir_node *takes_place(lowering *l, gather_mode mode, bool writes, ir_node *index,
                            ir_node *extent) {
    if (mode == MODE_ZERO || mode == MODE_DROP)
        return ir_binary(&l->b, IR_INSIDE, index, extent);
    return writes && mode != MODE_NONE
               ? ir_unary(&l->b, IR_LIKELY, ir_with_int(&l->b, IR_NE, extent, 0))
               : NULL;
}

ir_node *lower_element(lowering *l, const expression *e, bool writes, ir_node **subscripts) {
    const uint32_t rank = e->variable->rank;
    const gather_mode *modes = l->frame->bindings[e->variable->number].modes;
    ir_node *indices[IR_AXES];
    ir_node *inside = NULL;
    lower_indices(l, e, indices);
    for (uint32_t i = 0; i < rank; i++) {
        const bool clamps = modes[i] == MODE_NONE && l->unit->module->brook && !writes;
        const subscript how = {clamps ? MODE_CLAMP : modes[i], e, i, rank};
        ir_node *index = as_integer(l, indices[i]);
        ir_node *extent = extent_of(l, e, rank - 1 - i);
        const bool drops = writes && (how.mode == MODE_ZERO || how.mode == MODE_DROP);
        subscripts[rank - 1 - i] =
            drops ? ir_convert(&l->b, IR_I32, index) : lower_subscript(l, how, index, extent);
        ir_node *here = takes_place(l, how.mode, writes, index, extent);
        inside = inside && here ? ir_binary(&l->b, IR_AND, inside, here) : here ? here : inside;
    }
    return inside;
}

ir_node **lower_gather(lowering *l, const expression *e) {
    ir_node *subscripts[IR_AXES];
    ir_node *inside = lower_element(l, e, false, subscripts);
    ir_node **value = read_element(l, e, subscripts);
    for (uint32_t i = 0; inside && i < e->type->scalar_count; i++)
        value[i] = ir_select(&l->b, inside, value[i], ir_const(&l->b, value[i]->type, 0));
    return value;
}

/* ---- Positions ---- */

/* An input that is broadcast or resized has positions of its own. */
static ir_node *position_in(lowering *l, int param, uint32_t axis) {
    ir_builder *b = &l->b;
    ir_node *here = ir_position(b, axis);
    if (param == NO_PARAM || l->params[param].role != IR_ROLE_IN)
        return ir_convert(b, IR_I32, here);
    ir_node *extent = launch_extent(l, param, axis);
    ir_node *domain = launch_extent(l, NO_PARAM, axis);
    ir_node *same = ir_unary(b, IR_LIKELY, ir_binary(b, IR_EQ, extent, domain));
    ir_node *resized =
        l->unit->module->brook
            ? ir_convert(b, IR_I32,
                         ir_binary(b, IR_DIV, ir_binary(b, IR_MUL, here, extent), domain))
            : ir_int(b, IR_I32, 0);
    return ir_select(b, same, ir_convert(b, IR_I32, here), resized);
}

ir_node **lower_position(lowering *l, const expression *e) {
    ir_node **value = value_new(l, IR_AXES);
    for (uint32_t axis = 0; axis < IR_AXES; axis++) {
        if (e->builtin->recipe == RECIPE_INSTANCE) {
            value[axis] = position_in(l, NO_PARAM, axis);
        } else if (e->builtin->recipe == RECIPE_EXTENT) {
            value[axis] = extent_of(l, e->operands[0], axis);
        } else {
            const int param = l->frame->bindings[e->operands[0]->variable->number].param;
            value[axis] = ir_unary(&l->b, IR_INDEXOF, position_in(l, param, axis));
        }
    }
    return value;
}
