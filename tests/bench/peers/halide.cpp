/* Calls the pipelines of halide_pipelines.py, on the threads that the other peers use. */
#include "peers.h"

#include "convolve.h"
#include "mxm.h"

#include <HalideBuffer.h>

using Halide::Runtime::Buffer;

static int run_tasks(void *context, halide_task_t task, int first, int count, uint8_t *closure) {
    int status = 0;
#pragma omp parallel for schedule(dynamic) reduction(| : status)
    for (int i = first; i < first + count; i++)
        status |= task(context, i, closure);
    return status;
}

__attribute__((constructor)) static void use_openmp() {
    halide_set_custom_do_par_for(run_tasks);
}

const char *peer_version(void) {
    return SCHEDULER;
}

void plain_convolve(int width, int height, const float *image, const float *weights,
                    float *result) {
    halide_convolve(Buffer<const float>(image, width, height), Buffer<const float>(weights, 5, 5),
                    Buffer<float>(result, width, height));
}

void plain_mxm(int rows, int inner, int columns, const real *a, const real *b, real *c) {
    halide_mxm(Buffer<const real>(a, inner, rows), Buffer<const real>(b, columns, inner),
               Buffer<real>(c, columns, rows));
}
