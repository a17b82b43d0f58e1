/* Shows generated code the launch of which it runs a part. */
#include "core/part.h"

#include <string.h>

int64_t part_widen_array(const launch *call, uint32_t param, sk_array *array) {
    const launch_part *const part = call->part;
    if (param < call->kernel->param_count) {
        const sk_role role = call->kernel->params[param].role;
        if (role != SK_ROLE_IN && !launch_role_is_output(role) && !launch_role_is_result(role)) {
            return 0;
        }
        memcpy(array->extent, part->whole->arrays[param].extent, sizeof array->extent);
    }
    return part->origin * array->stride[part->axis];
}

sk_frame part_frame(const launch *call, sk_array *arrays, uint32_t count) {
    sk_frame frame = call->frame;
    frame.arrays = memcpy(arrays, call->arrays, count * sizeof *arrays);
    memcpy(frame.extent, part_extent(call), sizeof frame.extent);
    for (uint32_t param = 0; param < count; param++) {
        const int64_t before = part_widen_array(call, param, &arrays[param]);
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): C forbids a pointer before its array. */
        arrays[param].data = (void *)((uintptr_t)arrays[param].data - (uintptr_t)before);
    }
    return frame;
}

bool part_ask_whole(const launch *call, part_test *test, const sk_box *box) {
    sk_array arrays[call->kernel->param_count + 1];
    const sk_frame frame = part_frame(call, arrays, call->kernel->param_count);
    const sk_box shifted = part_box(call, *box);
    return test(&frame, &shifted);
}
