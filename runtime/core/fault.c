/* The messages of failed checks: the line, what went wrong there, and the instance. */
#include "core/fault.h"

#include "core/error.h"
#include "core/layout.h"
#include "core/part.h"

#include <inttypes.h>
#include <string.h>

#define SITE_OF_TARGET UINT32_MAX

sk_fault fault_of_target(const char *text) {
    sk_fault fault = {.site = SITE_OF_TARGET};
    memcpy(&fault.index, (const void *)&text, sizeof text);
    return fault;
}

fault_context fault_context_of(const launch *call) {
    const launch *const whole = call->part != NULL ? call->part->whole : call;
    fault_context context = {.kernel = call->kernel, .rank = whole->rank};
    memcpy(context.extent, whole->frame.extent, sizeof context.extent);
    memcpy(context.merged_extent, part_extent(call), sizeof context.merged_extent);
    if (call->part != NULL && !part_is_shifted(call)) {
        context.first = call->part->origin * (whole->count / context.extent[call->part->axis]);
    }
    return context;
}

static sk_status draft_subscript(const sk_site *site, const sk_fault *fault) {
    error_draft("index %" PRId64 " is out of range for '%s', whose extent is %" PRId64,
                fault->index, site->text, fault->limit);
    if (site->rank > 1) {
        error_draft("%s in subscript %d of %d", error_drafted(), site->dimension + 1, site->rank);
    }
    return SK_ERROR_RANGE;
}

static void append_position(const fault_context *context, const char *opening, int64_t number) {
    int64_t position[4];
    layout_position(number, context->extent, position);
    for (int dimension = 0; dimension < context->rank; dimension++) {
        error_draft("%s%s%c=%" PRId64, error_drafted(), dimension == 0 ? opening : " ",
                    "xyzw"[dimension], position[dimension]);
    }
}

static sk_status draft_cause(const fault_context *context, const sk_site *site,
                             const sk_fault *fault) {
    switch (site->kind) {
    case SK_SITE_SUBSCRIPT:
        return draft_subscript(site, fault);
    case SK_SITE_ASSERT:
        return ERROR_SET(SK_ERROR_ASSERT, "assert(%s) failed", site->text);
    case SK_SITE_DIVIDE_BY_ZERO:
        return ERROR_SET(SK_ERROR_CHECK, "integer division by zero in '%s'", site->text);
    case SK_SITE_COLLISION:
        error_draft("a store to '%s' collides with one by the instance", site->text);
        append_position(context, " at ", (uint32_t)fault->index - 1);
        return SK_ERROR_CHECK;
    case SK_SITE_NAN:
        break;
    }
    return ERROR_SET(SK_ERROR_CHECK, "'%s' made a NaN", site->text);
}

sk_status fault_report(const fault_context *context, const sk_fault *fault) {
    if (fault->site == SITE_OF_TARGET) {
        const char *text = NULL;
        memcpy((void *)&text, &fault->index, sizeof text);
        return ERROR_SET(SK_ERROR_DEVICE, "%s", text);
    }
    const sk_site *const site = &context->kernel->sites[fault->site - 1];
    const sk_status status = draft_cause(context, site, fault);
    error_draft("%s:%" PRIu32 ": %s", site->file, site->line, error_drafted());
    /* Merging keeps the row-major order, so an instance's number leads back to the caller's shape.
     */
    if (fault->position[0] >= 0) {
        append_position(context, ", at position ",
                        context->first + layout_index(fault->position, context->merged_extent));
    }
    return status;
}
