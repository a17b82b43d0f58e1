/* Chooses the shapes of a device's blocks, from the largest down. */
#include "passes/scheduler.h"

static uint32_t carried_registers(const ir_node *loop) {
    uint32_t registers = 0;
    for (uint32_t i = 0; i < loop->control->result_count; i++)
        registers += ir_kind_size(loop->control->results[i]->type.kind) == 8 ? 2 : 1;
    return registers ? registers : 1;
}

uint32_t scheduler_block_room(const scheduler *c, const block_loop *staged, uint32_t most) {
    most = c->shared->kernel->fold_count && most > TILE_FOLD_RUN ? TILE_FOLD_RUN : most;
    most = staged->loop->control->result_count > 1 ? power_within(most, MIDDLE_TILE) : most;
    most = power_within(128 / carried_registers(staged->loop), most);
    most = power_within(STEP_BUDGET / scheduler_work_of(staged->loop), most);
    return power_within(BLOCK_BUDGET / (1 + c->s.weight), most);
}

void scheduler_add_block(const scheduler *c, device_schedule *chosen, block_shape shape,
                         uint32_t load) {
    const uint32_t room =
        c->machine->shared_bytes - (c->shared->kernel->fold_count ? FOLD_SCRATCH : 0);
    shape.by_warps = shape.tile[0] > 1 && shape.tile[1] > 1 && block_suits_warps(&chosen->staged);
    while (shape.depth > 1 && block_shared_bytes(&chosen->staged, shape) > room)
        shape.depth /= 2;
    shape.by_warps &= shape.depth >= DEVICE_PRODUCT_DEPTH;
    const uint32_t step = shape.tile[0] * shape.tile[1] * scheduler_work_of(chosen->staged.loop);
    shape.unroll = power_within(LOOP_BUDGET / step, 16);
    if (block_shared_bytes(&chosen->staged, shape) <= room)
        chosen->blocks[chosen->block_count++] = (block_choice){shape, load};
}

/* The group's tile is about square. With large tiles, small groups wait less at their barriers, and
 * copies cost more instructions than the registers that they save are worth. */
static block_shape square_block(uint32_t instances) {
    const uint32_t columns = 1U << __builtin_ctz(instances) / 2;
    return (block_shape){.threads = {16, instances > 16 ? 8 : 16},
                         .tile = {columns, instances / columns},
                         .depth = 16,
                         .copies = instances <= MIDDLE_TILE};
}

typedef struct read_search {
    const depend_set *sets;
    depend_set axes;
    bool found;
} read_search;

static void find_read(const ir_node *node, void *state) {
    read_search *search = state;
    search->found |= node->op == IR_READ && (search->sets[node->id] & search->axes) == search->axes;
}

/* A loop in which each instance reads memory of its own needs many threads more than large tiles.
 */
static bool reads_unshared(const block_loop *staged) {
    read_search search = {staged->sets, staged->uniform.count ? DEPEND_X : DEPEND_X | DEPEND_Y,
                          false};
    ir_walk(ir_body(staged->loop), find_read, &search);
    return search.found;
}

static void find_own_work(const ir_node *node, void *state) {
    read_search *search = state;
    search->found |=
        (search->sets[node->id] & search->axes) &&
        (node->op == IR_READ || node->op == IR_DIV || node->op == IR_SQRT || node->op == IR_CALL) &&
        (search->sets[node->id] & search->axes) != search->axes;
}

/* A few additions and products are as quickly made again as they are staged. */
static bool is_worth_staging(const block_loop *staged) {
    read_search search = {staged->sets, DEPEND_X | DEPEND_Y, false};
    ir_walk(ir_body(staged->loop), find_own_work, &search);
    return search.found &&
           (!reads_unshared(staged) || (staged->along[0].count && staged->along[1].count));
}

/* Past the squares come two blocks for many narrow planes, and one for a small launch. */
static void choose_squares(const scheduler *c, device_schedule *chosen) {
    const block_loop *staged = &chosen->staged;
    const uint32_t room = scheduler_block_room(c, staged, reads_unshared(staged) ? 16 : 128);
    if (room > MIDDLE_TILE)
        scheduler_add_block(c, chosen, square_block(room), LARGE_BLOCK_LOAD);
    scheduler_add_block(c, chosen, square_block(power_within(room, MIDDLE_TILE)),
                        room < MIDDLE_TILE ? SMALL_BLOCK_LOAD : MIDDLE_BLOCK_LOAD);
    if (room < MIDDLE_TILE)
        return;
    if (block_suits_warps(staged))
        scheduler_add_block(
            c, chosen,
            (block_shape){.threads = {4, 16}, .tile = {8, 4}, .depth = 4, .copies = true},
            TILE_LOAD);
    scheduler_add_block(c, chosen, (block_shape){.threads = {8, 16}, .tile = {2, 4}, .depth = 8},
                        TILE_LOAD);
    scheduler_add_block(c, chosen, (block_shape){.threads = {16, 8}, .tile = {2, 2}, .depth = 32},
                        SMALL_BLOCK_LOAD);
}

void scheduler_choose_blocks(const scheduler *c, device_schedule *chosen) {
    const block_loop *staged = &chosen->staged;
    if (!staged->uniform.count) {
        if (is_worth_staging(staged))
            choose_squares(c, chosen);
        return;
    }
    if (reads_unshared(staged) || scheduler_work_of(staged->loop) > HEAVY_WORK)
        return;
    const uint32_t columns = scheduler_block_room(c, staged, 4);
    if (columns > 1)
        scheduler_add_block(c, chosen, (block_shape){{128, 1}, {columns, 1}, 256, 0, false, false},
                            ROW_BLOCK_LOAD);
    scheduler_add_block(c, chosen, (block_shape){{128, 1}, {1, 1}, 128, 0, false, false},
                        TILE_LOAD);
}
