/* Writes to scatter arrays across lanes. The fields of a store are shuffled into the order of
 * memory, and go there as whole registers wherever the lanes' elements allow it. A later lane
 * always stores after an earlier one. */
#include "passes/scatter.h"
#include "passes/wide_access.h"

#include <stddef.h>

/* Shuffles grow with the square of a count's odd factor. */
enum { LARGEST_ODD_FACTOR = 7, LINE = 64, WIDEST_GAPPED = 4 };

/* Scalars that each instance stores side by side. */
typedef struct run {
    access at;
    wide further; /* an i32: the scalars from the access's element to the first of them */
    ir_node *const *values;
    uint32_t count;
    bool reversed; /* its registers take the last lane first */
} run;

static ir_node *number(vectorizer *v, int64_t value) {
    return ir_int(v->b, IR_I32, value);
}

/* ---- From fields to registers ---- */

static ir_node **registers_of(vectorizer *v, const run *r, uint32_t part) {
    const ir_type type = r->at.type;
    ir_node **registers = ARENA_ARRAY(&v->memory, ir_node *, r->count);
    for (uint32_t i = 0; i < r->count; i++) {
        registers[i] =
            ir_bitcast(v->b, type.kind, wide_parts(v, wide_of(v, r->values[i]), type.lanes)[part]);
        registers[i] = r->reversed ? wide_swap(v->b, registers[i], type.lanes - 1U) : registers[i];
    }
    if (r->at.kind == type.kind) {
        wide_pack(v->b, registers, r->count);
        return registers;
    }
    const uint32_t bits = 8 * ir_kind_size(r->at.kind);
    const uint32_t each = 32 / bits;
    for (uint32_t i = 0; i < r->count; i++) {
        ir_node *cut =
            r->count > 1 ? ir_with_int(v->b, IR_AND, registers[i], (1 << bits) - 1) : registers[i];
        cut = ir_with_int(v->b, IR_SHL, cut, (int64_t)(i % each) * bits);
        registers[i / each] = i % each ? ir_binary(v->b, IR_OR, registers[i / each], cut) : cut;
    }
    wide_pack(v->b, registers, (r->count + each - 1) / each);
    return registers;
}

static ir_node *spill(vectorizer *v, ir_node *const *registers, uint32_t count, const char *name) {
    ir_builder *b = v->b;
    ir_node *local = ir_local(b, registers[0]->type, count, name);
    local->detail.kind = IR_UNSET;
    for (uint32_t i = 0; i < count; i++)
        ir_make(b, IR_SET, ir_scalar(IR_VOID), IR_NO_DETAIL,
                IR_LIST(local, number(v, i), registers[i]));
    return ir_make(b, IR_ADDRESS, (ir_type){local->type.kind, 1, IR_PRIVATE}, IR_NO_DETAIL,
                   IR_LIST(local));
}

/* ---- The ways to store one part ---- */

static ir_node *address_of_lane(vectorizer *v, const run *r, uint32_t instance) {
    const uint32_t lanes = r->at.type.lanes;
    ir_node *subscripts[IR_AXES];
    for (uint32_t axis = 0; axis < r->at.rank; axis++)
        subscripts[axis] = wide_extract(v, r->at.subscripts[axis], instance / lanes * lanes,
                                        number(v, instance % lanes));
    return ir_binary(v->b, IR_OFFSET,
                     arrays_element(v->b, v->known, r->at.node->detail.param, r->at.kind,
                                    subscripts, r->at.rank),
                     r->further.base);
}

static void store_by_lane(vectorizer *v, const run *r, uint32_t part, ir_node *const *registers) {
    const access *a = &r->at;
    const uint32_t bytes = r->count * ir_kind_size(a->kind);
    const uint32_t lane_bytes = ir_kind_size(a->type.kind);
    const uint32_t count = (bytes + lane_bytes - 1) / lane_bytes;
    ir_node *base = access_base(v, a);
    wide offsets = access_offsets(v, a);
    if (wide_is_uniform(r->further))
        base = ir_binary(v->b, IR_OFFSET, base, r->further.base);
    else
        offsets = wide_binary(v, IR_ADD, wide_convert(v, IR_I64, offsets),
                              wide_convert(v, IR_I64, r->further));
    ir_node **parts = wide_offsets(v, offsets, a->type);
    const uint32_t each = a->type.lanes / parts[0]->type.lanes;
    ir_node *places = spill(v, parts + (size_t)each * part, each, "offsets");
    ir_node *elements = spill(v, registers, count, "elements");
    ir_make(v->b, IR_STORE_LANES, ir_scalar(IR_VOID), IR_NO_DETAIL,
            IR_LIST(base, wide_parts(v, v->mask, a->type.lanes)[part], places, elements,
                    number(v, (int64_t)count * lane_bytes), number(v, bytes)));
}

