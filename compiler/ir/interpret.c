/* The reference interpreter. It is kept plain, so that it can be trusted. */
#include "ir/interpret.h"

#include "ir/arith.h"
#include "ir/results.h"
#include "ir/streams.h"

#include <math.h>
#include <string.h>

/* ---- One instance ---- */

typedef struct machine {
    arena memory;
    const ir_kernel *kernel;
    const ir_launch *launch;
    ir_outcome outcome; /* its position is that of the running instance */
    uint64_t turns;
    uint32_t call_depth;
    bool is_sample;
    ir_streams *streams; /* of a pipeline */
    uint64_t *terms;     /* of that instance, by fold */
    /* Each running function's values, by id, and then its variables. It moves as it grows. */
    uint64_t *stack;
    size_t frame;
    size_t top;
    size_t capacity;
} machine;

typedef enum flow { FLOW_ON, FLOW_EXIT, FLOW_STOP } flow;

static flow run_region(machine *m, const ir_region *region);

static size_t reserve(machine *m, size_t count) {
    if (m->top + count > m->capacity) {
        m->capacity = 2 * (m->top + count);
        uint64_t *larger = ARENA_ARRAY(&m->memory, uint64_t, m->capacity);
        if (m->stack)
            memcpy(larger, m->stack, m->top * sizeof *larger);
        m->stack = larger;
    }
    m->top += count;
    return m->top - count;
}

static uint64_t value_of(const machine *m, const ir_node *node) {
    return ir_is_const(node) ? node->detail.bits : m->stack[m->frame + node->id];
}

static uint64_t operand(const machine *m, const ir_node *node, uint32_t index) {
    return value_of(m, node->operands[index]);
}

static int64_t integer_operand(const machine *m, const ir_node *node, uint32_t index) {
    return ir_int_of_bits(node->operands[index]->type.kind, operand(m, node, index));
}

static flow define(machine *m, const ir_node *node, uint64_t bits) {
    m->stack[m->frame + node->id] = bits;
    return FLOW_ON;
}

/* Reads all of `from` before it defines any of `to`, which belong to `frame`. */
static void pass(machine *m, size_t frame, ir_node *const *to, ir_node *const *from,
                 uint32_t count) {
    const size_t held = reserve(m, count);
    for (uint32_t i = 0; i < count; i++)
        m->stack[held + i] = value_of(m, from[i]);
    for (uint32_t i = 0; i < count; i++)
        m->stack[frame + to[i]->id] = m->stack[held + i];
    m->top = held;
}

static void give_results(machine *m, size_t frame, const ir_node *node, ir_node *const *values) {
    pass(m, frame, node->control->results, values, node->control->result_count);
}

static uint64_t watched(const machine *m, const ir_node *node, const uint64_t *operands,
                        uint64_t bits) {
    ir_watcher *watcher = m->launch->watcher;
    return watcher && watcher->value && m->call_depth == 0
               ? watcher->value(watcher, m->kernel, node, operands, bits)
               : bits;
}

static const ir_field *field_of(const machine *m, uint32_t param, uint32_t index) {
    return &m->kernel->params[param].element->fields[index];
}

static uint64_t read_input(const machine *m, const ir_detail *input) {
    if (input->kind == IR_INPUT_DOMAIN)
        return (uint64_t)m->launch->domain[input->index];
    const ir_array *array = &m->launch->arrays[input->param];
    if (input->kind == IR_INPUT_EXTENT)
        return (uint64_t)array->extent[input->index];
    return ir_load_field(field_of(m, input->param, input->index), array->data);
}

static uint64_t read_element(const machine *m, const ir_node *node) {
    __extension__ typedef __int128 wide;
    const ir_array *array = &m->launch->arrays[node->detail.param];
    if (ir_position_count(array->extent) == 0)
        return 0;
    int64_t at[IR_AXES] = {0};
    for (uint32_t axis = 0; axis < node->operand_count; axis++)
        at[axis] = integer_operand(m, node, axis);
    for (uint32_t axis = 0; node->operand_count == 0 && axis < IR_AXES; axis++)
        at[axis] = (int64_t)((wide)m->outcome.position[axis] * array->extent[axis] /
                             m->launch->domain[axis]);
    return ir_load_field(field_of(m, node->detail.param, node->detail.index),
                         ir_element_at(array, at));
}

static void write_element(const machine *m, const ir_node *node) {
    void *element = ir_element_at(&m->launch->arrays[node->detail.param], m->outcome.position);
    for (uint32_t i = 0; i < node->operand_count; i++)
        ir_store_field(field_of(m, node->detail.param, i), element, operand(m, node, i));
}

static size_t *count_of_pushes(const machine *m, uint32_t param) {
    return m->launch->arrays[param + 1].data;
}

