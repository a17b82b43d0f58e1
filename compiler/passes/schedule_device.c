/* Chooses blocks where a loop reads what many instances have in common, teams where a loop walks
 * along memory or instances are few, and tiles elsewhere. */
#include "passes/schedule_device.h"

#include "passes/survey.h"
#include "passes/weight.h"

#include <stddef.h>

enum {
    TILE_BUDGET = 1400,     /* the weight of a thread's tile, which bounds the driver's time */
    BLOCK_BUDGET = 2600,    /* the same in a block, which has no other copy of the instance */
    STEP_BUDGET = 512,      /* the weight of one iteration of a block's thread */
    ROUND_BUDGET = 160,     /* of the iterations that a team's thread takes at a time */
    LIGHT_WEIGHT = 32,      /* past this, arithmetic hides the latency of memory */
    BYTES_IN_FLIGHT = 64,   /* that a thread should load at once to keep memory busy */
    LOCAL_BUDGET = 64,      /* the bytes of local arrays up to which a tile may copy them */
    FOLD_SCRATCH = 256 * 8, /* the bytes of shared memory that a group folds in */
    /* Threads for each multiprocessor: */
    FULL_LOAD = 1024,
    TILE_LOAD = 512,
    LARGE_BLOCK_LOAD = 440,
    ROW_BLOCK_LOAD = 200,
    SMALL_BLOCK_LOAD = 48
};

typedef struct scheduler {
    const plan *shared;
    const target *machine;
    survey s; /* of the plan's interior */
    bool knows_y;
    bool has_borders;      /* near the edges, the kernel does something else than fail */
    bool resists_packing;  /* some read that could be coalesced is not a fixed way from x or y */
    bool transposes;       /* some read is contiguous along y */
    uint32_t bytes_read;   /* by one instance, from its streams */
    uint32_t widest_piece; /* the largest power of two in the size of an element that x moves */
    uint64_t dice;
} scheduler;

static uint32_t power_within(uint32_t value, uint32_t most) {
    return 1U << (31 - __builtin_clz((value < most ? value : most) | 1));
}

/* ---- What the survey does not tell ---- */

static bool follows_position(const ir_node *subscript, uint32_t axis) {
    if (subscript->op == IR_ADD && subscript->no_wrap && ir_is_const(subscript->operands[1]))
        subscript = subscript->operands[0];
    const ir_node *source = subscript->op == IR_CONVERT ? subscript->operands[0] : subscript;
    return source->op == IR_POSITION && source->detail.index == axis;
}

static void note_element(scheduler *c, const ir_node *access) {
    const uint32_t size = c->shared->kernel->params[access->detail.param].element->size;
    const uint32_t piece = size & -size;
    c->widest_piece = piece > c->widest_piece ? piece : c->widest_piece;
}

/* A subscript that follows from a stream's value is scattered in any schedule. */
static void note_read(scheduler *c, const ir_node *read) {
    const ir_element *element = c->shared->kernel->params[read->detail.param].element;
    if (read->operand_count == 0)
        c->bytes_read += ir_kind_size(element->fields[read->detail.index].kind);
    if (!(c->s.sets[read->id] & DEPEND_X))
        return;
    const bool across = read->operand_count > 0 && follows_position(read->operands[0], 1);
    c->transposes |= across;
    if (read->operand_count == 0 || across || follows_position(read->operands[0], 0))
        note_element(c, read);
    else
        c->resists_packing |= !(c->s.sets[read->operands[0]->id] & DEPEND_Y) ||
                              !(c->s.sets[read->operands[0]->id] & DEPEND_DATA);
}

static void note_node(const ir_node *node, void *state) {
    scheduler *c = state;
    c->knows_y |= node->op == IR_POSITION && node->detail.index == 1;
    if (node->op == IR_READ)
        note_read(c, node);
    if (node->op == IR_WRITE)
        note_element(c, node);
}

static bool makes_border(const ir_node *node) {
    return node->op == IR_BOUNDARY || node->op == IR_INSIDE;
}

/* ---- Blocks ---- */

static bool carries_along(const block_loop *staged, depend_set axis) {
    const ir_region *body = ir_body(staged->loop);
    for (uint32_t i = 0; i < body->yield_count; i++)
        if (staged->sets[body->yields[i]->id] & axis)
            return true;
    return false;
}

/* Gives a null loop if nothing can be staged. A tile with rows shares its uniform reads among
 * enough instances as it is. */
