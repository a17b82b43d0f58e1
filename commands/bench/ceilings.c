/* The ceilings are kernels too, so one way serves every target. Memory is measured over as many
 * bytes as the kernel at hand touches, since the caches may hold those. */
#include "bench/ceilings.h"

#include "data/message.h"
#include "trial/timer.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

extern const unsigned char bench_ceilings_source[];

enum {
    OPERATIONS_PER_STEP = 12,
    STEPS = 1024,
    FEWEST_INSTANCES = 1 << 10,
    MOST_INSTANCES = 1 << 22,
    FEWEST_BYTES = 1 << 8,
    MOST_BYTES = 1 << 30
};

#define LONG_ENOUGH 1e-3 /* seconds, for the cost of a launch not to count */
#define STILL_RISING 1.1
#define IN_PLACE 1.1

bool gauge_open(gauge *self, double seconds) {
    *self = (gauge){.messages.owner = &self->memory, .seconds = seconds};
    const front_options options = {.path = "ceilings.sk",
                                   .source = (const char *)bench_ceilings_source};
    return front_compile(&options, &self->messages, &self->front) ||
           MESSAGE_ERROR(NULL, "%s", text_string(&self->messages));
}

void gauge_close(gauge *self) {
    front_release(&self->front);
    arena_release(&self->memory);
}

static const ir_kernel *kernel_named(const gauge *self, const char *name) {
    const ir_kernel *kernel = self->front.module.kernels;
    while (strcmp(kernel->name, name) != 0)
        kernel++;
    return kernel;
}

/* The least time of a call on so many instances; infinite if it fails. */
static double time_call(gauge *self, const ir_kernel *kernel, const sk_kernel *code, size_t count) {
    request asked = {.owner = &self->memory, .shape = sk_shape1(count)};
    for (const ir_param *p = kernel->params; p < kernel->params + kernel->param_count; p++) {
        const char *contents = p->role != IR_ROLE_VALUE ? "zeros"
                               : ir_is_real(p->element->fields[0].kind)
                                   ? "0.5"
                                   : arena_format(&self->memory, "%d", STEPS);
        if (argument_is_input(p))
            ARENA_PUSH(asked.owner, asked.bindings, asked.binding_count,
                       ((setting){p->name, contents}));
    }
    arguments inputs;
    timer clock = {0};
    samples times = {{INFINITY}, 1};
    if (arguments_bind(&asked, kernel, &inputs) == EXIT_SUCCESS &&
        timer_open(&clock, &inputs, code) == SK_OK) {
        clock.restores = false;
        timer_repeat(&clock, code, self->seconds, &times);
    }
    timer_close(&clock);
    arguments_release(&inputs);
    return samples_quantile(&times, 0);
}

static build build_gauge(gauge *self, const ir_kernel *kernel, target_id id) {
    return build_kernel(&self->memory, &self->front.module, kernel,
                        (generate_options){.prefix = ""}, id);
}

double gauge_operations(gauge *self, target_id id, bool of_doubles) {
    ceilings *known = &self->known[id];
    double *rate = of_doubles ? &known->double_operations : &known->float_operations;
    if (*rate > 0)
        return *rate;
    const ir_kernel *kernel =
        kernel_named(self, of_doubles ? "multiply_add_doubles" : "multiply_add_floats");
    const build made = build_gauge(self, kernel, id);
    for (size_t count = FEWEST_INSTANCES; made.code && count <= MOST_INSTANCES; count *= 4) {
        const double operations = (double)count * STEPS * OPERATIONS_PER_STEP;
        const double before = *rate;
        *rate = fmax(*rate, operations / time_call(self, kernel, made.entry, count));
        if (operations > LONG_ENOUGH * *rate && *rate < STILL_RISING * before)
            break;
    }
    program_free(made.code);
    return *rate;
}

/* An update in place moves twice the bytes for little more time, so it only counts for its like. */
static double measure_bandwidth(gauge *self, target_id id, bandwidth wanted) {
    static const struct {
        const char *name;
        size_t streams;
        int passes; /* over each byte */
    } movers[] = {{"read_all", 1, 1},
                  {"write_all", 1, 1},
                  {"copy_all", 2, 1},
                  {"join_all", 3, 1},
                  {"update_all", 1, 2}};
    double rate = 0;
    for (size_t i = 0; i < COUNT_OF(movers) && movers[i].passes <= 1 + wanted.in_place; i++) {
        const ir_kernel *kernel = kernel_named(self, movers[i].name);
        const size_t each = movers[i].streams * sizeof(uint32_t);
        const size_t count = wanted.footprint / each & ~(size_t)(IR_MOST_LANES - 1);
        const build made = build_gauge(self, kernel, id);
        if (made.code)
            rate = fmax(rate, (double)(count * each) * movers[i].passes /
                                  time_call(self, kernel, made.entry, count));
        program_free(made.code);
    }
    return rate;
}

double gauge_bytes(gauge *self, target_id id, const workload *work) {
    ceilings *known = &self->known[id];
    bandwidth wanted = {(size_t)fmin(MOST_BYTES, fmax(FEWEST_BYTES, work->footprint)),
                        work->bytes > IN_PLACE * work->footprint, 0};
    for (uint32_t i = 0; i < known->bandwidth_count; i++)
        if (known->bandwidths[i].footprint == wanted.footprint &&
            known->bandwidths[i].in_place == wanted.in_place)
            return known->bandwidths[i].bytes;
    wanted.bytes = measure_bandwidth(self, id, wanted);
    ARENA_PUSH(&self->memory, known->bandwidths, known->bandwidth_count, wanted);
    return wanted.bytes;
}
