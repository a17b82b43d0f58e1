/* The part of every SPE program that is not generated: it takes jobs from the mailbox, and streams
 * each through the local store. While one step runs, the tiles of the next arrive and the results
 * of the last leave. */
#ifndef STREAMRT_SPU_PROGRAM_H
#define STREAMRT_SPU_PROGRAM_H

#include "plan.h"

/* Streams use one of two tags by their chunk's turn, and windows by their step's. */
#define SK_SPU_STREAM_TAGS 0
#define SK_SPU_WINDOW_TAGS 2

#define SK_SPU_HELD_UPDATES 1024

typedef struct sk_spu_turn {
    sk_spu_step step;
    uint32_t chunk_side;
    uint32_t step_side;
} sk_spu_turn;

/* ---- Streaming ---- */

static void sk_spu_move(sk_spu_plan *plan, uint32_t param, const sk_box *box, uint32_t side,
                        sk_spu_direction direction, uint32_t tag) {
    const sk_spu_slot *const slot = &plan->slots[param];
    const sk_spu_tile tile = sk_spu_tile_of(plan, param, box);
    const sk_spu_transfer how = {direction, tag};
    sk_spu_list_element *const lists =
        (sk_spu_list_element *)(slot->buffers[side] + slot->tile_bytes);
    sk_spu_move_tile(how, &tile, slot->buffers[side],
                     lists + (direction == SK_SPU_PUT ? slot->list_length : 0));
}

/* Starts the gets of a step. A window that the step before had stays where it is. The buffer of an
 * inout stream may still be on its way out, hence the fence. */
static void sk_spu_fetch(sk_spu_plan *plan, const sk_spu_turn *turn, bool is_first) {
    sk_spu_reach(plan, &turn->step);
    for (uint32_t param = 0; param < plan->variant->param_count; param++) {
        const sk_spu_use use = plan->variant->params[param].use;
        const sk_box box = sk_spu_box_of(plan, &turn->step, param);
        sk_spu_slot *const slot = &plan->slots[param];
        if (use == SK_SPU_WINDOW && (is_first || !sk_spu_same_box(&box, &slot->held))) {
            slot->newest = is_first ? 0 : 1 - slot->newest;
            sk_spu_move(plan, param, &box, slot->newest, SK_SPU_GET,
                        SK_SPU_WINDOW_TAGS + turn->step_side);
        } else if (use != SK_SPU_WINDOW) {
            slot->newest = use == SK_SPU_CARRIED ? 0 : turn->chunk_side;
        }
        if ((use == SK_SPU_IN || use == SK_SPU_INOUT) && sk_spu_starts_chunk(plan, &turn->step)) {
            sk_spu_move(plan, param, &box, slot->newest,
                        use == SK_SPU_IN ? SK_SPU_GET : SK_SPU_GET_FENCED,
                        SK_SPU_STREAM_TAGS + turn->chunk_side);
        }
        slot->held = box;
    }
}

/* Points the arrays at the tiles that were fetched last. Each starts so far before its buffer that
 * the kernel's own subscripts fall within it. */
static void sk_spu_aim_arrays(sk_spu_plan *plan) {
    for (uint32_t param = 0; param < plan->variant->param_count; param++) {
        const sk_spu_slot *const slot = &plan->slots[param];
        if (slot->buffer_count == 0) {
            continue;
        }
        const sk_spu_tile tile = sk_spu_tile_of(plan, param, &slot->held);
        uintptr_t origin = (uintptr_t)sk_spu_first_element(&tile, slot->buffers[slot->newest]);
        for (int d = 0; d < 4; d++) {
            plan->arrays[param].stride[d] = tile.pitch[d];
            origin -= (uintptr_t)slot->held.lo[d] * tile.pitch[d];
        }
        plan->arrays[param].data = (void *)origin;
    }
}

