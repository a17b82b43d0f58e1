/* Statements. Each stands on lines of its own, and every loop ends whatever its body does. */
#include "generator.h"

/* $L is a variable of the pattern's type. */
static const pattern assignments[] = {
    {30, ANYTHING, 0, "$L = $e;\n"},
    {40, NUMBERS | NARROWS, 0, "$L += $e;\n"},
    {8, NUMBERS | NARROWS, 0, "$L -= $e;\n"},
    {5, NUMBERS | NARROWS, 0, "$L *= $e;\n"},
    {3, NUMBERS | NARROWS, DIVISION, "$L /= $s;\n"},
    {10, NUMBERS, 0, "$L = $L * $K + $e;\n"},
    {4, NUMBERS, 0, "$L = min($L, $e);\n"},
    {4, NUMBERS, 0, "$L = max($e, $L);\n"},
    {10, INTEGERS | NARROWS, 0, "$L ^= $e;\n"},
    {2, INTEGERS | NARROWS, 0, "$L |= $e;\n"},
    {2, INTEGERS | NARROWS, 0, "$L >>= $1;\n"},
    {4, NUMBERS | NARROWS, SCALAR, "$L++;\n"},
    {5, NUMBERS, SCALAR, "{\n$T $# = $e;\n$L = $# < $L ? $# : $L;\n}\n"},
    {5, NUMBERS, SCALAR, "{\n$T $# = $e;\n$L = $L > $# ? $L : $#;\n}\n"},
    {15, ANYTHING, IN_LOOP | WHOLE, "{\n$T $# = $L;\n$L = $V;\n$A = $#;\n}\n"},

    {4, NUMBERS, ARRAYS,
     "{\n$T $#_grid[2][3];\nfor (int $# = 0; $# < $1; $#++) {\n"
     "$#_grid[$j & 1][$# % 3] += $V;\n}\n$L += $#_grid[$j & 1][$0 % 3];\n}\n"},
    {2, NUMBERS, ARRAYS, /* too long to become selects */
     "{\n$T $#_grid[8][3];\nfor (int $# = 0; $# < $1; $#++) {\n"
     "$#_grid[$j & 7][$# % 3] += $V;\n}\n$L += $#_grid[$j & 7][$0 % 3];\n}\n"},

    /* Searches. */
    {8, NUMBERS, LOOPS | OUTSIDE_LOOPS | GATHERS | DIVERGENCE | SCALAR,
     "{\nint $# = 0;\nwhile ($# < n && $<$G != $V && ($c || $G < $V)) {\n$#++;\n}\ncount += "
     "$#;\n}\n"},
    {4, NUMBERS, LOOPS | OUTSIDE_LOOPS | GATHERS | DIVERGENCE | SCALAR,
     "for (int $# = n - 1; $# >= 0 && $<$G >= $V; $#--) {\n$L += $G;\n}\n"},

    /* Accumulations. The last is exact in any order, fused or not. */
    {25, NUMBERS, LOOPS | OUTSIDE_LOOPS | GATHERS,
     "for (int $# = 0; $# < n; $#++) {\n$<$L += $G * $G;\n}\n"},
    {15, NUMBERS, LOOPS | OUTSIDE_LOOPS, "for (int $# = 0; $# < n; $#++) {\n$<$L += $e;\n}\n"},
    {8, NUMBERS, LOOPS | OUTSIDE_LOOPS | GATHERS,
     "for (int $# = 0; $# < n; $#++) {\n$<$L = min($L, $G + $G);\n}\n"},
    {8, NUMBERS, LOOPS | OUTSIDE_LOOPS | GATHERS,
     "RM_FOR (int $# = 0, $# < $E, $#++) {\n$[$L += $G;\n} RM_ENDFOR;\n"},
    {8, NUMBERS, LOOPS | OUTSIDE_LOOPS | GATHERS | DIVERGENCE,
     "for (int $# = $i & 15, $#_end = $# + ($i & 31); $# < $#_end; $#++) {\n$[$L += $G * $V;\n}\n"},
    {20, NUMBERS, LOOPS | OUTSIDE_LOOPS | GATHERS,
     "for (int $# = -$0; $# <= $0; $#++) {\n$[for (int $#_x = -$1; $#_x <= $0; $#_x++) {\n"
     "$]$L += $G * $V;\n}\n}\n"},
    {10, INTEGERS, LOOPS | OUTSIDE_LOOPS | GATHERS | SCALAR,
     "{\nfloat $#_sum = 0;\nfor (int $# = 0; $# < n; $#++) {\n"
     "$<$#_sum += (float)($G & 15) * (float)($G & 7);\n}\n$L += ($T)($#_sum);\n}\n"},
};

