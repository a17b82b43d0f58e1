/* The files of one compilation. They are written all or not at all. */
#ifndef STREAMCC_DRIVER_OUTPUTS_H
#define STREAMCC_DRIVER_OUTPUTS_H

#include "base/text.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Returns false, with the reason in errno, if it could not write everything. */
typedef bool output_writer(FILE *file, const void *content);

typedef struct output {
    const char *path;
    output_writer *write;
    const void *content;
    char *temporary; /* where the content waits to be renamed, or null */
} output;

/* Starts as `(outputs){.owner = some_arena}`. */
typedef struct outputs {
    arena *owner;
    const char **inputs;
    uint32_t input_count;
    output *files;
    uint32_t file_count;
} outputs;

void outputs_add_input(outputs *set, const char *path);
void outputs_add(outputs *set, const char *path, text content);

/* Adds a file whose bytes are made only when it is written. */
void outputs_add_streamed(outputs *set, const char *path, output_writer *write,
                          const void *content);

/* Adds a file that holds a make rule: the first `target_count` files depend on the inputs. */
void outputs_add_make_rule(outputs *set, uint32_t target_count, const char *path);

/* Makes missing folders and replaces each file in one step. Returns null, or why it failed. A
 * signal that ends the process meanwhile leaves no temporary file. */
const char *outputs_write(outputs *set);

#endif
