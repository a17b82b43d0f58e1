/* SK_PROFILE's report on one target. The program runs itself again to get one.
 * usage: runtime_profile TARGET */
#include "support.h"

#include "kernels.sk.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COUNT = 250000, REPORT_CAPACITY = 4096 };
enum { CALLS, RUN, TRANSFER, SETUP, STREAMS, UPLOADED, DOWNLOADED, COLUMN_COUNT };

static char *target;

static int make_calls(void) {
    static int data[COUNT];
    sk_stream *const wrapped = sk_stream_wrap(SK_INT, sk_shape1(COUNT), data);
    sk_stream *const owned = sk_stream_new(SK_INT, sk_shape1(COUNT));
    bool failed = sk_use_target(target) || sk_stream_upload(owned, data);
    for (int round = 0; round < 3; round++) {
        failed = failed || add(wrapped, owned, wrapped) || bump(1, owned);
    }
    return sk_stream_free(wrapped) || sk_stream_free(owned) || failed;
}

static const char *capture_report(const char *setting) {
    FILE *const file = tmpfile();
    ck_assert_ptr_nonnull(file);
    const pid_t child = fork();
    if (child == 0) {
        setenv("SK_PROFILE", setting, true);
        dup2(fileno(file), STDERR_FILENO);
        execv("/proc/self/exe", (char *[]){"runtime_profile", target, "calls", NULL});
        _exit(EXIT_FAILURE);
    }
    int status = -1;
    char *const report = support_memory(REPORT_CAPACITY);
    ck_assert(waitpid(child, &status, 0) == child && status == 0);
    ck_assert(pread(fileno(file), report, REPORT_CAPACITY - 1, 0) >= 0);
    fclose(file);
    return report;
}

static void expect_row(const char *report, const char *start, double calls, double streams,
                       double uploaded, double downloaded) {
    char *cursor = strstr(report, start);
    ck_assert_msg(cursor != NULL, "no row '%s' in: %s", start, report);
    cursor += strlen("streamrt profile     target ");
    double row[COLUMN_COUNT];
    for (int column = 0; column < COLUMN_COUNT; column++) {
        row[column] = strtod(cursor + 1, &cursor);
    }
    const bool moves = strcmp(target, "opencl") == 0 || strcmp(target, "cuda") == 0;
    ck_assert_msg(row[CALLS] == calls && row[STREAMS] == streams &&
                      row[UPLOADED] == moves * uploaded && row[DOWNLOADED] == moves * downloaded &&
                      (row[TRANSFER] > 0) == (moves && uploaded > 0),
                  "the row '%s' is wrong in: %s", start, report);
}

START_TEST(the_report_counts_calls_and_bytes) {
    const char *const report = capture_report("1");
    expect_row(report, "\nadd ", 3, 9, 3, 3);
    expect_row(report, "\nbump ", 3, 3, 0, 0);
    expect_row(report, "\nsk_stream_upload ", 1, 1, 1, 0);
    ck_assert_ptr_nonnull(strstr(report, target));
}
END_TEST

START_TEST(there_is_no_report_unasked) {
    ck_assert_ptr_null(strstr(capture_report("0"), "profile"));
}
END_TEST

int main(int argc, char **argv) {
    target = argc > 1 ? argv[1] : "scalar";
    if (argc > 2) {
        return make_calls();
    }
    support_require_target(target);
    TCase *const tests = tcase_create("profile");
    tcase_add_test(tests, the_report_counts_calls_and_bytes);
    tcase_add_test(tests, there_is_no_report_unasked);
    return support_run("profile", tests, CK_FORK);
}
