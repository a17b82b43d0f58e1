/* The lives of views, what they refuse, and assignment and swapping by value. */
#include "calls.h"

#include "brook.br.h"
#include "kernels.sk.h"

static int element(const sk_stream *stream, size_t index) {
    return ((int *)support_download(stream))[index];
}

static sk_stream *part(const sk_stream *stream, size_t start, size_t length) {
    return support_keep(sk_view_box(stream, sk_shape1(start), sk_shape1(length)));
}

#define EXPECT_NO_STREAM(call, text)                                                               \
    do {                                                                                           \
        ck_assert_ptr_null(call);                                                                  \
        EXPECT_MESSAGE(text);                                                                      \
    } while (0)

/* ---- Views ---- */

START_TEST(a_view_outlives_its_handles) {
    sk_stream *const whole = sk_stream_new(SK_INT, sk_shape2(4, 6));
    EXPECT_OK(number(whole));
    sk_stream *const turned = sk_view_transpose(whole);
    sk_stream *const row = support_keep(sk_view_reshape(turned, sk_shape1(24)));
    EXPECT_OK(sk_stream_free(whole));
    EXPECT_OK(sk_stream_free(turned));
    EXPECT_OK(bump(1, support_new(SK_INT, sk_shape2(4, 6))));
    EXPECT_OK(bump(100, row));
    ck_assert(element(row, 1) == 106 && element(row, 4) == 101);
}
END_TEST

START_TEST(a_box_has_edges_of_its_own) {
    const sk_stream *const whole = support_new_ramp(sk_shape2(5, 7));
    const sk_stream *const box = support_keep(sk_view_box(whole, sk_shape2(1, 3), sk_shape2(2, 2)));
    sk_stream *const result = support_new(SK_INT, sk_shape2(2, 2));
    EXPECT_OK(blur(box, result));
    ck_assert(memcmp(support_download(result), (int[]){27, 28, 34, 35}, sizeof(int[4])) == 0);
    int key = 3;
    sk_stream *const keys = support_wrap(SK_INT, sk_shape1(1), &key);
    EXPECT_ERROR(look_up(part(whole, 1, 3), keys, keys), SK_ERROR_RANGE, "whose extent is 3");
}
END_TEST

START_TEST(views_have_the_shapes_that_they_should) {
    const sk_stream *const row = support_new(SK_INT, sk_shape1(7));
    const sk_shape column = sk_stream_shape(support_keep(sk_view_transpose(row)));
    ck_assert(column.rank == 2 && column.extent[0] == 7 && column.extent[1] == 1);
    ck_assert_uint_eq(sk_stream_count(support_keep(sk_view_stride(row, sk_shape1(3)))), 3);
    ck_assert_uint_eq(sk_stream_count(support_keep(sk_view_stride(row, sk_shape1(SIZE_MAX)))), 1);
    sk_stream *const nothing = part(row, 7, 0);
    int sum = -1;
    EXPECT_OK(total(support_keep(sk_view_transpose(nothing)), &sum));
    ck_assert_int_eq(sum, 0);
    EXPECT_OK(bump(1, nothing));
}
END_TEST

START_TEST(bad_views_are_refused) {
    const sk_stream *const whole = support_new(SK_INT, sk_shape2(4, 6));
    EXPECT_NO_STREAM(sk_view_box(whole, sk_shape2(1, 4), sk_shape2(2, 3)),
                     "a box of shape 2x3 that starts at x=4 leaves its stream, whose shape is 4x6");
    EXPECT_NO_STREAM(sk_view_box(whole, sk_shape2(SIZE_MAX, 0), sk_shape2(2, 3)), "leaves");
    EXPECT_NO_STREAM(sk_view_box(whole, sk_shape3(1, 0, 0), sk_shape2(2, 3)), "z=1");
    EXPECT_NO_STREAM(sk_view_box(whole, (sk_shape){0}, sk_shape1(1)), "origin must have rank");
    EXPECT_NO_STREAM(sk_view_stride(whole, sk_shape2(0, 1)), "the step along y is 0");
    EXPECT_NO_STREAM(sk_view_reshape(whole, sk_shape2(5, 5)), "5x5 has not as many elements");
    EXPECT_NO_STREAM(sk_view_resize(part(whole, 0, 0), sk_shape1(2)), "it is empty");
    EXPECT_NO_STREAM(sk_view_transpose(NULL), "null pointer");
    EXPECT_NO_STREAM(sk_stream_grid(sk_shape1((size_t)1 << 31)), "2^31 - 1");
}
END_TEST

START_TEST(views_that_strides_cannot_express_have_a_limit) {
    const sk_stream *view = support_new_ramp(sk_shape1(5));
    for (size_t depth = 0; depth < 64; depth++) {
        view = support_keep(sk_view_resize(view, sk_shape1(6 + depth)));
    }
    ck_assert_int_eq(element(view, 68), 4);
    EXPECT_NO_STREAM(sk_view_resize(view, sk_shape1(100)), "the limit is 64");
}
END_TEST

