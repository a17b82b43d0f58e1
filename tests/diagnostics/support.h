/* What the tests of the front end share. Each test runs in a process of its own, in the root of
 * the source tree. */
#ifndef TESTS_DIAGNOSTICS_SUPPORT_H
#define TESTS_DIAGNOSTICS_SUPPORT_H

#include "lower/front.h"

#include <check.h>
#include <glob.h>
#include <string.h>

typedef struct outcome {
    bool compiled;
    const char *messages;
    const char *ast;
    const char *ir;       /* of the kernels, with their structs and printf formats */
    const char *included; /* one path a line */
    uint32_t function_count;
} outcome;

/* Lasts until the test ends. */
extern arena test_memory;

/* These also check that the IR verifies, and that a failure, and only that, has an error. */
outcome compile_with(const front_options *options);
outcome compile_text(const char *source);

const char *read_file(const char *path);
const char *repeated(const char *piece, uint32_t count);
uint32_t occurrences(const char *within, const char *piece);

#define FORMAT(...) arena_format(&test_memory, __VA_ARGS__)

#define ASSERT_CONTAINS(within, piece)                                                             \
    ck_assert_msg(strstr(within, piece), "no \"%s\" in:\n%.1500s", piece, within)

TCase *case_tests(void);
TCase *limit_tests(void);
TCase *lowering_tests(void);
TCase *mutation_tests(void);
TCase *source_tests(void);

#endif
