/* Words a syntax error, and finds the place from which parsing can go on. */
#include "grammar.h"
#include "syntax/limits.h"

static const struct {
    const char *word;
    const char *advice;
} foreign_words[] = {
    {"goto", "use 'break', 'continue' or 'return'"},
    {"enum", "declare the values as 'const int'"},
    {"union", "use a struct, or reinterpret bits with 'asint', 'asuint' and 'asfloat'"},
    {"sizeof", "'extent(a)' gives the size of a stream or gather array"},
    {"extern", "pass the value to the kernel as a parameter"},
    {"volatile", "remove it, since instances share no variables"},
};

typedef struct bracket {
    const char *opener;
    const char *closer;
    int terminal; /* of the closer */
} bracket;

static const bracket brackets[] = {
    {"(", ")", ')'},
    {"[", "]", ']'},
    {"RM_FOR", "RM_ENDFOR", TERMINAL_RM_ENDFOR},
    {"RM_IF", "RM_ENDIF", TERMINAL_RM_ENDIF},
    {"RM_WHILE", "RM_ENDWHILE", TERMINAL_RM_ENDWHILE},
    {"RM_DO", "RM_UNTIL", TERMINAL_RM_UNTIL},
    {"{", "}", '}'},
};

static const char rm_closers[] = "RM_ENDFOR RM_ENDIF RM_ENDWHILE RM_UNTIL";

static const bracket *innermost(const parser *p) {
    size_t i = 0;
    while (i + 1 < COUNT_OF(brackets) && !token_is(p->open[p->open_count - 1], brackets[i].opener))
        i++;
    return &brackets[i];
}

/* ---- Messages ---- */

static void report_stray(parser *p, const token *t) {
    const char *spelling = token_text(t);
    const token_range where = token_alone(t);
    if (spelling[0] == '/')
        diagnose_error(p->diagnostics, where, "this comment is never closed with '*/'");
    else if (spelling[0] == '"' || spelling[0] == '\'')
        diagnose_error(p->diagnostics, where, "missing the closing %c on this line", spelling[0]);
    else if (spelling[0] > ' ' && spelling[0] < '\x7f')
        diagnose_error(p->diagnostics, where, "stray '%s' in the program", spelling);
    else
        diagnose_error(p->diagnostics, where,
                       "stray byte 0x%02x; only printable ASCII may stand outside comments and "
                       "strings",
                       (unsigned char)spelling[0]);
}

static bool report_foreign(parser *p, const token *t) {
    for (size_t i = 0; i < COUNT_OF(foreign_words); i++) {
        if (token_is(t, foreign_words[i].word)) {
            diagnose_error(p->diagnostics, token_alone(t), "kernels have no '%s'; %s",
                           foreign_words[i].word, foreign_words[i].advice);
            return true;
        }
    }
    if (t->class == TOKEN_STRAY)
        report_stray(p, t);
    else if (t->class == TOKEN_WORD && t->symbol->length > LIMIT_NAME_LENGTH)
        diagnose_error(p->diagnostics, token_alone(t),
                       "this name is longer than the limit of %d characters", LIMIT_NAME_LENGTH);
    else
        return false;
    return true;
}

static const char *found_text(const parser *p) {
    if (p->next->class == TOKEN_END)
        return "at the end of the file";
    return arena_format(p->memory, "before '%.40s'", token_text(p->next));
}

static void report_unclosed(parser *p) {
    const bracket *open = innermost(p);
    const bool in_list = p->next->class != TOKEN_PUNCTUATOR && grammar_accepts(p, ',');
    diagnose_error(p->diagnostics, token_alone(p->next), "expected %s'%s' %s",
                   in_list ? "',' or " : "", open->closer, found_text(p));
    diagnose_note(p->diagnostics, token_alone(p->open[p->open_count - 1]), "to match this '%s'",
                  open->opener);
}

/* The caret goes where the ';' belongs, which is often on the line before the next token. */
static void report_semicolon(parser *p) {
    token after = p->next[-1];
    if (!after.macro) {
        after.offset += after.length;
        after.length = 0;
    }
    diagnose_error(p->diagnostics, token_alone(&after), "expected ';' after '%.40s'",
                   token_text(&after));
}

static const char *expectation(const parser *p) {
    if (grammar_accepts(p, TERMINAL_IF))
        return "a statement";
    if (grammar_accepts(p, TERMINAL_LITERAL))
        return grammar_accepts(p, '>') ? "'>'" : "an expression";
    if (grammar_accepts(p, TERMINAL_NAME))
        return "a name";
    if (grammar_accepts(p, TERMINAL_SPECIFIER))
        return p->open_count == 0 ? "a kernel, a 'typedef' or a 'const'" : "a type";
    if (p->open_count == 0 && p->previous == ')')
        return "'{'";
    if (grammar_accepts(p, TERMINAL_WHILE))
        return "'while'";
    return NULL;
}

static void report_punctuation(parser *p) {
    if (grammar_accepts(p, ';') && !(p->open_count > 0 && token_is(p->next, ","))) {
        report_semicolon(p);
    } else if (p->open_count > 0 && grammar_accepts(p, innermost(p)->terminal)) {
        report_unclosed(p);
    } else {
        const char *sign = ":>,({";
        while (sign[1] && !grammar_accepts(p, *sign))
            sign++;
        diagnose_error(p->diagnostics, token_alone(p->next), "expected '%c' %s", *sign,
                       found_text(p));
    }
}

