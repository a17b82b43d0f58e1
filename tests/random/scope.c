/* Types, and the names that the generator may use where it stands. */
#include "generator.h"

const char *type_name(generator *g, type t) {
    static const char *const names[] = {"bool", "char", "uchar", "short", "ushort", "int",
                                        "uint", "long", "ulong", "float", "double"};
    if (t.scalar == RECORD)
        return arena_format(g->out->owner, "Record_%s", g->name);
    if (t.width == 1)
        return names[t.scalar];
    return arena_format(g->out->owner, "%s%u", names[t.scalar], t.width);
}

scalar random_scalar(generator *g, uint32_t scalars) {
    scalar choice = INT;
    uint32_t total = 0;
    for (scalar s = BOOL; s <= RECORD; s++) {
        const uint32_t weight = s == FLOAT || s == DOUBLE ? 6 : s == INT || s == RECORD ? 3 : 1;
        if ((scalars & g->palette) >> s & 1 && dice_prefer(&g->dice, &total, weight))
            choice = s;
    }
    return choice;
}

type random_type(generator *g, uint32_t scalars) {
    const scalar s = random_scalar(g, scalars);
    if (g->width)
        return (type){s, g->width};
    const bool vector = s != RECORD && g->features & VECTORS && dice_percent(&g->dice, 40);
    return (type){s, vector ? dice_between(&g->dice, 2, 4) : 1};
}

const char *fresh_name(generator *g, char letter) {
    return arena_format(g->out->owner, "%c%u", letter, g->name_count++);
}

/* The members of a struct variable become names of their own. */
void declare(generator *g, symbol s) {
    if (g->symbol_count < MAX_SYMBOLS)
        g->symbols[g->symbol_count++] = s;
    if (s.type.scalar != RECORD || s.role > WRITABLE || s.size)
        return;
    for (uint32_t i = 0; i < g->member_count; i++) {
        symbol member = g->members[i];
        member.name = arena_format(g->out->owner, "%s.%s", s.name, member.name);
        member.role = s.role;
        declare(g, member);
    }
}

const symbol *random_symbol(generator *g, uint32_t roles, uint32_t scalars, type liked) {
    const symbol *choice = NULL;
    uint32_t total = 0;
    for (const symbol *s = g->symbols; s < g->symbols + g->symbol_count; s++) {
        const uint32_t weight = s->type.scalar != liked.scalar ? 1
                                : s->type.width == liked.width ? 8
                                                               : 4;
        if (roles >> s->role & 1 && is_among(s->type, scalars) &&
            dice_prefer(&g->dice, &total, weight))
            choice = s;
    }
    return choice;
}
