/* What the SPEs move, as the model counts it, and how the runtime shares them out. SIDE in the
 * environment sets the size of the matrices. */
#define _DEFAULT_SOURCE
#include "host.h"
#include "other.sk.h"
#include "spe_model.h"
#include "traffic.sk.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { JOB_BYTES = 1024, LENGTH = 1 << 19, CALLERS = 3 };

static _Alignas(128) float reals[3][LENGTH];
static _Alignas(128) int32_t numbers[2 + CALLERS][LENGTH];

/* A job waits with nothing else on its way twice: for itself, and for its last chunk. */
static void check_saxpy(void) {
    sk_stream *streams[3];
    for (int i = 0; i < 3; i++) {
        for (int at = 0; at < LENGTH; at++)
            reals[i][at] = (float)(at % (7 + i));
        streams[i] = host_wrap(SK_FLOAT, sk_shape1(LENGTH), reals[i]);
    }
    spe_model_take_counts();
    REQUIRE_OK(saxpy(2, streams[0], streams[1], streams[2]));
    const spe_model_counts moved = spe_model_take_counts();
    for (int at = 0; at < LENGTH; at++)
        REQUIRE(reals[2][at] == 2 * reals[0][at] + reals[1][at], "r[%d] is wrong", at);
    printf("saxpy: %" PRIu64 " bytes in and %" PRIu64 " out, in %" PRIu64 " jobs\n", moved.bytes_in,
           moved.bytes_out, moved.answers);
    REQUIRE(moved.bytes_in - 2 * sizeof *reals <= moved.answers * JOB_BYTES, "it reads twice");
    REQUIRE(moved.bytes_out - sizeof *reals <= moved.answers * JOB_BYTES, "it writes twice");
    REQUIRE(moved.covered_waits > 0 && moved.waits - moved.covered_waits == 2 * moved.answers,
            "%" PRIu64 " of %" PRIu64 " waits are covered", moved.covered_waits, moved.waits);
}

/* B's rows are multiples of one, so that a row of the product is cheap to check. */
static void check_product(size_t side) {
    float *const a = calloc(3 * side * side, sizeof *a);
    REQUIRE(a, "no memory");
    float *const b = a + side * side;
    float *const c = b + side * side;
    for (size_t at = 0; at < side * side; at++) {
        a[at] = (float)(at * 7 % 11);
        b[at] = (float)((1 + at / side % 3) * (at % side % 13));
    }
    const sk_shape shape = sk_shape2(side, side);
    spe_model_take_counts();
    REQUIRE_OK(product(host_wrap(SK_FLOAT, shape, a), host_wrap(SK_FLOAT, shape, b),
                       host_wrap(SK_FLOAT, shape, c)));
    const spe_model_counts moved = spe_model_take_counts();
    for (size_t row = 0; row < side; row++) {
        float sum = 0;
        for (size_t k = 0; k < side; k++)
            sum += a[row * side + k] * (float)(1 + k % 3);
        for (size_t x = 0; x < side; x++)
            REQUIRE(c[row * side + x] == sum * (float)(x % 13), "c[%zu][%zu] is wrong", row, x);
    }
    const uint64_t bytes = moved.bytes_in + moved.bytes_out;
    const uint64_t untiled = 2 * side * side * side * sizeof *a;
    printf("product: %" PRIu64 " bytes, 1/%" PRIu64 " of the untiled loop's\n", bytes,
           untiled / bytes);
    REQUIRE(25 * bytes <= untiled, "the product moves too much");
    free(a);
}

/* Rows of 3-byte elements, at every place in a quadword, with bytes between them that must stay. */
static void check_alignments(void) {
    enum { ROWS = 5, ROOM = 1024 };
    for (size_t variation = 0; variation < 16 * 16; variation++) {
        const size_t start = variation % 16;
        const size_t columns = 1 + variation * 5 % 37;
        const size_t pitch = 3 * columns + variation / 16;
        _Alignas(16) uint8_t bytes[ROOM] = {0};
        sk_stream *const pixels = sk_stream_wrap_strided(
            SK_UCHAR3, sk_shape2(ROWS, columns), (ptrdiff_t[]){(ptrdiff_t)pitch, 3}, bytes + start);
        REQUIRE_OK(brighten(pixels));
        sk_stream_free(pixels);
        for (size_t at = 0; at < ROOM; at++) {
            const bool inside =
                at >= start && (at - start) / pitch < ROWS && (at - start) % pitch < 3 * columns;
            REQUIRE(bytes[at] == inside, "byte %zu of variation %zu is wrong", at, variation);
        }
    }
}

