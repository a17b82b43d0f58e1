/* Opens each device once, keeps each module's compiled code, and waits for all queues. */
#include "device/device.h"

#include "core/process.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define DEVICE_COUNT (SK_TARGET_COUNT - SK_TARGET_OPENCL)

enum { STAGE_CLOSED, STAGE_OPENING, STAGE_READY, STAGE_MISSING, STAGE_FORKED };

static const char forked_text[] = "a child of fork cannot use a device that its parent opened";

/* A module's code on one device. sk_module's `state` points at an array of these. */
typedef struct module_code {
    void *program;
    device_function *functions; /* SK_MAX_ENTRIES for each kernel */
} module_code;

static device devices[DEVICE_COUNT] = {{.target = SK_TARGET_OPENCL, .backend = &opencl_backend},
                                       {.target = SK_TARGET_CUDA, .backend = &cuda_backend}};
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static process_floats holder_floats;

void device_lock(void) {
    pthread_mutex_lock(&lock);
    holder_floats = process_enter_floats();
}

void device_unlock(void) {
    process_leave_floats(holder_floats);
    pthread_mutex_unlock(&lock);
}

/* ---- Opening ---- */

/* The drivers' threads are gone, and so is any thread that held the lock. */
static void in_child(void) {
    pthread_mutex_init(&lock, NULL);
    for (int index = 0; index < DEVICE_COUNT; index++) {
        const int stage = atomic_load(&devices[index].stage);
        if (stage == STAGE_OPENING || stage == STAGE_READY) {
            atomic_store(&devices[index].stage, STAGE_FORKED);
        }
    }
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(NULL, NULL, in_child);
}

static void open_once(device *owner) {
    device_lock();
    if (atomic_load(&owner->stage) == STAGE_CLOSED) {
        atomic_store(&owner->stage, STAGE_OPENING);
        const bool opened = owner->backend->open(&owner->self, &owner->info) == SK_OK;
        snprintf(owner->obstacle, sizeof owner->obstacle, "%s", opened ? "" : error_drafted());
        atomic_store(&owner->stage, opened ? STAGE_READY : STAGE_MISSING);
    }
    device_unlock();
}

device *device_find(sk_target_id target, const char **detail) {
    device *const owner = &devices[target - SK_TARGET_OPENCL];
    if (atomic_load(&owner->stage) < STAGE_READY) {
        open_once(owner);
    }
    const int stage = atomic_load(&owner->stage);
    if (detail != NULL) {
        *detail = stage == STAGE_READY     ? owner->info.name
                  : stage == STAGE_MISSING ? owner->obstacle
                                           : forked_text;
    }
    return stage == STAGE_READY ? owner : NULL;
}

bool device_is_alive(const device *owner) {
    return atomic_load(&owner->stage) == STAGE_READY;
}

sk_status device_check_alive(const device *owner) {
    return device_is_alive(owner) ? SK_OK
                                  : ERROR_SET(SK_ERROR_DEVICE, "the stream is on %s, and %s",
                                              owner->info.name, forked_text);
}

/* ---- Code ---- */

sk_status device_check_kernel(const device *owner, const sk_kernel *kernel) {
    const device_info *const info = &owner->info;
    const char *lack = NULL;
    if ((kernel->flags & SK_KERNEL_USES_DOUBLE) && !info->has_doubles) {
        lack = "has no doubles, which the kernel uses";
    } else if (kernel->module->math == SK_MATH_STRICT && !info->rounds_correctly) {
        lack = "does not round division and square roots correctly, as -strict needs";
    } else if (kernel->module->math != SK_MATH_FAST && !info->has_ieee_floats) {
        lack = "lacks subnormal floats or IEEE rounding, so it runs only -fast code";
    }
    return lack ? ERROR_SET(SK_ERROR_TARGET, "the device %s %s", info->name, lack) : SK_OK;
}

static sk_status find_module_code(device *owner, const sk_module *module, module_code **result) {
    if (*module->state == NULL) {
        *module->state = calloc(DEVICE_COUNT, sizeof(module_code));
        if (*module->state == NULL) {
            return ERROR_SET(SK_ERROR_MEMORY, "out of memory");
        }
    }
    module_code *const code = (module_code *)*module->state + (owner - devices);
    if (code->functions == NULL) {
        code->functions = calloc(module->kernel_count, SK_MAX_ENTRIES * sizeof *code->functions);
        if (code->functions == NULL) {
            return ERROR_SET(SK_ERROR_MEMORY, "out of memory");
        }
    }
    *result = code;
    return code->program ? SK_OK : owner->backend->build(owner->self, module, &code->program);
}

sk_status device_find_function(device *owner, const sk_kernel *kernel, uint32_t entry,
                               const device_function **function) {
    module_code *code = NULL;
    ERROR_TRY(find_module_code(owner, kernel->module, &code));
    device_function *const known = &code->functions[kernel->index * SK_MAX_ENTRIES + entry];
    if (known->handle == NULL) {
        device_function found = {0};
        ERROR_TRY(owner->backend->find(owner->self, code->program,
                                       &kernel->code[owner->target].entries[entry], &found));
        *known = found;
    }
    *function = known;
    return SK_OK;
}

/* ---- Waiting ---- */

sk_status sk_sync(void) {
    sk_status first = SK_OK;
    for (int index = 0; index < DEVICE_COUNT; index++) {
        device *const owner = &devices[index];
        if (!device_is_alive(owner)) {
            continue;
        }
        device_lock();
        /* After a failure the others are only waited for. Their faults keep until the next wait. */
        if (first == SK_OK) {
            first = faults_settle(owner, FAULTS_ALL_CHANNELS, FAULTS_NO_TAG);
        } else {
            owner->backend->finish(owner->self);
        }
        device_unlock();
    }
    return error_publish(__func__, first);
}
