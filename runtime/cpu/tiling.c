/* Tiles grow along x first, and along a later dimension only where they span all earlier ones.
 */
#include "cpu/tiling.h"

#include "core/integer.h"
#include "core/layout.h"

/* The bytes of running values in a tile. Memory is read fastest in long rows, and further rows
 * join only until a call of the kernel is worth its cost. Where boxes are one row high, each tile
 * is combined at once, so it should be in the first-level cache. */
#define WIDEST_BYTES 65536
#define ENOUGH_BYTES 8192
#define FLAT_BYTES 12288
#define FEWEST_CELLS 256
#define LANES 16

/* The length of a tile of at most `room` along a dimension. */
static int64_t cut(int64_t domain, int64_t box, int64_t room) {
    if (domain <= room) {
        return domain;
    }
    const int64_t unit = box <= room ? box : 1;
    const int64_t units = room / unit;
    return (units < LANES ? units : units / LANES * LANES) * unit;
}

tiling tiling_choose(const int64_t domain[4], const int64_t result[4], int64_t bytes) {
    const bool is_flat = domain[1] == result[1];
    const int64_t widest = integer_max((is_flat ? FLAT_BYTES : WIDEST_BYTES) / bytes, FEWEST_CELLS);
    const int64_t enough = integer_max((is_flat ? FLAT_BYTES : ENOUGH_BYTES) / bytes, FEWEST_CELLS);
    tiling self;
    int64_t cells = 1;
    for (int dimension = 0; dimension < 4; dimension++) {
        const int64_t box = domain[dimension] / result[dimension];
        const int64_t room = dimension == 0 ? widest : integer_divide_up(enough, cells);
        const int64_t tile = cut(domain[dimension], box, room);
        self.domain[dimension] = domain[dimension];
        self.box[dimension] = box;
        self.tile[dimension] = tile;
        self.groups[dimension] = integer_divide_up(domain[dimension], integer_max(tile, box));
        self.steps[dimension] = integer_divide_up(box, tile);
        cells = tile < domain[dimension] ? enough : cells * tile;
    }
    return self;
}

sk_box tiling_group(const tiling *self, int64_t group) {
    sk_box box;
    layout_position(group, self->groups, box.lo);
    for (int dimension = 0; dimension < 4; dimension++) {
        const int64_t length = integer_max(self->tile[dimension], self->box[dimension]);
        box.lo[dimension] *= length;
        box.hi[dimension] = integer_min(box.lo[dimension] + length, self->domain[dimension]);
    }
    return box;
}

void tiling_first_extent(const tiling *self, const sk_box *group, int64_t extent[4]) {
    for (int dimension = 0; dimension < 4; dimension++) {
        extent[dimension] =
            integer_min(self->tile[dimension], group->hi[dimension] - group->lo[dimension]);
    }
}

sk_box tiling_step(const tiling *self, const sk_box *group, const int64_t step[4]) {
    sk_box box;
    for (int dimension = 0; dimension < 4; dimension++) {
        const int64_t length = self->tile[dimension];
        box.lo[dimension] = group->lo[dimension] + step[dimension] * length;
        box.hi[dimension] = integer_min(box.lo[dimension] + length, group->hi[dimension]);
    }
    return box;
}
