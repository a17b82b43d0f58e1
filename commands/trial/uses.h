/* What a kernel does with its parameters, as far as that tells which arguments make sense. These
 * are guesses: trial_make tries them out. */
#ifndef STREAMCC_COMMANDS_TRIAL_USES_H
#define STREAMCC_COMMANDS_TRIAL_USES_H

#include "ir/module.h"

/* What the subscripts of one dimension follow. Of several, the last counts. */
typedef enum span_kind {
    SPAN_CONSTANT,
    SPAN_DATA,
    SPAN_TABLE, /* data, which is a byte or picks the bin of an update */
    SPAN_LOOP,
    SPAN_WINDOW,  /* a loop that is also added to a position, as over a filter's weights */
    SPAN_ENTRIES, /* a loop between two offsets, as over a sparse row */
    SPAN_POSITION
} span_kind;

typedef struct span {
    span_kind kind;
    uint32_t axis;   /* of a position */
    bool slides;     /* a loop over the array's own length is added to it */
    uint32_t stride; /* what that is multiplied by; of constants, a first guess of the extent */
} span;

/* What an argument's integers stand for. Of several, the last counts. */
typedef enum meaning { MEANS_DATA, MEANS_COUNT, MEANS_INDEX, MEANS_RADIUS, MEANS_OFFSETS } meaning;

/* One dimension of an argument, or with `length` of a local array or a table. */
typedef struct dimension {
    uint32_t param;
    uint32_t axis;
    int64_t length;
    bool is_known;
} dimension;

typedef struct param_use {
    span spans[IR_AXES];
    uint32_t rank;    /* as it is subscripted, or 0 */
    bool is_streamed; /* it has the shape of a domain */
    bool is_folded;   /* it takes a reduction to a smaller stream */
    meaning means;
    dimension into; /* of an index or of offsets */
} param_use;

typedef struct kernel_uses {
    param_use *params;
    uint32_t least_rank; /* of the domain */
    uint32_t most_rank;
    bool prints;
} kernel_uses;

/* Takes a pipeline too. */
kernel_uses uses_of(const ir_kernel *kernel, arena *memory);

/* What a subscript, or a boundary mode, is checked against. */
dimension uses_dimension(const ir_kernel *kernel, const ir_node *check);

/* The pipeline's parameter that a step passes whole as this argument, or -1. */
int uses_passed_param(const ir_kernel *pipeline, const ir_step *step, uint32_t argument);

#endif
