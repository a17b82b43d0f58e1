/* The preprocessor keeps lines but not columns. So each line of its output is walked beside the
 * source: tokens pair off until a macro is met, and pair off again where the tokens after the macro
 * turn up. A wrong guess can move a caret within its line, and changes nothing else. */
#include "syntax/align.h"

/* How many tokens are compared to find the end of an expansion, or searched for an argument. */
enum { MOST_COMPARED = 8, MOST_SEARCHED = 256 };

typedef struct invocation {
    const token *name;
    const token *end;
} invocation;

static bool is_same(const token *output, const token *source) {
    return output->symbol == source->symbol ||
           (source->class == TOKEN_STRAY && token_is(output, "@"));
}

static bool ends_line(const token *t) {
    return t->class == TOKEN_END ||
           source_line_at(t->file, t->offset) != source_line_at(t->file, t[-1].offset);
}

static int nesting_change(const token *t) {
    return token_is(t, "(") - token_is(t, ")");
}

static bool takes_arguments(const token *name) {
    const token *definition = name->symbol->macro;
    return token_is(name + 1, "(") &&
           (!definition || (token_is(definition + 1, "(") && !definition[1].spaced));
}

/* Macros with nothing between them count as one. */
static invocation invocation_at(const token *name) {
    const token *t = name;
    do {
        int depth = 0;
        for (bool more = takes_arguments(t++); more && t->class != TOKEN_END; more = depth > 0)
            depth += nesting_change(t++);
    } while (!ends_line(t) && t->symbol->is_macro);
    return (invocation){name, t};
}

static bool match(const token *output, const token *source, uint32_t count) {
    for (uint32_t i = 0; i < count && i < MOST_COMPARED; i++)
        if (!is_same(&output[i], &source[i]))
            return false;
    return true;
}

/* How many of the output's tokens the macro made, given the source that follows it. */
static uint32_t expansion_length(const token *output, uint32_t count, const token *after) {
    uint32_t plain = 0;
    while (!ends_line(after + plain) && !after[plain].symbol->is_macro)
        plain++;
    if (plain > count)
        return count;
    if (ends_line(after + plain))
        return match(output + count - plain, after, plain) ? count - plain : count;
    int depth = 0;
    for (uint32_t i = 0; i + plain <= count; depth += nesting_change(&output[i++]))
        if (depth <= 0 && match(output + i, after, plain))
            return i;
    return count;
}

/* The token among the macro's arguments that this one is a copy of, or null. */
static const token *origin_of(const token *made, invocation use, const token *previous) {
    if (previous && previous + 2 < use.end && is_same(made, previous + 1))
        return previous + 1;
    if (made->class == TOKEN_PUNCTUATOR)
        return NULL;
    for (const token *t = use.name + 1; t < use.end && t < use.name + MOST_SEARCHED; t++)
        if (is_same(made, t))
            return t;
    return NULL;
}

static void take_place(token *made, const token *from) {
    made->file = from->file;
    made->offset = from->offset;
    made->length = from->length;
}

static void place_expansion(token *output, uint32_t count, invocation use) {
    const token *origin = NULL;
    for (uint32_t i = 0; i < count; i++) {
        origin = origin_of(&output[i], use, origin);
        take_place(&output[i], origin ? origin : use.name);
        output[i].macro = origin ? NULL : use.name->symbol->macro;
        output[i].spaced = i == 0 ? use.name->spaced : output[i].spaced;
    }
}

void align_line(token *output, uint32_t count, const token **source, uint32_t line) {
    const token *t = *source;
    while (t->class != TOKEN_END && t->offset < t->file->line_starts[line])
        t++;
    for (uint32_t i = 0; i < count;) {
        if (t->class == TOKEN_END) {
            take_place(&output[i++], t);
        } else if (is_same(&output[i], t)) {
            const uint32_t order = output[i].order;
            output[i] = *t++;
            output[i++].order = order;
        } else {
            const invocation use = invocation_at(t);
            const uint32_t length = expansion_length(output + i, count - i, use.end);
            place_expansion(output + i, length, use);
            i += length;
            t = use.end;
        }
    }
    *source = t;
}
