/* One call of a kernel, with arguments that were adjusted until the interpreter took them. */
#ifndef STREAMCC_COMMANDS_TRIAL_TRIAL_H
#define STREAMCC_COMMANDS_TRIAL_TRIAL_H

#include "trial/probe.h"
#include "trial/recipe.h"

/* It must not be moved. */
typedef struct trial {
    arena memory;
    const char *line; /* the arguments of a command that gives the same call */
    arguments inputs;
    arguments results; /* the interpreter's, unless it only took a sample */
    probe_result found;
    uint32_t fallback; /* how far it is from the recipe; 0 for not at all */
} trial;

/* Keeps as close to the recipe as it can, and if nothing suits the kernel leaves a call that fails.
 * If the recipe has `extra`, that gets what arrays turned out to need. Returns EXIT_SUCCESS, or the
 * exit status after a message. Call trial_release either way. */
int trial_make(trial *self, const subject *s, const recipe *wanted, const probe_options *how);
void trial_release(trial *self);

#endif
