/* Remarks that are read off the code which the shared passes leave. */
#include "passes/explain.h"
#include "passes/ordered.h"

#include <string.h>

typedef struct observer {
    const plan *shared;
    const variant_job *j; /* null for what holds on all targets */
    const depend_set *sets;
    uint64_t seen; /* what the walk under way adds */
    explain_notes notes;
} observer;

/* ---- Values ---- */

static bool is_set_on(const ir_place *place, const char *name, size_t length) {
    for (const char *at = remarks_find_word(place, place->text, name, length); at;
         at = remarks_find_word(place, at + 1, name, length)) {
        const char *after = at + length + strspn(at + length, " \t");
        if (after[0] == '=' && after[1] != '=')
            return true;
    }
    return false;
}

/* A node's name as its line has it, with p.x for p_x; null if that line does not set it. */
static const char *as_written(const ir_node *node, arena *memory) {
    const size_t length = strlen(node->name);
    if (is_set_on(node->place, node->name, length))
        return node->name;
    const char *last = strrchr(node->name, '_');
    if (!last || last == node->name ||
        !is_set_on(node->place, node->name, (size_t)(last - node->name)))
        return NULL;
    return arena_format(memory, "%.*s.%s", (int)(last - node->name), node->name, last + 1);
}

static void note_value(const ir_node *node, void *state) {
    observer *o = state;
    const ir_kernel *kernel = o->shared->kernel;
    if (node->op == IR_INPUT && node->detail.kind == IR_INPUT_VALUE)
        explain_note_add(&o->notes, kernel->place, kernel->params[node->detail.param].name, 0);
    if (node->op == IR_LOCAL && node->name && remarks_at(node->place)) {
        const char *array = explain_local_name(node);
        remarks_say(node->place, REMARK_LOCAL, array,
                    "a subscript is not a constant, so it stays an array, one for each instance");
        remarks_say(node->place, REMARK_HINT, array,
                    "an array can live in registers if only constants and the counters of short "
                    "loops subscript it, or if it has at most 16 scalars and data do");
    }
    const char *name = node->name && node->place ? as_written(node, &o->notes.memory) : NULL;
    if (name)
        explain_note_add(&o->notes, node->place, name, o->sets[node->id] & DEPEND_AXES);
}

static void say_value(explain_note note, const void *unused) {
    (void)unused;
    if (!(note.seen & DEPEND_X))
        remarks_say(note.place, REMARK_UNIFORM, note.name, "the same %s",
                    note.seen ? "along a row of instances" : "in all instances");
}

static void say_collisions(const plan *shared) {
    const ir_kernel *kernel = shared->kernel;
    const scatter_plan *scatters = &shared->scatters;
    remarks_enter(kernel, scatters->needs_care_on_cpu ? UINT32_MAX : EXPLAIN_DEVICES);
    for (uint32_t i = 0; i < kernel->param_count; i++)
        if (scatters->arrays[i].claims || scatters->arrays[i].in_order)
            remarks_say(kernel->place, REMARK_SCATTER, kernel->params[i].name,
                        "it matters here which instances collide, so the kernel runs in several "
                        "passes%s",
                        scatters->arrays[i].apart ? ", unless the launch shows that none do" : "");
}

void explain_plan(const plan *shared) {
    if (!remarks_enter(shared->kernel, UINT32_MAX))
        return;
    observer o = {.shared = shared};
    o.sets = depend_analyse(shared->general, &o.notes.memory);
    ir_walk(shared->general->body, note_value, &o);
    explain_notes_end(&o.notes, say_value, NULL);
    say_collisions(shared);
    remarks_leave(shared->kernel);
}

/* ---- Checks and modes ---- */

/* Where one is found, and above those bits, what it is. */
enum { AT_LAUNCH = 1 << 0, IN_GENERAL = 1 << 1, IN_FIRST = 1 << 2, BEFORE_LOOP = 1 << 3 };
enum { IS_SUBSCRIPT = 1 << 4, IS_ASSERT = 1 << 5 };

static void note_check(const ir_node *node, void *state) {
    observer *o = state;
    if (node->op != IR_SUBSCRIPT && node->op != IR_ASSERT && node->op != IR_FAIL)
        return;
    const ir_site *site = &o->shared->kernel->sites[node->site];
    const uint64_t where = node->op == IR_FAIL && o->seen == IN_FIRST ? BEFORE_LOOP : o->seen;
    const bool is_subscript = site->kind == IR_SITE_SUBSCRIPT;
    explain_note_add(&o->notes, site->place, is_subscript ? site->text : NULL,
                     where | (is_subscript                   ? IS_SUBSCRIPT
                              : site->kind == IR_SITE_ASSERT ? IS_ASSERT
                                                             : 0));
}

static const char *words_for_check(uint64_t seen, bool has_interior) {
    if (!(seen & (IS_SUBSCRIPT | IS_ASSERT)))
        return seen & IN_FIRST ? "-check adds a test here, in every instance" : NULL;
    if (seen & IS_ASSERT)
        return seen & IN_FIRST ? "the assertion is tested in every instance"
               : seen & AT_LAUNCH && !(seen & IN_GENERAL)
                   ? "shapes and scalars decide the assertion, so it is tested once, at launch"
                   : NULL;
    if (seen & IN_FIRST)
        return has_interior ? "the subscript's range is not known at launch, so each is checked"
                            : "each subscript is checked";
    return seen & BEFORE_LOOP ? "the subscripts are checked before the loop, and not in it"
           : seen & IN_GENERAL
               ? "the subscript's range is known at launch, so the interior has no check"
               : "the subscript is known to be inside here, so it needs no check";
}

