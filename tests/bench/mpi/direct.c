/* Built with -O3 -march=native -ffast-math. */
#include "direct.h"

#include "generator.h"

#include <math.h>
#include <mpi.h>
#include <string.h>

static void exchange_ghosts(slab part, void *array, size_t size) {
    char *const data = array;
    const size_t plane = part.side * part.side * size;
    MPI_Sendrecv(data + plane, (int)plane, MPI_BYTE, part.below, 0,
                 data + (part.planes + 1) * plane, (int)plane, MPI_BYTE, part.above, 0,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Sendrecv(data + part.planes * plane, (int)plane, MPI_BYTE, part.above, 1, data, (int)plane,
                 MPI_BYTE, part.below, 1, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static double sum_over_ranks(double own) {
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return own;
}

/* ---- Heat ---- */

static void diffuse_row(size_t n, float k, const float *restrict row, const float *const around[4],
                        float *restrict next) {
    const float *const a = around[0];
    const float *const b = around[1];
    const float *const c = around[2];
    const float *const d = around[3];
    next[0] = row[0] + k * (a[0] + b[0] + c[0] + d[0] + row[1] - 5 * row[0]);
    for (size_t x = 1; x < n - 1; x++) {
        next[x] = row[x] + k * (a[x] + b[x] + c[x] + d[x] + row[x - 1] + row[x + 1] - 6 * row[x]);
    }
    const size_t x = n - 1;
    next[x] = row[x] + k * (a[x] + b[x] + c[x] + d[x] + row[x - 1] - 5 * row[x]);
}

static void diffuse(slab part, float k, const float *u, float *next) {
    const size_t n = part.side;
    for (size_t z = 1; z <= part.planes; z++) {
        const bool is_floor = z == 1 && part.below == MPI_PROC_NULL;
        const bool is_ceiling = z == part.planes && part.above == MPI_PROC_NULL;
        for (size_t y = 0; y < n; y++) {
            const float *const row = u + (z * n + y) * n;
            const float *const around[] = {is_floor ? row : row - n * n,
                                           is_ceiling ? row : row + n * n, y > 0 ? row - n : row,
                                           y < n - 1 ? row + n : row};
            diffuse_row(n, k, row, around, next + (z * n + y) * n);
        }
    }
}

float *direct_relax(slab part, int steps, float k, float *u, float *next) {
    for (int step = 0; step < steps; step++) {
        exchange_ghosts(part, u, sizeof *u);
        diffuse(part, k, u, next);
        float *const old = u;
        u = next;
        next = old;
    }
    return u;
}

/* ---- Conjugate gradient ---- */

/* Gives the row's part of the inner product of p and A p, which the compiler drops if it is unused.
 */
static inline double apply_row(size_t n, const double *restrict p, const double *before,
                               const double *after, double *restrict product) {
    const double *const below = p - n * n;
    const double *const above = p + n * n;
    const size_t last = n - 1;
    product[0] = 6 * p[0] - below[0] - above[0] - before[0] - after[0] - p[1];
    product[last] =
        6 * p[last] - below[last] - above[last] - before[last] - after[last] - p[last - 1];
    double sum = p[0] * product[0] + p[last] * product[last];
    for (size_t x = 1; x < last; x++) {
        product[x] = 6 * p[x] - below[x] - above[x] - before[x] - after[x] - p[x - 1] - p[x + 1];
        sum += p[x] * product[x];
    }
    return sum;
}

/* The product's ghost plane stays zero, and stands for the walls. */
__attribute__((always_inline)) static inline double apply(slab part, double *p, double *product) {
    const size_t n = part.side;
    double sum = 0;
    exchange_ghosts(part, p, sizeof *p);
    for (size_t row = n; row < (part.planes + 1) * n; row++) {
        const double *const own = p + row * n;
        sum += apply_row(n, own, row % n > 0 ? own - n : product,
                         row % n < n - 1 ? own + n : product, product + row * n);
    }
    return sum;
}

/* The arrays, with their ghosts, and which of their elements are the rank's own. */
typedef struct solver {
    slab part;
    size_t first;
    size_t end;
    double *x, *r, *p, *product;
} solver;

static double inner(const solver *s, const double *a, const double *b) {
    double sum = 0;
    for (size_t i = s->first; i < s->end; i++) {
        sum += a[i] * b[i];
    }
    return sum_over_ranks(sum);
}

static void add_scaled(const solver *s, double k, const double *restrict x, double *restrict y) {
    for (size_t i = s->first; i < s->end; i++) {
        y[i] += k * x[i];
    }
}

/* Both take the residual's square before an iteration, and give it after. */
static double iterate(const solver *s, double rr) {
    apply(s->part, s->p, s->product);
    const double alpha = rr / inner(s, s->p, s->product);
    add_scaled(s, -alpha, s->product, s->r);
    const double next = inner(s, s->r, s->r);
    add_scaled(s, alpha, s->p, s->x);
    for (size_t i = s->first; i < s->end; i++) {
        s->p[i] = s->r[i] + next / rr * s->p[i];
    }
    return next;
}

static double iterate_fused(const solver *s, double rr) {
    const double alpha = rr / sum_over_ranks(apply(s->part, s->p, s->product));
    double next = 0;
    for (size_t i = s->first; i < s->end; i++) {
        s->r[i] -= alpha * s->product[i];
        next += s->r[i] * s->r[i];
    }
    next = sum_over_ranks(next);
    for (size_t i = s->first; i < s->end; i++) {
        s->x[i] += alpha * s->p[i];
        s->p[i] = s->r[i] + next / rr * s->p[i];
    }
    return next;
}

void direct_solve(slab part, bool fuses, int iterations, const double *b, double *x, double *work) {
    const size_t plane = part.side * part.side;
    const size_t size = (part.planes + 2) * plane;
    const solver s = {part, plane, size - plane, x, work, work + size, work + 2 * size};
    for (size_t i = s.first; i < s.end; i++) {
        x[i] = 0;
        work[i] = work[size + i] = b[i];
    }
    double rr = inner(&s, s.r, s.r);
    for (int iteration = 0; iteration < iterations; iteration++) {
        rr = fuses ? iterate_fused(&s, rr) : iterate(&s, rr);
    }
}

/* ---- Metropolis ---- */

double direct_walk(size_t first, size_t walkers, int steps, float *x, int bin_count, int *bins) {
#pragma omp simd
    for (size_t walker = 0; walker < walkers; walker++) {
        uint32_t state = (uint32_t)(first + walker) * 2654435761U;
        float here = 0;
        for (int step = 0; step < steps; step++) {
            const float there = here + 2 * next_uniform(&state) - 1;
            here = next_uniform(&state) < expf(here * here - there * there) ? there : here;
        }
        x[walker] = here;
    }
    double squares = 0;
    memset(bins, 0, (size_t)bin_count * sizeof *bins);
    for (size_t walker = 0; walker < walkers; walker++) {
        const int bin = (int)floorf((x[walker] + 2) / 4 * (float)bin_count);
        if (bin >= 0 && bin < bin_count) {
            bins[bin]++;
        }
        squares += x[walker] * x[walker];
    }
    MPI_Allreduce(MPI_IN_PLACE, bins, bin_count, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    return sum_over_ranks(squares);
}
