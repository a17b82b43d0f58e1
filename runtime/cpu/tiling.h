/* How a reduction to a smaller stream goes through its domain. The shapes alone decide that.
 *
 * Along each dimension a tile is either whole boxes or a part of one. A group is the boxes that one
 * tile touches, and takes so many steps of a tile to cover. */
#ifndef STREAMRT_CPU_TILING_H
#define STREAMRT_CPU_TILING_H

#include <streamrt/module.h>

typedef struct tiling {
    int64_t domain[4];
    int64_t box[4]; /* what one element of the result folds */
    int64_t tile[4];
    int64_t groups[4];
    int64_t steps[4];
} tiling;

/* `bytes` is the size of one instance's running values. */
tiling tiling_choose(const int64_t domain[4], const int64_t result[4], int64_t bytes);

sk_box tiling_group(const tiling *self, int64_t group);

/* The extents of a group's first tile, which no later one exceeds. */
void tiling_first_extent(const tiling *self, const sk_box *group, int64_t extent[4]);

/* `step` is a position within the tiling's steps. */
sk_box tiling_step(const tiling *self, const sk_box *group, const int64_t step[4]);

#endif
