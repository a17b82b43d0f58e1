/* Notices when the process is the child of a fork that left threads behind. */
#include "core/process.h"

#include "core/integer.h"

#include <omp.h>
#include <pthread.h>

#define BYTES_PER_COPYING_THREAD (INT64_C(128) << 10)

#if __has_include(<sys/single_threaded.h>)
#include <sys/single_threaded.h>
#define NEVER_HAD_THREADS __libc_single_threaded
#else
#define NEVER_HAD_THREADS false
#endif

static _Thread_local bool forking_with_threads;
static bool lost_threads;

static void before_fork(void) {
    forking_with_threads = !NEVER_HAD_THREADS;
}

static void in_child(void) {
    lost_threads = lost_threads || forking_with_threads;
}

/* This cannot wait for the first call: the program may use OpenMP itself, and then fork. */
__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(before_fork, NULL, in_child);
}

bool process_lost_threads(void) {
    return lost_threads;
}

int process_copying_threads(int64_t bytes) {
    return lost_threads || bytes < 2 * BYTES_PER_COPYING_THREAD || omp_in_parallel()
               ? 1
               : (int)integer_min(bytes / BYTES_PER_COPYING_THREAD, omp_get_max_threads());
}
