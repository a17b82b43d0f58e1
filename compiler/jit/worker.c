/* A thread for each job. Starting one costs far less than anything that LLVM does. */
#include "jit/worker.h"

#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>

/* The limits on nesting are set for a main thread's 8 MiB. Untouched pages cost nothing. */
enum { STACK_BYTES = 16 << 20 };

typedef struct job {
    ledger *taken;
    void (*work)(void *state);
    void *state;
    locale_t locale;
} job;

static _Thread_local unsigned holds; /* on forks */

static void *perform(void *state) {
    const job *own = state;
    uselocale(own->locale);
    fesetenv(FE_DFL_ENV);
    const bool has_ended = rescue_run(own->taken, own->work, own->state);
    while (holds > 0)
        worker_allow_forks();
    return has_ended ? NULL : "out of memory";
}

static int start(pthread_t *thread, job *own) {
    sigset_t signals;
    sigfillset(&signals);
    /* A fault that is blocked ends the process without a word. */
    sigdelset(&signals, SIGSEGV);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_attr_setsigmask_np(&attributes, &signals);
    const int error = pthread_create(thread, &attributes, perform, own);
    pthread_attr_destroy(&attributes);
    return error;
}

const char *worker_run(ledger *taken, void (*work)(void *state), void *state) {
    job own = {taken, work, state, newlocale(LC_ALL_MASK, "C", (locale_t)0)};
    if (!own.locale)
        return "out of memory";
    int cancelling = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancelling);
    void *obstacle = "cannot start a thread";
    pthread_t thread;
    if (start(&thread, &own) == 0)
        pthread_join(thread, &obstacle);
    pthread_setcancelstate(cancelling, NULL);
    freelocale(own.locale);
    return obstacle;
}

/* ---- Forks ---- */

/* glibc lets readers pass a waiting writer, so those that nest cannot deadlock. */
static pthread_rwlock_t forks = PTHREAD_RWLOCK_INITIALIZER;

static void before_fork(void) {
    pthread_rwlock_wrlock(&forks);
}

static void in_parent(void) {
    pthread_rwlock_unlock(&forks);
}

static void in_child(void) {
    pthread_rwlock_init(&forks, NULL);
}

static void watch_forks(void) {
    pthread_atfork(before_fork, in_parent, in_child);
}

void worker_hold_forks(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    pthread_rwlock_rdlock(&forks);
    holds++;
}

void worker_allow_forks(void) {
    holds--;
    pthread_rwlock_unlock(&forks);
}
