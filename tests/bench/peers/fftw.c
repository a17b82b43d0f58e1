/* The FFT by FFTW, with a measured plan. It is built with and without threads. */
#include "peers.h"

#include <fftw3.h>
#include <omp.h>

#ifdef DOUBLE_PRECISION
#define FFTW(name) fftw_##name
#else
#define FFTW(name) fftwf_##name
#endif

static FFTW(plan) plan;

const char *peer_version(void) {
    return FFTW(version);
}

/* Planning overwrites its arrays, so it gets its own. */
static void make_plan(int n) {
    FFTW(complex) *from = FFTW(alloc_complex)((size_t)n);
    FFTW(complex) *to = FFTW(alloc_complex)((size_t)n);
    FFTW(init_threads)();
    FFTW(plan_with_nthreads)(WITH_THREADS ? omp_get_max_threads() : 1);
    plan = FFTW(plan_dft_1d)(n, from, to, FFTW_FORWARD, FFTW_MEASURE);
    FFTW(free)(from);
    FFTW(free)(to);
}

void library_fft(int n, real2 *signal, real2 *spectrum) {
    if (!plan)
        make_plan(n);
    FFTW(execute_dft)(plan, (FFTW(complex) *)signal, (FFTW(complex) *)spectrum);
}

void peer_forget(void) {
    FFTW(destroy_plan)(plan);
    plan = NULL;
}
