/* What random pipelines do not show: parameters of each kind, and failures.
 *
 * usage: pipeline_cases TARGET */
#include "cases.sk.h"
#include "support.h"

#include <string.h>

static const char *target;

static void use_target(void) {
    EXPECT_OK(sk_use_target(target));
}

#define EXPECT_HOLDS(stream, ...)                                                                  \
    ck_assert(!memcmp(support_download(stream), (int[]){__VA_ARGS__}, sizeof((int[]){__VA_ARGS__})))

START_TEST(outputs_start_at_zero) {
    sk_stream *const r = support_new_ramp(sk_shape1(3));
    int32_t n = 7;
    int32_t m = 4;
    EXPECT_OK(nothing());
    EXPECT_OK(untouched(r, &n, &m));
    EXPECT_HOLDS(r, 0, 0, 0);
    ck_assert(n == 0 && m == 8);
}
END_TEST

START_TEST(parameters_may_change_places) {
    int data[] = {7, 8, 9};
    sk_stream *const owned = support_new_ramp(sk_shape1(3));
    EXPECT_OK(exchange(owned, support_wrap(SK_INT, sk_shape1(3), data)));
    EXPECT_HOLDS(owned, 7, 8, 9);
    ck_assert(data[0] == 0 && data[1] == 1 && data[2] == 2);
}
END_TEST

START_TEST(structs_go_in_and_out) {
    sk_stream *const r = support_new(SK_INT, sk_shape1(7));
    Setting used = {0};
    EXPECT_OK(with_values(2, support_new_ramp(sk_shape1(7)), r, &used));
    EXPECT_HOLDS(r, -400, -400, -400, -600, -800, -1000, -1000);
    ck_assert(used.range.x == 2 && used.range.y == 5 && used.weights[1] == 200 && used.negated);
}
END_TEST

START_TEST(shapes_and_grids_give_domains) {
    sk_stream *const r = support_new(SK_INT, sk_shape2(2, 2));
    int32_t total = 0;
    EXPECT_OK(without_streams(100, &total, r));
    ck_assert_int_eq(total, 5050);
    EXPECT_HOLDS(r, 0, 1, 10, 11);
}
END_TEST

START_TEST(a_grid_widens_to_its_destination) {
    sk_stream *const r = support_new(SK_INT2, sk_shape1(2));
    sk_stream *const s = support_new(SK_INT2, sk_shape1(3));
    EXPECT_OK(from_grids(support_keep(sk_stream_grid(sk_shape1(2))), r, s));
    EXPECT_HOLDS(r, 0, 0, 1, 0);
    EXPECT_HOLDS(s, 0, 0, 1, 0, 2, 0);
}
END_TEST

START_TEST(results_feed_later_kernels) {
    sk_stream *const r = support_new(SK_INT, sk_shape1(5));
    int32_t total = 0;
    EXPECT_OK(by_mean(support_new_ramp(sk_shape1(5)), r, &total));
    EXPECT_HOLDS(r, 0, 5, 10, 15, 20);
    ck_assert_int_eq(total, 50);
}
END_TEST

START_TEST(a_view_shows_what_its_stream_holds_now) {
    sk_stream *const a = support_new_ramp(sk_shape1(3));
    sk_stream *const r = support_new(SK_INT, sk_shape1(3));
    EXPECT_OK(through_views(a, r));
    EXPECT_HOLDS(a, 101, 102, 102);
    EXPECT_HOLDS(r, 101, 102, 102);
}
END_TEST

START_TEST(bad_arguments_change_nothing) {
    sk_stream *const a = support_new_ramp(sk_shape1(3));
    sk_stream *const r = support_new_ramp(sk_shape1(3));
    EXPECT_ERROR(late_mismatch(a, r, support_new(SK_INT, sk_shape1(4))), SK_ERROR_SHAPE,
                 "cases.sk:60: add: 'a' has shape 3, but 'r' has shape 4");
    EXPECT_ERROR(late_mismatch(a, r, r), SK_ERROR_ARGUMENT, "'r' and 's' are both written");
    EXPECT_ERROR(late_mismatch(a, r, NULL), SK_ERROR_ARGUMENT, "'s' is a null pointer");
    EXPECT_ERROR(late_mismatch(support_new(SK_FLOAT, sk_shape1(3)), r, a), SK_ERROR_TYPE,
                 "late_mismatch: 'a' takes a stream of int, not of float");
    EXPECT_HOLDS(r, 0, 1, 2);
}
END_TEST

