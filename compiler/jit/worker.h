/* Runs the compiler inside someone else's process, whatever that has done to its threads. */
#ifndef STREAMCC_JIT_WORKER_H
#define STREAMCC_JIT_WORKER_H

#include "base/rescue.h"

/* Calls `work` on a thread of its own, and waits. That thread has a large stack, the C locale and
 * the default floating-point state, and takes no signals.
 *
 * Gives null, or why the work did not end: there is no thread, or no memory. `taken` is as for
 * rescue_run. */
const char *worker_run(ledger *taken, void (*work)(void *state), void *state);

/* Between these two, fork waits, since its child would find LLVM's locks taken. They nest. */
void worker_hold_forks(void);
void worker_allow_forks(void);

#endif
