/* The search for the fastest schedule of one kernel on one target. */
#ifndef STREAMCC_COMMANDS_TUNE_SEARCH_H
#define STREAMCC_COMMANDS_TUNE_SEARCH_H

#include "trial/subject.h"

/* It lives in the request's memory. */
typedef struct search_result {
    const char *arguments;
    choices
        best; /* has a set for each kernel that was scheduled, with no choices for the default */
    bool is_faster;
    double usual_seconds;
    double seconds;
    uint32_t tried;
    uint32_t wrong;   /* of those, the ones whose results differed */
    bool is_complete; /* it ran out of schedules, not of time */
    bool keeps_saved; /* nothing was learnt that should replace what the tuning file has */
} search_result;

/* Returns EXIT_SUCCESS, or the exit status after a message. */
int search_run(const subject *s, const ir_module *module, target_id id, double seconds,
               search_result *result);

#endif
