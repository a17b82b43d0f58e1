/* Collects remarks as they come. emit/report.c sorts and merges them. */
#include "ir/remarks.h"

#include <ctype.h>
#include <string.h>

void remarks_add_file(remarks *log, const char *path, const char *content) {
    for (uint32_t i = log ? log->file_count : 0; i-- > 0;)
        if (strcmp(log->files[i].path, path) == 0)
            return;
    if (log)
        ARENA_PUSH(log->memory, log->files, log->file_count, ((remark_file){path, content}));
}

uint32_t remarks_file_of(const remarks *log, const ir_place *place) {
    uint32_t file = 0;
    while (strcmp(log->files[file].path, place->file) != 0)
        file++;
    return file;
}

void remarks_add_section(const ir_kernel *kernel, const char *fused_for, uint32_t targets) {
    remarks *log = remarks_at(kernel->place);
    if (log)
        ARENA_PUSH(log->memory, log->sections, log->section_count,
                   ((remark_section){kernel->name, kernel->body, kernel->place, fused_for,
                                     kernel->param_count, targets & log->wanted}));
}

/* A pass's own copy of a kernel differs from it in its name or in its body. */
bool remarks_enter(const ir_kernel *kernel, uint32_t targets) {
    remarks *log = remarks_at(kernel->place);
    if (!log)
        return false;
    log->targets = 0;
    for (uint32_t i = 0; targets && i < log->section_count; i++) {
        /* The one that is looked for is mostly the last one, or the next. */
        const uint32_t index = (log->section + i) % log->section_count;
        const remark_section *section = &log->sections[index];
        if (section->name == kernel->name && section->body == kernel->body) {
            log->section = index;
            log->targets = targets & section->targets;
            break;
        }
    }
    return log->targets != 0;
}

uint32_t remarks_checkpoint(const ir_place *place) {
    return remarks_at(place) ? place->remarks->count : 0;
}

void remarks_take_back(const ir_place *place, uint32_t checkpoint) {
    if (remarks_at(place))
        place->remarks->count = checkpoint;
}

void remarks_say(const ir_place *place, remark_kind kind, const char *subject, const char *format,
                 ...) {
    if (!remarks_are_open(place))
        return;
    remarks *log = place->remarks;
    if (log->sections[log->section].fused_for && kind != REMARK_TILE && kind != REMARK_WHY)
        return; /* the rest has been said of its stages */
    va_list args;
    va_start(args, format);
    const remark said = {log->section,
                         log->targets,
                         kind,
                         place,
                         arena_format(log->memory, "%s", subject ? subject : ""),
                         arena_vformat(log->memory, format, args)};
    va_end(args);
    ARENA_PUSH(log->memory, log->items, log->count, said);
}

static bool is_in_name(char c) {
    return isalnum((unsigned char)c) || c == '_';
}

const char *remarks_find_word(const ir_place *place, const char *from, const char *name,
                              size_t length) {
    for (const char *at = from; *at && at - place->text < REMARKS_LONGEST_LINE; at++)
        if ((at == place->text || !is_in_name(at[-1])) && strncmp(at, name, length) == 0 &&
            !is_in_name(at[length]))
            return at;
    return NULL;
}

const char *remarks_word(remark_kind kind) {
#define REMARK_WORD(id, word) word,
    static const char *const words[] = {REMARK_KINDS(REMARK_WORD)};
#undef REMARK_WORD
    return words[kind];
}
