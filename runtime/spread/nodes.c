/* Stacks of partial results, joined by the kernel's tree or by the operators of its folds. */
#include "spread/nodes.h"

#include "core/error.h"
#include "core/fault.h"
#include "core/fold.h"

#include <stdlib.h>

/* ---- Results ---- */

uint32_t nodes_count_results(const sk_kernel *kernel) {
    uint32_t count = 0;
    for (uint32_t param = 0; param < kernel->param_count; param++) {
        count += launch_role_is_result(kernel->params[param].role);
    }
    return kernel->order != NULL ? kernel->order->result_count : count;
}

uint32_t nodes_result_param(const sk_kernel *kernel, uint32_t result) {
    if (kernel->order != NULL) {
        return kernel->order->results[result].param;
    }
    uint32_t param = 0;
    while (!launch_role_is_result(kernel->params[param].role) || result-- > 0) {
        param++;
    }
    return param;
}

size_t nodes_result_size(const sk_kernel *kernel, uint32_t result) {
    return sk_type_size(kernel->params[nodes_result_param(kernel, result)].type);
}

static size_t in_lines(size_t bytes) {
    return (bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
}

sk_status nodes_make_arrays(node_arrays *self, const sk_kernel *kernel, int64_t count,
                            bool is_zeroed) {
    const uint32_t results = nodes_count_results(kernel);
    size_t starts[results + 1];
    starts[0] = in_lines(results * sizeof(char *));
    for (uint32_t result = 0; result < results; result++) {
        starts[result + 1] =
            starts[result] + in_lines((size_t)count * nodes_result_size(kernel, result));
    }
    ERROR_TRY(
        (is_zeroed ? memory_allocate_zeroed : memory_allocate)(&self->block, starts[results], 1));
    self->bases = (char **)self->block.data;
    for (uint32_t result = 0; result < results; result++) {
        self->bases[result] = (char *)self->block.data + starts[result];
    }
    return SK_OK;
}

void nodes_discard_arrays(node_arrays *self) {
    memory_release(&self->block);
}

void nodes_copy(const sk_kernel *kernel, tree_span to, tree_span from, int64_t count) {
    for (uint32_t result = 0; result < nodes_count_results(kernel); result++) {
        const size_t size = nodes_result_size(kernel, result);
        memcpy(to.bases[result] + (size_t)to.first * size,
               from.bases[result] + (size_t)from.first * size, (size_t)count * size);
    }
}

/* ---- Climbers ---- */

sk_status nodes_make_climber(climber **made, const spread_job *job, int64_t terms) {
    const sk_kernel *const kernel = job->call->kernel;
    const uint32_t count = order_array(kernel, kernel->order->result_count, 0);
    climber *const self = *made = calloc(1, sizeof *self + count * sizeof(sk_array) +
                                                (kernel->param_count + 1) * sizeof(void *));
    if (self == NULL) {
        return ERROR_SET(SK_ERROR_MEMORY, "out of memory");
    }
    self->frame = job->call->frame;
    tree_start(&self->nodes, kernel, job->host, &self->frame, self->arrays,
               (void **)(self->arrays + count));
    self->nodes.fault = &self->fault;
    ERROR_TRY(nodes_make_arrays(&self->scratch, kernel, tree_room(terms, 2), false));
    self->nodes.scratch = self->scratch.bases;
    return SK_OK;
}

void nodes_free_climber(climber *self) {
    if (self != NULL) {
        nodes_discard_arrays(&self->scratch);
    }
    free(self);
}

sk_status nodes_check_climber(const climber *self, const spread_job *job) {
    if (self == NULL || self->fault.site == 0) {
        return SK_OK;
    }
    const fault_context context = fault_context_of(job->call);
    return fault_report(&context, &self->fault);
}

/* ---- Stacks ---- */

/* Subtrees grow toward the middle of a stretch, and shrink again. */
uint32_t nodes_most(const spread_job *job, int64_t terms) {
    return job->keeps_terms ? 2 * (uint32_t)(64 - __builtin_clzll((unsigned long long)terms)) : 1;
}

sk_status nodes_make_stack(node_stack *self, const spread_job *job, climber *joiner, int64_t width,
                           int64_t terms) {
    self->job = job;
    self->joiner = joiner;
    self->width = width;
    self->depth = 0;
    return nodes_make_arrays(&self->arrays, job->call->kernel, (nodes_most(job, terms) + 1) * width,
                             true);
}

span nodes_first_of(const spread_job *job, span terms) {
    if (!job->keeps_terms) {
        return terms;
    }
    const int64_t longest = integer_power_of_two_down(span_length(terms));
    return (span){terms.lo,
                  terms.lo +
                      (terms.lo == 0 ? longest : integer_min(longest, terms.lo & -terms.lo))};
}

static void join_folds(const node_stack *self, int64_t left) {
    const sk_kernel *const kernel = self->job->call->kernel;
    for (uint32_t result = 0; result < nodes_count_results(kernel); result++) {
        const size_t size = nodes_result_size(kernel, result);
        char *const to = self->arrays.bases[result] + (size_t)left * size;
        for (uint32_t fold = 0; fold < kernel->fold_count; fold++) {
            if (kernel->folds[fold].param == nodes_result_param(kernel, result)) {
                fold_join(&kernel->folds[fold], to, to + (size_t)self->width * size, self->width,
                          size);
            }
        }
    }
}

void nodes_join_top(node_stack *self) {
    self->depth--;
    const tree_span pair = {self->arrays.bases, (self->depth - 1) * self->width, self->width};
    self->terms[self->depth - 1].hi += span_length(self->terms[self->depth]);
    if (self->joiner == NULL) {
        join_folds(self, pair.first);
    } else if (self->width == 1) {
        tree_total_rows(&self->joiner->nodes, pair, 2, 1, pair, pair);
    } else {
        tree_total_columns(&self->joiner->nodes, pair, 2, self->width, pair, pair);
    }
}

static bool top_two_join(const node_stack *self) {
    const span left = self->terms[self->depth - 2];
    return !self->job->keeps_terms ||
           (span_length(left) == span_length(self->terms[self->depth - 1]) &&
            (left.lo & span_length(left)) == 0);
}

void nodes_push(node_stack *self, span terms) {
    self->terms[self->depth++] = terms;
    while (self->depth > 1 && top_two_join(self)) {
        nodes_join_top(self);
    }
}

void nodes_push_all(node_stack *self, tree_span from, span terms) {
    for (; span_length(terms) > 0; from.first += self->width) {
        const span node = nodes_first_of(self->job, terms);
        nodes_copy(self->job->call->kernel, nodes_at(self, self->depth), from, self->width);
        nodes_push(self, node);
        terms.lo = node.hi;
    }
}
