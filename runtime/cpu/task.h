/* A task is one box of the domain, run by one thread. */
#ifndef STREAMRT_CPU_TASK_H
#define STREAMRT_CPU_TASK_H

#include "core/launch.h"

/* Runs the box and gives its partial results, if the code folds. Returns false at a fault. */
bool task_run(const launch *call, const sk_code *code, const sk_box *box, sk_cell *partials,
              sk_fault *fault);

/* The same for code that folds into no cells. */
bool task_map(const launch *call, const sk_code *code, const sk_box *box, sk_fault *fault);

#define TASK_MOST_LEAVES 4

/* The calls that fold a piece of a row from its start, and the column at which each ends. */
typedef struct task_outline {
    sk_box_function *functions[TASK_MOST_LEAVES];
    int64_t ends[TASK_MOST_LEAVES];
    uint32_t count;
} task_outline;

/* Runs nothing. Returns false if the piece takes too many calls. */
bool task_outline_row(const launch *call, const sk_code *code, int64_t length,
                      task_outline *outline);

#endif
