/* Runs each case on ordinary streams and on distributed ones, and compares every byte of both.
 * The rows are so few that some ranks have none, and halos reach past a neighbour.
 * usage: same [CASE...] */
#include "harness.h"
#include "kernels.sk.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

static bool is_distributed;
static uint32_t dice;

/* ---- Streams ---- */

/* Without -strict, sums are the same in any order only if they are exact. */
static void randomise(sk_stream *stream) {
    const sk_type type = sk_stream_type(stream);
    const size_t words = sk_stream_count(stream) * sk_type_size(type) / sizeof(uint32_t);
    uint32_t *const data = harness_allocate(words * sizeof *data);
    for (size_t index = 0; index < words && type != SK_TYPE_Cluster; index++) {
        dice = dice * 1664525U + 1013904223U;
        data[index] = (dice >> 8) % 100;
        const float real = (float)data[index] + (IS_STRICT ? (float)(dice >> 12) * 0x1p-20F : 0);
        if (type == SK_FLOAT) {
            memcpy(&data[index], &real, sizeof real);
        }
    }
    EXPECT_OK(sk_stream_upload(stream, data));
    free(data);
}

static sk_stream *replicated(sk_type type, sk_shape shape) {
    sk_stream *const stream = harness_keep(sk_stream_new(type, shape));
    randomise(stream);
    return stream;
}

static sk_stream *spread(sk_type type, sk_shape shape) {
    if (!is_distributed) {
        return replicated(type, shape);
    }
    sk_stream *const stream = harness_spread(type, shape);
    randomise(stream);
    return stream;
}

static sk_stream *line(size_t length) {
    return spread(SK_FLOAT, sk_shape1(length));
}

static sk_stream *plane(size_t rows, size_t columns) {
    return spread(SK_FLOAT, sk_shape2(rows, columns));
}

static sk_stream *box(const sk_stream *parent, size_t row, size_t column, sk_shape shape) {
    return harness_keep(sk_view_box(parent, sk_shape2(row, column), shape));
}

/* Has a scalar compared too. */
static void note(sk_type type, const void *value) {
    EXPECT_OK(sk_stream_upload(harness_keep(sk_stream_new(type, sk_shape1(1))), value));
}

/* ---- Cases, for so many rows ---- */

static void maps(size_t n) {
    sk_stream *const y = plane(n, 37);
    EXPECT_OK(axpy(2, plane(n, 37), y));
    EXPECT_OK(axpy(3, y, y));
    EXPECT_OK(axpy(1, plane(1, 37), y));
    EXPECT_OK(axpy(1, plane(n, 1), y));
    EXPECT_OK(axpy(1, line(37), y));
    EXPECT_OK(axpy(1, replicated(SK_FLOAT, sk_shape2(n, 37)), y));
    EXPECT_OK(axpy(1, y, replicated(SK_FLOAT, sk_shape2(n, 37))));
    EXPECT_OK(axpy(1, plane(1, n), line(n)));
    EXPECT_OK(numbered(harness_keep(sk_stream_grid(sk_shape2(n, 37))), plane(n, 37)));
    EXPECT_OK(where(spread(SK_INT4, sk_shape1(n * 11))));
    EXPECT_OK(where(spread(SK_INT4, sk_shape2(n, 20))));
    EXPECT_OK(where(spread(SK_INT4, sk_shape4(n, 2, 3, 5))));
}

static void halos(size_t n) {
    static const int distances[] = {0, 1, 3, 50};
    const sk_stream *const a = plane(n, 70);
    for (size_t index = 0; index < COUNT_OF(distances); index++) {
        const int distance = distances[index];
        EXPECT_OK(modes(distance, plane(n, 70), plane(n, 70), plane(n, 70), plane(n, 70),
                        spread(SK_FLOAT4, sk_shape2(n, 70))));
        EXPECT_OK(modes(distance, a, a, a, a, spread(SK_FLOAT4, sk_shape2(n + 4, 9))));
        EXPECT_OK(window(distance, line(3 * n), line(3 * n)));
    }
    sk_stream *const u = spread(SK_FLOAT, sk_shape3(n, 5, 33));
    EXPECT_OK(smooth(u, u));
    EXPECT_OK(smooth(u, u));
    EXPECT_OK(transpose(a, plane(70, n)));
}

static void collecting(size_t n) {
    const sk_stream *const indices = spread(SK_INT, sk_shape1(n * 5));
    sk_stream *const table = line(100);
    EXPECT_OK(look_up(indices, table, line(n * 5)));
    EXPECT_OK(axpy(1, line(100), table));
    EXPECT_OK(look_up(indices, table, line(n * 5)));
    EXPECT_OK(look_up(indices, table, line(n * 5)));
    EXPECT_OK(look_up(spread(SK_INT, sk_shape1(100)), table, table));
    EXPECT_OK(look_up(indices, table, line(n * 5)));
    EXPECT_OK(reverse(sk_shape1(100), table));
    EXPECT_OK(look_up(indices, table, line(n * 5)));
    EXPECT_OK(look_up(indices, replicated(SK_FLOAT, sk_shape1(100)), line(n * 5)));
}

