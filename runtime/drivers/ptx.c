#include "drivers/ptx.h"

#include "core/error.h"

#include <stdio.h>
#include <string.h>

#define SHIFT "shl.b64"
#define AMOUNT ", 31;"
#define HALVES                                                                                     \
    "{ .reg .b32 low, high; mov.b64 {low, high},%.*s; shf.l.wrap.b32 high, low, high, 31; "        \
    "shl.b32 low, low, 31; mov.b64%.*s, {low, high}; }"

/* The places within "shl.b64 to, from, 31;". */
typedef struct shift {
    const char *start;
    const char *comma;
    const char *end;
} shift;

static const char *find(const char *from, const char *end, const char *text) {
    return memmem(from, (size_t)(end - from), text, strlen(text));
}

static bool find_shift(const char *from, const char *end, shift *found) {
    for (; (found->start = find(from, end, SHIFT)) != NULL; from = found->end) {
        const char *const semicolon = find(found->start, end, ";");
        if (semicolon == NULL) {
            break;
        }
        found->end = semicolon + 1;
        found->comma = find(found->start, found->end, ",");
        if (find(found->start, found->end, AMOUNT) != NULL) {
            return true;
        }
    }
    return false;
}

/* Gives the size of the mended text, and writes it unless `to` is null. */
static size_t rewrite(const memory_block *ptx, char *to, size_t capacity) {
    const char *from = ptx->data;
    const char *const end = from + ptx->size;
    size_t size = 0;
    for (shift next;; from = next.end) {
        const bool is_found = find_shift(from, end, &next);
        const size_t kept = (size_t)((is_found ? next.start : end) - from);
        if (to != NULL) {
            memcpy(to + size, from, kept);
        }
        size += kept;
        if (!is_found) {
            return size;
        }
        const char *const result = next.start + strlen(SHIFT);
        size += (size_t)snprintf(to ? to + size : NULL, to ? capacity - size : 0, HALVES,
                                 (int)(next.end - strlen(AMOUNT) - next.comma - 1), next.comma + 1,
                                 (int)(next.comma - result), result);
    }
}

sk_status ptx_mend(memory_block *ptx, bool *is_changed) {
    const size_t size = rewrite(ptx, NULL, 0);
    *is_changed = size != ptx->size;
    if (*is_changed) {
        memory_block mended;
        ERROR_TRY(memory_allocate_zeroed(&mended, size + 1, 1));
        rewrite(ptx, mended.data, mended.size);
        memory_release(ptx);
        *ptx = mended;
    }
    return SK_OK;
}

bool ptx_lower_version(const memory_block *ptx) {
    char *const start = ptx->data;
    const char *const end = start + ptx->size;
    const char *const line = find(start, end, "\n.version ");
    const char *const point = line ? find(line + strlen("\n."), end, ".") : NULL;
    if (point == NULL || point + 1 == end || point[1] <= '0' || point[1] > '9') {
        return false;
    }
    start[point + 1 - start]--;
    return true;
}
