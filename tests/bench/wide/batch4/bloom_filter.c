/* The peer and the problem of bloom_filter.sk. Sizes: keys, words, probes. */
#include "wide.h"

PEER(bloom_filter) {
    const int n = size[0], probes = size[2];
    const uint32_t bits = 32 * (uint32_t)size[1];
    ARRAY(0, const uint64_t, keys);
    ARRAY(1, const uint32_t, words);
    ARRAY(2, uint8_t, found);
    EACH (i, n) {
        uint64_t hash = (keys[i] ^ keys[i] >> 33) * 0xff51afd7ed558ccdu;
        hash = (hash ^ hash >> 33) * 0xc4ceb9fe1a85ec53u;
        hash ^= hash >> 33;
        const uint32_t first = (uint32_t)hash, stride = (uint32_t)(hash >> 32);
        found[i] = 1;
        for (int k = 0; k < probes; k++) {
            const uint32_t bit = (first + (uint32_t)k * stride) % bits;
            if ((words[bit / 32] >> bit % 32 & 1) == 0) {
                found[i] = 0;
                break;
            }
        }
    };
}

SIZES((1000, 300, 4), (30011, 10007, 5), (1 << 20, 300000, 7), (1 << 24, 3000000, 7));
ARRAYS(IN(ULONG, 0, 1e15, size[0]), IN(UINT, 0, 4294967295.0, size[1]), OUT(UCHAR, size[0]));
CALL(bloom_filter(STREAM(0), STREAM(1), size[2], STREAM(2)));
PROBLEM(bloom_filter, .allowed = {0});
