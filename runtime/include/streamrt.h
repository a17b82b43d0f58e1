/* The C API of programs that call stream kernels. Link with -lstreamrt.
 *
 * Every function may be called from any thread. One that fails returns a status other than SK_OK
 * (or a null pointer), passes one line to the error handler and leaves it in sk_last_error(). */
#ifndef STREAMRT_H
#define STREAMRT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define SK_API __attribute__((visibility("default")))
#else
#define SK_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors ---- */

typedef enum sk_status {
    SK_OK = 0,
    SK_ERROR_ARGUMENT, /* a null pointer, a bad layout, or destinations that share an element */
    SK_ERROR_TYPE,     /* a stream of another element type than the kernel takes */
    SK_ERROR_SHAPE,    /* shapes that disagree, or an extent past a limit */
    SK_ERROR_RANGE,    /* a subscript outside its array */
    SK_ERROR_ASSERT,   /* a false assert */
    SK_ERROR_CHECK,    /* a mistake that only -check reports */
    SK_ERROR_MEMORY,   /* no memory, on the host or on the device */
    SK_ERROR_TARGET,   /* the target is unknown, missing here, or not in the module */
    SK_ERROR_DEVICE    /* a device or its driver failed */
} sk_status;

/* The calling thread's latest failure, or "". Valid until that thread's next failure. */
SK_API const char *sk_last_error(void);

/* Runs on the thread whose call failed. The message has no newline. */
typedef void sk_error_handler(sk_status status, const char *message, void *context);

/* Replaces the handler of the whole process. Null restores the default, which prints to stderr. */
SK_API void sk_set_error_handler(sk_error_handler *handler, void *context);

/* ---- Element types ---- */

/* Bits 0 to 3 name the scalar (0 in a struct), 4 to 7 hold the alignment, 8 to 31 the size, and
 * the rest a hash of a struct's members. Each type below is an integer constant expression. */
typedef uint64_t sk_type;

#define SK_STRUCT_TYPE(size, alignment, hash32)                                                    \
    ((sk_type)(hash32) << 32 | (sk_type)(size) << 8 | (sk_type)(alignment) << 4)
#define SK_VECTOR_TYPE(scalar, size, width)                                                        \
    (SK_STRUCT_TYPE((size) * (width), size, 0) | (sk_type)(scalar))

#define SK_BOOL SK_VECTOR_TYPE(1, 1, 1)
#define SK_BOOL2 SK_VECTOR_TYPE(1, 1, 2)
#define SK_BOOL3 SK_VECTOR_TYPE(1, 1, 3)
#define SK_BOOL4 SK_VECTOR_TYPE(1, 1, 4)
#define SK_CHAR SK_VECTOR_TYPE(2, 1, 1)
#define SK_CHAR2 SK_VECTOR_TYPE(2, 1, 2)
#define SK_CHAR3 SK_VECTOR_TYPE(2, 1, 3)
#define SK_CHAR4 SK_VECTOR_TYPE(2, 1, 4)
#define SK_UCHAR SK_VECTOR_TYPE(3, 1, 1)
#define SK_UCHAR2 SK_VECTOR_TYPE(3, 1, 2)
#define SK_UCHAR3 SK_VECTOR_TYPE(3, 1, 3)
#define SK_UCHAR4 SK_VECTOR_TYPE(3, 1, 4)
#define SK_SHORT SK_VECTOR_TYPE(4, 2, 1)
#define SK_SHORT2 SK_VECTOR_TYPE(4, 2, 2)
#define SK_SHORT3 SK_VECTOR_TYPE(4, 2, 3)
#define SK_SHORT4 SK_VECTOR_TYPE(4, 2, 4)
#define SK_USHORT SK_VECTOR_TYPE(5, 2, 1)
#define SK_USHORT2 SK_VECTOR_TYPE(5, 2, 2)
#define SK_USHORT3 SK_VECTOR_TYPE(5, 2, 3)
#define SK_USHORT4 SK_VECTOR_TYPE(5, 2, 4)
#define SK_INT SK_VECTOR_TYPE(6, 4, 1)
#define SK_INT2 SK_VECTOR_TYPE(6, 4, 2)
#define SK_INT3 SK_VECTOR_TYPE(6, 4, 3)
#define SK_INT4 SK_VECTOR_TYPE(6, 4, 4)
#define SK_UINT SK_VECTOR_TYPE(7, 4, 1)
#define SK_UINT2 SK_VECTOR_TYPE(7, 4, 2)
#define SK_UINT3 SK_VECTOR_TYPE(7, 4, 3)
#define SK_UINT4 SK_VECTOR_TYPE(7, 4, 4)
#define SK_LONG SK_VECTOR_TYPE(8, 8, 1)
#define SK_LONG2 SK_VECTOR_TYPE(8, 8, 2)
#define SK_LONG3 SK_VECTOR_TYPE(8, 8, 3)
#define SK_LONG4 SK_VECTOR_TYPE(8, 8, 4)
#define SK_ULONG SK_VECTOR_TYPE(9, 8, 1)
#define SK_ULONG2 SK_VECTOR_TYPE(9, 8, 2)
#define SK_ULONG3 SK_VECTOR_TYPE(9, 8, 3)
#define SK_ULONG4 SK_VECTOR_TYPE(9, 8, 4)
#define SK_FLOAT SK_VECTOR_TYPE(10, 4, 1)
#define SK_FLOAT2 SK_VECTOR_TYPE(10, 4, 2)
#define SK_FLOAT3 SK_VECTOR_TYPE(10, 4, 3)
#define SK_FLOAT4 SK_VECTOR_TYPE(10, 4, 4)
#define SK_DOUBLE SK_VECTOR_TYPE(11, 8, 1)
#define SK_DOUBLE2 SK_VECTOR_TYPE(11, 8, 2)
#define SK_DOUBLE3 SK_VECTOR_TYPE(11, 8, 3)
#define SK_DOUBLE4 SK_VECTOR_TYPE(11, 8, 4)

