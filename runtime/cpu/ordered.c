/* Cuts an ordered launch into blocks, shares them among the threads, and finishes its results. */
#include "cpu/ordered.h"

#include "core/error.h"
#include "core/fault.h"
#include "core/integer.h"
#include "core/part.h"
#include "cpu/blocks.h"
#include "cpu/cache.h"
#include "cpu/chunked.h"
#include "cpu/team.h"

#define CACHE_LINE 64

/* Terms that are read once stay in the first cache, and those that are read twice in the second.
 * Those that lie in an input take no room. */
#define BLOCK_BYTES (32 << 10)
#define CHAINED_BYTES (256 << 10)
#define DIRECT_BYTES (512 << 10)
#define BLOCK_WORK 32768
#define SMALLEST_BLOCK 128

/* Columns and narrow boxes go side by side in lanes, where there are enough of them. */
#define ROWS_ACROSS 32
#define WIDE_BOX 32
#define MOST_ACROSS 1024
#define FEWEST_ACROSS 4

/* The totals and counts of a small launch lie on the stack. */
#define SMALL_LEDGER 1024

/* The `failed` of a pass in which a thread had no scratch. */
#define NO_SCRATCH (-1)

typedef struct outcome {
    int64_t block;
    sk_fault fault;
} outcome;

typedef struct job {
    block_pass pass;
    int64_t block_size;
    outcome *outcomes; /* by task */
} job;

static size_t in_lines(size_t bytes) {
    return (bytes + CACHE_LINE - 1) & -(size_t)CACHE_LINE;
}

static bool leaves_terms(const launch *call) {
    return call->part != NULL && call->part->terms != NULL;
}

/* ---- Cutting ---- */

static int64_t choose_block_size(const launch *call, int64_t work, bool is_direct) {
    const sk_kernel *const kernel = call->kernel;
    if (call->count <= SMALLEST_BLOCK) {
        return SMALLEST_BLOCK;
    }
    size_t bytes = 0;
    for (uint32_t result = 0; result < kernel->order->result_count; result++) {
        bytes += order_result_size(kernel, result);
    }
    for (uint32_t index = 0; index < kernel->order->push_count; index++) {
        bytes += sk_type_size(kernel->params[kernel->order->pushes[index].param].type);
    }
    const int64_t budget = order_is_chained(kernel->order)   ? CHAINED_BYTES
                           : is_direct && !call->has_chunked ? DIRECT_BYTES
                                                             : BLOCK_BYTES;
    const int64_t for_cache = integer_divide(budget, integer_max((int64_t)bytes, 1));
    const int64_t for_work = integer_divide(call->count, 1 + work / BLOCK_WORK);
    const int64_t size = integer_min(integer_power_of_two_down(for_cache),
                                     integer_power_of_two_up(integer_max(for_work, 1)));
    return integer_max(size, SMALLEST_BLOCK);
}

static bool is_linear(const sk_tiling *cut) {
    bool is_cut = false;
    for (int dimension = 0; dimension < 4; dimension++) {
        if (is_cut && cut->box[dimension] > 1) {
            return false;
        }
        is_cut = is_cut || cut->boxes[dimension] > 1;
    }
    return true;
}

/* The boxes that a block may take some of. */
static int64_t row_of_boxes(const sk_tiling *cut) {
    return cut->across ? cut->boxes[0] : cut->box_count;
}

static void cut_into_blocks(job *work, const int64_t boxes[4]) {
    block_pass *const pass = &work->pass;
    sk_tiling *const cut = &pass->cut;
    order_cut(cut, pass->call->extent, boxes);
    pass->is_linear = is_linear(cut);
    const bool is_small =
        cut->box[0] < WIDE_BOX && cut->box_size * FEWEST_ACROSS <= work->block_size;
    cut->across = !pass->is_linear && (cut->box[0] == 1 || is_small) && boxes[0] >= FEWEST_ACROSS;
    const int64_t row = row_of_boxes(cut);
    pass->chunk = work->block_size;
    if (cut->across && cut->box[0] == 1) {
        pass->chunk = integer_power_of_two_down(
            integer_max(work->block_size / integer_min(row, MOST_ACROSS), ROWS_ACROSS));
    }
    pass->side =
        row == 1 ? 1 : integer_min(work->block_size / integer_min(pass->chunk, cut->box_size), row);
    cut->chunks = integer_divide_up(cut->box_size, pass->chunk);
    pass->blocks =
        integer_divide(cut->box_count, row) * cut->chunks * integer_divide_up(row, pass->side);
}

/* ---- One block ---- */

