/* Counts the operations that the source asks for, and the bytes that no schedule can avoid. */
#include "trial/probe.h"

#include "ir/pipeline.h"
#include "trial/execute.h"

#include <math.h>

enum {
    FIRST_SAMPLE = 2,
    LARGEST_SAMPLE = 1024,
    SAMPLE_NODES = 1 << 22,
    NODES_PER_COPY = 4 /* what each element of a pipeline's call costs in the interpreter */
};

typedef struct prober {
    ir_watcher watcher;
    const probe_options *options;
    const ir_kernel *top;
    const ir_kernel *running;
    const ir_node *step;      /* the latest */
    const ir_node *subscript; /* likewise */
    double weight;            /* the instances that the one at hand stands for */
    double spent;
    double *bytes_read; /* by parameter of `top`, through subscripts */
    double *bytes_written;
    workload work;
} prober;

static double operations_of(const ir_node *node) {
    switch (node->op) {
    case IR_FMA:
        return 2;
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_DIV:
    case IR_SQRT:
    case IR_MIN:
    case IR_MAX:
        return 1;
    case IR_PUT_PART:
        return node->detail.kind != IR_PUT;
    default:
        return node->op == IR_FOLD;
    }
}

static void count_operations(prober *p, const ir_node *node) {
    const double count = operations_of(node) * p->weight;
    const uint8_t kind = count > 0 ? node->operands[node->operand_count - 1]->type.kind : IR_VOID;
    p->work.float_operations += kind == IR_F32 ? count : 0;
    p->work.double_operations += kind == IR_F64 ? count : 0;
}

static void count_bytes(prober *p, const ir_node *node) {
    const bool gathers = node->op == IR_READ && node->operand_count > 0;
    if (p->top->pipeline || !(gathers || ir_is_put(node) || node->op == IR_PUSH))
        return;
    const ir_param *param = &p->top->params[node->detail.param];
    const uint32_t index = param->hidden ? param->origin : node->detail.param;
    const bool is_part = gathers || node->op == IR_PUT_PART;
    const double bytes =
        p->weight * (is_part ? ir_kind_size(param->element->fields[node->detail.index].kind)
                             : param->element->size);
    if (gathers || (node->op == IR_PUT_PART && node->detail.kind != IR_PUT))
        p->bytes_read[index] += bytes;
    if (!gathers)
        p->bytes_written[index] += bytes;
}

static bool visit(ir_watcher *self, const ir_node *node) {
    prober *p = (prober *)self;
    if (node == node->region->first && p->options->reached)
        addresses_add(p->options->reached, node->region);
    p->step = node->op == IR_STEP ? node : p->step;
    p->subscript = node->op == IR_SUBSCRIPT ? node : p->subscript;
    p->work.nodes += p->weight;
    count_operations(p, node);
    count_bytes(p, node);
    return ++p->spent < p->options->budget;
}

/* A first small sample tells how large a one there is time for. */
static ir_outcome run_sample(prober *p, const ir_kernel *kernel, ir_launch launch) {
    const double instances = (double)ir_position_count(launch.domain);
    const double before = p->spent;
    p->weight = 0;
    launch.sample = FIRST_SAMPLE;
    ir_outcome outcome = ir_interpret(kernel, &launch);
    const double each = (p->spent - before) / FIRST_SAMPLE + 1;
    const double nodes = p->top->pipeline ? SAMPLE_NODES / 16 : SAMPLE_NODES;
    launch.sample = (uint32_t)fmax(2 * FIRST_SAMPLE, fmin(LARGEST_SAMPLE, nodes / each));
    p->weight = instances / launch.sample;
    outcome = outcome.ending == IR_FINISHED ? ir_interpret(kernel, &launch) : outcome;
    p->weight = 1;
    return outcome;
}

/* A failure that the sample missed is left for the timed call to report. */
static ir_outcome run_call(ir_watcher *self, const ir_kernel *kernel, const ir_launch *launch) {
    prober *p = (prober *)self;
    p->running = kernel;
    for (uint32_t i = 0; i < kernel->param_count; i++)
        p->spent += (double)ir_position_count(launch->arrays[i].extent) *
                    (p->options->code ? 1 : NODES_PER_COPY);
    ir_outcome outcome =
        p->options->code ? run_sample(p, kernel, *launch) : ir_interpret(kernel, launch);
    if (outcome.ending != IR_FINISHED)
        return outcome;
    if (p->options->code &&
        execute_launch(program_kernel(p->options->code, kernel->name), kernel, launch) != SK_OK)
        outcome.ending = IR_OUT_OF_TURNS;
    p->running = p->top;
    return outcome;
}

static dimension find_blame(const prober *p, const ir_outcome *outcome) {
    if (outcome->ending != IR_CHECK_FAILED || outcome->site->kind != IR_SITE_SUBSCRIPT)
        return (dimension){0};
    dimension blamed = uses_dimension(p->running, p->subscript);
    if (p->running == p->top || !blamed.is_known || blamed.length)
        return blamed;
    const int param = uses_passed_param(p->top, p->step->detail.step, blamed.param);
    return param < 0 ? (dimension){0} : (dimension){(uint32_t)param, blamed.axis, 0, true};
}

static void add_up_bytes(prober *p, const arguments *inputs) {
    for (uint32_t i = 0; i < inputs->count; i++) {
        const ir_param *param = inputs->items[i].param;
        if (!argument_is_stream(param))
            continue;
        const double size = (double)array_bytes(&inputs->items[i].contents);
        const bool is_counted = !p->top->pipeline && (param->rank || param->role == IR_ROLE_VOUT);
        const double read =
            is_counted ? fmin(size, p->bytes_read[i]) : size * argument_is_input(param);
        const double written =
            is_counted ? fmin(size, p->bytes_written[i]) : size * argument_is_output(param);
        p->work.bytes += read + written;
        p->work.footprint += fmax(read, written);
    }
}

static ir_outcome run_top(prober *p, const arguments *inputs, const arguments *results) {
    arena scratch = {0};
    ir_launch launch = execute_layout(&scratch, inputs, results);
    launch.watcher = &p->watcher;
    const ir_outcome outcome = p->options->code && !p->top->pipeline
                                   ? run_sample(p, p->top, launch)
                                   : ir_interpret(p->top, &launch);
    arena_release(&scratch);
    return outcome;
}

probe_result probe_run(const probe_options *options, const arguments *inputs,
                       const arguments *results) {
    arena scratch = {0};
    prober p = {.watcher = {.visit = visit, .call = run_call},
                .options = options,
                .top = inputs->kernel,
                .running = inputs->kernel,
                .weight = 1,
                .bytes_read = ARENA_ARRAY(&scratch, double, inputs->count),
                .bytes_written = ARENA_ARRAY(&scratch, double, inputs->count)};
    probe_result found = {.outcome = run_top(&p, inputs, results)};
    found.blamed = find_blame(&p, &found.outcome);
    add_up_bytes(&p, inputs);
    found.work = p.work;
    found.spent = p.spent;
    arena_release(&scratch);
    return found;
}
