/* Reads source files, and brings their line ends to one form. */
#include "syntax/source.h"

#include "base/rescue.h"
#include "base/text.h"
#include "syntax/limits.h"

#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

_Static_assert(LIMIT_SOURCE_BYTES == 8 << 20, "the message names the limit");
const char source_too_large[] = "the source is larger than the limit of 8 MiB";

static const char byte_order_mark[] = "\xef\xbb\xbf";
static const char dos_end_of_file = '\x1a';

static uint32_t copy_with_plain_line_ends(char *to, const char *from, size_t length) {
    uint32_t count = 0;
    for (size_t i = 0; i < length; i++) {
        if (from[i] != '\r')
            to[count++] = from[i];
        else if (i + 1 == length || from[i + 1] != '\n')
            to[count++] = '\n';
    }
    if (count > 0 && to[count - 1] == dos_end_of_file)
        to[--count] = '\0';
    if (count == 0 || to[count - 1] != '\n')
        to[count++] = '\n';
    return count;
}

source_file *source_from_text(arena *memory, const char *path, const char *bytes, size_t length) {
    const size_t mark = sizeof byte_order_mark - 1;
    const size_t skipped = length >= mark && memcmp(bytes, byte_order_mark, mark) == 0 ? mark : 0;
    char *copy = arena_alloc(memory, length + 2, 1);
    source_file *file = ARENA_NEW(memory, source_file);
    file->path = arena_string(memory, path, strlen(path));
    file->bytes = copy;
    file->length = copy_with_plain_line_ends(copy, bytes + skipped, length - skipped);

    uint32_t *starts = NULL;
    uint32_t count = 0;
    ARENA_PUSH(memory, starts, count, 0);
    for (const char *end = strchr(copy, '\n'); end; end = strchr(end + 1, '\n'))
        ARENA_PUSH(memory, starts, count, (uint32_t)(end + 1 - copy));
    file->line_starts = starts;
    file->line_count = count - 1;
    file->line_notes = ARENA_ARRAY(memory, const void *, count);
    return file;
}

static void close_stream(void *stream) {
    fclose(stream);
}

/* Stops soon after the limit, so that an endless file is refused too. */
static const char *read_all(const char *path, text *content) {
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return strerror(errno);
    rescue_guard(&(guard){.undo = close_stream, .state = stream});
    char chunk[1 << 14];
    while (content->length <= LIMIT_SOURCE_BYTES && !feof(stream) && !ferror(stream))
        text_append(content, chunk, fread(chunk, 1, sizeof chunk, stream));
    const char *problem = ferror(stream) ? strerror(errno) : NULL;
    rescue_undo();
    return problem;
}

source_file *source_read(arena *memory, const char *path, const char **problem) {
    arena scratch = {0};
    text content = {.owner = &scratch};
    *problem = read_all(path, &content);
    if (!*problem && content.length > LIMIT_SOURCE_BYTES)
        *problem = source_too_large;
    if (!*problem && strlen(text_string(&content)) != content.length)
        *problem = "it has zero bytes, as a binary or UTF-16 file does; save it as UTF-8";
    source_file *file =
        *problem ? NULL : source_from_text(memory, path, text_string(&content), content.length);
    arena_release(&scratch);
    return file;
}

uint32_t source_line_at(const source_file *file, uint32_t offset) {
    uint32_t low = 0;
    uint32_t high = file->line_count;
    while (high - low > 1) {
        const uint32_t middle = (low + high) / 2;
        *(file->line_starts[middle] <= offset ? &low : &high) = middle;
    }
    return low;
}
