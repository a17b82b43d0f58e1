/* What each stage of a chain must compute for one tile, found from the last stage backwards. */
#include "core/integer.h"
#include "pipeline/chain.h"

/* Tiles start on a cache line, and on a whole number of the widest vectors. */
#define COLUMN_STEP 64

/* ---- Spans that wrap ---- */

static int64_t divide_down(int64_t value, int64_t divisor) {
    return value >= 0 ? value / divisor : -((divisor - 1 - value) / divisor);
}

void chain_widen(sk_box *box, uint32_t axis, int64_t lo, int64_t hi, int64_t extent) {
    int64_t *const old_lo = &box->lo[axis];
    int64_t *const old_hi = &box->hi[axis];
    if (*old_lo < *old_hi) {
        const int64_t gap = (lo + hi - *old_lo - *old_hi) / 2;
        const int64_t shift = 2 * gap < extent && -2 * gap < extent
                                  ? 0
                                  : divide_down(gap + extent / 2, extent) * extent;
        lo = integer_min(lo - shift, *old_lo);
        hi = integer_max(hi - shift, *old_hi);
    }
    const int64_t turns = lo >= 0 && lo < extent ? 0 : divide_down(lo, extent) * extent;
    *old_lo = hi - lo < extent ? lo - turns : 0;
    *old_hi = hi - lo < extent ? hi - turns : extent;
}

void sk_reach_add(const sk_frame *frame, sk_box *reach, uint32_t param, uint32_t axis,
                  sk_border border, int64_t lo, int64_t hi) {
    const int64_t extent = frame->arrays[param].extent[axis];
    if (lo >= hi || extent == 0) {
        return;
    }
    if (border == SK_BORDER_MIRROR) {
        const int64_t reflected_lo = 2 * extent - hi;
        hi = integer_max(hi, -lo);
        lo = integer_min(lo, reflected_lo);
    }
    if (border != SK_BORDER_WRAP) {
        lo = integer_clamp(lo, 0, extent - 1);
        hi = integer_clamp(hi, 1, extent);
    }
    chain_widen(&reach[param], axis, lo, hi, extent);
}

static void include(sk_box *box, const sk_box *other, const int64_t extent[4]) {
    for (uint32_t axis = 0; chain_volume(other) > 0 && axis < 4; axis++) {
        chain_widen(box, axis, other->lo[axis], other->hi[axis], extent[axis]);
    }
}

uint32_t chain_unwrap(const sk_box *box, const int64_t extent[4], sk_box *pieces) {
    uint32_t count = chain_volume(box) > 0 ? 1 : 0;
    pieces[0] = *box;
    for (int axis = 0; axis < 4; axis++) {
        for (uint32_t index = count; box->hi[axis] > extent[axis] && index-- > 0;) {
            pieces[count] = pieces[index];
            pieces[count].lo[axis] = 0;
            pieces[count++].hi[axis] -= extent[axis];
            pieces[index].hi[axis] = extent[axis];
        }
    }
    return count;
}

/* ---- Tiles ---- */

static int64_t edge(int64_t extent, int64_t tiles, int64_t tile, int64_t step) {
    const int64_t even = extent / tiles * tile + extent % tiles * tile / tiles;
    return tile == tiles ? extent : even / step * step;
}

static span cover(const chain *self, int axis, span all, span tiles) {
    const int64_t step = axis == 0 ? COLUMN_STEP : 1;
    if (self->tiles[axis] == 1) {
        return all;
    }
    return (span){all.lo + edge(span_length(all), self->tiles[axis], tiles.lo, step),
                  all.lo + edge(span_length(all), self->tiles[axis], tiles.hi, step)};
}

span chain_tile_rows(const chain *self, span tiles) {
    return cover(self, self->axis, self->share, tiles);
}

sk_box chain_own_box(const chain *self, uint32_t stage, const int64_t tile[4]) {
    const int64_t *const extent = self->stages[stage].call.frame.extent;
    sk_box box;
    for (int axis = 0; axis < 4; axis++) {
        const span all =
            self->ranks != NULL && axis == self->axis ? self->share : (span){0, extent[axis]};
        const span own = cover(self, axis, all, (span){tile[axis], tile[axis] + 1});
        box.lo[axis] = own.lo;
        box.hi[axis] = own.hi;
    }
    return chain_volume(&box) > 0 ? box : (sk_box){{0}, {0}};
}

static void ask_of_makers(const chain *self, uint32_t index, sk_box *boxes) {
    const chain_stage *const stage = &self->stages[index];
    const sk_kernel *const kernel = stage->call.kernel;
    sk_box reach[CHAIN_MOST_PARAMS];
    sk_box pieces[CHAIN_MOST_PIECES];
    memset(reach, 0, kernel->param_count * sizeof reach[0]);
    for (uint32_t piece = chain_unwrap(&boxes[index], stage->call.frame.extent, pieces);
         kernel->reach != NULL && piece-- > 0;) {
        kernel->reach(&stage->call.frame, &pieces[piece], reach);
    }
    for (uint32_t param = 0; param < kernel->param_count; param++) {
        if (stage->reads[param] == CHAIN_NONE) {
            continue;
        }
        for (int axis = kernel->params[param].rank; axis < 4; axis++) {
            reach[param].hi[axis] = 1;
        }
        include(&boxes[self->products[stage->reads[param]].stage],
                kernel->params[param].role == SK_ROLE_GATHER ? &reach[param] : &boxes[index],
                stage->arrays[param].extent);
    }
}

/* Every stage runs its own part, wanted or not, so that no failed check goes unseen. */
void chain_find_boxes(const chain *self, const int64_t tile[4], sk_box *boxes) {
    for (uint32_t stage = 0; stage < self->length; stage++) {
        boxes[stage] = chain_own_box(self, stage, tile);
    }
    for (uint32_t stage = self->length; stage-- > 1;) {
        ask_of_makers(self, stage, boxes);
    }
}
