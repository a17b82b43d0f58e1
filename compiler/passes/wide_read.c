/* Reads across lanes: whole registers where neighbours read neighbours, else gathers. */
#include "passes/ahead.h"
#include "passes/wide_access.h"

#include <string.h>

enum {
    LONGEST_NEAR_SUBSCRIPT = 24,
    FEWEST_PERMUTED = 8,
    CACHE_LINE = 64,
    LARGEST_COLLECTED = 16,
    LARGEST_NEAR = 4
};

/* Loads each element whole, for all its fields to share. An inactive lane loads the first. */
static wide gather_elements(vectorizer *v, const access *a, wide offsets) {
    ir_builder *b = v->b;
    const uint32_t lanes = a->type.lanes;
    const uint32_t span = a->size == 2 ? 2 : 4;
    ir_node **safe = wide_parts(
        v, wide_select(v, v->mask, offsets, wide_uniform(ir_int(b, IR_I32, 0))), v->lanes);
    ir_node **parts = wide_new_parts(v, lanes);
    for (uint32_t part = 0; part < wide_count(v, lanes); part++) {
        ir_node *packed[WIDE_MOST_PACKED] = {0};
        for (uint32_t i = 0; i < span; i++)
            packed[i] =
                ir_make(b, IR_COLLECT, a->type, IR_NO_DETAIL,
                        IR_LIST(access_base(v, a), safe[part * lanes / v->lanes],
                                ir_int(b, IR_I32, part * lanes % v->lanes + i * lanes / span),
                                ir_int(b, IR_I32, a->size)));
        parts[part] = wide_unpack(b, packed, span, a->field);
    }
    return (wide){.parts = parts};
}

/* Offsets that have just been loaded are loaded again one by one, which is faster than a gather
 * instruction on AMD's processors, and than taking a vector apart on any. */
static bool comes_from_memory(const vectorizer *v, wide offsets) {
    for (uint32_t i = 0; offsets.parts && i < wide_count(v, v->lanes); i++) {
        const ir_node *part = offsets.parts[i];
        if (part->op != IR_LOAD || part->operand_count != 1 ||
            !ir_same_type(part->operands[0]->type, (ir_type){IR_I32, 1, IR_SOURCE}))
            return false;
    }
    return offsets.parts && wide_all_active(v);
}

static wide gather_by_memory(vectorizer *v, const access *a, wide offsets) {
    const uint32_t lanes = a->type.lanes;
    ir_node **parts = wide_new_parts(v, lanes);
    for (uint32_t i = 0; i < wide_count(v, lanes); i++) {
        ir_node *listed = arrays_offset(v->b, offsets.parts[i * lanes / v->lanes]->operands[0],
                                        i * lanes % v->lanes);
        parts[i] =
            ir_make(v->b, IR_GATHER_BY, a->type, IR_NO_DETAIL, IR_LIST(access_base(v, a), listed));
    }
    return (wide){.parts = parts};
}

