/* Tables of numbers as text. Each thread reads its rows straight into the array. */
#include "formats/csv.h"

#include "data/message.h"

#include <string.h>
#include <strings.h>

/* The first thing to tell of one kind, in one piece of the file. */
typedef struct finding {
    const char *line; /* null if there is none */
    size_t column;
    number_loss loss; /* LOSS_NONE for a row of another width, which `column` then has */
    char cell[48];
} finding;

typedef struct piece_reader {
    const csv_plan *plan;
    const array *result;
    csv_listener listener;
    char *row;
    size_t row_size;
    size_t row_count;
    size_t width;     /* of the open row, without empty cells at its end */
    size_t stored;    /* numbers of that row */
    size_t first_gap; /* its first wanted column that is empty, if `stored` falls short */
    finding error;
    finding warning;
    const char *total; /* the first row whose label says that it sums up the others */
    const char *end;
    bool has_open_quote;
} piece_reader;

static const ir_field *field_at(const array *result, size_t place, size_t *element) {
    const uint32_t width = result->element->field_count;
    *element = width == 1 ? place : place / width;
    return &result->element->fields[place - *element * width];
}

static void note(piece_reader *self, size_t column, number_loss loss, const char *cell) {
    finding *found = loss == LOSS_ROUNDED ? &self->warning : &self->error;
    if (found->line)
        return;
    *found = (finding){self->listener.line, column, loss, ""};
    snprintf(found->cell, sizeof found->cell, "%s", cell);
    self->listener.stop |= found == &self->error;
}

static number_loss store_cell(const piece_reader *self, size_t place, char *string, size_t length) {
    size_t element;
    const ir_field *field = field_at(self->result, place, &element);
    const csv_dialect dialect = self->plan->dialect;
    char *comma = dialect.decimal_comma ? strchr(string, ',') : NULL;
    if (!csv_take_decimal_mark(dialect, string, length))
        return LOSS_NO_NUMBER;
    const number_loss loss =
        number_store_text(field, self->row + element * self->result->element->size, string, length);
    if (comma)
        *comma = ',';
    return loss;
}

static bool is_total(const char *label) {
    static const char *const words[] = {"total", "totals", "sum", "mean", "average"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcasecmp(label, words[i]) == 0)
            return true;
    return false;
}

static void read_cell(void *context, size_t column, char *string, size_t length) {
    piece_reader *self = context;
    const ptrdiff_t place = column < self->plan->width ? self->plan->places[column] : CSV_UNUSED;
    if (length == 0) {
        if (place >= 0 && column < self->first_gap)
            self->first_gap = column;
        return;
    }
    self->width = column + 1;
    if (place == CSV_EMPTY)
        note(self, column, LOSS_NO_NUMBER, string);
    if (place < 0) {
        if (column == 0 && !self->total && is_total(string))
            self->total = self->listener.line;
        return;
    }
    const number_loss loss = store_cell(self, (size_t)place, string, length);
    if (loss)
        note(self, column, loss, string);
    self->stored++;
}

static void end_row(void *context, size_t cell_count) {
    piece_reader *self = context;
    const csv_plan *plan = self->plan;
    const bool is_whole = self->stored == plan->number_count;
    if (self->width > 0 || csv_is_quoted_gap(self->listener.line, self->end)) {
        if (self->first_gap != SIZE_MAX)
            note(self, self->first_gap, LOSS_NO_NUMBER, "");
        else if (!is_whole ||
                 (self->width != plan->width && !(plan->picks && cell_count == plan->cell_count)))
            note(self, self->width, LOSS_NONE, "");
        self->row += self->row_size;
        self->row_count++;
    }
    self->width = 0;
    self->stored = 0;
    self->first_gap = SIZE_MAX;
}

static const char *advice(const reading *input, const csv_plan *plan, const finding *found) {
    if (strchr(found->cell, ',') && strspn(found->cell, "+-0123456789., ") == strlen(found->cell))
        return "save the numbers with a decimal point, and nothing between thousands";
    if (strchr(found->cell, '.') && !plan->dialect.decimal_point)
        return "other numbers of the file have a decimal comma";
    if (!*found->cell)
        return "write nan for a real that is not known";
    if (found->line == plan->body && plan->width > 1 && !plan->picks)
        return arena_format(input->owner, "to take only some columns, write %s:NAME,NAME or %s:2,3",
                            input->path, input->path);
    return NULL;
}

