/* From one instance to a tile of them, and from a tile to a box. */
#ifndef STREAMCC_PASSES_TILE_H
#define STREAMCC_PASSES_TILE_H

#include "passes/arrays.h"

enum { TILE_FOLD_RUN = 16 }; /* the runtime's SK_FOLD_RUN */

typedef enum jam_spacing {
    JAM_NEIGHBOURS,
    JAM_TOGETHER,  /* neighbours, which stay together through a branch around a loop if all take it
                    */
    JAM_WITHIN_BOX /* neighbours, but those past the box repeat its last instance */
} jam_spacing;

/* Unroll and jam: the function then runs `count` instances along an axis, side by side. */
ir_function *pass_jam(const ir_function *source, uint32_t axis, uint32_t count,
                      jam_spacing spacing);

/* The same along x on a device, for code that runs `neighbours` already: the copies lie as far
 * apart as a group of such threads is wide. */
ir_function *pass_jam_apart(const ir_function *source, uint32_t count, uint32_t neighbours);

typedef struct tile_shape {
    uint32_t columns; /* instances along x */
    uint32_t rows;
    /* On a CPU: */
    uint32_t components; /* instances for each position of the box, along x */
    bool vectorized;
    ir_tail tail;
    bool joins_rows; /* the instance is from short_rows_join */
} tile_shape;

/* Such as "64 x 3 instances", for remarks and comments. */
const char *tile_words(tile_shape shape, arena *memory);

/* Wraps a tile in the loops over a box, for a CPU. */
ir_function *pass_nest(const ir_function *source, const ir_kernel *kernel, tile_shape shape);

/* The same for a tile whose loop has values that its columns share, which it packs in scratch. The
 * tile must take any number of columns, and not fold. If its rows are JAM_NEIGHBOURS, a last tile
 * that is short of rows moves up and repeats some. Returns null if there is no such loop. */
ir_function *pass_panels(const ir_function *source, const arrays *known, tile_shape shape,
                         jam_spacing spacing, uint32_t *scratch_bytes);

/* ---- What those share ---- */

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

/* Opens the loop along x, and returns its counter. */
ir_node *tile_open_lanes(ir_builder *b, ir_node *start, ir_node *stop, tile_shape shape);

#endif
