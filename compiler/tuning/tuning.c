/* Matches the records of a tuning file with the kernels that are being compiled. */
#include "tuning/tuning.h"

#include <string.h>

bool tuning_is_current(const tuning_record *record, const front_result *front) {
    for (uint32_t i = 0; i < front->module.kernel_count; i++)
        if (strcmp(front->module.kernels[i].name, record->owner) == 0)
            return front_fingerprint(front, i) == record->source;
    return false;
}

bool tuning_same_subject(const tuning_record *left, const tuning_record *right) {
    return left->set.target == right->set.target && left->math == right->math &&
           strcmp(left->set.kernel, right->set.kernel) == 0;
}

static void warn(text *messages, const tuning_file *file, uint32_t line) {
    text_put(messages, file->path);
    if (line)
        text_format(messages, ":%u", line);
    text_put(messages, ": warning: ");
}

/* Other macros may give the same kernel a record of its own, so a stale one can be harmless. */
choices *tuning_select(const tuning_file *file, const front_result *front, uint32_t target_set,
                       math_mode math, text *messages) {
    if (file->problem) {
        warn(messages, file, file->problem_line);
        text_format(messages, "%s; this tuning file is ignored\n", file->problem);
    }
    choices *selected = ARENA_NEW(messages->owner, choices);
    for (int is_reporting = 0; is_reporting < 2; is_reporting++) {
        for (const tuning_record *r = file->records; r && r < file->records + file->count; r++) {
            if (!(target_set >> r->set.target & 1) || r->math != math ||
                choices_find(selected, r->set.kernel, r->set.target))
                continue;
            if (is_reporting) {
                warn(messages, file, r->line);
                text_format(messages,
                            "the tuning of '%s' for %s is stale and is ignored, since the kernel "
                            "has changed or is gone; run 'streamcc tune' again\n",
                            r->owner, targets[r->set.target].name);
            } else if (tuning_is_current(r, front)) {
                ARENA_PUSH(messages->owner, selected->sets, selected->count, r->set);
            }
        }
    }
    return selected;
}
