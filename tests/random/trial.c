/* Runs the programs of one trial. Their paths are relative to this one's, so that the source and
 * build folders can be copied to another machine together. */
#define _DEFAULT_SOURCE
#include "trial.h"

#include "compare.h"
#include "emit/header.h"
#include "lower/front.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* ---- Files and processes ---- */

_Noreturn static void give_up(const char *what) {
    perror(what);
    exit(2);
}

void write_file(const char *path, const char *contents) {
    FILE *file = fopen(path, "w");
    if (!file || fputs(contents, file) < 0 || fclose(file) != 0)
        give_up(path);
}

void read_file(const char *path, text *contents) {
    FILE *file = fopen(path, "r");
    if (!file)
        give_up(path);
    char block[4096];
    for (size_t count = 0; (count = fread(block, 1, sizeof block, file)) > 0;)
        text_append(contents, block, count);
    fclose(file);
}

typedef struct command {
    arena *owner;
    const trial *trial;
    char **words;
    uint32_t count;
} command;

__attribute__((format(printf, 2, 3))) static void add(command *c, const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *word = arena_vformat(c->owner, format, args);
    va_end(args);
    ARENA_PUSH(c->owner, c->words, c->count, word);
}

/* Gives the exit status, or -1 after a signal, and replaces the log with what was printed. */
static int run(command *c, text *log) {
    const char *path = arena_format(c->owner, "%s/log", c->trial->folder);
    ARENA_PUSH(c->owner, c->words, c->count, NULL);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, path, O_WRONLY | O_CREAT | O_TRUNC,
                                     0600);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    pid_t child = 0;
    int status = 0;
    errno = posix_spawnp(&child, c->words[0], &actions, NULL, c->words, environ);
    if (errno != 0 || waitpid(child, &status, 0) < 0)
        give_up(c->words[0]);
    posix_spawn_file_actions_destroy(&actions);
    *log = (text){.owner = log->owner};
    read_file(path, log);
    if (WIFSIGNALED(status))
        text_format(log, "%s: %s\n", c->words[0], strsignal(WTERMSIG(status)));
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

/* ---- The steps ---- */

static void put_caller(text *out, const ir_kernel *kernel) {
    text types = {.owner = out->owner};
    text_format(out, "sk_status %s" CALL_SUFFIX "(void *const *arguments) {\n    return %s(",
                kernel->name, kernel->name);
    for (uint32_t i = 0; i < ir_argument_count(kernel); i++) {
        const ir_element *element = kernel->params[i].element;
        text_put(out, i ? ", " : "");
        if (!element)
            text_put(out, "*(sk_shape *)");
        else if (kernel->params[i].role == IR_ROLE_VALUE)
            text_format(out, "*(%s *)", header_c_type(out->owner, element));
        text_format(out, "arguments[%u]", i);
        text_format(&types, "%s, ", element ? header_type_constant(out->owner, element) : "0");
    }
    text_format(out, ");\n}\nconst sk_type %s" TYPES_SUFFIX "[] = {%s};\n", kernel->name,
                text_string(&types));
}

static bool write_sources(arena *owner, const trial *t, const char *source, text *log) {
    const char *path = arena_format(owner, "%s/kernels.sk", t->folder);
    write_file(path, source);
    front_result front = {0};
    const bool valid = front_compile(&(front_options){.path = path}, log, &front);
    text callers = {.owner = owner};
    text_put(&callers, "#include \"kernels.sk.c\"\n");
    for (uint32_t i = 0; i < front.module.kernel_count; i++)
        put_caller(&callers, &front.module.kernels[i]);
    write_file(arena_format(owner, "%s/callers.c", t->folder), text_string(&callers));
    const bool usable = valid && front.module.kernel_count > 0;
    front_release(&front);
    return usable;
}

const char *trial_target_list(arena *owner, const trial *t) {
    text list = {.owner = owner};
    for (uint32_t i = 0; i < t->target_count; i++)
        text_format(&list, "%s%s", i ? "," : "", t->targets[i]);
    return text_string(&list);
}

static bool run_streamcc(command c, text *log) {
    const trial *t = c.trial;
    add(&c, "%s/" STREAMCC_PATH, t->home);
    add(&c, "%s/kernels.sk", t->folder);
    add(&c, "-o");
    add(&c, "%s", t->folder);
    add(&c, "-target=%s", trial_target_list(c.owner, t));
    if (t->strict)
        add(&c, "-strict");
    return run(&c, log) == 0;
}

/* The library finds the runtime in the process that loads it. */
static bool run_cc(command c, text *log) {
    const trial *t = c.trial;
    char *words = arena_format(c.owner, "%s -shared -fPIC -o", t->compiler);
    for (const char *word = NULL; (word = strsep(&words, " "));)
        if (*word)
            add(&c, "%s", word);
    add(&c, "%s/kernels.so", t->folder);
    add(&c, "%s/callers.c", t->folder);
    add(&c, "-I%s/" INCLUDE_PATH, t->home);
    return run(&c, log) == 0;
}

static verdict run_comparison(command c, text *log) {
    const trial *t = c.trial;
    add(&c, "%s/random_compare", t->home);
    add(&c, "%s/kernels.sk", t->folder);
    if (t->compiler)
        add(&c, "%s/kernels.so", t->folder);
    else
        add(&c, "%s", t->strict ? JIT_STRICT : JIT_LOOSE);
    for (uint32_t i = 0; i < t->target_count; i++)
        add(&c, "%s", t->targets[i]);
    switch (run(&c, log)) {
    case COMPARE_SAME:
        return VERDICT_SAME;
    case COMPARE_DIFFERENT:
        return VERDICT_DIFFERENT;
    case COMPARE_UNUSABLE:
        return VERDICT_UNUSABLE;
    case COMPARE_NOT_BUILT:
        return VERDICT_STREAMCC_FAILED;
    default:
        return VERDICT_CRASHED;
    }
}

verdict trial_run(const trial *t, const char *source, text *log) {
    arena memory = {0};
    const command empty = {.owner = &memory, .trial = t};
    setenv("STREAMCC_VERIFY", "1", 1);
    setenv("STREAMCC_SCHEDULE_SEED", arena_format(&memory, "%" PRIu64, t->schedule_seed), 1);
    const verdict result = !write_sources(&memory, t, source, log) ? VERDICT_UNUSABLE
                           : !t->compiler                          ? run_comparison(empty, log)
                           : !run_streamcc(empty, log)             ? VERDICT_STREAMCC_FAILED
                           : !run_cc(empty, log)                   ? VERDICT_CC_FAILED
                                                                   : run_comparison(empty, log);
    arena_release(&memory);
    return result;
}

void trial_clean(const trial *t) {
    static const char *const names[] = {"kernels.sk",    "kernels.sk.c",  "kernels.sk.h",
                                        "kernels.sk.cl", "kernels.sk.cu", "kernels.sk.spu.c",
                                        "kernels.so",    "callers.c",     "log"};
    arena memory = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        unlink(arena_format(&memory, "%s/%s", t->folder, names[i]));
    rmdir(t->folder);
    arena_release(&memory);
}
