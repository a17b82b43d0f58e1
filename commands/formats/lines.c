/* Cuts text into pieces for threads, and joins what threads have formatted. */
#include "formats/lines.h"

#include "data/message.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { PIECE_BYTES = 1 << 20, SEARCH_BYTES = 256 };

static bool starts_with(const reading *input, const char *bytes) {
    return input->size >= strlen(bytes) && memcmp(input->bytes, bytes, strlen(bytes)) == 0;
}

const char *lines_start(const reading *input) {
    static const char mark[] = "\xef\xbb\xbf";
    if (memchr(input->bytes, 0, input->size < SEARCH_BYTES ? input->size : SEARCH_BYTES)) {
        message_print("error", input->path, "it is UTF-16, or no text at all; save it as UTF-8");
        return NULL;
    }
    return input->bytes + (starts_with(input, mark) ? strlen(mark) : 0);
}

const char *lines_next(const char *at, const char *end) {
    for (size_t size; at < end; at += size) {
        size = end - at < SEARCH_BYTES ? (size_t)(end - at) : SEARCH_BYTES;
        const char *feed = memchr(at, '\n', size);
        const char *cr = memchr(at, '\r', feed ? (size_t)(feed - at) : size);
        if (cr)
            return cr + 1 + (cr + 1 < end && cr[1] == '\n');
        if (feed)
            return feed + 1;
    }
    return end;
}

/* The last byte is left out, so that the loop may look ahead. */
static size_t count_inner_ends(const char *at, const char *end) {
    size_t count = 0;
    while (end - at > 1) {
        const int size = end - at > UINT8_MAX ? UINT8_MAX - 15 : (int)(end - at) - 1;
        uint8_t found = 0;
        for (int i = 0; i < size; i++)
            found = (uint8_t)(found + ((at[i] == '\n') | ((at[i] == '\r') & (at[i + 1] != '\n'))));
        count += found;
        at += size;
    }
    return count;
}

lines lines_cut(const reading *input, const char *start, bool may_cut) {
    const char *const end = input->bytes + input->size;
    lines all = {0};
    while (start < end) {
        const char *cut =
            may_cut && end - start > PIECE_BYTES ? lines_next(start + PIECE_BYTES, end) : end;
        ARENA_PUSH(input->owner, all.pieces, all.piece_count, ((lines_piece){start, cut, 0, 0}));
        start = cut;
    }
#pragma omp parallel for if (all.piece_count > 1)
    for (size_t i = 0; i < all.piece_count; i++)
        all.pieces[i].line_count = count_inner_ends(all.pieces[i].start, all.pieces[i].end) + 1;
    for (size_t i = 0; i < all.piece_count; i++) {
        all.pieces[i].lines_before = all.line_count;
        all.line_count += all.pieces[i].line_count;
    }
    return all;
}

const char *lines_place(const reading *input, const char *at) {
    const char *after = at < input->bytes + input->size ? at + 1 : at;
    return arena_format(input->owner, "%s:%zu", input->path,
                        count_inner_ends(input->bytes, after) + 1);
}

bool lines_write(FILE *file, size_t count, size_t most_bytes, lines_formatter *put,
                 const void *context) {
    const size_t step = PIECE_BYTES / most_bytes + 1;
    _Atomic int error = 0;
#pragma omp parallel if (count > step)
    {
        char *block = malloc(step * most_bytes);
#pragma omp for ordered schedule(static, 1)
        for (size_t first = 0; first < count; first += step) {
            size_t length = 0;
            for (size_t i = first; block && !error && i < first + step && i < count; i++)
                length += put(context, i, block + length);
#pragma omp ordered
            if (!error && (!block || fwrite(block, 1, length, file) != length))
                error = block ? errno : ENOMEM;
        }
        free(block);
    }
    errno = error;
    return !error;
}
