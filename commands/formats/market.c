/* Gives a parameter one part of a Matrix Market matrix, and writes arrays in that format. */
#include "formats/market.h"

#include "data/message.h"
#include "formats/lines.h"

#include <string.h>

typedef enum part {
    PART_DENSE,
    PART_VALUES,
    PART_COLUMNS,
    PART_ROWS,
    PART_ROW_START,
    PART_COUNT
} part;

static const char *const part_names[] = {"dense", "values", "columns", "rows", "row_start"};

static const sparse_matrix *find_matrix(reading *input) {
    for (const sparse_matrix *matrix = *input->matrices; matrix; matrix = matrix->next)
        if (strcmp(matrix->path, input->path) == 0)
            return matrix;
    sparse_matrix *matrix = ARENA_NEW(input->owner, sparse_matrix);
    *matrix = (sparse_matrix){.path = input->path, .next = *input->matrices};
    *input->matrices = matrix;
    return market_parse(input, matrix) ? matrix : NULL;
}

/* The names that programs commonly give the arrays of a sparse matrix. */
static part part_by_name(const reading *input) {
    const char *name = input->name;
    const bool is_index = !ir_is_real(input->result->element->fields->kind);
    const bool is_start =
        strcasestr(name, "start") || strcasestr(name, "ptr") || strcasestr(name, "offset");
    if (strcasestr(name, "val") || strcmp(name, "data") == 0)
        return PART_VALUES;
    if (is_index && strcasestr(name, "col"))
        return is_start ? PART_COUNT : PART_COLUMNS;
    if (is_index && strcmp(name, "indices") == 0)
        return PART_COLUMNS;
    if (is_index && (is_start || strcasestr(name, "row")))
        return is_start ? PART_ROW_START : PART_ROWS;
    return PART_COUNT;
}

/* PART_COUNT if it is not clear. */
static part choose_part(const reading *input, const sparse_matrix *matrix) {
    if (*input->part) {
        part named = PART_DENSE;
        while (named < PART_COUNT && strcmp(input->part, part_names[named]) != 0)
            named++;
        return named;
    }
    const bool is_vector = matrix->rows == 1 || matrix->columns == 1;
    const part guess = matrix->is_dense || input->rank > 1 ? PART_DENSE : part_by_name(input);
    return guess == PART_COUNT && (input->rank == 0 || is_vector) ? PART_DENSE : guess;
}

/* ---- Storing ---- */

typedef struct taker {
    reading *input;
    const sparse_matrix *matrix;
    part part;
} taker;

static number number_of(const taker *self, size_t row, size_t entry, uint32_t field) {
    const sparse_matrix *matrix = self->matrix;
    switch (self->part) {
    case PART_COLUMNS:
        return ((const uint32_t *)matrix->column.data)[entry];
    case PART_ROWS:
        return row;
    case PART_ROW_START:
        return entry;
    default:
        return ((const double *)matrix->values.data)[entry * matrix->width + field];
    }
}

static bool report(const taker *self, size_t row, size_t entry, uint32_t field, number_loss loss) {
    reading *input = self->input;
    const char *place =
        self->part == PART_ROW_START
            ? arena_format(input->owner, "%s: the end of row %zu", input->path, row + 1)
            : arena_format(input->owner, "%s: entry (%zu, %u)", input->path, row + 1,
                           ((const uint32_t *)self->matrix->column.data)[entry] + 1);
    return reading_report(
        input, place, loss,
        number_value_text(input->owner, IR_F64, number_of(self, row, entry, field)),
        &input->result->element->fields[field]);
}

/* As in any text, the nearest real is no loss unless it is 0 or stands for an integer. */
static number_loss store(const taker *self, size_t row, size_t entry, bool reports) {
    const array *result = self->input->result;
    const sparse_matrix *matrix = self->matrix;
    const bool is_value = self->part <= PART_VALUES;
    size_t index = self->part == PART_ROW_START ? row + 1 : entry;
    if (self->part == PART_DENSE)
        index = row * matrix->columns + ((const uint32_t *)matrix->column.data)[entry];
    number_loss worst = LOSS_NONE;
    for (uint32_t i = 0; i < (is_value ? matrix->width : 1); i++) {
        const ir_field *field = &result->element->fields[i];
        void *element = array_at(result, index);
        const number_loss loss = number_store(field, element, number_of(self, row, entry, i));
        if (loss <= worst || (loss == LOSS_ROUNDED && is_value && !matrix->is_integer &&
                              number_load(field, element) != 0))
            continue;
        worst = loss;
        if (reports && !report(self, row, entry, i, loss))
            break;
    }
    return worst;
}

static number_loss store_row(const taker *self, size_t row, bool reports) {
    const size_t *starts = self->matrix->row_start.data;
    if (self->part == PART_ROW_START)
        return store(self, row, starts[row + 1], reports);
    number_loss worst = LOSS_NONE;
    for (size_t entry = starts[row]; entry < starts[row + 1] && worst <= LOSS_ROUNDED; entry++) {
        const number_loss loss = store(self, row, entry, reports);
        worst = loss > worst ? loss : worst;
    }
    return worst;
}

