/* A small call that is repeated skips its checks. Whatever changes between calls must be seen. */
#include "calls.h"

#include "kernels.sk.h"

enum { COUNT = 150, REPEATS = 4 };

#define REPEAT(call)                                                                               \
    for (int repeat = 0; repeat < REPEATS; repeat++) {                                             \
        EXPECT_OK(call);                                                                           \
    }

static sk_stream *wrap(int *data) {
    return support_wrap(SK_INT, sk_shape1(COUNT), data);
}

START_TEST(a_repeat_takes_new_values_and_contents) {
    int *const data = support_ramp(COUNT);
    sk_stream *const r = wrap(data);
    for (int step = 1; step <= REPEATS; step++) {
        data[0] = 0;
        EXPECT_OK(bump(step, r));
    }
    ck_assert(data[0] == REPEATS && data[COUNT - 1] == COUNT - 1 + 10);
}
END_TEST

START_TEST(a_repeat_checks_a_new_value_before_any_write) {
    int *const data = support_memory(COUNT * sizeof(int));
    const sk_stream *const a = wrap(support_ramp(COUNT));
    REPEAT(checked(COUNT, a, wrap(data)));
    data[1] = -1;
    EXPECT_ERROR(checked(0, a, wrap(data)), SK_ERROR_ASSERT, "limit > 0");
    ck_assert_int_eq(data[1], -1);
}
END_TEST

START_TEST(a_repeat_reports_a_fault_in_the_callers_shape) {
    int *const keys = support_ramp(COUNT);
    const sk_stream *const table = wrap(support_ramp(COUNT));
    const sk_stream *const key = support_wrap(SK_INT, sk_shape2(10, 15), keys);
    sk_stream *const r = support_wrap(SK_INT, sk_shape2(10, 15), support_ramp(COUNT));
    REPEAT(look_up(table, key, r));
    keys[47] = COUNT;
    EXPECT_ERROR(look_up(table, key, r), SK_ERROR_RANGE, "at position x=2 y=3");
}
END_TEST

START_TEST(a_repeat_sees_other_streams_over_the_same_memory) {
    int *const data = support_ramp(COUNT);
    REPEAT(number(support_wrap(SK_INT, sk_shape2(10, 15), data)));
    EXPECT_ERROR(number(support_wrap(SK_UINT, sk_shape2(10, 15), data)), SK_ERROR_TYPE, "uint");
    EXPECT_OK(
        number(support_keep(sk_view_transpose(support_wrap(SK_INT, sk_shape2(15, 10), data)))));
    ck_assert_int_eq(data[1], 1 + REPEATS + 15);
    sk_stream *const whole = wrap(data);
    REPEAT(bump(1, whole));
    EXPECT_ERROR(bump(1, support_keep(sk_view_resize(whole, sk_shape1(COUNT)))), SK_ERROR_ARGUMENT,
                 "only be read");
}
END_TEST

START_TEST(a_repeat_leaves_an_assigned_value_alone) {
    sk_stream *const r = support_new(SK_INT, sk_shape1(COUNT));
    sk_stream *const kept = support_new(SK_INT, sk_shape1(COUNT));
    REPEAT(bump(1, r));
    EXPECT_OK(sk_stream_assign(kept, r));
    REPEAT(bump(1, r));
    ck_assert_int_eq(((int *)support_download(kept))[0], REPEATS);
    ck_assert_int_eq(((int *)support_download(r))[0], 2 * REPEATS);
}
END_TEST

START_TEST(a_repeated_fold_has_the_bits_of_the_first) {
    enum { TERMS = 5003 };
    float *const terms = support_memory(TERMS * sizeof(float));
    for (int index = 0; index < TERMS; index++) {
        terms[index] = 1.0F / (float)(index + 1);
    }
    const sk_stream *const a = support_wrap(SK_FLOAT, sk_shape1(TERMS), terms);
    float sums[3] = {0};
    EXPECT_OK(real_total(a, &sums[0]));
    REPEAT(real_total(a, &sums[1]));
    EXPECT_OK(real_total(a, &sums[2]));
    ck_assert(sums[0] > 9 && sums[1] == sums[0] && sums[2] == sums[0]);
}
END_TEST

void repeats_add_tests(TCase *tests) {
    tcase_add_test(tests, a_repeat_takes_new_values_and_contents);
    tcase_add_test(tests, a_repeat_checks_a_new_value_before_any_write);
    tcase_add_test(tests, a_repeat_reports_a_fault_in_the_callers_shape);
    tcase_add_test(tests, a_repeat_sees_other_streams_over_the_same_memory);
    tcase_add_test(tests, a_repeat_leaves_an_assigned_value_alone);
    tcase_add_test(tests, a_repeated_fold_has_the_bits_of_the_first);
}
