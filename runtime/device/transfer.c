/* A driver copies ordinary memory through pinned memory of its own, on one thread, which is several
 * times slower than the bus. */
#include "device/transfer.h"

#include "core/integer.h"
#include "core/profile.h"
#include "device/device.h"

/* The first piece is copied before the bus has work, so a transfer should have several. */
#define WANTED_PIECES 8
#define SLOTS_IN_TURN 3
#define SMALLEST_PIECE (INT64_C(1) << 20)
#define LARGEST_UPLOAD (INT64_C(16) << 20)
#define LARGEST_DOWNLOAD (INT64_C(4) << 20)
#define SMALLEST_SLOT (INT64_C(64) << 10)

/* ---- Slots ---- */

static sk_status grow_slot(device *owner, transfer_slot *slot, size_t size) {
    if (slot->pinned.handle != NULL) {
        owner->backend->unpin(owner->self, &slot->pinned);
    }
    memory_release(&slot->unpinned);
    slot->size = 0;
    size = (size_t)integer_power_of_two_up(integer_max((int64_t)size, SMALLEST_SLOT));
    if (owner->backend->pin(owner->self, size, &slot->pinned) != SK_OK) {
        slot->pinned.handle = NULL;
        ERROR_TRY(memory_allocate(&slot->unpinned, size, 1));
        slot->pinned.data = slot->unpinned.data;
    }
    slot->size = size;
    return SK_OK;
}

sk_status transfer_claim_slot(device *owner, int64_t turn, size_t size, char **data) {
    transfer_slot *const slot = &owner->slots[turn % TRANSFER_SLOT_COUNT];
    if (slot->is_busy) {
        slot->is_busy = false;
        ERROR_TRY(owner->backend->wait(owner->self, slot->event));
    }
    if (slot->size < size) {
        ERROR_TRY(grow_slot(owner, slot, size));
    }
    *data = slot->pinned.data;
    return SK_OK;
}

sk_status transfer_engage_slot(device *owner, int64_t turn, device_queue queue) {
    transfer_slot *const slot = &owner->slots[turn % TRANSFER_SLOT_COUNT];
    const sk_status status = owner->backend->mark(owner->self, queue, &slot->event);
    slot->is_busy = status == SK_OK;
    if (status != SK_OK) {
        owner->backend->finish(owner->self, queue);
    }
    return status;
}

transfer_mailbox *transfer_find_mailbox(device *owner) {
    if (owner->info.reaches_pinned && owner->mailbox.data == NULL &&
        owner->backend->pin(owner->self, sizeof(transfer_mailbox), &owner->mailbox) != SK_OK) {
        owner->mailbox.data = NULL;
    }
    return (transfer_mailbox *)owner->mailbox.data;
}

/* ---- Transfers ---- */

typedef struct pieces {
    device *owner;
    const route *host;
    device_place place;
    int64_t length; /* in elements, of all but the last */
    int64_t count;
    int64_t first_turn;
    int64_t largest; /* the bytes of a piece */
    int64_t slot_count;
} pieces;

typedef struct piece {
    int64_t first;
    int64_t length;
    size_t size;
    device_place place;
    char *slot;
} piece;

static int64_t slot_of(const pieces *all, int64_t turn) {
    return (all->first_turn + turn) % all->slot_count;
}

static sk_status claim_piece(const pieces *all, int64_t turn, piece *one) {
    const size_t size = all->host->size;
    one->first = turn * all->length;
    one->length = integer_min(all->length, route_count(all->host) - one->first);
    one->size = (size_t)one->length * size;
    one->place = (device_place){all->place.buffer, all->place.offset + one->first * (int64_t)size};
    return transfer_claim_slot(all->owner, slot_of(all, turn), (size_t)all->length * size,
                               &one->slot);
}

/* Cuts a transfer and gets its slots, so that a lack of memory cannot stop it half way. */
static sk_status cut(pieces *all) {
    const int64_t size = (int64_t)all->host->size;
    const int64_t count = route_count(all->host);
    const int64_t bytes = integer_clamp(count * size / WANTED_PIECES, SMALLEST_PIECE, all->largest);
    all->length = integer_clamp(bytes / size, 1, count);
    all->count = integer_divide_up(count, all->length);
    /* Only a long download takes more than a few slots, which are slow to pin. */
    all->first_turn = all->owner->next_turn % SLOTS_IN_TURN;
    all->owner->next_turn += all->count;
    for (int64_t turn = 0; turn < integer_min(all->count, all->slot_count); turn++) {
        piece one;
        ERROR_TRY(claim_piece(all, turn, &one));
    }
    return SK_OK;
}

