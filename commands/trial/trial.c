/* Makes arguments, sees where they fail, and lengthens the array that was too short. Where that
 * does not help, it tries plainer data and then more regular shapes. */
#include "trial/trial.h"

#include "data/message.h"
#include "ir/streams.h"
#include "trial/compare.h"
#include "trial/execute.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_REPAIRS = 48,
    EXACT_REPAIRS = 16,     /* after so many, an array grows by more than the index asks */
    LONGEST_LEAP = 1 << 16, /* past its own length, that an array grows by */
    NODES_PER_SCALAR = 8,
    COPIES = 3 /* of the arguments, that a command holds at once */
};

typedef enum fallback {
    FALLBACK_NONE,
    FALLBACK_POSITIVE,
    FALLBACK_SQUARE,
    FALLBACK_POWER_OF_TWO,
    FALLBACK_PLAIN,
    FALLBACK_COUNT
} fallback;

void trial_release(trial *self) {
    arguments_release(&self->inputs);
    arguments_release(&self->results);
    arena_release(&self->memory);
    *self = (trial){0};
}

/* ---- One attempt ---- */

static bool fits_memory(const subject *s, const sk_shape *shapes) {
    double bytes = 0;
    for (uint32_t i = 0; i < s->loaded.count; i++)
        if (shapes[i].rank)
            bytes += (double)shape_count(shapes[i]) * s->kernel->params[i].element->size;
    const double room = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE) / COPIES;
    return bytes <= room ||
           MESSAGE_ERROR(NULL,
                         "the arguments of '%s' would take %.3g GB, and this machine has room for "
                         "%.3g; give smaller shapes",
                         s->kernel->name, bytes / 1e9, room / 1e9);
}

/* What was loaded is lent, and zeros hold its place until then. */
static int bind(trial *self, const subject *s, const recipe *r, const sk_shape *shapes) {
    arena *memory = &self->memory;
    if (!fits_memory(s, shapes))
        return EXIT_FAILURE;
    request made = {.owner = memory, .seed = s->asked->seed};
    text line = {.owner = memory};
    for (uint32_t i = 0; i < s->loaded.count; i++) {
        const char *name = s->kernel->params[i].name;
        const char *contents = recipe_setting(memory, s, r, shapes, i);
        if (s->kernel->params[i].role == IR_ROLE_DOMAIN) {
            made.shape = extent_as_shape(r->domain, extent_rank(r->domain));
            text_format(&line, " -shape=%s", shape_text(memory, made.shape));
        }
        if (!contents)
            continue;
        text_format(&line, " %s=%s", name, contents);
        if (s->wishes[i].is_loaded)
            contents = !shapes[i].rank
                           ? "0"
                           : arena_format(memory, "zeros@%s", shape_text(memory, shapes[i]));
        ARENA_PUSH(memory, made.bindings, made.binding_count, ((setting){name, contents}));
    }
    self->line = text_string(&line) + (line.length > 0);
    return arguments_bind(&made, s->kernel, &self->inputs);
}

static void lend_loaded(trial *self, const subject *s) {
    for (uint32_t i = 0; i < s->loaded.count; i++) {
        if (!s->wishes[i].is_loaded)
            continue;
        array_release(&self->inputs.items[i].contents);
        self->inputs.items[i].contents = s->loaded.items[i].contents;
        self->inputs.items[i].contents.mapping = NULL;
    }
}

/* The interpreter leaves it to its caller to check shapes, and a user's may be wrong. */
static bool shapes_agree(const subject *s, const arguments *inputs) {
    const ir_kernel *kernel = s->kernel;
    const bool resizes = s->asked->compiled->module.brook;
    arena scratch = {0};
    const ir_launch launch = execute_layout(&scratch, inputs, inputs);
    uint32_t i = 0;
    while (i < inputs->count &&
           (kernel->pipeline || (resizes && kernel->params[i].role == IR_ROLE_IN) ||
            !argument_is_stream(&kernel->params[i]) ||
            ir_suits_domain(&kernel->params[i], launch.arrays[i].extent, launch.domain)))
        i++;
    if (i < inputs->count)
        message_print("error", NULL, "the shape %s of '%s' does not suit '%s' on a domain of %s",
                      shape_text(&scratch, inputs->items[i].contents.shape), kernel->params[i].name,
                      kernel->name, shape_text(&scratch, inputs->domain));
    arena_release(&scratch);
    return i == inputs->count;
}

/* In the interpreter's nodes. */
static double cost_of_making(const subject *s, const sk_shape *shapes) {
    double scalars = 0;
    for (uint32_t i = 0; i < s->loaded.count; i++)
        if (shapes[i].rank && !s->wishes[i].shape.rank)
            scalars += (double)shape_count(shapes[i]) * s->kernel->params[i].element->field_count;
    return NODES_PER_SCALAR * scalars;
}

static int attempt(trial *self, const subject *s, const recipe *r, const probe_options *how) {
    trial_release(self);
    const sk_shape *shapes = recipe_shapes(&self->memory, s, r);
    const double cost = cost_of_making(s, shapes);
    if (!how->code && cost > how->budget) {
        self->found.outcome.ending = IR_OUT_OF_TURNS;
        return EXIT_SUCCESS;
    }
    const int status = bind(self, s, r, shapes);
    if (status != EXIT_SUCCESS)
        return status;
    lend_loaded(self, s);
    if (!shapes_agree(s, &self->inputs))
        return EXIT_USAGE;
    const bool writes = !how->code || s->kernel->pipeline;
    if (writes && !execute_prepare(&self->results, &self->inputs))
        return EXIT_FAILURE;
    self->found = probe_run(how, &self->inputs, writes ? &self->results : &self->inputs);
    self->found.spent += cost;
    return EXIT_SUCCESS;
}

