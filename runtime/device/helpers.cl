/* The runtime's own kernels, in what CUDA C and OpenCL C share. helpers.c launches them. */
#ifdef __OPENCL_VERSION__
#define KERNEL __kernel
#define FUNCTION static inline
#define GLOBAL __global
#define THREAD ((long)get_global_id(0))
#define THREAD_COUNT ((long)get_global_size(0))
#define THREAD_IN_GROUP ((int)get_local_id(0))
#define SHARED __local
#define BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#else
#define KERNEL extern "C" __global__
#define FUNCTION static __device__ __forceinline__
#define GLOBAL
#define THREAD ((long)blockIdx.x * blockDim.x + threadIdx.x)
#define THREAD_COUNT ((long)gridDim.x * blockDim.x)
#define THREAD_IN_GROUP ((int)threadIdx.x)
#define SHARED __shared__
#define BARRIER() __syncthreads()
#endif

enum { GATHER, SCATTER, FILL, NUMBER };

/* See core/route.h. */
typedef struct route_leg {
    long extent[4];
    long source_extent[4];
    long stride[4];
    long origin;
} route_leg;

FUNCTION long follow_leg(const route_leg *leg, long index, long position[4]) {
    long result = leg->origin;
#pragma unroll
    for (int dimension = 0; dimension < 4; dimension++) {
        const long extent = leg->extent[dimension];
        const long rest = index < extent ? 0 : index / extent;
        position[dimension] = index - rest * extent;
        if (extent != leg->source_extent[dimension]) {
            position[dimension] = position[dimension] * leg->source_extent[dimension] / extent;
        }
        result += position[dimension] * leg->stride[dimension];
        index = rest;
    }
    return result;
}

#define COPY_WORDS(type)                                                                           \
    for (long word = 0; word < size / (long)sizeof(type); word++) {                                \
        ((GLOBAL type *)to)[word] = ((GLOBAL const type *)from)[word];                             \
    }

FUNCTION void copy_element(GLOBAL char *to, GLOBAL const char *from, long size, long alignment) {
    if (alignment >= 8) {
        COPY_WORDS(long)
    } else if (alignment == 4) {
        COPY_WORDS(int)
    } else {
        COPY_WORDS(char)
    }
}

KERNEL void sk_move(GLOBAL char *packed, GLOBAL char *base, GLOBAL const route_leg *rest,
                    route_leg first, long rest_count, long packed_offset, long count, long size,
                    long alignment, long motion) {
    for (long index = THREAD; index < count; index += THREAD_COUNT) {
        long position[4];
        long offset = follow_leg(&first, index, position);
        for (long leg = 0; leg < rest_count; leg++) {
            const route_leg next = rest[leg];
            offset = follow_leg(&next, offset, position);
        }
        GLOBAL char *const element = packed + packed_offset + (motion == FILL ? 0 : index * size);
        if (motion == NUMBER) {
#pragma unroll
            for (int component = 0; component < 4; component++) {
                if (4 * component < size) {
                    ((GLOBAL int *)element)[component] = (int)position[component];
                }
            }
        } else if (motion == GATHER) {
            copy_element(element, base + offset, size, alignment);
        } else {
            copy_element(base + offset, element, size, alignment);
        }
    }
}

/* As sk_fold_op numbers them. */
enum { ADD, MUL, AND, OR, XOR, MIN, MAX };

#define DEFINE_COMBINE(real)                                                                       \
    FUNCTION real combine_##real(long op, real left, real right) {                                 \
        const bool takes_right = (op == MIN ? right < left : right > left) || left != left;        \
        return op == ADD ? left + right : op == MUL ? left * right : takes_right ? right : left;   \
    }

DEFINE_COMBINE(float)
#if !defined(__OPENCL_VERSION__) || defined(cl_khr_fp64)
#define HAS_DOUBLES
DEFINE_COMBINE(double)
#endif

/* As core/type.h numbers them. */
enum { BOOL = 1, CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG, FLOAT, DOUBLE };

/* Any scalar. An integer is widened, and a real is in its own member. */
typedef union scalar {
    long whole;
    float f32;
#ifdef HAS_DOUBLES
    double f64;
#endif
} scalar;

FUNCTION int size_of(long type) {
    return type <= UCHAR ? 1 : type <= USHORT ? 2 : type <= UINT || type == FLOAT ? 4 : 8;
}

/* Devices are little-endian, so a float lies in the low half. */
FUNCTION scalar load_scalar(GLOBAL const char *from, long type) {
    const int size = size_of(type);
    scalar value;
    value.whole = size == 4   ? *(GLOBAL const int *)from
                  : size == 8 ? *(GLOBAL const long *)from
                  : size == 2 ? *(GLOBAL const short *)from
                              : *(GLOBAL const signed char *)from;
    if (type == UCHAR || type == USHORT || type == UINT) {
        value.whole &= (1L << 8 * size) - 1;
    }
    return value;
}

FUNCTION void store_scalar(GLOBAL char *to, long type, scalar value) {
    const int size = size_of(type);
    if (size == 8) {
        *(GLOBAL long *)to = value.whole;
    } else if (size == 4) {
        *(GLOBAL int *)to = (int)value.whole;
    } else if (size == 2) {
        *(GLOBAL short *)to = (short)value.whole;
    } else {
        *to = (char)(type == BOOL ? value.whole != 0 : value.whole);
    }
}

FUNCTION long combine_integers(long op, long type, unsigned long left, unsigned long right) {
    const bool is_less = type == ULONG ? right < left : (long)right < (long)left;
    return op == ADD   ? left + right
           : op == MUL ? left * right
           : op == AND ? left & right
           : op == OR  ? left | right
           : op == XOR ? left ^ right
           : is_less == (op == MIN) ? right : left;
}

FUNCTION scalar combine_scalars(long op, long type, scalar left, scalar right) {
    if (type == FLOAT) {
        left.f32 = combine_float(op, left.f32, right.f32);
#ifdef HAS_DOUBLES
    } else if (type == DOUBLE) {
        left.f64 = combine_double(op, left.f64, right.f64);
#endif
    } else {
        left.whole = combine_integers(op, type, left.whole, right.whole);
    }
    return left;
}

/* Each `team` of neighbouring threads, a power of two up to the share's length, folds one scalar of
 * one result's share of the cells. */
KERNEL void sk_fold_cells(GLOBAL char *results, GLOBAL const char *cells, route_leg corners,
                          route_leg share, long count, long share_count, long team, long size,
                          long op, long type, long offset) {
    SHARED scalar parts[256];
    const int self = THREAD_IN_GROUP;
    const int place = self & (int)(team - 1);
    for (long first = THREAD - self; first < count * team; first += THREAD_COUNT) {
        const long index = (first + self) / team;
        long position[4];
        GLOBAL const char *const corner =
            cells + follow_leg(&corners, index < count ? index : 0, position);
        scalar total = load_scalar(corner + follow_leg(&share, place, position), type);
#pragma unroll 4
        for (long next = place + team; next < share_count; next += team) {
            total = combine_scalars(op, type, total,
                                    load_scalar(corner + follow_leg(&share, next, position), type));
        }
        int step = 1;
        do {
            parts[self] = total;
            BARRIER();
            if (step < team) {
                total = combine_scalars(op, type, total, parts[self ^ step]);
            }
            BARRIER();
            step *= 2;
        } while (step < team);
        if (place == 0 && index < count) {
            store_scalar(results + index * size + offset, type, total);
        }
    }
}