START_TEST(resized_views_and_grids_are_only_read) {
    sk_stream *const whole = support_new_ramp(sk_shape1(4));
    sk_stream *const view = part(_i ? support_keep(sk_view_resize(whole, sk_shape1(4)))
                                    : support_keep(sk_stream_grid(sk_shape1(4))),
                                 0, 4);
    EXPECT_ERROR(bump(1, view), SK_ERROR_ARGUMENT, "'r' is written, but a resized view or a grid");
    EXPECT_ERROR(sk_stream_fill(view, &(int){1}), SK_ERROR_ARGUMENT, "can only be read");
    EXPECT_ERROR(sk_stream_swap(whole, view), SK_ERROR_ARGUMENT, "can only be read");
    ck_assert_int_eq(element(view, 3), 3);
}
END_TEST

START_TEST(a_grid_takes_no_storage_and_widens) {
    const sk_stream *const vast = support_keep(sk_stream_grid(sk_shape2(1 << 27, 1 << 28)));
    const sk_stream *const corner =
        support_keep(sk_view_box(vast, sk_shape2(100000, 7), sk_shape2(2, 3)));
    sk_stream *const result = support_new(SK_INT, sk_shape2(2, 3));
    ck_assert(sk_stream_type(vast) == SK_INT2);
    EXPECT_OK(weigh(corner, result));
    ck_assert_int_eq(element(result, 5), 9 + 10 * 100001);
    EXPECT_ERROR(add(corner, result, result), SK_ERROR_TYPE, "not of int2");
}
END_TEST

START_TEST(brook_resizes_any_view) {
    const sk_stream *const whole = support_new_ramp(sk_shape1(8));
    const sk_stream *const views[] = {whole, support_keep(sk_view_stride(whole, sk_shape1(2))),
                                      support_keep(sk_view_resize(whole, sk_shape1(3))),
                                      support_keep(sk_stream_grid(sk_shape1(7)))};
    sk_stream *const result = support_new(SK_INT, sk_shape2(2, 5));
    sk_stream *const resized = support_keep(sk_view_resize(views[_i], sk_shape2(2, 5)));
    EXPECT_OK(resize(views[_i], result));
    ck_assert_mem_eq(support_download(result), support_download(resized), sizeof(int[10]));
}
END_TEST

START_TEST(elements_of_any_size_are_moved) {
    static const sk_type types[] = {SK_UCHAR3, SK_SHORT, SK_FLOAT3, SK_DOUBLE3};
    enum { ROWS = 70, COLUMNS = 45 };
    const size_t size = sk_type_size(types[_i]);
    const char *const bytes = (const char *)support_ramp(ROWS * COLUMNS * size);
    sk_stream *const whole = support_new(types[_i], sk_shape2(ROWS, COLUMNS));
    EXPECT_OK(sk_stream_upload(whole, bytes));
    const char *const turned = support_download(support_keep(sk_view_transpose(whole)));
    for (size_t index = 0; index < ROWS * COLUMNS; index++) {
        const size_t source = index % ROWS * COLUMNS + index / ROWS;
        EXPECT_QUIETLY(memcmp(turned + index * size, bytes + source * size, size) == 0);
    }
}
END_TEST

/* ---- Values ---- */

static void overwrite(sk_stream *stream, int way) {
    const int ones[] = {1, 1, 1, 1};
    sk_stream *const zero = support_new(SK_INT, sk_shape1(1));
    sk_stream *const source = support_wrap(SK_INT, sk_shape1(4), (int *)ones);
    switch (way) {
    case 0:
        EXPECT_OK(bump(-2, stream));
        break;
    case 1:
        EXPECT_OK(add(source, zero, stream));
        break;
    case 2:
        EXPECT_OK(totals(source, stream));
        break;
    case 3:
        EXPECT_OK(sk_stream_upload(stream, ones));
        break;
    case 4:
        EXPECT_OK(sk_stream_fill(stream, ones));
        break;
    case 5:
        EXPECT_OK(sk_stream_swap(stream, support_wrap(SK_INT, sk_shape1(4), (int[]){1, 1, 1, 1})));
        break;
    default:
        EXPECT_OK(sk_stream_fill(part(stream, 3, 1), ones));
        ck_assert_int_eq(element(stream, 2), 2);
    }
}

START_TEST(a_write_to_either_side_of_an_assignment_leaves_the_other) {
    sk_stream *const pair[] = {support_new_ramp(sk_shape1(4)), support_new(SK_INT, sk_shape1(4))};
    EXPECT_OK(sk_stream_assign(pair[1], pair[0]));
    overwrite(pair[_i % 2], _i / 2);
    ck_assert_int_eq(element(pair[_i % 2], 3), 1);
    ck_assert_mem_eq(support_download(pair[1 - _i % 2]), support_ramp(4), sizeof(int[4]));
}
END_TEST

