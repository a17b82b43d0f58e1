/* Lays out a diagnostic: place, message, source line and caret. */
#include "syntax/diagnostics.h"

#include "syntax/limits.h"

#include <stdlib.h>

/* More are kept than are shown, since a later stage may find errors earlier in the file. */
enum { MOST_KEPT = 5 * LIMIT_ERRORS, WIDEST_EXCERPT = 160 };

typedef struct diagnostic {
    uint32_t order;
    uint32_t sequence;
    bool is_error;
    text printed;
} diagnostic;

typedef struct excerpt {
    uint32_t start; /* offsets in the file */
    uint32_t end;
    uint32_t marked_start;
    uint32_t marked_end;
} excerpt;

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

static excerpt excerpt_of(token_range where, uint32_t line) {
    const token *caret = where.caret;
    const uint32_t line_start = caret->file->line_starts[line];
    excerpt shown = {line_start, line_start + source_line_length(caret->file, line), caret->offset,
                     caret->offset + caret->length};
    if (shown.end - shown.start > WIDEST_EXCERPT) {
        if (caret->offset - shown.start > WIDEST_EXCERPT / 2)
            shown.start = caret->offset - WIDEST_EXCERPT / 2;
        if (shown.end - shown.start > WIDEST_EXCERPT)
            shown.end = shown.start + WIDEST_EXCERPT;
    }
    if (where.first->file == caret->file && where.first->offset < caret->offset)
        shown.marked_start = where.first->offset;
    if (where.last->file == caret->file && where.last->offset > caret->offset)
        shown.marked_end = where.last->offset + where.last->length;
    return shown;
}

/* Control characters could drive the terminal. */
static void put_visible(text *out, const char *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        const bool control = (unsigned char)bytes[i] < ' ' ? bytes[i] != '\t' : bytes[i] == '\x7f';
        text_append(out, control ? "?" : &bytes[i], 1);
    }
}

static void print_excerpt(text *out, token_range where, uint32_t line) {
    const char *bytes = where.caret->file->bytes;
    const excerpt shown = excerpt_of(where, line);
    put_visible(out, bytes + shown.start, shown.end - shown.start);
    text_put(out, "\n");
    bool indented = true;
    for (uint32_t at = shown.start;
         at <= where.caret->offset || (at < shown.marked_end && at < shown.end); at++) {
        indented = indented && (bytes[at] == ' ' || bytes[at] == '\t');
        if (at == where.caret->offset)
            text_put(out, "^");
        else if (bytes[at] == '\t')
            text_put(out, "\t");
        else if (!continues_character(bytes[at]))
            text_put(out, at >= shown.marked_start && !indented ? "~" : " ");
    }
    text_put(out, "\n");
}

static void print_message(text *out, token_range where, const char *severity, const char *message) {
    const source_file *file = where.caret->file;
    const uint32_t line = source_line_at(file, where.caret->offset);
    text_format(out, "%s:%u:%u: %s: ", file->path, line + 1,
                where.caret->offset - file->line_starts[line] + 1, severity);
    put_visible(out, message, strlen(message));
    text_put(out, "\n");
    print_excerpt(out, where, line);
}

static void print_includers(text *out, const source_file *file) {
    if (!file->includer)
        return;
    print_includers(out, file->includer);
    text_format(out, "In file included from %s:%u:\n", file->includer->path, file->included_at + 1);
}

/* A helper that is inlined twice would otherwise have its faults reported twice. */
static bool is_repeat(const diagnostics *d, const diagnostic *item) {
    for (uint32_t i = 0; i < d->count; i++)
        if (strncmp(text_string(&d->items[i].printed), item->printed.bytes, item->printed.length) ==
            0)
            return true;
    return false;
}

static void add(diagnostics *d, token_range where, bool is_error, const char *format,
                va_list args) {
    uint32_t *count = is_error ? &d->error_count : &d->warning_count;
    d->takes_notes = false;
    if (*count >= MOST_KEPT)
        return;
    diagnostic item = {where.caret->order, d->count, is_error, {.owner = d->memory}};
    print_includers(&item.printed, where.caret->file);
    print_message(&item.printed, where, is_error ? "error" : "warning",
                  arena_vformat(d->memory, format, args));
    if (is_repeat(d, &item))
        return;
    ARENA_PUSH(d->memory, d->items, d->count, item);
    ++*count;
    d->takes_notes = true;
    const token *macro = where.caret->macro;
    if (macro)
        diagnose_note(d, token_alone(macro), "expanded from macro '%s'", token_text(macro));
}

void diagnose_error(diagnostics *d, token_range where, const char *format, ...) {
    va_list args;
    va_start(args, format);
    add(d, where, true, format, args);
    va_end(args);
}

void diagnose_warning(diagnostics *d, token_range where, const char *format, ...) {
    va_list args;
    va_start(args, format);
    add(d, where, false, format, args);
    va_end(args);
}

void diagnose_note(diagnostics *d, token_range where, const char *format, ...) {
    if (!d->takes_notes)
        return;
    va_list args;
    va_start(args, format);
    print_message(&d->items[d->count - 1].printed, where, "note",
                  arena_vformat(d->memory, format, args));
    va_end(args);
}

bool diagnostics_full(const diagnostics *d) {
    return d->error_count >= MOST_KEPT;
}

static int compare_places(const void *left, const void *right) {
    const diagnostic *a = left;
    const diagnostic *b = right;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    return a->sequence < b->sequence ? -1 : 1;
}

void diagnostics_flush(diagnostics *d, text *out) {
    if (d->count > 0)
        qsort(d->items, d->count, sizeof(diagnostic), compare_places);
    uint32_t errors = 0;
    for (uint32_t i = 0; i < d->count; i++) {
        if (d->items[i].is_error && errors++ == LIMIT_ERRORS) {
            text_format(out, "streamcc: stopping after %d errors\n", LIMIT_ERRORS);
            break;
        }
        text_put(out, text_string(&d->items[i].printed));
    }
    *d = (diagnostics){.memory = d->memory};
}
