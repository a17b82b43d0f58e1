/* From one scheduled function to optimised LLVM IR, and to an object file. */
#ifndef STREAMCC_JIT_TRANSLATE_H
#define STREAMCC_JIT_TRANSLATE_H

#include "jit/lowering.h"

/* The targets whose code this build can make, as a set. */
uint32_t translate_targets(void);

typedef struct translation {
    const sink_function *source;
    const jit_names *names;
    const char *symbol; /* that the function gets */
    bool verify;
    text *problem; /* gets the reason for a failure */
} translation;

/* Each gives null after a failure. Neither shares anything with other threads. */
LLVMModuleRef translate_to_module(const translation *job, LLVMContextRef context);
LLVMMemoryBufferRef translate_to_object(const translation *job);

#endif
