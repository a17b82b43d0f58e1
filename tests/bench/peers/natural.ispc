// The natural kernels in ISPC. Each takes a range of its outermost loop from threads.c.

#ifdef DOUBLE_PRECISION
typedef double real;
#else
typedef float real;
#endif

#define RANGE uniform int first, uniform int last

export void ispc_axpy(RANGE, uniform float a, const uniform float x[], uniform float y[]) {
    foreach (i = first ... last)
        y[i] += a * x[i];
}

export void ispc_saxpy(RANGE, uniform float a, const uniform float x[], const uniform float y[],
                       uniform float r[]) {
    foreach (i = first ... last)
        r[i] = a * x[i] + y[i];
}

export uniform float ispc_sum(RANGE, const uniform float x[]) {
    float sum = 0;
    foreach (i = first ... last)
        sum += x[i];
    return reduce_add(sum);
}

export void ispc_potential(RANGE, uniform int functions, const uniform float alpha[],
                           const uniform float x[], const uniform float y[],
                           const uniform float z[], uniform float basis[]) {
    for (uniform int p = first; p < last; p++) {
        uniform float r2 = x[p] * x[p] + y[p] * y[p] + z[p] * z[p];
        foreach (b = 0 ... functions)
            basis[p * functions + b] = exp(alpha[b] * r2);
    }
}

static inline float normal_cdf(float d) {
    float k = 1 / (1 + 0.2316419f * abs(d));
    float series = k * (0.31938153f + k * (-0.356563782f + k * (1.781477937f +
                   k * (-1.821255978f + k * 1.330274429f))));
    float tail = 0.3989422804f * exp(-0.5f * d * d) * series;
    return d > 0 ? 1 - tail : tail;
}

export void ispc_black_scholes(RANGE, uniform float rate, uniform float volatility,
                               const uniform float spot[], const uniform float strike[],
                               const uniform float years[], uniform float call[],
                               uniform float put[]) {
    uniform float drift = rate + 0.5f * volatility * volatility;
    foreach (i = first ... last) {
        float spread = volatility * sqrt(years[i]);
        float d1 = (log(spot[i] / strike[i]) + drift * years[i]) / spread;
        float n1 = normal_cdf(d1);
        float n2 = normal_cdf(d1 - spread);
        float discounted = strike[i] * exp(-rate * years[i]);
        call[i] = spot[i] * n1 - discounted * n2;
        put[i] = discounted * (1 - n2) - spot[i] * (1 - n1);
    }
}

static inline float next_uniform(uint32 &state) {
    state = state * 1664525u + 1013904223u;
    return (float)(int)(state >> 8) / 16777216.0f;
}

export void ispc_metropolis(RANGE, uniform int warm_up, uniform int steps,
                            const uniform uint32 seeds[], uniform float means[]) {
    foreach (walker = first ... last) {
        uint32 state = seeds[walker];
        float x = 0;
        float sum = 0;
        for (uniform int i = -warm_up; i < steps; i++) {
            float proposal = 23 * next_uniform(state);
            if (next_uniform(state) < exp(x - proposal))
                x = proposal;
            if (i >= 0)
                sum += x;
        }
        means[walker] = sum / steps;
    }
}

export void ispc_walk(RANGE, uniform int steps, const uniform uint32 seeds[],
                      uniform float squares[]) {
    foreach (walker = first ... last) {
        uint32 state = seeds[walker];
        float x = 0;
        float sum = 0;
        for (uniform int i = 0; i < steps; i++) {
            float y = x + (2 * next_uniform(state) - 1);
            if (next_uniform(state) < exp(x * x - y * y))
                x = y;
            sum += x * x;
        }
        squares[walker] = sum / steps;
    }
}

export void ispc_mandelbrot(RANGE, uniform int width, uniform float left, uniform float top,
                            uniform float pixel, uniform int limit, uniform int counts[]) {
    for (uniform int row = first; row < last; row++) {
        foreach (column = 0 ... width) {
            float cx = left + pixel * column;
            uniform float cy = top - pixel * row;
            float x = 0;
            float y = 0;
            int count = 0;
            while (count < limit && x * x + y * y <= 4) {
                float next_x = x * x - y * y + cx;
                y = 2 * x * y + cy;
                x = next_x;
                count++;
            }
            counts[row * width + column] = count;
        }
    }
}

