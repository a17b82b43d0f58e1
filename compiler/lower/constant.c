/* Computes constant expressions, by lowering them and running the IR in the interpreter. So they
 * mean exactly what they would at run time. */
#include "ir/interpret.h"
#include "lower/lowering.h"

static void report_failure(lower_unit *unit, const expression *e, const ir_outcome *outcome) {
    diagnose_error(unit->diagnostics, e->where,
                   "in this constant, subscript %lld is outside '%s', which has %lld elements",
                   (long long)outcome->index, outcome->site->text, (long long)outcome->limit);
}

/* Runs the function as a kernel of one instance, whose one output has a cell for each scalar. */
static bool run(lowering *l, const expression *e, ir_node **value, uint64_t *bits) {
    const uint32_t count = e->type->scalar_count;
    ir_field *fields = ARENA_ARRAY(&l->unit->scratch, ir_field, count);
    uint64_t *cells = ARENA_ARRAY(&l->unit->scratch, uint64_t, count);
    for (uint32_t i = 0; i < count; i++) {
        value[i] = scalar_to_memory(l, value[i]);
        fields[i] = (ir_field){value[i]->type.kind, i * (uint32_t)sizeof *cells, "", false};
    }
    ir_make(&l->b, IR_WRITE, ir_scalar(IR_VOID), IR_NO_DETAIL, value, count);
    const ir_element element = {
        .size = count * (uint32_t)sizeof *cells, .fields = fields, .field_count = count};
    const ir_kernel kernel = {.params = &(ir_param){.role = IR_ROLE_OUT, .element = &element},
                              .param_count = 1,
                              .sites = l->sites,
                              .site_count = l->site_count,
                              .body = ir_builder_finish(&l->b, NULL, 0)};
    const ir_array output = {.data = cells, .extent = {1, 1, 1, 1}};
    const ir_outcome outcome =
        ir_interpret(&kernel, &(ir_launch){.domain = {1, 1, 1, 1}, .arrays = &output});
    if (outcome.ending != IR_FINISHED)
        report_failure(l->unit, e, &outcome);
    for (uint32_t i = 0; i < count; i++)
        bits[i] = ir_load_field(&fields[i], cells);
    return outcome.ending == IR_FINISHED;
}

static const uint64_t *value_of(void *state, const expression *e) {
    lower_unit *unit = state;
    lowering l = lowering_start(unit, "constant");
    const uint32_t count = e->type->scalar_count;
    ir_node **value = lower_value(&l, e);
    uint64_t *bits = ARENA_ARRAY(&unit->scratch, uint64_t, count);
    for (uint32_t i = 0; i < count; i++)
        bits[i] = value[i]->detail.bits;
    const bool is_plain = l.b.function->body->first == NULL;
    const bool sound = !unit->failed && (is_plain || run(&l, e, value, bits));
    ir_function_free(l.b.function);
    return sound ? bits : NULL;
}

static const ir_table *tables_of(lower_unit *unit, const variable *v, const uint64_t *bits) {
    arena *memory = &unit->module->memory;
    const type *t = v->type;
    const slot *slots = layout_slots(unit, t, token_text(v->name));
    const position *positions = layout_positions(unit, t);
    ir_table *tables = ARENA_ARRAY(memory, ir_table, t->slot_count);
    uint64_t **cells = ARENA_ARRAY(&unit->scratch, uint64_t *, t->slot_count);
    for (uint32_t i = 0; i < t->slot_count; i++) {
        cells[i] = ARENA_ARRAY(memory, uint64_t, slots[i].length);
        tables[i] = (ir_table){slots[i].name, ir_value_kind(scalar_memory_kind(slots[i].scalar)),
                               slots[i].length, cells[i]};
    }
    for (uint32_t i = 0; i < t->scalar_count; i++)
        cells[positions[i].slot][positions[i].offset] = bits[i];
    return tables;
}

void constant_settle(lower_unit *unit, variable *v) {
    if (v->storage)
        return;
    const uint64_t *bits = value_of(unit, v->constant);
    v->storage = ARENA_NEW(&unit->scratch, constant_storage);
    v->storage->tables = bits ? tables_of(unit, v, bits) : NULL;
}

static void settle(void *state, variable *v) {
    constant_settle(state, v);
}

evaluator constant_evaluator(lower_unit *unit) {
    return (evaluator){value_of, settle, unit};
}
