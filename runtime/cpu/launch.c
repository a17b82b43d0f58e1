/* Puts a launch's arrays in host memory, cuts its domain into tasks, and shares them among
 * OpenMP's threads. */
#include "cpu/launch.h"

#include "core/domain.h"
#include "core/error.h"
#include "core/fault.h"
#include "core/fold.h"
#include "core/integer.h"
#include "core/layout.h"
#include "core/order.h"
#include "core/process.h"
#include "cpu/boxes.h"
#include "cpu/cache.h"
#include "cpu/chunked.h"
#include "cpu/features.h"
#include "cpu/ordered.h"
#include "cpu/routine.h"
#include "cpu/scatter.h"
#include "cpu/task.h"
#include "cpu/team.h"
#include "spu/pool.h"

#include <omp.h>

/* Work is counted in vector operations, of which a core does a few in a nanosecond. */
#define WORK_PER_THREAD 12288
#define WORK_PER_TASK 32768
#define WORK_PER_JOB 262144 /* of an SPE, which needs several chunks to hide its transfers */
#define WORK_PER_UNEVEN_TASK 4096
#define MOST_WORK 1e15F
#define DEFAULT_COST 8.0F

/* Several tasks a thread even out a cut that the tiles and the shape make ragged. */
#define TASKS_PER_THREAD 8
#define UNEVEN_TASKS_PER_THREAD 64
#define FEW_FOLD_TASKS 8
#define MOST_FOLD_TASKS 1024

/* The border of a task this large still finds its rows in the cache. */
#define CACHED_INSTANCES 65536

/* How one dimension of a region is cut into pieces of whole tiles. */
typedef struct axis_cut {
    int64_t region;
    int64_t tile;
    int64_t tiles;
    int64_t pieces;
} axis_cut;

typedef struct schedule {
    const launch *call;
    const sk_code *code;
    axis_cut axes[4];
    int64_t tasks[4]; /* along each dimension of the whole domain */
    sk_cell *partials;
    char *chunks; /* scratch for chunked arrays, of `chunks_size` bytes for each thread */
    size_t chunks_size;
} schedule;

/* ---- Arrays ---- */

static bool runs_backwards(const sk_array *array) {
    return (array->stride[1] | array->stride[2] | array->stride[3]) < 0;
}

bool cpu_takes_in_place(const sk_stream *stream) {
    return stream->count > 0 && !stream->is_indirect && !stream_is_anchored(stream) &&
           stream->layout.stride[0] == (int64_t)stream->way.size &&
           !runs_backwards(&stream->layout);
}

static bool needs_staging(const launch *call, uint32_t param) {
    const launch_operand *const operand = &call->operands[param];
    const sk_stream *const stream = operand->stream;
    if (operand->aliased || operand->resized || stream->count == 0) {
        return true;
    }
    if (stream->packed) {
        return false;
    }
    return stream->layout.stride[0] != (int64_t)sk_type_size(stream->type) ||
           (launch_role_is_array(call->kernel->params[param].role) ? runs_backwards(&stream->layout)
                                                                   : domain_needs_packing(call));
}

static sk_status place_array(launch *call, uint32_t param) {
    const sk_role role = call->kernel->params[param].role;
    const sk_stream *const stream = call->operands[param].stream;
    if (stream == NULL || launch_role_is_result(role)) {
        return SK_OK;
    }
    if (role == SK_ROLE_OUT && stream->storage != NULL && !stream->is_whole) {
        ERROR_TRY(stream_read_on_host(stream)); /* for the elements around the view */
    }
    if (role != SK_ROLE_VOUT && needs_staging(call, param)) {
        return launch_stage(call, param);
    }
    return role == SK_ROLE_OUT || stream->storage == NULL ? SK_OK : stream_read_on_host(stream);
}

static void deliver_outputs(const launch *call, bool succeeded) {
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        const sk_role role = call->kernel->params[param].role;
        if (launch_role_is_output(role) || role == SK_ROLE_VOUT) {
            launch_deliver(call, param, succeeded);
        }
    }
}

/* ---- Planning ---- */

int64_t cpu_estimate_work(const launch *call, sk_target_id target) {
    const float cost = (call->kernel->cost ? call->kernel->cost(&call->frame) : DEFAULT_COST) +
                       (call->kernel->order ? call->kernel->order->cost : 0);
    const int64_t lanes = cpu_lanes(target);
    const float work = (float)call->count * cost / (float)integer_min(lanes, call->extent[0]);
    return work < MOST_WORK ? (work > 0 ? (int64_t)work : 0) : (int64_t)MOST_WORK;
}

static int count_threads(const launch *call, int64_t work) {
    /* One thread keeps the lines of a printing kernel in the same order on every run. */
    if (call->one_thread || process_lost_threads() || (call->kernel->flags & SK_KERNEL_PRINTS)) {
        return 1;
    }
    return (int)integer_clamp(work / WORK_PER_THREAD, 1,
                              call->spes ? call->spes : omp_get_max_threads());
}

