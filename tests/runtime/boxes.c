/* The boxes that the runtime gives to a kernel's variants on the CPU, and the threads that it uses.
 */
#include "probe.h"
#include "support.h"

#include <omp.h>
#include <stdatomic.h>

/* ---- Cutting ---- */

/* Each variant adds its mark to the elements that it runs, so a second visit shows. */
enum { WIDE = 1, NARROW = 10, GENERAL = 100, BROKEN = 1000 };

static atomic_int box_count;
static atomic_int largest_team;
static int fits_count;

/* As for a stencil that reaches 2 to the left, 5 to the right, and 1 up and down. */
static bool is_inside(const sk_frame *frame, const sk_box *box) {
    return box->lo[0] >= 2 && box->hi[0] + 5 <= frame->extent[0] && box->lo[1] >= 1 &&
           box->hi[1] + 1 <= frame->extent[1];
}

static bool fits(const sk_frame *frame, const sk_box *box) {
    fits_count++;
    return is_inside(frame, box);
}

static void mark(const sk_frame *frame, const sk_box *box, int value, bool is_allowed) {
    box_count++;
    if (omp_get_num_threads() > 1) {
        largest_team = omp_get_num_threads();
    }
    PROBE_EACH (position, box) {
        *(int *)probe_element(frame, 0, position) += is_allowed ? value : BROKEN;
    }
}

static bool is_tiled(const sk_box *box, int width, int height) {
    return (box->hi[0] - box->lo[0]) % width == 0 && (box->hi[1] - box->lo[1]) % height == 0;
}

static void run_wide(const sk_frame *frame, const sk_box *box, sk_cell *cells, sk_fault *fault) {
    (void)cells, (void)fault;
    mark(frame, box, WIDE, is_inside(frame, box) && is_tiled(box, 12, 3));
}

static void run_narrow(const sk_frame *frame, const sk_box *box, sk_cell *cells, sk_fault *fault) {
    (void)cells, (void)fault;
    mark(frame, box, NARROW, is_tiled(box, 4, 1));
}

static void run_general(const sk_frame *frame, const sk_box *box, sk_cell *cells, sk_fault *fault) {
    (void)cells, (void)fault;
    mark(frame, box, GENERAL, true);
}

static const sk_param marked[] = {{"r", "int", SK_INT, SK_ROLE_INOUT, 0}};
static const sk_variant variants[] = {{run_wide, {12, 3}, true, 0, 0, 0, 0, NULL, 0},
                                      {run_narrow, {4, 1}, false, 0, 0, 0, 0, NULL, 0},
                                      {run_general, {1, 1}, false, 0, 0, 0, 0, NULL, 0}};

static sk_kernel stencil(void) {
    sk_kernel kernel = probe_kernel(marked, 1, variants, 3);
    kernel.fits = fits;
    return kernel;
}

/* Checks that each instance ran once, in a box that its variant allows. Counts the wide ones. */
static size_t run_marks(const sk_kernel *kernel, sk_shape shape) {
    sk_stream *const stream = support_new(SK_INT, shape);
    EXPECT_OK(sk_launch(kernel, (void *[]){stream}));
    const int *const marks = support_download(stream);
    size_t wide = 0;
    for (size_t index = 0; index < support_count(shape); index++) {
        EXPECT_QUIETLY(marks[index] == WIDE || marks[index] == NARROW || marks[index] == GENERAL);
        wide += marks[index] == WIDE;
    }
    return wide;
}

static const sk_shape shapes[] = {
    {1, {1}},     {1, {5003}},     {2, {5003, 1}},   {2, {0, 32}},       {2, {5, 19}},
    {2, {4, 18}}, {2, {131, 257}}, {3, {3, 17, 45}}, {4, {2, 5, 9, 33}}, {4, {7, 1, 1, 100}}};

START_TEST(each_instance_runs_once) {
    sk_kernel kernel = stencil();
    run_marks(&kernel, shapes[_i]);
    kernel.cost = probe_high_cost;
    for (int threads = 1; threads <= 3; threads++) {
        omp_set_num_threads(threads);
        kernel.flags = 0;
        run_marks(&kernel, shapes[_i]);
        kernel.flags = SK_KERNEL_UNEVEN;
        run_marks(&kernel, shapes[_i]);
    }
}
END_TEST

START_TEST(the_interior_is_found_whole_and_quickly) {
    const sk_kernel kernel = stencil();
    ck_assert_uint_eq(run_marks(&kernel, sk_shape2(3 * 5 + 2, 12 * 7 + 7)), 3 * 5 * 12 * 7);
    ck_assert_int_le(fits_count, 20);
}
END_TEST

/* ---- Threads ---- */

START_TEST(only_large_launches_use_threads) {
    sk_kernel kernel = stencil();
    omp_set_num_threads(3);
    run_marks(&kernel, sk_shape1(1000));
    ck_assert_int_eq(largest_team, 0);
    kernel.cost = probe_high_cost;
    run_marks(&kernel, sk_shape1(1000));
    ck_assert_int_eq(largest_team, 3);
}
END_TEST

/* ---- Merging ---- */

