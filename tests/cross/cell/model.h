/* What the files of the model share. */
#ifndef SPE_MODEL_MODEL_H
#define SPE_MODEL_MODEL_H

#include "spe_model.h"

#include <stdbool.h>
#include <stddef.h>

/* All of a local store that is not left to code: the linker's --reserved-space. */
#define MODEL_STACK_BYTES (160 << 10)

_Noreturn void model_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Adds to the counts. */
void model_count(const spe_model_counts *more);

/* The calling thread becomes an SPU, whose local store is the stack below `top`. */
void dma_start(char *top, bool limits_stack);
void dma_end(void);

/* Fails unless it is an SPU, with nothing in flight. */
void dma_require_idle(const char *occasion);

#endif
