/* The builder: where a new node goes, and when an old one serves instead. */
#include "ir/build.h"

#include "ir/arith.h"
#include "ir/simplify.h"

#include <string.h>

enum { FIRST_CAPACITY = 256 };

ir_builder ir_builder_start(const char *function_name, bool optimise) {
    ir_function *function = ir_function_new(function_name);
    function->body->open = true;
    return (ir_builder){.function = function, .region = function->body, .optimise = optimise};
}

static arena *memory_of(const ir_builder *b) {
    return &b->function->memory;
}

static void end_region(ir_builder *b, ir_node *const *yields, uint32_t count) {
    b->region->yields = arena_copy(memory_of(b), yields, count, sizeof(ir_node *));
    b->region->yield_count = count;
    b->region->open = false;
}

ir_function *ir_builder_finish(ir_builder *b, ir_node *const *yields, uint32_t count) {
    end_region(b, yields, count);
    return b->function;
}

/* ---- Value numbering ---- */

static uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ hash >> 32;
}

static uint32_t hash_of(const ir_node *node) {
    uint64_t hash =
        mix((uint64_t)node->op << 16 | (uint64_t)node->type.kind << 8 | node->type.lanes,
            (uintptr_t)node->detail.pointer);
    hash = mix(hash, node->detail.bits);
    for (uint32_t i = 0; i < node->operand_count; i++)
        hash = mix(hash, node->operands[i]->id);
    return (uint32_t)hash;
}

static bool same_value(const ir_node *x, const ir_node *y) {
    return x->op == y->op && ir_same_type(x->type, y->type) && x->detail.bits == y->detail.bits &&
           x->detail.pointer == y->detail.pointer && x->operand_count == y->operand_count &&
           (x->operand_count == 0 ||
            memcmp(x->operands, y->operands, x->operand_count * sizeof(ir_node *)) == 0);
}

/* The slot that holds the model's value, or the empty one where it belongs. */
static ir_node **slot_of(const ir_builder *b, const ir_node *model) {
    const uint32_t mask = b->known_capacity - 1;
    uint32_t at = hash_of(model) & mask;
    while (b->known[at] && !same_value(b->known[at], model))
        at = (at + 1) & mask;
    return &b->known[at];
}

static void make_room(ir_builder *b) {
    if (2 * b->known_count < b->known_capacity)
        return;
    ir_node **old = b->known;
    const uint32_t old_capacity = b->known_capacity;
    b->known_capacity = old_capacity ? 2 * old_capacity : FIRST_CAPACITY;
    b->known = ARENA_ARRAY(memory_of(b), ir_node *, b->known_capacity);
    b->known_count = 0;
    for (uint32_t i = 0; i < old_capacity; i++) {
        if (old[i] && old[i]->region->open) {
            *slot_of(b, old[i]) = old[i];
            b->known_count++;
        }
    }
}

static bool may_share(const ir_node *node) {
    if (node->op == IR_LOAD || node->op == IR_GATHER || node->op == IR_GATHER_BY ||
        node->op == IR_LOAD_WORDS || node->op == IR_COLLECT) {
        const ir_space space = node->operands[0]->type.space;
        return space == IR_SOURCE || space == IR_CONSTANT;
    }
    return ir_is_const(node) || ir_is_pure(node) || ir_class_of(node) == IR_CLASS_CHECK;
}

/* ---- Placement ---- */

static uint32_t deepest_operand(const ir_node *node) {
    uint32_t depth = 0;
    for (uint32_t i = 0; i < node->operand_count; i++)
        if (node->operands[i]->region->depth > depth)
            depth = node->operands[i]->region->depth;
    return depth;
}

/* A pure node goes in front of the outermost loop that none of its operands is made in, and so does
 * a check that a LOOP is sure to reach. A loop joins its region only when it is closed, so
 * appending there puts the node before it. */
