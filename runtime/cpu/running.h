/* Runs tiles with the code that keeps running values: see `running` in sk_kernel. */
#ifndef STREAMRT_CPU_RUNNING_H
#define STREAMRT_CPU_RUNNING_H

#include "cpu/cells.h"
#include "cpu/tiling.h"

/* What the threads share in one pass over the domain. */
typedef struct running_plan {
    const launch *call;
    const sk_code *code;
    const cells_functions *cells;
    tiling tiles;
    const bool *wanted; /* by fold: its result has the shape that this pass serves */
    bool merges_rows;   /* each tile can run as one row */
    int64_t pitch;      /* the cells from one tile of running values to the next */
    int64_t levels;     /* how many such tiles a thread has for each fold */
} running_plan;

/* For tasks of at most `most_steps`. */
void running_finish_plan(running_plan *plan, int64_t most_steps);

/* The bytes of `count` tiles for each fold. */
size_t running_bytes(const running_plan *plan, int64_t count);

/* The bytes of one thread's scratch, a multiple of a cache line. */
size_t running_scratch_size(const running_plan *plan);

/* The first of a fold's tiles in memory that holds `count` of them for each fold. */
char *running_tiles(const running_plan *plan, char *memory, int64_t count, uint32_t fold);

/* Combines the steps of a group from `first` up to `end` into the first of each fold's tiles in the
 * scratch. Returns false at a fault. */
bool running_run(const running_plan *plan, const sk_box *group, int64_t first, int64_t end,
                 char *scratch, sk_fault *fault);

#endif