static const pattern controls[] = {
    {25, ANYTHING, BRANCHES | MAY_NEST, "if ($c) {\n$B}\n"},
    {20, ANYTHING, BRANCHES | MAY_NEST, "if ($c) {\n$B} else {\n$B}\n"},
    {5, ANYTHING, BRANCHES | MAY_NEST, "if ($c) {\n$B} else if ($c) {\n$B} else {\n$B}\n"},
    {3, ANYTHING, BRANCHES | MAY_NEST, "RM_IF ($c) {\n$B} RM_ELSE {\n$B} RM_ENDIF;\n"},
    {5, ANYTHING, BRANCHES | MAY_NEST,
     "switch ($j & 3) {\ncase 0: {\n$B}\nbreak;\ncase 1: {\n$B}\ndefault: {\n$B}\n}\n"},
    {5, ANYTHING, BRANCHES | MAY_NEST,
     "switch ($i % 5) {\ncase -1:\ncase 2: {\n$B}\nif ($c) break;\ncase 0: {\n$B}\nbreak;\n}\n"},
    {2, ANYTHING, BRANCHES | MAY_NEST,
     "switch (n & 3) {\ndefault: {\n$B}\ncase 1: {\n$B}\nbreak;\ncase 2: {\n$B}\n}\n"},

    {15, ANYTHING, LOOPS | MAY_NEST, "for (int $# = 0; $# < $1; $#++) {\n$S}\n"},
    {4, ANYTHING, LOOPS | MAY_NEST, "for (int $# = $0; $# >= 0; $#--) {\n$S}\n"},
    {5, ANYTHING, LOOPS | MAY_NEST, "for (int $# = -$0; $# <= $0; $# += $1) {\n$R}\n"},
    {5, ANYTHING, LOOPS | MAY_NEST, "for (int $# = 0; $# < n % 5; ++$#) {\n$S}\n"},
    {3, ANYTHING, LOOPS | MAY_NEST, "for (int $# = $k; $# < $1; $#++) {\n$S}\n"},
    {2, ANYTHING, LOOPS | MAY_NEST, "for (int $# = 1; $# < n; $# *= 3) {\n$R}\n"},
    {1, ANYTHING, LOOPS | MAY_NEST, "for (int $# = 2147483645; $# > 0; $#++) {\n$R}\n"},
    {10, ANYTHING, LOOPS | MAY_NEST | OUTSIDE_LOOPS, "for (int $# = 0; $# < n; $#++) {\n$N}\n"},
    {4, ANYTHING, LOOPS | MAY_NEST | OUTSIDE_LOOPS, "for (int $# = $0; $# < n; $# += $1) {\n$N}\n"},
    {2, ANYTHING, LOOPS | MAY_NEST,
     "for (uint $#_u = $0; $#_u < 5u; $#_u--) {\nint $# = (int)($#_u);\n$S}\n"},
    {2, ANYTHING, LOOPS | MAY_NEST,
     "for (long $#_l = 0; $#_l < (n & 3); $#_l++) {\nint $# = (int)($#_l);\n$S}\n"},
    {2, ANYTHING, LOOPS | MAY_NEST,
     "for (float $#_f = 0; $#_f < $1; $#_f += 1) {\nint $# = (int)($#_f);\n$S}\n"},

    {10, ANYTHING, DIVERGENCE | MAY_NEST,
     "for (int $# = 0, $#_end = $i & 3; $# < $#_end; $#++) {\n$S}\n"},
    {5, ANYTHING, DIVERGENCE | MAY_NEST, "for (int $# = $i & 7; $# < 5; $#++) {\n$S}\n"},
    {8, ANYTHING, DIVERGENCE | MAY_NEST, "for (int $# = 0; $# < 5 && $c; $#++) {\n$S}\n"},
    {5, ANYTHING, DIVERGENCE | MAY_NEST | POSITIONS,
     "for (int $# = $Q - $0; $# < p.x + $0 && $# > p.x - 6; $#++) {\n$R}\n"},
    {5, ANYTHING, DIVERGENCE | MAY_NEST | POSITIONS | OUTSIDE_LOOPS,
     "for (int $# = $Q; $# < n; $#++) {\n$N}\n"},
    {8, ANYTHING, DIVERGENCE | MAY_NEST,
     "{\nint $# = 0;\nwhile ($c && $# < 4) {\n$#++;\n$S}\ncount += $#;\n}\n"},
    {6, ANYTHING, DIVERGENCE | MAY_NEST,
     "{\nint $# = 0;\ndo {\n$S} while (++$# < 4 && $c);\ncount ^= $#;\n}\n"},
    {2, ANYTHING, DIVERGENCE | MAY_NEST,
     "{\nint $# = 0;\nRM_DO {\n$#++;\n$S} RM_UNTIL ($# > 3 || $c);\n}\n"},
    {4, ANYTHING, DIVERGENCE | MAY_NEST,
     "{\nint $# = $i & 255;\nwhile (true) {\nif (($# >>= 2) == 0) break;\n$R}\ncount += $#;\n}\n"},

    {35, ANYTHING, JUMPS | IN_LOOP, "if ($c) break;\n"},
    {25, ANYTHING, JUMPS | IN_LOOP, "if ($c) continue;\n"},
    {15, ANYTHING, JUMPS | IN_LOOP | MAY_NEST, "if ($c) {\n$Bbreak;\n}\n"},
    {10, ANYTHING, JUMPS | IN_LOOP | MAY_NEST, "if ($c) {\n$Bcontinue;\n} else {\n$B}\n"},
    {10, ANYTHING, JUMPS | NESTED, "if ($c) $Z;\n"},
    {4, ANYTHING, JUMPS | MAY_NEST, "if ($c && $c) {\n$B$Z;\n}\n"},
    {20, ANYTHING, FOLDS, "$F"},
    {10, ANYTHING, FAULTS, "assert($c || $c || $c);\n"},
    {10, ANYTHING, HELPERS, "count += (int)($H);\n"},
    {15, ANYTHING, 0, "count += $i;\n"},
};

