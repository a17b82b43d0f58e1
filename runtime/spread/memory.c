/* Reserves, opens and reuses the addresses of distributed streams. */
#include "spread/memory.h"

#include "core/error.h"
#include "core/integer.h"
#include "device/residence.h"
#include "spread/sheet.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

/* A device's buffer starts this evenly within the stream, so that wide accesses stay aligned. */
#define DEVICE_GRAIN 256

static int64_t size_of(const spread *self) {
    return self->rows * self->row_bytes;
}

/* ---- Opening ---- */

static void note_opening(spread *self, span bytes) {
    span *known = self->openings;
    while (known < self->openings + SPREAD_MOST_OPENINGS - 1 && known->hi > 0 &&
           (bytes.hi < known->lo || known->hi < bytes.lo)) {
        known++;
    }
    const bool joins = known->hi > 0 && bytes.hi >= known->lo && known->hi >= bytes.lo;
    *known = joins ? span_hull(*known, bytes) : bytes;
}

static sk_status open_bytes(spread *self, span bytes) {
    for (int index = 0; index < SPREAD_MOST_OPENINGS; index++) {
        if (span_holds(self->openings[index], bytes)) {
            return SK_OK;
        }
    }
    char *const first = self->data + bytes.lo;
    char *const start = first - (uintptr_t)first % (uintptr_t)sysconf(_SC_PAGESIZE);
    const size_t size = (size_t)(self->data + bytes.hi - start);
    if (mprotect(start, size, PROT_READ | PROT_WRITE) != 0) {
        return ERROR_SET(SK_ERROR_MEMORY, "out of memory for %" PRId64 " bytes",
                         span_length(bytes));
    }
    note_opening(self, bytes);
    return SK_OK;
}

static sk_status widen_local(spread *self, span bytes) {
    storage *const local = self->local;
    const int64_t start = (char *)local->host.data - self->data;
    const span old = {start, start + (int64_t)local->host.size};
    if (span_holds(old, bytes)) {
        return SK_OK;
    }
    span wide = span_hull(old, bytes);
    wide.lo -= wide.lo % DEVICE_GRAIN;
    ERROR_TRY(open_bytes(self, wide));
    return residence_widen(local, self->data + wide.lo, (size_t)span_length(wide));
}

sk_status spread_open(spread *self, overlap_span addresses, bool for_device) {
    const span bytes = {(int64_t)(addresses.start - (uintptr_t)self->data),
                        (int64_t)(addresses.end - (uintptr_t)self->data)};
    return for_device ? widen_local(self, bytes) : open_bytes(self, bytes);
}

/* ---- Spares, since touching fresh pages takes longer than many a kernel ---- */

static void destroy(spread *self) {
    if (self == NULL) {
        return;
    }
    if (self->local != NULL) {
        storage_let_go(self->local, false);
    }
    if (self->mapping != NULL) {
        munmap(self->mapping, self->mapping_size);
    }
    free(self);
}

void spread_free_spares(sk_ranks *ranks) {
    for (int index = 0; index < RANKS_MOST_SPARES; index++) {
        destroy(ranks->spares[index]);
        ranks->spares[index] = NULL;
    }
}

/* If none has the shape, they all go: so they never add to the most that a program holds. */
static spread *take_spare(const spread *like) {
    sk_ranks *const ranks = like->ranks;
    spread *found = NULL;
    if (atomic_flag_test_and_set(&ranks->spares_are_busy)) {
        return NULL;
    }
    for (int index = 0; like->is_temporary && !found && index < RANKS_MOST_SPARES; index++) {
        spread *const spare = ranks->spares[index];
        if (spare != NULL && spare->rows == like->rows && spare->row_bytes == like->row_bytes) {
            found = spare;
            ranks->spares[index] = NULL;
        }
    }
    if (found == NULL) {
        spread_free_spares(ranks);
    }
    atomic_flag_clear(&ranks->spares_are_busy);
    return found;
}

void spread_release(spread *self) {
    sk_ranks *const ranks = self->ranks;
    self->is_collected = false;
    if (self->is_temporary && self->local->device == NULL &&
        !atomic_flag_test_and_set(&ranks->spares_are_busy)) {
        for (int index = 0; self != NULL && index < RANKS_MOST_SPARES; index++) {
            if (ranks->spares[index] == NULL) {
                ranks->spares[index] = self;
                self = NULL;
            }
        }
        atomic_flag_clear(&ranks->spares_are_busy);
    }
    destroy(self);
    sk_ranks_let_go(ranks);
}

