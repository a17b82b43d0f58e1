/* Scatter arrays. Each is declared as some folds, whose updates are its writes. */
#include "generator.h"

/* The subscript along x of the writes of one array. Those of one row never make instances collide,
 * if the other subscripts are the other positions. $# counts up to `run`. */
static const struct {
    const char *text;
    uint32_t run;
} apart[] = {{"p.x", 1},
             {"p.x + 3", 1},
             {"extent($L).x - 1 - p.x", 1},
             {"2 * p.x + $#", 2},
             {"3 * p.x + $#", 2},
             {"extent($L).x - 2 * p.x - $#", 2},
             {"3 * p.x + $#", 3},
             {"4 * p.x + 3 - $#", 4},
             {"16 * p.x + $#", 16},
             {"5 * p.x + $k", 1},
             {"4 * p.x + ($e & 3)", 1},
             {"p.x / 16 * 32 + p.x % 16 + 16 * $#", 2},
             {"(p.x >> 2) * 8 + (p.x & 3) + 4 * $#", 2},
             {"p.x * (n + 1) + $# * n", 2}};

/* Some of these only just collide. The first three need no position. */
static const char *const colliding[] = {"$e & 7",
                                        "$e",
                                        "$k",
                                        "p.x + $0",
                                        "p.x / $1",
                                        "2 * p.x + $k",
                                        "p.x * n + $#",
                                        "p.x + p.y",
                                        "p.x % 5",
                                        "p.x + $# * 150",
                                        "p.x / 4 * 3 + p.x % 4"};
enum { WITHOUT_POSITION = 3 };

/* @ is the element. */
static const char *const stores = "@ = $#_value;\n";
static const char *const updates[] = {
    "@ += $#_value;\n",        "@++;\n",           "@ = @ - $#_value;\n", "@ = min(@, $#_value);\n",
    "@ = max($#_value, @);\n", "@ ^= $#_value;\n", "@ |= $#_value;\n",    "@ &= $#_value;\n"};
enum { REAL_UPDATES = 5 };

typedef struct scatter {
    symbol array;
    const char *write;
    bool may_collide;
    bool transposes;
    uint32_t row; /* of `apart` */
} scatter;

static const char *element_of(generator *g, const scatter *s) {
    text words = {.owner = g->out->owner};
    text_put(&words, "$L");
    for (uint32_t axis = s->array.size; axis-- > 0;) {
        const uint32_t own = s->transposes && axis < 2 ? 1 - axis : axis;
        if (own == 0)
            text_put(&words, "[$#_at]");
        else if (g->features & POSITIONS)
            text_format(&words, "[p.%c]", "xyzw"[own]);
        else
            text_put(&words, "[count & 1]");
    }
    return text_string(&words);
}

static symbol random_write(generator *g, const scatter *s) {
    arena *owner = g->out->owner;
    symbol write = {s->array.name, s->array.type, FOLD, 0, NULL};
    const char *element = element_of(g, s);
    if (write.type.width > 1 && !g->width && dice_percent(&g->dice, 25)) {
        element =
            arena_format(owner, "%s.%c", element, "xyzw"[dice_below(&g->dice, write.type.width)]);
        write.type.width = 1;
    }
    const bool has_positions = g->features & POSITIONS;
    const char *subscript = apart[s->row].text;
    if (s->may_collide && (!has_positions || dice_percent(&g->dice, 50)))
        subscript =
            colliding[dice_below(&g->dice, has_positions ? COUNT_OF(colliding) : WITHOUT_POSITION)];
    text words = {.owner = owner};
    text_format(&words,
                "for (int $# = 0; $# < %u; $#++) {\n$[$T $#_value = $e;\nint $#_at = $@%c1%s;\n",
                apart[s->row].run, 'a' + INT, subscript);
    for (const char *at = s->write; *at; at++)
        *at == '@' ? text_put(&words, element) : text_append(&words, at, 1);
    text_put(&words, "}\n");
    write.detail = text_string(&words);
    return write;
}

/* Without -strict, only updates may collide. */
uint32_t put_scatter(generator *g, bool exact, symbol *results) {
    static const char *const modes[] = {" : drop", " : drop", " : clamp", " : wrap", ""};
    const bool is_stored = dice_percent(&g->dice, 50) && (!exact || g->features & POSITIONS);
    scatter s = {.array = {fresh_name(g, SCATTER_LETTER), .role = GATHER, .size = g->rank}};
    s.array.type = random_type(g, is_stored ? ANYTHING : NUMBERS | NARROWS);
    s.write =
        is_stored
            ? stores
            : updates[dice_below(&g->dice,
                                 is_among(s.array.type, REALS) ? REAL_UPDATES : COUNT_OF(updates))];
    s.may_collide =
        !(g->features & POSITIONS) || (!(exact && is_stored) && dice_percent(&g->dice, 50));
    s.array.size = s.may_collide ? dice_between(&g->dice, 1, 2) : g->rank;
    s.transposes = s.array.size > 1 && dice_percent(&g->dice, 30);
    s.row = s.transposes ? 0 : dice_below(&g->dice, COUNT_OF(apart));
    const uint32_t drawn = dice_below(&g->dice, g->features & FAULTS ? 5 : 4);
    const char *mode = modes[s.may_collide || drawn == 4 ? drawn : 0]; /* two of them collide */
    putf(g, "    inout %s %s%.*s%s,\n", type_name(g, s.array.type), s.array.name,
         2 * (int)s.array.size, "[][][][]", mode);
    const uint32_t count = dice_between(&g->dice, 1, MAX_WRITES);
    for (uint32_t i = 0; i < count; i++)
        declare(g, results[i] = random_write(g, &s));
    if (dice_percent(&g->dice, 20))
        declare(g, s.array);
    return count;
}
