/* When the runtime allocates, and what it does when it cannot. */
#include "allocations.h"
#include "probe.h"
#include "support.h"

#include <sys/mman.h>
#include <sys/resource.h>

/* Check allocates too, so none of its macros may come between the count's start and its end. */
static int count_allocations(sk_stream *input, sk_stream *output) {
    const sk_kernel kernel = probe_increment();
    allocation_count = 0;
    const sk_status status = sk_launch(&kernel, (void *[]){input, output});
    const int count = allocation_count;
    EXPECT_OK(status);
    return count;
}

START_TEST(only_a_real_overlap_is_copied) {
    int *const data = support_ramp(200000);
    const ptrdiff_t strides[] = {20 * sizeof(int), sizeof(int)};
    const sk_shape half = sk_shape2(10000, 10);
    sk_stream *const left = support_keep(sk_stream_wrap_strided(SK_INT, half, strides, data));
    sk_stream *const middle = support_keep(sk_stream_wrap_strided(SK_INT, half, strides, data + 9));
    sk_stream *const right = support_keep(sk_stream_wrap_strided(SK_INT, half, strides, data + 10));
    sk_stream *const small = support_new(SK_INT, sk_shape1(16));
    ck_assert_int_eq(count_allocations(support_wrap(SK_INT, sk_shape1(16), data), small), 0);
    ck_assert_int_eq(count_allocations(small, small), 0);
    ck_assert_int_eq(count_allocations(left, left), 0);
    ck_assert_int_eq(count_allocations(left, right), 0);
    ck_assert_int_eq(count_allocations(left, middle), 1);
}
END_TEST

START_TEST(views_with_whole_rows_that_lie_apart_are_not_copied) {
    const sk_stream *const whole = support_new(SK_INT, sk_shape2(8, 20));
    const sk_shape half = sk_shape2(8, 10);
    const sk_stream *const later =
        support_keep(sk_view_box(whole, sk_shape2(1, 0), sk_shape2(7, 20)));
    sk_stream *const left = support_keep(sk_view_box(whole, sk_shape2(0, 0), half));
    sk_stream *const right = support_keep(sk_view_box(whole, sk_shape2(0, 10), half));
    sk_stream *const even = support_keep(sk_view_stride(whole, sk_shape2(2, 1)));
    sk_stream *const odd = support_keep(sk_view_stride(later, sk_shape2(2, 1)));
    sk_stream *const planes = support_keep(sk_view_reshape(left, sk_shape4(2, 4, 2, 5)));
    ck_assert_int_eq(count_allocations(left, right), 0);
    ck_assert_int_eq(count_allocations(even, odd), 0);
    ck_assert_int_eq(count_allocations(planes, planes), 0);
}
END_TEST

/* Copying these would take a terabyte. */
START_TEST(assign_and_swap_touch_no_element) {
    sk_stream *const first = support_new(SK_INT, sk_shape1(1 << 28));
    sk_stream *const second = support_new(SK_INT, sk_shape1(1 << 28));
    EXPECT_OK(sk_stream_free(sk_view_transpose(first)));
    for (int round = 0; round < 500; round++) {
        EXPECT_QUIETLY(sk_stream_swap(first, second) == SK_OK);
        EXPECT_QUIETLY(sk_stream_assign(first, second) == SK_OK);
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    ck_assert_int_lt(usage.ru_maxrss, 1 << 19);
}
END_TEST

START_TEST(a_view_or_a_value_without_memory_changes_nothing) {
    const sk_kernel kernel = probe_increment();
    sk_stream *const first = support_new_ramp(sk_shape2(4, 6));
    sk_stream *const second = support_new(SK_INT, sk_shape2(4, 6));
    EXPECT_OK(sk_stream_assign(second, first));
    allocation_count = 0;
    failing_allocation = _i;
    sk_stream *const box = sk_view_box(first, sk_shape1(0), sk_shape2(4, 3));
    sk_stream *const row = box ? sk_view_reshape(box, sk_shape1(12)) : NULL;
    const sk_status status = row ? sk_launch(&kernel, (void *[]){row, row}) : SK_ERROR_MEMORY;
    failing_allocation = -1;
    EXPECT_ERROR(status, SK_ERROR_MEMORY, "out of memory");
    sk_stream_free(box);
    sk_stream_free(row);
    ck_assert_mem_eq(support_download(first), support_ramp(24), sizeof(int[24]));
    ck_assert_mem_eq(support_download(second), support_ramp(24), sizeof(int[24]));
}
END_TEST

START_TEST(making_a_stream_survives_each_failed_allocation) {
    const sk_shape shape = sk_shape1(_i ? 1 << 20 : 16);
    int failures = 0;
    sk_stream *stream = NULL;
    for (; stream == NULL; failures += stream == NULL) {
        allocation_count = 0;
        failing_allocation = failures;
        stream = sk_stream_new(SK_INT, shape);
        failing_allocation = -1;
        ck_assert(stream != NULL || strstr(sk_last_error(), "sk_stream_new: out of memory"));
    }
    support_keep(stream);
    ck_assert_int_eq(failures, 3);
}
END_TEST

START_TEST(a_call_without_memory_changes_nothing) {
    const sk_kernel kernel = probe_increment();
    int *const data = support_ramp(64);
    /* The input overlaps the output, and the output is strided: each needs a copy. */
    void *const args[] = {
        support_wrap(SK_INT, sk_shape1(32), data),
        support_keep(sk_stream_wrap_strided(SK_INT, sk_shape1(32), (ptrdiff_t[]){8}, data))};
    allocation_count = 0;
    failing_allocation = _i;
    const sk_status status = sk_launch(&kernel, args);
    failing_allocation = -1;
    EXPECT_ERROR(status, SK_ERROR_MEMORY, "probe: out of memory for 128 bytes");
    ck_assert_mem_eq(data, support_ramp(64), 64 * sizeof(int));
    EXPECT_OK(sk_launch(&kernel, args));
    ck_assert_int_eq(data[62], 32);
}
END_TEST

START_TEST(a_stream_beyond_the_address_space_is_refused) {
    ck_assert_ptr_null(sk_stream_new(SK_CHAR, sk_shape1((size_t)1 << 59)));
    EXPECT_MESSAGE("out of memory for 576460752303423488 bytes");
    ck_assert_ptr_null(sk_stream_new(SK_FLOAT4, sk_shape2(SIZE_MAX / 2, 3)));
    EXPECT_MESSAGE("too large");
}
END_TEST

int main(void) {
    TCase *const tests = tcase_create("memory");
    tcase_add_test(tests, only_a_real_overlap_is_copied);
    tcase_add_test(tests, views_with_whole_rows_that_lie_apart_are_not_copied);
    tcase_add_test(tests, assign_and_swap_touch_no_element);
    tcase_add_loop_test(tests, a_view_or_a_value_without_memory_changes_nothing, 0, 9);
    tcase_add_loop_test(tests, making_a_stream_survives_each_failed_allocation, 0, 2);
    tcase_add_loop_test(tests, a_call_without_memory_changes_nothing, 0, 2);
    tcase_add_test(tests, a_stream_beyond_the_address_space_is_refused);
    return support_run("memory", tests, CK_FORK);
}
