/* Finds host C among the kernels of a file. It works on tokens, since the grammar is not C's. */
#include "base/spelling.h"
#include "syntax/parse.h"

static const char kernel_words[] = "kernel reduce scan pipeline";

typedef enum item_kind { ITEM_DATA, ITEM_KERNEL, ITEM_HOST_FUNCTION, ITEM_ATTRIBUTE } item_kind;

/* One declaration of the file. */
typedef struct item {
    const token *first;
    const token *end;
    const token *name; /* of a function */
    item_kind kind;
    bool kept;
} item;

static int nesting_change(const token *t) {
    if (t->class != TOKEN_PUNCTUATOR)
        return 0;
    const char sign = token_text(t)[0];
    return (sign == '(' || sign == '[' || sign == '{') -
           (sign == ')' || sign == ']' || sign == '}');
}

static const token *after_brackets(const token *t) {
    int depth = 0;
    do
        depth += nesting_change(t++);
    while (depth > 0 && t->class != TOKEN_END);
    return t;
}

static void classify(item *it) {
    const token *t = it->first;
    for (; t->class == TOKEN_WORD || token_is_any(t, "* &"); t++)
        if (token_is_any(t, kernel_words) && t[1].class == TOKEN_WORD)
            it->kind = ITEM_KERNEL;
    if (t == it->first || t[-1].class != TOKEN_WORD)
        return;
    if (token_is(t, "(") && !token_is(it->first, "typedef")) {
        it->name = t - 1;
        it->kind = it->kind == ITEM_KERNEL ? ITEM_KERNEL : ITEM_HOST_FUNCTION;
    } else if (token_is(t, "[") && t == it->first + 1 && token_is(it->first, "Attribute")) {
        it->kind = ITEM_ATTRIBUTE;
    }
}

static item item_at(const token *first) {
    item it = {.first = first, .kept = true};
    classify(&it);
    if (it.kind == ITEM_ATTRIBUTE) {
        it.end = after_brackets(first + 1);
        return it;
    }
    /* A function, and C++'s `namespace n { ... }` and `extern "C" { ... }`, need no ';'. */
    const bool ends_at_brace = it.name || token_is_any(first, "namespace extern");
    const token *t = first;
    for (bool ended = false; !ended && t->class != TOKEN_END; t = after_brackets(t))
        ended = token_is(t, ";") || (ends_at_brace && token_is(t, "{"));
    it.end = t;
    return it;
}

/* A host header may have its own `float4`, which must not replace the built-in type. */
static bool declares_needed_name(const item *it) {
    if (it->kind != ITEM_DATA || !token_is_any(it->first, "typedef struct const static"))
        return false;
    for (const token *t = it->first + 1; t < it->end && !token_is(t, "="); t = after_brackets(t))
        if (t->class == TOKEN_WORD && t->symbol->needed && !t->symbol->names_type &&
            !token_is_any(t, "struct enum union") && token_is_any(t + 1, "; , = [ {"))
            return true;
    return false;
}

/* A declaration comes before its uses, so one pass from the end finds all that are needed. */
static void drop_unneeded_includes(item *items, uint32_t count) {
    for (uint32_t i = count; i-- > 0;) {
        item *it = &items[i];
        it->kept = !it->first->file->includer || it->kind == ITEM_KERNEL ||
                   it->kind == ITEM_ATTRIBUTE || declares_needed_name(it);
        for (const token *t = it->first; it->kept && t < it->end; t++)
            t->symbol->needed = true;
    }
}

static void report_host_function(const item *it, diagnostics *d) {
    spelling search = spelling_start(token_text(it->first));
    spelling_consider(&search, "kernel");
    spelling_consider(&search, "reduce");
    if (search.best)
        diagnose_error(d, token_alone(it->first), "unknown word '%s'; did you mean '%s'?",
                       search.written, search.best);
    else
        diagnose_error(d, token_alone(it->name),
                       "'%s' is host code: move it into a .c file that includes the generated "
                       "header%s",
                       token_text(it->name),
                       token_is(it->name, "main") ? ""
                                                  : ", or write 'kernel' in front to make it one");
    it->name->symbol->skipped = true;
}

static bool is_allowed(const item *it, diagnostics *d) {
    if (it->kind == ITEM_HOST_FUNCTION)
        report_host_function(it, d);
    else if (it->kind == ITEM_ATTRIBUTE)
        diagnose_error(d, token_alone(it->first),
                       "'Attribute[GroupSize(...)]' is left out on purpose: the compiler chooses "
                       "the groups and does the staging; remove it");
    return it->kind == ITEM_DATA || it->kind == ITEM_KERNEL;
}

void parse_remove_host_code(token_list *tokens, bool brook, diagnostics *d) {
    item *items = NULL;
    uint32_t count = 0;
    for (const token *t = tokens->items; t->class != TOKEN_END; t = items[count - 1].end)
        ARENA_PUSH(d->memory, items, count, item_at(t));
    if (brook)
        drop_unneeded_includes(items, count);

    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (items[i].kept && is_allowed(&items[i], d))
            for (const token *t = items[i].first; t < items[i].end; t++)
                tokens->items[kept++] = *t;
    tokens->items[kept++] = tokens->items[tokens->count - 1];
    tokens->count = kept;
    /* Order 0 marks the token that has none before it. */
    tokens->items[0].order = 0;
}
