/* A value goes to the caller's stream if that is free, else to memory that another has left. */
#include "pipeline/value.h"

#include "calls/contents.h"
#include "core/error.h"
#include "cpu/launch.h"
#include "spread/memory.h"

#include <stdlib.h>

/* ---- Values ---- */

static sk_status allocate(value **made, value_state state) {
    *made = malloc(sizeof **made);
    if (*made == NULL) {
        return ERROR_SET(SK_ERROR_MEMORY, "out of memory");
    }
    **made = (value){.state = state, .holders = 1};
    return SK_OK;
}

sk_status value_make(value **made, value_state state, const sk_stream *outline) {
    ERROR_TRY(allocate(made, state));
    (*made)->outline = *outline;
    return SK_OK;
}

sk_status value_make_view(value **made, value *parent, const view_request *request) {
    ERROR_TRY(allocate(made, VALUE_VIEW));
    const sk_status status =
        view_make(&(*made)->outline, parent ? value_stream(parent) : NULL, request);
    if (status != SK_OK) {
        free(*made);
        *made = NULL;
        return status;
    }
    if (parent != NULL) {
        (*made)->parent = value_hold(parent);
        parent->views_alive++;
        parent->was_viewed = true;
    }
    return SK_OK;
}

void value_release(value *held) {
    if (held == NULL || --held->holders > 0) {
        return;
    }
    for (value *above = held->parent; held->is_written && above != NULL; above = above->parent) {
        above->writers -= above->parent == NULL ? 1 : 0;
    }
    if (held->memory != NULL && held->memory->occupant == held) {
        held->memory->occupant = NULL;
    }
    stream_discard(&held->outline);
    if (held->parent != NULL) {
        held->parent->views_alive--;
        value_release(held->parent);
    }
    free(held);
}

/* ---- Buffers ---- */

static bool is_own(const buffer *memory) {
    return memory->stream == &memory->own;
}

static size_t bytes_of(const buffer *memory) {
    return route_bytes(&memory->stream->way);
}

static sk_status add_buffer(sk_run *run, buffer **added) {
    *added = malloc(sizeof **added);
    if (*added == NULL) {
        return ERROR_SET(SK_ERROR_MEMORY, "out of memory");
    }
    **added = (buffer){.stream = &(*added)->own, .next = run->buffers};
    run->buffers = *added;
    return SK_OK;
}

static void occupy(buffer *memory, value *v) {
    if (v->memory != NULL && v->memory->occupant == v) {
        v->memory->occupant = NULL;
    }
    memory->occupant = v;
    memory->is_vacated = false;
    v->memory = memory;
}

sk_status value_adopt(sk_run *run, sk_stream *stream, buffer **adopted, value *contents) {
    ERROR_TRY(add_buffer(run, adopted));
    (*adopted)->stream = stream;
    if (contents != NULL) {
        occupy(*adopted, contents);
    }
    return SK_OK;
}

static void free_buffer(buffer **link) {
    buffer *const gone = *link;
    *link = gone->next;
    stream_discard(&gone->own);
    free(gone);
}

void value_free_buffers(sk_run *run) {
    while (run->buffers != NULL) {
        free_buffer(&run->buffers);
    }
}

/* Idle memory of other sizes is kept for later rounds, up to half of what was ever in use. */
static void make_room(sk_run *run, size_t wanted) {
    size_t live = wanted;
    size_t held = wanted;
    for (const buffer *memory = run->buffers; memory != NULL; memory = memory->next) {
        held += is_own(memory) ? bytes_of(memory) : 0;
        live += is_own(memory) && memory->occupant != NULL ? bytes_of(memory) : 0;
    }
    run->most_live_bytes = live > run->most_live_bytes ? live : run->most_live_bytes;
    for (buffer **link = &run->buffers;
         *link != NULL && held > run->most_live_bytes + run->most_live_bytes / 2;) {
        if (is_own(*link) && (*link)->occupant == NULL) {
            held -= bytes_of(*link);
            free_buffer(link);
        } else {
            link = &(*link)->next;
        }
    }
}

/* Every rank has its own copy of a scalar. */
static bool is_distributed(const sk_run *run, const value *v) {
    return run->ranks != NULL && v->outline.count != 1;
}

static sk_status make_buffer(sk_run *run, const value *v, bool is_zeroed, buffer **made) {
    make_room(run, route_bytes(&v->outline.way));
    ERROR_TRY(add_buffer(run, made));
    const sk_shape shape = sk_stream_shape(&v->outline);
    /* A replicated value stays so when it moves, which it does only on some targets. */
    const bool is_replicated = v->memory != NULL && spread_of(v->memory->stream) == NULL;
    const sk_status status =
        is_distributed(run, v) && !is_replicated
            ? spread_own(&(*made)->own, run->ranks, v->outline.type, shape, is_zeroed)
            : stream_own(&(*made)->own, v->outline.type, shape, is_zeroed);
    if (status != SK_OK) {
        free_buffer(&run->buffers);
    }
    return status;
}

