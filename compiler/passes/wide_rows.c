/* Reads such as a[i][k], where the lanes run along i. A block of columns is loaded row by row and
 * transposed into a buffer, which then serves the reads that follow. */
#include "passes/wide_access.h"

#include <stddef.h>

enum { LOOP_COLUMNS = 32, FEWEST_READS = 3, FARTHEST_SIBLING = 256, MOST_BUFFERS = 8 };

struct wide_rows {
    uint32_t param;
    const ir_node *keys[IR_AXES]; /* the old subscripts, but for the column */
    wide_variable buffer;
    uint32_t columns;
    ir_node *first; /* variables: the buffer's first column, and how many it holds */
    ir_node *held;
};

static const ir_node *unproven(const ir_node *node) {
    return node->op == IR_PROVEN ? node->operands[0] : node;
}

static bool same_row(const ir_node *read, uint32_t param, const ir_node *const *keys) {
    for (uint32_t axis = 1; read->op == IR_READ && axis < read->operand_count; axis++)
        if (unproven(read->operands[axis]) != keys[axis])
            return false;
    return read->op == IR_READ && read->detail.param == param;
}

static bool has_siblings(const ir_node *read, const ir_node *const *keys) {
    uint32_t count = 0;
    const ir_node *node = read;
    for (uint32_t i = 0; node && i < FARTHEST_SIBLING; i++, node = node->next)
        count += same_row(node, read->detail.param, keys);
    return count >= FEWEST_READS;
}

/* The outermost region of an iteration in which the row is known. */
static ir_region *home_of(vectorizer *v, const ir_node *const *keys, uint32_t rank) {
    ir_region *home = v->iteration;
    for (uint32_t axis = 1; axis < rank; axis++) {
        const wide key = wide_of(v, keys[axis]);
        for (uint32_t i = 0; i < (key.base ? 1 : wide_count(v, v->lanes)); i++) {
            ir_region *region = (key.base ? key.base : key.parts[i])->region;
            home = region->depth > home->depth ? region : home;
        }
    }
    return home;
}

static bool is_within_loop(const ir_region *region, const ir_region *home) {
    for (; region != home; region = region->parent)
        if (ir_is_loop(region->owner))
            return true;
    return false;
}

static void declare(vectorizer *v, struct wide_rows *rows, ir_kind kind, ir_region *home) {
    ir_region *here = v->b->region;
    v->b->region = home;
    rows->buffer = wide_declare(v, kind, true, "columns");
    for (uint32_t i = 0; i < rows->buffer.count; i++)
        rows->buffer.locals[i]->detail = (ir_detail){.kind = IR_UNSET, .index = rows->columns};
    rows->first = ir_local(v->b, ir_scalar(IR_I32), 1, "first_column");
    rows->held = ir_local(v->b, ir_scalar(IR_U32), 1, "columns_held");
    v->b->region = here;
}

/* The buffer for a read's row, or null if one would serve too few reads. */
static const struct wide_rows *find_buffer(vectorizer *v, const access *a) {
    struct wide_rows rows = {.param = a->node->detail.param};
    for (uint32_t axis = 1; axis < a->rank; axis++)
        rows.keys[axis] = unproven(a->node->operands[axis]);
    uint32_t in_use = 0;
    for (uint32_t i = 0; i < v->rows_count; i++) {
        in_use += v->rows[i].first->region->open;
        if (v->rows[i].first->region->open && same_row(a->node, v->rows[i].param, v->rows[i].keys))
            return &v->rows[i];
    }
    ir_region *home = home_of(v, rows.keys, a->rank);
    const bool repeats = is_within_loop(v->b->region, home);
    if (in_use == MOST_BUFFERS || !(repeats || has_siblings(a->node, rows.keys)))
        return NULL;
    rows.columns = repeats ? LOOP_COLUMNS : v->lanes;
    declare(v, &rows, a->type.kind, home);
    ARENA_PUSH(&v->memory, v->rows, v->rows_count, rows);
    return &v->rows[v->rows_count - 1];
}

static ir_node *extent_of(vectorizer *v, const access *a, uint32_t axis) {
    return ir_convert(v->b, IR_I32,
                      ir_launch_input(v->b, IR_INPUT_EXTENT, a->node->detail.param, axis));
}

/* Lanes that are inactive now may be active when the buffer is read, so all get a row that exists.
 */
static void fill(vectorizer *v, const access *a, uint32_t axis, const struct wide_rows *rows) {
    ir_builder *b = v->b;
    ir_node *column = a->subscripts[0].base;
    ir_node *first =
        rows->columns == LOOP_COLUMNS ? ir_with_int(b, IR_AND, column, -LOOP_COLUMNS) : column;
    ir_node *count =
        ir_with_int(b, IR_MIN, ir_binary(b, IR_SUB, extent_of(v, a, 0), first), rows->columns);
    count = ir_with_int(b, IR_MAX, count, 1);
    ir_set(b, rows->first, first);
    ir_set(b, rows->held, ir_convert(b, IR_U32, count));

    access start = *a;
    start.subscripts[0] = wide_uniform(first);
    const wide last = wide_uniform(ir_with_int(b, IR_SUB, extent_of(v, a, axis), 1));
    const wide inside = wide_binary(v, IR_MAX, wide_binary(v, IR_MIN, a->subscripts[axis], last),
                                    wide_uniform(ir_int(b, IR_I32, 0)));
    ir_node **numbers = wide_offsets(v, inside, a->type);
    ir_node *stride = arrays_stride(b, v->known, a->node->detail.param, a->kind, axis);
    for (uint32_t i = 0; i < rows->buffer.count; i++) {
        ir_node *to = ir_make(b, IR_ADDRESS, (ir_type){a->type.kind, 1, IR_PRIVATE}, IR_NO_DETAIL,
                              IR_LIST(rows->buffer.locals[i]));
        ir_make(b, IR_TRANSPOSE, ir_scalar(IR_VOID), IR_NO_DETAIL,
                IR_LIST(access_base(v, &start), numbers[i], stride, count, to));
    }
}

/* The one axis past x whose subscript varies, or 0. */
static uint32_t varying_axis(const access *a) {
    uint32_t found = 0;
    for (uint32_t axis = 1; axis < a->rank; axis++)
        if (!wide_is_uniform(a->subscripts[axis]))
            found = found ? IR_AXES : axis;
    return found % IR_AXES;
}

bool access_read_rows(vectorizer *v, const access *a, wide *result) {
    ir_builder *b = v->b;
    const uint32_t axis = varying_axis(a);
    if (!axis || a->size > 1 || !wide_is_uniform(a->subscripts[0]) ||
        (v->sets[unproven(a->node->operands[0])->id] & DEPEND_DATA))
        return false;
    const struct wide_rows *rows = find_buffer(v, a);
    if (!rows)
        return false;
    ir_node *column = a->subscripts[0].base;
    ir_node *distance = ir_convert(b, IR_U32, ir_binary(b, IR_SUB, column, ir_get(b, rows->first)));
    ir_open_if(b, ir_binary(b, IR_LE, ir_get(b, rows->held), distance));
    fill(v, a, axis, rows);
    ir_close(b, NULL, 0);
    ir_node *place = ir_binary(b, IR_SUB, column, ir_get(b, rows->first));
    *result = (wide){.parts = wide_new_parts(v, a->type.lanes)};
    for (uint32_t i = 0; i < rows->buffer.count; i++)
        result->parts[i] =
            ir_make(b, IR_GET, a->type, IR_NO_DETAIL, IR_LIST(rows->buffer.locals[i], place));
    return true;
}
