/* The arithmetic of partial results, their trees, and the writing of a reduction's results. */
#include "core/fold.h"

#include "core/layout.h"
#include "core/type.h"

#include <math.h>
#include <string.h>

/* So many values are combined in a tight loop before they join a tree. A power of two. */
#define BLOCK 256

/* ---- Cells ---- */

static bool is_signed(type_scalar scalar) {
    return scalar == TYPE_CHAR || scalar == TYPE_SHORT || scalar == TYPE_INT || scalar == TYPE_LONG;
}

static sk_cell integer_cell(sk_type type, uint64_t bits) {
    return sk_type_size(type) == 8 ? (sk_cell){.u64 = bits} : (sk_cell){.u32 = (uint32_t)bits};
}

static uint64_t integer_identity(const sk_fold *fold) {
    const type_scalar scalar = type_scalar_of(fold->type);
    const uint64_t ones =
        scalar == TYPE_BOOL ? 1 : UINT64_MAX >> (64 - 8 * sk_type_size(fold->type));
    switch (fold->op) {
    case SK_FOLD_MUL:
        return 1;
    case SK_FOLD_AND:
        return is_signed(scalar) ? UINT64_MAX : ones;
    case SK_FOLD_MIN:
        return is_signed(scalar) ? ones >> 1 : ones;
    case SK_FOLD_MAX:
        return is_signed(scalar) ? ~(ones >> 1) : 0;
    default:
        return 0;
    }
}

/* `far` is what a minimum of reals starts from: NaN, or infinity for an empty domain. */
static sk_cell identity(const sk_fold *fold, float far) {
    float real = fold->op == SK_FOLD_MUL ? 1 : 0;
    if (fold->op == SK_FOLD_MIN || fold->op == SK_FOLD_MAX) {
        real = fold->op == SK_FOLD_MIN ? far : -far;
    }
    switch (type_scalar_of(fold->type)) {
    case TYPE_FLOAT:
        return (sk_cell){.f32 = real};
    case TYPE_DOUBLE:
        return (sk_cell){.f64 = real};
    default:
        return integer_cell(fold->type, integer_identity(fold));
    }
}

/* Serves floats too: a double's sum or product of two floats rounds to the float's own. */
static inline double combine_reals(sk_fold_op op, double left, double right) {
    switch (op) {
    case SK_FOLD_ADD:
        return left + right;
    case SK_FOLD_MUL:
        return left * right;
    case SK_FOLD_MIN:
        return right < left || isnan(left) ? right : left;
    default:
        return right > left || isnan(left) ? right : left;
    }
}

static uint64_t combine_integers(const sk_fold *fold, uint64_t left, uint64_t right) {
    const uint64_t sign = (uint64_t)is_signed(type_scalar_of(fold->type))
                          << (sk_type_size(fold->type) == 8 ? 63 : 31);
    switch (fold->op) {
    case SK_FOLD_ADD:
        return left + right;
    case SK_FOLD_MUL:
        return left * right;
    case SK_FOLD_AND:
        return left & right;
    case SK_FOLD_OR:
        return left | right;
    case SK_FOLD_XOR:
        return left ^ right;
    default:
        return ((right ^ sign) < (left ^ sign)) == (fold->op == SK_FOLD_MIN) ? right : left;
    }
}

static inline sk_cell combine(const sk_fold *fold, sk_cell left, sk_cell right) {
    switch (type_scalar_of(fold->type)) {
    case TYPE_FLOAT:
        return (sk_cell){.f32 = (float)combine_reals(fold->op, left.f32, right.f32)};
    case TYPE_DOUBLE:
        return (sk_cell){.f64 = combine_reals(fold->op, left.f64, right.f64)};
    case TYPE_LONG:
    case TYPE_ULONG:
        return (sk_cell){.u64 = combine_integers(fold, left.u64, right.u64)};
    default:
        return (sk_cell){.u32 = (uint32_t)combine_integers(fold, left.u32, right.u32)};
    }
}

