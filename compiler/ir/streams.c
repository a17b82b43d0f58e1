/* A stream is a list of the addresses of its elements, so a view is just another list. */
#include "ir/streams.h"

#include "ir/pipeline.h"

#include <stdlib.h>
#include <string.h>

/* The most elements of one stream, far past what the interpreter has time for. */
#define LARGEST (INT64_C(1) << 28)

typedef struct stream {
    int64_t extent[IR_AXES];
    char **elements; /* in row-major order */
} stream;

struct ir_streams {
    arena *memory;
    const ir_pipeline *pipeline;
    const ir_launch *launch;
    stream *slots;
};

/* One step as it runs. */
typedef struct action {
    ir_streams *all;
    const ir_step *step;
    const uint64_t *operands;
    arena scratch;
} action;

static const ir_outcome finished = {.ending = IR_FINISHED};
static const ir_outcome refused = {.ending = IR_REFUSED, .position = {-1}};

static size_t count_of(const stream *s) {
    return (size_t)ir_position_count(s->extent);
}

static stream *stream_at(const action *a, uint32_t argument) {
    return &a->all->slots[a->step->given[argument].slot];
}

static size_t size_at(const action *a, uint32_t argument) {
    return a->all->pipeline->slots[a->step->given[argument].slot].element->size;
}

static ir_array packed(arena *memory, const int64_t *extent, size_t size) {
    ir_array array = {.data = arena_alloc(memory, (size_t)ir_position_count(extent) + 1, size)};
    for (uint32_t axis = 0; axis < IR_AXES; axis++) {
        array.extent[axis] = extent[axis];
        array.stride[axis] = axis ? array.stride[axis - 1] * extent[axis - 1] : (int64_t)size;
    }
    return array;
}

static stream stream_of(arena *memory, const ir_array *array) {
    stream s = {.elements = ARENA_ARRAY(memory, char *, (size_t)ir_position_count(array->extent))};
    memcpy(s.extent, array->extent, sizeof s.extent);
    int64_t at[IR_AXES] = {0};
    for (size_t i = 0; i < count_of(&s); i++, ir_next_position(at, s.extent))
        s.elements[i] = ir_element_at(array, at);
    return s;
}

static ir_array copy_out(arena *memory, const stream *s, size_t size) {
    const ir_array copy = packed(memory, s->extent, size);
    for (size_t i = 0; i < count_of(s); i++)
        memcpy((char *)copy.data + i * size, s->elements[i], size);
    return copy;
}

static void copy_in(const stream *s, const ir_array *copy, size_t size) {
    for (size_t i = 0; i < count_of(s); i++)
        memcpy(s->elements[i], (const char *)copy->data + i * size, size);
}

static void clear(const stream *s, size_t size) {
    for (size_t i = 0; i < count_of(s); i++)
        memset(s->elements[i], 0, size);
}

ir_streams *ir_streams_start(const ir_kernel *pipeline, const ir_launch *launch, arena *memory) {
    ir_streams *all = ARENA_NEW(memory, ir_streams);
    *all = (ir_streams){memory, pipeline->pipeline, launch,
                        ARENA_ARRAY(memory, stream, pipeline->pipeline->slot_count)};
    for (uint32_t i = 0; i < pipeline->param_count; i++) {
        if (pipeline->params[i].role != IR_ROLE_VALUE)
            all->slots[i] = stream_of(memory, &launch->arrays[i]);
        if (pipeline->params[i].role == IR_ROLE_OUT)
            clear(&all->slots[i], pipeline->params[i].element->size);
    }
    return all;
}

/* ---- Arguments ---- */

/* Fastest dimension first, with `usual` for those that are missing. False if one is negative. */
static bool read_shape(const action *a, uint32_t argument, int64_t usual, int64_t *extent) {
    const ir_given *given = &a->step->given[argument];
    double count = 1;
    for (uint32_t axis = 0; axis < IR_AXES; axis++) {
        extent[axis] = given->kind == IR_GIVEN_SHAPE_OF ? stream_at(a, argument)->extent[axis]
                       : axis < given->count
                           ? (int64_t)a->operands[given->first + given->count - 1 - axis]
                           : usual;
        count *= (double)extent[axis];
        if (extent[axis] < 0)
            return false;
    }
    return count <= (double)LARGEST;
}

static void write_value(const action *a, uint32_t argument, void *element) {
    const ir_given *given = &a->step->given[argument];
    for (uint32_t i = 0; i < given->count; i++)
        ir_store_field(&given->element->fields[i], element, a->operands[given->first + i]);
}

static bool same_shape(const int64_t *left, const int64_t *right) {
    return memcmp(left, right, IR_AXES * sizeof *left) == 0;
}

static int compare_addresses(const void *left, const void *right) {
    const uintptr_t x = (uintptr_t) * (char *const *)left;
    const uintptr_t y = (uintptr_t) * (char *const *)right;
    return (x > y) - (x < y);
}

