/* Rows, who holds them, and ordinary streams over those that lie here.
 *
 * The **rows** of a stream or a domain run along its **axis**: the slowest dimension whose extent
 * is not 1. They are planes in a volume, and elements in a line. */
#ifndef STREAMRT_SPREAD_SHEET_H
#define STREAMRT_SPREAD_SHEET_H

#include "core/integer.h"
#include "spread/memory.h"

static inline int64_t span_length(span rows) {
    return integer_max(rows.hi - rows.lo, 0);
}

static inline span span_meet(span left, span right) {
    return (span){integer_max(left.lo, right.lo), integer_min(left.hi, right.hi)};
}

static inline span span_hull(span left, span right) {
    if (span_length(left) == 0 || span_length(right) == 0) {
        return span_length(left) == 0 ? right : left;
    }
    return (span){integer_min(left.lo, right.lo), integer_max(left.hi, right.hi)};
}

static inline bool span_holds(span outer, span inner) {
    return span_length(inner) == 0 || (outer.lo <= inner.lo && inner.hi <= outer.hi);
}

int sheet_axis(const int64_t extent[4]);

/* ---- A span of rows for each rank ---- */

typedef enum holding_kind { HOLDING_CUT, HOLDING_ALL, HOLDING_ONE, HOLDING_LIST } holding_kind;

typedef struct holding {
    holding_kind kind;
    int64_t rows;
    int ranks; /* that share a cut; or the one that has all */
    /* A cut splits `stored_rows` evenly, and row i starts at byte offset + i * stride of those. */
    int64_t stored_rows;
    int64_t row_bytes;
    int64_t offset;
    int64_t stride;
    const span *list;
} holding;

static inline holding holding_even(int64_t rows, int ranks) {
    return (holding){HOLDING_CUT, rows, ranks, rows, 1, 0, 1, NULL};
}

static inline holding holding_all(int64_t rows) {
    return (holding){.kind = HOLDING_ALL, .rows = rows};
}

static inline holding holding_one(int64_t rows, int rank) {
    return (holding){.kind = HOLDING_ONE, .rows = rows, .ranks = rank};
}

static inline holding holding_list(const span *list) {
    return (holding){.kind = HOLDING_LIST, .list = list};
}

/* Who holds the rows of a stream: everybody, unless it is distributed. */
holding holding_for(const sk_stream *stream);

span holding_of(holding all, int rank);

/* This rank's rows of a distributed stream. */
span holding_own(const sk_stream *stream);

bool holding_is_same(holding left, holding right, int ranks);

/* ---- Sheets ---- */

/* What this rank has of an array, whose rows keep the numbers that they have in the whole. */
typedef struct sheet {
    sk_stream stream; /* an ordinary one */
    spread *memory;   /* null unless it lies in a distributed stream */
    int axis;
    int64_t first; /* the number of the stream's first row */
    bool is_owned; /* or else it must not outlive the stream that it shows */
} sheet;

/* Not for a stream that is resized. */
sheet sheet_of(const sk_stream *stream);

/* Takes any stream. A zeroed sheet may be discarded. */
sk_status sheet_show(sheet *self, const sk_stream *stream);

/* Makes packed room for some rows of an array. */
sk_status sheet_make(sheet *self, sk_type type, const int64_t extent[4], span rows, bool is_zeroed);

/* Shows a packed array of the caller's as some rows of a stream. */
sheet sheet_wrap(const sk_stream *like, int axis, span rows, void *data);

void sheet_discard(sheet *self);

/* A view that needs no discarding. The rows are not empty. */
sk_stream sheet_rows(const sheet *self, span rows);

/* A view of all the sheet's rows, whether or not they are here. */
sk_stream sheet_whole(const sheet *self);

/* Lets rows be written, on the host if `where` is null. */
sk_status sheet_open(const sheet *self, span rows, struct device *where);

/* The device on which the sheet was last used, or null. */
struct device *sheet_home(const sheet *self);

sk_status sheet_copy(const sheet *to, const sheet *from, span rows, struct device *where);

#endif
