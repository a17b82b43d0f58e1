/* The runtime's share of a reduction: its operators, its trees, and results that are streams. */
#include "probe.h"
#include "support.h"

#include <math.h>
#include <omp.h>
#include <stdatomic.h>
#include <stdlib.h>

/* ---- A kernel so costly that each of a few instances is a task, whose cell is its input ---- */

static sk_type term_type;

static void copy_term(const sk_frame *frame, const sk_box *box, sk_cell *cells, sk_fault *fault) {
    (void)fault;
    const void *const term = probe_element(frame, 0, box->lo);
    ck_assert_int_eq(box->hi[0] - box->lo[0], 1);
    if (term_type == SK_CHAR || term_type == SK_SHORT) {
        cells->i32 = term_type == SK_CHAR ? *(const int8_t *)term + 0 : *(const int16_t *)term;
    } else if (sk_type_size(term_type) < 4) {
        cells->u32 = term_type == SK_USHORT ? *(const uint16_t *)term : *(const uint8_t *)term;
    } else {
        memcpy(cells, term, sk_type_size(term_type));
    }
}

static float great_cost(const sk_frame *frame) {
    (void)frame;
    return 1e9F;
}

static void fold_terms(sk_type type, sk_fold_op op, sk_shape shape, void *data, void *result) {
    static const sk_variant variants[] = {{.run = copy_term, .tile = {1, 1}}};
    const sk_param params[] = {{"a", "T", type, SK_ROLE_IN, 0},
                               {"r", "T", type, SK_ROLE_REDUCE, 0}};
    const sk_fold fold = {1, 0, type, op};
    sk_kernel kernel = probe_kernel(params, 2, variants, 1);
    kernel.folds = &fold;
    kernel.fold_count = 1;
    kernel.cost = great_cost;
    term_type = type;
    omp_set_num_threads(1);
    EXPECT_OK(sk_launch(&kernel, (void *[]){support_wrap(type, shape, data), result}));
}

#define EXPECT_FOLD(scalar, type, op, of_none, of_all, ...)                                        \
    do {                                                                                           \
        scalar values[] = {__VA_ARGS__};                                                           \
        scalar results[2];                                                                         \
        fold_terms(type, op, sk_shape1(0), values, &results[0]);                                   \
        fold_terms(type, op, sk_shape1(COUNT_OF(values)), values, &results[1]);                    \
        ck_assert(results[0] == (of_none) && results[1] == (of_all));                              \
    } while (0)

START_TEST(integer_operators_wrap_and_know_their_sign) {
    EXPECT_FOLD(int8_t, SK_CHAR, SK_FOLD_ADD, 0, -56, 100, 101, -1);
    EXPECT_FOLD(int8_t, SK_CHAR, SK_FOLD_MAX, INT8_MIN, 1, -5, 1, -9);
    EXPECT_FOLD(uint8_t, SK_UCHAR, SK_FOLD_MIN, UINT8_MAX, 3, 200, 3, 130);
    EXPECT_FOLD(int16_t, SK_SHORT, SK_FOLD_MIN, INT16_MAX, -300, 7, -300, 2);
    EXPECT_FOLD(uint16_t, SK_USHORT, SK_FOLD_AND, UINT16_MAX, 0x8001, 0xff01, 0x80ff);
    EXPECT_FOLD(int32_t, SK_INT, SK_FOLD_MAX, INT32_MIN, -2, -7, -2, INT32_MIN);
    EXPECT_FOLD(int32_t, SK_INT, SK_FOLD_MUL, 1, INT32_MIN, 65536, -1, 32768);
    EXPECT_FOLD(uint32_t, SK_UINT, SK_FOLD_MAX, 0, UINT32_MAX, 1, UINT32_MAX, 2);
    EXPECT_FOLD(int64_t, SK_LONG, SK_FOLD_MIN, INT64_MAX, INT64_MIN, 1, INT64_MIN, -1);
    EXPECT_FOLD(uint64_t, SK_ULONG, SK_FOLD_MIN, UINT64_MAX, 5, UINT64_MAX, 5, UINT64_C(1) << 32);
    EXPECT_FOLD(uint64_t, SK_ULONG, SK_FOLD_XOR, 0, UINT64_MAX - 6, UINT64_MAX, 5, 3);
    EXPECT_FOLD(bool, SK_BOOL, SK_FOLD_AND, true, false, true, false, true);
    EXPECT_FOLD(bool, SK_BOOL, SK_FOLD_OR, false, true, false, true, false);
}
END_TEST

