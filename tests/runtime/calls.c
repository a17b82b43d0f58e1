/* Calls of compiled kernels on one target: shapes, overlap, reductions and faults.
 * usage: runtime_calls TARGET */
#include "calls.h"

#include "brook.br.h"
#include "kernels.sk.h"
#include "strict.sk.h"

#include <math.h>
#include <stdlib.h>

static const char *target;

bool calls_on_device(void) {
    return strcmp(target, "opencl") == 0 || strcmp(target, "cuda") == 0;
}

static void use_target(void) {
    EXPECT_OK(sk_use_target(target));
}

/* ---- Shapes ---- */

/* The last four pass the limits of one grid. */
static const sk_shape shapes[] = {{2, {1, 1}},         {2, {0, 32}},          {2, {33, 257}},
                                  {4, {3, 5, 33, 70}}, {2, {20000000, 1}},    {2, {1, 20000000}},
                                  {3, {70000, 1, 1}},  {4, {300, 300, 1, 1}}, {3, {20011, 3, 3}},
                                  {2, {100003, 5}}};

START_TEST(each_position_is_visited_once) {
    const size_t count = support_count(shapes[_i]);
    int *const numbers = support_memory(count * sizeof(int));
    EXPECT_OK(number(support_wrap(SK_INT, shapes[_i], numbers)));
    for (size_t index = 0; index < count; index++) {
        EXPECT_QUIETLY(numbers[index] == (int)index);
    }
}
END_TEST

START_TEST(extents_of_one_are_broadcast) {
    int sums[5][70];
    EXPECT_OK(add(support_new_ramp(sk_shape2(5, 1)), support_new_ramp(sk_shape1(70)),
                  support_wrap(SK_INT, sk_shape2(5, 70), sums)));
    for (int index = 0; index < 5 * 70; index++) {
        EXPECT_QUIETLY(sums[index / 70][index % 70] == index / 70 + index % 70);
    }
}
END_TEST

START_TEST(brook_resizes_inputs) {
    int result[7][5];
    EXPECT_OK(
        resize(support_new_ramp(sk_shape2(3, 12)), support_wrap(SK_INT, sk_shape2(7, 5), result)));
    for (int index = 0; index < 7 * 5; index++) {
        const int y = index / 5;
        const int x = index % 5;
        EXPECT_QUIETLY(result[y][x] == y * 3 / 7 * 12 + x * 12 / 5);
    }
    EXPECT_ERROR(resize(support_new(SK_INT, sk_shape1(0)), support_new(SK_INT, sk_shape1(4))),
                 SK_ERROR_SHAPE, "empty");
}
END_TEST

START_TEST(an_empty_array_reads_zero) {
    sk_stream *const result = support_new_ramp(sk_shape2(33, 257));
    EXPECT_OK(blur(support_wrap(SK_INT, sk_shape2(0, 9), NULL), result));
    ck_assert_mem_eq(support_download(result), support_memory(sizeof(int[33][257])),
                     sizeof(int[33][257]));
}
END_TEST

/* ---- Inputs keep their old value ---- */

START_TEST(a_gather_may_be_its_own_output) {
    const sk_shape shape = sk_shape2(33, 257);
    sk_stream *const image =
        _i ? support_new_ramp(shape) : support_wrap(SK_INT, shape, support_ramp(33 * 257));
    EXPECT_OK(blur(image, image));
    const int *const result = support_download(image);
    for (int index = 0; index < 33 * 257; index++) {
        const int left = index % 257 == 0 ? index : index - 1;
        const int below = index / 257 == 32 ? index : index + 257;
        EXPECT_QUIETLY(result[index] == left + below);
    }
}
END_TEST

