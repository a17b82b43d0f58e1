/* Launches the kernels of helpers.cl. */
#include "device/helpers.h"

#include "core/integer.h"
#include "core/type.h"
#include "device/buffers.h"
#include "device/cache.h"

/* Threads loop over what a grid of this size leaves. */
#define MOST_GROUPS (INT64_C(1) << 22)

#define LONGEST_BLOCK 1024
#define FOLD_THREADS_PER_UNIT 1024

/* clang-format off */
#define BUFFER {.size = 0}
#define LEG {.size = sizeof(route_leg)}
#define LONG {.size = sizeof(int64_t)}
/* clang-format on */

extern const unsigned char helpers_source[];

static sk_status find_helper(device *owner, const sk_device_entry *entry,
                             device_function *function) {
    const double start = profile_clock();
    if (owner->helpers == NULL) {
        const device_source source = {"the runtime's kernels", (const char *)helpers_source, false};
        ERROR_TRY(cache_build(owner, &source, &owner->helpers));
    }
    if (function->handle == NULL) {
        device_function found = {0};
        ERROR_TRY(owner->backend->find(owner->self, owner->helpers, entry, &found));
        *function = found;
        profile_charge(PROFILE_SETUP, start, 0);
    }
    return SK_OK;
}

static int64_t group_size(const device *owner, const device_function *function) {
    const int64_t most = integer_min(function->max_group, owner->info.max_group[0]);
    return integer_power_of_two_down(integer_clamp(most, 1, SK_MAX_GROUP));
}

static sk_status run_helper(device *owner, const sk_device_entry *entry, device_function *function,
                            int64_t thread_count, void **values) {
    ERROR_TRY(find_helper(owner, entry, function));
    const int64_t group = group_size(owner, function);
    const int64_t groups = integer_min(integer_divide_up(thread_count, group), MOST_GROUPS);
    const device_grid grid = {{(uint32_t)group, 1, 1}, {(uint32_t)groups, 1, 1}};
    owner->busy = true;
    return owner->backend->launch(owner->self, function->handle, entry, &grid, values);
}

/* ---- Copies ---- */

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
    static const sk_input inputs[] = {BUFFER, BUFFER, BUFFER, LEG,  LONG,
                                      LONG,   LONG,   LONG,   LONG, LONG};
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

/* ---- Folds ---- */

typedef struct term_blocks {
    void *terms;
    void *folded;
    route_leg corners; /* of each result's share of the terms */
    route_leg share;
    int64_t count; /* of results */
    int64_t share_count;
    int64_t size;
} term_blocks;

/* Gives each element of a result its share of some packed terms. */
static term_blocks share_terms(const int64_t terms[4], const int64_t result[4], size_t size) {
    sk_array share = layout_packed(NULL, terms, size);
    sk_array corners = share;
    for (int dimension = 0; dimension < 4; dimension++) {
        corners.extent[dimension] = result[dimension];
        share.extent[dimension] /= corners.extent[dimension];
        corners.stride[dimension] *= share.extent[dimension];
    }
    const int64_t share_count = layout_count(share.extent);
    if (layout_is_packed(&share, size)) {
        share = layout_packed(NULL, (const int64_t[]){share_count, 1, 1, 1}, size);
    }
    return (term_blocks){.corners = route_leg_of(&corners),
                         .share = route_leg_of(&share),
                         .count = layout_count(result),
                         .share_count = share_count,
                         .size = (int64_t)size};
}

static const sk_input cell_inputs[] = {BUFFER, BUFFER, LEG,  LEG,  LONG, LONG,
                                       LONG,   LONG,   LONG, LONG, LONG};
static const sk_device_entry cell_entry = {.name = "sk_fold_cells",
                                           .inputs = cell_inputs,
                                           .input_count =
                                               sizeof cell_inputs / sizeof cell_inputs[0]};

sk_status helpers_prepare_cells(device *owner) {
    return find_helper(owner, &cell_entry, &owner->fold_cells);
}

sk_status helpers_fold_cells(device *owner, const sk_fold *fold, size_t size, size_t within,
                             const sk_array *cells, const sk_array *result) {
    term_blocks all = share_terms(cells->extent, result->extent, size);
    all.terms = cells->data;
    all.folded = result->data;
    all.corners.origin = (int64_t)within;
    /* As many threads share an element as keep the device busy. */
    const int64_t spare = owner->info.unit_count * FOLD_THREADS_PER_UNIT / all.count;
    int64_t team = integer_power_of_two_down(integer_clamp(
        integer_min(all.share_count, integer_max(spare, all.share_count / LONGEST_BLOCK)), 1,
        group_size(owner, &owner->fold_cells)));
    int64_t op = fold->op;
    int64_t type = type_scalar_of(fold->type);
    int64_t offset = fold->offset;
    void *values[] = {&all.folded,      &all.terms, &all.corners, &all.share, &all.count,
                      &all.share_count, &team,      &all.size,    &op,        &type,
                      &offset};
    return run_helper(owner, &cell_entry, &owner->fold_cells, all.count * team, values);
}