static void views(size_t n) {
    sk_stream *const a = plane(2 * n + 2, 24);
    const sk_shape shape = sk_shape2(n, 12);
    EXPECT_OK(axpy(1, box(a, 0, 0, shape), box(a, 1, 3, shape)));
    EXPECT_OK(axpy(1, box(a, n + 2, 12, shape), plane(n, 12)));
    const sk_stream *const sparse = harness_keep(sk_view_stride(a, sk_shape2(2, 2)));
    EXPECT_OK(modes(1, sparse, sparse, box(a, 2, 1, shape), a, spread(SK_FLOAT4, shape)));
    EXPECT_OK(window(2, harness_keep(sk_view_reshape(a, sk_shape1((2 * n + 2) * 24))), line(99)));
    EXPECT_OK(axpy(1, box(a, n, 0, sk_shape1(24)), line(24)));
    EXPECT_OK(running(plane(n, 12), box(a, 2, 5, shape)));
    EXPECT_OK(sk_stream_assign(box(a, 0, 0, shape), box(a, 2, 1, shape)));
    EXPECT_OK(sk_stream_swap(box(a, 0, 0, shape), box(a, n + 1, 2, shape)));
    EXPECT_OK(sk_stream_fill(box(a, 1, 20, sk_shape2(n, 2)), &(float){7}));
    sk_stream *const volume = spread(SK_FLOAT, sk_shape3(n, 4, 6));
    EXPECT_OK(
        smooth(harness_keep(sk_view_transpose(volume)), spread(SK_FLOAT, sk_shape3(n, 6, 4))));
}

static void values(size_t n) {
    sk_stream *const a = plane(n, 9);
    sk_stream *const b = plane(n, 9);
    sk_stream *const whole = replicated(SK_FLOAT, sk_shape2(n, 9));
    EXPECT_OK(sk_stream_assign(a, b));
    EXPECT_OK(axpy(1, a, b));
    EXPECT_OK(sk_stream_swap(a, plane(n, 9)));
    EXPECT_OK(sk_stream_swap(a, whole));
    EXPECT_OK(sk_stream_assign(plane(n, 9), b));
    EXPECT_OK(sk_stream_fill(b, &(float){3}));
    const sk_stream *const small = replicated(SK_FLOAT, sk_shape2(2, 2));
    EXPECT_OK(axpy(1, harness_keep(sk_view_resize(small, sk_shape2(n, 9))), a));
}

static void reductions(size_t n) {
    float sum = 0;
    EXPECT_OK(total(line(n * 301), &sum));
    note(SK_FLOAT, &sum);
    const sk_stream *const a = plane(6 * n, 70);
    const sk_shape shapes[] = {sk_shape2(6 * n, 1), sk_shape1(70), sk_shape2(n, 10),
                               sk_shape2(2, 35), sk_shape1(1)};
    for (size_t index = 0; index < COUNT_OF(shapes); index++) {
        const sk_shape shape = shapes[index];
        EXPECT_OK(boxes(a, (index % 2 ? replicated : spread)(SK_FLOAT, shape)));
        EXPECT_OK(figures(a, spread(SK_FLOAT, shape), spread(SK_SHORT, sk_shape2(3 * n, 2)), &sum));
        note(SK_FLOAT, &sum);
        EXPECT(product(spread(SK_UINT4, sk_shape2(6 * n, 70)), spread(SK_UINT4, shape)) ==
               (n == 0 && index != 0 && index != 2 ? SK_ERROR_SHAPE : SK_OK));
    }
    int least = 0;
    EXPECT_OK(least_at(spread(SK_INT, sk_shape1(n + 1)), line(100), &least));
    note(SK_INT, &least);
}

static void scans(size_t n) {
    sk_stream *const a = line(n * 13);
    EXPECT_OK(running(a, line(n * 13)));
    EXPECT_OK(running(a, a));
    EXPECT_OK(running(plane(n, 7), replicated(SK_FLOAT, sk_shape2(n, 7))));
    EXPECT_OK(products(spread(SK_UINT4, sk_shape2(n, 9)), spread(SK_UINT4, sk_shape2(n, 9))));
}

static void scatters(size_t n) {
    const sk_stream *const indices = spread(SK_INT, sk_shape1(n * 9));
    const sk_stream *const a = line(n * 9);
    EXPECT_OK(count(indices, a, spread(SK_INT, sk_shape1(5)), replicated(SK_FLOAT, sk_shape1(11))));
    EXPECT_OK(count(indices, a, replicated(SK_INT, sk_shape1(100)), line(17)));
    EXPECT_OK(gather_up(indices, a, spread(SK_TYPE_Cluster, sk_shape1(6))));
    EXPECT_OK(reverse(sk_shape1(n), line(n + 3)));
    EXPECT_OK(
        halves(sk_shape1(2 * n), spread(SK_INT2, sk_shape1(n)), spread(SK_FLOAT2, sk_shape1(n))));
    /* Without -strict any store may win, so those that collide are alike. */
    EXPECT_OK(put(indices, IS_STRICT ? spread(SK_INT, sk_shape1(n * 9)) : indices,
                  spread(SK_INT, sk_shape1(IS_STRICT ? 13 : 100))));
}

