/* An offset below 64 becomes a word with that one bit set. Carry-save adders then sum the words bit
 * by bit, eight in a register, into planes that each hold one binary digit of all the counts. */
#include "cpu/census.h"

#include <string.h>

#if defined(__x86_64__)

#include <immintrin.h>

#define AVX512 __attribute__((target("avx512f,avx512bw,popcnt")))
#define COMPRESSING __attribute__((target("avx512f,avx512bw,avx512vbmi2,popcnt")))
#define INLINE static inline __attribute__((always_inline))

#define ROUND 512 /* the offsets that one tree of adders takes */
#define PLANES 10 /* for the CENSUS_BLOCK / 8 offsets of a word */
#define TRUTH_OF_XOR 0x96
#define TRUTH_OF_MAJORITY 0xe8

/* ---- Counting a list ---- */

/* Adds two more to a plane, and gives the carry. */
INLINE AVX512 __m512i add_two(__m512i *plane, __m512i left, __m512i right) {
    const __m512i carry = _mm512_ternarylogic_epi64(*plane, left, right, TRUTH_OF_MAJORITY);
    *plane = _mm512_ternarylogic_epi64(*plane, left, right, TRUTH_OF_XOR);
    return carry;
}

/* A rotation looks only at the low six bits of each word. */
INLINE AVX512 __m512i bit_of(__m512i offsets, unsigned byte) {
    return _mm512_rolv_epi64(_mm512_set1_epi64(1), _mm512_srli_epi64(offsets, 8 * byte));
}

INLINE AVX512 __m512i add_four(__m512i *planes, __m512i offsets, unsigned first) {
    const __m512i left = add_two(planes, bit_of(offsets, first), bit_of(offsets, first + 1));
    const __m512i right = add_two(planes, bit_of(offsets, first + 2), bit_of(offsets, first + 3));
    return add_two(planes + 1, left, right);
}

INLINE AVX512 __m512i add_eight(__m512i *planes, const uint8_t *list) {
    const __m512i offsets = _mm512_load_si512(list);
    const __m512i left = add_four(planes, offsets, 0);
    return add_two(planes + 2, left, add_four(planes, offsets, 4));
}

INLINE AVX512 __m512i add_sixteen(__m512i *planes, const uint8_t *list) {
    const __m512i left = add_eight(planes, list);
    return add_two(planes + 3, left, add_eight(planes, list + 64));
}

INLINE AVX512 __m512i add_thirty_two(__m512i *planes, const uint8_t *list) {
    const __m512i left = add_sixteen(planes, list);
    return add_two(planes + 4, left, add_sixteen(planes, list + 128));
}

static AVX512 void add_planes(const __m512i *planes, uint64_t *totals) {
    __m512i sums[2] = {_mm512_setzero_si512(), _mm512_setzero_si512()};
    for (int plane = PLANES; plane-- > 0;) {
        uint64_t words[8];
        memcpy(words, &planes[plane], sizeof words);
        __m512i digits = _mm512_setzero_si512();
        for (int word = 0; word < 8; word++) {
            digits = _mm512_mask_add_epi8(digits, words[word], digits, _mm512_set1_epi8(1));
        }
        const __m256i halves[2] = {_mm512_castsi512_si256(digits),
                                   _mm512_extracti64x4_epi64(digits, 1)};
        for (int half = 0; half < 2; half++) {
            sums[half] = _mm512_add_epi16(_mm512_slli_epi16(sums[half], 1),
                                          _mm512_cvtepu8_epi16(halves[half]));
        }
    }
    uint16_t counts[CENSUS_LIST_SCALARS];
    memcpy(counts, sums, sizeof counts);
    for (int scalar = 0; scalar < CENSUS_LIST_SCALARS; scalar++) {
        totals[scalar] += counts[scalar];
    }
}

/* Counts as many whole rounds as the list has, up to a block, and keeps the rest. */
static AVX512 void count_list(census *self, size_t number) {
    uint8_t *const list = self->lists[number];
    const size_t length = self->lengths[number];
    const size_t taken = length < CENSUS_BLOCK ? length / ROUND * ROUND : CENSUS_BLOCK;
    __m512i planes[PLANES] = {0};
    for (size_t at = 0; at < taken; at += ROUND) {
        const __m512i left = add_thirty_two(planes, list + at);
        __m512i carry = add_two(planes + 5, left, add_thirty_two(planes, list + at + ROUND / 2));
#pragma GCC unroll 8
        for (int plane = 6; plane < PLANES; plane++) {
            const __m512i next = _mm512_and_si512(planes[plane], carry);
            planes[plane] = _mm512_xor_si512(planes[plane], carry);
            carry = next;
        }
    }
    __m512i finished[PLANES];
    memcpy(finished, planes, sizeof finished);
    add_planes(finished, self->totals + number * CENSUS_LIST_SCALARS);
    memmove(list, list + taken, self->lengths[number] = length - taken);
}

/* ---- Filling the lists ---- */

/* The 64 offsets from `at` on, in no order. */
INLINE AVX512 __m512i as_bytes(const uint32_t *at) {
    return _mm512_packus_epi16(
        _mm512_packus_epi32(_mm512_load_si512(at), _mm512_load_si512(at + 16)),
        _mm512_packus_epi32(_mm512_load_si512(at + 32), _mm512_load_si512(at + 48)));
}

