/* Cuts a job into steps that fit the local store.
 *
 * A step is a chunk of the box. Where the compiler has cut a kernel's loop into blocks, it is one
 * block of one chunk. Each stream has a tile for each chunk, and each staged gather array has one
 * for each step: the window that the step's subscripts can reach. */
#ifndef STREAMRT_SPU_PLAN_H
#define STREAMRT_SPU_PLAN_H

#include "outbox.h"

/* Small chunks keep the wait for a job's first one short. */
#define SK_SPU_MOST_INSTANCES 4096

/* ---- What the compiler says of a kernel ---- */

/* Those from SK_SPU_IN on have buffers. */
typedef enum sk_spu_use {
    SK_SPU_UNUSED,
    SK_SPU_VALUE,
    SK_SPU_BLOCK, /* two ints: where the step's block of the loop starts and stops */
    SK_SPU_CACHED,
    SK_SPU_SENT,
    SK_SPU_COUNTER, /* of pushes */
    SK_SPU_IN,
    SK_SPU_OUT,
    SK_SPU_INOUT,
    SK_SPU_WINDOW,
    SK_SPU_CARRIED /* a stream that never leaves the local store: what a loop keeps between blocks
                    */
} sk_spu_use;

typedef struct sk_spu_param {
    sk_spu_use use;
    uint32_t size;
    uint32_t spread; /* its elements for each position; more than 1 for the nodes of a tree */
} sk_spu_param;

/* Along which dimension a function of an sk_tree takes its nodes. */
typedef enum sk_spu_tree { SK_SPU_NO_TREE, SK_SPU_ALONG_X, SK_SPU_ALONG_Y } sk_spu_tree;

typedef struct sk_spu_variant {
    sk_box_function *run;
    uint32_t tile[2];
    const sk_spu_param *params; /* the kernel's, then a block and what is carried, if it has them */
    uint32_t param_count;
    /* These may be null. The PPE rounds floats differently, so its `fits` is not the last word. */
    bool (*fits)(const sk_frame *frame, const sk_box *box);
    /* Writes an sk_box for each parameter to the scratch: a window, or along x a loop's bounds. */
    sk_box_function *reach;
    uint32_t block; /* the iterations in one, or 0 */
    sk_spu_tree tree;
} sk_spu_variant;

typedef struct sk_spu_update {
    void (*drain)(sk_queue *queue);
    uint32_t term_size;
} sk_spu_update;

/* The last variant has no windows, takes any box, and always fits. */
typedef struct sk_spu_kernel {
    const sk_spu_variant *variants;
    uint32_t variant_count;
    const sk_spu_update *updates;
    uint32_t update_count;
} sk_spu_kernel;

/* ---- Plans ---- */

/* The buffers of one parameter. Each is a tile, then its lists for a get and for a put. */
typedef struct sk_spu_slot {
    uint32_t tile_bytes;
    uint32_t list_length;
    uint32_t buffer_count; /* 1 where every step has the same tile */
    char *buffers[2];
    uint32_t newest; /* the buffer that was filled last */
    sk_box held;     /* what that has */
} sk_spu_slot;

typedef struct sk_spu_step {
    sk_box chunk;
    int32_t block[2];
} sk_spu_step;

typedef struct sk_spu_plan {
    const sk_spu_variant *variant;
    const sk_spu_job *job;
    sk_spu_frame frame;
    sk_array *arrays;
    void **args;
    sk_spu_slot *slots;
    sk_box *windows;    /* the frame's scratch */
    int64_t node_count; /* of a tree */
    int64_t loop[2];
    int32_t block[2];
    uint32_t size[4]; /* of a chunk */
    uint32_t room;    /* for the buffers */
} sk_spu_plan;

static bool sk_spu_uses(const sk_spu_variant *variant, sk_spu_use use) {
    bool found = false;
    for (uint32_t param = 0; param < variant->param_count; param++) {
        found |= variant->params[param].use == use;
    }
    return found;
}

static inline bool sk_spu_same_box(const sk_box *a, const sk_box *b) {
    return __builtin_memcmp(a, b, sizeof *a) == 0;
}

static void sk_spu_start_block(const sk_spu_plan *plan, sk_spu_step *step, int64_t start) {
    step->block[0] = (int32_t)start;
    step->block[1] = (int32_t)sk_min_i64(start + plan->variant->block, plan->loop[1]);
}

static sk_spu_step sk_spu_first_step(const sk_spu_plan *plan) {
    sk_spu_step step = {plan->job->box, {0, 0}};
    for (int d = 0; d < 4; d++) {
        step.chunk.hi[d] = sk_min_i64(step.chunk.lo[d] + plan->size[d], step.chunk.hi[d]);
    }
    sk_spu_start_block(plan, &step, plan->loop[0]);
    return step;
}

static inline bool sk_spu_starts_chunk(const sk_spu_plan *plan, const sk_spu_step *step) {
    return step->block[0] == plan->loop[0];
}

