/* Prices random options. */
#include "black_scholes.sk.h"
#include "sample.h"

enum { COUNT = 1 << 19 };

static const float rate = 0.02F;
static const float volatility = 0.3F;

int main(void) {
    sample_start();
    const float *spot = sample_random(SK_FLOAT, COUNT, 20, 60);
    const float *strike = sample_random(SK_FLOAT, COUNT, 20, 60);
    const float *years = sample_random(SK_FLOAT, COUNT, 0.25, 10);
    float *call = sample_array(SK_FLOAT, COUNT);
    float *put = sample_array(SK_FLOAT, COUNT);
    while (sample_timing(SAMPLE_PLAIN))
        plain_black_scholes(COUNT, rate, volatility, spot, strike, years, call, put);

    const sk_shape shape = sk_shape1(COUNT);
    const sk_stream *spots = sample_stream(SK_FLOAT, shape, spot);
    const sk_stream *strikes = sample_stream(SK_FLOAT, shape, strike);
    const sk_stream *terms = sample_stream(SK_FLOAT, shape, years);
    sk_stream *calls = sample_stream(SK_FLOAT, shape, NULL);
    sk_stream *puts = sample_stream(SK_FLOAT, shape, NULL);
    while (sample_timing(SAMPLE_KERNEL))
        sample_require(black_scholes(rate, volatility, spots, strikes, terms, calls, puts));
    sample_compare("the call price", calls, call, (tolerance){.error = 1e-5});
    sample_compare("the put price", puts, put, (tolerance){.error = 1e-5});
    return sample_finish();
}
