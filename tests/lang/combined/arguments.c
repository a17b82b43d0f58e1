/* Scatters, scans, folds, combiners and pushes, alone and in pipelines, on any number of threads.
 * Their arguments are random views of a few streams and arrays, and so often overlap. Plain C does
 * the same to a model of all that memory. TRIALS in the environment sets the number of calls. */
#include "arguments.sk.h"
#include "host.h"

#include <omp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { DEFAULT_TRIALS = 1500, MOST_PARENTS = 3, MARGIN = 3 };
typedef enum kernel_id { TALLY, TURN, SUMS, TOTALS, LAST_ODD, ODD, REPEAT, KERNEL_COUNT } kernel_id;
typedef enum form { WHOLE, BOX, STRIDED, TURNED, RESHAPED, BACKWARDS, FORM_COUNT } form;

typedef struct parent {
    size_t rows;
    size_t columns;
    int *array; /* null if the stream is owned */
    int *model;
    sk_stream *stream;
} parent;

typedef struct argument {
    size_t rows;
    size_t columns;
    form kind;
    parent *of;
    sk_stream *stream;
    int **cells; /* of each element, in the model */
} argument;

typedef struct trial {
    unsigned number;
    uint64_t dice;
    kernel_id kernel;
    bool is_piped;
    parent parents[MOST_PARENTS];
    size_t parent_count;
    argument a;
    argument r;
    argument beside;
    size_t count; /* of pushes */
} trial;

#define CHECK(t, condition, what)                                                                  \
    REQUIRE(condition, "trial %u, kernel %d%s on %zux%zu, forms %d %d %d: %s (%s)", (t)->number,   \
            (t)->kernel, (t)->is_piped ? " piped" : "", (t)->a.rows, (t)->a.columns, (t)->a.kind,  \
            (t)->r.kind, (t)->beside.kind, what, sk_last_error())

static size_t roll(trial *t, size_t sides) {
    t->dice = t->dice * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (size_t)(t->dice >> 33) % sides;
}

static void *allocate(size_t count, size_t size) {
    void *const memory = calloc(count + 1, size);
    REQUIRE(memory, "out of memory");
    return memory;
}

static size_t count_of(const argument *one) {
    return one->rows * one->columns;
}

/* ---- Arguments ---- */

static parent *new_parent(trial *t, size_t rows, size_t columns) {
    parent *const p = &t->parents[t->parent_count++];
    *p = (parent){rows, columns, NULL, allocate(rows * columns, sizeof(int)), NULL};
    for (size_t i = 0; i < rows * columns; i++)
        p->model[i] = (int)roll(t, 1000);
    p->array = roll(t, 2) ? allocate(rows * columns, sizeof(int)) : NULL;
    p->stream = p->array ? sk_stream_wrap(SK_INT, sk_shape2(rows, columns), p->array)
                         : sk_stream_new(SK_INT, sk_shape2(rows, columns));
    REQUIRE_OK(sk_stream_upload(p->stream, p->model));
    return p;
}

static parent *choose_parent(trial *t, size_t rows, size_t columns, bool is_exact) {
    for (parent *p = t->parents; p < t->parents + t->parent_count; p++) {
        const bool fits = is_exact ? p->rows == rows && p->columns == columns
                                   : p->rows >= rows && p->columns >= columns;
        if (fits && roll(t, 3) > 0)
            return p;
    }
    return is_exact
               ? new_parent(t, rows, columns)
               : new_parent(t, rows + roll(t, 2) * (rows + MARGIN), columns + roll(t, 2) * MARGIN);
}

/* The element of the box that lies behind an argument's element. */
static void locate(const argument *one, size_t index, size_t at[2]) {
    const size_t y = index / one->columns;
    const size_t x = index % one->columns;
    at[0] = one->kind == TURNED      ? x
            : one->kind == RESHAPED  ? index / one->rows
            : one->kind == BACKWARDS ? one->rows - 1 - y
                                     : y;
    at[1] = one->kind == TURNED     ? y
            : one->kind == RESHAPED ? index % one->rows
            : one->kind == STRIDED  ? 2 * x
                                    : x;
}

static sk_stream *view_of(const argument *one, sk_stream *box, size_t corner) {
    const sk_shape shape = sk_shape2(one->rows, one->columns);
    const parent *const p = one->of;
    const ptrdiff_t strides[] = {-(ptrdiff_t)(p->columns * sizeof(int)), sizeof(int)};
    switch (one->kind) {
    case WHOLE:
        return p->stream;
    case STRIDED:
        return sk_view_stride(box, sk_shape2(1, 2));
    case TURNED:
        return sk_view_transpose(box);
    case BACKWARDS:
        return sk_stream_wrap_strided(SK_INT, shape, strides,
                                      p->array + corner + (one->rows - 1) * p->columns);
    default:
        return sk_view_reshape(box, shape);
    }
}

