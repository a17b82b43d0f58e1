/* Black-Scholes as a C loop. */
#include "plain.h"

#include <math.h>

static inline float normal_cdf(float d) {
    const float k = 1 / (1 + 0.2316419F * fabsf(d));
    const float series =
        k * (0.31938153F +
             k * (-0.356563782F + k * (1.781477937F + k * (-1.821255978F + k * 1.330274429F))));
    const float tail = 0.3989422804F * expf(-0.5F * d * d) * series;
    return d > 0 ? 1 - tail : tail;
}

void plain_black_scholes(int n, float rate, float volatility, const float *spot,
                         const float *strike, const float *years, float *call, float *put) {
    const float drift = rate + 0.5F * volatility * volatility;
#pragma omp parallel for MAYBE_SIMD
    for (int i = 0; i < n; i++) {
        const float spread = volatility * sqrtf(years[i]);
        const float d1 = (logf(spot[i] / strike[i]) + drift * years[i]) / spread;
        const float n1 = normal_cdf(d1);
        const float n2 = normal_cdf(d1 - spread);
        const float discounted = strike[i] * expf(-rate * years[i]);
        call[i] = spot[i] * n1 - discounted * n2;
        put[i] = discounted * (1 - n2) - spot[i] * (1 - n1);
    }
}
