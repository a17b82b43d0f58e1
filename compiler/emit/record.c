/* Spells each constant and stores it. */
#include "emit/record.h"

#include "emit/literal.h"

#include <inttypes.h>
#include <string.h>

/* What objects point at must last as long as the code that the sink makes. */
static arena *lasting(const source_unit *c) {
    return c->sink ? c->sink->memory : c->names.memory;
}

/* ---- Values ---- */

datum datum_number(source_unit *c, int64_t value) {
    return (datum){arena_format(c->names.memory, "%" PRId64, value), (uint64_t)value, NULL};
}

datum datum_float(source_unit *c, float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    text spelling = {.owner = c->names.memory};
    literal_number(&spelling, IR_F32, bits);
    return (datum){text_string(&spelling), bits, NULL};
}

datum datum_truth(bool value) {
    return (datum){value ? "true" : "false", value, NULL};
}

datum datum_address(const char *spelling, const void *address) {
    return (datum){spelling, (uintptr_t)address, NULL};
}

datum datum_string(source_unit *c, const char *string) {
    text spelling = {.owner = c->names.memory};
    literal_string(&spelling, string);
    return datum_address(text_string(&spelling), arena_string(lasting(c), string, strlen(string)));
}

datum datum_tile(source_unit *c, const uint32_t tile[2]) {
    const uint16_t sides[] = {(uint16_t)tile[0], (uint16_t)tile[1]};
    return (datum){arena_format(c->names.memory, "{%u, %u}", tile[0], tile[1]), 0,
                   arena_copy(c->names.memory, sides, 1, sizeof sides)};
}

datum datum_either(source_unit *c, datum flags, datum more) {
    if (!flags.spelling)
        return more;
    return (datum){arena_format(c->names.memory, "%s | %s", flags.spelling, more.spelling),
                   flags.bits | more.bits, NULL};
}

void datum_store(void *to, size_t size, uint64_t bits) {
    const bool low_comes_last = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    memcpy(to, (const char *)&bits + (low_comes_last ? sizeof bits - size : 0), size);
}

static void put_bytes(void *to, size_t size, datum value) {
    if (value.bytes)
        memcpy(to, value.bytes, size);
    else
        datum_store(to, size, value.bits);
}

/* ---- Structs ---- */

record_field record_element(source_unit *c, record_field array, size_t size, datum index) {
    return (record_field){arena_format(c->names.memory, "%s[%s]", array.name, index.spelling),
                          array.offset + index.bits * size, size};
}

record record_start(source_unit *c, const char *type, size_t size, record_style style) {
    return (record){
        c, type, size, style, {.owner = c->names.memory}, arena_alloc(lasting(c), 1, size)};
}

void record_set(record *self, record_field field, datum value) {
    const bool is_first = self->members.length == 0;
    if (self->style == RECORD_ROW)
        text_format(&self->members, "%s%s", is_first ? "" : ", ", value.spelling);
    else if (self->style == RECORD_NAMED_ROW)
        text_format(&self->members, "%s.%s = %s", is_first ? "" : ",\n     ", field.name,
                    value.spelling);
    else
        text_format(&self->members, "    .%s = %s,\n", field.name, value.spelling);
    put_bytes(self->bytes + field.offset, field.size, value);
}

void record_number(record *self, record_field field, int64_t value) {
    record_set(self, field, datum_number(self->c, value));
}

datum record_value(const record *self) {
    return (datum){arena_format(self->members.owner, "{%s}", text_string(&self->members)), 0,
                   self->bytes};
}

datum record_define(const record *self, const char *name) {
    text_format(self->c->out, "\nstatic const %s %s = {\n%s};\n", self->type, name,
                text_string(&self->members));
    return datum_address(arena_format(self->members.owner, "&%s", name), self->bytes);
}

/* ---- Arrays ---- */

record_table record_start_table(source_unit *c, const char *type, size_t size) {
    const text empty = {.owner = c->names.memory};
    return (record_table){c, type, size, 0, empty, empty};
}

void record_add(record_table *self, datum row, const char *comment) {
    text_format(&self->rows, comment ? "    %s, /* %s */\n" : "    %s,\n", row.spelling, comment);
    char *bytes = arena_alloc(self->rows.owner, 1, self->size);
    put_bytes(bytes, self->size, row);
    text_append(&self->bytes, bytes, self->size);
    self->count++;
}

datum record_define_table(const record_table *self, const char *name) {
    const bool of_pointers = strchr(self->type, '*');
    text_format(self->c->out, "\nstatic %s%s%s%s[] = {\n%s};\n", of_pointers ? "" : "const ",
                self->type, of_pointers ? "const " : " ", name, text_string(&self->rows));
    return datum_address(name,
                         arena_copy(lasting(self->c), self->bytes.bytes, self->count, self->size));
}
