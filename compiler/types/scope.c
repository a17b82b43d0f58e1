/* Scopes, and what to say of a name that is in none. */
#include "base/spelling.h"
#include "types/checker.h"

static const struct {
    const char *names;
    const char *advice;
} foreign_names[] = {
    {"syncGroup instanceInGroup barrier __syncthreads",
     "groups are left out on purpose, since the compiler does the staging; read what you need "
     "from a gather array"},
    {"threadIdx blockIdx blockDim get_global_id programIndex",
     "'instance()' gives the position of this instance"},
    {"malloc calloc free", "kernels have no heap; use a local array, or allocate in host code"},
    {"streamRead streamWrite", "that is host code: move it into a .c file"},
    {"NULL nullptr", "kernels have no pointers"},
    {"rand srand drand48", "use 'random_uniform(seed, counter)'"},
    {"size_t uint64_t", "write 'ulong'"},
    {"int64_t ptrdiff_t", "write 'long'"},
    {"uint32_t", "write 'uint'"},
    {"int32_t", "write 'int'"},
    {"uint16_t", "write 'ushort'"},
    {"int16_t", "write 'short'"},
    {"uint8_t", "write 'uchar'"},
    {"int8_t", "write 'char'"},
    {"INFINITY HUGE_VAL", "write '1.0 / 0.0'"},
    {"FLT_MAX", "write '3.40282347e38f'"},
    {"INT_MAX", "write '2147483647'"},
    {"M_PI", "define it, as in 'const float M_PI = 3.14159265;'"},
};

void scope_enter(checker *c) {
    c->level++;
}

void scope_leave(checker *c) {
    for (; c->newest->level == c->level; c->newest = c->newest->older)
        c->newest->symbol->local = c->newest->hidden;
    c->level--;
}

entity *scope_add(checker *c, symbol *name) {
    entity *e = ARENA_NEW(c->memory, entity);
    *e = (entity){.symbol = name, .hidden = name->local, .older = c->newest, .level = c->level};
    *(c->level > 0 ? &name->local : &name->global) = e;
    c->newest = e;
    return e;
}

entity *scope_declare(checker *c, const token *name) {
    const entity *earlier = scope_find(name);
    if (earlier && earlier->name && earlier->level == c->level) {
        diagnose_error(c->diagnostics, token_alone(name), "redefinition of '%s'", token_text(name));
        diagnose_note(c->diagnostics, token_alone(earlier->name), "the earlier one is here");
    }
    entity *e = scope_add(c, name->symbol);
    e->name = name;
    return e;
}

void scope_note_declaration(checker *c, const token *name) {
    diagnose_note(c->diagnostics, token_alone(name), "'%s' is declared here", token_text(name));
}

static bool suits(const entity *e, name_use use) {
    if (use == USE_VALUE)
        return e->variable != NULL;
    return use == USE_TYPE ? e->type != NULL : e->function || (e->type && e->type->lanes > 1);
}

static const char *closest_name(const checker *c, const token *name, name_use use) {
    spelling search = spelling_start(token_text(name));
    for (const entity *e = c->newest; e; e = e->older)
        if (suits(e, use))
            spelling_consider(&search, e->symbol->text);
    for (const builtin *row = builtins; use == USE_CALL && row->name; row++)
        if (row->name[0] != '_')
            spelling_consider(&search, row->name);
    static const char *const keywords[] = {"void",   "const",  "out",    "inout", "unsigned",
                                           "return", "struct", "kernel", "reduce"};
    for (size_t i = 0; use == USE_TYPE && i < COUNT_OF(keywords); i++)
        spelling_consider(&search, keywords[i]);
    return search.best;
}

static const char *advice_on(const token *name, name_use use) {
    for (size_t i = 0; i < COUNT_OF(foreign_names); i++)
        if (token_is_any(name, foreign_names[i].names))
            return foreign_names[i].advice;
    if (use == USE_VALUE && builtin_named(token_text(name)))
        return "the built-in function of that name needs '(...)' after it";
    return NULL;
}

void scope_report_unknown(checker *c, const token *name, name_use use) {
    static const char *const openings[] = {[USE_VALUE] = "use of undeclared name",
                                           [USE_CALL] = "call of undeclared function",
                                           [USE_TYPE] = "unknown type name"};
    if (name->symbol->skipped || diagnostics_full(c->diagnostics)) {
        c->has_gaps = true;
        return;
    }
    const char *advice = advice_on(name, use);
    const char *meant = advice ? NULL : closest_name(c, name, use);
    if (meant)
        advice = arena_format(c->memory, "did you mean '%s'?", meant);
    diagnose_error(c->diagnostics, token_alone(name), "%s '%s'%s%s", openings[use],
                   token_text(name), advice ? "; " : "", advice ? advice : "");
    const symbol *known = meant ? symbol_of(c->symbols, meant) : NULL;
    const entity *found = !known ? NULL : known->local ? known->local : known->global;
    if (found && found->name)
        scope_note_declaration(c, found->name);
}