/* The loop of STYLE_PRODUCT. */
static const pattern products[] = {
    {30, NUMBERS, 0, "for (int $# = 0; $# < n; $#++) {\n$<$L += $G * $G;\n}\n"},
    {10, NUMBERS, 0, "for (int $# = 0; $# < n; $#++) {\n$<$L = min($L, $G + $G);\n}\n"},
    {10, NUMBERS, 0, "for (int $# = $0; $# < n; $#++) {\n$<$L += abs($G - $G) * $e;\n}\n"},
    {10, NUMBERS, 0,
     "for (int $# = 0; $# < n - $0; $#++) {\n$<$L = $G * $G - $L;\ncount += $i;\n}\n"},
    {5, NUMBERS, 0, "for (int $# = 0; $# < n; $#++) {\n$<if ($c) $L += $G * $G;\n}\n"},
    {10, NUMBERS, 0, "for (int $# = 0; $# < n; $#++) {\n$<$L += $G * $G;\n$B}\n"},
};

static uint32_t random_depth(generator *g) {
    static const uint32_t depths[] = {1, 1, 2, 2, 2, 3};
    return DICE_PICK(&g->dice, depths);
}

void put_declaration(generator *g, type t, uint32_t length) {
    const char *name = fresh_name(g, 'v');
    putf(g, "%s %s", type_name(g, t), name);
    if (length)
        putf(g, "[%u]", length);
    if (t.scalar != RECORD && dice_percent(&g->dice, length ? 50 : 90)) {
        put(g, length ? " = {" : " = ");
        for (uint32_t i = 0; i < length; i++) {
            put_expression(g, t, 0);
            put(g, i + 1 < length ? ", " : "}");
        }
        if (!length)
            put_expression(g, t, random_depth(g));
    }
    put(g, ";\n");
    declare(g, (symbol){name, t, WRITABLE, length, NULL});
}

