/* The reference that every target is compared with: it runs a kernel as the front end gives it,
 * one instance at a time, and gets the bits that -strict promises. */
#ifndef STREAMCC_IR_INTERPRET_H
#define STREAMCC_IR_INTERPRET_H

#include "base/text.h"
#include "ir/array.h"

typedef struct ir_watcher ir_watcher;

/* The caller has checked the shapes, and no destination overlaps another array. An input stream of
 * another extent than the domain's is resized by Brook's rule, which includes broadcasting. A
 * hidden parameter has a copy of its scatter array, to which instances write in row-major order. */
typedef struct ir_launch {
    int64_t domain[IR_AXES];
    const ir_array *arrays; /* by parameter */
    text *printed;          /* takes what the kernel prints, unless it is null */
    uint64_t turn_limit;    /* how often all loops together may go round; 0 for no limit */
    ir_watcher *watcher;    /* or null */
    /* Unless it is 0, only so many of a kernel's instances run, and they write nothing. The last
     * and the first are among them, and the others are spread evenly. */
    uint32_t sample;
} ir_launch;

typedef enum ir_ending {
    IR_FINISHED,
    IR_CHECK_FAILED,
    IR_OUT_OF_TURNS,
    IR_REFUSED,  /* a pipeline's shapes disagree, or what it writes overlaps */
    IR_NO_SEED,  /* a combiner had no element */
    IR_TOO_SHORT /* a stream had no room for all that was pushed */
} ir_ending;

/* The rest describes the first instance, in row-major order, that did not finish. Its x is -1
 * where none is to blame. */
typedef struct ir_outcome {
    ir_ending ending;
    int64_t position[IR_AXES];
    const ir_site *site; /* of a failed check */
    int64_t index;       /* of a failed subscript */
    int64_t limit;
} ir_outcome;

/* Looks on, and may change results. It is the first member of its owner. Any of these may be null.
 */
struct ir_watcher {
    /* Before each node. False ends the launch with IR_OUT_OF_TURNS. */
    bool (*visit)(ir_watcher *self, const ir_node *node);
    /* Gives what takes the place of the result of arithmetic or of a library function, or of the
     * term of a fold. What happens inside the library is not shown. */
    uint64_t (*value)(ir_watcher *self, const ir_kernel *kernel, const ir_node *node,
                      const uint64_t *operands, uint64_t bits);
    /* The same for a scalar that goes to a scatter array by `op`, which is IR_PUT for a store. */
    uint64_t (*put)(ir_watcher *self, ir_op op, ir_kind kind, const void *address, uint64_t bits);
    /* Runs a kernel for a pipeline, in place of ir_interpret. */
    ir_outcome (*call)(ir_watcher *self, const ir_kernel *kernel, const ir_launch *launch);
};

/* A pipeline runs once, whatever the domain. */
ir_outcome ir_interpret(const ir_kernel *kernel, const ir_launch *launch);

#endif
