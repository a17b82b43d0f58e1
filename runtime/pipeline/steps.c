/* The steps of streamrt/pipeline.h, in terms of slots and their values. */
#include "calls/contents.h"
#include "calls/run.h"
#include "core/error.h"
#include "pipeline/queue.h"

#include <stdlib.h>

static bool conclude(sk_run *run, uint32_t at, sk_status status) {
    run->status = status == SK_OK ? SK_OK : run_fail_at(run, at, status);
    return status == SK_OK;
}

/* ---- Slots ---- */

static sk_slot *root_of(sk_slot *slot) {
    while (slot->parent != NULL) {
        slot = slot->parent;
    }
    return slot;
}

/* A `case` can jump past a declaration. */
static sk_status check_declared(const sk_slot *slot) {
    return slot->shape.rank > 0
               ? SK_OK
               : ERROR_SET(SK_ERROR_ARGUMENT, "the declaration of '%s' was skipped",
                           slot->info->name);
}

static sk_status check_shape(sk_shape shape) {
    for (int dimension = 0; dimension < shape.rank; dimension++) {
        if (shape.extent[dimension] > INT64_MAX) {
            return ERROR_SET(SK_ERROR_SHAPE, "a shape cannot hold the negative number -%zu",
                             -shape.extent[dimension]);
        }
    }
    return SK_OK;
}

static void put(sk_slot *slot, value *contents) {
    value_release(slot->held);
    slot->held = contents;
}

/* Where the compiler has dropped the contents, whatever is there goes unseen. */
static sk_status check_held(sk_run *run, sk_slot *slot) {
    ERROR_TRY(check_declared(slot));
    return slot->parent == NULL && slot->held == NULL ? run_renew(run, slot, VALUE_ZERO) : SK_OK;
}

/* Puts the contents of a slot's root in memory, with no write to them queued. */
static sk_status settle(sk_run *run, sk_slot *slot) {
    sk_slot *const root = root_of(slot);
    ERROR_TRY(check_declared(slot));
    ERROR_TRY(check_held(run, root));
    if (root->held->state == VALUE_QUEUED || root->held->writers > 0) {
        ERROR_TRY(queue_run(run, 0));
    }
    return value_store(run, root->held, root->held->was_viewed);
}

/* Also makes them the root's alone, so that a view may write to them. */
static sk_status settle_for_writing(sk_run *run, sk_slot *slot) {
    sk_slot *const root = root_of(slot);
    ERROR_TRY(check_held(run, root));
    ERROR_TRY(root->held->holders > 1 ? queue_run(run, 0) : SK_OK);
    ERROR_TRY(settle(run, slot));
    if (root->held->holders == 1 && !root->held->memory->is_read_only) {
        return SK_OK;
    }
    value *const old = value_hold(root->held);
    sk_status status = run_renew(run, root, VALUE_STORED);
    status = status == SK_OK ? value_inherit(run, root->held, old, false) : status;
    value_release(old);
    return status;
}

/* Gives what a settled slot shows, with a new holder. */
static sk_status resolve(const sk_slot *slot, value **shown) {
    if (slot->parent == NULL) {
        *shown = value_hold(slot->held);
        return SK_OK;
    }
    value *parent = NULL;
    ERROR_TRY(resolve(slot->parent, &parent));
    const sk_status status = value_make_view(shown, parent, &slot->view);
    value_release(parent);
    return status;
}

sk_slot *sk_run_slot(sk_run *run, uint32_t index) {
    return &run->slots[index];
}

sk_shape sk_run_shape(const sk_slot *stream) {
    return stream->shape;
}

/* ---- Declarations ---- */

static sk_status declare(sk_run *run, sk_slot *stream, sk_shape shape) {
    ERROR_TRY(check_shape(shape));
    stream->shape = shape;
    return run_renew(run, stream, VALUE_ZERO);
}

bool sk_run_new(sk_run *run, uint32_t at, sk_slot *stream, sk_shape shape) {
    return conclude(run, at, declare(run, stream, shape));
}

/* A view of an outline finds any mistake now, and tells the shape. */
static sk_status declare_view(sk_slot *view, sk_slot *parent, view_request request) {
    sk_stream outline;
    sk_stream trial;
    ERROR_TRY(check_declared(parent));
    ERROR_TRY(check_shape(request.origin));
    ERROR_TRY(check_shape(request.shape));
    ERROR_TRY(stream_outline(&outline, parent->info->type, parent->shape));
    ERROR_TRY(view_make(&trial, &outline, &request));
    view->shape = sk_stream_shape(&trial);
    view->parent = parent;
    view->view = request;
    stream_discard(&trial);
    return SK_OK;
}

