/* The entries for a GPU, from the one that gains most to the one that takes any launch. */
#include "ir/rewrite.h"
#include "passes/explain.h"
#include "passes/passes.h"
#include "passes/schedule_device.h"
#include "passes/survey.h"
#include "passes/variants.h"

#include <stddef.h>

/* A branch keeps the instances of a tile from having their loads in flight together. */
enum { FLATTEN_BUDGET = 40 };

typedef struct entry_job {
    variant_job *j;
    const ir_kernel *kernel;
    ir_function *interior;
    ir_function *general;
} entry_job;

/* Checks are left as they are for as long as that keeps a loop's loads from waiting for them. */
static ir_function *with_checks(planner *p, ir_function *f) {
    PLAN_RUN(p, &f, pass_check_late);
    PLAN_RUN(p, &f, pass_promote);
    PLAN_RUN_WITH(p, &f, pass_flatten_within, FLATTEN_BUDGET);
    PLAN_RUN(p, &f, pass_expand);
    PLAN_RUN(p, &f, pass_dead);
    return f;
}

/* A subscript that still wraps in the interior comes from data, and is seldom inside. */
static ir_function *interior_with_checks(const variant_job *j) {
    ir_function *f = variant_located(j, true);
    if (ir_has(f->body, IR_BOUNDARY))
        PLAN_RUN(j->p, &f, pass_expand_repeats);
    return with_checks(j->p, f);
}

static void add_entry(entry_job *e, ir_function *f, uint32_t columns, uint32_t rows,
                      device_entry entry) {
    planner *p = e->j->p;
    variant_join(e->j, &f);
    PLAN_RUN(p, &f, pass_dead);
    PLAN_RUN_WITH(p, &f, pass_pack, e->kernel,
                  (pack_rules){entry.near ? IR_I32 : IR_I64, entry.alignments, entry.takes_views});
    variant_add(e->j, f, columns, rows, false)->entry = entry;
}

/* A row of threads stages a long stretch of its loop at a time, so it does not suit a short one. */
static void add_block(entry_job *e, const block_loop *staged, block_choice chosen,
                      ir_function *accepts) {
    const block_shape shape = chosen.shape;
    ir_function *f = NULL;
    ir_function *trips = staged->uniform.count
                             ? plan_for_host(e->j->p, team_trips(staged->instance, staged->loop))
                             : NULL;
    plan_replace(e->j->p, &f, pass_block(staged, e->kernel, shape), "pass_block");
    add_entry(e, f, shape.threads[0] * shape.tile[0], shape.threads[1] * shape.tile[1],
              (device_entry){.layout = DEVICE_BLOCK,
                             .near = true,
                             .threads = shape.threads[0] * shape.threads[1],
                             .load = chosen.load,
                             .trips = trips,
                             .accepts = accepts});
}

/* Where a second block is there to fall back on, the first may assume more. */
static void add_blocks(entry_job *e, const device_schedule *chosen, arena *memory) {
    planner *p = e->j->p;
    const bool assumes = p->math != MATH_STRICT &&
                         (chosen->block_count > 1 || (chosen->block_count && p->schedule_seed));
    const launch_split normal = assumes ? normal_assume(e->interior) : (launch_split){0};
    if (normal.kernel) {
        const block_loop staged = block_find_loop(normal.kernel, memory);
        add_block(e, &staged, chosen->blocks[0], plan_for_host(p, normal.host));
        ir_function_free(normal.kernel);
    }
    for (uint32_t i = normal.kernel ? 1 : 0; i < chosen->block_count; i++)
        add_block(e, &chosen->staged, chosen->blocks[i], NULL);
}

static void add_teams(entry_job *e, team_choice chosen) {
    planner *p = e->j->p;
    ir_function *f = NULL;
    plan_replace(p, &f, pass_team(e->general, p->math, chosen.axis, chosen.unroll), "pass_team");
    ir_function *interior = NULL;
    if (team_find_loop(e->interior, p->math))
        plan_replace(p, &interior, pass_team(e->interior, p->math, chosen.axis, chosen.unroll),
                     "pass_team");
    plan_replace(p, &f, pass_team_grid((instance_code){interior, f}, e->kernel, chosen.axis),
                 "pass_team_grid");
    ir_function_free(interior);
    add_entry(
        e, f, 1, 1,
        (device_entry){.layout = chosen.axis ? DEVICE_TEAMS_Y : DEVICE_TEAMS_X,
                       .near = true,
                       .threads = chosen.threads,
                       .load = chosen.load,
                       .trips = plan_for_host(p, team_trips(e->j->shared->general, chosen.loop))});
}