static ir_region *home_of(const ir_builder *b, const ir_node *model) {
    ir_region *home = b->region;
    if (ir_is_const(model) || (b->optimise && ir_is_pure(model) && model->operand_count == 0))
        return b->function->body;
    const uint32_t depth = deepest_operand(model);
    if (!b->optimise || home->depth == depth)
        return home;
    if (ir_class_of(model) == IR_CLASS_CHECK)
        return home->owner->op == IR_LOOP && !home->impure ? home->parent : home;
    if (!ir_is_pure(model))
        return home;
    for (const ir_region *region = b->region; region->depth > depth; region = region->parent) {
        if (ir_is_loop(region->owner))
            home = region->parent;
        else if (region->owner->detail.kind == IR_FENCE)
            break;
    }
    return home;
}

static void append(ir_region *region, ir_node *node) {
    *(region->last ? &region->last->next : &region->first) = node;
    region->last = node;
    region->impure |= !ir_is_pure(node);
}

static ir_node *new_node(ir_builder *b, const ir_node *model, ir_region *region) {
    ir_node *node =
        arena_alloc(memory_of(b), 1, sizeof(ir_node) + model->operand_count * sizeof(ir_node *));
    *node = *model;
    node->id = b->function->node_count++;
    node->operands = (ir_node **)(node + 1);
    for (uint32_t i = 0; i < model->operand_count; i++)
        node->operands[i] = model->operands[i];
    node->control = NULL;
    node->next = NULL;
    node->region = region;
    node->place = b->place;
    return node;
}

static ir_node *place(ir_builder *b, const ir_node *model) {
    ir_node *node = new_node(b, model, home_of(b, model));
    if (!ir_is_const(node))
        append(node->region, node);
    return node;
}

ir_node *ir_emit(ir_builder *b, const ir_node *model) {
    ir_node *simpler = b->optimise ? ir_simplify(b, model) : NULL;
    if (simpler)
        return simpler;
    if (!may_share(model) || !(b->optimise || ir_is_const(model)))
        return place(b, model);
    make_room(b);
    ir_node **slot = slot_of(b, model);
    ir_node *node = *slot;
    if (node && node->region->open) {
        ir_suggest_name(node, model->name);
        node->no_wrap |= model->no_wrap;
        return node;
    }
    b->known_count += node ? 0 : 1;
    return *slot = place(b, model);
}

/* ---- Values ---- */

ir_node *ir_make(ir_builder *b, ir_op op, ir_type type, ir_detail detail, ir_node *const *operands,
                 uint32_t count) {
    const ir_node model = {.op = (uint8_t)op,
                           .type = type,
                           .detail = detail,
                           .operands = (ir_node **)operands,
                           .operand_count = count};
    return ir_emit(b, &model);
}

ir_node *ir_const(ir_builder *b, ir_type type, uint64_t bits) {
    return ir_make(b, IR_CONST, type, (ir_detail){.bits = bits}, NULL, 0);
}

ir_node *ir_int(ir_builder *b, ir_kind kind, int64_t value) {
    return ir_const(b, ir_scalar(kind), ir_bits_of_int(kind, value));
}

ir_node *ir_bool(ir_builder *b, bool value) {
    return ir_const(b, ir_scalar(IR_BOOL), value);
}

static ir_type result_type(ir_op op, ir_type operand) {
    if ((op >= IR_EQ && op <= IR_LE) || op == IR_INSIDE)
        return ir_with_kind(operand, IR_BOOL);
    if (op == IR_INDEXOF || op == IR_FLOAT_INDEX)
        return ir_with_kind(operand, op == IR_INDEXOF ? IR_F32 : IR_I32);
    return op == IR_ANY ? ir_scalar(IR_BOOL) : operand;
}

ir_node *ir_unary(ir_builder *b, ir_op op, ir_node *x) {
    return ir_make(b, op, result_type(op, x->type), IR_NO_DETAIL, IR_LIST(x));
}

ir_node *ir_binary(ir_builder *b, ir_op op, ir_node *x, ir_node *y) {
    return ir_make(b, op, result_type(op, x->type), IR_NO_DETAIL, IR_LIST(x, y));
}

ir_node *ir_exact(ir_builder *b, ir_op op, ir_node *x, ir_node *y) {
    return ir_emit(b, &(ir_node){.op = (uint8_t)op,
                                 .type = x->type,
                                 .operands = (ir_node *[]){x, y},
                                 .operand_count = 2,
                                 .no_wrap = true});
}

