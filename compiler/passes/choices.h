/* A schedule as named choices. A scheduler works out each as usual, and then offers it here, where
 * a tuned value may take its place. The search learns from those offers what there is to try. */
#ifndef STREAMCC_PASSES_CHOICES_H
#define STREAMCC_PASSES_CHOICES_H

#include "base/arena.h"
#include "passes/target.h"

typedef enum choice_id {
#define CHOICE(id, ...) CHOICE_##id,
#include "passes/choices.def"
#undef CHOICE
    CHOICE_COUNT
} choice_id;

enum { CHOICE_MOST_VALUES = 8 };

typedef struct choice_info {
    const char *name;
    uint32_t value_count;
    uint32_t values[CHOICE_MOST_VALUES];
} choice_info;

extern const choice_info choice_infos[CHOICE_COUNT];

/* Those of one kernel on one target. The masks have a bit for each choice_id. */
typedef struct choice_set {
    const char *kernel; /* it may be one that the compiler derives, as by fusion */
    target_id target;
    uint64_t given;
    uint64_t offered;
    uint32_t tuned[CHOICE_COUNT];
    uint32_t usual[CHOICE_COUNT];
} choice_set;

typedef struct choices {
    arena *memory; /* unless it is null, a set is added for each kernel that has none */
    choice_set *sets;
    uint32_t count;
    bool any_size; /* a device's entries run even on launches that are too small to gain by them */
} choices;

/* Null if there is none. The set stays where it is until the next is added. */
choice_set *choices_find(choices *all, const char *kernel, target_id id);

/* Gives the tuned value, or else `usual`. Like the next function, it takes null for the set. */
uint32_t choice_offer(choice_set *set, choice_id id, uint32_t usual);

bool choice_is_given(const choice_set *set, choice_id id);

void choice_give(choice_set *set, choice_id id, uint32_t value);

#endif
