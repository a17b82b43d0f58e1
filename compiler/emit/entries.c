/* From variants to sk_device_entry. */
#include "emit/entries.h"

#include "emit/descriptor.h"

/* An int holds the offset of any scalar, with room for the constants that pass_pack splits off. */
static const int64_t most_near_scalars = INT32_MAX - (INT64_C(1) << 24);

static const struct {
    datum constant;
    const char *word;
    const char *comment;
} layouts[] = {
    [DEVICE_TILES] = {DATUM_OF(SK_LAYOUT_TILES), "tiles", "a thread takes"},
    [DEVICE_BLOCK] = {DATUM_OF(SK_LAYOUT_BLOCK), "blocks",
                      "a group stages what it shares, and takes"},
    [DEVICE_ORDERED] = {DATUM_OF(SK_LAYOUT_ORDERED), "in_order", "a group keeps the order of"},
    [DEVICE_TEAMS_X] = {DATUM_OF(SK_LAYOUT_TEAMS_X), "teams",
                        "a row of threads shares the loops of"},
    [DEVICE_TEAMS_Y] = {DATUM_OF(SK_LAYOUT_TEAMS_Y), "teams",
                        "a column of threads shares the loops of"},
    [DEVICE_WINDOWS] = {DATUM_OF(SK_LAYOUT_WINDOWS), "windows",
                        "a group stages its windows, and a thread takes"},
    [DEVICE_BOXES] = {DATUM_OF(SK_LAYOUT_BOXES), "boxes",
                      "teams fold the boxes of the results, in steps of"}};

