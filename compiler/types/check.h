/* From the syntax tree to the checked tree. */
#ifndef STREAMCC_TYPES_CHECK_H
#define STREAMCC_TYPES_CHECK_H

#include "syntax/diagnostics.h"
#include "types/tree.h"

/* Constants are computed by running their IR, so the checker asks a later stage for them. */
typedef struct evaluator {
    /* The bits of each scalar, or null after an error that it has reported. */
    const uint64_t *(*value_of)(void *state, const expression *e);
    /* Computes a constant variable now, so that its faults are reported where it is declared. */
    void (*settle)(void *state, variable *v);
    void *state;
} evaluator;

typedef enum dialect { DIALECT_STREAM, DIALECT_BROOK, DIALECT_LIBRARY } dialect;

typedef struct checker checker;

/* Call it before parsing: it tells the table which words are types. */
checker *check_start(symbol_table *symbols, dialect language, diagnostics *d, evaluator constants);

/* Checks a whole file, but for the bodies of the library's functions. */
void check_file(checker *c, ast_declarations file);

/* Checks the body of one of those, unless that has been done. */
void check_body(checker *c, function *f);

function *check_find_function(checker *c, const char *name);

/* The functions of the file, in order. */
function *const *check_functions(const checker *c, uint32_t *count);

#endif
