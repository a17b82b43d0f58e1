/* Feeds tokens to the grammar, and decides from its neighbours what each word is. Words such as
 * `in`, `iter` and `scan` are keywords only in front of another word, so variables may use them. */
#include "syntax/parse.h"

#include "grammar.h"
#include "syntax/limits.h"

static const struct {
    int terminal;
    const char *spellings;
} terminals[] = {
    {TERMINAL_TYPE, "void char short int long float double signed unsigned"},
    {TERMINAL_SPECIFIER, "const static typedef"},
    {-TERMINAL_SPECIFIER, "kernel reduce scan pipeline in out inout iter inline shared"},
    {-TERMINAL_VOUT, "vout"},
    {-TERMINAL_INDEXOF, "indexof"},
    {TERMINAL_FOREIGN, "goto enum union sizeof extern volatile"},
    {TERMINAL_LITERAL, "true false"},
    {TERMINAL_STRUCT, "struct"},
    {TERMINAL_IF, "if"},
    {TERMINAL_ELSE, "else"},
    {TERMINAL_FOR, "for"},
    {TERMINAL_WHILE, "while"},
    {TERMINAL_DO, "do"},
    {TERMINAL_SWITCH, "switch"},
    {TERMINAL_CASE, "case"},
    {TERMINAL_DEFAULT, "default"},
    {TERMINAL_BREAK, "break"},
    {TERMINAL_CONTINUE, "continue"},
    {TERMINAL_RETURN, "return"},
    {TERMINAL_RM_FOR, "RM_FOR"},
    {TERMINAL_RM_ENDFOR, "RM_ENDFOR"},
    {TERMINAL_RM_IF, "RM_IF"},
    {TERMINAL_RM_ELSE, "RM_ELSE"},
    {TERMINAL_RM_ENDIF, "RM_ENDIF"},
    {TERMINAL_RM_WHILE, "RM_WHILE"},
    {TERMINAL_RM_ENDWHILE, "RM_ENDWHILE"},
    {TERMINAL_RM_DO, "RM_DO"},
    {TERMINAL_RM_UNTIL, "RM_UNTIL"},
    {TERMINAL_UPDATE, "+= -= *= /= %= &= |= ^= <<= >>="},
    {TERMINAL_STEP, "++ --"},
    {TERMINAL_ARROW, "->"},
    {TERMINAL_OR, "||"},
    {TERMINAL_AND, "&&"},
    {TERMINAL_EQUALITY, "== !="},
    {TERMINAL_ORDER, "<= >="},
    {TERMINAL_SHIFT, "<< >>"},
};

/* A negative terminal marks a word that is a keyword only in some places. */
static void teach_terminals(symbol_table *symbols) {
    for (size_t i = 0; i < COUNT_OF(terminals); i++) {
        for (const char *word = terminals[i].spellings; *word; word += strspn(word, " ")) {
            const size_t length = strcspn(word, " ");
            symbol_intern(symbols, word, length)->terminal = terminals[i].terminal;
            word += length;
        }
    }
}

/* Whether a declaration's specifiers could go on with this token, or end at it. */
static bool continues_declaration(const token *t) {
    const int terminal = t->symbol->terminal;
    return t->class == TOKEN_WORD &&
           (terminal <= 0 || terminal == TERMINAL_TYPE || terminal == TERMINAL_SPECIFIER ||
            terminal == TERMINAL_STRUCT);
}

static bool starts_declaration(int previous) {
    return previous == 0 || previous == ';' || previous == '{' || previous == '}' ||
           previous == '(' || previous == ',' || previous == TERMINAL_SPECIFIER ||
           previous == TERMINAL_VOUT || previous == TERMINAL_RESUME;
}

