/* Takes one file of kernels through streamcc, the C compiler and random_compare. */
#ifndef STREAMCC_TESTS_RANDOM_TRIAL_H
#define STREAMCC_TESTS_RANDOM_TRIAL_H

#include "base/text.h"

#include <stdbool.h>
#include <stdint.h>

enum { MAX_TARGETS = 8 };

typedef struct trial {
    const char *home;     /* the folder of this program */
    const char *folder;   /* for the trial's files */
    const char *compiler; /* the C compiler and its flags, between spaces; null for the JIT */
    const char *targets[MAX_TARGETS];
    uint32_t target_count;
    bool strict;
    uint64_t schedule_seed; /* or 0 */
} trial;

typedef enum verdict {
    VERDICT_SAME,
    VERDICT_UNUSABLE, /* the kernels do not compile or do not end, so nothing was compared */
    VERDICT_STREAMCC_FAILED,
    VERDICT_CC_FAILED,
    VERDICT_CRASHED,
    VERDICT_DIFFERENT
} verdict;

/* Appends what the last step printed to `log`. */
verdict trial_run(const trial *t, const char *source, text *log);

/* Removes the folder and what trials left in it. */
void trial_clean(const trial *t);

const char *trial_target_list(arena *owner, const trial *t); /* "sse,avx2" */

/* These end the process if they fail. */
void write_file(const char *path, const char *contents);
void read_file(const char *path, text *contents);

#endif
