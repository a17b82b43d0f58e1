/* All threads share one table, by a hash of the kernel and its arguments. A thread that finds an
 * entry in use does without it. A launch gets its entry only when it comes twice in a row, so those
 * that never repeat cost a hash and touch no entry. */
#include "cpu/routine.h"

#include "core/error.h"
#include "core/fault.h"
#include "core/fold.h"

#define TABLE_BITS 8
#define MOST_PARAMS 12
#define MOST_CALLS 16

/* All of an argument that a routine depends on. */
typedef union routine_key {
    struct {
        sk_array layout;
        sk_type type;
    } stream;
    const void *result;
    char bytes[sizeof(sk_array)]; /* of a value or a shape */
} routine_key;

typedef struct routine_call {
    sk_box_function *run;
    sk_box box;
} routine_call;

struct routine {
    _Alignas(CACHE_LINE) atomic_flag is_busy;
    sk_target_id target;
    uint32_t call_count;     /* MOST_CALLS + 1 if they do not fit */
    const sk_kernel *kernel; /* null for none */
    uint64_t serial;         /* of its module, since another may come to lie at the same address */
    fault_context context;
    routine_key keys[MOST_PARAMS];
    sk_array arrays[MOST_PARAMS];
    routine_call calls[MOST_CALLS];
};

static routine table[1 << TABLE_BITS];
static atomic_uint_least32_t latest_hashes[1 << TABLE_BITS];

/* ---- Arguments ---- */

static bool takes_stream(sk_role role) {
    return role >= SK_ROLE_IN && role <= SK_ROLE_GATHER;
}

/* Of an argument that is compared by its contents. */
static size_t size_of(const sk_kernel *kernel, uint32_t param) {
    const sk_param *const declared = &kernel->params[param];
    return declared->role == SK_ROLE_DOMAIN    ? sizeof(sk_shape)
           : kernel->idle_values >> param & 1U ? 0
                                               : sk_type_size(declared->type);
}

/* Whether a launch would take it as it lies, and leave its state as it is. */
static bool is_plain(const sk_stream *stream, sk_role role) {
    const bool is_source = launch_role_is_source(role);
    if (stream->is_indirect || (stream->is_read_only && !is_source)) {
        return false;
    }
    return stream->storage == NULL ||
           (!stream_is_anchored(stream) && !launch_needs_stand_in(stream, role) &&
            (is_source ? (stream_state(stream) & STORAGE_ON_HOST) != 0
                       : stream_state(stream) == STORAGE_ON_HOST));
}

/* Gives 0 for a launch that can be no routine. */
static uint64_t hash_of(const sk_kernel *kernel, void *const *args) {
    uint64_t hash = (uintptr_t)kernel;
    for (uint32_t param = 0; param < kernel->param_count; param++) {
        const sk_role role = kernel->params[param].role;
        const sk_stream *const stream = args[param];
        if (stream == NULL || (takes_stream(role) && !is_plain(stream, role))) {
            return 0;
        }
        if (takes_stream(role)) {
            hash = hash * 33 + (uintptr_t)stream->layout.data + (uint64_t)stream->count;
        } else if (role == SK_ROLE_VALUE && size_of(kernel, param) >= sizeof(uint32_t)) {
            uint32_t start = 0;
            memcpy(&start, args[param], sizeof start);
            hash = hash * 33 + start;
        }
    }
    return hash * UINT64_C(0x9e3779b97f4a7c15) | 1;
}

static bool is_same_array(const sk_array *left, const sk_array *right) {
    int64_t difference = left->data != right->data;
    for (int dimension = 0; dimension < 4; dimension++) {
        difference |= (left->extent[dimension] ^ right->extent[dimension]) |
                      (left->stride[dimension] ^ right->stride[dimension]);
    }
    return difference == 0;
}

static bool has_key(const routine *self, uint32_t param, const void *argument) {
    const routine_key *const key = &self->keys[param];
    const sk_role role = self->kernel->params[param].role;
    if (takes_stream(role)) {
        const sk_stream *const stream = argument;
        return stream->type == key->stream.type &&
               is_same_array(&stream->layout, &key->stream.layout);
    }
    if (role == SK_ROLE_REDUCE) {
        return argument == key->result;
    }
    const size_t size = size_of(self->kernel, param);
    return size == 0 ||
           (size == 4 ? memcmp(argument, key->bytes, 4) : memcmp(argument, key->bytes, size)) == 0;
}

static bool take_key(routine_key *key, const sk_kernel *kernel, uint32_t param,
                     const void *argument) {
    const sk_role role = kernel->params[param].role;
    if (takes_stream(role)) {
        key->stream.layout = ((const sk_stream *)argument)->layout;
        key->stream.type = ((const sk_stream *)argument)->type;
    } else if (role == SK_ROLE_REDUCE) {
        key->result = argument;
    } else if (role != SK_ROLE_REDUCE_STREAM && size_of(kernel, param) <= sizeof key->bytes) {
        memcpy(key->bytes, argument, size_of(kernel, param));
    } else {
        return false;
    }
    return true;
}

/* ---- Running ---- */

