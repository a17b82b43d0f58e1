/* The files of one compilation. They are written all or not at all. */
#ifndef STREAMCC_DRIVER_OUTPUTS_H
#define STREAMCC_DRIVER_OUTPUTS_H

#include "base/text.h"

#include <stdint.h>

typedef struct output {
    const char *path;
    text content;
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

/* Adds a file that holds a make rule: the first `target_count` files depend on the inputs. */
void outputs_add_make_rule(outputs *set, uint32_t target_count, const char *path);

/* Makes missing folders and replaces each file in one step. Returns null, or why it failed. */
const char *outputs_write(outputs *set);

#endif
