/* The entries that the scheduler makes for a GPU, and their shape. */
#include "unit.h"

#include <string.h>

typedef struct expectation {
    const char *source;
    const char *entry;
    const char *has; /* null if there is to be no such entry */
    const char *lacks;
} expectation;

#define MAP(type, body) "kernel void f(" type " a<>, " type " b<>, out " type " r<>) { " body " }"
#define GATHER(type, body)                                                                         \
    "kernel void f(" type " a[], " type " m[][], " type " s, int n, out " type " r<>) {"           \
    "int x = instance().x, y = instance().y; " body " }"
#define LOOP(type, body) GATHER(type, "for (int k = 0; k < n; k++) " body ";")
#define PRODUCT LOOP("float", "r += m[y][k] * m[k][x]")
#define ROW_SUM LOOP("float", "r += m[x][k] * a[k]")
#define PULL LOOP("float", "r += rsqrt(a[k] * x + s)")

static const expectation expectations[] = {
    /* Neighbours share wide accesses where rows are aligned, and fields do anywhere. */
    {MAP("float", "r = a + b;"), "aligned", "*(sk_f32x4 *)", "SK_SHARED"},
    {MAP("float", "r = a + b;"), "tiles", "int32_t at_x", "sk_f32x4"},
    {MAP("float4", "r = a + b;"), "general", "*(const sk_f32x4 *)", "int32_t at_x"},
    {MAP("uchar3", "r = a.zyx;"), "aligned", "*(sk_u8x4 *)", "sk_u8x2"},
    {GATHER("double", "r = m[x][y];"), "aligned", "*(const sk_f64x2 *)", "SK_SHARED"},
    {GATHER("float", "r = a[2 * x + n];"), "aligned", NULL, NULL},
    {LOOP("float", "r = r * s + a[x + k]"), "aligned", "*(const sk_f32x4 *)", "SK_SHARED"},
    {PRODUCT, "aligned", "*(const sk_f32x4 *)", "SK_SHARED"},
    /* Rows that are too short for a tile are taken several at a time. */
    {GATHER("float", "r = a[x] * s;"), "tiles_2", "at_y + 3", "sk_f32x4"},
    {MAP("float", "r = a + b;"), "tiles_2", NULL, NULL},
    /* Only a counter whose limit has the same origin is hidden from NVIDIA's compiler. */
    {GATHER("int", "for (int k = x; k < x + 3 && k > x - 6; k++) r += r * s + k;"), "general",
     "if (SK_HIDE(", "SK_SHARED"},
    {GATHER("int", "for (int k = a[x]; k < a[x + 1] && a[k] > s;) k += ++r;"), "general", "break",
     "SK_HIDE"},
    /* What a loop shares is staged, whatever the operator and the layout. */
    {PRODUCT, "blocks", "SK_BARRIER", "sk_fail"},
    {LOOP("int", "r = min(r, m[y][k] + m[k][x])"), "blocks", "*(sk_i32x4 *)", "sk_fail"},
    {LOOP("double", "r += abs(m[y][k] - m[x][k])"), "blocks", "*(sk_f64x2 *)", "sk_fail"},
    {PULL, "blocks", "sk_rsqrt_normal_f32", "sk_fail"},
    {PULL, "blocks_2", "rsqrt(", "sk_rsqrt_normal_f32"},
    {LOOP("float", "r += a[k] * m[k][x]"), "blocks", NULL, NULL},
    {LOOP("float", "r += sin(a[k] * x)"), "blocks", NULL, NULL},
    {LOOP("float", "{ r += a[k] * x; assert(r < s); }"), "blocks", NULL, NULL},
    /* Teams share accumulations, and keep only what other teams read too in the caches. */
    {ROW_SUM, "teams", "sk_load_once(m_data", "sk_load_once(a_data"},
    {LOOP("float", "r += m[k][x]"), "teams", "SK_TEAM_FOLD", "sk_load_once"},
    {LOOP("float", "r = r * s + m[x][k]"), "teams", NULL, NULL},
    /* Matrix units take a sum of products of doubles, and smaller blocks are filled by copies. */
    {LOOP("double", "r -= m[k][y] * m[x][k]"), "blocks", "sk_warp_product", "sk_start_copy"},
    {LOOP("double", "r = r * m[k][y] + m[x][k]"), "blocks", "SK_BARRIER", "sk_warp_product"},
    {PRODUCT, "blocks_2", "sk_start_copy", "sk_warp_product"},
    /* A window that a loop moves along x is staged, however the loop counts. */
    {LOOP("float", "r += a[k] * m[y][x + k]"), "windows", "sk_start_copy", "sk_warp_product"},
    {GATHER("int", "for (int k = x - n; k <= x + n; k++) r = max(r, m[y][k]);"), "windows",
     "distance += 4", "SK_TEAM_FOLD"},
    {LOOP("float", "r += m[y][x * k]"), "windows", NULL, NULL},
    {GATHER("float", "r = m[y][x - 1] + m[y][x + 1];"), "windows", NULL, NULL},
    /* Results that are streams are written by the entry itself. */
    {"reduce void f(float a<>, reduce float r<>) { r += a; }", "boxes", "r_data", "partials"},
    {"reduce void f(float a<>, reduce float r) { r += a; }", "boxes", NULL, NULL},
};

