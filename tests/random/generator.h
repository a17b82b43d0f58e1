/* What the parts of the generator share.
 *
 * Most of what it can write stands in tables of patterns, in which `$` and a letter mark a hole.
 * fill_hole, in patterns.c, lists the letters. */
#ifndef STREAMCC_TESTS_RANDOM_GENERATOR_H
#define STREAMCC_TESTS_RANDOM_GENERATOR_H

#include "base/text.h"
#include "conventions.h"

/* ---- Types ---- */

typedef enum scalar {
    BOOL,
    CHAR,
    UCHAR,
    SHORT,
    USHORT,
    INT,
    UINT,
    LONG,
    ULONG,
    FLOAT,
    DOUBLE,
    RECORD /* the kernel's one struct */
} scalar;

typedef struct type {
    scalar scalar;
    uint32_t width;
} type;

/* Sets of scalars. */
enum {
    BOOLS = 1 << BOOL,
    NARROWS = 1 << CHAR | 1 << UCHAR | 1 << SHORT | 1 << USHORT,
    WORDS = 1 << INT | 1 << UINT,
    INTEGERS = WORDS | 1 << LONG | 1 << ULONG,
    FLOATS = 1 << FLOAT,
    DOUBLES = 1 << DOUBLE,
    REALS = FLOATS | DOUBLES,
    NUMBERS = INTEGERS | REALS,
    RECORDS = 1 << RECORD,
    ANYTHING = BOOLS | NARROWS | NUMBERS | RECORDS
};

static inline bool is_among(type t, uint32_t scalars) {
    return scalars >> t.scalar & 1;
}

/* ---- What a pattern may need ---- */

enum {
    /* Each kernel draws some of these, so that no feature always hides behind another. */
    VECTORS = 1 << 0,
    POSITIONS = 1 << 1,
    BRANCHES = 1 << 2,
    LOOPS = 1 << 3,
    DIVERGENCE = 1 << 4,
    JUMPS = 1 << 5,
    ARRAYS = 1 << 6,
    MATH = 1 << 7,
    DIVISION = 1 << 8,
    SIDE_EFFECTS = 1 << 9,
    INDIRECTION = 1 << 10, /* subscripts that depend on data */
    FAULTS = 1 << 11,      /* checks that may fail */
    ROUNDING = 1 << 12,    /* reals of any value */
    /* These depend on the place. */
    SCALAR = 1 << 16,
    IN_LOOP = 1 << 17,
    OUTSIDE_LOOPS = 1 << 18,
    NESTED = 1 << 19,
    MAY_NEST = 1 << 20,
    GATHERS = 1 << 21,
    HELPERS = 1 << 22,
    FOLDS = 1 << 23,
    COUNTER = 1 << 24,
    LENGTH_COUNTER = 1 << 25,
    WHOLE = 1 << 26, /* the subject has no write mask */
    MODE = 1 << 27   /* the array has a boundary mode */
};

typedef struct pattern {
    uint32_t weight;
    uint32_t scalars; /* for which it is well typed */
    uint32_t needs;
    const char *text;
} pattern;

/* ---- Names in scope ---- */

typedef enum role {
    READABLE,
    WRITABLE,
    SMALL_COUNTER, /* an int from 0 to MARGIN */
    LENGTH_INDEX,  /* an int from 0 to the length */
    OTHER_COUNTER, /* any int */
    GATHER,        /* `size` is its rank */
    FOLD,          /* `detail` is its update, a pattern */
    HELPER         /* `detail` is its arguments, a pattern */
} role;

typedef struct symbol {
    const char *name;
    type type;
    role role;
    uint32_t size; /* the length of an array, or 0 */
    const char *detail;
} symbol;

enum { MAX_SYMBOLS = 256, MAX_MEMBERS = 4, MAX_PARAMETERS = 3, MAX_WRITES = 2 };

typedef struct generator {
    text *out;
    dice dice;
    uint32_t features;
    uint32_t palette; /* the scalars that the kernel uses */
    style style;
    uint32_t width; /* of every type, in STYLE_COMPONENTS; else 0 */
    uint32_t rank;
    const char *name;
    symbol members[MAX_MEMBERS];
    uint32_t member_count;
    symbol symbols[MAX_SYMBOLS];
    uint32_t symbol_count;
    uint32_t name_count;
    const type *result; /* of the function being written, or null */
    uint32_t fuel;      /* statements still to write */
    uint32_t nesting;
    uint32_t loop_depth;
    uint32_t loop_weight; /* like the depth, but a long loop counts double; limits the work */
    uint32_t indent;
} generator;

/* What the holes of one pattern refer to. */
typedef struct context {
    type type;
    uint32_t depth;       /* how deep its expressions may still go */
    const char *subject;  /* the variable that is assigned, or the extent that is subscripted */
    uint32_t axis;        /* of a subscript */
    const symbol *source; /* if not null, what $e reads */
    uint32_t forbidden;   /* needs that count as not met */
    const char *fresh;    /* a new name, made on first use */
    type other;           /* some type of number, drawn on first use */
} context;

/* scope.c */
const char *type_name(generator *g, type t);
scalar random_scalar(generator *g, uint32_t scalars);
type random_type(generator *g, uint32_t scalars);
const char *fresh_name(generator *g, char letter);
void declare(generator *g, symbol s);
/* One whose role is in the set `roles`, and rather one of type `liked`; or null. */
const symbol *random_symbol(generator *g, uint32_t roles, uint32_t scalars, type liked);

/* patterns.c */
void put(generator *g, const char *string);
void putf(generator *g, const char *format, ...) __attribute__((format(printf, 2, 3)));
void expand(generator *g, const char *pattern_text, context *c);
void expand_one(generator *g, const pattern *patterns, size_t count, context *c);
#define EXPAND_ONE(g, patterns, c) expand_one(g, patterns, COUNT_OF(patterns), c)

/* operands.c */
void put_literal(generator *g, type t);
void put_operand(generator *g, type t, uint32_t roles, uint32_t depth);
void put_converted(generator *g, const symbol *s, type t, uint32_t depth);
void put_access(generator *g, const symbol *s, uint32_t depth);
void put_counter(generator *g, uint32_t roles);
void put_argument(generator *g, type t);

/* expressions.c */
void put_expression(generator *g, type t, uint32_t depth);
void put_constructor(generator *g, type t, uint32_t depth);
void put_swizzle(generator *g, uint32_t from, uint32_t to);

/* scatters.c: writes a parameter, and gives how many results it adds. */
uint32_t put_scatter(generator *g, bool exact, symbol *results);

/* statements.c */
void put_declaration(generator *g, type t, uint32_t length);
void put_statement(generator *g);
void put_product(generator *g);
void put_block(generator *g);
void put_loop_body(generator *g, const char *counter, role range);
void put_fold(generator *g, const symbol *fold, uint32_t depth);

#endif
