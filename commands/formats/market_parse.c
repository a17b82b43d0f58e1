/* Reads the text of a Matrix Market file. */
#include "data/message.h"
#include "formats/lines.h"
#include "formats/market.h"

#include <endian.h>
#include <string.h>
#include <strings.h>

static const ir_element position_element = {.name = "uint2", .size = sizeof(market_position)};
static const ir_element value_elements[] = {{.name = "double", .size = sizeof(double)},
                                            {.name = "double2", .size = 2 * sizeof(double)}};
static const ir_field real_field = {.kind = IR_F64};

typedef struct parser {
    reading *input;
    sparse_matrix *matrix;
    market_entries listed;
    bool is_pattern;
} parser;

/* ---- Words ---- */

typedef struct word {
    const char *start;
    size_t length; /* 0 at the end of a line */
} word;

static bool is_line_end(const char *at, const char *end) {
    return at == end || *at == '\n' || *at == '\r';
}

/* Finds the first space or control character, eight bytes at a time. */
static inline const char *word_end(const char *at, const char *end) {
    for (uint64_t bytes; end - at >= 8; at += 8) {
        memcpy(&bytes, at, sizeof bytes);
        bytes = le64toh(bytes);
        const uint64_t blanks = (bytes - 0x2121212121212121U) & ~bytes & 0x8080808080808080U;
        if (blanks)
            return at + __builtin_ctzll(blanks) / 8;
    }
    while (at < end && (unsigned char)*at > ' ')
        at++;
    return at;
}

static inline word next_word(const char **at, const char *end) {
    const char *start = *at;
    while (start < end && (*start == ' ' || *start == '\t'))
        start++;
    *at = word_end(start, end);
    return (word){start, (size_t)(*at - start)};
}

/* Moves to the first word of the next line that is neither blank nor a comment. */
static bool find_content(const char **at, const char *end) {
    while (*at < end) {
        if (**at == '%')
            *at = lines_next(*at, end);
        else if (**at == ' ' || **at == '\t' || is_line_end(*at, end))
            ++*at;
        else
            return true;
    }
    return false;
}

/* SIZE_MAX if it is no whole number. */
static size_t count_in(word digits) {
    size_t value = 0;
    for (size_t i = 0; i < digits.length; i++) {
        const unsigned char digit = (unsigned char)(digits.start[i] - '0');
        if (digit > 9 || i >= 18)
            return SIZE_MAX;
        value = value * 10 + digit;
    }
    return digits.length ? value : SIZE_MAX;
}

/* The index of the next word among those that end with null, or -1. */
static int choose(const char **at, const char *end, const char *const *choices) {
    const word found = next_word(at, end);
    for (int i = 0; choices[i]; i++)
        if (strlen(choices[i]) == found.length &&
            strncasecmp(found.start, choices[i], found.length) == 0)
            return i;
    return -1;
}

#define CHOOSE(at, end, ...) choose(at, end, (const char *const[]){__VA_ARGS__, NULL})

/* ---- The first lines ---- */

static bool read_banner(parser *self, const char **at, const char *end) {
    enum { COMPLEX, INTEGER, PATTERN };
    while (*at < end && is_line_end(*at, end))
        ++*at;
    const char *place = lines_place(self->input, *at);
    if (CHOOSE(at, end, "%%MatrixMarket", "%MatrixMarket") < 0 || CHOOSE(at, end, "matrix") < 0)
        return MESSAGE_ERROR(place, "expected '%%%%MatrixMarket matrix'");
    const int storage = CHOOSE(at, end, "coordinate", "array");
    const int type =
        CHOOSE(at, end, "complex", "integer", "pattern", "real", "double", "unsigned-integer");
    const int mirror = CHOOSE(at, end, "general", "symmetric", "skew-symmetric", "hermitian");
    if (storage < 0 || type < 0 || mirror < 0 || (storage == 1 && type == PATTERN))
        return MESSAGE_ERROR(
            place, "expected coordinate or array; then real, integer, complex or, for "
                   "coordinates, pattern; then general, symmetric, skew-symmetric or hermitian");
    self->matrix->is_dense = storage == 1;
    self->matrix->width = type == COMPLEX ? 2 : 1;
    self->matrix->is_integer = type == INTEGER;
    self->is_pattern = type == PATTERN;
    self->listed.symmetry = (market_symmetry)mirror;
    *at = lines_next(*at, end);
    return true;
}

static size_t dense_count(const parser *self) {
    const size_t rows = self->matrix->rows;
    if (self->listed.symmetry == MARKET_GENERAL)
        return rows * self->matrix->columns;
    return rows * (rows + 1) / 2 - (self->listed.symmetry == MARKET_SKEW_SYMMETRIC ? rows : 0);
}

static bool read_sizes(parser *self, const char **at, const char *end) {
    sparse_matrix *matrix = self->matrix;
    find_content(at, end);
    const char *place = lines_place(self->input, *at);
    matrix->rows = count_in(next_word(at, end));
    matrix->columns = count_in(next_word(at, end));
    self->listed.count = matrix->is_dense ? 0 : count_in(next_word(at, end));
    if (matrix->rows == SIZE_MAX || matrix->columns == SIZE_MAX || self->listed.count == SIZE_MAX ||
        next_word(at, end).length)
        return MESSAGE_ERROR(place, "expected the numbers of rows%s",
                             matrix->is_dense ? " and columns" : ", columns and entries");
    if (matrix->rows > INT32_MAX || matrix->columns > INT32_MAX)
        return MESSAGE_ERROR(place, "the limit is 2^31 - 1 rows and columns");
    if (self->listed.symmetry != MARKET_GENERAL && matrix->rows != matrix->columns)
        return MESSAGE_ERROR(place, "a symmetric matrix must be square");
    if (matrix->is_dense)
        self->listed.count = dense_count(self);
    return true;
}

