/* `streamcc bench`: each kernel's time on each target, beside what the machine can do at most. */
#include "bench/ceilings.h"
#include "bench/report.h"
#include "commands.h"
#include "data/message.h"
#include "driver/outputs.h"
#include "trial/execute.h"
#include "trial/sizing.h"
#include "trial/timer.h"

#include <stdio.h>
#include <stdlib.h>

static const char help[] =
    "usage: streamcc bench FILE.sk [KERNEL...] [name=SOURCE...] [OPTION...]\n"
    "\n"
    "Times each kernel on every target of this machine but scalar, with its data in place. It "
    "prints\n"
    "the median time, its spread, GB/s, GFLOP/s, and the share of the ceiling that limits the "
    "kernel.\n"
    "Arguments that are not given are made up, in a size that is worth timing.\n"
    "\n"
    "  streamcc bench blur.sk blur radius=3 -shape=2048x2048 -plot=blur.svg\n"
    "\n"
    "  -target=LIST   only these targets\n"
    "  -time=SECONDS  for each kernel on each target (default: 0.3)\n"
    "  -json          print JSON in place of the table\n"
    "  -plot[=FILE]   also draw a roofline (default: roofline.svg)\n";

#define USUAL_SECONDS 0.3
#define WIDE_SPREAD 0.25
#define CEILING_SHARE 0.1 /* of that time, for each of a ceiling's kernels */

typedef struct bencher {
    const request *asked;
    const ir_module *module;
    target_list picked;
    double seconds;
    gauge ceilings;
    report all;
} bencher;

/* The call that the targets of one scale share. */
typedef struct shared_call {
    trial call;
    double scale;
} shared_call;

static bool has_used_tuning(const choices *tuned) {
    for (uint32_t i = 0; i < tuned->count; i++)
        if (tuned->sets[i].given & tuned->sets[i].offered)
            return true;
    return false;
}

static void take_times(const bencher *b, trial *call, const build *made, measurement *m) {
    const sk_kernel *code = made->entry;
    timer clock;
    samples times = {0};
    if (timer_open(&clock, &call->inputs, code) == SK_OK)
        timer_repeat(&clock, code, b->seconds, &times);
    const char *problem = clock.status ? sk_last_error() : program_problem(made->code);
    m->problem = problem ? arena_format(b->asked->owner, "%s", problem) : NULL;
    timer_close(&clock);
    if (m->problem)
        return;
    m->seconds = samples_quantile(&times, 0.5);
    m->least_seconds = samples_quantile(&times, 0);
    m->spread = (samples_quantile(&times, 0.75) - samples_quantile(&times, 0.25)) / m->seconds;
    m->samples = times.count;
}

static void take_ceilings(bencher *b, measurement *m) {
    if (m->work.float_operations > 0 || m->work.double_operations == 0)
        m->float_ceiling = gauge_operations(&b->ceilings, m->target, false);
    if (m->work.double_operations > 0)
        m->double_ceiling = gauge_operations(&b->ceilings, m->target, true);
    m->byte_ceiling = gauge_bytes(&b->ceilings, m->target, &m->work);
}

static void add_row(bencher *b, trial *call, const build *made, measurement m) {
    arena *memory = b->asked->owner;
    m.device = build_describe(m.target).detail;
    m.arguments = arena_format(memory, "%s", call->line);
    m.is_counted = sizing_is_counted(call);
    m.work = call->found.work;
    if (!m.is_counted)
        m.work.float_operations = m.work.double_operations = 0;
    take_times(b, call, made, &m);
    if (!m.problem)
        take_ceilings(b, &m);
    ARENA_PUSH(memory, b->all.rows, b->all.count, m);
}

static int measure(bencher *b, const subject *s, target_id id, shared_call *shared) {
    generate_options options = b->asked->generate;
    for (uint32_t i = 0; i < options.choices->count; i++)
        options.choices->sets[i].offered = 0;
    const build made = build_kernel(b->asked->owner, b->module, s->kernel, options, id);
    if (!made.code) {
        fprintf(stderr, "%s\n", made.problem);
        return EXIT_FAILURE;
    }
    const int muted = execute_mute(s->uses.prints);
    int status = EXIT_SUCCESS;
    if (shared->scale != sizing_scale(id)) {
        trial_release(&shared->call);
        shared->scale = sizing_scale(id);
        status = sizing_make(&shared->call, s, made.code, shared->scale);
    }
    if (status == EXIT_SUCCESS)
        add_row(b, &shared->call, &made,
                (measurement){.kernel = s->kernel->name,
                              .target = id,
                              .is_tuned = has_used_tuning(options.choices)});
    execute_unmute(muted);
    program_free(made.code);
    return status;
}

