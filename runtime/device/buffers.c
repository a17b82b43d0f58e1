/* Keeps the temporary buffers of recent launches, since drivers are slow to allocate and wait for
 * the queue when they free. */
#include "device/buffers.h"

#include "core/layout.h"

#include <stdlib.h>

#define MOST_SPARES 64
#define SPARE_SHARE_OF_MEMORY 8

/* The list has the most recently lent first. */
typedef struct spare_buffer {
    struct spare_buffer *next;
    void *buffer;
    size_t size;
    bool lent;
} spare_buffer;

/* Releases the idle spares that do not fit in `budget` bytes. Returns whether there were any. */
static bool trim_spares(device *owner, size_t budget) {
    bool released = false;
    int kept = 0;
    for (spare_buffer **link = &owner->spares; *link != NULL;) {
        spare_buffer *const spare = *link;
        if (spare->lent || (spare->size <= budget && kept < MOST_SPARES)) {
            budget -= spare->lent ? 0 : spare->size;
            kept++;
            link = &spare->next;
        } else {
            *link = spare->next;
            owner->backend->release(owner->self, spare->buffer);
            free(spare);
            released = true;
        }
    }
    return released;
}

sk_status buffers_allocate(device *owner, size_t size, void **buffer) {
    sk_status status = owner->backend->allocate(owner->self, size, buffer);
    if (status == SK_ERROR_MEMORY && trim_spares(owner, 0)) {
        status = owner->backend->allocate(owner->self, size, buffer);
    }
    if (status == SK_OK) {
        return SK_OK;
    }
    *buffer = NULL;
    return ERROR_SET(status, "cannot get %zu bytes of memory on %s: %s", size, owner->info.name,
                     error_drafted());
}

/* Unlinks an idle spare that is large enough and wastes little, if there is one. */
static spare_buffer *take_spare(device *owner, size_t size) {
    for (spare_buffer **link = &owner->spares; *link != NULL; link = &(*link)->next) {
        spare_buffer *const spare = *link;
        if (!spare->lent && spare->size >= size && spare->size / 2 <= size) {
            *link = spare->next;
            return spare;
        }
    }
    return NULL;
}

sk_status buffers_borrow(device *owner, size_t size, void **buffer) {
    spare_buffer *spare = take_spare(owner, size);
    if (spare == NULL) {
        ERROR_TRY(buffers_allocate(owner, size, buffer));
        spare = malloc(sizeof *spare);
        if (spare == NULL) {
            owner->backend->release(owner->self, *buffer);
            return ERROR_SET(SK_ERROR_MEMORY, "out of memory");
        }
        *spare = (spare_buffer){.buffer = *buffer, .size = size};
    }
    spare->lent = true;
    spare->next = owner->spares;
    owner->spares = spare;
    *buffer = spare->buffer;
    return SK_OK;
}

void buffers_return_all(device *owner) {
    if (owner->spares == NULL || !owner->spares->lent) {
        return;
    }
    for (spare_buffer *spare = owner->spares; spare != NULL; spare = spare->next) {
        spare->lent = false;
    }
    trim_spares(owner, owner->info.memory_size / SPARE_SHARE_OF_MEMORY);
}

sk_status buffers_write_array(device *owner, void *buffer, const sk_array *from, size_t size) {
    const size_t count = (size_t)layout_count(from->extent);
    if (layout_is_packed(from, size)) {
        return owner->backend->write(owner->self, buffer, from->data, count * size);
    }
    memory_block scratch;
    ERROR_TRY(memory_allocate(&scratch, count, size));
    const sk_array packed = layout_packed(scratch.data, from->extent, size);
    layout_copy(&packed, from, size);
    const sk_status status = owner->backend->write(owner->self, buffer, scratch.data, scratch.size);
    memory_release(&scratch);
    return status;
}

sk_status buffers_read_array(device *owner, void *buffer, const sk_array *to, size_t size) {
    const size_t count = (size_t)layout_count(to->extent);
    if (layout_is_packed(to, size)) {
        return owner->backend->read(owner->self, buffer, to->data, count * size);
    }
    memory_block scratch;
    ERROR_TRY(memory_allocate(&scratch, count, size));
    const sk_status status = owner->backend->read(owner->self, buffer, scratch.data, scratch.size);
    if (status == SK_OK) {
        const sk_array packed = layout_packed(scratch.data, to->extent, size);
        layout_copy(to, &packed, size);
    }
    memory_release(&scratch);
    return status;
}
