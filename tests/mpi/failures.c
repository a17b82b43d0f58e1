/* What goes wrong on one rank is an error on all, and the next call works. A hang is a timeout. */
#include "harness.h"
#include "kernels.sk.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#define LENGTH 70

static bool is_last(void) {
    return harness_rank == harness_ranks - 1;
}

static sk_stream *line(sk_type type, size_t length) {
    return harness_spread(type, sk_shape1(length));
}

static sk_stream *ones(size_t length) {
    sk_stream *const stream = line(SK_FLOAT, length);
    EXPECT_OK(sk_stream_fill(stream, &(float){1}));
    return stream;
}

static float sum_of(const sk_stream *stream) {
    float sum = -1;
    EXPECT_OK(total(stream, &sum));
    return sum;
}

/* ---- In kernels ---- */

static void range_errors(void) {
    int indices[LENGTH] = {[LENGTH - 2] = 99};
    sk_stream *const i = line(SK_INT, LENGTH);
    sk_stream *const table = ones(10);
    sk_stream *const r = line(SK_FLOAT, LENGTH);
    char text[32];
    EXPECT_OK(sk_mpi_scatter(i, harness_rank == 0 ? indices : NULL, 0));
    EXPECT_FAILURE(look_up(i, table, r), SK_ERROR_RANGE,
                   "'table', whose extent is 10, at position x=68");
    snprintf(text, sizeof text, "(on rank %d)", harness_ranks - 1);
    EXPECT(harness_error_has(text) == (harness_ranks > 1));
    EXPECT_FAILURE(twice(i, table, r), SK_ERROR_RANGE, "x=68");
    int least = 0;
    EXPECT_FAILURE(least_at(i, table, &least), SK_ERROR_RANGE, "index 99");
    EXPECT_FAILURE(transpose(harness_spread(SK_FLOAT, sk_shape2(4, 5)),
                             harness_spread(SK_FLOAT, sk_shape2(6, 4))),
                   SK_ERROR_RANGE, "index 5");
    EXPECT(sum_of(table) == 10);
}

static void short_outputs(void) {
    size_t pushed = 0;
    sk_stream *const times = line(SK_INT, LENGTH);
    EXPECT_OK(sk_stream_fill(times, &(int){3}));
    EXPECT_FAILURE(repeat(times, line(SK_INT, 5), &pushed), SK_ERROR_SHAPE, "needs 210 elements");
    EXPECT(pushed == 3 * LENGTH);
}

/* ---- In arguments ---- */

static void bad_arguments(void) {
    sk_stream *const x = ones(LENGTH);
    sk_stream *const y = ones(LENGTH);
    sk_stream *const integers = line(SK_INT, LENGTH);
    float array[LENGTH] = {0};
    EXPECT_FAILURE(axpy(1, is_last() ? NULL : x, y), SK_ERROR_ARGUMENT, "null pointer");
    EXPECT_FAILURE(axpy(1, is_last() ? integers : x, y), SK_ERROR_TYPE, "stream of float");
    EXPECT_FAILURE(sk_mpi_scatter(y, NULL, harness_ranks - 1), SK_ERROR_ARGUMENT, "null pointer");
    EXPECT_FAILURE(sk_mpi_gather(y, array, harness_ranks), SK_ERROR_ARGUMENT, "the root is");
    EXPECT_FAILURE(sk_stream_upload(y, is_last() ? NULL : array), SK_ERROR_ARGUMENT, "null");
    EXPECT_FAILURE(sk_mpi_gather(harness_keep(sk_stream_new(SK_FLOAT, sk_shape1(1))), array, 0),
                   SK_ERROR_ARGUMENT, "not distributed");
    EXPECT(sk_stream_device_ptr(y) == NULL && harness_error_has("distributed"));
    EXPECT(!sk_mpi_stream_new(MPI_COMM_NULL, SK_FLOAT, sk_shape1(1)) && harness_error_has("NULL"));
    sk_stream *const own = harness_keep(sk_mpi_stream_new(MPI_COMM_SELF, SK_FLOAT, sk_shape1(1)));
    EXPECT_FAILURE(look_up(integers, own, y), SK_ERROR_ARGUMENT, "one communicator");
    EXPECT(sum_of(y) == LENGTH);
}

