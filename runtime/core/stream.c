/* The public functions that make, fill, copy and free streams. */
#include "core/stream.h"

#include "core/error.h"
#include "core/layout.h"
#include "core/target.h"
#include "core/type.h"
#include "device/residence.h"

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

/* Describes a packed stream that has no memory yet. */
static sk_status describe(sk_stream *stream, sk_type type, sk_shape shape) {
    int64_t extent[4];
    ERROR_TRY(check_type(type));
    ERROR_TRY(layout_from_shape(shape, sk_type_size(type), extent));
    *stream = (sk_stream){.type = type,
                          .rank = shape.rank,
                          .packed = true,
                          .count = layout_count(extent),
                          .layout = layout_packed(NULL, extent, sk_type_size(type))};
    return SK_OK;
}

static sk_status set_strides(sk_stream *stream, const ptrdiff_t *byte_strides) {
    const int64_t alignment = (int64_t)type_alignment(stream->type);
    for (int dimension = 0; dimension < stream->rank; dimension++) {
        const ptrdiff_t stride = byte_strides[stream->rank - 1 - dimension];
        const int64_t steps = stream->layout.extent[dimension] - 1;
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
        stream->layout.stride[dimension] = stride;
    }
    stream->packed = layout_is_packed(&stream->layout, sk_type_size(stream->type));
    return SK_OK;
}

static sk_status set_data(sk_stream *stream, void *data) {
    const size_t size = sk_type_size(stream->type);
    stream->layout.data = data;
    if (stream->count == 0) {
        return SK_OK;
    }
    if (data == NULL) {
        return ERROR_SET(SK_ERROR_ARGUMENT, "the array is a null pointer");
    }
    if ((uintptr_t)data % type_alignment(stream->type) != 0) {
        return ERROR_SET(SK_ERROR_ARGUMENT, "the array at %p is not aligned to %zu bytes", data,
                         type_alignment(stream->type));
    }
    stream->span = overlap_span_of(&stream->layout, size);
    stream->overlaps_itself = !stream->packed && overlap_within(&stream->layout, size);
    return SK_OK;
}

static sk_status wrap(sk_stream *stream, sk_type type, sk_shape shape,
                      const ptrdiff_t *byte_strides, void *data) {
    ERROR_TRY(describe(stream, type, shape));
    if (byte_strides != NULL) {
        ERROR_TRY(set_strides(stream, byte_strides));
    }
    return set_data(stream, data);
}

static sk_status own(sk_stream *stream, sk_type type, sk_shape shape) {
    ERROR_TRY(describe(stream, type, shape));
    storage *const owned = calloc(1, sizeof *owned);
    if (owned == NULL) {
        return ERROR_SET(SK_ERROR_MEMORY, "out of memory");
    }
    stream->storage = owned;
    atomic_init(&owned->state, STORAGE_ON_HOST | STORAGE_ALL_ZERO);
    ERROR_TRY(memory_allocate_zeroed(&owned->host, (size_t)stream->count, sk_type_size(type)));
    return set_data(stream, owned->host.data);
}

static sk_status release_storage(storage *owned) {
    if (owned == NULL) {
        return SK_OK;
    }
    const sk_status status = residence_release(owned);
    memory_release(&owned->host);
    free(owned);
    return status;
}

/* Gives the caller a stream that was built with the given outcome, or reports why not. */
static sk_stream *hand_over(const char *function, sk_status status, const sk_stream *built) {
    sk_stream *const stream = status == SK_OK ? malloc(sizeof *stream) : NULL;
    if (stream != NULL) {
        *stream = *built;
        return stream;
    }
    release_storage(built->storage);
    error_publish(function, status == SK_OK ? ERROR_SET(SK_ERROR_MEMORY, "out of memory") : status);
    return NULL;
}

sk_stream *sk_stream_wrap(sk_type type, sk_shape shape, void *data) {
    sk_stream built = {0};
    return hand_over(__func__, wrap(&built, type, shape, NULL, data), &built);
}

sk_stream *sk_stream_wrap_strided(sk_type type, sk_shape shape, const ptrdiff_t *byte_strides,
                                  void *data) {
    sk_stream built = {0};
    const sk_status status = byte_strides == NULL
                                 ? ERROR_SET(SK_ERROR_ARGUMENT, "the strides are a null pointer")
                                 : wrap(&built, type, shape, byte_strides, data);
    return hand_over(__func__, status, &built);
}