ir_node *ir_with_int(ir_builder *b, ir_op op, ir_node *x, int64_t y) {
    return ir_binary(b, op, x, ir_const(b, x->type, ir_bits_of_int(x->type.kind, y)));
}

ir_node *ir_cut_field(ir_builder *b, ir_kind kind, ir_node *word, uint32_t first) {
    const uint32_t width = 8 * ir_kind_size(word->type.kind);
    const uint32_t bits = 8 * ir_kind_size(kind);
    if (kind == IR_I8 || kind == IR_I16)
        return ir_with_int(b, IR_SHR, ir_with_int(b, IR_SHL, word, width - bits - first),
                           width - bits);
    return ir_with_int(b, IR_AND, ir_with_int(b, IR_SHR, word, first), (1 << bits) - 1);
}

ir_node *ir_select(ir_builder *b, ir_node *condition, ir_node *x, ir_node *y) {
    return ir_make(b, IR_SELECT, x->type, IR_NO_DETAIL, IR_LIST(condition, x, y));
}

static ir_node *change_kind(ir_builder *b, ir_op op, ir_kind kind, ir_node *x) {
    return x->type.kind == kind
               ? x
               : ir_make(b, op, ir_with_kind(x->type, kind), IR_NO_DETAIL, IR_LIST(x));
}

ir_node *ir_convert(ir_builder *b, ir_kind kind, ir_node *x) {
    return change_kind(b, IR_CONVERT, kind, x);
}

ir_node *ir_bitcast(ir_builder *b, ir_kind kind, ir_node *x) {
    return change_kind(b, IR_BITCAST, kind, x);
}

ir_node *ir_input_of(ir_builder *b, ir_type type, ir_input input, uint32_t param, uint32_t index) {
    const ir_detail detail = {.kind = (uint16_t)input, .param = (uint16_t)param, .index = index};
    return ir_make(b, IR_INPUT, type, detail, NULL, 0);
}

ir_node *ir_position(ir_builder *b, uint32_t axis) {
    return ir_make(b, IR_POSITION, ir_scalar(IR_I64), (ir_detail){.index = axis}, NULL, 0);
}

ir_node *ir_launch_input(ir_builder *b, ir_input input, uint32_t param, uint32_t axis) {
    return ir_input_of(b, ir_scalar(input >= IR_INPUT_STEPS ? IR_I32 : IR_I64), input, param, axis);
}

ir_node *ir_local(ir_builder *b, ir_type type, uint32_t length, const char *name) {
    return ir_emit(b,
                   &(ir_node){.op = IR_LOCAL, .type = type, .detail.index = length, .name = name});
}

ir_node *ir_get(ir_builder *b, ir_node *variable) {
    ir_node *first = ir_int(b, IR_I32, 0);
    return ir_make(b, IR_GET, variable->type, IR_NO_DETAIL, IR_LIST(variable, first));
}

void ir_set(ir_builder *b, ir_node *variable, ir_node *value) {
    ir_node *first = ir_int(b, IR_I32, 0);
    ir_make(b, IR_SET, ir_scalar(IR_VOID), IR_NO_DETAIL, IR_LIST(variable, first, value));
}

/* ---- Calls and control ---- */

static ir_node *add_argument(ir_builder *b, ir_region *region, ir_type type, const char *name) {
    const ir_node model = {
        .op = IR_ARGUMENT, .type = type, .detail.index = region->argument_count, .name = name};
    ir_node *argument = new_node(b, &model, region);
    ARENA_PUSH(memory_of(b), region->arguments, region->argument_count, argument);
    return argument;
}

ir_node *ir_argument(ir_builder *b, ir_type type, const char *name) {
    return add_argument(b, b->function->body, type, name);
}

/* Gives a node one result for each of `values`, of the same type. */
static void add_results(ir_builder *b, ir_node *node, ir_node *const *values, uint32_t count) {
    node->control->results = ARENA_ARRAY(memory_of(b), ir_node *, count);
    node->control->result_count = count;
    for (uint32_t i = 0; i < count; i++) {
        const ir_node model = {.op = IR_RESULT,
                               .type = values[i]->type,
                               .detail.index = i,
                               .operands = &node,
                               .operand_count = 1};
        node->control->results[i] = new_node(b, &model, node->region);
    }
}

