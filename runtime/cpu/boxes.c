/* The kernel combines terms down the columns of a tile, and the runtime then combines the cells of
 * each box in it. Where groups are too few for the threads, their steps are cut into pieces that
 * are whole subtrees, so the bits do not depend on the cut. Each shape of result takes a pass. */
#include "cpu/boxes.h"

#include "core/error.h"
#include "core/fold.h"
#include "core/integer.h"
#include "core/layout.h"
#include "cpu/cache.h"
#include "cpu/rows.h"
#include "cpu/running.h"
#include "cpu/team.h"

/* From this width on, a call of the folding code for each row of a box costs little. */
#define WIDE_BOX 2048

/* ---- Results ---- */

static bool is_result(const launch *call, uint32_t param) {
    return launch_role_is_result(call->kernel->params[param].role);
}

static size_t size_of(const launch *call, uint32_t param) {
    return sk_type_size(call->kernel->params[param].type);
}

static const int64_t *result_extent(const launch *call, uint32_t fold) {
    return call->arrays[call->kernel->folds[fold].param].extent;
}

static bool same_shape(const launch *call, uint32_t fold, uint32_t other) {
    return memcmp(result_extent(call, fold), result_extent(call, other), sizeof(int64_t[4])) == 0;
}

/* Whether an array shares memory with one that the kernel reads. */
static bool is_read(const launch *call, uint32_t param) {
    const overlap_span span = overlap_span_of(&call->arrays[param], size_of(call, param));
    for (uint32_t other = 0; other < call->kernel->param_count; other++) {
        if (launch_role_is_source(call->kernel->params[other].role) &&
            !call->operands[other].staged && !call->operands[other].chunked &&
            overlap_spans_meet(span, call->operands[other].stream->span)) {
            return true;
        }
    }
    return false;
}

static bool may_run_again(const launch *call) {
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        const sk_role role = call->kernel->params[param].role;
        if (role == SK_ROLE_INOUT || (role == SK_ROLE_OUT && is_read(call, param))) {
            return false;
        }
    }
    return !(call->kernel->flags & SK_KERNEL_PRINTS);
}

static bool has_one_shape(const launch *call) {
    for (uint32_t fold = 1; fold < call->kernel->fold_count; fold++) {
        if (!same_shape(call, 0, fold)) {
            return false;
        }
    }
    return true;
}

bool boxes_suit(const launch *call, sk_target_id target) {
    if (call->kernel->running[target].variants == NULL || layout_count(call->regions) == 1) {
        return false;
    }
    return has_one_shape(call) ? call->extent[0] / call->regions[0] < WIDE_BOX
                               : may_run_again(call);
}

static bool has_gaps(const launch *call, uint32_t param) {
    size_t folded = 0;
    for (uint32_t fold = 0; fold < call->kernel->fold_count; fold++) {
        const sk_fold *const part = &call->kernel->folds[fold];
        folded += part->param == param ? sk_type_size(part->type) : 0;
    }
    return folded < size_of(call, param);
}

/* Gives each result packed memory that can be written while the kernel runs. A failed call must
 * leave the caller's own as it was. */
static sk_status place_results(const launch *call, char **places, memory_block *blocks) {
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        if (!is_result(call, param)) {
            continue;
        }
        const sk_array *const array = &call->arrays[param];
        const size_t count = (size_t)layout_count(array->extent);
        places[param] = array->data;
        if (call->kernel->site_count > 0 || is_read(call, param) ||
            !layout_is_packed(array, size_of(call, param))) {
            ERROR_TRY(memory_allocate(&blocks[param], count, size_of(call, param)));
            places[param] = blocks[param].data;
        }
        if (has_gaps(call, param)) {
            memset(places[param], 0, count * size_of(call, param));
        }
    }
    return SK_OK;
}

static void deliver_results(const launch *call, const memory_block *blocks) {
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        const sk_array *const array = &call->arrays[param];
        if (blocks[param].data != NULL) {
            const size_t size = size_of(call, param);
            const sk_array packed = layout_packed(blocks[param].data, array->extent, size);
            layout_copy(array, &packed, size);
        }
        if (call->kernel->params[param].role == SK_ROLE_REDUCE_STREAM) {
            stream_wrote_on_host(call->operands[param].stream);
        }
    }
}

/* ---- One pass ---- */

