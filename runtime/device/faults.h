/* The faults of queued launches, which come to light only when somebody waits.
 *
 * Each thread's launches record their first fault in a channel of its own, and each storage knows
 * the channels of the launches that its contents came from. So a thread hears of its own faults and
 * of those that spoil its data, and not of a stranger's. All here needs the devices' lock. */
#ifndef STREAMRT_DEVICE_FAULTS_H
#define STREAMRT_DEVICE_FAULTS_H

#include "core/fault.h"

/* A set of channels has a bit for each. Threads beyond this many share channels. */
#define FAULTS_CHANNEL_COUNT 64
#define FAULTS_ALL_CHANNELS UINT64_MAX
#define FAULTS_NO_TAG UINT32_MAX

typedef struct faults_channel {
    void *buffer;          /* one sk_fault, and then `alarm` */
    uint32_t *alarm;       /* null, or host memory that a kernel sets when it records a fault */
    fault_context *tagged; /* by tag: the launches since the channel was last read */
    uint32_t tag_count;
    struct faults_orphan *orphan; /* explains the fault, if its kernel is gone */
} faults_channel;

/* The set that holds the calling thread's channel. */
uint64_t faults_own_channel(void);

/* Gives a launch that can fail its tag and its buffer. Now and then this waits, and may report a
 * late failure. */
sk_status faults_tag_launch(struct device *owner, const launch *call, uint32_t *tag, void **buffer);

/* Waits for the queue, and reports one fault from the thread's channel or the given ones. Unless it
 * is that of the thread's launch `own_tag`, it is described as a late one. */
sk_status faults_settle(struct device *owner, uint64_t channels, uint32_t own_tag);

/* Once the queues are done: explains now any fault of a module that is about to go. */
void faults_detach(struct device *owner, const sk_module *module);

#endif
