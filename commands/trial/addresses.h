/* A set of addresses. */
#ifndef STREAMCC_COMMANDS_TRIAL_ADDRESSES_H
#define STREAMCC_COMMANDS_TRIAL_ADDRESSES_H

#include "base/arena.h"

#include <stdbool.h>

/* All zeros is an empty set. */
typedef struct addresses {
    arena memory;
    const void **slots;
    size_t capacity;
    size_t count;
} addresses;

bool addresses_have(const addresses *set, const void *address);

/* Tells whether it is new. */
bool addresses_add(addresses *set, const void *address);

/* Leaves it empty. */
void addresses_release(addresses *set);

#endif