void recovery_report(parser *p) {
    const token *t = p->next;
    p->failed = true;
    if (report_foreign(p, t))
        return;
    const char *expected = expectation(p);
    if (t->symbol->terminal > 0 && t->class == TOKEN_WORD && p->previous == TERMINAL_TYPE)
        diagnose_error(p->diagnostics, token_alone(t), "'%s' is a keyword, and cannot be a name",
                       token_text(t));
    else if (token_is(t, ";") && p->open_count > 1 &&
             token_is(p->open[p->open_count - 2], "RM_FOR") &&
             token_is(p->open[p->open_count - 1], "("))
        diagnose_error(p->diagnostics, token_alone(t),
                       "the parts of RM_FOR are separated by ',', not ';'");
    else if (expected)
        diagnose_error(p->diagnostics, token_alone(t), "expected %s %s", expected, found_text(p));
    else
        report_punctuation(p);
}

/* ---- Repairs ---- */

static bool may_end_statement(int terminal) {
    return terminal == TERMINAL_NAME || terminal == TERMINAL_LITERAL || terminal == ')' ||
           terminal == ']' || terminal == TERMINAL_STEP || terminal == TERMINAL_BREAK ||
           terminal == TERMINAL_CONTINUE || terminal == TERMINAL_RETURN;
}

static bool starts_kernel(const token *t, int terminal) {
    return terminal == TERMINAL_SPECIFIER && t->starts_line &&
           token_is_any(t, "kernel reduce scan pipeline");
}

/* `struct Body { ... }` without its ';' would otherwise become part of the next kernel. */
static bool lacks_semicolon(const parser *p, int terminal) {
    const token *t = p->next;
    const bool new_statement =
        terminal == '}' || terminal == TERMINAL_YYEOF || (t->starts_line && t->class == TOKEN_WORD);
    const bool after_braces = p->previous == '}' && p->open_count > 0 && terminal != '}';
    if (p->previous == '}' && starts_kernel(t, terminal))
        return p->open_count == 0 && grammar_accepts(p, TERMINAL_NAME);
    return new_statement && (may_end_statement(p->previous) || after_braces) &&
           !grammar_accepts(p, terminal) && grammar_accepts(p, ';');
}

int recovery_missing(parser *p, int terminal) {
    if (lacks_semicolon(p, terminal)) {
        report_semicolon(p);
        return ';';
    }
    if (p->open_count == 0)
        return 0;
    const bool ends_all = terminal == TERMINAL_YYEOF || starts_kernel(p->next, terminal);
    if (!ends_all && terminal != '}')
        return 0;
    const int closer = innermost(p)->terminal;
    if (closer == terminal || closer == ')' || closer == ']' || closer == TERMINAL_RM_UNTIL ||
        !grammar_accepts(p, closer))
        return 0;
    report_unclosed(p);
    return closer;
}

/* ---- Skipping ---- */

/* The grammar has dropped the brackets that were opened since the statement began. */
typedef struct dropped {
    uint32_t braces;
    uint32_t for_parentheses; /* up to the `)` of a `for`, before which a ';' ends nothing */
} dropped;

static bool opens_block(const parser *p, uint32_t level) {
    const token *t = p->open[level];
    if (t->class == TOKEN_WORD)
        return level + 1 == p->open_count ? p->next > t + 1 || token_is(t, "RM_DO")
                                          : p->open[level + 1] != t + 1 || token_is(t, "RM_DO");
    if (!token_is(t, "{") || token_is_any(t - 1, "= , ( return"))
        return false;
    return level == 0 || !token_is(t - 1, "{") || opens_block(p, level - 1);
}

static dropped drop_brackets(parser *p) {
    dropped open = {0};
    uint32_t parentheses = 0;
    while (p->open_count > 0 && !opens_block(p, p->open_count - 1)) {
        const token *t = p->open[--p->open_count];
        open.braces += token_is(t, "{");
        parentheses += token_is(t, "(");
        if (token_is(t, "(") && token_is_any(t - 1, "for RM_FOR"))
            open.for_parentheses = parentheses;
    }
    return open;
}

/* Counts one skipped token, and tells whether the statement ends with it. */
static bool ends_statement(dropped *open, const token *t) {
    if (token_is(t, "(") && open->braces == 0 &&
        (open->for_parentheses || (t->order > 0 && token_is(t - 1, "for"))))
        open->for_parentheses++;
    if (token_is(t, ")") && open->braces == 0 && open->for_parentheses > 0)
        open->for_parentheses--;
    if (token_is(t, "{")) {
        open->braces++;
        open->for_parentheses = 0;
    }
    if (token_is(t, "}") && open->braces > 0)
        open->braces--;
    if (open->braces > 0 || open->for_parentheses > 0 || token_is_any(t + 1, "else RM_ELSE"))
        return false;
    if (token_is(t, "}"))
        return !token_is_any(t + 1, "; , )") && !token_is_any(t + 1, rm_closers) &&
               (t[1].starts_line || t[1].class != TOKEN_WORD || !token_is(t + 2, ";"));
    return token_is(t, ";");
}

/* Whatever the dropped text named, it may also have declared. */
static void mark_skipped(const token *inside, const token *end) {
    const token *t = inside;
    while (t->order > 0 && !token_is_any(t - 1, "; { }"))
        t--;
    for (; t < end; t++)
        t->symbol->skipped = true;
}

void recovery_skip(parser *p) {
    const token *error = p->next;
    const bool just_resumed = p->resumed_at == error;
    const uint32_t was_open = p->open_count;
    dropped open = drop_brackets(p);
    const token *t = error;
    if (t->class != TOKEN_END && token_is(t, "}") && open.braces == 0 &&
        (p->open_count == 0 || just_resumed)) {
        t++;
    } else {
        for (bool ended = false; !ended && t->class != TOKEN_END; t++) {
            if (token_is(t, "}") && open.braces == 0)
                break;
            ended = ends_statement(&open, t);
        }
    }
    mark_skipped(p->open_count < was_open ? p->open[p->open_count] : error, t);
    p->resumed_at = p->next = t;
}
