/* A storage has its host block and at most one buffer. A copy counts as current only once the
 * transfer to it has succeeded, so that a failure leaves the stream as it was. */
#include "device/residence.h"

#include "core/integer.h"
#include "device/buffers.h"
#include "device/helpers.h"

/* A fill sends about so many bytes, and the device doubles them until the stream is full. */
#define FILL_SEED 65536

/* Ends what began with device_lock. */
static sk_status leave(device *owner, sk_status status) {
    if (status == SK_OK && device_is_alive(owner)) {
        status = device_finish_for_profile(owner);
    }
    buffers_return_all(owner);
    device_unlock();
    return status;
}

/* ---- Whole storages ---- */

static sk_status settle(storage *owned) {
    if (residence_device(owned) == NULL) {
        return SK_OK;
    }
    ERROR_TRY(faults_settle(owned->device, owned->channels, FAULTS_NO_TAG));
    owned->channels = 0;
    return SK_OK;
}

static sk_status fetch(storage *owned) {
    if (!(atomic_load(&owned->state) & STORAGE_ON_HOST)) {
        const route host = route_of_bytes(owned->host.data, owned->host.size);
        ERROR_TRY(device_check_alive(owned->device));
        ERROR_TRY(transfer_read(owned->device, (device_place){owned->buffer, 0}, &host));
        atomic_fetch_or(&owned->state, STORAGE_ON_HOST);
    }
    return settle(owned);
}

static void forget_anchor(storage *owned) {
    storage **link = &owned->device->anchored;
    while (*link != owned) {
        link = &(*link)->next_anchored;
    }
    *link = owned->next_anchored;
}

/* The caller's own CUDA streams may still be using an anchored buffer, so the pool cannot. */
static void drop_buffer(storage *owned) {
    device *const owner = residence_device(owned);
    atomic_fetch_and(&owned->state, ~(unsigned)STORAGE_ON_DEVICE);
    if (owner != NULL && !owned->is_anchored) {
        buffers_give_back(owner, owned->buffer, owned->host.size);
    } else if (owner != NULL && !owned->is_foreign) {
        forget_anchor(owned);
        owner->backend->release(owner->self, owned->buffer);
    }
    owned->device = NULL;
    owned->buffer = NULL;
}

sk_status residence_bring(storage *owned, device *owner, bool needs_contents) {
    if (owned->device != NULL && owned->device != owner) {
        ERROR_TRY(fetch(owned));
        drop_buffer(owned);
    }
    if (owned->device == NULL) {
        ERROR_TRY(buffers_take(owner, owned->host.size, &owned->buffer));
        residence_entrust(owned, owner);
    }
    const unsigned state = atomic_load(&owned->state);
    if (!needs_contents || (state & STORAGE_ON_DEVICE)) {
        return SK_OK;
    }
    const route host = route_of_bytes(owned->host.data, owned->host.size);
    owner->busy = true;
    ERROR_TRY(state & STORAGE_ALL_ZERO
                  ? owner->backend->zero(owner->self, owned->buffer, owned->host.size)
                  : transfer_write(owner, (device_place){owned->buffer, 0}, &host));
    atomic_fetch_or(&owned->state, STORAGE_ON_DEVICE);
    return SK_OK;
}

device *residence_device(const storage *owned) {
    device *const owner = owned->device;
    return owner && device_is_alive(owner) ? owner : NULL;
}

static sk_status with_lock(sk_status (*action)(storage *), storage *owned) {
    if (owned->device == NULL) {
        return SK_OK;
    }
    device_lock();
    const sk_status status = action(owned);
    device_unlock();
    return status;
}

sk_status residence_settle(storage *owned) {
    return with_lock(settle, owned);
}

sk_status residence_fetch(storage *owned) {
    return with_lock(fetch, owned);
}

static void release(storage *owned) {
    if (owned->device != NULL) {
        device_lock();
        drop_buffer(owned);
        device_unlock();
    }
}

void residence_entrust(storage *owned, device *owner) {
    static const storage_keeper keeper = {residence_settle, residence_fetch, release};
    owned->keeper = &keeper;
    owned->device = owner;
}

static sk_status fill_wider(const storage *owned, void *buffer, const char *data, size_t size) {
    device *const owner = owned->device;
    const size_t before = (size_t)((const char *)owned->host.data - data);
    const size_t end = before + owned->host.size;
    const route first = route_of_bytes(data, before);
    const route last = route_of_bytes(data + end, size - end);
    owner->busy = true;
    ERROR_TRY(before > 0 ? transfer_write(owner, (device_place){buffer, 0}, &first) : SK_OK);
    ERROR_TRY(end < size ? transfer_write(owner, (device_place){buffer, (int64_t)end}, &last)
                         : SK_OK);
    return owner->backend->copy(owner->self, (device_place){buffer, (int64_t)before},
                                (device_place){owned->buffer, 0}, owned->host.size);
}

static sk_status widen_buffer(storage *owned, const char *data, size_t size) {
    if (atomic_load(&owned->state) & STORAGE_ON_HOST) {
        drop_buffer(owned);
        return SK_OK;
    }
    void *buffer = NULL;
    ERROR_TRY(device_check_alive(owned->device));
    ERROR_TRY(buffers_take(owned->device, size, &buffer));
    const sk_status status = fill_wider(owned, buffer, data, size);
    buffers_give_back(owned->device, status == SK_OK ? owned->buffer : buffer,
                      status == SK_OK ? owned->host.size : size);
    owned->buffer = status == SK_OK ? buffer : owned->buffer;
    return status;
}

