/* A group of a device takes one tile of an ordered launch, whose terms it keeps in shared memory.
 * Neighbouring threads run neighbouring instances, and then each thread takes a run of the slots.
 * Nothing but uniform values stays in a thread across a barrier, so a smaller group can take the
 * threads in turns. */
#ifndef STREAMCC_PASSES_ORDERED_TILE_H
#define STREAMCC_PASSES_ORDERED_TILE_H

#include "passes/ordered.h"

/* Tuples in shared memory, with an array for each field. */
typedef struct shared_tuples {
    ir_node **arrays;
    uint32_t width;
} shared_tuples;

/* What the tile has of one stream that is pushed to. */
typedef struct tile_pushes {
    shared_tuples places; /* by slot: at first the instance's count, and then where it goes */
    shared_tuples values; /* by slot; none if the instances run again to write them */
} tile_pushes;

/* An instance with its position explicit, for each place that a tile can be in. */
typedef struct tile_code {
    const ir_function *interior; /* null where the general code must serve */
    const ir_function *general;
} tile_code;

/* Where a tile starts among the boxes, or among the terms of one. */
typedef struct tile_count {
    ir_node *first; /* i64 */
    ir_node *count; /* i32: of those that the tile has */
    ir_node *digits[IR_AXES];
    uint32_t bases; /* the first of the settings that are those of the digits */
} tile_count;

typedef struct tile {
    ir_builder b;
    arena memory;
    const ordered_plan *order;
    bool takes_turns;
    uint32_t threads; /* these three are powers of two */
    uint32_t run;     /* the slots of a thread */
    uint32_t batch;   /* the instances whose inputs a thread loads together */
    shared_tuples terms;
    tile_pushes *pushes;
    bool runs_twice;
    bool has_boxes;  /* or else it is a stretch of the whole domain */
    ir_node *number; /* i64, where it has a ticket */
    ir_node *shift;  /* i32: see sk_tiling */
    tile_count boxes_at;
    tile_count terms_at; /* within each box */
    ir_node *start[IR_AXES];
} tile;

static inline uint32_t tile_size(const tile *t) {
    return t->threads * t->run;
}

/* ---- ordered_group.c ---- */

/* Gives the i32 number of a thread, and goes on in what each thread does. */
ir_node *tile_open_threads(tile *t);
void tile_close_to(tile *t, const ir_region *outside);
void tile_meet(tile *t, const ir_region *outside); /* and then waits at a barrier */
void tile_open_if(tile *t, ir_node *condition);
void tile_open_first_thread(tile *t);

shared_tuples tile_declare(tile *t, const ir_field *const *fields, uint32_t width, uint32_t length,
                           const char *name);
ir_node **tile_load(tile *t, shared_tuples from, ir_node *index);
void tile_store(tile *t, shared_tuples to, ir_node *index, ir_node *const *tuple);
ir_node **tile_zeros(tile *t, shared_tuples like);

/* Where a slot lies: a gap after each warp's keeps the runs of its threads in different banks. */
ir_node *tile_index(tile *t, ir_node *slot);
uint32_t tile_length(const tile *t);

ir_node *tile_board(tile *t, ir_node *slot);

/* Gives each thread the total of all runs before its own, in this tile and in those before it. */
typedef struct chain {
    tile *t;
    tree_builder tree;
    shared_tuples nodes; /* the threads' totals come first */
    uint32_t first_word; /* among those that a tile publishes */
} chain;

uint32_t chain_length(const tile *t); /* of `nodes` */

/* All threads have stored totals and met, and those of the first `whole`, an i32, count. */
void chain_run(const chain *c, ir_node *whole);

/* For a thread up to number `whole`. It is worthless where `is_first` holds. */
ir_node **chain_carry(const chain *c, ir_node *thread, ir_node **is_first);

/* ---- ordered_places.c ---- */

/* Sets where the tile starts, from i64 numbers. A null box stands for the only one. */
void tile_start_at(tile *t, ir_node *first_box, ir_node *first_term);

/* The box of a slot and its term there, each as an i32 from the tile's first. */
ir_node *tile_box_of(tile *t, ir_node *slot);
ir_node *tile_term_of(tile *t, ir_node *slot);

/* An i32: how many terms the tile has of a slot's box from there on, or at most 0 for none. */
ir_node *tile_terms_from(tile *t, ir_node *slot);

/* The position of a slot, or if it has no term, of another. */
void tile_locate(tile *t, ir_node *slot, bool is_flat, ir_node **position);
ir_node *tile_is_flat(tile *t); /* whether the domain is one plane */

/* ---- ordered_instances.c ---- */

typedef enum tile_pass {
    TILE_TERMS,  /* the instances, or if they run twice all that the trees need of them */
    TILE_PUSHES, /* their second run */
    TILE_PREFIXES
} tile_pass;

/* Runs code at the position of each slot. */
void tile_run_instances(tile *t, tile_code code, tile_pass pass);

/* Writes an element of a stream that is pushed to, if it has room at this i64 place. */
void tile_push(tile *t, uint32_t param, ir_node *place, ir_node *const *fields);

#endif