static void pushes(size_t n) {
    size_t pushed = 0;
    float sum = 0;
    sk_stream *const a = plane(n, 11);
    EXPECT_OK(keep(a, plane(n, 11), &pushed, &sum));
    note(SK_ULONG, &pushed);
    note(SK_FLOAT, &sum);
    EXPECT_OK(keep(a, replicated(SK_FLOAT, sk_shape1(n * 11)), &pushed, &sum));
    EXPECT_OK(keep(a, box(plane(n + 1, 20), 1, 2, sk_shape2(n, 11)), &pushed, &sum));
    EXPECT_OK(keep(a, a, &pushed, &sum));
    EXPECT_OK(repeat(spread(SK_INT, sk_shape1(n * 3)), spread(SK_INT, sk_shape1(n * 9)), &pushed));
    note(SK_ULONG, &pushed);
}

static void pipelines(size_t n) {
    float sum = 0;
    int rounds = 0;
    EXPECT_OK(relax(5, spread(SK_FLOAT, sk_shape3(n, 6, 20)), &sum));
    note(SK_FLOAT, &sum);
    EXPECT_OK(settle(600, line(n), line(n), &rounds));
    note(SK_INT, &rounds);
    EXPECT_OK(settle(600, line(n), replicated(SK_FLOAT, sk_shape1(n)), &rounds));
    EXPECT_OK(twice(spread(SK_INT, sk_shape1(n)), line(100), line(n)));
    static float steps[] = {2, 3, 5, 7, 11};
    const sk_stream *const wrapped = harness_keep(sk_stream_wrap(SK_FLOAT, sk_shape1(5), steps));
    EXPECT_OK(settle(600, wrapped, line(5), &rounds));
}

/* Large enough for threads, for rows that run while halos travel, and for chains. */
static void large(size_t n) {
    if (n != 23) {
        return;
    }
    float sum = 0;
    const size_t planes = 12 * (size_t)harness_ranks + 1;
    sk_stream *const u = spread(SK_FLOAT, sk_shape3(planes, 96, 250));
    EXPECT_OK(smooth(u, spread(SK_FLOAT, sk_stream_shape(u))));
    EXPECT_OK(relax(4, u, &sum));
    note(SK_FLOAT, IS_STRICT ? &sum : &(float){0});
    EXPECT_OK(running(line(150001), line(150001)));
    EXPECT_OK(total(line(150001), &sum));
    note(SK_FLOAT, &sum);
}

/* ---- Comparing ---- */

typedef struct test_case {
    const char *name;
    void (*run)(size_t rows);
} test_case;

static char *download(const sk_stream *stream, size_t *bytes) {
    *bytes = sk_stream_count(stream) * sk_type_size(sk_stream_type(stream));
    char *const data = harness_allocate(*bytes);
    EXPECT_OK(sk_stream_download(stream, data));
    return data;
}

static void run_case(const test_case *one, size_t rows, bool distributes) {
    is_distributed = distributes;
    dice = (uint32_t)rows;
    one->run(rows);
}

static void compare(const test_case *one, size_t rows) {
    char name[64];
    harness_case = name;
    snprintf(name, sizeof name, "%s of %zu rows", one->name, rows);
    run_case(one, rows, false);
    const size_t streams = harness_count_streams();
    char **const expected = (char **)harness_allocate(streams * sizeof *expected);
    size_t bytes = 0;
    for (size_t index = 0; index < streams; index++) {
        expected[index] = download(harness_stream(index), &bytes);
    }
    harness_free_streams();
    run_case(one, rows, true);
    for (size_t index = 0; index < streams; index++) {
        snprintf(name, sizeof name, "%s of %zu rows, stream %zu", one->name, rows, index);
        char *const found = download(harness_stream(index), &bytes);
        EXPECT(memcmp(found, expected[index], bytes) == 0);
        free(found);
        free(expected[index]);
    }
    free((void *)expected);
    harness_free_streams();
    harness_case = "";
}

static bool is_asked_for(const char *name, int count, char **names) {
    bool is_named = count == 1;
    for (int index = 1; index < count; index++) {
        is_named |= strcmp(name, names[index]) == 0;
    }
    return is_named;
}

int main(int count, char **arguments) {
    static const size_t rows[] = {0, 1, 5, 23};
    static const test_case cases[] = {
        {"maps", maps},           {"halos", halos},       {"collecting", collecting},
        {"views", views},         {"values", values},     {"reductions", reductions},
        {"scans", scans},         {"scatters", scatters}, {"pushes", pushes},
        {"pipelines", pipelines}, {"large", large}};
    harness_start();
    for (const test_case *one = cases; one < cases + COUNT_OF(cases); one++) {
        for (size_t index = 0; is_asked_for(one->name, count, arguments) && index < COUNT_OF(rows);
             index++) {
            compare(one, rows[index]);
        }
    }
    return harness_finish();
}