static block_loop find_staged(const ir_function *instance, arena *memory) {
    block_loop staged = {.instance = instance, .sets = depend_analyse(instance, memory)};
    for (uint32_t axis = 0; axis < 2; axis++) {
        const ir_node *loop = reuse_loop(instance, staged.sets, 1U << axis, &staged.along[axis]);
        staged.loop = loop ? loop : staged.loop;
    }
    if (!staged.loop || !carries_along(&staged, DEPEND_X) || !carries_along(&staged, DEPEND_Y)) {
        staged.along[0].count = staged.along[1].count = 0;
        staged.loop = reuse_loop(instance, staged.sets, 0, &staged.uniform);
    }
    if (staged.loop && !block_is_safe(instance, staged.loop))
        staged.loop = NULL;
    return staged;
}

static uint32_t carried_registers(const ir_node *loop) {
    uint32_t registers = 0;
    for (uint32_t i = 0; i < loop->control->result_count; i++)
        registers += ir_kind_size(loop->control->results[i]->type.kind) == 8 ? 2 : 1;
    return registers ? registers : 1;
}

/* The most instances for a thread of a block: their sums take up to half its registers. */
static uint32_t block_room(const scheduler *c, const block_loop *staged, uint32_t most) {
    most = c->shared->kernel->fold_count && most > TILE_FOLD_RUN ? TILE_FOLD_RUN : most;
    most = power_within(128 / carried_registers(staged->loop), most);
    most = power_within(STEP_BUDGET / (1 + weight_of_region(ir_body(staged->loop))), most);
    return power_within(BLOCK_BUDGET / (1 + c->s.weight), most);
}

/* Takes as deep a block, up to the one asked for, as shared memory holds. */
static void add_block(const scheduler *c, device_schedule *chosen, block_shape shape,
                      uint32_t load) {
    const uint32_t room =
        c->machine->shared_bytes - (c->shared->kernel->fold_count ? FOLD_SCRATCH : 0);
    while (shape.depth > 1 && block_shared_bytes(&chosen->staged, shape) > room)
        shape.depth /= 2;
    const uint32_t sums = shape.tile[0] * shape.tile[1] * carried_registers(chosen->staged.loop);
    if (block_shared_bytes(&chosen->staged, shape) <= room)
        chosen->blocks[chosen->block_count++] = (block_choice){shape, load, sums == 64 ? 2 : 0};
}

static block_shape square_block(uint32_t instances, uint32_t depth) {
    const uint32_t rows = 1U << __builtin_ctz(instances) / 2;
    return (block_shape){{16, 16}, {instances / rows, rows}, depth};
}

static void choose_blocks(const scheduler *c, device_schedule *chosen) {
    const block_loop *staged = &chosen->staged;
    if (staged->uniform.count) {
        const uint32_t columns = block_room(c, staged, 4);
        if (columns > 1)
            add_block(c, chosen, (block_shape){{128, 1}, {columns, 1}, 128}, ROW_BLOCK_LOAD);
        add_block(c, chosen, (block_shape){{128, 1}, {1, 1}, 128}, TILE_LOAD);
        return;
    }
    const uint32_t large = block_room(c, staged, 64);
    if (large > 16)
        add_block(c, chosen, square_block(large, 8), LARGE_BLOCK_LOAD);
    add_block(c, chosen, square_block(block_room(c, staged, 16), 16), SMALL_BLOCK_LOAD);
}

/* ---- Teams ---- */

/* Neighbouring threads read neighbouring elements, whether those go with x or with the loop. */
static team_choice choose_team(const scheduler *c, const ir_node *loop) {
    const bool walks = c->s.loop_walks && c->s.gathers[1] < c->s.gathers[0];
    return (team_choice){loop, walks ? 0 : 1,
                         power_within(ROUND_BUDGET / (1 + weight_of_region(ir_body(loop))), 4),
                         FULL_LOAD};
}

/* ---- Tiles ---- */

static thread_tile within_budget(const scheduler *c, thread_tile tile) {
    const bool single = c->s.prints || c->s.local_bytes > LOCAL_BUDGET;
    const uint32_t most = single ? 1 : TILE_BUDGET / (1 + c->s.weight);
    while (tile.neighbours * tile.runs * tile.rows > (most ? most : 1))
        *(tile.runs > 1 ? &tile.runs : tile.rows > 1 ? &tile.rows : &tile.neighbours) /= 2;
    return tile;
}

static tile_choice tiles_of(const scheduler *c, thread_tile wanted, uint32_t width) {
    const thread_tile tile = within_budget(c, wanted);
    return (tile_choice){tile, width, tile.neighbours * tile.runs * tile.rows > 1 ? TILE_LOAD : 0};
}

