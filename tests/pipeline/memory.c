/* The memory that pipelines take, and what they do without it. Each test has a process to itself.
 */
#include "allocations.h"
#include "memory.sk.h"
#include "support.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

enum { SIDE = 3000, KILOBYTES = SIDE * SIDE * sizeof(float) / 1024 };

static sk_stream *touched(size_t side) {
    float *const data = support_memory(side * side * sizeof *data);
    for (size_t i = 0; i < side * side; i++)
        data[i] = (float)(i * 7919 % 1000) / 1000;
    return support_wrap(SK_FLOAT, sk_shape2(side, side), data);
}

static long peak_kilobytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

START_TEST(fused_stencils_need_no_whole_temporary) {
    const sk_stream *const a = touched(SIDE);
    sk_stream *const r = touched(SIDE);
    float sum = 0;
    omp_set_num_threads(2);
    const long before = peak_kilobytes();
    EXPECT_OK(detail(a, r));
    EXPECT_OK(roughness(a, &sum));
    ck_assert_int_lt(peak_kilobytes() - before, KILOBYTES / 2);
}
END_TEST

START_TEST(temporaries_take_turns_in_memory) {
    const sk_stream *const a = touched(SIDE);
    sk_stream *const r = touched(SIDE);
    const long before = peak_kilobytes();
    EXPECT_OK(in_turns(a, r));
    ck_assert_int_lt(peak_kilobytes() - before, KILOBYTES * 5 / 2);
}
END_TEST

START_TEST(a_sum_of_tiles_has_the_same_bits_on_any_number_of_threads) {
    const sk_stream *const a = touched(1111);
    float sums[2] = {0};
    for (int threads = 1; threads <= 8; threads += threads < 3 ? 1 : 5) {
        omp_set_num_threads(threads);
        EXPECT_OK(roughness(a, &sums[threads > 1]));
        ck_assert(sums[0] > 0 && (threads == 1 || sums[0] == sums[1]));
    }
}
END_TEST

/* LeakSanitizer looks at what is left. */
START_TEST(each_allocation_may_fail) {
    const size_t side = _i == 0 ? 5 : 800;
    const sk_stream *const a = touched(side);
    sk_stream *const r = touched(side);
    float wanted = 0;
    EXPECT_OK(everything(a, r, &wanted));
    for (int turn = 0;; turn++) {
        float sum = -1;
        allocation_count = 0;
        failing_allocation = turn;
        const sk_status status = everything(a, r, &sum);
        const bool has_failed = allocation_count > turn;
        failing_allocation = -1;
        ck_assert(status == SK_OK ? sum > 0.999F * wanted && sum < 1.001F * wanted
                                  : status == SK_ERROR_MEMORY && has_failed && sum == -1);
        if (!has_failed) {
            ck_assert_int_gt(turn, 10);
            break;
        }
    }
}
END_TEST

int main(void) {
    TCase *const tests = tcase_create("memory");
    if (getenv("TSAN_OPTIONS") != NULL) {
        puts("skipped: peaks of memory, which ThreadSanitizer's shadow multiplies");
    } else {
        tcase_add_test(tests, fused_stencils_need_no_whole_temporary);
        tcase_add_test(tests, temporaries_take_turns_in_memory);
    }
    tcase_add_test(tests, a_sum_of_tiles_has_the_same_bits_on_any_number_of_threads);
    tcase_add_loop_test(tests, each_allocation_may_fail, 0, 2);
    return support_run("pipeline memory", tests, CK_FORK);
}
