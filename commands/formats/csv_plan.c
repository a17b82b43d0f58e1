/* Looks at the first rows of a table to find its separator, its decimal mark, where its numbers
 * start and which columns are wanted. Only text is ever passed over: a row that may be data with a
 * fault in it is left for the reader to refuse. */
#include "data/message.h"
#include "formats/csv.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { SAMPLE_ROWS = 200, SAMPLE_CELLS = 20000, LEAST_SAMPLE_ROWS = 8 };

static const char digits[] = "0123456789";

/* One with something in it. */
typedef struct row {
    const char *line;
    const char **cells;
    size_t cell_count;
    size_t width;  /* up to its last cell that is not empty */
    size_t filled; /* how many are not */
    size_t data;   /* how many of those are numbers, or stand for a missing one */
    bool starts_with_data;
    bool is_comment;
} row;

typedef struct sample {
    arena *owner;
    csv_listener listener;
    const char *end;
    char separator;
    row *rows;
    size_t row_count;
    row open;
    size_t cell_total;
    size_t number_bytes;
    size_t score; /* the bytes of numbers, in rows that the separator splits */
    bool has_point;
    bool has_comma;
    bool has_sure_comma; /* which cannot be one between thousands */
} sample;

/* ---- Sampling ---- */

static bool stands_for_missing(const char *cell) {
    static const char *const words[] = {"",        "NA",   "N/A",  "#N/A", "#DIV/0!",
                                        "#VALUE!", "null", "None", "-",    "?"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcasecmp(cell, words[i]) == 0)
            return true;
    return false;
}

static bool may_group_thousands(const char *cell, const char *comma) {
    cell += strspn(cell, "+-");
    return *cell != '0' && comma - cell <= 3 && strlen(comma) == 4 &&
           strspn(comma + 1, digits) == 3;
}

/* Text such as "12%", "$5" or "1.2.3" is a fault in the data, and no header. */
static bool is_mostly_digits(const char *cell, size_t length) {
    size_t count = 0;
    for (size_t i = 0; i < length; i++) {
        if ((cell[i] | ' ') >= 'a' && (cell[i] | ' ') <= 'z' && count == 0)
            return false;
        count += cell[i] >= '0' && cell[i] <= '9';
    }
    return 2 * count >= length && !strpbrk(cell, "/:") && !(strchr(cell, '-') < strrchr(cell, '-'));
}

static bool observe_number(sample *self, const char *cell, char *scratch, size_t length) {
    number ignored;
    csv_take_decimal_mark((csv_dialect){0, true, true}, scratch, length);
    if (!number_parse(scratch, length, &ignored))
        return false;
    const char *comma = strchr(cell, ',');
    self->number_bytes += length;
    self->has_point |= strchr(cell, '.') != NULL;
    self->has_comma |= comma != NULL;
    self->has_sure_comma |= comma && !may_group_thousands(cell, comma);
    return true;
}

static void sample_cell(void *context, size_t column, char *string, size_t length) {
    sample *self = context;
    row *open = &self->open;
    open->is_comment = csv_is_comment(self->listener.line, self->end);
    const size_t skipped = open->is_comment && column == 0 ? strspn(string, "# ") : 0;
    const char *cell = arena_string(self->owner, string + skipped, length - skipped);
    if (skipped == length && skipped > 0 && self->separator == ' ')
        return;
    ARENA_PUSH(self->owner, open->cells, open->cell_count, cell);
    if (!*cell && !csv_is_quoted_gap(self->listener.line, self->end))
        return;
    const bool is_data =
        !open->is_comment && (observe_number(self, cell, string, length) ||
                              stands_for_missing(cell) || is_mostly_digits(cell, length));
    open->starts_with_data |= is_data && open->filled == 0;
    open->data += is_data;
    open->filled++;
    open->width = open->cell_count;
}

