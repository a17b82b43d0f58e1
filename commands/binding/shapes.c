/* A stream with no shape of its own takes that of -shape, or else the one that the others agree
 * on. Where they do not agree, the user has to say. */
#include "binding/shapes.h"

#include "data/footprint.h"
#include "data/message.h"

enum { LEAST_VOUT_BYTES = 1 << 20 };

#define ROLE(role) (1U << (role))
#define WRITTEN_STREAMS (ROLE(IR_ROLE_OUT) | ROLE(IR_ROLE_INOUT))

typedef struct shaper {
    const arguments *bound;
    sk_shape *shapes;
    sk_shape chosen;
    bool disagree;
} shaper;

/* Extents of 1 give way to the other's. Of rank 0 if the two cannot be broadcast. */
static sk_shape broadcast(sk_shape left, sk_shape right) {
    sk_shape both = {.rank = left.rank > right.rank ? left.rank : right.rank};
    for (int axis = 0; axis < both.rank; axis++) {
        const size_t a = shape_extent(left, axis);
        const size_t b = shape_extent(right, axis);
        if (a != b && a != 1 && b != 1)
            return (sk_shape){0};
        both.extent[both.rank - 1 - axis] = a == 1 ? b : a;
    }
    return both;
}

/* Of the arguments with these roles that have one. Where they disagree, that of the first. */
static sk_shape common_shape(shaper *self, uint32_t roles) {
    sk_shape common = {0};
    for (uint32_t i = 0; i < self->bound->count; i++) {
        if (!(roles & ROLE(argument_role(self->bound->items[i].param))) || !self->shapes[i].rank)
            continue;
        const sk_shape both = broadcast(common, self->shapes[i]);
        self->disagree |= !both.rank;
        common = both.rank ? both : common;
    }
    return common;
}

/* A kernel whose streams disagree gets the runtime's message. */
static sk_shape shape_of_streams(shaper *self) {
    if (self->bound->kernel->pipeline) {
        const sk_shape common = common_shape(self, WRITTEN_STREAMS | ROLE(IR_ROLE_IN));
        return self->disagree ? (sk_shape){0} : common;
    }
    const sk_shape written = common_shape(self, WRITTEN_STREAMS);
    return written.rank ? written : common_shape(self, ROLE(IR_ROLE_IN));
}

static sk_shape default_shape(shaper *self, size_t matrix_rows) {
    if (self->chosen.rank)
        return self->chosen;
    const sk_shape streams = shape_of_streams(self);
    if (streams.rank || self->disagree)
        return streams;
    if (matrix_rows)
        return sk_shape1(matrix_rows);
    const sk_shape arrays = common_shape(self, ROLE(IR_ROLE_GATHER));
    const ir_kernel *kernel = self->bound->kernel;
    const sk_shape implied =
        arrays.rank && !kernel->pipeline ? footprint_domain(kernel, self->shapes) : (sk_shape){0};
    if (implied.rank || self->disagree)
        return implied;
    return arrays;
}

static bool ask_for_shape(const argument *item) {
    const char *name = item->param->name;
    const ir_role role = argument_role(item->param);
    if (role == IR_ROLE_DOMAIN)
        return MESSAGE_ERROR(NULL,
                             "the kernel has no stream to give it a domain; give -shape=SHAPE");
    const bool takes_option = role != IR_ROLE_REDUCE_STREAM && role != IR_ROLE_SCATTER;
    return MESSAGE_ERROR(NULL,
                         "the shape of '%s' does not follow from the rest; give %s%s%s@SHAPE, "
                         "where SHAPE is as 1000 or 480x640",
                         name, takes_option ? "-shape=SHAPE or " : "",
                         item->given.place ? item->given.place : name,
                         item->given.place ? "" : "=");
}

/* Of rank 0 if the usual shape would be a poor guess. */
static sk_shape shape_for(shaper *self, const argument *item, sk_shape usual, sk_shape inputs) {
    const ir_param *param = item->param;
    if (param->role == IR_ROLE_REDUCE_STREAM)
        return inputs.rank ? self->chosen : (sk_shape){0};
    if (argument_role(param) == IR_ROLE_SCATTER && param->inout && item->given.kind == SOURCE_NONE)
        usual = self->chosen;
    if (param->brackets && usual.rank > (int)param->brackets)
        return (sk_shape){0};
    if (!usual.rank && item->given.kind == SOURCE_LIST)
        return sk_shape1(1);
    return usual;
}

static sk_shape room_for_pushes(const arguments *bound, const ir_param *param) {
    const size_t least = LEAST_VOUT_BYTES / param->element->size;
    const size_t instances = shape_count(bound->domain);
    return sk_shape1(instances > least ? instances : least);
}

static bool has_only_constants(const shaper *self) {
    bool found = false;
    for (uint32_t i = 0; i < self->bound->count; i++) {
        const argument *item = &self->bound->items[i];
        if (!argument_is_stream(item->param) || !argument_is_input(item->param))
            continue;
        if (self->shapes[i].rank || item->given.kind != SOURCE_LIST)
            return false;
        found = true;
    }
    return found;
}

static bool settle_domain(shaper *self, arguments *bound, sk_shape usual) {
    const sk_shape streams = bound->kernel->pipeline ? (sk_shape){0} : shape_of_streams(self);
    bound->domain = streams.rank ? streams : usual;
    if (bound->count > 0 && bound->items[0].param->role == IR_ROLE_DOMAIN && !usual.rank)
        return ask_for_shape(&bound->items[0]);
    if (!bound->domain.rank)
        bound->domain = sk_shape1(1);
    return true;
}

bool shapes_complete(arguments *bound, sk_shape chosen, size_t matrix_rows, sk_shape *shapes) {
    shaper self = {bound, shapes, chosen, false};
    const sk_shape inputs = common_shape(&(shaper){bound, shapes, chosen, false}, ROLE(IR_ROLE_IN));
    sk_shape usual = default_shape(&self, matrix_rows);
    if (!usual.rank && has_only_constants(&self))
        usual = sk_shape1(1);
    bool is_used = bound->count > 0 && bound->items[0].param->role == IR_ROLE_DOMAIN;
    for (uint32_t i = 0; i < bound->count; i++) {
        if (shapes[i].rank || bound->items[i].param->role == IR_ROLE_VOUT)
            continue;
        shapes[i] = shape_for(&self, &bound->items[i], usual, inputs);
        if (!shapes[i].rank)
            return ask_for_shape(&bound->items[i]);
        is_used = true;
    }
    if (!settle_domain(&self, bound, usual))
        return false;
    if (chosen.rank && !is_used && !shape_equal(chosen, bound->domain))
        MESSAGE_WARNING(NULL, "-shape has no effect, as every stream has a shape of its own");
    for (uint32_t i = 0; i < bound->count; i++)
        if (!shapes[i].rank)
            shapes[i] = room_for_pushes(bound, bound->items[i].param);
    return true;
}
