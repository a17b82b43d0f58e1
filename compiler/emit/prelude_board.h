
/* ---- What the groups of a launch tell each other ----
 *
 * A slot of the board starts as zeros. Once it is published, it holds a word together with a flag,
 * so whoever sees the flag has the word, with no fence. sk_peek gives the word in its low half, and
 * sets bit 32 if it is there. */

#define SK_PUBLISHED ((uint64_t)1 << 32)

#if defined(__CUDACC__)

SK_FUNCTION int64_t sk_take_ticket(uint64_t *slot) {
    return atomicAdd((unsigned *)slot, 1U);
}

SK_FUNCTION void sk_publish(uint64_t *slot, uint32_t word) {
    *(volatile uint64_t *)slot = SK_PUBLISHED | word;
}

SK_FUNCTION uint64_t sk_peek(uint64_t *slot) {
    return *(volatile uint64_t *)slot;
}

/* Counts add up to the same in any order, so they need no tree. A tile publishes its own count,
 * adds those before it until it meets a running total, and replaces its count by the next total. */
#define SK_OWN_COUNT ((uint64_t)1 << 62)
#define SK_RUNNING_TOTAL ((uint64_t)1 << 63)

SK_FUNCTION uint64_t sk_add_up_lanes(uint64_t value) {
    for (unsigned distance = 1; distance < 32; distance *= 2) {
        const uint64_t earlier = __shfl_up_sync(~0U, value, distance);
        value += threadIdx.x % 32 >= distance ? earlier : 0;
    }
    return value;
}

SK_FUNCTION uint64_t sk_look_back(const volatile uint64_t *slots, int64_t stride, int64_t tile) {
    uint64_t sum = 0;
    unsigned totals = 0;
    for (int64_t at = tile - 1 - threadIdx.x; totals == 0; at -= 32) {
        uint64_t held = at < 0 ? SK_RUNNING_TOTAL : slots[at * stride];
        while (__any_sync(~0U, held == 0))
            if (held == 0)
                held = slots[at * stride];
        totals = __ballot_sync(~0U, held >= SK_RUNNING_TOTAL);
        sum += (totals & ((1U << threadIdx.x) - 1)) == 0 ? held % SK_OWN_COUNT : 0;
    }
    return __shfl_sync(~0U, sk_add_up_lanes(sum), 31);
}

/* The sum of `count` over all earlier threads of the launch. A group's threads all call it, in
 * whole warps, and meet before they call it again. Each tile has a slot, `stride` after the last.
 */
SK_FUNCTION int64_t sk_count_before(volatile uint64_t *slots, int64_t stride, int64_t tile,
                                    int64_t count) {
    __shared__ uint64_t warps[32];
    const uint64_t so_far = sk_add_up_lanes(count);
    if (threadIdx.x % 32 == 31)
        warps[threadIdx.x / 32] = so_far;
    __syncthreads();
    if (threadIdx.x < 32) {
        const uint64_t own = threadIdx.x < blockDim.x / 32 ? warps[threadIdx.x] : 0;
        const uint64_t in_tile = sk_add_up_lanes(own);
        if (threadIdx.x == 31)
            slots[tile * stride] = SK_OWN_COUNT | in_tile;
        const uint64_t before = sk_look_back(slots, stride, tile);
        if (threadIdx.x == 31)
            slots[tile * stride] = SK_RUNNING_TOTAL | (before + in_tile);
        warps[threadIdx.x] = before + in_tile - own;
    }
    __syncthreads();
    return warps[threadIdx.x / 32] + so_far - count;
}

#else

SK_FUNCTION int64_t sk_take_ticket(SK_GLOBAL uint64_t *slot) {
    return atomic_inc((volatile SK_GLOBAL uint32_t *)slot);
}

#ifdef __NV_CL_C_VERSION

SK_FUNCTION void sk_publish(SK_GLOBAL uint64_t *slot, uint32_t word) {
    __asm__ volatile("st.volatile.global.u64 [%0], %1;" : : "l"(slot), "l"(SK_PUBLISHED | word));
}

SK_FUNCTION uint64_t sk_peek(SK_GLOBAL uint64_t *slot) {
    uint64_t held;
    __asm__ volatile("ld.volatile.global.u64 %0, [%1];" : "=l"(held) : "l"(slot));
    return held;
}

#else

/* Only atomics are sure to pass between groups, and only those of 32 bits to exist. So each half of
 * the slot has half of the word, and a flag of its own. */
SK_FUNCTION void sk_publish(SK_GLOBAL uint64_t *slot, uint32_t word) {
    atomic_xchg((volatile SK_GLOBAL uint32_t *)slot, 0x10000U | (word & 0xffffU));
    atomic_xchg((volatile SK_GLOBAL uint32_t *)slot + 1, 0x10000U | word >> 16);
}

SK_FUNCTION uint64_t sk_peek(SK_GLOBAL uint64_t *slot) {
    const uint32_t low = atomic_cmpxchg((volatile SK_GLOBAL uint32_t *)slot, 0U, 0U);
    const uint32_t high = atomic_cmpxchg((volatile SK_GLOBAL uint32_t *)slot + 1, 0U, 0U);
    return (low & high & 0x10000U ? SK_PUBLISHED : 0) | high << 16 | (low & 0xffffU);
}

#endif
#endif