static bool overlap(action *a, const stream *left, const stream *right) {
    char **sorted = arena_copy(&a->scratch, left->elements, count_of(left), sizeof(char *));
    if (count_of(left) > 0)
        qsort(sorted, count_of(left), sizeof *sorted, compare_addresses);
    for (size_t i = 0; count_of(left) > 0 && i < count_of(right); i++)
        if (bsearch(&right->elements[i], sorted, count_of(left), sizeof *sorted, compare_addresses))
            return true;
    return false;
}

/* ---- Views ---- */

/* Gives the view's extents, and its origin or steps. */
static bool shape_view(const action *a, const stream *parent, int64_t *extent, int64_t *figures) {
    const ir_action kind = a->step->action;
    bool fits = kind == IR_DO_TRANSPOSE || read_shape(a, 2, kind == IR_DO_BOX ? 0 : 1, figures);
    memcpy(extent, kind == IR_DO_TRANSPOSE ? parent->extent : figures, IR_AXES * sizeof *extent);
    fits = fits && (kind != IR_DO_BOX || read_shape(a, 3, 1, extent));
    for (uint32_t axis = 0; fits && axis < IR_AXES; axis++) {
        const int64_t whole = parent->extent[axis];
        fits = kind == IR_DO_BOX ? figures[axis] + extent[axis] <= whole
                                 : kind != IR_DO_STRIDE || figures[axis] > 0;
        if (fits && kind == IR_DO_STRIDE)
            extent[axis] = (whole + figures[axis] - 1) / figures[axis];
        if (kind == IR_DO_TRANSPOSE && axis < 2)
            extent[axis] = parent->extent[1 - axis];
    }
    const size_t count = fits ? (size_t)ir_position_count(extent) : 0;
    return fits &&
           (kind == IR_DO_RESHAPE ? count == count_of(parent) : count == 0 || count_of(parent) > 0);
}

static int64_t parent_index(ir_action kind, const stream *view, const stream *parent,
                            const int64_t *figures, const int64_t *at) {
    int64_t index = 0;
    for (uint32_t axis = IR_AXES; axis-- > 0;) {
        const int64_t whole = parent->extent[axis];
        index = index * whole + (kind == IR_DO_BOX      ? at[axis] + figures[axis]
                                 : kind == IR_DO_STRIDE ? at[axis] * figures[axis]
                                 : kind == IR_DO_RESIZE ? at[axis] * whole / view->extent[axis]
                                                        : at[axis < 2 ? 1 - axis : axis]);
    }
    return index;
}

static ir_outcome make_view(const action *a) {
    const stream *parent = stream_at(a, 1);
    stream view = {0};
    int64_t figures[IR_AXES] = {0};
    int64_t at[IR_AXES] = {0};
    if (!shape_view(a, parent, view.extent, figures))
        return refused;
    view.elements = ARENA_ARRAY(a->all->memory, char *, count_of(&view));
    for (size_t i = 0; i < count_of(&view); i++, ir_next_position(at, view.extent))
        view.elements[i] =
            parent->elements[a->step->action == IR_DO_RESHAPE
                                 ? (int64_t)i
                                 : parent_index(a->step->action, &view, parent, figures, at)];
    *stream_at(a, 0) = view;
    return finished;
}

static ir_outcome make_stream(const action *a) {
    int64_t extent[IR_AXES];
    int64_t at[IR_AXES] = {0};
    if (!read_shape(a, 1, 1, extent))
        return refused;
    const ir_array array = packed(a->all->memory, extent, size_at(a, 0));
    stream *made = stream_at(a, 0);
    *made = stream_of(a->all->memory, &array);
    for (size_t i = 0; a->step->action == IR_DO_GRID && i < count_of(made);
         i++, ir_next_position(at, extent))
        memcpy(made->elements[i],
               (int32_t[]){(int32_t)at[0], (int32_t)at[1], (int32_t)at[2], (int32_t)at[3]},
               size_at(a, 0));
    return finished;
}

/* ---- Calls ---- */

static bool find_domain(const action *a, int64_t *domain) {
    const ir_param *params = a->step->kernel->params;
    memcpy(domain, (int64_t[]){1, 1, 1, 1}, IR_AXES * sizeof *domain);
    for (uint32_t i = 0; i < a->step->given_count; i++) {
        if (params[i].role == IR_ROLE_DOMAIN)
            return read_shape(a, i, 1, domain);
        const bool is_output = params[i].role == IR_ROLE_OUT || params[i].role == IR_ROLE_INOUT;
        for (uint32_t axis = 0; (is_output || params[i].role == IR_ROLE_IN) && axis < IR_AXES;
             axis++)
            domain[axis] =
                is_output || domain[axis] == 1 ? stream_at(a, i)->extent[axis] : domain[axis];
        if (is_output)
            break;
    }
    return true;
}

