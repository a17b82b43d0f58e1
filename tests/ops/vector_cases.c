/* The cases of the vector headers. T is a lane's type and I the signed integer of its size, n is
 * their number and M the mask's name; N and H count the 32-bit and 64-bit lanes. */
#if defined(__x86_64__)
#include <streamrt/ops_avx2.h>
#include <streamrt/ops_avx512.h>
#include <streamrt/ops_sse.h>
#elif defined(__aarch64__)
#include <streamrt/ops_neon.h>
#else
#include <streamrt/ops_spu.h>
#endif

#include "cases.h"

#define GET(from, T, n) sk_load_##T##x##n((from).T)
#define PUT(to, T, n, value) sk_store_##T##x##n((to).T, value)
#define GET_MASK(p, I, n) sk_ne_##I##x##n(sk_load_##I##x##n(p), sk_splat_##I##x##n(0))
#define PUT_MASK(p, M, n, value)                                                                   \
    for (int lane = 0; lane < (n); lane++)                                                         \
    (p)[lane] = sk_extract_##M##x##n(value, lane)

/* ---- Arithmetic ---- */

#define CALL(C, label, name, op, T, n, form, ...)                                                  \
    C(label##_##T##x##n, op, T, T, n, form, PUT(*out, T, n, sk_##name##_##T##x##n(__VA_ARGS__)))
#define UNARY(name, op, C, T, n) CALL(C, name, name, op, T, n, FORM_FREE, GET(in[0], T, n))
#define BINARY(name, op, C, T, n)                                                                  \
    CALL(C, name, name, op, T, n, FORM_FREE, GET(in[0], T, n), GET(in[1], T, n))
#define FMA(C, T, n)                                                                               \
    CALL(C, fma, fma, IR_FMA, T, n, FORM_FREE, GET(in[0], T, n), GET(in[1], T, n), GET(in[2], T, n))
#define UNFUSED(C, T, n)                                                                           \
    CALL(C, unfused, add, OP_UNFUSED, T, n, FORM_FREE,                                             \
         sk_mul_##T##x##n(GET(in[0], T, n), GET(in[1], T, n)), GET(in[2], T, n))
#define SHIFT_BY(C, name, op, T, n)                                                                \
    CALL(C, name, name, op, T, n, FORM_UNIFORM_SECOND, GET(in[0], T, n), *in[1].T)
#define WITH_CONSTANTS(C, name, op, T, n)                                                          \
    CALL(C, name##_two, name, op, T, n, FORM_SECOND_IS_TWO, GET(in[0], T, n),                      \
         sk_splat_##T##x##n(2))                                                                    \
    CALL(C, name##_zero, name, op, T, n, FORM_SECOND_IS_ZERO, GET(in[0], T, n),                    \
         sk_splat_##T##x##n(0))

#define COMPARE(C, name, op, T, I, M, n)                                                           \
    C(name##_##T##x##n, op, I, T, n, FORM_FREE,                                                    \
      PUT_MASK(out->I, M, n, sk_##name##_##T##x##n(GET(in[0], T, n), GET(in[1], T, n))))

#define CHOICE(C, T, I, M, n)                                                                      \
    COMPARE(C, eq, IR_EQ, T, I, M, n)                                                              \
    COMPARE(C, ne, IR_NE, T, I, M, n)                                                              \
    COMPARE(C, lt, IR_LT, T, I, M, n)                                                              \
    COMPARE(C, le, IR_LE, T, I, M, n)                                                              \
    CALL(C, select, select, IR_SELECT, T, n, FORM_FREE, GET_MASK(in[0].I, I, n), GET(in[1], T, n), \
         GET(in[2], T, n))

#define INTEGER(C, T, I, M, n)                                                                     \
    INTEGER_OPS(UNARY, BINARY, C, T, n)                                                            \
    SHIFT_BY(C, shl_by, IR_SHL, T, n)                                                              \
    SHIFT_BY(C, shr_by, IR_SHR, T, n)                                                              \
    CHOICE(C, T, I, M, n)

/* Each rebuilds a comparison from the operations on masks. */
#define EQUAL(I, n) sk_eq_##I##x##n(GET(in[0], I, n), GET(in[1], I, n))
#define ONLY(I, n, lane) sk_eq_##I##x##n(sk_lanes_##I##x##n(), sk_splat_##I##x##n(lane))
#define MASK(C, I, M, n)                                                                           \
    C(not_##M##x##n, IR_NE, I, I, n, FORM_FREE,                                                    \
      PUT_MASK(out->I, M, n, sk_not_##M##x##n(EQUAL(I, n))))                                       \
    C(select_##M##x##n, IR_NE, I, I, n, FORM_FREE,                                                 \
      PUT_MASK(                                                                                    \
          out->I, M, n,                                                                            \
          sk_select_##M##x##n(EQUAL(I, n), sk_splat_##M##x##n(false), sk_splat_##M##x##n(true))))  \
    C(any_##M##x##n, IR_EQ, I, I, n, FORM_FREE,                                                    \
      for (int i = 0; i < (n); i++) out->I[i] = sk_any_##M##x##n(EQUAL(I, n) & ONLY(I, n, i)))

#define CONVERT(C, TO, T, n)                                                                       \
    C(TO##x##n##_from_##T, IR_CONVERT, TO, T, n, FORM_FREE,                                        \
      PUT(*out, TO, n, sk_##TO##x##n##_from_##T##x##n(GET(in[0], T, n))))
#define BOTH_WAYS(C, A, B, n) CONVERT(C, A, B, n) CONVERT(C, B, A, n)

#define WIDTH(C, F, I, U, M, n)                                                                    \
    INTEGER(C, I, I, M, n)                                                                         \
    INTEGER(C, U, I, M, n)                                                                         \
    REAL_OPS(UNARY, BINARY, C, F, n)                                                               \
    UNFUSED(C, F, n)                                                                               \
    WITH_CONSTANTS(C, min, IR_MIN, F, n)                                                           \
    WITH_CONSTANTS(C, max, IR_MAX, F, n)                                                           \
    CHOICE(C, F, I, M, n)                                                                          \
    MASK(C, I, M, n)                                                                               \
    BOTH_WAYS(C, F, I, n)                                                                          \
    BOTH_WAYS(C, F, U, n)                                                                          \
    BOTH_WAYS(C, I, U, n)

#define RESIZE(C, WIDE, T, N, H)                                                                   \
    C(WIDE##x##H##_from_##T, IR_CONVERT, WIDE, T, N, FORM_FREE,                                    \
      PUT(*out, WIDE, H, sk_##WIDE##x##H##_from_low_##T##x##N(GET(in[0], T, N)));                  \
      sk_store_##WIDE##x##H(out->WIDE + (H),                                                       \
                            sk_##WIDE##x##H##_from_high_##T##x##N(GET(in[0], T, N))))              \
    C(T##x##N##_from_##WIDE, IR_CONVERT, T, WIDE, N, FORM_FREE,                                    \
      PUT(*out, T, N,                                                                              \
          sk_##T##x##N##_from_##WIDE##x##H(GET(in[0], WIDE, H),                                    \
                                           sk_load_##WIDE##x##H(in[0].WIDE + (H)))))
#define RESIZES(C, WIDE, N, H)                                                                     \
    RESIZE(C, WIDE, f32, N, H) RESIZE(C, WIDE, i32, N, H) RESIZE(C, WIDE, u32, N, H)

#define RESIZE_MASKS(C, N, H)                                                                      \
    C(m64x##H##_from_m32, IR_EQ, i64, i32, N, FORM_FREE,                                           \
      PUT_MASK(out->i64, m64, H, sk_m64x##H##_from_low_m32x##N(EQUAL(i32, N)));                    \
      PUT_MASK(out->i64 + (H), m64, H, sk_m64x##H##_from_high_m32x##N(EQUAL(i32, N))))             \
    C(m32x##N##_from_m64, IR_NE, i32, i64, N, FORM_SECOND_IS_ZERO,                                 \
      PUT_MASK(out->i32, m32, N,                                                                   \
               sk_m32x##N##_from_m64x##H(GET_MASK(in[0].i64, i64, H),                              \
                                         GET_MASK(in[0].i64 + (H), i64, H))))

#define ARITHMETIC(C, N, H)                                                                        \
    WIDTH(C, f32, i32, u32, m32, N)                                                                \
    WIDTH(C, f64, i64, u64, m64, H)                                                                \
    RESIZES(C, f64, N, H)                                                                          \
    RESIZES(C, i64, N, H)                                                                          \
    RESIZES(C, u64, N, H)                                                                          \
    RESIZE_MASKS(C, N, H)                                                                          \
    UNARY(rsqrt_estimate, IR_RSQRT_ESTIMATE, C, f32, N)

#define ARITHMETIC_WITH_FMA(C, N, H) ARITHMETIC(C, N, H) FMA(C, f32, N) FMA(C, f64, H)
#define ARITHMETIC_WITH_SCALE(C, N, H)                                                             \
    ARITHMETIC_WITH_FMA(C, N, H)                                                                   \
    BINARY(scale, IR_SCALE, C, f32, N) BINARY(scale, IR_SCALE, C, f64, H)

/* ---- Memory of type T, whose values have type R ---- */

#define DEFINE_ACCESS(name, T, O, n, form, writes, statement)                                      \
    static ATTRIBUTE void run_##name(access_operands *a) {                                         \
        statement;                                                                                 \
    }
#define LIST_ACCESS(name, T, O, n, form, writes, statement)                                        \
    {#name, run_##name, KIND_##T, KIND_##O, n, form, writes},

#define READ(C, label, name, T, R, O, n, form, ...)                                                \
    C(label##_##T##x##n, T, O, n, form, false,                                                     \
      PUT(a->value, R, n, sk_##name##_##T##x##n(__VA_ARGS__)))
#define WRITE(C, name, T, O, n, form, ...)                                                         \
    C(name##_##T##x##n, T, O, n, form, true, sk_##name##_##T##x##n(a->memory, __VA_ARGS__))

#define ACCESSES(C, T, R, I, M, n)                                                                 \
    READ(C, load, load, T, R, I, n, ACCESS_WHOLE, a->memory)                                       \
    READ(C, load_masked, load_masked, T, R, I, n, ACCESS_MASKED, a->memory,                        \
         GET_MASK(a->mask.I, I, n))                                                                \
    READ(C, gather, gather, T, R, I, n, ACCESS_INDEXED, a->memory, GET_MASK(a->mask.I, I, n),      \
         GET(a->offsets, I, n))                                                                    \
    READ(C, gather_all, gather, T, R, I, n, ACCESS_INDEXED_WHOLE, a->memory,                       \
         sk_splat_##M##x##n(true), GET(a->offsets, I, n))                                          \
    WRITE(C, store, T, I, n, ACCESS_WHOLE, GET(a->value, R, n))                                    \
    WRITE(C, stream, T, I, n, ACCESS_STREAM, GET(a->value, R, n))                                  \
    WRITE(C, store_masked, T, I, n, ACCESS_MASKED, GET(a->value, R, n), GET_MASK(a->mask.I, I, n)) \
    WRITE(C, scatter, T, I, n, ACCESS_INDEXED, GET_MASK(a->mask.I, I, n), GET(a->offsets, I, n),   \
          GET(a->value, R, n))

#define ACCESSES_32(C, T, R, N, H)                                                                 \
    ACCESSES(C, T, R, i32, m32, N)                                                                 \
    READ(C, gather_far, gather_far, T, R, i64, N, ACCESS_INDEXED, a->memory,                       \
         GET_MASK(a->mask.i32, i32, N), GET(a->offsets, i64, H),                                   \
         sk_load_i64x##H(a->offsets.i64 + (H)))

#define MEMORY(C, N, H)                                                                            \
    ACCESSES_32(C, f32, f32, N, H)                                                                 \
    ACCESSES_32(C, i32, i32, N, H)                                                                 \
    ACCESSES_32(C, u32, u32, N, H)                                                                 \
    ACCESSES_32(C, i8, i32, N, H)                                                                  \
    ACCESSES_32(C, u8, i32, N, H)                                                                  \
    ACCESSES_32(C, i16, i32, N, H)                                                                 \
    ACCESSES_32(C, u16, i32, N, H)                                                                 \
    ACCESSES(C, f64, f64, i64, m64, H)                                                             \
    ACCESSES(C, i64, i64, i64, m64, H)                                                             \
    ACCESSES(C, u64, u64, i64, m64, H)

#define LEVEL(name, CASES, N, H)                                                                   \
    CASES(DEFINE, N, H)                                                                            \
    MEMORY(DEFINE_ACCESS, N, H)                                                                    \
    static const arithmetic_case name##_arithmetic[] = {CASES(LIST, N, H)};                        \
    static const memory_case name##_memory[] = {MEMORY(LIST_ACCESS, N, H)};                        \
    const level name##_level = {name##_arithmetic, COUNT_OF(name##_arithmetic), name##_memory,     \
                                COUNT_OF(name##_memory)};

#if defined(__aarch64__)
#define ATTRIBUTE SK_NEON
LEVEL(neon, ARITHMETIC_WITH_FMA, 4, 2)
#elif defined(SK_SPU)
#define ATTRIBUTE
LEVEL(spu, ARITHMETIC_WITH_FMA, 4, 2)
#else
#define ATTRIBUTE SK_SSE
LEVEL(sse, ARITHMETIC, 4, 2)
#undef ATTRIBUTE

#define ATTRIBUTE SK_AVX2
LEVEL(avx2, ARITHMETIC_WITH_FMA, 8, 4)
#undef ATTRIBUTE

#define ATTRIBUTE SK_AVX512
LEVEL(avx512, ARITHMETIC_WITH_SCALE, 16, 8)
#endif