static void disagreements(void) {
    sk_stream *const x = ones(LENGTH);
    sk_stream *const y = ones(LENGTH);
    sk_stream *const longer = ones(LENGTH + 1);
    sk_stream *const u = harness_spread(SK_FLOAT, sk_shape3(9, 2, 2));
    float sum = 0;
    EXPECT(!sk_mpi_stream_new(MPI_COMM_WORLD, SK_FLOAT, sk_shape2(4, is_last() ? 5 : 6)) &&
           harness_error_has("the shape 4x6, but another for 4x5"));
    EXPECT(!sk_mpi_stream_new(MPI_COMM_WORLD, is_last() ? SK_INT : SK_FLOAT, sk_shape1(4)) &&
           harness_error_has("another for one of int"));
    EXPECT_FAILURE(total(is_last() ? longer : x, &sum), SK_ERROR_SHAPE, "disagree");
    EXPECT_FAILURE(axpy(is_last() ? 1 : 2, x, y), SK_ERROR_SHAPE, "disagree");
    EXPECT_FAILURE(is_last() ? axpy(1, x, y) : window(1, x, y), SK_ERROR_SHAPE, "disagree");
    EXPECT_FAILURE(relax(is_last() ? 3 : 4, u, &sum), SK_ERROR_SHAPE, "disagree");
    EXPECT_FAILURE(sk_mpi_gather(y, &(float[LENGTH]){0}, harness_rank), SK_ERROR_SHAPE, "disagree");
    EXPECT(sum_of(y) == LENGTH);
}

static void views(void) {
    const sk_stream *const a = harness_spread(SK_FLOAT, sk_shape2(14, 6));
    const sk_stream *const box = harness_keep(sk_view_box(a, sk_shape2(0, 1), sk_shape2(14, 4)));
    EXPECT(!sk_view_transpose(a) && harness_error_has("cannot be distributed"));
    EXPECT(!sk_view_reshape(a, sk_shape2(6, 14)) && harness_error_has("on several ranks"));
    EXPECT(!sk_view_reshape(box, sk_shape1(56)) && harness_error_has("strides cannot"));
    EXPECT(!sk_view_resize(a, sk_shape2(21, 6)) && harness_error_has("strides cannot"));
}

/* ---- Memory ---- */

/* Lets the last rank have so many more writable bytes. */
static struct rlimit limit_memory(size_t more) {
    struct rlimit old;
    unsigned long pages = 0;
    char text[128] = "";
    FILE *const file = fopen("/proc/self/statm", "r");
    EXPECT(file != NULL && fgets(text, sizeof text, file) != NULL && fclose(file) == 0);
    char *rest = text;
    for (int field = 0; field < 6; field++) {
        pages = strtoul(rest, &rest, 10);
    }
    getrlimit(RLIMIT_DATA, &old);
    const struct rlimit low = {pages * (size_t)sysconf(_SC_PAGESIZE) + more, old.rlim_max};
    EXPECT(setrlimit(RLIMIT_DATA, is_last() ? &low : &old) == 0);
    return old;
}

/* No page of these streams is ever touched. */
static void no_memory(void) {
    const size_t share = (size_t)64 << 20;
    const size_t length = share / sizeof(float) * (size_t)harness_ranks;
    const sk_stream *const table = line(SK_FLOAT, length);
    sk_stream *const u = harness_spread(SK_FLOAT, sk_shape3(length / 4096, 64, 64));
    const sk_stream *const i = line(SK_INT, LENGTH);
    sk_stream *const r = ones(LENGTH);
    float sum = 0;
    const struct rlimit old = limit_memory(share / 2);
    EXPECT(!sk_mpi_stream_new(MPI_COMM_WORLD, SK_FLOAT, sk_shape1(length)) &&
           harness_error_has("out of memory"));
    EXPECT_FAILURE(relax(1, u, &sum), SK_ERROR_MEMORY, "out of memory");
    if (harness_ranks > 1) {
        EXPECT_FAILURE(look_up(i, table, r), SK_ERROR_MEMORY, "out of memory");
    }
    EXPECT(setrlimit(RLIMIT_DATA, &old) == 0);
    EXPECT(sum_of(r) == LENGTH);
}

int main(void) {
    sk_set_error_handler(harness_stay_quiet, NULL);
    const bool is_refused = sk_mpi_stream_new(MPI_COMM_WORLD, SK_INT, sk_shape1(1)) == NULL;
    harness_start();
    EXPECT(is_refused && harness_error_has("MPI_Init"));
    HARNESS_RUN(range_errors);
    HARNESS_RUN(short_outputs);
    HARNESS_RUN(bad_arguments);
    HARNESS_RUN(views);
    HARNESS_RUN(no_memory);
    if (harness_ranks > 1) {
        HARNESS_RUN(disagreements);
    }
    return harness_finish();
}
