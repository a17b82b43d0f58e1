/* A chunk is one grid of the plan that the whole launch would have, so the results have the same
 * bits. The kernel still sees the positions of the whole domain: each array starts so far before
 * its chunk that the grid's corner falls on the chunk's first element. */
#include "device/chunks.h"

#include "core/integer.h"
#include "core/part.h"
#include "core/profile.h"
#include "device/buffers.h"

/* Below this, the calls of a pipeline cost more than its overlap gains. */
#define SMALLEST_CHUNKED (INT64_C(8) << 20)
#define SMALLEST_CHUNK (INT64_C(4) << 20)
#define LARGEST_CHUNK (INT64_C(16) << 20)
#define WANTED_CHUNKS 8
#define CHUNK_SHARE_OF_MEMORY 16

#define ARRAY_ALIGNMENT 256
/* Rows of a multiple of so many elements stay aligned for any access. */
#define ROW_GRAIN 16

/* ---- Planning ---- */

static bool can_be_chunked(const launch *call, uint32_t param) {
    const launch_operand *const operand = &call->operands[param];
    const sk_role role = call->kernel->params[param].role;
    return (role == SK_ROLE_IN || launch_role_is_output(role)) &&
           operand->stream->storage == NULL && operand->stream->count == call->count &&
           !operand->staged && !operand->aliased;
}

static int64_t size_of(const launch *call, uint32_t param) {
    return (int64_t)sk_type_size(call->kernel->params[param].type);
}

static int64_t largest_chunk(const device *owner) {
    return integer_min(LARGEST_CHUNK, (int64_t)(owner->info.memory_size / CHUNK_SHARE_OF_MEMORY));
}

/* A GPU folds into streams far better from whole arrays. */
static int64_t most_unchunked(const launch *call, const device *owner) {
    const bool has_boxes = launch_cell_count(call->kernel) > 0 && layout_count(call->regions) > 1;
    return has_boxes && !owner->info.is_cpu
               ? (int64_t)(owner->info.memory_size / CHUNK_SHARE_OF_MEMORY)
               : integer_min(SMALLEST_CHUNKED, largest_chunk(owner));
}

bool chunks_select(launch *call, const device *owner) {
    int64_t bytes = 0;
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        bytes += can_be_chunked(call, param) ? call->count * size_of(call, param) : 0;
    }
    const bool pays = call->kernel->order == NULL && !part_is_shifted(call) &&
                      bytes > most_unchunked(call, owner);
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        call->operands[param].chunked = pays && can_be_chunked(call, param);
    }
    return pays;
}

static int64_t count_chunk_instances(const chunks *all) {
    const launch *const call = all->call;
    int64_t each = 0;
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        each += call->operands[param].chunked ? size_of(call, param) : 0;
    }
    const int64_t wanted = integer_max(call->count * each / WANTED_CHUNKS, SMALLEST_CHUNK);
    const int64_t padding = (int64_t)call->kernel->param_count * ARRAY_ALIGNMENT;
    return (integer_min(wanted, largest_chunk(all->owner)) - padding) / integer_max(each, 1);
}

/* Keeps the fastest dimensions whole if it can, and leaves room for the rows of a group. */
static void narrow_grids(chunks *all, grid_plan *plan) {
    int64_t room = count_chunk_instances(all);
    for (int dimension = 0; dimension < 4; dimension++) {
        int64_t unit = plan->cover[dimension];
        int64_t allowed = room;
        if (dimension == 0) {
            unit *= ROW_GRAIN / integer_common_divisor(unit, ROW_GRAIN);
            allowed /= integer_min(plan->cover[1], plan->extent[1]);
        }
        if (integer_min(plan->section[dimension], plan->span[dimension]) > allowed) {
            plan->span[dimension] =
                integer_min(plan->span[dimension], integer_max(allowed / unit, 1) * unit);
        }
        all->extent[dimension] = integer_min(plan->section[dimension], plan->span[dimension]);
        room /= all->extent[dimension];
    }
}

/* Where an array lies in a chunk. The parameter after the last gives the size of the chunk. */
static int64_t offset_of(const chunks *all, uint32_t param) {
    int64_t offset = 0;
    for (uint32_t before = 0; before < param; before++) {
        if (all->call->operands[before].chunked) {
            const int64_t size = layout_count(all->extent) * size_of(all->call, before);
            offset += integer_divide_up(size, ARRAY_ALIGNMENT) * ARRAY_ALIGNMENT;
        }
    }
    return offset;
}

sk_status chunks_begin(chunks *all, launch *call, device *owner, grid_plan *plan) {
    *all = (chunks){.call = call, .owner = owner};
    narrow_grids(all, plan);
    all->size = (size_t)offset_of(all, call->kernel->param_count);
    for (int turn = 0; turn < CHUNKS_IN_FLIGHT; turn++) {
        char *slot = NULL;
        ERROR_TRY(buffers_borrow(owner, all->size, &all->buffers[turn]));
        ERROR_TRY(transfer_claim_slot(owner, turn, all->size, &slot));
    }
    /* Earlier launches may still be using the buffers. */
    return device_order(owner, DEVICE_MAIN, DEVICE_UPLOADS);
}

