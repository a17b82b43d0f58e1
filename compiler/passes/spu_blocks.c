/* A window for a whole loop grows with the loop. In blocks, a tile of instances shares windows that
 * fit the local store however long the loop is. */
#include "ir/rewrite.h"
#include "passes/reuse.h"
#include "passes/spu.h"

#include <string.h>

/* ---- Finding the loop ---- */

static bool may_not_repeat(const ir_node *node) {
    return ir_class_of(node) == IR_CLASS_EFFECT && node->op != IR_WRITE && node->op != IR_EXIT;
}

typedef struct read_finder {
    const depend_set *sets;
    depend_set along;
    bool found;
} read_finder;

static void find_moving_read(const ir_node *node, void *state) {
    read_finder *f = state;
    f->found |= node->op == IR_READ && (f->sets[node->id] & f->along);
}

/* What comes before the loop runs again for each block. */
static const ir_node *find_loop(const ir_function *source, arena *memory) {
    const depend_set *sets = depend_analyse(source, memory);
    const ir_node *loop = source->body->first;
    while (loop && !(ir_class_of(loop) == IR_CLASS_CONTROL &&
                     (ir_is_loop(loop) || ir_contains(ir_body(loop), ir_is_loop))))
        loop = loop->next;
    if (!loop || !reuse_can_block(source, loop, sets) || sets[loop->id] ||
        ir_contains(source->body, may_not_repeat))
        return NULL;
    for (uint32_t i = 0; i < loop->control->result_count; i++)
        if (loop->control->results[i]->type.kind == IR_BOOL)
            return NULL;
    read_finder finder = {sets, depend_loop(loop), false};
    ir_walk(ir_body(loop), find_moving_read, &finder);
    return finder.found ? loop : NULL;
}

/* ---- The new kernel ---- */

static const ir_kernel *with_block(const ir_kernel *kernel, const ir_node *loop, arena *memory) {
    static const ir_field ends[] = {{IR_I32, 0, "_start", false}, {IR_I32, 4, "_stop", false}};
    static const ir_element bounds = {"int2", 8, 4, ends, 2, 0, NULL};
    ir_kernel *copy = arena_copy(memory, kernel, 1, sizeof *kernel);
    copy->param_count += 1 + loop->control->result_count;
    ir_param *params = ARENA_ARRAY(memory, ir_param, copy->param_count);
    copy->params = memcpy(params, kernel->params, kernel->param_count * sizeof *params);
    params[kernel->param_count] =
        (ir_param){.name = "block", .role = IR_ROLE_VALUE, .element = &bounds};
    for (uint32_t i = 0; i < loop->control->result_count; i++)
        params[kernel->param_count + 1 + i] =
            ir_scalar_param(memory, "carried", IR_ROLE_INOUT, loop->control->results[i]->type.kind);
    return copy;
}

static ir_detail carried_stream(uint32_t block, uint32_t index) {
    return (ir_detail){.param = (uint16_t)(block + 1 + index)};
}

/* Returns whether the block is the last. */
static ir_node *run_block(ir_rewriter *r, const ir_node *loop, uint32_t block) {
    ir_builder *b = r->b;
    const ir_region *body = ir_body(loop);
    const uint32_t count = body->yield_count;
    ir_node *start = ir_input_of(b, ir_scalar(IR_I32), IR_INPUT_VALUE, block, 0);
    ir_node *stop = ir_input_of(b, ir_scalar(IR_I32), IR_INPUT_VALUE, block, 1);
    ir_node *is_first = ir_binary(b, IR_EQ, start, ir_mapped(r, loop->operands[0]));
    ir_node **initials = ir_mapped_list(r, loop->operands + 2, count);
    for (uint32_t i = 0; i < count; i++)
        initials[i] =
            ir_select(b, is_first, initials[i],
                      ir_make(b, IR_READ, initials[i]->type, carried_stream(block, i), NULL, 0));
    b->place = loop->place;
    ir_open_for(b, start, stop, 1, initials, count);
    ir_map_list(r, body->arguments, b->region->arguments, 1 + count);
    ir_node *const *results = ir_close(b, ir_rewrite_region(r, body), count)->control->results;
    ir_map_list(r, loop->control->results, results, count);
    for (uint32_t i = 0; i < count; i++)
        ir_make(b, IR_WRITE, ir_scalar(IR_VOID), carried_stream(block, i), &results[i], 1);
    return ir_binary(b, IR_LE, ir_mapped(r, loop->operands[1]), stop);
}

static ir_function *cut(const ir_function *source, const ir_node *loop, uint32_t block) {
    ir_builder b = ir_builder_start(source->name, true);
    ir_rewriter r = ir_rewriter_start(&b, source, NULL, NULL);
    IR_EACH (node, source->body) {
        if (node == loop)
            ir_open_if(&b, run_block(&r, loop, block));
        else
            ir_rewrite_node(&r, node);
    }
    ir_close(&b, NULL, 0);
    ir_rewriter_end(&r);
    return ir_builder_finish(&b, NULL, 0);
}

spu_blocked spu_cut_blocks(const ir_kernel *kernel, const ir_function *source, arena *memory) {
    arena scratch = {0};
    const ir_node *loop = find_loop(source, &scratch);
    arena_release(&scratch);
    if (!loop)
        return (spu_blocked){0};
    return (spu_blocked){with_block(kernel, loop, memory), cut(source, loop, kernel->param_count),
                         loop};
}