/* ---- Entries ---- */

typedef struct piece_result {
    size_t count;
    word culprit;        /* starts at null if nothing is wrong */
    const char *problem; /* or null, if `loss` tells */
    number_loss loss;
    word rounded;
} piece_result;

static bool refuse(piece_result *result, word culprit, const char *problem, number_loss loss) {
    *result = (piece_result){result->count, culprit, problem, loss, result->rounded};
    return false;
}

static bool read_index(word digits, size_t limit, uint32_t *index, piece_result *result) {
    const size_t value = count_in(digits);
    *index = (uint32_t)(value - 1);
    if (value - 1 < limit)
        return true;
    return refuse(result, digits,
                  value == SIZE_MAX ? "expected a row and a column"
                  : value == 0      ? "rows and columns count from 1"
                                    : "this entry lies outside the matrix",
                  LOSS_NONE);
}

static bool read_entry(const parser *self, const char **at, const char *end, size_t index,
                       piece_result *result) {
    const sparse_matrix *matrix = self->matrix;
    market_position *place = array_at(&self->listed.positions, index);
    double *value = array_at(&self->listed.values, index);
    if (!matrix->is_dense &&
        !(read_index(next_word(at, end), matrix->rows, &place->row, result) &&
          read_index(next_word(at, end), matrix->columns, &place->column, result)))
        return false;
    *value = 1;
    for (uint32_t i = 0; !self->is_pattern && i < matrix->width; i++) {
        const word found = next_word(at, end);
        const number_loss loss =
            number_store_text(&real_field, value + i, found.start, found.length);
        if (loss > LOSS_ROUNDED)
            return refuse(result, found, NULL, loss);
        if (loss && !result->rounded.start)
            result->rounded = found;
    }
    const word more = next_word(at, end);
    return more.length == 0 || refuse(result, more, "this line has too many numbers", LOSS_NONE);
}

static piece_result read_piece(const parser *self, const lines_piece *piece) {
    piece_result result = {0};
    for (const char *at = piece->start; find_content(&at, piece->end); result.count++)
        if (!read_entry(self, &at, piece->end, piece->lines_before + result.count, &result))
            break;
    return result;
}

static bool report(reading *input, word found, number_loss loss) {
    return reading_report(input, lines_place(input, found.start), loss,
                          arena_string(input->owner, found.start, found.length), &real_field);
}

static void close_gap(array *items, size_t to, size_t from, size_t count) {
    if (to != from)
        memmove(array_at(items, to), array_at(items, from), count * items->element->size);
}

static bool join(parser *self, const lines *all, const piece_result *results) {
    reading *input = self->input;
    size_t count = 0;
    for (size_t i = 0; i < all->piece_count; i++) {
        const piece_result *result = &results[i];
        if (result->problem)
            return MESSAGE_ERROR(lines_place(input, result->culprit.start), "%s", result->problem);
        if (result->culprit.start)
            return report(input, result->culprit, result->loss);
        if (result->rounded.start)
            report(input, result->rounded, LOSS_ROUNDED);
        close_gap(&self->listed.positions, count, all->pieces[i].lines_before, result->count);
        close_gap(&self->listed.values, count, all->pieces[i].lines_before, result->count);
        count += result->count;
    }
    if (count == self->listed.count)
        return true;
    return MESSAGE_ERROR(lines_place(input, input->bytes + input->size),
                         "the file %s after %zu entries, but its sizes call for %zu",
                         count < self->listed.count ? "is cut short" : "ends", count,
                         self->listed.count);
}

/* An array lists its columns in turn, from the diagonal down if it is symmetric. */
static void place_dense_entries(const parser *self) {
    market_position *next = self->listed.positions.data;
    for (uint32_t column = 0; self->listed.count > 0 && column < self->matrix->columns; column++) {
        uint32_t row = self->listed.symmetry == MARKET_GENERAL
                           ? 0
                           : column + (self->listed.symmetry == MARKET_SKEW_SYMMETRIC);
        for (; row < self->matrix->rows; row++)
            *next++ = (market_position){row, column};
    }
}

static bool read_entries(parser *self, const char *start) {
    const lines all = lines_cut(self->input, start, true);
    self->listed.values.element = &value_elements[self->matrix->width - 1];
    if (!array_allocate(&self->listed.positions, sk_shape1(all.line_count)) ||
        !array_allocate(&self->listed.values, sk_shape1(all.line_count)))
        return false;
    piece_result *results = ARENA_ARRAY(self->input->owner, piece_result, all.piece_count);
#pragma omp parallel for schedule(dynamic) if (all.piece_count > 1)
    for (size_t i = 0; i < all.piece_count; i++)
        results[i] = read_piece(self, &all.pieces[i]);
    if (!join(self, &all, results))
        return false;
    if (self->matrix->is_dense)
        place_dense_entries(self);
    return true;
}

bool market_parse(reading *input, sparse_matrix *matrix) {
    parser self = {.input = input, .matrix = matrix, .listed.positions.element = &position_element};
    const char *end = input->bytes + input->size;
    const char *at = lines_start(input);
    const bool done = at && read_banner(&self, &at, end) && read_sizes(&self, &at, end) &&
                      read_entries(&self, at) && market_compress(&self.listed, matrix);
    array_release(&self.listed.positions);
    array_release(&self.listed.values);
    return done;
}
