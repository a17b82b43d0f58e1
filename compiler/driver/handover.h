/* The commands that run kernels are another program, so that compiling loads no library of theirs.
 */
#ifndef STREAMCC_DRIVER_HANDOVER_H
#define STREAMCC_DRIVER_HANDOVER_H

#include <stdbool.h>

/* Whether the first argument names one of them. */
bool handover_takes(const char *word);

/* Turns the process into that program. If it cannot, it says why and returns the exit status. */
int handover_run(char **arguments);

#endif
