/* What the passes do for scatter arrays.
 *
 * Plain stores become stores. On a device an update is atomic. On a CPU it joins a queue, which the
 * runtime drains in the way that suits the size of the array and the number of threads. */
#ifndef STREAMCC_PASSES_SCATTER_H
#define STREAMCC_PASSES_SCATTER_H

#include "passes/arrays.h"

/* The updates of all the scalars of one kind in an array: the runtime's sk_update. */
typedef struct scatter_queue {
    uint32_t param;
    ir_kind kind;
    ir_op op;
    bool counts; /* every term is the integer 1 */
} scatter_queue;

/* What collisions in an array ask for: the runtime's sk_scatter. */
typedef struct scatter_array {
    uint32_t claims; /* for each element; 0 where any of the stores may win */
    bool in_order;
    bool apart;
    uint32_t grain;   /* the bytes of the latest store */
    bool mixes_sizes; /* of stores */
} scatter_array;

typedef struct scatter_plan {
    scatter_array *arrays; /* by parameter */
    scatter_queue *queues;
    uint32_t queue_count;
    bool writes;     /* the kernel has a PUT or a PUT_PART */
    bool in_order;   /* it is the step whose instances run one after another */
    bool rounds;     /* -strict fixes how its updates of reals round */
    bool needs_care; /* on a device: some array has claims or is in order */
    bool needs_care_on_cpu;
    bool may_tear;     /* it stores whole elements that no one instruction holds */
    bool long_atomics; /* it updates 64-bit scalars */
} scatter_plan;

scatter_plan scatter_analyse(const ir_kernel *kernel, const ir_function *code, math_mode math,
                             arena *memory);

/* apart.c: gives a function for the host that yields whether no two instances write the same
 * element of the arrays that it marks as `apart`, or null if it marks none. It marks all the arrays
 * that need care, or if there are none, as many as it can of those that take updates. */
ir_function *scatter_apart(const ir_kernel *kernel, const ir_function *code, scatter_plan *plan);

/* 1 for an update, and 0 for any other node. */
uint32_t scatter_updates_of(const ir_node *node);

/* The number of the queue that an update belongs to. */
uint32_t scatter_queue_of(const ir_kernel *kernel, const scatter_plan *plan, const ir_node *update);

/* Whether an element is scalars of one size, with no padding between them. */
bool scatter_is_dense(const ir_element *element);

/* Whether every target stores such an element in one instruction, where it is aligned. */
bool scatter_is_indivisible(const ir_element *element);

/* The kind as which a field is stored. All those of a dense element have the first one's. */
ir_kind scatter_stored_kind(const ir_element *element, uint32_t field);

/* The offset of a PUT_PART's scalar, in scalars, as an i32 that may wrap. `operands` stand for the
 * node's own, and `strides` has the distance along each axis. */
ir_node *scatter_offset(ir_builder *b, const ir_kernel *kernel, const ir_node *node,
                        ir_node *const *operands, ir_node *const *strides);

/* The same, with the array's own strides. */
ir_node *scatter_offset_in_memory(ir_builder *b, const arrays *known, const ir_node *node,
                                  ir_node *const *operands);

/* join.c: makes one PUT of those that store neighbours along x. */
ir_function *pass_join(const ir_function *source, const ir_kernel *kernel);

/* Whether two subscripts are always a constant apart, and if so by how much `x` is greater. */
bool scatter_distance(const ir_node *x, const ir_node *y, int64_t *distance);

/* puts.c: turns each update into an ENQUEUE, for a CPU. */
ir_function *pass_enqueue(const ir_function *source, const arrays *known, const scatter_plan *plan);

/* Turns each PUT and PUT_PART that is left into stores or an ATOMIC. */
ir_function *pass_puts(const ir_function *source, const arrays *known);

/* streaks.c: joins a device thread's successive updates of one scalar. Offsets must fit an int. */
ir_function *pass_streaks(const ir_function *source, const arrays *known, const scatter_plan *plan);

/* tally.c: moves the updates of a device's function, which takes `tile` instances in each of its
 * steps, to shared memory. The second gives a function for the host that yields whether they fit.
 */
ir_function *pass_tally(const ir_function *source, const ir_kernel *kernel,
                        const scatter_plan *plan, const target *machine, uint32_t tile);
ir_function *tally_accepts(const ir_kernel *kernel, const scatter_plan *plan,
                           const target *machine);

#endif