static void sk_spu_deliver(sk_spu_plan *plan, const sk_spu_turn *turn) {
    for (uint32_t param = 0; param < plan->variant->param_count; param++) {
        const sk_spu_use use = plan->variant->params[param].use;
        if (use == SK_SPU_OUT || use == SK_SPU_INOUT) {
            const sk_box box = sk_spu_box_of(plan, &turn->step, param);
            sk_spu_move(plan, param, &box, turn->chunk_side, SK_SPU_PUT,
                        SK_SPU_STREAM_TAGS + turn->chunk_side);
        }
    }
}

/* The wait for a chunk's gets also covers the last put from its buffers, which had the same tag. */
static void sk_spu_stream(sk_spu_plan *plan, sk_spu_job *job) {
    sk_spu_turn now = {sk_spu_first_step(plan), 0, 0};
    uint32_t leaf = 0;
    sk_spu_fetch(plan, &now, true);
    for (bool more = true; more && job->fault.site == 0;) {
        const bool ends_chunk = sk_spu_ends_chunk(plan, &now.step);
        sk_spu_turn next = {now.step, now.chunk_side ^ (ends_chunk ? 1U : 0U), now.step_side ^ 1};
        sk_spu_aim_arrays(plan);
        more = sk_spu_advance(plan, &next.step);
        if (more) {
            sk_spu_fetch(plan, &next, false);
        }
        sk_spu_wait(1U << (SK_SPU_STREAM_TAGS + now.chunk_side) |
                    1U << (SK_SPU_WINDOW_TAGS + now.step_side));
        plan->block[0] = now.step.block[0];
        plan->block[1] = now.step.block[1];
        plan->variant->run(&plan->frame.common, &now.step.chunk, sk_spu_leaf(job, leaf),
                           &job->fault);
        if (ends_chunk && job->fault.site == 0) {
            sk_spu_deliver(plan, &now);
        }
        leaf = leaf + 1 < job->leaf_count ? leaf + 1 : 0;
        now = next;
    }
}

/* ---- Jobs ---- */

/* What is left of the buffers. */
typedef struct sk_spu_space {
    char *next;
    char *end;
} sk_spu_space;

/* The compiler has made sure that there is room for all but the tiles. */
static void *sk_spu_take(sk_spu_space *space, size_t bytes) {
    char *const taken = space->next;
    space->next += sk_spu_round_up((uint32_t)bytes, SK_SPU_LINE);
    return taken;
}

static void sk_spu_bind(sk_spu_plan *plan, sk_spu_job *job, sk_spu_space *space) {
    const uint32_t count = plan->variant->param_count;
    const sk_spu_operand *const operands = sk_spu_operands(job);
    plan->arrays = (sk_array *)sk_spu_take(space, count * sizeof(sk_array));
    plan->args = (void **)sk_spu_take(space, count * sizeof(void *));
    plan->slots = (sk_spu_slot *)sk_spu_take(space, count * sizeof(sk_spu_slot));
    plan->windows = (sk_box *)sk_spu_take(space, count * sizeof(sk_box));
    for (uint32_t param = 0; param < count; param++) {
        const sk_spu_use use = plan->variant->params[param].use;
        plan->args[param] = use == SK_SPU_VALUE ? (void *)((char *)job + operands[param].address)
                                                : (void *)plan->block;
        for (int d = 0; param < job->param_count && d < 4; d++) {
            plan->arrays[param].extent[d] = operands[param].extent[d];
            plan->arrays[param].stride[d] = operands[param].stride[d];
        }
    }
    __builtin_memcpy(plan->frame.common.extent, job->extent, sizeof job->extent);
    plan->frame.common.arrays = plan->arrays;
    plan->frame.common.args = plan->args;
    plan->frame.common.scratch = plan->windows;
    plan->frame.operands = operands;
}

