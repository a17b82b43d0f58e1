/* Seeded random choices, the same on every machine. */
#ifndef STREAMCC_TESTS_RANDOM_DICE_H
#define STREAMCC_TESTS_RANDOM_DICE_H

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct dice {
    uint64_t state;
} dice;

/* SplitMix64. */
static inline uint64_t dice_bits(dice *d) {
    uint64_t bits = d->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

/* Other dice, which depend on these and on a name. */
static inline dice dice_named(dice d, const char *name) {
    for (; *name; name++)
        d.state = dice_bits(&d) + (unsigned char)*name;
    return d;
}

static inline uint32_t dice_below(dice *d, size_t count) {
    return (uint32_t)((dice_bits(d) >> 32) * count >> 32);
}

static inline uint32_t dice_between(dice *d, uint32_t least, uint32_t most) {
    return least + dice_below(d, most - least + 1);
}

static inline bool dice_percent(dice *d, uint32_t chance) {
    return dice_below(d, 100) < chance;
}

/* Picks from candidates that come one at a time: tells whether this one replaces the choice so far.
 * `total` starts at 0. */
static inline bool dice_prefer(dice *d, uint32_t *total, uint32_t weight) {
    *total += weight;
    return weight > 0 && dice_below(d, *total) < weight;
}

#define DICE_PICK(d, array) ((array)[dice_below(d, COUNT_OF(array))])

#endif
