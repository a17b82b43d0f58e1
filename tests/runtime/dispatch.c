/* The choice of target. Each test runs in a fresh process, which has not yet read SK_TARGET.
 * usage: runtime_dispatch [LEVEL], where LEVEL is the best that an emulated processor has */
#include "support.h"

#include "kernels.sk.h"
#include "narrow.sk.h"

#include <stdlib.h>

static const char *best_level;

#if defined(__aarch64__)

#define LOWEST "neon"
#define FOREIGN "sse"
static const char *const levels[] = {"scalar", "neon"};

static const char *native_level(void) {
    return "neon";
}

#else

#define LOWEST "sse"
#define FOREIGN "neon"
static const char *const levels[] = {"scalar", "sse", "avx2", "avx512"};

/* The C compiler's runtime reads CPUID too. */
static const char *native_level(void) {
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) {
        return "sse";
    }
    return __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") ? "avx512"
                                                                                    : "avx2";
}

#endif

static sk_target_info describe(const char *name) {
    sk_target_info info;
    size_t index = 0;
    do {
        ck_assert(sk_describe_target(index++, &info));
    } while (strcmp(info.name, name) != 0);
    return info;
}

static sk_status run_kernels(void) {
    int *const data = support_ramp(1000);
    int sum = 0;
    sk_stream *const stream = support_wrap(SK_INT, sk_shape1(1000), data);
    const sk_status status = bump(1, stream);
    if (status == SK_OK) {
        EXPECT_OK(total(stream, &sum));
        ck_assert_int_eq(sum, 500500);
    }
    ck_assert_int_eq(data[0], status == SK_OK);
    return status;
}

START_TEST(cpu_means_the_best_level) {
    setenv("SK_TARGET", "cpu", true);
    ck_assert_str_eq(sk_target(), best_level);
    EXPECT_OK(run_kernels());
    ck_assert_str_eq(sk_target(), best_level);
}
END_TEST

START_TEST(levels_up_to_the_best_run_and_the_rest_are_refused) {
    bool available = true;
    for (int index = 0; index < COUNT_OF(levels); index++) {
        const sk_target_info info = describe(levels[index]);
        ck_assert_int_eq(info.available, available);
        if (available) {
            EXPECT_OK(sk_use_target(levels[index]));
        } else {
            EXPECT_ERROR(sk_use_target(levels[index]), SK_ERROR_TARGET, info.detail);
        }
        EXPECT_OK(run_kernels());
        ck_assert_str_eq(sk_target(), available ? levels[index] : best_level);
        available = available && strcmp(levels[index], best_level) != 0;
    }
    EXPECT_ERROR(sk_use_target(FOREIGN), SK_ERROR_TARGET, "the processor is not");
}
END_TEST

START_TEST(an_unknown_name_is_an_error) {
    setenv("SK_TARGET", "avx3", true);
    EXPECT_ERROR(run_kernels(), SK_ERROR_TARGET, "unknown target 'avx3' in SK_TARGET");
    EXPECT_ERROR(sk_use_target("gpu"), SK_ERROR_TARGET, "unknown target 'gpu'");
    EXPECT_OK(sk_use_target(LOWEST));
    EXPECT_OK(run_kernels());
}
END_TEST

START_TEST(a_module_must_have_the_picked_target) {
    sk_stream *const stream = support_new(SK_INT, sk_shape1(4));
    EXPECT_OK(lowest_only(stream));
    ck_assert_str_eq(sk_target(), LOWEST);
    EXPECT_OK(sk_use_target("scalar"));
    EXPECT_ERROR(lowest_only(stream), SK_ERROR_TARGET,
                 "narrow.sk has no code for the target scalar: it was compiled for " LOWEST);
}
END_TEST

static void hide_devices(void) {
    setenv("CUDA_VISIBLE_DEVICES", "", true);
    setenv("OCL_ICD_VENDORS", "/nonexistent", true);
    unsetenv("OCL_ICD_FILENAMES");
}

START_TEST(a_missing_device_is_no_fallback) {
    const char *const name = _i ? "cuda" : "opencl";
    hide_devices();
    setenv("SK_TARGET", name, true);
    EXPECT_ERROR(run_kernels(), SK_ERROR_TARGET, "is not available: ");
    EXPECT_ERROR(sk_use_target(name), SK_ERROR_TARGET, name);
}
END_TEST

START_TEST(a_module_passes_over_missing_devices_in_silence) {
    hide_devices();
    EXPECT_OK(run_kernels());
    ck_assert_str_eq(sk_target(), best_level);
    ck_assert_str_eq(sk_last_error(), "");
}
END_TEST

int main(int argc, char **argv) {
    best_level = argc > 1 ? argv[1] : native_level();
    unsetenv("SK_TARGET");
    TCase *const tests = tcase_create("dispatch");
    tcase_add_test(tests, cpu_means_the_best_level);
    tcase_add_test(tests, levels_up_to_the_best_run_and_the_rest_are_refused);
    tcase_add_test(tests, an_unknown_name_is_an_error);
    tcase_add_test(tests, a_module_must_have_the_picked_target);
    tcase_add_loop_test(tests, a_missing_device_is_no_fallback, 0, 2);
    tcase_add_test(tests, a_module_passes_over_missing_devices_in_silence);
    return support_run(best_level, tests, CK_FORK);
}
