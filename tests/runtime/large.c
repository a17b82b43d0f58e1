/* Wrapped streams that are large enough to be copied by several threads, and on a device to go
 * through pinned memory and in chunks. */
#include "calls.h"

#include "kernels.sk.h"
#include "strict.sk.h"

/* Chunks cut rows, take several rows, and take several planes. */
static const sk_shape shapes[] = {
    {1, {3000017}}, {2, {3, 1100003}}, {2, {1531, 1777}}, {4, {5, 7, 301, 259}}};

/* Rows are three elements apart. */
static sk_stream *wrap_padded(sk_shape shape, int **data) {
    ptrdiff_t strides[4];
    size_t step = sizeof(int);
    for (int axis = shape.rank - 1; axis >= 0; axis--) {
        strides[axis] = (ptrdiff_t)step;
        step *= shape.extent[axis] + (axis == shape.rank - 1 ? 3 : 0);
    }
    *data = support_memory(step);
    return support_keep(sk_stream_wrap_strided(SK_INT, shape, strides, *data));
}

START_TEST(chunks_see_the_positions_of_the_whole) {
    const sk_shape shape = shapes[_i];
    const size_t count = support_count(shape);
    int *padded = NULL;
    int *const doubled = support_ramp(count);
    sk_stream *const numbers = wrap_padded(shape, &padded);
    sk_stream *const sums = support_wrap(SK_INT, shape, doubled);
    EXPECT_OK(number(numbers));
    EXPECT_OK(add(numbers, sums, sums));
    for (size_t index = 0; index < count; index++) {
        EXPECT_QUIETLY(doubled[index] == 2 * (int)index);
    }
    ck_assert_int_eq(padded[shape.extent[shape.rank - 1]], 0);
}
END_TEST

START_TEST(a_large_grid_gives_each_position) {
    const sk_shape shape = shapes[_i];
    const sk_stream *const grid = support_keep(sk_stream_grid(shape));
    sk_stream *const weights = support_new(SK_INT, shape);
    EXPECT_OK(weigh(grid, weights));
    const int *const result = support_download(weights);
    for (size_t index = 0; index < support_count(shape); index++) {
        size_t expected = 0;
        for (size_t axis = (size_t)shape.rank, rest = index, weight = 1; axis-- > 0; weight *= 10) {
            expected += rest % shape.extent[axis] * weight;
            rest /= shape.extent[axis];
        }
        EXPECT_QUIETLY(result[index] == (int)expected);
    }
}
END_TEST

START_TEST(chunks_mix_with_other_streams) {
    enum { ROWS = 1500, COLUMNS = 2001 };
    const sk_shape shape = sk_shape2(ROWS, COLUMNS);
    int *const low = support_memory(sizeof(int[ROWS][COLUMNS]));
    sk_stream *const lows = support_wrap(SK_INT, shape, low);
    sk_stream *const highs = support_new(SK_INT, shape);
    EXPECT_OK(split(support_new_ramp(shape), lows, highs));
    EXPECT_OK(add(support_wrap(SK_INT, sk_shape2(ROWS, 1), support_ramp(ROWS)), lows, lows));
    const int *const high = support_download(highs);
    for (int index = 0; index < ROWS * COLUMNS; index++) {
        EXPECT_QUIETLY(low[index] == (index & 15) + index / COLUMNS && high[index] == index >> 4);
    }
}
END_TEST

START_TEST(a_shifted_source_keeps_its_old_values) {
    enum { COUNT = 3000000 };
    int *const data = support_ramp(COUNT + 1);
    const sk_stream *const source = support_wrap(SK_INT, sk_shape1(COUNT), data);
    EXPECT_OK(add(source, source, support_wrap(SK_INT, sk_shape1(COUNT), data + 1)));
    for (int index = 0; index < COUNT; index++) {
        EXPECT_QUIETLY(data[index + 1] == 2 * index);
    }
}
END_TEST

START_TEST(a_sum_has_the_same_bits_in_chunks) {
    const size_t count = support_count(shapes[_i]);
    float *const terms = support_memory(count * sizeof(float));
    for (size_t index = 0; index < count; index++) {
        terms[index] = 1.0F / (float)(1 + index % 1009) - (index % 3 == 0 ? 0.0222F : 0);
    }
    sk_stream *const owned = support_new(SK_FLOAT, shapes[_i]);
    float sums[2] = {0, 1};
    EXPECT_OK(sk_stream_upload(owned, terms));
    EXPECT_OK(real_total(owned, &sums[0]));
    EXPECT_OK(real_total(support_wrap(SK_FLOAT, shapes[_i], terms), &sums[1]));
    ck_assert_float_eq(sums[0], sums[1]);
    ck_assert(memcmp(support_download(owned), (void *)terms, count * sizeof(float)) == 0);
}
END_TEST

