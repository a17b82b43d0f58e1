/* Chooses blocks where a loop reads what many instances have in common, teams where a loop walks
 * along memory or instances are few, and tiles elsewhere. */
#include "passes/scheduler.h"
#include "passes/weight.h"

#include <string.h>

/* ---- What the survey does not tell ---- */

static bool follows_position(const ir_node *subscript, uint32_t axis) {
    if (subscript->op == IR_ADD && subscript->no_wrap && ir_is_const(subscript->operands[1]))
        subscript = subscript->operands[0];
    const ir_node *source = subscript->op == IR_CONVERT ? subscript->operands[0] : subscript;
    return source->op == IR_POSITION && source->detail.index == axis;
}

static void note_element(scheduler *c, const ir_node *access) {
    const uint32_t size = c->shared->kernel->params[access->detail.param].element->size;
    c->widest_element = size > c->widest_element ? size : c->widest_element;
}

/* A subscript that follows from a stream's value is scattered in any schedule. */
static void note_read(scheduler *c, const ir_node *read) {
    const ir_element *element = c->shared->kernel->params[read->detail.param].element;
    if (read->operand_count == 0)
        c->bytes_read += ir_kind_size(element->fields[read->detail.index].kind);
    if (!(c->s.sets[read->id] & DEPEND_X))
        return;
    if (read->operand_count > 0)
        c->bytes_gathered += ir_kind_size(element->fields[read->detail.index].kind);
    c->follows_data |= read->operand_count > 1 && (c->s.sets[read->operands[1]->id] & DEPEND_DATA);
    const bool across = read->operand_count > 0 && follows_position(read->operands[0], 1);
    c->transposes |= across;
    if (read->operand_count == 0 || across || follows_position(read->operands[0], 0))
        note_element(c, read);
    else
        c->resists_packing |= !(c->s.sets[read->operands[0]->id] & DEPEND_Y) ||
                              !(c->s.sets[read->operands[0]->id] & DEPEND_DATA);
}

static void note_walk(scheduler *c, const ir_node *read) {
    const ir_node *loop = c->s.hot->owner;
    if (!loop || loop->op != IR_FOR || !ir_is_const(loop->operands[0]) || !read->operand_count)
        return;
    const ir_node *counter = c->s.hot->arguments[0];
    const ir_node *x = read->operands[0];
    c->walks_rows |= x == counter && (c->s.sets[read->id] & DEPEND_X);
    c->shares_walk |= x == counter && (c->s.sets[read->id] & DEPEND_AXES) == DEPEND_Y;
    for (uint32_t side = 0; side < 2 && (x->op == IR_ADD || x->op == IR_SUB); side++)
        c->slides |= x->operands[side] == counter && follows_position(x->operands[1 - side], 0);
}

static void note_node(const ir_node *node, void *state) {
    scheduler *c = state;
    c->knows_y |= node->op == IR_POSITION && node->detail.index == 1;
    if (node->op == IR_READ) {
        note_read(c, node);
        note_walk(c, node);
    }
    if (node->op == IR_WRITE)
        note_element(c, node);
}

/* These have been joined, and have the position spelled out. */
static void note_store(const ir_node *node, void *state) {
    scheduler *c = state;
    if (node->op != IR_PUT)
        return;
    const ir_element *element = c->shared->kernel->params[node->detail.param].element;
    const uint32_t count = (node->operand_count - IR_AXES) / element->field_count;
    c->stores_runs |= count > 1;
    c->transposes |=
        follows_position(node->operands[0], 1) && follows_position(node->operands[1], 0);
    if (count * element->size > c->widest_element)
        c->widest_element = count * element->size;
}

/* Whether GPUs have an instruction that does most of a library function. */
static bool is_quick(const ir_function *callee) {
    static const char *const names[] = {"rsqrt_f32", "exp_f32", "exp2_f32"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(callee->name, names[i]) == 0)
            return true;
    return false;
}