static sk_status write_pieces(pieces *all) {
    device *const owner = all->owner;
    ERROR_TRY(cut(all));
    owner->busy = true;
    for (int64_t turn = 0; turn < all->count; turn++) {
        piece one;
        ERROR_TRY(claim_piece(all, turn, &one));
        route_read(all->host, one.first, one.length, one.slot);
        ERROR_TRY(owner->backend->send(owner->self, DEVICE_MAIN, one.place, one.slot, one.size));
        ERROR_TRY(transfer_engage_slot(owner, slot_of(all, turn), DEVICE_MAIN));
    }
    return SK_OK;
}

/* With nothing to overlap, one call of the driver does it all. */
static sk_status read_one_piece(const pieces *all) {
    device *const owner = all->owner;
    piece one;
    ERROR_TRY(claim_piece(all, 0, &one));
    ERROR_TRY(owner->backend->read(owner->self, one.place, one.slot, one.size));
    owner->busy = false;
    route_write(all->host, one.first, one.length, one.slot);
    return SK_OK;
}

static sk_status read_pieces(pieces *all) {
    device *const owner = all->owner;
    ERROR_TRY(cut(all));
    if (all->count == 1) {
        return read_one_piece(all);
    }
    for (int64_t turn = 0, asked = 0; turn < all->count; turn++) {
        piece one;
        for (; asked < integer_min(turn + all->slot_count, all->count); asked++) {
            ERROR_TRY(claim_piece(all, asked, &one));
            ERROR_TRY(
                owner->backend->receive(owner->self, DEVICE_MAIN, one.place, one.slot, one.size));
            ERROR_TRY(transfer_engage_slot(owner, slot_of(all, asked), DEVICE_MAIN));
        }
        ERROR_TRY(claim_piece(all, turn, &one));
        route_write(all->host, one.first, one.length, one.slot);
    }
    return SK_OK;
}

static sk_status move(pieces *all, profile_cost direction) {
    device *const owner = all->owner;
    const size_t size = route_bytes(all->host);
    if (!route_is_packed(all->host) || !owner->info.is_cpu) {
        return direction == PROFILE_UPLOAD ? write_pieces(all) : read_pieces(all);
    }
    void *const data = route_start(all->host);
    return direction == PROFILE_UPLOAD ? owner->backend->write(owner->self, all->place, data, size)
                                       : owner->backend->read(owner->self, all->place, data, size);
}

static sk_status transfer(pieces all, profile_cost direction) {
    ERROR_TRY(device_finish_for_profile(all.owner));
    const double start = profile_clock();
    ERROR_TRY(move(&all, direction));
    ERROR_TRY(device_finish_for_profile(all.owner));
    profile_charge(direction, start, route_bytes(all.host));
    return SK_OK;
}

sk_status transfer_write(device *owner, device_place to, const route *from) {
    return transfer((pieces){.owner = owner,
                             .host = from,
                             .place = to,
                             .largest = LARGEST_UPLOAD,
                             .slot_count = SLOTS_IN_TURN},
                    PROFILE_UPLOAD);
}

sk_status transfer_read(device *owner, device_place from, const route *to) {
    return transfer((pieces){.owner = owner,
                             .host = to,
                             .place = from,
                             .largest = LARGEST_DOWNLOAD,
                             .slot_count = TRANSFER_SLOT_COUNT},
                    PROFILE_DOWNLOAD);
}

sk_status transfer_read_without_slots(device *owner, device_place from, const route *to) {
    memory_block packed;
    ERROR_TRY(memory_allocate(&packed, route_bytes(to), 1));
    const sk_status status = owner->backend->read(owner->self, from, packed.data, packed.size);
    if (status == SK_OK) {
        route_write(to, 0, route_count(to), packed.data);
    }
    memory_release(&packed);
    return status;
}