static wide gather_lanes(vectorizer *v, const access *a, wide whole) {
    ir_node *base = arrays_offset(v->b, access_base(v, a), a->field);
    ir_node **offsets = wide_offsets(v, whole, a->type);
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

static wide gather(vectorizer *v, const access *a) {
    const wide whole = access_offsets(v, a);
    if (a->size == 1 && access_is_in_row(a) && comes_from_memory(v, whole))
        return gather_by_memory(v, a, whole);
    if (a->size > 1 && a->kind == a->type.kind &&
        a->size * ir_kind_size(a->kind) <= LARGEST_COLLECTED && wide_kind(whole) == IR_I32 &&
        !access_walks_row(v, a))
        return gather_elements(v, a, whole);
    return gather_lanes(v, a, whole);
}

static bool is_load_of(const ir_node *node, ir_type type, const ir_node *address,
                       const ir_node *mask) {
    return node && node->operands[0] == address && node->region->open &&
           ir_same_type(node->type, type) &&
           (node->operand_count > 1 ? node->operands[1] : NULL) == mask;
}

/* The builder shares no load from a destination. But a READ gives what was there at the start, so
 * the fields of an element can share theirs. */
static ir_node *load(vectorizer *v, ir_type type, ir_node *address, ir_node *mask) {
    const bool is_shared_here = address->type.space == IR_DESTINATION;
    for (uint32_t i = 0; is_shared_here && i < WIDE_RECENT_LOADS; i++)
        if (is_load_of(v->recent_loads[i], type, address, mask))
            return v->recent_loads[i];
    ir_node *made =
        ir_make(v->b, IR_LOAD, type, IR_NO_DETAIL, (ir_node *[]){address, mask}, mask ? 2 : 1);
    if (is_shared_here && made->op == IR_LOAD)
        v->recent_loads[v->load_count++ % WIDE_RECENT_LOADS] = made;
    return made;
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

/* Once for each line, where this is the first time that load `number`, of so many bytes, is made.
 */
static void prefetch(vectorizer *v, const access *a, const ir_node *load, uint32_t number,
                     uint32_t bytes) {
    if (load == v->b->region->last && number * bytes % CACHE_LINE < bytes && is_swept(a))
        ahead_prefetch(v->b, load->operands[0], ir_int(v->b, IR_I64, AHEAD_IN_ROW));
}

static wide read_words(vectorizer *v, const access *a, uint32_t bytes) {
    ir_builder *b = v->b;
    const uint32_t first = 8 * ir_kind_size(a->kind) * a->field;
    const wide halves = {.parts = wide_new_parts(v, v->lanes)};
    wide result = {.parts = wide_new_parts(v, v->lanes)};
    for (uint32_t part = 0; part < wide_count(v, v->lanes); part++) {
        ir_node *words =
            ir_make(b, IR_LOAD_WORDS, a->type, IR_NO_DETAIL,
                    IR_LIST(access_register_address(v, a, part, 0), ir_int(b, IR_I32, bytes)));
        prefetch(v, a, words, part, v->lanes * bytes);
        result.parts[part] = ir_cut_field(b, a->kind, words, first);
        halves.parts[part] = ir_with_int(b, IR_SHR, words, first & 16);
    }
    result.shorts = wide_has_short_lanes(v) ? wide_shorts(v, halves) : NULL;
    for (uint32_t i = 0; result.shorts && i < wide_count(v, 2 * v->lanes); i++)
        result.shorts[i] = ir_cut_field(b, a->kind, result.shorts[i], first % 16);
    return result;
}

static wide read_packed(vectorizer *v, const access *a) {
    const uint32_t register_bytes = a->type.lanes * ir_kind_size(a->kind);
    ir_node **parts = wide_new_parts(v, a->type.lanes);
    for (uint32_t part = 0; part < wide_count(v, a->type.lanes); part++) {
        ir_node *packed[WIDE_MOST_PACKED] = {0};
        for (uint32_t i = 0; i < access_span(a); i++) {
            ir_node *address = access_register_address(v, a, part, i);
            packed[i] = load(v, a->type, address, access_register_mask(v, a, part, i));
            prefetch(v, a, packed[i], part * access_span(a) + i, register_bytes);
        }
        parts[part] = wide_unpack(v->b, packed, access_span(a), a->field);
    }
    return (wide){.parts = parts};
}

static wide read_shorts(vectorizer *v, const access *a) {
    const ir_type type = {IR_H16, (uint8_t)(2 * v->lanes), IR_VALUE};
    wide result = read_packed(v, a);
    result.shorts = wide_new_parts(v, type.lanes);
    for (uint32_t i = 0; i < wide_count(v, type.lanes); i++)
        result.shorts[i] = load(v, type, access_register_address(v, a, 2 * i, 0), NULL);
    return result;
}

/* The field of a register's worth of neighbours, from element `first` of the row on. */
static ir_node *read_run(vectorizer *v, const access *a, ir_node *first) {
    access run = *a;
    run.subscripts[0] = (wide){.base = first, .stride = 1};
    ir_node *packed[WIDE_MOST_PACKED] = {0};
    for (uint32_t i = 0; i < a->size; i++)
        packed[i] = load(v, a->type, access_register_address(v, &run, 0, i), NULL);
    return wide_unpack(v->b, packed, a->size, a->field);
}

static ir_node *row_length(vectorizer *v, const access *a) {
    return ir_convert(v->b, IR_I32,
                      ir_launch_input(v->b, IR_INPUT_EXTENT, a->node->detail.param, 0));
}

/* AVX-512's masks cost nothing, so there a row that is shorter than a register is picked from too.
 */
static bool picks_from_short_rows(const vectorizer *v, const access *a) {
    return v->lanes == IR_MOST_LANES && a->size == 1 && a->kind == a->type.kind;
}

static ir_node *read_candidates(vectorizer *v, const access *a, ir_node *first) {
    if (!picks_from_short_rows(v, a))
        return read_run(v, a, first);
    access run = *a;
    run.subscripts[0] = (wide){.base = first, .stride = 1};
    const wide inside = wide_binary(v, IR_LT, wide_numbers(v), wide_uniform(row_length(v, a)));
    return load(v, a->type, access_register_address(v, &run, 0, 0),
                wide_parts(v, inside, a->type.lanes)[0]);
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
    if (*budget == 0)
        return false;
    --*budget;
    if (old->op == IR_RESULT)
        return old->operands[0]->op == IR_IF &&
               stays_near(v, old->operands[0]->control->regions[1]->yields[old->detail.index],
                          budget);
    /* A real factor is mostly a scale or a cosine, and an integer one a stride. */
    const bool spreads = (old->op == IR_MUL || old->op == IR_SHL) && !ir_is_real(old->type.kind);
    if (old->op != IR_PROVEN && (ir_class_of(old) != IR_CLASS_ARITHMETIC || spreads))
        return false;
    for (uint32_t i = 0; i < old->operand_count; i++)
        if (!stays_near(v, old->operands[i], budget))
            return false;
    return true;
}

static bool reads_same_element(const ir_node *read, const ir_node *other) {
    return other && other->op == IR_READ && other->detail.param == read->detail.param &&
           ir_same_type(other->type, read->type) &&
           memcmp((void *)other->operands, (void *)read->operands,
                  read->operand_count * sizeof(ir_node *)) == 0;
}

/* The reads of an element's other fields that follow go under the same branch. */
static wide read_fields(vectorizer *v, const access *a, ir_node *scattered, ir_node *const *firsts,
                        wide picks) {
    ir_builder *b = v->b;
    access fields[LARGEST_NEAR];
    wide_variable results[LARGEST_NEAR];
    uint32_t count = 0;
    for (const ir_node *read = a->node; count < LARGEST_NEAR && reads_same_element(a->node, read);
         read = read->next) {
        fields[count] = access_of(v, read, read->detail.index, a->rank);
        if (fields[count].size > LARGEST_NEAR)
            break;
        results[count++] = wide_declare(v, a->type.kind, true, NULL);
    }
    ir_open_if(b, scattered);
    for (uint32_t field = 0; field < count; field++)
        wide_set(v, results[field], gather(v, &fields[field]));
    ir_else(b, NULL, 0);
    for (uint32_t field = 0; field < count; field++)
        for (uint32_t i = 0; i < results[field].count; i++)
            ir_set(b, results[field].locals[i],
                   ir_binary(b, IR_PERMUTE, read_candidates(v, &fields[field], firsts[i]),
                             picks.parts[i]));
    ir_close(b, NULL, 0);
    for (uint32_t field = 0; field < count; field++)
        v->values[fields[field].node->id] = wide_get(v, results[field]);
    v->reads_done = count - 1;
    return v->values[a->node->id];
}

/* Loads the run of the row where each part starts, and picks from it, unless a lane lies outside.
 */
static wide read_near(vectorizer *v, const access *a) {
    ir_builder *b = v->b;
    const uint32_t lanes = a->type.lanes;
    ir_node *latest = ir_exact(b, IR_SUB, row_length(v, a), ir_int(b, IR_I32, lanes));
    ir_node **places = wide_offsets(v, a->subscripts[0], a->type);
    ir_node **firsts = wide_new_parts(v, lanes);
    const wide picks = {.parts = wide_new_parts(v, lanes)};
    for (uint32_t i = 0; i < wide_count(v, lanes); i++) {
        ir_node *first = wide_extract(v, a->subscripts[0], i * lanes, ir_int(b, IR_I32, 0));
        if (wide_all_active(v)) /* the subscripts may fall as well as rise */
            first = ir_binary(
                b, IR_MIN, first,
                wide_extract(v, a->subscripts[0], i * lanes, ir_int(b, IR_I32, lanes - 1)));
        firsts[i] = ir_with_int(b, IR_MAX, ir_binary(b, IR_MIN, first, latest), 0);
        ir_node *splat = ir_make(b, IR_SPLAT, places[i]->type, IR_NO_DETAIL,
                                 IR_LIST(ir_convert(b, places[i]->type.kind, firsts[i])));
        picks.parts[i] = ir_binary(b, IR_SUB, places[i], splat);
    }
    const wide beyond =
        wide_binary(v, IR_AND, picks, wide_uniform(ir_int(b, wide_kind(picks), -(int64_t)lanes)));
    const wide far = wide_binary(v, IR_NE, beyond, wide_uniform(ir_int(b, wide_kind(picks), 0)));
    ir_node *scattered = wide_any(v, wide_binary(v, IR_AND, v->mask, far));
    if (!picks_from_short_rows(v, a))
        scattered = ir_binary(b, IR_OR, scattered, ir_with_int(b, IR_LT, latest, 0));
    return read_fields(v, a, scattered, firsts, picks);
}

/* Returns false unless whole registers of a row hold the elements. */
static bool read_vectors(vectorizer *v, const access *a, wide *result) {
    const wide x = a->subscripts[0];
    if (access_word_bytes(v, a))
        *result = read_words(v, a, access_word_bytes(v, a));
    else if (access_is_of_shorts(v, a))
        *result = read_shorts(v, a);
    else if (access_is_packed(v, a))
        *result = read_packed(v, a);
    else if (access_is_in_row(a) && a->size <= LARGEST_NEAR && x.base && x.stride == -1 &&
             wide_all_active(v))
        *result = read_backwards(v, a);
    else
        return false;
    return true;
}

static bool is_near(vectorizer *v, const access *a) {
    uint32_t budget = LONGEST_NEAR_SUBSCRIPT;
    return access_is_in_row(a) && a->size <= LARGEST_NEAR && a->node->op == IR_READ &&
           !a->subscripts[0].base && a->size * ir_kind_size(a->kind) < LARGEST_COLLECTED &&
           a->type.lanes >= FEWEST_PERMUTED && stays_near(v, a->node->operands[0], &budget);
}

static access_way read_best_way(vectorizer *v, const access *a, wide *result) {
    const bool *remote = v->known->remote;
    if (remote && a->node->op == IR_READ && remote[a->node->detail.param]) {
        *result = gather_lanes(v, a, access_offsets(v, a));
        return WAY_REMOTE;
    }
    /* Whole blocks of rows could reach past a window. */
    if (!remote && access_read_runs(v, a, result))
        return WAY_RUNS;
    if (!remote && access_read_rows(v, a, result))
        return WAY_ROWS;
    if (read_vectors(v, a, result))
        return WAY_VECTORS;
    const bool near = is_near(v, a);
    *result = near ? read_near(v, a) : gather(v, a);
    return near ? WAY_NEAR : WAY_EACH_LANE;
}

wide wide_read(vectorizer *v, const ir_node *node) {
    if (v->reads_done) {
        v->reads_done--;
        return v->values[node->id];
    }
    const access a = access_of(v, node, node->detail.index, node->operand_count);
    wide result = {0};
    access_explain(v, &a, read_best_way(v, &a, &result));
    return result;
}
