/* The public functions through which a program shares memory, a device and a stream with other CUDA
 * code. */
#include "calls/contents.h"
#include "cuda/backend.h"
#include "device/device.h"
#include "device/residence.h"

static sk_status find_cuda(device **owner) {
    const char *detail = NULL;
    *owner = device_find(SK_TARGET_CUDA, &detail);
    return *owner ? SK_OK : ERROR_SET(SK_ERROR_TARGET, "CUDA is not available: %s", detail);
}

/* ---- The caller's memory as a stream ---- */

/* Memory that sk_stream_device_ptr gave out must go by its stream's addresses, or the two would
 * not be seen to overlap. */
static storage *find_anchored(const device *owner, overlap_span span) {
    storage *owned = owner->anchored;
    while (owned != NULL && (span.start < (uintptr_t)owned->buffer ||
                             span.start >= (uintptr_t)owned->buffer + owned->host.size)) {
        owned = owned->next_anchored;
    }
    return owned;
}

static sk_status adopt(device *owner, void *data, size_t size, storage **foreign) {
    ERROR_TRY(cuda_check_memory(owner->self, data, size));
    ERROR_TRY(storage_make(foreign));
    (*foreign)->host = (memory_block){.data = data, .size = size};
    (*foreign)->state = STORAGE_ON_DEVICE;
    (*foreign)->is_anchored = (*foreign)->is_foreign = true;
    residence_entrust(*foreign, owner);
    (*foreign)->buffer = data;
    return SK_OK;
}

static sk_status attach_storage(sk_stream *stream, device *owner, void *data) {
    const size_t size = route_bytes(&stream->way);
    storage *held = find_anchored(owner, stream->span);
    if (held == NULL) {
        ERROR_TRY(adopt(owner, data, size, &held));
    } else if (stream->span.end > (uintptr_t)held->buffer + held->host.size) {
        return ERROR_SET(SK_ERROR_ARGUMENT, "the stream that holds %p ends before %zu bytes", data,
                         size);
    }
    storage_hold(held, true);
    stream->storage = held;
    stream->is_view = true;
    stream->way.base = held->host.data;
    stream->way.first.origin = (char *)data - (char *)held->buffer;
    stream_derive(stream);
    return SK_OK;
}

static sk_status wrap_device(sk_stream *stream, sk_type type, sk_shape shape, void *data) {
    device *owner = NULL;
    ERROR_TRY(stream_wrap(stream, type, shape, NULL, data));
    ERROR_TRY(find_cuda(&owner));
    if (stream->count == 0) {
        return SK_OK;
    }
    device_lock();
    const sk_status status = attach_storage(stream, owner, data);
    device_unlock();
    return status;
}

sk_stream *sk_stream_wrap_device(sk_type type, sk_shape shape, void *data) {
    sk_stream built = {0};
    return stream_hand_over(__func__, wrap_device(&built, type, shape, data), &built);
}

/* ---- A stream's memory for the caller ---- */

static sk_status anchor(storage *owned, device *owner) {
    if (owned->is_anchored) {
        return device_check_alive(owned->device);
    }
    ERROR_TRY(residence_bring(owned, owner, true));
    owned->state = STORAGE_ON_DEVICE;
    owned->is_anchored = true;
    owned->next_anchored = owner->anchored;
    owner->anchored = owned;
    return SK_OK;
}

static sk_status find_address(const sk_stream *stream, void **address) {
    device *owner = NULL;
    if (stream == NULL) {
        return ERROR_SET(SK_ERROR_ARGUMENT, "the stream is a null pointer");
    }
    if (stream->count == 0 || stream->storage == NULL || stream->is_indirect) {
        return ERROR_SET(SK_ERROR_ARGUMENT, "the stream has no address on a device: %s",
                         stream->count == 0    ? "it is empty"
                         : stream->is_indirect ? "strides cannot describe it"
                                               : "it wraps host memory");
    }
    if (stream->storage->spread != NULL) {
        return ERROR_SET(SK_ERROR_ARGUMENT, "a distributed stream has no address on one device");
    }
    ERROR_TRY(find_cuda(&owner));
    ERROR_TRY(contents_unshare(stream));
    device_lock();
    const sk_status status = anchor(stream->storage, owner);
    const device_place place = residence_place(stream);
    device_unlock();
    *address = status == SK_OK ? (char *)place.buffer + place.offset : NULL;
    return status;
}

void *sk_stream_device_ptr(const sk_stream *stream) {
    void *address = NULL;
    error_publish(__func__, find_address(stream, &address));
    return address;
}

/* ---- The device and its queue ---- */

sk_status sk_use_device(int ordinal) {
    return error_publish(__func__, device_use_cuda(ordinal));
}

static sk_status use_stream(void *stream) {
    device *owner = NULL;
    ERROR_TRY(find_cuda(&owner));
    device_lock();
    const sk_status status = cuda_use_stream(owner->self, stream);
    device_unlock();
    return status;
}

sk_status sk_use_cuda_stream(void *stream) {
    return error_publish(__func__, use_stream(stream));
}
