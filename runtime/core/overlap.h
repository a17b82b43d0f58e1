/* Whether elements share memory. The answers are exact: the two halves of a matrix, or two fields
 * of an array of structs, do not overlap. No array may be empty. */
#ifndef STREAMRT_CORE_OVERLAP_H
#define STREAMRT_CORE_OVERLAP_H

#include "core/route.h"

/* The addresses from an array's lowest byte up to, and not including, `end`. */
typedef struct overlap_span {
    uintptr_t start;
    uintptr_t end;
} overlap_span;

overlap_span overlap_span_of(const sk_array *array, size_t size);

static inline bool overlap_spans_meet(overlap_span left, overlap_span right) {
    return left.start < right.end && right.start < left.end;
}

bool overlap_between(const sk_array *left, size_t left_size, const sk_array *right,
                     size_t right_size);
bool overlap_within(const sk_array *array, size_t size);

/* Unless strides settle it, this sorts the addresses of the smaller route. */
sk_status overlap_of_routes(const route *left, const route *right, bool *overlaps);

#endif
