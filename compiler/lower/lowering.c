/* The state of lowering one function: its limits, places and checks. */
#include "lower/lowering.h"

#include "ir/remarks.h"

/* Making a value is much cheaper than making a node, but large structs can make many. */
enum { SCALARS_PER_OPERATION = 8 };

lowering lowering_start(lower_unit *unit, const char *name) {
    return (lowering){.unit = unit, .b = ir_builder_start(name, false)};
}

ir_function *lowering_finish(lowering *l, ir_node *const *yields, uint32_t count) {
    l->unit->nodes += l->b.function->node_count;
    return ir_builder_finish(&l->b, yields, count);
}

static bool refuse(lowering *l, const token *at, const char *what, int limit, const char *advice) {
    diagnose_error(l->unit->diagnostics, token_alone(at),
                   "with its calls inlined, this is past the limit of %d %s; %s", limit, what,
                   advice);
    l->unit->failed = true;
    return false;
}

/* The library is small, and an error should point at the user's source. */
bool lowering_enter(lowering *l, const token *at) {
    const lower_unit *unit = l->unit;
    if (l->in_library) {
        l->depth++;
        return true;
    }
    if (unit->failed)
        return false;
    if (unit->nodes + l->b.function->node_count > LIMIT_OPERATIONS ||
        unit->scalars > (uint64_t)SCALARS_PER_OPERATION * LIMIT_OPERATIONS)
        return refuse(l, at, "operations in a file", LIMIT_OPERATIONS,
                      "use loops instead of repeating code, or split the file");
    if (l->array_scalars > LIMIT_KERNEL_SCALARS)
        return refuse(l, at, "scalars in a kernel's local arrays", LIMIT_KERNEL_SCALARS,
                      "reuse an array, or call a helper that has one from a loop");
    if (l->b.region->depth > LIMIT_CONTROL_DEPTH)
        return refuse(l, at, "levels of branches and loops", LIMIT_CONTROL_DEPTH,
                      "nest them less deeply");
    if (l->depth == LIMIT_INLINED_DEPTH)
        return refuse(l, at, "levels of nesting", LIMIT_INLINED_DEPTH,
                      "compute parts of it in statements of their own");
    l->depth++;
    return true;
}

void lowering_leave(lowering *l) {
    l->depth--;
}

const ir_place *lowering_place(lower_unit *unit, const token *at) {
    const source_file *file = at->file;
    const uint32_t line = source_line_at(file, at->offset);
    if (!file->line_notes[line]) {
        arena *memory = &unit->module->memory;
        const char *start = file->bytes + file->line_starts[line];
        const char *end = start + source_line_length(file, line);
        start += strspn(start, " \t");
        while (end > start && (end[-1] == ' ' || end[-1] == '\t'))
            end--;
        const ir_place place = {file->path, arena_string(memory, start, (size_t)(end - start)),
                                line + 1, unit->remarks, NULL};
        remarks_add_file(unit->remarks, file->path, file->bytes);
        file->line_notes[line] = arena_copy(memory, &place, 1, sizeof place);
    }
    return file->line_notes[line];
}

void lowering_move_to(lowering *l, const token *at) {
    if (!l->in_library)
        l->b.place = lowering_place(l->unit, at);
}

ir_node **value_new(lowering *l, uint32_t count) {
    l->unit->scalars += count;
    return ARENA_ARRAY(&l->unit->scratch, ir_node *, count);
}

ir_node **value_of_scalar(lowering *l, ir_node *scalar) {
    ir_node **value = value_new(l, 1);
    value[0] = scalar;
    return value;
}

ir_node **value_zero(lowering *l, const type *t) {
    ir_node **value = value_new(l, t->scalar_count);
    for (uint32_t i = 0; i < t->scalar_count; i++)
        value[i] = ir_const(&l->b, ir_scalar(scalar_value_kind(type_scalar_at(t, i))), 0);
    return value;
}

ir_node *lowering_check(lowering *l, ir_op op, ir_site site, token_range where,
                        ir_node *const *operands, uint32_t count) {
    arena *memory = &l->unit->module->memory;
    site.place = lowering_place(l->unit, where.caret);
    site.text = site.text ? site.text : token_range_text(memory, where);
    ir_node model = {.op = (uint8_t)op,
                     .type = ir_scalar(op == IR_SUBSCRIPT ? IR_I32 : IR_VOID),
                     .site = l->site_count & INT32_MAX,
                     .operands = (ir_node **)operands,
                     .operand_count = count};
    ARENA_PUSH(memory, l->sites, l->site_count, site);
    return ir_emit(&l->b, &model);
}
