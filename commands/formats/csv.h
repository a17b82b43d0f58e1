/* How a table is laid out, which is told from the start of its file. libcsv splits the cells. */
#ifndef STREAMCC_COMMANDS_FORMATS_CSV_H
#define STREAMCC_COMMANDS_FORMATS_CSV_H

#include "formats/lines.h"

typedef struct csv_dialect {
    char separator; /* several spaces count as one */
    bool decimal_point;
    bool decimal_comma;
} csv_dialect;

/* Gets the cells of each row, which end in a zero byte, and then the row's end. */
typedef struct csv_listener {
    void (*cell)(void *context, size_t column, char *string, size_t length);
    void (*row)(void *context, size_t cell_count);
    void *context;
    const char *line; /* where the row starts in the file */
    bool stop;        /* for the callbacks to set */
    bool wants_comments;
} csv_listener;

bool csv_is_comment(const char *line, const char *end);

/* A line of just "" is no blank row, but how one column shows a missing number. */
bool csv_is_quoted_gap(const char *line, const char *end);

/* False if a quote is never closed. */
bool csv_scan(const char *start, const char *end, char separator, csv_listener *listener);

/* Changes a decimal comma to a point. False if the cell has a mark that the dialect has not. */
bool csv_take_decimal_mark(csv_dialect dialect, char *string, size_t length);

enum { CSV_UNUSED = -1, CSV_EMPTY = -2 };

typedef struct csv_plan {
    csv_dialect dialect;
    const char *body;  /* the first row of numbers */
    size_t cell_count; /* of that row, with any empty ones at its end */
    size_t width;      /* without those */
    /* For each of `width` columns: its place in a row of the result, or one of the two above. */
    ptrdiff_t *places;
    size_t number_count; /* in a row of the result */
    bool picks;          /* by name or number, so the other columns may hold anything */
} csv_plan;

/* False after a message. */
bool csv_make_plan(const reading *input, csv_plan *plan);

#endif
