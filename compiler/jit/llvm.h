/* LLVM's C API, as a table of functions. The library is loaded only when something needs it, so a
 * program that holds the JIT starts as fast as any other, and also where LLVM is missing. */
#ifndef STREAMCC_JIT_LLVM_H
#define STREAMCC_JIT_LLVM_H

#include "base/arena.h"

#include <llvm-c/Analysis.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <llvm-c/LLJIT.h>
#include <llvm-c/Linker.h>
#include <llvm-c/Transforms/PassBuilder.h>

typedef struct llvm_api {
#define LLVM_FUNCTION(name) __typeof__(LLVM##name) *name;
#include "jit/llvm.def"
#undef LLVM_FUNCTION
} llvm_api;

/* llvm.BuildAdd is LLVMBuildAdd. It does not change once llvm_load has filled it in. */
extern llvm_api llvm;

/* Gives null, or why LLVM cannot be used. Only the first call does anything. */
const char *llvm_load(void);

/* Frees an error, and gives its message. */
const char *llvm_take_error(arena *memory, LLVMErrorRef error);

#endif
