/* The loops that find the most that the machine can do. */
#ifndef STREAMCC_BENCH_CEILINGS_H
#define STREAMCC_BENCH_CEILINGS_H

enum { CEILING_BYTES = 1 << 29 }; /* well past the caches */

typedef struct ceiling {
    const char *name;
    const char *unit;
    /* Takes CEILING_BYTES of aligned memory. Gives the operations done, or the bytes that were
     * read and written. */
    double (*run)(void *memory);
} ceiling;

/* Ends with a null name. The memory is written before it is read, so its pages are real. */
extern const ceiling peer_ceilings[];

#endif
