/* Windows: the part of an array that a group's instances read around their positions, staged in
 * shared memory with its halo. The array's mode is applied as the window is filled, so instances at
 * the border run the same code as the rest. */
#ifndef STREAMCC_PASSES_WINDOW_H
#define STREAMCC_PASSES_WINDOW_H

#include "passes/device.h"

enum { WINDOW_COLUMNS = 32, /* the runtime's SK_WINDOW_COLUMNS */ WINDOW_MOST = 8 };

/* One field of a gather array. A READ whose `pointer` is a window may have x and y outside it. */
typedef struct window {
    uint32_t param;
    uint32_t field;
    ir_kind kind; /* that the field is converted to */
    uint32_t rank;
    ir_boundary modes[IR_AXES];
    uint32_t zero_axes; /* a bit for each, past whose ends the window holds zeros */
} window;

/* What `reach` yields for each window, as i32: the least distance from the position along x and y,
 * and how far past that the greatest is. */
enum { WINDOW_LEAST = 0, WINDOW_SPAN = 2, WINDOW_FIGURES = 4 };

typedef struct window_set {
    ir_function *kernel; /* reads from the windows; null if there are none */
    ir_function *reach;  /* a function of the launch; its last yield says whether the rest hold */
    window *windows;
    uint32_t count;
    uint32_t taps;  /* the reads from them */
    bool slides[2]; /* some read moves along x, or y, with a loop */
} window_set;

typedef struct window_shape {
    uint32_t threads;
    thread_tile tile;
    uint32_t capacity; /* of each window, in scalars */
    uint32_t round;    /* the iterations of inner loops that are taken at a time */
    bool copies;       /* fills by COPY where it can */
} window_shape;

/* ---- window_find.c ---- */

window_set window_find(const ir_function *source, const ir_kernel *kernel, arena *memory);
void window_release(window_set *found);

/* ---- window.c ---- */

/* A function for the host that yields whether the windows have room, and if that is asked for,
 * whether tiles divide the domain. */
ir_function *window_accepts(const window_set *found, window_shape shape, bool whole_tiles);

/* An instance that does no harm past the end of the box, or null if it might fail or stray there.
 */
ir_function *window_guard(const ir_function *instance, const ir_kernel *kernel);

/* Takes what pass_grid has made of the set's kernel, and fills the windows ahead of it. */
ir_function *pass_window(const ir_function *source, const window_set *found,
                         const ir_kernel *kernel, window_shape shape);

#endif
