/* The builds of evaluate.sk, and what each promises. */
#ifndef TESTS_MATH_VARIANTS_H
#define TESTS_MATH_VARIANTS_H

#include "reference.h"

typedef enum mode_id { MODE_DEFAULT, MODE_STRICT, MODE_FAST, MODE_COUNT } mode_id;

extern const char *const mode_names[MODE_COUNT];

typedef struct variant {
    const char *target;
    mode_id mode;
} variant;

/* Fills an array of the batch's format. Exits if the runtime fails. */
void variant_evaluate(variant build, const batch *calls, void *results);

/* Whether the mode promises anything of a call, whose true value is about `value`. */
bool mode_covers(mode_id mode, const call *one, double value);

/* The error that docs/math.md allows, in ulp. */
double mode_bound(mode_id mode, function_id function, format_id format);

#endif