START_TEST(real_extremes_ignore_nan) {
    EXPECT_FOLD(float, SK_FLOAT, SK_FOLD_MAX, -INFINITY, -2, NAN, -3, -2, NAN);
    EXPECT_FOLD(double, SK_DOUBLE, SK_FOLD_MIN, INFINITY, 2, NAN, NAN, 3, 2);
    EXPECT_FOLD(double, SK_DOUBLE, SK_FOLD_MUL, 1, -12, 2, -1.5, 4);
    float values[] = {NAN, NAN, NAN};
    float result = 0;
    fold_terms(SK_FLOAT, SK_FOLD_MIN, sk_shape1(3), values, &result);
    ck_assert_float_nan(result);
}
END_TEST

static float *random_floats(size_t count) {
    float *const values = support_memory(count * sizeof *values);
    unsigned seed = 7;
    for (size_t index = 0; index < count; index++) {
        values[index] = (float)rand_r(&seed) / (float)RAND_MAX - 0.5F;
    }
    return values;
}

/* ---- A kernel that folds: the sum and the maximum of floats ---- */

static atomic_bool saw_large_box;

static void fold_box(const sk_frame *frame, const sk_box *box, sk_cell *cells, int64_t tile) {
    int64_t runs = (box->hi[0] - box->lo[0] - 1) / (SK_FOLD_RUN * tile) + 1;
    for (int dimension = 1; dimension < 4; dimension++) {
        runs *= box->hi[dimension] - box->lo[dimension];
    }
    if (runs > SK_FOLD_RUN || (box->hi[0] - box->lo[0]) % tile != 0) {
        saw_large_box = true;
    }
    double sum = 0;
    PROBE_EACH (position, box) {
        const float value = *(float *)probe_element(frame, 0, position);
        sum += value;
        cells[1].f32 = fmaxf(cells[1].f32, value);
    }
    cells[0].f32 += (float)sum;
}

static void fold_wide(const sk_frame *frame, const sk_box *box, sk_cell *cells, sk_fault *fault) {
    (void)fault;
    fold_box(frame, box, cells, 8);
}

static void fold_general(const sk_frame *frame, const sk_box *box, sk_cell *cells,
                         sk_fault *fault) {
    (void)fault;
    fold_box(frame, box, cells, 1);
}

static sk_status sum_and_max(sk_stream *input, sk_stream *sums, sk_stream *maxima) {
    static const sk_variant variants[] = {{fold_wide, {8, 1}, false, 0, 0, 0, 0, NULL, 0},
                                          {fold_general, {1, 1}, false, 0, 0, 0, 0, NULL, 0}};
    static const sk_param params[] = {{"a", "float", SK_FLOAT, SK_ROLE_IN, 0},
                                      {"sums", "float", SK_FLOAT, SK_ROLE_REDUCE_STREAM, 0},
                                      {"maxima", "float", SK_FLOAT, SK_ROLE_REDUCE_STREAM, 0}};
    static const sk_fold folds[] = {{1, 0, SK_FLOAT, SK_FOLD_ADD}, {2, 0, SK_FLOAT, SK_FOLD_MAX}};
    sk_kernel kernel = probe_kernel(params, 3, variants, 2);
    kernel.flags = SK_KERNEL_POSITION_FREE;
    kernel.folds = folds;
    kernel.fold_count = 2;
    const sk_status status = sk_launch(&kernel, (void *[]){input, sums, maxima});
    ck_assert(!saw_large_box);
    return status;
}

static float sum_of(sk_stream *input) {
    float results[2];
    EXPECT_OK(sum_and_max(input, support_wrap(SK_FLOAT, sk_shape1(1), &results[0]),
                          support_wrap(SK_FLOAT, sk_shape1(1), &results[1])));
    return results[0];
}

START_TEST(a_long_sum_stays_accurate) {
    const float tenth = 0.1F;
    sk_stream *const input = support_new(SK_FLOAT, sk_shape1(3000001));
    EXPECT_OK(sk_stream_fill(input, &tenth));
    ck_assert_double_eq_tol(sum_of(input), 3000001.0 * tenth, 0.1);
}
END_TEST

