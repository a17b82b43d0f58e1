/* The shape of the IR after the passes that all targets share. */
#include "unit.h"

#include <string.h>

typedef struct expectation {
    const char *source;
    const char *section;
    const char *word;
    int count;
} expectation;

#define STENCIL                                                                                    \
    "kernel void f(float a[][] : clamp, out float r<>) { int2 p = instance().xy;"                  \
    "for (int i = -1; i <= 1; i++) r += a[p.y][p.x + i]; }"
#define SPARSE                                                                                     \
    "kernel void f(int start[], int at[], float x[], out float r<>) { int i = instance().x;"       \
    "for (int k = start[i]; k < start[i + 1]; k++) r += x[at[k]]; }"
#define BY_HAND                                                                                    \
    "kernel void f(float a[], out float r<>) { int x = instance().x, n = extent(a).x;"             \
    "if (x > 0) r = a[max(x - 2, 0)] + a[(x + 1) % n] + a[(x - 1 + n) % n]; }"
#define RING                                                                                       \
    "kernel void f(float a[] : wrap, float s<>, out float r<>) {"                                  \
    "for (int i = 0; i < extent(a).x; i++) r += a[i] * (s - a[i + 1]); }"
#define ASSERTING                                                                                  \
    "kernel void f(int n, float a<>, out float r<>) { assert(n > 0); assert(a > 0); r = a; }"

static const expectation expectations[] = {
    /* Folding, value numbering and dead code. */
    {"kernel void f(int a<>, out int r<>) { r = a * (2 + 3 - 4) + 0; }", "general", " = ", 1},
    {"kernel void f(float a<>, out float r<>) { r = (a + 1) * (a + 1); }", "general", "add", 1},
    {"kernel void f(float a<>, out float r<>) { float b = exp(a); r = a; }", "general", "call", 0},
    {"kernel void f(float a<>, out float r<>) { r = a + 0; }", "general", "add", 1}, /* -0 + 0 */
    /* Hoisting: the product stands in the body, not in the loop. */
    {"kernel void f(int n, float a<>, out float r<>) { for (int i = 0; i < n; i++) { float b = a * "
     "a; r += b; } }",
     "general", "\n  %b.", 1},
    /* Branches and loops. */
    {"kernel void f(float a<>, out float r<>) { if (a > 0) r = 1; else r = a; }", "general", " if ",
     0},
    {"kernel void f(float a<>, out float r<>) { if (a > 0) r = exp(a); }", "general", " if ", 1},
    {"kernel void f(int n, out int r<>) { int i = 0; while (i <= n) { r ^= i; i += 2; } }",
     "general", " for ", 1},
    /* This counter may wrap and go on, which a FOR's may not. */
    {"kernel void f(int n, out int r<>) { for (int i = 0; i < n; i += 3) r ^= i; }", "general",
     " for ", 0},
    {"kernel void f(int a<>, out int r<>) { int t[3]; for (int i = 0; i < 3; i++) "
     "for (int j = i; j < 3; j++) t[j] += a; r = t[2]; }",
     "general", "local", 0},
    {"kernel void f(int n, out int r<>) { for (int i = n; i >= 0; i--) r ^= i; }", "general",
     " for ", 1},
    {"kernel void f(float a[], out float r<>) { for (uint i = 0; i < 3; i++) r += a[i]; }",
     "general", "read", 3},
    {"kernel void f(float n, float a[], out float r<>) { for (float k = 0; k < n; k += 1) r += "
     "a[k]; }",
     "interior", "subscript", 0},
    {"kernel void f(int n, float a[], out float r<>) { int p = instance().x; for (int k = 0; k < "
     "n; k++) { r += a[p]; p += n; } }",
     "interior", "subscript", 0},
    {"kernel void f(int n, int a[], out int r<>) { while (r < n && a[r] != 0 && a[r] < 9) r++; }",
     "interior", "subscript", 0},
    /* The second test is made once more after the counter has run out. */
    {"kernel void f(int n, int a[], out int r<>) { while (a[r] != 0 && r < n) r++; }", "general",
     " for ", 0},
    {STENCIL, "general", "read", 3},
    /* The interior, and the checks that remain. */
    {STENCIL, "general", "boundary", 4},
    {STENCIL, "interior", "boundary", 0},
    {SPARSE, "general", "subscript", 3},
    {SPARSE, "interior", "subscript", 1},
    {SPARSE, "interior", "fail", 1},
    {BY_HAND, "interior", "rem", 0},
    {BY_HAND, "interior", "max", 0},
    {BY_HAND, "interior", " if ", 0},
    {BY_HAND, "interior", "subscript", 0},
    {"kernel void f(float a[], out float r<>) { int x = instance().x; r = a[x - x / 2]; }",
     "interior", "subscript", 1},
    {RING, "interior", "boundary", 0},
    {RING, "interior", "min", 2},
    {ASSERTING, "check", "fail", 1},
    {ASSERTING, "general", "assert", 1},
    /* Integers. */
    {"kernel void f(float a[], out float r<>) { r = a[indexof(r).x + 1]; }", "general", "indexof",
     0},
    {"kernel void f(uchar a<>, out uchar r<>) { uchar b = a / 2; r = b + 200; }", "general", "and",
     0},
};

START_TEST(has_the_expected_shape) {
    const expectation *wanted = &expectations[_i];
    const char *ir = unit_ir(wanted->source, wanted->section);
    ck_assert_msg(*ir && unit_count(ir, wanted->word) == wanted->count,
                  "not %d of '%s' in:\n%.2000s", wanted->count, wanted->word, ir);
}
END_TEST

void optimised_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, has_the_expected_shape, 0, (int)COUNT_OF(expectations));
}
