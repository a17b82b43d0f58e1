/* Memory across lanes: whole registers where neighbours touch neighbours, else gathers. Only the
 * elements of active lanes are touched. */
#include "passes/wide.h"

#include <stddef.h>

/* One field of the elements that the instances access. */
typedef struct access {
    const ir_node *node;
    ir_kind kind;   /* in memory */
    ir_type type;   /* of a part */
    uint32_t field; /* where it is in an element, and the element's size, in units of `kind` */
    uint32_t size;
    uint32_t rank;
    wide subscripts[IR_AXES];
} access;

static access describe(vectorizer *v, const ir_node *node, uint32_t field_index, uint32_t rank) {
    access a = {.node = node, .kind = node->type.kind, .size = 1, .rank = rank};
    if (node->op != IR_LOOKUP) {
        const ir_element *element = v->known->kernel->params[node->detail.param].element;
        a.kind = element->fields[field_index].kind;
        a.field = element->fields[field_index].offset / ir_kind_size(a.kind);
        a.size = element->size / ir_kind_size(a.kind);
    }
    a.type = wide_type(v, ir_value_kind(a.kind));
    for (uint32_t axis = 0; axis < rank; axis++)
        a.subscripts[axis] = wide_of(v, node->operands[axis]);
    return a;
}

/* Whether the instances step through one row, at a distance that 32 bits can hold. */
static bool walks_row(const vectorizer *v, const access *a) {
    for (uint32_t axis = 1; axis < a->rank; axis++)
        if (!wide_is_uniform(a->subscripts[axis]))
            return false;
    const wide x = a->subscripts[0];
    return x.base && x.stride > 0 && x.stride * a->size * v->width <= INT32_MAX;
}

static bool is_packed(const vectorizer *v, const access *a) {
    return walks_row(v, a) && a->subscripts[0].stride == 1 && a->size <= WIDE_MOST_PACKED;
}

/* The element of the subscripts that are uniform, and of the first instance's x in a row. */
static ir_node *base_of(vectorizer *v, const access *a) {
    ir_node *subscripts[IR_AXES] = {0};
    for (uint32_t axis = 0; axis < a->rank; axis++)
        if (wide_is_uniform(a->subscripts[axis]) || walks_row(v, a))
            subscripts[axis] = a->subscripts[axis].base;
    if (a->node->op != IR_LOOKUP)
        return arrays_element(v->b, v->known, a->node->detail.param, a->kind, subscripts, a->rank);
    ir_node *table = arrays_table(v->b, a->node->detail.table);
    return subscripts[0] ? ir_binary(v->b, IR_OFFSET, table, subscripts[0]) : table;
}

/* From base_of to each instance's element. */
static wide offsets_of(vectorizer *v, const access *a) {
    ir_builder *b = v->b;
    if (walks_row(v, a))
        return (wide){.base = ir_int(b, IR_I32, 0), .stride = a->subscripts[0].stride * a->size};
    bool in_row = a->size == 1;
    for (uint32_t axis = 1; axis < a->rank; axis++)
        in_row &= wide_is_uniform(a->subscripts[axis]);
    if (in_row && !wide_is_uniform(a->subscripts[0]))
        return a->subscripts[0];
    const uint32_t param = a->node->detail.param;
    const ir_kind kind = v->known->near && v->known->near[param] ? IR_I32 : IR_I64;
    wide sum = wide_uniform(ir_int(b, kind, 0));
    for (uint32_t axis = 0; axis < a->rank; axis++) {
        if (wide_is_uniform(a->subscripts[axis]))
            continue;
        ir_node *stride = ir_convert(b, kind, arrays_stride(b, v->known, param, a->kind, axis));
        sum = wide_binary(v, IR_ADD, sum,
                          wide_binary(v, IR_MUL, wide_convert(v, kind, a->subscripts[axis]),
                                      wide_uniform(stride)));
    }
    return sum;
}