static void add_boxes(entry_job *e, uint32_t round, uint32_t load) {
    planner *p = e->j->p;
    ir_function *f = NULL;
    plan_replace(p, &f, pass_boxes((instance_code){e->interior, e->general}, e->kernel, round),
                 "pass_boxes");
    PLAN_RUN(p, &f, pass_promote);
    PLAN_RUN_WITH(p, &f, pass_flatten_within, FLATTEN_BUDGET);
    add_entry(e, f, 1, 1, (device_entry){.layout = DEVICE_BOXES, .near = true, .load = load});
}

static ir_function *jammed(const variant_job *j, const ir_function *instance, thread_tile tile) {
    planner *p = j->p;
    ir_function *f = NULL;
    plan_replace(p, &f, pass_jam(instance, 0, tile.neighbours, JAM_NEIGHBOURS), "pass_jam");
    variant_join(j, &f);
    if (tile.runs > 1)
        PLAN_RUN_WITH(p, &f, pass_jam_apart, tile.runs, tile.neighbours);
    if (tile.rows > 1)
        PLAN_RUN_WITH(p, &f, pass_jam, 1, tile.rows, JAM_TOGETHER);
    return f;
}

static ir_function *in_rounds(const variant_job *j, const ir_function *instance, thread_tile tile,
                              uint32_t round) {
    planner *p = j->p;
    ir_function *f = jammed(j, instance, tile);
    if (round > 1)
        PLAN_RUN_WITH(p, &f, pass_rounds, round);
    PLAN_RUN(p, &f, pass_subscripts);
    return f;
}

typedef struct window_job {
    const device_schedule *chosen;
    const ir_function *fits;
    ir_function *instance;
    ir_function *guarded; /* or null */
} window_job;

/* Guards keep stores apart, so the entry for aligned rows does without. */
static void add_window_entry(entry_job *e, const window_job *w, uint8_t *alignments) {
    planner *p = e->j->p;
    const window_set *found = &w->chosen->windows;
    const window_choice chosen = w->chosen->window[!alignments];
    const window_shape shape = chosen.shape;
    const bool overhangs = w->guarded && !alignments;
    ir_function *f = in_rounds(e->j, overhangs ? w->guarded : w->instance, shape.tile, shape.round);
    plan_replace(p, &f,
                 pass_grid((thread_code){f, NULL, e->general, false, overhangs, false}, e->kernel,
                           shape.tile, IR_I32),
                 "pass_grid");
    PLAN_RUN_WITH(p, &f, pass_window, found, e->kernel, shape);
    PLAN_RUN(p, &f, pass_expand);
    add_entry(e, f, shape.tile.neighbours, shape.tile.rows,
              (device_entry){.layout = DEVICE_WINDOWS,
                             .near = true,
                             .threads = shape.threads,
                             .load = chosen.load,
                             .alignments = alignments,
                             .accepts = plan_for_host(
                                 p, window_accepts(found, shape, w->guarded && alignments)),
                             .fits = w->fits ? ir_rewrite(w->fits, NULL, NULL) : NULL});
}

/* The windows take over the modes of their arrays, which leaves a wider interior. */
static void add_windows(entry_job *e, const device_schedule *chosen) {
    planner *p = e->j->p;
    plan widened = *e->j->shared;
    plan_find_interior(p, &widened, chosen->windows.kernel);
    variant_job job = *e->j;
    job.shared = &widened;
    window_job w = {chosen, widened.fits, with_checks(p, variant_located(&job, true)), NULL};
    w.guarded = window_guard(w.instance, e->kernel);
    add_window_entry(e, &w, ARENA_ARRAY(p->memory, uint8_t, e->kernel->param_count));
    add_window_entry(e, &w, NULL);
    ir_function *const made[] = {widened.interior, widened.fits, w.instance, w.guarded};
    for (size_t i = 0; i < COUNT_OF(made); i++)
        ir_function_free(made[i]);
}

