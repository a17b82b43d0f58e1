/* What an entry needs of a launch to be right, and what it needs to be worth its while. */
#include "device/choice.h"

#include "core/domain.h"
#include "core/integer.h"
#include "core/part.h"
#include "device/grid.h"
#include "device/results.h"

/* Leaves room in an int for the positions of the last group, which may overhang the domain. */
#define LONGEST_NEAR_EXTENT (INT32_MAX - (INT64_C(1) << 24))

/* A CPU's compiler turns a group into loops, and takes many seconds over one with barriers. Only a
 * launch of about a second wins that back. */
#define LEAST_WORK_FOR_BARRIERS 2e9F

#define WIDEST_ACCESS 16

static bool array_suits(const device *owner, const sk_device_entry *entry, const sk_array *array,
                        int64_t offset, uint32_t alignment) {
    /* OpenCL's buffers are handles, and start on a boundary of at least 128 bytes. */
    uint64_t bits = owner->info.has_addresses ? (uintptr_t)array->data : (uint64_t)offset;
    int64_t span = 0;
    for (int dimension = 0; dimension < 4; dimension++) {
        const int64_t stride = array->stride[dimension];
        if (array->extent[dimension] > 1) {
            bits |= dimension > 0 ? (uint64_t)stride : 0;
            span += (stride < 0 ? -stride : stride) * (array->extent[dimension] - 1);
        }
    }
    return span < entry->most_bytes && (bits & (alignment - 1)) == 0;
}

/* Merging dimensions moves a stream's strides and leaves its extents, so the domain's stand in. */
static sk_array array_as_run(const launch *call, uint32_t param) {
    sk_array array = call->arrays[param];
    if (!launch_role_is_array(call->kernel->params[param].role)) {
        for (int dimension = 0; dimension < 4; dimension++) {
            array.extent[dimension] = part_extent(call)[dimension];
        }
    }
    return array;
}

static bool arrays_suit(const device *owner, const launch *call, const sk_device_entry *entry) {
    for (uint32_t index = 0; index < entry->input_count; index++) {
        const sk_input *const input = &entry->inputs[index];
        if (input->kind != SK_INPUT_DATA ||
            (entry->layout == SK_LAYOUT_BOXES &&
             launch_role_is_result(call->kernel->params[input->param].role))) {
            continue;
        }
        const sk_array array = array_as_run(call, input->param);
        if (!array_suits(owner, entry, &array, call->operands[input->param].offset, input->part)) {
            return false;
        }
    }
    return true;
}

static bool domain_suits(const launch *call, const sk_device_entry *entry) {
    const bool is_block = entry->layout == SK_LAYOUT_BLOCK;
    for (int dimension = 0; dimension < 4; dimension++) {
        const int64_t extent = call->extent[dimension];
        const int64_t regions = launch_cell_count(call->kernel) > 0 ? call->regions[dimension] : 1;
        const bool cuts_tiles =
            dimension < 2 && regions > 1 && entry->layout != SK_LAYOUT_BOXES &&
            (entry->layout != SK_LAYOUT_TILES || extent / regions % entry->tile[dimension] != 0);
        const bool has_border =
            call->interior.lo[dimension] > 0 || call->interior.hi[dimension] < extent;
        if (part_extent(call)[dimension] > LONGEST_NEAR_EXTENT || cuts_tiles ||
            (is_block && has_border)) {
            return false;
        }
    }
    return entry->accepts == NULL || part_ask(call, entry->accepts, &call->interior);
}

/* Tiles leave fewer threads, and are lost on a domain that does not fill half of them. */
static bool is_worthwhile(const launch *call, const sk_device_entry *entry,
                          const device_info *info) {
    if (entry->load == 0) {
        return true;
    }
    if (info->is_cpu && (entry->layout != SK_LAYOUT_TILES || grid_has_tallies(call, entry)) &&
        (call->kernel->cost == NULL ||
         (float)call->count * call->kernel->cost(&call->frame) < LEAST_WORK_FOR_BARRIERS)) {
        return false;
    }
    if (entry->layout == SK_LAYOUT_BOXES) {
        return true;
    }
    if (entry->layout == SK_LAYOUT_TEAMS_X || entry->layout == SK_LAYOUT_TEAMS_Y) {
        return grid_team_size(call, entry, info) > 1;
    }
    const bool is_block = entry->layout == SK_LAYOUT_BLOCK;
    if (entry->trips != NULL && entry->trips(&call->frame) < (float)entry->threads) {
        return false;
    }
    const int64_t tile = (int64_t)entry->tile[0] * entry->tile[1];
    int64_t tiles = call->extent[2] * call->extent[3];
    for (int dimension = 0; dimension < 2; dimension++) {
        tiles *= integer_divide_up(call->extent[dimension], entry->tile[dimension]);
    }
    /* A thread whose tile overhangs the domain runs its instances one by one. */
    const bool fills = is_block ? 2 * call->extent[0] > entry->tile[0] &&
                                      tiles * tile <= call->count * 2 + call->count / 2
                                : tiles * tile <= call->count + call->count / 4;
    return fills && tiles * (is_block ? entry->threads : 1) >= entry->load * info->unit_count;
}

