/* Changes a kernel file by words and brackets. Far more of the results compile than when bytes
 * change at random, which libFuzzer still does for one input in four. */
#include "fuzz.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct span {
    const char *start;
    size_t length;
} span;

typedef struct mutation {
    char *bytes;
    size_t size;
    size_t capacity;
    unsigned state;
} mutation;

/* A word of a family may stand for any other. */
static const char *const families[] = {
    " bool char uchar short ushort int uint long ulong float double ",
    " int float int2 uchar3 float3 float4 double2 bool2 long4 ",
    " 0 1 2 3 4 16 31 32 33 64 255 1000 65536 2147483647 4294967295u 1l 0.5 1e38 1e-45 0.0 true ",
    " + - * / % & | ^ < > <= >= == != << >> && || ",
    " = += -= *= /= %= &= |= ^= <<= >>= ",
    " out inout vout reduce in const ",
    " kernel reduce scan pipeline ",
    " clamp wrap mirror zero drop ",
    " x y z w xy yx xyz wzyx ",
    " if while switch ",
    " break continue return ",
    " min max pow fmod step dot mulhi ldexp random_uniform ",
    " abs sqrt floor exp sin clz asint all length sign indexof extent push assert ",
    " box stride reshape resize transpose swap assign shape "};

static size_t draw(mutation *m, size_t count) {
    return (size_t)rand_r(&m->state) % count;
}

static int class_of(char c) {
    return isalnum((unsigned char)c) || c == '_' ? 1 : c && strchr("+-*/%&|^<>=!", c) ? 2 : 0;
}

static span word_at(const char *bytes, size_t size, size_t at) {
    const int class = class_of(bytes[at]);
    size_t end = at + 1;
    while (class && at > 0 && class_of(bytes[at - 1]) == class)
        at--;
    while (class && end < size && class_of(bytes[end]) == class)
        end++;
    return (span){bytes + at, end - at};
}

static span any_word(mutation *m, const char *bytes, size_t size) {
    size_t at = draw(m, size);
    while (at + 1 < size && !class_of(bytes[at]))
        at++;
    return word_at(bytes, size, at);
}

static span relative_of(mutation *m, span word) {
    const size_t count = sizeof families / sizeof *families;
    const size_t first = draw(m, count);
    for (size_t i = 0; i < count; i++) {
        const char *family = families[(first + i) % count];
        for (const char *at = family; at[1]; at = strchr(at + 1, ' ')) {
            if (strncmp(at + 1, word.start, word.length) != 0 ||
                strcspn(at + 1, " ") != word.length)
                continue;
            const char *other = family + draw(m, strlen(family) - 1);
            while (*other != ' ')
                other--;
            return (span){other + 1, strcspn(other + 1, " ")};
        }
    }
    return any_word(m, m->bytes, m->size);
}

/* From after one of `openers` to the bracket that closes it, or through the end of a statement. */
static span any_group(mutation *m, const char *openers, bool is_statement) {
    size_t start = draw(m, m->size);
    while (start < m->size && !strchr(openers, m->bytes[start++])) {
    }
    size_t end = start;
    for (int depth = 0; end < m->size; end++) {
        const char c = m->bytes[end];
        depth += (c == '(' || c == '[' || c == '{') - (c == ')' || c == ']' || c == '}');
        if (depth < 0)
            break;
        if (depth == 0 && (c == ';' || c == '}' || (c == ',' && !is_statement)))
            return (span){m->bytes + start, end + is_statement - start};
    }
    return (span){m->bytes + start, end - start};
}

static void replace(mutation *m, span old, span with) {
    char copy[512];
    if (with.length > sizeof copy || m->size - old.length + with.length > m->capacity)
        return;
    memcpy(copy, with.start, with.length);
    const size_t at = (size_t)(old.start - m->bytes);
    memmove(m->bytes + at + with.length, old.start + old.length, m->size - at - old.length);
    memcpy(m->bytes + at, copy, with.length);
    m->size += with.length - old.length;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    mutation m = {(char *)data, size, capacity, seed};
    const size_t way = draw(&m, 8);
    if (size == 0 || way < 2)
        return LLVMFuzzerMutate(data, size, capacity);
    if (way < 5) {
        const span word = any_word(&m, m.bytes, size);
        replace(&m, word, relative_of(&m, word));
    } else if (way < 7) {
        const span operand = any_group(&m, "([,=", false);
        replace(&m, operand, any_group(&m, "([,=", false));
    } else {
        span statement = any_group(&m, ";{", true);
        statement.length *= draw(&m, 2);
        replace(&m, statement, any_group(&m, ";{", true));
    }
    return m.size;
}
