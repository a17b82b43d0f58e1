/* A device's entries, and how its threads meet memory. */
#include "passes/explain.h"
#include "passes/schedule_device.h"

#include <string.h>

typedef struct observer {
    const ir_kernel *kernel;
    const pace *paces;
} observer;

/* ---- Accesses ---- */

enum { LARGEST_COALESCED = 32 }; /* bytes of an element: one sector of a cache line */

static bool is_access(const ir_node *node) {
    return node->op == IR_READ || node->op == IR_LOOKUP || node->op == IR_WRITE_AT ||
           (ir_is_put(node) && !scatter_updates_of(node));
}

static bool is_coalesced(const observer *o, const ir_node *access, pace spread) {
    return spread.kind == PACE_CONSTANT && (spread.step == 1 || spread.step == -1) &&
           (access->op == IR_LOOKUP ||
            o->kernel->params[access->detail.param].element->size <= LARGEST_COALESCED);
}

static void say_access(const ir_node *node, void *state) {
    const observer *o = state;
    if (!is_access(node) || !explain_is_users(o->kernel, node))
        return;
    const bool reads = node->op == IR_READ || node->op == IR_LOOKUP;
    const char *name = explain_array_name(o->kernel, node);
    const pace spread = explain_pace_of(o->paces, node);
    if (reads && spread.kind == PACE_CONSTANT && spread.step == 0)
        remarks_say(node->place, REMARK_BROADCAST, name,
                    "neighbouring threads read the same element, so one load serves them");
    else if (is_coalesced(o, node, spread))
        remarks_say(node->place, REMARK_CONTIGUOUS, name,
                    "neighbouring threads %s neighbouring elements, so a warp's %s coalesce",
                    reads ? "read" : "write", reads ? "loads" : "stores");
    else
        explain_spread(o->kernel, node, spread, "threads", "a warp may touch many cache lines");
}

static void say_team_access(const ir_node *node, void *state) {
    const observer *o = state;
    if (node->op == IR_READ && node->operand_count &&
        is_coalesced(o, node, explain_pace_of(o->paces, node)))
        remarks_say(node->place, REMARK_CONTIGUOUS, explain_array_name(o->kernel, node),
                    "the threads of a team read neighbouring elements, so their loads coalesce");
}

static observer observer_along(const ir_kernel *kernel, const ir_function *code, depend_set along,
                               arena *memory) {
    return (observer){kernel, explain_paces(code, depend_analyse(code, memory), along, memory)};
}

/* ---- Entries ---- */

static void say_team(const variant_job *j, team_choice team, arena *memory) {
    remarks_say(team.loop->place, REMARK_SPLIT, NULL,
                "a team of threads shares out this loop's iterations, if %s",
                team.axis ? "the instances are too few to fill the device"
                          : "there are enough of them");
    if (team.axis)
        return;
    observer o =
        observer_along(j->shared->kernel, j->shared->general, depend_loop(team.loop), memory);
    ir_walk(ir_body(team.loop), say_team_access, &o);
}

static void say_block(const variant_job *j, const device_schedule *chosen, arena *memory) {
    const ir_kernel *kernel = j->shared->kernel;
    const block_shape shape = chosen->blocks[0].shape;
    const block_loop *staged = &chosen->staged;
    remarks_say(kernel->place, REMARK_TILE, NULL,
                "in a large launch, a group of %u threads takes %u x %u instances",
                shape.threads[0] * shape.threads[1], shape.threads[0] * shape.tile[0],
                shape.threads[1] * shape.tile[1]);
    const char *how = arena_format(memory,
                                   "in a large launch, a group loads %u iterations' worth into "
                                   "shared memory, for all its threads",
                                   shape.depth);
    const reuse *const all[] = {&staged->along[0], &staged->along[1], &staged->uniform};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        explain_staged(kernel, staged->instance, all[i]->values, all[i]->count, how);
}

static void say_window(const ir_node *node, void *kernel) {
    if (node->op == IR_READ && node->detail.pointer)
        remarks_say(
            node->place, REMARK_STAGED, explain_array_name(kernel, node),
            "a group copies the window that its instances read to shared memory, if it fits");
}

/* The first of the entries that give each thread a tile, and assume nothing of the scalars. */
static const variant *find_tiles(const variant_job *j, bool aligned) {
    for (uint32_t i = 0; i < j->count; i++) {
        const device_entry *entry = &j->variants[i].entry;
        if (entry->layout == DEVICE_TILES && !entry->accepts && !entry->takes_views &&
            (entry->alignments != NULL) == aligned)
            return &j->variants[i];
    }
    return NULL;
}

static const char *words_for_tile(const variant *entry, arena *memory) {
    return tile_words((tile_shape){.columns = entry->tile[0], .rows = entry->tile[1]}, memory);
}

static void say_tiles(const variant_job *j, const device_schedule *chosen, arena *memory) {
    const ir_place *place = j->shared->kernel->place;
    const variant *aligned = find_tiles(j, true);
    const variant *plain = find_tiles(j, false);
    const char *takes = words_for_tile(plain, memory);
    const bool differs = aligned && strcmp(words_for_tile(aligned, memory), takes) != 0;
    remarks_say(place, REMARK_TILE, NULL, "%sa thread takes %s%s%s",
                chosen->block_count ? "in a smaller launch, " : "",
                differs ? words_for_tile(aligned, memory) : "",
                differs ? " if rows are aligned, and else " : "", takes);
    if (plain->tile[0] * plain->tile[1] > 1 || chosen->plain.round > 1 || aligned ||
        chosen->plain.width)
        explain_why(j, chosen->why);
    remarks_say(
        place, REMARK_VARIANTS, NULL,
        "each launch takes the first of %u entries that suits it; the last has a thread for "
        "each instance",
        j->count);
}

static void say_entries(const variant_job *j, const device_schedule *chosen, arena *memory) {
    const ir_kernel *kernel = j->shared->kernel;
    if (chosen->block_count)
        say_block(j, chosen, memory);
    say_tiles(j, chosen, memory);
    if (chosen->window[0].shape.threads)
        ir_walk(chosen->windows.kernel->body, say_window, (void *)kernel);
    if (chosen->team.loop)
        say_team(j, chosen->team, memory);
}

void explain_device(const variant_job *j, const ir_function *instance,
                    const device_schedule *chosen) {
    const ir_kernel *kernel = j->shared->kernel;
    if (!remarks_enter(kernel, 1U << j->id))
        return;
    arena memory = {0};
    explain_control(j, instance);
    observer o = observer_along(kernel, instance, DEPEND_X, &memory);
    ir_walk(instance->body, say_access, &o);
    if (chosen)
        say_entries(j, chosen, &memory);
    else
        remarks_say(kernel->place, REMARK_TILE, NULL,
                    "a group of %u threads takes %u instances, and keeps their order",
                    j->variants[0].entry.threads, j->variants[0].tile[0] * j->variants[0].tile[1]);
    arena_release(&memory);
    remarks_leave(kernel);
}
