/* Follows routes in host memory, a run of evenly spaced elements at a time. */
#include "core/route.h"

#include "core/error.h"
#include "core/integer.h"
#include "core/memory.h"
#include "core/process.h"

#include <string.h>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

#define SHORTEST_STREAMED_RUN 4096
/* What is downloaded to a smaller array may be in the cache when the program reads it. */
#define SMALLEST_STREAMED_ARRAY ((size_t)32 << 20)

route route_of_array(const sk_array *array, size_t size) {
    return (route){.base = array->data, .size = size, .first = route_leg_of(array)};
}

route route_of_bytes(const void *data, size_t size) {
    const sk_array row = layout_packed((void *)data, (const int64_t[]){(int64_t)size, 1, 1, 1}, 1);
    return route_of_array(&row, 1);
}

bool route_leg_resizes(const route_leg *leg) {
    return memcmp(leg->extent, leg->source_extent, sizeof leg->extent) != 0;
}

bool route_can_resize(const int64_t from[4], const int64_t to[4]) {
    for (int dimension = 0; dimension < 4; dimension++) {
        int64_t product = 0;
        if (from[dimension] != to[dimension] &&
            __builtin_mul_overflow(from[dimension], to[dimension], &product)) {
            return false;
        }
    }
    return true;
}

bool route_is_strided(const route *way) {
    return way->rest_count == 0 && !route_leg_resizes(&way->first);
}

bool route_is_packed(const route *way) {
    if (!route_is_strided(way)) {
        return false;
    }
    const sk_array array = route_footprint(way);
    return layout_is_packed(&array, way->size);
}

/* ---- Runs ---- */

/* `length` values, `step` apart: numbers of elements at first, and bytes after the last leg. */
typedef struct run {
    int64_t start;
    int64_t step;
    int64_t length;
    int64_t position[4]; /* of the first, in the latest leg */
    int64_t x_step;
} run;

/* Takes a run through a leg, and cuts it where it would leave a row. */
static void follow_leg(const route_leg *leg, run *along) {
    int64_t *const position = along->position;
    layout_position(along->start, leg->extent, position);
    if (along->step >= leg->extent[0] || leg->extent[0] != leg->source_extent[0]) {
        along->length = along->step == 0 ? along->length : 1;
    } else if (along->step > 0) {
        along->length = integer_min(along->length,
                                    integer_divide_up(leg->extent[0] - position[0], along->step));
    }
    along->x_step = along->length > 1 ? along->step : 0;
    along->step = along->x_step * leg->stride[0];
    along->start = leg->origin;
    for (int dimension = 0; dimension < 4; dimension++) {
        position[dimension] = layout_resized_index(position[dimension], leg->extent[dimension],
                                                   leg->source_extent[dimension]);
        along->start += position[dimension] * leg->stride[dimension];
    }
}

static run find_run(const route *way, int64_t first, int64_t count) {
    run along = {.start = first, .step = 1, .length = count};
    follow_leg(&way->first, &along);
    for (uint32_t leg = 0; leg < way->rest_count; leg++) {
        follow_leg(&way->rest[leg], &along);
    }
    return along;
}

char *route_locate(const route *way, int64_t index) {
    return way->base + find_run(way, index, 1).start;
}

static inline void write_row(int32_t *restrict to, const int32_t position[4], int32_t step,
                             int64_t length, int64_t width) {
    uint32_t x = (uint32_t)position[0];
    for (int64_t index = 0; index < length; index++, x += (uint32_t)step) {
        to[index * width] = (int32_t)x;
        for (int64_t component = 1; component < width; component++) {
            to[index * width + component] = position[component];
        }
    }
}

/* The common widths get loops of their own, which the compiler vectorizes. */
static void write_positions(const run *along, char *to, size_t size) {
    int32_t position[4];
    for (int dimension = 0; dimension < 4; dimension++) {
        position[dimension] = (int32_t)along->position[dimension];
    }
    const int32_t step = (int32_t)along->x_step;
    const int64_t length = along->length;
    if (size == sizeof(int32_t)) {
        write_row((int32_t *)to, position, step, length, 1);
    } else if (size == 2 * sizeof(int32_t)) {
        write_row((int32_t *)to, position, step, length, 2);
    } else {
        write_row((int32_t *)to, position, step, length, (int64_t)(size / sizeof(int32_t)));
    }
}

/* ---- Copies ---- */

typedef struct copy {
    const route *way;
    char *packed;
    int64_t packed_step; /* 0 in a fill */
    bool is_read;
    bool past_cache;
} copy;

static void copy_past_cache(char *to, const char *from, size_t size) {
    size_t done = 0;
#if defined(__SSE2__)
    if (size >= SHORTEST_STREAMED_RUN) {
        done = -(uintptr_t)to % CACHE_LINE;
        memcpy(to, from, done);
        for (const size_t end = size - (size - done) % CACHE_LINE; done < end;
             done += sizeof(__m128i)) {
            _mm_stream_si128((void *)(to + done), _mm_loadu_si128((const void *)(from + done)));
        }
        _mm_sfence();
    }
#endif
    memcpy(to + done, from + done, size - done);
}

