/* Bad sources, options and calls give their diagnostics, and the process goes on. */
#include "support.h"

#include <stdio.h>
#include <string.h>

static const struct {
    const char *source;
    const char *options;
    const char *message;
} refusals[] = {
    {NULL, NULL, "sk_compile: the source is null"},
    {"kernel void f(out int r<>) {\n  r = q;\n}", NULL,
     "source:2:7: error: use of undeclared name"},
    {"kernel void f(out int r<>) { r = ; }", "-name=blur.sk", "blur.sk:1:34: error: "},
    {"#error not today\n", "", "#error not today"},
    {"#include \"missing.skh\"\n", "", "cannot find the file"},
    {"#define A(x\n", "", "source:1:1: error: "},
    {"\x01\xff\"", "", "error: "},
    {"", "-O2", "unknown option '-O2'; the options are -target, -D, -I"},
    {"", "saxpy.sk", "unknown option 'saxpy.sk'"},
    {"", "-strictly", "unknown option '-strictly'"},
    {"", "-D", "option '-D' needs a value"},
    {"", "-D 3=x", "-D takes NAME or NAME=VALUE"},
    {"", "-I 'open", "a quote in the options is not closed"},
    {"", "-strict -fast", "exclude each other"},
    {"", "-target=gpu", "unknown target 'gpu'"},
    {"", "-target=spu", "the target spu cannot be compiled at run time"},
};

static void count_error(sk_status status, const char *message, void *context) {
    ck_assert(status != SK_OK && !strchr(message, '\n'));
    ++*(int *)context;
}

START_TEST(a_refusal_is_one_line) {
    int errors = 0;
    sk_set_error_handler(count_error, &errors);
    ck_assert(!sk_compile(refusals[_i].source, refusals[_i].options));
    ASSERT_HAS(sk_last_error(), refusals[_i].message);
    ck_assert_int_eq(errors, 1);
}
END_TEST

START_TEST(the_log_has_every_message_with_its_caret) {
    ck_assert(!sk_compile("kernel void f(out int r<>) {\nr = p; // error: no\nr = q;\n}", NULL));
    ASSERT_HAS(sk_last_error(), "name 'p'; source:3:5: error: ");
    ASSERT_HAS(sk_compile_log(), "r = q;\n    ^\n");

    sk_program *program = sk_compile("kernel void f(int unused, out int r<>) { r = 1; }", NULL);
    ck_assert(program);
    ASSERT_HAS(sk_compile_log(), "warning: unused parameter");
    sk_program_free(program);
    sk_program_free(compile_shift(1, ""));
    ck_assert_str_eq(sk_compile_log(), "");
}
END_TEST

static void expect_refusal(sk_status status, sk_status wanted, const char *message) {
    ck_assert_int_eq(status, wanted);
    ASSERT_HAS(sk_last_error(), message);
}

START_TEST(a_wrong_call_changes_nothing) {
    sk_program *program = compile_shift(1, "");
    int32_t number = 5;
    sk_stream *a = sk_stream_wrap(SK_INT, sk_shape1(1), &number);
    sk_stream *real = sk_stream_new(SK_FLOAT, sk_shape1(1));
    void *args[] = {a, a, a};
    const sk_status bad = SK_ERROR_ARGUMENT;
    expect_refusal(sk_call(program, "shift", args, 1), bad,
                   "expected 2 arguments (a, r), but got 1");
    expect_refusal(sk_call(program, "shift", args, 3), bad, "but got 3");
    expect_refusal(sk_call(program, "shift", NULL, 2), bad, "'a' is null");
    expect_refusal(sk_call(program, "shift", (void *[]){a, NULL}, 2), bad, "'r' is null");
    expect_refusal(sk_call(program, "shfit", args, 2), bad, "named 'shfit'; it has shift");
    expect_refusal(sk_call(program, NULL, args, 2), bad, "the name is null");
    expect_refusal(sk_call(NULL, "shift", args, 2), bad, "the program is null");
    expect_refusal(sk_call(program, "shift", (void *[]){real, a}, 2), SK_ERROR_TYPE, "'a'");
    ck_assert_int_eq(number, 5);
    ck_assert(shifts_by(program, 1));
    sk_stream_free(a);
    sk_stream_free(real);
    sk_program_free(program);
}
END_TEST

START_TEST(a_source_without_kernels_has_nothing_to_call) {
    sk_program *program = sk_compile("kernel float half(float x) { return x / 2; }", NULL);
    expect_refusal(sk_call(program, "half", NULL, 0), SK_ERROR_ARGUMENT, "no kernels that return");
    sk_program_free(program);
}
END_TEST

TCase *mistakes_tests(void) {
    TCase *group = tcase_create("mistakes");
    tcase_add_loop_test(group, a_refusal_is_one_line, 0, sizeof refusals / sizeof *refusals);
    tcase_add_test(group, the_log_has_every_message_with_its_caret);
    tcase_add_test(group, a_wrong_call_changes_nothing);
    tcase_add_test(group, a_source_without_kernels_has_nothing_to_call);
    return group;
}