/* Picks some components of a vector, each at most once, and gives their number. */
static uint32_t put_write_mask(generator *g, uint32_t width) {
    const uint32_t count = dice_between(&g->dice, 1, width);
    const uint32_t step = dice_percent(&g->dice, 50) ? 1 : width - 1;
    const uint32_t first = dice_below(&g->dice, width);
    put(g, ".");
    for (uint32_t i = 0; i < count; i++)
        putf(g, "%c", "xyzw"[(first + i * step) % width]);
    return count;
}

static void put_assignment(generator *g) {
    const symbol *s = random_symbol(g, 1 << WRITABLE, ANYTHING, random_type(g, ANYTHING));
    context c = {s->type, random_depth(g), .axis = 0};
    text *out = g->out;
    text subject = {.owner = out->owner};
    text_put(&subject, " "); /* not the start of a line */
    g->out = &subject;
    put_access(g, s, 1);
    if (s->type.width > 1 && !g->width && dice_percent(&g->dice, 30)) {
        c.type.width = put_write_mask(g, s->type.width);
        c.forbidden = WHOLE;
    }
    g->out = out;
    c.subject = text_string(&subject) + 1;
    EXPAND_ONE(g, assignments, &c);
}

void put_product(generator *g) {
    const type t = random_type(g, NUMBERS);
    const uint32_t sum = g->symbol_count;
    put_declaration(g, t, 0);
    context c = {t, 1, .subject = g->symbols[sum].name};
    EXPAND_ONE(g, products, &c);
}

void put_fold(generator *g, const symbol *fold, uint32_t depth) {
    expand(g, fold->detail, &(context){fold->type, depth, .subject = fold->name});
}

void put_statement(generator *g) {
    g->fuel -= g->fuel > 0;
    const uint32_t choice = dice_below(&g->dice, 100);
    if (choice < 15) {
        const bool array = g->features & ARRAYS && dice_percent(&g->dice, 40);
        const type t = random_type(g, ANYTHING);
        put_declaration(g, t, array ? dice_between(&g->dice, 1, 7) : 0);
    } else if (choice < 58) {
        put_assignment(g);
    } else {
        context c = {{INT, 1}, dice_between(&g->dice, 1, 2), .axis = 0};
        EXPAND_ONE(g, controls, &c);
    }
}

void put_block(generator *g) {
    const uint32_t symbol_count = g->symbol_count;
    g->nesting++;
    for (uint32_t left = dice_below(&g->dice, 3); left > 0 && g->fuel; left--)
        put_statement(g);
    put_assignment(g);
    if (dice_percent(&g->dice, 20))
        put_statement(g);
    g->nesting--;
    g->symbol_count = symbol_count;
}

void put_loop_body(generator *g, const char *counter, role range) {
    const uint32_t weight = range == LENGTH_INDEX ? 2 : 1;
    const uint32_t symbol_count = g->symbol_count;
    declare(g, (symbol){counter, {INT, 1}, range, 0, NULL});
    g->loop_depth++;
    g->loop_weight += weight;
    put_block(g);
    g->loop_weight -= weight;
    g->loop_depth--;
    g->symbol_count = symbol_count;
}