/* ---- Repairs. Each tells whether it changed the recipe. ---- */

static bool make_room_for_pushes(const trial *self, const subject *s, recipe *r) {
    bool grew = false;
    for (uint32_t i = 0; i + 1 < self->results.count; i++) {
        const argument *item = &self->results.items[i];
        if (item->param->role != IR_ROLE_VOUT || s->wishes[i].shape.rank)
            continue;
        const size_t needed = *(const size_t *)item[1].contents.data;
        const size_t room = shape_count(item->contents.shape);
        r->extra[i][0] += needed > room ? (int64_t)(needed - room) : 0;
        grew |= needed > room;
    }
    return grew;
}

/* Where the user's array is too short, the domain that was guessed from it is too long. */
static bool repair_subscript(const trial *self, const subject *s, recipe *r, uint32_t repairs) {
    const dimension *blamed = &self->found.blamed;
    const ir_outcome *outcome = &self->found.outcome;
    if (!blamed->is_known || blamed->length || outcome->index < 0 ||
        outcome->index > (outcome->limit + 1) * (ir_position_count(r->domain) + LONGEST_LEAP) ||
        outcome->index > 64 * (ir_position_count(r->domain) + LONGEST_LEAP))
        return false;
    const int64_t lack = outcome->index + 1 - outcome->limit;
    const span *follows = &s->uses.params[blamed->param].spans[blamed->axis];
    if (!s->wishes[blamed->param].shape.rank && !subject_streams(s, blamed->param)) {
        const bool is_erratic = follows->kind == SPAN_DATA || follows->kind == SPAN_TABLE;
        r->extra[blamed->param][blamed->axis] +=
            lack + (is_erratic && repairs > 0 ? outcome->index / 2
                    : repairs < EXACT_REPAIRS ? 0
                                              : INT64_C(1) << (repairs - EXACT_REPAIRS) / 3);
        return true;
    }
    if (s->domain_is_firm || !s->wishes[blamed->param].shape.rank ||
        follows->kind != SPAN_POSITION || r->domain[follows->axis] <= lack)
        return false;
    r->domain[follows->axis] -= lack;
    return true;
}

static bool repair(const trial *self, const subject *s, recipe *r, uint32_t repairs) {
    const ir_ending ending = self->found.outcome.ending;
    return repairs < MOST_REPAIRS &&
           (ending == IR_TOO_SHORT ? make_room_for_pushes(self, s, r)
                                   : repair_subscript(self, s, r, repairs));
}

/* ---- Fallbacks ---- */

static void make_square(const subject *s, recipe *r, bool is_power_of_two) {
    const uint32_t rank =
        extent_rank(r->domain) > s->uses.least_rank ? extent_rank(r->domain) : s->uses.least_rank;
    const double side = round(pow((double)ir_position_count(r->domain), 1.0 / rank));
    for (uint32_t axis = 0; axis < rank; axis++)
        r->domain[axis] = (int64_t)(is_power_of_two ? exp2(floor(log2(fmax(side, 2)))) : side);
    r->is_square = true;
    r->broadcasts = false;
}

static recipe adapt(const subject *s, const recipe *wanted, fallback level, arena *memory) {
    recipe r = *wanted;
    r.data = level == FALLBACK_PLAIN ? FLAVOUR_PLAIN : level ? FLAVOUR_POSITIVE : r.data;
    if (level >= FALLBACK_SQUARE)
        make_square(s, &r, level >= FALLBACK_POWER_OF_TWO);
    for (uint32_t axis = 0; axis < IR_AXES; axis++)
        r.domain[axis] = s->domain[axis] == EXTENT_FREE ? r.domain[axis] : s->domain[axis];
    r.inner = s->inner == EXTENT_FREE ? r.inner : s->inner;
    r.extra = arena_alloc(memory, s->kernel->param_count, sizeof *r.extra);
    if (wanted->extra)
        memcpy(r.extra, wanted->extra, s->kernel->param_count * sizeof *r.extra);
    return r;
}

static bool is_settled(const trial *self) {
    return self->found.outcome.ending == IR_FINISHED ||
           self->found.outcome.ending == IR_OUT_OF_TURNS;
}

int trial_make(trial *self, const subject *s, const recipe *wanted, const probe_options *how) {
    *self = (trial){0};
    arena scratch = {0};
    int status = EXIT_SUCCESS;
    double spent = 0;
    for (fallback level = wanted->fallback; level <= FALLBACK_COUNT && status == EXIT_SUCCESS;
         level++) {
        if (level == FALLBACK_POSITIVE && wanted->data == FLAVOUR_POSITIVE)
            continue;
        /* At the end, the failure to show is that of the recipe itself. */
        recipe r = adapt(s, wanted, level % FALLBACK_COUNT, &scratch);
        uint32_t repairs = level == FALLBACK_COUNT ? MOST_REPAIRS : 0;
        do {
            status = attempt(self, s, &r, how);
            spent += self->found.spent;
        } while (status == EXIT_SUCCESS && spent < 2 * how->budget &&
                 repair(self, s, &r, repairs++));
        if (status != EXIT_SUCCESS || !is_settled(self))
            continue;
        self->fallback = level % FALLBACK_COUNT;
        if (wanted->extra)
            memcpy(wanted->extra, r.extra, s->kernel->param_count * sizeof *r.extra);
        break;
    }
    arena_release(&scratch);
    return status;
}