static void store_each(vectorizer *v, ir_node *const *addresses, ir_node *const *registers,
                       uint32_t count, ir_caching caching) {
    for (uint32_t i = 0; i < count; i++)
        ir_make(v->b, IR_STORE, ir_scalar(IR_VOID), (ir_detail){.kind = (uint16_t)caching},
                IR_LIST(addresses[i], registers[i]));
}

/* Only a register that fills a line can pass the cache with no regard to its neighbours. */
static void store_registers(vectorizer *v, ir_node *const *addresses, ir_node *const *registers,
                            uint32_t count) {
    const ir_type type = registers[0]->type;
    const bool may_stream =
        v->known->machine->streams && type.lanes * ir_kind_size(type.kind) == LINE;
    if (may_stream) {
        ir_open_if(v->b, ir_input_of(v->b, ir_scalar(IR_BOOL), IR_INPUT_STREAMING, 0, 0));
        store_each(v, addresses, registers, count, IR_PAST_CACHE_IF_ALIGNED);
        ir_else(v->b, NULL, 0);
    }
    store_each(v, addresses, registers, count, IR_INTO_CACHE);
    if (may_stream)
        ir_close(v->b, NULL, 0);
}

static bool has_linear_subscripts(const access *a) {
    for (uint32_t axis = 0; axis < a->rank; axis++)
        if (!a->subscripts[axis].base)
            return false;
    return true;
}

/* Subscripts that come from arithmetic on the position, as those of an FFT's pass do, often step
 * evenly for as long as a register lasts. */
static bool may_be_adjacent(const vectorizer *v, const run *r) {
    const ir_node *x = r->at.node->operands[0];
    while (x->op == IR_PROVEN)
        x = x->operands[0];
    return r->count == r->at.node->operand_count - IR_AXES && r->at.node->op == IR_PUT &&
           access_is_in_row(&r->at) && !r->at.subscripts[0].base && !(v->sets[x->id] & DEPEND_DATA);
}

/* Stores the registers side by side, from the element of one instance on. */
static void store_from(vectorizer *v, const run *r, uint32_t instance, ir_node *const *registers) {
    ir_node *addresses[IR_MOST_LANES] = {address_of_lane(v, r, instance)};
    for (uint32_t i = 1; i < r->count; i++)
        addresses[i] = arrays_offset(v->b, addresses[0], (int64_t)i * r->at.type.lanes);
    store_registers(v, addresses, registers, r->count);
}

static void store_if_adjacent(vectorizer *v, const run *r, uint32_t part,
                              ir_node *const *registers) {
    ir_builder *b = v->b;
    const uint32_t lanes = r->at.type.lanes;
    ir_node *x = wide_offsets(v, r->at.subscripts[0], r->at.type)[part];
    ir_node *first = wide_extract(v, r->at.subscripts[0], part * lanes, number(v, 0));
    ir_node *steps = ir_with_int(b, IR_MUL, ir_make(b, IR_LANES, x->type, IR_NO_DETAIL, NULL, 0),
                                 r->count / r->at.size);
    ir_node *start =
        ir_make(b, IR_SPLAT, x->type, IR_NO_DETAIL, IR_LIST(ir_convert(b, x->type.kind, first)));
    ir_open_if(b, ir_unary(b, IR_ANY, ir_binary(b, IR_NE, ir_binary(b, IR_SUB, x, steps), start)));
    store_by_lane(v, r, part, registers);
    ir_else(b, NULL, 0);
    store_from(v, r, part * lanes, registers);
    ir_close(b, NULL, 0);
}

