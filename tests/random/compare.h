/* Between random_kernels, which builds a library of kernels, and random_compare, which runs it. */
#ifndef STREAMCC_TESTS_RANDOM_COMPARE_H
#define STREAMCC_TESTS_RANDOM_COMPARE_H

/* For kernel K, the library has `sk_status K_call(void *const *arguments)`, which takes streams as
 * they are and all else by address, and `sk_type K_types[]`, by parameter. */
#define CALL_SUFFIX "_call"
#define TYPES_SUFFIX "_types"

/* In the place of a library, these have the kernels compiled in the process. */
#define JIT_LOOSE "jit"
#define JIT_STRICT "jit-strict"

/* In a report of a failure, the kernel's name follows this. */
#define CULPRIT_MARK "\nin "

/* The exit statuses of random_compare. Sanitizers exit with 1. */
enum { COMPARE_SAME = 0, COMPARE_DIFFERENT = 10, COMPARE_UNUSABLE = 11, COMPARE_NOT_BUILT = 12 };

#endif
