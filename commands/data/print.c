/* Lays arrays out in aligned columns. */
#include "data/print.h"

#include "base/text.h"
#include "data/number.h"

#include <string.h>

enum { LINE_WIDTH = 100, MOST_MEMBER_ITEMS = 16, WIDEST_EDGE = 4 };

typedef struct printer {
    FILE *out;
    const array *contents;
    bool whole;
    text cell;
    size_t width;   /* of the widest cell */
    bool measures;  /* this pass only finds that */
    size_t most[3]; /* of the columns, the rows and the planes that are shown with no gap */
} printer;

/* ---- Elements ---- */

static void put_element(printer *self, const ir_element *element, const char *at);

static void put_member(printer *self, const ir_member *member, const char *at) {
    size_t count = 1;
    for (uint32_t i = 0; i < member->rank; i++)
        count *= member->lengths[i];
    const size_t shown = self->whole || count <= MOST_MEMBER_ITEMS ? count : MOST_MEMBER_ITEMS / 2;
    text_format(&self->cell, "%s: %s", member->name, member->rank ? "[" : "");
    for (size_t i = 0; i < shown; i++) {
        text_put(&self->cell, i ? ", " : "");
        put_element(self, member->element, at + member->offset + i * member->element->size);
    }
    text_put(&self->cell, shown < count ? ", ...]" : member->rank ? "]" : "");
}

static void put_number(printer *self, const ir_field *field, const char *at) {
    char digits[NUMBER_TEXT_SIZE];
    if (field->is_bool)
        text_put(&self->cell, at[field->offset] ? "true" : "false");
    else
        text_append(&self->cell, digits, number_format(field, at, digits));
}

static void put_element(printer *self, const ir_element *element, const char *at) {
    const bool is_struct = element->member_count > 0;
    const uint32_t count = is_struct ? element->member_count : element->field_count;
    text_put(&self->cell, is_struct ? "{" : count > 1 ? "(" : "");
    for (uint32_t i = 0; i < count; i++) {
        text_put(&self->cell, i ? ", " : "");
        if (is_struct)
            put_member(self, &element->members[i], at);
        else
            put_number(self, &element->fields[i], at);
    }
    text_put(&self->cell, is_struct ? "}" : count > 1 ? ")" : "");
}

static const char *cell_at(printer *self, size_t index) {
    self->cell.length = 0;
    put_element(self, self->contents->element, array_at(self->contents, index));
    return text_string(&self->cell);
}

/* ---- Dimensions ---- */

/* How many are shown at each end of a dimension, or all of it. */
static size_t edge_of(const printer *self, size_t extent, int level) {
    const size_t edge = self->most[level] / 4;
    return self->whole || extent <= self->most[level] ? extent
           : edge < WIDEST_EDGE                       ? edge
                                                      : WIDEST_EDGE;
}

static void show(printer *self, const char *cell, size_t width, size_t *column) {
    if (self->measures) {
        self->width = strlen(cell) > self->width && width > 0 ? strlen(cell) : self->width;
        return;
    }
    if (self->contents->shape.rank == 1 && *column > 0 && *column + 2 + width > LINE_WIDTH) {
        fputc('\n', self->out);
        *column = 0;
    }
    *column += (size_t)fprintf(self->out, "  %*s", (int)width, cell);
}

static void say(const printer *self, const char *line) {
    if (!self->measures)
        fputs(line, self->out);
}

static void print_row(printer *self, size_t row) {
    const size_t extent = shape_extent(self->contents->shape, 0);
    const size_t edge = edge_of(self, extent, 0);
    size_t column = 0;
    for (size_t i = 0; i < extent; i++) {
        if (i == edge) {
            show(self, "...", 0, &column);
            i = extent - edge;
        }
        show(self, cell_at(self, row * extent + i), self->width, &column);
    }
    say(self, "\n");
}

/* Level 1 counts the rows of a plane, and level 2 the planes. */
static void print_level(printer *self, int level, size_t outer) {
    const sk_shape shape = self->contents->shape;
    const size_t extent = shape_extent(shape, level) * (level == 2 ? shape_extent(shape, 3) : 1);
    const size_t edge = edge_of(self, extent, level);
    for (size_t i = 0; i < extent; i++) {
        if (i == edge) {
            say(self, level == 1 ? "  ...\n" : "...\n");
            i = extent - edge;
        }
        if (level == 1) {
            print_row(self, outer * extent + i);
            continue;
        }
        if (shape.rank > 2) {
            say(self, shape_subscripts(self->cell.owner, shape.extent, shape.rank - 2, i));
            say(self, "\n");
        }
        print_level(self, 1, i);
    }
}

void print_array(FILE *out, const char *name, const array *contents, bool whole) {
    arena scratch = {0};
    const sk_shape shape = contents->shape;
    const bool is_compound = contents->element->field_count > 1;
    const size_t across = shape.rank == 1 ? (is_compound ? 16 : 32) : (is_compound ? 8 : 16);
    printer self = {out, contents, whole, {.owner = &scratch}, 1, true, {across, 16, 4}};
    if (shape.rank == 0)
        fprintf(out, "%s = %s\n", name, cell_at(&self, 0));
    else
        fprintf(out, "%s: %s %s\n", name, contents->element->name, shape_text(&scratch, shape));
    if (shape.rank > 0 && shape_count(shape) > 0) {
        print_level(&self, 2, 0);
        self.measures = false;
        print_level(&self, 2, 0);
    }
    arena_release(&scratch);
}