START_TEST(a_sum_ignores_threads_and_padding) {
    static const size_t widths[] = {1, 37, 511, 512, 5001};
    const size_t width = widths[_i];
    const size_t rows = 100000 / width;
    float *const values = random_floats(rows * (width + 3));
    const ptrdiff_t strides[] = {(ptrdiff_t)((width + 3) * sizeof(float)), sizeof(float)};
    sk_stream *const padded =
        support_keep(sk_stream_wrap_strided(SK_FLOAT, sk_shape2(rows, width), strides, values));
    sk_stream *const packed =
        support_wrap(SK_FLOAT, sk_shape2(rows, width), support_download(padded));
    const float expected = sum_of(padded);
    static const int thread_counts[] = {1, 2, 3, 8};
    for (int index = 0; index < COUNT_OF(thread_counts); index++) {
        omp_set_num_threads(thread_counts[index]);
        ck_assert_float_eq(sum_of(packed), expected);
    }
}
END_TEST

/* The input is a ramp, so a box's sum follows from its centre, and its maximum is its last. */
START_TEST(each_element_of_a_result_folds_its_box) {
    enum { ROWS = 60, COLUMNS = 84 };
    static const size_t extents[][2] = {{1, 1}, {ROWS, 1}, {1, COLUMNS}, {4, 6}, {ROWS, COLUMNS}};
    float *const values = support_memory(sizeof(float[ROWS][COLUMNS]));
    for (int index = 0; index < ROWS * COLUMNS; index++) {
        values[index] = (float)index;
    }
    const size_t height = ROWS / extents[_i][0];
    const size_t width = COLUMNS / extents[_i][1];
    sk_stream *const sums = support_new(SK_FLOAT, sk_shape2(extents[_i][0], extents[_i][1]));
    float maxima[6][4];
    EXPECT_OK(sum_and_max(support_wrap(SK_FLOAT, sk_shape2(ROWS, COLUMNS), values), sums,
                          support_wrap(SK_FLOAT, sk_shape2(6, 4), maxima)));
    const float *const results = support_download(sums);
    for (size_t index = 0; index < sk_stream_count(sums); index++) {
        const size_t first =
            index / extents[_i][1] * height * COLUMNS + index % extents[_i][1] * width;
        const size_t last = first + (height - 1) * COLUMNS + width - 1;
        EXPECT_QUIETLY(2 * (double)results[index] == (double)((first + last) * height * width));
    }
    ck_assert_float_eq(maxima[0][0], 9 * COLUMNS + 20);
    ck_assert_float_eq(maxima[4][2], 49 * COLUMNS + 62);
}
END_TEST

START_TEST(results_must_divide_the_input_and_keep_apart) {
    sk_stream *const input = support_new(SK_FLOAT, sk_shape2(4, 10));
    sk_stream *const one = support_new(SK_FLOAT, sk_shape1(1));
    EXPECT_ERROR(sum_and_max(input, support_new(SK_FLOAT, sk_shape2(2, 3)), one), SK_ERROR_SHAPE,
                 "'sums' has shape 2x3, but 'a' has shape 4x10");
    EXPECT_ERROR(sum_and_max(input, support_new(SK_FLOAT, sk_shape1(0)), one), SK_ERROR_SHAPE,
                 "must divide");
    EXPECT_ERROR(sum_and_max(input, one, one), SK_ERROR_ARGUMENT, "overlap");
}
END_TEST

START_TEST(empty_boxes_give_identities) {
    float sums[3] = {1, 1, 1};
    float maximum = 1;
    EXPECT_OK(sum_and_max(support_new(SK_FLOAT, sk_shape2(3, 0)),
                          support_wrap(SK_FLOAT, sk_shape2(3, 1), sums),
                          support_wrap(SK_FLOAT, sk_shape1(1), &maximum)));
    ck_assert(sums[0] == 0 && sums[2] == 0 && maximum == -INFINITY);
}
END_TEST

int main(void) {
    TCase *const tests = tcase_create("folds");
    tcase_add_test(tests, integer_operators_wrap_and_know_their_sign);
    tcase_add_test(tests, real_extremes_ignore_nan);
    tcase_add_test(tests, a_long_sum_stays_accurate);
    tcase_add_loop_test(tests, a_sum_ignores_threads_and_padding, 0, 5);
    tcase_add_loop_test(tests, each_element_of_a_result_folds_its_box, 0, 5);
    tcase_add_test(tests, results_must_divide_the_input_and_keep_apart);
    tcase_add_test(tests, empty_boxes_give_identities);
    return support_run("folds", tests, CK_FORK);
}
