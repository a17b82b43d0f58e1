/* Guesses shapes and contents from what the kernel does with each parameter. */
#include "trial/recipe.h"

#include "data/number.h"
#include "trial/compare.h"

#include <math.h>

enum { ENTRIES_PER_ROW = 16, TABLE_LENGTH = 256, LARGEST_INTEGER = 1000 };

/* ---- Shapes ---- */

/* An array that data picks from has about as many elements as the domain. */
static int64_t data_extent(const param_use *use, const recipe *r) {
    uint32_t count = 0;
    for (uint32_t axis = 0; axis < use->rank; axis++)
        count += use->spans[axis].kind == SPAN_DATA;
    return (int64_t)fmax(2, round(pow((double)ir_position_count(r->domain), 1.0 / count)));
}

static int64_t extent_of(const param_use *use, uint32_t axis, const recipe *r) {
    const span *follows = &use->spans[axis];
    if (r->is_square && follows->kind != SPAN_CONSTANT)
        return r->domain[0];
    switch (follows->kind) {
    case SPAN_DATA:
        return data_extent(use, r);
    case SPAN_TABLE:
        return use->rank > 2 ? TABLE_LENGTH / 16 : TABLE_LENGTH;
    case SPAN_LOOP:
        return r->inner;
    case SPAN_WINDOW:
        return (2 * r->radius + 1) * (use->rank == 1 ? 3 : 1);
    case SPAN_ENTRIES:
        return (r->domain[use->rank > 1 && axis == 0] + 1) * ENTRIES_PER_ROW;
    case SPAN_POSITION:
        return r->domain[follows->axis] * (follows->stride ? follows->stride : 1) +
               (follows->slides ? r->inner : 0);
    default:
        return follows->stride ? follows->stride : 1;
    }
}

static int64_t least_factor(int64_t extent) {
    for (int64_t factor = 2; factor * factor <= extent; factor++)
        if (extent % factor == 0)
            return factor;
    return extent ? extent : 1;
}

/* Whole rows, whole columns, or small boxes. */
static void fold_extents(const recipe *r, int64_t *extent) {
    const uint32_t form = r->variation % 3;
    for (uint32_t axis = 0; axis < IR_AXES; axis++)
        extent[axis] = form == 2      ? r->domain[axis] / least_factor(r->domain[axis])
                       : axis == form ? 1
                                      : r->domain[axis];
}

/* Only a kernel with an output has a domain that stays as it is. */
static bool may_broadcast(const subject *s, uint32_t param) {
    for (uint32_t i = 0; i < s->kernel->param_count && !s->kernel->pipeline; i++)
        if (s->kernel->params[i].role == IR_ROLE_OUT || s->kernel->params[i].role == IR_ROLE_INOUT)
            return s->kernel->params[param].role == IR_ROLE_IN;
    return false;
}

static sk_shape shape_of(const subject *s, const recipe *r, uint32_t param) {
    const ir_param *own = &s->kernel->params[param];
    const param_use *use = &s->uses.params[param];
    const bool streams = subject_streams(s, param);
    const uint32_t rank = extent_rank(r->domain);
    int64_t extent[IR_AXES];
    for (uint32_t axis = 0; axis < IR_AXES; axis++)
        extent[axis] = streams ? r->domain[axis] : axis < use->rank ? extent_of(use, axis, r) : 1;
    if (own->role == IR_ROLE_VOUT)
        extent[0] = ir_position_count(r->domain);
    else if (use->is_folded && !streams)
        fold_extents(r, extent);
    else if (r->broadcasts && may_broadcast(s, param))
        extent[(param + r->variation) % rank] = 1;
    for (uint32_t axis = 0; r->extra && axis < IR_AXES; axis++)
        extent[axis] += r->extra[param][axis];
    return extent_as_shape(extent, streams || use->is_folded ? rank : use->rank ? use->rank : 1);
}

sk_shape *recipe_shapes(arena *memory, const subject *s, const recipe *r) {
    sk_shape *shapes = ARENA_ARRAY(memory, sk_shape, s->loaded.count);
    for (uint32_t i = 0; i < s->loaded.count; i++)
        if (argument_is_stream(&s->kernel->params[i]))
            shapes[i] = s->wishes[i].shape.rank ? s->wishes[i].shape : shape_of(s, r, i);
    return shapes;
}

