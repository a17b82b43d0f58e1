/* Calls a kernel on shapes around the sizes of vectors, tiles and tasks. */
#include "trial/suite.h"

#include "trial/compare.h"
#include "trial/execute.h"

#include <stdlib.h>
#include <string.h>

/* Nodes of the interpreter, which does about 50 million a second. */
#define BUDGET 1.5e7
#define BUDGET_WITH_ARGUMENTS 1e8
#define BUDGET_WITH_SHAPES 5e9

#define USUAL_EXCESS 9 /* a guess, where no instance tells */

typedef struct outline {
    int64_t length;          /* of a domain of rank 1 */
    int64_t extent[IR_AXES]; /* of any other, which takes as many as it needs */
    int64_t inner;
    int64_t count;
    int64_t radius;
    flavour data;
    bool broadcasts;
    uint32_t least_rank; /* a kernel that needs no more dimensions still gets so many */
} outline;

static const outline outlines[SUITE_MOST_CALLS] = {
    {35, {35, 7, 2, 2}, 5, 5, 1, FLAVOUR_POSITIVE, false, 1},
    {0, {5, 0, 1, 1}, 3, 3, 1, FLAVOUR_POSITIVE, false, 1},
    {1, {1, 1, 1, 1}, 1, 1, 0, FLAVOUR_SIGNED, false, 1},
    {3, {1, 37, 1, 2}, 0, 0, 2, FLAVOUR_POSITIVE, false, 1},
    {17, {67, 1, 3, 1}, 33, 2, 3, FLAVOUR_SIGNED, false, 1},
    {63, {17, 9, 2, 1}, 7, 7, 1, FLAVOUR_EXTREME, false, 1},
    {0, {33, 5, 3, 2}, 4, 4, 2, FLAVOUR_SIGNED, true, 2},
    {129, {18, 6, 2, 2}, 131, 67, 4, FLAVOUR_LARGE, false, 1},
    {0, {7, 3, 2, 1}, 9, 3, 1, FLAVOUR_POSITIVE, false, 3},
    {65, {66, 7, 1, 1}, 1031, 9, 1, FLAVOUR_SIGNED, false, 1},
    {1031, {141, 19, 3, 1}, 19, 19, 2, FLAVOUR_SIGNED, false, 1},
    {4096, {128, 32, 2, 2}, 32, 8, 2, FLAVOUR_POSITIVE, false, 1},
    {70001, {269, 131, 3, 1}, 11, 3, 1, FLAVOUR_POSITIVE, false, 1}};

static recipe recipe_of(const subject *s, uint32_t index) {
    const outline *o = &outlines[index];
    uint32_t rank = o->least_rank > s->uses.least_rank ? o->least_rank : s->uses.least_rank;
    rank = rank > s->uses.most_rank ? s->uses.most_rank : rank;
    const bool is_finite = s->asked->generate.math == MATH_FAST;
    recipe r = {.inner = o->inner,
                .count = o->count,
                .radius = o->radius,
                .data = is_finite ? FLAVOUR_POSITIVE : o->data,
                .variation = index,
                .broadcasts = o->broadcasts};
    for (uint32_t axis = 0; axis < IR_AXES; axis++)
        r.domain[axis] = axis >= rank                      ? 1
                         : rank == 1 && o->least_rank == 1 ? o->length
                                                           : o->extent[axis];
    return r;
}

/* The longest extent goes first, but rows stay wide enough for tiles as long as they can. */
static bool shrink(recipe *r) {
    int64_t *longest = &r->inner;
    for (uint32_t axis = IR_AXES; axis-- > 1;)
        longest = r->domain[axis] > *longest ? &r->domain[axis] : longest;
    longest = r->count > *longest ? &r->count : longest;
    longest = r->domain[0] > 8 * *longest || *longest <= 2 ? &r->domain[0] : longest;
    const int64_t old = *longest;
    *longest = old % 32 == 0 ? old / 4 : old / 3 | 1;
    return *longest < old;
}

