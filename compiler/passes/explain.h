/* The words of -explain. The pass that decides a thing calls the function here that says so. All
 * do nothing unless remarks are being kept. Of a kernel's variants, only the first is described. */
#ifndef STREAMCC_PASSES_EXPLAIN_H
#define STREAMCC_PASSES_EXPLAIN_H

#include "ir/remarks.h"
#include "passes/depend.h"
#include "passes/variants.h"

enum { EXPLAIN_DEVICES = 1U << TARGET_CUDA | 1U << TARGET_OPENCL };

/* ---- explain_notes.c ---- */

/* Copies of one line's code may fare differently, so what is seen of each is joined first. */
typedef struct explain_note {
    const ir_place *place;
    const char *name;
    uint64_t seen;
} explain_note;

typedef struct explain_notes {
    arena memory;
    explain_note *items;
    uint32_t count;
} explain_notes;

void explain_note_add(explain_notes *notes, const ir_place *place, const char *name, uint64_t seen);

/* Calls `say` once for each place and name, with all the bits seen there, and frees the notes. */
void explain_notes_end(explain_notes *notes, void (*say)(explain_note note, const void *state),
                       const void *state);

/* The name of the array or table that a READ, a LOOKUP or a write goes to. */
const char *explain_array_name(const ir_kernel *kernel, const ir_node *access);

/* The user's name for a LOCAL, which may hold one member or component of that array. */
const char *explain_local_name(const ir_node *local);

/* Whether it goes to an array that the user knows, and not to one that a pass has added. */
bool explain_is_users(const ir_kernel *kernel, const ir_node *access);

/* Says that the arrays which these values are made from are staged, on the lines that read them. */
void explain_staged(const ir_kernel *kernel, const ir_function *code, const ir_node *const *values,
                    uint32_t count, const char *how);

/* Gives the scheduler's reason for a tile, unless it was overruled. */
void explain_why(const variant_job *j, const char *why);

/* ---- explain_plan.c ---- */

/* Uniform values, local arrays and collisions: what holds on all targets. */
void explain_plan(const plan *shared);

/* Checks, modes, math, folds, pushes and updates, once the target's variants are made. */
void explain_target(const variant_job *j);

/* ---- explain_access.c ---- */

/* How a value changes from one lane or thread to the next, from the most regular way on. */
typedef enum pace_kind { PACE_CONSTANT, PACE_FIXED, PACE_ROWS, PACE_COMPUTED, PACE_DATA } pace_kind;

typedef struct pace {
    pace_kind kind;
    int64_t step; /* if it is constant */
} pace;

/* One for each id. `along` is an axis, a loop, or DEPEND_LANE. */
pace *explain_paces(const ir_function *code, const depend_set *sets, depend_set along,
                    arena *memory);

/* That of the element which an access goes to. */
pace explain_pace_of(const pace *paces, const ir_node *access);

/* For an access whose elements are not neighbours: says why not, and then `effect`. `who` is
 * "lanes" or "threads". */
void explain_spread(const ir_kernel *kernel, const ir_node *access, pace spread, const char *who,
                    const char *effect);

/* ---- explain_control.c ---- */

/* Branches and loops: of a CPU's variant before it is vectorized, or of a device's instance. */
void explain_control(const variant_job *j, const ir_function *code);

/* ---- explain_cpu.c and explain_device.c ---- */

void explain_cpu(const variant_job *j);

struct device_schedule;

/* `chosen` is null for a kernel that keeps an order. */
void explain_device(const variant_job *j, const ir_function *instance,
                    const struct device_schedule *chosen);

#endif
