/* A hand-written module for the scalar target and for the mock of CUDA. */
#include "mock_module.h"

#include "probe.h"

const char *increment_source = "any text";

static void run_on_cpu(const sk_frame *frame, const sk_box *box, sk_cell *partials,
                       sk_fault *fault) {
    (void)partials, (void)fault;
    PROBE_EACH (position, box) {
        ++*(int *)probe_element(frame, 0, position);
    }
}

sk_status increment(sk_stream *row) {
    static const sk_param param = {"row", "int", SK_INT, SK_ROLE_INOUT, 0};
    static const sk_variant variant = {.run = run_on_cpu, .tile = {1, 1}};
    static const sk_input inputs[] = {
        {SK_INPUT_DATA, 0, 0, 0}, {SK_INPUT_BOX_LO, 8, 0, 0}, {SK_INPUT_BOX_HI, 8, 0, 0}};
    static const sk_device_entry entry = {
        .name = "increment", .inputs = inputs, .input_count = 3, .tile = {1, 1}};
    static sk_module_state state;
    const sk_module module = {.name = "mock.sk",
                              .targets = 1U << SK_TARGET_SCALAR | 1U << SK_TARGET_CUDA,
                              .kernel_count = 1,
                              .source = {[SK_TARGET_CUDA] = increment_source},
                              .state = &state};
    sk_kernel kernel = probe_kernel(&param, 1, &variant, 1);
    kernel.name = "increment";
    kernel.module = &module;
    kernel.code[SK_TARGET_CUDA] = (sk_code){.variant_count = 1, .entries = &entry};
    return sk_launch(&kernel, (void *[]){row});
}
