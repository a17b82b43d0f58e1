/* What a peer's module may define: any of the functions of the samples' plain.h, and these. The
 * harness looks each up by name. Modules are built once for each precision. */
#ifndef STREAMCC_BENCH_PEERS_H
#define STREAMCC_BENCH_PEERS_H

#include "plain.h"

#ifdef __cplusplus
extern "C" {
#endif

void plain_axpy(int n, float a, const float *x, float *y);
void plain_small_saxpy(int n, float a, const float *x, const float *y, float *r);
void plain_sum(int n, const float *x, float *total);
void plain_row_sums(int rows, int columns, const float *x, float *totals);
void plain_column_sums(int rows, int columns, const float *x, float *totals);
void plain_box_sums(int rows, int columns, int side, const float *x, float *totals);
void plain_row_statistics(int rows, int columns, const float *x, float *sums, float *squares,
                          float *largest);
void plain_walk(int walkers, int steps, const uint32_t *seeds, float *squares);
void plain_atb(int rows, int inner, int columns, const real *a, const real *b, real *c);
void plain_batched_atb(int count, int k, const real *a, const real *b, real *c);
/* A task is its k, where its a and c start, and where its b starts. No k is above `largest`. */
void plain_mixed_atb(int count, int largest, const sk_int3 *tasks, const real *a, const real *b,
                     real *c);

/* A whole transform. It leaves the signal as it is. */
void library_fft(int n, real2 *signal, real2 *spectrum);

/* Every peer has this. */
const char *peer_version(void);

/* A peer whose arrays live on a device defines `peer_device`. Its functions take device addresses,
 * and may return before the work is done. */
typedef struct device_memory {
    const char *(*why_missing)(void); /* null if there is a device */
    void *(*allocate)(size_t bytes);
    void (*release)(void *address);
    void (*copy)(void *to, const void *from, size_t bytes); /* in either direction */
    void (*wait)(void);
} device_memory;

extern const device_memory peer_device;

/* Drops what the peer keeps from one call to the next on the same arrays. */
void peer_forget(void);

#ifdef __cplusplus
}
#endif

#endif