static void store_run(vectorizer *v, const run *r) {
    const uint32_t lanes = r->at.type.lanes;
    const bool in_registers = wide_all_active(v) && r->at.kind == r->at.type.kind;
    for (uint32_t part = 0; part < wide_count(v, lanes); part++) {
        ir_node **registers = registers_of(v, r, part);
        if (r->reversed) {
            access_explain(v, &r->at, WAY_VECTORS);
            store_from(v, r, part * lanes + lanes - 1, registers);
        } else if (in_registers && r->count == lanes && has_linear_subscripts(&r->at)) {
            access_explain(v, &r->at, WAY_RUNS);
            ir_node *addresses[IR_MOST_LANES];
            for (uint32_t lane = 0; lane < lanes; lane++)
                addresses[lane] = address_of_lane(v, r, part * lanes + lane);
            store_registers(v, addresses, registers, lanes);
        } else if (in_registers && may_be_adjacent(v, r)) {
            access_explain(v, &r->at, WAY_NEAR);
            store_if_adjacent(v, r, part, registers);
        } else {
            access_explain(v, &r->at, WAY_EACH_LANE);
            store_by_lane(v, r, part, registers);
        }
    }
}

/* ---- Cutting a store into runs ---- */

static run run_of(vectorizer *v, const ir_node *node, uint32_t field) {
    const ir_param *array = &v->known->kernel->params[node->detail.param];
    const uint32_t bytes = field / array->element->field_count * array->element->size +
                           array->element->fields[field % array->element->field_count].offset;
    const uint32_t like = scatter_is_dense(array->element) ? 0 : field;
    run r = {.at = access_of(v, node, like, array->rank), .count = 1};
    r.further = wide_uniform(number(v, bytes / ir_kind_size(r.at.kind)));
    return r;
}

static bool packs_well(uint32_t count) {
    return count >> __builtin_ctz(count) <= LARGEST_ODD_FACTOR;
}

/* As many of the `left` scalars as a register holds. A run ends between elements, unless not even
 * one fits it. */
static uint32_t run_length(const run *r, const ir_element *element, uint32_t left) {
    if (!scatter_is_dense(element))
        return 1;
    const uint32_t fields = element->field_count;
    uint32_t most = r->at.type.lanes * ir_kind_size(r->at.type.kind) / ir_kind_size(r->at.kind);
    most = most < IR_MOST_LANES ? most : IR_MOST_LANES;
    const uint32_t unit = fields <= most && packs_well(fields) ? fields : 1;
    left = unit == fields || left % fields == 0 ? (unit == fields ? left : fields) : left % fields;
    uint32_t count = (left < most ? left : most) / unit * unit;
    while (!packs_well(count))
        count -= unit;
    return count;
}

/* Whether the instances fill a stretch of a row between them. SSE2 and narrow memory take a mask
 * one scalar at a time, which another thread could come between. */
static bool fills_row(const vectorizer *v, const run *r, uint32_t count) {
    const access *a = &r->at;
    const bool stays_whole =
        wide_all_active(v) || a->size == 1 || (v->lanes > 4 && a->kind == a->type.kind);
    return access_walks_row(v, a) && a->subscripts[0].stride * a->size == count && stays_whole &&
           (count < a->type.lanes || count <= WIDE_MOST_JOINED) && packs_well(count);
}

/* The scalars from one instance's element to the next one's, if whole registers may go there. */
static int64_t step_of(const vectorizer *v, const run *r) {
    const access *a = &r->at;
    const bool suits = wide_all_active(v) && a->kind == a->type.kind && !v->known->remote &&
                       access_is_in_row(a) && a->subscripts[0].base;
    return suits ? a->subscripts[0].stride * a->size : 0;
}

