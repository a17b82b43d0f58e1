/* The terms of one block: straight from the inputs, or from running its instances. */
#include "cpu/blocks.h"

#include "core/integer.h"
#include "cpu/chunked.h"
#include "cpu/task.h"

/* Below this width, a call for each row costs more than the interior's code gains. */
#define SHORTEST_ROW_ALONE 48

/* A box of the domain, whose instances are numbered in row-major order. */
typedef struct stretch {
    int64_t origin[4];
    int64_t extent[4];
} stretch;

bool block_is_packed(const launch *call, uint32_t param) {
    int64_t stride = (int64_t)sk_type_size(call->kernel->params[param].type);
    for (int dimension = 0; dimension < 4; dimension++) {
        if (call->extent[dimension] > 1 && call->arrays[param].stride[dimension] != stride) {
            return false;
        }
        stride *= call->extent[dimension];
    }
    return !call->operands[param].chunked;
}

/* The variants share a box out of order, so pushes take rows, or else the last variant alone. */
static bool goes_by_rows(const block_worker *worker) {
    return worker->call.kernel->order->push_count > 0 &&
           worker->call.extent[0] >= SHORTEST_ROW_ALONE;
}

static void run_box(block_worker *worker, const sk_box *box) {
    const launch *const call = &worker->call;
    sk_code code = call->kernel->code[worker->pass->target];
    if (call->kernel->order->push_count > 0 && !goes_by_rows(worker)) {
        code = (sk_code){code.variants + code.variant_count - 1, 1, NULL};
    }
    if (call->has_chunked) {
        chunked_place(call, box, worker->chunks);
    }
    task_run(call, &code, box, NULL, worker->nodes.fault);
}

/* Puts the terms of a box at `to`, as they would lie in an array of the given extents. */
static void fill_box(block_worker *worker, const sk_box *box, const int64_t extent[4],
                     tree_span to) {
    const sk_kernel *const kernel = worker->call.kernel;
    for (uint32_t result = 0; result < kernel->order->result_count; result++) {
        const size_t size = order_result_size(kernel, result);
        sk_array terms = layout_packed(to.bases[result] + (size_t)to.first * size, extent, size);
        if (worker->pass->runs_instances) {
            sk_array *const array = &worker->call.arrays[kernel->order->results[result].param];
            array->data = (char *)terms.data - layout_offset(&terms, box->lo);
            memcpy(array->stride, terms.stride, sizeof terms.stride);
            continue;
        }
        sk_array stored = layout_packed(worker->pass->terms[result], worker->call.extent, size);
        stored.data = layout_element(&stored, box->lo);
        layout_box_extent(box, stored.extent);
        layout_box_extent(box, terms.extent);
        layout_copy(&terms, &stored, size);
    }
    if (worker->pass->runs_instances) {
        run_box(worker, box);
    }
}

/* The largest box that starts at instance `first`, and is a stretch of at most `count`. */
static int64_t next_box(const stretch *within, int64_t first, int64_t count, int dimensions,
                        sk_box *box) {
    int64_t position[4];
    layout_position(first, within->extent, position);
    int64_t size = 1;
    bool grows = true;
    for (int dimension = 0; dimension < 4; dimension++) {
        const int64_t rest = within->extent[dimension] - position[dimension];
        const int64_t length = grows && dimension < dimensions
                                   ? integer_clamp(integer_divide(count, size), 1, rest)
                                   : 1;
        box->lo[dimension] = within->origin[dimension] + position[dimension];
        box->hi[dimension] = box->lo[dimension] + length;
        grows = grows && length == within->extent[dimension];
        size *= length;
    }
    return size;
}

static void fill_stretch(block_worker *worker, const stretch *within, int64_t first, int64_t count,
                         tree_span to) {
    const int dimensions = goes_by_rows(worker) ? 1 : 4;
    while (count > 0 && worker->nodes.fault->site == 0) {
        sk_box box;
        const int64_t size = next_box(within, first, count, dimensions, &box);
        fill_box(worker, &box, within->extent, to);
        first += size;
        to.first += size;
        count -= size;
    }
}

