/* Kernels that are compiled in this process and run in it. sk_compile and the commands build on
 * this.
 *
 * front_compile reads a file or a text. Its module lists the kernels and their parameters, and is
 * what the interpreter takes. Any number of programs can be built from one module, each with its
 * own targets and schedules. LLVM is loaded when the first is. */
#ifndef STREAMCC_JIT_PROGRAM_H
#define STREAMCC_JIT_PROGRAM_H

#include "emit/generate.h"

#include <streamrt/dynamic.h>

typedef struct program program;

/* Null if programs can be built, or else why not: this build has no LLVM, or it does not load. */
const char *program_obstacle(void);

/* Builds the kernel called `only` and those that it calls, or all of them if that is null. The
 * program has exactly the targets of `options`, so a single one forces it, unless the process has
 * picked another. The prefix and the header's name are not used.
 *
 * Gives null after it has appended a line to `messages`. The module must outlive the program. */
program *program_build(const ir_module *module, const generate_options *options, const char *only,
                       text *messages);

/* What sk_launch takes for the module's kernel of this name, or null if none was built. Its
 * `params` have the sk_type and the role of each argument; ir_argument_count tells how many there
 * are.
 *
 * A call may first have to make the machine code that its shapes need, so do not time the first. */
const sk_kernel *program_kernel(const program *self, const char *name);

/* Makes all the machine code now, so that no call has to. */
void program_compile_all(program *self);

/* Null, unless some machine code could not be made. The calls that needed it have left their work
 * undone, although sk_launch gave SK_OK. */
const char *program_problem(const program *self);
sk_status program_status(const program *self);

/* Waits for its calls on devices. Takes null too. */
void program_free(program *self);

/* Appends the optimised LLVM IR of all the module's code for the host, or else a line to
 * `messages`.
 */
bool program_print(const ir_module *module, const generate_options *options, text *output,
                   text *messages);

#endif
