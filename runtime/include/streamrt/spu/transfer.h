/* DMA between the local store and arrays in main memory, at any alignment.
 *
 * The two ends of a transfer must agree in their low four bits. So each row lies in the local store
 * as it does in memory, a get takes in whole quadwords, and a put moves its ends in small pieces.
 */
#ifndef STREAMRT_SPU_TRANSFER_H
#define STREAMRT_SPU_TRANSFER_H

#include "job.h"

#include <spu_mfcio.h>

#define SK_SPU_LARGEST_TRANSFER 16384
#define SK_SPU_LONGEST_LIST 2048

/* More than any local store, and still far from overflowing when a few are added. */
#define SK_SPU_TOO_LARGE 0x100000

static inline void sk_spu_wait(uint32_t tags) {
    mfc_write_tag_mask(tags);
    mfc_read_tag_status_all();
}

/* A fenced transfer starts after all earlier ones with its tag. */
typedef enum sk_spu_direction {
    SK_SPU_GET,
    SK_SPU_GET_FENCED,
    SK_SPU_PUT,
    SK_SPU_PUT_FENCED
} sk_spu_direction;

typedef struct sk_spu_transfer {
    sk_spu_direction direction;
    uint32_t tag;
} sk_spu_transfer;

static inline uint32_t sk_spu_within_quadword(uint64_t address) {
    return (uint32_t)address % SK_SPU_QUADWORD;
}

/* The most that one transfer can take from the front of a run. */
static inline uint32_t sk_spu_piece(uint64_t address, uint32_t bytes) {
    const uint32_t low = sk_spu_within_quadword(address);
    if (low == 0 && bytes >= SK_SPU_QUADWORD) {
        return bytes < SK_SPU_LARGEST_TRANSFER ? bytes & ~15U : SK_SPU_LARGEST_TRANSFER;
    }
    uint32_t piece = 8;
    while (piece > bytes || low % piece != 0) {
        piece /= 2;
    }
    return piece;
}

static void sk_spu_move_run(sk_spu_transfer how, char *local, uint64_t address, uint32_t bytes) {
    if (how.direction < SK_SPU_PUT) {
        const uint32_t before = sk_spu_within_quadword(address);
        local -= before;
        address -= before;
        bytes = sk_spu_round_up(before + bytes, SK_SPU_QUADWORD);
    }
    for (uint32_t done = 0, piece = 0; done < bytes; done += piece) {
        piece = sk_spu_piece(address + done, bytes - done);
        if (how.direction == SK_SPU_PUT) {
            mfc_put(local + done, address + done, piece, how.tag, 0, 0);
        } else if (how.direction == SK_SPU_PUT_FENCED) {
            mfc_putf(local + done, address + done, piece, how.tag, 0, 0);
        } else if (how.direction == SK_SPU_GET_FENCED) {
            mfc_getf(local + done, address + done, piece, how.tag, 0, 0);
        } else {
            mfc_get(local + done, address + done, piece, how.tag, 0, 0);
        }
    }
}

/* ---- Boxes ---- */

typedef struct sk_spu_list_element {
    uint32_t size;
    uint32_t lower_address;
} sk_spu_list_element;

/* How a box of an array lies in the local store. */
typedef struct sk_spu_tile {
    uint64_t address; /* of its first element in memory */
    const int64_t *stride;
    uint32_t count[4]; /* of runs, along each dimension past the first */
    uint32_t run;      /* bytes; rows that follow each other in memory make one run */
    uint32_t pitch[4]; /* the strides in the local store */
    uint32_t bytes;    /* that its buffer needs, or SK_SPU_TOO_LARGE */
} sk_spu_tile;

/* The least distance between runs, or planes, that keeps their quadwords apart. */
static inline uint32_t sk_spu_pitch(uint64_t address, uint32_t span, int64_t stride) {
    const uint32_t shift = sk_spu_within_quadword((uint64_t)stride);
    return shift == 0 ? sk_spu_round_up(sk_spu_within_quadword(address) + span, SK_SPU_QUADWORD)
                      : sk_spu_round_up(span, SK_SPU_QUADWORD) + SK_SPU_QUADWORD + shift;
}

