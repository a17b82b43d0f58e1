/* Lets a library survive running out of memory. No code checks an arena's allocations, so the work
 * is abandoned where it stands, and what it held is given back from here. */
#ifndef STREAMCC_BASE_RESCUE_H
#define STREAMCC_BASE_RESCUE_H

#include <stdbool.h>
#include <stddef.h>

/* Lists the memory that some work has taken and not freed. All zeros is an empty one. It must not
 * be moved, and one thread at a time may take or free its memory. */
typedef struct ledger {
    struct ledger_entry *first;
} ledger;

/* Calls `work`, whose memory goes into the ledger. False if it ran out. Calls do not nest. */
bool rescue_run(ledger *taken, void (*work)(void *state), void *state);

/* Frees all that is still listed, whichever arena it belongs to. */
void rescue_settle(ledger *taken);

/* Never null: with no memory left, the work is abandoned, or outside of any the process ends. */
void *rescue_malloc(size_t size);
void rescue_free(void *memory);

/* For what is not such memory: a file, a process, an object of LLVM's. Guards nest. */
typedef struct guard {
    void (*undo)(void *state);
    void *state;
    struct guard *outer;
} guard;

/* From now on, abandoning the work calls `undo`. */
void rescue_guard(guard *self);

/* Each ends the latest guard. The first calls its `undo`. */
void rescue_undo(void);
void rescue_keep(void);

#endif