static void check_cache(void) {
    enum { COUNT = 4096, ENTRIES = 256 };
    int32_t *const table = numbers[2];
    for (int at = 0; at < COUNT; at++)
        numbers[0][at] = at * 37 % ENTRIES;
    for (int round = 0; round < 2; round++) {
        for (int at = 0; at < ENTRIES; at++)
            table[at] = at + round;
        spe_model_take_counts();
        REQUIRE_OK(look_up(host_wrap(SK_INT, sk_shape1(COUNT), numbers[0]),
                           host_wrap(SK_INT, sk_shape1(ENTRIES), table),
                           host_wrap(SK_INT, sk_shape1(COUNT), numbers[1])));
        const spe_model_counts moved = spe_model_take_counts();
        for (int at = 0; at < COUNT; at++)
            REQUIRE(numbers[1][at] == numbers[0][at] + round, "the cache is stale");
        REQUIRE(moved.bytes_in <=
                    sizeof *table * (COUNT + moved.answers * ENTRIES) + moved.answers * JOB_BYTES,
                "the cache fetches a line twice");
    }
}

/* With few bins, all the updates of a job combine before they leave. With many, few do. */
static void check_updates(size_t bins) {
    enum { COUNT = 1 << 16, FEW_BINS = 256 };
    for (size_t at = 0; at < COUNT; at++)
        numbers[0][at] = (int32_t)(at * 37 % bins);
    memset(numbers[1], 0, bins * sizeof **numbers);
    spe_model_take_counts();
    REQUIRE_OK(tally(host_wrap(SK_INT, sk_shape1(COUNT), numbers[0]),
                     host_wrap(SK_INT, sk_shape1(bins), numbers[1])));
    const spe_model_counts moved = spe_model_take_counts();
    for (size_t at = 0; at < bins; at++)
        REQUIRE(numbers[1][at] == (int32_t)(COUNT / bins), "bin %zu is wrong", at);
    REQUIRE(bins > FEW_BINS || moved.bytes_out < COUNT, "%" PRIu64 " bytes leave", moved.bytes_out);
}

static void check_large_window(void) {
    enum { COUNT = 100003 };
    for (int at = 0; at < COUNT; at++)
        numbers[0][at] = 3 * at;
    REQUIRE_OK(mirror_sum(host_wrap(SK_INT, sk_shape1(COUNT), numbers[0]),
                          host_wrap(SK_INT, sk_shape1(COUNT), numbers[1])));
    for (int at = 0; at < COUNT; at++)
        REQUIRE(numbers[1][at] == 3 * (COUNT - 1), "r[%d] is wrong", at);
}

/* A strided box of one matrix goes, negated, to a transposed box of another. */
static void check_views(void) {
    enum { SIDE = 61, ROWS = 19, COLUMNS = 23 };
    for (int at = 0; at < SIDE * SIDE; at++) {
        numbers[0][at] = at;
        numbers[1][at] = 0;
    }
    sk_stream *const from = host_wrap(SK_INT, sk_shape2(SIDE, SIDE), numbers[0]);
    sk_stream *const to = host_wrap(SK_INT, sk_shape2(SIDE, SIDE), numbers[1]);
    sk_stream *views[4];
    views[0] = sk_view_box(from, sk_shape2(1, 3), sk_shape2(2 * (size_t)ROWS, COLUMNS));
    views[1] = sk_view_stride(views[0], sk_shape2(2, 1));
    views[2] = sk_view_box(to, sk_shape2(5, 7), sk_shape2(COLUMNS, ROWS));
    views[3] = sk_view_transpose(views[2]);
    REQUIRE_OK(negate(views[1], views[3]));
    for (int at = 0; at < SIDE * SIDE; at++) {
        const int x = at / SIDE - 5;
        const int y = at % SIDE - 7;
        const bool inside = x >= 0 && x < COLUMNS && y >= 0 && y < ROWS;
        REQUIRE(numbers[1][at] == (inside ? -((1 + 2 * y) * SIDE + 3 + x) : 0), "%d is wrong", at);
    }
    for (int i = 0; i < 4; i++)
        sk_stream_free(views[i]);
    int32_t sum = 0;
    REQUIRE_OK(negated_corner(from, &sum));
    REQUIRE(sum == -(9 * SIDE + 12), "the pipeline gives %d", sum);
}