static bool report(reading *input, const csv_plan *plan, const finding *found) {
    const char *line = lines_place(input, found->line);
    if (found->loss == LOSS_NONE)
        return MESSAGE_ERROR(line, "this row has %zu column%s, but the first has %zu",
                             found->column, found->column == 1 ? "" : "s", plan->width);
    const char *place = arena_format(input->owner, "%s: column %zu", line, found->column + 1);
    if (plan->places[found->column] == CSV_EMPTY)
        return MESSAGE_ERROR(place, "this column is empty in the rows above");
    size_t element;
    const ir_field *field = field_at(input->result, (size_t)plan->places[found->column], &element);
    const bool goes_on = reading_report(input, place, found->loss, found->cell, field);
    const char *hint = found->loss == LOSS_NO_NUMBER ? advice(input, plan, found) : NULL;
    if (hint)
        message_print("note", input->path, "%s", hint);
    return goes_on;
}

/* Reports what the pieces found, and closes the gaps that blank rows left between them. */
static bool join(reading *input, const piece_reader *readers, size_t count, size_t *row_count) {
    for (const piece_reader *piece = readers; piece < readers + count; piece++) {
        if (piece->warning.line)
            report(input, piece->plan, &piece->warning);
        if (piece->total)
            MESSAGE_WARNING(lines_place(input, piece->total),
                            "this row looks like a total, but is read as data");
        if (piece->error.line)
            return report(input, piece->plan, &piece->error);
        if (piece->has_open_quote)
            return MESSAGE_ERROR(lines_place(input, piece->listener.line),
                                 "a quote is never closed");
        const size_t size = piece->row_count * piece->row_size;
        char *to = (char *)input->result->data + *row_count * piece->row_size;
        if (to != piece->row - size)
            memmove(to, piece->row - size, size);
        *row_count += piece->row_count;
    }
    return true;
}

static bool read_rows(reading *input, const csv_plan *plan, size_t *row_count) {
    array *result = input->result;
    const size_t size = input->size - (size_t)(plan->body - input->bytes);
    /* A line's end within quotes is no place to cut. */
    const lines all = lines_cut(input, plan->body, !memchr(plan->body, '"', size));
    const size_t across = plan->number_count / result->element->field_count;
    if (!array_allocate(result, sk_shape2(all.line_count, across)))
        return false;
    piece_reader *readers = ARENA_ARRAY(input->owner, piece_reader, all.piece_count);
#pragma omp parallel for schedule(dynamic) if (all.piece_count > 1)
    for (size_t i = 0; i < all.piece_count; i++) {
        piece_reader self = {plan,
                             result,
                             {read_cell, end_row, &self, NULL, false, false},
                             array_at(result, all.pieces[i].lines_before * across),
                             across * result->element->size,
                             .first_gap = SIZE_MAX,
                             .end = all.pieces[i].end};
        self.has_open_quote = !csv_scan(all.pieces[i].start, all.pieces[i].end,
                                        plan->dialect.separator, &self.listener);
        readers[i] = self;
    }
    return join(input, readers, all.piece_count, row_count);
}

static bool read_csv(reading *input) {
    csv_plan plan;
    sk_shape shape;
    size_t rows = 0;
    if (!csv_make_plan(input, &plan) ||
        !reading_shape(input, (layout){2, {1, plan.number_count}}, &shape) ||
        !read_rows(input, &plan, &rows))
        return false;
    input->result->shape = reading_table_shape(input, rows, shape_count(shape));
    return true;
}

/* ---- Writing ---- */

typedef struct table {
    const array *contents;
    char separator;
    size_t across; /* elements in a row */
} table;

static size_t put_element(const void *context, size_t index, char *out) {
    const table *self = context;
    const size_t length = number_format_all(self->contents->element,
                                            array_at(self->contents, index), self->separator, out);
    if ((index + 1) % self->across == 0)
        out[length - 1] = '\n';
    return length;
}

static char separator_for(const char *path) {
    const char *extension = strrchr(path, '.');
    if (!extension || strcasecmp(extension, ".csv") == 0)
        return ',';
    return strcasecmp(extension, ".tsv") == 0 ? '\t' : ' ';
}

static bool write_csv(FILE *file, const void *content) {
    const writing *output = content;
    const array *contents = output->contents;
    const ir_element *element = contents->element;
    const table self = {contents, separator_for(output->path),
                        contents->shape.rank > 1 ? shape_extent(contents->shape, 0) : 1};
    for (uint32_t i = 0; element->member_count && self.across == 1 && i < element->field_count; i++)
        fprintf(file, "%s%c", format_field_name(&element->fields[i]),
                i + 1 < element->field_count ? self.separator : '\n');
    return lines_write(file, shape_count(contents->shape), element->field_count * NUMBER_TEXT_SIZE,
                       put_element, &self);
}

const format csv_format = {.read = read_csv, .accepts = format_takes_no_part, .write = write_csv};
