/* Lays windows out in shared memory, fills them, and reads from them.
 *
 * A warp's threads lie `neighbours` columns and `rows` rows apart. Each band of that many rows
 * starts an odd number of scalars past the last, which gives every thread of the warp a bank of its
 * own. */
#include "passes/window.h"

#include "ir/rewrite.h"

#include <stddef.h>

enum { FILL_UNROLL = 8 };

typedef struct layout {
    ir_node *size[2]; /* i32, like the rest */
    ir_node *pitch;
    ir_node *corner[2]; /* in the array */
    ir_node *array;
} layout;

typedef struct filler {
    ir_builder b;
    const window_set *found;
    const ir_kernel *kernel;
    window_shape shape;
    ir_node *origin[IR_AXES]; /* the group's first position */
    layout layouts[WINDOW_MOST];
} filler;

/* ---- Layout ---- */

static uint32_t group_width(window_shape shape) {
    return WINDOW_COLUMNS / shape.tile.neighbours;
}

static uint32_t group_cover(window_shape shape, uint32_t axis) {
    return axis ? shape.threads / group_width(shape) * shape.tile.rows : WINDOW_COLUMNS;
}

static layout lay_out(ir_builder *b, ir_node *const *figures, window_shape shape) {
    layout self = {0};
    for (uint32_t axis = 0; axis < 2; axis++)
        self.size[axis] = ir_exact(b, IR_ADD, figures[WINDOW_SPAN + axis],
                                   ir_int(b, IR_I32, group_cover(shape, axis)));
    self.pitch = ir_with_int(b, IR_AND, ir_with_int(b, IR_ADD, self.size[0], 1), -2);
    return self;
}

static ir_node *start_of_row(ir_builder *b, window_shape shape, ir_node *pitch, ir_node *row) {
    return grid_advance(b, ir_with_int(b, IR_SHR, row, __builtin_ctz(shape.tile.rows)), row, pitch);
}

ir_function *window_accepts(const window_set *found, window_shape shape, bool whole_tiles) {
    ir_builder builder = ir_builder_start(found->reach->name, true);
    ir_builder *b = &builder;
    ir_node **figures = ir_inline(b, found->reach, NULL, NULL, NULL);
    ir_node *holds = figures[(size_t)found->count * WINDOW_FIGURES];
    for (uint32_t i = 0; i < found->count; i++, figures += WINDOW_FIGURES) {
        /* Where the reach does not hold, its figures may be anything. */
        for (uint32_t axis = 0; axis < 2; axis++)
            figures[WINDOW_SPAN + axis] =
                ir_select(b, holds, figures[WINDOW_SPAN + axis], ir_int(b, IR_I32, 0));
        const layout self = lay_out(b, figures, shape);
        ir_node *end = start_of_row(b, shape, ir_convert(b, IR_I64, self.pitch),
                                    ir_convert(b, IR_I64, self.size[1]));
        holds = ir_binary(b, IR_AND, holds, ir_with_int(b, IR_LE, end, shape.capacity));
    }
    for (uint32_t axis = 0; axis < 2 && whole_tiles; axis++) {
        ir_node *rest = ir_with_int(b, IR_AND, ir_launch_input(b, IR_INPUT_DOMAIN, 0, axis),
                                    (axis ? shape.tile.rows : shape.tile.neighbours) - 1);
        holds = ir_binary(b, IR_AND, holds, ir_with_int(b, IR_EQ, rest, 0));
    }
    return ir_builder_finish(b, &holds, 1);
}

static ir_node *address_of(filler *f, const layout *self, ir_node *column, ir_node *row) {
    ir_node *start = start_of_row(&f->b, f->shape, self->pitch, row);
    return ir_binary(&f->b, IR_OFFSET, ir_binary(&f->b, IR_OFFSET, self->array, start), column);
}

/* ---- Filling ---- */

static void fill_scalar(filler *f, const window *from, ir_node *const *at, ir_node *address) {
    ir_builder *b = &f->b;
    ir_node *subscripts[IR_AXES];
    ir_node *inside = ir_bool(b, true);
    for (uint32_t axis = 0; axis < from->rank; axis++) {
        ir_node *extent =
            ir_convert(b, IR_I32, ir_launch_input(b, IR_INPUT_EXTENT, from->param, axis));
        subscripts[axis] =
            ir_make(b, IR_BOUNDARY, extent->type, (ir_detail){.kind = (uint16_t)from->modes[axis]},
                    IR_LIST(at[axis], extent));
        if (from->zero_axes >> axis & 1)
            inside = ir_binary(b, IR_AND, inside, ir_binary(b, IR_INSIDE, at[axis], extent));
    }
    const ir_kind stored = f->kernel->params[from->param].element->fields[from->field].kind;
    ir_node *value = ir_make(b, IR_READ, ir_scalar(ir_value_kind(stored)),
                             (ir_detail){.param = (uint16_t)from->param, .index = from->field},
                             subscripts, from->rank);
    if (f->shape.copies && stored == from->kind && !from->zero_axes) {
        ir_make(b, IR_COPY, ir_scalar(IR_VOID), IR_NO_DETAIL, IR_LIST(address, value));
        return;
    }
    value = ir_convert(b, from->kind, ir_select(b, inside, value, ir_const(b, value->type, 0)));
    pack_store(b, address, 1, &value);
}

