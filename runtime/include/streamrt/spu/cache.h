/* The software cache, through which a kernel reads what cannot be fetched in advance. It holds
 * lines of main memory, each in the one place that its address gives. */
#ifndef STREAMRT_SPU_CACHE_H
#define STREAMRT_SPU_CACHE_H

#include "../ops_spu.h"
#include "transfer.h"

#define SK_SPU_CACHE_LINES 128
#define SK_SPU_CACHE_TAG 4

typedef struct sk_spu_outbox sk_spu_outbox;

/* What the variants get as their frame. */
typedef struct sk_spu_frame {
    sk_frame common;
    const sk_spu_operand *operands;
    uint64_t *held; /* the address of each line; 0 for none */
    char *lines;
    sk_spu_outbox *outbox;
} sk_spu_frame;

static inline int64_t sk_address_of(const sk_frame *frame, uint32_t param) {
    return (int64_t)((const sk_spu_frame *)frame)->operands[param].address;
}

/* The higher bits take part, or rows a power of two apart would all want one place. */
static inline const void *sk_cached(const sk_frame *frame, int64_t address) {
    const sk_spu_frame *const cache = (const sk_spu_frame *)frame;
    const uint32_t low = (uint32_t)address;
    const uint32_t place = (low >> 7 ^ low >> 14 ^ low >> 21) % SK_SPU_CACHE_LINES;
    const uint64_t wanted = (uint64_t)address & ~(uint64_t)(SK_SPU_LINE - 1);
    char *const line = cache->lines + place * SK_SPU_LINE;
    if (__builtin_expect(cache->held[place] != wanted, 0)) {
        mfc_get(line, wanted, SK_SPU_LINE, SK_SPU_CACHE_TAG, 0, 0);
        cache->held[place] = wanted;
        sk_spu_wait(1U << SK_SPU_CACHE_TAG);
    }
    return line + low % SK_SPU_LINE;
}

/* Calls keep the code small, which matters more here. `offsets` are in elements of type T. */
#define SK_DEFINE_CACHED(name, T, R, I, M, lanes)                                                  \
    SK_RARE T sk_cached_##name(const sk_frame *frame, int64_t address) {                           \
        T value;                                                                                   \
        __builtin_memcpy(&value, __builtin_assume_aligned(sk_cached(frame, address), sizeof(T)),   \
                         sizeof value);                                                            \
        return value;                                                                              \
    }                                                                                              \
    SK_RARE sk_##R sk_cached_##name##x##lanes(const sk_frame *frame, int64_t address, sk_##M mask, \
                                              sk_##I offsets) {                                    \
        sk_##R result = {0};                                                                       \
        SK_FOR_ACTIVE(lane, M, mask) {                                                             \
            result[lane] = sk_cached_##name(frame, address + offsets[lane] * (int64_t)sizeof(T));  \
        }                                                                                          \
        return result;                                                                             \
    }

#define SK_DEFINE_CACHED_32(name, T, R)                                                            \
    SK_DEFINE_CACHED(name, T, R, i32x4, m32x4, 4)                                                  \
    SK_RARE sk_##R sk_cached_far_##name##x4(const sk_frame *frame, int64_t address, sk_m32x4 mask, \
                                            sk_i64x2 low, sk_i64x2 high) {                         \
        const int64_t offsets[] = {low[0], low[1], high[0], high[1]};                              \
        sk_##R result = {0};                                                                       \
        SK_FOR_ACTIVE(lane, m32x4, mask) {                                                         \
            result[lane] = sk_cached_##name(frame, address + offsets[lane] * (int64_t)sizeof(T));  \
        }                                                                                          \
        return result;                                                                             \
    }

SK_DEFINE_CACHED_32(f32, float, f32x4)
SK_DEFINE_CACHED_32(i32, int32_t, i32x4)
SK_DEFINE_CACHED_32(u32, uint32_t, u32x4)
SK_DEFINE_CACHED_32(i8, int8_t, i32x4)
SK_DEFINE_CACHED_32(u8, uint8_t, i32x4)
SK_DEFINE_CACHED_32(i16, int16_t, i32x4)
SK_DEFINE_CACHED_32(u16, uint16_t, i32x4)
SK_DEFINE_CACHED(f64, double, f64x2, i64x2, m64x2, 2)
SK_DEFINE_CACHED(i64, int64_t, i64x2, i64x2, m64x2, 2)
SK_DEFINE_CACHED(u64, uint64_t, u64x2, i64x2, m64x2, 2)

#endif