typedef struct pass {
    running_plan plan;
    char *const *results; /* by parameter */
    int64_t groups;
    int64_t tasks;
    int64_t pieces; /* of each group */
    int64_t piece_steps;
    char *scratch;
    size_t scratch_size; /* of each thread */
    char *partials;      /* a tile for each task, if groups have several pieces */
} pass;

static void store_cells(const sk_fold *fold, char *to, size_t size, const char *from,
                        int64_t count) {
    const size_t cell_size = cells_size(fold);
    if (sk_type_size(fold->type) == cell_size) {
        layout_copy_run(to + fold->offset, (int64_t)size, from, (int64_t)cell_size, count,
                        cell_size);
        return;
    }
    for (int64_t index = 0; index < count; index++, to += size, from += cell_size) {
        sk_cell cell;
        memcpy(&cell.u32, from, sizeof cell.u32);
        fold_store(fold, to, cell);
    }
}

/* A group's results are neighbours in row-major order, since only its last dimension is cut. */
static void write_group(const pass *self, const sk_box *group, uint32_t index, char *tile) {
    const running_plan *const plan = &self->plan;
    const sk_fold *const fold = &plan->call->kernel->folds[index];
    char *buffers[2] = {tile, tile + 2 * plan->pitch * (int64_t)cells_size(fold)};
    int64_t extent[4];
    int64_t first[4];
    tiling_first_extent(&plan->tiles, group, extent);
    int64_t results = 1;
    int64_t count = 1;
    int64_t width = layout_count(extent);
    for (int dimension = 3; dimension >= 0; dimension--) {
        const int64_t folded = integer_min(extent[dimension], plan->tiles.box[dimension]);
        first[dimension] = integer_divide(group->lo[dimension], plan->tiles.box[dimension]);
        results *= integer_divide(extent[dimension], folded);
        width = integer_divide(width, extent[dimension]);
        count *= folded;
        if (dimension == 0 || extent[dimension - 1] > plan->tiles.box[dimension - 1]) {
            cells_combine_rows(plan->cells, fold, buffers, results, count, width);
            count = 1;
        }
    }
    const size_t size = size_of(plan->call, fold->param);
    const int64_t place = layout_index(first, result_extent(plan->call, index));
    char *const to = self->results[fold->param] + place * (int64_t)size;
    store_cells(fold, to, size, buffers[0], results);
    cache_prefetch(to, (size_t)results * size, (size_t)results * size); /* for the next group */
}

static size_t tile_bytes(const running_plan *plan, uint32_t fold) {
    return (size_t)plan->pitch * cells_size(&plan->call->kernel->folds[fold]);
}

static bool run_groups(void *state, int64_t task, int thread, sk_fault *fault) {
    const pass *const self = state;
    const running_plan *const plan = &self->plan;
    char *const scratch = self->scratch + (size_t)thread * self->scratch_size;
    const int64_t each = integer_divide_up(self->groups, self->tasks);
    for (int64_t at = task * each; at < integer_min((task + 1) * each, self->groups); at++) {
        const sk_box group = tiling_group(&plan->tiles, at);
        if (!running_run(plan, &group, 0, self->piece_steps, scratch, fault)) {
            return false;
        }
        for (uint32_t fold = 0; fold < plan->call->kernel->fold_count; fold++) {
            if (plan->wanted[fold]) {
                write_group(self, &group, fold, running_tiles(plan, scratch, plan->levels, fold));
            }
        }
    }
    return true;
}

static char *partial_of(const pass *self, int64_t task, uint32_t fold) {
    return running_tiles(&self->plan, self->partials, self->tasks, fold) +
           (size_t)task * tile_bytes(&self->plan, fold);
}

static bool run_piece(void *state, int64_t task, int thread, sk_fault *fault) {
    const pass *const self = state;
    const running_plan *const plan = &self->plan;
    char *const scratch = self->scratch + (size_t)thread * self->scratch_size;
    const sk_box group = tiling_group(&plan->tiles, task / self->pieces);
    const int64_t first = task % self->pieces * self->piece_steps;
    const int64_t end = integer_min(first + self->piece_steps, layout_count(plan->tiles.steps));
    if (!running_run(plan, &group, first, end, scratch, fault)) {
        return false;
    }
    for (uint32_t fold = 0; fold < plan->call->kernel->fold_count; fold++) {
        memcpy(partial_of(self, task, fold), running_tiles(plan, scratch, plan->levels, fold),
               tile_bytes(plan, fold));
    }
    return true;
}

