/* Whole kernels: their features, struct, table, helpers and parameters. */
#include "generate.h"

#include "generator.h"
#include "surround.h"

#include <inttypes.h>

const char random_prologue[] =
    "/* These hide the sign and payload of a NaN, which may differ between targets. */\n"
    "kernel double number(double x) { return x == x ? x : 1.0; }\n"
    "kernel uint float_bits(float x) { return x == x ? asuint(x) : 1u; }\n"
    "kernel ulong double_bits(double x) { return asulong(number(x)); }\n";

enum { MAX_GATHERS = 3, MAX_HELPERS = 2 };

/* What the functions of one kernel share. */
typedef struct plan {
    symbol gathers[MAX_GATHERS]; /* `detail` is the declaration */
    uint32_t gather_count;
    type bound[MAX_HELPERS]; /* the types of the helpers' out parameters */
    uint32_t bound_count;
    const char *stream; /* the first, which has the domain's shape */
    uint32_t order;
    bool exact;
    bool scatters;
    type combined;
    const char *combination; /* the statement that is the combiner */
} plan;

static uint32_t random_set(generator *g, const uint32_t (*chances)[2], size_t count) {
    uint32_t set = 0;
    for (size_t i = 0; i < count; i++)
        set |= dice_percent(&g->dice, chances[i][1]) ? chances[i][0] : 0;
    return set;
}

static void choose_features(generator *g, bool exact) {
    static const uint32_t features[][2] = {{VECTORS, 35},      {POSITIONS, 75},   {BRANCHES, 60},
                                           {LOOPS, 65},        {DIVERGENCE, 40},  {JUMPS, 50},
                                           {ARRAYS, 30},       {MATH, 25},        {DIVISION, 35},
                                           {SIDE_EFFECTS, 15}, {INDIRECTION, 40}, {FAULTS, 6}};
    static const uint32_t scalars[][2] = {{BOOLS, 25},     {NARROWS, 15},   {1 << UCHAR, 10},
                                          {1 << UINT, 40}, {1 << LONG, 20}, {1 << ULONG, 15},
                                          {FLOATS, 75},    {DOUBLES, 25},   {RECORDS, 15}};
    g->features = random_set(g, features, COUNT_OF(features));
    g->palette = 1 << INT | random_set(g, scalars, COUNT_OF(scalars));
    if (g->style == STYLE_STENCIL || g->style == STYLE_PRODUCT)
        g->features = (g->features | POSITIONS) & ~(uint32_t)(DIVERGENCE | INDIRECTION);
    if (g->style == STYLE_PRODUCT)
        g->features &= ~(uint32_t)(LOOPS | ARRAYS);
    if (g->style == STYLE_COMPONENTS) {
        g->features &= DIVISION | MATH;
        g->palette &= ~(uint32_t)RECORDS;
        g->width = dice_between(&g->dice, 2, 4);
    }
    g->palette &= exact ? ~(uint32_t)REALS : ~0U;
    g->features |= g->palette & REALS ? ROUNDING : 0;
}

/* ---- Declarations ---- */

static void put_record(generator *g) {
    put(g, "typedef struct {\n");
    g->member_count = dice_between(&g->dice, 1, MAX_MEMBERS);
    for (symbol *member = g->members; member < g->members + g->member_count; member++) {
        member->name = fresh_name(g, 'm');
        member->type = random_type(g, ANYTHING & ~RECORDS);
        member->size = g->features & ARRAYS && dice_percent(&g->dice, 25) ? 3 : 0;
        putf(g, "%s %s%s;\n", type_name(g, member->type), member->name, member->size ? "[3]" : "");
    }
    putf(g, "} %s;\n", type_name(g, (type){RECORD, 1}));
}

static void put_table(generator *g) {
    static const uint32_t lengths[] = {1, 3, 5, 8, 16, 17, 33};
    symbol table = {arena_format(g->out->owner, "table_%s", g->name), .role = READABLE};
    table.type = random_type(g, NUMBERS | NARROWS);
    table.size = DICE_PICK(&g->dice, lengths);
    putf(g, "const %s %s[%u] = {", type_name(g, table.type), table.name, table.size);
    for (uint32_t i = 0; i < table.size; i++) {
        put_literal(g, table.type);
        put(g, i + 1 < table.size ? ", " : "};\n");
    }
    declare(g, table);
}

