/* Compiles each file in cases/, and compares the diagnostics with the comments in it.
 *
 * `// ^ error: TEXT` expects a message that starts so, in the nearest line of code above and at the
 * caret's column; `//<` stands for column 1. Every message must be expected, notes too. */
#include "support.h"

static const char pattern[] = "tests/diagnostics/cases/*.[sb][kr]";

typedef struct expectations {
    const char **items;
    uint32_t count;
} expectations;

static const char *next_line(const char *line) {
    return strchr(line, '\n') + 1;
}

static const char *line_alone(const char *line) {
    return arena_string(&test_memory, line, strcspn(line, "\n"));
}

static void read_expectations(expectations *all, const char *path) {
    uint32_t number = 1;
    uint32_t code_line = 0;
    for (const char *line = read_file(path); *line; line = next_line(line), number++) {
        const char *mark = strncmp(line, "//", 2) == 0 ? line + 2 + strspn(line + 2, " ") : "";
        if (*mark != '^' && *mark != '<')
            code_line = number;
        else
            ARENA_PUSH(&test_memory, all->items, all->count,
                       FORMAT("%s:%u:%d: %s", path, code_line,
                              *mark == '<' ? 1 : (int)(mark - line + 1), line_alone(mark + 2)));
    }
}

static bool is_expected(const expectations *all, const char *message) {
    for (uint32_t i = 0; i < all->count; i++)
        if (strncmp(message, all->items[i], strlen(all->items[i])) == 0)
            return true;
    return false;
}

static void check_case(const char *path) {
    const outcome result = compile_with(&(front_options){.path = path});
    expectations all = {0};
    read_expectations(&all, path);
    for (const char *line = result.included; *line; line = next_line(line))
        read_expectations(&all, line_alone(line));
    ck_assert_uint_gt(all.count, 0);

    bool expects_error = false;
    for (uint32_t i = 0; i < all.count; i++) {
        ASSERT_CONTAINS(result.messages, all.items[i]);
        expects_error = expects_error || strstr(all.items[i], ": error: ");
    }
    for (const char *line = result.messages; *line; line = next_line(line))
        if (strncmp(line, "tests/", strlen("tests/")) == 0)
            ck_assert_msg(is_expected(&all, line), "unexpected: %s", line_alone(line));
    ck_assert_msg(result.compiled != expects_error, "wrong status for %s", path);
}

START_TEST(cases_get_their_diagnostics) {
    glob_t files;
    ck_assert_int_eq(glob(pattern, 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++)
        check_case(files.gl_pathv[i]);
    globfree(&files);
}

TCase *case_tests(void) {
    TCase *group = tcase_create("cases");
    tcase_add_test(group, cases_get_their_diagnostics);
    return group;
}
