/* The tables of functions and formats, and arrays of arguments. */
#include "functions.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

#define CLOSE false
#define EXACT true

const function_info functions[FUNCTION_COUNT] = {
#define UNARY(name, accuracy, low, high) {#name, true, accuracy, low, high},
#define MULTIPLE(name, accuracy, low, high, arguments) {#name, false, accuracy, low, high},
#include "functions.def"
};

const format_info formats[FORMAT_COUNT] = {
    {"float", sizeof(float), FLT_MANT_DIG, FLT_MAX_EXP - 1},
    {"double", sizeof(double), DBL_MANT_DIG, DBL_MAX_EXP - 1},
};

void *array_new(size_t count, size_t size) {
    void *array = calloc(count, size);
    if (!array) {
        fputs("out of memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    return array;
}

double array_get(format_id format, const void *array, size_t index) {
    return format == FORMAT_FLOAT ? ((const float *)array)[index] : ((const double *)array)[index];
}

void array_set(format_id format, void *array, size_t index, double value) {
    if (format == FORMAT_FLOAT)
        ((float *)array)[index] = (float)value;
    else
        ((double *)array)[index] = value;
}

batch batch_new(function_id function, format_id format, size_t count) {
    const size_t size = formats[format].size;
    return (batch){.function = function,
                   .format = format,
                   .count = count,
                   .x = array_new(count, size),
                   .y = array_new(count, size),
                   .z = array_new(count, size)};
}

void batch_free(batch *calls) {
    free(calls->x);
    free(calls->y);
    free(calls->z);
}

call batch_get(const batch *calls, size_t index) {
    return (call){calls->function, calls->format, array_get(calls->format, calls->x, index),
                  array_get(calls->format, calls->y, index),
                  array_get(calls->format, calls->z, index)};
}

void batch_set(batch *calls, size_t index, const call *one) {
    array_set(calls->format, calls->x, index, one->x);
    array_set(calls->format, calls->y, index, one->y);
    array_set(calls->format, calls->z, index, one->z);
}
