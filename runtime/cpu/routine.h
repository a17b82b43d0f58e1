/* Checking and cutting a small launch can take longer than running it. So one that is repeated on
 * the same memory becomes a routine: the list of calls that it came to, which is simply run again.
 */
#ifndef STREAMRT_CPU_ROUTINE_H
#define STREAMRT_CPU_ROUTINE_H

#include "core/launch.h"

typedef struct routine routine;

/* Gives the target that a launch would now get. */
typedef sk_status routine_chooser(const sk_kernel *kernel, sk_target_id *target);

/* Runs the launch if it is a routine, and gives its status. Otherwise it returns false, and sets
 * `fresh` to where the launch may become one, or to null. */
bool routine_run(const sk_kernel *kernel, void *const *args, routine_chooser *choose,
                 sk_status *status, routine **fresh);

/* Starts to note a launch that is about to run as one task. False if it cannot be a routine. */
bool routine_begin(routine *self, const launch *call, sk_target_id target);

void routine_note(routine *self, const sk_variant *variant, const sk_box *box);

/* Must follow routine_begin. */
void routine_end(routine *self, bool succeeded);

#endif
