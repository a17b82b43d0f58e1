/* An open hash table that is at most half full. */
#include "trial/addresses.h"

#include <stdint.h>

static const void **slot_of(const addresses *set, const void *address) {
    size_t at = (size_t)((uintptr_t)address * UINT64_C(0x9e3779b97f4a7c15) >> 32);
    while (set->slots[at & (set->capacity - 1)] && set->slots[at & (set->capacity - 1)] != address)
        at++;
    return &set->slots[at & (set->capacity - 1)];
}

bool addresses_have(const addresses *set, const void *address) {
    return set->count > 0 && *slot_of(set, address);
}

static void grow(addresses *set) {
    addresses larger = {.capacity = set->capacity ? 2 * set->capacity : 64, .count = set->count};
    larger.slots = ARENA_ARRAY(&larger.memory, const void *, larger.capacity);
    for (size_t i = 0; i < set->capacity; i++)
        if (set->slots[i])
            *slot_of(&larger, set->slots[i]) = set->slots[i];
    addresses_release(set);
    *set = larger;
}

bool addresses_add(addresses *set, const void *address) {
    if (addresses_have(set, address))
        return false;
    if (2 * set->count >= set->capacity)
        grow(set);
    *slot_of(set, address) = address;
    set->count++;
    return true;
}

void addresses_release(addresses *set) {
    arena_release(&set->memory);
    *set = (addresses){0};
}
