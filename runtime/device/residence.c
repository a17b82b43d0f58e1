/* A storage has its host block and at most one buffer. A copy counts as current only once the
 * transfer to it has succeeded, so that a failure leaves the stream as it was. */
#include "device/residence.h"

#include "core/integer.h"
#include "core/layout.h"
#include "device/buffers.h"

#include <string.h>

/* A fill sends about so many bytes, and the device doubles them until the buffer is full. */
#define FILL_SEED 65536

static sk_status copy_out(storage *owned, void *to) {
    device *const owner = owned->device;
    if (atomic_load(&owned->state) & STORAGE_ON_HOST) {
        memmove(to, owned->host.data, to == owned->host.data ? 0 : owned->host.size);
        return SK_OK;
    }
    ERROR_TRY(device_check_alive(owner));
    return owner->backend->read(owner->self, owned->buffer, to, owned->host.size);
}

static sk_status settle(storage *owned) {
    if (owned->device == NULL || !device_is_alive(owned->device)) {
        return SK_OK;
    }
    ERROR_TRY(faults_settle(owned->device, owned->channels, FAULTS_NO_TAG));
    owned->channels = 0;
    return SK_OK;
}

static sk_status fetch(storage *owned) {
    ERROR_TRY(copy_out(owned, owned->host.data));
    atomic_fetch_or(&owned->state, STORAGE_ON_HOST);
    return settle(owned);
}

static void drop_buffer(storage *owned) {
    atomic_fetch_and(&owned->state, ~(unsigned)STORAGE_ON_DEVICE);
    if (device_is_alive(owned->device)) {
        owned->device->backend->release(owned->device->self, owned->buffer);
    }
    owned->device = NULL;
    owned->buffer = NULL;
}

static sk_status fill_buffer(storage *owned, const void *value, size_t size) {
    device *const owner = owned->device;
    const size_t total = owned->host.size;
    const int64_t count = integer_clamp(FILL_SEED / (int64_t)size, 1, (int64_t)(total / size));
    memory_block seed;
    ERROR_TRY(memory_allocate(&seed, (size_t)count, size));
    const sk_array row = layout_packed(seed.data, (const int64_t[]){count, 1, 1, 1}, size);
    layout_fill(&row, value, size);
    sk_status status = owner->backend->write(owner->self, owned->buffer, seed.data, seed.size);
    for (size_t done = seed.size; done < total && status == SK_OK; done *= 2) {
        owner->busy = true;
        status = owner->backend->copy(owner->self, owned->buffer, done, owned->buffer,
                                      done < total - done ? done : total - done);
    }
    memory_release(&seed);
    return status;
}

sk_status residence_bring(storage *owned, device *owner, bool needs_contents) {
    if (owned->device != NULL && owned->device != owner) {
        ERROR_TRY(fetch(owned));
        drop_buffer(owned);
    }
    if (owned->device == NULL) {
        ERROR_TRY(buffers_allocate(owner, owned->host.size, &owned->buffer));
        owned->device = owner;
    }
    const unsigned state = atomic_load(&owned->state);
    if (!needs_contents || (state & STORAGE_ON_DEVICE)) {
        return SK_OK;
    }
    ERROR_TRY(state & STORAGE_ALL_ZERO ? fill_buffer(owned, "", 1)
                                       : owner->backend->write(owner->self, owned->buffer,
                                                               owned->host.data, owned->host.size));
    atomic_fetch_or(&owned->state, STORAGE_ON_DEVICE);
    return SK_OK;
}

device *residence_device(const storage *owned) {
    device_lock();
    device *const owner = owned->device;
    device_unlock();
    return owner && device_is_alive(owner) ? owner : NULL;
}

/* Repeats `size` bytes through the storage. */
static sk_status replace(storage *owned, device *owner, const void *from, size_t size) {
    ERROR_TRY(residence_bring(owned, owner, false));
    ERROR_TRY(size == owned->host.size
                  ? owner->backend->write(owner->self, owned->buffer, from, size)
                  : fill_buffer(owned, from, size));
    residence_wrote(owned, 0);
    return SK_OK;
}

sk_status residence_fill(storage *owned, device *owner, const void *value, size_t size) {
    device_lock();
    const sk_status status = replace(owned, owner, value, size);
    device_unlock();
    return status;
}

sk_status residence_upload(storage *owned, device *owner, const void *from) {
    return residence_fill(owned, owner, from, owned->host.size);
}

sk_status residence_fetch(storage *owned) {
    device_lock();
    const sk_status status = fetch(owned);
    device_unlock();
    return status;
}

sk_status residence_download(storage *owned, void *to) {
    device_lock();
    sk_status status = copy_out(owned, to);
    if (status == SK_OK) {
        status = settle(owned);
    }
    device_unlock();
    return status;
}

/* No other thread may be using a stream that is being freed, so `device` can be read unlocked. */
sk_status residence_release(storage *owned) {
    if (owned->device == NULL) {
        return SK_OK;
    }
    device_lock();
    const sk_status status = settle(owned);
    drop_buffer(owned);
    device_unlock();
    return status;
}
