/* Finds a call that is large enough to be worth timing. */
#ifndef STREAMCC_COMMANDS_TRIAL_SIZING_H
#define STREAMCC_COMMANDS_TRIAL_SIZING_H

#include "trial/trial.h"

/* As trial_make, but a call that fails is an error. `code` is built for the target in use. With a
 * `scale` of 1, a call suits a few cores. */
int sizing_make(trial *self, const subject *s, const program *code, double scale);

/* The scale for a target. */
double sizing_scale(target_id id);

static inline bool sizing_is_counted(const trial *self) {
    return self->found.outcome.ending == IR_FINISHED;
}

#endif
