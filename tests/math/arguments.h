/* Arguments that are likely to show a fault. They are the same in every run. */
#ifndef TESTS_MATH_ARGUMENTS_H
#define TESTS_MATH_ARGUMENTS_H

#include "functions.h"

#include <stdint.h>

/* Zeros, infinities, NaN, the ends of the range and known hard cases, in all combinations. */
batch arguments_special(function_id function, format_id format);

/* Each seed gives other ones. */
batch arguments_random(function_id function, format_id format, size_t count, uint32_t seed);

#endif
