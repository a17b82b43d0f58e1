/* The generator of generator.sk, in C. */
#ifndef STREAMCC_SAMPLES_GENERATOR_H
#define STREAMCC_SAMPLES_GENERATOR_H

#include <stdint.h>

static inline float next_uniform(uint32_t *state) {
    *state = *state * 1664525U + 1013904223U;
    return (float)(int32_t)(*state >> 8) / 16777216.0F;
}

#endif
