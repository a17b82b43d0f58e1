/* The functions of this process that compiled code may call. */
#ifndef STREAMCC_JIT_SYMBOLS_H
#define STREAMCC_JIT_SYMBOLS_H

#include <stddef.h>

typedef struct jit_symbol {
    const char *name;
    void (*function)(void);
} jit_symbol;

extern const jit_symbol jit_symbols[];
extern const size_t jit_symbol_count;

#endif
