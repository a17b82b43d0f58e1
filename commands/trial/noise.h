/* Runs the interpreter with exaggerated rounding, wherever a target may round otherwise. How far
 * that moves a result shows how far a target may be from it. */
#ifndef STREAMCC_COMMANDS_TRIAL_NOISE_H
#define STREAMCC_COMMANDS_TRIAL_NOISE_H

#include "ir/interpret.h"

typedef struct noise_options {
    uint32_t round; /* an odd one has the errors of the one before, with the other sign */
    double ulps;    /* the most that one operation is moved by */
    double library_ulps;
    double budget; /* of nodes to interpret */
} noise_options;

ir_outcome noise_interpret(const ir_kernel *kernel, ir_launch launch, noise_options options);

#endif