START_TEST(has_the_expected_shape) {
    const expectation *wanted = &expectations[_i];
    const char *code = unit_entry(unit_c(wanted->source, TARGET_CUDA, MATH_DEFAULT), wanted->entry);
    ck_assert_msg(!code == !wanted->has, "%s entry for %s", code ? "an" : "no", wanted->source);
    if (!code)
        return;
    ck_assert_msg(strstr(code, wanted->has), "no %s for %s", wanted->has, wanted->source);
    ck_assert_msg(!strstr(code, wanted->lacks), "%s for %s", wanted->lacks, wanted->source);
}
END_TEST

START_TEST(a_team_lies_along_what_is_contiguous) {
    ck_assert_int_eq(unit_count(unit_c(ROW_SUM, TARGET_CUDA, MATH_DEFAULT), "a row of threads"), 1);
    ck_assert_int_eq(unit_count(unit_c(PRODUCT, TARGET_CUDA, MATH_DEFAULT), "a column of threads"),
                     1);
}
END_TEST

START_TEST(a_root_stays_behind_its_test) {
    const char *code = unit_entry(
        unit_c(MAP("float", "if (a >= 0) r = sqrt(a);"), TARGET_CUDA, MATH_DEFAULT), "general");
    ck_assert_int_eq(unit_count(code, "sk_sqrt_f32"), 1);
    ck_assert_int_eq(unit_count(code, "if (0.0F <= a"), 1);
}
END_TEST

START_TEST(neighbouring_subscripts_share_a_clamp) {
    const char *source = LOOP("float", "{ int i = (int)(s * k * x); r += a[i] * a[i + 1]; }");
    const char *cuda = unit_c(source, TARGET_CUDA, MATH_STRICT);
    ck_assert_int_eq(unit_count(unit_entry(cuda, "general"), "sk_min_u32"), 2);
    ck_assert_int_eq(unit_count(unit_entry(cuda, "tiles"), "sk_min_u32"), 1 + 2);
}
END_TEST

START_TEST(strict_stages_but_does_not_reorder) {
    const char *cuda = unit_c(PRODUCT, TARGET_CUDA, MATH_STRICT);
    ck_assert_ptr_null(unit_entry(cuda, "teams"));
    ck_assert_ptr_nonnull(unit_entry(cuda, "blocks"));
    ck_assert_int_eq(unit_count(unit_entry(cuda, "blocks"), "sk_fma"), 0);
}
END_TEST

void entries_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, has_the_expected_shape, 0, (int)COUNT_OF(expectations));
    tcase_add_test(tests, a_team_lies_along_what_is_contiguous);
    tcase_add_test(tests, a_root_stays_behind_its_test);
    tcase_add_test(tests, neighbouring_subscripts_share_a_clamp);
    tcase_add_test(tests, strict_stages_but_does_not_reorder);
}
