/* The schedules that a search tries, each as the choices that differ from the default's. */
#ifndef STREAMCC_COMMANDS_TUNE_CANDIDATES_H
#define STREAMCC_COMMANDS_TUNE_CANDIDATES_H

#include "base/text.h"
#include "passes/choices.h"

/* Starts with only its arena. */
typedef struct candidates {
    arena *memory;
    const char **tried;
    uint32_t tried_count;
    uint64_t dice;
} candidates;

/* A copy that a compile may add sets to. */
choices candidate_copy(arena *memory, const choices *from);

/* Gives a schedule near `best` that has not been tried, or false if there seems to be none. `best`
 * has been compiled, so it has its offers. */
bool candidates_next(candidates *self, const choices *best, choices *next);

/* Notes one that came from elsewhere. Tells whether it is new. */
bool candidates_note(candidates *self, const choices *schedule);

/* As "vectors=4 rows=2", with the kernels' names if there are several; "" for the default. */
const char *candidate_text(arena *memory, const choices *schedule);

/* Takes back the choices that a compile did not offer, since they had no effect. */
void candidate_trim(choices *schedule);

#endif