bool sk_run_box(sk_run *run, uint32_t at, sk_slot *view, sk_slot *parent, sk_shape origin,
                sk_shape shape) {
    return conclude(run, at, declare_view(view, parent, (view_request){VIEW_BOX, shape, origin}));
}

bool sk_run_stride(sk_run *run, uint32_t at, sk_slot *view, sk_slot *parent, sk_shape steps) {
    return conclude(
        run, at, declare_view(view, parent, (view_request){.kind = VIEW_STRIDE, .shape = steps}));
}

bool sk_run_reshape(sk_run *run, uint32_t at, sk_slot *view, sk_slot *parent, sk_shape shape) {
    return conclude(
        run, at, declare_view(view, parent, (view_request){.kind = VIEW_RESHAPE, .shape = shape}));
}

bool sk_run_transpose(sk_run *run, uint32_t at, sk_slot *view, sk_slot *parent) {
    return conclude(run, at, declare_view(view, parent, (view_request){.kind = VIEW_TRANSPOSE}));
}

bool sk_run_resize(sk_run *run, uint32_t at, sk_slot *view, sk_slot *parent, sk_shape shape) {
    return conclude(
        run, at, declare_view(view, parent, (view_request){.kind = VIEW_RESIZE, .shape = shape}));
}

static sk_status declare_grid(sk_slot *grid, sk_shape shape) {
    value *made = NULL;
    ERROR_TRY(check_shape(shape));
    ERROR_TRY(value_make_view(&made, NULL, &(view_request){.kind = VIEW_GRID, .shape = shape}));
    grid->shape = shape;
    put(grid, made);
    return SK_OK;
}

bool sk_run_grid(sk_run *run, uint32_t at, sk_slot *view, sk_shape shape) {
    return conclude(run, at, declare_grid(view, shape));
}

/* ---- Calls ---- */

static bool takes_slot(sk_role role) {
    return role != SK_ROLE_VALUE && role != SK_ROLE_DOMAIN;
}

static bool is_written(sk_role role) {
    return takes_slot(role) && !launch_role_is_source(role);
}

static bool role_replaces(sk_role role) {
    return role == SK_ROLE_OUT || role == SK_ROLE_REDUCE_STREAM ||
           queue_role_is_scalar_result(role);
}

/* Views of one stream are told apart when the call is checked. */
static sk_status check_sharing(queued_call *call, void *const *args, uint32_t written) {
    const sk_param *const params = call->kernel->params;
    sk_slot *const slot = args[written];
    for (uint32_t other = 0; other < launch_argument_count(call->kernel); other++) {
        if (other == written || !takes_slot(params[other].role) ||
            root_of(args[other]) != root_of(slot)) {
            continue;
        }
        call->is_alone |= slot->parent != NULL;
        if (is_written(params[other].role) && slot->parent == NULL) {
            return ERROR_SET(SK_ERROR_ARGUMENT,
                             "%s: '%s' and '%s' are both written, but they overlap",
                             call->kernel->name, params[written].name, params[other].name);
        }
    }
    return SK_OK;
}

static size_t count_of(sk_shape shape) {
    size_t count = 1;
    for (int dimension = 0; dimension < shape.rank; dimension++) {
        count *= shape.extent[dimension];
    }
    return count;
}

/* Gives a slot's root memory with nothing in it, for a write to all of it. */
static sk_status start_afresh(sk_run *run, sk_slot *slot) {
    sk_slot *const root = root_of(slot);
    ERROR_TRY(run_renew(run, root, VALUE_STORED));
    return value_place(run, root->held);
}

static sk_status prepare(sk_run *run, queued_call *call, void *const *args, uint32_t param) {
    const sk_role role = call->kernel->params[param].role;
    sk_slot *const slot = args[param];
    if (role == SK_ROLE_DOMAIN) {
        call->domain = *(const sk_shape *)args[param];
        return check_shape(call->domain);
    }
    if (role == SK_ROLE_VALUE) {
        memcpy(call->arguments[param].data, args[param],
               sk_type_size(call->kernel->params[param].type));
        return SK_OK;
    }
    ERROR_TRY(is_written(role) ? check_sharing(call, args, param) : SK_OK);
    if (slot->parent != NULL && role_replaces(role) && !call->is_alone &&
        count_of(slot->shape) == count_of(root_of(slot)->shape)) {
        ERROR_TRY(queue_run(run, 0));
        return start_afresh(run, slot);
    }
    if (slot->parent != NULL) {
        return is_written(role) ? settle_for_writing(run, slot) : settle(run, slot);
    }
    ERROR_TRY(role_replaces(role) ? check_declared(slot) : check_held(run, slot));
    return slot->held != NULL && slot->held->writers > 0 ? queue_run(run, 0) : SK_OK;
}

