/* The layout of panels, and the code that fills and reads them. */
#include "passes/stage.h"

#include <stddef.h>

static uint32_t least(uint32_t x, uint32_t y) {
    return x < y ? x : y;
}

/* ---- Layout ---- */

/* The read that a value mainly comes from, or null. */
static const ir_node *source_of(const block_loop *staged, const ir_node *value) {
    const depend_set wanted = depend_loop(staged->loop) | DEPEND_DATA;
    if (value->op == IR_READ)
        return value;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if ((staged->sets[value->operands[i]->id] & wanted) == wanted)
            return source_of(staged, value->operands[i]);
    return NULL;
}

/* Threads that fill neighbouring iterations would all hit one bank, but for a unit of padding. So
 * would those that read neighbouring iterations for a warp's product. */
static panel lay_out(const block_loop *staged, block_shape shape, const ir_node *value,
                     uint32_t axis) {
    if (axis == PANEL_UNIFORM)
        return (panel){value, axis, 1, 1, 1, 1, true, false, NULL, NULL};
    const ir_node *read = source_of(staged, value);
    const uint32_t width = shape.threads[axis] * shape.tile[axis];
    panel self = {.value = value, .axis = axis, .threads = shape.threads[axis]};
    self.lanes = least(shape.tile[axis], DEVICE_WIDEST_ACCESS / ir_kind_size(value->type.kind));
    self.units = width / self.lanes;
    self.loop_first =
        read && depend_access(staged->sets, read, depend_loop(staged->loop)) == ACCESS_CONTIGUOUS;
    self.pitch = width + (shape.by_warps ? DEVICE_PRODUCT_DEPTH : self.loop_first ? self.lanes : 0);
    return self;
}

uint32_t stage_lay_out(const block_loop *staged, block_shape shape, panel *panels) {
    uint32_t count = 0;
    for (uint32_t axis = 0; axis <= PANEL_UNIFORM; axis++) {
        const reuse *found = axis == PANEL_UNIFORM ? &staged->uniform : &staged->along[axis];
        for (uint32_t i = 0; i < found->count; i++)
            panels[count++] = lay_out(staged, shape, found->values[i], axis);
    }
    return count;
}

uint32_t block_shared_bytes(const block_loop *staged, block_shape shape) {
    panel panels[PANEL_MOST];
    uint32_t bytes = 0;
    for (uint32_t i = stage_lay_out(staged, shape, panels); i-- > 0;)
        bytes += 2 * shape.depth * panels[i].pitch * ir_kind_size(panels[i].value->type.kind);
    return bytes;
}

/* ---- Filling ---- */

static uint32_t group_size(const stage_group *g) {
    return g->shape.threads[0] * g->shape.threads[1];
}

/* How many units each thread fills. */
static uint32_t rounds_of(const stage_group *g, const panel *self) {
    return (self->units * g->shape.depth + group_size(g) - 1) / group_size(g);
}

static bool is_plain_read(const stage_group *g, const ir_node *value) {
    return value->op == IR_READ &&
           g->kernel->params[value->detail.param].element->fields[value->detail.index].kind ==
               value->type.kind;
}

void stage_declare(const stage_group *g, panel *self) {
    const ir_type type = self->value->type;
    const uint32_t count = rounds_of(g, self) * self->lanes;
    self->copies = g->shape.copies && is_plain_read(g, self->value) &&
                   self->units * self->lanes * g->shape.depth >= group_size(g);
    self->array = ir_emit(g->b, &(ir_node){.op = IR_SHARED_ARRAY,
                                           .type = {type.kind, 1, IR_SHARED},
                                           .detail.index = 2 * g->shape.depth * self->pitch,
                                           .name = "panel"});
    self->fetched = ARENA_ARRAY(&g->b->function->memory, ir_node *, count);
    for (uint32_t i = 0; i < count; i++)
        self->fetched[i] = ir_local(g->b, type, 1, "fetched");
}

typedef struct slot {
    ir_node *iteration;
    ir_node *part;
} slot;

static ir_node *low_part(ir_builder *b, ir_node *value, uint32_t base) {
    return ir_with_int(b, IR_AND, value, base - 1);
}

static ir_node *high_part(ir_builder *b, ir_node *value, uint32_t base) {
    return ir_with_int(b, IR_SHR, value, __builtin_ctz(base));
}

/* An iteration has so many `parts`: units, or scalars. Where there are more threads than parts, the
 * others repeat the first ones. */
static slot slot_of(const stage_group *g, const panel *self, uint32_t parts, uint32_t round) {
    ir_builder *b = g->b;
    const uint32_t base = self->loop_first ? g->shape.depth : parts;
    const uint32_t passed = round * group_size(g);
    ir_node *thread = low_part(b, g->thread, parts * g->shape.depth);
    ir_node *fast = ir_with_int(b, IR_ADD, low_part(b, thread, base), passed % base);
    ir_node *slow = ir_with_int(b, IR_ADD, high_part(b, thread, base), passed / base);
    return self->loop_first ? (slot){fast, slow} : (slot){slow, fast};
}