static void add_work(const ir_node *node, void *total) {
    const bool slow = node->op == IR_CALL ? !is_quick(node->detail.callee)
                                          : node->type.kind == IR_F64 &&
                                                (node->op == IR_DIV || node->op == IR_SQRT);
    *(uint32_t *)total += slow ? SLOW_WORK : weight_of(node);
}

uint32_t scheduler_work_of(const ir_node *loop) {
    uint32_t total = 1;
    ir_walk(ir_body(loop), add_work, &total);
    return total;
}

/* ---- Teams ---- */

/* Neighbouring threads read neighbouring elements, whether those go with x or with the loop. */
static team_choice choose_team(const scheduler *c, const ir_node *loop) {
    const bool walks = c->s.loop_walks && c->s.gathers[1] < c->s.gathers[0];
    return (team_choice){loop, walks ? 0 : 1,
                         power_within(ROUND_BUDGET / 2 / scheduler_work_of(loop), 4), FULL_LOAD,
                         walks ? 128 : 0};
}

/* ---- Tiles ---- */

static const char sharing[] =
    "neighbouring instances read the same elements, which a thread loads once";

thread_tile scheduler_within_budget(const scheduler *c, thread_tile tile) {
    const bool single = c->s.prints || c->s.local_bytes > LOCAL_BUDGET;
    const uint32_t most = single ? 1 : TILE_BUDGET / (1 + c->s.weight);
    while (tile.neighbours * tile.runs * tile.rows > (most ? most : 1))
        *(tile.runs > 1 ? &tile.runs : tile.rows > 1 ? &tile.rows : &tile.neighbours) /= 2;
    return tile;
}

static tile_choice tiles_of(const scheduler *c, thread_tile wanted, uint32_t width) {
    const thread_tile tile = scheduler_within_budget(c, wanted);
    return (tile_choice){.tile = tile,
                         .width = width,
                         .load = tile.neighbours * tile.runs * tile.rows > 1 ? TILE_LOAD : 0,
                         .round = 1};
}

static uint32_t count_arithmetic(const ir_function *code) {
    arena memory = {0};
    const depend_set *sets = depend_analyse(code, &memory);
    uint32_t count = 0;
    IR_EACH (node, code->body)
        count += ir_class_of(node) == IR_CLASS_ARITHMETIC && (sets[node->id] & DEPEND_DATA);
    arena_release(&memory);
    return count;
}

bool scheduler_may_share_border(const scheduler *c) {
    return c->s.rows_overlap && !c->s.folds && !c->shared->scatters.writes && !c->s.prints;
}

/* A stencil of stencils has most of its arithmetic in common with its neighbours, so a tile weighs
 * far less than its instances. Its code for the border is long, and is best run by all lanes. */
static void widen_where_shared(const scheduler *c, tile_choice *chosen, thread_tile tile) {
    if (!chosen->tile.neighbours || !scheduler_may_share_border(c) || c->s.planes_overlap ||
        c->s.local_bytes || c->s.weight <= LIGHT_STENCIL || c->s.weight > SHARED_BUDGET / 2)
        return;
    ir_function *row = pass_jam(c->instance, 0, tile.neighbours, JAM_NEIGHBOURS);
    ir_function *whole = pass_jam(row, 1, tile.rows, JAM_NEIGHBOURS);
    if (weight_of_region(whole->body) <= SHARED_BUDGET &&
        4 * count_arithmetic(whole) <
            3 * tile.neighbours * tile.rows * count_arithmetic(c->instance))
        *chosen = (tile_choice){.tile = tile,
                                .width = DEVICE_WARP,
                                .load = TILE_LOAD,
                                .round = 1,
                                .resident = 2,
                                .shares_border = true};
    ir_function_free(row);
    ir_function_free(whole);
}

/* Rows share reads, but each takes registers. In three dimensions, rows are also so short that many
 * warps have a thread on the border, which runs its tile one by one. */
