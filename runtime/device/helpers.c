/* Launches the kernels of helpers.cl. */
#include "device/helpers.h"

#include "core/integer.h"
#include "device/buffers.h"
#include "device/cache.h"

/* Threads loop over what a grid of this size leaves. */
#define MOST_GROUPS (INT64_C(1) << 22)

#define BUFFER                                                                                     \
    { .size = 0 }
#define LONG                                                                                       \
    { .size = sizeof(int64_t) }

extern const unsigned char helpers_source[];

static sk_status run_helper(device *owner, const sk_device_entry *entry, device_function *function,
                            int64_t thread_count, void **values) {
    const double start = profile_clock();
    if (owner->helpers == NULL) {
        const device_source source = {"the runtime's kernels", (const char *)helpers_source};
        ERROR_TRY(cache_build(owner, &source, &owner->helpers));
    }
    if (function->handle == NULL) {
        device_function found = {0};
        ERROR_TRY(owner->backend->find(owner->self, owner->helpers, entry, &found));
        *function = found;
        profile_charge(PROFILE_SETUP, start, 0);
    }
    const int64_t most = integer_min(function->max_group, owner->info.max_group[0]);
    const int64_t group = integer_power_of_two_down(integer_clamp(most, 1, SK_MAX_GROUP));
    const int64_t groups = integer_min(integer_divide_up(thread_count, group), MOST_GROUPS);
    const device_grid grid = {{(uint32_t)group, 1}, {(uint32_t)groups, 1, 1}};
    owner->busy = true;
    return owner->backend->launch(owner->self, function->handle, entry, &grid, values);
}

/* The largest power of two that divides the size and the address of every element, on both sides.
 * A storage's host block is at least as well aligned as the words of a copy. */
static int64_t find_alignment(const device *owner, const route *way, device_place packed) {
    const sk_array array = route_footprint(way);
    uint64_t bits = way->size | (uintptr_t)array.data | (uint64_t)packed.offset;
    bits |= owner->info.has_addresses ? (uintptr_t)packed.buffer : 0;
    for (int dimension = 0; dimension < 4; dimension++) {
        bits |= (uint64_t)array.stride[dimension];
    }
    return (int64_t)(bits & -bits);
}

/* A buffer that the kernel does not read is given as the packed one. */
sk_status helpers_move(device *owner, helpers_motion motion, const sk_stream *stream,
                       device_place packed) {
    static const sk_input inputs[] = {
        BUFFER, BUFFER, BUFFER, {.size = sizeof(route_leg)}, LONG, LONG, LONG, LONG, LONG, LONG};
    static const sk_device_entry entry = {
        .name = "sk_move", .inputs = inputs, .input_count = sizeof inputs / sizeof inputs[0]};
    route way = stream->way;
    void *base = stream->storage ? stream->storage->buffer : packed.buffer;
    void *rest = packed.buffer;
    if (way.rest_count > 0) {
        const route legs = route_of_bytes(way.rest, way.rest_count * sizeof(route_leg));
        ERROR_TRY(buffers_borrow(owner, route_bytes(&legs), &rest));
        ERROR_TRY(transfer_write(owner, (device_place){rest, 0}, &legs));
    }
    const bool is_grid = stream_is_grid(stream);
    int64_t figures[] = {way.rest_count,
                         packed.offset,
                         stream->count,
                         (int64_t)way.size,
                         is_grid ? 0 : find_alignment(owner, &way, packed),
                         is_grid ? HELPERS_NUMBER : motion};
    void *values[] = {&packed.buffer, &base,       &rest,       &way.first,  &figures[0],
                      &figures[1],    &figures[2], &figures[3], &figures[4], &figures[5]};
    return run_helper(owner, &entry, &owner->move, stream->count, values);
}
