/* The page of -explain=html: the source with its remarks, and beside it the code for one target at
 * a time. A stretch of code names the element of its source line in `data-line`, for page.js. */
#include "emit/report.h"
#include "passes/target.h"

#include <stdlib.h>
#include <string.h>

extern const unsigned char emit_page_css[];
extern const unsigned char emit_page_js[];

typedef struct line_remark {
    uint32_t file;
    uint32_t order;
    const remark *said;
} line_remark;

typedef struct page {
    const remarks *log;
    text *out;
    line_remark *remarks; /* by file and line */
    uint32_t count;
    uint32_t next;
    bool **has_code; /* by file and line */
} page;

static void put_escaped(text *out, const char *bytes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        const unsigned char c = (unsigned char)bytes[i];
        if (c == '<' || c == '>' || c == '&' || c == '"')
            text_put(out, c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : "&quot;");
        else
            text_append(out, c < ' ' && c != '\n' && c != '\t' ? " " : &bytes[i], 1);
    }
}

static void put_text(text *out, const char *string) {
    put_escaped(out, string, strlen(string));
}

/* ---- The source ---- */

static int by_line(const void *left, const void *right) {
    const line_remark *x = left;
    const line_remark *y = right;
    if (x->file != y->file)
        return x->file < y->file ? -1 : 1;
    if (x->said->place->line != y->said->place->line)
        return x->said->place->line < y->said->place->line ? -1 : 1;
    return x->order < y->order ? -1 : x->order > y->order;
}

static void index_lines(page *p) {
    const remarks *log = p->log;
    const remark_list all = report_merge(log);
    p->remarks = ARENA_ARRAY(log->memory, line_remark, all.count);
    for (; p->count < all.count; p->count++)
        p->remarks[p->count] = (line_remark){remarks_file_of(log, all.items[p->count].place),
                                             p->count, &all.items[p->count]};
    qsort(p->remarks, p->count, sizeof *p->remarks, by_line);

    p->has_code = ARENA_ARRAY(log->memory, bool *, log->file_count);
    for (uint32_t i = 0; i < log->file_count; i++)
        p->has_code[i] = ARENA_ARRAY(log->memory, bool, strlen(log->files[i].text) + 1);
    for (uint32_t i = 0; i < log->code_count; i++) {
        for (uint32_t k = 0; k < log->codes[i].mark_count; k++) {
            const ir_place *place = log->codes[i].marks[k].place;
            if (place)
                p->has_code[remarks_file_of(log, place)][place->line] = true;
        }
    }
}

static void put_remark(page *p, const remark *said, bool names_kernel) {
    const char *word = remarks_word(said->kind);
    text_format(p->out, "<li data-targets=\"%u\"><b class=\"%s\">%s</b> <span>", said->targets,
                word, word);
    if (names_kernel) {
        text_put(p->out, "<i>in ");
        put_text(p->out, report_title(p->log, said->section));
        text_put(p->out, ":</i> ");
    }
    if (*said->subject) {
        text_put(p->out, "<code>");
        put_text(p->out, said->subject);
        text_put(p->out, "</code>: ");
    }
    put_text(p->out, said->text);
    text_put(p->out, "</span></li>\n");
}

/* Where a line serves several kernels, as a helper's does, each remark says which it is about. */
static void put_remarks(page *p, uint32_t file, uint32_t line) {
    const uint32_t first = p->next;
    uint32_t own_sections = 0;
    for (; p->next < p->count && p->remarks[p->next].file == file &&
           p->remarks[p->next].said->place->line == line;
         p->next++) {
        const uint32_t section = p->remarks[p->next].said->section;
        own_sections += !p->log->sections[section].fused_for &&
                        (p->next == first || section != p->remarks[p->next - 1].said->section);
    }
    text_put(p->out, p->next > first ? "<ul>\n" : "");
    for (uint32_t i = first; i < p->next; i++) {
        const remark *said = p->remarks[i].said;
        put_remark(p, said, own_sections > 1 || p->log->sections[said->section].fused_for);
    }
    text_put(p->out, p->next > first ? "</ul>\n" : "");
}

static void put_file(page *p, uint32_t file) {
    text_put(p->out, "<h2>");
    put_text(p->out, p->log->files[file].path);
    text_put(p->out, "</h2>\n");
    uint32_t line = 1;
    for (const char *at = p->log->files[file].text; *at; line++) {
        const size_t length = strcspn(at, "\n");
        const char *tag = p->has_code[file][line] ? "button" : "div";
        text_format(p->out, "<%s class=\"line\" id=\"f%u-%u\"><span>%u</span><code>", tag, file,
                    line, line);
        put_escaped(p->out, at, length);
        text_format(p->out, "</code></%s>\n", tag);
        put_remarks(p, file, line);
        at += length + 1;
    }
}

