/* The disk cache of compiled kernels. Each start is a child process that makes one call, and whose
 * exit status tells whether it compiled.
 *
 * With ON_MOCK the device is that of mock_cuda.c. Otherwise it is OpenCL's, behind
 * lesser_device.c. */
#include "support.h"

#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum outcome { FAILED = 1, COMPILED = 10, LOADED };

#ifdef ON_MOCK

#include "mock_cuda.h"
#include "mock_module.h"

#define TARGET "cuda"
#define CHANGE_COUNT 5

static bool has_compiled(void) {
    return mock.compile_count > 0;
}

static void change_something(int change) {
    mock.driver_version += change == 1 ? 10 : 0;
    mock.compiler_minor += change == 2;
    mock.architecture += change == 3;
    increment_source = change == 4 ? "any test" : increment_source;
    if (change == 5) {
        sk_use_device(1);
    }
}

#else

#include "cached.sk.h"

#define TARGET "opencl"
#define CHANGE_COUNT 2

static bool has_compiled(void) {
    return getenv("LESSER_COMPILED") != NULL;
}

/* The first changes the build's options. */
static void change_something(int change) {
    if (change > 0) {
        setenv(change == 1 ? "LESSER_LACKS" : "LESSER_NAME", change == 1 ? "division" : "x", true);
    }
}

#endif

static char folder[] = "/tmp/streamrt-cache-XXXXXX";

static const char *in_folder(const char *name) {
    char *const path = support_memory(sizeof folder + strlen(name) + 1);
    sprintf(path, "%s/%s", folder, name);
    return path;
}

static void make_folder(void) {
    ck_assert_ptr_nonnull(mkdtemp(folder));
    setenv("SK_CACHE_DIR", in_folder("a/b"), true);
}

static int remove_file(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_file, 8, FTW_DEPTH | FTW_PHYS);
}

static pid_t spawn(int change) {
    const pid_t child = fork();
    if (child == 0) {
        int data[] = {4, 5, 6};
        change_something(change);
        const bool is_right = sk_use_target(TARGET) == SK_OK &&
                              increment(sk_stream_wrap(SK_INT, sk_shape1(3), data)) == SK_OK &&
                              data[0] == 5 && data[2] == 7;
        _exit(!is_right ? FAILED : has_compiled() ? COMPILED : LOADED);
    }
    return child;
}

static int await(pid_t child) {
    int status = 0;
    return waitpid(child, &status, 0) == child && WIFEXITED(status) ? WEXITSTATUS(status) : FAILED;
}

#define EXPECT_START(change, outcome) ck_assert_int_eq(await(spawn(change)), outcome)

/* Gives the number of matches, and the path of the first. */
static size_t find_files(const char *pattern, const char **first) {
    glob_t found = {0};
    glob(in_folder(pattern), 0, NULL, &found);
    const size_t count = found.gl_pathc;
    if (count > 0 && first != NULL) {
        *first = in_folder(found.gl_pathv[0] + sizeof folder);
    }
    globfree(&found);
    return count;
}

START_TEST(eight_cold_starts_leave_one_sound_entry) {
    pid_t children[8];
    for (int index = 0; index < COUNT_OF(children); index++) {
        children[index] = spawn(0);
    }
    for (int index = 0; index < COUNT_OF(children); index++) {
        ck_assert_int_ne(await(children[index]), FAILED);
    }
    ck_assert_uint_eq(find_files("a/b/*", NULL), 1);
    EXPECT_START(0, LOADED);
}
END_TEST

START_TEST(a_change_of_anything_is_a_miss) {
    for (int change = 0; change <= CHANGE_COUNT; change++) {
        EXPECT_START(change, COMPILED);
    }
    EXPECT_START(0, LOADED);
    EXPECT_START(CHANGE_COUNT, LOADED);
}
END_TEST