/* ---- Contents ---- */

typedef struct field_kinds {
    bool has_reals;
    bool has_integers;
    number least; /* that every integer field holds */
    number greatest;
} field_kinds;

static field_kinds kinds_of(const ir_element *element) {
    field_kinds kinds = {.least = INT64_MIN, .greatest = UINT64_MAX};
    for (const ir_field *f = element->fields; f < element->fields + element->field_count; f++) {
        kinds.has_reals |= ir_is_real(f->kind);
        kinds.has_integers |= !ir_is_real(f->kind);
        kinds.least = fmaxl(kinds.least, number_least(f));
        kinds.greatest = fminl(kinds.greatest, number_greatest(f));
    }
    return kinds;
}

static const char *between(arena *memory, const char *generator, field_kinds kinds, number low,
                           number high) {
    low = fmaxl(low, kinds.least);
    return arena_format(memory, "%s:%.0Lf:%.0Lf", generator, low,
                        fmaxl(low + 1, fminl(high, kinds.greatest + 1)));
}

static const char *real_contents(const recipe *r) {
    return r->data == FLAVOUR_EXTREME  ? "extreme"
           : r->data == FLAVOUR_LARGE  ? "random:1:2000"
           : r->data == FLAVOUR_SIGNED ? "random:-2:2"
                                       : "random:0.1:1";
}

static const char *stream_contents(arena *memory, const param_use *use, const recipe *r,
                                   field_kinds kinds, const sk_shape *shapes) {
    if (!kinds.has_integers)
        return real_contents(r);
    if (r->data == FLAVOUR_PLAIN)
        return "random:0:2";
    const dimension *into = &use->into;
    const int64_t limit = !into->is_known ? r->inner
                          : into->length
                              ? into->length
                              : (int64_t)shape_extent(shapes[into->param], (int)into->axis);
    if (use->means == MEANS_OFFSETS || use->means == MEANS_INDEX)
        return between(memory, use->means == MEANS_OFFSETS ? "sorted" : "random", kinds, 0, limit);
    if (use->means != MEANS_DATA)
        return between(memory, "random", kinds, 0, r->count + 1);
    if (r->data == FLAVOUR_EXTREME)
        return "extreme";
    if (kinds.has_reals)
        return "random";
    /* Unsigned words tend to be keys or bits. */
    const number most = kinds.least == 0 ? kinds.greatest + 1 : LARGEST_INTEGER;
    return between(memory, "random", kinds, r->data == FLAVOUR_SIGNED ? -most : 0, most);
}

static const char *value_contents(arena *memory, const subject *s, const recipe *r,
                                  uint32_t param) {
    static const char *const reals[] = {"0.3", "0.7", "0.45", "0.9", "0.2"};
    const ir_element *element = s->kernel->params[param].element;
    const field_kinds kinds = kinds_of(element);
    if (!kinds.has_integers)
        return element->field_count > 1 ? "random:0.1:1" : reals[param % COUNT_OF(reals)];
    const meaning means = s->uses.params[param].means;
    const int64_t value = r->data == FLAVOUR_PLAIN || means == MEANS_INDEX ? 1
                          : means == MEANS_COUNT                           ? r->count
                          : means == MEANS_RADIUS                          ? r->radius
                          : kinds.greatest == 1                            ? ~r->variation & 1
                                                                           : 3;
    return arena_format(memory, "%.0Lf", fminl(value, kinds.greatest));
}

const char *recipe_setting(arena *memory, const subject *s, const recipe *r, const sk_shape *shapes,
                           uint32_t param) {
    const ir_param *own = &s->kernel->params[param];
    const wish *given = &s->wishes[param];
    if (!argument_is_stream(own))
        return given->text || own->role != IR_ROLE_VALUE ? given->text
                                                         : value_contents(memory, s, r, param);
    if (given->has_contents && given->shape.rank)
        return given->text;
    const bool is_read = argument_is_input(own) || argument_role(own) == IR_ROLE_SCATTER;
    const char *contents = given->has_contents ? given->text
                           : is_read           ? stream_contents(memory, &s->uses.params[param], r,
                                                                 kinds_of(own->element), shapes)
                                               : "";
    return arena_format(memory, "%s@%s", contents, shape_text(memory, shapes[param]));
}