static argument make_argument(trial *t, size_t rows, size_t columns) {
    argument one = {.rows = rows, .columns = columns, .kind = (form)roll(t, FORM_COUNT)};
    const bool is_turned = one.kind == TURNED || one.kind == RESHAPED;
    const size_t height = is_turned ? columns : rows;
    const size_t width = is_turned ? rows : one.kind == STRIDED ? 2 * columns : columns;
    parent *const p = one.of = choose_parent(t, height, width, one.kind == WHOLE);
    const size_t top = roll(t, 3) ? roll(t, 2) * (p->rows - height) : roll(t, p->rows - height + 1);
    const size_t left = roll(t, p->columns - width + 1);
    one.kind = one.kind == BACKWARDS && (!p->array || rows == 0) ? BOX : one.kind;
    sk_stream *const box =
        one.kind == WHOLE ? NULL
                          : sk_view_box(p->stream, sk_shape2(top, left), sk_shape2(height, width));
    one.stream = view_of(&one, box, top * p->columns + left);
    CHECK(t, one.stream, "no view");
    sk_stream_free(box);
    one.cells = allocate(count_of(&one), sizeof *one.cells);
    for (size_t i = 0, at[2]; i < count_of(&one); i++) {
        locate(&one, i, at);
        one.cells[i] = &p->model[(top + at[0]) * p->columns + left + at[1]];
    }
    return one;
}

/* Mostly a divisor of the extent. */
static size_t result_extent(trial *t, size_t extent) {
    const size_t choices[] = {1, 1, extent, extent % 2 ? 1 : extent / 2, extent % 3 ? 1 : 3, 2};
    return choices[roll(t, COUNT_OF(choices))];
}

static void make_arguments(trial *t) {
    static const size_t shapes[][2] = {{0, 5}, {4, 0},   {1, 1},    {1, 70},  {66, 1},
                                       {6, 6}, {12, 33}, {18, 130}, {2, 2100}};
    const size_t *const shape =
        roll(t, 40) ? shapes[roll(t, COUNT_OF(shapes))] : (size_t[]){300, 402};
    size_t rows = shape[0];
    size_t columns = shape[1];
    t->a = make_argument(t, rows, columns);
    if (t->kernel == TALLY || t->kernel == REPEAT)
        t->beside = make_argument(t, rows, columns);
    if (t->kernel == TOTALS || t->kernel == LAST_ODD) {
        rows = result_extent(t, rows);
        columns = result_extent(t, columns);
    } else if (t->kernel != SUMS && roll(t, 2)) {
        rows = roll(t, 2 * rows + 2);
        columns = roll(t, 2 * columns + 2);
    }
    t->r = make_argument(t, rows, columns);
}

/* ---- The model ---- */

static int *values_of(const argument *one, int addend) {
    int *const values = allocate(count_of(one), sizeof(int));
    for (size_t i = 0; i < count_of(one); i++)
        values[i] = *one->cells[i] + addend;
    return values;
}

static bool destinations_overlap(const trial *t) {
    const parent *const p = t->r.of;
    bool *const is_written = allocate(p->rows * p->columns, sizeof(bool));
    bool overlap = false;
    for (size_t i = 0; i < count_of(&t->r); i++)
        is_written[t->r.cells[i] - p->model] = true;
    for (size_t i = 0; t->beside.of == p && i < count_of(&t->beside); i++)
        overlap |= is_written[t->beside.cells[i] - p->model];
    free(is_written);
    return overlap;
}

static bool divides(size_t part, size_t whole) {
    return part == 0 ? whole == 0 : whole % part == 0;
}

static sk_status refusal_of(const trial *t) {
    if (t->kernel != TOTALS && t->kernel != LAST_ODD)
        return destinations_overlap(t) ? SK_ERROR_ARGUMENT : SK_OK;
    const bool lacks_seed = t->kernel == LAST_ODD && count_of(&t->a) == 0 && count_of(&t->r) > 0;
    return lacks_seed || !divides(t->r.rows, t->a.rows) || !divides(t->r.columns, t->a.columns)
               ? SK_ERROR_SHAPE
               : SK_OK;
}

static void model_reduction(const trial *t, size_t y, size_t x, int value) {
    const size_t height = t->a.rows / t->r.rows;
    const size_t width = t->a.columns / t->r.columns;
    int *const cell = t->r.cells[y / height * t->r.columns + x / width];
    if (t->kernel == TOTALS)
        *cell += value;
    else if (value % 2 == 1 || (y % height == 0 && x % width == 0))
        *cell = value;
}

static void model_pushes(trial *t, int value, int times) {
    for (int i = 0; i < times; i++, t->count++)
        if (t->count < count_of(&t->r))
            *t->r.cells[t->count] = value;
}

