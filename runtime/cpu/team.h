/* Shares numbered tasks among OpenMP's threads. */
#ifndef STREAMRT_CPU_TEAM_H
#define STREAMRT_CPU_TEAM_H

#include "core/launch.h"

/* Several tasks a thread even out a cut that the tiles and the shape make ragged. */
#define TEAM_TASKS_PER_THREAD 8
#define TEAM_UNEVEN_TASKS_PER_THREAD 64

/* Returns false, with the fault filled in, at a failed check. `thread` counts from 0. */
typedef bool team_task(void *state, int64_t task, int thread, sk_fault *fault);

/* Enough equal tasks to keep so many threads evenly busy. */
int64_t team_task_count(const launch *call, int threads);

/* Runs the tasks from 0 up to `count`, and gives the fault of the earliest that failed. Its site
 * is 0 if none did. */
sk_fault team_run(const launch *call, int threads, int64_t count, team_task *run, void *state);

#endif