START_TEST(an_input_may_be_its_output_shifted) {
    enum { COUNT = 100001 };
    int *const data = support_ramp(COUNT + 1);
    sk_stream *const input = support_wrap(SK_INT, sk_shape1(COUNT), data);
    sk_stream *const output = support_wrap(SK_INT, sk_shape1(COUNT), data + 1);
    EXPECT_OK(add(input, output, output));
    for (int index = 1; index <= COUNT; index++) {
        EXPECT_QUIETLY(data[index] == 2 * index - 1);
    }
}
END_TEST

START_TEST(a_broadcast_input_may_lie_in_its_output) {
    int *const data = support_ramp(1000);
    sk_stream *const all = support_wrap(SK_INT, sk_shape1(1000), data);
    EXPECT_OK(add(support_wrap(SK_INT, sk_shape1(1), data + 7), all, all));
    ck_assert(data[0] == 7 && data[7] == 14 && data[999] == 1006);
}
END_TEST

/* ---- Reductions ---- */

START_TEST(a_fold_spans_many_grids) {
    const size_t planes = _i ? 70000 : 1;
    const size_t rows = _i ? 1 : 17000000;
    int64_t sum = -1;
    EXPECT_OK(total_position(support_new(SK_INT, sk_shape3(planes, rows, 1)), &sum));
    ck_assert_uint_eq((size_t)sum, planes * rows * (planes * rows - 1) / 2);
}
END_TEST

START_TEST(a_result_may_lie_in_its_input) {
    int *const data = support_ramp(1000);
    EXPECT_OK(total(support_wrap(SK_INT, sk_shape1(1000), data), &data[999]));
    ck_assert_int_eq(data[999], 999 * 500);
}
END_TEST

START_TEST(a_result_stream_folds_boxes) {
    static const size_t extents[][2] = {{1, 1}, {18, 1}, {1, 40}, {3, 5}};
    const size_t rows = extents[_i][0];
    const size_t columns = extents[_i][1];
    int *const expected = support_memory(rows * columns * sizeof(int));
    for (size_t index = 0; index < 18 * 40; index++) {
        expected[index / 40 * rows / 18 * columns + index % 40 * columns / 40] += (int)index;
    }
    sk_stream *const sums = support_new_ramp(sk_shape2(rows, columns));
    EXPECT_OK(totals(support_new_ramp(sk_shape2(18, 40)), sums));
    ck_assert_mem_eq(support_download(sums), expected, rows * columns * sizeof(int));
}
END_TEST

START_TEST(a_strict_sum_has_the_bits_of_the_tree_of_neighbours) {
    enum { COUNT = 1 << 14 };
    float *const values = support_memory(COUNT * sizeof(float));
    float *const terms = support_memory(COUNT * sizeof(float));
    for (int index = 0; index < COUNT; index++) {
        values[index] = (float)index * 0.37F;
        terms[index] = sqrtf(values[index]) / 3;
    }
    for (int count = COUNT / 2; count > 0; count /= 2) {
        for (int pair = 0; pair < count; pair++) {
            terms[pair] = terms[2 * pair] + terms[2 * pair + 1];
        }
    }
    float sum = 0;
    EXPECT_OK(strict_sum(support_wrap(SK_FLOAT, sk_shape2(128, 128), values), &sum));
    ck_assert_float_eq(sum, terms[0]);
}
END_TEST

/* ---- Faults ---- */

START_TEST(a_bad_subscript_names_its_line_array_index_and_position) {
    int keys[9][40] = {[6][31] = 12};
    int result[9][40];
    EXPECT_ERROR(look_up(support_new_ramp(sk_shape1(10)),
                         support_wrap(SK_INT, sk_shape2(9, 40), keys),
                         support_wrap(SK_INT, sk_shape2(9, 40), result)),
                 SK_ERROR_RANGE,
                 "kernels.sk:3: index 12 is out of range for 'table', whose extent is 10, at "
                 "position x=31 y=6");
    EXPECT_OK(sk_sync());
}
END_TEST

