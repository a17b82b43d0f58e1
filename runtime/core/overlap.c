/* Two elements overlap where a sum of multiples of strides lands in a short interval. The search
 * for such a sum takes the largest stride first, which leaves one or two candidates at each level
 * when the arrays are cut from the same parent. */
#include "core/overlap.h"

#include "core/error.h"
#include "core/integer.h"
#include "core/memory.h"

#include <stdlib.h>

/* Any multiple of `stride` from 0 to `most` times. */
typedef struct overlap_term {
    int64_t stride;
    int64_t most;
} overlap_term;

typedef struct overlap_sum {
    overlap_term terms[8]; /* by falling stride, no two alike */
    int count;
    int64_t largest;
} overlap_sum;

static void add_term(overlap_sum *sum, int64_t signed_stride, int64_t most) {
    const int64_t stride = llabs(signed_stride);
    if (stride == 0 || most == 0) {
        return;
    }
    sum->largest += stride * most;
    int place = 0;
    while (place < sum->count && sum->terms[place].stride > stride) {
        place++;
    }
    if (place < sum->count && sum->terms[place].stride == stride) {
        sum->terms[place].most += most;
        return;
    }
    for (int later = sum->count++; later > place; later--) {
        sum->terms[later] = sum->terms[later - 1];
    }
    sum->terms[place] = (overlap_term){stride, most};
}

/* Whether the terms from `first` on, which add up to `largest` at most, can reach low to high. */
static bool reaches(const overlap_sum *sum, int first, int64_t largest, int64_t low, int64_t high) {
    if (high < 0 || low > largest) {
        return false;
    }
    if (first == sum->count) {
        return true;
    }
    const overlap_term term = sum->terms[first];
    const int64_t rest = largest - term.stride * term.most;
    const int64_t last = integer_min(term.most, high / term.stride);
    for (int64_t times = integer_divide_up(integer_max(low - rest, 0), term.stride); times <= last;
         times++) {
        if (reaches(sum, first + 1, rest, low - times * term.stride, high - times * term.stride)) {
            return true;
        }
    }
    return false;
}

overlap_span overlap_span_of(const sk_array *array, size_t size) {
    overlap_span span = {(uintptr_t)array->data, (uintptr_t)array->data + size};
    for (int dimension = 0; dimension < 4; dimension++) {
        const int64_t reach = (array->extent[dimension] - 1) * array->stride[dimension];
        *(reach < 0 ? &span.start : &span.end) += (uintptr_t)reach;
    }
    return span;
}

/* Counts up from the left array's first byte, and down from the right array's last. */
bool overlap_between(const sk_array *left, size_t left_size, const sk_array *right,
                     size_t right_size) {
    overlap_sum sum = {.count = 0};
    for (int dimension = 0; dimension < 4; dimension++) {
        add_term(&sum, left->stride[dimension], left->extent[dimension] - 1);
        add_term(&sum, right->stride[dimension], right->extent[dimension] - 1);
    }
    const int64_t distance = (int64_t)(overlap_span_of(right, right_size).end - 1 -
                                       overlap_span_of(left, left_size).start);
    const int64_t slack = (int64_t)(left_size - 1 + right_size - 1);
    return reaches(&sum, 0, sum.largest, distance - slack, distance);
}

/* Two positions that differ do so last in some dimension. So, for each dimension, the first slice
 * is compared with all the slices after it. */
bool overlap_within(const sk_array *array, size_t size) {
    sk_array first = *array;
    for (int dimension = 3; dimension >= 0; dimension--) {
        if (array->extent[dimension] == 1) {
            continue;
        }
        sk_array rest = first;
        rest.data = (char *)rest.data + rest.stride[dimension];
        rest.extent[dimension]--;
        first.extent[dimension] = 1;
        if (overlap_between(&first, size, &rest, size)) {
            return true;
        }
    }
    return false;
}

/* ---- Routes ---- */

static int compare_addresses(const void *left, const void *right) {
    const uintptr_t first = *(const uintptr_t *)left;
    const uintptr_t second = *(const uintptr_t *)right;
    return (first > second) - (first < second);
}

/* Whether any of the sorted addresses lies above `low` and below `high`. */
static bool any_between(const uintptr_t *sorted, int64_t count, uintptr_t low, uintptr_t high) {
    int64_t first = 0;
    for (int64_t end = count; first < end;) {
        const int64_t middle = first + (end - first) / 2;
        if (sorted[middle] > low) {
            end = middle;
        } else {
            first = middle + 1;
        }
    }
    return first < count && sorted[first] < high;
}

static sk_status search_addresses(const route *few, const route *many, bool *overlaps) {
    const int64_t count = route_count(few);
    memory_block block;
    ERROR_TRY(memory_allocate(&block, (size_t)count, sizeof(uintptr_t)));
    uintptr_t *const addresses = block.data;
    for (int64_t index = 0; index < count; index++) {
        addresses[index] = (uintptr_t)route_locate(few, index);
    }
    qsort(addresses, (size_t)count, sizeof *addresses, compare_addresses);
    *overlaps = false;
    for (int64_t index = 0; index < route_count(many) && !*overlaps; index++) {
        const uintptr_t start = (uintptr_t)route_locate(many, index);
        *overlaps = any_between(addresses, count, start - few->size, start + many->size);
    }
    memory_release(&block);
    return SK_OK;
}

sk_status overlap_of_routes(const route *left, const route *right, bool *overlaps) {
    const sk_array left_array = route_footprint(left);
    const sk_array right_array = route_footprint(right);
    *overlaps = overlap_between(&left_array, left->size, &right_array, right->size);
    if (!*overlaps || (route_is_strided(left) && route_is_strided(right))) {
        return SK_OK;
    }
    return route_count(left) < route_count(right) ? search_addresses(left, right, overlaps)
                                                  : search_addresses(right, left, overlaps);
}
