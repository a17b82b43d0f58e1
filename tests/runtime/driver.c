/* What the runtime asks of CUDA, and what it does when CUDA fails, against mock_cuda.c. Each test
 * runs in a fresh process. */
#include "mock_cuda.h"
#include "mock_module.h"
#include "support.h"

#include <dlfcn.h>
#include <stdlib.h>

enum { COUNT = 1000, LARGE = 5000000 };
enum { NO_DEVICE = 100, UNSUPPORTED_PTX = 222, OUT_OF_RESOURCES = 701, LAUNCH_FAILED = 719 };

static void fail_in(const char *function, int error, int successes) {
    mock.failing = function;
    mock.error = error;
    mock.successes = successes;
}

static void expect_ramp(const int *values, int count, int start) {
    for (int index = 0; index < count; index++) {
        EXPECT_QUIETLY(values[index] == start + index);
    }
}

static sk_stream *ramp_on_cuda(size_t count) {
    EXPECT_OK(sk_use_target("cuda"));
    return support_new_ramp(sk_shape1(count));
}

/* ---- Faults ---- */

/* The CPU takes over unless CUDA was asked for. */
static void expect_no_cuda(const char *reason) {
    sk_stream *const row = support_new_ramp(sk_shape1(COUNT));
    EXPECT_ERROR(sk_use_target("cuda"), SK_ERROR_TARGET, reason);
    ck_assert_ptr_null(sk_stream_device_ptr(row));
    EXPECT_MESSAGE(reason);
    EXPECT_ERROR(sk_use_cuda_stream(NULL), SK_ERROR_TARGET, reason);
    EXPECT_OK(increment(row));
    ck_assert_str_eq(sk_target(), "scalar");
    expect_ramp(support_download(row), COUNT, 1);
}

START_TEST(a_driver_that_does_not_start_is_named) {
    fail_in(_i ? "cuDevicePrimaryCtxRetain" : "cuInit", NO_DEVICE, 0);
    expect_no_cuda(_i ? "cuDevicePrimaryCtxRetain failed" : "cuInit failed: a mock failure");
}
END_TEST

START_TEST(a_driver_older_than_nvrtc_is_named) {
    mock.driver_version = 41040;
    expect_no_cuda("the driver, for CUDA 41.4, is older than NVRTC 42");
    ck_assert_int_eq(mock.context_count, 0);
}
END_TEST

START_TEST(a_device_older_than_nvrtc_is_named) {
    mock.compiler_architecture = 20;
    expect_no_cuda("found no libnvrtc for sm_10");
}
END_TEST

START_TEST(the_built_ins_beside_nvrtc_are_loaded_for_it) {
    ck_assert_ptr_null(dlopen("libnvrtc-builtins.so.42.0", RTLD_LAZY | RTLD_NOLOAD));
    EXPECT_OK(sk_use_target("cuda"));
    ck_assert_ptr_nonnull(dlopen("libnvrtc-builtins.so.42.0", RTLD_LAZY | RTLD_NOLOAD));
}
END_TEST

static const struct {
    const char *function;
    int error;
    sk_status status;
    const char *text;
} failures[] = {
    {"nvrtcCompileProgram", 6, SK_ERROR_DEVICE,
     "cannot compile mock.sk (a mock failure): the mock's log"},
    {"cuModuleLoadData", UNSUPPORTED_PTX, SK_ERROR_DEVICE, "the driver is older than NVRTC"},
    {"cuMemAlloc_v2", 2, SK_ERROR_MEMORY, "bytes of memory on first mock"},
    {"cuMemcpyHtoDAsync_v2", LAUNCH_FAILED, SK_ERROR_DEVICE, "cuMemcpyHtoDAsync_v2 failed"},
    {"cuLaunchKernel", OUT_OF_RESOURCES, SK_ERROR_DEVICE,
     "cuLaunchKernel failed: a mock failure (CUDA error 701)"}};

/* On an owned stream, on a wrapped one, and on one that goes in chunks. */
START_TEST(a_failed_call_leaves_its_stream_and_can_be_repeated) {
    const int count = _i % 3 == 2 ? LARGE : COUNT;
    const sk_shape shape = sk_shape1((size_t)count);
    sk_stream *const row = _i % 3 == 0 ? support_new_ramp(shape)
                                       : support_wrap(SK_INT, shape, support_ramp((size_t)count));
    fail_in(failures[_i / 3].function, failures[_i / 3].error, 0);
    EXPECT_ERROR(increment(row), failures[_i / 3].status, failures[_i / 3].text);
    mock.failing = NULL;
    expect_ramp(support_download(row), count, 0);
    EXPECT_OK(increment(row));
    expect_ramp(support_download(row), count, 1);
}
END_TEST

