/* Tags the launches that can fail, and reads their faults back when the queue has drained. */
#include "device/faults.h"

#include "device/buffers.h"

#include <stdio.h>
#include <stdlib.h>

/* A queue that is never waited for is drained after so many launches that can fail. Drivers hold
 * fewer than this in flight, so the wait costs the device one short pause. */
#define TAG_CAPACITY 4096

static int own_index(void) {
    static unsigned thread_count;
    static _Thread_local int index = -1;
    if (index < 0) {
        index = (int)(thread_count++ % FAULTS_CHANNEL_COUNT);
    }
    return index;
}

uint64_t faults_own_channel(void) {
    return UINT64_C(1) << own_index();
}

typedef struct record {
    sk_fault fault;
    uint32_t *alarm;
} record;

static sk_status clear_fault(device *owner, const faults_channel *channel) {
    const record none = {.alarm = channel->alarm};
    if (channel->alarm != NULL) {
        *channel->alarm = 0;
    }
    return owner->backend->write(owner->self, (device_place){channel->buffer, 0}, &none,
                                 sizeof none);
}

static sk_status open_channel(device *owner, faults_channel *channel) {
    transfer_mailbox *const mailbox = transfer_find_mailbox(owner);
    channel->alarm = mailbox ? &mailbox->alarms[channel - owner->channels] : NULL;
    if (channel->buffer == NULL) {
        ERROR_TRY(buffers_take(owner, sizeof(record), &channel->buffer));
    }
    ERROR_TRY(clear_fault(owner, channel));
    channel->tag_count = 0;
    channel->tagged = malloc(TAG_CAPACITY * sizeof *channel->tagged);
    return channel->tagged ? SK_OK : ERROR_SET(SK_ERROR_MEMORY, "out of memory");
}

static sk_status wait_for_queue(device *owner) {
    const bool is_busy = owner->busy;
    owner->busy = false;
    return is_busy ? owner->backend->finish(owner->self, DEVICE_MAIN) : SK_OK;
}

/* Leaves the fault as it is, if the alarm says that there is none. */
static sk_status fetch_fault(device *owner, const faults_channel *channel, sk_fault *fault) {
    if (channel->alarm != NULL) {
        ERROR_TRY(wait_for_queue(owner));
        if (*channel->alarm == 0) {
            return SK_OK;
        }
    }
    owner->busy = false;
    return owner->backend->read(owner->self, (device_place){channel->buffer, 0}, fault,
                                sizeof *fault);
}

typedef struct faults_orphan {
    sk_status status;
    char message[ERROR_CAPACITY];
} faults_orphan;

/* Stands in for an orphan that got no memory. */
static faults_orphan unexplained = {SK_ERROR_MEMORY, "an earlier call failed"};

static sk_status report_orphan(faults_channel *channel) {
    faults_orphan *const orphan = channel->orphan;
    const sk_status status = ERROR_SET(orphan->status, "%s", orphan->message);
    channel->orphan = NULL;
    if (orphan != &unexplained) {
        free(orphan);
    }
    return status;
}

static sk_status explain(const device *owner, const fault_context *tagged, uint32_t tag_count,
                         const sk_fault *fault, uint32_t own_tag) {
    if (fault->tag >= tag_count || fault->site > tagged[fault->tag].kernel->site_count) {
        return ERROR_SET(SK_ERROR_DEVICE, "%s reported a fault that no kernel can have",
                         owner->info.name);
    }
    const fault_context *const context = &tagged[fault->tag];
    const sk_status status = fault_report(context, fault);
    return fault->tag == own_tag ? status
                                 : ERROR_SET(status, "an earlier call of %s failed: %s",
                                             context->kernel->name, error_drafted());
}

/* Waits for the queue too, if the channel has been used. */
static sk_status read_channel(device *owner, faults_channel *channel, uint32_t own_tag) {
    const uint32_t tag_count = channel->tag_count;
    if (tag_count == 0) {
        return SK_OK;
    }
    channel->tag_count = 0;
    sk_fault fault = {0};
    ERROR_TRY(fetch_fault(owner, channel, &fault));
    if (fault.site == 0) {
        return SK_OK;
    }
    ERROR_TRY(clear_fault(owner, channel));
    return channel->orphan != NULL ? report_orphan(channel)
                                   : explain(owner, channel->tagged, tag_count, &fault, own_tag);
}

/* The first fault stays in its channel, so no other launch of the module can be blamed later. */
static void detach_channel(device *owner, faults_channel *channel, const sk_module *module) {
    sk_fault fault = {0};
    if (channel->tag_count == 0 || channel->orphan != NULL ||
        fetch_fault(owner, channel, &fault) != SK_OK || fault.site == 0 ||
        fault.tag >= channel->tag_count || channel->tagged[fault.tag].kernel->module != module) {
        return;
    }
    faults_orphan *const orphan = malloc(sizeof *orphan);
    channel->orphan = orphan != NULL ? orphan : &unexplained;
    if (orphan != NULL) {
        orphan->status = explain(owner, channel->tagged, channel->tag_count, &fault, FAULTS_NO_TAG);
        snprintf(orphan->message, sizeof orphan->message, "%s", error_drafted());
    }
}

void faults_detach(device *owner, const sk_module *module) {
    for (int index = 0; index < FAULTS_CHANNEL_COUNT; index++) {
        detach_channel(owner, &owner->channels[index], module);
    }
}

sk_status faults_tag_launch(device *owner, const launch *call, uint32_t *tag, void **buffer) {
    faults_channel *const channel = &owner->channels[own_index()];
    if (channel->tagged == NULL) {
        ERROR_TRY(open_channel(owner, channel));
    }
    if (channel->tag_count == TAG_CAPACITY) {
        ERROR_TRY(read_channel(owner, channel, FAULTS_NO_TAG));
    }
    *buffer = channel->buffer;
    *tag = channel->tag_count++;
    channel->tagged[*tag] = fault_context_of(call);
    return SK_OK;
}

sk_status faults_settle(device *owner, uint64_t channels, uint32_t own_tag) {
    ERROR_TRY(read_channel(owner, &owner->channels[own_index()], own_tag));
    for (; channels != 0; channels &= channels - 1) {
        ERROR_TRY(read_channel(owner, &owner->channels[__builtin_ctzll(channels)], FAULTS_NO_TAG));
    }
    return wait_for_queue(owner);
}
