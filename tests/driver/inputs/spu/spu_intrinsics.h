/* The types of the SPU's intrinsics, for checking that a program is C: the model is C++ only. As in
 * spu-gcc, they are macros, and two operands must have one type. They compute nothing of use. */
#ifndef SPU_INTRINSICS_H
#define SPU_INTRINSICS_H

typedef unsigned char vec_uchar16 __attribute__((vector_size(16)));
typedef unsigned short vec_ushort8 __attribute__((vector_size(16)));
typedef int vec_int4 __attribute__((vector_size(16)));
typedef unsigned vec_uint4 __attribute__((vector_size(16)));
typedef float vec_float4 __attribute__((vector_size(16)));

#define SPU_SAME(a, b) _Generic((a), __typeof__((void)0, b) : ((a) + (b)))
#define SPU_FROM(From, To, a) ((To)SPU_SAME(a, (From){0}))

#define spu_add(a, b) SPU_SAME(a, b)
#define spu_sub(a, b) SPU_SAME(a, b)
#define spu_and(a, b) ((a) & (b))
#define spu_or(a, b) ((a) | (b))
#define spu_mul(a, b) SPU_FROM(vec_float4, vec_float4, (a) * (b))
#define spu_madd(a, b, c) ((a) * (b) + (c))
#define spu_msub(a, b, c) ((a) * (b) - (c))
#define spu_nmsub(a, b, c) ((c) - (a) * (b))
#define spu_mulo(a, b) SPU_FROM(vec_ushort8, vec_uint4, (a) * (b))
#define spu_rsqrte(a) SPU_FROM(vec_float4, vec_float4, a)
#define spu_cmpeq(a, b) ((vec_uint4)((a) == (b)))
#define spu_cmpgt(a, b) ((vec_uint4)((a) > (b)))
#define spu_cmpabsgt(a, b) SPU_FROM(vec_float4, vec_uint4, (a) + (b))
#define spu_sel(a, b, mask) ((void)((mask) | 0), (a) + (b))
#define spu_shuffle(a, b, pattern) ((a) + (b) + SPU_FROM(vec_uchar16, vec_uchar16, pattern))
#define spu_sl(a, count) ((a) + (count))
#define spu_rlmask(a, count) ((a) + (unsigned)(count))
#define spu_rlqwbyte(a, count) ((void)(count), (a))
#define spu_convtf(a, scale) ((vec_float4)((a) | (scale)))
#define spu_convts(a, scale) SPU_FROM(vec_float4, vec_int4, a)
#define spu_convtu(a, scale) SPU_FROM(vec_float4, vec_uint4, a)
#define spu_cntb(a) SPU_FROM(vec_uchar16, vec_uchar16, a)
#define spu_cntlz(a) SPU_FROM(vec_uint4, vec_uint4, a)
#define spu_gather(a) SPU_FROM(vec_uint4, vec_uint4, a)
#define spu_maskb(a) ((void)(a), (vec_uchar16){0})
#define spu_extract(a, lane) ((a)[lane])
#define spu_splats(a)                                                                              \
    (_Generic((a), unsigned char                                                                   \
              : (vec_uchar16){0}, unsigned                                                         \
              : (vec_uint4){0}, float                                                              \
              : (vec_float4){0}) +                                                                 \
     (a))

#endif