/* The instance at which time ran out tells by how much the call is too long. */
static bool shrink_to_fit(recipe *r, const trial *too_long) {
    const ir_outcome *outcome = &too_long->found.outcome;
    double done = 0;
    for (int axis = IR_AXES; axis-- > 0;)
        done = done * (double)shape_extent(too_long->inputs.domain, axis) +
               (double)outcome->position[axis];
    double excess = !too_long->line || too_long->inputs.kernel->pipeline
                        ? USUAL_EXCESS
                        : (double)shape_count(too_long->inputs.domain) / (done + 1);
    const bool shrank = shrink(r);
    while (excess > 3 && shrink(r))
        excess /= 3;
    return shrank;
}

static double budget_of(const subject *s) {
    return !subject_is_scalable(s)   ? BUDGET_WITH_SHAPES
           : s->asked->binding_count ? BUDGET_WITH_ARGUMENTS
                                     : BUDGET;
}

static bool is_repeated(const suite *self, const trial *made) {
    for (const trial *earlier = self->calls; earlier < made; earlier++)
        if (strcmp(earlier->line, made->line) == 0)
            return true;
    return false;
}

/* With the shapes given, calls differ only in their data, and each may take long. */
static bool is_needed(const suite *self, uint32_t index) {
    const subject *s = self->s;
    bool has_free_input = false;
    for (uint32_t i = 0; i < s->loaded.count; i++)
        has_free_input |= argument_is_input(&s->kernel->params[i]) && !s->wishes[i].has_contents;
    if (self->count == 0 || subject_is_scalable(s))
        return true;
    return has_free_input && (index == 4 || index == 5);
}

static int add_call(suite *self, recipe r) {
    const subject *s = self->s;
    const probe_options how = {.budget = budget_of(s), .reached = &self->reached};
    trial *made = &self->calls[self->count];
    int status = EXIT_SUCCESS;
    bool is_long = false;
    do {
        trial_release(made);
        status = trial_make(made, s, &r, &how);
        is_long = status == EXIT_SUCCESS && made->found.outcome.ending == IR_OUT_OF_TURNS;
    } while (is_long && subject_is_scalable(s) && shrink_to_fit(&r, made));
    self->is_cut_short |= is_long;
    if (status != EXIT_SUCCESS || is_long || is_repeated(self, made)) {
        trial_release(made);
        return status;
    }
    self->failing_count += made->found.outcome.ending != IR_FINISHED;
    self->judges[self->count++] = (judge){.reference = made, .math = s->asked->generate.math};
    return EXIT_SUCCESS;
}

int suite_make(suite *self, const subject *s) {
    *self = (suite){.s = s};
    int status = EXIT_SUCCESS;
    for (uint32_t i = 0; i < SUITE_MOST_CALLS && status == EXIT_SUCCESS; i++)
        if (is_needed(self, i) && !(self->is_cut_short && self->count == 0))
            status = add_call(self, recipe_of(s, i));
    return status;
}

void suite_release(suite *self) {
    for (uint32_t i = 0; i < self->count; i++)
        trial_release(&self->calls[i]);
    addresses_release(&self->reached);
}

static void add_verdict(suite_verdict *all, const verdict *one, const trial *call) {
    verdict *total = &all->total;
    if (one->kind == VERDICT_OPEN) {
        all->open = one->reason;
        all->open_count++;
        return;
    }
    if (one->kind == VERDICT_DIFFERENT) {
        *total = *one;
        all->line = call->line;
        return;
    }
    total->kind = one->kind > total->kind ? one->kind : total->kind;
    total->compared += one->compared;
    total->unstable += one->unstable;
    if (one->largest_error > total->largest_error) {
        total->largest_error = one->largest_error;
        total->largest_place = one->largest_place;
    }
}

suite_verdict suite_judge(suite *self, const sk_kernel *code, bool is_strict) {
    suite_verdict all = {0};
    const int muted = execute_mute(self->s->uses.prints);
    for (uint32_t i = 0; i < self->count && all.total.kind != VERDICT_DIFFERENT; i++) {
        const verdict one = judge_call(&self->judges[i], code, is_strict);
        add_verdict(&all, &one, &self->calls[i]);
    }
    execute_unmute(muted);
    if (all.open && all.total.compared == 0 && all.total.kind != VERDICT_DIFFERENT)
        all.total.kind = VERDICT_OPEN;
    return all;
}
