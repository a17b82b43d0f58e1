/* What becomes of the user's branches and loops. Passes add others of their own, so a remark needs
 * one on its line both in the source and in the code. */
#include "passes/explain.h"

#include <string.h>

enum {
    WROTE_BRANCH = 1 << 0,
    WROTE_LOOP = 1 << 1,
    BRANCH = 1 << 2,
    BRANCH_IS_UNIFORM = 1 << 3,
    BRANCH_DIVERGES = 1 << 4,
    SELECTS = 1 << 5,
    LOOP_IS_UNIFORM = 1 << 6,
    LOOP_DIVERGES = 1 << 7,
    LOOP_IS_SPLIT = 1 << 8
};

typedef struct observer {
    const variant_job *j;
    const depend_set *sets;
    explain_notes notes;
} observer;

static void note_source(const ir_node *node, void *state) {
    observer *o = state;
    if (node->op == IR_IF || ir_is_loop(node))
        explain_note_add(&o->notes, node->place, NULL,
                         node->op == IR_IF ? WROTE_BRANCH : WROTE_LOOP);
    /* Modes and built-in functions select too. */
    if (node->op == IR_SELECT && node->place &&
        memchr(node->place->text, '?', strnlen(node->place->text, REMARKS_LONGEST_LINE)))
        explain_note_add(&o->notes, node->place, NULL, WROTE_BRANCH);
}

static bool is_in_lanes(const ir_node *node) {
    for (const ir_node *around = node->region->owner; around; around = around->region->owner)
        if (around->op == IR_FOR && around->detail.kind)
            return true;
    return false;
}

/* A warp may span rows, so nothing is said of what varies only between those. */
static uint64_t course_of(const observer *o, const ir_node *node) {
    const bool on_device = o->j->machine->device;
    const depend_set set = o->sets[node->id];
    if (on_device ? set & DEPEND_X : set & DEPEND_LANE)
        return node->op == IR_IF ? BRANCH_DIVERGES : LOOP_DIVERGES;
    if (on_device ? !(set & DEPEND_AXES) : is_in_lanes(node))
        return node->op == IR_IF ? BRANCH_IS_UNIFORM : LOOP_IS_UNIFORM;
    return 0;
}

/* The side that a check fails on is no branch of the user's. */
static bool only_checks(const ir_node *branch) {
    IR_EACH (node, ir_body(branch))
        if (!ir_is_pure(node) && node->op != IR_FAIL && !(node->op == IR_IF && only_checks(node)))
            return false;
    return branch->control->result_count == 0 && !branch->control->regions[1]->first;
}

/* A uniform read is lifted out of the loop over the lanes, so the vectorizer never meets it. */
static void note_broadcast(const observer *o, const ir_node *node) {
    const variant_job *j = o->j;
    if ((node->op == IR_READ || node->op == IR_LOOKUP) && !(o->sets[node->id] & DEPEND_LANE) &&
        (j->shape.vectorized || is_in_lanes(node)))
        remarks_say(node->place, REMARK_BROADCAST, explain_array_name(j->shared->kernel, node),
                    "all lanes read the same element, so one load serves them");
}

static void note_code(const ir_node *node, void *state) {
    observer *o = state;
    if (node->op == IR_SELECT)
        explain_note_add(&o->notes, node->operands[0]->place, NULL, SELECTS);
    else if (node->op == IR_IF && !only_checks(node))
        explain_note_add(&o->notes, node->place, NULL, BRANCH | course_of(o, node));
    else if (node->op == IR_FOR && node->detail.kind)
        explain_note_add(&o->notes, node->place, NULL, o->j->shape.vectorized ? 0 : LOOP_IS_SPLIT);
    else if (ir_is_loop(node))
        explain_note_add(&o->notes, node->place, NULL, course_of(o, node));
    else if (!o->j->machine->device)
        note_broadcast(o, node);
}

static void say_loop(explain_note note, const char *who) {
    if (note.seen & LOOP_IS_SPLIT)
        remarks_say(note.place, REMARK_SPLIT, NULL,
                    "the lanes share out this loop's iterations, and join their sums at its end");
    else if (note.seen & LOOP_DIVERGES)
        remarks_say(note.place, REMARK_DIVERGES, NULL,
                    "%s may leave this loop at different times, and all wait for the last", who);
    else if (note.seen & LOOP_IS_UNIFORM)
        remarks_say(note.place, REMARK_UNIFORM, NULL, "%s go through this loop together", who);
}

static void say_branch(explain_note note, const char *who) {
    if (note.seen & BRANCH_DIVERGES)
        remarks_say(note.place, REMARK_DIVERGES, NULL,
                    "%s may go different ways: each side runs in turn, unless none takes it", who);
    else if (note.seen & BRANCH_IS_UNIFORM)
        remarks_say(note.place, REMARK_UNIFORM, NULL,
                    "%s all go the same way, so this is a plain branch", who);
    else if ((note.seen & (SELECTS | BRANCH)) == SELECTS)
        remarks_say(note.place, REMARK_SELECT, NULL,
                    "both sides are cheap, so both are computed and one is picked, with no branch");
}

/* The && of a loop's condition is a branch too, which is not worth a remark of its own. */
static void say(explain_note note, const void *who) {
    if (note.seen & WROTE_LOOP)
        say_loop(note, who);
    else if (note.seen & WROTE_BRANCH)
        say_branch(note, who);
}

void explain_control(const variant_job *j, const ir_function *code) {
    const ir_kernel *kernel = j->shared->kernel;
    if (!remarks_are_open(kernel->place))
        return;
    observer o = {.j = j};
    o.sets = depend_analyse(code, &o.notes.memory);
    ir_walk(kernel->body->body, note_source, &o);
    ir_walk(code->body, note_code, &o);
    explain_notes_end(&o.notes, say, j->machine->device ? "a warp's threads" : "the lanes");
}
