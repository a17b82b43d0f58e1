/* Measures one function in one format, on several variants at once. */
#include "survey.h"

#include "arguments.h"

#include <float.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The calls that one thread looks at together, and the most random ones in a batch. */
enum { PIECE = 1 << 14, SAMPLE_BATCH = 1 << 17 };

/* A batch, and each variant's results for it. */
typedef struct trial {
    batch calls;
    void *results[MAX_VARIANTS];
} trial;

static trial trial_new(const survey *s, batch calls) {
    trial t = {.calls = calls};
    for (size_t v = 0; v < s->variant_count; v++)
        t.results[v] = array_new(calls.count, formats[s->format].size);
    return t;
}

static void trial_free(const survey *s, trial *t) {
    for (size_t v = 0; v < s->variant_count; v++)
        free(t->results[v]);
    batch_free(&t->calls);
}

static void trial_run(const survey *s, trial *t) {
    for (size_t v = 0; v < s->variant_count; v++)
        variant_evaluate(s->variants[v], &t->calls, t->results[v]);
}

static void judge(survey *s, const trial *t, size_t v, size_t index, const reference *truth) {
    const call one = batch_get(&t->calls, index);
    const mode_id mode = s->variants[v].mode;
    if (!mode_covers(mode, &one, truth->nearest))
        return;
    const finding found = {true, one, array_get(s->format, t->results[v], index), truth->nearest};
    const double error = reference_error(truth, s->format, found.result);
    tally *record = &s->tallies[v];
    if (truth->special && !reference_same(found.result, truth->nearest))
        record->wrong_special = found;
    if (error > record->worst) {
        record->worst = error;
        record->at_worst = found;
    }
}

static bool same_bytes(const trial *t, size_t v, size_t w, size_t first, size_t count) {
    const size_t size = formats[t->calls.format].size;
    return memcmp((const char *)t->results[v] + first * size,
                  (const char *)t->results[w] + first * size, count * size) == 0;
}

static void compare_variants(survey *s, const trial *t, size_t v, size_t model, size_t first,
                             size_t count) {
    if (same_bytes(t, v, model, first, count))
        return;
    for (size_t i = first; i < first + count; i++) {
        const double result = array_get(s->format, t->results[v], i);
        const double expected = array_get(s->format, t->results[model], i);
        if (reference_same(result, expected))
            continue;
#pragma omp critical
        s->tallies[v].strict_difference =
            (finding){true, batch_get(&t->calls, i), result, expected};
        return;
    }
}

static void compare_strict(survey *s, const trial *t, size_t first, size_t count) {
    size_t model = s->variant_count;
    for (size_t v = 0; v < s->variant_count; v++) {
        if (s->variants[v].mode != MODE_STRICT)
            continue;
        if (model < v)
            compare_variants(s, t, v, model, first, count);
        else
            model = v;
    }
}

/* ---- Samples ---- */

static void survey_batch(survey *s, batch calls) {
    trial t = trial_new(s, calls);
    trial_run(s, &t);
    reference *truths = array_new(calls.count, sizeof *truths);
#pragma omp parallel for schedule(dynamic, 256)
    for (size_t i = 0; i < calls.count; i++) {
        const call one = batch_get(&calls, i);
        truths[i] = reference_of(&one);
    }
    for (size_t v = 0; v < s->variant_count; v++)
        for (size_t i = 0; i < calls.count; i++)
            judge(s, &t, v, i, &truths[i]);
    compare_strict(s, &t, 0, calls.count);
    free(truths);
    trial_free(s, &t);
}

void survey_sample(survey *s, size_t count) {
    survey_batch(s, arguments_special(s->function, s->format));
    for (uint32_t seed = 0; count > 0; seed++) {
        const size_t part = count < SAMPLE_BATCH ? count : SAMPLE_BATCH;
        survey_batch(s, arguments_random(s->function, s->format, part, seed));
        count -= part;
    }
}

/* ---- Every float. MPFR would take days, so the library's function of a double finds the worst
 * result in each piece, and MPFR judges that one. ---- */

