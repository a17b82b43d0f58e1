/* The child process that runs mcpp, and the text that it gives mcpp to read. */
#include "syntax/expand.h"

#include "syntax/limits.h"

#include <fcntl.h>
#include <mcpp_lib.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

/* mcpp refuses lines of 64 KiB. */
enum { LONGEST_LINE = 8192 };

enum { NO_TOKEN = INT32_MAX };

/* ---- What mcpp reads ---- */

typedef struct rewriting {
    text out;
    uint32_t file_number;
    uint32_t line;     /* the one that mcpp takes itself to be on, from 0 */
    size_t line_start; /* in `out` */
    int parentheses;

} rewriting;

static void start_line(rewriting *r, uint32_t line, bool say_so) {
    if (say_so)
        text_format(&r->out, "\n#line %u\n", line + 1);
    for (; !say_so && r->line < line; r->line++)
        text_put(&r->out, "\n");
    r->line = line;
    r->line_start = r->out.length;
}

static void put_note(rewriting *r, uint32_t index, uint32_t next_line) {
    text_format(&r->out, "\n" EXPAND_NOTE "%u %u", r->file_number, index);
    start_line(r, next_line, true);
}

/* An open quote is an error for the parser, but for mcpp even in a group that it skips. */
static void put_token(rewriting *r, const token *t) {
    const bool is_safe = t->class != TOKEN_STRAY || token_is(t, "#") || token_is(t, "\\");
    text_put(&r->out, t->spaced ? " " : "");
    for (const char *at = is_safe ? token_text(t) : "@"; *at; at++) {
        if (at[0] == '\\' && at[1] == '\n')
            at++;
        else
            text_append(&r->out, at, 1);
    }
}

static void put_code(rewriting *r, const token *t) {
    const uint32_t line = source_line_at(t->file, t->offset);
    const bool too_long = r->out.length - r->line_start > LONGEST_LINE && r->parentheses <= 0 &&
                          token_is_any(t - 1, ", ;");
    if (line > r->line)
        start_line(r, line, false);
    else if (too_long)
        put_note(r, NO_TOKEN, line);
    r->parentheses += token_is(t, "(") - token_is(t, ")");
    if (token_is_any(t, "# \\"))
        text_put(&r->out, " @");
    else
        put_token(r, t);
}

/* #error and #warning are left to the note. #line is dropped, since messages quote the real line.
 * Every directive is followed by a #line, as mcpp counts the added lines even where it skips them.
 */
static const token *put_directive(rewriting *r, const token *hash) {
    const token *end = after_logical_line(hash);
    const token *word = hash + 1;
    if (word == end)
        return end;
    const uint32_t line = source_line_at(hash->file, hash->offset);
    const bool dropped = token_is_any(word, "error warning line") ||
                         (token_is(word, "pragma") && !token_is(word + 1, "once"));
    if (token_is_any(word, "elif else endif"))
        start_line(r, line, true);
    else
        put_note(r, hash->order, line);
    for (const token *t = hash; !dropped && t < end; t++)
        put_token(r, t);
    if (token_is(word, "include"))
        put_note(r, hash->order, line + 1);
    else
        start_line(r, line + 1, true);
    return end;
}

/* The same tokens on the same lines, without comments. */
static text rewrite(arena *memory, const source_file *file, uint32_t file_number) {
    symbol_table symbols = {.memory = memory};
    const token_list tokens = token_scan(&symbols, file);
    rewriting r = {.out.owner = memory, .file_number = file_number};
    put_note(&r, NO_TOKEN, 0);
    for (const token *t = tokens.items; t->class != TOKEN_END;) {
        if (starts_directive(t))
            t = put_directive(&r, t);
        else
            put_code(&r, t++);
    }
    text_put(&r.out, "\n");
    return r.out;
}

/* ---- The child ---- */

/* mcpp's callbacks take no state. Only the child process uses this. */
static struct {
    arena memory;
    FILE *output;
    const source_file *main_file;
    uint32_t file_count;
    size_t bytes_read;
    text message;
} child;

/* The build renames mcpp's calls of fopen to this. */
FILE *expand_open(const char *path, const char *mode);

