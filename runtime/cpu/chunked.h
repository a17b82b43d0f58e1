/* Large grids, and large inputs whose rows are not contiguous, are never stored whole: each task
 * writes out the part in its own box. */
#ifndef STREAMRT_CPU_CHUNKED_H
#define STREAMRT_CPU_CHUNKED_H

#include "core/launch.h"

/* The bytes of scratch that a task of so many instances needs, a multiple of a cache line. */
size_t chunked_scratch_size(const launch *call, int64_t instances);

/* Like task_run. */
bool chunked_run_task(const launch *call, const sk_code *code, const sk_box *box, sk_cell *partials,
                      sk_fault *fault, char *scratch);

/* Only writes out those arrays over a box, and points the launch's arrays at them. */
void chunked_place(const launch *call, const sk_box *box, char *scratch);

#endif
