/* What is printed for scatter arrays: their statements, and their tables for the runtime. */
#include "emit/descriptor.h"
#include "emit/operation.h"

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
    operation_put_name(p->out, p->machine, node);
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

static uint32_t old_values_of(const ir_kernel *kernel, uint32_t param) {
    for (uint32_t i = ir_argument_count(kernel); i < kernel->param_count; i++)
        if (kernel->params[i].origin == param)
            return i;
    return 0;
}

/* Sets the scalars of an element, if more than one queue leads to the array. */
static void put_scalars(record *row, const plan *shared, uint32_t param) {
    const ir_param *array = &shared->kernel->params[param];
    uint32_t queues = 0;
    for (uint32_t i = 0; i < shared->scatters.queue_count; i++)
        queues += shared->scatters.queues[i].param == param;
    record_table table = RECORD_TABLE(row->c, sk_fold);
    for (uint32_t i = 0; queues > 1 && i < array->element->field_count; i++) {
        const ir_field *field = &array->element->fields[i];
        record scalar = RECORD(row->c, sk_fold, RECORD_ROW);
        record_number(&scalar, FIELD(sk_fold, param), param);
        record_number(&scalar, FIELD(sk_fold, offset), field->offset);
        record_set(&scalar, FIELD(sk_fold, type), descriptor_scalar(field->kind));
        record_set(&scalar, FIELD(sk_fold, op), descriptor_operator(array->update));
        record_add(&table, record_value(&scalar), NULL);
    }
    descriptor_list(row, shared->kernel, &table, FIELD(sk_scatter, scalars),
                    FIELD(sk_scatter, scalar_count));
}

static datum array_row(source_unit *c, const plan *shared, uint32_t param) {
    const scatter_array *array = &shared->scatters.arrays[param];
    record row = RECORD(c, sk_scatter, RECORD_NAMED_ROW);
    record_number(&row, FIELD(sk_scatter, param), param);
    record_number(&row, FIELD(sk_scatter, old_values), old_values_of(shared->kernel, param));
    record_number(&row, FIELD(sk_scatter, claims), array->claims);
    record_set(&row, FIELD(sk_scatter, stores),
               datum_truth(shared->kernel->params[param].update == IR_PUT));
    record_set(&row, FIELD(sk_scatter, in_order), datum_truth(array->in_order));
    record_set(&row, FIELD(sk_scatter, apart), datum_truth(array->apart));
    record_number(&row, FIELD(sk_scatter, grain), array->mixes_sizes ? 0 : array->grain);
    put_scalars(&row, shared, param);
    return record_value(&row);
}

static datum queue_row(source_unit *c, const scatter_queue *queue) {
    record row = RECORD(c, sk_update, RECORD_ROW);
    record_number(&row, FIELD(sk_update, param), queue->param);
    record_set(&row, FIELD(sk_update, type), descriptor_scalar(queue->kind));
    record_set(&row, FIELD(sk_update, op), descriptor_operator(queue->op));
    record_set(&row, FIELD(sk_update, counts), datum_truth(queue->counts));
    return record_value(&row);
}

void descriptor_scatters(const plan *shared, record *members) {
    source_unit *c = members->c;
    const ir_kernel *kernel = shared->kernel;
    record_table arrays = RECORD_TABLE(c, sk_scatter);
    for (uint32_t i = 0; i < kernel->param_count && !kernel->pipeline; i++)
        if (kernel->params[i].role == IR_ROLE_SCATTER)
            record_add(&arrays, array_row(c, shared, i), NULL);
    descriptor_list(members, kernel, &arrays, FIELD(sk_kernel, scatters),
                    FIELD(sk_kernel, scatter_count));

    record_table queues = RECORD_TABLE(c, sk_update);
    for (uint32_t i = 0; i < shared->scatters.queue_count; i++)
        record_add(&queues, queue_row(c, &shared->scatters.queues[i]), NULL);
    descriptor_list(members, kernel, &queues, FIELD(sk_kernel, updates),
                    FIELD(sk_kernel, update_count));
}
