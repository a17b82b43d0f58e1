/* Kernels that work component by component. */
#ifndef STREAMCC_PASSES_COMPONENTS_H
#define STREAMCC_PASSES_COMPONENTS_H

#include "ir/module.h"

typedef struct by_component {
    const ir_kernel *kernel; /* its streams hold scalars */
    ir_function *code;       /* the caller's to free; null if the kernel is not of this kind */
    uint32_t count;          /* instances of `code` for each of the kernel's */
} by_component;

by_component components_flatten(const ir_kernel *kernel, const ir_function *source, arena *memory);

#endif