static void push_element(const machine *m, const ir_node *node) {
    const ir_array *array = &m->launch->arrays[node->detail.param];
    int64_t rest = (int64_t)(*count_of_pushes(m, node->detail.param))++;
    if (rest >= ir_position_count(array->extent))
        return;
    int64_t at[IR_AXES];
    for (uint32_t axis = 0; axis < IR_AXES; rest /= array->extent[axis++])
        at[axis] = rest % array->extent[axis];
    for (uint32_t i = 1; i < node->operand_count; i++)
        ir_store_field(field_of(m, node->detail.param, i - 1), ir_element_at(array, at),
                       operand(m, node, i));
}

static char *scatter_element(const machine *m, const ir_node *put) {
    int64_t at[IR_AXES];
    for (uint32_t axis = 0; axis < IR_AXES; axis++)
        at[axis] = integer_operand(m, put, axis);
    return ir_element_at(&m->launch->arrays[put->detail.param], at);
}

static uint64_t watched_put(const machine *m, ir_op op, const ir_field *field, const char *element,
                            uint64_t bits) {
    ir_watcher *watcher = m->launch->watcher;
    return watcher && watcher->put
               ? watcher->put(watcher, op, field->kind, element + field->offset, bits)
               : bits;
}

static flow run_put(const machine *m, const ir_node *node) {
    const ir_element *element = m->kernel->params[node->detail.param].element;
    for (uint32_t i = 0; i < node->operand_count - IR_AXES; i++) {
        const ir_field *field = &element->fields[i % element->field_count];
        char *to = scatter_element(m, node) + (size_t)(i / element->field_count) * element->size;
        ir_store_field(field, to, watched_put(m, IR_PUT, field, to, operand(m, node, IR_AXES + i)));
    }
    return FLOW_ON;
}

static flow run_put_part(const machine *m, const ir_node *node) {
    const ir_field *field = field_of(m, node->detail.param, node->detail.index);
    char *element = scatter_element(m, node) + integer_operand(m, node, IR_AXES);
    const ir_op op = node->detail.kind;
    const uint64_t value = watched_put(m, op, field, element, operand(m, node, IR_AXES + 1));
    ir_store_field(
        field, element,
        op == IR_PUT ? value : ir_combine(op, field->kind, ir_load_field(field, element), value));
    return FLOW_ON;
}

static void print_value(text *out, const char *conversion, ir_kind kind, uint64_t bits) {
    if (ir_is_real(kind))
        text_format(out, conversion, ir_real_of_bits(kind, bits));
    else if (ir_kind_size(kind) == 8)
        text_format(out, conversion, (unsigned long long)bits);
    else
        text_format(out, conversion, (unsigned)bits);
}

static void print(const machine *m, const ir_node *node) {
    text *out = m->launch->printed;
    arena scratch = {0};
    uint32_t next = 0;
    for (const char *rest = node->detail.format; out && *rest;) {
        if (rest[0] != '%' || rest[1] == '%') {
            text_append(out, rest, 1);
            rest += rest[0] == '%' ? 2 : 1;
            continue;
        }
        const size_t length = strcspn(rest, "cdiouxXaAeEfFgG") + 1;
        print_value(out, arena_string(&scratch, rest, length), node->operands[next]->type.kind,
                    operand(m, node, next));
        next++;
        rest += length;
    }
    arena_release(&scratch);
}

static flow fail(machine *m, const ir_node *check, int64_t index, int64_t limit) {
    m->outcome.ending = IR_CHECK_FAILED;
    m->outcome.site = &m->kernel->sites[check->site];
    m->outcome.index = index;
    m->outcome.limit = limit;
    return FLOW_STOP;
}

static flow run_subscript(machine *m, const ir_node *node) {
    const int64_t index = integer_operand(m, node, 0);
    const int64_t limit = integer_operand(m, node, 1);
    if (index < 0 || index >= limit)
        return fail(m, node, index, limit);
    return define(m, node, (uint64_t)index);
}

/* The value of a LOCAL is its place on the stack, until its region ends. */
static flow run_local(machine *m, const ir_node *node) {
    const size_t first = reserve(m, node->detail.index);
    memset(m->stack + first, 0, node->detail.index * sizeof *m->stack);
    return define(m, node, first);
}

static uint64_t *variable(const machine *m, const ir_node *access) {
    return &m->stack[operand(m, access, 0) + operand(m, access, 1)];
}

static flow run_call(machine *m, const ir_node *node) {
    const ir_region *body = node->detail.callee->body;
    const size_t caller = m->frame;
    const size_t callee = reserve(m, node->detail.callee->node_count);
    pass(m, callee, body->arguments, node->operands, node->operand_count);
    m->frame = callee;
    m->call_depth++;
    const flow result = run_region(m, body);
    m->call_depth--;
    give_results(m, caller, node, body->yields);
    m->frame = caller;
    m->top = callee;
    for (uint32_t i = 0; i < node->control->result_count; i++) {
        const ir_node *given = node->control->results[i];
        define(m, given, watched(m, given, NULL, value_of(m, given)));
    }
    return result;
}

