/* What stands right of the `=` in `name=SOURCE@SHAPE`: numbers, a generator or a file. */
#ifndef STREAMCC_COMMANDS_BINDING_SOURCE_H
#define STREAMCC_COMMANDS_BINDING_SOURCE_H

#include "data/array.h"

typedef enum source_kind { SOURCE_NONE, SOURCE_LIST, SOURCE_GENERATOR, SOURCE_FILE } source_kind;

typedef struct source {
    source_kind kind;
    const char *place; /* the whole argument, for messages */
    const char *text;  /* the list, the generator's name or the path */
    const char *part;  /* what follows a colon after the name or the path; else "" */
    const struct format *format;
    sk_shape shape; /* of rank 0 if none was given */
} source;

/* False after a message, as for the functions below. */
bool source_parse(arena *owner, const char *name, const char *string, source *result);

/* Makes the array of a list, in the shape that its brackets give it. One number alone makes one
 * element, which has it in every field. */
bool source_read_list(arena *owner, const source *given, array *result);

bool source_is_generator(const char *name);

/* Fills an allocated array. The same seed gives the same numbers. */
bool source_generate(arena *owner, const source *generator, uint64_t seed, array *result);

#endif
