/* The peer and the problem of string_hash.sk. Sizes: keys, their length, buckets. */
#include "wide.h"

PEER(string_hash) {
    const int n = size[0], length = size[1];
    const uint32_t buckets = (uint32_t)size[2];
    ARRAY(0, const uint8_t, keys);
    ARRAY(1, uint32_t, bucket);
    EACH (i, n) {
        uint32_t hash = 2166136261u;
        for (int k = 0; k < length; k++)
            hash = (hash ^ keys[i * length + k]) * 16777619u;
        bucket[i] = hash % buckets;
    };
}

SIZES((1000, 16, 1009), (30011, 23, 65521), (1 << 19, 32, 1000003), (1 << 22, 32, 1000003));
ARRAYS(IN(UCHAR, 32, 127, size[0], size[1]), OUT(UINT, size[0]));
CALL(string_hash(STREAM(0), (uint32_t)size[2], STREAM(1)));
PROBLEM(string_hash, .allowed = {0});
