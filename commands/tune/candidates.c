/* Climbs by single changes, the smallest first. When those are used up it makes several at once,
 * at random, since some only gain together. */
#include "tune/candidates.h"

#include "tuning/file.h"

#include <string.h>

enum { MOST_DRAWS = 300, MOST_CHANGES = 4 };

choices candidate_copy(arena *memory, const choices *from) {
    choices copy = {.memory = memory};
    for (uint32_t i = 0; i < from->count; i++)
        ARENA_PUSH(memory, copy.sets, copy.count, from->sets[i]);
    return copy;
}

const char *candidate_text(arena *memory, const choices *schedule) {
    text out = {.owner = memory};
    for (const choice_set *set = schedule->sets; set && set < schedule->sets + schedule->count;
         set++) {
        if (set->given && schedule->count > 1)
            text_format(&out, "%s %s:", out.length ? ";" : "", set->kernel);
        tuning_print_choices(&out, set);
    }
    return text_string(&out) + (out.length > 0);
}

void candidate_trim(choices *schedule) {
    for (uint32_t i = 0; i < schedule->count; i++)
        schedule->sets[i].given &= schedule->sets[i].offered;
}

bool candidates_note(candidates *self, const choices *schedule) {
    arena scratch = {0};
    const char *name = candidate_text(&scratch, schedule);
    bool is_new = true;
    for (uint32_t i = 0; i < self->tried_count && is_new; i++)
        is_new = strcmp(self->tried[i], name) != 0;
    if (is_new)
        ARENA_PUSH(self->memory, self->tried, self->tried_count,
                   arena_format(self->memory, "%s", name));
    arena_release(&scratch);
    return is_new;
}

static void change(choice_set *set, choice_id id, uint32_t value) {
    choice_give(set, id, value);
    if (value == set->usual[id])
        set->given &= ~(UINT64_C(1) << id);
}

static bool is_offered(const choice_set *set, choice_id id) {
    return set->offered >> id & 1;
}

/* Where the value at hand stands among those of its choice. */
static int place_of(const choice_set *set, choice_id id) {
    const choice_info *info = &choice_infos[id];
    const uint32_t value = choice_is_given(set, id) ? set->tuned[id] : set->usual[id];
    uint32_t place = 0;
    while (place + 1 < info->value_count && info->values[place] < value)
        place++;
    return (int)place;
}

static bool try_step(candidates *self, choices *next, choice_set *set, choice_id id, int step) {
    const int place = place_of(set, id) + step;
    if (!is_offered(set, id) || place < 0 || place >= (int)choice_infos[id].value_count)
        return false;
    const choice_set before = *set;
    change(set, id, choice_infos[id].values[place]);
    if (candidates_note(self, next))
        return true;
    *set = before;
    return false;
}

static bool next_by_one_change(candidates *self, choices *next) {
    for (int distance = 0; distance < CHOICE_MOST_VALUES; distance++)
        for (uint32_t i = 0; i < next->count; i++)
            for (choice_id id = 0; id < CHOICE_COUNT; id++)
                if (try_step(self, next, &next->sets[i], id, distance) ||
                    try_step(self, next, &next->sets[i], id, -distance))
                    return true;
    return false;
}

static uint32_t draw(candidates *self, uint32_t count) {
    self->dice = self->dice * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((self->dice >> 32) * count >> 32);
}

static void change_at_random(candidates *self, choice_set *set) {
    uint64_t offered = set->offered;
    for (uint32_t skip = draw(self, (uint32_t)__builtin_popcountll(offered)); skip > 0; skip--)
        offered &= offered - 1;
    const choice_id id = (choice_id)__builtin_ctzll(offered);
    change(set, id, choice_infos[id].values[draw(self, choice_infos[id].value_count)]);
}

bool candidates_next(candidates *self, const choices *best, choices *next) {
    *next = candidate_copy(self->memory, best);
    if (next_by_one_change(self, next))
        return true;
    for (uint32_t attempt = 0; attempt < MOST_DRAWS && best->count > 0; attempt++) {
        memcpy(next->sets, best->sets, best->count * sizeof *best->sets);
        choice_set *set = &next->sets[draw(self, next->count)];
        for (uint32_t left = 2 + attempt * (MOST_CHANGES - 1) / MOST_DRAWS;
             set->offered && left > 0; left--)
            change_at_random(self, set);
        if (candidates_note(self, next))
            return true;
    }
    return false;
}
