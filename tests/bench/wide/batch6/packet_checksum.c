/* The peer and the problem of packet_checksum.sk. Sizes: packets, their bytes. */
#include "wide.h"

PEER(packet_checksum) {
    const int length = size[1];
    ARRAY(0, const uint8_t, packets);
    ARRAY(1, const uint32_t, table);
    ARRAY(2, uint32_t, checksums);
    EACH (p, size[0]) {
        uint32_t crc = ~0U;
        COUNT (i, length)
            crc = table[(crc ^ packets[p * length + i]) & 255] ^ crc >> 8;
        checksums[p] = ~crc;
    };
}

SIZES((1000, 16), (3001, 77), (1 << 14, 1500), (1 << 18, 1500));
ARRAYS(IN(UCHAR, 0, 256, size[0], size[1]), IN(UINT, 0, 4e9, 256), OUT(UINT, size[0]));
CALL(packet_checksum(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(packet_checksum, .allowed = {0});