START_TEST(a_kernel_that_crashes_fails_the_wait_and_spares_wrapped_memory) {
    const int count = _i ? LARGE : COUNT;
    int *const data = support_ramp((size_t)count);
    sk_stream *const queued = ramp_on_cuda(COUNT);
    EXPECT_OK(increment(queued));
    fail_in("cuStreamSynchronize", LAUNCH_FAILED, 0);
    EXPECT_ERROR(sk_sync(), SK_ERROR_DEVICE, "(CUDA error 719)");
    fail_in(_i ? "cuEventSynchronize" : "cuStreamSynchronize", LAUNCH_FAILED, 0);
    EXPECT_ERROR(increment(support_wrap(SK_INT, sk_shape1((size_t)count), data)), SK_ERROR_DEVICE,
                 "(CUDA error 719)");
    expect_ramp(data, count, 0);
    mock.failing = NULL;
}
END_TEST

START_TEST(only_the_entry_that_runs_is_compiled) {
    increment_source = "first\n// entry increment_2\nunwanted\n// end of entry\nshared\n"
                       "// entry increment\nown\n// end of entry\n// entry x\ny\n// end of entry\n";
    EXPECT_OK(increment(ramp_on_cuda(1)));
    ck_assert_str_eq(mock.source, "first\nshared\n// entry increment\nown\n");
}
END_TEST

/* ---- Memory ---- */

START_TEST(buffers_come_from_a_pool_that_makes_way) {
    mock.memory_size = 8 << 20;
    EXPECT_OK(sk_use_target("cuda"));
    for (size_t round = 0; round < 10; round++) {
        sk_stream *const row = sk_stream_new(SK_INT, sk_shape1(100000 + round));
        EXPECT_OK(increment(row));
        ck_assert_int_eq(((int *)support_download(row))[99999], 1);
        EXPECT_OK(sk_stream_free(row));
    }
    ck_assert_int_eq(mock.allocation_count, 1);
    EXPECT_OK(increment(support_new(SK_INT, sk_shape1(mock.memory_size / sizeof(int)))));
}
END_TEST

/* The second round can pin no memory either. */
START_TEST(wrapped_data_may_be_larger_than_the_device) {
    mock.memory_size = LARGE;
    fail_in(_i ? "cuMemHostAlloc" : NULL, 2, 0);
    int *const data = support_ramp(LARGE);
    EXPECT_OK(increment(support_wrap(SK_INT, sk_shape1(LARGE), data)));
    ck_assert_str_eq(sk_target(), "cuda");
    expect_ramp(data, LARGE, 1);
}
END_TEST

START_TEST(large_transfers_go_in_pieces) {
    sk_stream *const row = ramp_on_cuda(LARGE);
    EXPECT_OK(increment(row));
    expect_ramp(support_download(row), LARGE, 1);
    EXPECT_OK(sk_use_target("scalar"));
    EXPECT_OK(increment(row));
    EXPECT_OK(sk_use_target("cuda"));
    EXPECT_OK(increment(row));
    expect_ramp(support_download(row), LARGE, 3);
}
END_TEST

START_TEST(values_and_rows_of_views_are_not_copied) {
    sk_stream *const first = ramp_on_cuda(COUNT);
    sk_stream *const second = support_new(SK_INT, sk_shape1(COUNT));
    sk_stream *const third = support_new(SK_INT, sk_shape1(COUNT));
    fail_in("cuMemcpyDtoDAsync_v2", LAUNCH_FAILED, 0);
    EXPECT_OK(sk_stream_swap(first, second));
    EXPECT_OK(sk_stream_assign(third, second));
    EXPECT_OK(sk_stream_assign(second, first));
    EXPECT_OK(increment(support_keep(sk_view_box(third, sk_shape1(1), sk_shape1(COUNT - 1)))));
    ck_assert_int_eq(mock.allocation_count, 1);
    expect_ramp((int *)support_download(third) + 1, COUNT - 1, 2);
}
END_TEST

/* ---- Beside other CUDA code. The mock's device memory is the host's. ---- */

START_TEST(device_memory_is_used_where_it_lies) {
    int *const memory =
        memcpy(mock_allocate(sizeof(int[COUNT])), support_ramp(COUNT), sizeof(int[COUNT]));
    sk_stream *const row = sk_stream_wrap_device(SK_INT, sk_shape1(COUNT), memory);
    EXPECT_OK(increment(row));
    ck_assert(mock.allocation_count == 1 && sk_stream_device_ptr(row) == memory);
    EXPECT_OK(sk_use_target("scalar"));
    EXPECT_OK(increment(row));
    EXPECT_OK(sk_stream_free(row));
    expect_ramp(memory, COUNT, 2);
    ck_assert_uint_eq(mock.bytes_in_use, sizeof(int[COUNT]));

    ck_assert_ptr_null(sk_stream_wrap_device(SK_INT, sk_shape1(COUNT + 1), memory));
    EXPECT_MESSAGE("ends before 4004 bytes");
    ck_assert_ptr_null(sk_stream_wrap_device(SK_INT, sk_shape1(1), support_ramp(1)));
    EXPECT_MESSAGE("is no memory of the CUDA device");
}
END_TEST

