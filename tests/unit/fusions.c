/* Which calls of a pipeline become one kernel. */
#include "unit.h"

#include <stdio.h>
#include <string.h>

static const char kernels[] =
    "kernel void a(float x<>, out float r<>) { r = x + 1; }"
    "kernel void b(float k, float x<>, inout float r<>) { r += k * x; }"
    "kernel void s(float x[] : clamp, out float r<>) { r = x[instance().x - 1] + x[instance().x]; }"
    "kernel void w(int n, float x[] : clamp, out float r<>) {"
    "    for (int i = 0; i < n; i++) r += x[instance().x + i]; }"
    "kernel void h(float x<>, inout int bins[] : drop) { bins[(int)x]++; }"
    "kernel void p(float x<>, out float r<>) { printf(\"%f\", x); r = x; }"
    "reduce void t(float x<>, reduce float r) { r += x; }"
    "pipeline void f(int n, float x<>, inout float y<>, inout int z<>, out float sum) {"
    "    float u<shape(x)>, v<shape(x)>;";

static const struct {
    const char *steps;
    const char *text;
    target_id target;
    int count;
} cases[] = {
    {"a(x, u); a(u, v); b(2, v, y);", "sk_kernel a_a_b_kernel", TARGET_SCALAR, 1},
    {"a(x, u); t(u, sum);", "sk_kernel a_t_kernel", TARGET_SCALAR, 1},
    {"a(x, u); h(u, z);", "sk_kernel a_h_kernel", TARGET_SCALAR, 1},
    /* What nothing reads later is not written, and what something does is. */
    {"a(x, u); a(u, y);", "{0, -1, -1, NULL}, /* a: x */\n    {-1, -1, -1, NULL}", TARGET_SCALAR,
     1},
    {"a(x, y); t(y, sum);", "{-1, 1, -1, NULL}, /* a: r */", TARGET_SCALAR, 1},
    /* Two reductions share one pass, unless the first result is needed between them. */
    {"float m; t(x, m); t(x, sum); sum /= m;", "sk_kernel t_t_kernel", TARGET_SCALAR, 1},
    {"t(x, sum); a(x, u); b(sum, u, y);", "sk_kernel a_b_kernel", TARGET_SCALAR, 1},
    {"t(x, sum); if (sum > 0) t(x, sum);", "sk_fusion", TARGET_SCALAR, 0},
    {"a(x, u); p(u, y);", "sk_fusion", TARGET_SCALAR, 0},
    /* A CPU takes stencils in tiles, and needs to know how far they reach. */
    {"a(x, u); s(u, y);", "sk_fusion", TARGET_SCALAR, 0},
    {"a(x, u); s(u, y);", ".reach = s_reach", TARGET_SCALAR, 1},
    {"a(x, u); s(u, y);", "entry a_s_cuda_general", TARGET_CUDA, 1},
    {"for (int i = 0; i < n; i++) { s(y, u); swap(y, u); }", "entry s_s_s_cuda_general",
     TARGET_CUDA, 1},
    /* A loop is not computed again for each reader, unless a constant removes it. */
    {"w(n, x, u); s(u, y);", "entry w_s_", TARGET_CUDA, 0},
    {"w(3, x, u); s(u, y);", "entry w_s_cuda_general", TARGET_CUDA, 1},
    /* On a device a result goes straight to the kernel that needs it. */
    {"float m; t(x, m); b(1 / m, x, y);", "__restrict__ m_result_data", TARGET_CUDA, -1},
};

START_TEST(fuses_as_expected) {
    char source[1024];
    snprintf(source, sizeof source, "%s%s}", kernels, cases[_i].steps);
    const int count = unit_count(unit_c(source, cases[_i].target, MATH_DEFAULT), cases[_i].text);
    ck_assert_msg(cases[_i].count < 0 ? count > 0 : count == cases[_i].count, "%s: %d of '%s'",
                  cases[_i].steps, count, cases[_i].text);
    unit_release();
}
END_TEST

void fusions_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, fuses_as_expected, 0, (int)COUNT_OF(cases));
}