static void sample_row(void *context, size_t cell_count) {
    sample *self = context;
    self->open.line = self->listener.line;
    if (self->open.filled > 0)
        ARENA_PUSH(self->owner, self->rows, self->row_count, self->open);
    self->score += cell_count > 1 ? self->number_bytes : 0;
    self->cell_total += cell_count;
    self->listener.stop = self->score + self->number_bytes > 0 &&
                          self->row_count > LEAST_SAMPLE_ROWS &&
                          (self->row_count > SAMPLE_ROWS || self->cell_total > SAMPLE_CELLS);
    self->listener.stop |= self->row_count > SAMPLE_CELLS;
    self->number_bytes = 0;
    self->open = (row){0};
}

/* A comma is last but for the space, as it may be a decimal mark; and it wins if none splits. */
static sample take_best_sample(const reading *input, const char *start) {
    sample best = {0};
    for (const char *separator = "\t;|, "; *separator; separator++) {
        sample self = {
            .owner = input->owner, .end = input->bytes + input->size, .separator = *separator};
        self.listener = (csv_listener){sample_cell, sample_row, &self, .wants_comments = true};
        csv_scan(start, self.end, *separator, &self.listener);
        if (self.score > best.score || (*separator == ',' && best.score == 0))
            best = self;
    }
    return best;
}

static csv_dialect dialect_of(const sample *self) {
    const bool comma = !self->has_point && (self->has_sure_comma || self->separator == ';');
    return (csv_dialect){self->separator, !(comma && self->has_comma), comma};
}

/* ---- Titles and headers ---- */

/* pandas names columns 0, 1, 2 ... if nobody has named them. */
static bool counts_columns(const row *line, size_t first) {
    for (size_t i = first; i < line->width; i++) {
        char name[NUMBER_TEXT_SIZE];
        snprintf(name, sizeof name, "%zu", i - first);
        if (strcmp(line->cells[i], name) != 0)
            return false;
    }
    return first == 0 || !*line->cells[0];
}

static bool is_header(const row *line, size_t width) {
    return line->data == 0 && line->width >= width && line->filled + 1 >= width;
}

/* A full row of text right under another may be a header under its title, or faulty data. */
static bool may_be_data(const row *line, const char *end, size_t width) {
    return !line->is_comment && !line[-1].is_comment && line->width == width &&
           lines_next(line[-1].line, end) == line->line;
}

/* The index of the first row of data. */
static size_t find_body(const reading *input, const sample *self) {
    const row *rows = self->rows;
    if (self->row_count > 1 && counts_columns(rows, 1) && *rows[1].cells[0])
        return 1;
    size_t labelled = 0; /* rows that start with text */
    while (labelled < self->row_count && !rows[labelled].starts_with_data)
        labelled++;
    const bool has_labels = labelled == self->row_count;
    const size_t width = rows[labelled - has_labels].width;
    size_t header = 0;
    while (header < labelled && !is_header(&rows[header], width))
        header++;
    size_t body = header < labelled ? header + 1 : 0;
    for (; body < labelled && (rows[body].data == 0 || (!has_labels && rows[body].width < width));
         body++)
        if (header < body && may_be_data(&rows[body], self->end, width))
            MESSAGE_WARNING(lines_place(input, rows[body].line),
                            "this row has no number, and is taken as a header");
    return body;
}

/* Two ways of saving a table that look like other, valid tables. */
static void warn_of_doubts(const reading *input, const sample *self, size_t body) {
    const row *first = &self->rows[body];
    const char *place = lines_place(input, first->line);
    if (body == 0 && first->width > 1 && self->has_point && counts_columns(first, 0))
        MESSAGE_WARNING(place, "this row is read as data; if it is the header that pandas writes, "
                               "save with header=False");
    if (body > 0 && self->separator == ',' && !self->has_point && first->cell_count == 2 &&
        first[-1].cell_count == 1 && !first[-1].is_comment && first->data == 2)
        MESSAGE_WARNING(place, "two columns are read under a heading of one; if the comma is a "
                               "decimal mark, save with a decimal point");
}

/* ---- Columns ---- */

typedef struct table {
    const reading *input;
    const sample *start;
    size_t body;
    csv_plan *plan;
} table;