static inline bool sk_spu_ends_chunk(const sk_spu_plan *plan, const sk_spu_step *step) {
    return step->block[1] == plan->loop[1];
}

/* Chunks go in row-major order. Returns false after the last step. */
static bool sk_spu_advance(const sk_spu_plan *plan, sk_spu_step *step) {
    const sk_box *const box = &plan->job->box;
    const bool moves = sk_spu_ends_chunk(plan, step);
    sk_spu_start_block(plan, step, moves ? plan->loop[0] : step->block[1]);
    for (int d = 0; moves && d < 4; d++) {
        const bool wraps = step->chunk.hi[d] == box->hi[d];
        step->chunk.lo[d] = wraps ? box->lo[d] : step->chunk.hi[d];
        step->chunk.hi[d] = sk_min_i64(step->chunk.lo[d] + plan->size[d], box->hi[d]);
        if (!wraps) {
            return true;
        }
    }
    return !moves;
}

/* Sets the windows. */
static void sk_spu_reach(sk_spu_plan *plan, const sk_spu_step *step) {
    plan->block[0] = step->block[0];
    plan->block[1] = step->block[1];
    if (plan->variant->reach) {
        plan->variant->reach(&plan->frame.common, &step->chunk, NULL, NULL);
    }
}

static sk_box sk_spu_box_of(const sk_spu_plan *plan, const sk_spu_step *step, uint32_t param) {
    const sk_spu_param *const known = &plan->variant->params[param];
    sk_box box = known->use == SK_SPU_WINDOW ? plan->windows[param] : step->chunk;
    if (known->spread > 1) {
        const int d = plan->variant->tree == SK_SPU_ALONG_Y;
        box.lo[d] *= known->spread;
        box.hi[d] = sk_min_i64(box.hi[d] * known->spread, plan->node_count);
    }
    return box;
}

static sk_spu_tile sk_spu_tile_of(const sk_spu_plan *plan, uint32_t param, const sk_box *box) {
    const uint32_t size = plan->variant->params[param].size;
    if (param < plan->job->param_count) {
        return sk_spu_lay_out(&plan->frame.operands[param], size, box);
    }
    sk_spu_tile packed = {0, NULL, {1, 1, 1, 1}, 0, {0}, size};
    for (int d = 0; d < 4; d++) {
        packed.pitch[d] = packed.bytes;
        packed.bytes *= (uint32_t)(box->hi[d] - box->lo[d]);
    }
    return packed;
}

/* ---- Sizing ---- */

static inline uint32_t sk_spu_buffer_bytes(const sk_spu_slot *slot) {
    const uint32_t lists = 2 * slot->list_length * (uint32_t)sizeof(sk_spu_list_element);
    return sk_spu_round_up(slot->tile_bytes + lists, SK_SPU_LINE);
}

/* Grows the slots to hold a step. Returns about how many bytes its transfers cost. */
static float sk_spu_admit(sk_spu_plan *plan, const sk_spu_step *step) {
    const float blocks = plan->variant->block ? 1 + (float)(plan->loop[1] - plan->loop[0]) /
                                                        (float)plan->variant->block
                                              : 1;
    float cost = 0;
    sk_spu_reach(plan, step);
    for (uint32_t param = 0; param < plan->variant->param_count; param++) {
        const sk_spu_use use = plan->variant->params[param].use;
        sk_spu_slot *const slot = &plan->slots[param];
        if (use < SK_SPU_IN) {
            continue;
        }
        const sk_box box = sk_spu_box_of(plan, step, param);
        const sk_spu_tile tile = sk_spu_tile_of(plan, param, &box);
        const uint32_t runs = tile.bytes < SK_SPU_TOO_LARGE ? sk_spu_run_count(&tile) : 1;
        /* At another alignment, each run and each plane may take another quadword. */
        const uint32_t bytes =
            sk_spu_round_up(tile.bytes + 2 * SK_SPU_QUADWORD * runs + SK_SPU_LINE, SK_SPU_QUADWORD);
        slot->tile_bytes = sk_max_u32(slot->tile_bytes, bytes);
        slot->list_length = sk_max_u32(slot->list_length, runs);
        if (use == SK_SPU_WINDOW && !sk_spu_same_box(&slot->held, &plan->windows[param])) {
            slot->buffer_count = 2;
        }
        if (slot->buffer_count == 2) {
            cost += (float)(tile.bytes + runs * SK_SPU_LINE) * (use == SK_SPU_WINDOW ? blocks : 1);
        }
    }
    return cost;
}

/* Empties the slots. Each starts with the window of the whole job, which a step may turn out to
 * share. */
