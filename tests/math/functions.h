/* The functions under test, the two formats, and arrays of arguments in either. */
#ifndef TESTS_MATH_FUNCTIONS_H
#define TESTS_MATH_FUNCTIONS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum function_id {
#define UNARY(name, accuracy, low, high) FUNCTION_##name,
#define MULTIPLE(name, accuracy, low, high, arguments) FUNCTION_##name,
#include "functions.def"
    FUNCTION_COUNT
} function_id;

typedef struct function_info {
    const char *name;
    bool unary;
    bool exact; /* correctly rounded, as opposed to within 4 ulp */
    double low, high;
} function_info;

extern const function_info functions[FUNCTION_COUNT];

typedef enum format_id { FORMAT_FLOAT, FORMAT_DOUBLE, FORMAT_COUNT } format_id;

typedef struct format_info {
    const char *name;
    size_t size;
    int precision;    /* bits of the significand */
    int max_exponent; /* of the highest power of two; that of the lowest normal one is 1 less it */
} format_info;

extern const format_info formats[FORMAT_COUNT];

/* One call. A function ignores the arguments that it does not take. */
typedef struct call {
    function_id function;
    format_id format;
    double x, y, z;
} call;

/* Many calls of one function, with the arguments in arrays of the format. */
typedef struct batch {
    function_id function;
    format_id format;
    size_t count;
    void *x, *y, *z;
} batch;

/* Zeroed memory. Exits if there is none. */
void *array_new(size_t count, size_t size);
double array_get(format_id format, const void *array, size_t index);
void array_set(format_id format, void *array, size_t index, double value);

batch batch_new(function_id function, format_id format, size_t count);
void batch_free(batch *calls);
call batch_get(const batch *calls, size_t index);
void batch_set(batch *calls, size_t index, const call *one);

#endif
