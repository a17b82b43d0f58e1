/* What all targets need to know of a kernel that keeps an order. */
#include "passes/ordered.h"

#include "ir/rewrite.h"
#include "passes/weight.h"

#include <stddef.h>

/* What a group's nodes and joins may come to, in registers and in weight. */
enum { GROUP_REGISTERS = 16, GROUP_WEIGHT = 256, WIDEST_GROUP = 8 };

enum { LARGEST_KEPT = 64 }; /* bytes */

static const ir_field *field_of(const ir_kernel *kernel, uint32_t fold) {
    return &kernel->params[kernel->folds[fold].param].element->fields[kernel->folds[fold].field];
}

/* Integers fold to the same bits in any order. */
bool ordered_applies(const ir_kernel *kernel, math_mode math) {
    for (uint32_t i = 0; math == MATH_STRICT && i < kernel->fold_count; i++)
        if (ir_is_real(field_of(kernel, i)->kind))
            return true;
    return ir_keeps_order(kernel);
}

ir_function *ordered_combine(const ir_kernel *kernel) {
    ir_builder b = ir_builder_start(kernel->name, true);
    const uint32_t count = kernel->fold_count;
    for (uint32_t i = 0; i < 2 * count; i++)
        ir_argument(&b, ir_scalar(ir_value_kind(field_of(kernel, i % count)->kind)), NULL);
    ir_node *const *both = b.region->arguments;
    ir_node **own = NULL;
    uint32_t own_count = 0;
    for (uint32_t i = 0; i < 2 * count; i++)
        if (kernel->folds[i % count].op == IR_COMBINED)
            ARENA_PUSH(&b.function->memory, own, own_count, both[i]);
    ir_node **combined = own ? ir_inline(&b, kernel->combine, own, NULL, NULL) : NULL;
    ir_node **yields = ARENA_ARRAY(&b.function->memory, ir_node *, count);
    for (uint32_t i = 0; i < count; i++) {
        const ir_op op = kernel->folds[i].op;
        yields[i] = combined && op == IR_COMBINED ? *combined++
                                                  : ir_binary(&b, op, both[i], both[count + i]);
    }
    return ir_builder_finish(&b, yields, count);
}

/* ---- Results and pushes ---- */

/* The term of `r += a` is as good as `a`, since the tree sees to the sign of zero. */
static const ir_node *without_start(const ir_kernel *kernel, uint32_t fold, const ir_node *term) {
    const ir_op op = kernel->folds[fold].op;
    for (uint32_t side = 0; op != IR_COMBINED && term->op == op && side < 2; side++)
        if (ir_is_const(term->operands[side]) &&
            term->operands[side]->detail.bits == ir_fold_start(op, field_of(kernel, fold)->kind))
            return term->operands[1 - side];
    return term;
}

static void note_term(ordered_plan *order, const ir_node *node) {
    const ir_kernel *kernel = order->kernel;
    const ir_fold *fold = &kernel->folds[node->detail.index];
    const ir_node *term = without_start(kernel, node->detail.index, node->operands[0]);
    ordered_result *result = order->results;
    while (result->param != fold->param)
        result++;
    if (fold->field == 0 && term->op == IR_READ)
        result->source = term->detail.param;
    order->only_reads &=
        term->op == IR_READ && term->operand_count == 0 && term->detail.param == result->source &&
        term->detail.index == fold->field &&
        kernel->params[result->source].element == kernel->params[fold->param].element;
}

static void note_node(const ir_node *node, void *state) {
    ordered_plan *order = state;
    if (node->op == IR_FOLD)
        note_term(order, node);
    else
        order->only_reads &= ir_is_pure(node);
    for (uint32_t i = 0; node->op == IR_PUSH && i < order->push_count; i++) {
        ordered_push *push = &order->pushes[i];
        const uint32_t fields = order->kernel->params[push->param].element->field_count;
        if (push->param == node->detail.param)
            push->most = node->detail.kind == IR_GATHERED ? (node->operand_count - 1) / fields : 0;
    }
}

static void list_parameters(ordered_plan *order, arena *memory) {
    const ir_kernel *kernel = order->kernel;
    for (uint32_t i = 0; i < kernel->fold_count; i++)
        if (kernel->folds[i].field == 0)
            ARENA_PUSH(memory, order->results, order->result_count,
                       ((ordered_result){kernel->folds[i].param, i, 0}));
    for (uint32_t i = 0; i < kernel->param_count; i++)
        if (kernel->params[i].role == IR_ROLE_VOUT)
            ARENA_PUSH(memory, order->pushes, order->push_count, ((ordered_push){i, 0}));
}

static uint32_t words_of(const ir_kernel *kernel) {
    uint32_t words = 0;
    for (uint32_t i = 0; i < kernel->fold_count; i++)
        words += ir_kind_size(field_of(kernel, i)->kind) == 8 ? 2 : 1;
    return words;
}

uint32_t ordered_pushed_bytes(const ordered_plan *order) {
    uint32_t bytes = 0;
    for (uint32_t i = 0; i < order->push_count; i++)
        bytes += order->kernel->params[order->pushes[i].param].element->size;
    return bytes;
}

uint32_t ordered_board_words(const ordered_plan *order) {
    return 2 * order->push_count + (order->kernel->scans ? words_of(order->kernel) : 0);
}

static uint32_t choose_radix(const ordered_plan *order) {
    uint32_t radix = WIDEST_GROUP;
    while (order->combine && radix > 2 &&
           (radix * words_of(order->kernel) > GROUP_REGISTERS ||
            radix * weight_of_region(order->combine->body) > GROUP_WEIGHT))
        radix /= 2;
    return radix;
}

