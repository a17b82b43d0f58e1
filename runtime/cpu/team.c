/* Tasks before a failed one still run, so that the fault reported is the same on every run. */
#include "cpu/team.h"

#include "core/process.h"

#include <omp.h>

/* A thread comes back for more of an uneven launch at most so often. */
#define MOST_TURNS 1024

typedef struct team {
    team_task *run;
    void *state;
    atomic_int_fast64_t failed_task; /* the earliest so far, or the number of tasks */
    atomic_flag fault_lock;
    sk_fault fault;
} team;

static void run_task(team *self, int64_t task, int thread) {
    sk_fault fault;
    if (task > atomic_load_explicit(&self->failed_task, memory_order_relaxed) ||
        self->run(self->state, task, thread, &fault)) {
        return;
    }
    while (atomic_flag_test_and_set(&self->fault_lock)) {
    }
    if (task < atomic_load(&self->failed_task)) {
        atomic_store(&self->failed_task, task);
        self->fault = fault;
    }
    atomic_flag_clear(&self->fault_lock);
}

/* Runs in each thread. */
static void share_tasks(team *self, int64_t count, bool uneven) {
    const process_floats floats = process_enter_floats();
    const int thread = omp_get_thread_num();
    if (uneven) {
#pragma omp for schedule(dynamic, 1 + count / MOST_TURNS / omp_get_num_threads()) nowait
        for (int64_t task = 0; task < count; task++) {
            run_task(self, task, thread);
        }
    } else {
#pragma omp for schedule(static) nowait
        for (int64_t task = 0; task < count; task++) {
            run_task(self, task, thread);
        }
    }
    process_leave_floats(floats);
}

int64_t team_task_count(const launch *call, int threads) {
    const bool uneven = call->kernel->flags & SK_KERNEL_UNEVEN;
    return threads == 1
               ? 1
               : (int64_t)threads * (uneven ? TEAM_UNEVEN_TASKS_PER_THREAD : TEAM_TASKS_PER_THREAD);
}

sk_fault team_run(const launch *call, int threads, int64_t count, team_task *run, void *state) {
    team self = {.run = run, .state = state, .fault_lock = ATOMIC_FLAG_INIT};
    atomic_init(&self.failed_task, count);
    if (threads > 1 && count > 1) {
#pragma omp parallel num_threads(threads)
        share_tasks(&self, count, (call->kernel->flags & SK_KERNEL_UNEVEN) || call->spes > 0);
        return self.fault;
    }
    for (int64_t task = 0; task < count; task++) {
        run_task(&self, task, 0);
    }
    return self.fault;
}