/* The bytes of one element. */
static inline size_t sk_type_size(sk_type type) {
    return type >> 8 & 0xffffffU;
}

/* sk_float2, sk_float3, sk_float4 and so on. They are packed: sk_float3 takes 12 bytes. */
#define SK_DECLARE_VECTORS(name, scalar)                                                           \
    typedef struct sk_##name##2 {                                                                  \
        scalar x, y;                                                                               \
    }                                                                                              \
    sk_##name##2;                                                                                  \
    typedef struct sk_##name##3 {                                                                  \
        scalar x, y, z;                                                                            \
    }                                                                                              \
    sk_##name##3;                                                                                  \
    typedef struct sk_##name##4 {                                                                  \
        scalar x, y, z, w;                                                                         \
    }                                                                                              \
    sk_##name##4;
SK_DECLARE_VECTORS(bool, bool)
SK_DECLARE_VECTORS(char, int8_t)
SK_DECLARE_VECTORS(uchar, uint8_t)
SK_DECLARE_VECTORS(short, int16_t)
SK_DECLARE_VECTORS(ushort, uint16_t)
SK_DECLARE_VECTORS(int, int32_t)
SK_DECLARE_VECTORS(uint, uint32_t)
SK_DECLARE_VECTORS(long, int64_t)
SK_DECLARE_VECTORS(ulong, uint64_t)
SK_DECLARE_VECTORS(float, float)
SK_DECLARE_VECTORS(double, double)
#undef SK_DECLARE_VECTORS

/* ---- Shapes ---- */

/* The first `rank` extents count, slowest dimension first, as in a C array. */
typedef struct sk_shape {
    int rank;
    size_t extent[4];
} sk_shape;

static inline sk_shape sk_shape1(size_t length) {
    const sk_shape shape = {1, {length, 0, 0, 0}};
    return shape;
}

static inline sk_shape sk_shape2(size_t rows, size_t columns) {
    const sk_shape shape = {2, {rows, columns, 0, 0}};
    return shape;
}

static inline sk_shape sk_shape3(size_t planes, size_t rows, size_t columns) {
    const sk_shape shape = {3, {planes, rows, columns, 0}};
    return shape;
}

static inline sk_shape sk_shape4(size_t volumes, size_t planes, size_t rows, size_t columns) {
    const sk_shape shape = {4, {volumes, planes, rows, columns}};
    return shape;
}

/* ---- Streams ---- */

typedef struct sk_stream sk_stream;

/* A stream over the caller's array, which must outlive it. A call sees what the array holds now,
 * and its results are there when it returns. */
SK_API sk_stream *sk_stream_wrap(sk_type type, sk_shape shape, void *data);

/* Likewise, with the distance in bytes between neighbours in each of the shape's dimensions,
 * slowest first. Bytes between the elements are never read or written. */
SK_API sk_stream *sk_stream_wrap_strided(sk_type type, sk_shape shape,
                                         const ptrdiff_t *byte_strides, void *data);

