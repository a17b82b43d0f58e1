/* Offers a device's schedule as named choices, and keeps tuned ones within what the passes take. */
#include "passes/scheduler.h"

static bool is_any_given(const choice_set *set, choice_id first, choice_id last) {
    for (choice_id id = first; id <= last; id++)
        if (choice_is_given(set, id))
            return true;
    return false;
}

static uint32_t instances_of(thread_tile tile) {
    return tile.neighbours * tile.runs * tile.rows;
}

static void offer_tile(const scheduler *c, choice_set *set, tile_choice *chosen) {
    thread_tile tile = chosen->tile;
    tile.runs = choice_offer(set, CHOICE_TILE_RUNS, tile.runs);
    if (c->knows_y)
        tile.rows = choice_offer(set, CHOICE_TILE_ROWS, tile.rows);
    chosen->width = choice_offer(set, CHOICE_GROUP_WIDTH, chosen->width);
    if (is_any_given(set, CHOICE_TILE_NEIGHBOURS, CHOICE_TILE_ROWS)) {
        chosen->tile = scheduler_within_budget(c, tile);
        chosen->load = instances_of(chosen->tile) > 1 ? LOW_TILE_LOAD : 0;
        chosen->shares_border = false;
        chosen->resident = 0;
    }
    const ir_node *loop = c->s.hot->owner;
    if (!loop || !rounds_can_take(loop) || c->s.prints || c->s.local_bytes)
        return;
    chosen->round = choice_offer(set, CHOICE_TILE_UNROLL, chosen->round);
    if (is_any_given(set, CHOICE_TILE_NEIGHBOURS, CHOICE_TILE_UNROLL))
        chosen->round = power_within(
            LOOP_BUDGET / (instances_of(chosen->tile) * scheduler_work_of(loop)), chosen->round);
}

/* The tile for aligned rows comes last, since it mostly runs and so its values are the usual. */
static void offer_tiles(const scheduler *c, choice_set *set, device_schedule *chosen) {
    const uint32_t usual = chosen->packed.tile.neighbours;
    const uint32_t neighbours = choice_offer(set, CHOICE_TILE_NEIGHBOURS, usual ? usual : 1);
    if (choice_is_given(set, CHOICE_TILE_NEIGHBOURS)) {
        chosen->packed = usual ? chosen->packed : chosen->plain;
        chosen->packed.tile.neighbours = neighbours;
    }
    offer_tile(c, set, &chosen->plain);
    if (chosen->packed.tile.neighbours)
        offer_tile(c, set, &chosen->packed);
}

static block_shape offer_block_shape(const scheduler *c, choice_set *set, const block_loop *staged,
                                     block_shape shape) {
    const uint32_t room = scheduler_block_room(c, staged, 128);
    shape.tile[0] = power_within(room, choice_offer(set, CHOICE_BLOCK_COLUMNS, shape.tile[0]));
    if (staged->uniform.count)
        return shape;
    shape.tile[1] =
        power_within(room / shape.tile[0], choice_offer(set, CHOICE_BLOCK_ROWS, shape.tile[1]));
    shape.threads[0] = choice_offer(set, CHOICE_BLOCK_WIDTH, shape.threads[0]);
    shape.threads[1] = choice_offer(set, CHOICE_BLOCK_HEIGHT, shape.threads[1]);
    shape.depth = choice_offer(set, CHOICE_BLOCK_DEPTH, shape.depth);
    shape.copies = choice_offer(set, CHOICE_BLOCK_COPIES, shape.copies);
    return shape;
}

/* A tuned block takes the place of the first, and runs on all but small launches. */
static void offer_blocks(const scheduler *c, choice_set *set, device_schedule *chosen) {
    const uint32_t usual_count = chosen->block_count;
    if (!choice_offer(set, CHOICE_BLOCKS, usual_count > 0)) {
        chosen->block_count = 0;
        return;
    }
    const block_shape first = usual_count ? chosen->blocks[0].shape
                              : chosen->staged.uniform.count
                                  ? (block_shape){.threads = {128, 1}, .tile = {1, 1}, .depth = 128}
                                  : (block_shape){.threads = {16, 8}, .tile = {2, 2}, .depth = 16};
    const block_shape shape = offer_block_shape(c, set, &chosen->staged, first);
    if (usual_count && !is_any_given(set, CHOICE_BLOCK_COLUMNS, CHOICE_BLOCK_COPIES))
        return;
    chosen->block_count = 0;
    scheduler_add_block(c, chosen, shape, MIDDLE_BLOCK_LOAD);
    chosen->block_count = usual_count ? usual_count : chosen->block_count;
}

static void offer_window(const scheduler *c, choice_set *set, window_shape *shape) {
    if (!choice_offer(set, CHOICE_WINDOWS, 1)) {
        shape->threads = 0;
        return;
    }
    shape->threads = choice_offer(set, CHOICE_WINDOW_THREADS, shape->threads);
    shape->tile.neighbours = choice_offer(set, CHOICE_WINDOW_COLUMNS, shape->tile.neighbours);
    shape->tile.rows = choice_offer(set, CHOICE_WINDOW_ROWS, shape->tile.rows);
    shape->tile = scheduler_within_budget(c, shape->tile);
    shape->round = power_within(shape->round, shape->tile.neighbours);
}

static void offer_team(choice_set *set, team_choice *team) {
    if (!choice_offer(set, CHOICE_TEAMS, 1)) {
        team->loop = NULL;
        return;
    }
    const uint32_t axis = choice_offer(set, CHOICE_TEAM_AXIS, team->axis);
    team->threads = axis == team->axis ? team->threads : 0;
    team->axis = axis;
    team->unroll = choice_offer(set, CHOICE_TEAM_UNROLL, team->unroll);
}

void scheduler_offer(const scheduler *c, choice_set *set, device_schedule *chosen) {
    if (!set)
        return;
    offer_tiles(c, set, chosen);
    if (chosen->staged.loop && !c->has_borders)
        offer_blocks(c, set, chosen);
    for (uint32_t i = 2; i-- > 0 && chosen->window[i].shape.threads;)
        offer_window(c, set, &chosen->window[i].shape);
    if (chosen->team.loop)
        offer_team(set, &chosen->team);
}

void scheduler_waive_loads(device_schedule *chosen) {
    for (uint32_t i = 0; i < chosen->block_count; i++)
        chosen->blocks[i].load = 0;
    for (uint32_t i = 0; i < 2; i++)
        chosen->window[i].load = chosen->tallies[i].load = 0;
    chosen->box_load = chosen->packed.load = chosen->plain.load = 0;
    /* They come before the tiles, and small launches are what they are for. */
    chosen->team.loop = NULL;
}