START_TEST(an_assert_on_scalars_fails_before_any_write) {
    sk_stream *const result = support_new_ramp(sk_shape1(100));
    EXPECT_ERROR(checked(0, support_new(SK_INT, sk_shape1(100)), result), SK_ERROR_ASSERT,
                 "kernels.sk:6: assert(limit > 0) failed");
    ck_assert_mem_eq(support_download(result), support_ramp(100), 100 * sizeof(int));
}
END_TEST

static sk_status wait_for(sk_stream **stream, int how) {
    if (how == 0) {
        return sk_sync();
    }
    if (how == 1) {
        return sk_stream_download(*stream, support_memory(100 * sizeof(int)));
    }
    sk_stream *const doomed = *stream;
    *stream = NULL;
    return sk_stream_free(doomed);
}

START_TEST(a_queued_fault_is_reported_once_by_the_next_wait) {
    sk_stream *const input = support_new_ramp(sk_shape1(100));
    sk_stream *result = sk_stream_new(SK_INT, sk_shape1(100));
    EXPECT_OK(look_up(input, input, result));
    sk_status status = checked(99, input, result);
    if (calls_on_device()) {
        EXPECT_OK(status);
        EXPECT_OK(look_up(input, input, result));
        status = wait_for(&result, _i);
        EXPECT_MESSAGE("an earlier call of checked failed");
    }
    EXPECT_ERROR(status, SK_ERROR_ASSERT,
                 "kernels.sk:7: assert(a < limit) failed, at position x=99");
    EXPECT_OK(sk_sync());
    EXPECT_OK(sk_stream_free(result));
}
END_TEST

START_TEST(a_fault_is_not_lost_in_a_long_queue) {
    sk_stream *const input = support_new_ramp(sk_shape1(100));
    sk_stream *const result = support_new(SK_INT, sk_shape1(100));
    int failures = checked(99, input, result) != SK_OK;
    for (int round = 0; round < 5000; round++) {
        failures += look_up(input, input, result) != SK_OK;
    }
    failures += sk_sync() != SK_OK;
    ck_assert_int_eq(failures, 1);
    EXPECT_MESSAGE("assert(a < limit)");
}
END_TEST

int main(int argc, char **argv) {
    target = argc > 1 ? argv[1] : "cpu";
    support_require_target(target);
    TCase *const tests = tcase_create("calls");
    tcase_add_checked_fixture(tests, use_target, NULL);
    tcase_add_loop_test(tests, each_position_is_visited_once, 0, COUNT_OF(shapes));
    tcase_add_test(tests, extents_of_one_are_broadcast);
    tcase_add_test(tests, brook_resizes_inputs);
    tcase_add_test(tests, an_empty_array_reads_zero);
    tcase_add_loop_test(tests, a_gather_may_be_its_own_output, 0, 2);
    tcase_add_test(tests, an_input_may_be_its_output_shifted);
    tcase_add_test(tests, a_broadcast_input_may_lie_in_its_output);
    tcase_add_loop_test(tests, a_fold_spans_many_grids, 0, 2);
    tcase_add_test(tests, a_result_may_lie_in_its_input);
    tcase_add_loop_test(tests, a_result_stream_folds_boxes, 0, 4);
    tcase_add_test(tests, a_strict_sum_has_the_bits_of_the_tree_of_neighbours);
    tcase_add_test(tests, a_bad_subscript_names_its_line_array_index_and_position);
    tcase_add_test(tests, an_assert_on_scalars_fails_before_any_write);
    tcase_add_loop_test(tests, a_queued_fault_is_reported_once_by_the_next_wait, 0, 3);
    tcase_add_test(tests, a_fault_is_not_lost_in_a_long_queue);
    arguments_add_tests(tests);
    repeats_add_tests(tests);
    streams_add_tests(tests);
    views_add_tests(tests);
    values_add_tests(tests);
    large_add_tests(tests);
    /* One process opens the device and compiles the kernels once. */
    return support_run(target, tests, CK_NOFORK);
}
