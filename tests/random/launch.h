/* Shapes and data for one call of any kernel, in memory that ends at pages that fault. */
#ifndef STREAMCC_TESTS_RANDOM_LAUNCH_H
#define STREAMCC_TESTS_RANDOM_LAUNCH_H

#include "dice.h"
#include "trial/compare.h"

/* Each kernel is called on one domain of each kind. */
typedef enum launch_kind {
    LAUNCH_THIN, /* or empty */
    LAUNCH_ODD,
    LAUNCH_LARGE,   /* has room for the largest tile inside a border */
    LAUNCH_ALIGNED, /* has rows that a device can access several elements at a time */
    LAUNCH_KIND_COUNT
} launch_kind;

typedef struct buffer {
    char *mapping;
    size_t mapped;
    size_t size; /* from the first element to the end of the last */
    uint32_t rank;
} buffer;

typedef struct launch {
    arena memory;
    const ir_kernel *kernel;
    uint32_t rank;
    int64_t domain[IR_AXES];
    int64_t length;
    bool special;   /* whether reals include NaN, infinities and the like */
    bool has_views; /* whether streams are given in disguise */
    dice dice;
    ir_array *arrays;
    buffer *buffers;
} launch;

/* The same arguments always give the same shapes and bytes. Sources are read-only. */
launch launch_new(const ir_kernel *kernel, launch_kind kind);
void launch_release(launch *self);

static inline bool is_stream(ir_role role) {
    return role != IR_ROLE_VALUE && role != IR_ROLE_REDUCE && role != IR_ROLE_DOMAIN &&
           role != IR_ROLE_PUSH_COUNT;
}

#endif
