/* Runs a chain: each thread takes tiles, and lays out its scratch afresh for each. */
#include "pipeline/chain.h"

#include "calls/target.h"
#include "core/domain.h"
#include "core/error.h"
#include "core/fault.h"
#include "core/fold.h"
#include "core/integer.h"
#include "core/process.h"
#include "core/profile.h"
#include "cpu/cache.h"
#include "cpu/task.h"
#include "cpu/team.h"
#include "spread/spread.h"

#include <omp.h>
#include <stdlib.h>
#include <sys/mman.h>

/* Rows that lie a multiple of this apart would crowd into few sets of a cache. */
#define CROWDED_STRIDE 512

typedef struct running_chain {
    chain plan;
    char *scratch; /* of the first thread */
    size_t thread_size;
    sk_cell *partials;
    int64_t first_tile; /* of those that the threads now share */
} running_chain;

/* ---- Scratch ---- */

/* An array that holds the box, with the offset of position 0 in place of an address. A dimension
 * that wraps is held whole. Returns the bytes that it spans. */
static int64_t lay_out(const sk_stream *outline, const sk_box *box, sk_array *array,
                       int64_t *offset) {
    int64_t size = (int64_t)outline->way.size;
    *array = outline->layout;
    *offset = 0;
    for (int axis = 0; axis < 4; axis++) {
        const bool wraps = box->hi[axis] > array->extent[axis];
        const int64_t lo = wraps      ? 0
                           : axis > 0 ? box->lo[axis]
                                      : box->lo[0] / CACHE_LINE * CACHE_LINE;
        array->stride[axis] = axis == 0 || array->extent[axis] > 1 ? size : 0;
        *offset -= lo * size;
        size *= wraps ? array->extent[axis] : box->hi[axis] - lo;
        size = integer_divide_up(size, CACHE_LINE) * CACHE_LINE;
        size += size % CROWDED_STRIDE == 0 ? CACHE_LINE : 0;
    }
    return size;
}

static int64_t lay_out_whole(const chain_product *product, sk_array *array) {
    const int64_t *const extent = product->value->outline.layout.extent;
    int64_t offset = 0;
    return lay_out(&product->value->outline,
                   &(sk_box){{0}, {extent[0], extent[1], extent[2], extent[3]}}, array, &offset);
}

static void lay_out_tile(const chain *plan, const sk_box *boxes, char *scratch, sk_array *arrays) {
    int64_t offsets[CHAIN_MOST_PRODUCTS];
    int64_t starts[CHAIN_MOST_PRODUCTS + 1] = {0};
    for (uint32_t index = 0; index < plan->product_count; index++) {
        const chain_product *const product = &plan->products[index];
        if (product->area != CHAIN_NONE && product->follows == CHAIN_NONE) {
            int64_t *const size = &starts[product->area + 1];
            *size = integer_max(*size, lay_out(&product->value->outline, &boxes[product->stage],
                                               &arrays[index], &offsets[index]));
        }
    }
    for (uint32_t area = 0; area < plan->area_count; area++) {
        starts[area + 1] += starts[area];
    }
    for (uint32_t index = 0; index < plan->product_count; index++) {
        const chain_product *const product = &plan->products[index];
        if (product->area == CHAIN_NONE) {
            arrays[index] = value_stream(product->value)->layout;
        } else if (product->follows != CHAIN_NONE) {
            arrays[index] = arrays[product->follows];
        } else {
            arrays[index].data = scratch + starts[product->area] + offsets[index];
        }
    }
}

/* ---- Tiles ---- */

static void copy_box(const sk_array *to, const sk_array *from, const sk_box *box) {
    int64_t extent[4];
    int64_t row[4] = {0};
    layout_box_extent(box, extent);
    char *const target = layout_element(to, box->lo);
    const char *const source = layout_element(from, box->lo);
    for (bool more = target != source && layout_count(extent) > 0; more;
         more = layout_advance(row, extent, 1)) {
        memcpy(target + layout_offset(to, row), source + layout_offset(from, row),
               (size_t)(extent[0] * to->stride[0]));
    }
}

/* What is updated starts as a copy, unless it is updated where it lies. */
static bool run_piece(const chain *plan, const chain_stage *stage, const sk_array *products,
                      const sk_box *piece, sk_cell *partials, sk_fault *fault) {
    sk_array arrays[CHAIN_MOST_PARAMS];
    launch call = stage->call;
    call.frame.arrays = call.arrays = arrays;
    for (uint32_t param = 0; param < call.kernel->param_count; param++) {
        value *const old = stage->queued->arguments[param].before;
        const int read = stage->reads[param];
        const int written = stage->writes[param];
        arrays[param] = written != CHAIN_NONE ? products[written]
                        : read != CHAIN_NONE  ? products[read]
                                              : stage->arrays[param];
        if (written != CHAIN_NONE && old != NULL) {
            copy_box(&arrays[param],
                     read != CHAIN_NONE ? &products[read] : &value_stream(old)->layout, piece);
        }
    }
    return task_run(&call, &call.kernel->code[plan->target], piece, partials, fault);
}