static void damage(const char *path, int way) {
    struct stat status;
    ck_assert_int_eq(stat(path, &status), 0);
    if (way < 2) {
        ck_assert_int_eq(truncate(path, way * status.st_size / 2), 0);
    } else if (way == 2) {
        FILE *const file = fopen(path, "r+");
        ck_assert(file && fseek(file, 36, SEEK_SET) == 0 && fputs("damage", file) >= 0);
        fclose(file);
    } else {
        ck_assert_int_eq(chmod(path, S_IRUSR | S_IWUSR | S_IWOTH), 0);
    }
}

START_TEST(a_damaged_entry_is_replaced) {
    const char *path = "";
    EXPECT_START(0, COMPILED);
    ck_assert_uint_eq(find_files("a/b/*", &path), 1);
    for (int way = 0; way < 4; way++) {
        damage(path, way);
        EXPECT_START(0, COMPILED);
    }
    EXPECT_START(0, LOADED);
}
END_TEST

/* As if two keys had one hash. */
START_TEST(an_entry_under_another_name_is_a_miss) {
    const char *own = "";
    const char *other = "";
    EXPECT_START(0, COMPILED);
    find_files("a/b/*", &own);
    setenv("SK_CACHE_DIR", in_folder("c"), true);
    EXPECT_START(1, COMPILED);
    find_files("c/*", &other);
    ck_assert_int_eq(rename(own, other), 0);
    EXPECT_START(1, COMPILED);
}
END_TEST

/* Not even root can make a folder in a file. */
START_TEST(a_call_needs_no_folder) {
    fclose(fopen(in_folder("a"), "w"));
    EXPECT_START(0, COMPILED);
    setenv("SK_CACHE_DIR", "", true);
    EXPECT_START(0, COMPILED);
    unsetenv("SK_CACHE_DIR");
    unsetenv("XDG_CACHE_HOME");
    unsetenv("HOME");
    setenv("POCL_CACHE_DIR", in_folder("pocl"), true);
    EXPECT_START(0, COMPILED);
}
END_TEST

#ifdef ON_MOCK

START_TEST(the_folder_is_among_the_users_caches) {
    unsetenv("SK_CACHE_DIR");
    setenv("HOME", folder, true);
    setenv("XDG_CACHE_HOME", _i ? in_folder("a b") : "relative", true);
    EXPECT_START(0, COMPILED);
    ck_assert_uint_eq(find_files(_i ? "a b/streamcc/*" : ".cache/streamcc/*", NULL), 1);
}
END_TEST

START_TEST(the_oldest_entries_go_and_other_files_stay) {
    setenv("SK_CACHE_DIR", folder, true);
    for (int index = 0; index < 4; index++) {
        char name[32];
        sprintf(name, index == 0 ? "notes%d.kernels" : "%016d.kernels", index);
        const char *const path = in_folder(name);
        fclose(fopen(path, "w"));
        ck_assert_int_eq(truncate(path, 100 << 20), 0);
        const struct timespec times[] = {{.tv_sec = index}, {.tv_sec = index}};
        ck_assert_int_eq(utimensat(AT_FDCWD, path, times, 0), 0);
    }
    EXPECT_START(0, COMPILED);
    ck_assert(find_files("*", NULL) == 4 && find_files("0000000000000001*", NULL) == 0);
    EXPECT_START(0, LOADED);
}
END_TEST

#endif

int main(void) {
    TCase *const tests = tcase_create("cache");
#ifdef ON_MOCK
    tcase_add_loop_test(tests, the_folder_is_among_the_users_caches, 0, 2);
    tcase_add_test(tests, the_oldest_entries_go_and_other_files_stay);
#else
    support_require_layer();
#endif
    tcase_add_checked_fixture(tests, make_folder, remove_folder);
    tcase_add_test(tests, eight_cold_starts_leave_one_sound_entry);
    tcase_add_test(tests, a_change_of_anything_is_a_miss);
    tcase_add_test(tests, a_damaged_entry_is_replaced);
    tcase_add_test(tests, an_entry_under_another_name_is_a_miss);
    tcase_add_test(tests, a_call_needs_no_folder);
    return support_run("cache", tests, CK_FORK);
}