/* The tasks of a fold are subtrees of its sum, so their number must ignore the threads. */
static int64_t count_region_tasks(const launch *call, int64_t work, int threads) {
    const int64_t worth = work / (call->spes ? WORK_PER_JOB : WORK_PER_TASK);
    if (launch_cell_count(call->kernel) > 0) {
        const int64_t small = integer_min(work / WORK_PER_THREAD, FEW_FOLD_TASKS);
        const int64_t tasks = integer_clamp(worth, small, MOST_FOLD_TASKS);
        return integer_power_of_two_down(integer_max(tasks / layout_count(call->regions), 1));
    }
    const int64_t for_balance =
        call->kernel->flags & SK_KERNEL_UNEVEN
            ? integer_clamp(work / WORK_PER_UNEVEN_TASK / threads, 1, UNEVEN_TASKS_PER_THREAD)
            : integer_clamp(worth / threads, 1, TASKS_PER_THREAD);
    const int64_t for_cache =
        call->extent[1] > 1 || call->has_chunked ? call->count / CACHED_INSTANCES / threads : 1;
    return threads * integer_max(for_balance, for_cache);
}

/* Cuts the slowest dimensions first, so that rows stay long. Where each task packs what its rows
 * share, rows are cut last, and only as far as the threads need. */
static void cut_domain(schedule *plan, int64_t wanted, int threads) {
    const launch *const call = plan->call;
    const sk_variant *const best = plan->code->variants;
    const bool tall = best->scratch > 0 && call->extent[1] >= best->least_rows;
    int64_t tasks = 1;
    for (int turn = 3; turn >= 0; turn--) {
        const int dimension = tall && turn < 2 ? 1 - turn : turn;
        if (tall && dimension == 1) {
            wanted = tasks % threads == 0 || tasks >= (int64_t)TASKS_PER_THREAD / 2 * threads
                         ? 1
                         : integer_min(threads, call->extent[1] / best->least_rows);
        }
        axis_cut *const axis = &plan->axes[dimension];
        const int64_t regions = launch_cell_count(call->kernel) > 0 ? call->regions[dimension] : 1;
        axis->region = call->extent[dimension] / regions;
        axis->tile = dimension < 2 ? plan->code->variants[0].tile[dimension] : 1;
        axis->tiles = integer_divide_up(axis->region, axis->tile);
        /* A last tile that overlaps needs the one before it in its own task. */
        const bool pairs = dimension == 0 && best->overlaps_from &&
                           axis->tiles >= 2 * (int64_t)threads &&
                           axis->region % axis->tile >= best->overlaps_from;
        axis->pieces = integer_min(wanted, pairs ? axis->tiles / 2 : axis->tiles);
        plan->tasks[dimension] = axis->pieces * regions;
        wanted = integer_divide_up(wanted, axis->pieces);
        tasks *= axis->pieces;
    }
}

/* Where a piece of a region starts. The longer pieces are spread evenly among the shorter. */
static int64_t piece_start(const axis_cut *axis, int64_t piece) {
    const int64_t tiles =
        axis->tiles / axis->pieces * piece + axis->tiles % axis->pieces * piece / axis->pieces;
    return integer_min(tiles * axis->tile, axis->region);
}

static sk_box task_box(const schedule *plan, int64_t task) {
    int64_t position[4];
    layout_position(task, plan->tasks, position);
    sk_box box = domain_whole(plan->call);
    for (int dimension = 0; dimension < 4; dimension++) {
        const axis_cut *const axis = &plan->axes[dimension];
        if (plan->tasks[dimension] > 1) {
            const int64_t region = integer_divide(position[dimension], axis->pieces);
            const int64_t origin = region * axis->region;
            const int64_t piece = position[dimension] - region * axis->pieces;
            box.lo[dimension] = origin + piece_start(axis, piece);
            box.hi[dimension] = origin + piece_start(axis, piece + 1);
        }
    }
    return box;
}

/* ---- Running ---- */

static bool run_task(void *state, int64_t task, int thread, sk_fault *fault) {
    const schedule *const plan = state;
    const sk_box box = task_box(plan, task);
    sk_cell *const partials =
        plan->partials ? plan->partials + task * launch_cell_count(plan->call->kernel) : NULL;
    return plan->chunks ? chunked_run_task(plan->call, plan->code, &box, partials, fault,
                                           plan->chunks + (size_t)thread * plan->chunks_size)
                        : task_run(plan->call, plan->code, &box, partials, fault);
}

/* Delivers the outputs, or reports the fault. */
static sk_status end_run(const launch *call, const sk_fault *fault) {
    deliver_outputs(call, fault->site == 0);
    if (fault->site == 0) {
        return SK_OK;
    }
    const fault_context context = fault_context_of(call);
    return fault_report(&context, fault);
}

