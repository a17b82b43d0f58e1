/* Who takes part: the kernel on each chosen target, and the peers. */
#ifndef STREAMCC_BENCH_ENTRANTS_H
#define STREAMCC_BENCH_ENTRANTS_H

#include "module.h"
#include "problem.h"

enum { MOST_ENTRANTS = 32 };

typedef struct entrant {
    const char *name;
    const char *family; /* of a family, the fastest is reported */
    const char *target; /* null for a peer */
    bool one_thread;    /* takes part only in rows of kind ROW_SCALING */
    bool serial;        /* takes part only in rows of kind ROW_SMALL */
    bool as_peer;  /* a target that nobody asked for: it sits out wide/ and rows for one thread */
    bool in_steps; /* takes part only where the problem has `call_in_steps` */
    bool at_run_time; /* the kernel goes through libstreamjit */
    bool on_device;
    module single, twice, wide; /* a peer's modules: for float, for double and for wide/ */
} entrant;

typedef struct entrants {
    entrant list[MOST_ENTRANTS]; /* the targets come first */
    int count;
} entrants;

/* Takes lists with commas, of targets and of families of peers; null stands for the suite's own.
 * Prints who is there and who is missing. Fails if the first target is missing. */
bool entrants_gather(entrants *all, suite which, char *targets, const char *families);

/* Tells whether such a list of families has this one. */
bool entrants_wanted(const char *families, const char *family);

/* Sets how many threads the entrant's OpenMP runtime or BLAS uses. */
void entrant_use_threads(const entrant *self, int count);

#endif
