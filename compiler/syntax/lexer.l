/* Splits text into tokens. It knows no keywords: parse.c tells the grammar what each word is. */

%option reentrant prefix="lexer_" extra-type="struct lexer *"
%option 8bit full never-interactive nodefault noinput nounput noyywrap warn
%option noyyalloc noyyrealloc noyyfree

%{
#include "base/rescue.h"
#include "syntax/limits.h"
#include "syntax/token.h"

struct lexer {
    arena scratch;
    uint32_t end; /* of the text matched so far */
    bool spaced;
    bool starts_line;
};

#define YY_USER_ACTION yyextra->end += (uint32_t)yyleng;
%}

COMMENT_BODY ([^*]|"*"+[^*/])*

%%

[ \t\f\v]+|"\\\n"                   |
"//"([^\n]|"\\\n")*                 |
"/*"{COMMENT_BODY}"*"+"/"           { yyextra->spaced = true; }
\n                                  { yyextra->spaced = yyextra->starts_line = true; }

[A-Za-z_][A-Za-z0-9_]*              { return TOKEN_WORD; }
"."?[0-9]([A-Za-z0-9_.]|[eEpP][+-])* { return TOKEN_NUMBER; }
\"([^"\\\n]|\\(.|\n))*\"            { return TOKEN_STRING; }
'([^'\\\n]|\\.)*'                   { return TOKEN_CHARACTER; }

"++"|"--"|"&&"|"||"|"->"            |
([-+*/%&|^<>=!]|"<<"|">>")"="?      |
[][(){}.,;:?~]                      { return TOKEN_PUNCTUATOR; }

"/*"{COMMENT_BODY}"*"*              |
\"([^"\\\n]|\\.)*                   |
'([^'\\\n]|\\.)*                    |
[\x80-\xff]+                        |
.                                   { return TOKEN_STRAY; }

%%

/* The scanner's memory comes from an arena. With one buffer in memory, it resizes nothing. */
void *yyalloc(yy_size_t size, yyscan_t scanner) {
    return arena_alloc(&yyget_extra(scanner)->scratch, 1, size);
}

void *yyrealloc(void *old, yy_size_t size, yyscan_t scanner) {
    return NULL;
}

void yyfree(void *memory, yyscan_t scanner) {}

static token next_token(yyscan_t scanner, symbol_table *symbols, const source_file *file) {
    struct lexer *state = yyget_extra(scanner);
    const int class = yylex(scanner);
    const uint32_t length = class == TOKEN_END ? 0 : (uint32_t)yyget_leng(scanner);
    const uint32_t offset = class == TOKEN_END ? file->length - 1 : state->end - length;
    const token next = {.symbol = symbol_intern(symbols, file->bytes + offset, length),
                        .file = file,
                        .offset = offset,
                        .length = length,
                        .class = (uint8_t)class,
                        .spaced = state->spaced,
                        .starts_line = state->starts_line};
    state->spaced = state->starts_line = false;
    return next;
}

token_list token_scan(symbol_table *symbols, const source_file *file) {
    struct lexer state = {.starts_line = true};
    yyscan_t scanner = NULL;
    yylex_init_extra(&state, &scanner);
    yy_scan_bytes(file->bytes, (int)file->length, scanner);

    /* Pages that no token reaches are never touched, so room for the worst case costs nothing. */
    const size_t most = file->length > LIMIT_TOKENS ? LIMIT_TOKENS + 2 : file->length + 2;
    token *found = rescue_malloc(most * sizeof(token));
    uint32_t count = 0;
    do {
        found[count] = next_token(scanner, symbols, file);
        found[count].order = count;
        if (count > LIMIT_TOKENS)
            found[count].class = TOKEN_END;
    } while (found[count++].class != TOKEN_END);

    const token_list tokens = {arena_copy(symbols->memory, found, count, sizeof(token)), count};
    rescue_free(found);
    arena_release(&state.scratch);
    return tokens;
}
