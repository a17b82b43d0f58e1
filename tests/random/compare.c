/* Runs each kernel of a file in the interpreter and on some targets, and compares the bits.
 *
 *   random_compare FILE.sk LIBRARY.so|jit|jit-strict TARGET...
 *
 * It is a process of its own, so that a crash or a hang is only one more kind of failure. */
#define _DEFAULT_SOURCE
#include "compare.h"

#include "client.h"
#include "conventions.h"
#include "disguise.h"
#include "jit/program.h"
#include "launch.h"
#include "settings/settings.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <streamrt.h>
#include <string.h>
#include <unistd.h>

/* Generated kernels stay far below the turns, but shrinking can make a loop endless. */
enum { TURN_LIMIT = 20000000, SECONDS_FOR_A_CALL = 300 };

typedef struct compiled {
    sk_status (*call)(void *const *arguments);
    const sk_type *types;
    const sk_kernel *built; /* by the JIT, in the place of those two */
    client *server;         /* if there is one, it has the code instead */
} compiled;

typedef struct session {
    void *library;
    client *server;
    char **targets; /* ends in null */
    program *jit;
    uint64_t calls;
    uint64_t failing_calls;
    uint64_t instances;
} session;

/* ---- Calling ---- */

/* Names the call in progress, for a crash or a hang. */
static char last_words[256];

static void die(int number) {
    signal(number, SIG_DFL);
    if (write(STDOUT_FILENO, last_words, strlen(last_words)) >= 0)
        raise(number);
}

static sk_stream *wrap(const ir_array *array, uint32_t rank, sk_type type) {
    ptrdiff_t strides[IR_AXES] = {0};
    for (uint32_t i = 0; i < rank; i++)
        strides[i] = array->stride[rank - 1 - i];
    return sk_stream_wrap_strided(type, extent_as_shape(array->extent, rank), strides, array->data);
}

static sk_status call(const compiled *code, launch *run, text *why) {
    const ir_kernel *kernel = run->kernel;
    sk_shape domain = extent_as_shape(run->domain, run->rank);
    void **arguments = ARENA_ARRAY(&run->memory, void *, kernel->param_count);
    disguise *streams = ARENA_ARRAY(&run->memory, disguise, kernel->param_count);
    for (uint32_t i = 0; i < ir_argument_count(kernel); i++) {
        const ir_param *param = &kernel->params[i];
        if (is_stream(param->role)) {
            streams[i].wrapped = wrap(&run->arrays[i], run->buffers[i].rank,
                                      code->built ? code->built->params[i].type : code->types[i]);
            arguments[i] = run->has_views ? disguise_put_on(&streams[i], param, run->dice)
                                          : streams[i].wrapped;
        } else {
            arguments[i] = param->role == IR_ROLE_DOMAIN ? &domain : run->arrays[i].data;
        }
    }
    sk_status status = code->built ? sk_launch(code->built, arguments) : code->call(arguments);
    if (status == SK_OK)
        status = sk_sync();
    for (uint32_t i = 0; i < ir_argument_count(kernel); i++) {
        disguise_take_off(&streams[i], &kernel->params[i], why);
        sk_stream_free(streams[i].wrapped);
    }
    return status;
}

/* ---- Comparing ---- */

static void print_axes(const char *label, const int64_t *axes) {
    printf(" %s (%" PRId64 ", %" PRId64 ", %" PRId64 ", %" PRId64 ")", label, axes[0], axes[1],
           axes[2], axes[3]);
}

static bool stop_at_first(void *why, const scalar_pair *pair) {
    compare_print_pair(why, pair);
    return false;
}

/* Elements may differ in their padding and their NaNs, so those that agree are made equal. What is
 * then left to differ lies between or around them. */
static bool same_array(const launch *got, const launch *wanted, uint32_t index, text *why) {
    const ir_param *param = &got->kernel->params[index];
    const ir_array *array = &got->arrays[index];
    if (!compare_arrays(param, array, &wanted->arrays[index], stop_at_first, why))
        return false;
    int64_t at[IR_AXES] = {0};
    for (int64_t left = ir_position_count(array->extent); left > 0; left--) {
        memcpy(ir_element_at(array, at), ir_element_at(&wanted->arrays[index], at),
               param->element->size);
        ir_next_position(at, array->extent);
    }
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    if (memcmp(got->buffers[index].mapping + page, wanted->buffers[index].mapping + page,
               got->buffers[index].mapped - 2 * page) == 0)
        return true;
    text_format(why, "bytes beside the elements of %s were written", param->name);
    return false;
}

static bool agrees(const compiled *code, launch *got, const launch *wanted,
                   const ir_outcome *outcome) {
    text why = {.owner = &got->memory};
    alarm(SECONDS_FOR_A_CALL);
    const sk_status status =
        code->server ? (sk_status)client_call(code->server, got) : call(code, got, &why);
    alarm(0);
    bool same = why.length == 0 &&
                compare_endings(status, code->server ? code->server->last.message : sk_last_error(),
                                outcome, &why);
    for (uint32_t i = 0; i < got->kernel->param_count && same; i++)
        same = !compare_is_defined(outcome->ending, got->kernel->params[i].role) ||
               same_array(got, wanted, i, &why);
    fputs(text_string(&why), stdout);
    return same;
}

static void describe(const launch *run, const char *target) {
    printf(CULPRIT_MARK "%s on %s, with a length of %" PRId64 ",", run->kernel->name, target,
           run->length);
    print_axes("domain", run->domain);
    for (uint32_t i = 0; i < run->kernel->param_count; i++)
        if (is_stream(run->kernel->params[i].role))
            print_axes(run->kernel->params[i].name, run->arrays[i].extent);
    puts(run->has_views ? "; x comes first; through views" : "; x comes first");
}

