/* Cuts the boxes of a fold among teams and pieces, and looks after the buffers of its results. */
#include "device/results.h"

#include "core/integer.h"
#include "core/layout.h"
#include "device/buffers.h"
#include "device/helpers.h"
#include "device/residence.h"

#define WARP 32
#define CUT_DIMENSIONS 3

/* A thread's share should outweigh its set-up. It may be longer where that leaves enough threads,
 * up to what it adds as accurately as a tree. */
#define SHORTEST_SHARE 4
#define SHARE_IN_WARP 8
#define SHARE_WORTH_A_PIECE 32
#define LONGEST_SHARE 256
#define THREADS_PER_UNIT 4096

/* So many lanes side by side read whole lines of memory. */
#define WIDE_GROUP 64

/* Keeps the bytes of any result's cells within an int. */
#define MOST_CELL_BYTES (INT64_C(1) << 30)

typedef struct cutter {
    int64_t side[CUT_DIMENSIONS];
    int64_t team[CUT_DIMENSIONS];
    int64_t length[CUT_DIMENSIONS];
} cutter;

static bool is_result(const launch *call, uint32_t param) {
    return launch_role_is_result(call->kernel->params[param].role);
}

static size_t size_of(const launch *call, uint32_t param) {
    return sk_type_size(call->kernel->params[param].type);
}

/* Along w each position has cells of its own, and elsewhere few pieces are short. */
bool results_suit(const launch *call) {
    const int64_t boxes = layout_count(call->regions);
    const int64_t cells = boxes / call->regions[3] * call->extent[3] +
                          call->count / SHORTEST_SHARE / SHARE_IN_WARP * 2;
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        if (is_result(call, param) && cells > MOST_CELL_BYTES / (int64_t)size_of(call, param)) {
            return false;
        }
    }
    return boxes > 1;
}

/* ---- The cut ---- */

static int64_t share_of(const cutter *cut) {
    int64_t share = 1;
    for (int dimension = 0; dimension < CUT_DIMENSIONS; dimension++) {
        share *= integer_divide_up(cut->length[dimension], cut->team[dimension]);
    }
    return share;
}

static void grow_team(cutter *cut, int dimension, int64_t most, int64_t least_share) {
    while (2 * cut->team[dimension] <= integer_min(most, cut->side[dimension]) &&
           share_of(cut) >= 2 * least_share) {
        cut->team[dimension] *= 2;
    }
}

/* A team lies along x as far as that makes its reads wide, and past that only shortens shares. */
static void form_teams(cutter *cut, const int64_t most[2], int64_t size, int64_t boxes_across,
                       int64_t wanted) {
    if (cut->side[0] >= 2 * SHORTEST_SHARE) {
        grow_team(cut, 0, integer_min(most[0], SHORTEST_SHARE), SHORTEST_SHARE);
        grow_team(cut, 0, integer_min(most[0], WARP), SHARE_IN_WARP);
    }
    grow_team(cut, 0, integer_min(most[0], cut->side[0] / SHARE_IN_WARP), wanted);
    const int64_t width =
        integer_max(cut->team[0], integer_min(cut->team[0] * boxes_across, WIDE_GROUP));
    grow_team(cut, 1, integer_min(most[1], size / integer_power_of_two_up(width)), wanted);
}

/* The slowest dimensions are cut first, which keeps a piece's rows whole. */
static void cut_pieces(cutter *cut, int64_t longest) {
    for (int dimension = CUT_DIMENSIONS; dimension-- > 0 && share_of(cut) > longest;) {
        const int64_t steps = integer_divide_up(cut->side[dimension], cut->team[dimension]);
        const int64_t most = integer_max(longest / (share_of(cut) / steps), 1);
        const int64_t even = integer_divide_up(steps, integer_divide_up(steps, most));
        cut->length[dimension] = integer_min(even * cut->team[dimension], cut->side[dimension]);
    }
}

static void record_cut(grid_plan *plan, const launch *call, const cutter *cut) {
    for (int dimension = 0; dimension < CUT_DIMENSIONS; dimension++) {
        const int64_t pieces = integer_divide_up(cut->side[dimension], cut->length[dimension]);
        plan->cut[SK_CUT_SIDE][dimension] = (int32_t)cut->side[dimension];
        plan->cut[SK_CUT_PIECES][dimension] = (int32_t)pieces;
        plan->cut[SK_CUT_LENGTH][dimension] = (int32_t)cut->length[dimension];
        plan->cut[SK_CUT_TEAM][dimension] = (int32_t)cut->team[dimension];
        plan->extent[dimension] = plan->section[dimension] = pieces * call->regions[dimension];
    }
}

void results_cut(grid_plan *plan, const launch *call, const device_info *info, int64_t max_group) {
    const int64_t size = integer_power_of_two_down(integer_clamp(max_group, 1, SK_MAX_GROUP));
    const int64_t most[2] = {integer_min(size, info->max_group[0]),
                             integer_min(size, info->max_group[1])};
    const int64_t wanted = integer_clamp(call->count / (info->unit_count * THREADS_PER_UNIT),
                                         SHARE_IN_WARP, LONGEST_SHARE);
    cutter cut;
    for (int dimension = 0; dimension < CUT_DIMENSIONS; dimension++) {
        cut.length[dimension] = cut.side[dimension] =
            call->extent[dimension] / call->regions[dimension];
        cut.team[dimension] = 1;
    }
    form_teams(&cut, most, size, call->regions[0], integer_min(wanted, SHARE_WORTH_A_PIECE));
    cut_pieces(&cut, integer_clamp(2 * wanted, 2 * SHARE_WORTH_A_PIECE, LONGEST_SHARE));
    record_cut(plan, call, &cut);

    const int64_t across = integer_min(most[0], size / cut.team[1]) / cut.team[0];
    const int64_t groups = integer_divide_up(plan->extent[0], across);
    const int64_t even = groups > 1 ? across : plan->extent[0];
    plan->threads[0] = even * cut.team[0];
    const int64_t down = integer_min(most[1], size / plan->threads[0]) / cut.team[1];
    plan->threads[1] = integer_min(down, plan->extent[1]) * cut.team[1];
}

