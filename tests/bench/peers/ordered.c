/* The C loops that keep an order. Each thread takes one stretch: first for its total, and then
 * again from what those before it come to. WITHOUT_THREADS leaves the one plain loop. */
#include "ordered.h"

#include <omp.h>

#define PRAGMA(text) _Pragma(#text)

#ifdef WITHOUT_THREADS
#define EACH_THREAD
#else
#define EACH_THREAD PRAGMA(omp parallel if (n > 16384))
#endif

#ifdef WITH_OMP_SIMD
/* NOLINTBEGIN(bugprone-macro-parentheses): they are clauses. */
#define SIMD_SCAN(sum) PRAGMA(omp simd reduction(inscan, + : sum))
#define INCLUDING(sum) PRAGMA(omp scan inclusive(sum))
/* NOLINTEND(bugprone-macro-parentheses) */
#else
#define SIMD_SCAN(sum)
#define INCLUDING(sum)
#endif

enum { MOST_THREADS = 1024 };

typedef struct stretch {
    int thread;
    int start;
    int end;
    int is_last;
} stretch;

static stretch own_stretch(int n) {
    const long thread = omp_get_thread_num();
    const long threads = omp_get_num_threads();
    return (stretch){(int)thread, (int)(n * thread / threads), (int)(n * (thread + 1) / threads),
                     thread + 1 == threads};
}

void plain_argmin(int n, const sk_float2 *entries, sk_float2 *least) {
    *least = entries[0];
    EACH_THREAD {
        const stretch own = own_stretch(n);
        sk_float2 best = entries[own.start];
        for (int i = own.start; i < own.end; i++)
            if (entries[i].x < best.x)
                best = entries[i];
#pragma omp critical
        if (best.x < least->x || (best.x == least->x && best.y < least->y))
            *least = best;
    }
}

void plain_position_of_least(int n, const float *x, float *least, int *position) {
    *least = x[0];
    *position = 0;
    EACH_THREAD {
        const stretch own = own_stretch(n);
        int best = own.start;
        float value = x[best];
        for (int i = own.start; i < own.end; i++) {
            if (x[i] < value) {
                value = x[i];
                best = i;
            }
        }
#pragma omp critical
        if (value < *least || (value == *least && best < *position)) {
            *least = value;
            *position = best;
        }
    }
}

/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type. */
#define DEFINE_SUMS(name, T)                                                                       \
    void name(int n, const T *x, T *sums) {                                                        \
        T totals[MOST_THREADS];                                                                    \
        EACH_THREAD {                                                                              \
            const stretch own = own_stretch(n);                                                    \
            T sum = 0;                                                                             \
            for (int i = own.is_last ? own.end : own.start; i < own.end; i++)                      \
                sum += x[i];                                                                       \
            totals[own.thread] = sum;                                                              \
            PRAGMA(omp barrier)                                                                    \
            sum = 0;                                                                               \
            for (int thread = 0; thread < own.thread; thread++)                                    \
                sum += totals[thread];                                                             \
            SIMD_SCAN(sum)                                                                         \
            for (int i = own.start; i < own.end; i++) {                                            \
                sum += x[i];                                                                       \
                INCLUDING(sum)                                                                     \
                sums[i] = sum;                                                                     \
            }                                                                                      \
        }                                                                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

DEFINE_SUMS(plain_prefix_sums, float)
DEFINE_SUMS(plain_offsets, int)

static sk_float2 then(sk_float2 first, sk_float2 second) {
    return (sk_float2){second.x * first.x, second.x * first.y + second.y};
}

void plain_recurrence(int n, const sk_float2 *steps, sk_float2 *so_far) {
    sk_float2 totals[MOST_THREADS];
    EACH_THREAD {
        const stretch own = own_stretch(n);
        sk_float2 all = {1, 0};
        for (int i = own.is_last ? own.end : own.start; i < own.end; i++)
            all = then(all, steps[i]);
        totals[own.thread] = all;
#pragma omp barrier
        all = (sk_float2){1, 0};
        for (int thread = 0; thread < own.thread; thread++)
            all = then(all, totals[thread]);
        for (int i = own.start; i < own.end; i++)
            so_far[i] = all = then(all, steps[i]);
    }
}

/* Without a branch, each element is stored up to the stretch's last that stays. */
static int keep(stretch own, float limit, const float *x, float *kept, int next) {
#ifdef WITH_OMP_SIMD
    while (own.end > own.start && !(x[own.end - 1] < limit))
        own.end--;
    for (int i = own.start; i < own.end; i++) {
        kept[next] = x[i];
        next += x[i] < limit;
    }
#else
    for (int i = own.start; i < own.end; i++)
        if (x[i] < limit)
            kept[next++] = x[i];
#endif
    return next;
}

void plain_compact(int n, float limit, const float *x, float *kept, int *count) {
    int counts[MOST_THREADS];
    EACH_THREAD {
        const stretch own = own_stretch(n);
        int next = 0;
        for (int i = own.is_last ? own.end : own.start; i < own.end; i++)
            next += x[i] < limit;
        counts[own.thread] = next;
#pragma omp barrier
        next = 0;
        for (int thread = 0; thread < own.thread; thread++)
            next += counts[thread];
        next = keep(own, limit, x, kept, next);
        if (own.is_last)
            *count = next;
    }
}
