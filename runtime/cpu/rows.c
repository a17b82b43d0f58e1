/* The boxes are all alike, so the first is cut among the variants, and the others repeat its calls.
 */
#include "cpu/rows.h"

#include "core/domain.h"
#include "core/fold.h"
#include "core/integer.h"
#include "core/layout.h"
#include "cpu/task.h"
#include "cpu/team.h"

#define SHORTEST_ROW 48

typedef struct rows {
    const launch *call;
    char *const *results;
    task_outline outline;
    int64_t boxes_in_task;
} rows;

static bool fold_box(const rows *self, const int64_t result[4], sk_cell *cells, sk_fault *fault) {
    const launch *const call = self->call;
    const int64_t origin = result[0] * self->outline.ends[self->outline.count - 1];
    sk_box box = {{origin, result[1], result[2], result[3]},
                  {0, result[1] + 1, result[2] + 1, result[3] + 1}};
    for (uint32_t leaf = 0; leaf < self->outline.count && fault->site == 0; leaf++) {
        box.hi[0] = origin + self->outline.ends[leaf];
        self->outline.functions[leaf](&call->frame, &box, cells, fault);
        box.lo[0] = box.hi[0];
    }
    return fault->site == 0;
}

/* Reading more of a cell than has just been written would stall. */
static void store(const sk_fold *fold, char *element, const sk_cell *cell) {
    if (sk_type_size(fold->type) == sizeof cell->u32) {
        memcpy(element + fold->offset, &cell->u32, sizeof cell->u32);
    } else {
        fold_store(fold, element, *cell);
    }
}

static bool run_task(void *state, int64_t task, int thread, sk_fault *fault) {
    const rows *const self = state;
    const sk_kernel *const kernel = self->call->kernel;
    const int64_t first = task * self->boxes_in_task;
    const int64_t end = integer_min(first + self->boxes_in_task, layout_count(self->call->regions));
    sk_cell starts[kernel->fold_count];
    sk_cell cells[kernel->fold_count];
    int64_t sizes[kernel->fold_count];
    for (uint32_t fold = 0; fold < kernel->fold_count; fold++) {
        sizes[fold] = (int64_t)sk_type_size(kernel->params[kernel->folds[fold].param].type);
        cells[fold] = starts[fold] = fold_start(&kernel->folds[fold]);
    }
    int64_t result[4];
    layout_position(first, self->call->regions, result);
    (void)thread;
    fault->site = 0;
    for (int64_t number = first; number < end && fold_box(self, result, cells, fault); number++) {
        for (uint32_t index = 0; index < kernel->fold_count; index++) {
            store(&kernel->folds[index],
                  self->results[kernel->folds[index].param] + number * sizes[index], &cells[index]);
            cells[index] = starts[index];
        }
        layout_advance(result, self->call->regions, 0);
    }
    return fault->site == 0;
}

bool rows_run(const launch *call, const sk_code *code, int threads, char *const *results,
              sk_fault *fault) {
    const int64_t count = layout_count(call->regions);
    const int64_t length = call->extent[0] / call->regions[0];
    const sk_box whole = domain_whole(call);
    rows self = {.call = call, .results = results};
    if (length < SHORTEST_ROW || length * count != call->count || call->has_chunked ||
        memcmp(&call->interior, &whole, sizeof whole) != 0 ||
        !task_outline_row(call, code, length, &self.outline)) {
        return false;
    }
    self.boxes_in_task = integer_divide_up(count, team_task_count(call, threads));
    *fault = team_run(call, threads, integer_divide_up(count, self.boxes_in_task), run_task, &self);
    return true;
}