/* ---- The results ---- */

static bool stays_on_device(const launch *call, uint32_t param) {
    const sk_stream *const stream = call->operands[param].stream;
    return stream != NULL && stream->storage != NULL && stream->packed;
}

static bool has_gaps(const launch *call, uint32_t param) {
    size_t folded = 0;
    for (uint32_t index = 0; index < call->kernel->fold_count; index++) {
        const sk_fold *const fold = &call->kernel->folds[index];
        folded += fold->param == param ? sk_type_size(fold->type) : 0;
    }
    return folded < size_of(call, param);
}

static sk_status place_result(device *owner, launch *call, uint32_t param, const grid_plan *plan) {
    const size_t size = size_of(call, param);
    const size_t bytes = (size_t)layout_count(call->arrays[param].extent) * size;
    launch_operand *const operand = &call->operands[param];
    if (stays_on_device(call, param)) {
        ERROR_TRY(residence_bring(operand->stream->storage, owner, false));
        operand->result = operand->stream->storage->buffer;
    } else {
        ERROR_TRY(buffers_borrow(owner, bytes, &operand->result));
    }
    void *cells = operand->result;
    const size_t cell_bytes = (size_t)layout_count(plan->extent) * size;
    ERROR_TRY(cell_bytes > bytes ? buffers_borrow(owner, cell_bytes, &cells) : SK_OK);
    const sk_array packed = layout_packed(cells, plan->extent, size);
    memcpy(call->arrays[param].stride, packed.stride, sizeof packed.stride);
    device_point_array(owner, call, param, (device_place){cells, 0});
    return cells == operand->result ? SK_OK : helpers_prepare_cells(owner);
}

sk_status results_place(device *owner, launch *call, const grid_plan *plan) {
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        ERROR_TRY(is_result(call, param) ? place_result(owner, call, param, plan) : SK_OK);
    }
    return SK_OK;
}

/* Members that no fold names, and padding, come out as zeros. */
sk_status results_clear(device *owner, const launch *call) {
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        if (is_result(call, param) && has_gaps(call, param)) {
            const size_t bytes =
                (size_t)layout_count(call->arrays[param].extent) * size_of(call, param);
            ERROR_TRY(owner->backend->zero(owner->self, call->operands[param].result, bytes));
        }
    }
    return SK_OK;
}

sk_status results_finish(device *owner, const launch *call, const grid_plan *plan,
                         uint64_t channels) {
    for (uint32_t index = 0; index < call->kernel->fold_count; index++) {
        const sk_fold *const fold = &call->kernel->folds[index];
        const size_t size = size_of(call, fold->param);
        const sk_array *const array = &call->arrays[fold->param];
        const sk_array cells = layout_packed(array->data, plan->extent, size);
        const sk_array result =
            layout_packed(call->operands[fold->param].result, array->extent, size);
        ERROR_TRY(cells.data == result.data
                      ? SK_OK
                      : helpers_fold_cells(owner, fold, size, fold->offset, &cells, &result));
    }
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        if (is_result(call, param) && stays_on_device(call, param)) {
            residence_wrote(call->operands[param].stream, channels);
        }
    }
    return SK_OK;
}

bool results_need_host(const launch *call) {
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        if (is_result(call, param) && !stays_on_device(call, param)) {
            return true;
        }
    }
    return false;
}

sk_status results_deliver(device *owner, const launch *call) {
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        const sk_stream *const stream = call->operands[param].stream;
        if (!is_result(call, param) || stays_on_device(call, param)) {
            continue;
        }
        const route host =
            stream ? stream->way : route_of_bytes(call->frame.args[param], size_of(call, param));
        ERROR_TRY(transfer_read(owner, (device_place){call->operands[param].result, 0}, &host));
        if (stream != NULL) {
            stream_wrote_on_host(stream);
        }
    }
    return SK_OK;
}

/* ---- Scalar results ---- */

bool results_can_be_kept(const launch *call) {
    bool can =
        call->keepers != NULL && call->kernel->order == NULL && launch_cell_count(call->kernel) > 0;
    for (uint32_t index = 0; can && index < call->kernel->fold_count; index++) {
        const sk_fold *const fold = &call->kernel->folds[index];
        can = sk_type_size(fold->type) >= sizeof(int32_t) && !has_gaps(call, fold->param);
    }
    return can;
}

sk_status results_keep(device *owner, const launch *call, void *partials, const int64_t groups[4],
                       uint64_t channels) {
    const size_t size = call->kernel->fold_count * sizeof(sk_cell);
    const sk_array cells = layout_packed(partials, groups, size);
    for (uint32_t index = 0; index < call->kernel->fold_count; index++) {
        const sk_fold *const fold = &call->kernel->folds[index];
        const sk_stream *const keeper = call->keepers[fold->param];
        ERROR_TRY(residence_bring(keeper->storage, owner, false));
        const sk_array result = layout_packed(keeper->storage->buffer, keeper->layout.extent, size);
        ERROR_TRY(helpers_fold_cells(owner, fold, size, index * sizeof(sk_cell), &cells, &result));
        residence_wrote(keeper, channels);
    }
    return SK_OK;
}