static void check_large_locals(void) {
    enum { COUNT = 9 };
    for (int at = 0; at < COUNT; at++)
        numbers[0][at] = 1000 * at;
    REQUIRE_OK(large_locals(host_wrap(SK_INT, sk_shape1(COUNT), numbers[0]),
                            host_wrap(SK_INT, sk_shape1(COUNT), numbers[1])));
    for (int at = 0; at < COUNT; at++)
        REQUIRE(numbers[1][at] == 1000 * at + 1, "r[%d] is wrong", at);
}

/* Each instance pushes more than the PPE's sink holds. */
static void *call_both_modules(void *room) {
    enum { EACH = 140000 };
    int32_t counts[] = {EACH, 0, EACH};
    sk_stream *const lengths = sk_stream_wrap(SK_INT, sk_shape1(3), counts);
    sk_stream *const all = sk_stream_wrap(SK_INT, sk_shape1(2 * (size_t)EACH), room);
    size_t count = 0;
    REQUIRE_OK(repeat(lengths, all, &count));
    REQUIRE_OK(negate(all, all));
    REQUIRE(count == 2 * (size_t)EACH, "%zu were pushed", count);
    for (int at = 0; at < 2 * EACH; at++)
        REQUIRE(((int32_t *)room)[at] == -(at % EACH), "r[%d] is wrong", at);
    sk_stream_free(lengths);
    sk_stream_free(all);
    return NULL;
}

static void check_callers(void) {
    pthread_t callers[CALLERS];
    for (int i = 0; i < CALLERS; i++)
        REQUIRE(pthread_create(&callers[i], NULL, call_both_modules, numbers[2 + i]) == 0,
                "no thread");
    for (int i = 0; i < CALLERS; i++)
        pthread_join(callers[i], NULL);
    REQUIRE(spe_model_take_counts().contexts == 0, "contexts are made again");
}

static void check_fork(void) {
    sk_stream *const some = host_wrap(SK_INT, sk_shape1(9), numbers[0]);
    int status = 0;
    if (fork() == 0)
        _exit(negate(some, some) == SK_ERROR_TARGET && strstr(sk_last_error(), "fork") ? 0 : 1);
    REQUIRE(wait(&status) > 0 && status == 0, "a child of fork does not get its error");
}

/* The other module's program stands for one from an earlier build. */
static void check_stale_program(void) {
    extern struct spe_program_handle other_sk_spu, traffic_sk_spu;
    sk_stream *const some = host_wrap(SK_INT, sk_shape1(9), numbers[0]);
    const struct spe_program_handle own = other_sk_spu;
    other_sk_spu = traffic_sk_spu;
    REQUIRE(negate(some, some) == SK_ERROR_DEVICE && strstr(sk_last_error(), "different runs"),
            "a stale program runs");
    other_sk_spu = own;
    REQUIRE_OK(negate(some, some));
}

void host_test(void) {
    const char *const side = getenv("SIDE");
    check_stale_program();
    check_saxpy();
    check_product(side ? strtoul(side, NULL, 10) : 256);
    check_alignments();
    check_cache();
    check_updates(256);
    check_updates(8192);
    check_large_window();
    check_views();
    check_large_locals();
    check_callers();
    check_fork();
    fflush(stdout);
}
