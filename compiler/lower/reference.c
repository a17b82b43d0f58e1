/* Variables and constants, their parts, and reading and writing them. */
#include "ir/arith.h"
#include "lower/lowering.h"

#define ALL_COMPONENTS .components = {0, 1, 2, 3}

reference reference_declare(lowering *l, ir_region *home, const type *t, const char *name) {
    const slot *slots = layout_slots(l->unit, t, name);
    ir_node **locals = value_new(l, t->slot_count);
    /* A control node joins its region when it is closed, so this lands in front of any open one. */
    ir_region *current = l->b.region;
    l->b.region = home;
    for (uint32_t i = 0; i < t->slot_count; i++) {
        locals[i] = ir_local(&l->b, ir_scalar(scalar_value_kind(slots[i].scalar)), slots[i].length,
                             slots[i].name);
        l->array_scalars += slots[i].length > SMALL_ARRAY ? slots[i].length : 0;
    }
    l->b.region = current;
    return (reference){.type = t, .locals = locals, ALL_COMPONENTS};
}

reference reference_holding(lowering *l, const type *t, const char *name, ir_node *const *value) {
    const reference r = reference_declare(l, l->b.region, t, name);
    reference_initialise(l, &r, value);
    return r;
}

reference reference_to_constant(lowering *l, variable *v) {
    constant_settle(l->unit, v);
    if (!v->storage->tables)
        return reference_declare(l, l->b.region, v->type, NULL);
    return (reference){.type = v->type, .tables = v->storage->tables, ALL_COMPONENTS};
}

/* ---- Parts ---- */

static ir_node *scaled(lowering *l, ir_node *index, uint32_t factor) {
    return !index || factor == 1 ? index
                                 : ir_binary(&l->b, IR_MUL, index, ir_int(&l->b, IR_I32, factor));
}

reference reference_element(lowering *l, reference array, ir_node *subscript) {
    reference element = array;
    element.type = array.type->element;
    element.index = scaled(l, array.index, array.type->length);
    element.offset = array.offset * array.type->length;
    if (ir_is_const(subscript))
        element.offset += (uint32_t)ir_const_int(subscript);
    else
        element.index =
            element.index ? ir_binary(&l->b, IR_ADD, element.index, subscript) : subscript;
    return element;
}

static reference member_of(reference r, const type_member *member) {
    r.type = member->type;
    if (r.locals)
        r.locals += member->first_slot;
    else
        r.tables += member->first_slot;
    return r;
}

/* Once a component is chosen, every swizzle of it has that one value. */
static reference swizzle_of(reference whole, const type *t, const uint8_t *components) {
    reference r = whole;
    r.type = t;
    for (uint32_t i = 0; i < t->lanes && !r.chosen; i++)
        r.components[i] = whole.components[components[i]];
    return r;
}

static reference component_of(reference vector, const type *t, ir_node *subscript) {
    if (ir_is_const(subscript) || vector.chosen)
        return swizzle_of(vector, t, &(uint8_t){(uint8_t)subscript->detail.bits});
    vector.chosen = subscript;
    vector.choices = vector.type->lanes;
    vector.type = t;
    return vector;
}

static subscript describe_subscript(const expression *e) {
    subscript how = {.array = e->operands[0]};
    for (; how.array->kind == EXPRESSION_SUBSCRIPT; how.array = how.array->operands[0])
        how.dimension++;
    for (const type *t = how.array->type; t->form == TYPE_ARRAY; t = t->element)
        how.rank++;
    how.rank = how.rank > how.dimension ? how.rank : how.dimension + 1;
    return how;
}

ir_node *lower_local_subscript(lowering *l, const expression *e) {
    const type *whole = e->operands[0]->type;
    ir_node *index = lower_value(l, e->operands[1])[0];
    ir_node *extent =
        ir_int(&l->b, IR_I32, whole->form == TYPE_ARRAY ? whole->length : whole->lanes);
    return lower_subscript(l, describe_subscript(e), index, extent);
}

static reference subscripted(lowering *l, reference whole, const expression *e) {
    const bool is_array = whole.type->form == TYPE_ARRAY;
    ir_node *inside = lower_local_subscript(l, e);
    return is_array ? reference_element(l, whole, inside) : component_of(whole, e->type, inside);
}

