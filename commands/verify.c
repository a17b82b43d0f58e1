/* `streamcc verify`: each target against the interpreter. */
#include "commands.h"
#include "data/message.h"
#include "trial/build.h"
#include "trial/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "usage: streamcc verify FILE.sk [KERNEL...] [name=SOURCE...] [OPTION...]\n"
    "\n"
    "Runs each kernel and pipeline on every target of this machine, and compares the results with\n"
    "the interpreter's. Arguments that are not given are made up, in awkward shapes. The exit\n"
    "status is 1 if some result differs by more than rounding explains.\n"
    "\n"
    "  streamcc verify blur.sk\n"
    "  streamcc verify blur.sk blur image=photo.png radius=3 -target=avx2,cuda\n"
    "\n"
    "  -target=LIST   only these targets\n"
    "  -against=FILE  interpret the kernels of the same names in FILE, such as simpler versions\n";

#define INDENT "           "

typedef struct verifier {
    const request *asked;
    const ir_module *module;
    const ir_module *reference;
    target_list picked;
    uint32_t different;
    uint32_t untested; /* kernels */
    uint32_t doubted;
} verifier;

/* What one kernel has come to on one target. */
typedef struct finding {
    suite_verdict usual;
    suite_verdict strict;
    bool has_strict;
} finding;

static suite_verdict judge_build(const verifier *v, suite *calls, const ir_kernel *kernel,
                                 generate_options options, target_id id) {
    const build made = build_kernel(v->asked->owner, v->module, kernel, options, id);
    if (!made.code)
        return (suite_verdict){.total = {.kind = VERDICT_DIFFERENT, .reason = made.problem}};
    const suite_verdict found = suite_judge(calls, made.entry, options.math == MATH_STRICT);
    program_free(made.code);
    return found;
}

static bool differs(const suite_verdict *found) {
    return found->total.kind == VERDICT_DIFFERENT;
}

/* A GPU's best code is for launches that are too large to interpret, so it is also built to take
 * any. An OpenCL driver for a CPU takes long over that code, and seldom runs it. */
static suite_verdict judge_mode(const verifier *v, suite *calls, const ir_kernel *kernel,
                                generate_options options, target_id id) {
    const suite_verdict found = judge_build(v, calls, kernel, options, id);
    if (!targets[id].device || differs(&found) || options.math != v->asked->generate.math ||
        !(v->asked->targets_given || build_describe(TARGET_CUDA).available))
        return found;
    choices eager = *options.choices;
    eager.any_size = true;
    options.choices = &eager;
    const suite_verdict second = judge_build(v, calls, kernel, options, id);
    return differs(&second) ? second : found;
}

/* The same schedule under -strict leaves no room for rounding to hide a fault. */
static finding examine(const verifier *v, suite *calls, const ir_kernel *kernel, target_id id) {
    generate_options options = v->asked->generate;
    finding found = {.usual = judge_mode(v, calls, kernel, options, id)};
    found.has_strict = options.math != MATH_STRICT && v->reference == v->module &&
                       !differs(&found.usual) && found.usual.total.kind != VERDICT_OPEN;
    options.math = MATH_STRICT;
    if (found.has_strict)
        found.strict = judge_mode(v, calls, kernel, options, id);
    return found;
}

/* ---- The report ---- */

static void print_difference(const suite_verdict *found, const char *mode) {
    const verdict *total = &found->total;
    printf("%s%s: %s\n", found->line ? "DIFFERS" : "DOES NOT COMPILE", mode, total->reason);
    if (total->wrong)
        printf(INDENT "%zu of %zu results are wrong; largest error %.3g, at %s\n", total->wrong,
               total->compared, total->largest_error, total->largest_place);
    if (found->line)
        printf(INDENT "with %s\n", found->line);
}

static void print_agreement(const finding *found) {
    const verdict *total = &found->usual.total;
    if (total->kind == VERDICT_SAME)
        printf("ok: the same bits");
    else if (total->largest_error > 0)
        printf("ok: largest error %.3g, at %s", total->largest_error, total->largest_place);
    else
        printf("ok: the same values");
    const bool has_strict = found->has_strict && found->strict.total.kind != VERDICT_OPEN;
    puts(has_strict && total->kind != VERDICT_SAME ? "; the same bits under -strict" : "");
    if (total->unstable)
        printf(INDENT "%zu of %zu results are far off, but turn on a rounding or a collision\n",
               total->unstable, total->compared);
    if (found->usual.open)
        printf(INDENT "%u of the calls could not be compared: %s\n", found->usual.open_count,
               found->usual.open);
    if (found->has_strict && !has_strict)
        printf(INDENT "not tested under -strict: %s\n", found->strict.open);
}

/* The name comes first, in case the target crashes. */
static verdict_kind verify_on(const verifier *v, suite *calls, const ir_kernel *kernel,
                              target_id id, bool is_void) {
    printf("  %-8s ", targets[id].name);
    fflush(stdout);
    const finding found = examine(v, calls, kernel, id);
    if (differs(&found.usual))
        print_difference(&found.usual, "");
    else if (differs(&found.strict))
        print_difference(&found.strict, " under -strict");
    else if (found.usual.total.kind == VERDICT_OPEN)
        printf("NOT TESTED: %s\n", found.usual.open);
    else if (is_void)
        puts("agrees, which shows little");
    else
        print_agreement(&found);
    return differs(&found.strict) ? VERDICT_DIFFERENT : found.usual.total.kind;
}