/* ---- One array of one chunk ---- */

typedef struct piece {
    const route *host;
    const sk_box *box;
    int64_t extent[4];
    sk_array in_slot;
    device_place in_buffer;
    size_t size; /* from the first element to the last */
} piece;

static piece find_piece(const chunks *all, int64_t turn, char *slot, uint32_t param) {
    const int64_t offset = offset_of(all, param);
    const size_t size = (size_t)size_of(all->call, param);
    piece one = {.host = &all->call->operands[param].stream->way,
                 .box = &all->boxes[turn % CHUNKS_IN_FLIGHT],
                 .in_slot = layout_packed(slot + offset, all->extent, size),
                 .in_buffer = {all->buffers[turn % CHUNKS_IN_FLIGHT], offset},
                 .size = size};
    for (int dimension = 0; dimension < 4; dimension++) {
        one.extent[dimension] = one.box->hi[dimension] - one.box->lo[dimension];
        one.size += (size_t)((one.extent[dimension] - 1) * one.in_slot.stride[dimension]);
    }
    return one;
}

static void copy_piece(const chunks *all, const piece *one, profile_cost direction) {
    const double start = profile_clock();
    route_move_box(one->host, all->call->extent, one->box, &one->in_slot,
                   direction == PROFILE_UPLOAD ? ROUTE_READ : ROUTE_WRITE);
    profile_charge(direction, start, (size_t)layout_count(one->extent) * one->host->size);
}

static sk_status upload_piece(const chunks *all, const piece *one) {
    copy_piece(all, one, PROFILE_UPLOAD);
    return all->owner->backend->send(all->owner->self, DEVICE_UPLOADS, one->in_buffer,
                                     one->in_slot.data, one->size);
}

static sk_status download_piece(const chunks *all, const piece *one) {
    return all->owner->backend->receive(all->owner->self, DEVICE_DOWNLOADS, one->in_buffer,
                                        one->in_slot.data, one->size);
}

static sk_status deliver_piece(const chunks *all, const piece *one) {
    copy_piece(all, one, PROFILE_DOWNLOAD);
    return SK_OK;
}

/* ---- The pipeline ---- */

/* Waits for a chunk's slot, and acts on each of its arrays but those of one role. */
static sk_status for_pieces(const chunks *all, int64_t turn, sk_role passed_over,
                            sk_status (*action)(const chunks *, const piece *)) {
    char *slot = NULL;
    ERROR_TRY(transfer_claim_slot(all->owner, turn % CHUNKS_IN_FLIGHT, all->size, &slot));
    for (uint32_t param = 0; param < all->call->kernel->param_count; param++) {
        if (all->call->operands[param].chunked &&
            all->call->kernel->params[param].role != passed_over) {
            const piece one = find_piece(all, turn, slot, param);
            ERROR_TRY(action(all, &one));
        }
    }
    return SK_OK;
}

static sk_status deliver_until(chunks *all, int64_t end) {
    for (; all->delivered < end; all->delivered++) {
        ERROR_TRY(for_pieces(all, all->delivered, SK_ROLE_IN, deliver_piece));
    }
    return SK_OK;
}

sk_status chunks_send(chunks *all, const sk_box *box) {
    ERROR_TRY(deliver_until(all, all->sent + 1 - CHUNKS_IN_FLIGHT));
    all->boxes[all->sent % CHUNKS_IN_FLIGHT] = *box;
    return for_pieces(all, all->sent, SK_ROLE_OUT, upload_piece);
}

sk_status chunks_attach(chunks *all) {
    launch *const call = all->call;
    const int64_t turn = all->sent % CHUNKS_IN_FLIGHT;
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        if (!call->operands[param].chunked) {
            continue;
        }
        const sk_array packed = layout_packed(NULL, all->extent, (size_t)size_of(call, param));
        const int64_t before = layout_offset(&packed, all->boxes[turn].lo);
        const device_place place = {all->buffers[turn], offset_of(all, param) - before};
        memcpy(call->arrays[param].stride, packed.stride, sizeof packed.stride);
        device_point_array(all->owner, call, param, place);
    }
    return device_order(all->owner, DEVICE_UPLOADS, DEVICE_MAIN);
}

sk_status chunks_receive(chunks *all) {
    ERROR_TRY(device_order(all->owner, DEVICE_MAIN, DEVICE_DOWNLOADS));
    ERROR_TRY(for_pieces(all, all->sent, SK_ROLE_IN, download_piece));
    return transfer_engage_slot(all->owner, all->sent++ % CHUNKS_IN_FLIGHT, DEVICE_DOWNLOADS);
}

sk_status chunks_end(chunks *all, sk_status status) {
    if (status == SK_OK) {
        status = deliver_until(all, all->sent);
    }
    if (status != SK_OK) {
        device_drain(all->owner);
    }
    return status;
}