static stretch box_of(const sk_tiling *cut, int64_t number) {
    stretch box;
    layout_position(number, cut->boxes, box.origin);
    for (int dimension = 0; dimension < 4; dimension++) {
        box.origin[dimension] *= cut->box[dimension];
        box.extent[dimension] = cut->box[dimension];
    }
    return box;
}

/* From the rows of boxes that lie side by side, to a row for each of their terms. */
static void transpose_boxes(const block_worker *worker, tree_span from, const int64_t within[4],
                            int64_t boxes) {
    const sk_tiling *const cut = &worker->pass->cut;
    for (uint32_t result = 0; result < worker->call.kernel->order->result_count; result++) {
        const int64_t size = (int64_t)order_result_size(worker->call.kernel, result);
        char *to = worker->terms[result];
        int64_t position[4] = {0};
        do {
            const char *const row =
                from.bases[result] + (from.first + layout_index(position, within)) * size;
            layout_copy_run(to, size, row, cut->box[0] * size, boxes, (size_t)size);
            to += boxes * size;
        } while (layout_advance(position, cut->box, 0));
    }
}

static tree_span find_columns(block_worker *worker, int64_t first_box, int64_t boxes, int64_t first,
                              int64_t count) {
    const block_pass *const pass = worker->pass;
    const int64_t *const domain = worker->call.extent;
    stretch columns = box_of(&pass->cut, first_box);
    const tree_span stored = {pass->terms, layout_index(columns.origin, domain) + first * domain[0],
                              domain[0]};
    const tree_span own = {worker->terms, 0, boxes};
    columns.extent[0] *= boxes;
    if (pass->cut.box[0] == 1 && pass->cut.box[1] == pass->cut.box_size && !pass->runs_instances) {
        return stored;
    }
    if (pass->cut.box[0] == 1) {
        fill_stretch(worker, &columns, first * boxes, count * boxes, own);
    } else if (pass->runs_instances) {
        fill_stretch(worker, &columns, 0, count * boxes, tree_spare(&worker->nodes, 0));
        transpose_boxes(worker, tree_spare(&worker->nodes, 0), columns.extent, boxes);
    } else {
        transpose_boxes(worker, stored, domain, boxes);
    }
    return own;
}

/* A grid that is not stored is written out for each block. */
static tree_span read_stretch(block_worker *worker, int64_t start, int64_t rows, int64_t count) {
    const sk_kernel *const kernel = worker->call.kernel;
    for (uint32_t result = 0; result < kernel->order->result_count; result++) {
        const char *const stored = worker->pass->terms[result];
        const launch_operand *const source =
            &worker->call.operands[kernel->order->results[result].source];
        worker->found[result] =
            stored ? (char *)stored + (size_t)start * order_result_size(kernel, result)
                   : worker->terms[result];
        if (stored == NULL) {
            route_read(&source->stream->way, start, rows * count, worker->found[result]);
        }
    }
    return (tree_span){worker->found, 0, count};
}

tree_span block_find_terms(block_worker *worker, int64_t first_box, int64_t boxes, int64_t first,
                           int64_t count) {
    const block_pass *const pass = worker->pass;
    if (pass->cut.across) {
        return find_columns(worker, first_box, boxes, first, count);
    }
    const tree_span own = {worker->terms, 0, count};
    if (!pass->is_linear) {
        for (int64_t row = 0; row < boxes; row++) {
            const stretch box = box_of(&pass->cut, first_box + row);
            fill_stretch(worker, &box, first, count, (tree_span){own.bases, row * count, 0});
        }
        return own;
    }
    const int64_t start = first_box * pass->cut.box_size + first;
    if (!pass->runs_instances) {
        return read_stretch(worker, start, boxes, count);
    }
    const tree_span terms = pass->terms ? (tree_span){pass->terms, start, count} : own;
    stretch domain = {{0}, {0}};
    memcpy(domain.extent, worker->call.extent, sizeof domain.extent);
    fill_stretch(worker, &domain, start, boxes * count, terms);
    return terms;
}
