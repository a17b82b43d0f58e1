/* The library inside a host program, whatever that does with threads, signals and its locale. */
#include "support.h"

#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { THREADS = 8, SMALL_STACK = 256 << 10, NESTING = 100 };

typedef struct turn {
    pthread_barrier_t *start;
    sk_program *shared;
    int step;
    bool right;
} turn;

static void *take_turn(void *state) {
    turn *own = state;
    pthread_barrier_wait(own->start);
    sk_program *program = compile_shift(own->step, "-target=cpu,scalar");
    own->right =
        !sk_compile("kernel", NULL) && shifts_by(own->shared, -1) && shifts_by(program, own->step);
    sk_program_free(program);
    return NULL;
}

/* The first calls of the shared program come at once. For scalar, they plan it anew. */
START_TEST(threads_compile_and_call_together) {
    sk_program *shared = compile_shift(-1, "-target=cpu,scalar");
    ck_assert_int_eq(sk_use_target(_i ? "cpu" : "scalar"), SK_OK);
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, THREADS);
    pthread_t threads[THREADS];
    turn turns[THREADS];
    for (int i = 0; i < THREADS; i++) {
        turns[i] = (turn){&start, shared, i, false};
        ck_assert_int_eq(pthread_create(&threads[i], NULL, take_turn, &turns[i]), 0);
    }
    for (int i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        ck_assert_msg(turns[i].right, "thread %d", i);
    }
    sk_program_free(shared);
}
END_TEST

static void *compile_nested(void *right) {
    char source[64 + 8 * NESTING] = "kernel void shift(int a<>, out int r<>) { r = ";
    char *end = source + strlen(source);
    for (int i = 0; i < NESTING; i++)
        end = stpcpy(end, "(1 + ");
    end = stpcpy(end, "a");
    stpcpy((char *)memset(end, ')', NESTING) + NESTING, "; }");
    sk_program *program = sk_compile(source, NULL);
    *(bool *)right = shifts_by(program, NESTING);
    sk_program_free(program);
    return NULL;
}

START_TEST(a_small_stack_will_do) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, SMALL_STACK);
    pthread_t thread;
    bool right = false;
    ck_assert_int_eq(pthread_create(&thread, &attributes, compile_nested, &right), 0);
    pthread_join(thread, NULL);
    ck_assert(right);
}
END_TEST

/* The test's environment names a locale with a decimal comma. */
START_TEST(constants_ignore_the_locale_and_the_rounding_mode) {
    ck_assert(setlocale(LC_ALL, "") && strcmp(localeconv()->decimal_point, ",") == 0);
    fesetround(FE_DOWNWARD);
    sk_program *program = sk_compile("kernel void f(out float r<>) { r = 0.5f / 1.5f; }", NULL);
    float third = 0;
    sk_stream *r = sk_stream_wrap(SK_FLOAT, sk_shape1(1), &third);
    ck_assert_int_eq(sk_call(program, "f", (void *[]){r}, 1), SK_OK);
    ck_assert(third == 0x1.555556p-2F);
    ck_assert(fegetround() == FE_DOWNWARD && strcmp(localeconv()->decimal_point, ",") == 0);
    sk_stream_free(r);
    sk_program_free(program);
}
END_TEST

static int forks;

static void count_fork(void) {
    forks++;
}

START_TEST(macros_need_no_fork_and_nothing_of_the_host) {
    pthread_atfork(count_fork, NULL, NULL);
    signal(SIGCHLD, SIG_IGN);
    setenv("PATH", "", 1);
    close(STDIN_FILENO);
    ck_assert_int_eq(chdir("/"), 0);
    optind = 5;
    sk_program *program = compile_shift(4, "");
    ck_assert(shifts_by(program, 4));
    ck_assert(forks == 0 && optind == 5);
    signal(SIGCHLD, SIG_DFL);
    sk_program_free(program);
}
END_TEST

START_TEST(a_child_of_fork_goes_on_compiling) {
    sk_program *inherited = compile_shift(1, "");
    const pid_t child = fork();
    if (child == 0)
        _exit(shifts_by(inherited, 1) && shifts_by(compile_shift(2, ""), 2) ? 0 : 1);
    int status = -1;
    ck_assert(waitpid(child, &status, 0) == child && status == 0);
    ck_assert(shifts_by(inherited, 1));
    sk_program_free(inherited);
}
END_TEST

TCase *process_tests(void) {
    TCase *group = tcase_create("process");
    tcase_add_loop_test(group, threads_compile_and_call_together, 0, 2);
    tcase_add_test(group, a_small_stack_will_do);
    tcase_add_test(group, constants_ignore_the_locale_and_the_rounding_mode);
    tcase_add_test(group, macros_need_no_fork_and_nothing_of_the_host);
    tcase_add_test(group, a_child_of_fork_goes_on_compiling);
    return group;
}