ir_node *ir_call(ir_builder *b, const ir_function *callee, ir_node *const *operands,
                 uint32_t count) {
    ir_node *call =
        ir_make(b, IR_CALL, ir_scalar(IR_VOID), (ir_detail){.callee = callee}, operands, count);
    if (!call->control) {
        call->control = ARENA_NEW(memory_of(b), ir_control);
        add_results(b, call, callee->body->yields, callee->body->yield_count);
    }
    return call;
}

static void open_region(ir_builder *b, ir_node *owner) {
    ir_region *region = ARENA_NEW(memory_of(b), ir_region);
    *region = (ir_region){
        .owner = owner, .parent = owner->region, .depth = owner->region->depth + 1, .open = true};
    owner->control->regions[owner->control->region_count++] = region;
    b->region = region;
}

static ir_node *open_control(ir_builder *b, ir_op op, ir_node *const *operands, uint32_t count) {
    const ir_node model = {.op = (uint8_t)op,
                           .type = ir_scalar(IR_VOID),
                           .operands = (ir_node **)operands,
                           .operand_count = count};
    ir_node *node = new_node(b, &model, b->region);
    node->control = ARENA_NEW(memory_of(b), ir_control);
    open_region(b, node);
    if (op == IR_LOOP) /* Passes add 0 to this, even where it carries nothing. */
        b->region->arguments = arena_grow(memory_of(b), NULL, 0, sizeof(ir_node *));
    /* A FOR's stop has the counter's type, so it stands for the counter here. */
    for (uint32_t i = op == IR_LOOP ? 0 : 1; i < count; i++)
        add_argument(b, b->region, operands[i]->type, NULL);
    return node;
}

ir_node *ir_open_if(ir_builder *b, ir_node *condition) {
    return open_control(b, IR_IF, &condition, 1);
}

ir_node *ir_open_loop(ir_builder *b, ir_node *const *initials, uint32_t count) {
    return open_control(b, IR_LOOP, initials, count);
}

ir_node **ir_join(ir_builder *b, ir_node *const *front, uint32_t front_count, ir_node *const *rest,
                  uint32_t rest_count) {
    ir_node **all = ARENA_ARRAY(memory_of(b), ir_node *, front_count + rest_count);
    for (uint32_t i = 0; i < front_count + rest_count; i++)
        all[i] = i < front_count ? front[i] : rest[i - front_count];
    return all;
}

ir_node *ir_open_for(ir_builder *b, ir_node *start, ir_node *stop, uint32_t step,
                     ir_node *const *initials, uint32_t count) {
    ir_node *loop =
        open_control(b, IR_FOR, ir_join(b, IR_LIST(start, stop), initials, count), count + 2);
    loop->detail.index = step;
    return loop;
}

void ir_else(ir_builder *b, ir_node *const *yields, uint32_t count) {
    end_region(b, yields, count);
    open_region(b, b->region->owner);
}

ir_node *ir_close(ir_builder *b, ir_node *const *yields, uint32_t count) {
    ir_node *node = b->region->owner;
    if (node->op == IR_IF && node->control->region_count == 1)
        ir_else(b, NULL, 0);
    end_region(b, yields, count);
    b->region = node->region;
    append(b->region, node);
    add_results(b, node, yields, count);
    return node;
}

ir_node **ir_close_if(ir_builder *b, ir_node *const *yields, uint32_t count) {
    const ir_node *node = ir_close(b, yields, count);
    ir_node *const *then = node->control->regions[0]->yields;
    ir_node **results = arena_copy(memory_of(b), node->control->results, count, sizeof(ir_node *));
    for (uint32_t i = 0; i < count; i++)
        if (then[i]->region->open && yields[i]->region->open && then[i]->type.lanes == 1)
            results[i] = ir_select(b, node->operands[0], then[i], yields[i]);
    return results;
}

void ir_exit(ir_builder *b, ir_node *condition, ir_node *const *results, uint32_t count) {
    ir_make(b, IR_EXIT, ir_scalar(IR_VOID), IR_NO_DETAIL, ir_join(b, &condition, 1, results, count),
            count + 1);
}
