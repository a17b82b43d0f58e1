/* The bounds of 32-bit integers that hold in every launch. */
#ifndef STREAMCC_PASSES_BOUNDS_H
#define STREAMCC_PASSES_BOUNDS_H

#include "ir/module.h"

typedef struct bounds {
    int64_t lo;
    int64_t hi; /* included */
} bounds;

/* By id. With `kernel`, which may be null, it also knows what narrow memory can hold. */
bounds *bounds_analyse(const ir_function *function, const ir_kernel *kernel, arena *memory);

/* Those of the whole type, where nothing is known. A 64-bit value's are of no use. */
bounds bounds_of(const bounds *all, const ir_node *node);

static inline bool bounds_within(bounds b, int64_t lo, int64_t hi) {
    return b.lo >= lo && b.hi <= hi;
}

#endif