static void print_last_row(const bencher *b) {
    const measurement *last = &b->all.rows[b->all.count - 1];
    text row = {.owner = b->asked->owner};
    report_row(&row, last, b->all.count > 1 ? last - 1 : NULL);
    fputs(text_string(&row), stdout);
    fflush(stdout);
}

static int bench_kernel(bencher *b, const ir_kernel *kernel) {
    subject s;
    shared_call shared = {0};
    int status = subject_open(&s, b->asked, kernel);
    for (uint32_t i = 0; i < b->picked.count && status == EXIT_SUCCESS; i++) {
        status = measure(b, &s, b->picked.ids[i], &shared);
        if (status == EXIT_SUCCESS && !request_option(b->asked, "json"))
            print_last_row(b);
    }
    trial_release(&shared.call);
    subject_close(&s);
    return status;
}

static bool write_plot(const bencher *b, const char *path) {
    outputs files = {.owner = b->asked->owner};
    text picture = {.owner = files.owner};
    report_plot(&picture, &b->all);
    outputs_add_input(&files, b->asked->front.path);
    outputs_add(&files, path, picture);
    const char *problem = outputs_write(&files);
    if (!problem && !request_option(b->asked, "json"))
        printf("The roofline is in %s\n", path);
    return !problem || MESSAGE_ERROR(NULL, "%s", problem);
}

static bool finish(const bencher *b) {
    text json = {.owner = b->asked->owner};
    if (request_option(b->asked, "json"))
        report_json(&json, &b->all);
    fputs(text_string(&json), stdout);
    const char *path = request_option(b->asked, "plot");
    bool is_sound = !path || b->all.count == 0 || write_plot(b, *path ? path : "roofline.svg");
    bool is_noisy = false;
    for (uint32_t i = 0; i < b->all.count; i++) {
        is_sound &= !b->all.rows[i].problem;
        is_noisy |= b->all.rows[i].spread > WIDE_SPREAD;
    }
    if (is_noisy)
        MESSAGE_WARNING(NULL, "the times vary widely; is something else running?");
    return is_sound;
}

/* A kernel that cannot be timed does not keep the others from it. */
static int bench_all(bencher *b, const ir_kernel **kernels, uint32_t count) {
    int status = EXIT_SUCCESS;
    for (uint32_t i = 0; i < count && status != EXIT_USAGE; i++) {
        const int own = bench_kernel(b, kernels[i]);
        status = own == EXIT_SUCCESS ? status : own;
    }
    return status == EXIT_USAGE || finish(b) ? status : EXIT_FAILURE;
}

static int perform(const request *asked, ir_module *module) {
    bencher b = {.asked = asked,
                 .module = module,
                 .seconds = build_seconds(asked, "time", USUAL_SECONDS),
                 .all.path = asked->front.path};
    const ir_kernel **kernels = NULL;
    uint32_t count = 0;
    int status = b.seconds > 0 ? subject_list(asked, module, &kernels, &count) : EXIT_USAGE;
    if (status != EXIT_SUCCESS)
        return status;
    const bool is_ready =
        gauge_open(&b.ceilings, b.seconds * CEILING_SHARE) &&
        build_pick_targets(asked, ~(1U << TARGET_SCALAR) | TARGET_CPU_SET, &b.picked);
    status = is_ready ? bench_all(&b, kernels, count) : EXIT_FAILURE;
    gauge_close(&b.ceilings);
    return status;
}

const command bench_command = {.name = "bench",
                               .help = help,
                               .options = (const command_option[]){{"time", true, NULL},
                                                                   {"json", false, NULL},
                                                                   {"plot", true, ".svg"},
                                                                   {0}},
                               .many_kernels = true,
                               .perform = perform};
