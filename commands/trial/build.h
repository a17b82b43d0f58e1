/* Picks the targets of a command, and compiles a kernel for one of them. */
#ifndef STREAMCC_COMMANDS_TRIAL_BUILD_H
#define STREAMCC_COMMANDS_TRIAL_BUILD_H

#include "binding/request.h"
#include "jit/program.h"

typedef struct target_list {
    target_id ids[TARGET_COUNT];
    uint32_t count;
} target_list;

/* Those of -target, or else those of `usual` that this machine has. It also silences the runtime's
 * errors, which the commands report themselves. False after a message. */
bool build_pick_targets(const request *asked, uint32_t usual, target_list *picked);

/* Whether this machine has it, and what it runs on or why not. */
sk_target_info build_describe(target_id id);

/* The number of seconds that an option gives, or `usual`. It is not positive after a message. */
double build_seconds(const request *asked, const char *option, double usual);

typedef struct build {
    program *code;
    const sk_kernel *entry;
    const char *problem; /* if the others are null */
} build;

/* It also makes the target that of the process. Free `code` with program_free. */
build build_kernel(arena *memory, const ir_module *module, const ir_kernel *kernel,
                   generate_options options, target_id id);

#endif
