/* What the passes do for the SPU, which computes only from its local store.
 *
 * The driver in streamrt/spu fetches a chunk of each stream, and the window of each gather array
 * that the range analysis can give. So the code is a CPU's, but for the arrays without a window. */
#ifndef STREAMCC_PASSES_SPU_H
#define STREAMCC_PASSES_SPU_H

#include "passes/ordered.h"

/* The local store, as the linker is told to share it out. */
enum {
    SPU_CODE_BYTES = 96 << 10,   /* with the tables; functions take turns in it as overlays */
    SPU_DRIVER_BYTES = 24 << 10, /* of those */
    SPU_STACK_BYTES = 160 << 10, /* with the buffers */
    SPU_FRAME_BYTES = 12 << 10   /* of those, for calls and spills */
};

/* These match the runtime's sk_spu_use and sk_spu_tree. */
typedef enum spu_use {
    SPU_UNUSED,
    SPU_VALUE,
    SPU_BLOCK,
    SPU_CACHED,
    SPU_SENT,
    SPU_COUNTER,
    SPU_IN,
    SPU_OUT,
    SPU_INOUT,
    SPU_WINDOW,
    SPU_CARRIED
} spu_use;
typedef enum spu_tree { SPU_NO_TREE, SPU_ALONG_X, SPU_ALONG_Y } spu_tree;

typedef struct spu_param {
    spu_use use;
    uint32_t spread;
} spu_param;

/* How some of a kernel's variants get their arrays. */
struct spu_staging {
    const ir_kernel *kernel; /* with blocks, it has further parameters */
    const spu_param *params;
    const bool *remote; /* by parameter: it stays in main memory */
    ir_function *reach; /* see sk_spu_variant; or null */
    uint32_t block;
    spu_tree tree;
};

/* spu_blocks.c: makes a kernel run one block of its main loop. Its further parameters are the
 * block's bounds, and an inout stream for each value that the loop carries. The code is null where
 * that is not possible, or would not make any window smaller. */
typedef struct spu_blocked {
    const ir_kernel *kernel;
    ir_function *code;
    const ir_node *loop; /* of the source */
} spu_blocked;

spu_blocked spu_cut_blocks(const ir_kernel *kernel, const ir_function *source, arena *memory);

/* spu_reach.c: sets `windowed` for each gather array all of whose subscripts have ranges, and gives
 * a function of the launch that finds their windows; or null if there is none. */
ir_function *spu_reach(const ir_kernel *kernel, const ir_function *source, bool *windowed);

/* Adds the bounds of a loop of `source` to such a function, in the place of parameter `param`. */
ir_function *spu_reach_loop(const ir_function *reach, const ir_function *source,
                            const ir_node *loop, uint32_t param);

/* spu_remote.c: makes the addresses within remote arrays 64-bit integers, and each access
 * a CACHED or a SEND. */
ir_function *pass_remote(const ir_function *source, const bool *remote);

/* spu_staging.c. `kernel` is the plan's, or has the further parameters of blocks; `windowed` may be
 * null. */
spu_staging *spu_stage(const plan *shared, const ir_kernel *kernel, const bool *windowed,
                       arena *memory);

/* Of a function of an sk_tree. */
const spu_staging *spu_stage_tree(const ordered_plan *order, tree_way climb, arena *memory);

/* variants_spu.c: about how long finished code is. The linker has the last word. */
uint64_t spu_code_bytes(const ir_function *code);

/* The caller frees the `reach` of the first variant, which the others share. */
void variants_for_spu(variant_job *j);

#endif