static void choose_row_tiles(const scheduler *c, device_schedule *chosen) {
    const survey *s = &c->s;
    const bool is_low = s->planes_overlap || c->widest_element > 8;
    const uint32_t width = c->transposes ? 8 : s->rows_overlap && !is_low ? 64 : 0;
    const uint32_t bytes = s->planes_overlap ? DEVICE_WIDEST_ACCESS / 2 : DEVICE_WIDEST_ACCESS;
    const uint32_t neighbours = power_within(bytes / c->widest_element, 4);
    if (neighbours > 1 && !c->resists_packing)
        chosen->packed = tiles_of(c, (thread_tile){neighbours, 1, is_low ? 2 : 4}, width);
    else if (c->stores_runs)
        chosen->packed = tiles_of(c, (thread_tile){1, 1, 1}, 0);
    const bool is_narrow = c->widest_element <= 4 || c->transposes;
    const uint32_t runs = !s->rows_overlap && is_narrow ? 2 : 1;
    const uint32_t rows = c->widest_element > DEVICE_WIDEST_ACCESS ? 1
                          : is_low                                 ? 2
                          : is_narrow                              ? 8
                                                                   : 4;
    chosen->plain = tiles_of(c, (thread_tile){1, runs, rows}, width);
    chosen->packed.load = chosen->packed.load ? LOW_TILE_LOAD : 0;
    widen_where_shared(c, &chosen->packed, (thread_tile){neighbours, 1, 4});
    widen_where_shared(c, &chosen->plain, (thread_tile){1, 1, 8});
}

/* Without a loop, a tile spreads a thread's set-up and keeps more loads in flight. What a kernel
 * gathers by its position lies closest together for a tile of rows. */
static void choose_straight_tiles(const scheduler *c, device_schedule *chosen) {
    if (c->knows_y && (c->s.rows_overlap || c->s.shared[1] || c->transposes)) {
        chosen->why =
            c->transposes ? "an array is transposed, so a thread takes several rows" : sharing;
        choose_row_tiles(c, chosen);
        return;
    }
    chosen->why = "several instances keep more loads in flight, and share a thread's set-up";
    const uint32_t neighbours = power_within(DEVICE_WIDEST_ACCESS / c->widest_element, 4);
    const uint32_t wanted = c->s.weight > LIGHT_WEIGHT ? 1 : BYTES_IN_FLIGHT;
    const uint32_t runs =
        power_within(wanted / (neighbours * (c->bytes_read ? c->bytes_read : 4)), 4);
    if (neighbours > 1 && !c->resists_packing)
        chosen->packed = tiles_of(c, (thread_tile){neighbours, runs, 1}, 0);
    else if (c->stores_runs)
        chosen->packed = tiles_of(c, (thread_tile){1, 1, 1}, 0);
    const bool gathers_much = c->bytes_gathered > DEVICE_WIDEST_ACCESS;
    const uint32_t count = gathers_much && c->follows_data                         ? 1
                           : gathers_much || c->bytes_read >= DEVICE_WIDEST_ACCESS ? 2
                                                                                   : 4;
    chosen->plain = tiles_of(c,
                             c->knows_y && c->resists_packing ? (thread_tile){1, 1, 4 / c->s.width}
                                                              : (thread_tile){1, count, 1},
                             0);
}

static tile_choice in_rounds(const scheduler *c, thread_tile wanted, uint32_t most) {
    tile_choice chosen = tiles_of(c, wanted, 0);
    const uint32_t instances = chosen.tile.neighbours * chosen.tile.runs * chosen.tile.rows;
    if (c->s.hot->owner && rounds_can_take(c->s.hot->owner) && !c->s.prints && !c->s.local_bytes)
        chosen.round =
            power_within(ROUND_BUDGET / (instances * scheduler_work_of(c->s.hot->owner)), most);
    return chosen;
}

/* Whether the hot loop has a branch, or is reached by one that instances take apart. */
static bool branches(const survey *s) {
    for (const ir_region *region = s->hot; region->owner; region = region->parent)
        if (region->owner->op == IR_IF && (s->sets[region->owner->id] & DEPEND_X))
            return true;
    return ir_has(s->hot, IR_IF);
}