/* The totals of columns lie chunk by chunk, and those of other boxes box by box. */
static void run_block(block_worker *worker) {
    const block_pass *const pass = worker->pass;
    const sk_tiling *const cut = &pass->cut;
    const sk_order *const order = pass->call->kernel->order;
    const int64_t row = row_of_boxes(cut);
    const int64_t strips = integer_divide_up(row, pass->side);
    int64_t place[4];
    layout_position(worker->block,
                    cut->across ? (int64_t[]){strips, cut->chunks, pass->blocks, 1}
                                : (int64_t[]){cut->chunks, strips, 1, 1},
                    place);
    const int64_t box = place[!cut->across] * pass->side;
    const int64_t boxes = integer_min(pass->side, row - box);
    const int64_t chunk = place[cut->across];
    const int64_t first = chunk * pass->chunk;
    const int64_t count = integer_min(pass->chunk, cut->box_size - first);

    tree *const nodes = &worker->nodes;
    const tree_span terms = block_find_terms(worker, place[2] * row + box, boxes, first, count);
    if (pass->totals != NULL && order->scans) {
        const tree_span total = {pass->totals, chunk, 0};
        tree_climb(nodes, terms, count, chunk + 1 < cut->chunks ? &total : NULL);
    } else if (pass->totals != NULL && cut->across) {
        tree_total_columns(
            nodes, terms, count, boxes, tree_spare(nodes, boxes),
            (tree_span){pass->totals, (place[2] * cut->chunks + chunk) * row + box, 0});
    } else if (pass->totals != NULL) {
        tree_total_rows(nodes, terms, count, boxes, tree_spare(nodes, (count + 1) / 2),
                        (tree_span){pass->totals, box * cut->chunks + chunk, cut->chunks});
    }
    if (pass->ready != NULL && nodes->fault->site == 0) {
        block_finish_in_order(worker, first, count);
    }
}

/* Leaves the total of each box in the place of its first chunk's. */
static void total_chunks(block_worker *worker) {
    const block_pass *const pass = worker->pass;
    const sk_tiling *const cut = &pass->cut;
    if (!cut->across) {
        const tree_span all = {pass->totals, 0, cut->chunks};
        tree_total_rows(&worker->nodes, all, cut->chunks, cut->box_count, all, all);
        return;
    }
    for (int64_t box = 0; box < cut->box_count; box += cut->boxes[0]) {
        const tree_span row = {pass->totals, box * cut->chunks, cut->boxes[0]};
        tree_total_columns(&worker->nodes, row, cut->chunks, cut->boxes[0], row, row);
    }
}

/* ---- One thread ---- */

/* Points the worker into scratch, unless that is null, and gives the bytes that it takes. */
static size_t lay_out(const job *work, block_worker *worker, char **bases, char *scratch) {
    const launch *const call = work->pass.call;
    const sk_order *const order = call->kernel->order;
    const int64_t terms = integer_min(work->block_size, call->count);
    size_t used = call->has_chunked ? chunked_scratch_size(call, terms) : 0;
    worker->chunks = scratch;
    for (uint32_t index = 0; index < 2 * order->result_count; index++) {
        const bool is_tree = index >= order->result_count;
        bases[index] = scratch ? scratch + used : NULL;
        used +=
            in_lines((size_t)(is_tree ? tree_room(terms, 2) : terms) *
                     order_result_size(call->kernel, index - (is_tree ? order->result_count : 0)));
    }
    for (uint32_t index = 0; index < order->push_count; index++) {
        if (scratch != NULL) {
            block_start_sink(worker, index, scratch + used);
        }
        used += in_lines((size_t)(block_sink_room(&work->pass, index) + SK_SINK_SLACK) *
                         sk_type_size(call->kernel->params[order->pushes[index].param].type));
    }
    return used;
}

static void note_failure(block_pass *pass, int64_t block) {
    int_fast64_t earliest = atomic_load(&pass->failed);
    while (block < earliest && !atomic_compare_exchange_weak(&pass->failed, &earliest, block)) {
    }
}

/* Blocks before a failed one still run, so that the fault reported is the same on every run. */
static void run_blocks(job *work, block_worker *worker, int64_t task) {
    block_pass *const pass = &work->pass;
    const bool in_turn = work->pass.threads > 1 &&
                         (pass->ready != NULL || (pass->call->kernel->flags & SK_KERNEL_UNEVEN));
    const int64_t share = integer_divide_up(pass->blocks, work->pass.threads);
    const int64_t end = in_turn ? pass->blocks : integer_min(share * (task + 1), pass->blocks);
    for (int64_t next = share * task; worker->nodes.fault->site == 0; next++) {
        worker->block =
            in_turn ? atomic_fetch_add_explicit(&pass->ticket, 1, memory_order_relaxed) : next;
        if (worker->block >= end ||
            worker->block > atomic_load_explicit(&pass->failed, memory_order_relaxed)) {
            return;
        }
        run_block(worker);
    }
    work->outcomes[task].block = worker->block;
    note_failure(pass, worker->block);
}