static uint64_t serial_of(const sk_kernel *kernel) {
    return __atomic_load_n(&kernel->module->state->serial, __ATOMIC_RELAXED);
}

static bool matches(const routine *self, const sk_kernel *kernel, void *const *args,
                    routine_chooser *choose) {
    if (self->kernel != kernel || self->serial != serial_of(kernel)) {
        return false;
    }
    for (uint32_t param = 0; param < kernel->param_count; param++) {
        if (!has_key(self, param, args[param])) {
            return false;
        }
    }
    sk_target_id target = SK_TARGET_SCALAR;
    return choose(kernel, &target) == SK_OK && target == self->target;
}

static void fold(const routine *self, const sk_frame *frame, sk_fault *fault) {
    const sk_kernel *const kernel = self->kernel;
    sk_cell stack[MOST_CALLS * kernel->fold_count];
    fold_tree tree = {.folds = kernel->folds, .width = kernel->fold_count, .stack = stack};
    for (uint32_t index = 0; index < self->call_count && fault->site == 0; index++) {
        self->calls[index].run(frame, &self->calls[index].box, fold_tree_open(&tree), fault);
        fold_tree_close(&tree);
    }
    if (fault->site == 0) {
        fold_write_scalars(kernel, frame->args, fold_tree_finish(&tree));
    }
}

/* The rank may differ from the one that was noted, where only extents of 1 set them apart. */
static sk_status report(const routine *self, void *const *args, const sk_fault *fault) {
    fault_context context = self->context;
    sk_shape domain;
    ERROR_TRY(launch_try(self->kernel, args, &domain));
    context.rank = domain.rank;
    return fault_report(&context, fault);
}

static sk_status run(const routine *self, void *const *args) {
    sk_frame frame = {.arrays = self->arrays, .args = args};
    memcpy(frame.extent, self->context.extent, sizeof frame.extent);
    sk_fault fault;
    fault.site = 0;
    if (self->kernel->fold_count > 0) {
        fold(self, &frame, &fault);
    } else {
        for (uint32_t index = 0; index < self->call_count && fault.site == 0; index++) {
            self->calls[index].run(&frame, &self->calls[index].box, NULL, &fault);
        }
    }
    return fault.site == 0 ? SK_OK : report(self, args, &fault);
}

static bool try_to_take(routine *self) {
    return !atomic_flag_test_and_set_explicit(&self->is_busy, memory_order_acquire);
}

static void let_go(routine *self) {
    atomic_flag_clear_explicit(&self->is_busy, memory_order_release);
}

bool routine_run(const sk_kernel *kernel, void *const *args, routine_chooser *choose,
                 sk_status *status, routine **fresh) {
    *fresh = NULL;
    const bool may_be_one =
        kernel->param_count <= MOST_PARAMS && kernel->scatter_count == 0 && kernel->order == NULL;
    const uint64_t hash = may_be_one ? hash_of(kernel, args) : 0;
    const size_t place = hash >> (64 - TABLE_BITS);
    const uint32_t mark = (uint32_t)(hash >> (32 - TABLE_BITS));
    if (hash == 0) {
        return false;
    }
    if (atomic_load_explicit(&latest_hashes[place], memory_order_relaxed) != mark) {
        atomic_store_explicit(&latest_hashes[place], mark, memory_order_relaxed);
        return false;
    }
    routine *const self = &table[place];
    if (!try_to_take(self)) {
        return false;
    }
    const bool is_known = matches(self, kernel, args, choose);
    *status = is_known ? run(self, args) : SK_OK;
    *fresh = is_known ? NULL : self;
    let_go(self);
    return is_known;
}

/* ---- Noting ---- */

static uint64_t give_serial(const sk_kernel *kernel) {
    static atomic_uint_least64_t latest;
    if (serial_of(kernel) == 0) {
        __atomic_store_n(&kernel->module->state->serial, ++latest, __ATOMIC_RELAXED);
    }
    return serial_of(kernel);
}

bool routine_begin(routine *self, const launch *call, sk_target_id target) {
    const sk_kernel *const kernel = call->kernel;
    if (call->has_scratch || call->may_stand_in || call->spes > 0 || !try_to_take(self)) {
        return false;
    }
    self->kernel = NULL;
    for (uint32_t param = 0; param < kernel->param_count; param++) {
        if (!take_key(&self->keys[param], kernel, param, call->frame.args[param])) {
            let_go(self);
            return false;
        }
        if (call->operands[param].stream != NULL) {
            self->arrays[param] = call->arrays[param];
        }
    }
    self->target = target;
    self->call_count = 0;
    self->serial = give_serial(kernel);
    self->context = fault_context_of(call);
    return true;
}

/* Scratch belongs to a thread, and may be lacking. */
void routine_note(routine *self, const sk_variant *variant, const sk_box *box) {
    if (self->call_count < MOST_CALLS && variant->scratch == 0) {
        self->calls[self->call_count++] = (routine_call){variant->run, *box};
    } else {
        self->call_count = MOST_CALLS + 1;
    }
}

void routine_end(routine *self, bool succeeded) {
    self->kernel = succeeded && self->call_count <= MOST_CALLS ? self->context.kernel : NULL;
    let_go(self);
}
