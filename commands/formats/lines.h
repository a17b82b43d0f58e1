/* Text files of many numbers, which all threads read and write. */
#ifndef STREAMCC_COMMANDS_FORMATS_LINES_H
#define STREAMCC_COMMANDS_FORMATS_LINES_H

#include "formats/format.h"

/* Whole lines, for one thread. */
typedef struct lines_piece {
    const char *start;
    const char *end;
    size_t lines_before;
    size_t line_count;
} lines_piece;

typedef struct lines {
    lines_piece *pieces;
    size_t piece_count;
    size_t line_count; /* the sum of the pieces' */
} lines;

/* Where the file's text starts, after any byte order mark. Null after a message. */
const char *lines_start(const reading *input);

/* Where the line after the one at `at` starts. Lines end in LF, CRLF or CR. */
const char *lines_next(const char *at, const char *end);

/* Cuts the file from `start` on. It gives one piece if `may_cut` is false. */
lines lines_cut(const reading *input, const char *start, bool may_cut);

/* "path:line" of a byte of the file. */
const char *lines_place(const reading *input, const char *at);

/* Writes an item as at most `most_bytes`, and gives how many. Several threads call it at once. */
typedef size_t lines_formatter(const void *context, size_t index, char *out);

/* False, with the reason in errno, if it could not write all items. */
bool lines_write(FILE *file, size_t count, size_t most_bytes, lines_formatter *put,
                 const void *context);

#endif