/* The task after those of the threads totals the chunks. Each keeps its own fault. */
static bool run_task(void *state, int64_t task, int thread, sk_fault *unused) {
    (void)thread;
    (void)unused;
    job *const work = state;
    const sk_kernel *const kernel = work->pass.call->kernel;
    const uint32_t results = kernel->order->result_count;
    sk_array arrays[order_array(kernel, results, 0)];
    void *args[kernel->param_count + 1];
    char *bases[3 * results + 1];
    block_sink sinks[kernel->order->push_count + 1];
    block_worker worker;
    worker.call = *work->pass.call;
    tree_start(&worker.nodes, kernel, work->pass.target, &worker.call.frame, arrays, args);
    worker.call.arrays = arrays;
    worker.call.past_cache = false; /* the terms are among the arrays that it writes */
    worker.seen = 0;
    worker.pass = &work->pass;
    worker.sinks = sinks;
    worker.terms = bases;
    worker.found = bases + (size_t)2 * results;
    worker.nodes.scratch = bases + results;
    worker.nodes.fault = &work->outcomes[task].fault;
    char *const scratch = cache_scratch(lay_out(work, &worker, bases, NULL));
    if (scratch == NULL) {
        note_failure(&work->pass, NO_SCRATCH);
        return true;
    }
    lay_out(work, &worker, bases, scratch);
    if (task < work->pass.threads) {
        run_blocks(work, &worker, task);
    } else {
        total_chunks(&worker);
    }
    return true;
}

/* ---- One pass ---- */

static sk_status run_tasks(job *work) {
    block_pass *const pass = &work->pass;
    const launch *const call = pass->call;
    outcome outcomes[work->pass.threads + 1];
    for (int task = 0; task <= work->pass.threads; task++) {
        outcomes[task].block = pass->blocks;
        outcomes[task].fault.site = 0;
    }
    work->outcomes = outcomes;
    atomic_init(&pass->ticket, 0);
    atomic_init(&pass->failed, pass->blocks);
    team_run(call, work->pass.threads, work->pass.threads, run_task, work);
    if (pass->cut.chunks > 1 && pass->totals != NULL && !call->kernel->order->scans &&
        atomic_load(&pass->failed) == pass->blocks) {
        run_task(work, work->pass.threads, 0, NULL);
    }
    work->outcomes = NULL;
    const int64_t failed = atomic_load(&pass->failed);
    for (int task = 0; task <= work->pass.threads; task++) {
        if (outcomes[task].block == failed && outcomes[task].fault.site != 0) {
            const fault_context context = fault_context_of(call);
            return fault_report(&context, &outcomes[task].fault);
        }
    }
    return failed == NO_SCRATCH ? ERROR_SET(SK_ERROR_MEMORY, "out of memory for a thread's scratch")
                                : SK_OK;
}

static void write_result(const block_pass *pass, uint32_t result) {
    const launch *const call = pass->call;
    const uint32_t param = call->kernel->order->results[result].param;
    const size_t size = order_result_size(call->kernel, result);
    const sk_stream *const stream = call->operands[param].stream;
    if (stream == NULL) {
        layout_copy_element(call->frame.args[param], pass->totals[result], size);
        return;
    }
    sk_array totals = layout_packed(pass->totals[result], pass->cut.boxes, size);
    for (int dimension = pass->cut.across ? 1 : 0; dimension < 4; dimension++) {
        totals.stride[dimension] *= pass->cut.chunks;
    }
    layout_copy(&stream->layout, &totals, size);
    stream_wrote_on_host(stream);
}

/* The ledger has the counts, the totals of each result, and the flags. Gives its size. */
static size_t lay_out_ledger(block_pass *pass, char **totals, char *ledger) {
    const sk_kernel *const kernel = pass->call->kernel;
    size_t used = (size_t)pass->blocks * kernel->order->push_count * sizeof *pass->counts;
    pass->counts = (void *)ledger;
    for (uint32_t result = 0; result < kernel->order->result_count; result++) {
        totals[result] = ledger ? ledger + used : NULL;
        const size_t count = (size_t)(pass->cut.box_count * pass->cut.chunks);
        used += (count * order_result_size(kernel, result) + 7) & -(size_t)8;
    }
    const bool waits = (pass->runs_instances && kernel->order->push_count > 0) ||
                       (kernel->order->scans && !leaves_terms(pass->call));
    pass->ready = ledger && waits ? (void *)(ledger + used) : NULL;
    return used + (size_t)pass->blocks * sizeof *pass->ready;
}

