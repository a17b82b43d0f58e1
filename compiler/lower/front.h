/* The whole front end: from a source file to its kernels in the IR. It prints nothing. */
#ifndef STREAMCC_LOWER_FRONT_H
#define STREAMCC_LOWER_FRONT_H

#include "base/text.h"
#include "ir/module.h"

typedef struct front_options {
    const char *path;   /* a name that ends in ".br" gets Brook's defaults */
    const char *source; /* the text to compile under that name; if null, the file is read */
    const char *const *include_dirs;
    uint32_t include_dir_count;
    const char *const *defines; /* each "NAME" or "NAME=VALUE" */
    uint32_t define_count;
    bool check;       /* add the run-time checks of -check */
    bool want_ast;    /* fill in front_result.ast */
    remarks *remarks; /* where all stages say what they decide, or null */
} front_options;

/* Everything in it lives in the module's memory, until front_release. It must not be moved. */
typedef struct front_result {
    ir_module module;            /* has no kernels after an error */
    const char *ast;             /* the syntax tree as text, or null */
    const char *const *included; /* the files that #include read, each once */
    uint32_t included_count;
    struct front_state *state;
} front_result;

/* Appends errors, warnings and notes to `messages`, which has an arena of its own, and tells
 * whether there was no error. Call front_release either way. */
bool front_compile(const front_options *options, text *messages, front_result *result);

/* Appends an error with its caret at the name of module.kernels[kernel], to the same `messages`. */
void front_error_at_kernel(front_result *result, uint32_t kernel, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* That of syntax/fingerprint.h, for module.kernels[kernel]. */
uint64_t front_fingerprint(const front_result *result, uint32_t kernel);

void front_release(front_result *result);

#endif
