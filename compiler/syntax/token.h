/* Tokens, their places in the source, and the table that keeps one copy of each spelling. */
#ifndef STREAMCC_SYNTAX_TOKEN_H
#define STREAMCC_SYNTAX_TOKEN_H

#include "syntax/source.h"

#include <stdbool.h>
#include <string.h>

typedef enum token_class {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_STRING,
    TOKEN_CHARACTER,
    TOKEN_PUNCTUATOR,
    TOKEN_STRAY /* a byte that begins no token, or the start of something that is never closed */
} token_class;

typedef struct token token;

/* A spelling, with what it means at the point that the compiler has reached. */
typedef struct symbol {
    const char *text;
    uint32_t length;
    int terminal; /* the grammar's, for a keyword or punctuator */
    bool names_type;
    bool is_macro;
    bool needed;  /* a kernel mentions it, or something that a kernel needs */
    bool skipped; /* it stood in text that was dropped after an error, which may have declared it */
    const token *macro; /* its name in its #define, if it has one */
    struct entity *global;
    struct entity *local;
    const struct type *tagged; /* the struct with this tag */
    struct symbol *next;       /* in its bucket */
} symbol;

/* All zeros, but for the arena, is an empty table. */
typedef struct symbol_table {
    arena *memory;
    symbol **buckets;
    uint32_t bucket_count;
    uint32_t count;
} symbol_table;

symbol *symbol_intern(symbol_table *table, const char *bytes, size_t length);

static inline symbol *symbol_of(symbol_table *table, const char *string) {
    return symbol_intern(table, string, strlen(string));
}

/* A token that a macro made has the place of the macro's name where it was used. */
struct token {
    symbol *symbol;
    const source_file *file;
    const token *macro; /* that macro's name in its #define, or null */
    uint32_t offset;
    uint32_t length;
    uint32_t order; /* its number in the text that the parser sees */
    uint8_t class;  /* a token_class */
    bool spaced;    /* white space comes before it */
    bool starts_line;
};

/* The last is a TOKEN_END, which is counted. */
typedef struct token_list {
    token *items;
    uint32_t count;
} token_list;

/* Tokens of one list, from first to last, and the one among them that a diagnostic points at. */
typedef struct token_range {
    const token *caret;
    const token *first;
    const token *last;
} token_range;

static inline token_range token_alone(const token *only) {
    return (token_range){only, only, only};
}

static inline const char *token_text(const token *t) {
    return t->symbol->text;
}

static inline bool token_is(const token *t, const char *string) {
    return t->symbol->text[0] == string[0] && strcmp(t->symbol->text, string) == 0;
}

/* Whether the token is among some spellings, given with spaces between them. */
bool token_is_any(const token *t, const char *strings);

/* The tokens as one line of text, cut short if it is long. */
const char *token_range_text(arena *memory, token_range range);

/* Splits a file into tokens, but no more than LIMIT_TOKENS and one. It is in lexer.l. */
token_list token_scan(symbol_table *symbols, const source_file *file);

#endif
