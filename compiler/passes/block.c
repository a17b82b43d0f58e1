/* Blocks: a group runs a tile of the domain, and each of its threads a tile within that. They go
 * through a loop together, a block of iterations at a time, and fetch what they have in common for
 * the next block while they work on this one.
 *
 * An instance outside the box repeats the last one inside, without its streams. */
#include "ir/rewrite.h"
#include "passes/accumulate.h"
#include "passes/stage.h"

#include <stddef.h>

enum { LONGEST_TILE = 16, WARP_WIDTH = 8 };

typedef struct blocker blocker;

typedef struct instance {
    ir_rewriter r;
    blocker *owner;
    uint32_t index[PANEL_UNIFORM + 1]; /* within the thread's tile, by a panel's axis */
} instance;

struct blocker {
    ir_builder b;
    stage_group group;
    const ir_kernel *kernel;
    ir_node *place[PANEL_UNIFORM + 1]; /* u32: the thread's, by a panel's axis */
    instance *instances;
    uint32_t instance_count;
    panel panels[PANEL_MOST];
    uint32_t panel_count;
    ir_node *loaded[PANEL_MOST][LONGEST_TILE]; /* of the iteration at hand */
    bool past_loop;
    ir_node **sums;
};

/* ---- What can be blocked ---- */

static bool may_stray(const ir_node *node) {
    return node->op == IR_FAIL || node->op == IR_LOOP || node->op == IR_PRINT ||
           node->op == IR_LOCAL || node->op == IR_WRITE_AT || node->op == IR_FOLD;
}

/* Whether every thread of a group gets past the loop, whatever its instances read. */
static bool is_safe(const ir_function *instance, const ir_node *loop) {
    for (const ir_node *node = instance->body->first; node != loop->next; node = node->next) {
        if (may_stray(node))
            return false;
        for (uint32_t i = 0; node->control && i < node->control->region_count; i++)
            if (ir_contains(node->control->regions[i], may_stray))
                return false;
    }
    return true;
}

static bool carries_along(const block_loop *staged, depend_set axis) {
    const ir_region *body = ir_body(staged->loop);
    for (uint32_t i = 0; i < body->yield_count; i++)
        if (staged->sets[body->yields[i]->id] & axis)
            return true;
    return false;
}

/* A tile with rows shares its uniform reads among
 * enough instances as it is. */
block_loop block_find_loop(const ir_function *instance, arena *memory) {
    block_loop staged = {.instance = instance, .sets = depend_analyse(instance, memory)};
    for (uint32_t axis = 0; axis < 2; axis++) {
        const ir_node *loop = reuse_loop(instance, staged.sets, 1U << axis, &staged.along[axis]);
        staged.loop = loop ? loop : staged.loop;
    }
    if (!staged.loop || !carries_along(&staged, DEPEND_X) || !carries_along(&staged, DEPEND_Y)) {
        staged.along[0].count = staged.along[1].count = 0;
        staged.loop = reuse_loop(instance, staged.sets, 0, &staged.uniform);
    }
    if (staged.loop && !is_safe(instance, staged.loop))
        staged.loop = NULL;
    return staged;
}

/* ---- One instance ---- */

static ir_node *true_position(const instance *self, uint32_t axis) {
    blocker *k = self->owner;
    ir_builder *b = &k->b;
    ir_node *first =
        ir_exact(b, IR_ADD, k->group.origin[axis], ir_convert(b, IR_I32, k->place[axis]));
    return ir_exact(b, IR_ADD, first,
                    ir_int(b, IR_I32, self->index[axis] * k->group.shape.threads[axis]));
}

static void open_if_in_box(const instance *self) {
    ir_builder *b = &self->owner->b;
    ir_node *inside[2];
    for (uint32_t axis = 0; axis < 2; axis++)
        inside[axis] = ir_binary(b, IR_LT, true_position(self, axis),
                                 grid_input(b, IR_I32, IR_INPUT_BOX_HI, axis));
    ir_open_if(b, ir_binary(b, IR_AND, inside[0], inside[1]))->detail.kind = IR_FENCE;
}

static ir_node *position_of(const instance *self, uint32_t axis) {
    blocker *k = self->owner;
    if (axis < 2 && !k->past_loop)
        return stage_position(&k->group, axis, k->place[axis],
                              ir_int(&k->b, IR_U32, self->index[axis]));
    return ir_convert(&k->b, IR_I64, axis < 2 ? true_position(self, axis) : k->group.origin[axis]);
}

