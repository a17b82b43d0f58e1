/* Writes across lanes: whole registers where the elements lie side by side, else scatters. */
#include "passes/scatter.h"
#include "passes/wide_access.h"

#include <stddef.h>

static void scatter(vectorizer *v, const access *a, wide value) {
    ir_node *base = arrays_offset(v->b, access_base(v, a), a->field);
    ir_node **offsets = wide_offsets(v, access_offsets(v, a), a->type);
    ir_node **masks = wide_parts(v, v->mask, a->type.lanes);
    ir_node **parts = wide_parts(v, value, a->type.lanes);
    for (uint32_t i = 0; i < wide_count(v, a->type.lanes); i++)
        ir_make(v->b, IR_SCATTER, ir_scalar(IR_VOID), IR_NO_DETAIL,
                IR_LIST(base, masks[i], offsets[i], parts[i]));
}

static void store_all(vectorizer *v, const access *a, ir_node *const *packed, ir_caching caching) {
    for (uint32_t i = 0; i < wide_count(v, a->type.lanes) * a->size; i++) {
        ir_node *const operands[] = {access_register_address(v, a, i / a->size, i % a->size),
                                     packed[i],
                                     access_register_mask(v, a, i / a->size, i % a->size)};
        ir_make(v->b, IR_STORE, ir_scalar(IR_VOID), (ir_detail){.kind = (uint16_t)caching},
                operands, operands[2] ? 3 : 2);
    }
}

static void write_words(vectorizer *v, const access *a, ir_node *const *values, uint32_t bytes) {
    ir_builder *b = v->b;
    const uint32_t bits = 8 * ir_kind_size(a->kind);
    for (uint32_t part = 0; part < wide_count(v, a->type.lanes); part++) {
        ir_node *words = ir_const(b, a->type, 0);
        for (uint32_t i = 0; i < a->size; i++) {
            ir_node *field = wide_parts(v, wide_of(v, values[i]), a->type.lanes)[part];
            field = i + 1 < a->size ? ir_with_int(b, IR_AND, field, (1 << bits) - 1) : field;
            words = ir_binary(b, IR_OR, words, ir_with_int(b, IR_SHL, field, (int64_t)bits * i));
        }
        ir_make(b, IR_STORE_WORDS, ir_scalar(IR_VOID), IR_NO_DETAIL,
                IR_LIST(access_register_address(v, a, part, 0), words, ir_int(b, IR_I32, bytes)));
    }
}

static void write_shorts(vectorizer *v, const access *a, ir_node *const *shorts) {
    for (uint32_t i = 0; i < wide_count(v, 2 * v->lanes); i++)
        ir_make(v->b, IR_STORE, ir_scalar(IR_VOID), IR_NO_DETAIL,
                IR_LIST(access_register_address(v, a, 2 * i, 0), shorts[i]));
}

static void write_packed(vectorizer *v, const access *a, const wide *values) {
    const ir_role role = v->known->kernel->params[a->node->detail.param].role;
    const bool may_stream = v->known->machine->streams && wide_all_active(v) &&
                            a->kind == a->type.kind &&
                            (role == IR_ROLE_OUT || role == IR_ROLE_SCATTER);
    const uint32_t count = wide_count(v, a->type.lanes);
    ir_node **packed = ARENA_ARRAY(&v->memory, ir_node *, (size_t)count * a->size);
    for (size_t part = 0; part < count; part++) {
        for (uint32_t i = 0; i < a->size; i++)
            packed[part * a->size + i] =
                ir_bitcast(v->b, a->type.kind, wide_parts(v, values[i], a->type.lanes)[part]);
        wide_pack(v->b, packed + part * a->size, a->size);
    }
    if (may_stream) {
        ir_open_if(v->b, ir_input_of(v->b, ir_scalar(IR_BOOL), IR_INPUT_STREAMING, 0, 0));
        store_all(v, a, packed, role == IR_ROLE_OUT ? IR_PAST_CACHE : IR_PAST_CACHE_IF_ALIGNED);
        ir_else(v->b, NULL, 0);
    }
    store_all(v, a, packed, IR_INTO_CACHE);
    if (may_stream)
        ir_close(v->b, NULL, 0);
}