/* A zeroed stream in the runtime's memory. It stays where it was last used, and a call on it may
 * return before the device has finished. */
SK_API sk_stream *sk_stream_new(sk_type type, sk_shape shape);

/* Waits for calls on the stream, releases it in any case, and reports a late failure. Null is
 * allowed. */
SK_API sk_status sk_stream_free(sk_stream *stream);

/* Copy all elements from or to a packed array, which is free for reuse on return. */
SK_API sk_status sk_stream_upload(sk_stream *stream, const void *from);
SK_API sk_status sk_stream_download(const sk_stream *stream, void *to);

/* Sets every element to the one at `value`. */
SK_API sk_status sk_stream_fill(sk_stream *stream, const void *value);

/* Both work by value, on streams of one type and shape. Between owned streams that have no views
 * they take constant time; otherwise they copy the contents. */
SK_API sk_status sk_stream_assign(sk_stream *to, const sk_stream *from);
SK_API sk_status sk_stream_swap(sk_stream *left, sk_stream *right);

/* Of a null stream, these give a shape of rank 0, type 0 and no elements. */
SK_API sk_shape sk_stream_shape(const sk_stream *stream);
SK_API sk_type sk_stream_type(const sk_stream *stream);
SK_API size_t sk_stream_count(const sk_stream *stream);

/* Waits for the queued calls of all threads, and reports a late failure. */
SK_API sk_status sk_sync(void);

/* ---- Views ----
 *
 * A view is a stream with positions of its own, whose elements are those of another stream. It is
 * freed like any stream, before or after that one. Origins and steps are slowest dimension first;
 * missing leading ones are 0 and 1. */

/* The elements of `shape`, from `origin` on. */
SK_API sk_stream *sk_view_box(const sk_stream *stream, sk_shape origin, sk_shape shape);

/* Elements 0, step, 2 * step ... of each dimension. */
SK_API sk_stream *sk_view_stride(const sk_stream *stream, sk_shape steps);

/* The same elements, in row-major order, in another shape. */
SK_API sk_stream *sk_view_reshape(const sk_stream *stream, sk_shape shape);

/* The rows and columns of each plane change places. */
SK_API sk_stream *sk_view_transpose(const sk_stream *stream);

/* Index i reads element i * old extent / new extent. It can only be read. */
SK_API sk_stream *sk_view_resize(const sk_stream *stream, sk_shape shape);

/* A stream whose elements are their own positions, x first: int for a shape of rank 1, up to int4
 * for rank 4. It takes no storage, and can only be read. */
SK_API sk_stream *sk_stream_grid(sk_shape shape);

/* ---- Beside other CUDA code ----
 *
 * All is in the primary context, which CUDA's runtime and libraries use too. */

/* A stream over the caller's packed array on the CUDA device. Calls on it are queued. */
SK_API sk_stream *sk_stream_wrap_device(sk_type type, sk_shape shape, void *data);

/* The address on the CUDA device of an owned stream's first element, or of a view's. The stream
 * stays there until it is freed. */
SK_API void *sk_stream_device_ptr(const sk_stream *stream);

/* Picks the CUDA device of the whole process, by the number that cudaSetDevice takes. */
SK_API sk_status sk_use_device(int ordinal);

/* Queues all later work for that device on a cudaStream_t or CUstream, behind the earlier work.
 * Null is the default stream. The stream must live until another has taken its place. */
SK_API sk_status sk_use_cuda_stream(void *stream);

/* ---- Targets ---- */

/* Picks the target of the whole process, as SK_TARGET does in the environment: "scalar", "sse",
 * "avx2", "avx512", "neon", "spu", "opencl", "cuda", or "cpu" for the best CPU code of each module.
 * Null lets each module use the best target it has. A failure leaves the choice as it was. */
SK_API sk_status sk_use_target(const char *name);

/* The target that was picked. Where the choice is left to the modules, that of the latest call, or
 * before any call the best that the CPU has. */
SK_API const char *sk_target(void);

/* The strings last as long as the process. */
typedef struct sk_target_info {
    const char *name;
    bool available;
    const char *detail; /* what it runs on, or why it cannot run */
} sk_target_info;

/* Describes target number `index`, counting from 0, and loads its driver to find out. Returns false
 * past the last target. A missing target is not a failure. */
SK_API bool sk_describe_target(size_t index, sk_target_info *info);

#ifdef __cplusplus
}
#endif

#endif
