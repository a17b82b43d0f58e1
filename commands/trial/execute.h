/* Runs bound arguments through the interpreter, or through compiled code. */
#ifndef STREAMCC_COMMANDS_TRIAL_EXECUTE_H
#define STREAMCC_COMMANDS_TRIAL_EXECUTE_H

#include "binding/call.h"
#include "ir/interpret.h"

ir_array execute_view(const array *contents);

/* For the interpreter to work on `results`, which is a copy of `inputs`. */
ir_launch execute_layout(arena *memory, const arguments *inputs, const arguments *results);

/* Makes one call, and waits. `owns_streams` is as for call_open. */
sk_status execute_compiled(const sk_kernel *code, arguments *bound, bool owns_streams);

/* The same for a call that the interpreter has laid out, with packed arrays. */
sk_status execute_launch(const sk_kernel *code, const ir_kernel *kernel, const ir_launch *launch);

/* A copy whose outputs hold a pattern, so that an element that is never written shows. */
bool execute_prepare(arguments *results, const arguments *inputs);

/* Between these, what kernels print is dropped. The first gives what the second takes. */
int execute_mute(bool prints);
void execute_unmute(int saved);

#endif
