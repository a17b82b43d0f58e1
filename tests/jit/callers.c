/* Takes streamcc's arguments, and writes a FILE.sk.c whose functions go through sk_compile and
 * sk_call. So any program that was written for generated code also tests and times the JIT. */
#include "driver/options.h"
#include "driver/outputs.h"
#include "emit/header.h"
#include "emit/literal.h"
#include "syntax/source.h"

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char opening[] = "static sk_program *program;\n"
                              "static pthread_once_t once = PTHREAD_ONCE_INIT;\n\n"
                              "static void compile(void) {\n"
                              "    program = sk_compile(source, options);\n"
                              "}\n\n"
                              "static sk_program *compiled(void) {\n"
                              "    pthread_once(&once, compile);\n"
                              "    return program;\n"
                              "}\n";

/* The program may run in any folder. */
static void put_folder(text *out, const char *folder) {
    char whole[PATH_MAX];
    text_format(out, " -I '%s'", realpath(folder, whole) ? whole : folder);
}

static const char *options_text(arena *memory, const options *chosen) {
    static const char *const modes[] = {"", " -strict", " -fast"};
    const front_options *front = &chosen->front;
    text out = {.owner = memory};
    text_format(&out, "-name='%s'%s%s", front->path, modes[chosen->generate.math],
                front->check ? " -check" : "");
    for (target_id id = 0; id < TARGET_COUNT; id++)
        if (chosen->generate.targets >> id & 1)
            text_format(&out, " -target=%s", targets[id].name);
    put_folder(&out, dirname(arena_format(memory, "%s", front->path)));
    for (uint32_t i = 0; i < front->include_dir_count; i++)
        put_folder(&out, front->include_dirs[i]);
    for (uint32_t i = 0; i < front->define_count; i++)
        text_format(&out, " -D '%s'", front->defines[i]);
    return text_string(&out);
}

static void put_caller(text *out, const ir_kernel *kernel, const char *prefix) {
    const uint32_t count = ir_argument_count(kernel);
    const char **names = ARENA_ARRAY(out->owner, const char *, kernel->param_count);
    for (uint32_t i = 0; i < kernel->param_count; i++)
        names[i] = arena_format(out->owner, "argument_%u", i);
    text_put(out, "\n");
    header_prototype(out, kernel, prefix, names);
    text_format(out, " {\n    return sk_call(compiled(), \"%s\", (void *[]){", kernel->name);
    for (uint32_t i = 0; i < count; i++) {
        const ir_role role = kernel->params[i].role;
        text_format(out, "%s%s, ",
                    role == IR_ROLE_VALUE || role == IR_ROLE_DOMAIN ? "&" : "(void *)", names[i]);
    }
    text_format(out, "NULL}, %u);\n}\n", count);
}

static const char *write_callers(arena *memory, const options *chosen, const ir_module *module) {
    const char *problem = NULL;
    const source_file *file = source_read(memory, chosen->front.path, &problem);
    if (!file)
        return problem;
    text out = {.owner = memory};
    header_write(&out, module, chosen->generate.prefix);
    text_put(&out,
             "#include <pthread.h>\n#include <streamjit.h>\n\nstatic const char options[] = ");
    literal_string(&out, options_text(memory, chosen));
    text_put(&out, ";\nstatic const char source[] = ");
    literal_string(&out, file->bytes);
    text_format(&out, ";\n%s", opening);
    for (uint32_t i = 0; i < module->kernel_count; i++)
        put_caller(&out, &module->kernels[i], chosen->generate.prefix);
    outputs files = {.owner = memory};
    const char *name = basename(arena_format(memory, "%s", chosen->front.path));
    const char *folder = chosen->output_folder ? chosen->output_folder : ".";
    text header = {.owner = memory};
    header_write(&header, module, chosen->generate.prefix);
    outputs_add(&files, arena_format(memory, "%s/%s.c", folder, name), out);
    outputs_add(&files, arena_format(memory, "%s/%s.h", folder, name), header);
    return outputs_write(&files);
}

int main(int count, char **arguments) {
    arena memory = {0};
    text messages = {.owner = &memory};
    front_result front = {0};
    options chosen;
    const char *problem = options_parse(&memory, count, arguments, &chosen);
    if (!problem)
        problem = front_compile(&chosen.front, &messages, &front)
                      ? write_callers(&memory, &chosen, &front.module)
                      : text_string(&messages);
    if (problem)
        fprintf(stderr, "%s\n", problem);
    front_release(&front);
    arena_release(&memory);
    return problem ? EXIT_FAILURE : EXIT_SUCCESS;
}
