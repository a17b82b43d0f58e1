/* The leaves of expressions: literals, variables, elements of arrays, and calls of helpers. */
#include "generator.h"

#include <assert.h>

/* ---- Literals ---- */

static void put_integer(generator *g, type t) {
    static const char *const words[] = {"255",        "256",        "65535",   "1000003",
                                        "16777217",   "1073741824", "31",      "32",
                                        "2147483647", "2147483640", "1664525", "-2147483647"};
    static const char *const longs[] = {"4294967296l", "4294967295l", "0x7fffffffffffffffl",
                                        "6364136223846793005l", "-9007199254740993l"};
    if (t.scalar != INT)
        putf(g, "(%s)", type_name(g, t));
    if (dice_percent(&g->dice, 80))
        putf(g, "(%d)", (int)dice_below(&g->dice, 14) - 3);
    else if (is_among(t, INTEGERS & ~WORDS) && dice_percent(&g->dice, 50))
        putf(g, "(%s)", DICE_PICK(&g->dice, longs));
    else
        putf(g, "(%s)", DICE_PICK(&g->dice, words));
}

static void put_real(generator *g, type t) {
    static const char *const usual[] = {"0.0", "-0.0", "1.0",  "-1.0", "2.0",  "0.5",
                                        "0.1", "3.0",  "-2.5", "0.25", "10.0", "1.0"};
    static const char *const rare[] = {"1e-30", "1e30", "1e-40", "16777216.0", "2147483648.0"};
    const char *digits =
        dice_percent(&g->dice, 95) ? DICE_PICK(&g->dice, usual) : DICE_PICK(&g->dice, rare);
    putf(g, t.scalar == FLOAT ? "(%sf)" : "(double)(%s)", digits);
}

void put_literal(generator *g, type t) {
    if (t.width > 1) {
        putf(g, "%s(", type_name(g, t));
        for (uint32_t i = 0; i < t.width; i++) {
            put_literal(g, (type){t.scalar, 1});
            put(g, i + 1 < t.width ? ", " : ")");
        }
    } else if (t.scalar == BOOL) {
        put(g, dice_percent(&g->dice, 50) ? "true" : "false");
    } else if (is_among(t, REALS)) {
        put_real(g, t);
    } else {
        put_integer(g, t);
    }
}

void put_counter(generator *g, uint32_t roles) {
    const symbol *counter = random_symbol(g, roles, ANYTHING, (type){INT, 1});
    if (counter)
        put(g, counter->name);
    else
        putf(g, "%u", dice_below(&g->dice, MARGIN));
}

/* ---- Subscripts. $L is the extent. ---- */

static const pattern free_subscripts[] = {
    {30, ANYTHING, POSITIONS, "$P"},
    {30, ANYTHING, POSITIONS, "$P + $0"},
    {30, ANYTHING, POSITIONS, "$P - $1"},
    {90, ANYTHING, POSITIONS | COUNTER, "$P + $m"},
    {30, ANYTHING, POSITIONS | COUNTER, "$P - $m + $0"},
    {60, ANYTHING, COUNTER, "$m"},
    {10, ANYTHING, COUNTER, "$m * $1 - $m"},
    {6, ANYTHING, 0, "$0"},
    {6, ANYTHING, POSITIONS, "$Q"},
    {6, ANYTHING, POSITIONS, "$1 * $P + $0"},
    {4, ANYTHING, POSITIONS, "$L - $1 - $P"},
    {4, ANYTHING, POSITIONS, "$P + n - $0"},
    {4, ANYTHING, POSITIONS, "$Q * n + $P"},
    {3, ANYTHING, POSITIONS, "$P + $Q"},
    {3, ANYTHING, POSITIONS, "($P - $0) / $1"},
    {2, ANYTHING, POSITIONS, "($P - $0) % $1"},
    {2, ANYTHING, POSITIONS, "$P >> $1"},
    {2, ANYTHING, POSITIONS, "$P ^ $1"},
    {2, ANYTHING, POSITIONS, "(long)($P) - $0"},
    {2, ANYTHING, POSITIONS, "(uint)($P) - $0u"},
    {1, ANYTHING, POSITIONS, "(uchar)($P + 200)"},
    {1, ANYTHING, POSITIONS, "(char)($P)"},
    {2, ANYTHING, POSITIONS, "$P + 2147483600"},
    {1, ANYTHING, POSITIONS, "$P * 1073741825"},
    {1, ANYTHING, POSITIONS, "(long)($P) + 4294967296l"},
    {2, ANYTHING, POSITIONS, "$P + 2147483647 + 2147483647 + 2"},
    {5, ANYTHING, POSITIONS, "place.$X - $0.0f"},
    {2, ANYTHING, POSITIONS, "place.$X * 0.5f + $0.75f"},
    {40, ANYTHING, INDIRECTION, "$j"},
    {10, ANYTHING, INDIRECTION | POSITIONS, "$P + ($i & 3)"},
    {10, ANYTHING, INDIRECTION | ROUNDING, "$r"},
};