/* Scalars narrower than a cell's members, as they lie in an element. */
typedef union narrow_scalar {
    uint8_t u8;
    uint16_t u16;
} narrow_scalar;

void fold_store(const sk_fold *fold, char *element, sk_cell cell) {
    char *const to = element + fold->offset;
    const size_t size = sk_type_size(fold->type);
    if (size == 4) {
        memcpy(to, &cell, 4);
    } else if (size == 8) {
        memcpy(to, &cell, 8);
    } else if (size == 2) {
        memcpy(to, &(narrow_scalar){.u16 = (uint16_t)cell.u32}, 2);
    } else {
        const bool is_bool = type_scalar_of(fold->type) == TYPE_BOOL;
        memcpy(to, &(narrow_scalar){.u8 = is_bool ? cell.u32 != 0 : (uint8_t)cell.u32}, 1);
    }
}

sk_cell fold_start(const sk_fold *fold) {
    return identity(fold, NAN);
}

static sk_cell load(const sk_fold *fold, const char *element) {
    const size_t size = sk_type_size(fold->type);
    sk_cell cell = {.u64 = 0};
    narrow_scalar narrow = {0};
    if (size >= 4) {
        layout_copy_element(&cell, element + fold->offset, size);
    } else {
        memcpy(&narrow, element + fold->offset, size);
        const uint32_t sign = (uint32_t)is_signed(type_scalar_of(fold->type)) << (8 * size - 1);
        cell.u32 = ((size == 2 ? narrow.u16 : narrow.u8) ^ sign) - sign;
    }
    return cell;
}

/* Skipping the identity keeps the sign of a zero that nothing was added to. */
void fold_join(const sk_fold *fold, char *to, const char *from, int64_t count, size_t size) {
    const sk_cell start = fold_start(fold);
    const bool is_long = sk_type_size(fold->type) == 8;
    for (; count > 0; count--, to += size, from += size) {
        const sk_cell right = load(fold, from);
        if (is_long ? right.u64 != start.u64 : right.u32 != start.u32) {
            fold_store(fold, to, combine(fold, load(fold, to), right));
        }
    }
}

/* ---- Trees ---- */

sk_cell *fold_tree_open(fold_tree *tree) {
    sk_cell *const leaf = tree->stack + (size_t)tree->depth++ * tree->width;
    for (uint32_t fold = 0; fold < tree->width; fold++) {
        leaf[fold] = fold_start(&tree->folds[fold]);
    }
    return leaf;
}

static void join_top_two(fold_tree *tree) {
    const sk_cell *const right = tree->stack + (size_t)--tree->depth * tree->width;
    sk_cell *const left = tree->stack + (size_t)(tree->depth - 1) * tree->width;
    for (uint32_t fold = 0; fold < tree->width; fold++) {
        left[fold] = combine(&tree->folds[fold], left[fold], right[fold]);
    }
}

/* The stack holds a full subtree for each bit of the count, so a carry is a join. */
void fold_tree_close(fold_tree *tree) {
    for (uint64_t count = ++tree->leaf_count; count % 2 == 0; count /= 2) {
        join_top_two(tree);
    }
}

const sk_cell *fold_tree_finish(fold_tree *tree) {
    while (tree->depth > 1) {
        join_top_two(tree);
    }
    return tree->stack;
}

static void add_block(fold_tree *tree, sk_cell *cells, size_t count) {
    const sk_fold fold = *tree->folds;
    for (; count > 1; count = (count + 1) / 2) {
        for (size_t pair = 0; pair < count / 2; pair++) {
            cells[pair] = combine(&fold, cells[2 * pair], cells[2 * pair + 1]);
        }
        cells[count / 2] = cells[count - 1];
    }
    *fold_tree_open(tree) = cells[0];
    fold_tree_close(tree);
}

