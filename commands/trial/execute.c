/* Translates between the commands' arrays and the interpreter's. */
#include "trial/execute.h"

#include "ir/pipeline.h"
#include "trial/compare.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { UNWRITTEN_BYTE = 0xa5 };

ir_array execute_view(const array *contents) {
    ir_array view = {.data = contents->data};
    int64_t stride = contents->element ? contents->element->size : 0;
    for (int axis = 0; axis < IR_AXES; axis++) {
        view.extent[axis] = (int64_t)shape_extent(contents->shape, axis);
        view.stride[axis] = stride;
        stride *= view.extent[axis];
    }
    return view;
}

ir_launch execute_layout(arena *memory, const arguments *inputs, const arguments *results) {
    const ir_kernel *kernel = inputs->kernel;
    ir_array *arrays = ARENA_ARRAY(memory, ir_array, kernel->param_count);
    ir_launch launch = {.arrays = arrays};
    for (uint32_t i = 0; i < kernel->param_count; i++)
        arrays[i] = execute_view(kernel->params[i].hidden
                                     ? &inputs->items[kernel->params[i].origin].contents
                                     : &results->items[i].contents);
    for (int axis = 0; axis < IR_AXES; axis++)
        launch.domain[axis] = (int64_t)shape_extent(inputs->domain, axis);
    return launch;
}

sk_status execute_compiled(const sk_kernel *code, arguments *bound, bool owns_streams) {
    call streams;
    sk_status status = call_open(&streams, bound, code, owns_streams);
    status = status == SK_OK ? sk_launch(code, streams.args) : status;
    const sk_status late = call_close(&streams);
    return status == SK_OK ? late : status;
}

sk_status execute_launch(const sk_kernel *code, const ir_kernel *kernel, const ir_launch *launch) {
    arena scratch = {0};
    const uint32_t count = ir_argument_count(kernel);
    arguments bound = {&scratch, kernel, ARENA_ARRAY(&scratch, argument, count), count,
                       extent_as_shape(launch->domain, extent_rank(launch->domain))};
    for (uint32_t i = 0; i < count; i++) {
        const ir_array *given = &launch->arrays[i];
        bound.items[i] = (argument){
            .param = &kernel->params[i],
            .contents = {.element = kernel->params[i].element,
                         .shape = extent_as_shape(given->extent, extent_rank(given->extent)),
                         .data = given->data}};
    }
    const sk_status status = execute_compiled(code, &bound, false);
    arena_release(&scratch);
    return status;
}

bool execute_prepare(arguments *results, const arguments *inputs) {
    if (!arguments_copy(results, inputs))
        return false;
    for (argument *item = results->items; item < results->items + results->count; item++)
        if (ir_role_replaces(item->param->role) && !item->param->inout)
            memset(item->contents.data, UNWRITTEN_BYTE, array_bytes(&item->contents));
    return true;
}

int execute_mute(bool prints) {
    const int sink = prints ? open("/dev/null", O_WRONLY) : -1;
    if (sink < 0)
        return -1;
    fflush(stdout);
    const int saved = dup(STDOUT_FILENO);
    if (saved >= 0)
        dup2(sink, STDOUT_FILENO);
    close(sink);
    return saved;
}

void execute_unmute(int saved) {
    if (saved < 0)
        return;
    fflush(stdout);
    dup2(saved, STDOUT_FILENO);
    close(saved);
}
