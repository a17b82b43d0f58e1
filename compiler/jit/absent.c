/* Stands in for the JIT in a build that has no LLVM. No program can be built, so none is used. */
#include "jit/program.h"

const char *program_obstacle(void) {
    return "this build of streamcc has no JIT; build it again with " STREAMCC_JIT_NEEDS;
}

program *program_build(const ir_module *module, const generate_options *options, const char *only,
                       text *messages) {
    (void)options, (void)only;
    text_format(messages, "%s: error: %s\n", module->path, program_obstacle());
    return NULL;
}

bool program_print(const ir_module *module, const generate_options *options, text *output,
                   text *messages) {
    (void)output;
    return program_build(module, options, NULL, messages) != NULL;
}

const sk_kernel *program_kernel(const program *self, const char *name) {
    (void)self, (void)name;
    return NULL;
}

void program_compile_all(program *self) {
    (void)self;
}

const char *program_problem(const program *self) {
    (void)self;
    return NULL;
}

sk_status program_status(const program *self) {
    (void)self;
    return SK_OK;
}

void program_free(program *self) {
    (void)self;
}
