/* Views and grids. A view starts as a copy of its parent's route. It changes the first leg where
 * strides can say what it means, and otherwise puts a new leg in front. */
#include "calls/view.h"

#include "calls/contents.h"
#include "core/distributed.h"
#include "core/error.h"

#include <stdlib.h>

/* Each costs every element a few divisions. */
#define MOST_LEGS 64

/* ---- Legs ---- */

/* A leg that leaves the number of each element as it is. */
static route_leg plain_leg(const int64_t extent[4]) {
    const sk_array numbers = layout_packed(NULL, extent, 1);
    return route_leg_of(&numbers);
}

/* Gives the view legs of its own, behind `front` unless that is null. */
static sk_status copy_legs(route *way, const route *from, const route_leg *front) {
    const uint32_t added = front ? 1 : 0;
    const uint32_t count = from->rest_count + added;
    if (count >= MOST_LEGS) {
        return ERROR_SET(SK_ERROR_ARGUMENT,
                         "the limit is %d reshapes and resizes, one on another, that strides "
                         "cannot express",
                         MOST_LEGS);
    }
    route_leg *const rest = count > 0 ? malloc(count * sizeof *rest) : NULL;
    if (count > 0 && rest == NULL) {
        return ERROR_SET(SK_ERROR_MEMORY, "out of memory");
    }
    for (uint32_t leg = 0; leg < count; leg++) {
        rest[leg] = leg < added ? from->first : from->rest[leg - added];
    }
    *way = (route){from->base, from->size, front ? *front : from->first, rest, count};
    return SK_OK;
}

/* Starts a view of the parent, behind a plain leg of the given extents unless they are null. */
static sk_status start_view(sk_stream *view, const sk_stream *parent, const int64_t *front) {
    const route_leg leg = plain_leg(front ? front : parent->layout.extent);
    ERROR_TRY(copy_legs(&view->way, &parent->way, front ? &leg : NULL));
    view->type = parent->type;
    view->rank = parent->rank;
    view->is_view = true;
    view->is_read_only = parent->is_read_only;
    view->overlaps_itself = parent->overlaps_itself;
    view->storage = parent->storage;
    if (view->storage != NULL) {
        storage_hold(view->storage, true);
    }
    return SK_OK;
}

/* Starts a view whose first leg does not resize. */
static sk_status start_strided(sk_stream *view, const sk_stream *parent) {
    const bool resizes = route_leg_resizes(&parent->way.first);
    return start_view(view, parent, resizes ? parent->layout.extent : NULL);
}

static void set_extent(route_leg *leg, int dimension, int64_t extent) {
    leg->extent[dimension] = leg->source_extent[dimension] = extent;
}

/* ---- Arguments ---- */

static sk_status check_parent(const sk_stream *parent) {
    return parent ? contents_unshare(parent)
                  : ERROR_SET(SK_ERROR_ARGUMENT, "the stream is a null pointer");
}

/* Reads an origin or steps, fastest dimension first. Missing leading ones get `usual`. */
static sk_status read_figures(sk_shape figures, const char *what, size_t usual, size_t result[4]) {
    if (figures.rank < 1 || figures.rank > 4) {
        return ERROR_SET(SK_ERROR_SHAPE, "%s must have rank 1 to 4, not %d", what, figures.rank);
    }
    for (int dimension = 0; dimension < 4; dimension++) {
        result[dimension] =
            dimension < figures.rank ? figures.extent[figures.rank - 1 - dimension] : usual;
    }
    return SK_OK;
}

/* ---- Boxes, strides and transposes ---- */

static sk_status make_box(sk_stream *view, const sk_stream *parent, sk_shape origin,
                          sk_shape shape) {
    size_t corner[4];
    int64_t extent[4];
    ERROR_TRY(check_parent(parent));
    ERROR_TRY(read_figures(origin, "an origin", 0, corner));
    ERROR_TRY(layout_from_shape(shape, sk_type_size(parent->type), extent));
    for (int dimension = 0; dimension < 4; dimension++) {
        const int64_t room = parent->layout.extent[dimension] - extent[dimension];
        if (room < 0 || corner[dimension] > (size_t)room) {
            return ERROR_SET(SK_ERROR_SHAPE,
                             "a box of shape %s that starts at %c=%zu leaves its stream, whose "
                             "shape is %s",
                             layout_describe(extent, shape.rank).text, "xyzw"[dimension],
                             corner[dimension], stream_describe_shape(parent).text);
        }
    }
    ERROR_TRY(start_strided(view, parent));
    route_leg *const leg = &view->way.first;
    for (int dimension = 0; dimension < 4; dimension++) {
        leg->origin += (int64_t)corner[dimension] * leg->stride[dimension];
        set_extent(leg, dimension, extent[dimension]);
    }
    view->rank = shape.rank;
    return SK_OK;
}

