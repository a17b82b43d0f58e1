/* The shape of the C that the scheduler and the vectorizer make for AVX-512. */
#include "unit.h"

#include <string.h>

typedef struct expectation {
    const char *source;
    const char *function; /* how its name ends */
    const char *has;
    const char *lacks;
} expectation;

#define MAP(type, body) "kernel void f(" type " a<>, " type " b, out " type " r<>) { " body " }"
#define GATHER(type, body)                                                                         \
    "kernel void f(" type " a[], " type " m[][], int n, out " type " r<>) {"                       \
    "int x = instance().x, y = instance().y; " body " }"
#define DOT GATHER("float", "for (int k = 0; k < n; k++) r += m[x][k] * a[k];")

static const expectation expectations[] = {
    /* Uniform values stay scalar, and the math is vectorized with the kernel. */
    {MAP("float", "r = a * sqrt(b);"), "_64x1", "sk_sqrt_f32(", "sk_sqrt_f32x16"},
    {MAP("float", "r = exp(a + b);"), "_64x1", "sk_fma_f32x16", "expf"},
    {MAP("float", "r = a + b;"), "_64x1", "sk_stream_f32x16", "masked"},
    {MAP("float", "r = a + b;"), "_general", "sk_store_masked_f32x16", "sk_stream"},
    {MAP("float", "r = a; while (r < b) r *= 2;"), "_64x1", "sk_any_m32x16", "extract"},
    /* Packed and narrow elements. */
    {MAP("float3", "r = a * a;"), "_16x1", "sk_load_f32x16", "sk_shuffle"},
    {MAP("float3", "r = a.zxy;"), "_64x1", "sk_shuffle", "sk_gather"},
    {MAP("uchar", "r = (a + b + 1) / 2;"), "_64x1", "sk_load_u8_as_h16x32", "i32x16"},
    {MAP("uchar3", "r = a.zyx;"), "_64x1", "sk_load_words", "sk_shuffle"},
    /* Gathers that need no gather instruction. */
    {GATHER("float", "r = a[x + n];"), "_64x1", "sk_load_f32x16", "sk_fail"},
    {GATHER("float", "r = a[2 * x + 1];"), "_32x1", "sk_shuffle", "sk_gather"},
    {GATHER("float", "r = a[n - x];"), "_32x1", "sk_shuffle", "sk_gather"},
    {GATHER("float", "r = a[x / 2];"), "_64x1", "sk_permute", "sk_fail"},
    {GATHER("float", "r = m[x][y];"), "_16x16", "sk_shuffle", "sk_gather"},
    {GATHER("uchar", "r = m[x][y];"), "_16x16", "sk_transpose", "sk_gather"},
    {GATHER("float", "for (int k = 0; k < 12; k++) r += a[20 * x + k];"), "_32x1", "sk_shuffle",
     "sk_gather"},
    /* Short rows are joined, and what depends on x alone is picked from a register. */
    {GATHER("float", "r = m[y + n][x] - m[y][x];"), "_short_rows", "sk_load_f32x16", "sk_mulhi"},
    {GATHER("float", "r = m[y][x] * a[x];"), "_short_rows", "sk_permute", "sk_fail"},
    /* Loops that constants decide are written out, so their arrays become registers. */
    {GATHER("float", "float v[32]; for (int k = 0; k < 32; k++) v[k] = m[k][x];"
                     "for (int d = 16; d > 0; d /= 2) for (int k = 0; k < 32; k++)"
                     "if (k < d) v[k] = v[k] * v[k + d]; r = v[0];"),
     "_16x1", "sk_load_f32x16", "[32]"},
    {GATHER("float4", "r = a[x * x % n];"), "_32x1", "sk_collect", "sk_gather"},
    /* The lane axis, and tiles with reuse, whatever the operator and the layout. */
    {DOT, "_4x1", "sk_shuffle", "sk_transpose"},
    {GATHER("int", "for (int k = 0; k < n; k++) r = max(r, m[y][k] ^ m[k][x]);"), "_64x1",
     "scratch", "sk_gather"},
    {GATHER("float", "for (int k = 0; k < n; k++) r += m[y][k] * m[x][k];"), "_64x1", "scratch",
     "sk_fail"},
};

START_TEST(has_the_expected_shape) {
    const expectation *wanted = &expectations[_i];
    const char *code =
        unit_function(unit_c(wanted->source, TARGET_AVX512, MATH_DEFAULT), wanted->function);
    ck_assert_msg(strstr(code, wanted->has), "no %s for %s", wanted->has, wanted->source);
    ck_assert_msg(!strstr(code, wanted->lacks), "%s for %s", wanted->lacks, wanted->source);
}
END_TEST

START_TEST(strict_neither_fuses_nor_reorders) {
    const char *c = unit_c(DOT, TARGET_AVX512, MATH_STRICT);
    ck_assert_int_eq(unit_count(c, "sk_fma"), 0);
    ck_assert_int_eq(unit_count(c, "sk_shuffle"), 0);
    ck_assert_int_gt(unit_count(c, "sk_mul_f32x16"), 0);
}
END_TEST

START_TEST(keeps_names_and_quotes_lines_as_text) {
    const char *c = unit_c("kernel void f(float speed<>, out float r<>) {\n"
                           "    float energy = speed * speed; // */ ?\?/ \\ x\n"
                           "    r = energy + energy / 3;\n}",
                           TARGET_SCALAR, MATH_DEFAULT);
    ck_assert_int_eq(unit_count(c, "const float energy = speed * speed;"), 1);
    ck_assert_int_eq(unit_count(c, "/* 2: float energy = speed * speed; // * / ? ?/ \\ x */"), 1);
    ck_assert_int_gt(unit_count(c, "#line 2 \"test.sk\""), 0);
}
END_TEST

void printed_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, has_the_expected_shape, 0, (int)COUNT_OF(expectations));
    tcase_add_test(tests, strict_neither_fuses_nor_reorders);
    tcase_add_test(tests, keeps_names_and_quotes_lines_as_text);
}