static sk_spu_tile sk_spu_lay_out(const sk_spu_operand *array, uint32_t size, const sk_box *box) {
    sk_spu_tile tile = {array->address, array->stride, {1, 1, 1, 1}, size, {0}, SK_SPU_TOO_LARGE};
    uint32_t span = size;
    bool ragged = false;
    for (int d = 0; d < 4; d++) {
        const int64_t length = array->stride[d] == 0 ? 1 : box->hi[d] - box->lo[d];
        const bool continues = span == tile.run && array->stride[d] == (int64_t)span;
        tile.address += (uint64_t)(box->lo[d] * array->stride[d]);
        if (length == 1) {
            tile.pitch[d] = d == 0 && continues ? size : 0;
            continue;
        }
        /* Runs that start at different places in a quadword can take one more. */
        ragged |= !continues && sk_spu_within_quadword((uint64_t)array->stride[d]) != 0;
        tile.pitch[d] = continues ? span : 0;
        tile.count[d] = continues ? 1 : (uint32_t)length;
        if (length * span >= SK_SPU_TOO_LARGE) {
            return tile;
        }
        span *= (uint32_t)length;
        tile.run = continues ? span : tile.run;
    }
    span = tile.run;
    for (int d = 1; d < 4 && span < SK_SPU_TOO_LARGE; d++) {
        if (tile.count[d] > 1) {
            tile.pitch[d] = sk_spu_pitch(ragged ? 15 : tile.address, span, array->stride[d]);
            span += (tile.count[d] - 1) * tile.pitch[d];
        }
    }
    tile.bytes = span < SK_SPU_TOO_LARGE ? span : SK_SPU_TOO_LARGE;
    return tile;
}

static inline uint32_t sk_spu_run_count(const sk_spu_tile *tile) {
    return tile->count[1] * tile->count[2] * tile->count[3];
}

/* Transfers are fastest where both ends agree within a whole line. */
static inline char *sk_spu_first_element(const sk_spu_tile *tile, char *buffer) {
    return buffer + (uint32_t)tile->address % SK_SPU_LINE;
}

/* One command takes a plane whose runs are whole quadwords that follow each other in the local
 * store, so that the SPU need not wait for room in the queue. Returns false for any other. */
static bool sk_spu_move_list(sk_spu_transfer how, const sk_spu_tile *tile, char *local,
                             uint64_t address, sk_spu_list_element *list) {
    const uint32_t rows = tile->count[1];
    const uint32_t before = sk_spu_within_quadword(address);
    const uint32_t size = sk_spu_round_up(before + tile->run, SK_SPU_QUADWORD);
    const uint64_t first = address - before;
    const uint64_t last = first + (uint64_t)((rows - 1) * tile->stride[1]);
    if (rows == 1 || rows > SK_SPU_LONGEST_LIST || size > SK_SPU_LARGEST_TRANSFER ||
        size != tile->pitch[1] || (how.direction == SK_SPU_PUT && size != tile->run) ||
        ((first ^ last) | (first ^ (first + size)) | (last ^ (last + size))) >> 32 != 0) {
        return false;
    }
    for (uint32_t row = 0; row < rows; row++) {
        list[row].size = size;
        list[row].lower_address = (uint32_t)first + row * (uint32_t)tile->stride[1];
    }
    const uint32_t list_size = rows * (uint32_t)sizeof *list;
    if (how.direction == SK_SPU_PUT) {
        mfc_putl(local, first, list, list_size, how.tag, 0, 0);
    } else if (how.direction == SK_SPU_GET_FENCED) {
        mfc_getlf(local - before, first, list, list_size, how.tag, 0, 0);
    } else {
        mfc_getl(local - before, first, list, list_size, how.tag, 0, 0);
    }
    return true;
}

/* `list` has room for an element for each run, and is in use until the transfer ends. */
static void sk_spu_move_tile(sk_spu_transfer how, const sk_spu_tile *tile, char *buffer,
                             sk_spu_list_element *list) {
    for (uint32_t w = 0; w < tile->count[3]; w++) {
        for (uint32_t z = 0; z < tile->count[2]; z++, list += tile->count[1]) {
            char *const local =
                sk_spu_first_element(tile, buffer) + w * tile->pitch[3] + z * tile->pitch[2];
            const uint64_t address =
                tile->address + (uint64_t)(w * tile->stride[3] + z * tile->stride[2]);
            if (sk_spu_move_list(how, tile, local, address, list)) {
                continue;
            }
            for (uint32_t y = 0; y < tile->count[1]; y++) {
                sk_spu_move_run(how, local + y * tile->pitch[1],
                                address + (uint64_t)(y * tile->stride[1]), tile->run);
            }
        }
    }
}

#endif
