/* Reads what the preprocessor gives, and makes tokens, messages and a list of files of it. A file
 * that has no use for the preprocessor does without. */
#include "syntax/preprocess.h"

#include "syntax/align.h"
#include "syntax/expand.h"
#include "syntax/limits.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

/* One inclusion of a file. */
typedef struct reading {
    source_file *file;
    token_list tokens;
    const token *next; /* the first that no output has come from yet */
} reading;

typedef struct reader {
    symbol_table *symbols;
    diagnostics *diagnostics;
    const preprocess_options *options;
    preprocessed result;
    reading *files;
    uint32_t file_count;
    uint32_t current;
    uint32_t line;        /* of the current file, from 0 */
    uint32_t stated_line; /* by the last #line */
    token *next;          /* of the output */
} reader;

static const char predefined[] = "__LINE__ __FILE__ __DATE__ __TIME__";

static bool needs_preprocessor(token_list tokens, const preprocess_options *options) {
    for (const token *t = tokens.items; t->class != TOKEN_END; t++)
        if (starts_directive(t) || (token_text(t)[0] == '_' && token_is_any(t, predefined)))
            return true;
    return options->define_count > 0;
}

static const char *after_prefix(const char *line, const char *prefix) {
    return strncmp(line, prefix, strlen(prefix)) == 0 ? line + strlen(prefix) : NULL;
}

/* ---- Messages ---- */

/* A directive, or else the first token from that line on. */
static token_range range_at(reader *r, const token *t) {
    token *copy = arena_copy(r->symbols->memory, t, 1, sizeof *t);
    copy->order = r->next->order;
    if (starts_directive(t)) {
        const token *last = after_logical_line(t) - 1;
        copy->length = last->offset + last->length - t->offset;
    }
    return token_alone(copy);
}

static const token *first_token_from(const reading *in, uint32_t line) {
    const uint32_t last = in->file->line_count - 1;
    const token *t = in->tokens.items;
    while (t->class != TOKEN_END && t->offset < in->file->line_starts[line < last ? line : last])
        t++;
    return t;
}

/* The last #elif that belongs to this #if, up to `limit`, or else null. */
static const token *elif_after(const token *opener, const token *limit) {
    const token *found = NULL;
    int depth = 0;
    for (const token *t = opener; t <= limit; t++) {
        if (!starts_directive(t))
            continue;
        depth += token_is_any(t + 1, "if ifdef ifndef") - token_is(t + 1, "endif");
        if (depth <= 0)
            break;
        found = depth == 1 && token_is(t + 1, "elif") ? t : found;
    }
    return found;
}

/* Line 0 stands for the directive that is being obeyed, or for an option. The line of an #elif is
 * given too high if the group that was skipped before it has directives. */
static const token *place_of_message(const reader *r, unsigned long line, const char *message) {
    const reading *in = &r->files[r->current];
    const char *opened = strstr(message, " started at line ");
    if (opened)
        return first_token_from(
            in, (uint32_t)strtoul(opened + strlen(" started at line "), NULL, 10) - 1);
    const token *t = line > 0 ? first_token_from(in, (uint32_t)line - 1) : in->next;
    if (!strstr(message, "macro")) {
        const token *elif = starts_directive(in->next) ? elif_after(in->next, t) : NULL;
        return elif ? elif : t;
    }
    const token *name = t;
    while (name->class != TOKEN_END && !name->symbol->is_macro && (name == t || !name->starts_line))
        name++;
    return name->symbol->is_macro && !starts_directive(t) ? name : t;
}

/* What a Brook file includes for its host code may well be meant for another compiler. */
static bool in_host_header(const reader *r) {
    const char *ending = strrchr(r->files[r->current].file->path, '.');
    return r->options->brook && r->current > 0 && ending && ending[1] == 'h';
}

