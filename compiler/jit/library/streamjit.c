/* The functions of streamjit.h. A program is planned for the one CPU target that its calls use, and
 * again for another only if the process picks that later. */
#include "emit/descriptor.h"
#include "jit/library/request.h"
#include "jit/program.h"
#include "jit/worker.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <streamjit.h>
#include <string.h>

enum { LOG_CAPACITY = 8192, MESSAGE_CAPACITY = 1024 };

typedef struct build {
    struct build *next;
    uint32_t targets;
    program *code;
    const sk_kernel **kernels; /* as in the module */
} build;

struct sk_program {
    ledger taken; /* all its memory, with what abandoned work has left */
    arena memory;
    text messages;
    jit_request request;
    front_result front;
    sk_type *struct_types;
    pthread_mutex_t lock; /* for adding a build */
    _Atomic(build *) builds;
};

/* What a worker is given, and what it leaves. */
typedef struct job {
    sk_program *self;
    const char *source;
    const char *options;
    uint32_t targets;
    sk_status status;
    const char *problem;
} job;

static _Thread_local char latest_log[LOG_CAPACITY];

__attribute__((format(printf, 3, 4))) static sk_status fail(const char *function, sk_status status,
                                                            const char *format, ...) {
    char message[MESSAGE_CAPACITY];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    return sk_report(function, status, message);
}

/* ---- On a worker ---- */

/* Each diagnostic is a line that says what is wrong, and perhaps two that show where. */
static const char *errors_in(arena *memory, const char *log) {
    text errors = {.owner = memory};
    for (const char *line = log; *line;) {
        const size_t length = strcspn(line, "\n");
        const char *next = line + length + (line[length] != '\0');
        const bool is_quoted = next[strspn(next, " \t~")] == '^';
        if (!is_quoted && memmem(line, length, "error: ", strlen("error: ")))
            text_format(&errors, "%s%.*s", errors.length ? "; " : "", (int)length, line);
        line = next;
    }
    return text_string(&errors);
}

static void refuse(job *own, sk_status status, const char *problem) {
    own->status = status;
    own->problem = problem;
}

static void add_build(void *state) {
    job *own = state;
    sk_program *self = own->self;
    generate_options options = self->request.generate;
    options.targets = own->targets;
    const ir_module *module = &self->front.module;
    build *made = ARENA_NEW(&self->memory, build);
    made->kernels = ARENA_ARRAY(&self->memory, const sk_kernel *, module->kernel_count);
    const size_t logged = self->messages.length;
    program *code = program_build(module, &options, NULL, &self->messages);
    if (!code) {
        refuse(own, SK_ERROR_TARGET, errors_in(&self->memory, self->messages.bytes + logged));
        return;
    }
    *made = (build){self->builds, own->targets, code, made->kernels};
    for (uint32_t i = 0; i < module->kernel_count; i++)
        made->kernels[i] = program_kernel(code, module->kernels[i].name);
    self->builds = made;
    if (self->request.eager)
        program_compile_all(code);
    if (program_problem(code))
        refuse(own, program_status(code), program_problem(code));
}

static void compile(void *state) {
    job *own = state;
    sk_program *self = own->self;
    const char *problem = jit_request_read(&self->memory, own->options, &self->request);
    if (problem) {
        refuse(own, SK_ERROR_ARGUMENT, problem);
        return;
    }
    self->request.front.source = own->source;
    if (!front_compile(&self->request.front, &self->messages, &self->front)) {
        refuse(own, SK_ERROR_ARGUMENT, errors_in(&self->memory, text_string(&self->messages)));
        return;
    }
    const ir_module *module = &self->front.module;
    self->struct_types = ARENA_ARRAY(&self->memory, sk_type, module->struct_count);
    for (uint32_t i = 0; i < module->struct_count; i++)
        self->struct_types[i] = descriptor_type(&self->memory, module->structs[i]).bits;
    own->targets = sk_narrow_targets(self->request.generate.targets);
    add_build(own);
}

static void perform(void (*work)(void *state), job *own) {
    const char *obstacle = worker_run(&own->self->taken, work, own);
    if (obstacle)
        refuse(own, SK_ERROR_MEMORY, obstacle);
}

/* ---- Making and freeing ---- */

