/* The loops over a box for a kernel whose columns share what they read in a loop.
 *
 * For a panel of columns and a block of that loop's iterations, the shared values are made once and
 * packed in scratch, where every tile of rows finds them in order and in the cache. Between blocks
 * the tiles' carried values wait in scratch too. */
#include "ir/rewrite.h"
#include "passes/ahead.h"
#include "passes/explain.h"
#include "passes/reuse.h"
#include "passes/tile.h"

#include <stddef.h>

enum {
    PANEL_BYTES = 256 << 10, /* a share of any recent second-level cache */
    LONGEST_BLOCK = 1024,
    DEPEND_Z = DEPEND_Y << 1,
    TILES_IN_BAND = 170 /* of rows, which one packing serves */
};

typedef struct panel {
    ir_builder b;
    const ir_function *source;
    const arrays *known;
    const depend_set *sets;
    const ir_node *loop;
    reuse shared;
    tile_shape shape;
    jam_spacing spacing;
    uint32_t register_bytes;
    uint32_t block_length;
    uint32_t step_bytes; /* of the shared values of one iteration */
    uint32_t tile_bytes; /* of the carried values of one tile */
    ir_node *position[IR_AXES];
    ir_node *columns[2]; /* the panel's first, and its end */
    ir_node *block[2];   /* likewise, of the iterations */
    ir_node *is_first;
    ir_node *is_last;
    ir_node *tile;    /* its number in the band */
    ir_node *counter; /* of the loop, while that is being built */
    bool *prefetched; /* by parameter */
} panel;

/* The bytes of one value for all the columns, in whole registers. */
static uint32_t bytes_of(const panel *p, const ir_node *value) {
    const uint32_t bytes = p->shape.columns * ir_kind_size(value->type.kind);
    return (bytes + p->register_bytes - 1) / p->register_bytes * p->register_bytes;
}

static uint32_t bytes_before(const panel *p, const ir_node *const *values, uint32_t count) {
    uint32_t bytes = 0;
    for (uint32_t i = 0; i < count; i++)
        bytes += bytes_of(p, values[i]);
    return bytes;
}

static ir_node *scratch_at(panel *p, const ir_node *value, uint32_t offset, ir_node *row,
                           uint32_t row_bytes) {
    ir_builder *b = &p->b;
    const uint32_t size = ir_kind_size(value->type.kind);
    ir_node *start =
        ir_input_of(b, (ir_type){value->type.kind, 1, IR_PRIVATE}, IR_INPUT_SCRATCH, 0, 0);
    ir_node *address = ir_binary(b, IR_OFFSET, start,
                                 ir_exact(b, IR_MUL, row, ir_int(b, IR_I64, row_bytes / size)));
    return ir_binary(b, IR_OFFSET, address, ir_int(b, IR_I64, offset / size));
}

static ir_node *shared_address(panel *p, uint32_t index, ir_node *counter) {
    return scratch_at(p, p->shared.values[index], bytes_before(p, p->shared.values, index),
                      ir_exact(&p->b, IR_SUB, counter, p->block[0]), p->step_bytes);
}

static ir_node *carried_address(panel *p, uint32_t slot) {
    const ir_node *const *results = (const ir_node *const *)p->loop->control->results;
    return scratch_at(p, results[slot],
                      p->block_length * p->step_bytes + bytes_before(p, results, slot), p->tile,
                      p->tile_bytes);
}

static ir_node *fetch(panel *p, const ir_node *value, ir_node *address) {
    return ir_make(&p->b, IR_FETCH, value->type, IR_NO_DETAIL, IR_LIST(address));
}

static void stash(panel *p, ir_node *address, ir_node *value) {
    ir_make(&p->b, IR_STASH, ir_scalar(IR_VOID), IR_NO_DETAIL, IR_LIST(address, value));
}

/* The loop's own counter, from the i64 that counts a block. */
static ir_node *narrowed(panel *p, ir_node *counter) {
    ir_node *narrow = ir_convert(&p->b, IR_I32, counter);
    narrow->no_wrap = true;
    return narrow;
}

static void open_lanes(panel *p) {
    p->position[0] = tile_open_lanes(&p->b, p->columns[0], p->columns[1], p->shape);
}

static void pack(panel *p) {
    ir_node *values[REUSE_MOST_VALUES];
    ir_node *counter = tile_open_loop(&p->b, p->block[0], p->block[1], 1, "packed");
    open_lanes(p);
    reuse_build(&p->b, p->source, p->loop, p->shared.values, p->shared.count, p->position,
                narrowed(p, counter), values);
    for (uint32_t i = 0; i < p->shared.count; i++)
        stash(p, shared_address(p, i, counter), values[i]);
    ir_close(&p->b, NULL, 0);
    ir_close(&p->b, NULL, 0);
}

