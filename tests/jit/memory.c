/* Fails each allocation of the library's own code in turn. The call must say so and leave nothing
 * behind, which LeakSanitizer checks for memory. With an argument, the source is a larger one. */
#include "../runtime/allocations.h"

#include <dirent.h>
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <streamjit.h>
#include <sys/wait.h>

enum { COUNT = 100 };

static const char small[] = "kernel void shift(int a<>, out int r<>) { r = a + STEP; }";

static const char large[] =
    "kernel void add(int a[] : clamp, out int r<>) { r = a[instance().x] + (int)exp(0.0f * r); }\n"
    "reduce void total(int a<>, reduce int sum) { sum += a; }\n"
    "pipeline void shift(int a<>, out int r<>) {\n"
    "    int between<shape(a)>;\n"
    "    int sum;\n"
    "    add(a, between);\n"
    "    total(between, sum);\n"
    "    if (sum > 0) add(between, r);\n"
    "}";

static void require(bool holds, const char *fault) {
    if (holds)
        return;
    fprintf(stderr, "with allocation %d failing, %s: %s\n", failing_allocation, fault,
            sk_last_error());
    abort();
}

static void note_error(sk_status status, const char *message, void *latest) {
    (void)message;
    *(sk_status *)latest = status;
}

static int count_files(void) {
    DIR *files = opendir("/proc/self/fd");
    int count = 0;
    while (files && readdir(files))
        count++;
    if (files)
        closedir(files);
    return count;
}

static void call(sk_program *program, const char *target, sk_stream *a, sk_stream *r) {
    int32_t results[COUNT] = {0};
    sk_use_target(target);
    sk_stream_upload(r, results);
    const sk_status status = sk_call(program, "shift", (void *[]){a, r}, 2);
    require(sk_stream_download(r, results) == SK_OK, "the output is lost");
    for (int i = 0; i < COUNT && status == SK_OK; i++)
        require(results[i] == i + 2, "a result is wrong");
}

/* The second target has the program planned again. */
static void use(const char *source, const char *options, sk_stream *a, sk_stream *r) {
    sk_use_target("cpu");
    sk_program *program = sk_compile(source, options);
    if (program) {
        call(program, "cpu", a, r);
        call(program, "scalar", a, r);
    }
    sk_program_free(program);
}

static void fail_each(const char *source, const char *options, sk_stream *a, sk_stream *r) {
    sk_status latest = SK_OK;
    sk_set_error_handler(note_error, &latest);
    use(source, options, a, r);
    require(latest == SK_OK, "it fails with memory too");
    const int files = count_files();
    int failures = 0;
    for (failing_allocation = 0; allocation_count >= failing_allocation; failing_allocation++) {
        allocation_count = 0;
        latest = SK_OK;
        use(source, options, a, r);
        require(latest == SK_OK || latest == SK_ERROR_MEMORY, "the status is another");
        require(count_files() == files, "a file stays open");
        require(waitpid(-1, NULL, WNOHANG) < 0 && errno == ECHILD, "a process is left");
        failures += latest != SK_OK;
    }
    printf("%d of %d failed allocations gave a status\n", failures, failing_allocation);
    require(failures > 0, "none was reported");
    failing_allocation = -1;
    sk_set_error_handler(NULL, NULL);
}

int main(int count, char **arguments) {
    (void)arguments;
    int32_t from[COUNT];
    int32_t to[COUNT];
    for (int i = 0; i < COUNT; i++)
        from[i] = i;
    sk_stream *a = sk_stream_wrap(SK_INT, sk_shape1(COUNT), from);
    sk_stream *r = sk_stream_wrap(SK_INT, sk_shape1(COUNT), to);
    fail_each(count > 1 ? large : small, "-target=cpu,scalar -D STEP=2", a, r);
    if (count > 1)
        fail_each(small, "-target=cpu,scalar -D STEP=2 -eager", a, r);
    sk_stream_free(a);
    sk_stream_free(r);
    return EXIT_SUCCESS;
}
