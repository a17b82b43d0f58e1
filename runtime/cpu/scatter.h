/* Runs a kernel that writes to scatter arrays on the CPU's threads, so that no update is lost and
 * no element is torn. */
#ifndef STREAMRT_CPU_SCATTER_H
#define STREAMRT_CPU_SCATTER_H

#include "core/launch.h"

/* How a launch is run once its arrays are in place. `work` is counted in vector operations. */
typedef struct scatter_runner {
    int (*count_threads)(const launch *call, int64_t work);
    sk_status (*run)(launch *call, const sk_code *code, int64_t work);
} scatter_runner;

sk_status scatter_run(launch *call, const sk_code *code, int64_t work, scatter_runner runner);

/* task_run for such a launch: it gives the code its queues, and empties them at the end. */
bool scatter_run_task(const launch *call, const sk_code *code, const sk_box *box, sk_cell *partials,
                      sk_fault *fault);

#endif
