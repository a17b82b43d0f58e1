/* Tells what agreement on a suite's calls does not show. */
#include "data/number.h"
#include "ir/pipeline.h"
#include "trial/compare.h"
#include "trial/suite.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FEW_INSTANCES = 64, MOST_LINES = 8 };

static bool has_finished(const trial *call) {
    return call->found.outcome.ending == IR_FINISHED;
}

/* Whether the call made a number there that doing nothing, or going astray, would not give. */
static bool is_telling(const trial *call, uint32_t param) {
    const array *before = &call->inputs.items[param].contents;
    const array *after = &call->results.items[param].contents;
    const ir_element *element = after->element;
    for (size_t i = 0; i < shape_count(after->shape); i++) {
        for (const ir_field *f = element->fields; f < element->fields + element->field_count; f++) {
            const number value = number_load(f, array_at(after, i));
            if (isfinite(value) && value != number_load(f, array_at(before, i)))
                return true;
        }
    }
    return false;
}

static bool is_ever_telling(const suite *self, uint32_t param) {
    for (uint32_t i = 0; i < self->count; i++)
        if (has_finished(&self->calls[i]) && is_telling(&self->calls[i], param))
            return true;
    return false;
}

/* An empty call succeeds with any arguments. */
static size_t most_instances(const suite *self) {
    size_t most = 0;
    for (const trial *call = self->calls; call < self->calls + self->count; call++)
        if (has_finished(call) && shape_count(call->inputs.domain) > most)
            most = shape_count(call->inputs.domain);
    return most;
}

static const trial *first_failing(const suite *self) {
    for (const trial *call = self->calls; call < self->calls + self->count; call++)
        if (!has_finished(call))
            return call;
    return NULL;
}

static void print_failure(text *out, const trial *call) {
    compare_print_outcome(out, &call->found.outcome);
    text_format(out, ", with %s", call->line);
}

const char *suite_why_void(const suite *self, arena *memory) {
    for (uint32_t i = 0; i < self->s->loaded.count; i++)
        if (argument_is_output(&self->s->kernel->params[i]) && is_ever_telling(self, i))
            return NULL;
    text why = {.owner = memory};
    if (first_failing(self) && most_instances(self) <= 1)
        print_failure(&why, first_failing(self));
    else
        text_put(&why, self->is_cut_short ? "the interpreter takes too long"
                                          : "every result is 0, not finite, or unchanged");
    return text_string(&why);
}

/* ---- Code that never ran ---- */

typedef struct gaps {
    const addresses *reached;
    addresses seen; /* kernels and places */
    arena *memory;
    const ir_place **places;
    uint32_t count;
} gaps;

static void note_gap(gaps *g, const ir_region *region) {
    const ir_place *place = region->first->place ? region->first->place : region->owner->place;
    if (place && addresses_add(&g->seen, place))
        ARENA_PUSH(g->memory, g->places, g->count, place);
}

static int by_line(const void *left, const void *right) {
    const ir_place *a = *(const ir_place *const *)left;
    const ir_place *b = *(const ir_place *const *)right;
    const int order = strcmp(a->file, b->file);
    return order ? order : (a->line > b->line) - (a->line < b->line);
}

static void find_gaps(gaps *g, const ir_region *region) {
    if (region->first && !addresses_have(g->reached, region)) {
        if (region->owner)
            note_gap(g, region);
        return;
    }
    IR_EACH (node, region) {
        const ir_kernel *called = node->op == IR_STEP ? node->detail.step->kernel : NULL;
        if (called && addresses_add(&g->seen, called))
            find_gaps(g, called->body->body);
        for (uint32_t i = 0; node->control && i < node->control->region_count; i++)
            find_gaps(g, node->control->regions[i]);
    }
}

static void print_gaps(const suite *self, const char *indent, text *out) {
    const ir_kernel *kernel = self->s->kernel;
    gaps g = {.reached = &self->reached, .memory = out->owner};
    find_gaps(&g, kernel->body->body);
    addresses_release(&g.seen);
    if (g.count == 0)
        return;
    qsort(g.places, g.count, sizeof(const ir_place *), by_line);
    text_format(out, "%sno call reached some code on line%s", indent, g.count > 1 ? "s" : "");
    for (uint32_t i = 0; i < g.count && i < MOST_LINES; i++) {
        text_format(out, "%s %u", i ? "," : "", g.places[i]->line);
        if (strcmp(g.places[i]->file, kernel->place->file) != 0)
            text_format(out, " of %s", g.places[i]->file);
    }
    text_put(out, g.count > MOST_LINES ? " ...\n" : "\n");
}

void suite_print_doubts(const suite *self, const char *indent, text *out) {
    const subject *s = self->s;
    for (uint32_t i = 0; i < s->loaded.count; i++)
        if (argument_is_output(&s->kernel->params[i]) && !is_ever_telling(self, i))
            text_format(out, "%s'%s' was always 0, not finite, or unchanged\n", indent,
                        s->kernel->params[i].name);
    print_gaps(self, indent, out);
    if (subject_is_scalable(s) && most_instances(self) < FEW_INSTANCES) {
        text_format(out, "%sno call that succeeded had over %zu instances: ", indent,
                    most_instances(self));
        if (first_failing(self))
            print_failure(out, first_failing(self));
        text_put(out, first_failing(self) ? "\n" : "the interpreter takes too long\n");
    }
    if (s->uses.prints)
        text_format(out, "%swhat it prints is not compared\n", indent);
}