static const struct {
    int way;
    int length;
    sk_status status;
    const char *message;
} mistakes[] = {
    {0, -2, SK_ERROR_SHAPE, "cases.sk:64: a shape cannot hold the negative number -2"},
    {0, 3, SK_ERROR_SHAPE, "cases.sk:66: a box of shape 3 that starts at x=3 leaves its stream"},
    {1, 3, SK_ERROR_SHAPE, "cases.sk:67: one stream has shape 4, but the other has shape 3"},
    {2, 4, SK_ERROR_ARGUMENT, "cases.sk:68: pair: 'r' and 's' are both written, but they overlap"},
    {3, 2, SK_ERROR_ARGUMENT, "cases.sk:69: pair: 'r' and 's' are both written, but they overlap"},
    {4, 1, SK_ERROR_ARGUMENT, "cases.sk:70: two streams are both written, but they overlap"},
    {5, 3, SK_ERROR_SHAPE, "extents must divide"},
    {6, 3, SK_ERROR_ASSERT, "cases.sk:72: assert(n > 3) failed"},
    {7, 3, SK_ERROR_ARGUMENT, "cases.sk:73: the declaration of 'late' was skipped"},
};

START_TEST(a_mistake_names_its_line) {
    sk_stream *const r = support_new_ramp(sk_shape1(4));
    EXPECT_ERROR(mistaken(mistakes[_i].way, mistakes[_i].length, r), mistakes[_i].status,
                 mistakes[_i].message);
    EXPECT_HOLDS(r, 0, 1, 2, 3);
}
END_TEST

/* No later kernel reads the element that fails. The long stream is run in tiles. */
START_TEST(a_fused_kernel_still_checks_every_instance) {
    const size_t count = _i == 0 ? 100 : 2000000;
    int *const at = support_memory(count * sizeof *at);
    at[0] = 4;
    sk_stream *const r = support_wrap(SK_INT, sk_shape1(count), support_memory(count * sizeof *at));
    EXPECT_ERROR(
        bad_index(support_new_ramp(sk_shape1(5)), support_wrap(SK_INT, sk_shape1(count), at), r),
        SK_ERROR_RANGE,
        "cases.sk:9: index 5 is out of range for 'table', whose extent is 5, at position x=0");
}
END_TEST

/* The last result cannot lie in `r`, which tiles still read, and must not take the memory of `t`.
 */
START_TEST(an_update_does_not_overwrite_its_input) {
    sk_stream *const r = support_new_ramp(sk_shape1(2000000));
    EXPECT_OK(update_in_chain(1, r));
    EXPECT_HOLDS(r, 1, 3, 5, 7);
}
END_TEST

int main(int count, char **arguments) {
    target = count > 1 ? arguments[1] : "scalar";
    support_require_target(target);
    TCase *const tests = tcase_create("pipelines");
    tcase_add_checked_fixture(tests, use_target, NULL);
    tcase_add_test(tests, outputs_start_at_zero);
    tcase_add_test(tests, parameters_may_change_places);
    tcase_add_test(tests, structs_go_in_and_out);
    tcase_add_test(tests, shapes_and_grids_give_domains);
    tcase_add_test(tests, a_grid_widens_to_its_destination);
    tcase_add_test(tests, results_feed_later_kernels);
    tcase_add_test(tests, a_view_shows_what_its_stream_holds_now);
    tcase_add_test(tests, bad_arguments_change_nothing);
    tcase_add_loop_test(tests, a_mistake_names_its_line, 0, COUNT_OF(mistakes));
    tcase_add_loop_test(tests, a_fused_kernel_still_checks_every_instance, 0, 2);
    tcase_add_test(tests, an_update_does_not_overwrite_its_input);
    return support_run(target, tests, CK_NOFORK);
}