/* Gives the width if no row above the data names it. */
static size_t find_column(const table *self, const char *name) {
    for (int exact = 1; exact >= 0; exact--)
        for (const row *line = self->start->rows + self->body; line-- > self->start->rows;)
            for (size_t i = 0; i < line->width && i < self->plan->width; i++)
                if ((exact ? strcmp : strcasecmp)(line->cells[i], name) == 0)
                    return i;
    return self->plan->width;
}

static bool take_column(csv_plan *plan, size_t column) {
    if (column >= plan->width || plan->places[column] != CSV_UNUSED)
        return false;
    plan->places[column] = (ptrdiff_t)plan->number_count++;
    return true;
}

static bool refuse_column(const table *self, const char *name) {
    text names = {.owner = self->input->owner};
    const row *header = self->body > 0 ? &self->start->rows[self->body - 1] : NULL;
    for (size_t i = 0; header && i < header->width && names.length < 200; i++)
        text_format(&names, "%s'%s'", i ? ", " : ", or ", header->cells[i]);
    return MESSAGE_ERROR(self->input->path,
                         "it has no column '%s' to take; its columns are 1 to %zu%s", name,
                         self->plan->width, text_string(&names));
}

static bool take_listed_columns(const table *self) {
    for (char *rest = arena_format(self->input->owner, "%s", self->input->part); rest;) {
        const char *name = strsep(&rest, ",");
        const bool is_number = *name && !name[strspn(name, digits)];
        size_t column = is_number ? strtoull(name, NULL, 10) - 1 : SIZE_MAX;
        if (column >= self->plan->width)
            column = find_column(self, name);
        if (!take_column(self->plan, column))
            return refuse_column(self, name);
    }
    return true;
}

/* If the header names all fields of the element, their order and any other columns do not matter.
 */
static bool take_named_fields(const table *self) {
    const ir_element *element = self->input->result->element;
    if (element->field_count > self->plan->width || !*element->fields->suffix)
        return false;
    for (uint32_t i = 0; i < element->field_count; i++)
        if (find_column(self, format_field_name(&element->fields[i])) == self->plan->width)
            return false;
    for (uint32_t i = 0; i < element->field_count; i++)
        take_column(self->plan, find_column(self, format_field_name(&element->fields[i])));
    return true;
}

static bool is_empty_column(const sample *self, size_t body, size_t column) {
    for (const row *line = self->rows + body; line < self->rows + self->row_count; line++)
        if (!line->is_comment && column < line->width &&
            (*line->cells[column] || column + 1 == line->width))
            return false;
    return true;
}

/* pandas and R put the rows' labels in a first column that has no name. */
static void take_all_columns(const table *self) {
    csv_plan *plan = self->plan;
    const row *header = self->body > 0 ? &self->start->rows[self->body - 1] : NULL;
    size_t column = 0;
    plan->picks = false;
    while (is_empty_column(self->start, self->body, column))
        plan->places[column++] = CSV_EMPTY;
    if (column == 0 && header && !*header->cells[0] && header->width == plan->width &&
        header->filled + 1 == plan->width)
        column++;
    while (take_column(plan, column))
        column++;
}

bool csv_make_plan(const reading *input, csv_plan *plan) {
    const char *start = lines_start(input);
    if (!start)
        return false;
    const sample self = take_best_sample(input, start);
    const size_t body = self.row_count > 0 ? find_body(input, &self) : 0;
    if (body == self.row_count)
        return MESSAGE_ERROR(input->path, "it has no row of numbers");
    warn_of_doubts(input, &self, body);
    const row *first = &self.rows[body];
    *plan = (csv_plan){dialect_of(&self),
                       first->line,
                       first->cell_count,
                       first->width,
                       ARENA_ARRAY(input->owner, ptrdiff_t, first->width),
                       0,
                       true};
    for (size_t i = 0; i < plan->width; i++)
        plan->places[i] = CSV_UNUSED;
    const table whole = {input, &self, body, plan};
    if (*input->part)
        return take_listed_columns(&whole);
    if (!take_named_fields(&whole))
        take_all_columns(&whole);
    return true;
}
