/* The parts that hand-written modules share. */
#include "probe.h"

static sk_module_state state;
static const sk_module module = {
    .name = "probe.sk", .targets = 1U << SK_TARGET_SCALAR, .kernel_count = 1, .state = &state};

sk_kernel probe_kernel(const sk_param *params, uint32_t param_count, const sk_variant *variants,
                       uint32_t variant_count) {
    state.serial = 0; /* to the runtime, a module that was loaded anew */
    return (sk_kernel){.name = "probe",
                       .module = &module,
                       .params = params,
                       .param_count = param_count,
                       .code = {[SK_TARGET_SCALAR] = {variants, variant_count, NULL}}};
}

float probe_high_cost(const sk_frame *frame) {
    (void)frame;
    return 1000;
}

void *probe_element(const sk_frame *frame, int param, const int64_t position[4]) {
    char *element = frame->arrays[param].data;
    for (int dimension = 0; dimension < 4; dimension++) {
        element += position[dimension] * frame->arrays[param].stride[dimension];
    }
    return element;
}

bool probe_advance(int64_t position[4], const sk_box *box) {
    for (int dimension = 0; dimension < 4; dimension++) {
        if (++position[dimension] < box->hi[dimension]) {
            return true;
        }
        position[dimension] = box->lo[dimension];
    }
    return false;
}

static void increment(const sk_frame *frame, const sk_box *box, sk_cell *partials,
                      sk_fault *fault) {
    (void)partials, (void)fault;
    PROBE_EACH (position, box) {
        *(int *)probe_element(frame, 1, position) = *(int *)probe_element(frame, 0, position) + 1;
    }
}

sk_kernel probe_increment(void) {
    static const sk_param params[] = {{"a", "int", SK_INT, SK_ROLE_IN, 0},
                                      {"r", "int", SK_INT, SK_ROLE_OUT, 0}};
    static const sk_variant variants[] = {{increment, {4, 1}, true, 0, 0, 0, 0, NULL, 0},
                                          {increment, {1, 1}, false, 0, 0, 0, 0, NULL, 0}};
    sk_kernel kernel = probe_kernel(params, 2, variants, 2);
    kernel.flags = SK_KERNEL_POSITION_FREE;
    return kernel;
}