START_TEST(rows_and_columns_are_summed_in_chunks) {
    enum { SIDE = 1600 };
    sk_stream *const sums = support_new(SK_INT, _i ? sk_shape2(SIDE, 1) : sk_shape2(1, SIDE));
    int *const data = support_memory(sizeof(int[SIDE][SIDE]));
    for (int index = 0; index < SIDE * SIDE; index++) {
        data[index] = index / SIDE + 2 * (index % SIDE);
    }
    EXPECT_OK(totals(support_wrap(SK_INT, sk_shape2(SIDE, SIDE), data), sums));
    const int *const result = support_download(sums);
    for (int index = 0; index < SIDE; index++) {
        const int own = _i ? 1 : 2;
        EXPECT_QUIETLY(result[index] == own * index * SIDE + (3 - own) * SIDE * (SIDE - 1) / 2);
    }
}
END_TEST

/* A device folds many terms itself, before it hands them to the host. */
START_TEST(strict_folds_have_the_bits_of_the_scalar_target) {
    enum { ROWS = 303, COLUMNS = 1001 };
    const char *const targets[] = {sk_target(), "scalar"};
    float *const terms = support_memory(sizeof(float[ROWS][COLUMNS]));
    for (int index = 0; index < ROWS * COLUMNS; index++) {
        terms[index] = 0.1F + (float)(index * 31 % 9973);
    }
    const sk_stream *const input = support_wrap(SK_FLOAT, sk_shape2(ROWS, COLUMNS), terms);
    struct results {
        sk_double2 sums[3][7];
        float least[ROWS];
        float sum;
        int count;
    } *const results = support_memory(2 * sizeof *results);
    for (struct results *own = results; own < results + 2; own++) {
        EXPECT_OK(sk_use_target(targets[own - results]));
        EXPECT_OK(strict_sum(input, &own->sum));
        EXPECT_OK(strict_boxes(input, support_wrap(SK_DOUBLE2, sk_shape2(3, 7), own->sums),
                               support_wrap(SK_FLOAT, sk_shape2(ROWS, 1), own->least),
                               &own->count));
    }
    ck_assert_int_eq(results->count, ROWS * COLUMNS);
    ck_assert_mem_eq(results, results + 1, sizeof *results);
}
END_TEST

START_TEST(a_fault_in_a_late_chunk_names_its_position) {
    int *const keys = support_memory(sizeof(int[2000][1500]));
    keys[1900 * 1500 + 7] = 12;
    sk_stream *const stream = support_wrap(SK_INT, sk_shape2(2000, 1500), keys);
    EXPECT_ERROR(
        look_up(support_new_ramp(sk_shape1(10)), stream, stream), SK_ERROR_RANGE,
        "index 12 is out of range for 'table', whose extent is 10, at position x=7 y=1900");
}
END_TEST

START_TEST(large_views_are_copied_in_pieces) {
    enum { ROWS = 1100, COLUMNS = 1301 };
    int *const data = support_ramp(ROWS * COLUMNS);
    sk_stream *const turned =
        support_keep(sk_view_transpose(support_wrap(SK_INT, sk_shape2(ROWS, COLUMNS), data)));
    sk_stream *const view =
        _i ? support_keep(sk_view_reshape(turned, sk_shape1(ROWS * COLUMNS))) : turned;
    sk_stream *const owned = support_new(SK_INT, sk_stream_shape(view));
    EXPECT_OK(sk_stream_assign(owned, view));
    EXPECT_OK(number(owned));
    EXPECT_OK(sk_stream_assign(view, owned));
    for (int index = 0; index < ROWS * COLUMNS; index++) {
        EXPECT_QUIETLY(data[index] == index + index % COLUMNS * ROWS + index / COLUMNS);
    }
}
END_TEST

void large_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, chunks_see_the_positions_of_the_whole, 0, COUNT_OF(shapes));
    tcase_add_loop_test(tests, a_large_grid_gives_each_position, 0, COUNT_OF(shapes));
    tcase_add_test(tests, chunks_mix_with_other_streams);
    tcase_add_test(tests, a_shifted_source_keeps_its_old_values);
    tcase_add_loop_test(tests, a_sum_has_the_same_bits_in_chunks, 0, COUNT_OF(shapes));
    tcase_add_loop_test(tests, rows_and_columns_are_summed_in_chunks, 0, 2);
    tcase_add_test(tests, strict_folds_have_the_bits_of_the_scalar_target);
    tcase_add_test(tests, a_fault_in_a_late_chunk_names_its_position);
    tcase_add_loop_test(tests, large_views_are_copied_in_pieces, 0, 2);
}
