/* Where the outputs of a run go: to files, all or none, or else to the terminal. */
#ifndef STREAMCC_COMMANDS_BINDING_RESULTS_H
#define STREAMCC_COMMANDS_BINDING_RESULTS_H

#include "binding/arguments.h"

/* Finds each output's file, from its own setting or from `-o name=FILE`, and checks what can be
 * checked before the kernel runs. It gives a source for each argument, which is of kind SOURCE_FILE
 * where there is one. Null after a message, with the exit status in `status`. */
const source *results_plan(const request *asked, const arguments *bound, int *status);

/* False after a message. */
bool results_deliver(const arguments *bound, const source *files, bool prints_whole);

#endif
