/* Runs the short rows of a plane as one long row, so that a domain such as H x W x 3 fills its
 * vectors. */
#ifndef STREAMCC_PASSES_SHORT_ROWS_H
#define STREAMCC_PASSES_SHORT_ROWS_H

#include "ir/module.h"

typedef struct joined_rows {
    /* An instance whose position along x is y * width + x. Null if the kernel would not gain. */
    ir_function *code;
    ir_function
        *accepts; /* whether a box has whole rows, and the arrays have no gaps between them */
    bool picks;   /* some reads that were plain now pick their lanes from a register */
} joined_rows;

/* `instance` is of the interior, with its checks spelled out. The caller frees both functions. */
joined_rows short_rows_join(const ir_function *instance, const ir_kernel *kernel);

#endif
