/* Takes a module's tables and functions from the back end, and keeps them for the engine. */
#include "jit/program.h"

#include "jit/engine.h"
#include "jit/worker.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <string.h>

/* Threads that compile beside the caller. With more, the largest function takes the longest. */
enum { MOST_HELPERS = 7 };

struct program {
    code_sink sink; /* first, so that its functions find the program */
    arena memory;   /* holds the program too */
    engine machine; /* not open for a listing */
    jit_names names;
    const sink_function **functions;
    uint32_t function_count;
    const ir_module *module;
    const sk_kernel **kernels; /* as in the module */
    const sk_module *tables;
};

/* ---- As a sink ---- */

static const char *remember(program *self, const void *object, const char *name) {
    const struct jit_name entry = {object, arena_format(&self->memory, "%s", name)};
    ARENA_PUSH(&self->memory, self->names.items, self->names.count, entry);
    return entry.name;
}

typedef struct callee_search {
    program *self;
    target_id id;
} callee_search;

static uintptr_t add_function(code_sink *sink, const sink_function *function);

static void add_callee(const ir_node *node, void *state) {
    const callee_search *search = state;
    program *self = search->self;
    if (node->op != IR_CALL || jit_name_of(&self->names, node->detail.callee))
        return;
    const char *name =
        arena_format(&self->memory, "%s.%u", node->detail.callee->name, self->function_count);
    add_function(&self->sink,
                 &(sink_function){name, NULL, node->detail.callee, search->id, FUNCTION_RARE});
}

static uintptr_t add_function(code_sink *sink, const sink_function *function) {
    program *self = (program *)sink;
    sink_function *kept = arena_copy(&self->memory, function, 1, sizeof *kept);
    kept->code = ir_function_keep(function->code);
    kept->name = remember(self, kept->code, function->name);
    ARENA_PUSH(&self->memory, self->functions, self->function_count, kept);
    ir_walk(kept->code->body, add_callee, &(callee_search){self, kept->id});
    return self->machine.jit ? engine_add_function(&self->machine, kept) : 0;
}

static void add_kernel(code_sink *sink, const ir_kernel *kernel, const char *name,
                       const void *table) {
    program *self = (program *)sink;
    remember(self, kernel, name);
    self->tables = ((const sk_kernel *)table)->module;
    for (uint32_t i = 0; i < self->module->kernel_count; i++)
        if (kernel == &self->module->kernels[i])
            self->kernels[i] = table;
    if (self->machine.jit)
        engine_add_address(&self->machine, name, (uintptr_t)table);
}

/* ---- Building ---- */

const char *program_obstacle(void) {
    return llvm_load();
}

static program *new_program(const ir_module *module, const generate_options *options,
                            const char *only) {
    arena memory = {0};
    program *self = ARENA_NEW(&memory, program);
    self->memory = memory;
    self->sink = (code_sink){&self->memory, only, add_function, add_kernel};
    self->machine.memory = &self->memory;
    self->machine.names = &self->names;
    self->machine.verify = options->verify;
    self->module = module;
    self->kernels = ARENA_ARRAY(&self->memory, const sk_kernel *, module->kernel_count);
    return self;
}

/* Code for other machines is left out, as its #ifdef would leave it out of generated C. */
static const char *generate(program *self, const generate_options *options) {
    generate_options here = *options;
    here.targets &= translate_targets();
    if (here.targets == 0)
        return arena_format(&self->memory, "the target %s cannot be compiled at run time here",
                            targets[__builtin_ctz(options->targets)].name);
    const char *problem = generate_into(self->module, &here, &self->sink);
    return problem ? problem : self->machine.problem;
}

static bool report(const ir_module *module, const char *problem, text *messages) {
    if (problem)
        text_format(messages, "%s: error: %s\n", module->path, problem);
    return !problem;
}

static void close_engine(void *machine) {
    engine_close(machine);
}

program *program_build(const ir_module *module, const generate_options *options, const char *only,
                       text *messages) {
    if (!report(module, program_obstacle(), messages))
        return NULL;
    program *self = new_program(module, options, only);
    worker_hold_forks();
    rescue_guard(&(guard){.undo = close_engine, .state = &self->machine});
    engine_open(&self->machine);
    const char *problem = self->machine.problem ? self->machine.problem : generate(self, options);
    const bool is_built = report(module, problem, messages);
    rescue_keep();
    worker_allow_forks();
    if (is_built)
        return self;
    self->tables = NULL;
    program_free(self);
    return NULL;
}

void program_free(program *self) {
    if (!self)
        return;
    if (self->tables)
        sk_module_release(self->tables);
    worker_hold_forks();
    engine_close(&self->machine);
    worker_allow_forks();
    for (uint32_t i = 0; i < self->function_count; i++)
        ir_function_free((ir_function *)self->functions[i]->code);
    arena memory = self->memory;
    arena_release(&memory);
}

/* ---- Using ---- */

const sk_kernel *program_kernel(const program *self, const char *name) {
    for (uint32_t i = 0; i < self->module->kernel_count; i++)
        if (strcmp(self->module->kernels[i].name, name) == 0)
            return self->kernels[i];
    return NULL;
}

typedef struct backlog {
    program *self;
    atomic_uint next;
} backlog;

static void *compile_some(void *state) {
    backlog *left = state;
    for (uint32_t i = 0; (i = left->next++) < left->self->machine.body_count;)
        engine_compile(&left->self->machine, i);
    return NULL;
}

void program_compile_all(program *self) {
    cpu_set_t cores;
    const int wanted = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) - 1 : 0;
    backlog left = {self, 0};
    pthread_t helpers[MOST_HELPERS];
    int count = 0;
    while (count < wanted && count < MOST_HELPERS &&
           pthread_create(&helpers[count], NULL, compile_some, &left) == 0)
        count++;
    compile_some(&left);
    while (count > 0)
        pthread_join(helpers[--count], NULL);
}

const char *program_problem(const program *self) {
    return atomic_load_explicit(&self->machine.late_problem, memory_order_acquire);
}

sk_status program_status(const program *self) {
    return !program_problem(self)        ? SK_OK
           : self->machine.lacked_memory ? SK_ERROR_MEMORY
                                         : SK_ERROR_TARGET;
}

/* ---- Listing ---- */

static bool link_all(const program *self, LLVMModuleRef whole, text *problem) {
    for (uint32_t i = 0; i < self->function_count; i++) {
        const sink_function *function = self->functions[i];
        const translation job = {function, &self->names, function->name, true, problem};
        LLVMModuleRef part = translate_to_module(&job, llvm.GetModuleContext(whole));
        if (!part || llvm.LinkModules2(whole, part))
            return false;
    }
    return true;
}

static const char *print_all(program *self, text *output) {
    text problem = {.owner = &self->memory};
    LLVMContextRef context = llvm.ContextCreate();
    LLVMModuleRef whole = llvm.ModuleCreateWithNameInContext(self->module->path, context);
    const bool linked = link_all(self, whole, &problem);
    char *listing = llvm.PrintModuleToString(whole);
    text_put(output, listing);
    llvm.DisposeMessage(listing);
    llvm.ContextDispose(context);
    return linked ? NULL : text_string(&problem);
}

bool program_print(const ir_module *module, const generate_options *options, text *output,
                   text *messages) {
    if (!report(module, program_obstacle(), messages))
        return false;
    program *self = new_program(module, options, NULL);
    const char *problem = generate(self, options);
    const bool done = report(module, problem ? problem : print_all(self, output), messages);
    self->tables = NULL;
    program_free(self);
    return done;
}
