/* Where the updates of each queue go.
 *
 * An array that is small beside the number of updates has private copies, which are merged into it
 * at the end. Threads share any other by atomic instructions, or leave it to one of them where that
 * is quicker. */
#include "cpu/scatter.h"

#include "core/error.h"
#include "core/integer.h"
#include "core/layout.h"
#include "cpu/cache.h"
#include "cpu/census.h"
#include "cpu/drain.h"
#include "cpu/task.h"
#include "cpu/team.h"

#include <omp.h>

/* A thread's copies should stay in its first cache. */
#define CLOSE_BYTES 32768
/* The updates for each scalar of a further copy from which clearing and merging it pays. */
#define UPDATES_PER_COPIED_SCALAR 16
/* In vector operations: */
#define PLAIN_UPDATE 3
#define ATOMIC_UPDATE 40
#define MISSED_LINE 50
#define COPIED_SCALAR 1
#define FEWEST_IN_CENSUS 2048 /* updates for each thread */
#define LARGEST_WITHOUT_PREFETCH (1 << 20)
#define MOST_UPDATES 1e15F
#define BYTES_PER_MERGE_TASK 65536

typedef struct sink {
    const drain_loops *loops;
    char *array;
    int64_t scalar_size;
    int64_t bytes;  /* of the array, if it were packed */
    int copy_count; /* for each seat; 0 where all update the array itself */
    bool keeps_order;
    bool is_apart;  /* no two instances update the same element */
    bool by_census; /* each seat's one copy is a census */
    int64_t copy_size;
    memory_block copies;
} sink;

/* A task takes a seat for as long as it runs, and with it one set of copies. */
typedef struct seat {
    _Alignas(CACHE_LINE) atomic_bool taken;
    bool used;
} seat;

typedef struct scatter_state {
    sink *sinks;
    uint32_t sink_count;
    seat *seats;
    int seat_count;
    bool has_avx512;
    bool writes_apart;
} scatter_state;

static census *census_of(const sink *own, int seat_number) {
    return (census *)own->copies.data + seat_number;
}

/* The first seat's first copy is the array. */
static char *copy_of(const sink *own, int seat_number, int copy) {
    const int number = seat_number * own->copy_count + copy;
    return own->copy_count == 0 || number == 0
               ? own->array
               : (char *)own->copies.data + (number - 1) * own->copy_size;
}

/* ---- Tasks ---- */

static void clear_copies(const sink *own, int seat_number) {
    if (own->by_census) {
        census_start(census_of(own, seat_number), own->bytes / own->scalar_size);
        return;
    }
    for (int copy = seat_number == 0; copy < own->copy_count; copy++) {
        own->loops->clear(copy_of(own, seat_number, copy), own->bytes / own->scalar_size);
    }
}

static int take_seat(const scatter_state *state) {
    int number = state->seat_count > 1 ? omp_get_thread_num() % state->seat_count : 0;
    while (state->seat_count > 1 && atomic_exchange(&state->seats[number].taken, true)) {
        number = (number + 1) % state->seat_count;
    }
    for (uint32_t index = 0; !state->seats[number].used && index < state->sink_count; index++) {
        clear_copies(&state->sinks[index], number);
    }
    state->seats[number].used = true;
    return number;
}

static void open_queue(const launch *call, const sink *own, int seat_number, sk_queue *queue,
                       drain_target *target) {
    queue->count = 0;
    queue->direct = NULL;
    if (own->by_census) {
        census_attach(census_of(own, seat_number), queue);
        return;
    }
    const int last = own->copy_count > 0 ? own->copy_count - 1 : 0;
    for (int copy = 0; copy < DRAIN_MOST_COPIES; copy++) {
        target->copies[copy] = copy_of(own, seat_number, copy & last);
    }
    target->keeps_order = own->keeps_order;
    const bool is_shared = own->copy_count == 0 && !own->is_apart && call->scatters->seat_count > 1;
    target->is_far = own->bytes > LARGEST_WITHOUT_PREFETCH;
    queue->drain = is_shared ? own->loops->atomic : own->loops->plain;
    queue->state = target;
    queue->direct = is_shared || own->keeps_order ? NULL : target->copies[0];
}