static sk_status make_stride(sk_stream *view, const sk_stream *parent, sk_shape steps) {
    size_t step[4];
    ERROR_TRY(check_parent(parent));
    ERROR_TRY(read_figures(steps, "steps", 1, step));
    for (int dimension = 0; dimension < 4; dimension++) {
        if (step[dimension] == 0) {
            return ERROR_SET(SK_ERROR_SHAPE, "the step along %c is 0", "xyzw"[dimension]);
        }
    }
    ERROR_TRY(start_strided(view, parent));
    route_leg *const leg = &view->way.first;
    for (int dimension = 0; dimension < 4; dimension++) {
        const size_t whole = (size_t)leg->extent[dimension];
        const size_t taken = whole == 0 ? 0 : (whole - 1) / step[dimension] + 1;
        leg->stride[dimension] *= taken > 1 ? (int64_t)step[dimension] : 0;
        set_extent(leg, dimension, (int64_t)taken);
    }
    return SK_OK;
}

static void exchange_first_two(int64_t values[4]) {
    const int64_t first = values[0];
    values[0] = values[1];
    values[1] = first;
}

static sk_status make_transpose(sk_stream *view, const sk_stream *parent) {
    ERROR_TRY(check_parent(parent));
    ERROR_TRY(start_view(view, parent, NULL));
    exchange_first_two(view->way.first.extent);
    exchange_first_two(view->way.first.source_extent);
    exchange_first_two(view->way.first.stride);
    view->rank = view->rank < 2 ? 2 : view->rank;
    return SK_OK;
}

/* ---- Reshapes and resizes ---- */

/* Finds strides that give a leg's elements, in their order, the new extents. Each new dimension is
 * cut from a stretch of evenly spaced elements, which grows while the old dimensions continue. */
static bool restride(const route_leg *leg, const int64_t extent[4], int64_t stride[4]) {
    int64_t stretch = 1;
    int64_t step = 0;
    int next = 0;
    for (int dimension = 0; dimension < 4; dimension++) {
        while (stretch % extent[dimension] != 0) {
            const int old = next++;
            if (leg->extent[old] > 1 && stretch > 1 && leg->stride[old] != step * stretch) {
                return false;
            }
            step = stretch == 1 ? leg->stride[old] : step;
            stretch *= leg->extent[old];
        }
        stride[dimension] = step;
        stretch /= extent[dimension];
        step *= extent[dimension];
    }
    return true;
}

static sk_status make_reshape(sk_stream *view, const sk_stream *parent, sk_shape shape) {
    int64_t extent[4];
    int64_t stride[4] = {0};
    ERROR_TRY(check_parent(parent));
    ERROR_TRY(layout_from_shape(shape, sk_type_size(parent->type), extent));
    if (layout_count(extent) != parent->count) {
        return ERROR_SET(
            SK_ERROR_SHAPE, "the shape %s has not as many elements as the stream's, %s",
            layout_describe(extent, shape.rank).text, stream_describe_shape(parent).text);
    }
    const route_leg *const old = &parent->way.first;
    const bool has_strides =
        parent->count == 0 || (!route_leg_resizes(old) && restride(old, extent, stride));
    ERROR_TRY(start_view(view, parent, has_strides ? NULL : extent));
    for (int dimension = 0; has_strides && dimension < 4; dimension++) {
        view->way.first.stride[dimension] = stride[dimension];
        set_extent(&view->way.first, dimension, extent[dimension]);
    }
    view->rank = shape.rank;
    return SK_OK;
}

/* Repeating one element, and taking every so many, are strides. */
static void resize_dimension(route_leg *leg, int dimension, int64_t extent) {
    const int64_t old = leg->extent[dimension];
    leg->extent[dimension] = extent;
    if (extent > 0 && (old == 1 || old % extent == 0)) {
        leg->stride[dimension] *= extent > 1 ? old / extent : 0;
        set_extent(leg, dimension, extent);
    }
}

