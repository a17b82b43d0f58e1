/* Collects errors and warnings, and prints them in the order of the source. */
#ifndef STREAMCC_SYNTAX_DIAGNOSTICS_H
#define STREAMCC_SYNTAX_DIAGNOSTICS_H

#include "base/text.h"
#include "syntax/token.h"

/* All zeros, but for the arena, is an empty collection. */
typedef struct diagnostics {
    arena *memory;
    struct diagnostic *items;
    uint32_t count;
    uint32_t error_count;
    uint32_t warning_count;
    bool takes_notes; /* the last error or warning was kept */
} diagnostics;

#define DIAGNOSTIC_FORMAT __attribute__((format(printf, 3, 4)))

void diagnose_error(diagnostics *d, token_range where, const char *format, ...) DIAGNOSTIC_FORMAT;
void diagnose_warning(diagnostics *d, token_range where, const char *format, ...) DIAGNOSTIC_FORMAT;

/* Adds to the last error or warning. */
void diagnose_note(diagnostics *d, token_range where, const char *format, ...) DIAGNOSTIC_FORMAT;

/* Whether further errors would be dropped, so that it is no use to work on their wording. */
bool diagnostics_full(const diagnostics *d);

/* Prints what has been collected, and forgets it. */
void diagnostics_flush(diagnostics *d, text *out);

#endif