static void copy_run(const copy *job, const run *along, char *packed) {
    const route *const way = job->way;
    if (way->base == NULL) {
        write_positions(along, packed, way->size);
        return;
    }
    char *const own = way->base + along->start;
    if (job->past_cache && along->step == job->packed_step) {
        copy_past_cache(job->is_read ? packed : own, job->is_read ? own : packed,
                        (size_t)along->length * way->size);
    } else if (job->is_read) {
        layout_copy_run(packed, job->packed_step, own, along->step, along->length, way->size);
    } else {
        layout_copy_run(own, along->step, packed, job->packed_step, along->length, way->size);
    }
}

/* Short rows that follow each other in memory would otherwise be a run each. */
static route flatten(const route *way) {
    if (!route_is_packed(way)) {
        return *way;
    }
    const sk_array row =
        layout_packed(route_start(way), (const int64_t[]){route_count(way), 1, 1, 1}, way->size);
    return route_of_array(&row, way->size);
}

/* Reads up to the end of a row of a route whose one leg resizes, and gives the count. */
static int64_t read_resized(const copy *job, int64_t first, int64_t count, char *packed) {
    const route_leg *const leg = &job->way->first;
    const int64_t x = first % leg->extent[0];
    const layout_stretch along = {x, integer_min(count, leg->extent[0] - x), leg->extent[0],
                                  leg->source_extent[0], leg->stride[0]};
    layout_resize_run(packed, job->packed_step, route_locate(job->way, first - x), along,
                      job->way->size);
    return along.count;
}

static void copy_share(const copy *job, int64_t first, int64_t start, int64_t end) {
    const route *const way = job->way;
    const bool resizes =
        way->rest_count == 0 && way->first.extent[0] != way->first.source_extent[0];
    int64_t done = start;
    while (resizes && done < end) {
        done += read_resized(job, first + done, end - done, job->packed + done * job->packed_step);
    }
    while (done < end) {
        const run along = find_run(job->way, first + done, end - done);
        copy_run(job, &along, job->packed + done * job->packed_step);
        done += along.length;
    }
}

/* Even a team of one costs OpenMP an allocation. */
static void copy_range(copy job, int64_t first, int64_t count) {
    const route flat = flatten(job.way);
    const int threads = process_copying_threads(count * (int64_t)flat.size);
    const int64_t share = integer_divide_up(count, threads);
    job.way = &flat;
    if (threads == 1) {
        copy_share(&job, first, 0, count);
        return;
    }
#pragma omp parallel for num_threads(threads)
    for (int64_t start = 0; start < count; start += share) {
        copy_share(&job, first, start, integer_min(start + share, count));
    }
}

/* All of a route with one leg is left to layout_copy, which works in blocks. */
static void copy_elements(copy job, int64_t first, int64_t count) {
    const route *const way = job.way;
    if (way->rest_count > 0 || count < route_count(way) ||
        (job.past_cache && route_is_packed(way))) {
        copy_range(job, first, count);
        return;
    }
    const sk_array own = route_footprint(way);
    const sk_array packed = layout_packed(job.packed, way->first.extent, way->size);
    layout_copy(job.is_read ? &packed : &own, job.is_read ? &own : &packed, way->size);
}

void route_read(const route *way, int64_t first, int64_t count, void *to) {
    copy_elements((copy){way, to, (int64_t)way->size, true, true}, first, count);
}

void route_write(const route *way, int64_t first, int64_t count, const void *from) {
    const bool is_large = route_bytes(way) >= SMALLEST_STREAMED_ARRAY;
    copy_elements((copy){way, (char *)from, (int64_t)way->size, false, is_large}, first, count);
}

void route_move_box(const route *way, const int64_t domain[4], const sk_box *box,
                    const sk_array *packed, route_move move) {
    int64_t extent[4];
    layout_box_extent(box, extent);
    int outer = 1;
    int64_t length = extent[0];
    for (; outer < 4 && extent[outer - 1] == domain[outer - 1]; outer++) {
        length *= extent[outer];
    }
    int64_t position[4] = {0};
    do {
        const int64_t first = layout_index(box->lo, domain) + layout_index(position, domain);
        char *const row = layout_element(packed, position);
        if (move == ROUTE_WRITE) {
            route_write(way, first, length, row);
        } else {
            copy_elements((copy){way, row, (int64_t)way->size, true, move == ROUTE_READ}, first,
                          length);
        }
    } while (layout_advance(position, extent, outer));
}

void route_copy(const route *to, const route *from) {
    const bool is_read = route_is_packed(to);
    const copy job = {is_read ? from : to, route_start(is_read ? to : from), (int64_t)to->size,
                      is_read, false};
    copy_elements(job, 0, route_count(to));
}

sk_status route_fill(const route *way, const void *value) {
    if (route_is_strided(way)) {
        const sk_array array = route_footprint(way);
        layout_fill(&array, value, way->size);
        return SK_OK;
    }
    memory_block apart;
    ERROR_TRY(memory_allocate(&apart, 1, way->size));
    memcpy(apart.data, value, way->size);
    copy_range((copy){way, apart.data, 0, false, false}, 0, route_count(way));
    memory_release(&apart);
    return SK_OK;
}