static void model_instance(trial *t, size_t i, int value, const int *old) {
    const argument *const r = &t->r;
    const size_t y = i / t->a.columns;
    const size_t x = i % t->a.columns;
    if (t->kernel == TALLY && count_of(r) > 0)
        *r->cells[(size_t)value % r->rows * r->columns + (size_t)value / 16 % r->columns] += value;
    else if (t->kernel == TURN && (x ^ 1) < r->rows && y < r->columns)
        *r->cells[(x ^ 1) * r->columns + y] = value;
    else if (t->kernel == SUMS)
        *r->cells[i] = value + (i > 0 ? *r->cells[i - 1] : 0);
    else if (t->kernel == TOTALS || t->kernel == LAST_ODD)
        model_reduction(t, y, x, value);
    else if (t->kernel == ODD || t->kernel == REPEAT)
        model_pushes(t, value, value % (t->kernel == ODD ? 2 : 3));
    if (t->beside.stream)
        *t->beside.cells[i] = t->kernel == REPEAT ? value
                              : count_of(r) > 0   ? old[y % r->rows * r->columns + x % r->columns]
                                                  : 0;
}

static void run_model(trial *t) {
    int *const values = values_of(&t->a, t->is_piped);
    int *const old = values_of(&t->r, 0);
    for (size_t i = 0; t->kernel == TOTALS && i < count_of(&t->r); i++)
        *t->r.cells[i] = 0;
    for (size_t i = 0; i < count_of(&t->a); i++)
        model_instance(t, i, values[i], old);
    free(values);
    free(old);
}

/* ---- Trials ---- */

static sk_status call(const trial *t, size_t *count) {
    sk_stream *const a = t->a.stream;
    sk_stream *const r = t->r.stream;
    sk_stream *const beside = t->beside.stream;
    switch (t->kernel) {
    case TALLY:
        return (t->is_piped ? k_piped_tally : k_tally)(a, r, beside);
    case TURN:
        return (t->is_piped ? k_piped_turn : k_turn)(a, r);
    case SUMS:
        return (t->is_piped ? k_piped_sums : k_sums)(a, r);
    case TOTALS:
        return (t->is_piped ? k_piped_totals : k_totals)(a, r);
    case LAST_ODD:
        return (t->is_piped ? k_piped_last_odd : k_last_odd)(a, r);
    case ODD:
        return (t->is_piped ? k_piped_odd : k_odd)(a, r, count);
    default:
        return t->is_piped ? k_piped_repeat(a, r, beside, count) : k_repeat(a, r, count, beside);
    }
}

/* The destinations of a call with a short `vout` may hold anything, but nothing else may change. */
static void accept_any(const argument *one, const parent *p, const int *found) {
    for (size_t i = 0; one->of == p && i < count_of(one); i++)
        *one->cells[i] = found[one->cells[i] - p->model];
}

static void check_memory(const trial *t, bool is_short) {
    for (const parent *p = t->parents; p < t->parents + t->parent_count; p++) {
        int *const found = allocate(p->rows * p->columns, sizeof(int));
        CHECK(t, sk_stream_download(p->stream, found) == SK_OK, "no download");
        if (is_short) {
            accept_any(&t->r, p, found);
            accept_any(&t->beside, p, found);
        }
        CHECK(t, memcmp(found, p->model, p->rows * p->columns * sizeof(int)) == 0,
              "wrong elements");
        free(found);
    }
}

static void end_trial(const trial *t) {
    const argument arguments[] = {t->a, t->r, t->beside};
    for (size_t i = 0; i < COUNT_OF(arguments); i++) {
        sk_stream_free(arguments[i].kind == WHOLE ? NULL : arguments[i].stream);
        free((void *)arguments[i].cells);
    }
    for (const parent *p = t->parents; p < t->parents + t->parent_count; p++) {
        sk_stream_free(p->stream);
        free(p->array);
        free(p->model);
    }
}

static void run_trial(unsigned number) {
    trial t = {.number = number, .dice = number * UINT64_C(0x9e3779b97f4a7c15)};
    t.kernel = (kernel_id)roll(&t, KERNEL_COUNT);
    t.is_piped = roll(&t, 2);
    omp_set_num_threads(1 + (int)roll(&t, 8));
    make_arguments(&t);
    const sk_status refusal = refusal_of(&t);
    if (refusal == SK_OK)
        run_model(&t);
    const bool is_short = t.count > count_of(&t.r);
    size_t count = 0;
    CHECK(&t, call(&t, &count) == (is_short ? SK_ERROR_SHAPE : refusal), "wrong status");
    CHECK(&t, count == (is_short && t.is_piped ? 0 : t.count), "wrong count");
    check_memory(&t, is_short);
    end_trial(&t);
}

void host_test(void) {
    const char *const given = getenv("TRIALS");
    const unsigned long trials = given ? strtoul(given, NULL, 10) : DEFAULT_TRIALS;
    for (unsigned number = 0; number < trials; number++)
        run_trial(number);
}
