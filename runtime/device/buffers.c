/* Keeps the buffers that streams and launches are done with, since drivers are slow to allocate and
 * wait for the queue when they free. Sizes are rounded up, so that near ones share buffers. */
#include "device/buffers.h"

#include "core/integer.h"

#include <stdlib.h>

#define MOST_SPARES 256
#define SPARE_SHARE_OF_MEMORY 8

#define SIZES_PER_DOUBLING 8
#define FINEST_STEP 512
#define COARSEST_STEP (INT64_C(2) << 20)

typedef struct listed_buffer {
    struct listed_buffer *next; /* an older one */
    void *buffer;
    size_t size;
} listed_buffer;

static size_t round_size(size_t size) {
    const int64_t step = integer_clamp(
        integer_power_of_two_down((int64_t)size) / SIZES_PER_DOUBLING, FINEST_STEP, COARSEST_STEP);
    return (size_t)(integer_divide_up((int64_t)size, step) * step);
}

/* Releases the buffer if it cannot be listed. */
static bool push(device *owner, listed_buffer **list, void *buffer, size_t size) {
    listed_buffer *const listed = malloc(sizeof *listed);
    if (listed == NULL) {
        owner->backend->release(owner->self, buffer);
        return false;
    }
    *listed = (listed_buffer){*list, buffer, size};
    *list = listed;
    return true;
}

static void *pop(listed_buffer **link) {
    listed_buffer *const listed = *link;
    void *const buffer = listed->buffer;
    *link = listed->next;
    free(listed);
    return buffer;
}

/* Releases the spares that do not fit in `budget` bytes, the newest having the first claim. */
static void trim_spares(device *owner, size_t budget) {
    int kept = 0;
    for (listed_buffer **link = &owner->spares; *link != NULL;) {
        if ((*link)->size <= budget && kept++ < MOST_SPARES) {
            budget -= (*link)->size;
            link = &(*link)->next;
        } else {
            owner->backend->release(owner->self, pop(link));
        }
    }
}

sk_status buffers_take(device *owner, size_t size, void **buffer) {
    const size_t rounded = round_size(size);
    for (listed_buffer **link = &owner->spares; *link != NULL; link = &(*link)->next) {
        if ((*link)->size == rounded) {
            *buffer = pop(link);
            return SK_OK;
        }
    }
    sk_status status = owner->backend->allocate(owner->self, rounded, buffer);
    if (status == SK_ERROR_MEMORY) {
        /* OpenCL frees a released buffer only when the queue is done with it. */
        trim_spares(owner, 0);
        status = owner->backend->finish(owner->self, DEVICE_MAIN);
        status = status == SK_OK ? owner->backend->allocate(owner->self, rounded, buffer) : status;
    }
    if (status == SK_OK) {
        return SK_OK;
    }
    *buffer = NULL;
    return ERROR_SET(status, "cannot get %zu bytes of memory on %s: %s", size, owner->info.name,
                     error_drafted());
}

void buffers_give_back(device *owner, void *buffer, size_t size) {
    push(owner, &owner->spares, buffer, round_size(size));
    trim_spares(owner, owner->info.memory_size / SPARE_SHARE_OF_MEMORY);
}

sk_status buffers_borrow(device *owner, size_t size, void **buffer) {
    ERROR_TRY(buffers_take(owner, size, buffer));
    return push(owner, &owner->loans, *buffer, size) ? SK_OK
                                                     : ERROR_SET(SK_ERROR_MEMORY, "out of memory");
}

void buffers_return_all(device *owner) {
    while (owner->loans != NULL) {
        const size_t size = owner->loans->size;
        buffers_give_back(owner, pop(&owner->loans), size);
    }
}
