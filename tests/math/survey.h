/* Measures one function in one format, on several variants at once. */
#ifndef TESTS_MATH_SURVEY_H
#define TESTS_MATH_SURVEY_H

#include "variants.h"

#include <stdint.h>

enum { MAX_TARGETS = 10, MAX_VARIANTS = MAX_TARGETS * MODE_COUNT };

typedef struct finding {
    bool seen;
    call where;
    double result, expected;
} finding;

typedef struct tally {
    double worst; /* in ulp */
    finding at_worst;
    finding wrong_special;
    finding strict_difference; /* from the first strict variant */
} tally;

typedef struct survey {
    function_id function;
    format_id format;
    const variant *variants;
    size_t variant_count;
    tally tallies[MAX_VARIANTS];
} survey;

/* The special arguments and `count` random ones, each against MPFR. */
void survey_sample(survey *s, size_t count);

/* The floats whose bits are multiples of `stride`, for a function of one float. */
void survey_floats(survey *s, uint32_t stride);

/* Prints each broken promise, and tells whether there was none. */
bool survey_passed(const survey *s);

#endif