/* Also writes the results. `tasks` gives the extents of `partials`. */
static sk_status conclude(const launch *call, const sk_fault *fault, sk_cell *partials,
                          const int64_t tasks[4]) {
    ERROR_TRY(end_run(call, fault));
    if (call->kernel->fold_count > 0) {
        fold_write_results(call, partials, tasks);
    }
    return SK_OK;
}

static sk_status make_room_for_chunks(schedule *plan, int threads, memory_block *block) {
    int64_t largest_task = 1;
    for (const axis_cut *axis = plan->axes; axis < plan->axes + 4; axis++) {
        largest_task *=
            integer_min(integer_divide_up(axis->tiles, axis->pieces) * axis->tile, axis->region);
    }
    plan->chunks_size = chunked_scratch_size(plan->call, largest_task);
    ERROR_TRY(memory_allocate(block, (size_t)threads, plan->chunks_size));
    plan->chunks = block->data;
    return SK_OK;
}

static sk_status run_as_tasks(const launch *call, const sk_code *code, int64_t work) {
    const int threads = count_threads(call, work);
    const uint32_t width = launch_cell_count(call->kernel);
    schedule plan = {.call = call, .code = code};
    cut_domain(&plan, count_region_tasks(call, work, threads), threads);
    memory_block partials = {0};
    memory_block chunks = {0};
    if (width > 0) {
        ERROR_TRY(
            memory_allocate(&partials, (size_t)layout_count(plan.tasks), width * sizeof(sk_cell)));
        plan.partials = partials.data;
    }
    sk_status status = call->has_chunked ? make_room_for_chunks(&plan, threads, &chunks) : SK_OK;
    if (status == SK_OK) {
        const sk_fault fault = team_run(call, threads, layout_count(plan.tasks), run_task, &plan);
        status = conclude(call, &fault, plan.partials, plan.tasks);
    }
    memory_release(&partials);
    memory_release(&chunks);
    return status;
}

static sk_status run_as_one_task(launch *call, const sk_code *code) {
    const sk_box box = domain_whole(call);
    sk_cell partials[launch_cell_count(call->kernel) + 1];
    sk_fault fault;
    const sk_target_id target = (sk_target_id)(code - call->kernel->code);
    if (call->may_become != NULL && routine_begin(call->may_become, call, target)) {
        call->notes = call->may_become;
    }
    const bool succeeded = task_run(call, code, &box, partials, &fault);
    if (call->notes != NULL) {
        routine_end(call->notes, succeeded);
    }
    return conclude(call, &fault, partials, call->regions);
}

static sk_status run_by_boxes(launch *call, sk_target_id target) {
    sk_fault fault;
    domain_find_interior(call);
    ERROR_TRY(
        boxes_run(call, target, count_threads(call, cpu_estimate_work(call, target)), &fault));
    return end_run(call, &fault);
}

static sk_status run_in_order(launch *call, sk_target_id target, int64_t work) {
    sk_status status = SK_OK;
    if (work >= 2 * WORK_PER_THREAD || call->part != NULL ||
        !ordered_run_small(call, target, &status)) {
        status = ordered_run(call, target, work, count_threads(call, work));
    }
    deliver_outputs(call, status == SK_OK);
    return status;
}

static sk_status run_code(launch *call, const sk_code *code, int64_t work) {
    call->past_cache = work >= 2 * WORK_PER_THREAD && cache_is_exceeded(call);
    if (call->kernel->order != NULL) {
        return run_in_order(call, (sk_target_id)(code - call->kernel->code), work);
    }
    return work < 2 * WORK_PER_THREAD && layout_count(call->regions) == 1 && !call->has_chunked
               ? run_as_one_task(call, code)
               : run_as_tasks(call, code, work);
}

static bool has_use_for_interior(const launch *call, const sk_code *code) {
    for (uint32_t index = 0; index + 1 < code->variant_count; index++) {
        const sk_variant *const variant = &code->variants[index];
        if (variant->interior && (variant->accepts == NULL || call->extent[1] > 1) &&
            (variant->leftover ? variant->leftover : variant->tile[0]) <= call->extent[0] &&
            variant->tile[1] <= call->extent[1]) {
            return true;
        }
    }
    return false;
}

sk_status cpu_launch(launch *call, sk_target_id target) {
    const sk_code *const code = &call->kernel->code[target];
    call->spes = target == SK_TARGET_SPU ? spu_count(NULL) : 0;
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        ERROR_TRY(place_array(call, param));
    }
    domain_merge(call);
    if (boxes_suit(call, target)) {
        return run_by_boxes(call, target);
    }
    if (has_use_for_interior(call, code)) {
        domain_find_interior(call);
    } else {
        call->interior = (sk_box){{0}, {0}};
    }
    const int64_t work = cpu_estimate_work(call, target);
    return call->kernel->scatter_count > 0
               ? scatter_run(call, code, work, (scatter_runner){count_threads, run_code})
               : run_code(call, code, work);
}
