/* Finds each rank's rows from the addresses of a view, and makes views of rows. */
#include "spread/sheet.h"

#include "calls/contents.h"
#include "calls/view.h"
#include "core/error.h"

int sheet_axis(const int64_t extent[4]) {
    int axis = 3;
    while (axis > 0 && extent[axis] == 1) {
        axis--;
    }
    return axis;
}

/* ---- Holdings ---- */

holding holding_for(const sk_stream *stream) {
    const int axis = sheet_axis(stream->layout.extent);
    const spread *const memory = spread_of(stream);
    if (memory == NULL) {
        return holding_all(stream->layout.extent[axis]);
    }
    return (holding){.kind = HOLDING_CUT,
                     .rows = stream->layout.extent[axis],
                     .ranks = memory->ranks->count,
                     .stored_rows = memory->rows,
                     .row_bytes = memory->row_bytes,
                     .offset = (char *)stream->layout.data - memory->data,
                     .stride = stream->layout.stride[axis]};
}

/* The first ranks take one row more than the rest. */
static int64_t first_row(const holding *cut, int rank) {
    if (rank == 0 || rank >= cut->ranks) {
        return rank == 0 ? 0 : cut->rows;
    }
    const int64_t stored =
        cut->stored_rows / cut->ranks * rank + integer_min(rank, cut->stored_rows % cut->ranks);
    const int64_t distance = stored * cut->row_bytes - cut->offset;
    if (distance <= 0 || cut->stride == 0) {
        return distance <= 0 ? 0 : cut->rows;
    }
    return integer_min(integer_divide_up(distance, cut->stride), cut->rows);
}

span holding_of(holding all, int rank) {
    switch (all.kind) {
    case HOLDING_CUT:
        return (span){first_row(&all, rank), first_row(&all, rank + 1)};
    case HOLDING_LIST:
        return all.list[rank];
    default:
        return (span){0, all.kind == HOLDING_ALL || rank == all.ranks ? all.rows : 0};
    }
}

span holding_own(const sk_stream *stream) {
    return holding_of(holding_for(stream), spread_of(stream)->ranks->rank);
}

bool holding_is_same(holding left, holding right, int ranks) {
    for (int rank = 0; rank < ranks; rank++) {
        const span own = holding_of(left, rank);
        const span other = holding_of(right, rank);
        if (own.lo != other.lo || own.hi != other.hi) {
            return false;
        }
    }
    return true;
}

/* ---- Sheets ---- */

sheet sheet_of(const sk_stream *stream) {
    sheet self = {*stream, spread_of(stream), sheet_axis(stream->layout.extent), 0, false};
    if (self.memory != NULL) {
        self.stream.storage = self.memory->local;
        self.stream.is_whole = false;
    }
    return self;
}

/* A box has a first leg that does not resize, so rows can be cut from it. */
sk_status sheet_show(sheet *self, const sk_stream *stream) {
    *self = sheet_of(stream);
    self->is_owned = route_leg_resizes(&stream->way.first);
    const view_request all = {VIEW_BOX, sk_stream_shape(stream), sk_shape1(0)};
    return self->is_owned ? view_make(&self->stream, stream, &all) : SK_OK;
}

sk_status sheet_make(sheet *self, sk_type type, const int64_t extent[4], span rows,
                     bool is_zeroed) {
    *self = (sheet){.axis = sheet_axis(extent), .first = rows.lo, .is_owned = true};
    sk_shape shape = layout_shape(extent, 4);
    shape.extent[3 - self->axis] = (size_t)span_length(rows);
    return stream_own(&self->stream, type, shape, is_zeroed);
}

sheet sheet_wrap(const sk_stream *like, int axis, span rows, void *data) {
    int64_t extent[4];
    memcpy(extent, like->layout.extent, sizeof extent);
    extent[axis] = span_length(rows);
    const sk_array array = layout_packed(data, extent, like->way.size);
    sheet self = {.axis = axis, .first = rows.lo};
    self.stream =
        (sk_stream){.type = like->type, .rank = 4, .way = route_of_array(&array, like->way.size)};
    stream_derive(&self.stream);
    return self;
}

void sheet_discard(sheet *self) {
    if (self->is_owned) {
        stream_discard(&self->stream);
    }
    self->is_owned = false;
}

sk_stream sheet_rows(const sheet *self, span rows) {
    sk_stream view = self->stream;
    route_leg *const leg = &view.way.first;
    leg->origin += (rows.lo - self->first) * leg->stride[self->axis];
    leg->extent[self->axis] = leg->source_extent[self->axis] = span_length(rows);
    view.is_view = true;
    if (self->memory != NULL) { /* a device counts from the start of its buffer */
        view.way.base = view.storage->host.data;
        leg->origin -= view.way.base - self->stream.way.base;
    }
    stream_derive(&view);
    view.is_whole = view.is_whole && view.layout.data == view.storage->host.data;
    return view;
}

sk_stream sheet_whole(const sheet *self) {
    return sheet_rows(self,
                      (span){self->first, self->first + self->stream.layout.extent[self->axis]});
}

sk_status sheet_open(const sheet *self, span rows, struct device *where) {
    if (self->memory == NULL || span_length(rows) == 0 || self->stream.count == 0) {
        return SK_OK;
    }
    return spread_open(self->memory, sheet_rows(self, rows).span, where != NULL);
}

struct device *sheet_home(const sheet *self) {
    return contents_home(&self->stream);
}

sk_status sheet_copy(const sheet *to, const sheet *from, span rows, struct device *where) {
    if (span_length(rows) == 0) {
        return SK_OK;
    }
    sk_stream destination = sheet_rows(to, rows);
    const sk_stream source = sheet_rows(from, rows);
    return contents_copy(&destination, &source, where);
}
