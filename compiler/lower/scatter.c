/* Stores and updates of scatter arrays, and the old values that reads of them see. */
#include "lower/lowering.h"

/* The first write to a scatter array, which all the others must be like. */
struct scatter_use {
    const expression *first;
    bool refused;
};

/* Some scalars of an element: those from `first` on, or the components of the vector there. */
typedef struct part {
    uint32_t first;
    uint8_t components[MOST_LANES];
    ir_node *distance; /* i32, or null: the bytes by which subscripts move it on from there */
} part;

/* ---- Parameters ---- */

uint16_t scatter_old_values(lowering *l, int param) {
    ir_kernel *kernel = l->kernel;
    for (uint32_t i = 0; i < kernel->param_count; i++)
        if (kernel->params[i].hidden && kernel->params[i].origin == (uint32_t)param)
            return (uint16_t)i;
    arena *memory = &l->unit->module->memory;
    ir_param *params = ARENA_ARRAY(memory, ir_param, kernel->param_count + 1);
    memcpy(params, kernel->params, kernel->param_count * sizeof *params);
    params[kernel->param_count] = (ir_param){.name = params[param].name,
                                             .role = IR_ROLE_GATHER,
                                             .element = params[param].element,
                                             .rank = params[param].rank,
                                             .hidden = true,
                                             .origin = (uint32_t)param};
    l->params = kernel->params = params;
    return (uint16_t)kernel->param_count++;
}

static const char *describe(ir_op op) {
    static const char *const names[IR_OP_COUNT] = {
        [IR_PUT] = "a plain store", [IR_ADD] = "a sum",     [IR_AND] = "'&'",      [IR_OR] = "'|'",
        [IR_XOR] = "'^'",           [IR_MIN] = "a minimum", [IR_MAX] = "a maximum"};
    return names[op];
}

static void note_kind(lowering *l, int param, const expression *e) {
    if (!l->scatters)
        l->scatters = ARENA_ARRAY(&l->unit->scratch, struct scatter_use, l->kernel->param_count);
    struct scatter_use *use = &l->scatters[param];
    use->first = use->first ? use->first : e;
    ((ir_param *)l->params)[param].update = use->first->op;
    ((ir_param *)l->params)[param].collisions =
        l->check ? IR_COLLISIONS_FAIL : IR_COLLISIONS_ALLOWED;
    if (use->first->op == e->op || use->refused)
        return;
    use->refused = true;
    diagnose_error(l->unit->diagnostics, e->where,
                   "the scatter array '%s' takes one kind of write in a launch, but this is %s and "
                   "another is %s; use a kernel for each kind",
                   l->params[param].name, describe(e->op), describe(use->first->op));
    diagnose_note(l->unit->diagnostics, use->first->where, "the other write is here");
}

/* ---- Parts of an element ---- */

static void move_on(lowering *l, part *p, ir_node *bytes) {
    p->distance = p->distance ? ir_binary(&l->b, IR_ADD, p->distance, bytes) : bytes;
}

static part component_of(lowering *l, part vector, const expression *e, ir_node *subscript) {
    ir_builder *b = &l->b;
    part p = vector;
    if (ir_is_const(subscript)) {
        p.components[0] = vector.components[subscript->detail.bits];
        return p;
    }
    ir_node *lane = ir_int(b, IR_I32, vector.components[0]);
    for (uint32_t i = 1; i < e->operands[0]->type->lanes; i++)
        lane = ir_select(b, ir_with_int(b, IR_EQ, subscript, i),
                         ir_int(b, IR_I32, vector.components[i]), lane);
    p.components[0] = 0;
    move_on(l, &p, ir_with_int(b, IR_MUL, lane, e->type->size));
    return p;
}

static part subscripted(lowering *l, part whole, const expression *e) {
    ir_node *subscript = lower_local_subscript(l, e);
    if (e->operands[0]->type->form != TYPE_ARRAY)
        return component_of(l, whole, e, subscript);
    if (ir_is_const(subscript))
        whole.first += (uint32_t)subscript->detail.bits * e->type->scalar_count;
    else
        move_on(l, &whole, ir_with_int(&l->b, IR_MUL, subscript, e->type->size));
    return whole;
}