bool ir_suits_domain(const ir_param *param, const int64_t *extent, const int64_t *domain) {
    bool suits = true;
    for (uint32_t axis = 0; axis < IR_AXES; axis++) {
        const bool same = extent[axis] == domain[axis];
        if (param->role == IR_ROLE_GATHER || param->role == IR_ROLE_SCATTER)
            suits &= axis < param->rank || extent[axis] == 1;
        else if (param->role == IR_ROLE_REDUCE_STREAM)
            suits &= same || (extent[axis] > 0 && domain[axis] % extent[axis] == 0);
        else if (param->role <= IR_ROLE_INOUT)
            suits &= same || (param->role == IR_ROLE_IN && extent[axis] == 1);
    }
    return suits;
}

static bool is_written(const action *a, uint32_t argument) {
    return a->step->given[argument].kind == IR_GIVEN_STREAM &&
           !ir_role_is_source(a->step->kernel->params[argument].role);
}

/* The kernel works on copies, so its sources keep their old values. */
static ir_outcome call(action *a) {
    const ir_kernel *kernel = a->step->kernel;
    ir_array *arrays = ARENA_ARRAY(&a->scratch, ir_array, kernel->param_count);
    ir_launch launch = *a->all->launch;
    launch.arrays = arrays;
    bool is_sound = find_domain(a, launch.domain);
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        const ir_param *param = &kernel->params[i];
        const uint32_t argument = param->hidden ? param->origin : i;
        if (param->role == IR_ROLE_VALUE) {
            arrays[i].data = arena_alloc(&a->scratch, 1, param->element->size);
            write_value(a, i, arrays[i].data);
        } else if (param->role != IR_ROLE_DOMAIN) {
            arrays[i] = copy_out(&a->scratch, stream_at(a, argument), param->element->size);
            is_sound &= ir_suits_domain(param, arrays[i].extent, launch.domain);
        }
        for (uint32_t other = 0; !param->hidden && is_written(a, i) && other < i; other++)
            is_sound &= !is_written(a, other) || !overlap(a, stream_at(a, i), stream_at(a, other));
    }
    ir_watcher *watcher = launch.watcher;
    const ir_outcome outcome = !is_sound                  ? refused
                               : watcher && watcher->call ? watcher->call(watcher, kernel, &launch)
                                                          : ir_interpret(kernel, &launch);
    for (uint32_t i = 0; outcome.ending == IR_FINISHED && i < a->step->given_count; i++)
        if (is_written(a, i))
            copy_in(stream_at(a, i), &arrays[i], kernel->params[i].element->size);
    return outcome;
}

/* ---- Steps ---- */

static ir_outcome move_contents(action *a) {
    const stream *left = stream_at(a, 0);
    const stream *right = stream_at(a, 1);
    const ir_action kind = a->step->action;
    const bool must_be_apart = kind == IR_DO_APART || (kind == IR_DO_SWAP && left != right);
    if ((must_be_apart && overlap(a, left, right)) ||
        (kind != IR_DO_APART && !same_shape(left->extent, right->extent)))
        return refused;
    const size_t size = size_at(a, 0);
    const ir_array old[] = {copy_out(&a->scratch, left, size), copy_out(&a->scratch, right, size)};
    if (kind != IR_DO_APART)
        copy_in(left, &old[1], size);
    if (kind == IR_DO_SWAP)
        copy_in(right, &old[0], size);
    return finished;
}

static ir_outcome act(action *a, uint32_t index, uint64_t *answer) {
    const ir_action kind = a->step->action;
    if (kind == IR_DO_CALL)
        return call(a);
    if (kind == IR_DO_NEW || kind == IR_DO_GRID)
        return make_stream(a);
    if (ir_action_makes_view(kind))
        return make_view(a);
    if (kind == IR_DO_SWAP || kind == IR_DO_ASSIGN || kind == IR_DO_APART)
        return move_contents(a);
    const stream *first = stream_at(a, 0);
    if (kind == IR_DO_CLEAR)
        clear(first, size_at(a, 0));
    else if (kind == IR_DO_GIVE)
        write_value(a, 1, first->elements[0]);
    else if (kind == IR_ASK_EXTENT)
        *answer = (uint64_t)first->extent[index];
    else if (kind == IR_ASK_FIELD)
        *answer =
            ir_load_field(&a->all->pipeline->slots[a->step->given[0].slot].element->fields[index],
                          first->elements[0]);
    return finished;
}

ir_outcome ir_streams_step(ir_streams *streams, const ir_node *node, const uint64_t *operands,
                           uint64_t *answer) {
    action a = {.all = streams, .step = node->detail.step, .operands = operands};
    const ir_outcome outcome = act(&a, node->detail.index, answer);
    arena_release(&a.scratch);
    return outcome;
}
