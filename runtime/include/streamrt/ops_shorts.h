/* Vector operations in 16-bit lanes that all instruction sets share, as macros that define them.
 *
 * The types are sk_h16xS and sk_uh16xS, where S is twice N. A comparison gives lanes of 0 and -1.
 * Each set defines min, max, abs and the conversions: sk_load_i8_as_h16xS and its like, and those
 * from and to 32-bit lanes. */
#ifndef STREAMRT_OPS_SHORTS_H
#define STREAMRT_OPS_SHORTS_H

#include "ops_vector.h"

#define SK_DEFINE_SHORT_TYPES(S)                                                                   \
    SK_DEFINE_INTEGER(uh16x##S, uh16x##S, uint16_t, S, 16)                                         \
    SK_DEFINE_INTEGER(h16x##S, uh16x##S, int16_t, S, 16)

#define SK_DEFINE_SHORTS(S)                                                                        \
    SK_DEFINE_COMPARISONS(h16x##S, h16x##S)                                                        \
    SK_DEFINE_COMPARISONS(uh16x##S, h16x##S)                                                       \
    SK_VECTOR sk_uh16x##S sk_abs_uh16x##S(sk_uh16x##S a) {                                         \
        return a;                                                                                  \
    }                                                                                              \
    SK_VECTOR sk_h16x##S sk_load_i16_as_h16x##S(const int16_t *p) {                                \
        return sk_load_h16x##S(p);                                                                 \
    }                                                                                              \
    SK_VECTOR sk_h16x##S sk_load_u16_as_h16x##S(const uint16_t *p) {                               \
        return (sk_h16x##S)sk_load_uh16x##S(p);                                                    \
    }                                                                                              \
    SK_VECTOR void sk_store_i16_as_h16x##S(int16_t *p, sk_h16x##S a) {                             \
        sk_store_h16x##S(p, a);                                                                    \
    }                                                                                              \
    SK_VECTOR void sk_store_u16_as_h16x##S(uint16_t *p, sk_h16x##S a) {                            \
        sk_store_uh16x##S(p, (sk_uh16x##S)a);                                                      \
    }                                                                                              \
    SK_VECTOR void sk_store_i8_as_h16x##S(int8_t *p, sk_h16x##S a) {                               \
        sk_store_u8_as_h16x##S((uint8_t *)p, a);                                                   \
    }

#endif
