/* Chooses between the lane axes, and sizes a tile for a CPU. */
#include "passes/schedule.h"

#include "passes/reuse.h"

#include <stddef.h>

enum {
    WEIGHT_PER_GATHER = 8,
    WEIGHT_PER_ROW_STORE = 16,
    LIGHT_FOLD = 8,
    LIGHT_STENCIL = 56,
    COSTLY_COLUMN = 8,
    MANY_GATHERS = 12,
    CODE_BUDGET = 1600, /* the weight of a tile, which bounds the C compiler's time */
    LOCAL_BUDGET = 1024 /* the bytes of local arrays up to which a tile may copy them */
};

static bool reuses_columns(const survey *s) {
    return s->shared[1] && survey_carries_along(s, DEPEND_Y) && !s->diverges &&
           survey_reaches_together(s, DEPEND_Y);
}

/* Stores to a scatter array need the registers that further rows would take. */
static bool gathers_by_column(const survey *s) {
    return s->knows_row && s->column_gathers >= MANY_GATHERS && !ir_has(s->hot, IR_PUT);
}

/* Each read serves a whole row or column of the tile, so the sums fill most of the registers. Work
 * that is more than one operation and an update of each sum needs some for itself. */
static schedule reusing_tile(const survey *s, const target *machine) {
    const bool is_busy =
        s->varying_weight - s->column_weight > 2 * s->hot->yield_count || s->hot->yield_count > 1;
    const uint32_t columns = power_within(machine->registers / 8 / s->width, is_busy ? 2 : 4);
    const uint32_t sums = columns * (s->live_in_row ? s->live_in_row : 1); /* of a row */
    const uint32_t rows = machine->loads_apart
                              ? (machine->registers - columns * s->width) / (sums + 1)
                              : machine->registers * (s->hot->yield_count > 1 ? 2 : 3) / 4 / sums;
    return (schedule){
        .columns = columns,
        .rows = rows < 1   ? 1
                : rows > 6 ? 6
                           : rows,
        .packs = true,
        .why = "rows and columns of instances share reads, so each load serves many sums"};
}

/* A light stencil waits for its loads, and a wider tile makes more of them by shuffles. Elements of
 * several fields take shuffles, and registers, as it is. */
static schedule stencil_tile(const survey *s, const target *machine) {
    const bool is_light = s->weight <= LIGHT_STENCIL && machine->lanes == IR_MOST_LANES;
    return (schedule){.columns = power_within((is_light ? 4 : 2) / s->width >> s->interleaves, 4),
                      .rows = s->planes_overlap ? 2
                              : is_light        ? 3
                                                : 6,
                      .why = "rows of instances read the same elements, which a tile loads once"};
}

/* Independent vectors hide the latency of a chain, and a spill costs less than waiting does. Lanes
 * that leave a loop apart wait for each other, so fewer of those go together. Vectors from several
 * rows do as well as neighbours, share more, and also fill a narrow domain. */
static schedule looping_tile(const survey *s, const target *machine) {
    const uint32_t room = machine->registers / (s->live ? s->live : 1);
    const uint32_t vectors = power_within(room, (s->diverges ? 4 : 8) / s->width);
    if (s->diverges)
        return (schedule){.columns = vectors,
                          .rows = 1,
                          .why = "several vectors hide the loop's latency, but more would wait "
                                 "longer for the last lane"};
    const bool has_rows = s->knows_row && !s->rows_diverge && !s->looks_up_rows &&
                          survey_carries_along(s, DEPEND_Y) && survey_reaches_together(s, DEPEND_Y);
    /* What only the column decides takes no more registers for a further row. */
    const uint32_t cheap = machine->registers / 2 / (s->live_in_row ? s->live_in_row : 1);
    const uint32_t rows = has_rows ? power_within(vectors > cheap ? vectors : cheap, 4) : 1;
    return (schedule){.columns = vectors > rows ? vectors / rows : 1,
                      .rows = rows,
                      .lone_columns = vectors,
                      .why =
                          "each iteration waits for the one before, so several vectors take turns"};
}