/* ---- The further parameters ---- */

static const ir_element *element_of_longs(const char *const *suffixes, uint32_t count, ir_kind kind,
                                          arena *memory) {
    ir_field *fields = ARENA_ARRAY(memory, ir_field, count);
    for (uint32_t i = 0; i < count; i++)
        fields[i] = (ir_field){kind, 8 * i, suffixes[i], false};
    const ir_element element = {"long", 8 * count, 8, fields, count, 0, NULL};
    return arena_copy(memory, &element, 1, sizeof element);
}

static ir_kernel with_parameters(const ordered_plan *order, ir_param settings, arena *memory) {
    static const char *const words[TREE_ARRAYS] = {"nodes", "carries", "out"};
    ir_kernel wider = *order->kernel;
    wider.param_count = ordered_board(order) + 1;
    ir_param *params = ARENA_ARRAY(memory, ir_param, wider.param_count);
    for (uint32_t i = 0; i < order->kernel->param_count; i++)
        params[i] = order->kernel->params[i];
    params[order->kernel->param_count] = settings;
    for (uint32_t i = 0; i < order->result_count; i++) {
        const ir_param *result = &params[order->results[i].param];
        for (tree_array which = 0; which < TREE_ARRAYS; which++)
            params[ordered_array(order, i, which)] =
                (ir_param){.name = arena_format(memory, "%s_%s", result->name, words[which]),
                           .role = which == TREE_OUT ? IR_ROLE_OUT : IR_ROLE_IN,
                           .element = result->element};
    }
    params[ordered_board(order)] =
        (ir_param){.name = "board",
                   .role = IR_ROLE_INOUT,
                   .element = element_of_longs((const char *[]){""}, 1, IR_U64, memory)};
    wider.params = params;
    return wider;
}

/* An int that a combiner carries beside another result is likely to be a position. */
static uint32_t find_positions(const ordered_plan *order) {
    uint32_t params = 0;
    for (uint32_t i = 0; order->only_reads && order->result_count > 1 && i < order->result_count;
         i++) {
        const uint32_t source = order->results[i].source;
        const ir_element *element = order->kernel->params[source].element;
        if (source < 32 && element->field_count == 1 && element->fields[0].kind == IR_I32)
            params |= 1U << source;
    }
    return params;
}

ordered_plan *ordered_describe(const ir_kernel *kernel, const ir_function *general,
                               ir_function *combine, arena *memory) {
    static const char *const step[] = {"_count", "_is_first", "_inclusive", "_ahead"};
    static const char *const tiling[] = {
        "_box_x",   "_box_y",   "_box_z",    "_box_w",      "_boxes_x", "_boxes_y",
        "_boxes_z", "_boxes_w", "_box_size", "_box_count",  "_shift",   "_chunks",
        "_height",  "_across",  "_tiles",    "_first_tile", "_grids"};
    ordered_plan *order = ARENA_NEW(memory, ordered_plan);
    *order = (ordered_plan){
        .memory = memory, .kernel = kernel, .combine = combine, .only_reads = combine != NULL};
    list_parameters(order, memory);
    ir_walk(general->body, note_node, order);
    order->only_reads &= order->push_count == 0;
    order->pushes_once = ordered_pushed_bytes(order) <= LARGEST_KEPT;
    for (uint32_t i = 0; i < order->push_count; i++)
        order->pushes_once &= order->pushes[i].most == 1;
    order->radix = choose_radix(order);
    order->takes_grids = find_positions(order);
    order->on_cpu = with_parameters(
        order,
        (ir_param){.name = "step",
                   .element = element_of_longs(step, COUNT_OF(step), IR_I64, memory)},
        memory);
    order->on_device = with_parameters(
        order,
        (ir_param){.name = "tiling",
                   .element = element_of_longs(tiling, COUNT_OF(tiling), IR_I64, memory)},
        memory);
    return order;
}

/* ---- Accesses ---- */

ir_node *ordered_setting(ir_builder *b, const ordered_plan *order, uint32_t field) {
    return ir_input_of(b, ir_scalar(IR_I64), IR_INPUT_VALUE, order->kernel->param_count, field);
}

ir_node **ordered_read(ir_builder *b, const ordered_plan *order, tree_array which,
                       ir_node *const *position) {
    ir_node **tuple = ARENA_ARRAY(&b->function->memory, ir_node *, order->kernel->fold_count);
    for (uint32_t i = 0; i < order->result_count; i++) {
        const ir_element *element = order->kernel->params[order->results[i].param].element;
        for (uint32_t field = 0; field < element->field_count; field++)
            tuple[order->results[i].first + field] = ir_make(
                b, IR_READ, ir_scalar(ir_value_kind(element->fields[field].kind)),
                (ir_detail){.param = (uint16_t)ordered_array(order, i, which), .index = field},
                position, IR_AXES);
    }
    return tuple;
}

void ordered_write(ir_builder *b, const ordered_plan *order, ir_node *const *position,
                   ir_node *const *tuple) {
    for (uint32_t i = 0; i < order->result_count; i++) {
        const uint32_t count = order->kernel->params[order->results[i].param].element->field_count;
        ir_make(b, IR_WRITE_AT, ir_scalar(IR_VOID),
                (ir_detail){.param = (uint16_t)ordered_array(order, i, TREE_OUT)},
                ir_join(b, position, IR_AXES, tuple + order->results[i].first, count),
                IR_AXES + count);
    }
}
