/* From variants to sk_device_entry. */
#include "emit/entries.h"

#include "emit/descriptor.h"

#include <inttypes.h>

/* An int holds the offset of any scalar, with room for the constants that pass_pack splits off. */
static const int64_t most_near_scalars = INT32_MAX - (INT64_C(1) << 24);

static const struct {
    const char *constant;
    const char *word;
    const char *comment;
} layouts[] = {
    [DEVICE_TILES] = {"TILES", "tiles", "a thread takes"},
    [DEVICE_BLOCK] = {"BLOCK", "blocks", "a group stages what it shares, and takes"},
    [DEVICE_ORDERED] = {"ORDERED", "in_order", "a group keeps the order of"},
    [DEVICE_TEAMS_X] = {"TEAMS_X", "teams", "a row of threads shares the loops of"},
    [DEVICE_TEAMS_Y] = {"TEAMS_Y", "teams", "a column of threads shares the loops of"},
    [DEVICE_WINDOWS] = {"WINDOWS", "windows", "a group stages its windows, and a thread takes"},
    [DEVICE_BOXES] = {"BOXES", "boxes", "teams fold the boxes of the results, in steps of"}};

static const char *print_code(source_unit *device, const ir_kernel *kernel, target_id id,
                              const variant *code) {
    arena *memory = device->names.memory;
    const device_entry *entry = &code->entry;
    const char *word = entry->layout == DEVICE_ORDERED ? layouts[entry->layout].word
                       : !entry->near                  ? "general"
                       : entry->alignments && entry->layout == DEVICE_TILES
                           ? "aligned"
                           : layouts[entry->layout].word;
    const char *comment =
        arena_format(memory, "%s on %s: %s %u x %u%s.", kernel->name, targets[id].name,
                     layouts[entry->layout].comment, code->tile[0], code->tile[1],
                     !entry->near        ? ", of any launch"
                     : entry->alignments ? ", of aligned rows"
                                         : "");
    device->entry = entry;
    return print_function(device, kernel, code->code, id, FUNCTION_ENTRY,
                          arena_format(memory, "%s_%s_%s", kernel->name, targets[id].name, word),
                          comment);
}

static uint32_t part_of(const ir_kernel *kernel, const device_entry *entry, ir_detail input) {
    if (input.kind == IR_INPUT_VALUE)
        return kernel->params[input.param].element->fields[input.index].offset;
    if (input.kind != IR_INPUT_DATA)
        return input.index;
    return entry->alignments && entry->alignments[input.param] ? entry->alignments[input.param] : 1;
}

static void put_input(text *out, const ir_kernel *kernel, const device_entry *entry,
                      const ir_node *input) {
    static const char *const kinds[] = {
        [IR_INPUT_VALUE] = "VALUE",   [IR_INPUT_EXTENT] = "EXTENT",
        [IR_INPUT_DOMAIN] = "DOMAIN", [IR_INPUT_DATA] = "DATA",
        [IR_INPUT_STRIDE] = "STRIDE", [IR_INPUT_BOX_LO] = "BOX_LO",
        [IR_INPUT_BOX_HI] = "BOX_HI", [IR_INPUT_INTERIOR_LO] = "INTERIOR_LO",
        [IR_INPUT_STEPS] = "STEPS",   [IR_INPUT_INTERIOR_HI] = "INTERIOR_HI",
        [IR_INPUT_CUT] = "CUT"};
    const ir_detail detail = input->detail;
    text_format(out, "    {SK_INPUT_%s, %u, %u, %u},\n", kinds[detail.kind],
                detail.kind == IR_INPUT_DATA ? 0 : ir_kind_size(print_stored_kind(kernel, input)),
                detail.param, part_of(kernel, entry, detail));
}

