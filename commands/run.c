/* `streamcc run`: one call of a kernel, from the command line. */
#include "binding/call.h"
#include "binding/results.h"
#include "commands.h"
#include "data/message.h"
#include "jit/program.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "usage: streamcc run FILE.sk [KERNEL] [name=SOURCE...] [OPTION...]\n"
    "\n"
    "Compiles a kernel or a pipeline, and calls it once. For example:\n"
    "  streamcc run saxpy.sk a=2 x=ramp@8 y=1\n"
    "  streamcc run unsharp.sk unsharp amount=1.5 image=photo.png result=sharp.png\n"
    "\n"
    "An output is printed, or goes to the file that it is given: r=r.npy, .csv, .png or .mtx.\n"
    "r=r.png:auto scales an image to its values. r=@4x1 gives an output a shape of its own.\n"
    "\n"
    "  -o name=FILE   save an inout parameter, whose own file is only read\n"
    "  -all           print every element, not only the ends of long dimensions\n"
    "  -target=T      one of those that 'streamcc targets' lists (default: cpu)\n";

/* Failures are printed later, since a vout stream that was too short may be none. */
static void keep_quiet(sk_status status, const char *message, void *context) {
    (void)status;
    (void)message;
    (void)context;
}

/* The runtime's message starts with the name of its function. */
static bool use_target(const char *name) {
    return sk_use_target(name) == SK_OK ||
           MESSAGE_ERROR(NULL, "%s", sk_last_error() + strlen("sk_use_target: "));
}

/* SK_TARGET stands for -target. A single target must be there, or the runtime says why not. */
static bool choose_targets(const request *asked, generate_options *settings) {
    const char *named = asked->targets_given ? NULL : getenv("SK_TARGET");
    for (uint32_t id = 0; id < TARGET_COUNT; id++) {
        if (named && strcmp(named, targets[id].name) == 0)
            settings->targets = 1U << id;
        if (settings->targets == 1U << id)
            return use_target(targets[id].name);
    }
    if (asked->targets_given)
        sk_use_target(NULL);
    settings->targets = sk_narrow_targets(settings->targets);
    return true;
}

static sk_status launch(arguments *bound, const sk_kernel *kernel) {
    call self;
    sk_status status = call_open(&self, bound, kernel, false);
    if (status == SK_OK)
        status = sk_launch(kernel, self.args);
    const sk_status late = call_close(&self);
    return status == SK_OK ? late : status;
}

/* The user may have given only some of the shapes. */
static void report_failure(const arguments *bound, sk_status status) {
    text shapes = {.owner = bound->owner};
    for (const argument *item = bound->items; item < bound->items + bound->count; item++)
        if (argument_is_stream(item->param) && item->param->role != IR_ROLE_VOUT)
            text_format(&shapes, "%s%s@%s", shapes.length ? " " : "", item->param->name,
                        shape_text(bound->owner, item->contents.shape));
    fflush(stdout);
    message_print("error", NULL, "%s", sk_last_error());
    if (shapes.length && (status == SK_ERROR_RANGE || status == SK_ERROR_ASSERT))
        message_print("note", NULL, "the shapes were %s", text_string(&shapes));
}

/* ---- Pushes. If they do not fit, the kernel runs again, from the same start. ---- */

static bool keep_starts(const arguments *bound, array *starts) {
    for (uint32_t i = 0; i < bound->count; i++) {
        const ir_role role = bound->items[i].param->role;
        if ((role == IR_ROLE_INOUT || role == IR_ROLE_SCATTER) &&
            !array_copy(&starts[i], &bound->items[i].contents))
            return false;
    }
    return true;
}

/* False if no stream was too short, unless the user chose its shape. */
static bool make_room(arguments *bound, array *starts) {
    bool grew = false;
    for (uint32_t i = 0; i < bound->count; i++) {
        argument *item = &bound->items[i];
        if (starts[i].data)
            memcpy(item->contents.data, starts[i].data, array_bytes(&starts[i]));
        if (item->param->role != IR_ROLE_VOUT || item->given.shape.rank)
            continue;
        const size_t count = *(const size_t *)item[1].contents.data;
        if (count <= shape_count(item->contents.shape))
            continue;
        if (!array_allocate(&item->contents, sk_shape1(count)))
            return false;
        grew = true;
    }
    return grew;
}

static bool call_kernel(arguments *bound, const sk_kernel *kernel) {
    array *starts = ARENA_ARRAY(bound->owner, array, bound->count);
    const bool pushes = !bound->kernel->pipeline && ir_kernel_pushes(bound->kernel);
    const bool ready = !pushes || keep_starts(bound, starts);
    sk_status status = ready ? launch(bound, kernel) : SK_OK;
    if (status == SK_ERROR_SHAPE && pushes && make_room(bound, starts))
        status = launch(bound, kernel);
    for (uint32_t i = 0; i < bound->count; i++)
        array_release(&starts[i]);
    if (status != SK_OK)
        report_failure(bound, status);
    return ready && status == SK_OK;
}

static bool build_and_call(const request *asked, const ir_module *module, arguments *bound) {
    generate_options settings = asked->generate;
    text messages = {.owner = asked->owner};
    sk_set_error_handler(keep_quiet, NULL);
    if (!choose_targets(asked, &settings))
        return false;
    program *built = program_build(module, &settings, bound->kernel->name, &messages);
    fputs(text_string(&messages), stderr);
    bool done = built && call_kernel(bound, program_kernel(built, bound->kernel->name));
    if (built && program_problem(built))
        done = MESSAGE_ERROR(module->path, "%s", program_problem(built));
    program_free(built);
    return done;
}

static int perform(const request *asked, ir_module *module) {
    const ir_kernel *kernel =
        request_find_kernel(asked, module, asked->kernel_count ? asked->kernels[0] : NULL);
    if (!kernel)
        return EXIT_USAGE;
    arguments bound;
    int status = arguments_bind(asked, kernel, &bound);
    const source *files = status == EXIT_SUCCESS ? results_plan(asked, &bound, &status) : NULL;
    if (files && !(build_and_call(asked, module, &bound) &&
                   results_deliver(&bound, files, request_option(asked, "all") != NULL)))
        status = EXIT_FAILURE;
    arguments_release(&bound);
    return status;
}

static const command_option own_options[] = {{"o", true, NULL}, {"all", false, NULL}, {0}};

const command run_command = {"run", help, own_options, false, perform};
