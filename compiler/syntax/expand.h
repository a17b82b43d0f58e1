/* Runs mcpp, the C preprocessor library.
 *
 * mcpp keeps its state in globals, and not every input leaves that sound, so it runs in a child
 * process. It reads each file in a rewritten form, with notes that come back in its output
 * and tell what it did. Besides C and `#line N`, that output has the lines below. */
#ifndef STREAMCC_SYNTAX_EXPAND_H
#define STREAMCC_SYNTAX_EXPAND_H

#include "syntax/preprocess.h"

#include <sys/types.h>

/* A path. Files are numbered in the order of these lines, from 1; the main file is 0. */
#define EXPAND_OPENED "#opened "
/* A line of the file being read, and an error there. */
#define EXPAND_MESSAGE "#message "
/* A file's number and the index of a token: the `#` of a directive that is about to be obeyed, or
 * of an #include that has just ended. An
 * index past the end only says which file is being read. */
#define EXPAND_NOTE "#pragma streamcc "
#define EXPAND_FINISHED "#finished"

enum { EXPAND_SECONDS = 5 };

/* The output, which lacks EXPAND_FINISHED if mcpp was stopped. Null, with errno, if it cannot run.
 */
const char *expand_run(arena *memory, const source_file *file, const preprocess_options *options);

/* Starts a process that calls expand_serve on a pipe's second end. Gives -1, with errno, if it
 * cannot.
 */
pid_t expand_start(const int pipe_ends[2], const source_file *file,
                   const preprocess_options *options);

_Noreturn void expand_serve(int pipe_end, const source_file *file,
                            const preprocess_options *options);

static inline bool starts_directive(const token *t) {
    return t->starts_line && token_is(t, "#");
}

static inline const token *after_logical_line(const token *t) {
    do
        t++;
    while (!t->starts_line && t->class != TOKEN_END);
    return t;
}

#endif
