/* One program's machine code, in LLVM's ORC. A function has an address from the start, and is
 * compiled when that is first called. */
#ifndef STREAMCC_JIT_ENGINE_H
#define STREAMCC_JIT_ENGINE_H

#include "jit/translate.h"

#include <stdatomic.h>

/* Starts with `memory`, which must outlast it, and the two members after it. */
typedef struct engine {
    arena *memory;
    const jit_names *names;
    bool verify;
    const char *problem; /* the first that a function below met, or null */
    const char **bodies; /* the symbol of each function's code */
    uint32_t body_count;
    LLVMOrcLLJITRef jit;
    LLVMOrcLazyCallThroughManagerRef trampolines;
    LLVMOrcIndirectStubsManagerRef stubs;
    atomic_flag is_late_taken;
    char late_text[512];
    _Atomic(const char *) late_problem; /* the first that a call met, or null */
    atomic_bool lacked_memory;          /* for some call */
} engine;

void engine_open(engine *self);
void engine_close(engine *self);

void engine_add_address(engine *self, const char *name, uintptr_t address);

/* The function must outlast the engine. If it cannot be compiled, each call of it does nothing. */
uintptr_t engine_add_function(engine *self, const sink_function *function);

/* Compiles one of the `bodies` now. Any thread may call this. */
void engine_compile(engine *self, uint32_t number);

#endif