bool scatter_run_task(const launch *call, const sk_code *code, const sk_box *box, sk_cell *partials,
                      sk_fault *fault) {
    const scatter_state *const state = call->scatters;
    const int seat_number = take_seat(state);
    sk_queue queues[state->sink_count];
    drain_target targets[state->sink_count];
    for (uint32_t index = 0; index < state->sink_count; index++) {
        open_queue(call, &state->sinks[index], seat_number, &queues[index], &targets[index]);
    }
    launch own = *call;
    own.frame.queues = queues;
    own.scatters = NULL;
    const bool succeeded = task_run(&own, code, box, partials, fault);
    for (uint32_t index = 0; index < state->sink_count; index++) {
        queues[index].drain(&queues[index]);
    }
    atomic_store_explicit(&state->seats[seat_number].taken, false, memory_order_release);
    return succeeded;
}

/* ---- Merging ---- */

typedef struct merger {
    const scatter_state *state;
    const sink *own;
} merger;

static bool merge_stretch(void *data, int64_t task, int thread, sk_fault *fault) {
    (void)thread, (void)fault;
    const merger *const job = data;
    const sink *const own = job->own;
    const int64_t start = task * BYTES_PER_MERGE_TASK;
    const int64_t count = integer_min(own->bytes - start, BYTES_PER_MERGE_TASK) / own->scalar_size;
    for (int number = 0; number < job->state->seat_count; number++) {
        for (int copy = number == 0; job->state->seats[number].used && copy < own->copy_count;
             copy++) {
            own->loops->merge(own->array + start, copy_of(own, number, copy) + start, count);
        }
    }
    return true;
}

static void merge(const launch *call, const scatter_state *state, const sink *own) {
    for (int number = 0; own->by_census && number < state->seat_count; number++) {
        if (state->seats[number].used) {
            census_finish(census_of(own, number), own->array, own->scalar_size);
        }
    }
    if (own->copy_count > 0 && !own->by_census) {
        team_run(call, state->seat_count, integer_divide_up(own->bytes, BYTES_PER_MERGE_TASK),
                 merge_stretch, &(merger){state, own});
    }
}

/* ---- Planning ---- */

/* A store of a whole element is indivisible only within a cache line. Stores that the kernel's
 * `apart` speaks for get past the first test only where it holds. */
static bool could_tear(const launch *call) {
    if (call->kernel->flags & SK_KERNEL_MAY_TEAR && !launch_writes_apart(call)) {
        return true;
    }
    for (uint32_t index = 0; index < call->kernel->scatter_count; index++) {
        const sk_scatter *const scatter = &call->kernel->scatters[index];
        const sk_array *const array = &call->arrays[scatter->param];
        const size_t size = sk_type_size(call->kernel->params[scatter->param].type);
        const uintptr_t bits = (uintptr_t)array->data |
                               (uintptr_t)(array->stride[1] | array->stride[2] | array->stride[3]);
        if (scatter->stores && !scatter->apart && (bits & ((size & -size) - 1)) != 0) {
            return true;
        }
    }
    return false;
}

static const sk_scatter *scatter_of(const sk_kernel *kernel, const sk_update *update) {
    const sk_scatter *scatter = kernel->scatters;
    while (scatter->param != update->param) {
        scatter++;
    }
    return scatter;
}

static int count_copies(const sink *own, int64_t updates, int threads) {
    const int64_t scalars = own->bytes / own->scalar_size;
    const int64_t each = updates / threads;
    int count = 1;
    while (count < DRAIN_MOST_COPIES && 2 * count * own->bytes <= CLOSE_BYTES &&
           each >= 2 * count * (scalars + CACHE_LINE) * UPDATES_PER_COPIED_SCALAR) {
        count *= 2;
    }
    const bool pays = threads > 1 && each * PLAIN_UPDATE >= scalars * COPIED_SCALAR &&
                      (threads - 1) * own->bytes <= cache_last_size();
    return count > 1 || pays ? count : 0;
}

static void plan_sink(const launch *call, const scatter_state *state, uint32_t index,
                      int64_t updates) {
    const sk_update *const update = &call->kernel->updates[index];
    sink *const own = &state->sinks[index];
    own->loops = drain_loops_for(update);
    own->scalar_size = (int64_t)sk_type_size(update->type);
    own->bytes = layout_count(call->arrays[update->param].extent) *
                 (int64_t)sk_type_size(call->kernel->params[update->param].type);
    own->copies.data = NULL;
    own->copy_count = 0;
    own->is_apart = state->writes_apart && scatter_of(call->kernel, update)->apart;
    own->keeps_order = call->kernel->module->math == SK_MATH_STRICT &&
                       (update->type == SK_FLOAT || update->type == SK_DOUBLE);
    own->by_census = update->counts && !own->is_apart && state->has_avx512 &&
                     updates >= (int64_t)FEWEST_IN_CENSUS * state->seat_count &&
                     census_can_take(own->bytes / own->scalar_size);
    if (own->by_census) {
        own->copy_count = 1;
    } else if (updates >= SK_QUEUE_LENGTH && !own->keeps_order && !own->is_apart) {
        own->copy_count = count_copies(own, updates, state->seat_count);
    }
}

