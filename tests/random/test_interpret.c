/* The interpreter against results worked out by hand, since all else is compared with it. */
#include "ir/interpret.h"
#include "lower/front.h"

#include <check.h>
#include <math.h>
#include <run_suite.h>

static arena memory;
static front_result front;
static text printed;

static void release(void) {
    front_release(&front);
    arena_release(&memory);
}

/* Packed rows of 4-byte elements. */
static ir_array rows(void *data, int64_t height, int64_t width) {
    return (ir_array){data, {width, height, 1, 1}, {4, 4 * width, 0, 0}};
}

static ir_outcome run(const char *source, int64_t height, int64_t width, const ir_array *arrays) {
    text messages = {.owner = &memory};
    printed = messages;
    ck_assert_msg(front_compile(&(front_options){"test.sk", .source = source}, &messages, &front),
                  "%s", text_string(&messages));
    const ir_launch launch = {{width, height, 1, 1}, arrays, &printed, .turn_limit = 1000};
    return ir_interpret(&front.module.kernels[0], &launch);
}

START_TEST(loops_jump_and_variables_start_at_zero) {
    int in[] = {0, 3, 6, 100};
    int out[4];
    run("kernel void f(int a<>, out int r<>) {\n"
        "    for (int i = 0; i < a; i++) {\n"
        "        int t[2];\n"
        "        if (i == 1) continue;\n"
        "        if (i == 7) return;\n"
        "        t[i & 1] += i;\n"
        "        r += t[0] + 10 * t[1];\n"
        "    }\n"
        "    r = -r;\n"
        "}",
        1, 4, (ir_array[]){rows(in, 1, 4), rows(out, 1, 4)});
    ck_assert_mem_eq(out, ((int[]){0, -2, -86, 92}), sizeof out);
}
END_TEST

START_TEST(inputs_broadcast_and_gathers_wrap) {
    int column[] = {100, 200};
    int table[] = {1, 2};
    int out[6];
    run("kernel void f(int a<>, int g[] : wrap, int none[] : clamp, out int r<>) {\n"
        "    r = a + g[instance().x - 1] + none[3];\n"
        "}",
        2, 3,
        (ir_array[]){rows(column, 2, 1), rows(table, 1, 2), rows(NULL, 1, 0), rows(out, 2, 3)});
    ck_assert_mem_eq(out, ((int[]){102, 101, 102, 202, 201, 202}), sizeof out);
}
END_TEST

START_TEST(library_functions_run) {
    float in[] = {0, 1, 1e30F};
    float out[3];
    run("kernel void f(float a<>, out float r<>) { r = sin(a); }", 1, 3,
        (ir_array[]){rows(in, 1, 3), rows(out, 1, 3)});
    for (int i = 0; i < 3; i++)
        ck_assert_double_eq_tol(out[i], sin((double)in[i]), 3e-7);
}
END_TEST

/* From the left, each 1 would be lost beside 2^24. The tree loses only the first and the last. */
START_TEST(folds_use_the_tree_of_neighbours) {
    float in[] = {0x1p24F, 1, 1, 1, 0.5F};
    float sum = 0;
    run("reduce void f(float a<>, reduce float r) { r += a; }", 1, 5,
        (ir_array[]){rows(in, 1, 5), rows(&sum, 1, 1)});
    ck_assert_float_eq(sum, 0x1p24F + 2);
}
END_TEST

START_TEST(each_element_of_a_result_folds_a_box) {
    int in[] = {1, 2, 3, 4, 10, 20, 30, 40};
    int out[2];
    run("reduce void f(int a<>, reduce int r<>) { r += a; }", 2, 4,
        (ir_array[]){rows(in, 2, 4), rows(out, 1, 2)});
    ck_assert_mem_eq(out, ((int[]){33, 77}), sizeof out);
}
END_TEST

START_TEST(an_empty_fold_gives_the_identity) {
    float most = 0;
    run("reduce void f(float a<>, reduce float r) { r = max(r, a); }", 1, 0,
        (ir_array[]){rows(NULL, 1, 0), rows(&most, 1, 1)});
    ck_assert_float_eq(most, -INFINITY);
}
END_TEST

START_TEST(the_first_failure_is_described) {
    int in[] = {0, 1, 1, -5, 9, 0};
    int out[6];
    const ir_outcome outcome =
        run("kernel void f(int a<>, int g[], out int r<>) {\n r = g[a]; }", 2, 3,
            (ir_array[]){rows(in, 2, 3), rows(in, 1, 2), rows(out, 2, 3)});
    ck_assert_int_eq(outcome.ending, IR_CHECK_FAILED);
    ck_assert_str_eq(outcome.site->text, "g");
    ck_assert_uint_eq(outcome.site->place->line, 2);
    ck_assert_int_eq(outcome.index, -5);
    ck_assert_int_eq(outcome.limit, 2);
    ck_assert_mem_eq(outcome.position, ((int64_t[]){0, 1, 0, 0}), sizeof outcome.position);
}
END_TEST

START_TEST(an_endless_loop_runs_out_of_turns) {
    int out = 0;
    const ir_outcome outcome = run("kernel void f(out int r<>) { while (r != 1) r += 2; }", 1, 1,
                                   (ir_array[]){rows(&out, 1, 1)});
    ck_assert_int_eq(outcome.ending, IR_OUT_OF_TURNS);
}
END_TEST

START_TEST(printing_is_collected) {
    int both[] = {-1, 2};
    run("kernel void f(inout int a<>) { printf(\"%3d%% %.1f %ld|\", a, a / 2.0f, (long)a << 32); }",
        1, 2, (ir_array[]){rows(both, 1, 2)});
    ck_assert_str_eq(text_string(&printed), " -1% -0.5 -4294967296|  2% 1.0 8589934592|");
}
END_TEST

int main(void) {
    Suite *suite = suite_create("interpret");
    TCase *tests = tcase_create("interpret");
    tcase_add_checked_fixture(tests, NULL, release);
    tcase_add_test(tests, loops_jump_and_variables_start_at_zero);
    tcase_add_test(tests, inputs_broadcast_and_gathers_wrap);
    tcase_add_test(tests, library_functions_run);
    tcase_add_test(tests, folds_use_the_tree_of_neighbours);
    tcase_add_test(tests, each_element_of_a_result_folds_a_box);
    tcase_add_test(tests, an_empty_fold_gives_the_identity);
    tcase_add_test(tests, the_first_failure_is_described);
    tcase_add_test(tests, an_endless_loop_runs_out_of_turns);
    tcase_add_test(tests, printing_is_collected);
    suite_add_tcase(suite, tests);
    return run_suite(suite, CK_FORK_GETENV);
}
