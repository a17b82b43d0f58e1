/* Cuts a box among a kernel's variants, and for a fold into leaves small enough to be accurate. */
#include "cpu/task.h"

#include "core/fold.h"
#include "core/integer.h"
#include "core/part.h"
#include "cpu/cache.h"
#include "cpu/routine.h"
#include "cpu/scatter.h"
#include "spu/pool.h"

/* From this length on, a row gains more from aligned stores than its ragged start costs. In a
 * volume it reads more rows for each that it writes, and they all gain. */
#define LONG_ROW 1024
#define LONG_ROW_IN_VOLUME 192

/* A light fold of a short row spends its time on the sum across lanes that ends each call. */
#define SHORT_ROW 256
#define LIGHT_COST 32

typedef struct task {
    const launch *call;
    const sk_variant *last;
    fold_tree *tree; /* null unless the code folds */
    sk_fault *fault;
    task_outline *outline; /* unless it is null, leaves are noted here and not run */
} task;

/* ---- Folding ---- */

static bool note_leaf(task_outline *outline, const sk_variant *variant, const sk_box *leaf) {
    if (outline->count == TASK_MOST_LEAVES) {
        return false;
    }
    outline->functions[outline->count] = variant->run;
    outline->ends[outline->count++] = leaf->hi[0];
    return true;
}

static bool fold_leaf(const task *job, const sk_variant *variant, const sk_box *leaf) {
    if (job->outline != NULL) {
        return note_leaf(job->outline, variant, leaf);
    }
    if (job->call->notes != NULL) {
        routine_note(job->call->notes, variant, leaf);
    }
    variant->run(&job->call->frame, leaf, fold_tree_open(job->tree), job->fault);
    fold_tree_close(job->tree);
    return job->fault->site == 0;
}

/* Grows a leaf from one run of one tile, x first, until it holds SK_FOLD_RUN runs. */
static void size_leaf(const task *job, const sk_variant *variant, const sk_box *box,
                      int64_t size[4]) {
    int64_t allowed =
        integer_max(1, SK_FOLD_RUN / variant->tile[1]) * (job->call->spes ? SPU_LEAVES_PER_JOB : 1);
    for (int dimension = 0; dimension < 4; dimension++) {
        const int64_t unit = dimension == 0   ? SK_FOLD_RUN * variant->tile[0]
                             : dimension == 1 ? variant->tile[1]
                                              : 1;
        const int64_t length = box->hi[dimension] - box->lo[dimension];
        size[dimension] = unit;
        if (length > unit) {
            const int64_t units = integer_min(allowed, integer_divide_up(length, unit));
            size[dimension] *= units;
            allowed /= units;
        }
    }
}

/* Moves to the next leaf in row-major order. */
static bool advance_leaf(sk_box *leaf, const sk_box *box, const int64_t size[4]) {
    for (int dimension = 0; dimension < 4; dimension++) {
        const bool wraps = leaf->hi[dimension] == box->hi[dimension];
        leaf->lo[dimension] = wraps ? box->lo[dimension] : leaf->hi[dimension];
        leaf->hi[dimension] =
            integer_min(leaf->lo[dimension] + size[dimension], box->hi[dimension]);
        if (!wraps) {
            return true;
        }
    }
    return false;
}

static bool fold_box(const task *job, const sk_variant *variant, const sk_box *box) {
    int64_t size[4];
    size_leaf(job, variant, box, size);
    sk_box leaf;
    for (int dimension = 0; dimension < 4; dimension++) {
        leaf.lo[dimension] = box->lo[dimension];
        leaf.hi[dimension] = integer_min(box->lo[dimension] + size[dimension], box->hi[dimension]);
    }
    do {
        if (!fold_leaf(job, variant, &leaf)) {
            return false;
        }
    } while (advance_leaf(&leaf, box, size));
    return true;
}

/* ---- Cutting ---- */

static bool run_from(const task *job, const sk_variant *variant, const sk_box *box);

