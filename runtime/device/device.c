/* Opens each device once, keeps each module's compiled code, and waits for all queues. */
#include "device/device.h"

#include "core/process.h"
#include "cuda/backend.h"
#include "device/cache.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <streamrt/dynamic.h>
#include <string.h>

/* OpenCL's device comes first, and then CUDA's by ordinal. */
#define FIRST_CUDA 1
#define DEVICE_COUNT (FIRST_CUDA + CUDA_MOST_DEVICES)

#define KNOWN_LINE "#define SK_KNOWN %u\n"

enum { STAGE_CLOSED, STAGE_OPENING, STAGE_READY, STAGE_MISSING, STAGE_FORKED };

static const char forked_text[] = "a child of fork cannot use a device that its parent opened";

/* A module's code on one device. sk_module's `state` points at an array of these. */
typedef struct module_code {
    void *program;              /* of all the entries, where they are built together */
    device_function *functions; /* for each kernel, each of its entries and each set of facts */
} module_code;

static device devices[DEVICE_COUNT];
static atomic_int cuda_ordinal = -1; /* until it is chosen */
static atomic_int own_seat;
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
        const double start = profile_clock();
        const int ordinal = (int)(owner - devices) - FIRST_CUDA;
        owner->target = ordinal < 0 ? SK_TARGET_OPENCL : SK_TARGET_CUDA;
        owner->backend = ordinal < 0 ? &opencl_backend : &cuda_backend;
        const bool opened = owner->backend->open(ordinal < 0 ? own_seat : ordinal, &owner->self,
                                                 &owner->info) == SK_OK;
        profile_charge(PROFILE_SETUP, start, 0);
        snprintf(owner->obstacle, sizeof owner->obstacle, "%s", opened ? "" : error_drafted());
        atomic_store(&owner->stage, opened ? STAGE_READY : STAGE_MISSING);
    }
    device_unlock();
}

static device *find_open(device *owner, const char **detail) {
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

void device_set_seat(int seat) {
    own_seat = seat;
}

static int choose_cuda_ordinal(void) {
    int unchosen = -1;
    if (cuda_ordinal == unchosen) {
        atomic_compare_exchange_strong(&cuda_ordinal, &unchosen,
                                       own_seat > 0 ? own_seat % cuda_count_devices() : 0);
    }
    return cuda_ordinal;
}

device *device_find(sk_target_id target, const char **detail) {
    return find_open(&devices[target == SK_TARGET_CUDA ? FIRST_CUDA + choose_cuda_ordinal() : 0],
                     detail);
}

sk_status device_use_cuda(int ordinal) {
    const char *detail = NULL;
    if (ordinal < 0 || ordinal >= CUDA_MOST_DEVICES) {
        return ERROR_SET(SK_ERROR_ARGUMENT, "a device's number is 0 to %d, not %d",
                         CUDA_MOST_DEVICES - 1, ordinal);
    }
    if (find_open(&devices[FIRST_CUDA + ordinal], &detail) == NULL) {
        return ERROR_SET(SK_ERROR_TARGET, "CUDA is not available: %s", detail);
    }
    cuda_ordinal = ordinal;
    return SK_OK;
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
    } else if ((kernel->flags & SK_KERNEL_UPDATES_LONGS) && !info->has_long_atomics) {
        lack = "has no 64-bit atomics, which updates of longs and doubles in a scatter array need";
    } else if (kernel->module->math == SK_MATH_STRICT && !info->rounds_correctly) {
        lack = "does not round division and square roots correctly, as -strict needs";
    } else if (kernel->module->math != SK_MATH_FAST && !info->has_ieee_floats) {
        lack = "lacks subnormal floats or IEEE rounding, so it runs only -fast code";
    }
    return lack ? ERROR_SET(SK_ERROR_TARGET, "the device %s %s", info->name, lack) : SK_OK;
}

static sk_status find_module_code(device *owner, const sk_module *module, module_code **result) {
    if (module->state->device_code == NULL) {
        module->state->device_code = calloc(DEVICE_COUNT, sizeof(module_code));
        if (module->state->device_code == NULL) {
            return ERROR_SET(SK_ERROR_MEMORY, "out of memory");
        }
    }
    module_code *const code = (module_code *)module->state->device_code + (owner - devices);
    if (code->functions == NULL) {
        code->functions =
            calloc(module->kernel_count, sizeof *code->functions * SK_MAX_ENTRIES * SK_FACT_SETS);
        if (code->functions == NULL) {
            return ERROR_SET(SK_ERROR_MEMORY, "out of memory");
        }
    }
    *result = code;
    return SK_OK;
}

