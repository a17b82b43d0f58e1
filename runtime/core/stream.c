/* The public functions that make, describe and free streams. */
#include "core/stream.h"

#include "core/error.h"
#include "core/type.h"

#include <stdio.h>
#include <stdlib.h>

#define LONGEST_REACH (INT64_C(1) << 58)

/* ---- Making streams ---- */

static sk_status check_type(sk_type type) {
    const size_t size = sk_type_size(type);
    const size_t alignment = type_alignment(type);
    if (type_scalar_of(type) >= TYPE_SCALAR_COUNT || size == 0 || alignment == 0 ||
        (alignment & (alignment - 1)) != 0 || size % alignment != 0) {
        return ERROR_SET(SK_ERROR_TYPE,
                         "%#llx is no element type: use one such as SK_FLOAT or SK_TYPE_Name",
                         (unsigned long long)type);
    }
    return SK_OK;
}

void stream_derive(sk_stream *stream) {
    const route *const way = &stream->way;
    const bool has_memory = route_count(way) > 0 && way->base != NULL;
    stream->count = route_count(way);
    stream->is_indirect = !route_is_strided(way);
    const sk_array footprint = route_footprint(way);
    stream->packed = !stream->is_indirect && layout_is_packed(&footprint, way->size);
    stream->layout = way->base != NULL ? footprint : (sk_array){.stride = {(int64_t)way->size}};
    stream->span = has_memory ? overlap_span_of(&stream->layout, way->size) : (overlap_span){0, 0};
    memcpy(stream->layout.extent, way->first.extent, sizeof way->first.extent);
    stream->is_whole = stream->storage != NULL && !stream->is_read_only &&
                       route_bytes(way) == stream->storage->host.size;
    /* A view keeps its elements apart if its parent does, and may do so if not. */
    if (stream->overlaps_itself && !stream->is_indirect) {
        stream->overlaps_itself =
            has_memory && !stream->packed && overlap_within(&stream->layout, way->size);
    }
}

sk_status stream_outline(sk_stream *stream, sk_type type, sk_shape shape) {
    const size_t size = sk_type_size(type);
    int64_t extent[4];
    *stream = (sk_stream){.type = type, .rank = shape.rank, .packed = true};
    ERROR_TRY(check_type(type));
    ERROR_TRY(layout_from_shape(shape, size, extent));
    const sk_array array = layout_packed(NULL, extent, size);
    stream->count = layout_count(extent);
    stream->layout.stride[0] = (int64_t)size;
    stream->way.size = size;
    stream->way.first = route_leg_of(&array);
    memcpy(stream->layout.extent, array.extent, sizeof array.extent);
    return SK_OK;
}

void stream_recast(sk_stream *stream, const sk_stream *outline) {
    storage *const held = stream->storage;
    *stream = *outline;
    stream->storage = held;
    stream->way.base = held->host.data;
    stream_derive(stream);
}

static sk_status set_strides(sk_stream *stream, const ptrdiff_t *byte_strides) {
    const int64_t alignment = (int64_t)type_alignment(stream->type);
    for (int dimension = 0; dimension < stream->rank; dimension++) {
        const ptrdiff_t stride = byte_strides[stream->rank - 1 - dimension];
        const int64_t steps = stream->way.first.extent[dimension] - 1;
        if (steps <= 0) {
            continue;
        }
        if (stride % alignment != 0) {
            return ERROR_SET(SK_ERROR_ARGUMENT,
                             "the stride %td is no multiple of the element's alignment, %d", stride,
                             (int)alignment);
        }
        if (stride > LONGEST_REACH / steps || stride < -LONGEST_REACH / steps) {
            return ERROR_SET(SK_ERROR_ARGUMENT, "the stride %td reaches past any memory", stride);
        }
        stream->way.first.stride[dimension] = stride;
    }
    stream->overlaps_itself = true; /* until stream_derive has looked */
    return SK_OK;
}

sk_status stream_wrap(sk_stream *stream, sk_type type, sk_shape shape,
                      const ptrdiff_t *byte_strides, void *data) {
    ERROR_TRY(stream_outline(stream, type, shape));
    if (byte_strides != NULL) {
        ERROR_TRY(set_strides(stream, byte_strides));
    }
    if (route_count(&stream->way) > 0 && data == NULL) {
        return ERROR_SET(SK_ERROR_ARGUMENT, "the array is a null pointer");
    }
    if (route_count(&stream->way) > 0 && (uintptr_t)data % type_alignment(type) != 0) {
        return ERROR_SET(SK_ERROR_ARGUMENT, "the array at %p is not aligned to %zu bytes", data,
                         type_alignment(type));
    }
    stream->way.base = data;
    stream_derive(stream);
    return SK_OK;
}