/* Offsets are as wide as the lanes they serve, unless they need 64 bits. */
static ir_node **offset_parts(vectorizer *v, wide offsets, ir_type type) {
    const ir_kind kind = type.lanes < v->lanes ? IR_I64 : wide_kind(offsets);
    return wide_parts(v, wide_convert(v, kind, offsets), wide_type(v, kind).lanes);
}

static wide gather(vectorizer *v, const access *a) {
    ir_node *base = arrays_offset(v->b, base_of(v, a), a->field);
    ir_node **offsets = offset_parts(v, offsets_of(v, a), a->type);
    ir_node **masks = wide_parts(v, v->mask, a->type.lanes);
    ir_node **parts = wide_new_parts(v, a->type.lanes);
    const uint32_t each = a->type.lanes / offsets[0]->type.lanes;
    for (size_t i = 0; i < v->width / a->type.lanes; i++) {
        ir_node *const operands[] = {base, masks[i], offsets[each * i],
                                     offsets[each * i + each - 1]};
        parts[i] = ir_make(v->b, IR_GATHER, a->type, IR_NO_DETAIL, operands, 2 + each);
    }
    return (wide){.parts = parts};
}

static void scatter(vectorizer *v, const access *a, wide value) {
    ir_node *base = arrays_offset(v->b, base_of(v, a), a->field);
    ir_node **offsets = offset_parts(v, offsets_of(v, a), a->type);
    ir_node **masks = wide_parts(v, v->mask, a->type.lanes);
    ir_node **parts = wide_parts(v, value, a->type.lanes);
    for (uint32_t i = 0; i < v->width / a->type.lanes; i++)
        ir_make(v->b, IR_SCATTER, ir_scalar(IR_VOID), IR_NO_DETAIL,
                IR_LIST(base, masks[i], offsets[i], parts[i]));
}

/* Loads, or stores `value` to, register `index` of those that hold one part's elements. */
static ir_node *move_register(vectorizer *v, const access *a, uint32_t part, uint32_t index,
                              ir_node *value) {
    ir_builder *b = v->b;
    ir_node *operands[3] = {
        arrays_offset(b, base_of(v, a), (int64_t)(part * a->size + index) * a->type.lanes), value};
    uint32_t count = value ? 2 : 1;
    if (!wide_all_active(v)) {
        ir_node *mask = wide_parts(v, v->mask, a->type.lanes)[part];
        if (a->size > 1) {
            const ir_type flags = ir_with_kind(a->type, a->type.lanes < v->lanes ? IR_I64 : IR_I32);
            ir_node *bits = ir_select(b, mask, ir_const(b, flags, 1), ir_const(b, flags, 0));
            mask = ir_with_int(b, IR_EQ, wide_repeat(b, bits, a->size, index), 1);
        }
        operands[count++] = mask;
    }
    return value ? ir_make(b, IR_STORE, ir_scalar(IR_VOID), IR_NO_DETAIL, operands, count)
                 : ir_make(b, IR_LOAD, a->type, IR_NO_DETAIL, operands, count);
}

wide wide_read(vectorizer *v, const ir_node *node) {
    const access a = describe(v, node, node->detail.index, node->operand_count);
    if (!is_packed(v, &a))
        return gather(v, &a);
    ir_node **parts = wide_new_parts(v, a.type.lanes);
    for (uint32_t part = 0; part < v->width / a.type.lanes; part++) {
        ir_node *packed[WIDE_MOST_PACKED] = {0};
        for (uint32_t i = 0; i < a.size; i++)
            packed[i] = move_register(v, &a, part, i, NULL);
        parts[part] = wide_unpack(v->b, packed, a.size, a.field);
    }
    return (wide){.parts = parts};
}

/* Whether an element is fields of one size with no padding between them. */
static bool is_dense(const ir_element *element) {
    for (uint32_t i = 0; i < element->field_count; i++)
        if (ir_kind_size(element->fields[i].kind) * element->field_count != element->size)
            return false;
    return true;
}

