/* A scan across ranks. Each rank totals its terms in blocks that are whole subtrees, learns the
 * largest subtrees of the ranks before it, and gives each block what precedes it. So the bits are
 * those of one process. */
#include "spread/job.h"

#include "core/error.h"
#include "core/process.h"
#include "cpu/team.h"
#include "spread/nodes.h"

#include <omp.h>
#include <stdlib.h>

#define BLOCK 16384

typedef struct scan {
    const spread_job *job;
    const sk_kernel *kernel;
    span terms;
    char **outputs;
    int threads;
    climber **climbers;
    int64_t block_count;
    int64_t *starts; /* of each block, and the end */
    node_arrays totals;
    node_arrays carries;
    node_arrays published; /* the nodes of each rank */
    node_stack before;
    node_stack carry;
} scan;

static span terms_of(const spread_job *job, int rank) {
    const span rows = holding_of(job->cut, rank);
    return (span){rows.lo * job->row_size, rows.hi * job->row_size};
}

/* ---- Blocks ---- */

/* Notes their starts unless that is null, and gives their number. */
static int64_t cut_into_blocks(const scan *self, int64_t *starts) {
    int64_t count = 0;
    for (span rest = self->terms; span_length(rest) > 0; count++) {
        rest.lo += integer_min(span_length(nodes_first_of(self->job, rest)), BLOCK);
        if (starts != NULL) {
            starts[count + 1] = rest.lo;
        }
    }
    return count;
}

static span block_of(const scan *self, int64_t block) {
    return (span){self->starts[block], self->starts[block + 1]};
}

static tree_span outputs_of(const scan *self, int64_t block) {
    return (tree_span){self->outputs, self->starts[block] - self->terms.lo, 0};
}

/* Each climber keeps its own fault. */
static bool total_block(void *state, int64_t block, int thread, sk_fault *unused) {
    (void)unused;
    const scan *const self = state;
    tree_climb(&self->climbers[thread]->nodes, outputs_of(self, block),
               span_length(block_of(self, block)), &(tree_span){self->totals.bases, block, 0});
    return true;
}

static bool finish_block(void *state, int64_t block, int thread, sk_fault *unused) {
    (void)unused;
    const scan *const self = state;
    tree *const nodes = &self->climbers[thread]->nodes;
    const span terms = block_of(self, block);
    tree_climb(nodes, outputs_of(self, block), span_length(terms), NULL);
    nodes->earlier = nodes->depth = 0;
    if (terms.lo > 0) {
        tree_note_earlier(nodes, (tree_span){self->carries.bases, block, 0});
    }
    tree_descend(nodes);
    tree_give_prefixes(nodes, 0, span_length(terms), outputs_of(self, block), 0);
    return true;
}

static sk_status run_blocks(scan *self, team_task *task) {
    team_run(self->job->call, self->threads, self->block_count, task, self);
    for (int thread = 0; thread < self->threads; thread++) {
        ERROR_TRY(nodes_check_climber(self->climbers[thread], self->job));
    }
    return SK_OK;
}

/* ---- What precedes them ---- */

static sk_status learn_earlier_ranks(scan *self) {
    sk_ranks *const ranks = self->job->ranks;
    const int64_t most = nodes_most(self->job, self->job->call->count);
    for (int64_t block = 0; block < self->block_count; block++) {
        nodes_push_all(&self->before, (tree_span){self->totals.bases, block, 0},
                       block_of(self, block));
    }
    ERROR_TRY(ranks_agree(ranks, NULL));
    for (uint32_t result = 0; result < self->kernel->order->result_count; result++) {
        const size_t size = (size_t)most * order_result_size(self->kernel, result);
        ERROR_TRY(ranks_check(
            ranks, ranks->transport->gather(ranks->self, self->before.arrays.bases[result],
                                            self->published.bases[result], size)));
    }
    self->before.depth = 0;
    for (int rank = 0; rank < ranks->rank; rank++) {
        nodes_push_all(&self->before, (tree_span){self->published.bases, rank * most, 0},
                       terms_of(self->job, rank));
    }
    return SK_OK;
}

/* The subtrees before a block are joined from the left. */
static void find_carries(scan *self) {
    node_stack *const carry = &self->carry;
    for (int64_t block = 0; block < self->block_count; block++) {
        carry->depth = 0;
        for (uint32_t index = 0; index < self->before.depth; index++) {
            nodes_copy(self->kernel, nodes_at(carry, carry->depth), nodes_at(&self->before, index),
                       1);
            carry->terms[carry->depth++] = self->before.terms[index];
            if (index > 0) {
                nodes_join_top(carry);
            }
        }
        nodes_copy(self->kernel, (tree_span){self->carries.bases, block, 0}, nodes_at(carry, 0), 1);
        nodes_push_all(&self->before, (tree_span){self->totals.bases, block, 0},
                       block_of(self, block));
    }
}

/* ---- The whole ---- */

static sk_status make_room(scan *self) {
    const spread_job *const job = self->job;
    const int64_t all = job->call->count;
    self->starts = malloc((size_t)(self->block_count + 1) * sizeof *self->starts);
    if (self->starts == NULL) {
        return ERROR_SET(SK_ERROR_MEMORY, "out of memory");
    }
    self->starts[0] = self->terms.lo;
    cut_into_blocks(self, self->starts);
    for (int thread = 0; thread < self->threads; thread++) {
        ERROR_TRY(nodes_make_climber(&self->climbers[thread], job, integer_min(all, BLOCK)));
    }
    ERROR_TRY(nodes_make_arrays(&self->totals, self->kernel, self->block_count, true));
    ERROR_TRY(nodes_make_arrays(&self->carries, self->kernel, self->block_count, false));
    ERROR_TRY(nodes_make_arrays(&self->published, self->kernel,
                                (int64_t)nodes_most(job, all) * job->ranks->count, false));
    ERROR_TRY(nodes_make_stack(&self->before, job, self->climbers[0], 1, all));
    return nodes_make_stack(&self->carry, job, self->climbers[0], 1, all);
}

static sk_status run(scan *self) {
    const spread_job *const job = self->job;
    for (uint32_t result = 0; self->block_count > 0 && result < self->kernel->order->result_count;
         result++) {
        const sheet *const rows = &job->operands[nodes_result_param(self->kernel, result)].rows;
        self->outputs[result] = sheet_rows(rows, job->own).layout.data;
    }
    ERROR_TRY(make_room(self));
    ERROR_TRY(run_blocks(self, total_block));
    ERROR_TRY(learn_earlier_ranks(self));
    find_carries(self);
    return run_blocks(self, finish_block);
}

sk_status scan_finish(spread_job *job) {
    char *outputs[job->call->kernel->order->result_count];
    scan self = {.job = job,
                 .kernel = job->call->kernel,
                 .terms = terms_of(job, job->ranks->rank),
                 .outputs = outputs};
    self.block_count = cut_into_blocks(&self, NULL);
    self.threads = (int)integer_clamp(span_length(self.terms) / BLOCK, 1,
                                      process_lost_threads() ? 1 : omp_get_max_threads());
    climber *climbers[self.threads];
    self.climbers = (climber **)memset((void *)climbers, 0, sizeof climbers);
    const sk_status status = run(&self);
    for (int thread = 0; thread < self.threads; thread++) {
        nodes_free_climber(climbers[thread]);
    }
    free(self.starts);
    nodes_discard_arrays(&self.totals);
    nodes_discard_arrays(&self.carries);
    nodes_discard_arrays(&self.published);
    nodes_discard_arrays(&self.before.arrays);
    nodes_discard_arrays(&self.carry.arrays);
    return status;
}