sk_program *sk_compile(const char *source, const char *options) {
    latest_log[0] = '\0';
    sk_program *self = source ? calloc(1, sizeof *self) : NULL;
    if (!self) {
        sk_report(__func__, source ? SK_ERROR_MEMORY : SK_ERROR_ARGUMENT,
                  source ? "out of memory" : "the source is null");
        return NULL;
    }
    self->messages.owner = &self->memory;
    pthread_mutex_init(&self->lock, NULL);
    job own = {.self = self, .source = source, .options = options ? options : ""};
    perform(compile, &own);
    snprintf(latest_log, sizeof latest_log, "%s", text_string(&self->messages));
    if (own.status == SK_OK)
        return self;
    sk_report(__func__, own.status, own.problem);
    sk_program_free(self);
    return NULL;
}

const char *sk_compile_log(void) {
    return latest_log;
}

void sk_program_free(sk_program *program) {
    if (!program)
        return;
    for (const build *made = program->builds; made; made = made->next)
        program_free(made->code);
    rescue_settle(&program->taken);
    pthread_mutex_destroy(&program->lock);
    free(program);
}

sk_type sk_program_type(const sk_program *program, const char *name) {
    if (!program || !name) {
        fail(__func__, SK_ERROR_ARGUMENT, "the %s is null", program ? "name" : "program");
        return 0;
    }
    const ir_module *module = &program->front.module;
    for (uint32_t i = 0; i < module->struct_count; i++)
        if (strcmp(module->structs[i]->name, name) == 0)
            return program->struct_types[i];
    fail(__func__, SK_ERROR_ARGUMENT, "no parameter in %s uses a struct '%s'", module->path, name);
    return 0;
}

/* ---- Calling ---- */

static const build *find_build(const sk_program *self, uint32_t targets) {
    const build *made = self->builds;
    while (made && made->targets != targets)
        made = made->next;
    return made;
}

static sk_status build_late(sk_program *self, uint32_t targets) {
    job own = {.self = self, .targets = targets};
    worker_hold_forks();
    pthread_mutex_lock(&self->lock);
    if (!find_build(self, targets))
        perform(add_build, &own);
    pthread_mutex_unlock(&self->lock);
    worker_allow_forks();
    return own.status == SK_OK ? SK_OK : sk_report("sk_call", own.status, own.problem);
}

static sk_status launch(sk_program *self, const ir_kernel *kernel, void *const *args) {
    const uint32_t targets = sk_narrow_targets(self->request.generate.targets);
    sk_status status = find_build(self, targets) ? SK_OK : build_late(self, targets);
    if (status != SK_OK)
        return status;
    const build *made = find_build(self, targets);
    status = sk_launch(made->kernels[kernel - self->front.module.kernels], args);
    const char *problem = program_problem(made->code);
    return problem ? sk_report(kernel->name, program_status(made->code), problem) : status;
}

static void append(char *list, size_t capacity, const char *word) {
    const size_t length = strlen(list);
    snprintf(list + length, capacity - length, "%s%s", length ? ", " : "", word);
}

static sk_status refuse_name(const ir_module *module, const char *name) {
    char list[MESSAGE_CAPACITY / 2] = "";
    for (uint32_t i = 0; i < module->kernel_count; i++)
        append(list, sizeof list, module->kernels[i].name);
    return fail("sk_call", SK_ERROR_ARGUMENT, "%s has nothing to call named '%s'; it has %s",
                module->path, name, list[0] ? list : "no kernels that return void");
}

static sk_status check_arguments(const ir_kernel *kernel, void *const *args, size_t count) {
    const uint32_t wanted = ir_argument_count(kernel);
    if (count != wanted) {
        char list[MESSAGE_CAPACITY / 2] = "";
        for (uint32_t i = 0; i < wanted; i++)
            append(list, sizeof list, kernel->params[i].name);
        return fail(kernel->name, SK_ERROR_ARGUMENT, "expected %u argument%s (%s), but got %zu",
                    wanted, wanted == 1 ? "" : "s", list, count);
    }
    for (uint32_t i = 0; i < wanted; i++)
        if (!args || !args[i])
            return fail(kernel->name, SK_ERROR_ARGUMENT, "the argument '%s' is null",
                        kernel->params[i].name);
    return SK_OK;
}

static const ir_kernel *find_kernel(const ir_module *module, const char *name) {
    for (uint32_t i = 0; i < module->kernel_count; i++)
        if (strcmp(module->kernels[i].name, name) == 0)
            return &module->kernels[i];
    return NULL;
}

sk_status sk_call(sk_program *program, const char *name, void *const *args, size_t count) {
    if (!program || !name)
        return fail(__func__, SK_ERROR_ARGUMENT, "the %s is null", program ? "name" : "program");
    const ir_kernel *kernel = find_kernel(&program->front.module, name);
    if (!kernel)
        return refuse_name(&program->front.module, name);
    const sk_status status = check_arguments(kernel, args, count);
    return status == SK_OK ? launch(program, kernel, args) : status;
}
