/* Reads and prints tuning files. Nothing of a damaged file is used. */
#include "tuning/file.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define TITLE "streamcc-tuning"
#define DIGITS "0123456789"

enum { VERSION = 1, HASH_DIGITS = 16, LONGEST_NUMBER = 9 };

static const char *const math_names[] = {
    [MATH_DEFAULT] = "default", [MATH_STRICT] = "strict", [MATH_FAST] = "fast"};

/* ---- Reading. Functions that give a string give null, or what is wrong. ---- */

typedef struct reader {
    arena *memory;
    tuning_file *file;
    char *rest; /* of the line */
    bool has_title;
    bool has_end;
} reader;

/* Gives "" at the end of the line. */
static char *next_word(reader *r) {
    char *word = r->rest + strspn(r->rest, " \t");
    r->rest = word + strcspn(word, " \t");
    if (*r->rest)
        *r->rest++ = '\0';
    return word;
}

static bool read_number(const char *word, uint32_t *value) {
    *value = (uint32_t)strtoul(word, NULL, 10);
    return *word && !word[strspn(word, DIGITS)] && strlen(word) <= LONGEST_NUMBER;
}

static const char *read_hash(const char *word, uint64_t *hash) {
    *hash = strtoull(word, NULL, 16);
    return strlen(word) == HASH_DIGITS && strspn(word, DIGITS "abcdef") == HASH_DIGITS
               ? NULL
               : "expected a hash of 16 hexadecimal digits";
}

static const char *read_choice(reader *r, const char *name, const char *word, choice_set *set) {
    choice_id id = 0;
    while (id < CHOICE_COUNT && strcmp(name, choice_infos[id].name) != 0)
        id++;
    if (id == CHOICE_COUNT)
        return arena_format(r->memory, "there is no choice '%.40s'", name);
    if (choice_is_given(set, id))
        return arena_format(r->memory, "'%s' is given twice", name);
    uint32_t value = 0;
    for (uint32_t i = 0; i < choice_infos[id].value_count && read_number(word, &value); i++)
        if (value == choice_infos[id].values[i])
            choice_give(set, id, value);
    return choice_is_given(set, id) ? NULL
                                    : arena_format(r->memory, "'%s' cannot be '%.40s'", name, word);
}

static const char *read_settings(reader *r, tuning_record *record) {
    const char *problem = NULL;
    for (char *value = next_word(r); *value && !problem; value = next_word(r)) {
        const char *name = strsep(&value, "=");
        if (!value)
            problem = arena_format(r->memory, "expected NAME=VALUE, not '%.40s'", name);
        else if (strcmp(name, "macros") == 0)
            problem = read_hash(value, &record->macros);
        else
            problem = read_choice(r, name, value, &record->set);
    }
    return problem;
}

static const char *read_record(reader *r, char *name, tuning_record record) {
    record.owner = strsep(&name, "/");
    record.set.kernel = name ? name : record.owner;
    const char *word = next_word(r);
    while (record.set.target < TARGET_COUNT && strcmp(word, targets[record.set.target].name) != 0)
        record.set.target++;
    if (record.set.target == TARGET_COUNT)
        return arena_format(r->memory, "expected a target, not '%.40s'", word);
    word = next_word(r);
    while (record.math < COUNT_OF(math_names) && strcmp(word, math_names[record.math]) != 0)
        record.math++;
    if (record.math == COUNT_OF(math_names))
        return arena_format(r->memory, "expected default, strict or fast, not '%.40s'", word);
    const char *problem = read_hash(next_word(r), &record.source);
    problem = problem ? problem : read_settings(r, &record);
    ARENA_PUSH(r->memory, r->file->records, r->file->count, record);
    return problem;
}

static const char *read_title(reader *r, const char *first) {
    uint32_t version = 0;
    r->has_title = true;
    if (strcmp(first, TITLE) != 0 || !read_number(next_word(r), &version) || version == 0)
        return "expected '" TITLE "' and a version";
    r->file->is_newer = version > VERSION;
    return r->file->is_newer ? arena_format(r->memory, "version %u needs a newer streamcc", version)
                             : NULL;
}

static const char *read_line(reader *r, char *line, uint32_t number) {
    r->rest = strsep(&line, "#");
    char *first = next_word(r);
    if (!*first)
        return NULL;
    if (!r->has_title)
        return read_title(r, first);
    if (r->has_end)
        return "text follows the line 'end'";
    /* A kernel may be called so too. */
    r->has_end = strcmp(first, "end") == 0 && !r->rest[strspn(r->rest, " \t")];
    const char *remark = line ? line + strspn(line, " \t") : NULL;
    return r->has_end ? NULL
                      : read_record(r, first, (tuning_record){.remark = remark, .line = number});
}

static const char *read_lines(reader *r, const source_file *source) {
    const char *problem = NULL;
    for (uint32_t i = 0; i < source->line_count && !problem; i++) {
        r->file->problem_line = i + 1;
        problem = read_line(r,
                            arena_string(r->memory, source->bytes + source->line_starts[i],
                                         source_line_length(source, i)),
                            i + 1);
    }
    return problem || r->has_end ? problem : "the file is cut short before the line 'end'";
}

tuning_file tuning_file_parse(arena *memory, const source_file *source) {
    tuning_file file = {.path = source->path, .exists = true};
    file.problem = read_lines(&(reader){.memory = memory, .file = &file}, source);
    file.count = file.problem ? 0 : file.count;
    return file;
}

tuning_file tuning_file_read(arena *memory, const char *source_path) {
    tuning_file file = {.path = arena_format(memory, "%s.tune", source_path)};
    struct stat status;
    file.exists = stat(file.path, &status) == 0;
    if (!file.exists)
        return file;
    file.is_unreadable = !S_ISREG(status.st_mode) || access(file.path, R_OK) != 0;
    const char *problem = "it is not a regular file";
    const source_file *source =
        S_ISREG(status.st_mode) ? source_read(memory, file.path, &problem) : NULL;
    if (source)
        return tuning_file_parse(memory, source);
    file.problem = arena_format(memory, "cannot read the file: %s", problem);
    return file;
}

/* ---- Printing ---- */

void tuning_print_choices(text *out, const choice_set *set) {
    for (choice_id id = 0; id < CHOICE_COUNT; id++)
        if (choice_is_given(set, id))
            text_format(out, " %s=%u", choice_infos[id].name, set->tuned[id]);
}

static void print_record(text *out, const tuning_record *record) {
    if (strcmp(record->owner, record->set.kernel) != 0)
        text_format(out, "%s/", record->owner);
    text_format(out, "%s %s %s %016" PRIx64, record->set.kernel, targets[record->set.target].name,
                math_names[record->math], record->source);
    if (record->macros)
        text_format(out, " macros=%016" PRIx64, record->macros);
    tuning_print_choices(out, &record->set);
    text_format(out, "%s%s\n", record->remark ? "  # " : "", record->remark ? record->remark : "");
}

void tuning_file_print(text *out, const tuning_file *file) {
    text_format(out, TITLE " %d\n", VERSION);
    text_put(out, "# Written by 'streamcc tune'. Delete a line to get the default schedule.\n");
    for (uint32_t i = 0; i < file->count; i++)
        print_record(out, &file->records[i]);
    text_put(out, "end\n");
}