/* Copies a source, without the entries of other names. */
static void extract_entry(const char *source, const char *name, char *to) {
    const size_t length = strlen(name);
    for (const char *begin, *end;
         (begin = strstr(source, SK_ENTRY_BEGIN)) && (end = strstr(begin, SK_ENTRY_END));
         source = end + strlen(SK_ENTRY_END)) {
        const char *const found = begin + strlen(SK_ENTRY_BEGIN);
        const bool is_wanted = strncmp(found, name, length) == 0 && found[length] == '\n';
        to = mempcpy(to, source, (size_t)((is_wanted ? end : begin) - source));
    }
    memcpy(to, source, strlen(source) + 1);
}

/* A GPU's compiler spends its time on the entries, of which a program runs few, so each is built
 * alone. A CPU's driver pays for each build, and puts off an entry until it is launched. */
static sk_status build_program(device *owner, const sk_module *module, module_code *code,
                               const sk_device_entry *entry, unsigned facts, void **program) {
    device_source source = {module->name, module->source[owner->target],
                            entry->layout == SK_LAYOUT_TEAMS_X ||
                                entry->layout == SK_LAYOUT_TEAMS_Y};
    if (owner->info.is_cpu) {
        ERROR_TRY(code->program ? SK_OK : cache_build(owner, &source, &code->program));
        *program = code->program;
        return SK_OK;
    }
    memory_block text;
    ERROR_TRY(memory_allocate(&text, sizeof KNOWN_LINE + strlen(source.text), 1));
    const int length = facts ? snprintf(text.data, text.size, KNOWN_LINE, facts) : 0;
    extract_entry(source.text, entry->name, (char *)text.data + length);
    source.text = text.data;
    const sk_status status = cache_build(owner, &source, program);
    memory_release(&text);
    return status;
}

sk_status device_find_function(device *owner, const sk_kernel *kernel, uint32_t entry,
                               const device_function **function) {
    return device_find_special(owner, kernel, entry, 0, function);
}

sk_status device_find_special(device *owner, const sk_kernel *kernel, uint32_t entry,
                              unsigned facts, const device_function **function) {
    facts = owner->info.is_cpu ? 0 : facts;
    module_code *code = NULL;
    ERROR_TRY(find_module_code(owner, kernel->module, &code));
    device_function *const known =
        &code->functions[(kernel->index * SK_MAX_ENTRIES + entry) * SK_FACT_SETS + facts];
    if (known->handle == NULL) {
        const double start = profile_clock();
        const sk_device_entry *const wanted = &kernel->code[owner->target].entries[entry];
        void *program = NULL;
        device_function found = {0};
        ERROR_TRY(build_program(owner, kernel->module, code, wanted, facts, &program));
        ERROR_TRY(owner->backend->find(owner->self, program, wanted, &found));
        found.program = program == code->program ? NULL : program;
        *known = found;
        profile_charge(PROFILE_SETUP, start, 0);
    }
    *function = known;
    return SK_OK;
}

static void unload_code(device *owner, const sk_module *module, const module_code *code) {
    device_drain(owner);
    faults_detach(owner, module);
    const size_t count = (size_t)module->kernel_count * SK_MAX_ENTRIES * SK_FACT_SETS;
    for (size_t index = 0; index < count; index++) {
        owner->backend->unload(owner->self, code->functions[index].handle,
                               code->functions[index].program);
    }
    owner->backend->unload(owner->self, NULL, code->program);
}

void sk_module_release(const sk_module *module) {
    module_code *const codes = module->state->device_code;
    if (codes == NULL) {
        return;
    }
    device_lock();
    for (int index = 0; index < DEVICE_COUNT; index++) {
        if (codes[index].functions != NULL && device_is_alive(&devices[index])) {
            unload_code(&devices[index], module, &codes[index]);
        }
        free(codes[index].functions);
    }
    free(codes);
    module->state->device_code = NULL;
    device_unlock();
}

/* ---- Waiting ---- */

sk_status device_order(device *owner, device_queue earlier, device_queue later) {
    ERROR_TRY(owner->backend->mark(owner->self, earlier, &owner->events[earlier]));
    return owner->backend->follow(owner->self, later, owner->events[earlier]);
}

void device_drain(device *owner) {
    char cause[ERROR_CAPACITY];
    snprintf(cause, sizeof cause, "%s", error_drafted());
    for (int queue = 0; queue < DEVICE_QUEUE_COUNT; queue++) {
        owner->backend->finish(owner->self, (device_queue)queue);
    }
    error_draft("%s", cause);
}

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
            device_drain(owner);
        }
        device_unlock();
    }
    return error_publish(__func__, first);
}
