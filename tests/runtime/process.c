/* The runtime as a guest in a process: floating-point state, threads and fork. Each test runs in a
 * fresh process, so its first call is the runtime's first.
 * usage: runtime_process TARGET */
#include "support.h"

#include "kernels.sk.h"

#include <fenv.h>
#include <omp.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

/* Large enough for several threads. */
#define COUNT 400000

static bool on_device;

/* ---- Floating point ---- */

/* Rounds down, traps division by zero and, on x86, flushes subnormals. */
static void upset_floats(void) {
    feclearexcept(FE_ALL_EXCEPT);
    fesetround(FE_DOWNWARD);
    feenableexcept(FE_DIVBYZERO | FE_INVALID);
#if defined(__x86_64__)
    _mm_setcsr(_mm_getcsr() | 0x8040);
#endif
}

static unsigned float_state(void) {
#if defined(__x86_64__)
    return _mm_getcsr();
#else
    return (unsigned)(fegetround() | fegetexcept() << 8 | fetestexcept(FE_ALL_EXCEPT));
#endif
}

START_TEST(kernels_ignore_and_keep_the_callers_floating_point_state) {
    /* 1 / 3 rounds up, the smallest normal / 2 is subnormal, and 1 / 0 would trap. */
    static const uint32_t cases[3][3] = {{0x3f800000, 0x40400000, 0x3eaaaaab},
                                         {0x00800000, 0x40000000, 0x00400000},
                                         {0x3f800000, 0x00000000, 0x7f800000}};
    uint32_t(*const bits)[COUNT] = support_memory(sizeof(uint32_t[3][COUNT]));
    sk_stream *streams[3];
    for (int stream = 0; stream < 3; stream++) {
        for (int index = 0; index < COUNT && stream < 2; index++) {
            bits[stream][index] = cases[index % 3][stream];
        }
        streams[stream] = support_wrap(SK_FLOAT, sk_shape1(COUNT), bits[stream]);
    }
    omp_set_num_threads(2);
#pragma omp parallel
    upset_floats();
    const unsigned before = float_state();
    const sk_status status = divide(streams[0], streams[1], streams[2]);
    int changed = 0;
#pragma omp parallel reduction(+ : changed)
    {
        changed += float_state() != before;
        fesetenv(FE_DFL_ENV);
    }
    EXPECT_OK(status);
    ck_assert_int_eq(changed, 0);
    for (int index = 0; index < COUNT; index++) {
        EXPECT_QUIETLY(bits[2][index] == cases[index % 3][2]);
    }
}
END_TEST

/* ---- Threads ---- */

#define THREADS 8

typedef struct worker {
    pthread_t thread;
    pthread_barrier_t *start;
    const sk_stream *shared; /* 100 ones */
    int limit;
    bool succeeded;
} worker;

/* Each thread computes a sum of its own, then fails in a way of its own. */
static void *work(void *argument) {
    worker *const self = argument;
    int key = 100 + self->limit;
    int sum = 0;
    sk_stream *const own = sk_stream_new(SK_INT, sk_shape1(100));
    sk_stream *const keys = sk_stream_wrap(SK_INT, sk_shape1(1), &key);
    pthread_barrier_wait(self->start);
    bool succeeded = true;
    for (int round = 0; round < self->limit; round++) {
        succeeded = add(own, self->shared, own) == SK_OK && succeeded;
    }
    succeeded = total(own, &sum) == SK_OK && sum == 100 * self->limit && succeeded;
    succeeded = look_up(own, keys, keys) == SK_ERROR_RANGE && succeeded;
    pthread_barrier_wait(self->start);
    const char *const index = strstr(sk_last_error(), "index ");
    succeeded = index && strtol(index + 6, NULL, 10) == 100 + self->limit && succeeded;
    self->succeeded = sk_stream_free(own) == SK_OK && sk_stream_free(keys) == SK_OK && succeeded;
    return NULL;
}

START_TEST(eight_threads_make_the_first_call_together) {
    int ones[100];
    for (int index = 0; index < 100; index++) {
        ones[index] = 1;
    }
    const sk_stream *const shared = support_wrap(SK_INT, sk_shape1(100), ones);
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, THREADS);
    worker workers[THREADS];
    for (int index = 0; index < THREADS; index++) {
        workers[index] = (worker){.start = &start, .shared = shared, .limit = 20 + index};
        ck_assert(pthread_create(&workers[index].thread, NULL, work, &workers[index]) == 0);
    }
    int successes = 0;
    for (int index = 0; index < THREADS; index++) {
        pthread_join(workers[index].thread, NULL);
        successes += workers[index].succeeded;
    }
    ck_assert_int_eq(successes, THREADS);
}
END_TEST

