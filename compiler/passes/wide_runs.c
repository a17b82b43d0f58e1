/* Reads where each instance takes a run of neighbouring scalars, far from the next instance's run:
 * a[i][0] to a[i][7], say, or the fields of a large struct. Each run is loaded whole, and shuffles
 * transpose them. Value numbering shares that work among the reads. */
#include "ir/arith.h"
#include "passes/wide_access.h"

#include <stddef.h>

enum { MOST_NODES = 4096, FARTHEST_COLUMN = 1 << 12 };

/* A subscript along x, as a value and a constant that is added to it. */
typedef struct column {
    const ir_node *value; /* or null */
    int64_t constant;
} column;

static column column_of(const ir_node *read) {
    const ir_node *x = read->operands[0];
    if (ir_is_const(x))
        return (column){NULL, ir_const_int(x)};
    if (x->op == IR_ADD && x->no_wrap && ir_is_const(x->operands[1]))
        return (column){x->operands[0], ir_const_int(x->operands[1])};
    return (column){x, 0};
}

/* A READ is pure, so one whose subscripts differ only by a constant is inside wherever this is. */
static bool is_sibling(const ir_node *read, const ir_node *other) {
    if (other->op != IR_READ || other->detail.param != read->detail.param ||
        !ir_same_type(other->type, read->type))
        return false;
    for (uint32_t axis = 1; axis < read->operand_count; axis++)
        if (other->operands[axis] != read->operands[axis])
            return false;
    const int64_t distance = column_of(other).constant - column_of(read).constant;
    return column_of(other).value == column_of(read).value && distance > -FARTHEST_COLUMN &&
           distance < FARTHEST_COLUMN;
}

/* In scalars from the start of the element that the access reads, or INT64_MAX for a node that is
 * no sibling. */
static int64_t place_of(const vectorizer *v, const access *a, const ir_node *other) {
    if (!is_sibling(a->node, other))
        return INT64_MAX;
    const ir_element *element = v->known->kernel->params[other->detail.param].element;
    const ir_field *field = &element->fields[other->detail.index];
    if (field->kind != a->kind)
        return INT64_MAX;
    return (column_of(other).constant - column_of(a->node).constant) * a->size +
           field->offset / ir_kind_size(a->kind);
}

/* The register's worth of a run that holds the access's own scalar. */
typedef struct block {
    int64_t first;
    int64_t end;
    uint32_t reads;
} block;

static block find_block(const vectorizer *v, const access *a) {
    int64_t lowest = a->field;
    uint32_t seen = 0;
    for (const ir_node *node = a->node->region->first; node && seen++ < MOST_NODES;
         node = node->next)
        lowest = place_of(v, a, node) < lowest ? place_of(v, a, node) : lowest;
    block found = {.first = a->field - (a->field - lowest) % a->type.lanes, .end = a->field + 1};
    seen = 0;
    for (const ir_node *node = a->node->region->first; node && seen++ < MOST_NODES;
         node = node->next) {
        const int64_t place = place_of(v, a, node);
        if (place < found.first || place >= found.first + a->type.lanes)
            continue;
        found.reads++;
        found.end = place < found.end ? found.end : place + 1;
    }
    return found;
}

/* The address of the block in one instance's run. It is the same node for all the siblings. */
static ir_node *address_of(vectorizer *v, const access *a, block run, uint32_t instance) {
    ir_builder *b = v->b;
    const column x = column_of(a->node);
    ir_node *subscripts[IR_AXES] = {0};
    ir_node *step = ir_int(b, IR_I64, 0);
    for (uint32_t axis = x.value ? 0 : 1; axis < a->rank; axis++) {
        const wide subscript = axis ? a->subscripts[axis] : wide_of(v, x.value);
        ir_node *stride = arrays_stride(b, v->known, a->node->detail.param, a->kind, axis);
        subscripts[axis] = subscript.base;
        step = ir_exact(b, IR_ADD, step,
                        ir_exact(b, IR_MUL, stride, ir_int(b, IR_I64, subscript.stride)));
    }
    ir_node *start =
        arrays_element(b, v->known, a->node->detail.param, a->kind, subscripts, a->rank);
    ir_node *distance = ir_exact(b, IR_MUL, step, ir_int(b, IR_I64, instance));
    return arrays_offset(b, ir_binary(b, IR_OFFSET, start, distance),
                         x.constant * a->size + run.first);
}

static ir_node *load_run(vectorizer *v, const access *a, block run, uint32_t instance) {
    ir_builder *b = v->b;
    const uint32_t lanes = a->type.lanes;
    if (instance >= v->width)
        return ir_const(b, a->type, 0);
    const ir_type numbers = ir_with_kind(a->type, lanes < v->lanes ? IR_I64 : IR_I32);
    ir_node *count = ir_int(b, numbers.kind, run.end - run.first);
    if (!wide_all_active(v)) {
        const wide active = {.parts = wide_parts(v, v->mask, lanes)};
        count = ir_select(b, wide_extract(v, active, instance, ir_int(b, IR_I32, 0)), count,
                          ir_int(b, numbers.kind, 0));
    }
    ir_node *const operands[] = {
        address_of(v, a, run, instance),
        ir_binary(b, IR_LT, ir_make(b, IR_LANES, numbers, IR_NO_DETAIL, NULL, 0),
                  ir_make(b, IR_SPLAT, numbers, IR_NO_DETAIL, IR_LIST(count)))};
    const bool whole = wide_all_active(v) && run.end - run.first == lanes;
    return ir_make(b, IR_LOAD, a->type, IR_NO_DETAIL, operands, whole ? 1 : 2);
}

bool access_read_runs(vectorizer *v, const access *a, wide *result) {
    const uint32_t lanes = a->type.lanes;
    if (a->node->op != IR_READ || a->kind != a->type.kind || access_is_packed(v, a))
        return false;
    for (uint32_t axis = 0; axis < a->rank; axis++)
        if (!a->subscripts[axis].base)
            return false;
    const block run = find_block(v, a);
    /* Masked loads are slow where registers are narrowest. */
    if (run.reads < 2 || 2 * run.reads < lanes ||
        (v->lanes <= 4 && (!wide_all_active(v) || run.end - run.first < lanes)))
        return false;
    *result = (wide){.parts = wide_new_parts(v, lanes)};
    for (uint32_t part = 0; part < wide_count(v, lanes); part++) {
        ir_node *runs[IR_MOST_LANES] = {0};
        for (uint32_t lane = 0; lane < lanes; lane++)
            runs[lane] = load_run(v, a, run, part * lanes + lane);
        result->parts[part] = wide_unpack(v->b, runs, lanes, (uint32_t)(a->field - run.first));
    }
    return true;
}