static void take_message(reader *r, const char *line) {
    char *message = NULL;
    const unsigned long number = strtoul(line, &message, 10);
    message += strspn(message, " ");
    const char *missing = after_prefix(message, "Can't open include file ");
    if ((missing && r->options->brook) || in_host_header(r) || diagnostics_full(r->diagnostics))
        return;
    const char *call =
        strstr(message, " than necessary ") ? strstr(message, " in macro call") : NULL;
    const token_range where = range_at(r, place_of_message(r, number, message));
    if (missing)
        diagnose_error(r->diagnostics, where,
                       "cannot find the file %s; name its folder with -I, or remove the line if it "
                       "is a header for host code",
                       missing);
    else if (after_prefix(message, "Buffer overflow"))
        diagnose_error(r->diagnostics, where,
                       "this line, or what its macros expand to, is longer than the preprocessor's "
                       "limit of 256 KiB");
    else if (after_prefix(message, "Too long source line"))
        diagnose_error(r->diagnostics, where,
                       "this directive or line is longer than the preprocessor's limit of 64 KiB");
    else if (call)
        diagnose_error(r->diagnostics, where, "too %s arguments%.200s",
                       message[0] == 'L' ? "few" : "many", call);
    else
        diagnose_error(r->diagnostics, where, "%c%.200s", tolower((unsigned char)message[0]),
                       message + (message[0] ? 1 : 0));
}

static void take_user_message(reader *r, const token *hash) {
    const token_range where = range_at(r, hash);
    const int length = where.caret->length < 400 ? (int)where.caret->length : 400;
    const char *start = hash->file->bytes + hash->offset;
    if (token_is(hash + 1, "error"))
        diagnose_error(r->diagnostics, where, "%.*s", length, start);
    else
        diagnose_warning(r->diagnostics, where, "%.*s", length, start);
}

/* ---- Files and notes ---- */

static void add_file(reader *r, source_file *file, token_list tokens) {
    const reading added = {.file = file, .tokens = tokens, .next = tokens.items};
    ARENA_PUSH(r->symbols->memory, r->files, r->file_count, added);
}

/* mcpp makes every path absolute. */
static const char *shortened(const reader *r, const char *path) {
    char folder[PATH_MAX];
    const char *rest = r->files[0].file->path[0] != '/' && getcwd(folder, sizeof folder)
                           ? after_prefix(path, folder)
                           : NULL;
    return rest && rest[0] == '/' ? rest + 1 : path;
}

static void take_opened(reader *r, const char *path) {
    arena *memory = r->symbols->memory;
    const char *problem = NULL;
    source_file *file = source_read(memory, shortened(r, path), &problem);
    if (!file) {
        take_message(r, arena_format(memory, "0 cannot read the included file: %s", problem));
        file = source_from_text(memory, path, "", 0);
    }
    const reading *includer = &r->files[r->current];
    file->includer = includer->file;
    file->included_at = source_line_at(includer->file, includer->next->offset);
    add_file(r, file, token_scan(r->symbols, file));
    for (uint32_t i = 0; i < r->result.included_count; i++)
        if (strcmp(r->result.included[i], file->path) == 0)
            return;
    ARENA_PUSH(memory, r->result.included, r->result.included_count, file->path);
}

static void take_note(reader *r, const char *line) {
    char *rest = NULL;
    const unsigned long number = strtoul(line, &rest, 10);
    const unsigned long index = strtoul(rest, NULL, 10);
    /* A #line follows each note, but mcpp leaves out one that equals the last. */
    r->line = r->stated_line;
    if (number >= r->file_count)
        return;
    r->current = (uint32_t)number;
    reading *in = &r->files[number];
    if (index + 2 >= in->tokens.count)
        return;
    const token *hash = &in->tokens.items[index];
    in->next = hash;
    if (token_is_any(hash + 1, "error warning")) {
        if (!in_host_header(r))
            take_user_message(r, hash);
    } else if (token_is_any(hash + 1, "define undef")) {
        hash[2].symbol->is_macro = token_is(hash + 1, "define");
        hash[2].symbol->macro = hash[2].symbol->is_macro ? hash + 2 : NULL;
    }
}

/* ---- Lines ---- */

static void take_code(reader *r, uint32_t end_offset) {
    reading *in = &r->files[r->current];
    token *first = r->next;
    while (r->next->class != TOKEN_END && r->next->offset < end_offset)
        r->next++;
    if (r->next > first)
        align_line(first, (uint32_t)(r->next - first), &in->next,
                   r->line < in->file->line_count ? r->line : in->file->line_count - 1);
}

