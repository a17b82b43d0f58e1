/* `streamcc tune`: searches for each kernel's schedule, and saves it beside the source. */
#include "commands.h"
#include "data/message.h"
#include "trial/build.h"
#include "trial/timer.h"
#include "tune/candidates.h"
#include "tune/progress.h"
#include "tune/save.h"
#include "tune/search.h"

#include <stdio.h>
#include <stdlib.h>

static const char help[] =
    "usage: streamcc tune FILE.sk [KERNEL...] [name=SOURCE...] [OPTION...]\n"
    "\n"
    "Tries other schedules than the compiler's own, checks the results of each, and saves the "
    "fastest\n"
    "in FILE.sk.tune, which later compiles use. A schedule must beat the default to be saved. "
    "Ctrl-C\n"
    "stops the search and keeps the best so far. Give arguments like those of your program; the "
    "rest\n"
    "are made up.\n"
    "\n"
    "  streamcc tune blur.sk blur radius=3 -shape=1080x1920 -time=30\n"
    "\n"
    "  -target=LIST   the targets to tune for (default: the best CPU level, and cuda if it is "
    "here)\n"
    "  -time=SECONDS  for the whole search (default: 10 for each kernel on each target)\n";

enum { USUAL_SECONDS = 10, EXIT_SIGNALLED = 128 };

typedef struct tuner {
    const request *asked;
    const ir_module *module;
    target_list picked;
    double deadline;
    uint32_t searches_left;
    bool has_saved;
} tuner;

static void print_result(arena *memory, const char *title, const search_result *found) {
    printf("%s: %s\n  ", title, found->arguments);
    if (found->is_faster)
        printf("%.2f times as fast, %s for %s, with %s\n", found->usual_seconds / found->seconds,
               timer_text(memory, found->seconds), timer_text(memory, found->usual_seconds),
               candidate_text(memory, &found->best));
    else
        printf("the default schedule stays, at %s\n", timer_text(memory, found->seconds));
    printf("  %u other schedule%s tried", found->tried, found->tried == 1 ? "" : "s");
    if (found->wrong)
        printf(", and %u set aside for other results", found->wrong);
    puts(found->is_complete ? "" : progress_signal() ? "; stopped" : "; more time may find more");
    fflush(stdout);
}

/* What one search leaves of its time goes to the others. */
static int tune_on(tuner *t, const subject *s, target_id id) {
    arena *memory = t->asked->owner;
    const double seconds = (t->deadline - timer_now()) / t->searches_left--;
    search_result found;
    const int status = search_run(s, t->module, id, seconds > 0 ? seconds : 1e-3, &found);
    if (status != EXIT_SUCCESS)
        return status;
    print_result(memory, arena_format(memory, "%s on %s", s->kernel->name, targets[id].name),
                 &found);
    if (found.keeps_saved || found.best.count == 0)
        return EXIT_SUCCESS;
    const char *remark = found.is_faster
                             ? arena_format(memory, "%s is %.2f times as fast", s->kernel->name,
                                            found.usual_seconds / found.seconds)
                             : "nothing was faster";
    t->has_saved = save_schedule(t->asked, s->kernel, &found.best, remark);
    return t->has_saved ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int tune_kernel(tuner *t, const ir_kernel *kernel) {
    subject s;
    int status = subject_open(&s, t->asked, kernel);
    for (uint32_t i = 0; i < t->picked.count && status == EXIT_SUCCESS && !progress_signal(); i++)
        status = tune_on(t, &s, t->picked.ids[i]);
    subject_close(&s);
    return status;
}

/* A program that has several levels of SIMD runs only the best. */
static void keep_best_level(target_list *picked) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < picked->count; i++)
        if (i + 1 == picked->count || targets[picked->ids[i + 1]].device)
            picked->ids[kept++] = picked->ids[i];
    picked->count = kept;
}

/* A pipeline starts from what has been saved for the kernels that it calls. */
static void reload(request *own) {
    text repeated_warnings = {.owner = own->owner};
    own->tuning = tuning_file_read(own->owner, own->front.path);
    own->generate.choices =
        tuning_select(&own->tuning, own->compiled, ~0U, own->generate.math, &repeated_warnings);
}

static int tune_all(tuner *t, const ir_kernel **kernels, uint32_t count) {
    request own = *t->asked;
    int status = EXIT_SUCCESS;
    t->asked = &own;
    progress_catch_signals();
    for (uint32_t i = 0; i < count && status != EXIT_USAGE && !progress_signal(); i++) {
        t->searches_left = (count - i) * t->picked.count;
        const int last = tune_kernel(t, kernels[i]);
        status = last == EXIT_SUCCESS ? status : last;
        if (!own.untuned)
            reload(&own);
    }
    if (t->has_saved)
        printf("Saved in %s.tune\n", own.front.path);
    t->asked = NULL;
    return progress_signal() ? EXIT_SIGNALLED + progress_signal() : status;
}

static int perform(const request *asked, ir_module *module) {
    tuner t = {.asked = asked, .module = module};
    const ir_kernel **kernels = NULL;
    uint32_t count = 0;
    const double seconds = build_seconds(asked, "time", USUAL_SECONDS);
    const int status = seconds > 0 ? subject_list(asked, module, &kernels, &count) : EXIT_USAGE;
    if (status != EXIT_SUCCESS)
        return status;
    if (!build_pick_targets(asked, TARGET_CPU_SET | 1U << TARGET_CUDA, &t.picked) ||
        !save_is_possible(asked))
        return EXIT_FAILURE;
    if (!asked->targets_given)
        keep_best_level(&t.picked);
    t.deadline =
        timer_now() + seconds * (request_option(asked, "time") ? 1 : count * t.picked.count);
    return tune_all(&t, kernels, count);
}

const command tune_command = {.name = "tune",
                              .help = help,
                              .options = (const command_option[]){{"time", true, NULL}, {0}},
                              .many_kernels = true,
                              .perform = perform};
