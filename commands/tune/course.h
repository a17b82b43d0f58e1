/* A call on which schedules are checked and raced. */
#ifndef STREAMCC_COMMANDS_TUNE_COURSE_H
#define STREAMCC_COMMANDS_TUNE_COURSE_H

#include "trial/build.h"
#include "trial/timer.h"
#include "trial/trial.h"

/* It must not be moved. */
typedef struct course {
    trial call;
    arguments expected; /* the default schedule's results */
    timer clock;
} course;

/* Returns EXIT_SUCCESS, or the exit status after a message. Call course_close either way. */
int course_open(course *self, const subject *s, const build *usual, double scale);
void course_close(course *self);

/* Whether the code's results are those of the default, but for the order of sums. */
bool course_agrees(course *self, const sk_kernel *code, bool is_strict);

typedef struct race {
    double seconds; /* of the challenger */
    double holder_seconds;
} race;

/* The two take turns for about so long, or less if the challenger is far behind. */
race course_race(course *self, const sk_kernel *challenger, const sk_kernel *holder,
                 double seconds);

static inline double race_speedup(race result) {
    return result.holder_seconds / result.seconds;
}

#endif
