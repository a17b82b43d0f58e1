/* Each limit of lang-spec/limits.md: a file at the limit compiles, and one past it is refused with
 * a message that names it. */
#include "support.h"

#include "syntax/limits.h"

static const char *in_kernel(const char *before, const char *body) {
    return FORMAT("%s\nkernel void f(int n<>, out int r<>) { r = n; %s }", before, body);
}

/* The piece, for each number from 1 to `count`; '$' is that number and '?' the one before. */
static const char *numbered(const char *piece, uint32_t count) {
    text all = {.owner = &test_memory};
    for (uint32_t i = 1; i <= count; i++) {
        for (const char *at = piece; *at; at++) {
            if (*at == '$' || *at == '?')
                text_format(&all, "%u", *at == '$' ? i : i - 1);
            else
                text_append(&all, at, 1);
        }
    }
    return text_string(&all);
}

static const char *long_name(uint32_t size) {
    return FORMAT("const int %s = 1;", repeated("n", size));
}

static const char *long_sum(uint32_t size) {
    return in_kernel("", FORMAT("r = n%s;", repeated(" + n", size - 1)));
}

static const char *deep_blocks(uint32_t size) {
    return in_kernel("", FORMAT("%sr++;%s", repeated("{", size - 1), repeated("}", size - 1)));
}

static const char *else_if_chain(uint32_t size) {
    return in_kernel("", FORMAT("%s r++;", numbered("if (n == $) r = ?; else ", size - 1)));
}

static const char *deep_control(uint32_t size) {
    return in_kernel("", FORMAT("%sr++;", repeated("while (r < n) ", size)));
}

static const char *deep_type(uint32_t size) {
    return FORMAT("typedef int T0;\n%s", numbered("typedef struct { T? m; } T$;\n", size));
}

static const char *many_parameters(uint32_t size) {
    return FORMAT("kernel void f(%sout int r<>) { r = 0%s; }", numbered("int p$<>, ", size - 1),
                  numbered(" + p$", size - 1));
}

static const char *large_struct(uint32_t size) {
    return FORMAT("typedef struct { char a[%u]; } S;\n"
                  "kernel void f(S s<>, int n<>, out S r<>) { r = s; r.a[n] = 1; }",
                  size);
}

static const char *large_local(uint32_t size) {
    return in_kernel("", FORMAT("int a[%u] = {1}; r = a[n];", size));
}

static const char *large_table(uint32_t size) {
    return in_kernel(FORMAT("const int t[] = {%s};", numbered("-$,", size)), "r = t[n];");
}

static const char *long_printf(uint32_t size) {
    return in_kernel("", FORMAT("printf(\"%s\"%s);", repeated("%d", size), repeated(", n", size)));
}

static const char *deep_calls(uint32_t size) {
    const char *helpers = FORMAT("kernel int h0(int x) { return x; }\n%s",
                                 numbered("kernel int h$(int x) { return h?(x); }\n", size - 1));
    return in_kernel(helpers, FORMAT("r = h%u(n);", size - 1));
}

static const char *many_calls(uint32_t size) {
    return in_kernel("kernel int h(int x) { return x; }", repeated("r = h(r);", size));
}

static const char *many_tokens(uint32_t size) {
    return repeated(";", size);
}

static const char *many_bytes(uint32_t size) {
    return repeated(" ", size);
}

static const struct {
    const char *(*source)(uint32_t size);
    uint32_t limit;
} exact_limits[] = {
    {long_name, LIMIT_NAME_LENGTH},      {long_sum, LIMIT_SYNTAX_DEPTH},
    {deep_blocks, LIMIT_SYNTAX_DEPTH},   {else_if_chain, LIMIT_SYNTAX_DEPTH},
    {deep_control, LIMIT_CONTROL_DEPTH}, {deep_type, LIMIT_TYPE_DEPTH},
    {many_parameters, LIMIT_PARAMETERS}, {large_struct, LIMIT_STRUCT_SCALARS},
    {large_local, LIMIT_LOCAL_SCALARS},  {large_table, LIMIT_TABLE_SCALARS},
    {long_printf, LIMIT_PRINTED_VALUES}, {deep_calls, LIMIT_CALL_DEPTH},
    {many_calls, LIMIT_INLINED_CALLS},   {many_tokens, LIMIT_TOKENS},
    {many_bytes, LIMIT_SOURCE_BYTES},
};

static void assert_refused(const char *source, uint32_t limit) {
    const outcome result = compile_text(source);
    ck_assert(!result.compiled);
    ASSERT_CONTAINS(result.messages,
                    FORMAT("limit of %u", limit == LIMIT_SOURCE_BYTES ? limit >> 20 : limit));
    ck_assert_uint_eq(occurrences(result.messages, ": error: "), 1);
}

