/* Feeds lines to libcsv, and passes on the cells that it finds. */
#include "formats/csv.h"

#include <csv.h>
#include <ctype.h>
#include <string.h>

/* libcsv grows its buffer by a fixed step. */
enum { BUFFER_STEP = 1 << 20 };

typedef struct scan {
    csv_listener *listener;
    bool skips_empty;
    size_t column;
    bool is_row_open;
} scan;

static void take_cell(void *string, size_t length, void *context) {
    scan *self = context;
    if (length > 0 || !self->skips_empty)
        self->listener->cell(self->listener->context, self->column++, string, length);
}

static void end_row(int terminator, void *context) {
    (void)terminator;
    scan *self = context;
    if (self->column > 0)
        self->listener->row(self->listener->context, self->column);
    self->column = 0;
    self->is_row_open = false;
}

bool csv_is_comment(const char *line, const char *end) {
    if (line == end || *line != '#')
        return false;
    /* A spreadsheet writes #N/A or #DIV/0! where it has no number. */
    return end - line < 4 || !isupper((unsigned char)line[1]) || islower((unsigned char)line[2]);
}

bool csv_is_quoted_gap(const char *line, const char *end) {
    return end - line >= 2 && memcmp(line, "\"\"", 2) == 0 &&
           (end - line == 2 || line[2] == '\r' || line[2] == '\n');
}

bool csv_scan(const char *start, const char *end, char separator, csv_listener *listener) {
    struct csv_parser parser;
    scan self = {listener, separator == ' ', 0, false};
    csv_init(&parser, CSV_APPEND_NULL | CSV_REPALL_NL);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_blk_size(&parser, BUFFER_STEP);
    for (const char *next; start < end && !listener->stop; start = next) {
        next = lines_next(start, end);
        if (!self.is_row_open && !listener->wants_comments && csv_is_comment(start, next))
            continue;
        if (!self.is_row_open)
            listener->line = start;
        self.is_row_open = true;
        csv_parse(&parser, start, (size_t)(next - start), take_cell, end_row, &self);
    }
    if (self.is_row_open && !listener->stop)
        csv_parse(&parser, "\n", 1, take_cell, end_row, &self);
    csv_free(&parser);
    return !self.is_row_open || listener->stop;
}

bool csv_take_decimal_mark(csv_dialect dialect, char *string, size_t length) {
    if (!dialect.decimal_comma)
        return true;
    char *comma = memchr(string, ',', length);
    if (memchr(string, '.', length))
        return dialect.decimal_point;
    if (comma && isdigit((unsigned char)comma[1]))
        *comma = '.';
    return true;
}
