/* random_kernels: compares random kernels on each target with the interpreter. See README.md. */
#define _DEFAULT_SOURCE
#include "compare.h"
#include "generate.h"
#include "jit/program.h"
#include "remote.h"
#include "shrink.h"
#include "trial.h"

#include <getopt.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <streamrt.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WRONG_USAGE = 2, SKIPPED = 77 };

typedef struct settings {
    arena *owner;
    trial base;
    uint64_t first;
    uint64_t count;
    uint64_t per_file;
    uint64_t spread; /* targets for each file; 0 for all */
    uint64_t jobs;
    const char *targets;
    const char *file;
    bool shrink;
    bool print;
} settings;

/* ---- One file ---- */

typedef struct search {
    trial *trial;
    verdict verdict;
} search;

static bool fails_alike(const char *source, void *state) {
    const search *wanted = state;
    arena memory = {0};
    const verdict got = trial_run(wanted->trial, source, &(text){.owner = &memory});
    arena_release(&memory);
    return got == wanted->verdict;
}

static void keep_one_target(trial *t, const char *source, verdict wanted) {
    for (uint32_t i = 0; i < t->target_count && t->target_count > 1; i++) {
        trial one = *t;
        one.targets[0] = t->targets[i];
        one.target_count = 1;
        if (fails_alike(source, &(search){&one, wanted}))
            *t = one;
    }
}

/* The prologue and the kernel that the log blames, if those fail alike; else the whole source. */
static const char *keep_culprit(const text *log, const char *source, search *wanted) {
    const char *mark = strstr(text_string(log), CULPRIT_MARK);
    const char *name = mark ? mark + strlen(CULPRIT_MARK) : "";
    const char *head =
        strstr(source, arena_format(log->owner, "void %.*s(", (int)strcspn(name, " "), name));
    const char *first = strstr(source, "\n\n");
    if (!head || !first || head < first)
        return source;
    const char *start = head;
    while (strncmp(start, "\n\n", 2) != 0)
        start--;
    const char *end = strstr(head, "\n\n");
    const char *alone = arena_format(log->owner, "%.*s%.*s", (int)(first - source), source,
                                     (int)(end ? (size_t)(end + 1 - start) : strlen(start)), start);
    return fails_alike(alone, wanted) ? alone : source;
}

static const char *options_of(arena *owner, const trial *t) {
    return arena_format(owner, "-targets=%s -schedule=%" PRIu64 "%s", trial_target_list(owner, t),
                        t->schedule_seed, t->strict ? "" : " -loose");
}

static void report(const settings *s, const trial *t, const char *name, const char *source,
                   const text *log) {
    const char *path = arena_format(s->owner, "%s/%s", t->folder, name);
    write_file(path, source);
    printf("%.4000sto repeat: random_kernels -file=%s %s %s\n", text_string(log), path,
           options_of(s->owner, t),
           t->compiler ? arena_format(s->owner, "-cc='%s'", t->compiler) : "-jit");
    fflush(stdout);
}

static bool check_source(const settings *s, trial t, const char *label, const char *source) {
    static const char *const verdicts[] = {"same",
                                           "FAILED, nothing to compare",
                                           "FAILED in streamcc",
                                           "FAILED in the C compiler",
                                           "FAILED with a crash",
                                           "FAILED, different"};
    const char *temporary = getenv("TMPDIR");
    t.folder = mkdtemp(arena_format(s->owner, "%s/random_XXXXXX", temporary ? temporary : "/tmp"));
    if (!t.folder) {
        perror("cannot make a temporary folder");
        return false;
    }
    text log = {.owner = s->owner};
    const verdict result = trial_run(&t, source, &log);
    printf("%s %s: %s: ", label, options_of(s->owner, &t), verdicts[result]);
    if (result == VERDICT_SAME) {
        fputs(text_string(&log), stdout);
        trial_clean(&t);
        return true;
    }
    report(s, &t, "failure.sk", source, &log);
    if (s->shrink && result != VERDICT_UNUSABLE) {
        source = keep_culprit(&log, source, &(search){&t, result});
        keep_one_target(&t, source, result);
        const char *small = shrink(s->owner, source, fails_alike, &(search){&t, result});
        trial_run(&t, small, &log);
        printf("%s shrink to:\n%s", label, small);
        report(s, &t, "small.sk", small, &log);
    }
    return false;
}

/* ---- Many files ---- */

/* Files take the targets in turn. Each target goes through every mode, whatever their number. */
static trial plan_file(const settings *s, uint64_t first) {
    const uint64_t file = first / s->per_file;
    const uint32_t present = s->base.target_count;
    const uint64_t turn = s->spread ? file / present + file % present : file;
    trial t = s->base;
    t.strict &= turn % 4 != 3;
    t.schedule_seed = turn % 3 == 1 ? first + 1 : 0;
    if (s->spread && s->spread < present) {
        t.target_count = (uint32_t)s->spread;
        for (uint32_t i = 0; i < t.target_count; i++)
            t.targets[i] = s->base.targets[(file + i) % present];
    }
    return t;
}

static bool check_kernels(const settings *s, uint64_t first, uint64_t end) {
    const trial t = plan_file(s, first);
    text source = {.owner = s->owner};
    text_put(&source, random_prologue);
    for (uint64_t seed = first; seed < end; seed++)
        random_kernel(&source, seed, !t.strict);
    if (s->print)
        return fputs(text_string(&source), stdout) >= 0;
    const char *label = arena_format(s->owner, "kernels %" PRIu64 " to %" PRIu64, first, end - 1);
    return check_source(s, t, label, text_string(&source));
}

static bool child_failed(void) {
    int status = 0;
    return wait(&status) < 0 || status != 0;
}

