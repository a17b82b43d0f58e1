/* A result may be a few times as far off as any run with exaggerated rounding has moved it. Those
 * runs are made only as long as some difference is unexplained.
 *
 * The last ones exaggerate much more, to reveal results that are chaotic but happened to stay put.
 * Only a leap counts there, so that a steady result keeps its narrow tolerance. */
#include "trial/judge.h"

#include "trial/compare.h"
#include "trial/execute.h"
#include "trial/noise.h"

#include <math.h>
#include <string.h>

enum {
    QUIET_ROUNDS = 12,
    ROUNDS = 20,
    ULPS = 16,
    LIBRARY_ULPS = 32,
    FAST_LIBRARY_ULPS = 1024,
    LOUDNESS = 64,
    LEAP = 16 * LOUDNESS,
    MARGIN = 4,
    SPARE_NODES = 1 << 20
};

/* The share of an array's typical magnitude past which an error is not a small one. */
#define FAR_OFF 0.01

static double distance_of(const scalar_pair *pair) {
    const double got = compare_number(pair->field, pair->got);
    const double wanted = compare_number(pair->field, pair->wanted);
    if (!ir_is_real(pair->field->kind))
        return fmax(1, fabs(got - wanted));
    return isfinite(got) && isfinite(wanted) ? fabs(got - wanted) : INFINITY;
}

static size_t scalars_in(const array *contents) {
    return shape_count(contents->shape) * contents->element->field_count;
}

static bool compare_argument(const trial *t, const arguments *got, uint32_t index,
                             difference_visitor *visit, void *state) {
    const ir_array left = execute_view(&got->items[index].contents);
    const ir_array right = execute_view(&t->results.items[index].contents);
    return compare_arrays(got->items[index].param, &left, &right, visit, state);
}

static bool is_compared(const trial *t, uint32_t index) {
    return compare_is_defined(t->found.outcome.ending, t->inputs.items[index].param->role);
}

/* ---- Rounds ---- */

typedef struct widener {
    double *spreads;
    bool is_loud;
} widener;

static bool widen(void *state, const scalar_pair *pair) {
    const widener *w = state;
    const double distance = distance_of(pair);
    const bool leaps = distance > LEAP * w->spreads[pair->number] &&
                       distance > FAR_OFF * fabs(compare_number(pair->field, pair->wanted));
    if (!w->is_loud || leaps)
        w->spreads[pair->number] = fmax(w->spreads[pair->number], distance);
    return true;
}

static void start_spreads(judge *self) {
    trial *t = self->reference;
    self->spreads = ARENA_ARRAY(&t->memory, double *, t->inputs.count);
    for (uint32_t i = 0; i < t->inputs.count; i++)
        if (is_compared(t, i))
            self->spreads[i] =
                ARENA_ARRAY(&t->memory, double, scalars_in(&t->inputs.items[i].contents));
}

static void add_round(judge *self) {
    trial *t = self->reference;
    const bool is_loud = self->rounds >= QUIET_ROUNDS;
    const double scale = is_loud ? LOUDNESS : 1;
    const noise_options options = {self->rounds++, scale * ULPS,
                                   scale *
                                       (self->math == MATH_FAST ? FAST_LIBRARY_ULPS : LIBRARY_ULPS),
                                   MARGIN * t->found.work.nodes + SPARE_NODES};
    arguments shaken;
    if (execute_prepare(&shaken, &t->inputs)) {
        const ir_outcome outcome = noise_interpret(
            t->inputs.kernel, execute_layout(&t->memory, &t->inputs, &shaken), options);
        const bool ends_alike = outcome.ending == t->found.outcome.ending;
        self->ending_varies |= !ends_alike && !is_loud;
        self->finished_rounds += ends_alike && !is_loud;
        for (uint32_t i = 0; i < shaken.count && ends_alike; i++)
            if (is_compared(t, i))
                compare_argument(t, &shaken, i, widen, &(widener){self->spreads[i], is_loud});
    }
    arguments_release(&shaken);
}

static bool add_pair_of_rounds(judge *self) {
    if (self->rounds == ROUNDS)
        return false;
    if (!self->spreads)
        start_spreads(self);
    add_round(self);
    add_round(self);
    return true;
}

/* ---- Verdicts ---- */

typedef struct weigher {
    arena *memory;
    const double *spreads; /* or null */
    bool is_strict;
    double typical;
    verdict found;
    scalar_pair largest;
    int64_t largest_extent[IR_AXES];
} weigher;