static bool is_control_line(const char *line) {
    return line[0] == '#' && line[1] >= 'a' && line[1] <= 'z';
}

static void take_control_line(reader *r, const char *line) {
    const char *rest = NULL;
    if ((rest = after_prefix(line, "#line ")))
        r->line = r->stated_line = (uint32_t)strtoul(rest, NULL, 10) - 1;
    else if ((rest = after_prefix(line, EXPAND_NOTE)))
        take_note(r, rest);
    else if ((rest = after_prefix(line, EXPAND_OPENED)))
        take_opened(r, rest);
    else if ((rest = after_prefix(line, EXPAND_MESSAGE)))
        take_message(r, rest);
    else if (after_prefix(line, EXPAND_FINISHED))
        r->result.usable = true;
}

static void take_output(reader *r, const char *output) {
    arena *memory = r->symbols->memory;
    const source_file *all = source_from_text(memory, "", output, strlen(output));
    source_file code = *all;
    char *bytes = arena_string(memory, all->bytes, all->length);
    for (uint32_t i = 0; i < all->line_count; i++)
        if (is_control_line(bytes + all->line_starts[i]))
            memset(bytes + all->line_starts[i], ' ', source_line_length(all, i));
    code.bytes = bytes;
    r->result.tokens = token_scan(r->symbols, &code);
    r->next = r->result.tokens.items;
    for (uint32_t i = 0; i < all->line_count; i++) {
        const char *line = all->bytes + all->line_starts[i];
        if (is_control_line(line)) {
            take_control_line(r, arena_string(memory, line, source_line_length(all, i)));
        } else {
            take_code(r, all->line_starts[i + 1]);
            r->line++;
        }
    }
    const uint32_t order = r->next->order;
    *r->next = r->files[0].tokens.items[r->files[0].tokens.count - 1];
    r->next->order = order;
}

static void mark_macros(symbol_table *symbols, const preprocess_options *options) {
    for (const char *word = predefined; *word; word += strspn(word, " ")) {
        symbol_intern(symbols, word, strcspn(word, " "))->is_macro = true;
        word += strcspn(word, " ");
    }
    for (uint32_t i = 0; i < options->define_count; i++)
        symbol_intern(symbols, options->defines[i], strcspn(options->defines[i], "=("))->is_macro =
            true;
}

static void expand(reader *r) {
    const reading main_file = r->files[0];
    const token_range start = token_alone(main_file.tokens.items);
    const char *output = expand_run(r->symbols->memory, main_file.file, r->options);
    if (!output) {
        diagnose_error(r->diagnostics, start, "cannot start the preprocessor: %s", strerror(errno));
        return;
    }
    mark_macros(r->symbols, r->options);
    take_output(r, output);
    if (!r->result.usable && r->diagnostics->error_count == 0)
        diagnose_error(r->diagnostics, start,
                       "the preprocessor had to stop: the macros are malformed, or expand past the "
                       "limit of %d MiB or %d seconds",
                       LIMIT_SOURCE_BYTES >> 20, EXPAND_SECONDS);
}

static bool is_within_limit(token_list tokens, diagnostics *d) {
    if (tokens.count > LIMIT_TOKENS + 1)
        diagnose_error(d, token_alone(&tokens.items[LIMIT_TOKENS]),
                       "the source is longer than the limit of %d tokens; split the file",
                       LIMIT_TOKENS);
    return tokens.count <= LIMIT_TOKENS + 1;
}

preprocessed preprocess(symbol_table *symbols, source_file *file, const preprocess_options *options,
                        diagnostics *d) {
    reader r = {.symbols = symbols, .diagnostics = d, .options = options};
    const token_list tokens = token_scan(symbols, file);
    if (!is_within_limit(tokens, d))
        return r.result;
    if (!needs_preprocessor(tokens, options))
        return (preprocessed){.tokens = tokens, .usable = true};
    add_file(&r, file, tokens);
    expand(&r);
    r.result.usable = d->error_count == 0 && is_within_limit(r.result.tokens, d);
    return r.result;
}
