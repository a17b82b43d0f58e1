/* The program that libstreamjit runs for a source with macros: see syntax/expand.h. The source is
 * on its input. Its arguments are the source's name, then an I before each folder and a D before
 * each definition. */
#include "syntax/expand.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static source_file *read_input(arena *memory, const char *name) {
    text all = {.owner = memory};
    char chunk[BUFSIZ];
    for (size_t length = 0; (length = fread(chunk, 1, sizeof chunk, stdin)) > 0;)
        text_append(&all, chunk, length);
    return source_from_text(memory, name, text_string(&all), all.length);
}

int main(int count, char **arguments) {
    if (count < 2) {
        fputs("This program is a part of libstreamjit.\n", stderr);
        return EXIT_FAILURE;
    }
    arena memory = {0};
    const char **folders = NULL;
    const char **defines = NULL;
    preprocess_options options = {0};
    for (int i = 2; i < count; i++) {
        if (arguments[i][0] == 'I')
            ARENA_PUSH(&memory, folders, options.include_dir_count, arguments[i] + 1);
        else if (arguments[i][0] == 'D')
            ARENA_PUSH(&memory, defines, options.define_count, arguments[i] + 1);
    }
    options.include_dirs = folders;
    options.defines = defines;
    expand_serve(STDOUT_FILENO, read_input(&memory, arguments[1]), &options);
}
