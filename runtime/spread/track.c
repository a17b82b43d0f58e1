/* Keeps the results of whole bands, and joins those of shared ones along a tree of ranks. */
#include "spread/track.h"

#include "core/error.h"

sk_status track_make(track *self, const spread_job *job, climber *joiner, const int64_t extent[4]) {
    self->extent = extent;
    self->side = job->call->frame.extent[job->axis] / extent[job->axis];
    self->width = layout_count(extent) / extent[job->axis];
    self->row_terms = job->row_size / self->width;
    self->bands = (span){integer_divide_up(job->own.lo, self->side),
                         integer_divide_up(job->own.hi, self->side)};
    const int64_t terms = self->side * self->row_terms;
    ERROR_TRY(nodes_make_stack(&self->head, job, joiner, self->width, terms));
    ERROR_TRY(nodes_make_stack(&self->open, job, joiner, self->width, terms));
    ERROR_TRY(nodes_make_stack(&self->arrived, job, joiner, self->width, terms));
    return nodes_make_arrays(&self->kept, job->call->kernel,
                             integer_max(span_length(self->bands), 1) * self->width, true);
}

void track_discard(track *self) {
    nodes_discard_arrays(&self->head.arrays);
    nodes_discard_arrays(&self->open.arrays);
    nodes_discard_arrays(&self->arrived.arrays);
    nodes_discard_arrays(&self->kept);
}

bool track_has(const track *self, uint32_t result) {
    const launch *const call = self->open.job->call;
    return memcmp(call->arrays[nodes_result_param(call->kernel, result)].extent, self->extent,
                  sizeof(int64_t[4])) == 0;
}

/* ---- This rank's pieces ---- */

static node_stack *stack_for(track *self, int64_t row) {
    return row / self->side < self->bands.lo ? &self->head : &self->open;
}

static tree_span kept_at(const track *self, int64_t band) {
    return (tree_span){self->kept.bases, (band - self->bands.lo) * self->width, 1};
}

tree_span track_room(track *self, span rows) {
    const node_stack *const stack = stack_for(self, rows.lo);
    return track_is_whole(self, rows) ? kept_at(self, rows.lo / self->side)
                                      : nodes_at(stack, stack->depth);
}

/* A subtree with no sibling moves up unchanged, so the last ones join first. */
static void close_band(track *self, int64_t band) {
    node_stack *const stack = &self->open;
    int64_t count = 0;
    for (uint32_t index = 0; index < stack->depth; index++) {
        count += span_length(stack->terms[index]);
    }
    if (count < self->side * self->row_terms) {
        return;
    }
    while (stack->depth > 1) {
        nodes_join_top(stack);
    }
    nodes_copy(stack->job->call->kernel, kept_at(self, band), nodes_at(stack, 0), self->width);
    stack->depth = 0;
}

void track_push(track *self, int64_t row, span terms) {
    nodes_push(stack_for(self, row), terms);
    close_band(self, row / self->side);
}

/* ---- Shared bands ---- */

int track_find_rank(const spread_job *job, int64_t row) {
    int low = 0;
    for (int high = job->ranks->count - 1; low < high;) {
        const int middle = low + (high - low) / 2;
        if (holding_of(job->cut, middle).hi > row) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

static sk_status pass_nodes(const node_stack *stack, uint32_t count, int peer, bool is_received) {
    const sk_kernel *const kernel = stack->job->call->kernel;
    const uint32_t results = nodes_count_results(kernel);
    sk_message messages[results];
    for (uint32_t result = 0; result < results; result++) {
        const size_t size = count * (size_t)stack->width * nodes_result_size(kernel, result);
        messages[result] = (sk_message){stack->arrays.bases[result], size, peer, is_received, NULL};
    }
    return ranks_pass(stack->job->ranks, messages, results);
}

/* Takes the nodes of the ranks from `first` to `last`, which the first of them has joined. */
static sk_status receive(track *self, node_stack *stack, int64_t band, int first, int last) {
    const spread_job *const job = stack->job;
    const int64_t start = band * self->side;
    const span terms = {(holding_of(job->cut, first).lo - start) * self->row_terms,
                        integer_min(holding_of(job->cut, last).hi - start, self->side) *
                            self->row_terms};
    uint32_t count = 0;
    for (span rest = terms; span_length(rest) > 0; rest.lo = nodes_first_of(job, rest).hi) {
        count++;
    }
    ERROR_TRY(pass_nodes(&self->arrived, count, first, true));
    nodes_push_all(stack, nodes_at(&self->arrived, 0), terms);
    return SK_OK;
}

static sk_status join_band(track *self, node_stack *stack, int64_t band) {
    const spread_job *const job = stack->job;
    const int me = job->ranks->rank;
    const int keeper = track_find_rank(job, band * self->side);
    const int last = track_find_rank(job, (band + 1) * self->side - 1);
    for (int64_t step = 1; step <= last - keeper; step *= 2) {
        if ((me - keeper) & step) {
            return pass_nodes(stack, stack->depth, (int)(me - step), false);
        }
        if (me + step <= last) {
            ERROR_TRY(receive(self, stack, band, (int)(me + step),
                              (int)integer_min(me + 2 * step - 1, last)));
        }
    }
    return SK_OK;
}

/* A rank with no rows may lie within a band, and then hands on the nodes of others. */
sk_status track_join_ranks(track *self) {
    const span own = self->open.job->own;
    if (own.lo % self->side != 0) {
        ERROR_TRY(join_band(self, &self->head, own.lo / self->side));
    }
    if (span_length(self->bands) > 0 && own.hi % self->side != 0) {
        ERROR_TRY(join_band(self, &self->open, self->bands.hi - 1));
        close_band(self, self->bands.hi - 1);
    }
    return SK_OK;
}