static sk_status take_source(queued_argument *argument, sk_role role, sk_slot *slot) {
    const bool is_read = !is_written(role) || (slot->parent == NULL && !role_replaces(role));
    return is_read ? resolve(slot, &argument->before) : SK_OK;
}

static sk_status take_result(sk_run *run, queued_argument *argument, sk_slot *slot) {
    ERROR_TRY(slot->parent == NULL ? run_renew(run, slot, VALUE_QUEUED) : SK_OK);
    ERROR_TRY(resolve(slot, &argument->after));
    if (slot->parent != NULL) {
        argument->after->is_written = true;
        root_of(slot)->held->writers++;
    }
    return SK_OK;
}

/* All sources are taken before any slot gets a new value. */
static sk_status fill_call(sk_run *run, queued_call *call, void *const *args) {
    const sk_kernel *const kernel = call->kernel;
    const uint32_t count = launch_argument_count(kernel);
    for (uint32_t param = 0; param < count; param++) {
        ERROR_TRY(prepare(run, call, args, param));
    }
    for (uint32_t param = 0; param < count; param++) {
        if (takes_slot(kernel->params[param].role)) {
            ERROR_TRY(
                take_source(&call->arguments[param], kernel->params[param].role, args[param]));
        }
    }
    for (uint32_t param = 0; param < count; param++) {
        if (is_written(kernel->params[param].role)) {
            ERROR_TRY(take_result(run, &call->arguments[param], args[param]));
        }
    }
    return SK_OK;
}

bool sk_run_call(sk_run *run, uint32_t at, const sk_kernel *kernel, void *const *args) {
    queued_call *call = NULL;
    sk_status status = queue_make_call(&call, kernel, at);
    status = status == SK_OK ? fill_call(run, call, args) : status;
    if (status != SK_OK) {
        queue_free_call(call);
    }
    return conclude(run, at, status == SK_OK ? queue_add(run, call) : status);
}

/* ---- Contents ---- */

typedef sk_status pair_operation(sk_stream *left, sk_stream *right);

/* Does to the memory of two slots what cannot be done by moving values. */
static sk_status operate(sk_run *run, sk_slot *left, sk_slot *right, bool writes_right,
                         pair_operation *operation) {
    value *shown[2] = {NULL, NULL};
    ERROR_TRY(settle_for_writing(run, left));
    ERROR_TRY(writes_right ? settle_for_writing(run, right) : settle(run, right));
    sk_status status = resolve(left, &shown[0]);
    status = status == SK_OK ? resolve(right, &shown[1]) : status;
    status = status == SK_OK ? operation(value_stream(shown[0]), value_stream(shown[1])) : status;
    value_release(shown[0]);
    value_release(shown[1]);
    return status;
}

static sk_status check_alike(const sk_slot *left, const sk_slot *right) {
    sk_stream outlines[2];
    ERROR_TRY(check_declared(left));
    ERROR_TRY(check_declared(right));
    if (memcmp(left->shape.extent, right->shape.extent, sizeof left->shape.extent) == 0 &&
        left->shape.rank == right->shape.rank) {
        return SK_OK;
    }
    ERROR_TRY(stream_outline(&outlines[0], left->info->type, left->shape));
    ERROR_TRY(stream_outline(&outlines[1], left->info->type, right->shape));
    return contents_check_pair(&outlines[0], &outlines[1], true);
}

static void lend(buffer *home) {
    if (home != NULL) {
        home->is_lent = true;
    }
}

static sk_status swap(sk_run *run, sk_slot *left, sk_slot *right) {
    ERROR_TRY(check_alike(left, right));
    if (left->parent != NULL || right->parent != NULL) {
        return left == right ? SK_OK : operate(run, left, right, true, contents_swap);
    }
    value *const held = left->held;
    buffer *const wish = left->wish;
    left->held = right->held;
    left->wish = right->wish;
    right->held = held;
    right->wish = wish;
    lend(left->home);
    lend(right->home);
    return SK_OK;
}