static void verify_suite(verifier *v, suite *calls, const ir_kernel *kernel) {
    const char *why_void = suite_why_void(calls, v->asked->owner);
    printf("%s: %u call%s", kernel->name, calls->count, calls->count == 1 ? "" : "s");
    if (calls->failing_count)
        printf(", %u of which should fail", calls->failing_count);
    puts("");
    uint32_t kinds = 0;
    for (uint32_t i = 0; i < v->picked.count && calls->count > 0; i++)
        kinds |= 1U << verify_on(v, calls, kernel, v->picked.ids[i], why_void != NULL);
    text doubts = {.owner = v->asked->owner};
    if (why_void)
        text_format(&doubts, "  NOT TESTED: %s\n  Give it arguments that suit it.\n", why_void);
    else
        suite_print_doubts(calls, "  note: ", &doubts);
    fputs(text_string(&doubts), stdout);
    const bool is_untested = why_void || kinds == 1U << VERDICT_OPEN;
    if (kinds >> VERDICT_DIFFERENT & 1)
        v->different++;
    else if (is_untested)
        v->untested++;
    else
        v->doubted += doubts.length > 0 || (kinds >> VERDICT_OPEN & 1);
}

static void print_summary(const verifier *v, uint32_t count) {
    printf("%u of %u kernel%s agree%s", count - v->different - v->untested, count,
           count == 1 ? "" : "s", count == 1 ? "s" : "");
    if (v->doubted)
        printf(" (%u tested only in part)", v->doubted);
    if (v->different)
        printf("; %u DIFFER%s", v->different, v->different == 1 ? "S" : "");
    if (v->untested)
        printf("; %u NOT TESTED", v->untested);
    puts("");
}

/* ---- The reference ---- */

static bool same_param(const ir_param *a, const ir_param *b) {
    if (a->role != b->role || a->rank != b->rank || !a->element || !b->element)
        return a->role == b->role && !a->element && !b->element;
    bool same =
        a->element->size == b->element->size && a->element->field_count == b->element->field_count;
    for (uint32_t i = 0; same && i < a->element->field_count; i++)
        same = a->element->fields[i].kind == b->element->fields[i].kind;
    return same;
}

static const ir_kernel *find_reference(const verifier *v, const ir_kernel *kernel) {
    const ir_module *module = v->reference;
    for (const ir_kernel *k = module->kernels; k < module->kernels + module->kernel_count; k++) {
        bool same =
            strcmp(k->name, kernel->name) == 0 && ir_argument_count(k) == ir_argument_count(kernel);
        for (uint32_t i = 0; same && i < ir_argument_count(k); i++)
            same = same_param(&k->params[i], &kernel->params[i]);
        if (same)
            return k;
    }
    message_print("error", module->path, "it has no kernel '%s' with the same parameters",
                  kernel->name);
    return NULL;
}

static int verify_kernel(verifier *v, const ir_kernel *kernel) {
    const ir_kernel *reference = find_reference(v, kernel);
    if (!reference)
        return EXIT_USAGE;
    subject s;
    suite calls = {0};
    int status = subject_open(&s, v->asked, reference);
    status = status == EXIT_SUCCESS ? suite_make(&calls, &s) : status;
    if (status == EXIT_SUCCESS)
        verify_suite(v, &calls, kernel);
    suite_release(&calls);
    subject_close(&s);
    return status;
}

static int verify_all(verifier *v) {
    const ir_kernel **kernels = NULL;
    uint32_t count = 0;
    int status = subject_list(v->asked, v->module, &kernels, &count);
    if (status == EXIT_SUCCESS && !build_pick_targets(v->asked, ~0U, &v->picked))
        return EXIT_FAILURE;
    for (uint32_t i = 0; i < count && status == EXIT_SUCCESS; i++)
        status = verify_kernel(v, kernels[i]);
    if (status == EXIT_SUCCESS)
        print_summary(v, count);
    return status == EXIT_SUCCESS && v->different ? EXIT_FAILURE : status;
}

static int perform(const request *asked, ir_module *module) {
    verifier v = {.asked = asked, .module = module, .reference = module};
    front_options other = asked->front;
    other.path = request_option(asked, "against");
    if (!other.path)
        return verify_all(&v);
    text messages = {.owner = asked->owner};
    front_result front = {0};
    const bool ready = front_compile(&other, &messages, &front);
    fputs(text_string(&messages), stderr);
    v.reference = &front.module;
    const int status = ready ? verify_all(&v) : EXIT_FAILURE;
    front_release(&front);
    return status;
}

const command verify_command = {.name = "verify",
                                .help = help,
                                .options = (const command_option[]){{"against", true, NULL}, {0}},
                                .many_kernels = true,
                                .perform = perform};
