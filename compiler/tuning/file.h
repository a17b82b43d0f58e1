/* The text of a tuning file, which docs/tuning.md specifies. */
#ifndef STREAMCC_TUNING_FILE_H
#define STREAMCC_TUNING_FILE_H

#include "base/text.h"
#include "passes/choices.h"
#include "syntax/source.h"

/* One line: the schedule of one kernel on one target. */
typedef struct tuning_record {
    const char *owner; /* the source's kernel or pipeline that the set's kernel is, or comes from */
    choice_set set;
    math_mode math;
    uint64_t source; /* the owner's fingerprint */
    uint64_t macros; /* a hash of the -D options, or 0 for none */
    const char *remark;
    uint32_t line;
} tuning_record;

typedef struct tuning_file {
    const char *path;
    bool exists;
    bool is_unreadable;
    bool is_newer;       /* than this release can read */
    const char *problem; /* unless it is null, there are no records */
    uint32_t problem_line;
    tuning_record *records;
    uint32_t count;
} tuning_file;

/* Reads the file that goes with a source file. */
tuning_file tuning_file_read(arena *memory, const char *source_path);
tuning_file tuning_file_parse(arena *memory, const source_file *source);

void tuning_file_print(text *out, const tuning_file *file);

/* Appends " name=value" for each choice that is given. */
void tuning_print_choices(text *out, const choice_set *set);

#endif