static bool reads_alike(const survey *s) {
    return ir_has(s->hot, IR_READ) && s->own_reads == 0 && s->shared[0] == 0;
}

/* Instances share reads with those beside and below them. Runs along x would seldom take a branch
 * together. */
static void choose_sharing_tiles(const scheduler *c, device_schedule *chosen) {
    const survey *s = &c->s;
    if (c->slides) {
        chosen->packed = in_rounds(c, (thread_tile){4, 1, c->knows_y ? 2 : 1}, 16);
        chosen->packed.load = SLIDING_LOAD;
    }
    if (chosen->windows.slides[1] && !chosen->windows.slides[0])
        chosen->plain = in_rounds(c, (thread_tile){1, 1, 8}, 8);
    else if (branches(s))
        chosen->plain = tiles_of(c,
                                 (thread_tile){1, 1,
                                               !c->knows_y             ? 1
                                               : ir_has(s->hot, IR_IF) ? 4
                                                                       : 8},
                                 0);
    else
        chosen->plain = tiles_of(c, (thread_tile){1, 4 / s->width, c->knows_y ? 4 : 1}, 0);
}

/* Around a loop, a tile pays only if its instances share reads. Instances that leave a loop apart
 * are the more alike the closer together they are, so a warp then takes a compact patch. */
static void choose_looping_tiles(const scheduler *c, device_schedule *chosen) {
    const survey *s = &c->s;
    const thread_tile single = {1, 1, 1};
    chosen->why = sharing;
    if (s->diverges) {
        chosen->why = "instances leave the loop apart, and those in a compact patch are most alike";
        chosen->plain = tiles_of(c, single, 8);
    } else if (s->rows_overlap || (chosen->block_count && !chosen->staged.uniform.count)) {
        if (c->shares_walk && !s->rows_overlap)
            chosen->packed = in_rounds(c, (thread_tile){1, 1, 2}, 8);
        chosen->plain = tiles_of(c, (thread_tile){1, 1, 8}, 0);
    } else if (scheduler_work_of(s->hot->owner) > HEAVY_WORK) {
        chosen->why = "an iteration has so much arithmetic that sharing reads would gain nothing";
        chosen->plain = in_rounds(c, single, 4);
    } else if (s->gathers[0]) {
        chosen->why = "the loop's reads are scattered, so many threads matter more than wide tiles";
        chosen->packed = c->walks_rows ? in_rounds(c, single, 8) : chosen->packed;
        chosen->plain = c->knows_y && !c->walks_rows ? in_rounds(c, (thread_tile){1, 1, 4}, 2)
                                                     : tiles_of(c, single, 0);
    } else if (reads_alike(s) && !branches(s)) {
        chosen->plain = in_rounds(
            c, c->knows_y ? (thread_tile){1, 1, 4} : (thread_tile){1, 4 / s->width, 1}, 4);
    } else if (s->shared[0] + s->shared[1] + s->loop_walks) {
        choose_sharing_tiles(c, chosen);
    } else {
        chosen->why = "instances share no reads in the loop";
        chosen->plain = in_rounds(c, single, 16);
    }
}

/* The last entry would take such a domain, but has no interior. */
static void choose_spare(const scheduler *c, device_schedule *chosen) {
    const thread_tile plain = chosen->plain.tile;
    if (!c->shared->drops_checks || c->shared->scatters.queue_count > 0 ||
        plain.runs * plain.rows == 1)
        return;
    chosen->spare = tiles_of(c, (thread_tile){1, 1, plain.rows == 1 ? plain.runs : 1}, 0);
}

static void choose_tallies(const scheduler *c, device_schedule *chosen, uint32_t load) {
    if (c->shared->scatters.queue_count == 0 || c->shared->scatters.rounds)
        return;
    chosen->tallies[0] = chosen->packed;
    chosen->tallies[1] = chosen->plain;
    const bool is_light = !c->s.hot->owner && c->s.weight <= LIGHT_WEIGHT && c->s.width == 1 &&
                          c->bytes_read <= DEVICE_WIDEST_ACCESS;
    for (uint32_t i = 0; i < 2; i++) {
        chosen->tallies[i].load = load;
        chosen->tallies[i].resident = is_light ? RESIDENT_TALLIES : 0;
    }
}