/* Carries on with the tree of neighbours. */
static void join_pieces(const pass *self, int64_t number, uint32_t fold) {
    const running_plan *const plan = &self->plan;
    const size_t bytes = tile_bytes(plan, fold);
    char *const pieces = partial_of(self, number * self->pieces, fold);
    for (int64_t count = self->pieces; count > 1; count = (count + 1) / 2) {
        plan->cells->wind(&plan->call->kernel->folds[fold], pieces, plan->pitch,
                          (cells_runs){pieces, count / 2, 2 * plan->pitch});
        if (count % 2 == 1) {
            memcpy(pieces + (size_t)(count / 2) * bytes, pieces + (size_t)(count - 1) * bytes,
                   bytes);
        }
    }
    const sk_box group = tiling_group(&plan->tiles, number);
    char *const tile = running_tiles(plan, self->scratch, plan->levels, fold);
    write_group(self, &group, fold, memcpy(tile, pieces, bytes));
}

static void share_out(pass *self, int threads) {
    const int64_t wanted = team_task_count(self->plan.call, threads);
    const int64_t steps = layout_count(self->plan.tiles.steps);
    self->groups = layout_count(self->plan.tiles.groups);
    const int64_t pieces =
        self->groups % threads == 0 ? 1 : integer_divide_up(wanted, self->groups);
    self->piece_steps = integer_min(
        steps, integer_power_of_two_up(integer_max(integer_divide_up(steps, pieces), SK_FOLD_RUN)));
    self->pieces = integer_divide_up(steps, self->piece_steps);
    self->tasks =
        self->pieces > 1 ? self->groups * self->pieces : integer_min(self->groups, wanted);
}

static sk_status run_pass(pass *self, int threads, sk_fault *fault) {
    const running_plan *const plan = &self->plan;
    share_out(self, threads);
    running_finish_plan(&self->plan, self->piece_steps);
    self->scratch_size = running_scratch_size(plan);
    const size_t partials = self->pieces > 1 ? running_bytes(plan, self->tasks) + CELLS_SLACK : 0;
    const size_t bytes = (size_t)threads * self->scratch_size + partials;
    self->scratch = cache_scratch(bytes);
    if (self->scratch == NULL) {
        return ERROR_SET(SK_ERROR_MEMORY, "out of memory for %zu bytes", bytes);
    }
    self->partials = self->scratch + bytes - partials;
    *fault =
        team_run(plan->call, threads, self->tasks, self->pieces > 1 ? run_piece : run_groups, self);
    for (int64_t group = 0; self->pieces > 1 && fault->site == 0 && group < self->groups; group++) {
        for (uint32_t fold = 0; fold < plan->call->kernel->fold_count; fold++) {
            if (plan->wanted[fold]) {
                join_pieces(self, group, fold);
            }
        }
    }
    return SK_OK;
}

static sk_status run_passes(const launch *call, sk_target_id target, int threads,
                            char *const *results, sk_fault *fault) {
    const sk_kernel *const kernel = call->kernel;
    bool wanted[kernel->fold_count];
    for (uint32_t fold = 0; fold < kernel->fold_count && fault->site == 0; fold++) {
        bool is_new = true;
        int64_t bytes = 0;
        for (uint32_t other = 0; other < kernel->fold_count; other++) {
            wanted[other] = same_shape(call, fold, other);
            is_new &= !(wanted[other] && other < fold);
            bytes += (int64_t)cells_size(&kernel->folds[other]);
        }
        if (is_new) {
            const tiling tiles = tiling_choose(call->extent, result_extent(call, fold), bytes);
            pass self = {.plan = {.call = call,
                                  .code = &kernel->running[target],
                                  .cells = cells_for(target),
                                  .tiles = tiles,
                                  .wanted = wanted},
                         .results = results};
            ERROR_TRY(run_pass(&self, threads, fault));
        }
    }
    return SK_OK;
}

sk_status boxes_run(const launch *call, sk_target_id target, int threads, sk_fault *fault) {
    const uint32_t count = call->kernel->param_count;
    char *results[count];
    memory_block blocks[count];
    memset(blocks, 0, sizeof blocks);
    fault->site = 0;
    sk_status status = place_results(call, results, blocks);
    if (status == SK_OK && !(has_one_shape(call) && rows_run(call, &call->kernel->code[target],
                                                             threads, results, fault))) {
        status = run_passes(call, target, threads, results, fault);
    }
    if (status == SK_OK && fault->site == 0) {
        deliver_results(call, blocks);
    }
    for (uint32_t param = 0; param < count; param++) {
        memory_release(&blocks[param]);
    }
    return status;
}