static wide *wides_of(vectorizer *v, ir_node *const *old, uint32_t count) {
    wide *values = ARENA_ARRAY(&v->memory, wide, count);
    for (uint32_t i = 0; i < count; i++)
        values[i] = wide_of(v, old[i]);
    return values;
}

ir_kind wide_unit_kind(const ir_element *element) {
    return element->alignment == 8 ? IR_U64 : element->alignment == 4 ? IR_U32 : IR_U16;
}

/* Widening an unsigned integer adds no bits. */
static wide bits_of(vectorizer *v, wide value, const ir_field *field, ir_kind kind) {
    const uint32_t size = ir_kind_size(field->kind);
    const ir_kind own = size == 8 ? IR_U64 : IR_U32;
    if (wide_kind(value) != own)
        value = wide_apply(v, &(ir_node){.op = IR_BITCAST, .type = ir_scalar(own)}, &value, 1);
    if (size < 4)
        value = wide_binary(v, IR_AND, value, wide_uniform(ir_int(v->b, own, (1 << 8 * size) - 1)));
    return wide_convert(v, kind, value);
}

wide *wide_units(vectorizer *v, const ir_element *element, const wide *fields) {
    const ir_kind kind = ir_value_kind(wide_unit_kind(element));
    wide *units = ARENA_ARRAY(&v->memory, wide, element->size / element->alignment);
    for (uint32_t i = 0; i < element->size / element->alignment; i++)
        units[i] = wide_uniform(ir_int(v->b, kind, 0));
    for (uint32_t i = 0; i < element->field_count; i++) {
        const ir_field *field = &element->fields[i];
        wide *unit = &units[field->offset / element->alignment];
        const wide shift =
            wide_uniform(ir_int(v->b, kind, (int64_t)8 * (field->offset % element->alignment)));
        *unit = wide_binary(v, IR_OR, *unit,
                            wide_binary(v, IR_SHL, bits_of(v, fields[i], field, kind), shift));
    }
    return units;
}

/* Units put the first field in their low bits. */
static bool write_units(vectorizer *v, access a, const ir_element *element,
                        ir_node *const *values) {
    a.kind = wide_unit_kind(element);
    a.type = wide_type(v, ir_value_kind(a.kind));
    a.size = element->size / element->alignment;
    if (v->known->machine->big_endian || !access_is_packed(v, &a))
        return false;
    access_explain(v, &a, WAY_VECTORS);
    write_packed(v, &a, wide_units(v, element, wides_of(v, values, element->field_count)));
    return true;
}

void access_write_dense(vectorizer *v, const access *a, ir_node *const *values) {
    access_explain(v, a, WAY_VECTORS);
    if (access_is_of_shorts(v, a))
        write_shorts(v, a, wide_shorts(v, wide_of(v, values[0])));
    else if (access_word_bytes(v, a))
        write_words(v, a, values, access_word_bytes(v, a));
    else
        write_packed(v, a, wides_of(v, values, a->size));
}

void wide_write(vectorizer *v, const ir_node *node) {
    const ir_element *element = v->known->kernel->params[node->detail.param].element;
    ir_node *const *values = node->operands + IR_AXES;
    const access a = access_of(v, node, 0, IR_AXES);
    if (!scatter_is_dense(element) && write_units(v, a, element, values))
        return;
    if (!access_is_packed(v, &a) || !scatter_is_dense(element)) {
        access_explain(v, &a, WAY_EACH_LANE);
        for (uint32_t i = 0; i < element->field_count; i++) {
            const access field = access_of(v, node, i, IR_AXES);
            scatter(v, &field, wide_of(v, values[i]));
        }
        return;
    }
    access_write_dense(v, &a, values);
}
