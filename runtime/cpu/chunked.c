/* Runs a task as a launch of its own, whose chunked arrays start so far before the scratch that the
 * box's corner falls on its first element. */
#include "cpu/chunked.h"

#include "core/integer.h"
#include "cpu/task.h"

static size_t array_size(const launch *call, uint32_t param, int64_t instances) {
    const launch_operand *const operand = &call->operands[param];
    const int64_t bytes = operand->chunked ? instances * (int64_t)operand->stream->way.size : 0;
    return (size_t)integer_divide_up(bytes, CACHE_LINE) * CACHE_LINE;
}

size_t chunked_scratch_size(const launch *call, int64_t instances) {
    size_t size = 0;
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        size += array_size(call, param, instances);
    }
    return size;
}

void chunked_place(const launch *call, const sk_box *box, char *scratch) {
    sk_array *const arrays = call->arrays;
    int64_t extent[4];
    layout_box_extent(box, extent);
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        if (!call->operands[param].chunked) {
            continue;
        }
        const route *const way = &call->operands[param].stream->way;
        const sk_array packed = layout_packed(scratch, extent, way->size);
        route_move_box(way, call->extent, box, &packed, ROUTE_READ_INTO_CACHE);
        memcpy(arrays[param].stride, packed.stride, sizeof packed.stride);
        arrays[param].data = scratch - layout_offset(&packed, box->lo);
        scratch += array_size(call, param, layout_count(extent));
    }
}

bool chunked_run_task(const launch *call, const sk_code *code, const sk_box *box, sk_cell *partials,
                      sk_fault *fault, char *scratch) {
    sk_array arrays[call->kernel->param_count];
    launch own = *call;
    own.frame.arrays = own.arrays = memcpy(arrays, call->arrays, sizeof arrays);
    chunked_place(&own, box, scratch);
    return task_run(&own, code, box, partials, fault);
}