/* False unless the matrix holds the part in the very type that is wanted. */
static bool store_plainly(const taker *self) {
    const sparse_matrix *matrix = self->matrix;
    const array *result = self->input->result;
    const ir_kind kind = result->element->fields->kind;
    const bool is_same_value = self->part == PART_VALUES && kind == IR_F64 &&
                               result->element->size == matrix->values.element->size &&
                               format_is_uniform(result->element);
    const bool is_same_column = self->part == PART_COLUMNS && (kind == IR_I32 || kind == IR_U32);
    if (is_same_value || is_same_column)
        memcpy(result->data, is_same_value ? matrix->values.data : matrix->column.data,
               array_bytes(result));
    return is_same_value || is_same_column;
}

static bool store_rows(const taker *self) {
    const size_t rows = self->matrix->rows;
    size_t rounded = SIZE_MAX;
    size_t refused = SIZE_MAX;
#pragma omp parallel for reduction(min                                                             \
                                   : rounded,                                                      \
                                     refused) if (array_bytes(self->input->result) > 1 << 20)
    for (size_t row = 0; row < rows; row++) {
        const number_loss loss = store_row(self, row, false);
        if (loss == LOSS_ROUNDED && row < rounded)
            rounded = row;
        if (loss > LOSS_ROUNDED && row < refused)
            refused = row;
    }
    const size_t first = refused != SIZE_MAX ? refused : rounded;
    return first == SIZE_MAX || store_row(self, first, true) <= LOSS_ROUNDED;
}

static sk_shape shape_of(const taker *self) {
    const sparse_matrix *matrix = self->matrix;
    if (self->part == PART_DENSE)
        return reading_table_shape(self->input, matrix->rows, matrix->columns);
    return sk_shape1(self->part == PART_ROW_START
                         ? matrix->rows + 1
                         : ((const size_t *)matrix->row_start.data)[matrix->rows]);
}

static bool read_market(reading *input) {
    const sparse_matrix *matrix = find_matrix(input);
    if (!matrix)
        return false;
    const taker self = {input, matrix, choose_part(input, matrix)};
    if (self.part == PART_COUNT)
        return MESSAGE_ERROR(input->path,
                             "say which part '%s' is to get: %s:values, :columns, "
                             ":row_start, :rows or :dense",
                             input->name, input->path);
    const ir_element *element = input->result->element;
    const uint32_t width = self.part <= PART_VALUES ? matrix->width : 1;
    /* A real matrix may go to complex elements. */
    if (element->field_count != width && (element->field_count != 2 || self.part > PART_VALUES))
        return MESSAGE_ERROR(input->path, "its %s numbers do not suit type %s",
                             width == 2 ? "complex" : "single", element->name);
    if (self.part == PART_ROW_START)
        input->matrix_rows = matrix->rows;
    return array_allocate(input->result, shape_of(&self)) &&
           (store_plainly(&self) || store_rows(&self));
}

/* ---- Writing. A list is one column. ---- */

static bool accepts_market(const writing *self) {
    const ir_element *element = self->contents->element;
    const bool is_complex = element->field_count == 2 && ir_is_real(element->fields->kind);
    if (self->contents->shape.rank > 2 || (element->field_count > 1 && !is_complex))
        return MESSAGE_ERROR(self->path,
                             "a matrix has two dimensions of numbers, but '%s' is %s %s; "
                             "write a .npy file",
                             self->name, element->name,
                             shape_text(self->owner, self->contents->shape));
    return format_takes_no_part(self);
}

static size_t column_count(const array *contents) {
    return contents->shape.rank == 2 ? contents->shape.extent[1] : 1;
}

static size_t row_count(const array *contents) {
    return contents->shape.rank > 0 ? contents->shape.extent[0] : 1;
}

static size_t put_entry(const void *context, size_t index, char *out) {
    const array *contents = context;
    const size_t rows = row_count(contents);
    const size_t length = number_format_all(
        contents->element, array_at(contents, index % rows * column_count(contents) + index / rows),
        ' ', out);
    out[length - 1] = '\n';
    return length;
}

static bool write_market(FILE *file, const void *content) {
    const array *contents = ((const writing *)content)->contents;
    const ir_element *element = contents->element;
    fprintf(file, "%%%%MatrixMarket matrix array %s general\n%zu %zu\n",
            element->field_count == 2           ? "complex"
            : ir_is_real(element->fields->kind) ? "real"
                                                : "integer",
            row_count(contents), column_count(contents));
    return lines_write(file, shape_count(contents->shape), 2 * NUMBER_TEXT_SIZE, put_entry,
                       contents);
}

const format market_format = {
    .read = read_market, .accepts = accepts_market, .write = write_market};
