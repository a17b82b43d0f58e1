
/* ---- What the groups of a launch tell each other ----
 *
 * A slot of the board starts as zeros, and is published once. It holds a word together with a flag,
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