/* ---- Making ---- */

/* Addresses that cannot be written count against no limit on memory. */
static sk_status reserve(spread *self) {
    const bool is_large = (size_t)size_of(self) > HUGE_PAGE / 2;
    const size_t offset = is_large ? memory_next_stagger() : 0;
    self->mapping_size = offset + (size_t)size_of(self) + (is_large ? HUGE_PAGE : 1);
    char *const mapping =
        mmap(NULL, self->mapping_size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) {
        return ERROR_SET(SK_ERROR_MEMORY, "out of address space for %" PRId64 " bytes",
                         size_of(self));
    }
    self->mapping = mapping;
    self->data = mapping + (is_large ? -(uintptr_t)mapping % HUGE_PAGE + offset : 0);
#ifdef MADV_HUGEPAGE
    madvise(mapping, self->mapping_size, MADV_HUGEPAGE);
#endif
    return SK_OK;
}

static sk_status furnish(spread *self) {
    const span rows = holding_of(holding_even(self->rows, self->ranks->count), self->ranks->rank);
    span own = {rows.lo * self->row_bytes, rows.hi * self->row_bytes};
    own.lo -= span_length(own) > 0 ? own.lo % DEVICE_GRAIN : 0;
    ERROR_TRY(reserve(self));
    ERROR_TRY(open_bytes(self, own));
    ERROR_TRY(storage_make(&self->local));
    storage_hold(self->local, false);
    self->local->is_foreign = true;
    self->local->state = STORAGE_ON_HOST | STORAGE_ALL_ZERO;
    self->local->host =
        (memory_block){.data = self->data + own.lo, .size = (size_t)span_length(own)};
    return SK_OK;
}

static sk_status make(spread **made, const spread *like) {
    *made = take_spare(like);
    if (*made == NULL) {
        *made = malloc(sizeof **made);
        if (*made == NULL) {
            return ERROR_SET(SK_ERROR_MEMORY, "out of memory");
        }
        **made = *like;
        const sk_status status = furnish(*made);
        if (status != SK_OK) {
            destroy(*made);
            return status;
        }
    }
    atomic_fetch_add(&like->ranks->holders, 1);
    return SK_OK;
}

static sk_status attach(sk_stream *stream, const spread *like) {
    storage *whole = NULL;
    ERROR_TRY(storage_make(&whole));
    const sk_status status = make(&whole->spread, like);
    if (status != SK_OK) {
        free(whole);
        return status;
    }
    storage_hold(whole, false);
    whole->state = STORAGE_ON_HOST;
    whole->host = (memory_block){.data = whole->spread->data, .size = (size_t)size_of(like)};
    stream->storage = whole;
    stream->way.base = whole->host.data;
    stream_derive(stream);
    return SK_OK;
}

sk_status spread_own(sk_stream *stream, sk_ranks *ranks, sk_type type, sk_shape shape,
                     bool is_zeroed) {
    ERROR_TRY(stream_outline(stream, type, shape));
    const int64_t rows = stream->layout.extent[shape.rank - 1];
    return attach(stream,
                  &(spread){.ranks = ranks,
                            .rows = rows,
                            .row_bytes = (int64_t)route_bytes(&stream->way) / integer_max(rows, 1),
                            .is_temporary = !is_zeroed});
}

sk_status spread_unshare(sk_stream *stream) {
    const spread *const old = spread_of(stream);
    sk_stream fresh = *stream;
    ERROR_TRY(attach(&fresh, &(spread){.ranks = old->ranks,
                                       .rows = old->rows,
                                       .row_bytes = old->row_bytes,
                                       .is_temporary = true}));
    const sheet to = sheet_of(&fresh);
    const sheet from = sheet_of(stream);
    const sk_status status = sheet_copy(&to, &from, holding_own(stream), sheet_home(&from));
    stream_discard(status == SK_OK ? stream : &fresh);
    *stream = status == SK_OK ? fresh : *stream;
    return status;
}
