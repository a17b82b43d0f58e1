/* The true value of a call, from MPFR, whose special cases are those of C's Annex F. */
#include "reference.h"

#include <limits.h>
#include <math.h>
#include <mpfr.h>

enum { PRECISION = 100 };

/* A float that becomes an int in a kernel truncates and saturates, and NaN gives 0. */
static long as_int(double value) {
    return isnan(value) ? 0 : (long)fmax(INT_MIN, fmin(value, INT_MAX));
}

/* MPFR takes 1 / sqrt(-0) to be positive, and IEEE 754 does not. */
static int reciprocal_root(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t rounding) {
    return mpfr_zero_p(x) ? mpfr_ui_div(r, 1, x, rounding) : mpfr_rec_sqrt(r, x, rounding);
}

static int (*const unary_functions[FUNCTION_COUNT])(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t) = {
    [FUNCTION_exp] = mpfr_exp,          [FUNCTION_exp2] = mpfr_exp2,
    [FUNCTION_expm1] = mpfr_expm1,      [FUNCTION_log] = mpfr_log,
    [FUNCTION_log2] = mpfr_log2,        [FUNCTION_log10] = mpfr_log10,
    [FUNCTION_log1p] = mpfr_log1p,      [FUNCTION_sqrt] = mpfr_sqrt,
    [FUNCTION_rsqrt] = reciprocal_root, [FUNCTION_cbrt] = mpfr_cbrt,
    [FUNCTION_sin] = mpfr_sin,          [FUNCTION_cos] = mpfr_cos,
    [FUNCTION_tan] = mpfr_tan,          [FUNCTION_asin] = mpfr_asin,
    [FUNCTION_acos] = mpfr_acos,        [FUNCTION_atan] = mpfr_atan,
    [FUNCTION_sinh] = mpfr_sinh,        [FUNCTION_cosh] = mpfr_cosh,
    [FUNCTION_tanh] = mpfr_tanh,        [FUNCTION_erf] = mpfr_erf,
    [FUNCTION_erfc] = mpfr_erfc,        [FUNCTION_floor] = mpfr_rint_floor,
    [FUNCTION_ceil] = mpfr_rint_ceil,   [FUNCTION_trunc] = mpfr_rint_trunc,
    [FUNCTION_round] = mpfr_rint_round,
};

/* Rounds towards zero, and gives 0 if nothing was lost. */
static int apply(const call *one, mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr y, mpfr_srcptr z) {
    switch (one->function) {
    case FUNCTION_isnan:
        return mpfr_set_si(r, isnan(one->x) != 0, MPFR_RNDZ);
    case FUNCTION_isinf:
        return mpfr_set_si(r, isinf(one->x) != 0, MPFR_RNDZ);
    case FUNCTION_isfinite:
        return mpfr_set_si(r, isfinite(one->x) != 0, MPFR_RNDZ);
    case FUNCTION_pow:
        return mpfr_pow(r, x, y, MPFR_RNDZ);
    case FUNCTION_hypot:
        return mpfr_hypot(r, x, y, MPFR_RNDZ);
    case FUNCTION_atan2:
        return mpfr_atan2(r, x, y, MPFR_RNDZ);
    case FUNCTION_fmod:
        return mpfr_fmod(r, x, y, MPFR_RNDZ);
    case FUNCTION_copysign:
        return mpfr_setsign(r, x, signbit(one->y) != 0, MPFR_RNDZ);
    case FUNCTION_ldexp:
        return mpfr_mul_2si(r, x, as_int(one->y), MPFR_RNDZ);
    case FUNCTION_fma:
        return mpfr_fma(r, x, y, z, MPFR_RNDZ);
    default:
        return unary_functions[one->function](r, x, MPFR_RNDZ);
    }
}

/* An inexact value gets a further bit that is set, so that rounding it again does no harm. */
static void true_value(const call *one, mpfr_ptr value) {
    MPFR_DECL_INIT(x, 53);
    MPFR_DECL_INIT(y, 53);
    MPFR_DECL_INIT(z, 53);
    MPFR_DECL_INIT(truncated, PRECISION - 1);
    mpfr_set_d(x, one->x, MPFR_RNDN);
    mpfr_set_d(y, one->y, MPFR_RNDN);
    mpfr_set_d(z, one->z, MPFR_RNDN);
    const int lost = apply(one, truncated, x, y, z);
    mpfr_set(value, truncated, MPFR_RNDN);
    if (lost < 0)
        mpfr_nextabove(value);
    if (lost > 0)
        mpfr_nextbelow(value);
}

static bool is_special(double value) {
    return value == 0 || !isfinite(value);
}

static bool has_special_argument(const call *one) {
    if (one->function == FUNCTION_pow && fabs(one->x) == 1)
        return true;
    return is_special(one->x) || (!functions[one->function].unary && is_special(one->y));
}

reference reference_of(const call *one) {
    const format_info *format = &formats[one->format];
    MPFR_DECL_INIT(value, PRECISION);
    true_value(one, value);
    reference truth = {.special = true};
    truth.nearest =
        one->format == FORMAT_FLOAT ? mpfr_get_flt(value, MPFR_RNDN) : mpfr_get_d(value, MPFR_RNDN);
    if (!mpfr_regular_p(value))
        return truth;
    const long exponent = mpfr_get_exp(value) - 1;
    const int lowest = 1 - format->max_exponent;
    if (exponent > format->max_exponent + 1 || exponent < lowest - format->precision - 2)
        return truth;
    truth.special = functions[one->function].exact || has_special_argument(one);
    truth.ulp_exponent = (exponent < lowest ? lowest : (int)exponent) - format->precision + 1;
    mpfr_abs(value, value, MPFR_RNDN);
    mpfr_mul_2si(value, value, -truth.ulp_exponent, MPFR_RNDN);
    truth.ulps = mpfr_get_d(value, MPFR_RNDN);
    mpfr_sub_d(value, value, truth.ulps, MPFR_RNDN);
    truth.ulps_tail = mpfr_get_d(value, MPFR_RNDN);
    return truth;
}

bool reference_same(double a, double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

double reference_error(const reference *truth, format_id format, double result) {
    const bool same = reference_same(result, truth->nearest);
    if (same && (truth->ulps == 0 || isinf(result)))
        return 0;
    if (truth->ulps == 0 || isnan(result) || !signbit(result) != !signbit(truth->nearest))
        return INFINITY;
    /* An infinity that comes a little early counts as the next power of two. */
    const double ulps = isinf(result)
                            ? ldexp(1, formats[format].max_exponent + 1 - truth->ulp_exponent)
                            : ldexp(fabs(result), -truth->ulp_exponent);
    return fabs(ulps - truth->ulps - truth->ulps_tail);
}
