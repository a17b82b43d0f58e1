/* The values of a pipeline, and the memory that they take turns in. */
#ifndef STREAMRT_PIPELINE_VALUE_H
#define STREAMRT_PIPELINE_VALUE_H

#include "pipeline/run.h"

struct buffer {
    sk_stream *stream; /* the caller's, or `own` */
    sk_stream own;
    value *occupant;
    bool is_read_only;
    bool is_lent;    /* the caller's, but open to the values of any slot */
    bool is_vacated; /* a call still reads it, and may write the very same elements */
    buffer *next;
};

struct value {
    value_state state;
    uint32_t holders;  /* slots, arguments of queued calls, and views */
    sk_stream outline; /* a view itself; of any other value, a type and a shape with no memory */
    buffer *memory;
    buffer *wish;
    value *parent;
    uint32_t writers; /* views of it that queued calls write */
    uint32_t views_alive;
    bool was_viewed;
    bool is_written; /* of a view */
};

/* Each gives a value that has one holder. */
sk_status value_make(value **made, value_state state, const sk_stream *outline);
sk_status value_make_view(value **made, value *parent, const view_request *request);

/* Puts a stream of the caller's in the run's care, as the memory of `contents` unless that is null.
 */
sk_status value_adopt(sk_run *run, sk_stream *stream, buffer **adopted, value *contents);

static inline value *value_hold(value *held) {
    held->holders++;
    return held;
}

/* Takes null too. */
void value_release(value *held);

static inline sk_stream *value_stream(value *v) {
    return v->memory != NULL ? v->memory->stream : &v->outline;
}

/* Gives a queued value memory, whose contents are unspecified. */
sk_status value_place(sk_run *run, value *v);

/* The same for a scalar result, which is written through its address on the host. */
sk_status value_place_scalar(sk_run *run, value *v);

/* The same with the contents of `old`, whose very memory it takes if that `dies`. */
sk_status value_inherit(sk_run *run, value *v, value *old, bool dies);

/* Gives zeros their memory. If the value is `reused`, it also moves to the run's device. */
sk_status value_store(sk_run *run, value *v, bool reused);

/* Moves a stored value to memory of the run's own. */
sk_status value_move_out(sk_run *run, value *v);

void value_free_buffers(sk_run *run);

#endif
