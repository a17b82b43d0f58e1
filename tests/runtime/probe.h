/* Helps to write a module by hand. Such a module has code for the scalar target only. */
#ifndef TESTS_RUNTIME_PROBE_H
#define TESTS_RUNTIME_PROBE_H

#include <streamrt/module.h>

/* A kernel that runs the given variants. The caller adds flags, folds and the like. */
sk_kernel probe_kernel(const sk_param *params, uint32_t param_count, const sk_variant *variants,
                       uint32_t variant_count);

/* For `cost`: so much that any domain is worth many threads. */
float probe_high_cost(const sk_frame *frame);

void *probe_element(const sk_frame *frame, int param, const int64_t position[4]);

/* Visits the positions of a box in row-major order. */
bool probe_advance(int64_t position[4], const sk_box *box);
#define PROBE_EACH(position, box)                                                                  \
    for (int64_t position[4] = {(box)->lo[0], (box)->lo[1], (box)->lo[2], (box)->lo[3]}, more = 1; \
         more; more = probe_advance(position, box))

/* r = a + 1, on ints. It has no positions, and a tile of 4. */
sk_kernel probe_increment(void);

#endif
