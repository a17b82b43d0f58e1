/* Writes the files of one compilation.
 *
 * Each goes to a temporary file beside its place, and none is renamed until all are complete. So a
 * full disk leaves the earlier outputs as they were, and a reader never sees half a file. */
#define _DEFAULT_SOURCE
#include "driver/outputs.h"

#include <errno.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

void outputs_add_input(outputs *set, const char *path) {
    ARENA_PUSH(set->owner, set->inputs, set->input_count, path);
}

void outputs_add_streamed(outputs *set, const char *path, output_writer *write,
                          const void *content) {
    ARENA_PUSH(set->owner, set->files, set->file_count, ((output){path, write, content, NULL}));
}

static bool write_text(FILE *file, const void *content) {
    const text *whole = content;
    return fwrite(text_string(whole), 1, whole->length, file) == whole->length;
}

void outputs_add(outputs *set, const char *path, text content) {
    outputs_add_streamed(set, path, write_text,
                         arena_copy(set->owner, &content, 1, sizeof content));
}

/* ---- The make rule ---- */

static void put_make_path(text *rule, const char *path) {
    for (; *path; path++) {
        if (*path == '$')
            text_put(rule, "$");
        else if (strchr(" \t#:", *path))
            text_put(rule, "\\");
        text_append(rule, path, 1);
    }
}

void outputs_add_make_rule(outputs *set, uint32_t target_count, const char *path) {
    text rule = {.owner = set->owner};
    for (uint32_t i = 0; i < target_count; i++) {
        put_make_path(&rule, set->files[i].path);
        text_put(&rule, i + 1 < target_count ? " " : ":");
    }
    for (uint32_t i = 0; i < set->input_count; i++) {
        text_put(&rule, i == 0 ? " " : " \\\n  ");
        put_make_path(&rule, set->inputs[i]);
    }
    text_put(&rule, "\n");
    /* With an empty rule for each included file, make carries on after one has been deleted. */
    for (uint32_t i = 1; i < set->input_count; i++) {
        put_make_path(&rule, set->inputs[i]);
        text_put(&rule, ":\n");
    }
    /* Make's own rules would take a.sk for a program to link from a.sk.c, and overwrite it. */
    text_put(&rule, "%.sk:\n%.br:\n");
    outputs_add(set, path, rule);
}

/* ---- Writing. Functions that return false leave the reason in errno. ---- */

static bool is_same_file(const char *first, const char *second) {
    struct stat a;
    struct stat b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

static const char *find_clash(const outputs *set, uint32_t index) {
    const char *path = set->files[index].path;
    for (uint32_t i = 0; i < set->input_count; i++)
        if (is_same_file(path, set->inputs[i]))
            return arena_format(set->owner, "the output '%s' would replace an input", path);
    for (uint32_t i = 0; i < index; i++)
        if (strcmp(path, set->files[i].path) == 0)
            return arena_format(set->owner, "two outputs are both called '%s'", path);
    return NULL;
}

static const char *folder_of(arena *owner, const char *path) {
    return dirname(arena_format(owner, "%s", path));
}

static bool make_folder(arena *owner, const char *path) {
    if (access(path, F_OK) == 0)
        return true;
    const char *parent = folder_of(owner, path);
    return errno == ENOENT && strcmp(parent, path) != 0 && make_folder(owner, parent) &&
           (mkdir(path, 0777) == 0 || errno == EEXIST);
}

static bool write_and_close(FILE *stream, const output *file) {
    if (!stream)
        return false;
    const bool written = file->write(stream, file->content);
    return fclose(stream) == 0 && written;
}

static mode_t new_file_mode(void) {
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool write_temporary(arena *owner, output *file, mode_t mode) {
    const char *folder = folder_of(owner, file->path);
    char *name = arena_format(owner, "%s/.streamcc-XXXXXX", folder);
    const int descriptor = make_folder(owner, folder) ? mkstemp(name) : -1;
    if (descriptor < 0)
        return false;
    file->temporary = name;
    /* Some file systems have no modes, and the output is still good there. */
    (void)fchmod(descriptor, mode);
    return write_and_close(fdopen(descriptor, "w"), file);
}

/* The file behind a link is what gets replaced, but for one that is open, as /dev/stdout is. */
static void follow_link(arena *owner, output *file) {
    struct stat status;
    if (lstat(file->path, &status) != 0 || !S_ISLNK(status.st_mode) ||
        strncmp(file->path, "/dev/", strlen("/dev/")) == 0 ||
        strncmp(file->path, "/proc/", strlen("/proc/")) == 0)
        return;
    char *found = realpath(file->path, NULL);
    file->path = found ? arena_format(owner, "%s", found) : file->path;
    free(found);
}

/* A device or a pipe is written through and never replaced. */
static bool prepare(arena *owner, output *file) {
    struct stat status;
    follow_link(owner, file);
    if (lstat(file->path, &status) != 0)
        return errno == ENOENT && write_temporary(owner, file, new_file_mode());
    if (S_ISREG(status.st_mode))
        return write_temporary(owner, file, status.st_mode & 0777);
    errno = EISDIR;
    return !S_ISDIR(status.st_mode);
}

static bool write_through(output *file) {
    return file->temporary || write_and_close(fopen(file->path, "w"), file);
}

static bool put_in_place(output *file) {
    if (file->temporary && rename(file->temporary, file->path) != 0)
        return false;
    file->temporary = NULL;
    return true;
}

/* Gives the file that could not be written, or null. */
static const output *write_all(outputs *set) {
    output *const end = set->files + set->file_count;
    for (output *file = set->files; file < end; file++)
        if (!prepare(set->owner, file))
            return file;
    for (output *file = set->files; file < end; file++)
        if (!write_through(file))
            return file;
    for (output *file = set->files; file < end; file++)
        if (!put_in_place(file))
            return file;
    return NULL;
}

/* Removes what is not yet in place. A signal handler may call it. */
static void discard(const outputs *set) {
    for (uint32_t i = 0; i < set->file_count; i++)
        if (set->files[i].temporary)
            unlink(set->files[i].temporary);
}

/* ---- Signals ---- */

static const outputs *_Atomic unfinished;

static void discard_and_end(int signal_number) {
    const outputs *set = unfinished;
    if (set)
        discard(set);
    raise(signal_number);
}

/* Only those that would end the process anyway. */
static void catch_endings(void) {
    static const int endings[] = {SIGHUP, SIGINT, SIGQUIT, SIGPIPE, SIGTERM};
    const struct sigaction action = {.sa_handler = discard_and_end, .sa_flags = (int)SA_RESETHAND};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        struct sigaction before;
        if (sigaction(endings[i], NULL, &before) == 0 && before.sa_handler == SIG_DFL)
            sigaction(endings[i], &action, NULL);
    }
    signal(SIGXFSZ, SIG_IGN);
}

const char *outputs_write(outputs *set) {
    const char *problem = NULL;
    for (uint32_t i = 0; i < set->file_count && !problem; i++)
        problem = find_clash(set, i);
    catch_endings();
    unfinished = set;
    const output *failed = problem || set->file_count == 0 ? NULL : write_all(set);
    if (failed)
        problem = arena_format(set->owner, "cannot write '%s': %s", failed->path, strerror(errno));
    discard(set);
    unfinished = NULL;
    return problem;
}