static schedule for_cpu(const survey *s, const target *machine) {
    if (!s->hot->owner && s->transposes)
        return (schedule){.columns = 1,
                          .rows = machine->lanes,
                          .why = "an array is transposed, which takes a square of instances"};
    if (!s->hot->owner && s->rows_overlap)
        return stencil_tile(s, machine);
    if (!s->hot->owner && gathers_by_column(s))
        return (schedule){.columns = 1,
                          .rows = 4,
                          .why =
                              "every row gathers from the same columns, so rows share that work"};
    /* The rows of a tile share what only the column decides. */
    if (!s->hot->owner && s->knows_row && s->column_weight >= COSTLY_COLUMN &&
        2 * s->column_weight >= s->varying_weight)
        return (schedule){.columns = 2 / s->width,
                          .rows = 4,
                          .why = "most of the work depends on x alone, so rows share it"};
    /* An instance that fills the registers has enough independent work of its own. */
    if (s->crowd >= machine->registers)
        return (schedule){
            .columns = 1, .rows = 1, .why = "one vector of instances fills the registers"};
    /* So has one whose fields come and go through shuffles, sooner. */
    if (!s->hot->owner && s->interleaves && 4 * s->crowd > machine->registers)
        return (schedule){.columns = power_within(machine->registers / s->crowd / s->width, 2),
                          .rows = 1,
                          .why = "the fields of a few vectors of elements fill the registers"};
    /* A gather has many loads in flight already, and more of them only spill. */
    if (!s->hot->owner && s->weight <= WEIGHT_PER_GATHER * s->gathers[0])
        return (schedule){.columns = 2 / s->width,
                          .rows = 1,
                          .why =
                              "gathers take most of the time, and a wider tile would only spill"};
    /* A light fold would spend too much of its time on the sum across lanes that ends each run. */
    if (!s->hot->owner)
        return (schedule){.columns = (s->folds == 1 && s->weight <= LIGHT_FOLD ? 8 : 4) / s->width,
                          .rows = 1,
                          .why = "independent vectors keep the arithmetic units busy"};
    return reuses_columns(s) ? reusing_tile(s, machine) : looping_tile(s, machine);
}

/* Rows that the lanes go along are transposed in blocks, which costs less than a gather but more
 * than a sum across lanes, unless the blocks are read again or the loop gathers anyway. */
static bool prefers_lanes_in_loops(const survey *s) {
    const bool bounds_vary = (s->sets[s->hot->owner->id] & DEPEND_X) != 0;
    const uint32_t cheap = s->rows_reread || (s->gathers[1] && !bounds_vary) ? s->own_rows : 0;
    return s->loop_walks && !s->stores_rows &&
           (s->gathers[1] + cheap < s->gathers[0] || !survey_carries_along(s, DEPEND_X));
}

/* A search along rows of uneven length, through further gathers. A gather costs the same however
 * few lanes are left, and a vector waits for its last lane. */
static bool gains_nothing_from_lanes(const survey *s) {
    const ir_node *loop = s->hot->owner;
    return loop && loop->op == IR_FOR && ir_exit_count(loop) && s->gathers[0] >= 2 &&
           (s->sets[loop->operands[1]->id] & (DEPEND_X | DEPEND_DATA)) ==
               (DEPEND_X | DEPEND_DATA) &&
           s->varying_weight <= WEIGHT_PER_GATHER * s->gathers[0];
}

/* A light recurrence that stores along each instance's own row. Lanes would store one by one, into
 * more rows at once than the caches keep apart. */
static bool mostly_stores_rows(const survey *s) {
    return s->row_stores && s->varying_weight <= WEIGHT_PER_ROW_STORE * s->row_stores;
}

static schedule without_lanes(uint32_t columns, const char *why) {
    return (schedule){
        .columns = columns, .rows = 1, .lanes_in_loops = true, .loop_vectors = 1, .why = why};
}

/* Instances whose loops are equally long go through them together. Bounds that vary, like those of
 * sparse rows, tend to be close. */
static schedule across_loops(const survey *s) {
    const bool together = !(s->sets[s->hot->owner->id] & DEPEND_X) && !s->gathers[1];
    return (schedule){.columns = together ? 4 : 1,
                      .rows = 1,
                      .lanes_in_loops = true,
                      .loop_vectors = together ? 2 / s->width : 1,
                      .why = "the loop walks along memory, which suits vectors better than x does"};
}