static int compare_launch(session *s, const ir_kernel *kernel, const compiled *code,
                          launch_kind kind) {
    launch wanted = launch_new(kernel, kind);
    ir_launch reference = {.arrays = wanted.arrays, .turn_limit = TURN_LIMIT};
    memcpy(reference.domain, wanted.domain, sizeof wanted.domain);
    const ir_outcome outcome = ir_interpret(kernel, &reference);
    int status = outcome.ending == IR_OUT_OF_TURNS ? COMPARE_UNUSABLE : COMPARE_SAME;
    if (status == COMPARE_UNUSABLE)
        printf("%s takes too long in the interpreter\n", kernel->name);
    for (char **target = s->targets; *target && status == COMPARE_SAME; target++) {
        launch got = launch_new(kernel, kind);
        snprintf(last_words, sizeof last_words, CULPRIT_MARK "%s on %s\n", kernel->name, *target);
        if (!s->server && sk_use_target(*target) != SK_OK) {
            puts(sk_last_error());
            status = COMPARE_UNUSABLE;
        } else if (!agrees(code, &got, &wanted, &outcome)) {
            describe(&got, *target);
            status = COMPARE_DIFFERENT;
        }
        launch_release(&got);
    }
    s->calls++;
    s->failing_calls += outcome.ending == IR_CHECK_FAILED;
    s->instances += outcome.ending == IR_FINISHED ? (uint64_t)ir_position_count(wanted.domain) : 0;
    launch_release(&wanted);
    return status;
}

static void *find(const session *s, const ir_kernel *kernel, const char *suffix) {
    char name[256];
    snprintf(name, sizeof name, "%s%s", kernel->name, suffix);
    return s->library ? dlsym(s->library, name) : NULL;
}

static int compare_kernel(session *s, const ir_kernel *kernel) {
    compiled code = {.types = find(s, kernel, TYPES_SUFFIX), .server = s->server};
    *(void **)&code.call = find(s, kernel, CALL_SUFFIX);
    code.built = s->jit ? program_kernel(s->jit, kernel->name) : NULL;
    if (s->library && (!code.types || !code.call)) {
        printf("the library lacks %s\n", kernel->name);
        return COMPARE_UNUSABLE;
    }
    int status = COMPARE_SAME;
    for (launch_kind kind = 0; kind < LAUNCH_KIND_COUNT && status == COMPARE_SAME; kind++)
        status = compare_launch(s, kernel, &code, kind);
    return status;
}

static void ignore_error(sk_status status, const char *message, void *context) {
    (void)status, (void)message, (void)context;
}

static program *build(const ir_module *module, char **targets, bool strict, text *messages) {
    generate_options options = {.math = strict ? MATH_STRICT : MATH_DEFAULT};
    settings_reader reader = {messages->owner, &(front_options){0}, &options, NULL, NULL};
    for (char **target = targets; *target; target++)
        settings_apply(&reader, SETTING_TARGET, *target);
    settings_finish(&reader);
    return program_build(module, &options, NULL, messages);
}

static int compare_module(session *s, const ir_module *module) {
    int status = COMPARE_SAME;
    for (uint32_t i = 0; i < module->kernel_count && status == COMPARE_SAME; i++)
        if (!strstr(module->kernels[i].name, STAGE_MARK))
            status = compare_kernel(s, &module->kernels[i]);
    if (s->jit && program_problem(s->jit)) {
        puts(program_problem(s->jit));
        return COMPARE_NOT_BUILT;
    }
    if (status == COMPARE_SAME)
        printf("%" PRIu64 " calls, of which %" PRIu64 " rightly fail; %" PRIu64 " instances\n",
               s->calls, s->failing_calls, s->instances);
    return status;
}

static int compare_file(session *s, const char *path, const char *library) {
    arena memory = {0};
    text messages = {.owner = &memory};
    front_result front = {0};
    int status = front_compile(&(front_options){.path = path}, &messages, &front)
                     ? COMPARE_SAME
                     : COMPARE_UNUSABLE;
    if (status == COMPARE_SAME && !s->library && !s->server) {
        s->jit = build(&front.module, s->targets, strcmp(library, JIT_STRICT) == 0, &messages);
        status = s->jit ? COMPARE_SAME : COMPARE_NOT_BUILT;
    }
    if (status == COMPARE_SAME)
        status = compare_module(s, &front.module);
    else
        fputs(text_string(&messages), stdout);
    program_free(s->jit);
    front_release(&front);
    arena_release(&memory);
    return status;
}

int main(int argc, char **argv) {
    if (argc < 4) {
        puts("usage: random_compare FILE.sk LIBRARY.so|jit|jit-strict TARGET...");
        return COMPARE_UNUSABLE;
    }
    const char *command = argc == 4 ? getenv(SERVER_VARIABLE) : NULL;
    const bool is_jit = strcmp(argv[2], JIT_LOOSE) == 0 || strcmp(argv[2], JIT_STRICT) == 0;
    client server = command ? client_open(command, argv[2], argv[3]) : (client){0};
    session s = {.server = command ? &server : NULL, .targets = argv + 3};
    if (!command && !is_jit && !(s.library = dlopen(argv[2], RTLD_NOW))) {
        puts(dlerror());
        return COMPARE_UNUSABLE;
    }
    signal(SIGSEGV, die);
    signal(SIGALRM, die);
    sk_set_error_handler(ignore_error, NULL);
    const int status = compare_file(&s, argv[1], argv[2]);
    if (command)
        client_close(&server);
    return status;
}