/* It leaves one seat where atomics would cost more than the threads gain. */
static void plan_sinks(const launch *call, scatter_state *state, int64_t work, int64_t updates) {
    const int64_t each = integer_divide(updates, state->sink_count);
    int64_t alone = work;
    int64_t shared = work;
    for (uint32_t index = 0; index < state->sink_count; index++) {
        plan_sink(call, state, index, each);
        const sink *const own = &state->sinks[index];
        const int64_t misses = own->bytes > cache_last_size() ? each * MISSED_LINE : 0;
        alone += misses;
        shared += misses;
        shared +=
            own->copy_count == 0 && !own->is_apart ? each * (ATOMIC_UPDATE - PLAIN_UPDATE) : 0;
    }
    if (state->seat_count > 1 && shared / state->seat_count >= alone) {
        state->seat_count = 1;
        plan_sinks(call, state, work, updates);
    }
}

/* Copies have the array's strides, and offsets have 32 bits. */
static sk_status place_sink(launch *call, uint32_t index, sink *own, int threads) {
    const uint32_t param = call->kernel->updates[index].param;
    const launch_operand *const operand = &call->operands[param];
    const overlap_span span = operand->stream->span;
    if (!operand->staged && !operand->stream->packed &&
        (own->copy_count > 0 || (int64_t)(span.end - span.start) > UINT32_MAX * own->scalar_size)) {
        ERROR_TRY(launch_stage(call, param));
    }
    if (own->by_census) {
        return memory_allocate(&own->copies, (size_t)threads, sizeof(census));
    }
    /* An odd number of lines keeps the same scalar of each copy in a set of its own. */
    own->copy_size = (integer_divide_up(own->bytes, CACHE_LINE) | 1) * CACHE_LINE;
    return own->copy_count == 0
               ? SK_OK
               : memory_allocate(&own->copies, (size_t)(threads * own->copy_count - 1),
                                 (size_t)own->copy_size);
}

static sk_status run_with_sinks(launch *call, const sk_code *code, int64_t work,
                                scatter_runner runner, scatter_state *state) {
    for (uint32_t index = 0; index < state->sink_count; index++) {
        ERROR_TRY(place_sink(call, index, &state->sinks[index], state->seat_count));
    }
    for (uint32_t index = 0; index < state->sink_count; index++) {
        state->sinks[index].array = call->arrays[call->kernel->updates[index].param].data;
    }
    call->scatters = state;
    const sk_status status = runner.run(call, code, work);
    call->scatters = NULL;
    for (uint32_t index = 0; index < state->sink_count && status == SK_OK; index++) {
        merge(call, state, &state->sinks[index]);
    }
    return status;
}

static sk_status run_updates(launch *call, const sk_code *code, int64_t work,
                             scatter_runner runner) {
    const float estimate = (float)call->count * call->kernel->updates_each(&call->frame);
    const int64_t updates = (int64_t)(estimate < MOST_UPDATES ? estimate : MOST_UPDATES);
    work += updates * PLAIN_UPDATE;
    sink sinks[call->kernel->update_count];
    const int threads = runner.count_threads(call, work);
    seat seats[threads];
    for (int number = 0; number < threads; number++) {
        atomic_init(&seats[number].taken, false);
        seats[number].used = false;
    }
    scatter_state state = {sinks,
                           call->kernel->update_count,
                           seats,
                           threads,
                           code == &call->kernel->code[SK_TARGET_AVX512],
                           launch_writes_apart(call)};
    plan_sinks(call, &state, work, updates);
    call->one_thread = state.seat_count == 1;
    const sk_status status = run_with_sinks(call, code, work, runner, &state);
    for (uint32_t index = 0; index < state.sink_count; index++) {
        if (sinks[index].copies.data != NULL) {
            memory_release(&sinks[index].copies);
        }
    }
    return status;
}

sk_status scatter_run(launch *call, const sk_code *code, int64_t work, scatter_runner runner) {
    const sk_kernel *const kernel = call->kernel;
    call->one_thread = (kernel->flags & SK_KERNEL_IN_ORDER) != 0 || could_tear(call);
    const sk_status status = kernel->update_count > 0 ? run_updates(call, code, work, runner)
                                                      : runner.run(call, code, work);
    for (uint32_t index = 0; index < kernel->scatter_count; index++) {
        launch_deliver(call, kernel->scatters[index].param, status == SK_OK);
    }
    return status;
}
