/* Tells the kinds of source apart, and reads lists of numbers. */
#include "binding/source.h"

#include "data/message.h"
#include "formats/format.h"

#include <string.h>
#include <unistd.h>

static const char separators[] = ", \t\n;[]{}()";

static bool starts_as_list(const char *string) {
    number ignored;
    const char *first = string + strspn(string, separators);
    return !*first || number_parse(first, strcspn(first, separators), &ignored);
}

static bool refuse(const source *self) {
    if (access(self->text, F_OK) == 0)
        return MESSAGE_ERROR(self->place, "the formats of files are %s", format_extensions);
    return MESSAGE_ERROR(self->place,
                         "expected numbers, as 1,2,3@SHAPE; one of ramp, random, normal, zeros, "
                         "ones and identity; or a file that ends in %s",
                         format_extensions);
}

bool source_parse(arena *owner, const char *name, const char *string, source *result) {
    char *rest = arena_format(owner, "%s", string);
    *result = (source){
        .place = arena_format(owner, "%s=%.60s%s", name, string, strlen(string) > 60 ? "..." : ""),
        .text = rest,
        .part = ""};
    char *at = strrchr(rest, '@');
    if (at && shape_parse(at + 1, &result->shape))
        *at = '\0';
    if (!*rest)
        return result->shape.rank > 0 || refuse(result);

    size_t length = strcspn(rest, ":");
    result->format = format_of_path(rest, &length);
    if (result->format)
        result->kind = SOURCE_FILE;
    else if (source_is_generator(arena_string(owner, rest, length)))
        result->kind = SOURCE_GENERATOR;
    else if (!rest[length] && starts_as_list(rest))
        result->kind = SOURCE_LIST;
    else
        return refuse(result);
    result->part = rest + length + (rest[length] == ':');
    rest[length] = '\0';
    return true;
}

/* ---- Lists ---- */

typedef struct list {
    const char **words;
    size_t count;
    int depth;                 /* of the square brackets that are open */
    size_t start[LAYOUT_RANK]; /* the count when each of those opened */
    size_t size[LAYOUT_RANK];  /* how many numbers the brackets at each depth hold */
    bool is_sized[LAYOUT_RANK];
} list;

static bool is_enclosed(const char *string) {
    int depth = 0;
    do
        depth += (*string == '[') - (*string == ']');
    while (depth > 0 && *string++);
    return depth == 0 && strcmp(string, "]") == 0;
}

/* Semicolons part rows, as in "1,2;3,4". */
static const char *with_brackets(arena *owner, const char *string) {
    if (!strchr(string, ';'))
        return is_enclosed(string) ? string : arena_format(owner, "[%s]", string);
    text out = {.owner = owner};
    text_put(&out, "[[");
    for (; *string; string++)
        if (*string == ';')
            text_put(&out, "][");
        else if (!strchr("[]", *string))
            text_append(&out, string, 1);
    text_put(&out, "]]");
    return text_string(&out);
}

/* Each returns null, or what is wrong. */
static const char *take_bracket(list *self, char bracket) {
    if (bracket == '[') {
        if (self->depth == LAYOUT_RANK)
            return "a shape has at most 4 dimensions";
        self->start[self->depth++] = self->count;
        return NULL;
    }
    if (self->depth-- == 0)
        return "its brackets do not match";
    const size_t size = self->count - self->start[self->depth];
    if (self->is_sized[self->depth] && size != self->size[self->depth])
        return "its rows differ in length";
    self->size[self->depth] = size;
    self->is_sized[self->depth] = true;
    return NULL;
}

static const char *split(arena *owner, const char *at, list *self) {
    const char *problem = NULL;
    while (*at && !problem) {
        const size_t length = strcspn(at, separators);
        if (length > 0)
            ARENA_PUSH(owner, self->words, self->count, arena_string(owner, at, length));
        else if (strchr("[]", *at))
            problem = take_bracket(self, *at);
        else if (at[0] == ',' && at[1] == ',')
            problem = "a number is missing between two commas";
        at += length ? length : 1;
    }
    return problem || self->depth == 0 ? problem : "its brackets do not match";
}

/* False if some numbers stand outside the rows. */
static bool find_layout(const list *self, layout *numbers) {
    size_t count = 1;
    for (int depth = 0; depth < LAYOUT_RANK && self->is_sized[depth]; depth++) {
        const bool is_last = depth + 1 == LAYOUT_RANK || !self->size[depth + 1];
        numbers->extent[numbers->rank++] =
            self->size[depth] / (is_last ? 1 : self->size[depth + 1]);
        count *= numbers->extent[depth];
    }
    return count == self->count;
}

bool source_read_list(arena *owner, const source *given, array *result) {
    list self = {0};
    layout numbers = {0};
    reading input = {.owner = owner, .path = given->place, .result = result};
    const uint32_t width = result->element->field_count;
    const char *problem = split(owner, with_brackets(owner, given->text), &self);
    if (problem || !find_layout(&self, &numbers))
        return MESSAGE_ERROR(given->place, "%s", problem ? problem : "its rows differ in length");
    if (self.count == 1)
        numbers = (layout){1, {width}};
    sk_shape shape;
    if (!reading_shape(&input, numbers, &shape) || !array_allocate(result, shape))
        return false;
    for (size_t i = 0; i < (self.count == 1 ? width : self.count); i++) {
        const char *word = self.words[self.count == 1 ? 0 : i];
        const ir_field *field = &result->element->fields[i % width];
        const number_loss loss =
            number_store_text(field, array_at(result, i / width), word, strlen(word));
        if (loss && !reading_report(&input, given->place, loss, word, field))
            return false;
    }
    return true;
}
