/* The constants that describe a module to the runtime. Each is made in two forms at once: as C for
 * a generated file, and as the object itself for code that runs in this process. */
#ifndef STREAMCC_EMIT_RECORD_H
#define STREAMCC_EMIT_RECORD_H

#include "emit/printer.h"

/* A number, an address, or with `bytes`, a struct or an array. */
typedef struct datum {
    const char *spelling;
    uint64_t bits;
    const void *bytes;
} datum;

#define DATUM_OF(enumerator)                                                                       \
    { #enumerator, (uint64_t)(enumerator), NULL }
#define DATUM(enumerator) ((datum){#enumerator, (uint64_t)(enumerator), NULL})
#define DATUM_NULL ((datum){"NULL", 0, NULL})

datum datum_number(source_unit *c, int64_t value);
datum datum_float(source_unit *c, float value);
datum datum_truth(bool value);
datum datum_string(source_unit *c, const char *string);
datum datum_tile(source_unit *c, const uint32_t tile[2]);
datum datum_address(const char *spelling, const void *address);

/* Both sets of flags. The first may be all zeros. */
datum datum_either(source_unit *c, datum flags, datum more);

/* Stores the low `size` bytes of a number in this machine's order. */
void datum_store(void *to, size_t size, uint64_t bits);

typedef struct record_field {
    const char *name;
    size_t offset;
    size_t size;
} record_field;

/* NOLINTNEXTLINE(bugprone-sizeof-expression): a member may be a pointer. */
#define FIELD_SIZE(type, member) sizeof(__typeof__(((type *)0)->member))
#define FIELD(type, member)                                                                        \
    ((record_field){#member, offsetof(type, member), FIELD_SIZE(type, member)})

/* An element of a member that is an array. */
#define FIELD_AT(c, type, member, index)                                                           \
    record_element(c, FIELD(type, member), FIELD_SIZE(type, member[0]), index)
record_field record_element(source_unit *c, record_field array, size_t size, datum index);

typedef enum record_style {
    RECORD_ROW,       /* {1, 2}, for which every member must be set, in order */
    RECORD_NAMED_ROW, /* {.a = 1, .b = 2} */
    RECORD_BLOCK      /* a line for each member */
} record_style;

/* A struct whose members are being set. */
typedef struct record {
    source_unit *c;
    const char *type;
    size_t size;
    record_style style;
    text members;
    char *bytes;
} record;

#define RECORD(c, type, style) record_start(c, #type, sizeof(type), style)
record record_start(source_unit *c, const char *type, size_t size, record_style style);

void record_set(record *self, record_field field, datum value);
void record_number(record *self, record_field field, int64_t value);

/* The struct as a value. Not for a block. */
datum record_value(const record *self);

/* Defines a block at file scope, and gives its address. */
datum record_define(const record *self, const char *name);

/* An array whose rows are being added. */
typedef struct record_table {
    source_unit *c;
    const char *type;
    size_t size;
    uint32_t count;
    text rows;
    text bytes;
} record_table;

#define RECORD_TABLE(c, type) record_start_table(c, #type, sizeof(__typeof__(type)))
record_table record_start_table(source_unit *c, const char *type, size_t size);

/* `comment` may be null. */
void record_add(record_table *self, datum row, const char *comment);

/* Defines an array that has rows at file scope, and gives its address. */
datum record_define_table(const record_table *self, const char *name);

#endif