/* A warp with one thread on the border waits for it, so a stencil keeps its rows there too. */
static void add_tiles(entry_job *e, tile_choice chosen, device_entry entry, bool tallies) {
    planner *p = e->j->p;
    const plan *shared = e->j->shared;
    const thread_tile tile = chosen.tile;
    const uint32_t columns = tile.neighbours * tile.runs;
    ir_function *whole = NULL;
    ir_function *column = NULL;
    if (entry.near)
        whole = in_rounds(e->j, e->interior, tile, chosen.round);
    if (tile.rows > 1 && !chosen.shares_border && survey_has_borders(shared->general))
        column = jammed(e->j, e->general, (thread_tile){1, 1, tile.rows});
    ir_function *f = NULL;
    plan_replace(
        p, &f,
        pass_grid((thread_code){whole, column, e->general, tallies, false, chosen.shares_border},
                  e->kernel, tile, entry.near ? IR_I32 : IR_I64),
        "pass_grid");
    if (tallies) {
        PLAN_RUN(p, &f, pass_check_together);
        PLAN_RUN_WITH(p, &f, pass_tally, e->kernel, &shared->scatters, e->j->machine,
                      columns * tile.rows);
        entry.accepts =
            plan_for_host(p, tally_accepts(e->kernel, &shared->scatters, e->j->machine));
    } else if (entry.near && shared->scatters.queue_count > 0 && !shared->scatters.rounds) {
        const arrays known = {.kernel = e->kernel, .machine = e->j->machine};
        PLAN_RUN_WITH(p, &f, pass_streaks, &known, &shared->scatters);
        PLAN_RUN(p, &f, pass_promote);
    }
    entry.threads = chosen.width;
    entry.load = chosen.load;
    entry.resident = chosen.resident;
    add_entry(e, f, columns, tile.rows, entry);
    ir_function_free(whole);
    ir_function_free(column);
}

static void add_near_tiles(entry_job *e, tile_choice packed, tile_choice plain, bool tallies) {
    uint8_t *alignments = ARENA_ARRAY(e->j->p->memory, uint8_t, e->kernel->param_count);
    const bool may_join = packed.tile.neighbours * packed.round > 1 ||
                          (packed.tile.neighbours && ir_has(e->interior->body, IR_PUT));
    if (may_join)
        add_tiles(e, packed, (device_entry){.near = true, .alignments = alignments}, tallies);
    if (plain.tile.neighbours)
        add_tiles(e, plain, (device_entry){.near = true}, tallies);
}

void variants_for_device(variant_job *j) {
    arena memory = {0};
    entry_job e = {j, j->shared->kernel, interior_with_checks(j),
                   with_checks(j->p, variant_located(j, false))};
    variant_join(j, &e.interior);
    device_schedule chosen = schedule_for_device(j->p, j->shared, j->machine, e.interior, &memory);
    if (chosen.box_round)
        add_boxes(&e, chosen.box_round, chosen.box_load);
    add_blocks(&e, &chosen, &memory);
    if (chosen.window[0].shape.threads)
        add_windows(&e, &chosen);
    if (chosen.team.loop)
        add_teams(&e, chosen.team);
    add_near_tiles(&e, chosen.tallies[0], chosen.tallies[1], true);
    add_near_tiles(&e, chosen.packed, chosen.plain, false);
    if (chosen.spare.tile.neighbours)
        add_tiles(&e, chosen.spare, (device_entry){.near = true}, false);
    if (chosen.views.tile.neighbours)
        add_tiles(&e, chosen.views, (device_entry){.near = true, .takes_views = true}, false);
    add_tiles(&e, (tile_choice){.tile = {1, 1, 1}}, (device_entry){.near = false}, false);
    explain_device(j, e.interior, &chosen);
    window_release(&chosen.windows);
    ir_function_free(e.interior);
    ir_function_free(e.general);
    arena_release(&memory);
}