/* Memory may have changed since the last job, so the cache starts empty. */
static void sk_spu_open_cache(sk_spu_frame *frame, sk_spu_space *space) {
    frame->lines = (char *)sk_spu_take(space, SK_SPU_CACHE_LINES * SK_SPU_LINE);
    frame->held = (uint64_t *)sk_spu_take(space, SK_SPU_CACHE_LINES * sizeof(uint64_t));
    __builtin_memset(frame->held, 0, SK_SPU_CACHE_LINES * sizeof(uint64_t));
}

static void sk_spu_open_outbox(sk_spu_plan *plan, sk_spu_space *space) {
    sk_spu_outbox *const outbox = (sk_spu_outbox *)sk_spu_take(space, sizeof *outbox);
    outbox->bytes = (char *)sk_spu_take(space, SK_SPU_OUTBOX_BYTES);
    outbox->address = outbox->start = outbox->end = 0;
    plan->frame.outbox = outbox;
    for (uint32_t param = 0; param < plan->variant->param_count; param++) {
        if (plan->variant->params[param].use == SK_SPU_COUNTER) {
            sk_spu_sink *const sink = (sk_spu_sink *)sk_spu_take(space, sizeof *sink);
            sk_spu_open_sink(sink, &plan->frame.common, param, outbox->bytes);
            plan->arrays[param].data = sink;
        }
    }
}

static void sk_spu_close_outbox(const sk_spu_plan *plan) {
    for (uint32_t param = 0; param < plan->variant->param_count; param++) {
        if (plan->variant->params[param].use == SK_SPU_COUNTER) {
            sk_spu_report_sink((const sk_spu_sink *)plan->arrays[param].data);
        }
    }
    sk_spu_flush(plan->frame.outbox);
}

/* Code for a CPU needs the stride along x only of inputs that may be broadcast, so the PPE need not
 * set the others. */
static void sk_spu_mend_strides(const sk_spu_variant *variant, sk_spu_job *job) {
    for (uint32_t param = 0; param < job->param_count; param++) {
        const sk_spu_param *const known = &variant->params[param];
        if (known->use > SK_SPU_IN ||
            (known->use == SK_SPU_IN && variant->tree != SK_SPU_NO_TREE)) {
            sk_spu_operands(job)[param].stride[0] = known->size;
        }
    }
}

/* The last value of a tree's function is its sk_tree_step. */
static void sk_spu_count_nodes(sk_spu_plan *plan) {
    uint32_t param = plan->variant->param_count - 1;
    while (plan->variant->params[param].use != SK_SPU_VALUE) {
        param--;
    }
    __builtin_memcpy(&plan->node_count, plan->args[param], sizeof plan->node_count);
}

/* Gives the plan all but its tiles. */
static void sk_spu_prepare(sk_spu_plan *plan, sk_spu_job *job, sk_spu_space *space) {
    sk_spu_mend_strides(plan->variant, job);
    sk_spu_bind(plan, job, space);
    if (plan->variant->tree != SK_SPU_NO_TREE) {
        sk_spu_count_nodes(plan);
    }
    if (sk_spu_uses(plan->variant, SK_SPU_CACHED)) {
        sk_spu_open_cache(&plan->frame, space);
    }
    if (sk_spu_uses(plan->variant, SK_SPU_SENT)) {
        sk_spu_open_outbox(plan, space);
    }
    plan->room = space->next < space->end ? (uint32_t)(space->end - space->next) : 0;
}

/* Returns false, with nothing done, if the variant cannot take the job. */
static bool sk_spu_run_variant(const sk_spu_variant *variant, sk_spu_job *job, sk_queue *queues,
                               sk_spu_space space) {
    sk_spu_plan plan;
    __builtin_memset(&plan, 0, sizeof plan);
    plan.variant = variant;
    plan.job = job;
    plan.frame.common.queues = queues;
    sk_spu_prepare(&plan, job, &space);
    if ((variant->fits && !variant->fits(&plan.frame.common, &job->box)) ||
        !sk_spu_make_plan(&plan)) {
        return false;
    }
    for (sk_spu_slot *slot = plan.slots; slot < plan.slots + variant->param_count; slot++) {
        for (uint32_t side = 0; side < slot->buffer_count; side++) {
            slot->buffers[side] = (char *)sk_spu_take(&space, sk_spu_buffer_bytes(slot));
        }
    }
    sk_spu_stream(&plan, job);
    if (plan.frame.outbox) {
        sk_spu_close_outbox(&plan);
    }
    sk_spu_wait(~0U);
    return true;
}