static bool group_suits(const sk_device_entry *entry, const device_info *info,
                        const device_function *function) {
    const int64_t side = entry->layout == SK_LAYOUT_BLOCK
                             ? info->max_group[0]
                             : integer_min(info->max_group[0], info->max_group[1]);
    return (entry->layout != SK_LAYOUT_BLOCK && entry->layout != SK_LAYOUT_WINDOWS) ||
           entry->threads <= integer_min(function->max_group, side);
}

/* Boxes leave their results on the device, which a launch in chunks cannot wait for. */
static bool layout_suits(const launch *call, const sk_device_entry *entry) {
    for (uint32_t param = 0; entry->layout == SK_LAYOUT_BOXES && param < call->kernel->param_count;
         param++) {
        if (call->operands[param].chunked) {
            return false;
        }
    }
    return entry->layout != SK_LAYOUT_BOXES || results_suit(call);
}

/* A rank has only the rows that its instances read, and groups that stage theirs read further. */
static bool part_suits(const launch *call, const sk_device_entry *entry) {
    if (!part_is_shifted(call)) {
        return true;
    }
    const int axis = call->part->axis;
    const int64_t tile = axis < 2 ? entry->tile[axis] : 1;
    if (entry->layout == SK_LAYOUT_WINDOWS || entry->layout == SK_LAYOUT_BOXES ||
        (entry->layout == SK_LAYOUT_BLOCK && call->extent[axis] % tile != 0)) {
        return false;
    }
    return call->part->origin % (axis == 0 ? tile * WIDEST_ACCESS : tile) == 0;
}

static bool suits(const device *owner, const launch *call, const sk_device_entry *entry) {
    return !entry->takes_views && layout_suits(call, entry) && part_suits(call, entry) &&
           is_worthwhile(call, entry, &owner->info) && domain_suits(call, entry) &&
           arrays_suit(owner, call, entry);
}

/* No array comes to span more than its stream does, or than it would if it were packed. */
const sk_device_entry *choice_find_views(const device *owner, const launch *call) {
    const sk_code *const code = &call->kernel->code[owner->target];
    const sk_device_entry *const entry =
        code->variant_count > 1 ? &code->entries[code->variant_count - 2] : NULL;
    if (entry == NULL || !entry->takes_views || call->part != NULL || call->count == 0 ||
        call->count > LONGEST_NEAR_EXTENT) {
        return NULL;
    }
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        const sk_stream *const stream = call->operands[param].stream;
        const int64_t size = (int64_t)sk_type_size(call->kernel->params[param].type);
        if (stream != NULL &&
            ((int64_t)(stream->span.end - stream->span.start) >= entry->most_bytes ||
             integer_max(stream->count, call->count) >= entry->most_bytes / size)) {
            return NULL;
        }
    }
    return entry;
}

/* They spare each thread of a light kernel a tenth of its instructions. */
static unsigned facts_of(const launch *call, const sk_device_entry *entry) {
    const sk_box whole = domain_whole(call);
    const int64_t *const extent = part_extent(call);
    const bool is_plane = extent[2] * extent[3] == 1;
    const bool is_interior = entry->layout == SK_LAYOUT_WINDOWS
                                 ? entry->fits == NULL || entry->fits(&call->frame, &whole)
                                 : memcmp(&whole, &call->interior, sizeof whole) == 0;
    /* A group that fills windows has several rows of threads, however few the domain has. */
    const bool is_row = extent[1] == 1 && entry->layout != SK_LAYOUT_WINDOWS;
    return (is_row ? SK_FACT_ONE_ROW : 0U) | (is_plane ? SK_FACT_ONE_PLANE : 0U) |
           (is_interior ? SK_FACT_INTERIOR : 0U);
}

sk_status choice_find_entry(device *owner, const launch *call, const sk_device_entry **entry,
                            const device_function **function) {
    const sk_code *const code = &call->kernel->code[owner->target];
    const uint32_t last = code->variant_count - 1;
    for (uint32_t index = 0; index < last; index++) {
        *entry = &code->entries[index];
        if (call->views != NULL ? *entry != call->views : !suits(owner, call, *entry)) {
            continue;
        }
        ERROR_TRY(
            device_find_special(owner, call->kernel, index, facts_of(call, *entry), function));
        if (call->views != NULL ||
            ((*function)->max_group > 0 && group_suits(*entry, &owner->info, *function))) {
            return SK_OK;
        }
    }
    *entry = &code->entries[last];
    return device_find_function(owner, call->kernel, last, function);
}