/* ---- One tile ---- */

/* In a batch, each row takes one element of a plane in each iteration. As many of the next plane
 * are asked for, in the order of memory. */
static void prefetch_batch(panel *p, ir_rewriter *r, const ir_node *read) {
    ir_builder *b = &p->b;
    const depend_set wanted = DEPEND_Y | depend_loop(p->loop);
    if (read->region != ir_body(p->loop) || read->operand_count < 3 ||
        (p->sets[read->id] & (wanted | DEPEND_X)) != wanted || p->prefetched[read->detail.param] ||
        p->sets[read->operands[2]->id] != DEPEND_Z)
        return;
    p->prefetched[read->detail.param] = true;
    ir_node *trips = ir_exact(b, IR_SUB, p->block[1], p->block[0]);
    ir_node *done = ir_exact(b, IR_MUL, ir_exact(b, IR_SUB, p->counter, p->block[0]),
                             ir_int(b, IR_I64, p->shape.rows));
    ahead_in_next_plane(b, p->known, read, ir_mapped_list(r, read->operands, read->operand_count),
                        ir_exact(b, IR_ADD, ir_exact(b, IR_MUL, p->position[1], trips), done),
                        p->shape.rows);
}

static bool visit(ir_rewriter *r, const ir_node *node) {
    panel *p = r->state;
    if (node->op == IR_READ)
        prefetch_batch(p, r, node);
    if (node->op == IR_POSITION)
        return ir_map(r, node, p->position[node->detail.index]);
    const uint32_t count = node->control ? node->control->result_count : 0;
    for (uint32_t i = 0; i < p->shared.count; i++)
        if (node == p->shared.values[i] ||
            (count == 1 && node->control->results[0] == p->shared.values[i]))
            return true;
    return false;
}

static ir_node **resume(panel *p, ir_rewriter *r) {
    const uint32_t count = p->loop->control->result_count;
    ir_node **saved = ARENA_ARRAY(&r->scratch, ir_node *, count);
    ir_open_if(&p->b, p->is_first);
    ir_else(&p->b, ir_mapped_list(r, p->loop->operands + 2, count), count);
    for (uint32_t i = 0; i < count; i++)
        saved[i] = fetch(p, p->loop->control->results[i], carried_address(p, i));
    return ir_close_if(&p->b, saved, count);
}

static ir_node *const *run_block(panel *p, ir_rewriter *r) {
    const ir_region *body = ir_body(p->loop);
    p->b.place = p->loop->place;
    ir_open_for(&p->b, p->block[0], p->block[1], 1, resume(p, r), body->yield_count);
    ir_node *counter = p->b.region->arguments[0];
    p->counter = counter;
    ir_suggest_name(counter, body->arguments[0]->name);
    ir_map(r, body->arguments[0], narrowed(p, counter));
    ir_map_list(r, body->arguments + 1, p->b.region->arguments + 1, body->yield_count);
    for (uint32_t i = 0; i < p->shared.count; i++)
        ir_map(r, p->shared.values[i],
               fetch(p, p->shared.values[i], shared_address(p, i, counter)));
    return ir_close(&p->b, ir_rewrite_region(r, body), body->yield_count)->control->results;
}

/* What comes before the loop runs for every block, and what comes after it for the last. */
static void run_tile(panel *p) {
    ir_rewriter r = ir_rewriter_start(&p->b, p->source, visit, p);
    const ir_control *old = p->loop->control;
    const ir_node *node = p->source->body->first;
    for (; node != p->loop; node = node->next)
        ir_rewrite_node(&r, node);
    ir_node *const *results = run_block(p, &r);
    ir_map_list(&r, old->results, results, old->result_count);
    ir_open_if(&p->b, p->is_last);
    for (node = node->next; node; node = node->next)
        ir_rewrite_node(&r, node);
    ir_else(&p->b, NULL, 0);
    p->b.place = NULL;
    for (uint32_t i = 0; i < old->result_count; i++)
        stash(p, carried_address(p, i), results[i]);
    ir_close(&p->b, NULL, 0);
    ir_rewriter_end(&r);
}

/* ---- The loops around it ---- */

/* Opens a loop over pieces of a span, and gives the bounds of one. */
static void open_pieces(panel *p, ir_node *start, ir_node *stop, uint32_t length, const char *name,
                        ir_node **piece) {
    ir_builder *b = &p->b;
    piece[0] = tile_open_loop(b, start, stop, length, name);
    piece[1] = ir_binary(b, IR_MIN, ir_exact(b, IR_ADD, piece[0], ir_int(b, IR_I64, length)), stop);
}

