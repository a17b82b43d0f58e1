/* Tallies: a group makes its updates in shared memory, and adds what it has to the arrays at the
 * end. Where there is room, each lane of a warp has its own copy, and so a bank to itself. */
#include "ir/rewrite.h"
#include "passes/device.h"
#include "passes/scatter.h"

#include <stddef.h>

/* More would leave a multiprocessor too few groups. */
enum { MOST_BYTES = 32 << 10, FOLD_SCRATCH = 256 * 8 };

/* The copies of one queue's scalars. Those of one scalar lie side by side. */
typedef struct tally {
    ir_node *cells;
    ir_node *scalars; /* i32, like the rest */
    ir_node *shift;   /* the logarithm of the number of copies */
    ir_node *strides[IR_AXES];
} tally;

typedef struct tallier {
    const ir_kernel *kernel;
    const scatter_plan *plan;
    const target *machine;
    tally *tallies;
    ir_node *thread;
    ir_node *threads;
} tallier;

static uint32_t capacity_of(const ir_kernel *kernel, const scatter_plan *plan,
                            const target *machine, const scatter_queue *queue) {
    const uint32_t room = machine->shared_bytes - (kernel->fold_count ? FOLD_SCRATCH : 0);
    const uint32_t each = (room < MOST_BYTES ? room : MOST_BYTES) / plan->queue_count;
    return each / DEVICE_WIDEST_ACCESS * DEVICE_WIDEST_ACCESS /
           ir_kind_size(ir_value_kind(queue->kind));
}

/* Gives the scalars of the array, and sets the strides that it would have if it were packed. */
static ir_node *measure(ir_builder *b, const ir_kernel *kernel, const scatter_queue *queue,
                        ir_kind kind, ir_node **strides) {
    const ir_param *array = &kernel->params[queue->param];
    ir_node *count = ir_int(b, kind, array->element->size / ir_kind_size(queue->kind));
    for (uint32_t axis = 0; axis < array->rank; axis++) {
        strides[axis] = count;
        ir_node *extent = ir_launch_input(b, IR_INPUT_EXTENT, queue->param, axis);
        count = ir_binary(b, IR_MUL, count, ir_convert(b, kind, extent));
    }
    return count;
}

ir_function *tally_accepts(const ir_kernel *kernel, const scatter_plan *plan,
                           const target *machine) {
    ir_builder builder = ir_builder_start(kernel->name, true);
    ir_builder *b = &builder;
    const arrays known = {.kernel = kernel};
    ir_node *suits = ir_bool(b, true);
    for (const scatter_queue *queue = plan->queues; queue < plan->queues + plan->queue_count;
         queue++) {
        ir_node *strides[IR_AXES];
        ir_node *last = ir_with_int(b, IR_SUB, measure(b, kernel, queue, IR_U64, strides), 1);
        suits = ir_binary(b, IR_AND, suits,
                          ir_with_int(b, IR_LT, last, capacity_of(kernel, plan, machine, queue)));
        for (uint32_t axis = 1; axis < kernel->params[queue->param].rank; axis++) {
            ir_node *stride = arrays_stride(b, &known, queue->param, queue->kind, axis);
            ir_node *extent = ir_launch_input(b, IR_INPUT_EXTENT, queue->param, axis);
            ir_node *packed = ir_binary(b, IR_EQ, ir_convert(b, IR_U64, stride), strides[axis]);
            suits = ir_binary(b, IR_AND, suits,
                              ir_binary(b, IR_OR, packed, ir_with_int(b, IR_EQ, extent, 1)));
        }
    }
    return ir_builder_finish(b, &suits, 1);
}

/* ---- Before and after ---- */

static ir_node *identity_of(ir_builder *b, const scatter_queue *queue) {
    return ir_const(b, ir_scalar(ir_value_kind(queue->kind)),
                    ir_update_identity(queue->op, queue->kind));
}

/* Shares `count` numbers among the group's threads. It leaves two regions open. */
static ir_node *open_shared_loop(ir_builder *b, const tallier *t, ir_node *count) {
    ir_node *rounds = ir_with_int(
        b, IR_ADD, ir_binary(b, IR_DIV, ir_with_int(b, IR_SUB, count, 1), t->threads), 1);
    ir_node *round = tile_open_loop(b, ir_int(b, IR_I32, 0), rounds, 1, "round");
    ir_node *number = grid_advance(b, t->thread, round, t->threads);
    ir_open_if(b, ir_binary(b, IR_LT, number, count));
    return number;
}

/* A group with few instances takes few copies, since each must be cleared and added up. */
static void start_tally(ir_builder *b, const tallier *t, uint32_t index, uint32_t capacity,
                        ir_node *instances) {
    const scatter_queue *queue = &t->plan->queues[index];
    tally *own = &t->tallies[index];
    own->cells =
        ir_make(b, IR_SHARED_ARRAY, (ir_type){(uint8_t)ir_value_kind(queue->kind), 1, IR_SHARED},
                (ir_detail){.index = capacity}, NULL, 0);
    ir_suggest_name(own->cells, "tally");
    own->scalars = measure(b, t->kernel, queue, IR_I32, own->strides);
    ir_node *room = ir_binary(b, IR_DIV, ir_with_int(b, IR_MIN, instances, capacity), own->scalars);
    ir_node *copies = ir_with_int(b, IR_MAX, ir_with_int(b, IR_MIN, room, DEVICE_WARP), 1);
    own->shift = ir_binary(b, IR_SUB, ir_int(b, IR_I32, 31), ir_unary(b, IR_CLZ, copies));
    ir_suggest_name(own->shift, "copy_bits");
    ir_node *cell = open_shared_loop(b, t, ir_binary(b, IR_SHL, own->scalars, own->shift));
    pack_store(b, ir_binary(b, IR_OFFSET, own->cells, cell), 1,
               (ir_node *[]){identity_of(b, queue)});
    ir_close(b, NULL, 0);
    ir_close(b, NULL, 0);
}

