/* A loop that only adds the product of a column's double and a row's is what the matrix units of a
 * GPU do, four iterations at a time. Which rows and columns they are told of does not matter, so a
 * thread keeps the tile that it has in any block. */
#include "passes/stage.h"

#include <stddef.h>

enum { PAIR = 2, MOST_PAIRS = 8 };

static const ir_node *without_sign(const ir_node *factor) {
    return factor->op == IR_NEG ? factor->operands[0] : factor;
}

bool block_suits_warps(const block_loop *staged) {
    const ir_region *body = ir_body(staged->loop);
    if (staged->along[0].count != 1 || staged->along[1].count != 1 || body->yield_count != 1)
        return false;
    const ir_node *sum = body->yields[0];
    if (sum->op != IR_FMA || sum->type.kind != IR_F64 || sum->operands[2] != body->arguments[1])
        return false;
    IR_EACH (node, body)
        if (!ir_is_pure(node) && node->op != IR_PROVEN)
            return false;
    const uint32_t side = without_sign(sum->operands[0]) == staged->along[1].values[0];
    return without_sign(sum->operands[side]) == staged->along[0].values[0] &&
           without_sign(sum->operands[1 - side]) == staged->along[1].values[0];
}

/* Lane 4g + t gives iteration t of its warp's gth column, among the 8 that a pair of the tile has.
 */
static ir_node *load_column(const stage_group *g, const panel *self, ir_node *place, ir_node *half,
                            ir_node *iteration, uint32_t pair) {
    ir_builder *b = g->b;
    const ir_node *sum = ir_body(g->staged->loop)->yields[0];
    ir_node *first = ir_with_int(b, IR_ADD, ir_with_int(b, IR_AND, place, -DEVICE_PRODUCT_DEPTH),
                                 (int64_t)pair * self->threads);
    ir_node *column = ir_with_int(b, IR_DIV, ir_with_int(b, IR_REM, g->thread, DEVICE_WARP),
                                  DEVICE_PRODUCT_DEPTH);
    ir_node *value = NULL;
    pack_load(b,
              ir_binary(b, IR_OFFSET, stage_address(g, self, half, iteration, first),
                        ir_convert(b, IR_I32, column)),
              1, &value);
    const bool negates = (sum->operands[0]->op == IR_NEG) != (sum->operands[1]->op == IR_NEG);
    return negates ? ir_unary(b, IR_NEG, value) : value;
}

/* `upper` and `lower` are two neighbouring sums in each of two rows. */
static void multiply(ir_builder *b, ir_node *const *rows, ir_node *column, ir_node **upper,
                     ir_node **lower) {
    ir_node *all =
        ir_make(b, IR_WARP_PRODUCT, (ir_type){IR_F64, 2 * PAIR, IR_VALUE}, IR_NO_DETAIL,
                IR_LIST(rows[0], rows[1], column, upper[0], upper[1], lower[0], lower[1]));
    for (uint32_t i = 0; i < 2 * PAIR; i++)
        (i < PAIR ? upper : lower)[i % PAIR] =
            ir_make(b, IR_MEMBER, column->type, (ir_detail){.index = i}, IR_LIST(all));
}

ir_node **stage_multiply(const stage_group *g, const panel *panels, ir_node *const *place,
                         ir_node *half, ir_node *const *sums) {
    ir_builder *b = g->b;
    const uint32_t width = g->shape.tile[0];
    const uint32_t count = width * g->shape.tile[1];
    ir_open_for(b, ir_int(b, IR_I32, 0), ir_int(b, IR_I32, g->shape.depth), DEVICE_PRODUCT_DEPTH,
                sums, count)
        ->detail.param = (uint16_t)(g->shape.depth / DEVICE_PRODUCT_DEPTH);
    b->region->arguments[0]->name = "step";
    ir_node **next = ir_join(b, b->region->arguments + 1, count, NULL, 0);
    ir_node *iteration = ir_binary(b, IR_ADD, ir_convert(b, IR_U32, b->region->arguments[0]),
                                   ir_with_int(b, IR_REM, g->thread, DEVICE_PRODUCT_DEPTH));
    ir_node *rows[PAIR * MOST_PAIRS];
    stage_load(g, &panels[1], place[1], half, iteration, rows);
    for (uint32_t x = 0; x < width; x += PAIR) {
        ir_node *column = load_column(g, &panels[0], place[0], half, iteration, x / PAIR);
        for (size_t y = 0; y < g->shape.tile[1]; y += PAIR)
            multiply(b, rows + y, column, next + y * width + x, next + (y + 1) * width + x);
    }
    return ir_close(b, next, count)->control->results;
}