static schedule at_random(uint64_t seed, const survey *s) {
    uint64_t bits = (seed + s->weight) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 29) * UINT64_C(0xbf58476d1ce4e5b9) >> 32;
    return (schedule){.columns = 1U << bits % 4,
                      .rows = 1 + bits / 4 % 4,
                      .lanes_in_loops = bits / 16 % 2,
                      .packs = bits / 32 % 2,
                      .loop_vectors = 1U << bits / 64 % 3};
}

static schedule within_budget(schedule chosen, const survey *s, uint32_t budget) {
    const bool single = s->prints || s->local_bytes > LOCAL_BUDGET;
    while (chosen.columns * chosen.rows > 1 &&
           (single || chosen.columns * chosen.rows * s->weight > budget)) {
        if (single || chosen.rows == 1 || chosen.columns * chosen.rows == 2)
            chosen.why = s->prints ? "printf keeps a tile to one vector"
                         : single  ? "each instance has large local arrays"
                                   : "the code is long, so a tile has few copies of it";
        if (chosen.columns > 1)
            chosen.columns /= 2;
        else
            chosen.rows /= 2;
    }
    if (chosen.lone_columns)
        chosen.lone_columns =
            power_within(single ? 1 : budget / (s->weight + 1), chosen.lone_columns);
    chosen.large = s->weight > CODE_BUDGET / 2;
    return chosen;
}

/* Lanes in a loop that they cannot cross leave scalar code, which is worth trying too. */
static schedule offer(schedule chosen, const survey *s, bool can_cross, choice_set *tuned) {
    chosen.columns = choice_offer(tuned, CHOICE_VECTORS, chosen.columns);
    if (s->knows_row)
        chosen.rows = choice_offer(tuned, CHOICE_ROWS, chosen.rows);
    if (chosen.rows == 1 &&
        (choice_is_given(tuned, CHOICE_VECTORS) || choice_is_given(tuned, CHOICE_ROWS)))
        chosen.lone_columns = 0;
    chosen.lanes_in_loops = choice_offer(tuned, CHOICE_LANES_IN_LOOP, chosen.lanes_in_loops);
    chosen.loop_vectors = chosen.loop_vectors ? chosen.loop_vectors : 1;
    if (chosen.lanes_in_loops && can_cross)
        chosen.loop_vectors = choice_offer(tuned, CHOICE_LOOP_VECTORS, chosen.loop_vectors);
    if (chosen.lanes_in_loops || !s->hot->owner)
        return chosen;
    if (s->knows_row)
        chosen.packs = choice_offer(tuned, CHOICE_PACK, chosen.packs);
    chosen.masks_are_cheap = choice_offer(tuned, CHOICE_MASK_ENDS, chosen.masks_are_cheap);
    return chosen;
}

schedule schedule_choose(const ir_function *kernel, const target *machine, math_mode math,
                         uint64_t seed, choice_set *tuned) {
    arena memory = {0};
    const survey s = survey_of(kernel, &memory);
    const bool can_cross =
        machine->lanes > 1 && s.hot->owner &&
        schedule_can_cross(s.hot->owner, math, ARENA_ARRAY(&memory, bool, kernel->node_count));
    reuse shared;
    const bool packs = reuses_columns(&s) && reuse_loop(kernel, s.sets, DEPEND_X, &shared);
    schedule chosen = {.columns = 1, .rows = 1};
    if (seed)
        chosen = at_random(seed, &s);
    else if (can_cross && !packs && prefers_lanes_in_loops(&s))
        chosen = across_loops(&s);
    else
        chosen = for_cpu(&s, machine);
    chosen.lanes_in_loops &= can_cross;
    if (!seed && machine->lanes > 1 && gains_nothing_from_lanes(&s))
        chosen =
            without_lanes(1, "a search of uneven length through gathers gains nothing from lanes");
    if (!seed && machine->lanes > 1 && !can_cross && mostly_stores_rows(&s))
        chosen = without_lanes(
            s.diverges ? 1 : 4,
            "each instance stores along a row of its own, which lanes would do one by one");
    chosen.value_width = s.width;
    chosen.mostly_gathers = s.column_gathers >= MANY_GATHERS / 2;
    chosen.masks_are_cheap = s.hot->owner && !s.own_reads;
    chosen = within_budget(chosen, &s, CODE_BUDGET);
    if (tuned && machine->lanes > 1)
        chosen = within_budget(offer(chosen, &s, can_cross, tuned), &s, 2 * CODE_BUDGET);
    arena_release(&memory);
    return chosen;
}
