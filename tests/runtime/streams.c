/* Wrapped and owned streams keep their contents through transfers and changes of target. */
#include "calls.h"

#include "kernels.sk.h"

#include <sys/mman.h>
#include <unistd.h>

START_TEST(a_wrapped_stream_is_its_array) {
    int *const data = support_ramp(100);
    sk_stream *const stream = support_wrap(SK_INT, sk_shape1(100), data);
    EXPECT_OK(bump(1, stream));
    ck_assert_int_eq(data[99], 100);
    data[99] = -5;
    EXPECT_OK(bump(1, stream));
    ck_assert(data[0] == 2 && data[99] == -4);
}
END_TEST

/* Every other page is padding, and any access to it would crash. */
START_TEST(padding_is_never_touched) {
    enum { ROWS = 5 };
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t width = page / sizeof(int);
    char *const pages =
        mmap(NULL, (2 * ROWS + 1) * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ck_assert(pages != MAP_FAILED);
    for (size_t row = 0; row < ROWS; row++) {
        ck_assert(mprotect(pages + (2 * row + 1) * page, page, PROT_READ | PROT_WRITE) == 0);
    }
    /* The second round runs through the rows backwards. */
    const ptrdiff_t strides[] = {(_i ? -2 : 2) * (ptrdiff_t)page, sizeof(int)};
    sk_stream *const stream = support_keep(sk_stream_wrap_strided(
        SK_INT, sk_shape2(ROWS, width), strides, pages + (_i ? 2 * ROWS - 1 : 1) * page));
    sk_stream *const packed = support_new(SK_INT, sk_shape2(ROWS, width));
    sk_stream *const blurred = support_new(SK_INT, sk_shape2(ROWS, width));
    EXPECT_OK(sk_stream_fill(stream, &(int){7}));
    EXPECT_OK(number(stream));
    EXPECT_OK(sk_stream_upload(packed, support_download(stream)));
    ck_assert_int_eq(((int *)support_download(packed))[3 * width], 7 + 3 * (int)width);
    EXPECT_OK(blur(stream, blurred));
    EXPECT_OK(blur(packed, stream));
    ck_assert_mem_eq(support_download(stream), support_download(blurred), ROWS * page);
    munmap(pages, (2 * ROWS + 1) * page);
}
END_TEST

START_TEST(an_upload_may_come_from_the_wrapped_array) {
    int *const data = support_ramp(6);
    const ptrdiff_t transposed[] = {sizeof(int), 2 * sizeof(int)};
    EXPECT_OK(sk_stream_upload(
        support_keep(sk_stream_wrap_strided(SK_INT, sk_shape2(2, 3), transposed, data)), data));
    ck_assert(memcmp(data, (int[]){0, 3, 1, 4, 2, 5}, 6 * sizeof(int)) == 0);
}
END_TEST

static const size_t lengths[] = {0, 1, 5462, 300001};

START_TEST(an_owned_stream_starts_at_zero) {
    sk_stream *const stream = support_new(SK_INT, sk_shape1(lengths[_i]));
    int sum = -1;
    EXPECT_OK(bump(2, stream));
    EXPECT_OK(total(stream, &sum));
    ck_assert_int_eq(sum, 2 * (int)lengths[_i]);
}
END_TEST

START_TEST(a_fill_reaches_every_element) {
    const sk_int3 value = {1, -2, 3};
    sk_stream *const stream = support_new(SK_INT3, sk_shape2(lengths[_i], 1));
    EXPECT_OK(sk_stream_fill(stream, &value));
    const sk_int3 *const result = support_download(stream);
    for (size_t index = 0; index < lengths[_i]; index++) {
        EXPECT_QUIETLY(memcmp(&result[index], &value, sizeof value) == 0);
    }
    const sk_shape shape = sk_stream_shape(stream);
    ck_assert(shape.rank == 2 && shape.extent[0] == lengths[_i] && shape.extent[1] == 1);
}
END_TEST

START_TEST(an_upload_has_read_its_source_and_keeps_its_turn) {
    enum { COUNT = 300001 };
    sk_stream *const stream = support_new_ramp(sk_shape1(COUNT));
    sk_stream *const doubled = support_new(SK_INT, sk_shape1(COUNT));
    int *const source = support_memory(COUNT * sizeof(int));
    EXPECT_OK(add(stream, stream, doubled));
    EXPECT_OK(sk_stream_upload(stream, source));
    memset(source, 1, COUNT * sizeof(int));
    ck_assert_int_eq(((int *)support_download(doubled))[COUNT - 1], 2 * (COUNT - 1));
    ck_assert_int_eq(((int *)support_download(stream))[COUNT - 1], 0);
}
END_TEST

/* Goes from this target to each other one that is here, and back. */
START_TEST(an_owned_stream_follows_the_target) {
    const char *const home = sk_target();
    sk_stream *const stream = support_new(SK_INT, sk_shape1(100));
    sk_stream *const one = support_new(SK_INT, sk_shape1(1));
    EXPECT_OK(sk_stream_fill(one, &(int){1}));
    int expected = 0;
    sk_target_info other;
    for (size_t index = 0; index < (calls_on_device() ? SIZE_MAX : 4); index++) {
        if (!sk_describe_target(index, &other)) {
            break;
        }
        if (other.available) {
            EXPECT_OK(bump(10, stream));
            EXPECT_OK(sk_use_target(other.name));
            EXPECT_OK(add(stream, one, stream));
            EXPECT_OK(sk_use_target(home));
            expected += 11;
        }
    }
    ck_assert_int_gt(expected, 0);
    ck_assert_int_eq(((int *)support_download(stream))[99], expected);
}
END_TEST

void streams_add_tests(TCase *tests) {
    tcase_add_test(tests, a_wrapped_stream_is_its_array);
    tcase_add_loop_test(tests, padding_is_never_touched, 0, 2);
    tcase_add_test(tests, an_upload_may_come_from_the_wrapped_array);
    tcase_add_loop_test(tests, an_owned_stream_starts_at_zero, 0, COUNT_OF(lengths));
    tcase_add_loop_test(tests, a_fill_reaches_every_element, 0, COUNT_OF(lengths));
    tcase_add_test(tests, an_upload_has_read_its_source_and_keeps_its_turn);
    tcase_add_test(tests, an_owned_stream_follows_the_target);
}