/* A result that has lost all its digits may be anything, even NaN. */
static double tolerance_of(const weigher *w, const scalar_pair *pair, double magnitude) {
    const double tolerance = w->spreads ? MARGIN * w->spreads[pair->number] : 0;
    return tolerance > fmax(magnitude, w->typical) ? INFINITY : tolerance;
}

static bool weigh(void *state, const scalar_pair *pair) {
    weigher *w = state;
    const double distance = distance_of(pair);
    const double magnitude = fabs(compare_number(pair->field, pair->wanted));
    const bool is_allowed = !w->is_strict && distance <= tolerance_of(w, pair, magnitude);
    const bool is_far = distance > FAR_OFF * fmax(w->typical, magnitude) || isinf(distance);
    if (!is_allowed && w->found.wrong++ == 0) {
        text first = {.owner = w->memory};
        compare_print_pair(&first, pair);
        w->found.reason = text_string(&first);
    }
    w->found.unstable += is_allowed && is_far;
    w->found.kind = w->found.wrong ? VERDICT_DIFFERENT : VERDICT_ROUNDED;
    if ((!is_allowed || !is_far) && distance > w->found.largest_error) {
        w->found.largest_error = distance;
        w->largest = *pair;
        w->largest.extent = memcpy(w->largest_extent, pair->extent, sizeof w->largest_extent);
    }
    return true;
}

static verdict weigh_results(const judge *self, const arguments *got, bool is_strict) {
    trial *t = self->reference;
    weigher w = {.memory = &t->memory, .is_strict = is_strict};
    for (uint32_t i = 0; i < got->count; i++) {
        if (!is_compared(t, i))
            continue;
        w.spreads = self->spreads ? self->spreads[i] : NULL;
        const ir_array wanted = execute_view(&t->results.items[i].contents);
        w.typical = compare_typical(got->items[i].param->element, &wanted);
        w.found.compared += scalars_in(&got->items[i].contents);
        compare_argument(t, got, i, weigh, &w);
    }
    text place = {.owner = &t->memory};
    if (w.largest.param) {
        compare_print_place(&place, &w.largest);
        text_format(&place, ", which is %.3g", compare_number(w.largest.field, w.largest.wanted));
    }
    w.found.largest_place = text_string(&place);
    return w.found;
}

static verdict judge_results(judge *self, const arguments *got, bool is_strict) {
    verdict found = weigh_results(self, got, is_strict);
    while (found.wrong && !is_strict && add_pair_of_rounds(self))
        found = weigh_results(self, got, is_strict);
    if (!found.wrong || is_strict)
        return found;
    if (self->finished_rounds < QUIET_ROUNDS / 2)
        return (verdict){.kind = VERDICT_OPEN, .reason = "other rounding makes the call fail"};
    if (found.unstable > found.wrong && found.unstable > found.compared / 4)
        return (verdict){.kind = VERDICT_OPEN, .reason = "rounding errors swamp the results"};
    return found;
}

static verdict judge_ending(judge *self, sk_status status, const char *why, bool is_strict) {
    /* The interpreter does not look for collisions, and has no limits. */
    if (status == SK_ERROR_TARGET || status == SK_ERROR_MEMORY || status == SK_ERROR_CHECK)
        return (verdict){.kind = VERDICT_OPEN,
                         .reason = arena_format(&self->reference->memory, "%s", sk_last_error())};
    while (!is_strict && !self->ending_varies && self->rounds < QUIET_ROUNDS)
        add_pair_of_rounds(self);
    if (!is_strict && self->ending_varies && status != SK_ERROR_DEVICE)
        return (verdict){.kind = VERDICT_OPEN, .reason = "rounding decides whether the call fails"};
    return (verdict){.kind = VERDICT_DIFFERENT, .reason = why};
}

verdict judge_call(judge *self, const sk_kernel *code, bool is_strict) {
    trial *t = self->reference;
    arguments got;
    verdict found = {.kind = VERDICT_OPEN, .reason = "there is not enough memory"};
    if (execute_prepare(&got, &t->inputs)) {
        const sk_status status = execute_compiled(code, &got, false);
        text why = {.owner = &t->memory};
        found = compare_endings(status, sk_last_error(), &t->found.outcome, &why)
                    ? judge_results(self, &got, is_strict)
                    : judge_ending(self, status, text_string(&why), is_strict);
    }
    arguments_release(&got);
    return found;
}
