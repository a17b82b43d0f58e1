/* How source text is read, and how messages and the syntax tree are laid out. */
#include "support.h"

static const char faulty[] = "#define TWO 2 // caf\xe9\n"
                             "kernel void f(float2 v<>, out float r<>) {\n"
                             "\t/* \xc3\xa9 */ r = TWO * v + 1;\n"
                             "}\n";

static const char fault_message[] =
    "test.sk:3:23: error: cannot convert 'float2' to 'float' in an assignment; pick the component, "
    "as in '.x'\n"
    "\t/* \xc3\xa9 */ r = TWO * v + 1;\n"
    "\t            ~~~~~~~~^~~\n";

static const char *with_line_ends(const char *source, const char *end) {
    text changed = {.owner = &test_memory};
    for (; *source; source++)
        text_append(&changed, *source == '\n' ? end : source, *source == '\n' ? strlen(end) : 1);
    return text_string(&changed);
}

START_TEST(message_has_place_line_and_caret) {
    ck_assert_str_eq(compile_text(faulty).messages, fault_message);
}

START_TEST(line_ends_and_byte_order_mark_change_nothing) {
    const char *const forms[] = {with_line_ends(faulty, "\r\n"), with_line_ends(faulty, "\r"),
                                 FORMAT("\xef\xbb\xbf%s", faulty), FORMAT("%s\x1a", faulty),
                                 FORMAT("%.*s", (int)strlen(faulty) - 1, faulty)};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        ck_assert_str_eq(compile_text(forms[i]).messages, fault_message);
}

START_TEST(long_line_is_cut_and_control_characters_are_hidden) {
    const char *messages =
        compile_text(FORMAT("const int a = %s /* \x1b[2J */ oops;", repeated("1 + ", 200)))
            .messages;
    ASSERT_CONTAINS(messages, "test.sk:1:827: error: use of undeclared name 'oops'");
    ASSERT_CONTAINS(messages, "/* ?[2J */ oops;\n");
    ck_assert_uint_lt(strlen(messages), 400);
}

START_TEST(included_file_names_its_includer) {
    const char *const folder = "tests/diagnostics/cases/include";
    const outcome result = compile_with(
        &(front_options){.path = "test.sk",
                         .source = "\n#include <helpers.skh>\n#include <helpers.skh>\n",
                         .include_dirs = &folder,
                         .include_dir_count = 1});
    ASSERT_CONTAINS(result.messages, "In file included from test.sk:2:\n"
                                     "tests/diagnostics/cases/include/helpers.skh:");
    ck_assert_str_eq(result.included, "tests/diagnostics/cases/include/helpers.skh\n");
}

START_TEST(macros_come_from_options_and_know_their_line) {
    const char *const defines[] = {"ON", "SCALE=7", "TWICE(x)=(2 * (x))"};
    const outcome result = compile_with(&(front_options){
        .path = "test.sk",
        .source = "#if ON\n#define HERE __LINE__\n#endif\n\n"
                  "kernel void f(out int r<>) { r = TWICE(SCALE); r = HERE; r = 1; int linux; }",
        .defines = defines,
        .define_count = COUNT_OF(defines)});
    ck_assert_str_eq(result.messages, "");
    ASSERT_CONTAINS(result.ir, "mul i32 2, 7\n");
    ASSERT_CONTAINS(result.ir, ", 0, 5\n");
}

START_TEST(long_line_passes_the_preprocessor) {
    const char *source = FORMAT("#define N 1\nconst float t[] = {%s};\nconst int a = N + oops;",
                                repeated("0.125, ", 30000));
    const char *messages = compile_text(source).messages;
    ASSERT_CONTAINS(messages, "test.sk:3:19: error: use of undeclared name 'oops'");
    ck_assert_uint_eq(occurrences(messages, "error"), 1);
}

START_TEST(unreadable_files_are_named) {
    ck_assert_str_eq(compile_with(&(front_options){.path = "none.sk"}).messages,
                     "none.sk: error: cannot read the file: No such file or directory\n");
    ASSERT_CONTAINS(compile_with(&(front_options){.path = "tests"}).messages, "Is a directory");
    ASSERT_CONTAINS(compile_with(&(front_options){.path = "/dev/zero"}).messages, "limit of 8 MiB");
}

START_TEST(syntax_tree_is_printed) {
    const outcome result = compile_with(&(front_options){
        .path = "test.sk",
        .source = "kernel void f(float a[] : wrap, out float r<>) {\n    r = -a[1] * 2;\n}\n",
        .want_ast = true});
    ck_assert_str_eq(result.ast, "function kernel void <1:1>\n"
                                 "  declarator f <1:13>\n"
                                 "  parameter float <1:15>\n"
                                 "    declarator a[] : wrap <1:21>\n"
                                 "  parameter out float <1:33>\n"
                                 "    declarator r<> <1:43>\n"
                                 "  block <1:48>\n"
                                 "    evaluate <2:5>\n"
                                 "      assignment = <2:7>\n"
                                 "        name r <2:5>\n"
                                 "        binary * <2:15>\n"
                                 "          prefix - <2:9>\n"
                                 "            subscript <2:11>\n"
                                 "              name a <2:10>\n"
                                 "              literal 1 <2:12>\n"
                                 "          literal 2 <2:17>\n");
}

static const char *const accepted[] = {
    "",
    "// nothing but a comment",
    "kernel void f(float in<>, int iter, out float out<>) {\n"
    "    float scan = in, shared = iter, reduce, pipeline, kernel, vout, inout, indexof;\n"
    "    out = scan + shared\n"
    "        + reduce + pipeline + kernel + vout + inout + indexof;\n"
    "}",
    "typedef unsigned int uint;\ntypedef unsigned char4 pixel;\n"
    "kernel void f(pixel p<>, long long unsigned n, out uint r<>) { r = p.a + n; }",
    "struct Pair { int a, b; };\ntypedef struct Pair Both;\n"
    "kernel void f(struct Pair p<>, Both q<>, out Pair r<>) { r = (Pair){p.a, q.b}; }",
    "kernel float later(float);\nvoid kernel f(out float r) { r = later(1); }\n"
    "static inline kernel float later(float x) { return x; }",
    "kernel void f(out float4 r<>) { int4 instance = instance(); float length = length(r);\n"
    "    r = instance(3, 2, 1, 0) * length; }",
    "kernel float sin(float x) { return x; }\nkernel void f(void) { assert(sin(1) == 1); }",
    "kernel void f(out int r<>) { RM_DO { r++; } RM_UNTIL (r > 2) RM_IF (r) r = 0; RM_ENDIF }",
    "kernel void\nf(out\nfloat r<>) { r = 1 + \\\n 2; }",
};

START_TEST(unusual_forms_are_accepted) {
    ck_assert_str_eq(compile_text(accepted[_i]).messages, "");
}

TCase *source_tests(void) {
    TCase *group = tcase_create("source");
    tcase_add_test(group, message_has_place_line_and_caret);
    tcase_add_test(group, line_ends_and_byte_order_mark_change_nothing);
    tcase_add_test(group, long_line_is_cut_and_control_characters_are_hidden);
    tcase_add_test(group, included_file_names_its_includer);
    tcase_add_test(group, macros_come_from_options_and_know_their_line);
    tcase_add_test(group, long_line_passes_the_preprocessor);
    tcase_add_test(group, unreadable_files_are_named);
    tcase_add_test(group, syntax_tree_is_printed);
    tcase_add_loop_test(group, unusual_forms_are_accepted, 0, COUNT_OF(accepted));
    return group;
}
