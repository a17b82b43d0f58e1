/* sk_launch, which stands above all the folders: a call may be of a pipeline, and on ranks. */
#include "calls/run.h"
#include "core/distributed.h"
#include "core/error.h"
#include "core/process.h"
#include "pipeline/run.h"
#include "spread/spread.h"

static sk_status run_call(const sk_kernel *kernel, void *const *args, sk_ranks *ranks) {
    return kernel->pipeline != NULL ? pipeline_run(kernel, args, ranks)
                                    : launch_run(kernel, args, NULL, ranks);
}

static sk_status run_wherever_streams_lie(const sk_kernel *kernel, void *const *args) {
    sk_ranks *const ranks = spread_find_ranks(kernel, args);
    if (ranks == NULL) {
        return run_call(kernel, args, NULL);
    }
    const sk_status status = spread_note_call(ranks, kernel, args);
    return spread_conclude_call(ranks, kernel, args,
                                status == SK_OK ? run_call(kernel, args, ranks) : status);
}

sk_status sk_launch(const sk_kernel *kernel, void *const *args) {
    const process_floats floats = process_enter_floats();
    const sk_status status = atomic_load_explicit(&distributed, memory_order_relaxed) != NULL
                                 ? run_wherever_streams_lie(kernel, args)
                                 : run_call(kernel, args, NULL);
    process_leave_floats(floats);
    return status == SK_OK ? SK_OK : error_publish(kernel->name, status);
}
