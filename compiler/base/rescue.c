/* Each piece of memory starts with its entry, so it leaves its ledger in constant time. */
#include "base/rescue.h"

#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct ledger_entry {
    struct ledger_entry *next;
    struct ledger_entry **link; /* what points here; null outside of a ledger */
    max_align_t bytes[];
} ledger_entry;

typedef struct attempt {
    ledger *taken;
    jmp_buf way_out;
} attempt;

static _Thread_local attempt *current;
static _Thread_local guard *guards;

bool rescue_run(ledger *taken, void (*work)(void *state), void *state) {
    attempt own = {.taken = taken};
    if (setjmp(own.way_out) != 0)
        return false;
    current = &own;
    work(state);
    current = NULL;
    return true;
}

static _Noreturn void abandon(void) {
    attempt *failed = current;
    if (!failed) {
        fputs("streamcc: error: out of memory\n", stderr);
        _Exit(1);
    }
    while (guards)
        rescue_undo();
    current = NULL;
    longjmp(failed->way_out, 1);
}

/* ---- Memory ---- */

void *rescue_malloc(size_t size) {
    ledger_entry *entry = size <= SIZE_MAX / 2 ? malloc(sizeof *entry + size) : NULL;
    if (!entry)
        abandon();
    entry->link = current ? &current->taken->first : NULL;
    entry->next = entry->link ? *entry->link : NULL;
    if (entry->link)
        *entry->link = entry;
    if (entry->next)
        entry->next->link = &entry->next;
    return entry->bytes;
}

void rescue_free(void *memory) {
    ledger_entry *entry = (ledger_entry *)((char *)memory - offsetof(ledger_entry, bytes));
    if (entry->link)
        *entry->link = entry->next;
    if (entry->next)
        entry->next->link = entry->link;
    free(entry);
}

void rescue_settle(ledger *taken) {
    while (taken->first) {
        ledger_entry *entry = taken->first;
        taken->first = entry->next;
        free(entry);
    }
}

/* ---- Guards ---- */

void rescue_guard(guard *self) {
    self->outer = guards;
    guards = self;
}

void rescue_undo(void) {
    const guard *latest = guards;
    rescue_keep();
    latest->undo(latest->state);
}

void rescue_keep(void) {
    guards = guards->outer;
}
