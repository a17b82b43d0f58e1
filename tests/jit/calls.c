/* Options, and each kind of argument. The language itself is tested in tests/lang. */
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

START_TEST(programs_of_one_source_stay_apart) {
    sk_program *first = compile_shift(1, "");
    sk_program *second = compile_shift(2, "--eager -strict -check -target cpu");
    ck_assert(shifts_by(first, 1) && shifts_by(second, 2));
    sk_program_free(first);
    ck_assert(shifts_by(second, 2));
    sk_program_free(second);
    sk_program_free(NULL);
}
END_TEST

START_TEST(the_source_and_the_options_need_not_last) {
    char *source = strdup(shift_source);
    char *options = strdup("-DSTEP='2 + 3' -target=cpu,scalar");
    sk_program *program = sk_compile(source, options);
    free(memset(source, 0, strlen(source)));
    free(memset(options, 0, strlen(options)));
    ck_assert_int_eq(sk_use_target("scalar"), SK_OK);
    ck_assert(shifts_by(program, 5));
    sk_program_free(program);
}
END_TEST

START_TEST(calls_follow_the_target_of_the_process) {
    sk_program *program = compile_shift(7, "-target=scalar,sse,avx2,avx512,neon");
    static const char *const names[] = {"scalar", "sse", "avx2", "avx512", "neon", "scalar"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        ck_assert(sk_use_target(names[i]) != SK_OK || shifts_by(program, 7));
    sk_program_free(program);

    program = compile_shift(7, "-target=cpu");
    ck_assert(!shifts_by(program, 7));
    ASSERT_HAS(sk_last_error(), "no code for the target scalar");
    sk_program_free(program);
}
END_TEST

START_TEST(includes_come_from_folders_with_spaces) {
    char folder[] = "jit folder XXXXXX";
    ck_assert(mkdtemp(folder));
    char path[64];
    snprintf(path, sizeof path, "%s/step.skh", folder);
    FILE *file = fopen(path, "w");
    ck_assert(file && fputs("#define STEP 9\n", file) >= 0 && fclose(file) == 0);
    char source[256];
    char options[64];
    snprintf(source, sizeof source, "\xEF\xBB\xBF#include <step.skh>\r\n%s\r\n", shift_source);
    snprintf(options, sizeof options, "-I \"%s\"", folder);
    sk_program *program = sk_compile(source, options);
    unlink(path);
    rmdir(folder);
    ck_assert(shifts_by(program, 9));
    sk_program_free(program);
}
END_TEST

static const char varied_source[] =
    "typedef struct { char tag; double mass; } Body;\n"
    "reduce void weigh(Body extra, Body b<>, reduce double total) { total += b.mass + extra.mass; "
    "}\n"
    "kernel void odd(int a<>, vout int kept<>) { if (a & 1) { kept = a; push(kept); } }\n"
    "reduce void count(reduce int n) { n += instance().x; }\n"
    "kernel void select(inout int a<>) { a *= 2; }\n"
    "pipeline void twice(int times, inout int a<>, out int done) {\n"
    "    for (done = 0; done < times; done++) select(a);\n"
    "}\n";

START_TEST(structs_have_their_types) {
    sk_program *program = sk_compile(varied_source, NULL);
    struct {
        int8_t tag;
        double mass;
    } bodies[] = {{1, 2}, {3, 4}}, extra = {0, 0.5};
    sk_stream *b = sk_stream_wrap(sk_program_type(program, "Body"), sk_shape1(2), bodies);
    double total = 0;
    ck_assert_int_eq(sk_call(program, "weigh", (void *[]){&extra, b, &total}, 3), SK_OK);
    ck_assert(total == 7);
    ck_assert(sk_program_type(program, "Planet") == 0);
    ASSERT_HAS(sk_last_error(), "'Planet'");
    sk_stream_free(b);
    sk_program_free(program);
}
END_TEST

START_TEST(counts_shapes_and_results_go_by_address) {
    sk_program *program = sk_compile(varied_source, "");
    int32_t numbers[] = {1, 2, 3, 4, 5};
    int32_t odd[5] = {0};
    sk_stream *a = sk_stream_wrap(SK_INT, sk_shape1(5), numbers);
    sk_stream *kept = sk_stream_wrap(SK_INT, sk_shape1(5), odd);
    size_t count = 0;
    ck_assert_int_eq(sk_call(program, "odd", (void *[]){a, kept, &count}, 3), SK_OK);
    ck_assert(count == 3 && odd[2] == 5);

    sk_shape domain = sk_shape1(10);
    int32_t result = 0;
    ck_assert_int_eq(sk_call(program, "count", (void *[]){&domain, &result}, 2), SK_OK);
    ck_assert_int_eq(result, 45);
    ck_assert_int_eq(sk_call(program, "twice", (void *[]){&(int32_t){3}, a, &result}, 3), SK_OK);
    ck_assert(result == 3 && numbers[4] == 40);
    sk_stream_free(a);
    sk_stream_free(kept);
    sk_program_free(program);
}
END_TEST

/* Such names need -prefix ahead of time, or are those of symbols that compiled code uses. */
START_TEST(a_kernel_may_have_any_name) {
    static const char *const names[] = {"main", "memset", "sk_step", "sk_run", "class"};
    char source[256];
    snprintf(source, sizeof source,
             "kernel void %s(inout int a<>) { a++; }\n"
             "pipeline void shift(int a<>, out int r<>) { assign(r, a); %s(r); }",
             names[_i], names[_i]);
    sk_program *program = sk_compile(source, NULL);
    ck_assert_msg(shifts_by(program, 1), "%s", sk_last_error());
    sk_program_free(program);
}
END_TEST

/* It is long enough for LLVM's quick code generator. */
START_TEST(a_long_kernel_runs) {
    enum { LINES = 8000, LONGEST_LINE = 48 };
    char *source = malloc((size_t)LINES * LONGEST_LINE);
    char *end = stpcpy(source, "kernel void shift(int a<>, out int r<>) {\nr = a;\n");
    for (int i = 1; i <= LINES; i++)
        end += sprintf(end, "r += a > -%d ? 1 : r;\n", i);
    stpcpy(end, "}");
    sk_program *program = sk_compile(source, NULL);
    free(source);
    ck_assert(shifts_by(program, LINES));
    sk_program_free(program);
}
END_TEST

TCase *calls_tests(void) {
    TCase *group = tcase_create("calls");
    tcase_add_test(group, programs_of_one_source_stay_apart);
    tcase_add_test(group, the_source_and_the_options_need_not_last);
    tcase_add_test(group, calls_follow_the_target_of_the_process);
    tcase_add_test(group, includes_come_from_folders_with_spaces);
    tcase_add_test(group, structs_have_their_types);
    tcase_add_test(group, counts_shapes_and_results_go_by_address);
    tcase_add_loop_test(group, a_kernel_may_have_any_name, 0, 5);
    tcase_add_test(group, a_long_kernel_runs);
    return group;
}
