/* Picks patterns and fills their holes. Text is written strictly from left to right, so that the
 * dice are thrown in one order under every C compiler. */
#include "generator.h"

#include <assert.h>

/* Indents by the braces that end and start lines. */
void put(generator *g, const char *string) {
    for (; *string; string++) {
        const text *out = g->out;
        const char *last = out->length ? &out->bytes[out->length - 1] : "\n";
        if (*string == '\n' && *last == '{')
            g->indent++;
        if (*string == '}' && *last == '\n')
            g->indent--;
        if (*last == '\n')
            text_format(g->out, "%*s", 4 * (int)g->indent, "");
        text_append(g->out, string, 1);
    }
}

void putf(generator *g, const char *format, ...) {
    va_list args;
    va_start(args, format);
    put(g, arena_vformat(g->out->owner, format, args));
    va_end(args);
}

static const char *fresh(generator *g, context *c) {
    if (!c->fresh)
        c->fresh = fresh_name(g, 'i');
    return c->fresh;
}

static type other(generator *g, context *c) {
    if (!c->other.width)
        c->other = (type){random_scalar(g, NUMBERS | NARROWS), c->type.width};
    return c->other;
}

/* The small letters that stand for expressions. */
static type type_of_hole(generator *g, char letter, context *c) {
    const uint32_t width = c->type.width;
    switch (letter) {
    case 'e':
        return c->type;
    case 's':
        return (type){c->type.scalar, 1};
    case 'v':
        return (type){c->type.scalar, 3};
    case 'c':
        return (type){BOOL, 1};
    case 'b':
        return (type){BOOL, width};
    case 'q':
        return (type){BOOL, g->features & VECTORS ? dice_between(&g->dice, 2, 4) : 1};
    case 'i':
        return (type){INT, 1};
    case 'j':
        return (type){random_scalar(g, INTEGERS | NARROWS), 1};
    case 'r':
        return (type){random_scalar(g, REALS), 1};
    default:
        assert(letter == 'o');
        return other(g, c);
    }
}

static bool fill_name(generator *g, char letter, context *c) {
    switch (letter) {
    case 'T':
        put(g, type_name(g, c->type));
        return true;
    case 'L':
        put(g, c->subject);
        return true;
    case '#':
        put(g, fresh(g, c));
        return true;
    case 'P': /* the position along the subscript's axis */
        putf(g, "p.%c", "xyzw"[c->axis]);
        return true;
    case 'Q': /* that along any axis */
        putf(g, "p.%c", "xyzw"[dice_below(&g->dice, g->rank)]);
        return true;
    case 'X':
        putf(g, "%c", "xyzw"[c->axis]);
        return true;
    case 'E': /* the width of a gather array */
        putf(g, "extent(%s).x", random_symbol(g, 1 << GATHER, ANYTHING, c->type)->name);
        return true;
    case '0': /* a number from 0 to MARGIN */
    case '1': /* or from 1 */
        putf(g, "%u", dice_between(&g->dice, letter == '1', MARGIN));
        return true;
    default:
        return false;
    }
}

static bool fill_statements(generator *g, char letter, context *c) {
    switch (letter) {
    case 'B':
        put_block(g);
        return true;
    case 'S': /* the bodies of loops, by the range of the counter */
    case 'N':
    case 'R':
        put_loop_body(g, fresh(g, c),
                      letter == 'S'   ? SMALL_COUNTER
                      : letter == 'N' ? LENGTH_INDEX
                                      : OTHER_COUNTER);
        return true;
    case '<': /* the counter comes into scope for the rest of the pattern */
    case '[':
        declare(
            g, (symbol){
                   fresh(g, c), {INT, 1}, letter == '<' ? LENGTH_INDEX : OTHER_COUNTER, .size = 0});
        return true;
    case ']': /* and so does an inner one */
        declare(g, (symbol){arena_format(g->out->owner, "%s_x", c->fresh),
                            {INT, 1},
                            OTHER_COUNTER,
                            .size = 0});
        return true;
    case 'F':
        put_fold(g, random_symbol(g, 1 << FOLD, ANYTHING, c->type), c->depth);
        return true;
    case 'Z':
        put(g, g->result ? "return " : "return");
        if (g->result)
            put_expression(g, *g->result, c->depth);
        return true;
    default:
        return false;
    }
}

static void fill_hole(generator *g, char letter, context *c) {
    static const uint32_t counters[] = {1 << SMALL_COUNTER, 1 << LENGTH_INDEX,
                                        1 << SMALL_COUNTER | 1 << LENGTH_INDEX |
                                            1 << OTHER_COUNTER};
    if (fill_name(g, letter, c) || fill_statements(g, letter, c))
        return;
    switch (letter) {
    case 'K':
        put_literal(g, (type){c->type.scalar, 1});
        break;
    case 'V':
    case 'G':
    case 'H':
        put_operand(g, c->type,
                    letter == 'G'   ? 1 << GATHER
                    : letter == 'H' ? 1 << HELPER
                                    : (1 << GATHER) - 1,
                    c->depth);
        break;
    case 'A':
        put_argument(g, c->type);
        break;
    case 'C':
        put_constructor(g, c->type, c->depth);
        break;
    case 'k': /* counters: a small one, one below the length, any */
    case 'l':
    case 'm':
        put_counter(g, counters[letter - 'k']);
        break;
    case '@': /* the next two characters give the type of the holes that follow */
        break;
    default:
        if (c->source)
            put_converted(g, c->source, c->type, 0);
        else
            put_expression(g, type_of_hole(g, letter, c), c->depth);
    }
}

void expand(generator *g, const char *pattern_text, context *c) {
    const uint32_t symbol_count = g->symbol_count;
    for (const char *at = pattern_text; *at; at++) {
        if (*at != '$') {
            put(g, (char[]){*at, 0});
            continue;
        }
        fill_hole(g, *++at, c);
        if (*at == '@') {
            c->type = (type){(scalar)(at[1] - 'a'), (uint32_t)(at[2] - '0')};
            at += 2;
        }
    }
    g->symbol_count = symbol_count;
}

static uint32_t what_holds(const generator *g, const context *c) {
    static const uint32_t by_role[] = {[SMALL_COUNTER] = COUNTER,
                                       [OTHER_COUNTER] = COUNTER,
                                       [LENGTH_INDEX] = COUNTER | LENGTH_COUNTER,
                                       [GATHER] = GATHERS,
                                       [FOLD] = FOLDS,
                                       [HELPER] = HELPERS};
    uint32_t holds = g->features | WHOLE | MODE | (g->loop_weight ? 0 : OUTSIDE_LOOPS);
    holds |= g->loop_depth ? IN_LOOP : 0;
    holds |= c->type.width == 1 ? SCALAR : 0;
    holds |= g->nesting ? NESTED : 0;
    holds |= g->nesting < 4 && g->loop_weight < 3 && g->fuel ? MAY_NEST : 0;
    for (uint32_t i = 0; i < g->symbol_count; i++)
        holds |= by_role[g->symbols[i].role];
    return holds & ~c->forbidden;
}

void expand_one(generator *g, const pattern *patterns, size_t count, context *c) {
    const uint32_t holds = what_holds(g, c);
    const pattern *choice = NULL;
    uint32_t total = 0;
    for (const pattern *p = patterns; p < patterns + count; p++)
        if (is_among(c->type, p->scalars) && (p->needs & ~holds) == 0 &&
            dice_prefer(&g->dice, &total, p->weight))
            choice = p;
    assert(choice);
    expand(g, choice->text, c);
}
