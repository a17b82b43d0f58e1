/* Decides whether a target's results differ from the interpreter's by more than rounding can. */
#ifndef STREAMCC_COMMANDS_TRIAL_JUDGE_H
#define STREAMCC_COMMANDS_TRIAL_JUDGE_H

#include "trial/trial.h"

/* Starts with only its first two members set. What it learns serves all targets. */
typedef struct judge {
    trial *reference;
    math_mode math; /* the loosest that it will be asked about */
    uint32_t rounds;
    uint32_t finished_rounds;
    bool ending_varies;
    double **spreads; /* by parameter and scalar: how far rounding has moved it */
} judge;

typedef enum verdict_kind {
    VERDICT_SAME,
    VERDICT_ROUNDED,
    VERDICT_OPEN, /* nothing could be compared */
    VERDICT_DIFFERENT
} verdict_kind;

/* Its texts live as long as the trial. */
typedef struct verdict {
    verdict_kind kind;
    const char *reason; /* the first difference, or why it is open */
    double largest_error;
    const char *largest_place;
    size_t compared;
    size_t wrong;
    size_t unstable; /* far off, but they turn on a rounding or on which store wins */
} verdict;

/* Runs the trial's call with this code. */
verdict judge_call(judge *self, const sk_kernel *code, bool is_strict);

#endif
