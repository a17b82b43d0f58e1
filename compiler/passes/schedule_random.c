/* Draws any valid schedule for a device, for the tests. */
#include "passes/scheduler.h"

/* A power of two from `least` to `most`. */
static uint32_t draw(scheduler *c, uint32_t least, uint32_t most) {
    c->dice = (c->dice ^ c->dice >> 29) * UINT64_C(0xbf58476d1ce4e5b9) + 1;
    return least << (uint32_t)(c->dice >> 40) % (uint32_t)(__builtin_ctz(most / least) + 1);
}

static void draw_block(scheduler *c, device_schedule *chosen) {
    const uint32_t room = scheduler_block_room(c, &chosen->staged, 64);
    block_shape shape = {.threads = {8, 1}, .tile = {1, 1}};
    shape.threads[0] = draw(c, 8, 16);
    shape.tile[0] = draw(c, 1, power_within(room, 8));
    shape.depth = draw(c, 1, 64);
    if (!chosen->staged.uniform.count) {
        shape.threads[1] = draw(c, block_suits_warps(&chosen->staged) ? 8 : 4, 16);
        shape.tile[1] = draw(c, 1, power_within(room / shape.tile[0], 8));
        shape.depth = power_within(shape.depth, 8);
    }
    shape.copies = draw(c, 1, 2) > 1;
    scheduler_add_block(c, chosen, shape, 0);
}

static void draw_windows(scheduler *c, device_schedule *chosen) {
    thread_tile tile = {.neighbours = draw(c, 1, 8), .runs = 1};
    tile.rows = draw(c, 1, 2);
    window_shape shape = {.tile = scheduler_within_budget(c, tile),
                          .capacity = 4096 / chosen->windows.count};
    shape.threads = draw(c, DEVICE_WARP, 2 * DEVICE_WARP);
    shape.round = draw(c, 1, 2);
    shape.copies = draw(c, 1, 2) > 1;
    chosen->window[0] = chosen->window[1] = (window_choice){shape, 0};
}

static tile_choice draw_tiles(scheduler *c, uint32_t neighbours) {
    thread_tile tile = {.neighbours = neighbours};
    tile.runs = draw(c, 1, 2);
    tile.rows = draw(c, 1, 4);
    tile_choice chosen = {.tile = scheduler_within_budget(c, tile), .width = draw(c, 4, 32)};
    const uint32_t instances = chosen.tile.neighbours * chosen.tile.runs * chosen.tile.rows;
    chosen.round =
        draw(c, 1, power_within((uint32_t)(TILE_BUDGET / (1.0 + instances * c->s.weight)), 8));
    return chosen;
}

void scheduler_draw(scheduler *c, device_schedule *chosen, const ir_node *team_loop) {
    if (chosen->staged.loop && draw(c, 1, 8) > 1)
        draw_block(c, chosen);
    if (chosen->windows.count && !c->s.folds && draw(c, 1, c->s.hot->owner ? 8 : 2) > 1)
        draw_windows(c, chosen);
    if (team_loop && draw(c, 1, 8) > 1) {
        chosen->team = (team_choice){.loop = team_loop, .axis = draw(c, 1, 2) - 1};
        chosen->team.unroll = draw(c, 1, 4);
        return;
    }
    chosen->packed = draw_tiles(c, draw(c, 1, 4));
    chosen->packed.shares_border = chosen->packed.tile.runs == 1 && scheduler_may_share_border(c);
    if (draw(c, 1, 8) > 1)
        chosen->plain = draw_tiles(c, 1);
}