reference lower_reference(lowering *l, const expression *e) {
    if (e->kind == EXPRESSION_VARIABLE)
        return e->variable->constant ? reference_to_constant(l, e->variable)
                                     : l->frame->bindings[e->variable->number].storage;
    if (!expression_selects_part(e))
        return reference_holding(l, e->type, NULL, lower_value(l, e));
    if (!lowering_enter(l, e->where.caret))
        return reference_declare(l, l->b.region, e->type, NULL);
    reference r = lower_reference(l, e->operands[0]);
    if (e->kind == EXPRESSION_SUBSCRIPT)
        r = subscripted(l, r, e);
    else
        r = e->kind == EXPRESSION_MEMBER ? member_of(r, e->member)
                                         : swizzle_of(r, e->type, e->components);
    lowering_leave(l);
    return r;
}

/* ---- Reading and writing ---- */

static ir_node *subscript_at(lowering *l, const reference *r, position at) {
    const uint32_t offset = r->offset * at.stride + at.offset;
    ir_node *index = scaled(l, r->index, at.stride);
    if (index && offset == 0)
        return index;
    ir_node *constant = ir_int(&l->b, IR_I32, offset);
    return index ? ir_binary(&l->b, IR_ADD, index, constant) : constant;
}

static ir_node *load_at(lowering *l, const reference *r, position at, scalar_kind scalar) {
    const ir_type t = ir_scalar(scalar_value_kind(scalar));
    if (r->locals)
        return ir_make(&l->b, IR_GET, t, IR_NO_DETAIL,
                       IR_LIST(r->locals[at.slot], subscript_at(l, r, at)));
    const ir_table *table = &r->tables[at.slot];
    if (!r->index)
        return ir_const(&l->b, t, table->bits[r->offset * at.stride + at.offset]);
    ir_node *found = ir_make(&l->b, IR_LOOKUP, ir_scalar(table->kind), (ir_detail){.table = table},
                             IR_LIST(subscript_at(l, r, at)));
    return scalar_from_memory(l, found, scalar);
}

static void store_at(lowering *l, const reference *r, position at, ir_node *x) {
    ir_make(&l->b, IR_SET, ir_scalar(IR_VOID), IR_NO_DETAIL,
            IR_LIST(r->locals[at.slot], subscript_at(l, r, at), x));
}

static position component_at(const reference *r, uint32_t lane) {
    return (position){r->components[lane], 1, 0};
}

static ir_node *is_chosen(lowering *l, const reference *r, uint32_t lane) {
    return ir_binary(&l->b, IR_EQ, r->chosen, ir_int(&l->b, IR_I32, lane));
}

static ir_node *load_chosen(lowering *l, const reference *r) {
    ir_node *x = load_at(l, r, component_at(r, 0), r->type->scalar);
    for (uint32_t i = 1; i < r->choices; i++) {
        ir_node *other = load_at(l, r, component_at(r, i), r->type->scalar);
        x = ir_select(&l->b, is_chosen(l, r, i), other, x);
    }
    return x;
}

ir_node **reference_load(lowering *l, const reference *r) {
    const type *t = r->type;
    ir_node **value = value_new(l, t->scalar_count);
    const position *positions = type_is_numeric(t) ? NULL : layout_positions(l->unit, t);
    for (uint32_t i = 0; i < t->scalar_count; i++)
        value[i] = r->chosen ? load_chosen(l, r)
                             : load_at(l, r, positions ? positions[i] : component_at(r, i),
                                       type_scalar_at(t, i));
    return value;
}

static void store(lowering *l, const reference *r, ir_node *const *value, bool skip_zeros) {
    const position *positions =
        type_is_numeric(r->type) ? NULL : layout_positions(l->unit, r->type);
    for (uint32_t i = 0; i < r->type->scalar_count; i++)
        if (!skip_zeros || !ir_is_const(value[i]) || value[i]->detail.bits != 0)
            store_at(l, r, positions ? positions[i] : component_at(r, i), value[i]);
}

void reference_store(lowering *l, const reference *r, ir_node *const *value) {
    if (!r->chosen)
        store(l, r, value, false);
    for (uint32_t i = 0; r->chosen && i < r->choices; i++) {
        ir_node *old = load_at(l, r, component_at(r, i), r->type->scalar);
        store_at(l, r, component_at(r, i), ir_select(&l->b, is_chosen(l, r, i), value[0], old));
    }
}

void reference_initialise(lowering *l, const reference *r, ir_node *const *value) {
    store(l, r, value, true);
}
