/* SK_FOLD_RUN steps add up in place and make a leaf. Leaves join in a binary tree of neighbours,
 * whose stack is the thread's tiles. */
#include "cpu/running.h"

#include "core/integer.h"
#include "core/layout.h"
#include "cpu/chunked.h"
#include "cpu/task.h"

#define CELLS_IN_LINE 16
#define FEWEST_LEVELS 4 /* the two buffers of cells_combine_rows */

static bool rows_continue(const launch *call, const int64_t tile[4]) {
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        const sk_role role = call->kernel->params[param].role;
        if (role != SK_ROLE_IN && !launch_role_is_output(role)) {
            continue;
        }
        int64_t expected = call->arrays[param].stride[0];
        for (int dimension = 1; dimension < 4; dimension++) {
            expected *= tile[dimension - 1];
            if (tile[dimension] > 1 && call->arrays[param].stride[dimension] != expected) {
                return false;
            }
        }
    }
    return true;
}

void running_finish_plan(running_plan *plan, int64_t most_steps) {
    const int64_t leaves = integer_divide_up(most_steps, SK_FOLD_RUN);
    const int64_t cells = layout_count(plan->tiles.tile) + CELLS_SLACK / (int64_t)sizeof(float);
    plan->merges_rows = (plan->call->kernel->flags & SK_KERNEL_POSITION_FREE) &&
                        rows_continue(plan->call, plan->tiles.tile);
    plan->pitch = integer_divide_up(cells, CELLS_IN_LINE) * CELLS_IN_LINE;
    plan->levels = integer_max(64 - __builtin_clzll((unsigned long long)leaves), FEWEST_LEVELS);
}

static size_t bytes_before(const running_plan *plan, int64_t count, uint32_t fold) {
    size_t bytes = 0;
    for (uint32_t index = 0; index < fold; index++) {
        bytes += cells_size(&plan->call->kernel->folds[index]);
    }
    return bytes * (size_t)(count * plan->pitch);
}

size_t running_bytes(const running_plan *plan, int64_t count) {
    return bytes_before(plan, count, plan->call->kernel->fold_count);
}

size_t running_scratch_size(const running_plan *plan) {
    return running_bytes(plan, plan->levels) + chunked_scratch_size(plan->call, plan->pitch);
}

char *running_tiles(const running_plan *plan, char *memory, int64_t count, uint32_t fold) {
    return memory + bytes_before(plan, count, fold);
}

/* One thread's own launch, which has the further parameters. */
typedef struct runner {
    const running_plan *plan;
    launch call;
    char *scratch;
    char *chunks;
    int64_t cells; /* in a whole tile of this group */
    int64_t depth;
    int32_t fresh;
} runner;

static char *level(const runner *self, uint32_t fold, int64_t depth) {
    const size_t size = cells_size(&self->call.kernel->folds[fold]);
    return running_tiles(self->plan, self->scratch, self->plan->levels, fold) +
           depth * self->plan->pitch * (int64_t)size;
}

static void join_top_two(runner *self) {
    const running_plan *const plan = self->plan;
    self->depth--;
    for (uint32_t fold = 0; fold < self->call.kernel->fold_count; fold++) {
        char *const left = level(self, fold, self->depth - 1);
        if (plan->wanted[fold]) {
            plan->cells->wind(&self->call.kernel->folds[fold], left, plan->pitch,
                              (cells_runs){left, 1, 2 * plan->pitch});
        }
    }
}

/* The last step of a box may be a short one, which leaves the end of a fresh tile alone. */
static void place_values(runner *self, const sk_box *box, int64_t count) {
    const sk_kernel *const kernel = self->call.kernel;
    for (uint32_t fold = 0; fold < kernel->fold_count; fold++) {
        sk_array *const array = &self->call.arrays[kernel->param_count + fold];
        char *const tile = level(self, fold, self->depth - 1);
        array->data = tile - layout_offset(array, box->lo);
        if (self->fresh && count < self->cells) {
            self->plan->cells->wind(&kernel->folds[fold], tile + count * array->stride[0],
                                    self->cells - count, (cells_runs){tile, 1, 0});
        }
    }
}

static bool run_tile(runner *self, sk_box box, sk_fault *fault) {
    int64_t extent[4];
    layout_box_extent(&box, extent);
    place_values(self, &box, layout_count(extent));
    if (self->call.has_chunked) {
        chunked_place(&self->call, &box, self->chunks);
    }
    if (self->plan->merges_rows) {
        box.hi[0] = box.lo[0] + layout_count(extent);
        for (int dimension = 1; dimension < 4; dimension++) {
            box.hi[dimension] = box.lo[dimension] + 1;
        }
    }
    return task_map(&self->call, self->plan->code, &box, fault);
}

static bool run_steps(runner *self, const sk_box *group, int64_t first, int64_t end,
                      sk_fault *fault) {
    const tiling *const tiles = &self->plan->tiles;
    int64_t step[4];
    layout_position(first, tiles->steps, step);
    for (int64_t done = 0; done < end - first; layout_advance(step, tiles->steps, 0)) {
        self->fresh = done % SK_FOLD_RUN == 0;
        self->depth += self->fresh;
        if (!run_tile(self, tiling_step(tiles, group, step), fault)) {
            return false;
        }
        for (int64_t rest = ++done; rest % ((int64_t)2 * SK_FOLD_RUN) == 0; rest /= 2) {
            join_top_two(self);
        }
    }
    while (self->depth > 1) {
        join_top_two(self);
    }
    return true;
}

bool running_run(const running_plan *plan, const sk_box *group, int64_t first, int64_t end,
                 char *scratch, sk_fault *fault) {
    const sk_kernel *const kernel = plan->call->kernel;
    const uint32_t count = kernel->param_count + kernel->fold_count;
    sk_array arrays[count];
    void *args[count + 1];
    int64_t extent[4];
    tiling_first_extent(&plan->tiles, group, extent);
    runner self = {.plan = plan,
                   .call = *plan->call,
                   .chunks = scratch + running_bytes(plan, plan->levels),
                   .cells = layout_count(extent)};
    self.scratch = scratch;
    self.call.frame.arrays = self.call.arrays =
        memcpy(arrays, plan->call->arrays, kernel->param_count * sizeof *arrays);
    self.call.frame.args = (void **)memcpy((void *)args, (const void *)plan->call->frame.args,
                                           kernel->param_count * sizeof *args);
    args[count] = &self.fresh;
    for (uint32_t fold = 0; fold < kernel->fold_count; fold++) {
        arrays[kernel->param_count + fold] =
            layout_packed(NULL, extent, cells_size(&kernel->folds[fold]));
    }
    /* A kernel that does not know its position has an interior that is everything or nothing. */
    if (plan->merges_rows && self.call.interior.hi[0] > 0) {
        self.call.interior.hi[0] = INT64_MAX;
    }
    return run_steps(&self, group, first, end, fault);
}
