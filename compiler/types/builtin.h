/* The built-in functions, in one table. */
#ifndef STREAMCC_TYPES_BUILTIN_H
#define STREAMCC_TYPES_BUILTIN_H

#include "types/type.h"

/* What the arguments are converted to. All get one width, scalars being broadcast. */
typedef enum builtin_takes {
    TAKES_NOTHING,
    TAKES_REALS,    /* a common real type */
    TAKES_NUMBERS,  /* a common promoted type */
    TAKES_INTEGERS, /* likewise */
    TAKES_TRIPLES,  /* a common promoted type, with three components */
    TAKES_BOOLS,
    TAKES_ULONGS,
    TAKES_REAL_AND_INT,
    TAKES_BITS,   /* anything of the size of the result */
    TAKES_SPECIAL /* call.c knows */
} builtin_takes;

/* Unless a row gives a scalar_kind for the result, that is the arguments'. */
enum { GIVES_SAME = SCALAR_COUNT };

typedef enum builtin_recipe {
    /* These work component by component. */
    RECIPE_OPERATION, /* the row's `op` */
    RECIPE_LIBRARY,   /* the library's NAME_f32 or NAME_f64 */
    RECIPE_CLAMP,
    RECIPE_SATURATE,
    RECIPE_SIGN,
    RECIPE_FRAC,
    RECIPE_LERP,
    RECIPE_STEP,
    /* These give a scalar. */
    RECIPE_DOT,
    RECIPE_LENGTH,
    RECIPE_DISTANCE,
    RECIPE_COMBINE, /* the components, by the row's `op` */
    RECIPE_FEATURE, /* the row's `op` is an ir_feature */
    /* The rest. */
    RECIPE_CROSS,
    RECIPE_NORMALIZE,
    RECIPE_INSTANCE,
    RECIPE_INDEXOF,
    RECIPE_EXTENT,
    RECIPE_ASSERT,
    RECIPE_PUSH,
    RECIPE_PRINTF
} builtin_recipe;

typedef struct builtin {
    const char *name; /* only the library sees those that start with "__" */
    uint8_t arity;
    uint8_t takes;  /* a builtin_takes */
    uint8_t gives;  /* a scalar_kind, or GIVES_SAME */
    uint8_t recipe; /* a builtin_recipe */
    uint8_t op;
} builtin;

/* A row without a name ends it. */
extern const builtin builtins[];

const builtin *builtin_named(const char *name);

static inline bool builtin_is_per_component(const builtin *row) {
    return row->recipe < RECIPE_DOT;
}

static inline bool builtin_gives_scalar(const builtin *row) {
    return row->recipe >= RECIPE_DOT && row->recipe <= RECIPE_FEATURE;
}

#endif