/* A kernel's queues share the places for the updates that they hold. */
static void sk_spu_open_queue(sk_queue *queue, const sk_spu_kernel *kernel, uint32_t number,
                              const sk_spu_job *job, sk_spu_space *space) {
    sk_spu_route *const route = (sk_spu_route *)sk_spu_take(space, sizeof *route);
    uint32_t places = SK_SPU_HELD_UPDATES;
    while (places > 1 && places * kernel->update_count > SK_SPU_HELD_UPDATES) {
        places /= 2;
    }
    route->address = job->queues + number * job->queue_size;
    route->number = number;
    route->term_size = kernel->updates[number].term_size;
    route->last_place = places - 1;
    route->offsets = (uint32_t *)sk_spu_take(space, places * sizeof(uint32_t));
    route->terms = (sk_cell *)sk_spu_take(space, places * sizeof(sk_cell));
    route->leaving = (sk_queue *)sk_spu_take(space, sizeof(sk_queue));
    __builtin_memset(route->offsets, 0xff, places * sizeof(uint32_t));
    queue->count = route->leaving->count = 0;
    queue->drain = kernel->updates[number].drain;
    queue->state = route;
}

static bool sk_spu_run_job(const sk_spu_kernel *kernel, sk_spu_job *job, sk_spu_space space) {
    const uint32_t count = kernel->update_count;
    sk_queue *const queues = (sk_queue *)sk_spu_take(&space, count * sizeof *queues);
    for (uint32_t i = 0; i < count; i++) {
        sk_spu_open_queue(&queues[i], kernel, i, job, &space);
    }
    const bool ran =
        sk_spu_run_variant(&kernel->variants[job->variant], job, queues, space) ||
        sk_spu_run_variant(&kernel->variants[kernel->variant_count - 1], job, queues, space);
    for (uint32_t i = 0; i < count; i++) {
        sk_spu_close_queue(&queues[i]);
    }
    return ran;
}

static void sk_spu_move_job(sk_spu_direction direction, sk_spu_job *job, uint64_t address,
                            uint32_t size) {
    const sk_spu_transfer how = {direction, 0};
    sk_spu_move_run(how, (char *)job, address, size);
    sk_spu_wait(1);
}

/* The whole of main. `store` is memory for the buffers. Returns the exit code. */
static int sk_spu_serve(const sk_spu_kernel *kernels, uint64_t fingerprint, char *store,
                        size_t store_size) {
    for (;;) {
        const uint64_t upper = spu_read_in_mbox();
        const uint64_t address = upper << 32 | spu_read_in_mbox();
        const uint32_t size = spu_read_in_mbox();
        sk_spu_space space = {store + -(uintptr_t)store % SK_SPU_LINE, store + store_size};
        sk_spu_job *const job = (sk_spu_job *)sk_spu_take(&space, size);
        if (size == 0 || space.next > space.end) {
            return size == 0 ? SK_SPU_ASKED_TO_END : SK_SPU_NO_ROOM;
        }
        sk_spu_move_job(SK_SPU_GET, job, address, size);
        if (job->fingerprint != fingerprint) {
            return SK_SPU_OTHER_MODULE;
        }
        if (!sk_spu_run_job(&kernels[job->kernel], job, space)) {
            return SK_SPU_NO_ROOM;
        }
        sk_spu_move_job(SK_SPU_PUT, job, address,
                        sk_spu_reply_size((uint32_t)job->fold_count * job->leaf_count));
        spu_write_out_mbox(SK_SPU_DONE);
    }
}

#endif
