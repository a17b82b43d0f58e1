/* What a compile takes from the tuning file beside its source. */
#ifndef STREAMCC_TUNING_TUNING_H
#define STREAMCC_TUNING_TUNING_H

#include "lower/front.h"
#include "tuning/file.h"

/* The choices that hold for these kernels, targets and mode, in the arena of `messages`. It appends
 * a warning for a damaged file, and for each kernel whose tuning is stale. */
choices *tuning_select(const tuning_file *file, const front_result *front, uint32_t target_set,
                       math_mode math, text *messages);

/* Whether the record's owner is a kernel of the module, and is as it was. */
bool tuning_is_current(const tuning_record *record, const front_result *front);

/* Whether two records are for the same kernel, target and mode. */
bool tuning_same_subject(const tuning_record *left, const tuning_record *right);

#endif
