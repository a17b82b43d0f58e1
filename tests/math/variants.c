/* The builds of evaluate.sk, and what each promises. */
#include "variants.h"

#include <math.h>
#include <stdlib.h>
#include <streamrt.h>

const char *const mode_names[MODE_COUNT] = {"default", "strict", "fast"};

/* The three generated headers have one name, so their functions are declared here. */
typedef sk_status unary_kernel(int32_t function, const sk_stream *x, sk_stream *r);
typedef sk_status multiple_kernel(int32_t function, const sk_stream *x, const sk_stream *y,
                                  const sk_stream *z, sk_stream *r);
unary_kernel default_unary_f32, default_unary_f64, strict_unary_f32, strict_unary_f64,
    fast_unary_f32, fast_unary_f64;
multiple_kernel default_multiple_f32, default_multiple_f64, strict_multiple_f32,
    strict_multiple_f64, fast_multiple_f32, fast_multiple_f64;

static const struct {
    unary_kernel *unary[FORMAT_COUNT];
    multiple_kernel *multiple[FORMAT_COUNT];
} kernels[MODE_COUNT] = {
    {{default_unary_f32, default_unary_f64}, {default_multiple_f32, default_multiple_f64}},
    {{strict_unary_f32, strict_unary_f64}, {strict_multiple_f32, strict_multiple_f64}},
    {{fast_unary_f32, fast_unary_f64}, {fast_multiple_f32, fast_multiple_f64}},
};

static sk_stream *wrap(const batch *calls, void *array) {
    return sk_stream_wrap(calls->format == FORMAT_FLOAT ? SK_FLOAT : SK_DOUBLE,
                          sk_shape1(calls->count), array);
}

void variant_evaluate(variant build, const batch *calls, void *results) {
    if (sk_use_target(build.target) != SK_OK)
        exit(EXIT_FAILURE);
    sk_stream *x = wrap(calls, calls->x);
    sk_stream *y = wrap(calls, calls->y);
    sk_stream *z = wrap(calls, calls->z);
    sk_stream *r = wrap(calls, results);
    const int32_t number = (int32_t)calls->function;
    const sk_status status = functions[calls->function].unary
                                 ? kernels[build.mode].unary[calls->format](number, x, r)
                                 : kernels[build.mode].multiple[calls->format](number, x, y, z, r);
    sk_stream_free(x);
    sk_stream_free(y);
    sk_stream_free(z);
    sk_stream_free(r);
    if (status != SK_OK)
        exit(EXIT_FAILURE);
}

static bool fast_covers(const call *one, double value) {
    const bool narrow = one->format == FORMAT_FLOAT;
    const int top = formats[one->format].max_exponent;
    if (!isfinite(one->x) || !isfinite(one->y) || !isfinite(one->z) || !isfinite(value))
        return false;
    switch (one->function) {
    case FUNCTION_exp:
    case FUNCTION_pow:
        return !narrow || (fabs(value) >= 0x1p-125 && fabs(value) <= 0x1.fffp127) || value == 0;
    case FUNCTION_log:
    case FUNCTION_log2:
    case FUNCTION_log10:
    case FUNCTION_rsqrt:
        return one->x >= ldexp(1, 1 - top);
    case FUNCTION_sin:
    case FUNCTION_cos:
    case FUNCTION_tan:
        return fabs(one->x) <= (narrow ? 0x1p13 : 0x1p24);
    default:
        return true;
    }
}

bool mode_covers(mode_id mode, const call *one, double value) {
    return mode != MODE_FAST || fast_covers(one, value);
}

double mode_bound(mode_id mode, function_id function, format_id format) {
    static const double fast_float_bounds[FUNCTION_COUNT] = {
        [FUNCTION_exp] = 128, [FUNCTION_pow] = 512, [FUNCTION_rsqrt] = 5};
    if (mode == MODE_FAST && format == FORMAT_FLOAT && fast_float_bounds[function] > 0)
        return fast_float_bounds[function];
    return functions[function].exact ? 0.5 : 4;
}