static symbol random_gather(generator *g) {
    static const char *const modes[] = {"clamp", "wrap", "mirror", "zero"};
    const bool roomy = dice_percent(&g->dice, 40);
    symbol gather = {fresh_name(g, roomy ? ROOMY_LETTER : 'g'), .role = GATHER};
    gather.type = random_type(g, ANYTHING);
    gather.size = dice_percent(&g->dice, 65) ? g->rank : dice_between(&g->dice, 1, 2);
    if (g->style == STYLE_PRODUCT && dice_percent(&g->dice, 90))
        gather.size = 2;
    text words = {.owner = g->out->owner};
    text_format(&words, "%s %s%.*s", type_name(g, gather.type), gather.name, 2 * (int)gather.size,
                "[][][][]");
    if (!roomy && gather.size > 1 && dice_percent(&g->dice, 30)) {
        for (uint32_t i = 0; i < gather.size; i++)
            text_format(&words, "%s%s", i ? ", " : " : (", DICE_PICK(&g->dice, modes));
        text_put(&words, ")");
    } else if (!roomy) {
        text_format(&words, " : %s", DICE_PICK(&g->dice, modes));
    }
    gather.detail = text_string(&words);
    return gather;
}

static void put_parameter(generator *g, const char *format, symbol s) {
    put(g, "    ");
    putf(g, format, type_name(g, s.type), s.name);
    put(g, ",\n");
    declare(g, s);
}

static void put_gathers(generator *g, const plan *p) {
    for (const symbol *gather = p->gathers; gather < p->gathers + p->gather_count; gather++) {
        putf(g, "    %s,\n", gather->detail);
        declare(g, *gather);
    }
}

/* ---- Bodies ---- */

/* Declares what the patterns take for granted. */
static void open_body(generator *g, const plan *p, bool is_kernel) {
    put(g, "    int " LENGTH_NAME ")\n{\nint count = 0;\n");
    declare(g, (symbol){LENGTH_NAME, {INT, 1}, READABLE, 0, NULL});
    declare(g, (symbol){"count", {INT, 1}, WRITABLE, 0, NULL});
    if (g->features & POSITIONS && is_kernel)
        putf(g, "int4 p = instance();\nfloat4 place = indexof(%s);\n", p->stream);
    for (uint32_t axis = 0; g->features & POSITIONS && axis < g->rank; axis++)
        declare(g, (symbol){arena_format(g->out->owner, "p.%c", "xyzw"[axis]), .type = {INT, 1}});
    for (uint32_t i = 0; i <= p->bound_count; i++) {
        const type t = i < p->bound_count ? p->bound[i] : (type){RECORD, 1};
        const char *name = fresh_name(g, 'v');
        if (is_among(t, g->palette)) {
            putf(g, "%s %s;\n", type_name(g, t), name);
            declare(g, (symbol){name, t, WRITABLE, 0, NULL});
        }
    }
}

static void put_statements(generator *g, uint32_t fuel) {
    for (uint32_t left = dice_between(&g->dice, fuel > 2, 2); left > 0; left--) {
        const bool array = g->features & ARRAYS && dice_percent(&g->dice, 50);
        const type t = random_type(g, ANYTHING);
        put_declaration(g, t, array ? dice_between(&g->dice, 2, 9) : 0);
    }
    for (g->fuel = fuel; g->fuel > 0;)
        put_statement(g);
}

/* A real that is added to an integer would lose its last digits. */
static symbol in_full(generator *g, symbol s, type result) {
    if (is_among(s.type, REALS) && !is_among(result, REALS) && s.type.width == 1 && !s.size) {
        s.name = arena_format(g->out->owner, "%s_bits(%s)", type_name(g, s.type), s.name);
        s.type.scalar = s.type.scalar == FLOAT ? UINT : ULONG;
    }
    return s;
}

/* Adds each variable from `first` on to a result, so that little of the body is dead. */
static void put_uses(generator *g, uint32_t first, const symbol *results, uint32_t result_count) {
    for (const symbol *s = g->symbols + first; s < g->symbols + g->symbol_count; s++) {
        if (s->role != WRITABLE || s->type.scalar == RECORD)
            continue;
        const symbol *result = &results[dice_below(&g->dice, result_count)];
        result = is_among(result->type, BOOLS | RECORDS) ? results : result;
        const symbol source = in_full(g, *s, result->type);
        context c = {result->type, .subject = result->name, .source = &source};
        expand(g, result->role == FOLD ? result->detail : "$L += $e;\n", &c);
    }
}

