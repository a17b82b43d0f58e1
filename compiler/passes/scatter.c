/* What a kernel's writes to scatter arrays ask of the targets and of the runtime. */
#include "passes/scatter.h"

enum { WIDEST_STORE = 16, MOST_SCALARS_IN_STORE = 4 };

bool scatter_is_dense(const ir_element *element) {
    for (uint32_t i = 0; i < element->field_count; i++)
        if (ir_kind_size(element->fields[i].kind) * element->field_count != element->size)
            return false;
    return true;
}

bool scatter_is_indivisible(const ir_element *element) {
    return scatter_is_dense(element) && element->field_count <= MOST_SCALARS_IN_STORE &&
           element->size <= WIDEST_STORE && (element->size & (element->size - 1)) == 0;
}

ir_kind scatter_stored_kind(const ir_element *element, uint32_t field) {
    return element->fields[scatter_is_dense(element) ? 0 : field].kind;
}

ir_node *scatter_offset(ir_builder *b, const ir_kernel *kernel, const ir_node *node,
                        ir_node *const *operands, ir_node *const *strides) {
    const ir_param *array = &kernel->params[node->detail.param];
    const ir_field *field = &array->element->fields[node->detail.index];
    const uint32_t size = ir_kind_size(field->kind);
    ir_node *offset = ir_with_int(b, IR_SHR, operands[IR_AXES], __builtin_ctz(size));
    for (uint32_t axis = array->rank; axis-- > 0;)
        offset = ir_binary(b, IR_ADD, offset, ir_binary(b, IR_MUL, operands[axis], strides[axis]));
    return ir_with_int(b, IR_ADD, offset, field->offset / size);
}

ir_node *scatter_offset_in_memory(ir_builder *b, const arrays *known, const ir_node *node,
                                  ir_node *const *operands) {
    const ir_param *array = &known->kernel->params[node->detail.param];
    const ir_kind kind = array->element->fields[node->detail.index].kind;
    ir_node *strides[IR_AXES] = {0};
    for (uint32_t axis = 0; axis < array->rank; axis++)
        strides[axis] =
            ir_convert(b, IR_I32, arrays_stride(b, known, node->detail.param, kind, axis));
    return scatter_offset(b, known->kernel, node, operands, strides);
}

uint32_t scatter_updates_of(const ir_node *node) {
    return node->op == IR_PUT_PART && node->detail.kind != IR_PUT;
}

typedef struct analyser {
    const ir_kernel *kernel;
    math_mode math;
    arena *memory;
    scatter_queue *queues;
    bool *has_parts; /* by parameter: single scalars are stored */
    scatter_plan plan;
} analyser;

static scatter_queue queue_for(const ir_kernel *kernel, const ir_node *update) {
    const ir_node *term = update->operands[IR_AXES + 1];
    const ir_kind kind =
        kernel->params[update->detail.param].element->fields[update->detail.index].kind;
    return (scatter_queue){update->detail.param, kind, update->detail.kind,
                           update->detail.kind == IR_ADD && !ir_is_real(kind) &&
                               ir_is_const(term) && term->detail.bits == 1};
}

uint32_t scatter_queue_of(const ir_kernel *kernel, const scatter_plan *plan,
                          const ir_node *update) {
    const scatter_queue own = queue_for(kernel, update);
    uint32_t index = 0;
    while (index < plan->queue_count &&
           (plan->queues[index].param != own.param || plan->queues[index].kind != own.kind ||
            plan->queues[index].op != own.op))
        index++;
    return index;
}

static void note_update(analyser *a, const ir_node *node) {
    const scatter_queue own = queue_for(a->kernel, node);
    const uint32_t index = scatter_queue_of(a->kernel, &a->plan, node);
    a->plan.long_atomics |= ir_kind_size(own.kind) == 8;
    if (index == a->plan.queue_count)
        ARENA_PUSH(a->memory, a->queues, a->plan.queue_count, own);
    a->queues[index].counts &= own.counts;
    a->plan.queues = a->queues;
}

static void note_grain(scatter_array *array, const ir_element *element, const ir_node *node) {
    const uint32_t size =
        node->op == IR_PUT ? element->size : ir_kind_size(element->fields[node->detail.index].kind);
    array->mixes_sizes |= array->grain != 0 && array->grain != size;
    array->grain = size;
}

static void note_store(analyser *a, const ir_node *node) {
    const ir_param *array = &a->kernel->params[node->detail.param];
    note_grain(&a->plan.arrays[node->detail.param], array->element, node);
    if (array->collisions == IR_COLLISIONS_SETTLED)
        return;
    const bool is_observed = a->math == MATH_STRICT || array->collisions == IR_COLLISIONS_FAIL;
    const bool may_tear = node->op == IR_PUT && !scatter_is_indivisible(array->element);
    a->has_parts[node->detail.param] |= node->op == IR_PUT_PART;
    a->plan.arrays[node->detail.param].claims |= is_observed || may_tear;
    a->plan.may_tear |= may_tear;
    a->plan.needs_care |= is_observed || may_tear;
    a->plan.needs_care_on_cpu |= is_observed;
}

/* Integers combine to the same bits in any order. */
static void note_rounding(analyser *a, const ir_node *node) {
    const ir_param *array = &a->kernel->params[node->detail.param];
    if (a->math != MATH_STRICT || !ir_is_real(array->element->fields[node->detail.index].kind))
        return;
    a->plan.rounds = true;
    if (array->collisions == IR_COLLISIONS_SETTLED)
        a->plan.in_order = true;
    else
        a->plan.arrays[node->detail.param].in_order = a->plan.needs_care =
            a->plan.needs_care_on_cpu = true;
}

static void note(const ir_node *node, void *state) {
    analyser *a = state;
    if (!ir_is_put(node))
        return;
    a->plan.writes = true;
    if (scatter_updates_of(node)) {
        note_update(a, node);
        note_rounding(a, node);
    } else {
        note_store(a, node);
    }
}

static uint32_t smallest_scalar(const ir_element *element) {
    uint32_t smallest = element->size;
    for (uint32_t i = 0; i < element->field_count; i++)
        if (ir_kind_size(element->fields[i].kind) < smallest)
            smallest = ir_kind_size(element->fields[i].kind);
    return smallest;
}

scatter_plan scatter_analyse(const ir_kernel *kernel, const ir_function *code, math_mode math,
                             arena *memory) {
    analyser a = {.kernel = kernel, .math = math, .memory = memory};
    a.has_parts = ARENA_ARRAY(memory, bool, kernel->param_count);
    a.plan.arrays = ARENA_ARRAY(memory, scatter_array, kernel->param_count);
    ir_walk(code->body, note, &a);
    for (uint32_t i = 0; i < kernel->param_count; i++)
        if (a.has_parts[i])
            a.plan.arrays[i].claims *=
                kernel->params[i].element->size / smallest_scalar(kernel->params[i].element);
    return a.plan;
}