static void say_check(explain_note note, const void *has_interior) {
    const char *words = words_for_check(note.seen, *(const bool *)has_interior);
    if (words)
        remarks_say(note.place, REMARK_CHECK, note.name, "%s", words);
}

static void note_mode(const ir_node *node, void *state) {
    observer *o = state;
    const ir_node *extent =
        node->op == IR_BOUNDARY || (node->op == IR_INSIDE && !ir_is_const(node->operands[0]))
            ? node->operands[1]
            : NULL;
    extent = extent && extent->op == IR_CONVERT ? extent->operands[0] : extent;
    if (extent && extent->op == IR_INPUT && extent->detail.kind == IR_INPUT_EXTENT)
        explain_note_add(&o->notes, node->place, explain_array_name(o->shared->kernel, extent),
                         o->seen);
}

static void say_mode(explain_note note, const void *unused) {
    (void)unused;
    remarks_say(note.place, REMARK_BORDER, note.name, "%s",
                note.seen & IN_FIRST
                    ? "the mode is applied to each subscript"
                    : "the mode is applied only near the edges, not in the interior");
}

static void walk(observer *o, const ir_function *code,
                 void (*note)(const ir_node *node, void *state), uint64_t seen) {
    o->seen = seen;
    if (code)
        ir_walk(code->body, note, o);
}

/* ---- Calls and effects ---- */

static const char *words_for_update(const variant_job *j) {
    if (j->id == TARGET_SPU)
        return "updates are combined in the local store, and the PPE applies them in batches";
    if (!j->machine->device)
        return "updates go to a queue, and from there to a copy for each thread if the array is "
               "small";
    for (uint32_t i = 0; i < j->count; i++)
        if (j->variants[i].entry.layout == DEVICE_TILES && j->variants[i].entry.accepts)
            return "a group makes its updates in shared memory if the array fits, and else they "
                   "are atomic";
    return "updates are atomic";
}

static void say_push(const variant_job *j, const ir_node *node) {
    const ordered_plan *order = j->shared->order;
    const char *name = explain_array_name(j->shared->kernel, node);
    const ir_place *place = j->shared->kernel->place;
    if (j->machine->device)
        remarks_say(place, REMARK_PUSH, name, "%s",
                    order->pushes_once ? "each element waits until its group knows where it goes"
                                       : "the instances run twice, to count and then to write");
    else
        remarks_say(place, REMARK_PUSH, name, "%s",
                    ir_has(j->variants[0].code->body, IR_COMPRESS)
                        ? "the lanes that push are packed together and stored at once"
                        : "elements are appended one at a time");
    if (node->detail.kind != IR_GATHERED && j->machine->lanes > 1 && j->id != TARGET_SPU)
        remarks_say(node->place, REMARK_HINT, name,
                    "a kernel runs in vectors if it pushes only a few times, and not in a loop");
}

static void say_fold(const variant_job *j, const ir_node *node) {
    const ir_kernel *kernel = j->shared->kernel;
    const ir_fold *fold = &kernel->folds[node->detail.index];
    const char *words =
        kernel->scans
            ? "a tree joins the terms in order: up for the totals, and down for each prefix"
        : fold->op == IR_COMBINED
            ? "the body is no plain update such as +=, so a tree joins the terms in order"
        : j->shared->order
            ? "the terms are joined in order, by a tree that is the same on all targets"
        : j->machine->device ? "each thread keeps a partial result, and groups join those in a tree"
        : j->variants[0].shape.vectorized
            ? "each lane keeps a partial result, and a tree joins those"
            : "runs of instances keep partial results, and a tree joins those";
    remarks_say(kernel->place, REMARK_REDUCE, kernel->params[fold->param].name, "%s", words);
}

static void say_call(observer *o, const ir_node *node) {
    const char *name = node->detail.callee->name;
    const bool is_native = library_is_native(&o->j->p->libraries[o->j->id], node->detail.callee);
    remarks_say(node->place, REMARK_MATH,
                arena_string(&o->notes.memory, name, (size_t)library_stem_length(name)), "%s",
                is_native ? "the device's own function is called"
                          : "inlined from streamcc's library, like the kernel's own arithmetic");
}

static void say_node(const ir_node *node, void *state) {
    observer *o = state;
    if (node->op == IR_CALL)
        say_call(o, node);
    else if (node->op == IR_FOLD)
        say_fold(o->j, node);
    else if (node->op == IR_PUSH)
        say_push(o->j, node);
    else if (scatter_updates_of(node))
        remarks_say(node->place, REMARK_UPDATE, explain_array_name(o->shared->kernel, node), "%s",
                    words_for_update(o->j));
}

void explain_target(const variant_job *j) {
    const plan *shared = j->shared;
    if (j->count == 0 || !remarks_enter(shared->kernel, 1U << j->id))
        return;
    if (!j->machine->device)
        explain_cpu(j);
    const bool has_interior = j->machine->device || j->variants[0].interior;
    const ir_function *first = has_interior ? shared->interior : shared->general;

    observer checks = {.shared = shared};
    walk(&checks, shared->kernel->body, note_check, 0);
    walk(&checks, shared->check, note_check, AT_LAUNCH);
    walk(&checks, shared->general, note_check, IN_GENERAL);
    walk(&checks, first, note_check, IN_FIRST);
    walk(&checks, shared->order ? shared->order->combine : NULL, note_check, IN_FIRST);
    explain_notes_end(&checks.notes, say_check, &has_interior);

    observer rest = {.shared = shared, .j = j};
    walk(&rest, shared->general, note_mode, IN_GENERAL);
    walk(&rest, first, note_mode, IN_FIRST);
    walk(&rest, first, say_node, 0);
    explain_notes_end(&rest.notes, say_mode, NULL);
    remarks_leave(shared->kernel);
}
