/* What the model of the Cell offers besides the real interfaces. */
#ifndef SPE_MODEL_H
#define SPE_MODEL_H

#include <stdint.h>

/* A process that breaks a rule ends with this status, after a line that starts "SPE model:". */
enum { SPE_MODEL_BROKEN_RULE = 70 };

/* How a program was compiled. Without optimisation, the depth of its stack says nothing. */
enum { SPE_MODEL_TRUNCATING = 1, SPE_MODEL_UNOPTIMISED = 2 };

/* Stands for an SPE's ELF image. */
typedef struct spe_model_image {
    int (*main)(unsigned long long id, unsigned long long argp, unsigned long long envp);
    const int *traits;
} spe_model_image;

struct spe_program_handle {
    unsigned handle_size;
    void *elf_image;
    void *toe_shadow;
};

/* Of all SPEs. */
typedef struct spe_model_counts {
    uint64_t contexts;
    uint64_t loads;   /* of a program */
    uint64_t answers; /* words in the outbound mailboxes */
    uint64_t bytes_in;
    uint64_t bytes_out;
    uint64_t transfers; /* each element of a list is one */
    uint64_t commands;
    uint64_t waits;         /* for a get */
    uint64_t covered_waits; /* those after which another get was still in flight */
} spe_model_counts;

/* Gives the counts, and starts them again. */
spe_model_counts spe_model_take_counts(void);

#endif
