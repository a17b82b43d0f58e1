/* The instances of a tile, and what they leave in its slots. */
#include "ir/rewrite.h"
#include "passes/device.h"
#include "passes/ordered_tile.h"

#include <stddef.h>

enum { SCATTERED_BATCH = 8 };

typedef struct instance {
    tile *t;
    tile_pass pass;
    ir_node *const *position;
    ir_node *index;    /* of its slot */
    ir_node **cursors; /* variables, by stream that is pushed to */
} instance;

static ir_node *setting(tile *t, uint32_t field) {
    return ordered_setting(&t->b, t->order, field);
}

/* ---- One instance ---- */

void tile_push(tile *t, uint32_t param, ir_node *place, ir_node *const *fields) {
    ir_builder *b = &t->b;
    ir_node *zero = ir_int(b, IR_I64, 0);
    const uint32_t count = t->order->kernel->params[param].element->field_count;
    ir_node *room = ir_convert(b, IR_U64, ir_launch_input(b, IR_INPUT_EXTENT, param, 0));
    tile_open_if(t, ir_binary(b, IR_LT, ir_convert(b, IR_U64, place), room));
    ir_make(b, IR_WRITE_AT, ir_scalar(IR_VOID), (ir_detail){.param = (uint16_t)param},
            ir_join(b, IR_LIST(place, zero, zero, zero), fields, count), IR_AXES + count);
    ir_close(b, NULL, 0);
}

/* The part of the terms that belongs to a parameter; none if it is no result. */
static shared_tuples terms_of(const tile *t, uint32_t param) {
    for (uint32_t i = 0; i < t->order->result_count; i++)
        if (t->order->results[i].param == param)
            return (shared_tuples){t->terms.arrays + t->order->results[i].first,
                                   t->order->kernel->params[param].element->field_count};
    return (shared_tuples){0};
}

static void push(ir_rewriter *r, const ir_node *node) {
    const instance *self = r->state;
    tile *t = self->t;
    ir_builder *b = r->b;
    const uint32_t param = node->detail.param;
    uint32_t stream = 0;
    while (t->order->pushes[stream].param != param)
        stream++;
    ir_node **operands = ir_mapped_list(r, node->operands, node->operand_count);
    if (!t->runs_twice) {
        tile_store(t, t->pushes[stream].places, self->index, operands);
        tile_store(t, t->pushes[stream].values, self->index, operands + 1);
        return;
    }
    ir_node *cursor = ir_get(b, self->cursors[stream]);
    const uint32_t fields = t->order->kernel->params[param].element->field_count;
    for (uint32_t i = 0; self->pass == TILE_PUSHES && 1 + i * fields < node->operand_count; i++) {
        tile_open_if(t, ir_binary(b, IR_LT, ir_int(b, IR_I32, i), operands[0]));
        tile_push(t, param, ir_with_int(b, IR_ADD, cursor, i), operands + 1 + (size_t)i * fields);
        ir_close(b, NULL, 0);
    }
    ir_set(b, self->cursors[stream],
           ir_binary(b, IR_ADD, cursor, ir_convert(b, IR_I64, operands[0])));
}

/* An instance that runs twice leaves its marks on the world the second time. */
static bool place_in_tile(ir_rewriter *r, const ir_node *node) {
    const instance *self = r->state;
    const shared_tuples terms =
        node->op == IR_WRITE_AT ? terms_of(self->t, node->detail.param) : (shared_tuples){0};
    if (node->op == IR_POSITION)
        return ir_map(r, node, self->position[node->detail.index]);
    if (node->op == IR_PUSH)
        push(r, node);
    else if (terms.arrays && self->pass == TILE_TERMS)
        tile_store(self->t, terms, self->index,
                   ir_mapped_list(r, node->operands + IR_AXES, terms.width));
    else if (!terms.arrays)
        return self->t->runs_twice && self->pass == TILE_TERMS &&
               (node->op == IR_WRITE_AT || node->op == IR_PRINT || ir_is_put(node));
    return true;
}

static void clear_slot(tile *t, ir_node *index) {
    tile_store(t, t->terms, index, tile_zeros(t, t->terms));
    for (uint32_t i = 0; i < t->order->push_count; i++)
        tile_store(t, t->pushes[i].places, index, tile_zeros(t, t->pushes[i].places));
}