static flow run_if(machine *m, const ir_node *node) {
    const uint32_t side = operand(m, node, 0) ? 0 : 1;
    if (side >= node->control->region_count)
        return FLOW_ON;
    const flow result = run_region(m, node->control->regions[side]);
    give_results(m, m->frame, node, node->control->regions[side]->yields);
    return result;
}

static flow run_turn(machine *m, const ir_node *loop) {
    const ir_region *body = loop->control->regions[0];
    if (++m->turns == m->launch->turn_limit) {
        m->outcome.ending = IR_OUT_OF_TURNS;
        return FLOW_STOP;
    }
    const flow result = run_region(m, body);
    if (result == FLOW_ON)
        pass(m, m->frame, body->arguments + ir_first_carried(loop), body->yields,
             body->yield_count);
    return result;
}

/* Gives FLOW_ON if the counter ran to its end. */
static flow run_counted(machine *m, const ir_node *loop) {
    const ir_node *counter = loop->control->regions[0]->arguments[0];
    const int64_t stop = integer_operand(m, loop, 1);
    flow result = FLOW_ON;
    for (int64_t at = integer_operand(m, loop, 0); at < stop && result == FLOW_ON;) {
        define(m, counter, ir_bits_of_int(counter->type.kind, at));
        result = run_turn(m, loop);
        if (__builtin_add_overflow(at, loop->detail.index, &at))
            break;
    }
    return result;
}

static flow run_loop(machine *m, const ir_node *loop) {
    const ir_region *body = loop->control->regions[0];
    ir_node *const *carried = body->arguments + ir_first_carried(loop);
    pass(m, m->frame, carried, loop->operands + ir_first_initial(loop), body->yield_count);
    flow result = loop->op == IR_FOR ? run_counted(m, loop) : FLOW_ON;
    while (loop->op == IR_LOOP && result == FLOW_ON)
        result = run_turn(m, loop);
    if (result == FLOW_ON)
        give_results(m, m->frame, loop, carried);
    return result == FLOW_STOP ? FLOW_STOP : FLOW_ON;
}

static flow run_exit(machine *m, const ir_node *node) {
    if (!operand(m, node, 0))
        return FLOW_ON;
    give_results(m, m->frame, node->region->owner, node->operands + 1);
    return FLOW_EXIT;
}

static flow run_step(machine *m, const ir_node *node) {
    const size_t operands = reserve(m, node->operand_count);
    for (uint32_t i = 0; i < node->operand_count; i++)
        m->stack[operands + i] = operand(m, node, i);
    uint64_t answer = 0;
    m->outcome = ir_streams_step(m->streams, node, m->stack + operands, &answer);
    m->top = operands;
    return m->outcome.ending == IR_FINISHED ? define(m, node, answer) : FLOW_STOP;
}

static uint64_t compute(const machine *m, const ir_node *node) {
    uint64_t operands[3] = {0};
    switch (node->op) {
    case IR_GET:
        return *variable(m, node);
    case IR_INPUT:
        return read_input(m, &node->detail);
    case IR_POSITION:
        return (uint64_t)m->outcome.position[node->detail.index];
    case IR_FEATURE:
        return node->detail.index == IR_FEATURE_FMA || node->detail.index == IR_FEATURE_STRICT;
    case IR_PROVEN:
        return operand(m, node, 0);
    case IR_READ:
        return read_element(m, node);
    case IR_LOOKUP:
        return node->detail.table->bits[operand(m, node, 0)];
    default:
        for (uint32_t i = 0; i < node->operand_count; i++)
            operands[i] = operand(m, node, i);
        return watched(m, node, operands, ir_evaluate(node, operands));
    }
}

static flow run_node(machine *m, const ir_node *node) {
    switch (node->op) {
    case IR_SET:
        *variable(m, node) = operand(m, node, 2);
        return FLOW_ON;
    case IR_WRITE:
        write_element(m, node);
        return FLOW_ON;
    case IR_PUSH:
        push_element(m, node);
        return FLOW_ON;
    case IR_FOLD:
        m->terms[node->detail.index] = watched(m, node, NULL, operand(m, node, 0));
        return FLOW_ON;
    case IR_PUT:
        return run_put(m, node);
    case IR_PUT_PART:
        return run_put_part(m, node);
    case IR_PRINT:
        print(m, node);
        return FLOW_ON;
    case IR_ASSERT:
        return operand(m, node, 0) ? FLOW_ON : fail(m, node, 0, 0);
    case IR_SUBSCRIPT:
        return run_subscript(m, node);
    case IR_LOCAL:
        return run_local(m, node);
    case IR_CALL:
        return run_call(m, node);
    case IR_STEP:
    case IR_QUERY:
        return run_step(m, node);
    case IR_IF:
        return run_if(m, node);
    case IR_LOOP:
    case IR_FOR:
        return run_loop(m, node);
    case IR_EXIT:
        return run_exit(m, node);
    default:
        return define(m, node, compute(m, node));
    }
}