/* The element that an instance outside the box repeats may be written meanwhile. */
static bool read_stream(instance *self, const ir_node *read) {
    ir_builder *b = self->r.b;
    open_if_in_box(self);
    ir_copy_node(&self->r, read);
    ir_else(b, IR_LIST(ir_mapped(&self->r, read)));
    return ir_map(&self->r, read, ir_close_if(b, IR_LIST(ir_const(b, read->type, 0)))[0]);
}

/* What the staged values would have been made from is left to pass_dead. */
static bool take_staged(instance *self, const ir_node *node) {
    const blocker *k = self->owner;
    bool taken = false;
    for (uint32_t i = 0; i < k->panel_count; i++) {
        const ir_node *value = k->panels[i].value;
        if (value != node && (value->op != IR_RESULT || value->operands[0] != node))
            continue;
        if (!taken && value != node)
            ir_copy_node(&self->r, node);
        taken = ir_map(&self->r, value, k->loaded[i][self->index[k->panels[i].axis]]);
    }
    return taken;
}

static bool visit(ir_rewriter *r, const ir_node *node) {
    instance *self = r->state;
    blocker *k = self->owner;
    if (node->op == IR_POSITION)
        return ir_map(r, node, position_of(self, node->detail.index));
    if (node->op == IR_FOLD) {
        ir_node *sum = k->sums[node->detail.index];
        ir_set(r->b, sum,
               accumulate(r->b, k->kernel->folds[node->detail.index].op, ir_get(r->b, sum),
                          ir_mapped(r, node->operands[0])));
        return true;
    }
    if (node->op == IR_READ && !k->past_loop &&
        k->kernel->params[node->detail.param].role != IR_ROLE_GATHER)
        return read_stream(self, node);
    return take_staged(self, node);
}

/* ---- The loop ---- */

/* The instances' values for some of the loop's nodes, one instance after another. */
static ir_node **gather(blocker *k, ir_node *const *old, uint32_t count) {
    ir_node **all = ARENA_ARRAY(&k->b.function->memory, ir_node *, k->instance_count * count);
    for (uint32_t i = 0; i < k->instance_count * count; i++)
        all[i] = ir_mapped(&k->instances[i / count].r, old[i % count]);
    return all;
}

static void scatter(blocker *k, ir_node *const *old, ir_node *const *all, uint32_t count) {
    for (uint32_t i = 0; i < k->instance_count; i++)
        ir_map_list(&k->instances[i].r, old, all + i * count, count);
}

/* Runs `trips` iterations, from the first of block number `block`. Returns the carried values. */
static ir_node **run_block(blocker *k, ir_node *block, ir_node *trips, ir_node *const *carried) {
    ir_builder *b = &k->b;
    const stage_group *g = &k->group;
    const ir_region *body = ir_body(g->staged->loop);
    const uint32_t count = body->yield_count * k->instance_count;
    ir_node *loop =
        ir_open_for(b, ir_int(b, IR_I32, 0), ir_convert(b, IR_I32, trips), 1, carried, count);
    loop->detail.param = (uint16_t)(ir_is_const(trips) ? g->shape.unroll : 1);
    b->region->arguments[0]->name = "step";
    ir_node *step = ir_convert(b, IR_U32, b->region->arguments[0]);
    for (uint32_t i = 0; i < k->panel_count; i++)
        stage_load(g, &k->panels[i], k->place[k->panels[i].axis], ir_with_int(b, IR_AND, block, 1),
                   step, k->loaded[i]);
    ir_node *offset = grid_advance(b, step, block, ir_int(b, IR_U32, g->shape.depth));
    ir_node *counter = ir_binary(b, IR_ADD, g->start, ir_convert(b, IR_I32, offset));
    scatter(k, body->arguments + 1, b->region->arguments + 1, body->yield_count);
    for (uint32_t i = 0; i < k->instance_count; i++) {
        ir_map(&k->instances[i].r, body->arguments[0], counter);
        ir_rewrite_region(&k->instances[i].r, body);
    }
    b->place = NULL;
    return ir_close(b, gather(k, body->yields, body->yield_count), count)->control->results;
}