/* These stay inside a roomy gather array, unless they need FAULTS. */
static const pattern roomy_subscripts[] = {
    {30, ANYTHING, POSITIONS, "$P"},
    {30, ANYTHING, POSITIONS, "$P + $0"},
    {40, ANYTHING, POSITIONS | COUNTER, "$P + $k"},
    {90, ANYTHING, LENGTH_COUNTER, "$l"},
    {5, ANYTHING, 0, "$k"},
    {4, ANYTHING, POSITIONS, "$L - 1 - $P"},
    {4, ANYTHING, POSITIONS, "max($P - $1, 0)"},
    {4, ANYTHING, POSITIONS, "min($1 * $P + $k, $L - 1)"},
    {4, ANYTHING, POSITIONS, "clamp($P + $m - $1, 0, $L - 1)"},
    {4, ANYTHING, POSITIONS, "($Q + $0) % $L"},
    {3, ANYTHING, POSITIONS, "$P / $1"},
    {3, ANYTHING, POSITIONS, "($P > 0 ? $P - 1 : $P)"},
    {4, ANYTHING, POSITIONS, "place.$X + $0.0f"},
    {15, ANYTHING, INDIRECTION, "(uint)($j) % (uint)($L)"},
    {10, ANYTHING, INDIRECTION, "clamp($i, 0, $L - 1)"},
    {10, ANYTHING, INDIRECTION | POSITIONS, "$P + ($i & 3)"},
    {10, ANYTHING, FAULTS | POSITIONS, "$P - $0"},
    {10, ANYTHING, FAULTS | POSITIONS, "$P + $0 + $m"},
    {5, ANYTHING, FAULTS, "$j"},
};

/* For arrays with a mode, and then for all. The last handle the edges by hand. */
static const pattern stencil_subscripts[] = {
    {30, ANYTHING, MODE, "$P - $1"},
    {60, ANYTHING, MODE | COUNTER, "$P + $m"},
    {30, ANYTHING, 0, "$P"},
    {30, ANYTHING, 0, "$P + $1"},
    {20, ANYTHING, COUNTER, "$P + $k"},
    {5, ANYTHING, 0, "max($P - $1, 0)"},
    {5, ANYTHING, 0, "min($P + $1 * $1, $L - 1)"},
    {5, ANYTHING, 0, "clamp($P + $m - $0, 0, $L - 1)"},
    {5, ANYTHING, 0, "($P + $1 * $1) % $L"},
    {5, ANYTHING, 0, "($P - $1 + $L) % $L"},
    {5, ANYTHING, 0, "($P == 0 ? $L - 1 : $P - 1)"},
    {5, ANYTHING, 0, "($P + 7 < $L ? $P + 7 : 0)"},
};

/* Both subscripts of a factor. */
static const pattern product_subscripts[] = {
    {40, ANYTHING, 0, "[p.y][$l]"},          {40, ANYTHING, 0, "[$l][p.x]"},
    {8, ANYTHING, 0, "[p.x][$l]"},           {8, ANYTHING, 0, "[$l][p.y]"},
    {4, ANYTHING, 0, "[$l + $0][p.x + $0]"}, {4, ANYTHING, 0, "[p.y + $0][n - $l]"},
    {2, ANYTHING, 0, "[p.z][$l]"},           {2, ANYTHING, 0, "[$l + p.z][p.x]"},
};

static const pattern local_subscripts[] = {
    {10, ANYTHING, 0, "$0 % $L"},
    {10, ANYTHING, COUNTER, "$k % $L"},
    {5, ANYTHING, COUNTER, "(uint)($m) % $Lu"},
    {3, ANYTHING, POSITIONS, "$Q % $L"},
    {2, ANYTHING, 0, "n % $L"},
    {10, ANYTHING, INDIRECTION, "(uint)($j) % $Lu"},
    {5, ANYTHING, INDIRECTION, "clamp($i, 0, $L - 1)"},
    {2, ANYTHING, FAULTS, "($i + n) & 3"},
};

