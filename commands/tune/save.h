/* Puts the result of a search into the tuning file. */
#ifndef STREAMCC_COMMANDS_TUNE_SAVE_H
#define STREAMCC_COMMANDS_TUNE_SAVE_H

#include "binding/request.h"

/* Whether a result could be saved, so that no time is spent in vain. False after a message, as for
 * the next function. */
bool save_is_possible(const request *asked);

/* Replaces the lines of the kernels that `best` has sets for, and keeps the others. */
bool save_schedule(const request *asked, const ir_kernel *tuned, const choices *best,
                   const char *remark);

#endif