FILE *expand_open(const char *path, const char *mode) {
    const char *problem = "its name has a line end in it";
    const source_file *file = child.main_file;
    if (child.file_count > 0)
        file = strchr(path, '\n') ? NULL : source_read(&child.memory, path, &problem);
    child.bytes_read += file ? file->length : 0;
    if (child.bytes_read > LIMIT_SOURCE_BYTES)
        problem = source_too_large;
    if (!file || child.bytes_read > LIMIT_SOURCE_BYTES) {
        fprintf(child.output, EXPAND_MESSAGE "0 cannot read the included file: %s\n", problem);
        return NULL;
    }
    if (child.file_count > 0)
        fprintf(child.output, EXPAND_OPENED "%s\n", path);
    const text rewritten = rewrite(&child.memory, file, child.file_count++);
    return fmemopen(rewritten.bytes, rewritten.length, mode);
}

/* An error reads "PATH:LINE: error: TEXT". Other lines tell where it came from. */
static void pass_on_message(const char *line) {
    const char *mark = strstr(line, ": error: ");
    mark = mark ? mark : strstr(line, ": fatal error: ");
    if (!mark)
        return;
    const char *number = mark;
    while (number > line && number[-1] >= '0' && number[-1] <= '9')
        number--;
    fprintf(child.output, EXPAND_MESSAGE "%lu %s", strtoul(number, NULL, 10),
            strstr(mark, "error: ") + strlen("error: "));
}

static int put_string(const char *string, OUTDEST destination) {
    if (destination == OUT)
        return fputs(string, child.output);
    for (; *string; string++) {
        text_append(&child.message, string, 1);
        if (*string == '\n') {
            pass_on_message(text_string(&child.message));
            child.message = (text){.owner = &child.memory};
        }
    }
    return 0;
}

static int put_character(int character, OUTDEST destination) {
    return put_string((char[]){(char)character, '\0'}, destination);
}

__attribute__((format(printf, 2, 3))) static int put_format(OUTDEST destination, const char *format,
                                                            ...) {
    va_list args;
    va_start(args, format);
    char *string = arena_vformat(&child.memory, format, args);
    va_end(args);
    /* A line end in the path of a #line would make code of the rest. */
    for (char *end = string; !strchr(format, '\n') && (end = strchr(end, '\n'));)
        *end = ' ';
    return put_string(string, destination);
}

/* mcpp would take a folder named "-" or "1" for an option. */
static const char *as_operand(const char *path) {
    return path[0] == '-' || (path[0] >= '0' && path[0] <= '9')
               ? arena_format(&child.memory, "./%s", path)
               : path;
}

static void run_mcpp(const preprocess_options *options) {
    /* C99, with no system folders, no macros that name the host, and no warnings. */
    static const char *const fixed[] = {"mcpp", "-V199901L", "-I-", "-N", "-W0", "-j"};
    const char **words = NULL;
    uint32_t count = 0;
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        ARENA_PUSH(&child.memory, words, count, fixed[i]);
    for (uint32_t i = 0; i < options->include_dir_count; i++) {
        ARENA_PUSH(&child.memory, words, count, "-I");
        ARENA_PUSH(&child.memory, words, count, as_operand(options->include_dirs[i]));
    }
    for (uint32_t i = 0; i < options->define_count; i++)
        ARENA_PUSH(&child.memory, words, count,
                   arena_format(&child.memory, "-D%s", options->defines[i]));
    ARENA_PUSH(&child.memory, words, count, as_operand(child.main_file->path));
    ARENA_PUSH(&child.memory, words, count, NULL);
    mcpp_set_out_func(put_character, put_string, put_format);
    mcpp_lib_main((int)count - 1, (char **)words);
}

/* mcpp flushes stdout, which holds a copy of the parent's buffer, and reads variables that name
 * folders and encodings. A child that is stopped must leave no core file. */
_Noreturn void expand_serve(int pipe_end, const source_file *file,
                            const preprocess_options *options) {
    child.output = fdopen(fcntl(pipe_end, F_DUPFD, STDERR_FILENO + 1), "w");
    child.main_file = file;
    child.message.owner = &child.memory;
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    clearenv();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_CPU, &(struct rlimit){EXPAND_SECONDS, EXPAND_SECONDS});
    if (child.output) {
        run_mcpp(options);
        fputs("\n" EXPAND_FINISHED "\n", child.output);
        fflush(child.output);
    }
    _exit(0);
}