/* Subscripts nest in one another only as far as `depth` allows. */
static void put_subscript(generator *g, const symbol *array, uint32_t axis, uint32_t depth) {
    arena *owner = g->out->owner;
    context c = {{INT, 1}, depth / 2, .axis = axis, .forbidden = depth ? 0 : INDIRECTION | FAULTS};
    put(g, "[");
    if (array->role != GATHER) {
        c.subject = arena_format(owner, "%u", array->size);
        EXPAND_ONE(g, local_subscripts, &c);
    } else {
        c.subject = arena_format(owner, "extent(%s).%c", array->name, "xyzw"[axis]);
        c.forbidden |= array->size > 2 ? LENGTH_COUNTER : 0;
        c.forbidden |= array->name[0] == ROOMY_LETTER ? MODE : 0;
        if (g->style == STYLE_STENCIL && dice_percent(&g->dice, 95))
            EXPAND_ONE(g, stencil_subscripts, &c);
        else if (array->name[0] == ROOMY_LETTER)
            EXPAND_ONE(g, roomy_subscripts, &c);
        else
            EXPAND_ONE(g, free_subscripts, &c);
    }
    put(g, "]");
}

/* ---- Operands ---- */

/* A read that would fail in the instances that do not make it. */
static void put_guarded(generator *g, const symbol *gather) {
    static const char *const indices[] = {"p.x - 3", "p.x + n", "2 * p.x - n", "count"};
    const char *index = DICE_PICK(&g->dice, indices);
    putf(g, "(%s >= 0 && %s < extent(%s).x ? ", index, index, gather->name);
    for (uint32_t side = 0; side < 2; side++) {
        put(g, gather->name);
        for (uint32_t axis = gather->size; axis-- > 1;)
            put_subscript(g, gather, axis, 0);
        putf(g, side ? "[%s])" : "[%s] : ", side ? "0" : index);
    }
}

static void put_element(generator *g, const symbol *gather, uint32_t depth) {
    context c = {.depth = 0};
    const bool positions = g->features & POSITIONS;
    const bool factor = g->style == STYLE_PRODUCT &&
                        random_symbol(g, 1 << LENGTH_INDEX, ANYTHING, c.type) &&
                        dice_percent(&g->dice, 95);
    if (!factor && gather->name[0] == ROOMY_LETTER && positions && g->features & BRANCHES &&
        dice_percent(&g->dice, 15)) {
        put_guarded(g, gather);
        return;
    }
    put(g, gather->name);
    if (gather->size == 2 && factor)
        EXPAND_ONE(g, product_subscripts, &c);
    else if (gather->size == 2 && positions && dice_percent(&g->dice, 10))
        expand(g,
               dice_percent(&g->dice, 50) ? "[p.xy + int2($0, $k)]" : "[place.xy + float2($k, $0)]",
               &c);
    else
        for (uint32_t axis = gather->size; axis-- > 0;)
            put_subscript(g, gather, axis, depth);
}

void put_access(generator *g, const symbol *s, uint32_t depth) {
    if (s->role == GATHER) {
        put_element(g, s, depth);
        return;
    }
    put(g, s->name);
    if (s->role == HELPER)
        expand(g, s->detail, &(context){.depth = depth});
    else if (s->size)
        put_subscript(g, s, 0, depth);
}

static const symbol *random_member(generator *g) {
    return &g->members[dice_below(&g->dice, g->member_count)];
}

/* Reads `s`, or a member of it, and changes its width and then its scalar to those of `t`. */
void put_converted(generator *g, const symbol *s, type t, uint32_t depth) {
    const symbol *member = s->type.scalar == RECORD ? random_member(g) : NULL;
    const type from = member ? member->type : s->type;
    const bool converts = from.scalar != t.scalar || (from.width == 1 && t.width > 1);
    if (converts)
        putf(g, t.width > 1 ? "%s(" : "(%s)(", type_name(g, t));
    put_access(g, s, depth);
    if (member) {
        put(g, ".");
        put_access(g, member, 0);
    }
    if (from.width > 1 && (from.width != t.width || (!g->width && dice_percent(&g->dice, 15))))
        put_swizzle(g, from.width, t.width);
    if (converts)
        put(g, ")");
}

void put_operand(generator *g, type t, uint32_t roles, uint32_t depth) {
    const symbol *s = random_symbol(g, roles, t.scalar == RECORD ? RECORDS : ANYTHING, t);
    if (t.scalar == RECORD && !s)
        put_argument(g, t);
    else if (t.scalar == RECORD)
        put_access(g, s, depth);
    else if (s && !(g->width && s->type.width > t.width))
        put_converted(g, s, t, depth);
    else
        put_literal(g, t);
}

/* A variable of exactly this type, for an out parameter. Each function declares one. */
void put_argument(generator *g, type t) {
    const symbol *choice = NULL;
    uint32_t total = 0;
    for (const symbol *s = g->symbols; s < g->symbols + g->symbol_count; s++)
        if (s->role == WRITABLE && s->type.scalar == t.scalar && s->type.width == t.width &&
            dice_prefer(&g->dice, &total, 1))
            choice = s;
    assert(choice);
    put_access(g, choice, 0);
}
