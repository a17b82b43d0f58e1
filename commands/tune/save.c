/* The file is read again under a lock, so that searches that run side by side keep each other's
 * lines. */
#include "tune/save.h"

#include "data/message.h"
#include "driver/outputs.h"
#include "syntax/fingerprint.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

static bool may_replace(const tuning_file *file) {
    return (!file->is_newer && !file->is_unreadable) ||
           MESSAGE_ERROR(file->path, "%s, so it is left as it is", file->problem);
}

bool save_is_possible(const request *asked) {
    const tuning_file file = tuning_file_read(asked->owner, asked->front.path);
    const char *folder = dirname(arena_format(asked->owner, "%s", file.path));
    if (access(folder, W_OK) != 0)
        return MESSAGE_ERROR(NULL, "cannot write '%s': %s", file.path, strerror(errno));
    return may_replace(&file);
}

/* It does not depend on their order. */
static uint64_t hash_macros(const front_options *front) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < front->define_count; i++)
        hash += fingerprint_add(FINGERPRINT_START, front->defines[i]);
    return hash;
}

/* A kernel that the compiler derives belongs to the one that was tuned. */
static tuning_record record_of(const request *asked, const ir_kernel *tuned,
                               const choice_set *set) {
    const ir_module *module = &asked->compiled->module;
    uint32_t owner = (uint32_t)(tuned - module->kernels);
    for (uint32_t i = 0; i < module->kernel_count; i++)
        owner = strcmp(module->kernels[i].name, set->kernel) == 0 ? i : owner;
    return (tuning_record){.owner = module->kernels[owner].name,
                           .set = *set,
                           .math = asked->generate.math,
                           .source = front_fingerprint(asked->compiled, owner),
                           .macros = hash_macros(&asked->front)};
}

/* Stale lines go too, but not those that were made with other macros. */
static bool is_replaced(const request *asked, const tuning_record *old, const tuning_file *fresh) {
    if (!tuning_is_current(old, asked->compiled))
        return old->macros == hash_macros(&asked->front);
    for (uint32_t i = 0; i < fresh->count; i++)
        if (tuning_same_subject(old, &fresh->records[i]))
            return true;
    return false;
}

static bool set_aside(arena *memory, const tuning_file *damaged) {
    const char *path = arena_format(memory, "%s.damaged", damaged->path);
    if (rename(damaged->path, path) != 0)
        return MESSAGE_ERROR(NULL, "cannot write '%s': %s", path, strerror(errno));
    message_print("note", NULL, "the damaged file is now '%s'", path);
    return true;
}

static bool merge(const request *asked, const tuning_file *fresh) {
    arena *memory = asked->owner;
    const tuning_file old = tuning_file_read(memory, asked->front.path);
    if (!may_replace(&old) || (old.problem && !set_aside(memory, &old)))
        return false;
    tuning_file merged = {0};
    for (uint32_t i = 0; i < old.count; i++)
        if (!is_replaced(asked, &old.records[i], fresh))
            ARENA_PUSH(memory, merged.records, merged.count, old.records[i]);
    for (uint32_t i = 0; i < fresh->count; i++)
        ARENA_PUSH(memory, merged.records, merged.count, fresh->records[i]);

    text contents = {.owner = memory};
    tuning_file_print(&contents, &merged);
    outputs files = {.owner = memory};
    outputs_add_input(&files, asked->front.path);
    outputs_add(&files, old.path, contents);
    const char *problem = outputs_write(&files);
    /* No dependency file can name a file that was not there, so builds have to be told. */
    if (!problem && !old.exists && utimensat(AT_FDCWD, asked->front.path, NULL, 0) != 0)
        message_print("note", asked->front.path, "compile it again to use the tuning");
    return !problem || MESSAGE_ERROR(NULL, "%s", problem);
}

bool save_schedule(const request *asked, const ir_kernel *tuned, const choices *best,
                   const char *remark) {
    tuning_file fresh = {0};
    for (uint32_t i = 0; i < best->count; i++) {
        ARENA_PUSH(asked->owner, fresh.records, fresh.count,
                   record_of(asked, tuned, &best->sets[i]));
        fresh.records[i].remark = remark;
    }
    const int lock = open(asked->front.path, O_RDONLY);
    if (lock >= 0)
        flock(lock, LOCK_EX);
    const bool is_saved = merge(asked, &fresh);
    if (lock >= 0)
        close(lock);
    return is_saved;
}
