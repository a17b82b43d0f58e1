/* Keeps the choices that were tuned, and those that were offered. */
#include "passes/choices.h"

#include <string.h>

const choice_info choice_infos[CHOICE_COUNT] = {
#define CHOICE(id, name, ...) {name, COUNT_OF(((uint32_t[]){__VA_ARGS__})), {__VA_ARGS__}},
#include "passes/choices.def"
#undef CHOICE
};

choice_set *choices_find(choices *all, const char *kernel, target_id id) {
    for (uint32_t i = 0; all && i < all->count; i++)
        if (all->sets[i].target == id && strcmp(all->sets[i].kernel, kernel) == 0)
            return &all->sets[i];
    if (!all || !all->memory)
        return NULL;
    const choice_set added = {.kernel = arena_format(all->memory, "%s", kernel), .target = id};
    ARENA_PUSH(all->memory, all->sets, all->count, added);
    return &all->sets[all->count - 1];
}

uint32_t choice_offer(choice_set *set, choice_id id, uint32_t usual) {
    if (!set)
        return usual;
    set->offered |= UINT64_C(1) << id;
    set->usual[id] = usual;
    return choice_is_given(set, id) ? set->tuned[id] : usual;
}

bool choice_is_given(const choice_set *set, choice_id id) {
    return set && (set->given >> id & 1);
}

void choice_give(choice_set *set, choice_id id, uint32_t value) {
    set->given |= UINT64_C(1) << id;
    set->tuned[id] = value;
}