sk_status residence_widen(storage *owned, char *data, size_t size) {
    device_lock();
    const sk_status status = owned->device != NULL ? widen_buffer(owned, data, size) : SK_OK;
    if (status == SK_OK) {
        owned->host.data = data;
        owned->host.size = size;
    }
    device_unlock();
    return status;
}

/* ---- The elements of streams ---- */

static sk_status borrow_place(device *owner, size_t size, device_place *place) {
    place->offset = 0;
    return buffers_borrow(owner, size, &place->buffer);
}

static sk_status store_from_host(const sk_stream *to, const route *from, device *owner) {
    if (to->packed) {
        return transfer_write(owner, residence_place(to), from);
    }
    device_place packed;
    ERROR_TRY(borrow_place(owner, route_bytes(from), &packed));
    ERROR_TRY(transfer_write(owner, packed, from));
    return helpers_move(owner, HELPERS_SCATTER, to, packed);
}

static sk_status store_from_device(const sk_stream *to, const sk_stream *from, device *owner) {
    if (!to->packed) {
        return helpers_move(owner, HELPERS_SCATTER, to, residence_place(from));
    }
    if (!from->packed) {
        return helpers_move(owner, HELPERS_GATHER, from, residence_place(to));
    }
    owner->busy = true;
    return owner->backend->copy(owner->self, residence_place(to), residence_place(from),
                                route_bytes(&to->way));
}

/* A packed stream on the host is sent straight to its destination, and need not move. */
static bool is_read_on_host(const sk_stream *from, const device *owner) {
    if (from->storage == NULL) {
        return !stream_is_grid(from);
    }
    const unsigned state = stream_state(from);
    return from->packed && (state & STORAGE_ON_HOST) &&
           !((state & STORAGE_ON_DEVICE) && from->storage->device == owner);
}

static sk_status store(const sk_stream *to, const sk_stream *from, device *owner) {
    ERROR_TRY(device_check_alive(owner));
    ERROR_TRY(residence_bring(to->storage, owner, !to->is_whole));
    if (is_read_on_host(from, owner)) {
        ERROR_TRY(store_from_host(to, &from->way, owner));
        residence_wrote(to, 0);
        return SK_OK;
    }
    ERROR_TRY(from->storage ? residence_bring(from->storage, owner, true) : SK_OK);
    ERROR_TRY(store_from_device(to, from, owner));
    residence_wrote(to, from->storage ? from->storage->channels : 0);
    return SK_OK;
}

sk_status residence_store(const sk_stream *to, const sk_stream *from, device *owner) {
    device_lock();
    return leave(owner, store(to, from, owner));
}

static sk_status fill_packed(const sk_stream *to, const void *value, device *owner) {
    const int64_t size = (int64_t)to->way.size;
    const int64_t total = to->count * size;
    const device_place start = residence_place(to);
    const sk_array seed = {
        (void *)value, {integer_clamp(FILL_SEED / size, 1, to->count), 1, 1, 1}, {0}};
    const route repeated = route_of_array(&seed, (size_t)size);
    ERROR_TRY(transfer_write(owner, start, &repeated));
    for (int64_t done = seed.extent[0] * size; done < total; done *= 2) {
        owner->busy = true;
        ERROR_TRY(owner->backend->copy(owner->self,
                                       (device_place){start.buffer, start.offset + done}, start,
                                       (size_t)integer_min(done, total - done)));
    }
    return SK_OK;
}

static sk_status fill(const sk_stream *to, const void *value, device *owner) {
    ERROR_TRY(device_check_alive(owner));
    ERROR_TRY(residence_bring(to->storage, owner, !to->is_whole));
    if (to->packed) {
        ERROR_TRY(fill_packed(to, value, owner));
    } else {
        device_place one;
        ERROR_TRY(borrow_place(owner, to->way.size, &one));
        ERROR_TRY(owner->backend->write(owner->self, one, value, to->way.size));
        ERROR_TRY(helpers_move(owner, HELPERS_FILL, to, one));
    }
    residence_wrote(to, 0);
    return SK_OK;
}

sk_status residence_fill(const sk_stream *to, const void *value, device *owner) {
    device_lock();
    return leave(owner, fill(to, value, owner));
}

static sk_status download(const sk_stream *from, const route *to, device *owner) {
    ERROR_TRY(device_check_alive(owner));
    if (from->packed) {
        return transfer_read(owner, residence_place(from), to);
    }
    device_place packed;
    ERROR_TRY(borrow_place(owner, route_bytes(to), &packed));
    ERROR_TRY(helpers_move(owner, HELPERS_GATHER, from, packed));
    return transfer_read(owner, packed, to);
}

/* Another reader may have moved the stream since the caller looked. */
sk_status residence_download(const sk_stream *from, const route *to) {
    device_lock();
    device *const owner = from->storage->device;
    if (!(stream_state(from) & STORAGE_ON_HOST)) {
        return leave(owner, download(from, to, owner));
    }
    device_unlock();
    route_copy(to, &from->way);
    return SK_OK;
}
