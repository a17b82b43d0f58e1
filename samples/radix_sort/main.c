/* Sorts random 32-bit keys. */
#include "radix_sort.sk.h"
#include "sample.h"

#include <string.h>

enum { COUNT = 500000 };

int main(void) {
    sample_start();
    const uint32_t *unsorted = sample_random(SK_UINT, COUNT, 0, UINT32_MAX);
    uint32_t *expected = sample_array(SK_UINT, COUNT);
    uint32_t *spare = sample_array(SK_UINT, COUNT);
    while (sample_timing(SAMPLE_PLAIN)) {
        memcpy(expected, unsorted, COUNT * sizeof *expected);
        plain_radix_sort(COUNT, expected, spare);
    }

    const sk_stream *given = sample_stream(SK_UINT, sk_shape1(COUNT), unsorted);
    sk_stream *keys = sample_stream(SK_UINT, sk_shape1(COUNT), NULL);
    while (sample_timing(SAMPLE_KERNEL)) {
        sample_require(sk_stream_assign(keys, given));
        sample_require(radix_sort(keys));
    }
    sample_compare("a key", keys, expected, (tolerance){0});
    return sample_finish();
}