ir_node *stage_position(const stage_group *g, uint32_t axis, ir_node *thread, ir_node *index) {
    ir_builder *b = g->b;
    ir_node *place = grid_advance(b, thread, index, ir_int(b, IR_U32, g->shape.threads[axis]));
    ir_node *position = ir_exact(b, IR_ADD, g->origin[axis], ir_convert(b, IR_I32, place));
    ir_node *last = ir_with_int(b, IR_SUB, grid_input(b, IR_I32, IR_INPUT_BOX_HI, axis), 1);
    return ir_convert(b, IR_I64, ir_binary(b, IR_MIN, position, last));
}

ir_node *stage_address(const stage_group *g, const panel *self, ir_node *half, ir_node *iteration,
                       ir_node *unit) {
    ir_builder *b = g->b;
    ir_node *const terms[] = {ir_with_int(b, IR_MUL, unit, self->lanes),
                              ir_with_int(b, IR_MUL, half, g->shape.depth * self->pitch),
                              ir_with_int(b, IR_MUL, iteration, self->pitch)};
    ir_node *address = self->array;
    for (size_t i = 0; i < COUNT_OF(terms); i++)
        address = ir_binary(b, IR_OFFSET, address, ir_convert(b, IR_I32, terms[i]));
    return address;
}

/* One scalar of a unit. Iterations past the end repeat the last, and are never read. */
static ir_node *make_scalar(const stage_group *g, const panel *self, ir_node *block, slot at,
                            ir_node *lane) {
    ir_builder *b = g->b;
    ir_node *offset =
        ir_binary(b, IR_ADD, ir_with_int(b, IR_MUL, block, g->shape.depth), at.iteration);
    ir_node *taken = ir_convert(b, IR_I32, ir_binary(b, IR_MIN, offset, g->last));
    ir_node *first = ir_with_int(b, IR_MUL, high_part(b, at.part, self->threads), self->lanes);
    ir_node *position[IR_AXES];
    for (uint32_t axis = 0; axis < IR_AXES; axis++)
        position[axis] = ir_convert(b, IR_I64, g->origin[axis]);
    if (self->axis != PANEL_UNIFORM)
        position[self->axis] = stage_position(g, self->axis, low_part(b, at.part, self->threads),
                                              ir_binary(b, IR_ADD, first, lane));
    ir_node *value = NULL;
    reuse_build(b, g->staged->instance, g->staged->loop, &self->value, 1, position,
                ir_binary(b, IR_ADD, g->start, taken), &value);
    return value;
}

static void copy_scalars(const stage_group *g, const panel *self, ir_node *block) {
    ir_builder *b = g->b;
    const uint32_t scalars = self->units * self->lanes;
    for (uint32_t round = 0; round < scalars * g->shape.depth / group_size(g); round++) {
        const slot at = slot_of(g, self, scalars, round);
        const slot unit = {at.iteration, high_part(b, at.part, self->lanes)};
        ir_node *row =
            stage_address(g, self, low_part(b, block, 2), at.iteration, ir_int(b, IR_U32, 0));
        ir_make(b, IR_COPY, ir_scalar(IR_VOID), IR_NO_DETAIL,
                IR_LIST(ir_binary(b, IR_OFFSET, row, ir_convert(b, IR_I32, at.part)),
                        make_scalar(g, self, block, unit, low_part(b, at.part, self->lanes))));
    }
}

void stage_fetch(const stage_group *g, const panel *self, ir_node *block) {
    if (self->copies) {
        copy_scalars(g, self, block);
        return;
    }
    for (uint32_t round = 0; round < rounds_of(g, self); round++)
        for (uint32_t lane = 0; lane < self->lanes; lane++)
            ir_set(g->b, self->fetched[round * self->lanes + lane],
                   make_scalar(g, self, block, slot_of(g, self, self->units, round),
                               ir_int(g->b, IR_U32, lane)));
}

void stage_store(const stage_group *g, const panel *self, ir_node *half) {
    ir_builder *b = g->b;
    const uint32_t all = self->units * g->shape.depth;
    if (all < group_size(g))
        ir_open_if(b, ir_with_int(b, IR_LT, g->thread, all));
    for (uint32_t round = 0; round < rounds_of(g, self); round++) {
        ir_node *values[DEVICE_MOST_PACKED];
        for (uint32_t lane = 0; lane < self->lanes; lane++)
            values[lane] = ir_get(b, self->fetched[round * self->lanes + lane]);
        const slot at = slot_of(g, self, self->units, round);
        pack_store(b, stage_address(g, self, half, at.iteration, at.part), self->lanes, values);
    }
    if (all < group_size(g))
        ir_close(b, NULL, 0);
}

/* ---- Reading ---- */

void stage_load(const stage_group *g, const panel *self, ir_node *thread, ir_node *half,
                ir_node *iteration, ir_node **values) {
    ir_builder *b = g->b;
    ir_node *first = stage_address(g, self, half, iteration, thread);
    for (uint32_t part = 0; part < self->units / self->threads; part++) {
        ir_node *apart = ir_int(b, IR_I32, part * self->threads * self->lanes);
        pack_load(b, ir_binary(b, IR_OFFSET, first, apart), self->lanes,
                  values + part * self->lanes);
    }
}
