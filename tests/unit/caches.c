/* Launches whose outputs pass the cache, and launches that cannot have their scratch. */
#define _DEFAULT_SOURCE
#include "caches.sk.h"

#include <check.h>
#include <run_suite.h>
#include <stdbool.h>
#include <stdlib.h>

static bool refuses_scratch;
static _Atomic int refusals;

/* Takes the place of the C library's, for the runtime too. */
void *aligned_alloc(size_t alignment, size_t size) {
    void *block = NULL;
    if (refuses_scratch) {
        refusals++;
        return NULL;
    }
    return posix_memalign(&block, alignment, size) == 0 ? block : NULL;
}

enum { ROWS = 1100, LONGEST_ROW = 4100, SLACK = 32 };

/* Outputs that start a line together, apart, and in rows that each start differently. */
static const struct {
    size_t offsets[2];
    size_t columns;
} layouts[] = {{{16, 16}, 4096}, {{3, 19}, 4096}, {{3, 4}, 4096}, {{16, 16}, 4099}};

static size_t count_wrong(const int *block, size_t offset, size_t columns, int sign) {
    size_t wrong = (block[offset - 1] != 0) + (size_t)(block[offset + ROWS * columns] != 0);
    for (size_t y = 0; y < ROWS; y++)
        for (size_t x = 0; x < columns; x++)
            wrong += block[offset + y * columns + x] != sign * (int)(x + 10000 * y);
    return wrong;
}

START_TEST(outputs_past_the_cache_are_right_at_any_alignment) {
    const size_t columns = layouts[_i].columns;
    sk_stream *streams[2];
    int *blocks[2];
    for (int i = 0; i < 2; i++) {
        blocks[i] = calloc((size_t)ROWS * LONGEST_ROW + SLACK, sizeof(int));
        streams[i] =
            sk_stream_wrap(SK_INT, sk_shape2(ROWS, columns), blocks[i] + layouts[_i].offsets[i]);
    }
    ck_assert_int_eq(number(streams[0], streams[1]), SK_OK);
    for (int i = 0; i < 2; i++) {
        ck_assert_uint_eq(count_wrong(blocks[i], layouts[_i].offsets[i], columns, i ? -1 : 1), 0);
        sk_stream_free(streams[i]);
        free(blocks[i]);
    }
}
END_TEST

START_TEST(a_product_does_without_scratch) {
    enum { ORDER = 70 };
    static int a[ORDER][ORDER];
    static int c[ORDER][ORDER];
    for (int i = 0; i < ORDER * ORDER; i++)
        a[i / ORDER][i % ORDER] = i % 13 - 5;
    sk_stream *factor = sk_stream_wrap(SK_INT, sk_shape2(ORDER, ORDER), a);
    sk_stream *result = sk_stream_wrap(SK_INT, sk_shape2(ORDER, ORDER), c);
    refuses_scratch = true;
    const sk_status status = product(factor, factor, result);
    refuses_scratch = false;
    ck_assert_int_eq(status, SK_OK);
    ck_assert_int_gt(refusals, 0);
    for (int i = 0; i < ORDER * ORDER; i++) {
        int sum = 0;
        for (int k = 0; k < ORDER; k++)
            sum += a[i / ORDER][k] * a[k][i % ORDER];
        ck_assert_int_eq(c[i / ORDER][i % ORDER], sum);
    }
    sk_stream_free(factor);
    sk_stream_free(result);
}
END_TEST

int main(void) {
    Suite *suite = suite_create("caches");
    TCase *tests = tcase_create("all");
    tcase_add_loop_test(tests, outputs_past_the_cache_are_right_at_any_alignment, 0,
                        sizeof layouts / sizeof layouts[0]);
    tcase_add_test(tests, a_product_does_without_scratch);
    suite_add_tcase(suite, tests);
    return run_suite(suite, CK_FORK_GETENV);
}
