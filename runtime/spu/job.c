/* Turns a call of a variant into a job for an SPE. */
#include "core/fault.h"
#include "core/fold.h"
#include "core/integer.h"
#include "spu/pool.h"

#include <streamrt/order.h>
#include <streamrt/spu/job.h>
#include <string.h>

_Static_assert(sizeof(sk_spu_job) % SK_SPU_QUADWORD == 0, "a job is moved in whole quadwords");

/* Where a kernel has very many folds, chunks share leaves. */
#define MOST_CELLS 256

static uint16_t count_leaves(const sk_spu_entry *entry) {
    return entry->fold_count == 0
               ? 0
               : (uint16_t)integer_clamp(MOST_CELLS / entry->fold_count, 1, SPU_LEAVES_PER_JOB);
}

static uint32_t values_start(const sk_spu_entry *entry) {
    return sk_spu_round_up(sk_spu_reply_size(entry->fold_count * count_leaves(entry)) +
                               entry->param_count * (uint32_t)sizeof(sk_spu_operand),
                           SK_SPU_QUADWORD);
}

static uint32_t job_size(const sk_spu_entry *entry) {
    uint32_t size = values_start(entry);
    for (uint32_t param = 0; param < entry->param_count; param++) {
        size += sk_spu_round_up(entry->value_sizes[param], SK_SPU_QUADWORD);
    }
    return size;
}

static void write_operands(sk_spu_job *job, const sk_spu_entry *entry, const sk_frame *frame) {
    uint32_t place = values_start(entry);
    for (uint32_t param = 0; param < entry->param_count; param++) {
        sk_spu_operand *const operand = &sk_spu_operands(job)[param];
        const uint32_t size = entry->value_sizes[param];
        if (size > 0) {
            *operand = (sk_spu_operand){.address = place};
            memcpy((char *)job + place, frame->args[param], size);
            place += sk_spu_round_up(size, SK_SPU_QUADWORD);
        } else {
            operand->address = (uintptr_t)frame->arrays[param].data;
            memcpy(operand->extent, frame->arrays[param].extent, sizeof operand->extent);
            memcpy(operand->stride, frame->arrays[param].stride, sizeof operand->stride);
        }
    }
}

/* The first goes on from the partial results. */
static void start_leaves(sk_spu_job *job, const sk_spu_entry *entry, const sk_cell *partials) {
    for (uint32_t leaf = 0; leaf < job->leaf_count; leaf++) {
        fold_tree own = {
            .folds = entry->folds, .width = entry->fold_count, .stack = sk_spu_leaf(job, leaf)};
        sk_cell *const cells = fold_tree_open(&own);
        memcpy(cells, partials, leaf == 0 ? entry->fold_count * sizeof *cells : 0);
    }
}

static void join_leaves(sk_spu_job *job, const sk_spu_entry *entry, sk_cell *partials) {
    const size_t size = entry->fold_count * sizeof *partials;
    sk_cell stack[FOLD_TREE_DEPTH * entry->fold_count];
    fold_tree tree = {.folds = entry->folds, .width = entry->fold_count, .stack = stack};
    for (uint32_t leaf = 0; leaf < job->leaf_count; leaf++) {
        memcpy(fold_tree_open(&tree), sk_spu_leaf(job, leaf), size);
        fold_tree_close(&tree);
    }
    memcpy(partials, fold_tree_finish(&tree), size);
}

typedef struct errand {
    spu_order order;
    const sk_frame *frame;
} errand;

static void serve(const spu_order *order, uint32_t request) {
    const sk_frame *const frame = ((const errand *)order)->frame;
    const uint32_t number = request >> 16;
    if (number >= SK_SPU_SINK) {
        sk_drain(frame->arrays[number - SK_SPU_SINK].data);
        return;
    }
    sk_queue *const queue = &frame->queues[number];
    queue->count = request & UINT16_MAX;
    queue->drain(queue);
}

/* The compiler refuses a kernel whose job would not fit a local store, so it fits the stack. */
void sk_spu_run(const sk_spu_entry *entry, uint32_t variant, const sk_frame *frame,
                const sk_box *box, sk_cell *partials, sk_fault *fault) {
    const uint32_t size = job_size(entry);
    _Alignas(SK_SPU_LINE) char bytes[size];
    sk_spu_job *const job = (sk_spu_job *)bytes;
    *job = (sk_spu_job){.fingerprint = entry->program->fingerprint,
                        .kernel = entry->kernel,
                        .variant = variant,
                        .param_count = entry->param_count,
                        .fold_count = (uint16_t)entry->fold_count,
                        .leaf_count = count_leaves(entry),
                        .queues = entry->queue_count > 0 ? (uintptr_t)frame->queues : 0,
                        .queue_size = sizeof(sk_queue),
                        .box = *box};
    memcpy(job->extent, frame->extent, sizeof job->extent);
    start_leaves(job, entry, partials);
    write_operands(job, entry, frame);

    const errand own = {{entry->program, job, size, serve}, frame};
    const char *const failure = spu_run_job(&own.order);
    if (fault->site == 0 && (failure != NULL || job->fault.site != 0)) {
        *fault = failure ? fault_of_target(failure) : job->fault;
    }
    if (entry->fold_count > 0) {
        join_leaves(job, entry, partials);
    }
}