static void open_axis(panel *p, uint32_t axis, uint32_t length, const char *name, ir_node **piece) {
    open_pieces(p, ir_launch_input(&p->b, IR_INPUT_BOX_LO, 0, axis),
                ir_launch_input(&p->b, IR_INPUT_BOX_HI, 0, axis), length, name, piece);
}

/* A loop that has no iterations still has one block, so that the rest of the kernel runs. */
static void open_blocks(panel *p) {
    ir_builder *b = &p->b;
    ir_node *bounds[2];
    reuse_build(b, p->source, p->loop, (const ir_node *const *)p->loop->operands, 2, p->position,
                NULL, bounds);
    b->place = NULL;
    ir_node *start = ir_convert(b, IR_I64, bounds[0]);
    ir_node *stop = ir_convert(b, IR_I64, bounds[1]);
    ir_node *past_start = ir_exact(b, IR_ADD, start, ir_int(b, IR_I64, 1));
    open_pieces(p, start, ir_binary(b, IR_MAX, stop, past_start), p->block_length, "block",
                p->block);
    p->block[1] = ir_binary(b, IR_MIN, p->block[1], stop);
    p->is_first = ir_binary(b, IR_EQ, p->block[0], start);
    p->is_last = ir_binary(b, IR_LE, stop, p->block[1]);
    ir_suggest_name(p->block[1], "block_end");
    ir_suggest_name(p->is_first, "is_first_block");
    ir_suggest_name(p->is_last, "is_last_block");
}

static void build_loops(panel *p) {
    ir_builder *b = &p->b;
    ir_node *band[2];
    for (uint32_t axis = IR_AXES - 1; axis > 1; axis--) {
        open_axis(p, axis, 1, axis == 2 ? "at_z" : "at_w", band);
        p->position[axis] = band[0];
    }
    open_axis(p, 1, TILES_IN_BAND * p->shape.rows, "band", band);
    open_axis(p, 0, p->shape.columns, "panel", p->columns);
    ir_suggest_name(band[1], "band_end");
    ir_suggest_name(p->columns[1], "panel_end");
    open_blocks(p);
    pack(p);
    b->place = NULL;
    p->position[1] = tile_open_loop(b, band[0], band[1], p->shape.rows, "at_y");
    p->tile = ir_with_int(b, IR_DIV, ir_exact(b, IR_SUB, p->position[1], band[0]), p->shape.rows);
    if (p->spacing == JAM_NEIGHBOURS) {
        ir_node *lowest = ir_exact(b, IR_SUB, ir_launch_input(b, IR_INPUT_BOX_HI, 0, 1),
                                   ir_int(b, IR_I64, p->shape.rows));
        p->position[1] = ir_binary(b, IR_MIN, p->position[1], lowest);
    }
    p->position[0] = p->columns[0];
    ahead_below(b, p->known, p->position, p->shape.columns, p->shape.rows);
    open_lanes(p);
    run_tile(p);
    while (b->region->owner)
        ir_close(b, NULL, 0);
}

static bool measure(panel *p) {
    p->loop = reuse_loop(p->source, p->sets, DEPEND_X, &p->shared);
    p->step_bytes = bytes_before(p, p->shared.values, p->shared.count);
    if (!p->loop || p->step_bytes == 0)
        return false;
    p->tile_bytes = bytes_before(p, (const ir_node *const *)p->loop->control->results,
                                 p->loop->control->result_count);
    p->block_length =
        PANEL_BYTES / p->step_bytes < LONGEST_BLOCK ? PANEL_BYTES / p->step_bytes : LONGEST_BLOCK;
    return true;
}

ir_function *pass_panels(const ir_function *source, const arrays *known, tile_shape shape,
                         jam_spacing spacing, uint32_t *scratch_bytes) {
    arena memory = {0};
    panel p = {.source = source,
               .known = known,
               .sets = depend_analyse(source, &memory),
               .shape = shape,
               .spacing = spacing,
               .register_bytes = 4 * known->machine->lanes,
               .prefetched = ARENA_ARRAY(&memory, bool, known->kernel->param_count)};
    ir_function *result = NULL;
    if (measure(&p)) {
        *scratch_bytes = p.block_length * p.step_bytes + TILES_IN_BAND * p.tile_bytes;
        explain_staged(known->kernel, source, p.shared.values, p.shared.count,
                       "copied once to a panel that stays in the cache, for all rows of instances");
        p.b = ir_builder_start(source->name, true);
        build_loops(&p);
        result = ir_builder_finish(&p.b, NULL, 0);
    }
    arena_release(&memory);
    return result;
}