/* ---- The code ---- */

/* A stretch starts with the comment that quotes its line, which becomes the link to it. */
static void put_stretch(page *p, const remark_code *code, uint32_t index) {
    const remark_mark mark = code->marks[index];
    const char *start = code->text + mark.offset;
    const char *end = index + 1 < code->mark_count ? code->text + code->marks[index + 1].offset
                                                   : start + strlen(start);
    if (!mark.place) {
        put_escaped(p->out, start, (size_t)(end - start));
        return;
    }
    const char *comment = start + strspn(start, " ");
    const char *rest = strchr(start, '\n');
    const uint32_t file = remarks_file_of(p->log, mark.place);
    text_format(p->out, "<span data-line=\"f%u-%u\">%.*s<a href=\"#f%u-%u\">", file,
                mark.place->line, (int)(comment - start), start, file, mark.place->line);
    put_escaped(p->out, comment, (size_t)(rest - comment));
    text_put(p->out, "</a>");
    put_escaped(p->out, rest, (size_t)(end - rest));
    text_put(p->out, "</span>");
}

static void put_function(page *p, const remark_code *code, bool is_open) {
    text_format(p->out, "<details%s><summary>", is_open ? " open" : "");
    put_text(p->out, code->name);
    text_put(p->out, "</summary><pre>");
    put_escaped(p->out, code->text, code->mark_count ? code->marks[0].offset : strlen(code->text));
    for (uint32_t i = 0; i < code->mark_count; i++)
        put_stretch(p, code, i);
    text_put(p->out, "</pre></details>\n");
}

/* Each kernel's first function is the one that the remarks describe, so it starts open. */
static void put_target(page *p, uint32_t id) {
    const bool is_host = id == TARGET_COUNT;
    const char *kernel = "";
    text_format(p->out, "<section data-targets=\"%u\"><h2>%s</h2>\n",
                is_host ? p->log->wanted : 1U << id,
                is_host ? "The host's code, for all targets" : targets[id].name);
    for (uint32_t i = 0; i < p->log->code_count; i++) {
        const remark_code *code = &p->log->codes[i];
        if (code->target != id)
            continue;
        put_function(p, code, !is_host && strcmp(code->kernel, kernel) != 0);
        kernel = code->kernel;
    }
    text_put(p->out, "</section>\n");
}

/* ---- The frame ---- */

static void put_head(page *p) {
    const char *path = p->log->files[0].path;
    text_put(p->out, "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                     "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                     "<link rel=\"icon\" href=\"data:,\">\n<title>");
    put_text(p->out, path);
    text_format(p->out, ", explained</title>\n<style>\n%s</style>\n<header>\n<h1>",
                (const char *)emit_page_css);
    put_text(p->out, path);
    text_put(p->out, "</h1>\n<div role=\"radiogroup\" aria-label=\"Target\">\n");
    /* Where there is a choice, the page opens on the last processor, which is the widest. */
    const uint32_t processors = p->log->wanted & TARGET_CPU_SET;
    const int first = 31 - __builtin_clz(processors ? processors : p->log->wanted);
    for (int id = 0; id < TARGET_COUNT; id++)
        if (p->log->wanted >> id & 1)
            text_format(p->out,
                        "<label><input type=\"radio\" name=\"target\" value=\"%u\"%s>%s</label>\n",
                        1U << id, id == first ? " checked" : "", targets[id].name);
    text_put(p->out, "</div>\n<p role=\"status\">Pick a line to see its code.</p>\n</header>\n");
}

void report_page(const remarks *log, text *out) {
    page p = {.log = log, .out = out};
    index_lines(&p);
    put_head(&p);
    text_put(out, "<main>\n<section id=\"source\" aria-label=\"Source and remarks\">\n");
    for (uint32_t file = 0; file < log->file_count; file++)
        put_file(&p, file);
    text_put(out,
             "</section>\n<section id=\"code\" aria-label=\"Generated code\" tabindex=\"0\">\n");
    for (uint32_t id = 0; id <= TARGET_COUNT; id++)
        if (id == TARGET_COUNT || log->wanted >> id & 1)
            put_target(&p, id);
    text_format(out, "</section>\n</main>\n<script>\n%s</script>\n</html>\n",
                (const char *)emit_page_js);
}