START_TEST(limit_is_exact) {
    const uint32_t limit = exact_limits[_i].limit;
    const outcome within = compile_text(exact_limits[_i].source(limit));
    ck_assert_msg(within.compiled, "%.500s", within.messages);
    assert_refused(exact_limits[_i].source(limit + 1), limit);
}

START_TEST(far_too_deep_is_refused) {
    static const char *const openers[] = {"(",       "{",         "-",        "a[",
                                          "f(",      "r = ",      "n ? 1 : ", "(int)",
                                          "if (n) ", "for (;;) ", "RM_DO ",   "struct { "};
    for (size_t i = 0; i < COUNT_OF(openers); i++)
        assert_refused(in_kernel("", repeated(openers[i], 30000)), LIMIT_SYNTAX_DEPTH);
}

START_TEST(call_tree_that_doubles_is_refused) {
    const char *helpers = FORMAT("kernel int h0(int x) { return x; }\n%s",
                                 numbered("kernel int h$(int x) { return h?(h?(x)); }\n", 100));
    assert_refused(in_kernel(helpers, "r = h100(n);"), LIMIT_INLINED_CALLS);
}

START_TEST(too_many_local_arrays_are_refused) {
    const char *helper = "kernel int h(int x) { int a[4096] = {1}; return a[x]; }";
    const uint32_t most = LIMIT_KERNEL_SCALARS / 4096;
    ck_assert(compile_text(in_kernel(helper, repeated("r = h(n);", most))).compiled);
    assert_refused(in_kernel(helper, repeated("r = h(n);", most + 1)), LIMIT_KERNEL_SCALARS);
}

START_TEST(too_many_operations_are_refused) {
    const char *helper = FORMAT("kernel int h(int x) { %s return x; }", repeated("x *= x;", 300));
    assert_refused(in_kernel(helper, repeated("r = h(r);", 1000)), LIMIT_OPERATIONS);
}

START_TEST(too_deep_after_inlining_is_refused) {
    const char *piece = FORMAT("kernel int h$(int x) { return h?(x)%s; }\n", repeated("+x", 1000));
    const char *helpers = FORMAT("kernel int h0(int x) { return x; }\n%s", numbered(piece, 3));
    ck_assert(compile_text(in_kernel(helpers, "r = h2(n);")).compiled);
    assert_refused(in_kernel(helpers, "r = h3(n);"), LIMIT_INLINED_DEPTH);
}

START_TEST(macro_that_doubles_is_refused) {
    const outcome result = compile_text(FORMAT("#define M0 1 + 1 + 1 + 1 + 1 + 1 + 1 + 1\n%sM40",
                                               numbered("#define M$ M? + M?\n", 40)));
    ck_assert(!result.compiled);
    ASSERT_CONTAINS(result.messages, "test.sk:42:1: error: ");
    ASSERT_CONTAINS(result.messages, "limit of 256 KiB");
}

START_TEST(long_directive_is_refused) {
    ck_assert(compile_text(FORMAT("#define T %s", repeated("1.0,", 16000))).compiled);
    assert_refused(FORMAT("#define T %s", repeated("1.0,", 17000)), 64);
}

/* None of these nests any deeper for being long. */
START_TEST(long_flat_code_compiles) {
    static const char *const pieces[] = {"if (n == $) return;", "int v$ = r; r = v$ * ?;",
                                         "while (r < $) { if (n == ?) return; r++; }"};
    for (size_t i = 0; i < COUNT_OF(pieces); i++)
        ck_assert(compile_text(in_kernel("", numbered(pieces[i], 10000))).compiled);
    const char *cases = numbered("case $: if (r == ?) break; r++;", 10000);
    ck_assert(compile_text(in_kernel("", FORMAT("switch (n) { %s }", cases))).compiled);
}

START_TEST(errors_stop_at_a_limit) {
    const char *messages = compile_text(in_kernel("", numbered("r = v$;\n", 10000))).messages;
    ck_assert_uint_eq(occurrences(messages, ": error: "), LIMIT_ERRORS);
    ASSERT_CONTAINS(messages, "'v20'");
    ASSERT_CONTAINS(messages, "stopping after 20 errors");
}

TCase *limit_tests(void) {
    TCase *group = tcase_create("limits");
    tcase_add_loop_test(group, limit_is_exact, 0, COUNT_OF(exact_limits));
    tcase_add_test(group, far_too_deep_is_refused);
    tcase_add_test(group, call_tree_that_doubles_is_refused);
    tcase_add_test(group, too_many_local_arrays_are_refused);
    tcase_add_test(group, too_many_operations_are_refused);
    tcase_add_test(group, too_deep_after_inlining_is_refused);
    tcase_add_test(group, macro_that_doubles_is_refused);
    tcase_add_test(group, long_flat_code_compiles);
    tcase_add_test(group, errors_stop_at_a_limit);
    tcase_add_test(group, long_directive_is_refused);
    return group;
}
