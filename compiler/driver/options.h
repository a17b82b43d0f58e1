/* The command line. */
#ifndef STREAMCC_DRIVER_OPTIONS_H
#define STREAMCC_DRIVER_OPTIONS_H

#include "emit/generate.h"
#include "lower/front.h"

#include <stdio.h>

typedef enum action {
    ACTION_COMPILE,
    ACTION_PRINT_AST,
    ACTION_PRINT_IR,
    ACTION_PRINT_LLVM,
    ACTION_LIST_TARGETS,
    ACTION_HELP,
    ACTION_VERSION
} action;

typedef enum explanation { EXPLAIN_NOTHING, EXPLAIN_TEXT, EXPLAIN_HTML } explanation;

typedef struct options {
    action action;
    explanation explain;
    front_options front;
    generate_options generate; /* without its header_name */
    const char *output_folder; /* null for the current one */
    bool untuned;
    bool write_dependencies;
    const char *dependency_path; /* null for the default */
} options;

/* Reads the arguments and the environment. Returns null, or what is wrong with them. */
const char *options_parse(arena *owner, int count, char **arguments, options *result);

void options_print_help(FILE *out);

#endif
