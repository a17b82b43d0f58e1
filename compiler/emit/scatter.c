/* What is printed for scatter arrays: their statements, and their tables for the runtime. */
#include "emit/descriptor.h"
#include "emit/printer.h"

/* ---- Statements ---- */

typedef struct queue_search {
    uint32_t from;
    uint32_t least; /* of the queues from that one on */
} queue_search;

static void note_queue(const ir_node *node, void *state) {
    queue_search *search = state;
    if (node->op == IR_ENQUEUE && node->detail.index >= search->from &&
        node->detail.index < search->least)
        search->least = node->detail.index;
}

void print_tails(printer *p, const ir_function *code) {
    for (queue_search search = {0, UINT32_MAX};;
         search = (queue_search){search.least + 1, UINT32_MAX}) {
        ir_walk(code->body, note_queue, &search);
        if (search.least == UINT32_MAX)
            return;
        print_line(p, "SK_OPEN_TAIL(sk_tail_%u, frame->queues[%u]);", search.least, search.least);
    }
}

static void print_enqueue(printer *p, const ir_node *node) {
    const uint32_t lanes = node->operands[0]->type.lanes;
    const ir_node *last = node->operands[node->operand_count - 1];
    if (lanes > 1 && node->detail.param != IR_CONST) {
        text_format(p->out, "sk_update_run(%s, %sx%u, &sk_tail_%u, ",
                    ir_ops[node->detail.param].name, ir_kind_name(last->type.kind), lanes,
                    node->detail.index);
        return;
    }
    if (node->operand_count == (lanes > 1 ? 2U : 1U))
        text_put(p->out, "sk_count");
    else
        text_format(p->out, "sk_update_%s", ir_kind_name(last->type.kind));
    if (lanes > 1)
        text_format(p->out, node->operand_count == 2 ? "_x%u" : "x%u", lanes);
    text_format(p->out, "(&sk_tail_%u, ", node->detail.index);
}

static void print_head(printer *p, const ir_node *node) {
    const ir_type first = node->operands[0]->type;
    if (node->op == IR_ENQUEUE) {
        print_enqueue(p, node);
    } else if (node->op == IR_ATOMIC) {
        text_format(p->out, "sk_%s_%s_%s(", first.space == IR_SHARED ? "shared" : "atomic",
                    ir_ops[node->detail.kind].name, ir_kind_name(first.kind));
    } else if (node->op == IR_STORE_PACKED) {
        text_format(p->out, "sk_store_whole(%s, ", print_kind_name(first.kind));
    } else {
        const uint32_t lanes = node->operands[1]->type.lanes;
        text_format(p->out, "sk_store_lanes(m%ux%u, %u, ", lanes == p->machine->lanes ? 32 : 64,
                    lanes, lanes);
    }
}

void print_scatter_statement(printer *p, const ir_node *node) {
    const ir_kind kind = node->operands[0]->type.kind;
    text_format(p->out, "%*s", p->indent, "");
    print_head(p, node);
    for (uint32_t i = 0; i < node->operand_count; i++) {
        const bool narrows = node->op == IR_STORE_PACKED && node->operands[i]->type.kind != kind;
        text_put(p->out, i ? ", " : "");
        if (narrows)
            text_format(p->out, "(%s)(", print_kind_name(kind));
        print_value(p, node->operands[i]);
        text_put(p->out, narrows ? ")" : "");
    }
    text_put(p->out, ");\n");
}

/* ---- Tables ---- */

static const char *truth(bool value) {
    return value ? "true" : "false";
}

static uint32_t old_values_of(const ir_kernel *kernel, uint32_t param) {
    for (uint32_t i = ir_argument_count(kernel); i < kernel->param_count; i++)
        if (kernel->params[i].origin == param)
            return i;
    return 0;
}

static void put_arrays(const ir_kernel *kernel, const scatter_array *arrays, text *rows) {
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        const ir_param *param = &kernel->params[i];
        if (param->role == IR_ROLE_SCATTER)
            text_format(rows, "    {%u, %u, %u, %s, %s, %s},\n", i, old_values_of(kernel, i),
                        arrays[i].claims, truth(param->update == IR_PUT), truth(arrays[i].in_order),
                        truth(arrays[i].apart));
    }
}

static void put_queues(const scatter_plan *plan, text *rows) {
    for (uint32_t i = 0; i < plan->queue_count; i++) {
        const scatter_queue *queue = &plan->queues[i];
        text_format(rows, "    {%u, SK_%s, SK_FOLD_%s, %s},\n", queue->param,
                    descriptor_scalar(queue->kind), descriptor_operator(queue->op),
                    truth(queue->counts));
    }
}

static void put_table(source_unit *c, const ir_kernel *kernel, const char *what, const text *rows,
                      text *members) {
    if (rows->length == 0)
        return;
    const char *name = descriptor_name(c, kernel, arena_format(c->names.memory, "%ss", what));
    text_format(c->out, "\nstatic const sk_%s %s[] = {\n%s};\n", what, name, text_string(rows));
    text_format(members, "    .%ss = %s,\n    .%s_count = sizeof %s / sizeof(sk_%s),\n", what, name,
                what, name, what);
}

void descriptor_scatters(source_unit *c, const plan *shared, text *members) {
    text scatters = {.owner = c->names.memory};
    text updates = {.owner = c->names.memory};
    if (!shared->kernel->pipeline)
        put_arrays(shared->kernel, shared->scatters.arrays, &scatters);
    put_queues(&shared->scatters, &updates);
    put_table(c, shared->kernel, "scatter", &scatters, members);
    put_table(c, shared->kernel, "update", &updates, members);
}