sk_stream *sk_stream_new(sk_type type, sk_shape shape) {
    sk_stream built = {0};
    return hand_over(__func__, own(&built, type, shape), &built);
}

sk_status sk_stream_free(sk_stream *stream) {
    if (stream == NULL) {
        return SK_OK;
    }
    const sk_status status = release_storage(stream->storage);
    free(stream);
    return error_publish(__func__, status);
}

/* ---- Moving their contents ---- */

static unsigned state_of(const sk_stream *stream) {
    return stream->storage == NULL
               ? STORAGE_ON_HOST
               : atomic_load_explicit(&stream->storage->state, memory_order_acquire);
}

sk_status stream_read_on_host(const sk_stream *stream) {
    return state_of(stream) & STORAGE_ON_HOST ? SK_OK : residence_fetch(stream->storage);
}

/* The device to which new contents should go, or null for the host: where the stream was last
 * used, or for one that is still untouched, where the process has chosen to run. */
static struct device *home_of(const sk_stream *stream) {
    const unsigned state = state_of(stream);
    if (state & STORAGE_ON_DEVICE) {
        return residence_device(stream->storage);
    }
    return state & STORAGE_ALL_ZERO ? target_picked_device() : NULL;
}

static sk_status check_transfer(const sk_stream *stream, const void *array, bool writes) {
    if (stream == NULL) {
        return ERROR_SET(SK_ERROR_ARGUMENT, "the stream is a null pointer");
    }
    if (array == NULL && stream->count > 0) {
        return ERROR_SET(SK_ERROR_ARGUMENT, "the data is a null pointer");
    }
    if (writes && stream->overlaps_itself) {
        return ERROR_SET(SK_ERROR_ARGUMENT, "the stream's strides make its elements overlap");
    }
    return SK_OK;
}

/* Copies between a stream's host memory and a packed array, which may lie within it. */
static sk_status copy_on_host(const sk_stream *stream, const sk_array *to, const sk_array *from) {
    const size_t size = sk_type_size(stream->type);
    if (stream->packed || !overlap_between(to, size, from, size)) {
        layout_copy(to, from, size);
        return SK_OK;
    }
    memory_block scratch;
    ERROR_TRY(memory_allocate(&scratch, (size_t)stream->count, size));
    const sk_array between = layout_packed(scratch.data, to->extent, size);
    layout_copy(&between, from, size);
    layout_copy(to, &between, size);
    memory_release(&scratch);
    return SK_OK;
}

static sk_status upload(sk_stream *stream, const void *from) {
    ERROR_TRY(check_transfer(stream, from, true));
    if (stream->count == 0) {
        return SK_OK;
    }
    struct device *const home = home_of(stream);
    if (home != NULL) {
        return residence_upload(stream->storage, home, from);
    }
    const sk_array source =
        layout_packed((void *)from, stream->layout.extent, sk_type_size(stream->type));
    ERROR_TRY(copy_on_host(stream, &stream->layout, &source));
    stream_wrote_on_host(stream);
    return SK_OK;
}

static sk_status download(const sk_stream *stream, void *to) {
    ERROR_TRY(check_transfer(stream, to, false));
    if (stream->count == 0) {
        return SK_OK;
    }
    if (state_of(stream) & STORAGE_ON_DEVICE) {
        return residence_download(stream->storage, to);
    }
    const sk_array destination =
        layout_packed(to, stream->layout.extent, sk_type_size(stream->type));
    return copy_on_host(stream, &destination, &stream->layout);
}

static sk_status fill(sk_stream *stream, const void *value) {
    ERROR_TRY(check_transfer(stream, value, true));
    if (stream->count == 0) {
        return SK_OK;
    }
    struct device *const home = home_of(stream);
    if (home != NULL) {
        return residence_fill(stream->storage, home, value, sk_type_size(stream->type));
    }
    layout_fill(&stream->layout, value, sk_type_size(stream->type));
    stream_wrote_on_host(stream);
    return SK_OK;
}

sk_status sk_stream_upload(sk_stream *stream, const void *from) {
    return error_publish(__func__, upload(stream, from));
}

sk_status sk_stream_download(const sk_stream *stream, void *to) {
    return error_publish(__func__, download(stream, to));
}

sk_status sk_stream_fill(sk_stream *stream, const void *value) {
    return error_publish(__func__, fill(stream, value));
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