/* Without its scratch a variant is passed over, and the later ones give the same results. */
static bool run_tiles(const task *job, const sk_variant *variant, const sk_box *box) {
    if (job->call->notes != NULL) {
        routine_note(job->call->notes, variant, box);
    }
    if (variant->scratch == 0 && !job->call->past_cache) {
        variant->run(&job->call->frame, box, NULL, job->fault);
        return job->fault->site == 0;
    }
    sk_frame frame = job->call->frame;
    frame.scratch = variant->scratch ? cache_scratch(variant->scratch) : NULL;
    if (variant->scratch && frame.scratch == NULL) {
        return run_from(job, variant + 1, box);
    }
    frame.streaming = job->call->past_cache && cache_rows_aligned(job->call, box->lo[0]);
    variant->run(&frame, box, NULL, job->fault);
    cache_finish_streaming();
    return job->fault->site == 0;
}

static bool run_variant(const task *job, const sk_variant *variant, const sk_box *box) {
    if (job->tree != NULL) {
        return fold_box(job, variant, box);
    }
    const int64_t rest = variant->overlaps_from ? (box->hi[0] - box->lo[0]) % variant->tile[0] : 0;
    if (rest == 0) {
        return run_tiles(job, variant, box);
    }
    sk_box whole = *box;
    sk_box last = *box;
    whole.hi[0] -= rest;
    last.lo[0] = box->hi[0] - variant->tile[0];
    return run_tiles(job, variant, &whole) && run_tiles(job, variant, &last);
}

static bool takes_rest(const task *job, const sk_variant *variant, int64_t whole, int64_t rest) {
    return (variant->leftover && rest >= variant->leftover) ||
           (variant->overlaps_from && rest >= variant->overlaps_from && whole > 0 &&
            !launch_writes_an_input(job->call));
}

/* Finds as much of a box as a variant can take. Returns false if that is nothing. */
static bool find_share(const task *job, const sk_variant *variant, const sk_box *box,
                       sk_box *share) {
    const sk_box *const bounds = variant->interior ? &job->call->interior : box;
    if (variant->most_columns && box->hi[0] - box->lo[0] > variant->most_columns) {
        return false;
    }
    const int64_t long_row = job->call->extent[2] > 1 ? LONG_ROW_IN_VOLUME : LONG_ROW;
    for (int dimension = 0; dimension < 4; dimension++) {
        const int64_t hi = integer_min(box->hi[dimension], bounds->hi[dimension]);
        const int64_t tile = dimension < 2 ? variant->tile[dimension] : 1;
        int64_t lo = integer_max(box->lo[dimension], bounds->lo[dimension]);
        /* The pieces of a fold may not depend on where its arrays lie. */
        if (dimension == 0 && hi - lo >= long_row && tile > 1 && !variant->scratch && !job->tree) {
            lo = cache_next_aligned(job->call, lo);
        }
        const int64_t whole = hi - lo < tile ? 0 : integer_divide(hi - lo, tile) * tile;
        share->lo[dimension] = lo;
        share->hi[dimension] =
            dimension == 0 && takes_rest(job, variant, whole, hi - lo - whole) ? hi : lo + whole;
        if (share->hi[dimension] == lo || (dimension == 1 && whole < variant->least_rows)) {
            return false;
        }
    }
    return variant->accepts == NULL || variant->accepts(&job->call->frame, share);
}

/* Runs `share` with its variant, and the rest of `box` with the later ones. In the dimensions above
 * the given one, the two boxes are already alike. */
static bool run_around(const task *job, const sk_variant *variant, const sk_box *box,
                       const sk_box *share, int dimension) {
    while (dimension >= 0 && box->lo[dimension] == share->lo[dimension] &&
           box->hi[dimension] == share->hi[dimension]) {
        dimension--;
    }
    if (dimension < 0) {
        return run_variant(job, variant, share);
    }
    const int64_t cuts[4] = {box->lo[dimension], share->lo[dimension], share->hi[dimension],
                             box->hi[dimension]};
    sk_box slab = *box;
    for (int part = 0; part < 3; part++) {
        slab.lo[dimension] = cuts[part];
        slab.hi[dimension] = cuts[part + 1];
        if (cuts[part] < cuts[part + 1] &&
            !(part == 1 ? run_around(job, variant, &slab, share, dimension - 1)
                        : run_from(job, variant + 1, &slab))) {
            return false;
        }
    }
    return true;
}

