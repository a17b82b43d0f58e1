/* Hashes the preprocessed tokens of a kernel with 64-bit FNV-1a. */
#include "syntax/fingerprint.h"

uint64_t fingerprint_add(uint64_t hash, const char *string) {
    do {
        hash = (hash ^ (unsigned char)*string) * UINT64_C(0x100000001b3);
    } while (*string++);
    return hash;
}

static int nesting_of(const token *t) {
    return token_is_any(t, "( [ {") ? 1 : token_is_any(t, ") ] }") ? -1 : 0;
}

/* The token after the declaration that starts at `first`. A function ends with its body. */
static const token *end_of(const token *first) {
    bool is_function = false;
    int depth = 0;
    for (const token *t = first;; t++) {
        if (t->class == TOKEN_END)
            return t;
        is_function |= depth == 0 && t > first && token_is(t, "{") && token_is(t - 1, ")");
        depth += nesting_of(t);
        if (depth == 0 && token_is(t, is_function ? "}" : ";"))
            return t + 1;
    }
}

/* `wanted` is a table of symbols, whose `needed` marks the words that were mentioned. */
static bool declares_wanted(symbol_table *wanted, const token *first, const token *end) {
    int depth = 0;
    for (const token *t = first; t < end; depth += nesting_of(t++))
        if (depth == 0 && t->class == TOKEN_WORD && token_is_any(t + 1, "( [ { = , ;") &&
            !(t > first && token_is(t - 1, "=")) && !token_is(t, "struct") &&
            symbol_of(wanted, token_text(t))->needed)
            return true;
    return false;
}

uint64_t fingerprint_of(token_list tokens, const token *name) {
    arena memory = {0};
    const token **starts = NULL;
    uint32_t count = 0;
    const token *end = tokens.items;
    for (; end <= name; end = end_of(end))
        ARENA_PUSH(&memory, starts, count, end);

    symbol_table wanted = {.memory = &memory};
    uint64_t hash = FINGERPRINT_START;
    for (; count > 0; end = starts[--count]) {
        const token *first = starts[count - 1];
        if (end <= name && !declares_wanted(&wanted, first, end))
            continue;
        for (const token *t = first; t < end; t++) {
            hash = fingerprint_add(hash, token_text(t));
            symbol_of(&wanted, token_text(t))->needed = true;
        }
    }
    arena_release(&memory);
    return hash;
}