/* Without a loop, a tile spreads a thread's set-up and keeps more loads in flight. */
static void choose_straight_tiles(const scheduler *c, device_schedule *chosen) {
    const bool in_rows = c->knows_y && (c->s.rows_overlap || c->s.shared[1] || c->transposes);
    const uint32_t width = c->transposes ? 8 : 0;
    const uint32_t neighbours = power_within(DEVICE_WIDEST_ACCESS / c->widest_piece, 4);
    const uint32_t wanted = c->s.weight > LIGHT_WEIGHT ? 1 : BYTES_IN_FLIGHT;
    const uint32_t runs =
        power_within(wanted / (neighbours * (c->bytes_read ? c->bytes_read : 4)), 4);
    if (neighbours > 1 && !c->resists_packing)
        chosen->packed = tiles_of(
            c, in_rows ? (thread_tile){neighbours, 1, 4} : (thread_tile){neighbours, runs, 1},
            width);
    chosen->plain = tiles_of(c,
                             in_rows ? (thread_tile){1, c->s.rows_overlap ? 1 : 2, 8}
                                     : (thread_tile){1, neighbours > 1 ? 4 : 2, 1},
                             width);
}

/* Around a loop, a tile pays only if its instances share reads. Instances that leave a loop apart
 * are the more alike the closer together they are, so a warp then takes a compact patch. */
static tile_choice choose_looping_tile(const scheduler *c) {
    const survey *s = &c->s;
    if (s->diverges || s->gathers[0] || !(s->shared[0] + s->shared[1] + s->loop_walks))
        return tiles_of(c, (thread_tile){1, 1, 1}, s->diverges ? 8 : 0);
    return tiles_of(c, (thread_tile){1, 4, c->knows_y ? 4 : 1}, 0);
}

/* ---- At random ---- */

/* A power of two from `least` to `most`. */
static uint32_t draw(scheduler *c, uint32_t least, uint32_t most) {
    c->dice = (c->dice ^ c->dice >> 29) * UINT64_C(0xbf58476d1ce4e5b9) + 1;
    return least << (uint32_t)(c->dice >> 40) % (uint32_t)(__builtin_ctz(most / least) + 1);
}

static void draw_block(scheduler *c, device_schedule *chosen) {
    const uint32_t room = block_room(c, &chosen->staged, 64);
    block_shape shape = {.threads = {8, 1}, .tile = {1, 1}};
    shape.threads[0] = draw(c, 8, 16);
    shape.tile[0] = draw(c, 1, power_within(room, 8));
    shape.depth = draw(c, 1, 64);
    if (!chosen->staged.uniform.count) {
        shape.threads[1] = draw(c, 4, 16);
        shape.tile[1] = draw(c, 1, power_within(room / shape.tile[0], 8));
        shape.depth = power_within(shape.depth, 8);
    }
    add_block(c, chosen, shape, 0);
}

static tile_choice draw_tiles(scheduler *c, uint32_t neighbours) {
    thread_tile tile = {.neighbours = neighbours};
    tile.runs = draw(c, 1, 2);
    tile.rows = draw(c, 1, 4);
    return (tile_choice){within_budget(c, tile), draw(c, 4, 32), 0};
}

static void draw_all(scheduler *c, device_schedule *chosen, const ir_node *team_loop) {
    if (chosen->staged.loop && draw(c, 1, 8) > 1)
        draw_block(c, chosen);
    if (team_loop && draw(c, 1, 8) > 1) {
        chosen->team = (team_choice){.loop = team_loop, .axis = draw(c, 1, 2) - 1};
        chosen->team.unroll = draw(c, 1, 4);
        return;
    }
    chosen->packed = draw_tiles(c, draw(c, 2, 4));
    if (draw(c, 1, 8) > 1)
        chosen->plain = draw_tiles(c, 1);
}

device_schedule schedule_for_device(const planner *p, const plan *shared, const target *machine,
                                    const ir_function *instance, arena *memory) {
    scheduler c = {.shared = shared,
                   .machine = machine,
                   .s = survey_of(shared->interior, memory),
                   .has_borders = ir_contains(shared->general->body, makes_border),
                   .widest_piece = 1};
    ir_walk(shared->interior->body, note_node, &c);
    device_schedule chosen = {.staged = find_staged(instance, memory)};
    const ir_node *team_loop = team_find_loop(shared->general, p->math);
    if (p->schedule_seed) {
        c.dice = (p->schedule_seed + c.s.weight) * UINT64_C(0x9e3779b97f4a7c15);
        draw_all(&c, &chosen, team_loop);
        return chosen;
    }
    if (team_loop)
        chosen.team = choose_team(&c, team_loop);
    /* Staging the uniform reads does not make up for others that are scattered. */
    if (chosen.staged.loop && !c.has_borders && !(chosen.staged.uniform.count && c.s.gathers[0]))
        choose_blocks(&c, &chosen);
    if (!c.s.hot->owner)
        choose_straight_tiles(&c, &chosen);
    else
        chosen.plain =
            chosen.block_count ? tiles_of(&c, (thread_tile){1, 1, 1}, 0) : choose_looping_tile(&c);
    return chosen;
}
