/* Lets one short file give a kernel's natural C, its natural CUDA, and its problem.
 *
 * With KERNEL_HEADER defined, the file is built as a problem. Without, all the files are built
 * together as one peer, so their helpers need different names. */
#ifndef STREAMCC_BENCH_WIDE_H
#define STREAMCC_BENCH_WIDE_H

#include "problem.h"

#include <math.h>
#include <stdlib.h>

#define COUNT(i, n) for (int i = 0; i < (n); i++)

#ifdef __CUDACC__
#include "loops.cuh"
#define PEER_LINKAGE extern "C"
#else
#include "loops.h"
#define PEER_LINKAGE
#endif

/* In a peer, declares `name` as the array with that index. */
#define ARRAY(index, type, name) type *name = (type *)arrays[index].data

/* Starts a function that sets the inputs which are not random, for PROBLEM's `.fill`. */
#define FILL(name) __attribute__((unused)) static void name(const int *size, void *const *arrays)

/* The sizes of a feature's row. FEWER is for elements that are large or costly. */
#define COUNTED size[0]
#define FEWER size[1]
#define SIDE size[2]

/* A number that a compiler cannot know. */
#define GIVEN(number) ((number) + size[3])

HELPER int clamp(int value, int low, int high) {
    return min(max(value, low), high);
}

#ifndef KERNEL_HEADER

#define PEER(name) PEER_LINKAGE void plain_##name(const int *size, const argument *arrays)
#define SIZES(...)
#define FEATURE_SIZES()
#define ARRAYS(...)
#define CALL(...)
#define PROBLEM(...)

#else

#include KERNEL_HEADER

/* Here the peer is only checked, by the compiler's warnings and the linter. */
#define PEER(name)                                                                                 \
    __attribute__((unused)) static void plain_##name(const int *size, const argument *arrays)

/* Each argument is a row's `size` in parentheses. */
#define SIZES(small, odd, large, gpu)                                                              \
    static const row rows[] = {{"small", SUITE_CPU, {LIST small}, ROW_SMALL},                      \
                               {"odd", SUITE_CPU, {LIST odd}, ROW_PLAIN},                          \
                               {"large", SUITE_CPU, {LIST large}, ROW_PLAIN},                      \
                               {"gpu", SUITE_GPU, {LIST gpu}, ROW_PLAIN},                          \
                               {0}}
#define LIST(...) __VA_ARGS__

#define FEATURE_SIZES()                                                                            \
    static const row rows[] = {{"100", SUITE_CPU, {100, 100, 10}, ROW_SMALL},                      \
                               {"1000", SUITE_CPU, {1000, 1000, 32}, ROW_SMALL},                   \
                               {"1e4", SUITE_CPU, {10000, 10000, 100}, ROW_SMALL},                 \
                               {"1e8", SUITE_CPU, {100000000, 25000000, 10000}, ROW_PLAIN},        \
                               {"100", SUITE_GPU, {100, 100, 10}, ROW_PLAIN},                      \
                               {"1e4", SUITE_GPU, {10000, 10000, 100}, ROW_PLAIN},                 \
                               {"1e8", SUITE_GPU, {100000000, 25000000, 10000}, ROW_PLAIN},        \
                               {0}}

/* Its arguments are made by the macros that follow. Extents come last, the slowest first. */
#define ARRAYS(...)                                                                                \
    static plan describe(const int *size) {                                                        \
        return (plan){.arrays = {__VA_ARGS__}};                                                    \
    }
#define IN(type, low, high, ...)                                                                   \
    { ARRAY_INPUT, SK_##type, SHAPE(__VA_ARGS__), low, high }
#define IN_OUT(type, low, high, ...)                                                               \
    { ARRAY_IN_PLACE, SK_##type, SHAPE(__VA_ARGS__), low, high }
#define OUT(type, ...)                                                                             \
    { ARRAY_OUTPUT, SK_##type, SHAPE(__VA_ARGS__), 0, 0 }
#define VALUE(type)                                                                                \
    { ARRAY_VALUE, SK_##type, SHAPE(1), 0, 0 }
#define SHAPE(...) shape_of((const int[5]){__VA_ARGS__})

static inline sk_shape shape_of(const int *extents) {
    sk_shape shape = {0};
    for (; extents[shape.rank]; shape.rank++)
        shape.extent[shape.rank] = (size_t)extents[shape.rank];
    return shape;
}

/* The call of the generated function. */
#define CALL(...)                                                                                  \
    static sk_status call_kernel(const int *size, const argument *arrays) {                        \
        (void)size;                                                                                \
        return __VA_ARGS__;                                                                        \
    }
#define STREAM(index) arrays[index].stream
#define RESULT(index) arrays[index].data

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    ((void (*)(const int *, const argument *))function)(size, arrays);
}

/* The arguments after the name are further members of the problem. */
#define PROBLEM(name, ...)                                                                         \
    const problem bench_problem = {.rows = rows,                                                   \
                                   .peer_name = "plain_" #name,                                    \
                                   .wide = true,                                                   \
                                   .describe = describe,                                           \
                                   .call_peer = call_peer,                                         \
                                   .call_kernel = call_kernel,                                     \
                                   __VA_ARGS__}

#endif
#endif
