/* The results of one shape, on their way from the pieces to the caller.
 *
 * Along the axis, each row of such a result folds `side` rows of the domain: a **band**. The rank
 * that has a band's first row keeps its result, and gets nodes from those that have the rest. */
#ifndef STREAMRT_SPREAD_TRACK_H
#define STREAMRT_SPREAD_TRACK_H

#include "spread/nodes.h"

typedef struct track {
    const int64_t *extent; /* of the results */
    int64_t side;
    int64_t width;     /* the elements in a row of the results */
    int64_t row_terms; /* what each of those takes from one row of the domain */
    span bands;        /* that this rank keeps */
    node_arrays kept;
    node_stack head; /* of a band that an earlier rank keeps */
    node_stack open; /* of this rank's latest band */
    node_stack arrived;
} track;

/* A zeroed track may be discarded. */
sk_status track_make(track *self, const spread_job *job, climber *joiner, const int64_t extent[4]);
void track_discard(track *self);

/* Whether a result has the track's shape. Nodes have room for the others too. */
bool track_has(const track *self, uint32_t result);

/* Whether rows are whole bands. A piece is either that, or lies within one band. */
static inline bool track_is_whole(const track *self, span rows) {
    return rows.lo % self->side == 0 && rows.hi % self->side == 0;
}

/* Where a piece's totals go: to its bands, or to a node for track_push. */
tree_span track_room(track *self, span rows);

/* `terms` count from the start of the band that has `row`. */
void track_push(track *self, int64_t row, span terms);

/* Finishes the bands that several ranks share. It comes after an agreement. */
sk_status track_join_ranks(track *self);

/* The rank that has a row of the domain. */
int track_find_rank(const spread_job *job, int64_t row);

#endif
