/* Bad arguments get a status and a message that names the cause, and change no output. */
#include "calls.h"

#include "kernels.sk.h"

START_TEST(a_refused_call_changes_no_output) {
    sk_stream *const good = support_new(SK_INT, sk_shape2(4, 6));
    sk_stream *const result = support_new_ramp(sk_shape2(4, 6));
    EXPECT_ERROR(add(good, NULL, result), SK_ERROR_ARGUMENT, "add: 'b' is a null pointer");
    EXPECT_ERROR(add(support_new(SK_FLOAT3, sk_shape2(4, 6)), good, result), SK_ERROR_TYPE,
                 "'a' takes a stream of int, not of float3");
    EXPECT_ERROR(add(good, support_new(SK_INT, sk_shape1(24)), result), SK_ERROR_SHAPE,
                 "'b' has shape 24, but 'a' has shape 4x6");
    EXPECT_ERROR(split(good, result, support_new(SK_INT, sk_shape2(1, 6))), SK_ERROR_SHAPE,
                 "outputs must have one shape");
    EXPECT_ERROR(look_up(good, good, result), SK_ERROR_SHAPE,
                 "'table' is an array of rank 1, but its stream has shape 4x6");
    EXPECT_ERROR(split(good, result, result), SK_ERROR_ARGUMENT,
                 "'low' and 'high' are both written, but they overlap");
    EXPECT_ERROR(total(good, NULL), SK_ERROR_ARGUMENT, "'r' is a null pointer");
    ck_assert_mem_eq(support_download(result), support_ramp(24), 24 * sizeof(int));
}
END_TEST

START_TEST(destinations_may_interleave_but_not_share) {
    int pairs[101][2] = {0};
    const ptrdiff_t stride = sizeof pairs[0];
    sk_stream *const input = support_new_ramp(sk_shape1(100));
    sk_stream *columns[3];
    for (int index = 0; index < 3; index++) {
        columns[index] = support_keep(
            sk_stream_wrap_strided(SK_INT, sk_shape1(100), &stride, &pairs[index / 2][index % 2]));
    }
    EXPECT_ERROR(split(input, columns[0], columns[2]), SK_ERROR_ARGUMENT, "overlap");
    EXPECT_OK(split(input, columns[0], columns[1]));
    ck_assert(pairs[99][0] == 3 && pairs[99][1] == 6 && pairs[100][0] == 0);
}
END_TEST

START_TEST(elements_that_overlap_may_only_be_read) {
    const ptrdiff_t strides[] = {sizeof(int), sizeof(int)};
    sk_stream *const windows =
        support_keep(sk_stream_wrap_strided(SK_INT, sk_shape2(3, 4), strides, support_ramp(6)));
    int sum = 0;
    EXPECT_OK(total(windows, &sum));
    ck_assert_int_eq(sum, 6 + 10 + 14);
    EXPECT_ERROR(bump(1, windows), SK_ERROR_ARGUMENT, "its elements overlap");
    EXPECT_ERROR(sk_stream_fill(windows, &sum), SK_ERROR_ARGUMENT, "its elements overlap");
}
END_TEST

START_TEST(a_bad_stream_is_not_made) {
    int data[4];
    const sk_shape shape = sk_shape1(2);
    ck_assert_ptr_null(sk_stream_new(3, shape));
    EXPECT_MESSAGE("sk_stream_new: 0x3 is no element type");
    ck_assert_ptr_null(sk_stream_new(SK_INT, (sk_shape){5, {1, 1, 1, 1}}));
    EXPECT_MESSAGE("rank 1 to 4, not 5");
    ck_assert_ptr_null(sk_stream_wrap(SK_INT, shape, NULL));
    EXPECT_MESSAGE("null pointer");
    ck_assert_ptr_null(sk_stream_wrap(SK_INT, shape, (char *)data + 1));
    EXPECT_MESSAGE("not aligned to 4 bytes");
    ck_assert_ptr_null(sk_stream_wrap_strided(SK_INT, shape, NULL, data));
    EXPECT_MESSAGE("the strides are a null pointer");
    ck_assert_ptr_null(sk_stream_wrap_strided(SK_INT, shape, (ptrdiff_t[]){6}, data));
    EXPECT_MESSAGE("the stride 6 is no multiple");
    ck_assert_ptr_null(sk_stream_wrap_strided(SK_INT, shape, (ptrdiff_t[]){PTRDIFF_MIN}, data));
    EXPECT_MESSAGE("past any memory");
}
END_TEST

START_TEST(null_is_handled_everywhere) {
    int value = 0;
    sk_stream *const stream = support_new(SK_INT, sk_shape1(1));
    EXPECT_ERROR(sk_stream_upload(NULL, &value), SK_ERROR_ARGUMENT, "sk_stream_upload: the stream");
    EXPECT_ERROR(sk_stream_download(stream, NULL), SK_ERROR_ARGUMENT, "the data");
    EXPECT_ERROR(sk_stream_fill(stream, NULL), SK_ERROR_ARGUMENT, "the data");
    EXPECT_OK(sk_stream_free(NULL));
    ck_assert(sk_stream_shape(NULL).rank == 0 && !sk_stream_type(NULL) && !sk_stream_count(NULL));
}
END_TEST

/* It calls the runtime itself, as a handler that cleans up would. */
static void count_failure(sk_status status, const char *message, void *context) {
    *(int *)context +=
        status == SK_ERROR_ASSERT && strcmp(message, sk_last_error()) == 0 && sk_sync() == SK_OK;
}

START_TEST(the_handler_runs_once_for_each_failure) {
    int failures = 0;
    sk_stream *const stream = support_wrap(SK_INT, sk_shape1(100), support_ramp(100));
    sk_set_error_handler(count_failure, &failures);
    const sk_status first = checked(100, stream, stream);
    const sk_status second = checked(5, stream, stream);
    sk_set_error_handler(NULL, NULL);
    ck_assert(first == SK_OK && second == SK_ERROR_ASSERT && failures == 1);
}
END_TEST

void arguments_add_tests(TCase *tests) {
    tcase_add_test(tests, a_refused_call_changes_no_output);
    tcase_add_test(tests, destinations_may_interleave_but_not_share);
    tcase_add_test(tests, elements_that_overlap_may_only_be_read);
    tcase_add_test(tests, a_bad_stream_is_not_made);
    tcase_add_test(tests, null_is_handled_everywhere);
    tcase_add_test(tests, the_handler_runs_once_for_each_failure);
}