START_TEST(an_address_holds_until_its_stream_is_freed) {
    sk_stream *const other = support_new_ramp(sk_shape1(COUNT));
    sk_stream *const row = sk_stream_new(SK_INT, sk_shape1(COUNT));
    EXPECT_OK(sk_stream_assign(row, other));
    int *const address = sk_stream_device_ptr(row);
    expect_ramp(address, COUNT, 0);
    EXPECT_OK(sk_use_target("scalar"));
    EXPECT_OK(increment(row));
    expect_ramp(address, COUNT, 1);
    address[0] = -1;
    EXPECT_OK(sk_stream_swap(row, other));
    expect_ramp(address, COUNT, 0);
    ck_assert_int_eq(*(int *)support_download(other), -1);
    const size_t in_use = mock.bytes_in_use;
    EXPECT_OK(sk_stream_free(row));
    ck_assert_uint_lt(mock.bytes_in_use, in_use);
    ck_assert_ptr_null(sk_stream_device_ptr(support_wrap(SK_INT, sk_shape1(1), support_ramp(1))));
    EXPECT_MESSAGE("it wraps host memory");
}
END_TEST

START_TEST(a_stream_and_a_wrap_of_its_address_overlap) {
    sk_stream *const row = ramp_on_cuda(COUNT);
    sk_stream *const front = support_keep(sk_view_box(row, sk_shape1(0), sk_shape1(2)));
    int *const second =
        sk_stream_device_ptr(support_keep(sk_view_box(row, sk_shape1(1), sk_shape1(1))));
    ck_assert_ptr_eq(second, (int *)sk_stream_device_ptr(row) + 1);
    sk_stream *const shifted = support_keep(sk_stream_wrap_device(SK_INT, sk_shape1(2), second));
    EXPECT_ERROR(sk_stream_swap(front, shifted), SK_ERROR_ARGUMENT, "overlap");
    ck_assert_ptr_null(sk_stream_wrap_device(SK_INT, sk_shape1(COUNT), second));
}
END_TEST

START_TEST(work_goes_to_the_callers_stream_behind_earlier_work) {
    mock_stream own = {.device = 0};
    sk_stream *const row = ramp_on_cuda(COUNT);
    EXPECT_OK(sk_use_cuda_stream(&own));
    EXPECT_OK(increment(row));
    EXPECT_ERROR(sk_use_cuda_stream(&(mock_stream){.device = 1}), SK_ERROR_ARGUMENT, "context");
    EXPECT_OK(increment(row));
    EXPECT_OK(sk_use_cuda_stream(NULL));
    EXPECT_OK(increment(row));
    ck_assert(own.launch_count == 2 && own.wait_count == 1);
}
END_TEST

START_TEST(streams_follow_the_device_in_use) {
    sk_stream *const row = ramp_on_cuda(COUNT);
    int *const address = _i ? sk_stream_device_ptr(row) : NULL;
    EXPECT_OK(increment(row));
    EXPECT_OK(sk_use_device(1));
    EXPECT_ERROR(sk_use_device(2), SK_ERROR_TARGET,
                 "there is no CUDA device 2: the driver shows 2");
    EXPECT_ERROR(sk_use_device(-1), SK_ERROR_ARGUMENT, "not -1");
    EXPECT_OK(increment(row));
    ck_assert_int_eq(mock.latest_device, 1);
    expect_ramp(address ? address : support_download(row), COUNT, 2);
}
END_TEST

int main(void) {
    setenv("SK_CACHE_DIR", "", true);
    unsetenv("SK_TARGET");
    TCase *const tests = tcase_create("driver");
    tcase_add_loop_test(tests, a_driver_that_does_not_start_is_named, 0, 2);
    tcase_add_test(tests, a_driver_older_than_nvrtc_is_named);
    tcase_add_test(tests, a_device_older_than_nvrtc_is_named);
    tcase_add_loop_test(tests, a_failed_call_leaves_its_stream_and_can_be_repeated, 0,
                        3 * COUNT_OF(failures));
    tcase_add_loop_test(tests, a_kernel_that_crashes_fails_the_wait_and_spares_wrapped_memory, 0,
                        2);
    tcase_add_test(tests, the_built_ins_beside_nvrtc_are_loaded_for_it);
    tcase_add_test(tests, only_the_entry_that_runs_is_compiled);
    tcase_add_test(tests, buffers_come_from_a_pool_that_makes_way);
    tcase_add_loop_test(tests, wrapped_data_may_be_larger_than_the_device, 0, 2);
    tcase_add_test(tests, large_transfers_go_in_pieces);
    tcase_add_test(tests, values_and_rows_of_views_are_not_copied);
    tcase_add_test(tests, device_memory_is_used_where_it_lies);
    tcase_add_test(tests, an_address_holds_until_its_stream_is_freed);
    tcase_add_test(tests, a_stream_and_a_wrap_of_its_address_overlap);
    tcase_add_test(tests, work_goes_to_the_callers_stream_behind_earlier_work);
    tcase_add_loop_test(tests, streams_follow_the_device_in_use, 0, 2);
    return support_run("driver", tests, CK_FORK);
}
