/* Shrinks text by dropping kernels, then blocks and lines, then parts of expressions. */
#include "shrink.h"

#include <ctype.h>
#include <string.h>

typedef struct shrinker {
    char *source;
    char *candidate;
    size_t start; /* of what may change */
    shrink_test *still_fails;
    void *state;
} shrinker;

typedef struct span {
    size_t from;
    size_t to;
} span;

/* Tries `length` bytes in place of a longer span. */
static bool replace(shrinker *s, span old, const char *bytes, size_t length) {
    if (length >= old.to - old.from)
        return false;
    memcpy(s->candidate, s->source, old.from);
    memcpy(s->candidate + old.from, bytes, length);
    memcpy(s->candidate + old.from + length, s->source + old.to, strlen(s->source + old.to) + 1);
    if (!s->still_fails(s->candidate, s->state))
        return false;
    memcpy(s->source, s->candidate, strlen(s->candidate) + 1);
    return true;
}

static bool drop(shrinker *s, span old) {
    return replace(s, old, "", 0);
}

static bool keep_only(shrinker *s, span old, span part) {
    return replace(s, old, s->source + part.from, part.to - part.from);
}

/* Just past the next `mark`, or the end. */
static size_t after(const shrinker *s, size_t at, const char *mark) {
    const char *found = strstr(s->source + at, mark);
    return found ? (size_t)(found - s->source) + strlen(mark) : strlen(s->source);
}

/* Just past the bracket that closes the one at `at`. */
static size_t after_group(const shrinker *s, size_t at) {
    int depth = 0;
    do {
        depth += strchr("([{", s->source[at]) ? 1 : strchr(")]}", s->source[at]) ? -1 : 0;
    } while (s->source[++at] && depth > 0);
    return at;
}

/* ---- Kernels, which empty lines divide ---- */

static void drop_kernels(shrinker *s) {
    size_t count = 0;
    for (size_t at = s->start; s->source[at]; at = after(s, at, "\n\n"))
        count++;
    for (size_t run = count; run > 1;) {
        run = (run + 1) / 2;
        for (size_t at = s->start; s->source[at];) {
            size_t end = at;
            for (size_t i = 0; i < run; i++)
                end = after(s, end, "\n\n");
            at = drop(s, (span){at, end}) ? at : end;
        }
    }
}

/* ---- Lines ---- */

/* The line, and further ones until its brackets are closed. A function's body comes with its head.
 */
static span statement_at(const shrinker *s, size_t from) {
    size_t at = from;
    while (s->source[at] && (s->source[at] != '\n' || s->source[at + 1] == '{'))
        at = strchr("([{", s->source[at]) ? after_group(s, at) : at + 1;
    return (span){from, at + (s->source[at] != 0)};
}

static bool unwrap(shrinker *s, span whole) {
    for (size_t at = whole.from; (at = after(s, at, "{\n")) < whole.to;) {
        size_t end = after_group(s, at - 2);
        while (end > at && s->source[end - 1] != '\n')
            end--;
        if (keep_only(s, whole, (span){at, end}))
            return true;
        at = end;
    }
    return false;
}

/* From the end, since a name can only go after its uses. */
static void drop_lines(shrinker *s) {
    for (size_t at = strlen(s->source); at-- > s->start;) {
        if (s->source[at - 1] != '\n' || s->source[at + strspn(s->source + at, " ")] == '}')
            continue;
        const span whole = statement_at(s, at);
        if (!drop(s, whole))
            unwrap(s, whole);
    }
}

/* Much quicker than the above, where a whole nest of blocks can go. */
static void drop_outer_blocks(shrinker *s) {
    for (size_t at = s->start; s->source[at];) {
        const size_t next = after(s, at, "\n");
        const span whole = statement_at(s, at);
        at = whole.to > next && drop(s, whole) ? at : next;
    }
}

/* ---- Expressions ---- */

static bool is_in_name(char letter) {
    return isalnum((unsigned char)letter) || letter == '_' || letter == '.';
}

/* A name with the brackets that follow it, a cast with its operand, or a group. */
static span operand_at(const shrinker *s, size_t from) {
    size_t at = from;
    while (is_in_name(s->source[at]) || s->source[at] == '(' || s->source[at] == '[')
        at = is_in_name(s->source[at]) ? at + 1 : after_group(s, at);
    return (span){from, at};
}

static bool starts_operand(const shrinker *s, size_t at) {
    return (isalpha((unsigned char)s->source[at]) || s->source[at] == '(') &&
           !is_in_name(s->source[at - 1]) && s->source[at - 1] != ')';
}

static bool simplify(shrinker *s, span whole) {
    if (replace(s, whole, "1", 1))
        return true;
    for (size_t at = whole.from + 1; at < whole.to; at++) {
        if (!starts_operand(s, at))
            continue;
        const span part = operand_at(s, at);
        if (keep_only(s, whole, part))
            return true;
        at = part.to;
    }
    return false;
}

static void simplify_operands(shrinker *s) {
    for (size_t at = s->start; s->source[at]; at++)
        while (starts_operand(s, at) && simplify(s, operand_at(s, at)))
            continue;
}

const char *shrink(arena *owner, const char *source, shrink_test *still_fails, void *state) {
    size_t length = strlen(source);
    shrinker s = {arena_string(owner, source, length), arena_string(owner, source, length), 0,
                  still_fails, state};
    s.start = after(&s, 0, "\n\n");
    drop_kernels(&s);
    drop_outer_blocks(&s);
    do {
        length = strlen(s.source);
        drop_lines(&s);
        simplify_operands(&s);
    } while (strlen(s.source) < length);
    return s.source;
}