static void deliver(const chain *plan, uint32_t index, const sk_array *products,
                    const int64_t tile[4]) {
    const chain_stage *const stage = &plan->stages[index];
    for (uint32_t param = 0; stage->feeds && param < stage->call.kernel->param_count; param++) {
        const int written = stage->writes[param];
        if (written != CHAIN_NONE && plan->products[written].is_kept) {
            const sk_box own = chain_own_box(plan, index, tile);
            copy_box(&value_stream(plan->products[written].value)->layout, &products[written],
                     &own);
        }
    }
}

/* A fault's tag tells its stage. */
static bool run_tile(void *state, int64_t task, int thread, sk_fault *fault) {
    const running_chain *const self = state;
    const int64_t number = self->first_tile + task;
    const chain *const plan = &self->plan;
    int64_t tile[4];
    sk_box boxes[CHAIN_MOST_STAGES];
    sk_box pieces[CHAIN_MOST_PIECES];
    sk_array products[CHAIN_MOST_PRODUCTS];
    layout_position(number, plan->tiles, tile);
    chain_find_boxes(plan, tile, boxes);
    lay_out_tile(plan, boxes, self->scratch + (size_t)thread * self->thread_size, products);
    for (uint32_t index = 0; index < plan->length; index++) {
        const chain_stage *const stage = &plan->stages[index];
        const uint32_t width = stage->call.kernel->fold_count;
        sk_cell *const partials = width > 0 ? self->partials + number * width : NULL;
        for (uint32_t fold = 0; fold < width; fold++) {
            partials[fold] = fold_start(&stage->call.kernel->folds[fold]);
        }
        const uint32_t count = chain_unwrap(&boxes[index], stage->call.frame.extent, pieces);
        for (uint32_t piece = 0; piece < count; piece++) {
            if (!run_piece(plan, stage, products, &pieces[piece], partials, fault)) {
                fault->tag = index;
                return false;
            }
        }
        deliver(plan, index, products, tile);
    }
    return true;
}

/* ---- The whole ---- */

/* A stage that feeds another runs beyond its own part, so it may not write where it reads. */
static sk_status place_products(sk_run *run, chain *plan, chain_stage *stage) {
    bool is_kept[CHAIN_MOST_PARAMS];
    for (uint32_t param = 0; param < stage->call.kernel->param_count; param++) {
        const int written = stage->writes[param];
        value *const result = stage->queued->arguments[param].after;
        is_kept[param] = written == CHAIN_NONE || plan->products[written].is_kept;
        if (is_kept[param] && stage->feeds && result != NULL && result->state != VALUE_VIEW) {
            ERROR_TRY(value_place(run, result));
        }
    }
    return queue_place_results(run, stage->queued, is_kept);
}

/* The interior is found for the widest strides that scratch can have. */
static sk_status bind_stage(chain *plan, chain_stage *stage) {
    launch *const call = &stage->call;
    bool writes_scratch = false;
    queue_arguments(stage->queued, stage->args);
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        const queued_argument *const argument = &stage->queued->arguments[param];
        const int product =
            stage->writes[param] != CHAIN_NONE ? stage->writes[param] : stage->reads[param];
        if (argument->before != NULL && stage->reads[param] == CHAIN_NONE) {
            ERROR_TRY(stream_read_on_host(value_stream(argument->before)));
        }
        if (argument->after != NULL && argument->after->state == VALUE_VIEW) {
            ERROR_TRY(stream_read_on_host(&argument->after->outline));
        }
        if (stage->operands[param].stream == NULL) {
            continue;
        }
        stage->operands[param].stream = stage->args[param];
        stage->arrays[param] = stage->operands[param].stream->layout;
        if (product != CHAIN_NONE && plan->products[product].area != CHAIN_NONE) {
            lay_out_whole(&plan->products[product], &stage->arrays[param]);
            writes_scratch |= stage->writes[param] != CHAIN_NONE;
        }
    }
    domain_broadcast(call);
    domain_find_interior(call);
    call->past_cache = !writes_scratch && cache_is_exceeded(call);
    return SK_OK;
}

static sk_status prepare(sk_run *run, chain *plan) {
    ERROR_TRY(queue_store_sources(run, run->queue, plan->length));
    for (chain_stage *stage = plan->stages; stage < plan->stages + plan->length; stage++) {
        ERROR_TRY(place_products(run, plan, stage));
        ERROR_TRY(bind_stage(plan, stage));
    }
    return SK_OK;
}

static sk_status run_stretch(running_chain *self, int threads, span tiles, uint32_t *culprit) {
    const chain *const plan = &self->plan;
    self->first_tile = tiles.lo;
    const sk_fault fault =
        team_run(&plan->stages[plan->length - 1].call, threads, span_length(tiles), run_tile, self);
    if (fault.site == 0) {
        return SK_OK;
    }
    *culprit = fault.tag;
    const fault_context context = fault_context_of(&plan->stages[fault.tag].call);
    return fault_report(&context, &fault);
}

