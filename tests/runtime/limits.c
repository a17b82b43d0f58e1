/* OpenCL devices with small groups, little memory or lesser arithmetic, which lesser_device.c
 * imitates. Each test runs in a fresh process, which has not yet opened the device. */
#include "support.h"

#include "doubles.sk.h"
#include "kernels.sk.h"
#include "strict.sk.h"
#include "tally.sk.h"

#include <stdlib.h>

static void open_lesser_device(const char *variable, const char *value) {
    setenv(variable, value, true);
    EXPECT_OK(sk_use_target("opencl"));
}

START_TEST(small_groups_work) {
    open_lesser_device("LESSER_GROUP", _i ? "48" : "1");
    sk_stream *const stream = support_new(SK_INT, sk_shape2(33, 257));
    int sum = 0;
    EXPECT_OK(number(stream));
    EXPECT_OK(total(stream, &sum));
    ck_assert_mem_eq(support_download(stream), support_ramp(33 * 257), sizeof(int[33][257]));
    ck_assert_int_eq(sum, 33 * 257 * (33 * 257 - 1) / 2);
}
END_TEST

START_TEST(a_schedule_that_needs_more_shared_memory_is_passed_over) {
    setenv("LESSER_GPU", "yes", true);
    open_lesser_device("LESSER_SHARED", _i ? "32767" : "65536");
    sk_stream *const bins = support_new(SK_INT, sk_shape1(4));
    EXPECT_OK(tally(support_new_ramp(sk_shape1(4000000)), bins));
    const int *const counts = support_download(bins);
    for (int bin = 0; bin < 4; bin++) {
        ck_assert_int_eq(counts[bin], 1000000);
    }
}
END_TEST

START_TEST(a_device_that_can_run_no_kernel_is_passed_over) {
    static const char *const lacks[] = {"availability", "longs", "byte order"};
    setenv("LESSER_LACKS", lacks[_i], true);
    EXPECT_ERROR(sk_use_target("opencl"), SK_ERROR_TARGET,
                 "no OpenCL driver has an available device");
}
END_TEST

START_TEST(the_limit_on_one_buffer_is_named) {
    open_lesser_device("LESSER_BUFFER", "65536");
    EXPECT_ERROR(bump(1, support_new(SK_INT, sk_shape1(20000))), SK_ERROR_MEMORY,
                 "one buffer holds at most 65536 bytes");
}
END_TEST

START_TEST(without_doubles_only_their_kernels_are_refused) {
    open_lesser_device("LESSER_LACKS", "doubles");
    double real = 6;
    float single = 0;
    int integer = 6;
    sk_stream *const reals = support_wrap(SK_DOUBLE, sk_shape1(1), &real);
    EXPECT_ERROR(third(reals), SK_ERROR_TARGET, "has no doubles");
    EXPECT_OK(negate(support_wrap(SK_INT, sk_shape1(1), &integer)));
    EXPECT_OK(wave(support_wrap(SK_FLOAT, sk_shape1(1), &single)));
    ck_assert(real == 6 && integer == -6 && single == 1);
    EXPECT_OK(sk_use_target(NULL));
    EXPECT_OK(third(reals));
    ck_assert_double_eq(real, 2);
}
END_TEST

START_TEST(strict_needs_correct_division) {
    open_lesser_device("LESSER_LACKS", "division");
    float sum = 0;
    EXPECT_ERROR(strict_sum(support_new(SK_FLOAT, sk_shape1(4)), &sum), SK_ERROR_TARGET, "-strict");
    EXPECT_OK(negate(support_new(SK_INT, sk_shape1(1))));
}
END_TEST

START_TEST(only_fast_code_runs_without_subnormals) {
    open_lesser_device("LESSER_LACKS", "subnormals");
    sk_stream *const stream = support_new(SK_FLOAT, sk_shape1(4));
    EXPECT_ERROR(divide(stream, stream, stream), SK_ERROR_TARGET, "subnormal");
}
END_TEST

/* The device has room for two and a half streams. */
START_TEST(a_full_device_leaves_the_streams_intact) {
    const sk_shape shape = sk_shape1(100000);
    const size_t size = 100000 * sizeof(int);
    const int *const ramp = support_ramp(100000);
    EXPECT_OK(sk_use_target("cpu"));
    sk_stream *const result = support_new_ramp(shape);
    sk_stream *const other = support_new_ramp(shape);
    open_lesser_device("LESSER_MEMORY", "1000000");
    sk_stream *const first = sk_stream_new(SK_INT, shape);
    EXPECT_OK(number(first));
    EXPECT_ERROR(split(first, result, other), SK_ERROR_MEMORY, "cannot get 400000 bytes of memory");
    ck_assert_mem_eq(support_download(first), ramp, size);
    ck_assert_mem_eq(support_download(result), ramp, size);
    ck_assert_mem_eq(support_download(other), ramp, size);
    EXPECT_OK(sk_stream_free(first));
    EXPECT_OK(add(other, result, result));
    ck_assert_int_eq(((int *)support_download(result))[99999], 2 * 99999);
}
END_TEST

/* A driver may say either CL_MEM_OBJECT_ALLOCATION_FAILURE or CL_OUT_OF_RESOURCES. */
START_TEST(spare_buffers_make_way) {
    setenv("LESSER_FULL", _i ? "5" : "4", true);
    open_lesser_device("LESSER_MEMORY", "1048576");
    sk_stream *const small = sk_stream_new(SK_INT, sk_shape1(20000));
    EXPECT_OK(bump(1, small));
    EXPECT_OK(sk_stream_free(small));
    EXPECT_OK(bump(1, support_new(SK_INT, sk_shape1(250000))));
}
END_TEST

START_TEST(wrapped_data_may_be_larger_than_the_device) {
    open_lesser_device("LESSER_MEMORY", "1000000");
    const sk_shape shape = _i ? sk_shape2(7, 100003) : sk_shape3(3, 501, 467);
    const size_t count = support_count(shape);
    int *const data = support_memory(count * sizeof(int));
    sk_stream *const stream = support_wrap(SK_INT, shape, data);
    EXPECT_OK(number(stream));
    ck_assert(memcmp(data, support_ramp(count), count * sizeof(int)) == 0);
    EXPECT_OK(add(stream, stream, stream));
    ck_assert_int_eq(data[count - 1], 2 * ((int)count - 1));
    EXPECT_OK(weigh(support_keep(sk_stream_grid(shape)), stream));
    ck_assert_int_eq(data[count - 1], _i ? 100002 + 60 : 466 + 5000 + 200);
}
END_TEST

int main(void) {
    support_require_layer();
    TCase *const tests = tcase_create("limits");
    tcase_add_loop_test(tests, small_groups_work, 0, 2);
    tcase_add_test(tests, without_doubles_only_their_kernels_are_refused);
    tcase_add_test(tests, strict_needs_correct_division);
    tcase_add_test(tests, only_fast_code_runs_without_subnormals);
    tcase_add_test(tests, a_full_device_leaves_the_streams_intact);
    tcase_add_loop_test(tests, spare_buffers_make_way, 0, 2);
    tcase_add_test(tests, the_limit_on_one_buffer_is_named);
    tcase_add_loop_test(tests, a_device_that_can_run_no_kernel_is_passed_over, 0, 3);
    tcase_add_loop_test(tests, a_schedule_that_needs_more_shared_memory_is_passed_over, 0, 2);
    tcase_add_loop_test(tests, wrapped_data_may_be_larger_than_the_device, 0, 2);
    return support_run("limits", tests, CK_FORK);
}
