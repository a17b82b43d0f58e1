/* The loops over a box. The builder lifts out of each what does not vary along it. */
#include "ir/rewrite.h"
#include "passes/accumulate.h"
#include "passes/tile.h"

#include <stddef.h>

const char *tile_words(tile_shape shape, arena *memory) {
    if (shape.components > 1)
        return arena_format(memory, "%u components", shape.columns);
    return shape.columns * shape.rows > 1
               ? arena_format(memory, "%u x %u instances", shape.columns, shape.rows)
               : "one instance";
}

ir_node **tile_start_folds(ir_builder *b, const ir_kernel *kernel, const ir_function *source) {
    if (!ir_has(source->body, IR_FOLD))
        return NULL;
    ir_node **sums = ARENA_ARRAY(&b->function->memory, ir_node *, kernel->fold_count);
    for (uint32_t i = 0; i < kernel->fold_count; i++) {
        const ir_param *param = &kernel->params[kernel->folds[i].param];
        const ir_kind kind = param->element->fields[kernel->folds[i].field].kind;
        sums[i] = ir_local(b, ir_scalar(ir_value_kind(kind)), 1, param->name);
        ir_set(b, sums[i], ir_const(b, sums[i]->type, ir_fold_start(kernel->folds[i].op, kind)));
    }
    return sums;
}

static void fold_into(ir_builder *b, ir_op op, ir_node *sum, ir_node *term) {
    ir_set(b, sum, accumulate(b, op, ir_get(b, sum), term));
}

void tile_end_folds(ir_builder *b, const ir_kernel *kernel, ir_node *const *sums,
                    ir_node *const *into) {
    for (uint32_t i = 0; sums && i < kernel->fold_count; i++) {
        ir_node *sum = ir_get(b, sums[i]);
        if (into)
            fold_into(b, kernel->folds[i].op, into[i], sum);
        else
            ir_make(b, IR_FOLD, ir_scalar(IR_VOID), (ir_detail){.index = i}, IR_LIST(sum));
    }
}

typedef struct instance {
    const ir_kernel *kernel;
    ir_node *const *position;
    ir_node *const *sums;
} instance;

static bool place_instance(ir_rewriter *r, const ir_node *node) {
    const instance *self = r->state;
    const uint32_t index = node->detail.index;
    if (node->op == IR_POSITION)
        return ir_map(r, node, self->position[index]);
    if (node->op != IR_FOLD)
        return false;
    if (!ir_is_const(node->operands[0])) /* the line of the update, not the kernel's first */
        r->b->place = node->operands[0]->place;
    const ir_node *around = r->b->region->owner;
    (around->op == IR_FOR && around->detail.kind ? accumulate_update : fold_into)(
        r->b, self->kernel->folds[index].op, self->sums[index], ir_mapped(r, node->operands[0]));
    return true;
}

void tile_run(ir_builder *b, const ir_function *source, const ir_kernel *kernel,
              ir_node *const *position, ir_node *const *sums) {
    ir_inline(b, source, NULL, place_instance, &(instance){kernel, position, sums});
    b->place = NULL;
}

ir_node *tile_open_loop(ir_builder *b, ir_node *start, ir_node *stop, uint32_t step,
                        const char *name) {
    ir_node *counter = ir_body(ir_open_for(b, start, stop, step, NULL, 0))->arguments[0];
    counter->name = name;
    return counter;
}

ir_node *tile_open_lanes(ir_builder *b, ir_node *start, ir_node *stop, tile_shape shape) {
    ir_node *counter = tile_open_loop(b, start, stop, shape.vectorized ? 1 : shape.columns, "at_x");
    b->region->owner->detail.kind = (uint16_t)(shape.vectorized ? shape.columns : 0);
    b->region->owner->detail.param = (uint16_t)shape.tail;
    return counter;
}

ir_function *pass_nest(const ir_function *source, const ir_kernel *kernel, tile_shape shape) {
    static const char *const names[IR_AXES] = {"at_x", "at_y", "at_z", "at_w"};
    ir_builder b = ir_builder_start(source->name, true);
    ir_node **sums = tile_start_folds(&b, kernel, source);
    ir_node *position[IR_AXES] = {NULL, ir_int(&b, IR_I64, 0)};
    const uint32_t along = shape.joins_rows;
    for (uint32_t axis = IR_AXES - 1; axis > along; axis--)
        position[axis] = tile_open_loop(&b, ir_launch_input(&b, IR_INPUT_BOX_LO, 0, axis),
                                        ir_launch_input(&b, IR_INPUT_BOX_HI, 0, axis),
                                        axis == 1 ? shape.rows : 1, names[axis]);

    ir_node *each = shape.joins_rows ? ir_launch_input(&b, IR_INPUT_DOMAIN, 0, 0)
                                     : ir_int(&b, IR_I64, shape.components);
    ir_node *start = ir_exact(&b, IR_MUL, ir_launch_input(&b, IR_INPUT_BOX_LO, 0, along), each);
    ir_node *stop = ir_exact(&b, IR_MUL, ir_launch_input(&b, IR_INPUT_BOX_HI, 0, along), each);
    if (sums) {
        const uint32_t run = TILE_FOLD_RUN * shape.columns;
        start = tile_open_loop(&b, start, stop, run, "run");
        stop = ir_binary(&b, IR_MIN, ir_exact(&b, IR_ADD, start, ir_int(&b, IR_I64, run)), stop);
    }
    ir_node **run_sums = tile_start_folds(&b, kernel, source);
    position[0] = tile_open_lanes(&b, start, stop, shape);
    tile_run(&b, source, kernel, position, run_sums);
    ir_close(&b, NULL, 0);
    tile_end_folds(&b, kernel, run_sums, sums);
    while (b.region->owner)
        ir_close(&b, NULL, 0);
    tile_end_folds(&b, kernel, sums, NULL);
    return ir_builder_finish(&b, NULL, 0);
}
