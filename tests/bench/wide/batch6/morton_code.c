/* The peer and the problem of morton_code.sk. Size: points. */
#include "wide.h"

HELPER uint64_t spread_bits(float coordinate) {
    uint64_t v = (uint64_t)(coordinate * 2097151);
    v = (v | v << 32) & 0x1f00000000ffff;
    v = (v | v << 16) & 0x1f0000ff0000ff;
    v = (v | v << 8) & 0x100f00f00f00f00f;
    v = (v | v << 4) & 0x10c30c30c30c30c3;
    return (v | v << 2) & 0x1249249249249249;
}

PEER(morton_code) {
    ARRAY(0, const float3, p);
    ARRAY(1, uint64_t, codes);
    EACH (i, size[0]) {
        codes[i] = spread_bits(p[i].x) | spread_bits(p[i].y) << 1 | spread_bits(p[i].z) << 2;
    };
}

SIZES((2000), (50021), (1 << 22), (1 << 25));
ARRAYS(IN(FLOAT3, 0, 1, size[0]), OUT(ULONG, size[0]));
CALL(morton_code(STREAM(0), STREAM(1)));
PROBLEM(morton_code, .allowed = {0});
