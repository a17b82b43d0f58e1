/* Checks the places of outputs before a run, and fills them after it. */
#include "binding/results.h"

#include "data/message.h"
#include "data/print.h"
#include "formats/format.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_standard_output(const source *file) {
    return file->kind == SOURCE_FILE && strcmp(file->text, "-") == 0;
}

/* Without links, also for a file that is yet to be made. */
static const char *real_path(arena *owner, const char *path) {
    char *found = realpath(path, NULL);
    const char *name = found ? NULL : basename(arena_format(owner, "%s", path));
    if (!found)
        found = realpath(dirname(arena_format(owner, "%s", path)), NULL);
    if (found)
        path = name ? arena_format(owner, "%s/%s", found, name) : arena_format(owner, "%s", found);
    free(found);
    return path;
}

/* A value has rank 0, and a vout stream ends where its pushes did. */
static const writing *describe(const arguments *bound, uint32_t index, const source *file) {
    const argument *item = &bound->items[index];
    array *contents = arena_copy(bound->owner, &item->contents, 1, sizeof *contents);
    if (!argument_is_stream(item->param))
        contents->shape.rank = 0;
    if (item->param->role == IR_ROLE_VOUT) {
        const size_t count = *(const size_t *)item[1].contents.data;
        if (count != shape_count(contents->shape) || !item->given.shape.rank)
            contents->shape = sk_shape1(count);
    }
    const writing result = {bound->owner, file->text, file->part, item->param->name, contents};
    return arena_copy(bound->owner, &result, 1, sizeof result);
}

/* ---- Before the run ---- */

/* `-o FILE` is enough for a kernel with one output. */
static const argument *only_output(const arguments *bound) {
    const argument *found = NULL;
    for (const argument *item = bound->items; item < bound->items + bound->count; item++) {
        if (found && argument_is_output(item->param))
            return NULL;
        found = argument_is_output(item->param) ? item : found;
    }
    return found;
}

static bool take_option(const arguments *bound, const char *option, source *files) {
    const size_t length = strcspn(option, "=");
    const argument *item = option[length]
                               ? arguments_find(bound, arena_string(bound->owner, option, length))
                               : only_output(bound);
    if (!item || !argument_is_output(item->param))
        return MESSAGE_ERROR(NULL, "-o takes NAME=FILE, where NAME is an output of '%s', not '%s'",
                             bound->kernel->name, option);
    source *file = &files[item - bound->items];
    if (file->kind == SOURCE_FILE)
        return MESSAGE_ERROR(NULL, "'%s' is given two files", item->param->name);
    const char *path = option[length] ? option + length + 1 : option;
    size_t ignored;
    if (!format_of_path(path, &ignored))
        return MESSAGE_ERROR(NULL, "-o takes a file that ends in %s, not '%s'", format_extensions,
                             path);
    return source_parse(bound->owner, item->param->name, path, file);
}

/* A missing folder is made later. */
static bool check_access(arena *owner, const char *path) {
    struct stat status;
    const char *folder = dirname(arena_format(owner, "%s", real_path(owner, path)));
    const bool exists = stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode))
        errno = EISDIR;
    else if ((!exists || access(path, W_OK) == 0) &&
             ((exists && !S_ISREG(status.st_mode)) || access(folder, W_OK) == 0 || errno == ENOENT))
        return true;
    return MESSAGE_ERROR(NULL, "cannot write '%s': %s", path, strerror(errno));
}

static bool check_file(const arguments *bound, const source *files, uint32_t index) {
    const source *file = &files[index];
    for (uint32_t i = 0; i < index; i++)
        if (files[i].kind == SOURCE_FILE && strcmp(real_path(bound->owner, files[i].text),
                                                   real_path(bound->owner, file->text)) == 0)
            return MESSAGE_ERROR(NULL, "'%s' and '%s' would both go to '%s'",
                                 bound->items[i].param->name, bound->items[index].param->name,
                                 file->text);
    return format_accepts(file->format, describe(bound, index, file)) &&
           (is_standard_output(file) || check_access(bound->owner, file->text));
}

const source *results_plan(const request *asked, const arguments *bound, int *status) {
    source *files = ARENA_ARRAY(bound->owner, source, bound->count);
    for (uint32_t i = 0; i < bound->count; i++)
        if (!argument_is_input(bound->items[i].param))
            files[i] = bound->items[i].given;
    *status = EXIT_USAGE;
    for (uint32_t i = 0; i < asked->option_count; i++)
        if (strcmp(asked->options[i].name, "o") == 0 &&
            !take_option(bound, asked->options[i].text, files))
            return NULL;
    *status = EXIT_FAILURE;
    for (uint32_t i = 0; i < bound->count; i++)
        if (files[i].kind == SOURCE_FILE && !check_file(bound, files, i))
            return NULL;
    *status = EXIT_SUCCESS;
    return files;
}

/* ---- After it ---- */

static void show(FILE *out, const writing *result, const source *file, bool whole) {
    const array *contents = result->contents;
    if (is_standard_output(file))
        file->format->write(stdout, result);
    else if (file->kind == SOURCE_FILE)
        fprintf(out, "%s: %s%s%s, written to %s\n", result->name, contents->element->name,
                contents->shape.rank ? " " : "", shape_text(result->owner, contents->shape),
                file->text);
    else
        print_array(out, result->name, contents, whole);
}

bool results_deliver(const arguments *bound, const source *files, bool prints_whole) {
    outputs set = {.owner = bound->owner};
    FILE *out = stdout;
    for (uint32_t i = 0; i < bound->count; i++) {
        if (is_standard_output(&files[i]))
            out = stderr;
        else if (files[i].kind == SOURCE_FILE)
            outputs_add_streamed(&set, files[i].text, files[i].format->write,
                                 describe(bound, i, &files[i]));
    }
    const char *problem = outputs_write(&set);
    if (problem)
        return MESSAGE_ERROR(NULL, "%s", problem);
    for (uint32_t i = 0; i < bound->count; i++)
        if (argument_is_output(bound->items[i].param))
            show(out, describe(bound, i, &files[i]), &files[i], prints_whole);
    return true;
}
