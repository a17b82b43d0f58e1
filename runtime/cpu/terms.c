/* Chunks and tasks are runs of the row-major order whose lengths are powers of two. Each is then a
 * subtree of the tree of neighbours, and the bits are those of that tree over all the terms. */
#include "cpu/terms.h"

#include "core/error.h"
#include "core/fold.h"
#include "core/integer.h"
#include "core/layout.h"
#include "cpu/cells.h"
#include "cpu/task.h"
#include "cpu/team.h"

#define CHUNK ((int64_t)4096)

typedef struct chunked {
    const launch *call;
    const sk_code *code;
    const cells_functions *cells;
    int64_t task_length;
    char *scratch; /* for each thread, a chunk of cells and then one of each result's terms */
    size_t scratch_size;
    sk_cell *partials;
} chunked;

static int64_t term_size(const launch *call, uint32_t param) {
    const sk_param *const declared = &call->kernel->params[param];
    return launch_role_is_result(declared->role) ? (int64_t)sk_type_size(declared->type) : 0;
}

bool terms_prepare(launch *call) {
    const sk_kernel *const kernel = call->kernel;
    if (!launch_writes_terms(kernel, SK_ROLE_REDUCE) || call->count <= CHUNK ||
        layout_count(call->regions) > 1 || kernel->scatter_count > 0 || call->has_large_grid ||
        call->spes > 0) {
        return false;
    }
    for (uint32_t param = 0; param < kernel->param_count; param++) {
        if (term_size(call, param) > 0) {
            call->arrays[param] =
                layout_packed(NULL, call->frame.extent, (size_t)term_size(call, param));
        }
    }
    return true;
}

/* The largest box that starts at a number in row-major order and has at most `room` instances. */
static sk_box box_from(const int64_t extent[4], int64_t number, int64_t room) {
    sk_box box;
    layout_position(number, extent, box.lo);
    for (int dimension = 0; dimension < 4; dimension++) {
        const int64_t length = integer_clamp(room, 1, extent[dimension] - box.lo[dimension]);
        box.hi[dimension] = box.lo[dimension] + length;
        room = length == extent[dimension] ? room / length : 1;
    }
    return box;
}

static bool write_chunk(const chunked *self, const launch *own, int64_t first, int64_t count,
                        sk_fault *fault) {
    for (int64_t done = 0; done < count;) {
        const sk_box box = box_from(own->extent, first + done, count - done);
        if (!task_map(own, self->code, &box, fault)) {
            return false;
        }
        int64_t extent[4];
        layout_box_extent(&box, extent);
        done += layout_count(extent);
    }
    return true;
}

/* `terms` are elements of `size` bytes, and `work` has room for as many cells. */
static sk_cell fold_chunk(const chunked *self, const sk_fold *fold, const char *terms, int64_t size,
                          int64_t count, char *work) {
    const int64_t cell_size = (int64_t)cells_size(fold);
    if (size != cell_size || sk_type_size(fold->type) != cells_size(fold)) {
        for (int64_t index = 0; index < count; index++) {
            const sk_cell cell = fold_load(fold, terms + index * size);
            layout_copy_element(work + index * cell_size, &cell, (size_t)cell_size);
        }
        terms = work;
    }
    for (; count > 1; count = (count + 1) / 2, terms = work) {
        sk_cell last;
        layout_copy_element(&last, terms + (count - 1) * cell_size, (size_t)cell_size);
        self->cells->halve(fold, work, count / 2, terms);
        layout_copy_element(work + count / 2 * cell_size, &last, (size_t)cell_size);
    }
    sk_cell root = {.u64 = 0};
    layout_copy_element(&root, terms, (size_t)cell_size);
    return root;
}

static void place_terms(const launch *own, char *work, int64_t first) {
    char *terms = work + CHUNK * (int64_t)sizeof(sk_cell);
    for (uint32_t param = 0; param < own->kernel->param_count; param++) {
        if (term_size(own, param) > 0) {
            own->arrays[param].data = terms - first * term_size(own, param);
            terms += CHUNK * term_size(own, param);
        }
    }
}

static bool run_task(void *state, int64_t task, int thread, sk_fault *fault) {
    const chunked *const self = state;
    const sk_kernel *const kernel = self->call->kernel;
    char *const work = self->scratch + (size_t)thread * self->scratch_size;
    sk_array arrays[kernel->param_count];
    launch own = *self->call;
    own.frame.arrays = own.arrays = memcpy(arrays, self->call->arrays, sizeof arrays);
    sk_cell stack[FOLD_TREE_DEPTH * kernel->fold_count];
    fold_tree tree = {.folds = kernel->folds, .width = kernel->fold_count, .stack = stack};
    const int64_t end = integer_min((task + 1) * self->task_length, own.count);
    for (int64_t first = task * self->task_length; first < end; first += CHUNK) {
        const int64_t count = integer_min(CHUNK, end - first);
        place_terms(&own, work, first);
        if (!write_chunk(self, &own, first, count, fault)) {
            return false;
        }
        sk_cell *leaf = fold_tree_open(&tree);
        for (const sk_fold *fold = tree.folds; fold < tree.folds + tree.width; fold++) {
            const int64_t size = term_size(&own, fold->param);
            const char *const terms = (char *)arrays[fold->param].data + first * size;
            *leaf++ = fold_chunk(self, fold, terms, size, count, work);
        }
        fold_tree_close(&tree);
    }
    memcpy(self->partials + task * tree.width, fold_tree_finish(&tree), tree.width * sizeof *stack);
    return true;
}

sk_status terms_run(const launch *call, sk_target_id target, int threads, sk_fault *fault) {
    chunked self = {call, &call->kernel->code[target], cells_for(target),
                    .scratch_size = CELLS_SLACK};
    const int64_t even_share = integer_divide_up(call->count, team_task_count(call, threads));
    self.task_length = integer_power_of_two_up(integer_max(even_share, CHUNK));
    self.scratch_size += CHUNK * sizeof(sk_cell);
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        self.scratch_size += (size_t)(CHUNK * term_size(call, param));
    }
    const int64_t tasks = integer_divide_up(call->count, self.task_length);
    memory_block block;
    const size_t for_threads = (size_t)threads * self.scratch_size;
    ERROR_TRY(memory_allocate(
        &block, 1, for_threads + (size_t)tasks * call->kernel->fold_count * sizeof(sk_cell)));
    self.scratch = block.data;
    self.partials = (sk_cell *)(void *)(self.scratch + for_threads);
    *fault = team_run(call, threads, tasks, run_task, &self);
    if (fault->site == 0) {
        fold_write_cells(call, self.partials, (int64_t[4]){tasks, 1, 1, 1});
    }
    memory_release(&block);
    return SK_OK;
}
