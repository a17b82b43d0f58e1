/* Programs that are freed leave nothing behind. JIT_CYCLES says how many there are. */
#include "support.h"

#include <dirent.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WARM_UP = 20, CALL_EVERY = 10 };

/* What the allocator caches for a thread varies a little. */
enum { SLACK_BYTES = 64 << 10 };

typedef struct holdings {
    size_t heap;       /* 0 under ASan, whose own check for leaks takes its place */
    size_t code_bytes; /* mapped for execution */
    size_t files;
} holdings;

static holdings measure(void) {
    const struct mallinfo2 heap = mallinfo2();
    holdings now = {.heap = heap.uordblks + heap.hblkhd};
    FILE *maps = fopen("/proc/self/maps", "r");
    DIR *files = opendir("/proc/self/fd");
    ck_assert(maps && files);
    for (char line[1024]; fgets(line, sizeof line, maps);) {
        char *rest = NULL;
        const size_t start = strtoull(line, &rest, 16);
        const size_t end = strtoull(rest + 1, &rest, 16);
        now.code_bytes += rest[3] == 'x' ? end - start : 0;
    }
    while (readdir(files))
        now.files++;
    fclose(maps);
    closedir(files);
    return now;
}

/* No two programs are alike, so nothing that LLVM interns can hide. */
static bool cycle(int number) {
    char source[256];
    snprintf(source, sizeof source,
             "kernel void shift(int a<>, out int r<>) { r = a + STEP; }\n"
             "kernel void other_%d(out float r<>) { r = %d.5f; }",
             number, number);
    char options[32];
    snprintf(options, sizeof options, "-DSTEP=%d", number);
    sk_program *program = sk_compile(source, options);
    const bool right = program && (number % CALL_EVERY || shifts_by(program, number));
    sk_program_free(program);
    return right && !sk_compile("kernel void f(out int r<>) { r = q; }", NULL);
}

START_TEST(memory_does_not_grow) {
    const char *given = getenv("JIT_CYCLES");
    const long cycles = given ? strtol(given, NULL, 10) : 5 * CALL_EVERY;
    bool right = true;
    for (int i = 0; i < WARM_UP; i++)
        right &= cycle(i);
    const holdings before = measure();
    for (int i = 0; i < cycles; i++)
        right &= cycle(WARM_UP + i);
    const holdings after = measure();
    printf("%ld cycles: the heap went from %zu to %zu bytes\n", cycles, before.heap, after.heap);
    ck_assert(right);
    ck_assert_uint_le(after.heap, before.heap + SLACK_BYTES);
    ck_assert_uint_eq(after.code_bytes, before.code_bytes);
    ck_assert_uint_eq(after.files, before.files);
}
END_TEST

TCase *cycles_tests(void) {
    TCase *group = tcase_create("cycles");
    tcase_add_test(group, memory_does_not_grow);
    return group;
}
