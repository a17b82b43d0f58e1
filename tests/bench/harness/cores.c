/* Gives a contender the cores to itself. */
#define _GNU_SOURCE
#include "cores.h"

#include <dirent.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>
#include <time.h>

static cpu_set_t allowed;

void cores_wait_until_idle(void) {
    const struct timespec nap = {.tv_nsec = 5000000};
    const clock_t quiet = CLOCKS_PER_SEC / 2000;
    for (int naps = 0; naps < 60; naps++) {
        const clock_t before = clock();
        nanosleep(&nap, NULL);
        if (clock() - before < quiet)
            return;
    }
}

/* The main thread has the first core. The workers of each pool follow one another in the list of
 * threads, so going round the other cores gives each its own. */
static cpu_set_t core_of_thread(int thread) {
    const int others = CPU_COUNT(&allowed) - 1;
    int wanted = thread == 0 || others == 0 ? 0 : 1 + (thread - 1) % others;
    cpu_set_t core;
    CPU_ZERO(&core);
    for (size_t cpu = 0; cpu < CPU_SETSIZE; cpu++)
        if (CPU_ISSET(cpu, &allowed) && wanted-- == 0)
            CPU_SET(cpu, &core);
    return core;
}

static void place_threads(bool bound) {
    DIR *threads = opendir("/proc/self/task");
    if (!threads)
        return;
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(threads));) {
        const pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
        if (id == 0)
            continue;
        const cpu_set_t cores = bound ? core_of_thread(count++) : allowed;
        sched_setaffinity(id, sizeof cores, &cores);
    }
    closedir(threads);
}

void cores_bind_threads(void) {
    sched_getaffinity(0, sizeof allowed, &allowed);
    place_threads(true);
}

void cores_free_threads(void) {
    place_threads(false);
}
