/* Sorts and merges remarks, and writes them as text. */
#include "emit/report.h"

#include "passes/target.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* A remark with what it is sorted by. */
typedef struct entry {
    remark said;
    uint32_t file;  /* 0 for that of its kernel */
    uint32_t order; /* in which it was said */
    size_t column;  /* of its subject in the line */
} entry;

typedef struct entries {
    entry *items;
    uint32_t count;
} entries;

#define BY(x, y)                                                                                   \
    if ((x) != (y))                                                                                \
    return (x) < (y) ? -1 : 1

/* ---- Orders ---- */

static int compare_words(const entry *x, const entry *y) {
    BY(x->said.section, y->said.section);
    BY(x->said.place->line, y->said.place->line);
    BY(x->said.kind, y->said.kind);
    const int by_file = strcmp(x->said.place->file, y->said.place->file);
    return by_file ? by_file : strcmp(x->said.text, y->said.text);
}

static int compare_but_for_targets(const entry *x, const entry *y) {
    const int by_words = compare_words(x, y);
    return by_words ? by_words : strcmp(x->said.subject, y->said.subject);
}

/* Brings together what says the same of the same name. */
static int by_statement(const void *left, const void *right) {
    const entry *x = left;
    const entry *y = right;
    const int order = compare_but_for_targets(x, y);
    BY(order, 0);
    BY(x->order, y->order);
    return 0;
}

static int compare_but_for_subjects(const entry *x, const entry *y) {
    BY(x->said.targets, y->said.targets);
    BY(*x->said.subject != 0, *y->said.subject != 0);
    return compare_words(x, y);
}

/* Brings together what says the same of several names, in the order of the line. */
static int by_subjects(const void *left, const void *right) {
    const entry *x = left;
    const entry *y = right;
    const int order = compare_but_for_subjects(x, y);
    BY(order, 0);
    BY(x->column, y->column);
    BY(x->order, y->order);
    return 0;
}

static int by_source(const void *left, const void *right) {
    const entry *x = left;
    const entry *y = right;
    BY(x->said.section, y->said.section);
    BY(x->file, y->file);
    BY(x->said.place->line, y->said.place->line);
    BY(x->said.kind, y->said.kind);
    BY(__builtin_ctz(x->said.targets), __builtin_ctz(y->said.targets));
    BY(x->column, y->column);
    BY(x->order, y->order);
    return 0;
}

/* ---- Merging ---- */

static size_t column_of(const remark *said) {
    const char *line = said->place->text;
    const char *at = remarks_find_word(said->place, line, said->subject, strlen(said->subject));
    return at && *said->subject ? (size_t)(at - line) : SIZE_MAX;
}

static uint32_t file_of(const remarks *log, const remark *said) {
    const uint32_t file = remarks_file_of(log, said->place);
    return file == remarks_file_of(log, log->sections[said->section].place) ? 0 : 1 + file;
}

static void merge_targets(entries *all) {
    qsort(all->items, all->count, sizeof(entry), by_statement);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < all->count; i++) {
        if (kept > 0 && compare_but_for_targets(&all->items[kept - 1], &all->items[i]) == 0)
            all->items[kept - 1].said.targets |= all->items[i].said.targets;
        else
            all->items[kept++] = all->items[i];
    }
    all->count = kept;
}

static void merge_subjects(const remarks *log, entries *all) {
    for (uint32_t i = 0; i < all->count; i++) {
        all->items[i].column = column_of(&all->items[i].said);
        all->items[i].file = file_of(log, &all->items[i].said);
    }
    qsort(all->items, all->count, sizeof(entry), by_subjects);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < all->count;) {
        entry joined = all->items[i];
        text names = {.owner = log->memory};
        text_put(&names, joined.said.subject);
        while (++i < all->count && compare_but_for_subjects(&joined, &all->items[i]) == 0)
            text_format(&names, ", %s", all->items[i].said.subject);
        joined.said.subject = text_string(&names);
        all->items[kept++] = joined;
    }
    all->count = kept;
}

remark_list report_merge(const remarks *log) {
    if (log->count == 0)
        return (remark_list){0};
    entries all = {ARENA_ARRAY(log->memory, entry, log->count), log->count};
    for (uint32_t i = 0; i < log->count; i++)
        all.items[i] = (entry){.said = log->items[i], .order = i};
    merge_targets(&all);
    merge_subjects(log, &all);
    qsort(all.items, all.count, sizeof(entry), by_source);
    const remark_list merged = {ARENA_ARRAY(log->memory, remark, all.count), all.count};
    for (uint32_t i = 0; i < all.count; i++)
        merged.items[i] = all.items[i].said;
    return merged;
}

/* ---- Text ---- */

const char *report_title(const remarks *log, uint32_t section) {
    const remark_section *about = &log->sections[section];
    return about->fused_for
               ? arena_format(log->memory, "%s, fused for %s", about->name, about->fused_for)
               : about->name;
}

const char *report_targets(const remarks *log, const remark *item) {
    static const struct {
        const char *name;
        uint32_t set;
    } groups[] = {{"cpu", TARGET_CPU_SET}, {"gpu", 1U << TARGET_CUDA | 1U << TARGET_OPENCL}};
    text names = {.owner = log->memory};
    uint32_t left = item->targets == log->wanted ? 0 : item->targets;
    for (target_id id = 0; id < TARGET_COUNT; id++) {
        if (!(left >> id & 1))
            continue;
        const char *name = targets[id].name;
        for (size_t i = 0; i < COUNT_OF(groups); i++) {
            if ((left & groups[i].set) == groups[i].set && groups[i].set >> id & 1) {
                name = groups[i].name;
                left &= ~groups[i].set;
            }
        }
        text_format(&names, "%s%s", names.length ? ", " : "", name);
    }
    return text_string(&names);
}

/* A terminal would obey the control characters of a comment or a file's name. */
static void put_visibly(text *out, const char *string, size_t most) {
    for (size_t i = 0; string[i]; i++) {
        const bool is_within_character = ((unsigned char)string[i] & 0xc0) == 0x80;
        if (i >= most && !is_within_character) {
            text_put(out, " ...");
            return;
        }
        text_append(out, iscntrl((unsigned char)string[i]) ? " " : &string[i], 1);
    }
}

static void put_remark(const remarks *log, const remark *item, text *out) {
    const char *where = report_targets(log, item);
    text_format(out, "  %-10s  ", remarks_word(item->kind));
    if (*where)
        text_format(out, "[%s] ", where);
    put_visibly(out, item->subject, REMARKS_LONGEST_LINE);
    text_format(out, "%s%s\n", *item->subject ? ": " : "", item->text);
}

void report_text(const remarks *log, text *out) {
    const remark_list all = report_merge(log);
    for (uint32_t i = 0; i < all.count; i++) {
        const remark *item = &all.items[i];
        const bool opens = i == 0 || item[-1].section != item->section;
        if (opens)
            text_format(out, "%s==== %s ====\n", i ? "\n" : "", report_title(log, item->section));
        if (opens || item[-1].place != item->place) {
            put_visibly(out, item->place->file, SIZE_MAX);
            text_format(out, ":%u: ", item->place->line);
            put_visibly(out, item->place->text, REMARKS_LONGEST_LINE);
            text_put(out, "\n");
        }
        put_remark(log, item, out);
    }
}
