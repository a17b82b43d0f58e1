/* The way from the number of a stream's element, in row-major order, to where that element lies.
 *
 * One leg serves for all that strides can say. A view that they cannot express, such as a reshaped
 * box, has a leg that gives an element's number in its parent, and then the parent's legs. */
#ifndef STREAMRT_CORE_ROUTE_H
#define STREAMRT_CORE_ROUTE_H

#include "core/layout.h"

/* Takes a number to a position within `extent`, resizes that to `source_extent`, and gives the sum
 * of the origin and the position's strides. device/helpers.cl has the same layout. */
typedef struct route_leg {
    int64_t extent[4];
    int64_t source_extent[4];
    int64_t stride[4];
    int64_t origin;
} route_leg;

typedef struct route {
    char *base;  /* the last leg gives bytes from here; if null, its position is the element */
    size_t size; /* of an element */
    route_leg first;
    const route_leg *rest;
    uint32_t rest_count;
} route;

static inline route_leg route_leg_of(const sk_array *array) {
    const int64_t *const extent = array->extent;
    return (route_leg){{extent[0], extent[1], extent[2], extent[3]},
                       {extent[0], extent[1], extent[2], extent[3]},
                       {array->stride[0], array->stride[1], array->stride[2], array->stride[3]},
                       0};
}

route route_of_array(const sk_array *array, size_t size);
route route_of_bytes(const void *data, size_t size);

static inline int64_t route_count(const route *way) {
    return layout_count(way->first.extent);
}

static inline size_t route_bytes(const route *way) {
    return (size_t)route_count(way) * way->size;
}

bool route_leg_resizes(const route_leg *leg);

/* Whether a device's 64 bits suffice to resize between these extents. */
bool route_can_resize(const int64_t from[4], const int64_t to[4]);

/* Whether an sk_array says the same, and whether that is then packed. */
bool route_is_strided(const route *way);
bool route_is_packed(const route *way);

/* The strided array in which all the elements lie. Not for a route that yields positions. */
static inline sk_array route_footprint(const route *way) {
    const route_leg *const leg =
        way->rest_count > 0 ? &way->rest[way->rest_count - 1] : &way->first;
    const int64_t *const extent = leg->source_extent;
    return (sk_array){leg->origin == 0 ? way->base : way->base + leg->origin,
                      {extent[0], extent[1], extent[2], extent[3]},
                      {extent[0] > 1 ? leg->stride[0] : (int64_t)way->size,
                       extent[1] > 1 ? leg->stride[1] : 0, extent[2] > 1 ? leg->stride[2] : 0,
                       extent[3] > 1 ? leg->stride[3] : 0}};
}

static inline char *route_start(const route *way) {
    return route_footprint(way).data;
}

char *route_locate(const route *way, int64_t index);

/* Copy `count` elements, from number `first` on, to or from a packed array that lies apart from
 * them. Large copies use several threads. The first stores past the cache, from where a device
 * reads twice as fast. */
void route_read(const route *way, int64_t first, int64_t count, void *to);
void route_write(const route *way, int64_t first, int64_t count, const void *from);

typedef enum route_move { ROUTE_WRITE, ROUTE_READ, ROUTE_READ_INTO_CACHE } route_move;

/* Likewise for a box of a domain that has the route's elements in their order, though perhaps with
 * dimensions merged. `packed` has room for the box, and is no wider than the domain. */
void route_move_box(const route *way, const int64_t domain[4], const sk_box *box,
                    const sk_array *packed, route_move move);

/* Likewise for all elements, between two routes of which one is packed. */
void route_copy(const route *to, const route *from);

/* `value` may be one of the elements. */
sk_status route_fill(const route *way, const void *value);

#endif