/* Masks leave out the scalars between the runs. */
static void store_with_gaps(vectorizer *v, const run *given, uint32_t step) {
    access_explain(v, &given->at, WAY_VECTORS);
    ir_node *padded[WIDEST_GAPPED];
    for (uint32_t i = 0; i < step; i++)
        padded[i] = given->values[i % given->count];
    const run r = {given->at, given->further, padded, step, false};
    const uint32_t lanes = r.at.type.lanes;
    const ir_type places = ir_with_kind(r.at.type, lanes < v->lanes ? IR_U64 : IR_U32);
    for (uint32_t part = 0; part < wide_count(v, lanes); part++) {
        ir_node **registers = registers_of(v, &r, part);
        ir_node *address = address_of_lane(v, &r, part * lanes);
        for (uint32_t i = 0; i < step; i++) {
            ir_node *place =
                ir_with_int(v->b, IR_ADD, ir_make(v->b, IR_LANES, places, IR_NO_DETAIL, NULL, 0),
                            (int64_t)i * lanes);
            ir_make(v->b, IR_STORE, ir_scalar(IR_VOID), IR_NO_DETAIL,
                    IR_LIST(arrays_offset(v->b, address, (int64_t)i * lanes), registers[i],
                            ir_with_int(v->b, IR_LT, ir_with_int(v->b, IR_REM, place, step),
                                        given->count)));
        }
    }
}

static void put_whole(vectorizer *v, const ir_node *node) {
    const ir_element *element = v->known->kernel->params[node->detail.param].element;
    const uint32_t count = node->operand_count - IR_AXES;
    run r = run_of(v, node, 0);
    if (scatter_is_dense(element) && fills_row(v, &r, count)) {
        r.at.size = count;
        r.at.subscripts[0].stride = 1;
        access_write_dense(v, &r.at, node->operands + IR_AXES);
        return;
    }
    for (uint32_t done = 0; done < count; done += r.count) {
        r = run_of(v, node, done);
        r.values = node->operands + IR_AXES + done;
        r.count = run_length(&r, element, count - done);
        const int64_t step = r.count == count ? step_of(v, &r) : 0;
        r.reversed = step == -(int64_t)count;
        if (step > count && step <= WIDEST_GAPPED && v->lanes == IR_MOST_LANES)
            store_with_gaps(v, &r, (uint32_t)step);
        else
            store_run(v, &r);
    }
}

void wide_put(vectorizer *v, const ir_node *node) {
    if (node->op == IR_PUT) {
        put_whole(v, node);
        return;
    }
    run r = run_of(v, node, node->detail.index);
    const wide shift = wide_uniform(number(v, __builtin_ctz(ir_kind_size(r.at.kind))));
    r.further = wide_binary(v, IR_ADD, r.further,
                            wide_binary(v, IR_SHR, wide_of(v, node->operands[IR_AXES]), shift));
    r.values = node->operands + IR_AXES + 1;
    store_run(v, &r);
}

/* ---- Updates ---- */

static bool updates_run(vectorizer *v, const ir_node *node) {
    const wide offset = wide_of(v, node->operands[0]);
    return offset.base && offset.stride == 1 && wide_all_active(v) && !v->known->remote &&
           ir_value_kind(node->detail.kind) == node->detail.kind;
}

static wide terms_as(vectorizer *v, const ir_node *node, ir_kind kind) {
    return node->operand_count > 1 ? wide_convert(v, kind, wide_of(v, node->operands[1]))
                                   : wide_uniform(ir_int(v->b, kind, 1));
}

void wide_enqueue(vectorizer *v, const ir_node *node) {
    const bool is_run = updates_run(v, node);
    const bool has_terms = node->operand_count > 1 || is_run;
    ir_kind kind = has_terms ? ir_value_kind(node->detail.kind) : IR_I32;
    if (is_run && node->detail.param == IR_ADD && !ir_is_real(kind))
        kind = ir_kind_size(kind) == 8 ? IR_U64 : IR_U32;
    const ir_type type = wide_type(v, kind);
    ir_node **masks = wide_parts(v, v->mask, type.lanes);
    ir_node **offsets = wide_offsets(v, wide_of(v, node->operands[0]), type);
    ir_node **terms = has_terms ? wide_parts(v, terms_as(v, node, kind), type.lanes) : offsets;
    ir_detail detail = node->detail;
    detail.param = is_run ? detail.param : IR_CONST;
    for (uint32_t i = 0; i < wide_count(v, type.lanes); i++)
        ir_make(v->b, IR_ENQUEUE, node->type, detail, (ir_node *[]){masks[i], offsets[i], terms[i]},
                has_terms ? 3 : 2);
}