START_TEST(a_call_works_inside_the_callers_parallel_region) {
    const sk_stream *const shared = support_new_ramp(sk_shape1(60000));
    int right = 0;
#pragma omp parallel num_threads(3) reduction(+ : right)
    {
        int sum = 0;
        right += total(shared, &sum) == SK_OK && sum == 30000 * 59999;
    }
    ck_assert_int_eq(right, 3);
}
END_TEST

static void *fail_late(void *stream) {
    checked(5, stream, stream);
    return NULL;
}

START_TEST(a_late_failure_follows_the_data_across_threads) {
    sk_stream *const spoilt = support_new_ramp(sk_shape1(100));
    sk_stream *const sound = support_new_ramp(sk_shape1(100));
    pthread_t thread;
    ck_assert(pthread_create(&thread, NULL, fail_late, spoilt) == 0);
    pthread_join(thread, NULL);
    int sum = 0;
    EXPECT_OK(checked(100, sound, sound));
    EXPECT_OK(total(sound, &sum));
    EXPECT_OK(add(spoilt, sound, sound));
    EXPECT_ERROR(total(sound, &sum), SK_ERROR_ASSERT, "an earlier call of checked failed");
    EXPECT_OK(sk_sync());
}
END_TEST

/* ---- Memory ---- */

START_TEST(a_reduction_over_a_grid_stores_no_grid) {
    enum { LENGTH = 1 << 26 };
    struct rusage before;
    struct rusage after;
    int sum = 0;
    omp_set_num_threads(2);
    getrusage(RUSAGE_SELF, &before);
    EXPECT_OK(total(support_keep(sk_stream_grid(sk_shape1(LENGTH))), &sum));
    getrusage(RUSAGE_SELF, &after);
    ck_assert_int_eq(sum, -LENGTH / 2); /* modulo 2^32 */
    ck_assert_int_lt(after.ru_maxrss - before.ru_maxrss, LENGTH * sizeof(int) / 1024 / 8);
}
END_TEST

/* ---- Fork ---- */

/* Gives 0, or the number of the step that went wrong. */
static int act_as_child(sk_stream *used) {
    static int data[COUNT];
    if (on_device && (bump(1, used) != SK_ERROR_TARGET || !strstr(sk_last_error(), "fork"))) {
        return 1;
    }
    if (sk_use_target(NULL) != SK_OK || sk_sync() != SK_OK) {
        return 2;
    }
    sk_stream *const fresh = sk_stream_wrap(SK_INT, sk_shape1(COUNT), data);
    if (number(fresh) != SK_OK || data[COUNT - 1] != COUNT - 1) {
        return 3;
    }
    if (sk_stream_download(used, data) != (on_device ? SK_ERROR_DEVICE : SK_OK)) {
        return 4;
    }
    return sk_stream_free(used) == SK_OK ? 0 : 5;
}

START_TEST(a_child_of_fork_has_the_cpu_and_no_device) {
    omp_set_num_threads(2);
    sk_stream *const used = support_new(SK_INT, sk_shape1(COUNT));
    EXPECT_OK(bump(1, used));
    EXPECT_OK(sk_sync());
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGALRM, SIG_DFL);
        alarm(100);
        _exit(act_as_child(used));
    }
    int status = -1;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
    EXPECT_OK(bump(1, used));
    ck_assert_int_eq(((int *)support_download(used))[COUNT - 1], 2);
}
END_TEST

int main(int argc, char **argv) {
    const char *const target = argc > 1 ? argv[1] : "cpu";
    support_require_target(target);
    on_device = strcmp(target, "opencl") == 0 || strcmp(target, "cuda") == 0;
    setenv("SK_TARGET", target, true);
    TCase *const tests = tcase_create("process");
    tcase_add_test(tests, kernels_ignore_and_keep_the_callers_floating_point_state);
    tcase_add_test(tests, eight_threads_make_the_first_call_together);
    tcase_add_test(tests, a_call_works_inside_the_callers_parallel_region);
    tcase_add_test(tests, a_child_of_fork_has_the_cpu_and_no_device);
    if (on_device) {
        tcase_add_test(tests, a_late_failure_follows_the_data_across_threads);
    } else {
        tcase_add_test(tests, a_reduction_over_a_grid_stores_no_grid);
    }
    return support_run(target, tests, CK_FORK);
}