static ir_node *cell_of(ir_builder *b, const tally *own, ir_node *scalar, ir_node *copy) {
    ir_node *copies = ir_binary(b, IR_SHL, ir_int(b, IR_I32, 1), own->shift);
    ir_node *first = ir_binary(b, IR_OFFSET, own->cells,
                               ir_binary(b, IR_AND, copy, ir_with_int(b, IR_SUB, copies, 1)));
    return ir_binary(b, IR_OFFSET, first, ir_binary(b, IR_MUL, scalar, copies));
}

static ir_node *differ(ir_builder *b, ir_node *x, ir_node *y) {
    const ir_kind bits = ir_kind_size(x->type.kind) == 8 ? IR_U64 : IR_U32;
    return ir_binary(b, IR_NE, ir_bitcast(b, bits, x), ir_bitcast(b, bits, y));
}

/* Each thread starts at a copy of its own, which keeps them in different banks. The scalars of
 * other types in a struct are never updated, so they are left alone. */
static void end_tally(ir_builder *b, const tallier *t, uint32_t index) {
    const scatter_queue *queue = &t->plan->queues[index];
    const tally *own = &t->tallies[index];
    ir_node *scalar = open_shared_loop(b, t, own->scalars);
    ir_node *identity = identity_of(b, queue);
    ir_open_for(b, ir_int(b, IR_I32, 0), ir_binary(b, IR_SHL, ir_int(b, IR_I32, 1), own->shift), 1,
                &identity, 1);
    ir_node *const *carried = b->region->arguments;
    ir_node *part = NULL;
    pack_load(b, cell_of(b, own, scalar, ir_binary(b, IR_ADD, carried[0], t->thread)), 1, &part);
    ir_node *total =
        ir_close(b, IR_LIST(ir_binary(b, queue->op, carried[1], part)))->control->results[0];
    ir_suggest_name(total, "total");
    ir_node *touched = differ(b, total, identity);
    if (ir_is_real(queue->kind) && queue->op != IR_ADD)
        touched = ir_binary(b, IR_EQ, total, total);
    ir_open_if(b, touched);
    ir_node *array = arrays_element(b, &(arrays){.kernel = t->kernel, .machine = t->machine},
                                    queue->param, queue->kind, NULL, 0);
    ir_make(b, IR_ATOMIC, ir_scalar(IR_VOID), (ir_detail){.kind = (uint16_t)queue->op},
            IR_LIST(ir_binary(b, IR_OFFSET, array, scalar), total));
    for (uint32_t open = 0; open < 3; open++)
        ir_close(b, NULL, 0);
}

/* ---- The instances ---- */

static bool visit(ir_rewriter *r, const ir_node *node) {
    const tallier *t = r->state;
    if (!scatter_updates_of(node))
        return false;
    const tally *own = &t->tallies[scatter_queue_of(t->kernel, t->plan, node)];
    ir_node **operands = ir_mapped_list(r, node->operands, node->operand_count);
    ir_node *scalar = scatter_offset(r->b, t->kernel, node, operands, own->strides);
    ir_make(r->b, IR_ATOMIC, node->type, (ir_detail){.kind = node->detail.kind},
            IR_LIST(cell_of(r->b, own, scalar, t->thread), operands[IR_AXES + 1]));
    return true;
}

ir_function *pass_tally(const ir_function *source, const ir_kernel *kernel,
                        const scatter_plan *plan, const target *machine, uint32_t tile) {
    ir_builder builder = ir_builder_start(source->name, true);
    ir_builder *b = &builder;
    ir_node *width = grid_input(b, IR_I32, IR_INPUT_GROUP_SIZE, 0);
    tallier t = {kernel,
                 plan,
                 machine,
                 ARENA_ARRAY(&b->function->memory, tally, plan->queue_count),
                 grid_advance(b, grid_input(b, IR_I32, IR_INPUT_THREAD, 0),
                              grid_input(b, IR_I32, IR_INPUT_THREAD, 1), width),
                 ir_exact(b, IR_MUL, width, grid_input(b, IR_I32, IR_INPUT_GROUP_SIZE, 1))};
    ir_node *instances = ir_with_int(
        b, IR_MUL, ir_exact(b, IR_MUL, t.threads, ir_launch_input(b, IR_INPUT_STEPS, 0, 0)), tile);
    for (uint32_t i = 0; i < plan->queue_count; i++)
        start_tally(b, &t, i, capacity_of(kernel, plan, machine, &plan->queues[i]), instances);
    ir_make(b, IR_BARRIER, ir_scalar(IR_VOID), IR_NO_DETAIL, NULL, 0);
    ir_open_if(b, ir_make(b, IR_RUNNING, ir_scalar(IR_BOOL), IR_NO_DETAIL, NULL, 0))->detail =
        (ir_detail){.kind = IR_FENCE, .param = IR_CATCH};
    ir_inline(b, source, NULL, visit, &t);
    b->place = NULL;
    ir_close(b, NULL, 0);
    ir_make(b, IR_BARRIER, ir_scalar(IR_VOID), IR_NO_DETAIL, NULL, 0);
    for (uint32_t i = 0; i < plan->queue_count; i++)
        end_tally(b, &t, i);
    return ir_builder_finish(b, NULL, 0);
}
