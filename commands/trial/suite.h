/* The calls that a kernel is verified on: awkward shapes, with several kinds of data. */
#ifndef STREAMCC_COMMANDS_TRIAL_SUITE_H
#define STREAMCC_COMMANDS_TRIAL_SUITE_H

#include "trial/judge.h"

enum { SUITE_MOST_CALLS = 13 };

/* It must not be moved. */
typedef struct suite {
    const subject *s;
    trial calls[SUITE_MOST_CALLS];
    judge judges[SUITE_MOST_CALLS];
    uint32_t count;
    uint32_t failing_count; /* of calls that the interpreter fails too */
    bool is_cut_short;      /* some call was left out, since it took too long */
    addresses reached;
} suite;

/* Makes the calls and interprets them. Returns EXIT_SUCCESS, or the exit status after a message.
 * Call suite_release either way. */
int suite_make(suite *self, const subject *s);
void suite_release(suite *self);

typedef struct suite_verdict {
    verdict total;    /* with the first difference, and the largest error of any call */
    const char *line; /* of the call that has the first difference */
    const char *open; /* why some call could not be compared, or null */
    uint32_t open_count;
} suite_verdict;

suite_verdict suite_judge(suite *self, const sk_kernel *code, bool is_strict);

/* ---- suite_doubts.c ---- */

/* Null, or why the calls show nothing of the kernel. */
const char *suite_why_void(const suite *self, arena *memory);

/* Appends a line, starting with `indent`, for each part of the kernel that the calls miss. */
void suite_print_doubts(const suite *self, const char *indent, text *out);

#endif