bool sk_run_swap(sk_run *run, uint32_t at, sk_slot *left, sk_slot *right) {
    return conclude(run, at, swap(run, left, right));
}

/* A grid's missing leading positions are 0. */
static sk_status copy(sk_stream *to, sk_stream *from) {
    sk_stream source = *from;
    if (stream_is_grid(from) && to->way.size > from->way.size) {
        source.type = to->type;
        source.way.size = to->way.size;
    }
    ERROR_TRY(contents_check_pair(to, &source, false));
    return contents_copy(to, &source, contents_meeting_place(to, from));
}

/* A value that is still to be made may as well be made where its new slot wants it. */
static sk_status share(sk_run *run, sk_slot *to, sk_slot *from) {
    ERROR_TRY(check_held(run, from));
    if (from->held->memory == NULL && from->held->wish == NULL) {
        from->held->wish = to->wish;
    }
    put(to, value_hold(from->held));
    return SK_OK;
}

static sk_status assign(sk_run *run, sk_slot *to, sk_slot *from) {
    ERROR_TRY(check_alike(to, from));
    const bool is_grid = from->held != NULL && (from->held->state == VALUE_VIEW ||
                                                stream_is_grid(value_stream(from->held)));
    if (to->parent == NULL && from->parent == NULL && !is_grid) {
        return share(run, to, from);
    }
    if (to->parent == NULL && root_of(from) != to) {
        ERROR_TRY(settle(run, from));
        ERROR_TRY(start_afresh(run, to));
    }
    return operate(run, to, from, false, copy);
}

bool sk_run_assign(sk_run *run, uint32_t at, sk_slot *to, sk_slot *from) {
    return conclude(run, at, assign(run, to, from));
}

static sk_status clear_first(sk_stream *stream, sk_stream *same) {
    (void)same;
    return contents_clear(stream);
}

bool sk_run_clear(sk_run *run, uint32_t at, sk_slot *stream) {
    return conclude(run, at,
                    stream->parent == NULL ? run_renew(run, stream, VALUE_ZERO)
                                           : operate(run, stream, stream, false, clear_first));
}

static sk_status refuse_overlap(sk_stream *left, sk_stream *right) {
    bool overlaps = false;
    ERROR_TRY(stream_find_overlap(left, right, &overlaps));
    return overlaps ? ERROR_SET(SK_ERROR_ARGUMENT, "two streams are both written, but they overlap")
                    : SK_OK;
}

bool sk_run_apart(sk_run *run, uint32_t at, sk_slot *left, sk_slot *right) {
    return conclude(run, at, operate(run, left, right, true, refuse_overlap));
}

bool sk_run_drop(sk_run *run, uint32_t at, sk_slot *stream) {
    put(stream, NULL);
    return conclude(run, at, SK_OK);
}

/* ---- Scalars ---- */

bool sk_run_give(sk_run *run, uint32_t at, sk_slot *param, const void *scalar) {
    const size_t size = sk_type_size(param->info->type);
    param->given = malloc(size);
    if (param->given == NULL) {
        return conclude(run, at, ERROR_SET(SK_ERROR_MEMORY, "out of memory"));
    }
    memcpy(param->given, scalar, size);
    return true;
}

bool sk_run_extent(sk_run *run, uint32_t at, sk_slot *stream, int axis, int64_t *extent) {
    const sk_shape shape = stream->shape;
    *extent = axis < shape.rank ? (int64_t)shape.extent[shape.rank - 1 - axis] : 1;
    return conclude(run, at,
                    *extent > INT32_MAX ? ERROR_SET(SK_ERROR_SHAPE,
                                                    "'extent' gives ints, but '%s' has an extent "
                                                    "above 2^31 - 1; use 'shape(%s)'",
                                                    stream->info->name, stream->info->name)
                                        : check_declared(stream));
}

static sk_status read_field(sk_run *run, sk_slot *stream, size_t offset, size_t size, void *field) {
    ERROR_TRY(settle(run, stream));
    const sk_stream *const stored = value_stream(stream->held);
    ERROR_TRY(stream_read_on_host(stored));
    memcpy(field, (const char *)stored->layout.data + offset, size);
    return SK_OK;
}

bool sk_run_field(sk_run *run, uint32_t at, sk_slot *stream, size_t offset, size_t size,
                  void *field) {
    return conclude(run, at, read_field(run, stream, offset, size, field));
}
