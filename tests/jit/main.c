/* jit_api runs the tests for the CPU, and `jit_api DEVICE` those for opencl or cuda. */
#include "support.h"

#include <run_suite.h>
#include <stdio.h>
#include <stdlib.h>

enum { SKIPPED = 77, COUNT = 100 };

const char shift_source[] = "kernel void shift(int a<>, out int r<>) { r = a + STEP; }";

sk_program *compile_shift(int step, const char *more_options) {
    char options[256];
    snprintf(options, sizeof options, "-D STEP=%d %s", step, more_options);
    return sk_compile(shift_source, options);
}

bool shifts_by(sk_program *program, int step) {
    int32_t from[COUNT];
    int32_t to[COUNT] = {0};
    for (int i = 0; i < COUNT; i++)
        from[i] = 3 * i;
    sk_stream *a = sk_stream_wrap(SK_INT, sk_shape1(COUNT), from);
    sk_stream *r = sk_stream_wrap(SK_INT, sk_shape1(COUNT), to);
    bool right = sk_call(program, "shift", (void *[]){a, r}, 2) == SK_OK;
    for (int i = 0; i < COUNT; i++)
        right &= to[i] == 3 * i + step;
    sk_stream_free(a);
    sk_stream_free(r);
    return right;
}

static void ignore_error(sk_status status, const char *message, void *context) {
    (void)status, (void)message, (void)context;
}

int main(int count, char **arguments) {
    sk_set_error_handler(ignore_error, NULL);
    if (count > 1 && sk_use_target(arguments[1]) != SK_OK) {
        printf("skipped: %s\n", sk_last_error());
        return SKIPPED;
    }
    Suite *suite = suite_create("jit");
    TCase *(*const groups[])(void) = {calls_tests, mistakes_tests, process_tests, cycles_tests};
    for (size_t i = 0; count == 1 && i < sizeof groups / sizeof *groups; i++)
        suite_add_tcase(suite, groups[i]());
    /* A child of fork cannot use the device that its parent opened. */
    if (count > 1)
        suite_add_tcase(suite, device_tests());
    return run_suite(suite, count > 1 ? CK_NOFORK : CK_FORK_GETENV);
}