static part find_part(lowering *l, const expression *e) {
    if (!expression_selects_part(e))
        return (part){.components = {0, 1, 2, 3}};
    const part whole = find_part(l, e->operands[0]);
    if (e->kind == EXPRESSION_SUBSCRIPT)
        return subscripted(l, whole, e);
    part p = whole;
    p.first += e->kind == EXPRESSION_MEMBER ? e->member->first_scalar : 0;
    for (uint32_t i = 0; e->kind == EXPRESSION_SWIZZLE && i < e->type->lanes; i++)
        p.components[i] = whole.components[e->components[i]];
    return p;
}

static uint32_t field_at(const part *p, const type *t, uint32_t scalar) {
    return p->first + (type_is_numeric(t) ? p->components[scalar] : scalar);
}

/* ---- Writes ---- */

static void put_whole(lowering *l, int param, ir_node *const *at, const part *p, const type *t,
                      ir_node *const *value) {
    ir_node **fields = value_new(l, t->scalar_count);
    for (uint32_t i = 0; i < t->scalar_count; i++)
        fields[field_at(p, t, i)] = scalar_to_memory(l, value[i]);
    ir_make(&l->b, IR_PUT, ir_scalar(IR_VOID), (ir_detail){.param = (uint16_t)param},
            ir_join(&l->b, at, IR_AXES, fields, t->scalar_count), IR_AXES + t->scalar_count);
}

static void put_parts(lowering *l, int param, ir_node *const *at, const part *p,
                      const expression *e, ir_node *const *value) {
    const type *t = e->operands[0]->type;
    ir_node *distance = p->distance ? p->distance : ir_int(&l->b, IR_I32, 0);
    for (uint32_t i = 0; i < t->scalar_count; i++) {
        const uint32_t index = field_at(p, t, i);
        const bool is_bool = l->params[param].element->fields[index].is_bool;
        const ir_detail detail = {.kind = (uint16_t)(is_bool && e->op == IR_ADD ? IR_OR : e->op),
                                  .param = (uint16_t)param,
                                  .index = index};
        ir_make(&l->b, IR_PUT_PART, ir_scalar(IR_VOID), detail,
                ir_join(&l->b, at, IR_AXES, IR_LIST(distance, scalar_to_memory(l, value[i]))),
                IR_AXES + 2);
    }
}

ir_node **lower_put(lowering *l, const expression *e) {
    const expression *target = e->operands[0];
    const expression *element = expression_root(target);
    const int param = l->frame->bindings[element->variable->number].param;
    ir_node *at[IR_AXES];
    ir_node *lands = lower_element(l, element, true, at);
    const part p = find_part(l, target);
    ir_node **value = lower_value(l, e->operands[1]);
    note_kind(l, param, e);
    for (uint32_t axis = element->variable->rank; axis < IR_AXES; axis++)
        at[axis] = ir_int(&l->b, IR_I32, 0);
    if (lands)
        ir_open_if(&l->b, lands);
    if (e->op == IR_PUT && !p.distance && target->type->scalar_count == element->type->scalar_count)
        put_whole(l, param, at, &p, target->type, value);
    else
        put_parts(l, param, at, &p, e, value);
    if (lands)
        ir_close(&l->b, NULL, 0);
    return value;
}

ir_node **lower_identity(lowering *l, const expression *e) {
    const scalar_kind scalar = e->type->scalar;
    const ir_kind kind = scalar_memory_kind(scalar);
    ir_node *identity =
        ir_const(&l->b, ir_scalar(ir_value_kind(kind)), ir_update_identity(e->op, kind));
    ir_node **value = value_new(l, e->type->lanes);
    for (uint32_t i = 0; i < e->type->lanes; i++)
        value[i] = scalar_convert(l, identity, scalar_promoted(scalar), scalar);
    return value;
}