static bool check_all(const settings *s) {
    const uint64_t end = s->first + s->count;
    uint64_t running = 0;
    uint64_t files = 0;
    uint64_t failed = 0;
    for (uint64_t first = s->first; first < end; first += s->per_file, files++, running++) {
        for (; running >= s->jobs; running--)
            failed += child_failed();
        const pid_t child = fork();
        if (child == 0) {
            const bool same =
                check_kernels(s, first, end - first > s->per_file ? first + s->per_file : end);
            fflush(stdout);
            _exit(!same);
        }
    }
    for (; running > 0; running--)
        failed += child_failed();
    if (!s->print)
        printf("%" PRIu64 " kernels in %" PRIu64 " files, of which %" PRIu64 " failed\n", s->count,
               files, failed);
    return failed == 0;
}

/* ---- The command line ---- */

static bool read_number(const char *digits, uint64_t least, uint64_t *number) {
    char *end = NULL;
    *number = strtoull(digits, &end, 10);
    return *digits >= '0' && *digits <= '9' && !*end && *number >= least && *number <= INT64_MAX;
}

static bool read_option(settings *s, int letter) {
    switch (letter) {
    case 'n':
        return read_number(optarg, 1, &s->count);
    case 'f':
        return read_number(optarg, 0, &s->first);
    case 'p':
        return read_number(optarg, 1, &s->per_file);
    case 's':
        return read_number(optarg, 0, &s->spread);
    case 'j':
        return read_number(optarg, 1, &s->jobs);
    case 'S':
        return read_number(optarg, 0, &s->base.schedule_seed);
    case 't':
        return (s->targets = optarg);
    case 'c':
        return (s->base.compiler = optarg);
    case 'J':
        s->base.compiler = NULL;
        return true;
    case 'e':
        return setenv(SERVER_VARIABLE, optarg, 1) == 0;
    case 'F':
        return (s->file = optarg);
    default:
        s->base.strict &= letter != 'l';
        s->shrink &= letter != 'k';
        s->print |= letter == 'P';
        return letter != '?';
    }
}

static bool read_options(settings *s, int argc, char **argv) {
    static const struct option options[] = {
        {"count", 1, NULL, 'n'},   {"first", 1, NULL, 'f'}, {"per-file", 1, NULL, 'p'},
        {"spread", 1, NULL, 's'},  {"jobs", 1, NULL, 'j'},  {"schedule", 1, NULL, 'S'},
        {"targets", 1, NULL, 't'}, {"cc", 1, NULL, 'c'},    {"server", 1, NULL, 'e'},
        {"file", 1, NULL, 'F'},    {"loose", 0, NULL, 'l'}, {"no-shrink", 0, NULL, 'k'},
        {"print", 0, NULL, 'P'},   {"jit", 0, NULL, 'J'},   {0}};
    for (int letter = 0; (letter = getopt_long_only(argc, argv, "", options, NULL)) != -1;)
        if (!read_option(s, letter))
            return false;
    return optind == argc;
}

/* Gives 0, or the status to exit with. */
static int choose_targets(settings *s) {
    trial *t = &s->base;
    sk_target_info info;
    for (size_t i = 0; !s->targets && i < MAX_TARGETS && sk_describe_target(i, &info); i++)
        if (info.available)
            t->targets[t->target_count++] = info.name;
    char *list = s->targets ? arena_format(s->owner, "%s", s->targets) : NULL;
    for (const char *name = NULL; t->target_count < MAX_TARGETS && (name = strsep(&list, ","));) {
        size_t i = 0;
        bool known = false;
        while ((known = sk_describe_target(i++, &info)) && strcmp(info.name, name) != 0)
            continue;
        if (!known || !(info.available || getenv(SERVER_VARIABLE))) {
            printf("%s %s: %s\n", known ? "skipped" : "error in", name,
                   known ? info.detail : "there is no such target");
            return known ? SKIPPED : WRONG_USAGE;
        }
        t->targets[t->target_count++] = name;
    }
    return 0;
}

static int run(settings *s) {
    const int status = choose_targets(s);
    if (status != 0)
        return status;
    if (!s->base.compiler && program_obstacle()) {
        printf("skipped: %s\n", program_obstacle());
        return SKIPPED;
    }
    /* An odd number of threads, which do not spin. */
    setenv("OMP_NUM_THREADS", "3", 0);
    setenv("OMP_WAIT_POLICY", "passive", 0);
    /* PoCL would keep every random kernel, and compile it again for each size of group. */
    setenv("POCL_KERNEL_CACHE", "0", 0);
    setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0);
    if (!s->file)
        return !check_all(s);
    text source = {.owner = s->owner};
    read_file(s->file, &source);
    return !check_source(s, s->base, s->file, text_string(&source));
}

int main(int argc, char **argv) {
    arena memory = {0};
    char self[PATH_MAX];
    settings s = {&memory,      {.compiler = "cc -O2", .strict = true},
                  .count = 100, .per_file = 20,
                  .jobs = 1,    .shrink = true};
    if (!read_options(&s, argc, argv) || !realpath("/proc/self/exe", self)) {
        fputs("usage: random_kernels [-count=N] [-first=N] [-per-file=N] [-spread=N] [-jobs=N]\n"
              "                      [-targets=LIST] [-cc=COMMAND | -jit] [-no-shrink] [-print]\n"
              "                      [-loose] [-server=COMMAND]\n"
              "       random_kernels -file=FILE.sk [-schedule=N] [-loose] ...\n",
              stderr);
        return WRONG_USAGE;
    }
    s.base.home = dirname(self);
    const int status = run(&s);
    arena_release(&memory);
    return status;
}