static void sk_spu_clear_slots(sk_spu_plan *plan) {
    const sk_spu_step whole = {plan->job->box, {(int32_t)plan->loop[0], (int32_t)plan->loop[1]}};
    sk_spu_reach(plan, &whole);
    for (uint32_t param = 0; param < plan->variant->param_count; param++) {
        sk_spu_slot *const slot = &plan->slots[param];
        const sk_spu_use use = plan->variant->params[param].use;
        slot->tile_bytes = slot->list_length = 0;
        slot->buffer_count = use < SK_SPU_IN ? 0 : use < SK_SPU_WINDOW ? 2 : 1;
        slot->held = plan->windows[param];
    }
}

static bool sk_spu_slots_fit(const sk_spu_plan *plan) {
    uint32_t total = 0;
    for (uint32_t param = 0; param < plan->variant->param_count && total <= plan->room; param++) {
        total += plan->slots[param].buffer_count * sk_spu_buffer_bytes(&plan->slots[param]);
    }
    return total <= plan->room;
}

/* The cost of an instance with chunks of the present size, or -1 if the first does not fit. */
static float sk_spu_try_size(sk_spu_plan *plan) {
    const sk_spu_step step = sk_spu_first_step(plan);
    sk_spu_clear_slots(plan);
    float cost = sk_spu_admit(plan, &step);
    for (int d = 0; d < 4; d++) {
        cost /= (float)(int32_t)(step.chunk.hi[d] - step.chunk.lo[d]);
    }
    return sk_spu_slots_fit(plan) ? cost : -1;
}

/* A chunk of a fold is summed without a tree, so it keeps to the size of a leaf. */
static uint32_t sk_spu_most_instances(const sk_spu_plan *plan) {
    uint32_t most = SK_SPU_MOST_INSTANCES;
    if (plan->job->fold_count > 0) {
        most = sk_min_u32(most, SK_FOLD_RUN * SK_FOLD_RUN * sk_max_u32(plan->variant->tile[0], 4));
    }
    for (uint32_t param = 0; param < plan->variant->param_count; param++) {
        const sk_spu_param *const known = &plan->variant->params[param];
        if (known->use >= SK_SPU_IN && known->use <= SK_SPU_INOUT) {
            most = sk_min_u32(most, SK_SPU_LARGEST_TRANSFER / (known->size * known->spread));
        }
    }
    return most;
}

/* Doubles the chunk along the dimension that saves most traffic. Returns that, or -1 for none.
 * Only windows gain from a square, and the order of a fold or of pushes should not depend on them.
 */
static int sk_spu_grow(sk_spu_plan *plan) {
    int best = -1;
    float least = 0;
    const bool in_order = !plan->variant->reach || plan->job->fold_count > 0 ||
                          sk_spu_uses(plan->variant, SK_SPU_COUNTER);
    for (int d = 0; d < 4; d++) {
        if (plan->size[d] >= plan->job->box.hi[d] - plan->job->box.lo[d]) {
            continue;
        }
        plan->size[d] *= 2;
        const float cost = sk_spu_try_size(plan);
        plan->size[d] /= 2;
        if (cost >= 0 && (best < 0 || cost < least)) {
            best = d;
            least = cost;
        }
        if (in_order) {
            break;
        }
    }
    if (best >= 0) {
        plan->size[best] *= 2;
    }
    return best;
}

/* Windows may widen from step to step, so all are measured. */
static bool sk_spu_size_slots(sk_spu_plan *plan) {
    sk_spu_step step = sk_spu_first_step(plan);
    sk_spu_clear_slots(plan);
    do {
        sk_spu_admit(plan, &step);
    } while (sk_spu_slots_fit(plan) && plan->variant->reach && sk_spu_advance(plan, &step));
    return sk_spu_slots_fit(plan);
}

static void sk_spu_find_loop(sk_spu_plan *plan) {
    plan->loop[0] = plan->loop[1] = 0;
    if (plan->variant->block) {
        const sk_spu_step any = {plan->job->box, {0, 0}};
        const sk_box *const bounds = &plan->windows[plan->job->param_count];
        sk_spu_reach(plan, &any);
        plan->loop[0] = bounds->lo[0];
        plan->loop[1] = sk_max_i64(bounds->lo[0], bounds->hi[0]);
    }
}

/* Chooses the size of a chunk, and of each slot. Returns false if not even one tile fits. */
static bool sk_spu_make_plan(sk_spu_plan *plan) {
    const sk_spu_variant *const variant = plan->variant;
    const uint32_t most = sk_spu_most_instances(plan);
    int grown[32];
    int count = 0;
    sk_spu_find_loop(plan);
    for (int d = 0; d < 4; d++) {
        plan->size[d] = d < 2 ? variant->tile[d] : 1;
    }
    while ((variant->tile[0] * variant->tile[1]) << (count + 1) <= most &&
           (grown[count] = sk_spu_grow(plan)) >= 0) {
        count++;
    }
    while (!sk_spu_size_slots(plan)) {
        if (count == 0) {
            return false;
        }
        plan->size[grown[--count]] /= 2;
    }
    return true;
}

#endif