/* Lists the offsets from `at` on one by one, and counts the lists that are full. */
static void end_drain(census *self, sk_queue *queue, uint32_t at) {
    for (; at < queue->count; at++) {
        const uint32_t number = queue->offsets[at] / CENSUS_LIST_SCALARS;
        self->lists[number][self->lengths[number]++] = (uint8_t)queue->offsets[at];
    }
    queue->count = 0;
    for (size_t number = 0; number < CENSUS_LISTS; number++) {
        if (self->lengths[number] >= CENSUS_BLOCK) {
            count_list(self, number);
        }
    }
}

static AVX512 void drain_to_one_list(sk_queue *queue) {
    census *const self = queue->state;
    const uint32_t whole = queue->count / 64 * 64;
    uint8_t *const end = self->lists[0] + self->lengths[0];
    for (uint32_t at = 0; at < whole; at += 64) {
        _mm512_storeu_si512(end + at, as_bytes(queue->offsets + at));
    }
    self->lengths[0] += whole;
    end_drain(self, queue, whole);
}

/* Whether there are any, and all are the same. */
INLINE AVX512 bool are_alike(const uint32_t *offsets, uint32_t count) {
    if (count == 0 || offsets[0] != offsets[count - 1] || offsets[0] != offsets[count / 2]) {
        return false;
    }
    const __m512i first = _mm512_set1_epi32((int)offsets[0]);
    __m512i differences = _mm512_setzero_si512();
    for (uint32_t at = 0; at < count; at += 16) {
        differences |= first ^ _mm512_load_si512(offsets + at);
    }
    return _mm512_test_epi32_mask(differences, differences) == 0;
}

static COMPRESSING void drain_to_all_lists(sk_queue *queue) {
    census *const self = queue->state;
    const uint32_t whole = queue->count / 64 * 64;
    if (are_alike(queue->offsets, whole)) {
        self->totals[queue->offsets[0]] += whole;
        end_drain(self, queue, whole);
        return;
    }
    size_t lengths[CENSUS_LISTS];
#pragma GCC unroll 4
    for (size_t number = 0; number < CENSUS_LISTS; number++) {
        lengths[number] = self->lengths[number];
    }
    for (uint32_t at = 0; at < whole; at += 64) {
        const __m512i offsets = as_bytes(queue->offsets + at);
        const __m512i lists = _mm512_and_si512(offsets, _mm512_set1_epi8(-CENSUS_LIST_SCALARS));
#pragma GCC unroll 4
        for (size_t number = 0; number < CENSUS_LISTS; number++) {
            const __mmask64 own = _mm512_cmpeq_epi8_mask(
                lists, _mm512_set1_epi8((char)(number * CENSUS_LIST_SCALARS)));
            _mm512_storeu_si512(self->lists[number] + lengths[number],
                                _mm512_mask_compress_epi8(offsets, own, offsets));
            lengths[number] += (size_t)__builtin_popcountll(own);
        }
    }
    size_t all_bits = 0;
#pragma GCC unroll 4
    for (size_t number = 0; number < CENSUS_LISTS; number++) {
        self->lengths[number] = lengths[number];
        all_bits |= lengths[number];
    }
    if (whole < queue->count || all_bits >= CENSUS_BLOCK) {
        end_drain(self, queue, whole);
    }
    queue->count = 0;
}

bool census_can_take(int64_t scalars) {
    return scalars <= CENSUS_LIST_SCALARS ||
           (scalars <= CENSUS_LISTS * CENSUS_LIST_SCALARS && __builtin_cpu_supports("avx512vbmi2"));
}

void census_start(census *self, int64_t scalars) {
    memset(self->lengths, 0, sizeof self->lengths);
    memset(self->totals, 0, sizeof self->totals);
    self->scalars = (uint32_t)scalars;
}

void census_attach(census *self, sk_queue *queue) {
    queue->drain = self->scalars <= CENSUS_LIST_SCALARS ? drain_to_one_list : drain_to_all_lists;
    queue->state = self;
}

/* The low bytes of a sum come first, whatever the size. */
void census_finish(census *self, void *array, int64_t size) {
    for (size_t number = 0; number * CENSUS_LIST_SCALARS < self->scalars; number++) {
        count_list(self, number);
        for (uint32_t at = 0; at < self->lengths[number]; at++) {
            self->totals[self->lists[number][at]]++;
        }
    }
    for (uint32_t scalar = 0; scalar < self->scalars; scalar++) {
        uint64_t sum = 0;
        memcpy(&sum, (char *)array + scalar * size, (size_t)size);
        sum += self->totals[scalar];
        memcpy((char *)array + scalar * size, &sum, (size_t)size);
    }
}

#else

bool census_can_take(int64_t scalars) {
    (void)scalars;
    return false;
}

/* Never reached, since no size can be taken. */
void census_start(census *self, int64_t scalars) {
    (void)self, (void)scalars;
}

void census_attach(census *self, sk_queue *queue) {
    (void)self, (void)queue;
}

void census_finish(census *self, void *array, int64_t size) {
    (void)self, (void)array, (void)size;
}

#endif