sk_status stream_own(sk_stream *stream, sk_type type, sk_shape shape, bool is_zeroed) {
    ERROR_TRY(stream_outline(stream, type, shape));
    ERROR_TRY(storage_make(&stream->storage));
    storage *const owned = stream->storage;
    storage_hold(owned, false);
    atomic_init(&owned->state, is_zeroed ? STORAGE_ON_HOST | STORAGE_ALL_ZERO : STORAGE_ON_HOST);
    const sk_status status = (is_zeroed ? memory_allocate_zeroed : memory_allocate)(
        &owned->host, (size_t)route_count(&stream->way), stream->way.size);
    if (status != SK_OK) {
        stream_discard(stream);
        return status;
    }
    stream->way.base = owned->host.data;
    stream_derive(stream);
    return SK_OK;
}

sk_status stream_make_temporary(sk_stream *stream, const sk_stream *like) {
    sk_shape shape = {.rank = 4};
    for (int dimension = 0; dimension < 4; dimension++) {
        shape.extent[3 - dimension] = (size_t)like->layout.extent[dimension];
    }
    return stream_own(stream, like->type, shape, false);
}

void stream_discard(sk_stream *stream) {
    if (stream->storage != NULL) {
        storage_let_go(stream->storage, stream->is_view);
    }
    free((void *)stream->way.rest);
    stream->storage = NULL;
    stream->way.rest = NULL;
}

sk_stream *stream_hand_over(const char *function, sk_status status, sk_stream *built) {
    sk_stream *const stream = status == SK_OK ? malloc(sizeof *stream) : NULL;
    if (stream != NULL) {
        *stream = *built;
        return stream;
    }
    stream_discard(built);
    error_publish(function, status == SK_OK ? ERROR_SET(SK_ERROR_MEMORY, "out of memory") : status);
    return NULL;
}

sk_stream *sk_stream_wrap(sk_type type, sk_shape shape, void *data) {
    sk_stream built;
    return stream_hand_over(__func__, stream_wrap(&built, type, shape, NULL, data), &built);
}

sk_stream *sk_stream_wrap_strided(sk_type type, sk_shape shape, const ptrdiff_t *byte_strides,
                                  void *data) {
    sk_stream built = {0};
    const sk_status status = byte_strides == NULL
                                 ? ERROR_SET(SK_ERROR_ARGUMENT, "the strides are a null pointer")
                                 : stream_wrap(&built, type, shape, byte_strides, data);
    return stream_hand_over(__func__, status, &built);
}

sk_stream *sk_stream_new(sk_type type, sk_shape shape) {
    sk_stream built;
    return stream_hand_over(__func__, stream_own(&built, type, shape, true), &built);
}

sk_status sk_stream_free(sk_stream *stream) {
    if (stream == NULL) {
        return SK_OK;
    }
    const storage_keeper *const keeper = stream->storage != NULL ? stream->storage->keeper : NULL;
    const sk_status status = keeper != NULL ? keeper->settle(stream->storage) : SK_OK;
    stream_discard(stream);
    free(stream);
    return error_publish(__func__, status);
}

/* ---- Using them ---- */

sk_status stream_read_on_host(const sk_stream *stream) {
    return (stream_state(stream) & STORAGE_ON_HOST) || stream->storage->keeper == NULL
               ? SK_OK
               : stream->storage->keeper->fetch(stream->storage);
}

const char *stream_write_obstacle(const sk_stream *stream) {
    if (stream->is_read_only) {
        return "a resized view or a grid can only be read";
    }
    return stream->overlaps_itself ? "its strides make its elements overlap" : NULL;
}

/* Two values that share a storage part company when either is written. */
sk_status stream_find_overlap(const sk_stream *left, const sk_stream *right, bool *overlaps) {
    const bool are_two_values =
        left != right && left->storage != NULL && !left->is_view && !right->is_view;
    *overlaps = false;
    return are_two_values || !overlap_spans_meet(left->span, right->span)
               ? SK_OK
               : overlap_of_routes(&left->way, &right->way, overlaps);
}

/* ---- Asking about them ---- */

sk_shape sk_stream_shape(const sk_stream *stream) {
    sk_shape shape = {.rank = stream == NULL ? 0 : stream->rank};
    for (int dimension = 0; dimension < shape.rank; dimension++) {
        shape.extent[shape.rank - 1 - dimension] = (size_t)stream->layout.extent[dimension];
    }
    return shape;
}

sk_type sk_stream_type(const sk_stream *stream) {
    return stream == NULL ? 0 : stream->type;
}

size_t sk_stream_count(const sk_stream *stream) {
    return stream == NULL ? 0 : (size_t)stream->count;
}

stream_type_text stream_describe_type(sk_type type) {
    static const char *const names[TYPE_SCALAR_COUNT] = {"",      "bool",   "char",  "uchar",
                                                         "short", "ushort", "int",   "uint",
                                                         "long",  "ulong",  "float", "double"};
    const char *const name = names[type_scalar_of(type)];
    const size_t width = sk_type_size(type) / type_alignment(type);
    stream_type_text result;
    if (type_scalar_of(type) == TYPE_STRUCT) {
        snprintf(result.text, sizeof result.text, "a struct of %zu bytes", sk_type_size(type));
    } else if (width > 1) {
        snprintf(result.text, sizeof result.text, "%s%zu", name, width);
    } else {
        snprintf(result.text, sizeof result.text, "%s", name);
    }
    return result;
}
