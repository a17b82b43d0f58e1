/* Memory across lanes: whole registers where neighbours touch neighbours, else gathers. Only the
 * elements of active lanes are touched. */
#include "passes/wide.h"

#include <stddef.h>

enum { LONGEST_NEAR_SUBSCRIPT = 16, FEWEST_PERMUTED = 8, CACHE_LINE = 64 };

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

static bool is_in_row(const access *a) {
    for (uint32_t axis = 1; axis < a->rank; axis++)
        if (!wide_is_uniform(a->subscripts[axis]))
            return false;
    return true;
}

/* Whether the instances step through one row, at a distance that 32 bits can hold. */
static bool walks_row(const vectorizer *v, const access *a) {
    const wide x = a->subscripts[0];
    return is_in_row(a) && x.base && x.stride > 0 && x.stride * a->size * v->width <= INT32_MAX;
}

/* Whether the elements lie so close that whole registers are the cheapest way to them. Skipping
 * elements takes masks, which SSE2 has no instructions for. */
static bool is_packed(const vectorizer *v, const access *a) {
    const int64_t stride = a->subscripts[0].stride;
    return walks_row(v, a) && stride * a->size <= WIDE_MOST_PACKED &&
           (stride == 1 || (v->lanes > 4 && stride * a->size <= a->type.lanes / 2));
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
    if (a->size == 1 && is_in_row(a) && !wide_is_uniform(a->subscripts[0]))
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

ir_node **wide_offsets(vectorizer *v, wide offsets, ir_type type) {
    const ir_kind kind = type.lanes < v->lanes ? IR_I64 : wide_kind(offsets);
    return wide_parts(v, wide_convert(v, kind, offsets), wide_type(v, kind).lanes);
}

static wide gather(vectorizer *v, const access *a) {
    ir_node *base = arrays_offset(v->b, base_of(v, a), a->field);
    ir_node **offsets = wide_offsets(v, offsets_of(v, a), a->type);
    ir_node **masks = wide_parts(v, v->mask, a->type.lanes);
    ir_node **parts = wide_new_parts(v, a->type.lanes);
    const uint32_t each = a->type.lanes / offsets[0]->type.lanes;
    for (size_t i = 0; i < wide_count(v, a->type.lanes); i++) {
        const bool has_second = each * i + 1 < wide_count(v, offsets[0]->type.lanes);
        ir_node *const operands[] = {base, masks[i], offsets[each * i],
                                     offsets[each * i + has_second]};
        parts[i] = ir_make(v->b, IR_GATHER, a->type, IR_NO_DETAIL, operands, 2 + each);
    }
    return (wide){.parts = parts};
}

static void scatter(vectorizer *v, const access *a, wide value) {
    ir_node *base = arrays_offset(v->b, base_of(v, a), a->field);
    ir_node **offsets = wide_offsets(v, offsets_of(v, a), a->type);
    ir_node **masks = wide_parts(v, v->mask, a->type.lanes);
    ir_node **parts = wide_parts(v, value, a->type.lanes);
    for (uint32_t i = 0; i < wide_count(v, a->type.lanes); i++)
        ir_make(v->b, IR_SCATTER, ir_scalar(IR_VOID), IR_NO_DETAIL,
                IR_LIST(base, masks[i], offsets[i], parts[i]));
}

/* The registers that one part's elements span. */
static uint32_t span_of(const access *a) {
    return (uint32_t)a->subscripts[0].stride * a->size;
}

/* The lanes of such a register that belong to the elements of active instances, or null for all.
 * Elements that are skipped may be read, unless they could lie past the last one that is wanted. */
static ir_node *register_mask(vectorizer *v, const access *a, uint32_t part, uint32_t index) {
    ir_builder *b = v->b;
    const uint32_t span = span_of(a);
    const bool last = part + 1 == wide_count(v, a->type.lanes) && index + 1 == span;
    const ir_type flags = ir_with_kind(a->type, a->type.lanes < v->lanes ? IR_U64 : IR_U32);
    if (wide_all_active(v) && !(last && span > a->size))
        return NULL;
    ir_node *mask = wide_parts(v, v->mask, a->type.lanes)[part];
    if (span > 1 && !wide_all_active(v)) {
        ir_node *bits = ir_select(b, mask, ir_const(b, flags, 1), ir_const(b, flags, 0));
        mask = ir_with_int(b, IR_EQ, wide_repeat(b, bits, span, index), 1);
    }
    if (span == a->size)
        return mask;
    ir_node *place = ir_with_int(b, IR_ADD, ir_make(b, IR_LANES, flags, IR_NO_DETAIL, NULL, 0),
                                 (int64_t)index * a->type.lanes);
    return ir_binary(b, IR_AND, mask,
                     ir_with_int(b, IR_LT, ir_with_int(b, IR_REM, place, span), a->size));
}

static ir_node *register_address(vectorizer *v, const access *a, uint32_t part, uint32_t index) {
    return arrays_offset(v->b, base_of(v, a), (int64_t)(part * span_of(a) + index) * a->type.lanes);
}

static ir_node *load(vectorizer *v, ir_type type, ir_node *address, ir_node *mask) {
    return ir_make(v->b, IR_LOAD, type, IR_NO_DETAIL, (ir_node *[]){address, mask}, mask ? 2 : 1);
}

/* Whether the vectorized loop itself walks along the row. A stencil does so by its middle tap. */
static bool is_swept(const access *a) {
    const ir_node *x = a->node->operands[0];
    while (x->op == IR_PROVEN || x->op == IR_CONVERT)
        x = x->operands[0];
    const ir_region *around = a->node->region;
    while (around->owner->op == IR_IF)
        around = around->parent;
    return x->op == IR_ARGUMENT && x->region == around;
}

static wide read_packed(vectorizer *v, const access *a) {
    const uint32_t register_bytes = a->type.lanes * ir_kind_size(a->kind);
    const bool prefetches =
        is_swept(a) && (!wide_all_active(v) || a->node->operands[0]->type.kind == IR_I32);
    ir_node **parts = wide_new_parts(v, a->type.lanes);
    for (uint32_t part = 0; part < wide_count(v, a->type.lanes); part++) {
        ir_node *packed[WIDE_MOST_PACKED] = {0};
        for (uint32_t i = 0; i < span_of(a); i++) {
            ir_node *address = register_address(v, a, part, i);
            packed[i] = load(v, a->type, address, register_mask(v, a, part, i));
            const bool is_new = packed[i] == v->b->region->last;
            if (prefetches && is_new && (part * span_of(a) + i) * register_bytes % CACHE_LINE == 0)
                ir_make(v->b, IR_PREFETCH, ir_scalar(IR_VOID), IR_NO_DETAIL, IR_LIST(address));
        }
        parts[part] = wide_unpack(v->b, packed, span_of(a), a->field);
    }
    return (wide){.parts = parts};
}

/* The field of a register's worth of neighbours, from element `first` of the row on. */
static ir_node *read_run(vectorizer *v, const access *a, ir_node *first) {
    access run = *a;
    run.subscripts[0] = (wide){.base = first, .stride = 1};
    ir_node *packed[WIDE_MOST_PACKED] = {0};
    for (uint32_t i = 0; i < a->size; i++)
        packed[i] = load(v, a->type, register_address(v, &run, 0, i), NULL);
    return wide_unpack(v->b, packed, a->size, a->field);
}

static wide read_backwards(vectorizer *v, const access *a) {
    const uint32_t lanes = a->type.lanes;
    ir_node **parts = wide_new_parts(v, lanes);
    for (uint32_t part = 0; part < wide_count(v, lanes); part++) {
        ir_node *first = ir_with_int(v->b, IR_SUB, a->subscripts[0].base, (part + 1) * lanes - 1);
        parts[part] = wide_swap(v->b, read_run(v, a, first), lanes - 1);
    }
    return (wide){.parts = parts};
}

/* Whether a subscript is likely to differ little from lane to lane, as a clamped or halved one
 * does. */
static bool stays_near(vectorizer *v, const ir_node *old, uint32_t *budget) {
    const wide value = wide_varies(v, old) ? v->values[old->id] : wide_uniform((ir_node *)old);
    if (value.base || old->type.kind == IR_BOOL)
        return value.stride == 0 || value.stride == 1;
    if (*budget == 0 || !ir_is_integer(old->type.kind))
        return false;
    --*budget;
    if (old->op == IR_RESULT)
        return old->operands[0]->op == IR_IF &&
               stays_near(v, old->operands[0]->control->regions[1]->yields[old->detail.index],
                          budget);
    if (old->op != IR_PROVEN &&
        (ir_class_of(old) != IR_CLASS_ARITHMETIC || old->op == IR_MUL || old->op == IR_SHL))
        return false;
    for (uint32_t i = 0; i < old->operand_count; i++)
        if (!stays_near(v, old->operands[i], budget))
            return false;
    return true;
}

/* Loads the run of the row where each part starts, and picks from it, unless a lane lies outside.
 */
static wide read_near(vectorizer *v, const access *a) {
    ir_builder *b = v->b;
    const uint32_t lanes = a->type.lanes;
    ir_node *extent =
        ir_convert(b, IR_I32, ir_launch_input(b, IR_INPUT_EXTENT, a->node->detail.param, 0));
    ir_node *latest = ir_exact(b, IR_SUB, extent, ir_int(b, IR_I32, lanes));
    ir_node **places = wide_offsets(v, a->subscripts[0], a->type);
    ir_node **firsts = wide_new_parts(v, lanes);
    const wide picks = {.parts = wide_new_parts(v, lanes)};
    for (uint32_t i = 0; i < wide_count(v, lanes); i++) {
        ir_node *first = wide_extract(v, a->subscripts[0], i * lanes, ir_int(b, IR_I32, 0));
        firsts[i] = ir_with_int(b, IR_MAX, ir_binary(b, IR_MIN, first, latest), 0);
        ir_node *splat = ir_make(b, IR_SPLAT, places[i]->type, IR_NO_DETAIL,
                                 IR_LIST(ir_convert(b, places[i]->type.kind, firsts[i])));
        picks.parts[i] = ir_binary(b, IR_SUB, places[i], splat);
    }
    const wide beyond =
        wide_binary(v, IR_AND, picks, wide_uniform(ir_int(b, wide_kind(picks), -(int64_t)lanes)));
    const wide far = wide_binary(v, IR_NE, beyond, wide_uniform(ir_int(b, wide_kind(picks), 0)));
    const wide_variable result = wide_declare(v, a->type.kind, true, NULL);
    ir_open_if(b, ir_binary(b, IR_OR, wide_any(v, wide_binary(v, IR_AND, v->mask, far)),
                            ir_with_int(b, IR_LT, latest, 0)));
    wide_set(v, result, gather(v, a));
    ir_else(b, NULL, 0);
    for (uint32_t i = 0; i < result.count; i++)
        ir_set(b, result.locals[i],
               ir_binary(b, IR_PERMUTE, read_run(v, a, firsts[i]), picks.parts[i]));
    ir_close(b, NULL, 0);
    return wide_get(v, result);
}

wide wide_read(vectorizer *v, const ir_node *node) {
    const access a = describe(v, node, node->detail.index, node->operand_count);
    const wide x = a.subscripts[0];
    uint32_t budget = LONGEST_NEAR_SUBSCRIPT;
    if (is_packed(v, &a))
        return read_packed(v, &a);
    if (!is_in_row(&a) || a.size > WIDE_MOST_PACKED / 2)
        return gather(v, &a);
    if (x.base && x.stride == -1 && wide_all_active(v))
        return read_backwards(v, &a);
    if (node->op == IR_READ && !x.base && a.type.lanes >= FEWEST_PERMUTED &&
        stays_near(v, node->operands[0], &budget))
        return read_near(v, &a);
    return gather(v, &a);
}

/* Whether an element is fields of one size with no padding between them. */
static bool is_dense(const ir_element *element) {
    for (uint32_t i = 0; i < element->field_count; i++)
        if (ir_kind_size(element->fields[i].kind) * element->field_count != element->size)
            return false;
    return true;
}

static void store_all(vectorizer *v, const access *a, ir_node *const *packed, bool past_cache) {
    for (uint32_t i = 0; i < wide_count(v, a->type.lanes) * a->size; i++) {
        ir_node *const operands[] = {register_address(v, a, i / a->size, i % a->size), packed[i],
                                     register_mask(v, a, i / a->size, i % a->size)};
        ir_make(v->b, IR_STORE, ir_scalar(IR_VOID), (ir_detail){.kind = past_cache}, operands,
                operands[2] ? 3 : 2);
    }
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
    const bool may_stream = wide_all_active(v) && a.kind == a.type.kind &&
                            v->known->kernel->params[node->detail.param].role == IR_ROLE_OUT;
    const uint32_t count = wide_count(v, a.type.lanes);
    ir_node **packed = ARENA_ARRAY(&v->memory, ir_node *, (size_t)count * a.size);
    for (size_t part = 0; part < count; part++) {
        for (uint32_t i = 0; i < a.size; i++)
            packed[part * a.size + i] = ir_bitcast(
                v->b, a.type.kind, wide_parts(v, wide_of(v, values[i]), a.type.lanes)[part]);
        wide_pack(v->b, packed + part * a.size, a.size);
    }
    if (may_stream) {
        ir_open_if(v->b, ir_input_of(v->b, ir_scalar(IR_BOOL), IR_INPUT_STREAMING, 0, 0));
        store_all(v, &a, packed, true);
        ir_else(v->b, NULL, 0);
    }
    store_all(v, &a, packed, false);
    if (may_stream)
        ir_close(v->b, NULL, 0);
}