/* The tiles that need no halo run while the halos travel. */
static sk_status run_share(running_chain *self, int threads, uint32_t *culprit) {
    chain *const plan = &self->plan;
    const int64_t count = layout_count(plan->tiles);
    const int64_t layer = count / plan->tiles[plan->axis];
    chain_halos halos;
    sk_status status = chain_ranks_start(plan, &halos);
    const span inner = {halos.inner.lo * layer, halos.inner.hi * layer};
    const int64_t early = integer_min(inner.lo + threads, inner.hi);
    status =
        status == SK_OK ? run_stretch(self, threads, (span){inner.lo, early}, culprit) : status;
    status = status == SK_OK ? exchange_advance(&halos.rows) : status;
    status =
        status == SK_OK ? run_stretch(self, threads, (span){early, inner.hi}, culprit) : status;
    ERROR_TRY(chain_ranks_finish(&halos, status));
    ERROR_TRY(run_stretch(self, threads, (span){0, inner.lo}, culprit));
    return run_stretch(self, threads, (span){inner.hi, count}, culprit);
}

static sk_status run_tiles(running_chain *self, int threads, uint32_t *culprit) {
    chain *const plan = &self->plan;
    launch *const last = &plan->stages[plan->length - 1].call;
    const int64_t count = layout_count(plan->tiles);
    memory_block partials = {0};
    ERROR_TRY(
        memory_allocate(&partials, (size_t)count, last->kernel->fold_count * sizeof(sk_cell)));
    self->partials = partials.data;
    sk_status status = plan->ranks != NULL ? run_share(self, threads, culprit)
                                           : run_stretch(self, threads, (span){0, count}, culprit);
    for (const chain_product *p = plan->products; p < plan->products + plan->product_count; p++) {
        stream_wrote_on_host(value_stream(p->value));
    }
    if (status == SK_OK && last->kernel->fold_count > 0) {
        fold_write_results(last, self->partials, plan->tiles);
        status = plan->ranks != NULL ? spread_join_scalars(last, plan->ranks) : SK_OK;
    }
    memory_release(&partials);
    return status;
}

/* Each thread's share starts on a huge page, with room for a whole array before and after. */
static bool take_scratch(running_chain *self, int threads, chain_scratch *taken) {
    size_t largest = 0;
    for (uint32_t index = 0; index < self->plan.product_count; index++) {
        sk_array array;
        const size_t size = (size_t)lay_out_whole(&self->plan.products[index], &array);
        largest = size > largest ? size : largest;
    }
    largest =
        (size_t)integer_power_of_two_up((int64_t)(largest + self->plan.scratch_size + HUGE_PAGE));
    self->thread_size = largest * (size_t)integer_power_of_two_up(self->plan.area_count + 1);
    if (!chain_scratch_take(taken, self->thread_size * (size_t)threads + 2 * largest)) {
        return false;
    }
    self->scratch = taken->start + largest + (HUGE_PAGE - (uintptr_t)taken->start % HUGE_PAGE);
    for (int thread = 0; thread < threads; thread++) {
        madvise(self->scratch + (size_t)thread * self->thread_size,
                (self->plan.scratch_size + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    }
    return true;
}

static sk_status run_planned(sk_run *run, running_chain *self, chain_outcome *outcome) {
    const int threads = process_lost_threads() ? 1
                                               : (int)integer_min(omp_get_max_threads(),
                                                                  layout_count(self->plan.tiles));
    chain_scratch scratch;
    uint64_t lacks_scratch = !take_scratch(self, threads, &scratch);
    sk_status status = run->ranks != NULL ? ranks_agree(run->ranks, &lacks_scratch) : SK_OK;
    if (status != SK_OK || lacks_scratch) {
        chain_scratch_give_back(&scratch);
        return status;
    }
    outcome->length = self->plan.length;
    profile_begin();
    run->is_chaining = true;
    status = prepare(run, &self->plan);
    run->is_chaining = false;
    status = status == SK_OK ? run_tiles(self, threads, &outcome->culprit) : status;
    if (status == SK_OK) {
        profile_end(run->kernel->name, target_name(run->target), self->plan.traffic);
    }
    chain_scratch_give_back(&scratch);
    return status;
}

sk_status chain_run(sk_run *run, chain_outcome *outcome) {
    if (run->queued < 2 || !target_is_cpu(run->target) || run->queue[0]->starts_no_chain ||
        run->is_mixed || !chain_may_pay(run, run->queue[0])) {
        return SK_OK;
    }
    running_chain *const self = malloc(sizeof *self);
    if (self == NULL) {
        return ERROR_SET(SK_ERROR_MEMORY, "out of memory");
    }
    sk_status status = chain_plan(&self->plan, run);
    status = status == SK_OK && self->plan.length > 1 ? run_planned(run, self, outcome) : status;
    free(self);
    return status;
}
