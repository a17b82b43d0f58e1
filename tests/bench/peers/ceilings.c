/* Loops that do nothing but multiply and add, or move memory, in the machine's widest vectors. */
#include "ceilings.h"

#include <immintrin.h>
#include <omp.h>

#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#define STREAM _mm512_stream_ps
#elif defined(__AVX__)
#define VECTOR_BYTES 32
#define STREAM _mm256_stream_ps
#else
#define VECTOR_BYTES 16
#define STREAM _mm_stream_ps
#endif

typedef float floats __attribute__((vector_size(VECTOR_BYTES)));
typedef double doubles __attribute__((vector_size(VECTOR_BYTES)));

/* Twelve chains cover the latency of two units, and fit sixteen registers. */
enum { CHAINS = 12, STEPS = 1 << 20, VECTORS = CEILING_BYTES / VECTOR_BYTES };

/* Makes the compiler forget a vector's value, and keep the work that led to it. */
#define OPAQUE(vector) __asm__ volatile("" : "+v"(vector))

#define DEFINE_MULTIPLY_ADD(name, vector)                                                          \
    static double name(void *memory) {                                                             \
        (void)memory;                                                                              \
        _Pragma("omp parallel") {                                                                  \
            vector chains[CHAINS] = {0}, factor = {0};                                             \
            OPAQUE(factor);                                                                        \
            for (int step = 0; step < STEPS; step++)                                               \
                _Pragma("GCC unroll 12") for (int i = 0; i < CHAINS; i++) {                        \
                    vector chain = chains[i] * factor + factor;                                    \
                    OPAQUE(chain);                                                                 \
                    chains[i] = chain;                                                             \
                }                                                                                  \
        }                                                                                          \
        const size_t lanes = VECTOR_BYTES / sizeof(vector){0}[0];                                  \
        return 2.0 * CHAINS * STEPS * (double)lanes * omp_get_max_threads();                       \
    }

DEFINE_MULTIPLY_ADD(multiply_add_floats, floats)
DEFINE_MULTIPLY_ADD(multiply_add_doubles, doubles)

static double read_memory(void *memory) {
    const floats *from = memory;
#pragma omp parallel for
    for (int i = 0; i < VECTORS; i++) {
        floats value = from[i];
        OPAQUE(value);
    }
    return CEILING_BYTES;
}

static double write_memory(void *memory) {
    floats *to = memory;
#pragma omp parallel for
    for (int i = 0; i < VECTORS; i++)
        to[i] = (floats){1};
    return CEILING_BYTES;
}

static double stream_memory(void *memory) {
    floats *to = memory;
#pragma omp parallel for
    for (int i = 0; i < VECTORS; i++)
        STREAM((float *)&to[i], (floats){1});
    return CEILING_BYTES;
}

static double copy_memory(void *memory) {
    floats *halves = memory;
#pragma omp parallel for
    for (int i = 0; i < VECTORS / 2; i++)
        STREAM((float *)&halves[VECTORS / 2 + i], halves[i]);
    return CEILING_BYTES;
}

const ceiling peer_ceilings[] = {
    {"float FMA", "GFLOP/s", multiply_add_floats},
    {"double FMA", "GFLOP/s", multiply_add_doubles},
    {"write", "GB/s", write_memory},
    {"streaming write", "GB/s", stream_memory},
    {"read", "GB/s", read_memory},
    {"copy", "GB/s", copy_memory},
    {0},
};