/* Defines the table of an entry's inputs, and returns its name. */
static const char *put_inputs(source_unit *c, const ir_kernel *kernel, target_id id,
                              const variant *code, const char *name) {
    const char *table = names_claim(&c->names, arena_format(c->names.memory, "%s_inputs", name));
    text_format(c->out, "\nstatic const sk_input %s[] = {\n", table);
    IR_EACH (node, code->code->body) {
        if (!print_is_parameter(node))
            continue;
        put_input(c->out, kernel, &code->entry, node);
        if (id == TARGET_OPENCL && node->detail.kind == IR_INPUT_DATA)
            text_format(c->out, "    {SK_INPUT_OFFSET, 8, %u, 0},\n", node->detail.param);
    }
    if (ir_has(code->code->body, IR_FOLD))
        text_put(c->out, "    {SK_INPUT_PARTIALS, 0, 0, 0},\n");
    text_put(c->out, "    {SK_INPUT_FAULT, 0, 0, 0},\n    {SK_INPUT_TAG, 4, 0, 0},\n};\n");
    return table;
}

static int64_t most_bytes_of(const variant *code) {
    uint32_t smallest = 8;
    IR_EACH (node, code->code->body)
        if (print_is_parameter(node) && node->detail.kind == IR_INPUT_DATA &&
            ir_kind_size(node->type.kind) < smallest)
            smallest = ir_kind_size(node->type.kind);
    return most_near_scalars * smallest;
}

static void put_row(source_unit *c, const ir_kernel *kernel, target_id id, const variant *code,
                    const char *name, text *rows) {
    const device_entry *entry = &code->entry;
    const char *inputs = put_inputs(c, kernel, id, code, name);
    text_format(rows,
                "    {.name = \"%s\",\n     .inputs = %s,\n"
                "     .input_count = sizeof %s / sizeof(sk_input),\n     .tile = {%u, %u},\n"
                "     .layout = SK_LAYOUT_%s",
                name, inputs, inputs, code->tile[0], code->tile[1],
                layouts[entry->layout].constant);
    if (entry->near)
        text_format(rows, ",\n     .threads = %u,\n     .load = %u,\n     .most_bytes = %" PRId64,
                    entry->threads, entry->load, most_bytes_of(code));
    if (entry->layout == DEVICE_ORDERED)
        text_format(rows, ",\n     .threads = %u", entry->threads);
    if (entry->resident)
        text_format(rows, ",\n     .resident = %u", entry->resident);
    if (entry->trips)
        text_format(rows, ",\n     .trips = %s",
                    print_function(c, kernel, entry->trips, TARGET_SCALAR, FUNCTION_COST,
                                   arena_format(c->names.memory, "%s_trips", name),
                                   "About how many iterations the main loop has."));
    if (entry->accepts)
        text_format(rows, ",\n     .accepts = %s",
                    print_function(c, kernel, entry->accepts, TARGET_SCALAR, FUNCTION_FITS,
                                   arena_format(c->names.memory, "%s_accepts", name),
                                   "Whether the launch's scalars are as the entry assumes."));
    if (entry->fits)
        text_format(rows, ",\n     .fits = %s",
                    print_function(c, kernel, entry->fits, TARGET_SCALAR, FUNCTION_FITS,
                                   arena_format(c->names.memory, "%s_fits", name),
                                   "Whether the entry's interior code may run on the box."));
    text_put(rows, "},\n");
}

void entries_print(source_unit *c, source_unit *device, const ir_kernel *kernel, target_id id,
                   const variant *variants, uint32_t count, text *members) {
    text rows = {.owner = c->names.memory};
    for (uint32_t i = 0; i < count; i++)
        put_row(c, kernel, id, &variants[i], print_code(device, kernel, id, &variants[i]), &rows);
    const char *table = descriptor_name(c, kernel, targets[id].name);
    text_format(c->out, "\nstatic const sk_device_entry %s[] = {\n%s};\n", table,
                text_string(&rows));
    text_format(members, "    .code[%s] = {NULL, %u, %s},\n", descriptor_target(id), count, table);
}
