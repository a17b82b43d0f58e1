/* The generator's kernels compile, and the shrinker finds the little that makes one "fail". */
#include "generate.h"
#include "lower/front.h"
#include "shrink.h"

#include <check.h>
#include <run_suite.h>
#include <string.h>

static const char *kernels(arena *owner, uint64_t first, uint64_t count, bool exact) {
    text source = {.owner = owner};
    text_put(&source, random_prologue);
    for (uint64_t seed = first; seed < first + count; seed++)
        random_kernel(&source, seed, exact);
    return text_string(&source);
}

/* Gives the number of kernels, which is 0 after an error. */
static uint32_t compile(const char *source, text *messages) {
    front_result front = {0};
    front_compile(&(front_options){"random.sk", .source = source}, messages, &front);
    const uint32_t count = front.module.kernel_count;
    front_release(&front);
    return count;
}

START_TEST(kernels_are_well_typed_and_repeat) {
    arena memory = {0};
    text messages = {.owner = &memory};
    const char *source = kernels(&memory, 100 * (uint64_t)_i, 100, _i % 4 == 3);
    const uint32_t count = compile(source, &messages);
    ck_assert_msg(count >= 100, "%.1000s", count ? "" : strstr(text_string(&messages), "error"));
    ck_assert(strcmp(source, kernels(&memory, 100 * (uint64_t)_i, 100, _i % 4 == 3)) == 0);
    arena_release(&memory);
}
END_TEST

static bool has_mulhi(const char *source, void *state) {
    return strstr(source, "mulhi(") && compile(source, &(text){.owner = state}) > 0;
}

START_TEST(shrinking_leaves_a_few_lines) {
    arena memory = {0};
    const char *source = "";
    for (uint64_t first = 0; first < 1000 && !strstr(source, "mulhi("); first += 20)
        source = kernels(&memory, first, 20, false);
    ck_assert(has_mulhi(source, &memory));
    const char *small = shrink(&memory, source, has_mulhi, &memory);
    ck_assert(has_mulhi(small, &memory));
    ck_assert_msg(strlen(small) < strlen(random_prologue) + 250, "%.3000s", small);
    arena_release(&memory);
}
END_TEST

int main(void) {
    Suite *suite = suite_create("generate");
    TCase *tests = tcase_create("generate");
    tcase_add_loop_test(tests, kernels_are_well_typed_and_repeat, 0, 12);
    tcase_add_test(tests, shrinking_leaves_a_few_lines);
    suite_add_tcase(suite, tests);
    return run_suite(suite, CK_FORK_GETENV);
}
