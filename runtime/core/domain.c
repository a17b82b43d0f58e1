/* Merges the dimensions of a domain, and finds the box in which a kernel needs no checks. */
#include "core/domain.h"

#include "core/integer.h"
#include "core/layout.h"
#include "core/part.h"

/* A fold loses little by taking rows of this length one at a time. */
#define LONG_ROW 512

/* ---- Merging ---- */

static bool may_merge(const launch *call) {
    if (call->count == call->frame.extent[0] || call->has_scales ||
        !(call->kernel->flags & SK_KERNEL_POSITION_FREE)) {
        return false;
    }
    if (call->kernel->order != NULL) {
        return layout_count(call->regions) == 1;
    }
    return launch_cell_count(call->kernel) == 0 ||
           (call->frame.extent[0] < LONG_ROW && layout_count(call->regions) == 1);
}

bool domain_needs_packing(const launch *call) {
    return launch_cell_count(call->kernel) > 0 && may_merge(call);
}

static bool follows_domain(const sk_kernel *kernel, uint32_t param) {
    const sk_role role = kernel->params[param].role;
    return role == SK_ROLE_IN || launch_role_is_output(role);
}

/* Whether dimension `outer` carries on where `inner` ends, in every stream. */
static bool continues(const launch *call, int inner, int outer) {
    const int64_t length = call->extent[inner];
    if ((call->kernel->flags & SK_KERNEL_INT_EXTENTS) && length * call->extent[outer] > INT32_MAX) {
        return false;
    }
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        if (!follows_domain(call->kernel, param)) {
            continue;
        }
        const int64_t *const stride = call->arrays[param].stride;
        const bool becomes_broadcast = length == 1 && stride[outer] == 0;
        if (stride[outer] != stride[inner] * length && !becomes_broadcast) {
            return false;
        }
    }
    return true;
}

static void move_strides(launch *call, int to, int from) {
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        if (follows_domain(call->kernel, param)) {
            call->arrays[param].stride[to] = call->arrays[param].stride[from];
        }
    }
}

static void merge_dimensions(launch *call) {
    int inner = 0;
    for (int outer = 1; outer < 4; outer++) {
        const int64_t length = call->extent[outer];
        if (length == 1) {
            continue;
        }
        inner += continues(call, inner, outer) ? 0 : 1;
        call->extent[outer] = 1;
        if (call->extent[inner] == 1) {
            move_strides(call, inner, outer);
        }
        call->extent[inner] *= length;
    }
}

void domain_broadcast(launch *call) {
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        sk_array *const array = &call->arrays[param];
        if (call->kernel->params[param].role == SK_ROLE_IN && array->extent[0] == 1 &&
            call->extent[0] > 1) {
            array->stride[0] = 0;
        }
    }
}

void domain_merge(launch *call) {
    domain_broadcast(call);
    if (may_merge(call)) {
        merge_dimensions(call);
    }
}

/* ---- The interior ---- */

/* Moves one face of the interior as near to `edge` as `fits` allows. Borders are mostly thin, so
 * the search gallops in from the edge before it bisects. */
static void push_face(launch *call, domain_test *fits, int64_t *face, int64_t edge) {
    const int64_t inward = *face > edge ? 1 : -1;
    int64_t accepted = (*face - edge) * inward; /* both are distances from the edge */
    int64_t refused = -1;
    while (accepted - refused > 1) {
        const int64_t galloped = refused < 1 ? refused + 1 : 2 * refused;
        const int64_t distance = integer_min(galloped, (accepted + refused) / 2);
        *face = edge + distance * inward;
        *(part_ask(call, fits, &call->interior) ? &accepted : &refused) = distance;
    }
    *face = edge + accepted * inward;
}

void domain_find_interior(launch *call) {
    domain_find_interior_by(call, call->kernel->fits);
}

void domain_find_interior_by(launch *call, domain_test *fits) {
    sk_box *const box = &call->interior;
    *box = domain_whole(call);
    if (fits == NULL || part_ask(call, fits, box)) {
        return;
    }
    for (int dimension = 0; dimension < 4; dimension++) {
        box->lo[dimension] = call->extent[dimension] / 2;
        box->hi[dimension] = box->lo[dimension] + 1;
    }
    if (!part_ask(call, fits, box)) {
        *box = (sk_box){{0}, {0}};
        return;
    }
    for (int dimension = 0; dimension < 4; dimension++) {
        push_face(call, fits, &box->lo[dimension], 0);
        push_face(call, fits, &box->hi[dimension], call->extent[dimension]);
    }
}
