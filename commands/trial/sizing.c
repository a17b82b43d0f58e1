/* Takes four times the instances again and again, until the next call would be too much work or too
 * much memory. Work is counted, and not timed, so that each run gets the same call. */
#include "trial/sizing.h"

#include "data/message.h"
#include "trial/build.h"
#include "trial/compare.h"

#include <math.h>
#include <stdlib.h>

enum {
    FIRST_BITS = 6,
    LAST_BITS = 28,
    LONGEST_INNER = 4096,
    STEPS_OF_KERNEL = 64,
    STEPS_OF_PIPELINE = 8,
    RADIUS = 3,
    GPU_SCALE = 8
};

#define MOST_NODES 2e10
#define MOST_BYTES 0x1.2p27
#define MOST_PIPELINE_BYTES 0x1.2p24 /* since counting goes through each element of each call */
#define BUDGET 4e8

double sizing_scale(target_id id) {
    return targets[id].device && build_describe(TARGET_CUDA).available ? GPU_SCALE : 1;
}

static void set_size(recipe *r, const subject *s, uint32_t bits) {
    const uint32_t rank = s->uses.least_rank;
    for (uint32_t axis = 0; axis < IR_AXES; axis++)
        r->domain[axis] = axis < rank ? INT64_C(1) << (bits + rank - 1 - axis) / rank : 1;
    const int64_t width = s->domain[0] == EXTENT_FREE ? r->domain[0] : s->domain[0];
    r->inner = width < LONGEST_INNER ? width : LONGEST_INNER;
}

static double bytes_held(const trial *self) {
    double bytes = 1;
    for (uint32_t i = 0; i < self->inputs.count; i++)
        if (self->inputs.items[i].contents.data)
            bytes += (double)array_bytes(&self->inputs.items[i].contents);
    return bytes;
}

static int refuse_failure(const trial *self, const subject *s) {
    text why = {.owner = s->asked->owner};
    compare_print_outcome(&why, &self->found.outcome);
    message_print("error", s->asked->front.path, "'%s' fails: %s", s->kernel->name,
                  text_string(&why));
    message_print("note", NULL, "the arguments were %s; give ones that suit it", self->line);
    return EXIT_FAILURE;
}

int sizing_make(trial *self, const subject *s, const program *code, double scale) {
    const probe_options how = {.code = code, .budget = BUDGET};
    const double most_bytes = scale * (s->kernel->pipeline ? MOST_PIPELINE_BYTES : MOST_BYTES);
    recipe r = {.count = s->kernel->pipeline ? STEPS_OF_PIPELINE : STEPS_OF_KERNEL,
                .radius = RADIUS,
                .extra = arena_alloc(s->asked->owner, s->kernel->param_count, sizeof *r.extra)};
    double last_nodes = INFINITY;
    double last_bytes = INFINITY;
    for (uint32_t bits = FIRST_BITS;; bits += 2) {
        set_size(&r, s, bits);
        const int status = trial_make(self, s, &r, &how);
        const ir_ending ending = self->found.outcome.ending;
        if (status != EXIT_SUCCESS || ending == IR_OUT_OF_TURNS)
            return status;
        if (ending != IR_FINISHED)
            return refuse_failure(self, s);
        const double nodes = self->found.work.nodes + 1;
        const double bytes = bytes_held(self);
        if (!subject_is_scalable(s) || bits == LAST_BITS ||
            nodes * fmax(4, nodes / last_nodes) > MOST_NODES * scale * fmax(1, scale) ||
            bytes * fmax(4, bytes / last_bytes) > most_bytes)
            return EXIT_SUCCESS;
        last_nodes = nodes;
        last_bytes = bytes;
        r.fallback = self->fallback;
        trial_release(self);
    }
}
