/* From one instance to a tile of them, and from a tile to a box. */
#ifndef STREAMCC_PASSES_TILE_H
#define STREAMCC_PASSES_TILE_H

#include "ir/build.h"
#include "ir/module.h"

enum { TILE_FOLD_RUN = 16 }; /* the runtime's SK_FOLD_RUN */

/* Unroll and jam: the function then runs `count` instances along an axis, side by side. They are
 * neighbours, or else a device's group apart. */
ir_function *pass_jam(const ir_function *source, uint32_t axis, uint32_t count, bool group_apart);

typedef struct tile_shape {
    uint32_t columns; /* instances along x */
    uint32_t rows;
    uint32_t vectors; /* that the columns fill; 0 if the loop along x is not to be vectorized */
    ir_tail tail;
} tile_shape;

/* Wraps a tile in the loops over a box, for a CPU. */
ir_function *pass_nest(const ir_function *source, const ir_kernel *kernel, tile_shape shape);

/* Makes a device's thread: it runs `whole` where its tile is in the interior, and else `single` on
 * each instance of the tile that is in the box. `whole` may be null. */
ir_function *pass_grid(const ir_function *whole, const ir_function *single, const ir_kernel *kernel,
                       tile_shape shape);

/* ---- What those two share ---- */

/* A variable for each fold, set to its start; or null if the function does not fold. */
ir_node **tile_start_folds(ir_builder *b, const ir_kernel *kernel, const ir_function *source);

/* Combines the variables into others, or with null for `into`, hands them on as the result. */
void tile_end_folds(ir_builder *b, const ir_kernel *kernel, ir_node *const *sums,
                    ir_node *const *into);

/* Runs a function at a position. It folds into `sums`, by UPDATE if this is a vectorized loop. */
void tile_run(ir_builder *b, const ir_function *source, const ir_kernel *kernel,
              ir_node *const *position, ir_node *const *sums);

/* Opens a FOR that carries nothing, and returns its counter. */
ir_node *tile_open_loop(ir_builder *b, ir_node *start, ir_node *stop, uint32_t step,
                        const char *name);

#endif