static sk_status make_resize(sk_stream *view, const sk_stream *parent, sk_shape shape) {
    int64_t extent[4];
    ERROR_TRY(check_parent(parent));
    ERROR_TRY(layout_from_shape(shape, sk_type_size(parent->type), extent));
    const bool is_from_nothing = parent->count == 0 && layout_count(extent) > 0;
    if (is_from_nothing || !route_can_resize(parent->layout.extent, extent)) {
        return ERROR_SET(
            SK_ERROR_SHAPE, "a stream of shape %s cannot be resized to %s: %s",
            stream_describe_shape(parent).text, layout_describe(extent, shape.rank).text,
            is_from_nothing ? "it is empty" : "the product of an old and a new extent passes 2^63");
    }
    ERROR_TRY(start_strided(view, parent));
    for (int dimension = 0; dimension < 4; dimension++) {
        resize_dimension(&view->way.first, dimension, extent[dimension]);
    }
    view->rank = shape.rank;
    view->is_read_only = true;
    return SK_OK;
}

/* ---- Grids ---- */

/* The last leg's position is the element, so views work on a leg in front of it. */
static sk_status make_grid(sk_stream *grid, sk_shape shape) {
    static const sk_type types[] = {SK_INT, SK_INT2, SK_INT3, SK_INT4};
    int64_t extent[4];
    ERROR_TRY(layout_from_shape(shape, sk_type_size(SK_INT4), extent));
    if (layout_any_above(extent, INT32_MAX)) {
        return ERROR_SET(SK_ERROR_SHAPE,
                         "the shape %s is too large: positions are ints, so no extent may pass "
                         "2^31 - 1",
                         layout_describe(extent, shape.rank).text);
    }
    *grid = (sk_stream){.type = types[shape.rank - 1], .rank = shape.rank, .is_read_only = true};
    const route positions = {.size = sk_type_size(grid->type), .first = plain_leg(extent)};
    return copy_legs(&grid->way, &positions, &positions.first);
}

/* ---- Any of them ---- */

static sk_status make(sk_stream *view, const sk_stream *parent, const view_request *request) {
    switch (request->kind) {
    case VIEW_BOX:
        return make_box(view, parent, request->origin, request->shape);
    case VIEW_STRIDE:
        return make_stride(view, parent, request->shape);
    case VIEW_RESHAPE:
        return make_reshape(view, parent, request->shape);
    case VIEW_TRANSPOSE:
        return make_transpose(view, parent);
    case VIEW_RESIZE:
        return make_resize(view, parent, request->shape);
    case VIEW_GRID:
        break;
    }
    return make_grid(view, request->shape);
}

/* An empty view needs nothing of its parent. */
sk_status view_make(sk_stream *view, const sk_stream *parent, const view_request *request) {
    *view = (sk_stream){0};
    sk_status status = make(view, parent, request);
    if (status != SK_OK || route_count(&view->way) == 0) {
        const sk_array nothing = layout_packed(NULL, view->way.first.extent, view->way.size);
        stream_discard(view);
        view->way = route_of_array(&nothing, view->way.size);
    }
    if (status == SK_OK) {
        stream_derive(view);
        status = spread_of(view) != NULL ? distributed->check_view(view) : SK_OK;
    }
    if (status != SK_OK) {
        stream_discard(view);
    }
    return status;
}

static sk_stream *hand_over(const char *function, const sk_stream *parent, view_request request) {
    sk_stream view;
    return stream_hand_over(function, view_make(&view, parent, &request), &view);
}

sk_stream *sk_view_box(const sk_stream *stream, sk_shape origin, sk_shape shape) {
    return hand_over(__func__, stream, (view_request){VIEW_BOX, shape, origin});
}

sk_stream *sk_view_stride(const sk_stream *stream, sk_shape steps) {
    return hand_over(__func__, stream, (view_request){.kind = VIEW_STRIDE, .shape = steps});
}

sk_stream *sk_view_reshape(const sk_stream *stream, sk_shape shape) {
    return hand_over(__func__, stream, (view_request){.kind = VIEW_RESHAPE, .shape = shape});
}

sk_stream *sk_view_transpose(const sk_stream *stream) {
    return hand_over(__func__, stream, (view_request){.kind = VIEW_TRANSPOSE});
}

sk_stream *sk_view_resize(const sk_stream *stream, sk_shape shape) {
    return hand_over(__func__, stream, (view_request){.kind = VIEW_RESIZE, .shape = shape});
}

sk_stream *sk_stream_grid(sk_shape shape) {
    return hand_over(__func__, NULL, (view_request){.kind = VIEW_GRID, .shape = shape});
}
