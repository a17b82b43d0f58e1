/* Arguments that are likely to show a fault. */
#define _XOPEN_SOURCE 700
#include "arguments.h"

#include <math.h>
#include <stdlib.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* ---- Special arguments ---- */

/* Places where a formula changes, a result leaves the range, or a reduction cancels most. */
static const double landmarks[] = {
    0.5, 1, 2, 3, 1e30, 1.5, 2.5, 4, 6, 10, 27, 1e-30, M_SQRT1_2, M_SQRT2, M_LN2 / 2, M_PI_4,
    M_PI_2, M_PI, 0x1p13, 0x1p16, 0x1p23, 0x1p24, 0x1p31, 0x1p52, 0x1p53, 0x1p63,
    /* exp, exp2, cosh and erfc of floats */
    87.336544, 88.722839, 89.415985, 103.27893, 103.97208, 126, 128, 149, 150, 9.1945, 10.0542,
    /* and of doubles */
    708.3964185322641, 709.782712893384, 710.4758600739439, 744.4400719213812, 745.1332191019411,
    1022, 1024, 1074, 1075, 26.5432, 27.2260,
    /* The float and the double that are nearest to a multiple of pi / 2. */
    0x1.f37c8ap95, 0x1.6ac5b262ca1ffp849};

enum { EXTREMES = 6, FEW_LANDMARKS = 5 };

static double extreme(format_id format, size_t index) {
    const int precision = formats[format].precision;
    const int top = formats[format].max_exponent;
    const double extremes[EXTREMES] = {0,
                                       INFINITY,
                                       NAN,
                                       ldexp(2 - ldexp(1, 1 - precision), top),
                                       ldexp(1, 1 - top),
                                       ldexp(1, 2 - top - precision)};
    return extremes[index];
}

static double neighbour(format_id format, double value, double towards) {
    return format == FORMAT_FLOAT ? nextafterf((float)value, (float)towards)
                                  : nextafter(value, towards);
}

/* Runs through both signs, then `spread` neighbours, then the extremes and the landmarks. */
static double special(format_id format, size_t index, size_t spread) {
    const size_t which = index / 2 / spread;
    const size_t side = index / 2 % spread;
    double value = which < EXTREMES ? extreme(format, which) : landmarks[which - EXTREMES];
    if (side)
        value = neighbour(format, value, side == 1 ? 0 : INFINITY);
    return index % 2 ? -value : value;
}

batch arguments_special(function_id function, format_id format) {
    const bool unary = functions[function].unary;
    const bool ternary = function == FUNCTION_fma;
    const size_t spread = ternary ? 1 : 3;
    const size_t xs = 2 * spread * (EXTREMES + (unary ? COUNT (landmarks) : FEW_LANDMARKS));
    const size_t ys = unary ? 1 : xs;
    batch calls = batch_new(function, format, xs * ys * (ternary ? xs : 1));
    for (size_t i = 0; i < calls.count; i++) {
        const call one = {function, format, special(format, i % xs, spread),
                          special(format, i / xs % ys, spread),
                          special(format, i / xs / ys, spread)};
        batch_set(&calls, i, &one);
    }
    return calls;
}

/* ---- Random arguments ---- */

typedef struct source {
    unsigned short state[3];
    function_id function;
    format_id format;
} source;

/* One draw has only 48 bits. */
static double between(source *from, double low, double high) {
    const double coarse = erand48(from->state);
    return low + (high - low) * (coarse + erand48(from->state) * 0x1p-48);
}

static int integer(source *from, int low, int high) {
    return low + (int)(nrand48(from->state) / 16 % (high - low + 1));
}

static double either_sign(source *from, double value) {
    return integer(from, 0, 1) ? value : -value;
}

static double rounded(const source *from, double value) {
    return from->format == FORMAT_FLOAT ? (float)value : value;
}

static double with_exponent(source *from, int low, int high) {
    const double significand = either_sign(from, between(from, 1, 2));
    return ldexp(significand, integer(from, low, high));
}

static double near(source *from, double value) {
    return value * (1 + with_exponent(from, -formats[from->format].precision - 1, -3));
}

/* Numbers with few bits set make ties and exact results. */
static double sparse(source *from) {
    const int precision = formats[from->format].precision;
    const double whole = integer(from, -40, 40);
    const double value = whole + either_sign(from, ldexp(1, -integer(from, 0, precision)));
    return ldexp(value, integer(from, -2, 2));
}

static double any_argument(source *from) {
    const function_info *function = &functions[from->function];
    const int precision = formats[from->format].precision;
    const int top = formats[from->format].max_exponent;
    switch (integer(from, 0, 9)) {
    case 0:
        return with_exponent(from, 1 - top - precision, top);
    case 1:
        return with_exponent(from, -precision, precision);
    case 2:
        return with_exponent(from, -6, 9);
    case 3:
        return either_sign(from, near(from, landmarks[integer(from, 0, COUNT (landmarks) - 1)]));
    case 4:
        return (double)(M_PI_2 * (long double)round(with_exponent(from, 0, precision / 2)));
    case 5:
        return integer(from, 0, 3) ? sparse(from) : with_exponent(from, 1 - top - precision, -top);
    default:
        return between(from, function->low, function->high);
    }
}

/* An exponent that keeps the power in range, and is whole if it has to be. */
static double exponent_for(source *from, double x) {
    const format_info *format = &formats[from->format];
    const double reach = format->max_exponent;
    const double y = between(from, -reach - format->precision, reach + 2) / log2(fabs(x));
    return x < 0 ? round(y) : y;
}

/* An addend that cancels the product, or that is about as small as its rounding error. */
static double addend_for(source *from, double product) {
    const int precision = formats[from->format].precision;
    if (integer(from, 0, 1))
        return -near(from, product);
    const int exponent = isnormal(product) ? ilogb(product) : -formats[from->format].max_exponent;
    const double addend = sparse(from);
    return ldexp(addend, exponent + integer(from, -2 * precision - 8, precision + 2));
}

/* Independent arguments seldom meet in the ways that are hard. */
static void relate(source *from, call *one) {
    const int top = formats[from->format].max_exponent;
    if (one->function == FUNCTION_pow) {
        one->y = exponent_for(from, one->x);
    } else if (one->function == FUNCTION_ldexp) {
        one->y = integer(from, -2 * top - 60, 2 * top + 60);
    } else if (one->function == FUNCTION_fma) {
        if (integer(from, 0, 3) == 0)
            one->y = rounded(from, ldexp(one->y, (int)either_sign(from, top - 2)));
        one->z = addend_for(from, one->x * one->y);
    } else {
        one->y = one->x * with_exponent(from, -4, 2);
    }
}

batch arguments_random(function_id function, format_id format, size_t count, uint32_t seed) {
    source from = {{1, (unsigned short)seed, (unsigned short)(seed >> 16)}, function, format};
    batch calls = batch_new(function, format, count);
    for (size_t i = 0; i < count; i++) {
        call one = {function, format, rounded(&from, any_argument(&from)), 0, 0};
        if (!functions[function].unary) {
            one.y = rounded(&from, any_argument(&from));
            one.z = any_argument(&from);
            if (i % 4 != 0)
                relate(&from, &one);
        }
        batch_set(&calls, i, &one);
    }
    return calls;
}
