/* The limits that lang-spec/limits.md states. They bound the time, memory and stack of a compile.
 */
#ifndef STREAMCC_SYNTAX_LIMITS_H
#define STREAMCC_SYNTAX_LIMITS_H

enum {
    LIMIT_SOURCE_BYTES = 8 << 20, /* of all files together, and again after preprocessing */
    LIMIT_TOKENS = 1000000,
    LIMIT_NAME_LENGTH = 255,
    LIMIT_SYNTAX_DEPTH = 1024,
    LIMIT_TYPE_DEPTH = 16,
    LIMIT_PARAMETERS = 128,
    LIMIT_STRUCT_SCALARS = 1024,
    LIMIT_ORDERED_BYTES = 256,  /* of all the results of a kernel that keeps an order */
    LIMIT_LOCAL_SCALARS = 4096, /* in one variable */
    /* In a kernel's arrays of more than SMALL_ARRAY, after inlining. 16 lanes of them must fit a
     * thread's stack. */
    LIMIT_KERNEL_SCALARS = 32768,
    SMALL_ARRAY = 64,
    LIMIT_TABLE_SCALARS = 65536,
    LIMIT_PRINTED_VALUES = 32,
    LIMIT_CALL_DEPTH = 128,
    LIMIT_INLINED_CALLS = 20000,
    LIMIT_CONTROL_DEPTH = 128,     /* after inlining */
    LIMIT_INLINED_DEPTH = 2048,    /* of expressions and statements, after inlining */
    LIMIT_OPERATIONS = 1000000,    /* of a file, after inlining */
    LIMIT_PIPELINE_STREAMS = 4096, /* after inlining */
    LIMIT_ERRORS = 20
};

#endif
