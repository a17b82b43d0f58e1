/* Programs on the device that the process has picked, whose calls may outlast them. */
#include "support.h"

#include <string.h>

enum { COUNT = 1000 };

static const char options[] = "-target=cpu,opencl,cuda";

static const char source[] = "kernel void pick(int at<>, int table[], out int r<>) {\n"
                             "    r = table[at] + 1;\n"
                             "}\n";

static sk_stream *filled(int32_t value) {
    sk_stream *stream = sk_stream_new(SK_INT, sk_shape1(COUNT));
    ck_assert_int_eq(sk_stream_fill(stream, &value), SK_OK);
    return stream;
}

/* Queues a call, and frees the program at once. Gives the status of reading the results. */
static sk_status pick_and_free(int32_t index, int32_t *results) {
    sk_stream *streams[] = {filled(index), filled(41), filled(0)};
    sk_program *program = sk_compile(source, options);
    sk_status status = sk_call(program, "pick", (void *[]){streams[0], streams[1], streams[2]}, 3);
    sk_program_free(program);
    status = status == SK_OK ? sk_stream_download(streams[2], results) : status;
    for (size_t i = 0; i < 3; i++)
        ck_assert_int_eq(sk_stream_free(streams[i]), SK_OK);
    return status;
}

START_TEST(results_and_faults_outlast_their_program) {
    int32_t results[COUNT] = {0};
    ck_assert_int_eq(pick_and_free(COUNT, results), SK_ERROR_RANGE);
    ASSERT_HAS(sk_last_error(), "source:2: index 1000 is out of range for 'table'");
    ck_assert_int_eq(pick_and_free(COUNT - 1, results), SK_OK);
    ck_assert(results[0] == 42 && results[COUNT - 1] == 42);
}
END_TEST

START_TEST(a_new_program_gets_no_code_of_a_freed_one) {
    for (int step = 1; step <= 2; step++) {
        sk_program *program = compile_shift(step, options);
        ck_assert(shifts_by(program, step));
        sk_program_free(program);
    }
}
END_TEST

TCase *device_tests(void) {
    TCase *group = tcase_create("device");
    tcase_add_test(group, results_and_faults_outlast_their_program);
    tcase_add_test(group, a_new_program_gets_no_code_of_a_freed_one);
    return group;
}