static void put_helper(generator *g, plan *p) {
    arena *owner = g->out->owner;
    const uint32_t symbol_count = g->symbol_count;
    symbol helper = {arena_format(owner, "%s_%s", fresh_name(g, 'h'), g->name), .role = HELPER};
    helper.type = random_type(g, ANYTHING);
    putf(g, "kernel %s %s(\n", type_name(g, helper.type), helper.name);
    text call = {.owner = owner};
    text_put(&call, "(");
    const uint32_t count = dice_between(&g->dice, 1, MAX_PARAMETERS);
    const bool binds = dice_percent(&g->dice, 60);
    for (uint32_t i = 0; i < count + binds; i++) {
        symbol s = {fresh_name(g, 'a'), .role = i < count ? READABLE : WRITABLE};
        s.type = random_type(g, ANYTHING);
        const bool keeps = dice_percent(&g->dice, 50);
        put_parameter(g, i < count ? "%s %s" : keeps ? "inout %s %s<>" : "out %s %s<>", s);
        text_format(&call, "$@%c%u$%c, ", 'a' + s.type.scalar, s.type.width, i < count ? 'e' : 'A');
        if (i == count)
            p->bound[p->bound_count++] = s.type;
    }
    put_gathers(g, p);
    for (uint32_t i = 0; i < p->gather_count; i++)
        text_format(&call, "%s, ", p->gathers[i].name);
    if (g->features & POSITIONS)
        put(g, "    int4 p,\n    float4 place,\n");
    text_put(&call, g->features & POSITIONS ? "p, place, " LENGTH_NAME ")" : LENGTH_NAME ")");
    helper.detail = text_string(&call);

    open_body(g, p, false);
    g->result = &helper.type;
    g->loop_weight = 2; /* since calls may stand in loops */
    put_statements(g, dice_between(&g->dice, 0, 3));
    g->loop_weight = 0;
    expand(g, "$Z;\n}\n", &(context){.depth = 2});
    g->result = NULL;
    g->symbol_count = symbol_count;
    declare(g, helper);
}

static symbol random_fold(generator *g) {
    static const char *const updates[] = {
        "$L += $e;\n", "$L = $L + $e;\n", "$L = min($L, $e);\n", "$L = max($L, $e);\n",
        "$L *= $e;\n", "$L ^= $e;\n",     "$L |= $e;\n",         "$L &= $e;\n"};
    symbol fold = {fresh_name(g, 'r'), .role = FOLD};
    fold.type = random_type(g, NUMBERS | NARROWS);
    const bool narrow = is_among(fold.type, NARROWS);
    const uint32_t choice =
        dice_below(&g->dice, is_among(fold.type, REALS) ? 5 : COUNT_OF(updates));
    fold.detail = updates[narrow && choice < 4 ? 0 : choice];
    return fold;
}

/* Its result need not be associative, since every target has the same tree. */
static void put_combiner(generator *g, plan *p) {
    const uint32_t symbol_count = g->symbol_count;
    const uint32_t features = g->features;
    g->features &= ~(uint32_t)(POSITIONS | JUMPS);
    const style form = g->style;
    g->style = STYLE_FREE;
    g->symbol_count = 0; /* the helpers may take positions */
    symbol *const outer = arena_copy(g->out->owner, g->symbols, symbol_count, sizeof *outer);
    p->combined = random_type(g, NUMBERS | NARROWS);
    putf(g, "kernel %s join_%s(\n", type_name(g, p->combined), g->name);
    put_parameter(g, "%s %s", (symbol){"earlier", p->combined, WRITABLE, 0, NULL});
    put_parameter(g, "%s %s", (symbol){"later", p->combined, READABLE, 0, NULL});
    put_gathers(g, p);
    open_body(g, p, false);
    g->loop_weight = 2;
    put_statements(g, dice_between(&g->dice, 0, 2));
    g->loop_weight = 0;
    put(g, "return earlier / 2 - later;\n}\n");
    text call = {.owner = g->out->owner};
    text_format(&call, "combined = join_%s(combined, seed, ", g->name);
    for (uint32_t i = 0; i < p->gather_count; i++)
        text_format(&call, "%s, ", p->gathers[i].name);
    text_put(&call, LENGTH_NAME ");\n");
    p->combination = text_string(&call);
    g->features = features;
    g->style = form;
    for (g->symbol_count = 0; g->symbol_count < symbol_count;)
        declare(g, outer[g->symbol_count]);
}

static const char *result_form(generator *g, const plan *p) {
    return p->order & ORDER_SCANS || dice_percent(&g->dice, p->order ? 50 : 20) ? "reduce %s %s<>"
                                                                                : "reduce %s %s";
}

/* A stream that is pushed to serves as a fold, whose update is a push. Gives how many results it
 * adds. */
static uint32_t put_ordered_parameters(generator *g, const plan *p, symbol *results) {
    if (p->order & ORDER_COMBINES) {
        put_parameter(g, "%s %s<>", (symbol){"seed", p->combined, READABLE, 0, NULL});
        put(g, "    ");
        putf(g, result_form(g, p), type_name(g, p->combined), "combined");
        put(g, ",\n");
    }
    if (!(p->order & ORDER_PUSHES))
        return 0;
    *results = (symbol){"pushed", random_type(g, NUMBERS | NARROWS), FOLD, 0,
                        "$L += $e;\nif ((int)pushed.x + count & 3) push(pushed);\n"};
    put_parameter(g, "vout %s %s<>", *results);
    return 1;
}

