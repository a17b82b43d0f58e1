/* Source files in memory, and their lines. */
#ifndef STREAMCC_SYNTAX_SOURCE_H
#define STREAMCC_SYNTAX_SOURCE_H

#include "base/arena.h"

#include <stdint.h>

typedef struct source_file source_file;

/* The text has no byte order mark and no zero byte, and every line of it ends in '\n'. */
struct source_file {
    const char *path;
    const char *bytes;
    uint32_t length;
    const uint32_t *line_starts; /* line_count + 1 of them */
    uint32_t line_count;
    const source_file *includer; /* null for the main file */
    uint32_t included_at;        /* a line of the includer */
    const void **line_notes;     /* one for each line, for a later stage to fill in */
};

extern const char source_too_large[];

source_file *source_from_text(arena *memory, const char *path, const char *bytes, size_t length);

/* Gives null, and says why in `problem`, if the file is unreadable, too large, or not text. */
source_file *source_read(arena *memory, const char *path, const char **problem);

/* Lines count from 0 here. */
uint32_t source_line_at(const source_file *file, uint32_t offset);

static inline uint32_t source_line_length(const source_file *file, uint32_t line) {
    return file->line_starts[line + 1] - file->line_starts[line] - 1;
}

#endif
