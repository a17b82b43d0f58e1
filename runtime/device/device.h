/* The devices of the process: their opening, their lock and their compiled code. */
#ifndef STREAMRT_DEVICE_DEVICE_H
#define STREAMRT_DEVICE_DEVICE_H

#include "core/error.h"
#include "core/profile.h"
#include "device/faults.h"
#include "device/transfer.h"
#include "drivers/backend.h"

typedef struct device {
    atomic_int stage;
    /* These five do not change once the device has been opened. */
    sk_target_id target;
    const device_backend *backend;
    void *self;
    device_info info;
    char obstacle[ERROR_CAPACITY];

    bool busy; /* work has been queued since the last wait */
    faults_channel channels[FAULTS_CHANNEL_COUNT];
    struct listed_buffer *spares;
    struct listed_buffer *loans;
    transfer_slot slots[TRANSFER_SLOT_COUNT];
    device_pinned mailbox;
    int64_t next_turn; /* among the slots, so that one upload need not wait for the last */
    void *events[DEVICE_QUEUE_COUNT]; /* at which each queue was last followed */
    storage *anchored;                /* those that are not foreign */
    void *helpers;                    /* the program of helpers.cl */
    device_function move;
    device_function fold_cells;
} device;

/* Opens the target's device on first use. Gives null if there is none; that is not a failure.
 * `detail`, which may be null, gets the device's name or the reason. */
device *device_find(sk_target_id target, const char **detail);

/* Makes this CUDA device the one that device_find gives, if it can be opened. */
sk_status device_use_cuda(int ordinal);

/* Of several devices, the process takes the one with this number, modulo their count. It has no
 * effect on a choice that has been made. */
void device_set_seat(int seat);

/* Fails in the child of a fork. */
sk_status device_check_alive(const device *owner);
bool device_is_alive(const device *owner);

/* Whether the device can give a kernel the arithmetic that it was compiled for. */
sk_status device_check_kernel(const device *owner, const sk_kernel *kernel);

/* One lock guards all devices, since a stream may move between them. Its holder has the default
 * floating-point state. The functions after these two need it. */
void device_lock(void);
void device_unlock(void);

/* Compiles the entry on first use. */
sk_status device_find_function(device *owner, const sk_kernel *kernel, uint32_t entry,
                               const device_function **function);

/* The same for launches of which these sk_fact bits hold. */
sk_status device_find_special(device *owner, const sk_kernel *kernel, uint32_t entry,
                              unsigned facts, const device_function **function);

/* Makes what `later` gets from now on wait for all that `earlier` holds. */
sk_status device_order(device *owner, device_queue earlier, device_queue later);

/* Waits for every queue after a failure, and keeps that failure's message. */
void device_drain(device *owner);

/* Under SK_PROFILE, waits for the main queue, so that its time goes to the right call. */
static inline sk_status device_finish_for_profile(device *owner) {
    return profile_is_on ? owner->backend->finish(owner->self, DEVICE_MAIN) : SK_OK;
}

/* Gives a launch's array the inputs by which a kernel finds it. The offset may be negative. */
static inline void device_point_array(const device *owner, launch *call, uint32_t param,
                                      device_place place) {
    const bool is_address = owner->info.has_addresses;
    call->arrays[param].data = is_address ? (char *)place.buffer + place.offset : place.buffer;
    call->operands[param].offset = is_address ? 0 : place.offset;
}

#endif
