/* Sorts a matrix's entries into compressed rows. */
#include "data/message.h"
#include "formats/market.h"

#include <omp.h>

enum { LEAST_SHARED = 1 << 16 };

static const ir_element start_element = {.name = "ulong", .size = sizeof(size_t)};
static const ir_element column_element = {.name = "uint", .size = sizeof(uint32_t)};

static bool is_mirrored(const market_entries *listed, market_position at) {
    return listed->symmetry != MARKET_GENERAL && at.row != at.column;
}

/* Leaves the start of each row in the place after its own. Tells if both triangles have entries. */
static bool count_rows(const market_entries *listed, const sparse_matrix *matrix, size_t *total) {
    size_t *counts = (size_t *)matrix->row_start.data + 1;
    const market_position *positions = listed->positions.data;
    bool above = false;
    bool below = false;
    for (size_t i = 0; i < listed->count; i++) {
        counts[positions[i].row]++;
        if (is_mirrored(listed, positions[i])) {
            counts[positions[i].column]++;
            *(positions[i].row < positions[i].column ? &above : &below) = true;
        }
    }
    *total = 0;
    for (size_t row = 0; row < matrix->rows; row++) {
        const size_t count = counts[row];
        counts[row] = *total;
        *total += count;
    }
    return above && below;
}

static void append(const sparse_matrix *matrix, uint32_t row, uint32_t column, const double *value,
                   const double *signs) {
    const size_t at = ((size_t *)matrix->row_start.data)[row + 1]++;
    ((uint32_t *)matrix->column.data)[at] = column;
    for (uint32_t i = 0; i < matrix->width; i++)
        ((double *)matrix->values.data)[at * matrix->width + i] = value[i] * signs[i];
}

/* Each thread goes through all entries, and places those of its own rows. */
static void distribute(const market_entries *listed, const sparse_matrix *matrix) {
    static const double signs[][2] = {[MARKET_GENERAL] = {1, 1},
                                      [MARKET_SYMMETRIC] = {1, 1},
                                      [MARKET_SKEW_SYMMETRIC] = {-1, -1},
                                      [MARKET_HERMITIAN] = {1, -1}};
    const market_position *positions = listed->positions.data;
#pragma omp parallel if (listed->count > LEAST_SHARED)
    {
        const size_t share = matrix->rows / (size_t)omp_get_num_threads() + 1;
        const size_t first = share * (size_t)omp_get_thread_num();
        for (size_t i = 0; i < listed->count; i++) {
            const market_position at = positions[i];
            const double *value = array_at(&listed->values, i);
            if (at.row - first < share)
                append(matrix, at.row, at.column, value, signs[MARKET_GENERAL]);
            if (is_mirrored(listed, at) && at.column - first < share)
                append(matrix, at.column, at.row, value, signs[listed->symmetry]);
        }
    }
}

/* ---- Within rows ---- */

static void exchange(const sparse_matrix *matrix, size_t a, size_t b) {
    uint32_t *columns = matrix->column.data;
    double *values = matrix->values.data;
    const uint32_t column = columns[a];
    columns[a] = columns[b];
    columns[b] = column;
    for (uint32_t i = 0; i < matrix->width; i++) {
        const double value = values[a * matrix->width + i];
        values[a * matrix->width + i] = values[b * matrix->width + i];
        values[b * matrix->width + i] = value;
    }
}

/* Shell's sort, since columns and values lie apart. A row that is in order takes one pass. Tells
 * whether a column is there twice. */
static bool sort_row(const sparse_matrix *matrix, size_t start, size_t end) {
    const uint32_t *columns = matrix->column.data;
    size_t sorted = start + 1;
    while (sorted < end && columns[sorted - 1] < columns[sorted])
        sorted++;
    if (sorted >= end)
        return false;
    for (size_t gap = end - start; gap > 1;) {
        gap = gap < 8 ? 1 : gap * 4 / 9 | 1;
        for (size_t i = start + gap; i < end; i++)
            for (size_t at = i; at >= start + gap && columns[at - gap] > columns[at]; at -= gap)
                exchange(matrix, at - gap, at);
    }
    for (size_t i = start + 1; i < end; i++)
        if (columns[i - 1] == columns[i])
            return true;
    return false;
}

/* A symmetric file that has an entry and its mirror image would count it double. */
static bool add_up_repeats(const sparse_matrix *matrix, bool has_both_triangles) {
    size_t *starts = matrix->row_start.data;
    uint32_t *columns = matrix->column.data;
    double *values = matrix->values.data;
    size_t from = 0;
    size_t to = 0;
    for (size_t row = 0; row < matrix->rows; starts[++row] = to) {
        for (; from < starts[row + 1]; from++) {
            const bool repeats = to > starts[row] && columns[to - 1] == columns[from];
            if (repeats && has_both_triangles && columns[from] != row)
                return MESSAGE_ERROR(matrix->path,
                                     "it is declared symmetric, so it may list only one "
                                     "of (%zu, %u) and (%u, %zu)",
                                     row + 1, columns[from] + 1, columns[from] + 1, row + 1);
            to += !repeats;
            columns[to - 1] = columns[from];
            for (uint32_t i = 0; i < matrix->width; i++) {
                double *sum = &values[(to - 1) * matrix->width + i];
                *sum = repeats ? *sum + values[from * matrix->width + i]
                               : values[from * matrix->width + i];
            }
        }
    }
    return true;
}

bool market_compress(const market_entries *listed, sparse_matrix *matrix) {
    matrix->row_start.element = &start_element;
    matrix->column.element = &column_element;
    matrix->values.element = listed->values.element;
    if (!array_allocate(&matrix->row_start, sk_shape1(matrix->rows + 1)))
        return false;
    size_t total;
    const bool has_both_triangles = count_rows(listed, matrix, &total);
    if (!array_allocate(&matrix->column, sk_shape1(total)) ||
        !array_allocate(&matrix->values, sk_shape1(total)))
        return false;
    distribute(listed, matrix);
    const size_t *starts = matrix->row_start.data;
    bool has_repeats = false;
#pragma omp parallel for schedule(dynamic, 1024)                                                   \
    reduction(|                                                                                    \
              : has_repeats) if (total > LEAST_SHARED)
    for (size_t row = 0; row < matrix->rows; row++)
        has_repeats |= sort_row(matrix, starts[row], starts[row + 1]);
    return !has_repeats || add_up_repeats(matrix, has_both_triangles);
}

void market_release(sparse_matrix *matrices) {
    for (; matrices; matrices = matrices->next) {
        array_release(&matrices->row_start);
        array_release(&matrices->column);
        array_release(&matrices->values);
    }
}