static int classify_word(const parser *p, const token *t) {
    const symbol *word = t->symbol;
    const bool before_word = continues_declaration(t + 1);
    if (p->previous == '.' || p->previous == TERMINAL_ARROW || p->previous == TERMINAL_STRUCT ||
        p->previous == TERMINAL_INDEXOF)
        return TERMINAL_NAME;
    if (word->terminal == -TERMINAL_VOUT && p->open_count == 1 && token_is(p->open[0], "(") &&
        starts_declaration(p->previous))
        return TERMINAL_VOUT;
    const bool ends_line = t[1].starts_line && !starts_declaration(p->previous);
    if (word->terminal < 0 && before_word && !(ends_line && p->open_count > 0))
        return -word->terminal;
    if (word->names_type)
        return before_word || (p->previous != TERMINAL_TYPE && p->previous != '}') ? TERMINAL_TYPE
                                                                                   : TERMINAL_NAME;
    /* Two names in a row are most likely a declaration with a misspelt type. */
    return before_word && !t[1].starts_line && starts_declaration(p->previous) &&
                   grammar_accepts(p, TERMINAL_TYPE)
               ? TERMINAL_TYPE
               : TERMINAL_NAME;
}

static int classify(const parser *p, const token *t) {
    if (t->class == TOKEN_END)
        return TERMINAL_YYEOF;
    if (t->symbol->terminal > 0)
        return t->symbol->terminal;
    switch (t->class) {
    case TOKEN_WORD:
        return t->symbol->length > LIMIT_NAME_LENGTH ? TERMINAL_FOREIGN : classify_word(p, t);
    case TOKEN_STRING:
        return TERMINAL_STRING;
    case TOKEN_PUNCTUATOR:
        return token_text(t)[0];
    default:
        return t->class == TOKEN_STRAY ? TERMINAL_FOREIGN : TERMINAL_LITERAL;
    }
}

static void track_brackets(parser *p, int terminal) {
    switch (terminal) {
    case '(':
    case '[':
    case '{':
    case TERMINAL_RM_FOR:
    case TERMINAL_RM_IF:
    case TERMINAL_RM_WHILE:
    case TERMINAL_RM_DO:
        if (p->open_count == 2 * LIMIT_SYNTAX_DEPTH)
            node_too_deep(p, p->next);
        else
            p->open[p->open_count++] = p->next;
        break;
    case ')':
    case ']':
    case '}':
    case TERMINAL_RM_ENDFOR:
    case TERMINAL_RM_ENDIF:
    case TERMINAL_RM_ENDWHILE:
    case TERMINAL_RM_UNTIL:
        p->open_count--;
        break;
    default:
        break;
    }
}

static int push(parser *p, int terminal, const token *at) {
    const GRAMMAR_STYPE nothing = {0};
    parser_span span = {at, at};
    p->failed = false;
    const int status = grammar_push_parse(p->state, terminal, &nothing, &span, p);
    if (!p->failed && status == YYPUSH_MORE)
        track_brackets(p, terminal);
    p->previous = terminal;
    return status;
}

/* Offers one token, or one that is missing in front of it. */
static int advance(parser *p) {
    const token *t = p->next;
    const int terminal = classify(p, t);
    const int missing = recovery_missing(p, terminal);
    if (missing)
        return push(p, missing, t - 1);
    const int status = push(p, terminal, t);
    if (status != YYPUSH_MORE || p->too_deep)
        return status;
    if (!p->failed) {
        p->next++;
        return status;
    }
    recovery_skip(p);
    return push(p, TERMINAL_RESUME, t);
}

bool parse_file(symbol_table *symbols, token_list tokens, diagnostics *d, ast_declarations *file) {
    teach_terminals(symbols);
    parser p = {.memory = symbols->memory,
                .diagnostics = d,
                .next = tokens.items,
                .open = ARENA_ARRAY(symbols->memory, const token *, 2 * LIMIT_SYNTAX_DEPTH),
                .state = grammar_pstate_new()};
    int status = YYPUSH_MORE;
    while (status == YYPUSH_MORE && !p.too_deep && !diagnostics_full(d))
        status = advance(&p);
    /* Bison frees a stack that has grown only when the parser is deleted. */
    grammar_pstate_delete(p.state);
    *file = p.file;
    return status == 0 && !p.too_deep;
}