static uint32_t bits_of(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static double rough_error(float result, double value) {
    if (isnan(result) || isnan(value))
        return isnan(result) && isnan(value) ? 0 : INFINITY;
    if (!signbit(result) != !signbit(value))
        return INFINITY;
    const uint32_t binade_bits = bits_of((float)(value * (1 - 0x1p-25))) & 0x7f800000U;
    float binade;
    memcpy(&binade, &binade_bits, sizeof binade);
    const double ulp = (binade < FLT_MIN ? FLT_MIN : binade > FLT_MAX ? 0x1p127 : binade) * 0x1p-23;
    return fabs((isinf(result) ? 0x1p128 : fabsf(result)) - fabs(value)) / ulp;
}

static size_t worst_in_piece(const survey *s, const trial *t, size_t v, const double *values,
                             size_t first) {
    const float *results = t->results[v];
    size_t worst = first;
    double worst_error = 0;
    for (size_t i = first; i < first + PIECE; i++) {
        if (bits_of(results[i]) == bits_of((float)values[i]))
            continue;
        const double error = rough_error(results[i], values[i]);
        if (error <= worst_error)
            continue;
        const call one = batch_get(&t->calls, i);
        if (mode_covers(s->variants[v].mode, &one, (float)values[i])) {
            worst = i;
            worst_error = error;
        }
    }
    return worst;
}

/* An earlier variant whose verdict on the piece holds for this one too, or else this one. */
static size_t twin_in_piece(const survey *s, const trial *t, size_t v, size_t first) {
    size_t w = 0;
    for (; w < v; w++) {
        const bool same_cover =
            (s->variants[w].mode == MODE_FAST) == (s->variants[v].mode == MODE_FAST);
        if (same_cover && same_bytes(t, v, w, first, PIECE))
            break;
    }
    return w;
}

static void survey_piece(survey *s, const trial *t, const double *values, size_t first) {
    size_t worst[MAX_VARIANTS];
    reference truths[MAX_VARIANTS];
    for (size_t v = 0; v < s->variant_count; v++) {
        const size_t twin = twin_in_piece(s, t, v, first);
        worst[v] = twin < v ? worst[twin] : worst_in_piece(s, t, v, values, first);
        const call one = batch_get(&t->calls, worst[v]);
        truths[v] = twin < v ? truths[twin] : reference_of(&one);
    }
#pragma omp critical
    for (size_t v = 0; v < s->variant_count; v++)
        judge(s, t, v, worst[v], &truths[v]);
    compare_strict(s, t, first, PIECE);
}

/* Past the last float, the first ones come again. */
static void fill_floats(batch *narrow, batch *wide, uint64_t start, uint32_t stride) {
    float *floats = narrow->x;
    double *doubles = wide->x;
    const size_t count = narrow->count;
#pragma omp parallel for
    for (size_t i = 0; i < count; i++) {
        const uint32_t bits = (uint32_t)start + (uint32_t)i * stride;
        memcpy(&floats[i], &bits, sizeof bits);
        doubles[i] = floats[i];
    }
}

void survey_floats(survey *s, uint32_t stride) {
    const size_t count = (size_t)omp_get_max_threads() * 2 * PIECE;
    trial t = trial_new(s, batch_new(s->function, FORMAT_FLOAT, count));
    batch wide = batch_new(s->function, FORMAT_DOUBLE, count);
    double *values = array_new(count, sizeof *values);
    for (uint64_t start = 0; start <= UINT32_MAX; start += (uint64_t)count * stride) {
        fill_floats(&t.calls, &wide, start, stride);
        variant_evaluate((variant){"cpu", MODE_DEFAULT}, &wide, values);
        trial_run(s, &t);
#pragma omp parallel for
        for (size_t first = 0; first < count; first += PIECE)
            survey_piece(s, &t, values, first);
    }
    free(values);
    batch_free(&wide);
    trial_free(s, &t);
}

/* ---- The verdict ---- */

static void complain(const survey *s, size_t v, const finding *found, const char *fault) {
    const function_info *function = &functions[s->function];
    fprintf(stderr, "%s, %s: %s %s(%a", s->variants[v].target, mode_names[s->variants[v].mode],
            formats[s->format].name, function->name, found->where.x);
    if (!function->unary)
        fprintf(stderr, ", %a", found->where.y);
    if (s->function == FUNCTION_fma)
        fprintf(stderr, ", %a", found->where.z);
    fprintf(stderr, ") is %a, not %a: %s\n", found->result, found->expected, fault);
}

bool survey_passed(const survey *s) {
    bool passed = true;
    for (size_t v = 0; v < s->variant_count; v++) {
        const tally *record = &s->tallies[v];
        const bool far = record->worst > mode_bound(s->variants[v].mode, s->function, s->format);
        if (far)
            complain(s, v, &record->at_worst, "beyond the bound");
        if (record->wrong_special.seen)
            complain(s, v, &record->wrong_special, "this one must be exact");
        if (record->strict_difference.seen)
            complain(s, v, &record->strict_difference, "targets differ");
        passed &= !far && !record->wrong_special.seen && !record->strict_difference.seen;
    }
    return passed;
}
