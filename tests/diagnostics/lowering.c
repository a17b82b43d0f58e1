/* The shape of the IR that the back end counts on. tests/lang checks what it computes. */
#include "support.h"
#include "types/builtin.h"

static const char *ir_of(const char *body) {
    const outcome result = compile_text(FORMAT(
        "kernel void f(float a[], float x<>, int n<>, out float r<>) { (void)a; r = x + n; %s }",
        body));
    ck_assert_str_eq(result.messages, "");
    return result.ir;
}

START_TEST(direct_break_is_an_exit) {
    const char *ir = ir_of("while (r < 9) { if (x > 2) break; r++; if (n) { r--; break; } }");
    ck_assert_uint_eq(occurrences(ir, "exit "), 3);
    ck_assert_uint_eq(occurrences(ir, "local bool"), 0);
}

START_TEST(early_return_and_continue_need_no_flag) {
    const char *ir = ir_of("if (x < 0) return; for (; r < 9; r++) { if (n) continue; r *= 2; }");
    ck_assert_uint_eq(occurrences(ir, "local bool"), 0);
}

START_TEST(only_what_may_fail_or_has_effects_gets_a_branch) {
    ck_assert_uint_eq(occurrences(ir_of("r = x < r && n > 0 ? x : r * 2;"), "if "), 0);
    ck_assert_uint_eq(occurrences(ir_of("r = n > 0 && a[n] > 0 ? r++ : 1;"), "if "), 2);
}

START_TEST(library_function_is_lowered_once) {
    const char *const start = "kernel void f(float4 x<>, out float4 r<>) { r = ";
    const outcome once = compile_text(FORMAT("%s exp(x.x); }", start));
    const outcome often = compile_text(FORMAT("%s exp(x) + exp(exp(r)); }", start));
    ck_assert_uint_gt(once.function_count, 0);
    ck_assert_uint_eq(often.function_count, once.function_count);
    ck_assert_uint_eq(occurrences(often.ir, "exp_f32"), 12);
    ck_assert_uint_eq(compile_text(FORMAT("%s sqrt(x); }", start)).function_count, 0);
}

START_TEST(every_built_in_lowers_for_both_reals) {
    for (const builtin *row = builtins; row->name; row++) {
        if (row->name[0] == '_' || row->takes == TAKES_SPECIAL || row->takes == TAKES_BITS ||
            row->takes == TAKES_INTEGERS)
            continue;
        const char *call = FORMAT("%s(x%s)", row->name, repeated(", x", row->arity - 1U));
        const char *source = FORMAT("kernel void f(float3 x<>, out float3 r<>) { r = %s; }\n"
                                    "kernel void g(double3 x<>, out double3 r<>) { r = %s; }",
                                    call, call);
        const front_options options = {.path = "test.sk", .source = source, .check = true};
        ck_assert_str_eq(compile_with(&options).messages, "");
    }
}

START_TEST(formats_are_normalised) {
    const char *ir =
        ir_of("printf(\"%ld|%d|%hhu|%lf|%s|%#+d|%-05x\", n, (long)n, n, x, \"5%\", n, 1ul);");
    ASSERT_CONTAINS(ir, "%d|%lld|%u|%f|5%%|%+d|%-5llx");
}

START_TEST(constant_tables_are_looked_up) {
    const char *ir = ir_of("const float t[] = {exp(0.0), 1 << 3}; r = t[n]; r = t[1];");
    ck_assert_uint_eq(occurrences(ir, "lookup"), 1);
    ck_assert_uint_eq(occurrences(ir, "exp_f32"), 0);
    ASSERT_CONTAINS(ir, ", 0, 8\n");
}

START_TEST(structs_get_names_of_their_own) {
    const outcome result = compile_text("struct f { int x; };\ntypedef struct { int y; } f_;\n"
                                        "kernel void f(struct f a<>, out f_ r<>) { r.y = a.x; }");
    ASSERT_CONTAINS(result.ir, "struct f_\nstruct f__\n");
}

TCase *lowering_tests(void) {
    TCase *group = tcase_create("lowering");
    tcase_add_test(group, direct_break_is_an_exit);
    tcase_add_test(group, early_return_and_continue_need_no_flag);
    tcase_add_test(group, only_what_may_fail_or_has_effects_gets_a_branch);
    tcase_add_test(group, library_function_is_lowered_once);
    tcase_add_test(group, every_built_in_lowers_for_both_reals);
    tcase_add_test(group, formats_are_normalised);
    tcase_add_test(group, constant_tables_are_looked_up);
    tcase_add_test(group, structs_get_names_of_their_own);
    return group;
}
