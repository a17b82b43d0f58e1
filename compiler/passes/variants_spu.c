/* The variants for the SPU: a CPU's, of which those of the interior have windows, and the general
 * one reads every gather array through the cache. */
#include "passes/passes.h"
#include "passes/spu.h"

#include <string.h>

enum {
    /* The iterations in a block, by what a window holds for each: */
    TILE_BLOCK = 64,    /* a row and a column of a square chunk */
    COLUMN_BLOCK = 128, /* a row of the chunk */
    ROW_BLOCK = 512,    /* an element for each of a few instances */
    TILE_ROWS = 8,
    BYTES_PER_NODE = 16,
    BYTES_PER_WIDE_NODE = 32, /* of 64-bit lanes */
    BYTES_PER_ACCESS = 32,
    BYTES_PER_LANE_ACCESS = 192,
    LONGEST_CODE = 56 << 10,     /* which leaves some room for tables */
    LANES_LOCAL_BYTES = 64 << 10 /* up to which every lane may have its own local arrays */
};

static spu_staging *find_windows(const variant_job *j, const ir_kernel *kernel,
                                 const ir_function *code) {
    bool *windowed = ARENA_ARRAY(j->p->memory, bool, kernel->param_count);
    ir_function *reach = spu_reach(kernel, code, windowed);
    spu_staging *staging = spu_stage(j->shared, kernel, windowed, j->p->memory);
    staging->reach = reach;
    return staging;
}

static void use_blocks(variant_job *j, spu_staging *staging, spu_blocked blocked, plan *inside) {
    const uint32_t own = inside->kernel->param_count;
    bool *near = ARENA_ARRAY(j->p->memory, bool, blocked.kernel->param_count);
    plan_replace(j->p, &staging->reach,
                 spu_reach_loop(staging->reach, inside->interior, blocked.loop, own), "spu_reach");
    staging->block = j->chosen.lanes_in_loops ? ROW_BLOCK
                     : j->chosen.packs        ? TILE_BLOCK
                                              : COLUMN_BLOCK;
    inside->near = memcpy(near, inside->near, own * sizeof *near);
    inside->kernel = blocked.kernel;
    inside->interior = blocked.code;
}

/* One register tile takes any box. The PPE learns that it is as wide as a chunk and has scratch, so
 * that it hands out tall strips which such chunks fill. */
static void add_tiles(variant_job *j) {
    const uint32_t rows = j->chosen.rows > TILE_ROWS / 2 ? TILE_ROWS : j->chosen.rows;
    const tile_shape shape = {
        j->chosen.columns * j->machine->lanes, rows, 1, true, IR_TAIL_MASKED, false};
    ir_function *f = variant_instance(j, true);
    PLAN_RUN_WITH(j->p, &f, pass_jam, 1, rows, JAM_WITHIN_BOX);
    PLAN_RUN_WITH(j->p, &f, pass_nest, j->shared->kernel, shape);
    j->shape = shape;
    variant *added = variant_add(j, f, TILE_BLOCK, 1, true);
    added->leftover = added->scratch = 1;
}

static void add_with_windows(variant_job *j) {
    const plan *shared = j->shared;
    plan inside = *shared;
    const spu_blocked blocked = spu_cut_blocks(shared->kernel, shared->interior, j->p->memory);
    spu_staging *staging = blocked.code ? find_windows(j, blocked.kernel, blocked.code) : NULL;
    if (staging && staging->reach)
        use_blocks(j, staging, blocked, &inside);
    else
        staging = find_windows(j, shared->kernel, shared->interior);
    staging->reach = staging->reach ? plan_for_host(j->p, staging->reach) : NULL;
    inside.drops_checks |= staging->reach != NULL;
    const bool tiles = j->chosen.packs && staging->block && !j->chosen.lanes_in_loops;
    j->shared = &inside;
    j->stagings[true] = staging;
    j->chosen.packs = false;
    if (tiles)
        add_tiles(j);
    (tiles ? variants_add_general : variants_for_cpu)(j);
    if (!j->variants[0].interior)
        ir_function_free(staging->reach);
    ir_function_free(blocked.code);
    j->shared = shared;
}

/* ---- The length of the code, as estimated from PowerPC's ---- */

static uint32_t bytes_of(const ir_node *node) {
    const bool is_plain = node->op == IR_LOAD || node->op == IR_STORE;
    const bool is_masked = is_plain && node->operand_count > (node->op == IR_LOAD ? 1U : 2U);
    if (is_masked || node->op == IR_GATHER || node->op == IR_SCATTER)
        return BYTES_PER_LANE_ACCESS;
    return is_plain                ? BYTES_PER_ACCESS
           : node->type.lanes == 2 ? BYTES_PER_WIDE_NODE
                                   : BYTES_PER_NODE;
}

static void add_bytes(const ir_node *node, void *total) {
    *(uint64_t *)total += bytes_of(node);
}

uint64_t spu_code_bytes(const ir_function *code) {
    uint64_t total = 0;
    ir_walk(code->body, add_bytes, &total);
    return total;
}

/* Drops the variants if one is too long, and then returns false. */
static bool keep_if_short(variant_job *j) {
    bool is_short = true;
    for (uint32_t i = 0; i < j->count; i++)
        is_short &= spu_code_bytes(j->variants[i].code) <= LONGEST_CODE;
    if (is_short)
        return true;
    ir_function_free(j->variants[0].staging->reach);
    while (j->count > 0)
        variant_drop(j);
    return false;
}

/* Long code tries single vectors, and then single instances. */
void variants_for_spu(variant_job *j) {
    const plan *shared = j->shared;
    const bool in_lanes = !shared->scatters.in_order &&
                          shared->traits.local_bytes <= LANES_LOCAL_BYTES / j->machine->lanes;
    j->stagings[false] = spu_stage(shared, shared->kernel, NULL, j->p->memory);
    for (uint32_t attempt = 0; in_lanes && attempt < 2; attempt++) {
        add_with_windows(j);
        if (keep_if_short(j))
            return;
        j->chosen.columns = j->chosen.rows = j->chosen.loop_vectors = 1;
        j->chosen.why = "the code of a wider tile would not fit the local store";
    }
    j->chosen.lanes_in_loops = false;
    variants_add_single(j);
}