static const char *print_code(source_unit *device, const ir_kernel *kernel, target_id id,
                              const variant *code) {
    arena *memory = device->names.memory;
    const device_entry *entry = &code->entry;
    const char *word = entry->layout == DEVICE_ORDERED ? layouts[entry->layout].word
                       : !entry->near                  ? "general"
                       : entry->takes_views            ? "views"
                       : entry->alignments && entry->layout == DEVICE_TILES
                           ? "aligned"
                           : layouts[entry->layout].word;
    const char *comment = arena_format(
        memory, "%s on %s: %s %s%s.", kernel->name, targets[id].name,
        layouts[entry->layout].comment,
        tile_words((tile_shape){.columns = code->tile[0], .rows = code->tile[1]}, memory),
        !entry->near         ? ", in any launch"
        : entry->takes_views ? ", where a stream is strided, transposed or resized"
        : entry->alignments  ? ", where rows are aligned"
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

static void add_input(record_table *table, datum kind, uint32_t size, uint32_t param,
                      uint32_t part) {
    record row = RECORD(table->c, sk_input, RECORD_ROW);
    record_set(&row, FIELD(sk_input, kind), kind);
    record_number(&row, FIELD(sk_input, size), size);
    record_number(&row, FIELD(sk_input, param), param);
    record_number(&row, FIELD(sk_input, part), part);
    record_add(table, record_value(&row), NULL);
}

static datum input_kind(ir_input kind) {
    static const datum kinds[] = {[IR_INPUT_VALUE] = DATUM_OF(SK_INPUT_VALUE),
                                  [IR_INPUT_EXTENT] = DATUM_OF(SK_INPUT_EXTENT),
                                  [IR_INPUT_DOMAIN] = DATUM_OF(SK_INPUT_DOMAIN),
                                  [IR_INPUT_DATA] = DATUM_OF(SK_INPUT_DATA),
                                  [IR_INPUT_STRIDE] = DATUM_OF(SK_INPUT_STRIDE),
                                  [IR_INPUT_SCALE] = DATUM_OF(SK_INPUT_SCALE),
                                  [IR_INPUT_BOX_LO] = DATUM_OF(SK_INPUT_BOX_LO),
                                  [IR_INPUT_BOX_HI] = DATUM_OF(SK_INPUT_BOX_HI),
                                  [IR_INPUT_INTERIOR_LO] = DATUM_OF(SK_INPUT_INTERIOR_LO),
                                  [IR_INPUT_INTERIOR_HI] = DATUM_OF(SK_INPUT_INTERIOR_HI),
                                  [IR_INPUT_STEPS] = DATUM_OF(SK_INPUT_STEPS),
                                  [IR_INPUT_CUT] = DATUM_OF(SK_INPUT_CUT)};
    return kinds[kind];
}

static record_table inputs_of(source_unit *c, const ir_kernel *kernel, target_id id,
                              const variant *code) {
    record_table table = RECORD_TABLE(c, sk_input);
    for (const ir_node **next = print_parameters(code->code, c->names.memory); *next; next++) {
        const ir_node *node = *next;
        const ir_detail detail = node->detail;
        const bool is_data = detail.kind == IR_INPUT_DATA;
        add_input(&table, input_kind(detail.kind),
                  is_data ? 0 : ir_kind_size(print_stored_kind(kernel, node)), detail.param,
                  part_of(kernel, &code->entry, detail));
        if (id == TARGET_OPENCL && is_data)
            add_input(&table, DATUM(SK_INPUT_OFFSET), sizeof(int64_t), detail.param, 0);
    }
    if (ir_has(code->code->body, IR_FOLD))
        add_input(&table, DATUM(SK_INPUT_PARTIALS), 0, 0, 0);
    add_input(&table, DATUM(SK_INPUT_FAULT), 0, 0, 0);
    add_input(&table, DATUM(SK_INPUT_TAG), sizeof(uint32_t), 0, 0);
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

static void put_host_functions(const ir_kernel *kernel, const device_entry *entry, const char *name,
                               record *row) {
    const struct {
        const ir_function *code;
        function_role role;
        record_field member;
        const char *comment;
    } hosts[] = {{entry->trips, FUNCTION_COST, FIELD(sk_device_entry, trips),
                  "About how many iterations the main loop has."},
                 {entry->accepts, FUNCTION_FITS, FIELD(sk_device_entry, accepts),
                  "Whether the launch's scalars are as the entry assumes."},
                 {entry->fits, FUNCTION_FITS, FIELD(sk_device_entry, fits),
                  "Whether the entry's interior code may run on the box."}};
    for (size_t i = 0; i < COUNT_OF(hosts); i++) {
        const char *wanted = arena_format(row->members.owner, "%s_%s", name, hosts[i].member.name);
        if (hosts[i].code)
            record_set(row, hosts[i].member,
                       descriptor_function(row->c, kernel, hosts[i].code, TARGET_SCALAR,
                                           hosts[i].role, wanted, hosts[i].comment));
    }
}

static datum entry_row(source_unit *c, const ir_kernel *kernel, target_id id, const variant *code,
                       const char *name) {
    const device_entry *entry = &code->entry;
    const record_table inputs = inputs_of(c, kernel, id, code);
    const char *table = names_claim(&c->names, arena_format(c->names.memory, "%s_inputs", name));
    record row = RECORD(c, sk_device_entry, RECORD_NAMED_ROW);
    record_set(&row, FIELD(sk_device_entry, name), datum_string(c, name));
    record_set(&row, FIELD(sk_device_entry, inputs), record_define_table(&inputs, table));
    record_number(&row, FIELD(sk_device_entry, input_count), inputs.count);
    record_set(&row, FIELD(sk_device_entry, tile), datum_tile(c, code->tile));
    record_set(&row, FIELD(sk_device_entry, layout), layouts[entry->layout].constant);
    if (entry->near || entry->layout == DEVICE_ORDERED)
        record_number(&row, FIELD(sk_device_entry, threads), entry->threads);
    if (entry->near) {
        record_number(&row, FIELD(sk_device_entry, load), entry->load);
        record_number(&row, FIELD(sk_device_entry, most_bytes), most_bytes_of(code));
    }
    if (entry->resident)
        record_number(&row, FIELD(sk_device_entry, resident), entry->resident);
    if (entry->takes_views)
        record_set(&row, FIELD(sk_device_entry, takes_views), datum_truth(true));
    put_host_functions(kernel, entry, name, &row);
    return record_value(&row);
}

void entries_print(source_unit *device, const ir_kernel *kernel, target_id id,
                   const variant *variants, uint32_t count, record *members) {
    source_unit *c = members->c;
    record_table table = RECORD_TABLE(c, sk_device_entry);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = print_code(device, kernel, id, &variants[i]);
        record_add(&table, entry_row(c, kernel, id, &variants[i], name), NULL);
    }
    record code = RECORD(c, sk_code, RECORD_ROW);
    record_set(&code, FIELD(sk_code, variants), DATUM_NULL);
    record_number(&code, FIELD(sk_code, variant_count), count);
    record_set(&code, FIELD(sk_code, entries),
               record_define_table(&table, descriptor_name(c, kernel, targets[id].name)));
    record_set(members, FIELD_AT(c, sk_kernel, code, descriptor_target(id)), record_value(&code));
}