static ir_node **run_whole_block(blocker *k, ir_node *block, ir_node *const *carried) {
    ir_builder *b = &k->b;
    const stage_group *g = &k->group;
    ir_node *trips = ir_int(b, IR_U32, g->shape.depth);
    if (!g->shape.by_warps)
        return run_block(k, block, trips, carried);
    ir_node *half = ir_with_int(b, IR_AND, block, 1);
    ir_open_if(b, grid_knows(b, IR_FACT_MATRIX_UNITS))->detail.kind = IR_FENCE;
    ir_else(b, stage_multiply(g, k->panels, k->place, half, carried), k->instance_count);
    return ir_close(b, run_block(k, block, trips, carried), k->instance_count)->control->results;
}

/* Starts to bring a block in, for the panels that are filled by copies or for the others. */
static void fetch_block(blocker *k, ir_node *block, bool copies) {
    for (uint32_t i = 0; i < k->panel_count; i++)
        if (k->panels[i].copies == copies)
            stage_fetch(&k->group, &k->panels[i], block);
    k->b.place = NULL;
}

static void await_copies(blocker *k) {
    bool copies = false;
    for (uint32_t i = 0; i < k->panel_count; i++)
        copies |= k->panels[i].copies;
    if (copies)
        ir_make(&k->b, IR_AWAIT, ir_scalar(IR_VOID), IR_NO_DETAIL, NULL, 0);
}

/* Stores a block that has been fetched, and fetches the one after it. With the barrier in between,
 * a driver's compiler cannot put off those loads until they are needed. Copies go straight to the
 * other half, which is free only past the barrier. */
static void store_block(blocker *k, ir_node *block) {
    ir_node *next = ir_with_int(&k->b, IR_ADD, block, 1);
    k->b.place = NULL;
    for (uint32_t i = 0; i < k->panel_count; i++)
        if (!k->panels[i].copies)
            stage_store(&k->group, &k->panels[i], ir_with_int(&k->b, IR_AND, block, 1));
    fetch_block(k, next, false);
    await_copies(k);
    ir_make(&k->b, IR_BARRIER, ir_scalar(IR_VOID), IR_NO_DETAIL, NULL, 0);
    fetch_block(k, next, true);
}

/* The loop has `trips` iterations, and at least one. Returns its results. */
static ir_node **run_blocks(blocker *k, ir_node *trips, ir_node *const *initials, uint32_t count) {
    ir_builder *b = &k->b;
    const uint32_t depth = k->group.shape.depth;
    ir_node *whole = ir_with_int(b, IR_SHR, trips, __builtin_ctz(depth));
    fetch_block(k, ir_int(b, IR_U32, 0), false);
    fetch_block(k, ir_int(b, IR_U32, 0), true);
    store_block(k, ir_int(b, IR_U32, 0));
    ir_open_for(b, ir_int(b, IR_I32, 0), ir_convert(b, IR_I32, whole), 1, initials, count)
        ->detail.param = 1;
    ir_node *const *arguments = b->region->arguments;
    arguments[0]->name = "block";
    ir_node *block = ir_convert(b, IR_U32, arguments[0]);
    ir_node **carried = run_whole_block(k, block, arguments + 1);
    store_block(k, ir_with_int(b, IR_ADD, block, 1));
    carried = ir_close(b, carried, count)->control->results;
    await_copies(k);
    return run_block(k, whole, ir_with_int(b, IR_AND, trips, depth - 1), carried);
}

static void run_loop(blocker *k, const ir_node *loop) {
    ir_builder *b = &k->b;
    const uint32_t slots = loop->control->result_count;
    const uint32_t count = slots * k->instance_count;
    ir_node **bounds = ir_mapped_list(&k->instances[0].r, loop->operands, 2);
    ir_node **initials = gather(k, loop->operands + 2, slots);
    ir_node *trips = ir_convert(b, IR_U32, ir_binary(b, IR_SUB, bounds[1], bounds[0]));
    k->group.start = bounds[0];
    k->group.last = ir_with_int(b, IR_SUB, trips, 1);
    ir_open_if(b, ir_binary(b, IR_LT, bounds[0], bounds[1]))->detail.kind = IR_FENCE;
    ir_else(b, run_blocks(k, trips, initials, count), count);
    scatter(k, loop->control->results, ir_close(b, initials, count)->control->results, slots);
}

/* ---- The group ---- */