static void write_prefixes(tile *t, ir_node *const *position, ir_node *index) {
    for (uint32_t i = 0; i < t->order->result_count; i++) {
        const uint32_t param = t->order->results[i].param;
        const shared_tuples own = terms_of(t, param);
        ir_make(&t->b, IR_WRITE_AT, ir_scalar(IR_VOID), (ir_detail){.param = (uint16_t)param},
                ir_join(&t->b, position, IR_AXES, tile_load(t, own, index), own.width),
                IR_AXES + own.width);
    }
}

static void run_instance(const ir_function *code, instance self) {
    tile *t = self.t;
    ir_builder *b = &t->b;
    if (self.pass == TILE_PREFIXES) {
        write_prefixes(t, self.position, self.index);
        return;
    }
    const ir_region *outside = b->region;
    if (ir_has(code->body, IR_FAIL)) {
        if (self.pass == TILE_TERMS)
            clear_slot(t, self.index);
        ir_open_if(b, ir_make(b, IR_RUNNING, ir_scalar(IR_BOOL), IR_NO_DETAIL, NULL, 0))->detail =
            (ir_detail){.kind = IR_FENCE, .param = IR_CATCH};
    }
    const uint32_t cursors = t->runs_twice ? t->order->push_count : 0;
    self.cursors = ARENA_ARRAY(&t->memory, ir_node *, cursors);
    for (uint32_t i = 0; i < cursors; i++) {
        self.cursors[i] = ir_local(b, ir_scalar(IR_I64), 1, "cursor");
        if (self.pass == TILE_PUSHES)
            ir_set(b, self.cursors[i], tile_load(t, t->pushes[i].places, self.index)[0]);
    }
    ir_inline(b, code, NULL, place_in_tile, &self);
    b->place = NULL;
    for (uint32_t i = 0; i < cursors && self.pass == TILE_TERMS; i++)
        tile_store(t, t->pushes[i].places, self.index, (ir_node *[]){ir_get(b, self.cursors[i])});
    tile_close_to(t, outside);
}

static bool reads_own_element(const tile *t, const ir_node *node) {
    return node->op == IR_READ &&
           t->order->on_device.params[node->detail.param].role != IR_ROLE_GATHER;
}

static void rewrite_with_operands(ir_rewriter *r, const ir_node *node) {
    if (ir_is_const(node) || r->map[node->id])
        return;
    for (uint32_t i = 0; i < node->operand_count; i++)
        rewrite_with_operands(r, node->operands[i]);
    ir_rewrite_node(r, node);
}

/* The instance's own reads will find these, which no check or store has held up. */
static void read_ahead(tile *t, const ir_function *code, ir_node *const *position) {
    ir_rewriter r =
        ir_rewriter_start(&t->b, code, place_in_tile, &(instance){.t = t, .position = position});
    IR_EACH (node, code->body)
        if (reads_own_element(t, node))
            rewrite_with_operands(&r, node);
    ir_rewriter_end(&r);
}

/* ---- The slots of a thread ---- */

static ir_node *open_rolled(tile *t, uint32_t stop, uint32_t step, const char *name) {
    ir_builder *b = &t->b;
    if (step >= stop)
        return ir_int(b, IR_I32, 0);
    ir_node *counter = tile_open_loop(b, ir_int(b, IR_I32, 0), ir_int(b, IR_I32, stop), step, name);
    b->region->owner->detail.param = 1;
    return counter;
}

/* The tile is one stretch of a row, from `start` on. */
static void run_along_row(tile *t, const ir_function *code, tile_pass pass, ir_node *const *start) {
    ir_builder *b = &t->b;
    const uint32_t batch = pass == TILE_PREFIXES ? t->run : t->batch;
    ir_node *thread = tile_open_threads(t);
    ir_node *slot =
        ir_exact(b, IR_ADD, thread, open_rolled(t, tile_size(t), batch * t->threads, "batch"));
    ir_node *x = ir_exact(b, IR_ADD, start[0], ir_convert(b, IR_I64, slot));
    for (uint32_t i = pass == TILE_PREFIXES ? batch : 0; i < 2 * batch; i++) {
        const int64_t ahead = (int64_t)(i < batch ? i : i - batch) * t->threads;
        ir_node *const position[IR_AXES] = {ir_exact(b, IR_ADD, x, ir_int(b, IR_I64, ahead)),
                                            start[1], start[2], start[3]};
        ir_node *distance = ir_int(b, IR_I32, ahead);
        ir_node *index = t->threads >= DEVICE_WARP
                             ? ir_exact(b, IR_ADD, tile_index(t, slot), tile_index(t, distance))
                             : tile_index(t, ir_exact(b, IR_ADD, slot, distance));
        if (i < batch)
            read_ahead(t, code, position);
        else
            run_instance(code, (instance){t, pass, position, index, NULL});
    }
}