export void ispc_mxm(RANGE, uniform int inner, uniform int columns, const uniform real a[],
                     const uniform real b[], uniform real c[]) {
    for (uniform int i = first; i < last; i++) {
        foreach (j = 0 ... columns) {
            real sum = 0;
            for (uniform int k = 0; k < inner; k++)
                sum += a[i * inner + k] * b[k * columns + j];
            c[i * columns + j] = sum;
        }
    }
}

export void ispc_atb(uniform int rows, uniform int inner, uniform int columns,
                     const uniform real a[], const uniform real b[], uniform real c[]) {
    for (uniform int i = 0; i < rows; i++) {
        foreach (j = 0 ... columns) {
            real sum = 0;
            for (uniform int k = 0; k < inner; k++)
                sum += a[k * rows + i] * b[k * columns + j];
            c[i * columns + j] = sum;
        }
    }
}

// The lanes share a row.
export void ispc_spmv(RANGE, const uniform real values[], const uniform int columns[],
                      const uniform int row_start[], const uniform real x[], uniform real y[]) {
    for (uniform int row = first; row < last; row++) {
        real sum = 0;
        foreach (k = row_start[row] ... row_start[row + 1])
            sum += values[k] * x[columns[k]];
        y[row] = reduce_add(sum);
    }
}

export void ispc_convolve(RANGE, uniform int width, uniform int height, const uniform float image[],
                          const uniform float weights[], uniform float result[]) {
    for (uniform int y = first; y < last; y++) {
        foreach (x = 0 ... width) {
            float sum = 0;
            for (uniform int dy = -2; dy <= 2; dy++)
                for (uniform int dx = -2; dx <= 2; dx++)
                    sum += weights[(dy + 2) * 5 + dx + 2] *
                           image[clamp(y + dy, 0, height - 1) * width +
                                 clamp(x + dx, 0, width - 1)];
            result[y * width + x] = sum;
        }
    }
}

// Vectors are passed as their components: four for a body, and three for an acceleration.
export void ispc_gravity(RANGE, uniform int n, uniform float softening,
                         const uniform float bodies[], uniform float accelerations[]) {
    foreach (i = first ... last) {
        float x = bodies[4 * i];
        float y = bodies[4 * i + 1];
        float z = bodies[4 * i + 2];
        float ax = 0;
        float ay = 0;
        float az = 0;
        for (uniform int j = 0; j < n; j++) {
            float dx = bodies[4 * j] - x;
            float dy = bodies[4 * j + 1] - y;
            float dz = bodies[4 * j + 2] - z;
            float inverse = rsqrt(dx * dx + dy * dy + dz * dz + softening);
            float pull = bodies[4 * j + 3] * inverse * inverse * inverse;
            ax += dx * pull;
            ay += dy * pull;
            az += dz * pull;
        }
        accelerations[3 * i] = ax;
        accelerations[3 * i + 1] = ay;
        accelerations[3 * i + 2] = az;
    }
}

export void ispc_fft_pass(RANGE, uniform int n, uniform int stride, const uniform real twiddles[],
                          const uniform real from[], uniform real to[]) {
    uniform int middle = n / 2;
    foreach (j = first ... last) {
        int k = j & ~(stride - 1);
        int i = j + k;
        real w_x = twiddles[2 * k];
        real w_y = twiddles[2 * k + 1];
        real even_x = from[2 * i];
        real even_y = from[2 * i + 1];
        real odd_x = from[2 * (i + stride)] * w_x - from[2 * (i + stride) + 1] * w_y;
        real odd_y = from[2 * (i + stride)] * w_y + from[2 * (i + stride) + 1] * w_x;
        to[2 * j] = even_x + odd_x;
        to[2 * j + 1] = even_y + odd_y;
        to[2 * (j + middle)] = even_x - odd_x;
        to[2 * (j + middle) + 1] = even_y - odd_y;
    }
}
