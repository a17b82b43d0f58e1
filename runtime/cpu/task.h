/* A task is one box of the domain, run by one thread. */
#ifndef STREAMRT_CPU_TASK_H
#define STREAMRT_CPU_TASK_H

#include "core/launch.h"

/* Runs the box and gives its partial results, if the code folds. Returns false at a fault. */
bool task_run(const launch *call, const sk_code *code, const sk_box *box, sk_cell *partials,
              sk_fault *fault);

/* The same for code that folds into no cells. */
bool task_map(const launch *call, const sk_code *code, const sk_box *box, sk_fault *fault);

#endif
