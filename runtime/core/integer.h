/* Small integer arithmetic on extents. */
#ifndef STREAMRT_CORE_INTEGER_H
#define STREAMRT_CORE_INTEGER_H

#include <stdint.h>

static inline int64_t integer_min(int64_t left, int64_t right) {
    return left < right ? left : right;
}

static inline int64_t integer_max(int64_t left, int64_t right) {
    return left > right ? left : right;
}

static inline int64_t integer_clamp(int64_t value, int64_t low, int64_t high) {
    return integer_min(integer_max(value, low), high);
}

/* The value is not negative. Divisors are mostly powers of two, and a real division would be a
 * large part of a small launch. */
static inline int64_t integer_divide(int64_t value, int64_t divisor) {
    return divisor > 2 && (divisor & (divisor - 1)) != 0
               ? value / divisor
               : value >> __builtin_ctzll((unsigned long long)divisor);
}

static inline int64_t integer_divide_up(int64_t value, int64_t divisor) {
    return integer_divide(value + divisor - 1, divisor);
}

/* Both take a positive value. */
static inline int64_t integer_power_of_two_down(int64_t value) {
    return INT64_C(1) << (63 - __builtin_clzll((unsigned long long)value));
}

static inline int64_t integer_power_of_two_up(int64_t value) {
    return integer_power_of_two_down(2 * value - 1);
}

static inline int64_t integer_common_divisor(int64_t left, int64_t right) {
    return right == 0 ? left : integer_common_divisor(right, left % right);
}

#endif
