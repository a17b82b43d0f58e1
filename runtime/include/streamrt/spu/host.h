/* The PPE's side of a module for the SPU. Each of its variants hands the box to an SPE. */
#ifndef STREAMRT_SPU_HOST_H
#define STREAMRT_SPU_HOST_H

#include "../module.h"

/* ppu-embedspu defines the handle. Elsewhere a module links without one, and uses other targets. */
#ifdef __powerpc64__
#define SK_SPU_HANDLE(symbol) (&(symbol))
#else
#define SK_SPU_HANDLE(symbol) NULL
#endif

typedef struct sk_spu_program {
    struct spe_program_handle *handle;
    uint64_t fingerprint; /* of its source */
} sk_spu_program;

typedef struct sk_spu_entry {
    const sk_spu_program *program;
    uint32_t kernel; /* within the program */
    uint32_t param_count;
    uint32_t queue_count;
    const uint32_t *value_sizes; /* by parameter; 0 for what is no value */
    const sk_fold *folds;        /* those that the code folds */
    uint32_t fold_count;
} sk_spu_entry;

/* An sk_box_function, run by the first SPE that is free. */
SK_API void sk_spu_run(const sk_spu_entry *entry, uint32_t variant, const sk_frame *frame,
                       const sk_box *box, sk_cell *partials, sk_fault *fault);

#define SK_SPU_VARIANT(name, entry, number)                                                        \
    static void name(const sk_frame *frame, const sk_box *box, sk_cell *partials,                  \
                     sk_fault *fault) {                                                            \
        sk_spu_run(&(entry), number, frame, box, partials, fault);                                 \
    }

#endif
