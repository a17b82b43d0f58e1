/* The order of the passes: from a kernel as the front end gives it, to code for each target. */
#ifndef STREAMCC_PASSES_PLAN_H
#define STREAMCC_PASSES_PLAN_H

#include "passes/choices.h"
#include "passes/launch.h"
#include "passes/library.h"
#include "passes/scatter.h"
#include "passes/tile.h"

typedef struct planner {
    arena *memory;
    math_mode math;
    bool verify;
    bool never_counts; /* every update has a term, since the SPU adds them up before they leave */
    uint64_t schedule_seed;
    choices *choices;    /* or null */
    const char *problem; /* what the verifier found first, or null */
    library libraries[TARGET_COUNT];
} planner;

planner planner_start(arena *memory, math_mode math, bool verify, uint64_t schedule_seed);
void planner_release(planner *p);

/* What the runtime needs to know of a kernel. */
typedef struct kernel_traits {
    bool knows_position;
    bool int_extents;
    bool float_positions;
    bool writes_terms;
    bool uses_double;
    bool prints;
    bool uneven;
    uint32_t local_bytes; /* of one instance's arrays */
} kernel_traits;

/* What all targets share. */
typedef struct plan {
    const ir_kernel *kernel;
    kernel_traits traits;
    const struct ordered_plan *order; /* null unless the kernel keeps one */
    scatter_plan scatters;
    ir_function *general;
    launch_split typical; /* the general code without its own edge tests, and where that holds */
    ir_function *interior;
    const bool *near;
    bool drops_checks; /* the interior does */
    bool is_running;   /* see running.h */
    /* Ready to print. The first two are null where they have nothing to test. */
    ir_function *check;
    ir_function *fits;
    ir_function *cost;
    ir_function *apart;   /* see scatter_apart */
    ir_function *updates; /* yields how many an instance makes; null if it makes none */
} plan;

/* The passes that all code for a kernel starts with. */
ir_function *plan_optimise(planner *p, const ir_kernel *kernel, const ir_function *source);

plan plan_kernel(planner *p, const ir_kernel *kernel);
void plan_release(plan *shared);

/* Sets the plan's interior, and what goes with it, from its typical code or a form of that. */
void plan_find_interior(planner *p, plan *shared, const ir_function *typical);

/* These match the runtime's sk_layout. */
typedef enum device_layout {
    DEVICE_TILES,
    DEVICE_BLOCK,
    DEVICE_TEAMS_X,
    DEVICE_TEAMS_Y,
    DEVICE_ORDERED,
    DEVICE_WINDOWS,
    DEVICE_BOXES
} device_layout;

/* What sk_device_entry tells the runtime. */
typedef struct device_entry {
    device_layout layout;
    bool near; /* positions and offsets are ints */
    bool takes_views;
    uint32_t threads;
    uint32_t load;
    uint32_t resident;
    uint8_t *alignments; /* by parameter, or null */
    ir_function *trips;
    ir_function *accepts;
    ir_function *fits;
} device_entry;

typedef struct spu_staging spu_staging;

/* One function that is ready to print: see sk_variant, and for a device sk_device_entry. */
typedef struct variant {
    ir_function *code;
    uint32_t tile[2];
    tile_shape shape; /* on a CPU: the instances that it runs side by side */
    bool interior;
    uint32_t leftover;
    uint32_t overlaps_from;
    uint32_t least_rows;
    uint32_t most_columns;
    uint32_t scratch;
    ir_function *accepts;
    device_entry entry;
    const spu_staging *staging;
} variant;

enum { PLAN_MOST_VARIANTS = 16 };

/* Returns how many it made. The caller frees their code. */
uint32_t plan_variants(planner *p, const plan *shared, target_id id, variant *variants);

/* ---- For plan.c and variants.c ---- */

/* Frees *function, and puts `next`, which the named pass made from it, in its place. */
void plan_replace(planner *p, ir_function **function, ir_function *next, const char *pass);

/* Takes a function of the launch, and makes it ready to print. */
ir_function *plan_for_host(planner *p, ir_function *f);

#define PLAN_RUN(p, function, pass) plan_replace(p, function, pass(*(function)), #pass)
#define PLAN_RUN_WITH(p, function, pass, ...)                                                      \
    plan_replace(p, function, pass(*(function), __VA_ARGS__), #pass)

#endif
