/* The true value of a call, from MPFR, and the distance of a result from it. */
#ifndef TESTS_MATH_REFERENCE_H
#define TESTS_MATH_REFERENCE_H

#include "functions.h"

typedef struct reference {
    double nearest; /* the true value, rounded to the format */
    double ulps;    /* the true magnitude is ulps + ulps_tail units in its last place */
    double ulps_tail;
    int ulp_exponent; /* such a unit is 2 to this power */
    bool special;     /* C, or the function's being exact, allows no result but `nearest` */
} reference;

reference reference_of(const call *one);

/* In units in the last place. Infinite for a wrong sign, even of zero, and for a missed NaN. */
double reference_error(const reference *truth, format_id format, double result);

/* Whether two results have the same bits, or are both NaN. */
bool reference_same(double a, double b);

#endif