START_TEST(packed_dimensions_merge_into_one_row) {
    sk_kernel kernel = probe_kernel(marked, 1, variants + 1, 2);
    kernel.flags = SK_KERNEL_POSITION_FREE;
    sk_stream *const stream = support_new(SK_INT, _i ? sk_shape2(400, 1) : sk_shape4(2, 6, 5, 3));
    EXPECT_OK(sk_launch(&kernel, (void *[]){stream}));
    ck_assert_int_eq(box_count, 1);
    ck_assert_int_eq(((int *)support_download(stream))[179], NARROW);
}
END_TEST

/* Each bit of the loop's index broadcasts one dimension of the input. */
START_TEST(merging_respects_broadcasts) {
    const sk_kernel kernel = probe_increment();
    for (size_t width = 1; width <= 5; width += 4) {
        const sk_shape shape = sk_shape4(2, 3, 4, width);
        sk_shape input = shape;
        for (int dimension = 0; dimension < 4; dimension++) {
            input.extent[dimension] = _i >> dimension & 1 ? 1 : shape.extent[dimension];
        }
        sk_stream *const output = support_new(SK_INT, shape);
        EXPECT_OK(sk_launch(&kernel, (void *[]){support_new_ramp(input), output}));
        const int *const result = support_download(output);
        for (size_t index = 0; index < support_count(shape); index++) {
            const size_t at[4] = {index / width / 12, index / width / 4 % 3, index / width % 4,
                                  index % width};
            size_t source = 0;
            for (int dimension = 0; dimension < 4; dimension++) {
                source = source * input.extent[dimension] + at[dimension] % input.extent[dimension];
            }
            EXPECT_QUIETLY(result[index] == (int)source + 1);
        }
    }
}
END_TEST

/* ---- Faults ---- */

static void find_nonzero(const sk_frame *frame, const sk_box *box, sk_cell *cells,
                         sk_fault *fault) {
    (void)cells;
    PROBE_EACH (position, box) {
        const int value = *(int *)probe_element(frame, 0, position);
        if (value != 0) {
            *fault =
                (sk_fault){1, 0, value, 9, {position[0], position[1], position[2], position[3]}};
            return;
        }
    }
}

START_TEST(the_first_fault_is_reported_in_the_callers_dimensions) {
    static const sk_variant finder[] = {{find_nonzero, {1, 1}, false, 0, 0, 0, 0, NULL, 0}};
    static const sk_site site = {SK_SITE_SUBSCRIPT, "probe.sk", 7, "table", 1, 2};
    sk_kernel kernel = probe_kernel(marked, 1, finder, 1);
    kernel.flags = SK_KERNEL_POSITION_FREE | (_i ? SK_KERNEL_UNEVEN : 0);
    kernel.sites = &site;
    kernel.site_count = 1;
    kernel.cost = probe_high_cost;
    omp_set_num_threads(3);
    int values[6][20][30] = {0};
    values[1][17][4] = -12;
    values[2][0][0] = values[4][0][0] = 99;
    EXPECT_ERROR(sk_launch(&kernel, (void *[]){support_wrap(SK_INT, sk_shape3(6, 20, 30), values)}),
                 SK_ERROR_RANGE,
                 "probe: probe.sk:7: index -12 is out of range for 'table', whose extent is 9 in "
                 "subscript 2 of 2, at position x=4 y=17 z=1");
}
END_TEST

START_TEST(extents_past_a_kernels_limits_are_refused) {
    static const sk_param params[] = {{"shape", "sk_shape", 0, SK_ROLE_DOMAIN, 0}};
    sk_kernel kernel = probe_kernel(params, 1, variants, 3);
    sk_shape shape = sk_shape2(0, ((size_t)1 << 24) + 1);
    kernel.flags = SK_KERNEL_FLOAT_POSITIONS;
    EXPECT_ERROR(sk_launch(&kernel, (void *[]){&shape}), SK_ERROR_SHAPE, "instance()");
    shape.extent[1]--;
    EXPECT_OK(sk_launch(&kernel, (void *[]){&shape}));
    kernel.flags = SK_KERNEL_INT_EXTENTS;
    shape.extent[1] = (size_t)1 << 31;
    EXPECT_ERROR(sk_launch(&kernel, (void *[]){&shape}), SK_ERROR_SHAPE, "0x2147483648");
    shape.extent[1]--;
    EXPECT_OK(sk_launch(&kernel, (void *[]){&shape}));
}
END_TEST

int main(void) {
    TCase *const tests = tcase_create("boxes");
    tcase_add_loop_test(tests, each_instance_runs_once, 0, COUNT_OF(shapes));
    tcase_add_test(tests, the_interior_is_found_whole_and_quickly);
    tcase_add_test(tests, only_large_launches_use_threads);
    tcase_add_loop_test(tests, packed_dimensions_merge_into_one_row, 0, 2);
    tcase_add_loop_test(tests, merging_respects_broadcasts, 0, 16);
    tcase_add_loop_test(tests, the_first_fault_is_reported_in_the_callers_dimensions, 0, 2);
    tcase_add_test(tests, extents_past_a_kernels_limits_are_refused);
    return support_run("boxes", tests, CK_FORK);
}