/* ---- Choosing memory ---- */

/* Ranks may choose different memory for a value, so all that they choose from is split alike. */
static bool is_split_as_own(const sk_run *run, const sk_stream *stream, const value *v) {
    const spread *const memory = spread_of(stream);
    return memory == NULL ? !is_distributed(run, v)
                          : is_distributed(run, v) && !stream->is_view &&
                                memory->rows == v->outline.layout.extent[v->outline.rank - 1];
}

/* A device takes the caller's host memory only for a result that no other call reads, and no
 * target is quick with what strides cannot describe. */
static bool is_handy(const sk_run *run, const buffer *memory, const value *v) {
    const sk_stream *const stream = memory->stream;
    const bool is_far = stream->is_indirect || stream_is_shared(stream) ||
                        stream->layout.stride[0] != (int64_t)stream->way.size ||
                        (run->device != NULL && stream->storage == NULL);
    if (run->is_chaining && (is_far || !cpu_takes_in_place(stream))) {
        return false;
    }
    return !memory->is_read_only && is_split_as_own(run, stream, v) &&
           (!is_far || (run->is_finishing && v->holders <= 2));
}

static bool has_same_form(const buffer *memory, const value *v) {
    const sk_stream *const stream = memory->stream;
    return stream->type == v->outline.type &&
           memcmp(stream->layout.extent, v->outline.layout.extent, sizeof stream->layout.extent) ==
               0;
}

static bool is_open(const sk_run *run, const buffer *memory, const value *v) {
    return (memory->occupant == NULL || memory->is_vacated) && has_same_form(memory, v) &&
           (is_own(memory) || memory->is_lent || memory == v->wish) && is_handy(run, memory, v);
}

/* Null if there is none. Own memory of the right size takes any type and shape. */
static buffer *find_buffer(sk_run *run, const value *v) {
    if (v->wish != NULL && is_open(run, v->wish, v)) {
        return v->wish;
    }
    buffer *found = NULL;
    for (buffer *memory = run->buffers; memory != NULL; memory = memory->next) {
        if (is_open(run, memory, v)) {
            return memory;
        }
        if (run->ranks == NULL && is_own(memory) && memory->occupant == NULL &&
            bytes_of(memory) == route_bytes(&v->outline.way)) {
            found = memory;
        }
    }
    if (found != NULL) {
        stream_recast(&found->own, &v->outline);
    }
    return found;
}

sk_status value_place(sk_run *run, value *v) {
    buffer *memory = find_buffer(run, v);
    ERROR_TRY(memory == NULL ? make_buffer(run, v, false, &memory) : SK_OK);
    occupy(memory, v);
    return SK_OK;
}

sk_status value_place_scalar(sk_run *run, value *v) {
    buffer *memory = run->buffers;
    while (memory != NULL && !(is_own(memory) && is_open(run, memory, v))) {
        memory = memory->next;
    }
    ERROR_TRY(memory == NULL ? make_buffer(run, v, false, &memory) : SK_OK);
    occupy(memory, v);
    stream_wrote_on_host(memory->stream);
    return SK_OK;
}

sk_status value_inherit(sk_run *run, value *v, value *old, bool dies) {
    if (dies && old->memory != NULL && is_handy(run, old->memory, v)) {
        occupy(old->memory, v);
        return SK_OK;
    }
    ERROR_TRY(value_place(run, v));
    return contents_copy(v->memory->stream, value_stream(old), run->device);
}

sk_status value_move_out(sk_run *run, value *v) {
    const sk_stream *const old = v->memory->stream;
    buffer *memory = NULL;
    ERROR_TRY(make_buffer(run, v, false, &memory));
    ERROR_TRY((run->is_finishing && run->queued == 0 ? contents_assign : contents_copy)(
        &memory->own, old, run->device));
    occupy(memory, v);
    return SK_OK;
}

sk_status value_store(sk_run *run, value *v, bool reused) {
    if (v->state == VALUE_ZERO) {
        buffer *memory = find_buffer(run, v);
        ERROR_TRY(memory == NULL ? make_buffer(run, v, true, &memory)
                                 : contents_clear(memory->stream));
        occupy(memory, v);
        v->state = VALUE_STORED;
    }
    const bool is_on_host = v->state == VALUE_STORED && v->memory->stream->storage == NULL &&
                            v->outline.count > 0 && !stream_is_grid(v->memory->stream);
    return reused && is_on_host && run->device != NULL && v->views_alive == 0
               ? value_move_out(run, v)
               : SK_OK;
}