/* Folds a whole array of cells in row-major order. */
static sk_cell fold_array(const sk_fold *fold, const sk_array *values) {
    sk_cell stack[FOLD_TREE_DEPTH];
    sk_cell block[BLOCK];
    fold_tree tree = {.folds = fold, .width = 1, .stack = stack};
    size_t filled = 0;
    int64_t position[4] = {0};
    do {
        const char *const row = layout_element(values, position);
        int64_t x = 0;
        do {
            if (filled == BLOCK) {
                add_block(&tree, block, BLOCK);
                filled = 0;
            }
            memcpy(&block[filled++], row + x * values->stride[0], sizeof *block);
        } while (++x < values->extent[0]);
    } while (layout_advance(position, values->extent, 1));
    add_block(&tree, block, filled);
    return *fold_tree_finish(&tree);
}

/* ---- Results ---- */

static sk_array result_array(const launch *call, uint32_t param) {
    const sk_stream *const stream = call->operands[param].stream;
    return stream ? stream->layout : (sk_array){call->frame.args[param], {1, 1, 1, 1}, {0}};
}

/* Members that no fold names, and padding, come out as zeros. */
static void clear_results(const launch *call) {
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        const sk_param *const declared = &call->kernel->params[param];
        const sk_stream *const stream = call->operands[param].stream;
        if (declared->role == SK_ROLE_REDUCE) {
            memset(call->frame.args[param], 0, sk_type_size(declared->type));
        } else if (declared->role == SK_ROLE_REDUCE_STREAM && stream->count > 0) {
            int64_t position[4] = {0};
            do {
                memset(layout_element(&stream->layout, position), 0, sk_type_size(declared->type));
            } while (layout_advance(position, stream->layout.extent, 0));
            stream_wrote_on_host(stream);
        }
    }
}

/* Gives each element of a fold's result the fold of its share of `values`. */
static void write_fold(const launch *call, const sk_fold *fold, const sk_array *values) {
    const sk_array result = result_array(call, fold->param);
    sk_array share = *values;
    sk_array corners = *values;
    for (int dimension = 0; dimension < 4; dimension++) {
        share.extent[dimension] /= result.extent[dimension];
        corners.stride[dimension] *= share.extent[dimension];
    }
    int64_t position[4] = {0};
    do {
        share.data = layout_element(&corners, position);
        fold_store(fold, layout_element(&result, position), fold_array(fold, &share));
    } while (layout_advance(position, result.extent, 0));
}

void fold_write_identities(const launch *call) {
    clear_results(call);
    for (uint32_t index = 0; index < call->kernel->fold_count; index++) {
        const sk_fold *const fold = &call->kernel->folds[index];
        const sk_array result = result_array(call, fold->param);
        int64_t position[4] = {0};
        for (bool more = layout_count(result.extent) > 0; more;
             more = layout_advance(position, result.extent, 0)) {
            fold_store(fold, layout_element(&result, position), identity(fold, INFINITY));
        }
    }
}

void fold_write_results(const launch *call, sk_cell *cells, const int64_t pieces[4]) {
    clear_results(call);
    const uint32_t width = call->kernel->fold_count;
    for (uint32_t index = 0; index < width; index++) {
        const sk_fold *const fold = &call->kernel->folds[index];
        if (layout_count(pieces) == 1) {
            fold_store(fold, result_array(call, fold->param).data, cells[index]);
        } else {
            const sk_array values = layout_packed(cells + index, pieces, width * sizeof(sk_cell));
            write_fold(call, fold, &values);
        }
    }
}

void fold_write_scalars(const sk_kernel *kernel, void *const *args, const sk_cell *cells) {
    for (uint32_t index = 0; index < kernel->fold_count; index++) {
        const sk_fold *const fold = &kernel->folds[index];
        if (kernel->params[fold->param].type != fold->type) {
            memset(args[fold->param], 0, sk_type_size(kernel->params[fold->param].type));
        }
    }
    for (uint32_t index = 0; index < kernel->fold_count; index++) {
        fold_store(&kernel->folds[index], args[kernel->folds[index].param], cells[index]);
    }
}