/* Beside a loop or much arithmetic, it costs little to copy a view instead. A fold takes a copy so
 * that its bits do not depend on where the elements lie. */
static void choose_views(const scheduler *c, device_schedule *chosen) {
    if (!c->s.hot->owner && c->s.weight <= VIEW_WEIGHT && !c->s.folds &&
        ir_has(c->instance->body, IR_WRITE_AT) && !c->shared->scatters.writes)
        chosen->views = tiles_of(c, (thread_tile){1, c->widest_element > 8 ? 2 : 4, 1}, 0);
}

/* ---- Windows ---- */

static void choose_windows(const scheduler *c, device_schedule *chosen) {
    const window_set *found = &chosen->windows;
    uint32_t bytes = ir_kind_size(found->windows[0].kind);
    for (uint32_t i = 1; i < found->count; i++)
        bytes += ir_kind_size(found->windows[i].kind);
    const uint32_t room = found->count > 1 ? c->machine->shared_bytes : WINDOW_BYTES;
    /* Narrow tiles store closer together, and leave less to a thread on a border that the kernel
     * tests for itself. */
    for (uint32_t i = 0; i < 2; i++) {
        const thread_tile wanted = {i == 0 && c->has_borders ? 8 : 4, 1, found->count > 1 ? 1 : 2};
        const tile_choice tiles = in_rounds(c, wanted, wanted.neighbours);
        chosen->window[i] =
            (window_choice){{128, tiles.tile, room / bytes / 4 * 4, tiles.round, true},
                            i == 0 ? LOW_TILE_LOAD : SMALL_WINDOW_LOAD};
    }
}

/* ---- The whole ---- */

device_schedule schedule_for_device(const planner *p, const plan *shared, const target *machine,
                                    const ir_function *instance, arena *memory) {
    scheduler c = {.shared = shared,
                   .machine = machine,
                   .instance = instance,
                   .s = survey_of(shared->interior, memory),
                   .has_borders = survey_has_borders(shared->general),
                   .widest_element = 1};
    ir_walk(shared->interior->body, note_node, &c);
    ir_walk(instance->body, note_store, &c);
    device_schedule chosen = {.staged = block_find_loop(instance, memory),
                              .windows =
                                  window_find(shared->typical.kernel, shared->kernel, memory)};
    if (boxes_can_take(instance, shared->kernel) && !shared->scatters.writes) {
        chosen.box_round = power_within(TILE_BUDGET / 8 / (1 + c.s.weight), c.s.hot->owner ? 1 : 4);
        chosen.box_load = p->schedule_seed ? 0 : FULL_LOAD;
    }
    choose_views(&c, &chosen);
    const ir_node *team_loop = team_find_loop(shared->general, p->math);
    if (p->schedule_seed) {
        c.dice = (p->schedule_seed + c.s.weight) * UINT64_C(0x9e3779b97f4a7c15);
        scheduler_draw(&c, &chosen, team_loop);
        choose_tallies(&c, &chosen, 0);
        return chosen;
    }
    if (team_loop)
        chosen.team = choose_team(&c, team_loop);
    if (chosen.staged.loop && !c.has_borders)
        scheduler_choose_blocks(&c, &chosen);
    if (chosen.windows.slides[0] && !c.s.folds && shared->scatters.queue_count == 0)
        choose_windows(&c, &chosen);
    if (!c.s.hot->owner)
        choose_straight_tiles(&c, &chosen);
    else
        choose_looping_tiles(&c, &chosen);
    scheduler_offer(&c,
                    choices_find(p->choices, shared->kernel->name, (target_id)(machine - targets)),
                    &chosen);
    choose_spare(&c, &chosen);
    choose_tallies(&c, &chosen, TALLY_LOAD);
    if (p->choices && p->choices->any_size)
        scheduler_waive_loads(&chosen);
    return chosen;
}
