/* What the scheduler knows of a kernel: mostly of the region where it spends its time. */
#ifndef STREAMCC_PASSES_SURVEY_H
#define STREAMCC_PASSES_SURVEY_H

#include "passes/depend.h"

typedef struct survey {
    const depend_set *sets;
    bool *seen;
    const ir_region *hot; /* the innermost loop that does most, or the body */
    double heat;
    uint32_t weight; /* of the whole kernel */
    uint32_t local_bytes;
    uint32_t folds;
    bool prints;
    bool diverges;
    bool rows_diverge; /* some loop takes another course in each row */
    bool knows_row;
    /* Of the hot region: */
    uint32_t live; /* registers for each vector of instances, from one iteration to the next */
    uint32_t live_in_row; /* those of them that each row of a tile has for itself */
    uint32_t crowd;       /* the most reals along x that it holds at once, if it is straight code */
    uint32_t width;       /* registers that its widest value takes */
    uint32_t shared[2];   /* its reads that neighbours along x or y have in common */
    uint32_t gathers[2];  /* its reads that are scattered along x, or along the loop */
    uint32_t column_gathers; /* those along x whose column is the same in every row */
    uint32_t loop_walks;     /* its reads that are contiguous along the loop */
    uint32_t own_reads;      /* its reads that vary along x */
    uint32_t own_rows;       /* its reads that take each instance along a row of its own */
    uint32_t row_stores;     /* its stores that do so */
    uint32_t varying_weight; /* of its nodes that vary along x */
    uint32_t column_weight;  /* of those among them that do not vary along y */
    bool rows_reread;        /* and an outer loop goes along that row again */
    bool interleaves;        /* it reads or writes elements of several fields */
    bool stores_rows;        /* it has a store that is contiguous along x */
    bool transposes;         /* it has an access that is scattered along x and contiguous along y */
    bool planes_overlap;     /* it reads an array at several depths */
    bool rows_overlap;       /* it reads an array at several heights, as a stencil does */
    bool looks_up_rows;      /* it reads along a row that only a check keeps in range */
    const ir_node *tap;      /* the last read that was contiguous along x and moved with y */
} survey;

survey survey_of(const ir_function *kernel, arena *memory);

/* Whether what the hot loop carries varies along an axis. */
bool survey_carries_along(const survey *s, depend_set axis);

/* Whether neighbours along an axis all take the branches that lead to the hot region alike. */
bool survey_reaches_together(const survey *s, depend_set axis);

/* Whether a kernel has instances at the border that differ from those inside. */
bool survey_has_borders(const ir_function *kernel);

/* The greatest power of two that is above neither number, and at least 1. */
static inline uint32_t power_within(uint32_t value, uint32_t most) {
    return 1U << (31 - __builtin_clz((value < most ? value : most) | 1));
}

#endif