/* A warp is 8 by 4 threads. Those that read the same unit of a panel are a lane or two apart, where
 * one access to shared memory serves them both. For WARP_PRODUCT it is 4 by 8, in plain order. */
static void place_thread(blocker *k) {
    ir_builder *b = &k->b;
    const block_shape shape = k->group.shape;
    ir_node *thread = k->group.thread =
        ir_with_int(b, IR_AND, grid_input(b, IR_U32, IR_INPUT_THREAD, 0),
                    shape.threads[0] * shape.threads[1] - 1);
    ir_suggest_name(thread, "thread");
    k->place[0] = thread;
    k->place[1] = k->place[PANEL_UNIFORM] = ir_int(b, IR_U32, 0);
    if (shape.threads[1] == 1)
        return;
    ir_node *warp = ir_with_int(b, IR_DIV, thread, DEVICE_WARP);
    const uint32_t width = shape.by_warps ? DEVICE_PRODUCT_DEPTH : WARP_WIDTH;
    const uint32_t across = shape.threads[0] / width;
    ir_node *column =
        ir_with_int(b, IR_AND, ir_with_int(b, IR_SHR, thread, !shape.by_warps), width - 1);
    ir_node *row = shape.by_warps
                       ? ir_with_int(b, IR_DIV, ir_with_int(b, IR_REM, thread, DEVICE_WARP), width)
                       : ir_binary(b, IR_OR, ir_with_int(b, IR_AND, thread, 1),
                                   ir_with_int(b, IR_AND, ir_with_int(b, IR_SHR, thread, 3), 2));
    k->place[0] =
        grid_advance(b, column, ir_with_int(b, IR_REM, warp, across), ir_int(b, IR_U32, width));
    k->place[1] = grid_advance(b, row, ir_with_int(b, IR_DIV, warp, across),
                               ir_int(b, IR_U32, DEVICE_WARP / width));
    ir_suggest_name(k->place[0], "thread_column");
    ir_suggest_name(k->place[1], "thread_row");
}

static void set_up(blocker *k) {
    ir_builder *b = &k->b;
    stage_group *g = &k->group;
    k->panel_count = stage_lay_out(g->staged, g->shape, k->panels);
    for (uint32_t i = 0; i < k->panel_count; i++)
        stage_declare(g, &k->panels[i]);
    k->sums = tile_start_folds(b, k->kernel, g->staged->instance);
    grid_find_origin(b, g->shape.threads[0] * g->shape.tile[0],
                     g->shape.threads[1] * g->shape.tile[1], g->origin);
    place_thread(k);
    k->instance_count = g->shape.tile[0] * g->shape.tile[1];
    k->instances = ARENA_ARRAY(&b->function->memory, instance, k->instance_count);
    for (uint32_t i = 0; i < k->instance_count; i++)
        k->instances[i] =
            (instance){ir_rewriter_start(b, g->staged->instance, visit, &k->instances[i]),
                       k,
                       {i % g->shape.tile[0], i / g->shape.tile[0], 0}};
}

static void finish_instance(instance *self, const ir_node *loop) {
    open_if_in_box(self);
    for (const ir_node *node = loop->region->first; node != loop; node = node->next)
        if (node->op == IR_POSITION)
            ir_rewrite_node(&self->r, node);
    for (const ir_node *node = loop->next; node; node = node->next)
        ir_rewrite_node(&self->r, node);
    ir_close(self->r.b, NULL, 0);
    ir_rewriter_end(&self->r);
}

ir_function *pass_block(const block_loop *staged, const ir_kernel *kernel, block_shape shape) {
    blocker k = {.b = ir_builder_start(staged->instance->name, true), .kernel = kernel};
    k.group = (stage_group){.b = &k.b, .kernel = kernel, .staged = staged, .shape = shape};
    set_up(&k);
    for (const ir_node *node = staged->instance->body->first; node != staged->loop;
         node = node->next)
        for (uint32_t i = 0; i < k.instance_count; i++)
            ir_rewrite_node(&k.instances[i].r, node);
    run_loop(&k, staged->loop);
    k.past_loop = true;
    for (uint32_t i = 0; i < k.instance_count; i++)
        finish_instance(&k.instances[i], staged->loop);
    tile_end_folds(&k.b, kernel, k.sums, NULL);
    return ir_builder_finish(&k.b, NULL, 0);
}