/* Gives the number of results. */
static uint32_t put_interface(generator *g, plan *p, symbol *results) {
    static const char *const outputs[] = {"out %s %s<>", "out %s %s<>", "inout %s %s<>"};
    const uint32_t fold_count =
        dice_percent(&g->dice, 20) || p->order & ORDER_SCANS ? dice_between(&g->dice, 1, 2) : 0;
    const uint32_t count = fold_count + dice_between(&g->dice, !fold_count, 2 - !!fold_count);
    putf(g, "%s void %s(\n",
         p->order & ORDER_SCANS ? "scan"
         : fold_count           ? "reduce"
                                : "kernel",
         g->name);
    for (uint32_t left = dice_between(&g->dice, !p->gather_count || fold_count, 3); left > 0;
         left--) {
        const bool is_value = (p->stream || !fold_count) && dice_percent(&g->dice, 25);
        symbol s = {fresh_name(g, 'a'), .role = READABLE};
        s.type = random_type(g, ANYTHING);
        put_parameter(g, is_value ? "%s %s" : "%s %s<>", s);
        p->stream = p->stream || is_value ? p->stream : s.name;
    }
    put_gathers(g, p);
    for (uint32_t i = 0; i < fold_count; i++) {
        results[i] = random_fold(g);
        put_parameter(g, result_form(g, p), results[i]);
    }
    for (uint32_t i = fold_count; i < count; i++) {
        results[i] = (symbol){fresh_name(g, 'o'), .role = WRITABLE};
        results[i].type = random_type(g, i ? ANYTHING : NUMBERS | NARROWS);
        put_parameter(g, DICE_PICK(&g->dice, outputs), results[i]);
        p->stream = results[i].name;
    }
    const uint32_t ordered = count + put_ordered_parameters(g, p, results + count);
    return ordered + (p->scatters ? put_scatter(g, p->exact, results + ordered) : 0);
}

static void put_entry(generator *g, plan *p) {
    /* Small kernels take the schedules that are meant for real ones. */
    static const uint32_t sizes[] = {0, 1, 1, 2, 2, 3, 4, 6, 8, 12};
    symbol results[4 + MAX_WRITES] = {{0}};
    const uint32_t count = put_interface(g, p, results);
    const uint32_t first_local = g->symbol_count;
    open_body(g, p, true);
    put(g, p->combination ? p->combination : "");
    put_statements(g,
                   g->style == STYLE_FREE ? DICE_PICK(&g->dice, sizes) : dice_below(&g->dice, 3));
    if (g->style == STYLE_PRODUCT)
        put_product(g);
    for (uint32_t i = 0; i < count; i++) {
        const char *update =
            is_among(results[i].type, BOOLS | RECORDS) ? "if ($c) $L = $e;\n" : "$L += $e;\n";
        expand(g, results[i].role == FOLD ? results[i].detail : update,
               &(context){results[i].type, 2, .subject = results[i].name});
    }
    put_uses(g, first_local, results, count);
    put(g, "}\n");
}

static uint32_t random_gather_count(generator *g) {
    if (g->style == STYLE_COMPONENTS || (g->style == STYLE_FREE && dice_percent(&g->dice, 30)))
        return 0;
    return dice_between(&g->dice, 1, MAX_GATHERS);
}

void random_kernel(text *out, uint64_t seed, bool exact) {
    generator g = {.out = out, .name = arena_format(out->owner, "k%" PRIu64, seed)};
    g.dice = dice_named((dice){1}, g.name);
    g.rank = domain_rank(g.name);
    g.style = kernel_style(g.name);
    choose_features(&g, exact);
    put(&g, "\n");
    if (g.palette & RECORDS)
        put_record(&g);
    if (dice_percent(&g.dice, 20))
        put_table(&g);
    plan p = {.gather_count = random_gather_count(&g), .order = kernel_order(g.name)};
    dice aside = dice_named((dice){UINT64_MAX - 2}, g.name);
    p.scatters = dice_percent(&aside, 20);
    p.exact = exact;
    for (uint32_t i = 0; i < p.gather_count; i++)
        p.gathers[i] = random_gather(&g);
    for (uint32_t i = 0; i < MAX_HELPERS && dice_percent(&g.dice, g.style == STYLE_FREE ? 30 : 10);
         i++)
        put_helper(&g, &p);
    if (p.order & ORDER_COMBINES)
        put_combiner(&g, &p);
    put_entry(&g, &p);
    if (dice_percent(&aside, 10))
        surround(out, g.name);
}