void wide_write(vectorizer *v, const ir_node *node) {
    const ir_element *element = v->known->kernel->params[node->detail.param].element;
    ir_node *const *values = node->operands + IR_AXES;
    const access a = describe(v, node, 0, IR_AXES);
    if (!is_packed(v, &a) || !is_dense(element)) {
        for (uint32_t i = 0; i < element->field_count; i++) {
            const access field = describe(v, node, i, IR_AXES);
            scatter(v, &field, wide_of(v, values[i]));
        }
        return;
    }
    for (uint32_t part = 0; part < v->width / a.type.lanes; part++) {
        ir_node *packed[WIDE_MOST_PACKED] = {0};
        for (uint32_t i = 0; i < a.size; i++)
            packed[i] = ir_bitcast(v->b, a.type.kind,
                                   wide_parts(v, wide_of(v, values[i]), a.type.lanes)[part]);
        wide_pack(v->b, packed, a.size);
        for (uint32_t i = 0; i < a.size; i++)
            move_register(v, &a, part, i, packed[i]);
    }
}

/* ---- Local arrays: one array of registers for each part. A bool is kept as an i32. ---- */

static void declare_array(vectorizer *v, const ir_node *node) {
    const wide_variable array =
        wide_declare(v, node->type.kind == IR_BOOL ? IR_I32 : node->type.kind, true, node->name);
    for (uint32_t i = 0; i < array.count; i++)
        array.locals[i]->detail.index = node->detail.index;
    v->variables[node->id] = array;
}

/* Reads one part's elements, or writes `value` to them. */
static ir_node *move_local(vectorizer *v, ir_node *local, wide subscript, uint32_t part,
                           ir_node *value) {
    ir_builder *b = v->b;
    const ir_type type = local->type;
    const ir_type none = ir_scalar(IR_VOID);
    ir_node *mask = wide_parts(v, v->mask, type.lanes)[part];
    if (wide_is_uniform(subscript)) {
        ir_node *old = ir_make(b, IR_GET, type, IR_NO_DETAIL, IR_LIST(local, subscript.base));
        return value ? ir_make(b, IR_SET, none, IR_NO_DETAIL,
                               IR_LIST(local, subscript.base, ir_select(b, mask, value, old)))
                     : old;
    }
    ir_node *rows = offset_parts(v, subscript, type)[part];
    ir_node *offsets = ir_binary(b, IR_ADD, ir_with_int(b, IR_MUL, rows, type.lanes),
                                 ir_make(b, IR_LANES, rows->type, IR_NO_DETAIL, NULL, 0));
    ir_node *base =
        ir_make(b, IR_ADDRESS, (ir_type){type.kind, 1, IR_PRIVATE}, IR_NO_DETAIL, IR_LIST(local));
    return value ? ir_make(b, IR_SCATTER, none, IR_NO_DETAIL, IR_LIST(base, mask, offsets, value))
                 : ir_make(b, IR_GATHER, type, IR_NO_DETAIL, IR_LIST(base, mask, offsets));
}

void wide_local(vectorizer *v, const ir_node *node) {
    if (node->op == IR_LOCAL) {
        declare_array(v, node);
        return;
    }
    const wide_variable array = v->variables[node->operands[0]->id];
    const uint32_t lanes = array.locals[0]->type.lanes;
    const bool flags = node->operands[0]->type.kind == IR_BOOL;
    const wide zero = wide_uniform(ir_int(v->b, IR_I32, 0));
    const wide one = wide_uniform(ir_int(v->b, IR_I32, 1));
    ir_node **values = NULL;
    if (node->op == IR_SET) {
        const wide value = wide_of(v, node->operands[2]);
        values = wide_parts(v, flags ? wide_select(v, value, one, zero) : value, lanes);
    }
    const wide result = {.parts = wide_new_parts(v, lanes)};
    for (uint32_t i = 0; i < array.count; i++)
        result.parts[i] = move_local(v, array.locals[i], wide_of(v, node->operands[1]), i,
                                     values ? values[i] : NULL);
    if (node->op == IR_GET)
        wide_map(v, node, flags ? wide_binary(v, IR_EQ, result, one) : result);
}
