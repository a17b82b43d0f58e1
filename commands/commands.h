/* The commands. Each is defined in a file of its name, and listed in main.c. */
#ifndef STREAMCC_COMMANDS_COMMANDS_H
#define STREAMCC_COMMANDS_COMMANDS_H

#include "binding/request.h"

extern const command run_command;
extern const command verify_command;
extern const command bench_command;
extern const command tune_command;

#endif