/* Where boxes are columns, neighbouring threads take neighbouring boxes. */
static ir_node *slot_to_run(tile *t, ir_node *turn) {
    ir_builder *b = &t->b;
    if (!t->has_boxes)
        return turn;
    ir_node *across = ir_with_int(b, IR_NE, setting(t, TILING_ACROSS), 0);
    ir_node *size_bits = ir_int(b, IR_I32, __builtin_ctz(tile_size(t)));
    ir_node *up = ir_select(b, across, t->shift, ir_int(b, IR_I32, 0));
    ir_node *rotated = ir_binary(b, IR_OR, ir_binary(b, IR_SHL, turn, up),
                                 ir_binary(b, IR_SHR, turn, ir_binary(b, IR_SUB, size_bits, up)));
    return ir_with_int(b, IR_AND, rotated, tile_size(t) - 1);
}

/* A slot with no term reads ahead at the position of another. */
static void run_anywhere(tile *t, const ir_function *code, tile_pass pass, bool is_flat) {
    ir_builder *b = &t->b;
    const uint32_t batch = !is_flat ? 1 : t->batch < SCATTERED_BATCH ? t->batch : SCATTERED_BATCH;
    const ir_region *outside = b->region;
    ir_node *thread = tile_open_threads(t);
    ir_node *turn =
        ir_exact(b, IR_ADD, thread, open_rolled(t, tile_size(t), batch * t->threads, "batch"));
    ir_node *slots[SCATTERED_BATCH];
    ir_node *positions[SCATTERED_BATCH][IR_AXES];
    for (uint32_t i = 0; i < batch; i++) {
        slots[i] =
            slot_to_run(t, ir_exact(b, IR_ADD, turn, ir_int(b, IR_I32, (int64_t)i * t->threads)));
        tile_locate(t, slots[i], is_flat, positions[i]);
    }
    for (uint32_t i = 0; i < batch && pass != TILE_PREFIXES; i++)
        read_ahead(t, code, positions[i]);
    for (uint32_t i = 0; i < batch; i++) {
        ir_node *index = tile_index(t, slots[i]);
        tile_open_if(t, ir_binary(b, IR_LT, ir_int(b, IR_I32, 0), tile_terms_from(t, slots[i])));
        run_instance(code, (instance){t, pass, positions[i], index, NULL});
        ir_else(b, NULL, 0);
        if (pass == TILE_TERMS)
            clear_slot(t, index);
        ir_close(b, NULL, 0);
    }
    tile_close_to(t, outside);
}

static ir_node *is_interior(tile *t, ir_node *const *start, ir_node *const *end) {
    ir_builder *b = &t->b;
    ir_node *inside = ir_bool(b, true);
    for (uint32_t axis = 0; axis < IR_AXES; axis++) {
        ir_node *past =
            ir_binary(b, IR_LE, ir_launch_input(b, IR_INPUT_INTERIOR_LO, 0, axis), start[axis]);
        ir_node *before =
            ir_binary(b, IR_LT, end[axis], ir_launch_input(b, IR_INPUT_INTERIOR_HI, 0, axis));
        inside = ir_binary(b, IR_AND, inside, ir_binary(b, IR_AND, past, before));
    }
    return inside;
}

void tile_run_instances(tile *t, tile_code code, tile_pass pass) {
    ir_builder *b = &t->b;
    const ir_region *outside = b->region;
    ir_node *const *start = t->start;
    ir_node *last = ir_int(b, IR_I64, tile_size(t) - 1);
    ir_node *in_row =
        ir_binary(b, IR_AND, ir_with_int(b, IR_EQ, t->shift, __builtin_ctz(tile_size(t))),
                  ir_binary(b, IR_LT, ir_exact(b, IR_ADD, t->terms_at.digits[0], last),
                            setting(t, TILING_BOX)));
    ir_node *const end[IR_AXES] = {ir_exact(b, IR_ADD, start[0], last), start[1], start[2],
                                   start[3]};
    tile_open_if(t,
                 code.interior ? ir_binary(b, IR_AND, in_row, is_interior(t, start, end)) : in_row);
    const ir_region *side = b->region;
    run_along_row(t, code.interior ? code.interior : code.general, pass, start);
    tile_close_to(t, side);
    ir_else(b, NULL, 0);
    if (t->batch > 1) {
        tile_open_if(t, tile_is_flat(t));
        run_anywhere(t, code.general, pass, true);
        ir_else(b, NULL, 0);
    }
    run_anywhere(t, code.general, pass, false);
    tile_close_to(t, outside);
}