/* The lanes of a warp take neighbouring columns, and the warps take turns at the rows. */
static void fill(filler *f, const window *from, const layout *self, ir_node *thread) {
    ir_builder *b = &f->b;
    ir_node *column = tile_open_loop(b, ir_with_int(b, IR_AND, thread, DEVICE_WARP - 1),
                                     self->size[0], DEVICE_WARP, "column");
    b->region->owner->detail.param = 1;
    ir_node *row = tile_open_loop(b, ir_with_int(b, IR_DIV, thread, DEVICE_WARP), self->size[1],
                                  f->shape.threads / DEVICE_WARP, "row");
    b->region->owner->detail.param = FILL_UNROLL;
    ir_node *const at[IR_AXES] = {ir_exact(b, IR_ADD, self->corner[0], column),
                                  ir_exact(b, IR_ADD, self->corner[1], row), f->origin[2],
                                  f->origin[3]};
    fill_scalar(f, from, at, address_of(f, self, column, row));
    ir_close(b, NULL, 0);
    ir_close(b, NULL, 0);
}

static void fill_all(filler *f) {
    ir_builder *b = &f->b;
    ir_node *thread = grid_advance(b, grid_input(b, IR_I32, IR_INPUT_THREAD, 0),
                                   grid_input(b, IR_I32, IR_INPUT_THREAD, 1),
                                   ir_int(b, IR_I32, group_width(f->shape)));
    ir_suggest_name(thread, "thread");
    ir_node **figures = ir_inline(b, f->found->reach, NULL, NULL, NULL);
    b->place = NULL;
    for (uint32_t i = 0; i < f->found->count; i++, figures += WINDOW_FIGURES) {
        const window *from = &f->found->windows[i];
        layout *self = &f->layouts[i];
        *self = lay_out(b, figures, f->shape);
        ir_suggest_name(self->pitch, "pitch");
        for (uint32_t axis = 0; axis < 2; axis++)
            self->corner[axis] = ir_exact(b, IR_ADD, f->origin[axis], figures[WINDOW_LEAST + axis]);
        self->array = ir_emit(b, &(ir_node){.op = IR_SHARED_ARRAY,
                                            .type = {(uint8_t)from->kind, 1, IR_SHARED},
                                            .detail.index = f->shape.capacity,
                                            .name = "window"});
        fill(f, from, self, thread);
    }
    if (f->shape.copies)
        ir_make(b, IR_AWAIT, ir_scalar(IR_VOID), IR_NO_DETAIL, NULL, 0);
    ir_make(b, IR_BARRIER, ir_scalar(IR_VOID), IR_NO_DETAIL, NULL, 0);
}

/* ---- Past the end of the box ---- */

typedef struct guard {
    const ir_kernel *kernel;
    const depend_set *sets;
    bool strays;
} guard;

static bool is_of_stream(const guard *g, const ir_node *node) {
    return (node->op == IR_READ || node->op == IR_WRITE_AT) &&
           g->kernel->params[node->detail.param].role != IR_ROLE_GATHER;
}

static void find_stray(const ir_node *node, void *state) {
    guard *g = state;
    const bool varies = (g->sets[node->id] & (DEPEND_X | DEPEND_Y)) != 0;
    const bool gathers = node->op == IR_READ && !node->detail.pointer && !is_of_stream(g, node);
    g->strays |= node->op == IR_PRINT || ir_is_put(node) ||
                 (varies && (gathers || node->op == IR_FAIL || node->op == IR_LOOKUP ||
                             node->op == IR_LOCAL || ir_is_loop(node)));
}

static bool guard_stream(ir_rewriter *r, const ir_node *node) {
    if (!is_of_stream(r->state, node))
        return false;
    ir_builder *b = r->b;
    ir_node *inside = ir_bool(b, true);
    for (uint32_t axis = 0; axis < 2; axis++)
        inside = ir_binary(b, IR_AND, inside,
                           ir_binary(b, IR_LT, ir_convert(b, IR_I32, ir_position(b, axis)),
                                     grid_input(b, IR_I32, IR_INPUT_BOX_HI, axis)));
    ir_open_if(b, inside)->detail.kind = IR_FENCE;
    ir_copy_node(r, node);
    if (node->op == IR_WRITE_AT)
        return ir_close(b, NULL, 0);
    ir_else(b, IR_LIST(ir_mapped(r, node)));
    return ir_map(r, node, ir_close_if(b, IR_LIST(ir_const(b, node->type, 0)))[0]);
}

ir_function *window_guard(const ir_function *instance, const ir_kernel *kernel) {
    arena memory = {0};
    guard g = {kernel, depend_analyse(instance, &memory), false};
    ir_walk(instance->body, find_stray, &g);
    arena_release(&memory);
    return g.strays ? NULL : ir_rewrite(instance, guard_stream, &g);
}

/* ---- Reading ---- */

static bool visit(ir_rewriter *r, const ir_node *node) {
    filler *f = r->state;
    if (node->op != IR_READ || !node->detail.pointer)
        return false;
    const layout *self = &f->layouts[(const window *)node->detail.pointer - f->found->windows];
    ir_node *within[2];
    for (uint32_t axis = 0; axis < 2; axis++)
        within[axis] =
            ir_exact(r->b, IR_SUB, ir_mapped(r, node->operands[axis]), self->corner[axis]);
    ir_node *value = NULL;
    pack_load(r->b, address_of(f, self, within[0], within[1]), 1, &value);
    return ir_map(r, node, value);
}

ir_function *pass_window(const ir_function *source, const window_set *found,
                         const ir_kernel *kernel, window_shape shape) {
    filler f = {
        ir_builder_start(source->name, true), found, kernel, shape, {0}, {{{0}, 0, {0}, 0}}};
    grid_find_origin(&f.b, group_cover(shape, 0), group_cover(shape, 1), f.origin);
    fill_all(&f);
    ir_inline(&f.b, source, NULL, visit, &f);
    return ir_builder_finish(&f.b, NULL, 0);
}