START_TEST(assigned_streams_are_separate_arguments) {
    sk_stream *const first = support_new_ramp(sk_shape1(40));
    sk_stream *const second = support_new(SK_INT, sk_shape1(40));
    EXPECT_OK(sk_stream_assign(second, first));
    EXPECT_ERROR(split(first, second, second), SK_ERROR_ARGUMENT, "overlap");
    EXPECT_ERROR(checked(0, first, second), SK_ERROR_ASSERT, "limit > 0");
    ck_assert_int_eq(element(second, 39), 39);
    EXPECT_OK(split(first, first, second));
    ck_assert(element(first, 39) == 7 && element(second, 39) == 2);
}
END_TEST

START_TEST(views_and_arrays_see_what_is_assigned_or_swapped) {
    int array[4] = {5, 6, 7, 8};
    sk_stream *const wrapped = support_wrap(SK_INT, sk_shape1(4), array);
    sk_stream *const viewed = support_new(SK_INT, sk_shape1(4));
    sk_stream *const plain = support_new_ramp(sk_shape1(4));
    const sk_stream *const last = part(viewed, 3, 1);
    EXPECT_OK(sk_stream_assign(viewed, plain));
    ck_assert_int_eq(element(last, 0), 3);
    EXPECT_OK(sk_stream_swap(viewed, wrapped));
    ck_assert(element(last, 0) == 8 && array[3] == 3);
    EXPECT_OK(sk_stream_swap(plain, viewed));
    ck_assert(element(last, 0) == 3 && element(plain, 3) == 8);
    EXPECT_OK(sk_stream_assign(plain, wrapped));
    array[3] = 0;
    ck_assert_int_eq(element(plain, 3), 3);
}
END_TEST

START_TEST(an_assignment_reads_old_values) {
    sk_stream *const row = support_new_ramp(sk_shape1(4));
    sk_stream *const square = support_keep(sk_view_reshape(row, sk_shape2(2, 2)));
    EXPECT_OK(sk_stream_assign(square, support_keep(sk_view_transpose(square))));
    EXPECT_OK(sk_stream_assign(part(row, 1, 3), part(row, 0, 3)));
    EXPECT_OK(sk_stream_swap(part(row, 0, 2), part(row, 2, 2)));
    ck_assert(memcmp(support_download(row), (int[]){2, 1, 0, 0}, sizeof(int[4])) == 0);
}
END_TEST

START_TEST(bad_pairs_are_refused) {
    sk_stream *const row = support_new_ramp(sk_shape1(4));
    EXPECT_ERROR(sk_stream_assign(row, support_new(SK_INT, sk_shape2(2, 2))), SK_ERROR_SHAPE,
                 "shape 4, but the other has shape 2x2");
    EXPECT_ERROR(sk_stream_swap(row, support_new(SK_FLOAT, sk_shape1(4))), SK_ERROR_TYPE, "float");
    EXPECT_ERROR(sk_stream_swap(part(row, 0, 2), part(row, 1, 2)), SK_ERROR_ARGUMENT, "overlap");
    EXPECT_ERROR(sk_stream_assign(row, NULL), SK_ERROR_ARGUMENT, "null pointer");
    EXPECT_OK(sk_stream_swap(row, row));
    ck_assert_mem_eq(support_download(row), support_ramp(4), sizeof(int[4]));
}
END_TEST

/* The stream is last used on this target, and then a part of it on the CPU, and the other way. */
START_TEST(a_view_written_on_another_target_keeps_the_rest) {
    const char *const home = sk_target();
    sk_stream *const whole = support_new(SK_INT, sk_shape1(8));
    sk_stream *const view =
        _i ? support_keep(sk_view_stride(whole, sk_shape1(2))) : part(whole, 0, 4);
    sk_stream *const zero = support_new(SK_INT, sk_shape1(1));
    for (int round = 0; round < 2; round++) {
        EXPECT_OK(number(whole));
        EXPECT_OK(sk_use_target(round == 0 ? "cpu" : home));
        EXPECT_OK(add(zero, zero, view));
        ck_assert(element(whole, 2) == 0 && element(whole, 7) == 7 * (round + 1));
    }
}
END_TEST

void values_add_tests(TCase *tests) {
    tcase_add_test(tests, a_view_outlives_its_handles);
    tcase_add_test(tests, a_box_has_edges_of_its_own);
    tcase_add_test(tests, views_have_the_shapes_that_they_should);
    tcase_add_test(tests, bad_views_are_refused);
    tcase_add_test(tests, views_that_strides_cannot_express_have_a_limit);
    tcase_add_loop_test(tests, resized_views_and_grids_are_only_read, 0, 2);
    tcase_add_test(tests, a_grid_takes_no_storage_and_widens);
    tcase_add_loop_test(tests, brook_resizes_any_view, 0, 4);
    tcase_add_loop_test(tests, elements_of_any_size_are_moved, 0, 4);
    tcase_add_loop_test(tests, a_write_to_either_side_of_an_assignment_leaves_the_other, 0, 14);
    tcase_add_test(tests, assigned_streams_are_separate_arguments);
    tcase_add_test(tests, views_and_arrays_see_what_is_assigned_or_swapped);
    tcase_add_test(tests, an_assignment_reads_old_values);
    tcase_add_test(tests, bad_pairs_are_refused);
    tcase_add_loop_test(tests, a_view_written_on_another_target_keeps_the_rest, 0, 2);
}
