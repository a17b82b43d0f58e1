/* The peer of a queued launch. */
#ifndef STREAMCC_BENCH_OVERHEADS_NATURAL_H
#define STREAMCC_BENCH_OVERHEADS_NATURAL_H

#ifdef __cplusplus
extern "C"
#endif
    void
    natural_axpy(int count, float a, const float *x, const float *y, float *r);

#endif