static bool run_from(const task *job, const sk_variant *variant, const sk_box *box) {
    for (; variant != job->last; variant++) {
        sk_box share;
        if (find_share(job, variant, box, &share)) {
            return run_around(job, variant, box, &share, 3);
        }
    }
    return run_variant(job, variant, box);
}

/* A variant for thin boxes is the best for all of a thin domain. */
static const sk_variant *first_variant(const launch *call, const sk_code *code) {
    for (uint32_t index = 0; index + 1 < code->variant_count; index++) {
        const sk_variant *const thin = &code->variants[index];
        if (call->extent[0] <= thin->most_columns &&
            (thin->accepts == NULL || thin->accepts(&call->frame, &call->interior))) {
            return thin;
        }
    }
    return code->variants;
}

/* Code that folds into running values has an array for each fold after the kernel's own. */
__attribute__((noinline)) static bool run_shifted(const launch *call, const sk_code *code,
                                                  const sk_box *box, sk_cell *partials,
                                                  sk_fault *fault, bool has_running_values) {
    const uint32_t count =
        call->kernel->param_count + (has_running_values ? call->kernel->fold_count : 0);
    sk_array arrays[count];
    launch whole = *call;
    whole.frame = part_frame(call, arrays, count);
    whole.arrays = arrays;
    whole.interior = part_box(call, call->interior);
    whole.part = NULL;
    const sk_box shifted = part_box(call, *box);
    return has_running_values ? task_map(&whole, code, &shifted, fault)
                              : task_run(&whole, code, &shifted, partials, fault);
}

bool task_map(const launch *call, const sk_code *code, const sk_box *box, sk_fault *fault) {
    if (part_is_shifted(call)) {
        return run_shifted(call, code, box, NULL, fault, true);
    }
    const task job = {call, &code->variants[code->variant_count - 1], NULL, fault, NULL};
    fault->site = 0;
    return run_from(&job, first_variant(call, code), box);
}

bool task_run(const launch *call, const sk_code *code, const sk_box *box, sk_cell *partials,
              sk_fault *fault) {
    const uint32_t width = launch_cell_count(call->kernel);
    if (part_is_shifted(call)) {
        return run_shifted(call, code, box, partials, fault, false);
    }
    if (call->scatters != NULL) {
        return scatter_run_task(call, code, box, partials, fault);
    }
    if (width == 0) {
        return task_map(call, code, box, fault);
    }
    sk_cell stack[FOLD_TREE_DEPTH * width];
    fold_tree tree = {.folds = call->kernel->folds, .width = width, .stack = stack};
    const task job = {call, &code->variants[code->variant_count - 1], &tree, fault, NULL};
    fault->site = 0;
    if (!run_from(&job, first_variant(call, code), box)) {
        return false;
    }
    const sk_cell *const root = fold_tree_finish(&tree);
    for (uint32_t cell = 0; cell < width; cell++) {
        partials[cell] = root[cell];
    }
    return true;
}

bool task_outline_row(const launch *call, const sk_code *code, int64_t length,
                      task_outline *outline) {
    const task job = {call, &code->variants[code->variant_count - 1], &(fold_tree){0},
                      &(sk_fault){0}, outline};
    const bool one_call = length <= SHORT_ROW && length % code->variants->tile[0] != 0 &&
                          call->kernel->cost != NULL &&
                          call->kernel->cost(&call->frame) <= LIGHT_COST;
    outline->count = 0;
    const sk_variant *first = first_variant(call, code);
    while (one_call && first != job.last && first->tile[0] > 1) {
        first++;
    }
    return !part_is_shifted(call) && run_from(&job, first, &(sk_box){{0}, {length, 1, 1, 1}});
}