static flow visit_node(machine *m, const ir_node *node) {
    ir_watcher *watcher = m->launch->watcher;
    if (watcher && watcher->visit && !watcher->visit(watcher, node)) {
        m->outcome.ending = IR_OUT_OF_TURNS;
        return FLOW_STOP;
    }
    const bool is_held_back =
        m->is_sample && (node->op == IR_WRITE || node->op == IR_PUSH || ir_is_put(node));
    return is_held_back ? FLOW_ON : run_node(m, node);
}

static flow run_region(machine *m, const ir_region *region) {
    const size_t top = m->top;
    flow result = FLOW_ON;
    for (const ir_node *node = region->first; node && result == FLOW_ON; node = node->next)
        result = visit_node(m, node);
    m->top = top;
    return result;
}

/* ---- The launch ---- */

static bool run_combine(void *state, uint64_t *values) {
    machine *m = state;
    const ir_region *body = m->kernel->combine->body;
    for (uint32_t i = 0; i < body->argument_count; i++)
        define(m, body->arguments[i], values[i]);
    if (run_region(m, body) == FLOW_STOP)
        return false;
    for (uint32_t i = 0; i < body->yield_count; i++)
        values[i] = value_of(m, body->yields[i]);
    return true;
}

static void finish(machine *m, const uint64_t *terms) {
    const ir_kernel *kernel = m->kernel;
    m->outcome.position[0] = -1;
    reserve(m, kernel->combine ? kernel->combine->node_count : 0);
    if (!ir_write_results(kernel, m->launch, terms, run_combine, m) &&
        m->outcome.ending == IR_FINISHED)
        m->outcome.ending = IR_NO_SEED;
    for (uint32_t i = 0; i < kernel->param_count && m->outcome.ending == IR_FINISHED; i++)
        if (kernel->params[i].role == IR_ROLE_VOUT &&
            *count_of_pushes(m, i) > (size_t)ir_position_count(m->launch->arrays[i].extent))
            m->outcome.ending = IR_TOO_SHORT;
}

/* Irrational steps, another for each axis, spread the instances without a pattern. */
static ir_outcome run_sample(const ir_kernel *kernel, const ir_launch *launch) {
    static const double steps[IR_AXES] = {0.6180339887, 0.4142135624, 0.7320508076, 0.6457513111};
    machine m = {.kernel = kernel, .launch = launch, .is_sample = true};
    m.terms = ARENA_ARRAY(&m.memory, uint64_t, kernel->fold_count + 1);
    reserve(&m, kernel->body->node_count + 1);
    for (uint32_t i = 0; i < launch->sample && ir_position_count(launch->domain) > 0; i++) {
        for (uint32_t axis = 0; axis < IR_AXES; axis++)
            m.outcome.position[axis] =
                i == 0 ? launch->domain[axis] - 1
                       : (int64_t)(fmod((i - 1) * steps[axis], 1) * (double)launch->domain[axis]);
        if (run_region(&m, kernel->body->body) == FLOW_STOP)
            break;
    }
    arena_release(&m.memory);
    return m.outcome;
}

ir_outcome ir_interpret(const ir_kernel *kernel, const ir_launch *launch) {
    if (launch->sample && !kernel->pipeline)
        return run_sample(kernel, launch);
    machine m = {.kernel = kernel, .launch = launch};
    m.streams = kernel->pipeline ? ir_streams_start(kernel, launch, &m.memory) : NULL;
    const size_t count = kernel->pipeline ? 1 : (size_t)ir_position_count(launch->domain);
    uint64_t *terms = arena_alloc(&m.memory, count, kernel->fold_count * sizeof *terms);
    reserve(&m, kernel->body->node_count + 1);
    for (uint32_t i = 0; i < kernel->param_count; i++)
        if (kernel->params[i].role == IR_ROLE_VOUT)
            *count_of_pushes(&m, i) = 0;
    for (size_t i = 0; i < count; i++, ir_next_position(m.outcome.position, launch->domain)) {
        m.terms = terms + i * kernel->fold_count;
        if (run_region(&m, kernel->body->body) == FLOW_STOP)
            break;
    }
    if (m.outcome.ending == IR_FINISHED)
        finish(&m, terms);
    arena_release(&m.memory);
    return m.outcome;
}
