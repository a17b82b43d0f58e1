/* What libFuzzer calls, and what it offers. */
#ifndef STREAMCC_TESTS_FUZZ_H
#define STREAMCC_TESTS_FUZZ_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

static inline void fuzz_require(bool holds, const char *fault) {
    if (holds)
        return;
    fprintf(stderr, "%s\n", fault);
    abort();
}

#endif