static void add_counts(const block_pass *pass, int64_t *counts) {
    const uint32_t streams = pass->call->kernel->order->push_count;
    for (int64_t block = 0; pass->ready != NULL && streams > 0 && block < pass->blocks; block++) {
        for (uint32_t index = 0; index < streams; index++) {
            counts[index] += pass->counts[block * streams + index];
        }
    }
}

/* Makes the results that have the shape of number `model`; with none such, only the terms. */
static sk_status run_pass(job work, uint32_t model, int64_t *counts) {
    block_pass *const pass = &work.pass;
    const sk_order *const order = pass->call->kernel->order;
    cut_into_blocks(&work, order_result_extent(pass->call, model));
    pass->threads = (int)integer_min(pass->threads, pass->blocks);
    char *totals[order->result_count + 1];
    _Alignas(CACHE_LINE) char small[SMALL_LEDGER];
    memory_block large = {0};
    const size_t size = lay_out_ledger(pass, totals, NULL);
    ERROR_TRY(size > sizeof small ? memory_allocate_zeroed(&large, size, 1) : SK_OK);
    lay_out_ledger(pass, totals, large.data ? large.data : memset(small, 0, size));
    pass->totals = model < order->result_count ? totals : NULL;
    const sk_status status = run_tasks(&work);
    add_counts(pass, counts);
    for (uint32_t result = model; status == SK_OK && result < order->result_count; result++) {
        if (!order->scans && order_same_shape(pass->call, result, model)) {
            write_result(pass, result);
        }
    }
    if (large.data != NULL) {
        memory_release(&large);
    }
    return status;
}

/* ---- The launch ---- */

static bool find_terms_in_inputs(const launch *call, char **terms) {
    const sk_order *const order = call->kernel->order;
    for (uint32_t result = 0; order->only_reads && result < order->result_count; result++) {
        const uint32_t source = order->results[result].source;
        const bool is_grid = call->operands[source].chunked && layout_count(call->regions) == 1;
        if (!is_grid && !block_is_packed(call, source)) {
            return false;
        }
        terms[result] = is_grid ? NULL : call->arrays[source].data;
    }
    return order->only_reads;
}

/* The terms are copied even where an input has them, since a result may lie over that input. */
static sk_status run_shape_by_shape(job work, char **terms, int64_t *counts) {
    const launch *const call = work.pass.call;
    const uint32_t results = call->kernel->order->result_count;
    size_t starts[results + 1];
    starts[0] = 0;
    for (uint32_t result = 0; result < results; result++) {
        starts[result + 1] = starts[result] + order_result_size(call->kernel, result);
    }
    const size_t count = in_lines((size_t)call->count);
    memory_block stored;
    ERROR_TRY(memory_allocate(&stored, count, starts[results]));
    for (uint32_t result = 0; result < results; result++) {
        terms[result] = (char *)stored.data + starts[result] * count;
    }
    work.pass.terms = terms;
    work.pass.runs_instances = true;
    sk_status status = run_pass(work, results, counts);
    work.pass.runs_instances = false;
    for (uint32_t result = 0; status == SK_OK && result < results; result++) {
        status = order_is_first_of_shape(call, result) ? run_pass(work, result, counts) : SK_OK;
    }
    memory_release(&stored);
    return status;
}

sk_status ordered_run(const launch *call, sk_target_id target, int64_t work, int threads) {
    const sk_order *const order = call->kernel->order;
    char *terms[order->result_count + 1];
    int64_t counts[order->push_count + 1];
    memset(counts, 0, sizeof counts);
    const bool is_direct = !leaves_terms(call) && find_terms_in_inputs(call, terms);
    job whole = {.pass = {.call = call,
                          .target = target,
                          .runs_instances = !is_direct,
                          .streaming = call->past_cache,
                          .terms = is_direct ? terms : NULL,
                          .threads = threads},
                 .block_size = choose_block_size(call, work, is_direct)};
    if (leaves_terms(call)) {
        whole.pass.terms = call->part->terms;
        ERROR_TRY(run_pass(whole, order->result_count, counts));
    } else {
        ERROR_TRY(order_takes_one_pass(call) ? run_pass(whole, 0, counts)
                                             : run_shape_by_shape(whole, terms, counts));
    }
    return order_give_counts(call, counts);
}
