/* Times each math function beside SLEEF and libmvec, on one thread, and prints a table of
 * nanoseconds per element. Arguments name the functions to time; the default is all. */
#define _XOPEN_SOURCE 700
#include "peers.h"
#include "reference.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <streamrt.h>
#include <string.h>

/* An array fits the first-level cache twice. The contestants take turns, and each one's best round
 * counts, so that other work on the machine does not. */
enum { BYTES = 16384, ROUNDS = 200, REPEATS = 8, CHECKED = 64 };
enum { OURS = PEER_COUNT, CONTESTANTS };

typedef sk_status unary_kernel(const sk_stream *x, sk_stream *r);
typedef sk_status binary_kernel(const sk_stream *x, const sk_stream *y, sk_stream *r);

#define UNARY(name, low, high) unary_kernel timed_##name##_f32, timed_##name##_f64;
#define BINARY(name, low, high) binary_kernel timed_##name##_f32, timed_##name##_f64;
#include "speed.def"

typedef struct row {
    function_id function;
    double low, high;
    unary_kernel *unary[FORMAT_COUNT];
    binary_kernel *binary[FORMAT_COUNT];
} row;

static const row rows[] = {
#define UNARY(name, low, high)                                                                     \
    {FUNCTION_##name, low, high, {timed_##name##_f32, timed_##name##_f64}, {NULL, NULL}},
#define BINARY(name, low, high)                                                                    \
    {FUNCTION_##name, low, high, {NULL, NULL}, {timed_##name##_f32, timed_##name##_f64}},
#include "speed.def"
};

typedef struct contest {
    const row *row;
    level_id level;
    batch calls;
    void *results;
    sk_stream *x, *y, *r;
    peer_function *peers[PEER_COUNT];
} contest;

static void run(const contest *c, size_t who) {
    const format_id format = c->calls.format;
    if (who != OURS)
        peer_apply(c->peers[who], c->level, &c->calls, c->results);
    else if ((c->row->unary[format] ? c->row->unary[format](c->x, c->r)
                                    : c->row->binary[format](c->x, c->y, c->r)) != SK_OK)
        exit(EXIT_FAILURE);
}

static void check(const contest *c, size_t who) {
    memset(c->results, 0xff, BYTES);
    run(c, who);
    for (size_t i = 0; i < c->calls.count; i += c->calls.count / CHECKED - 1) {
        const call one = batch_get(&c->calls, i);
        const reference truth = reference_of(&one);
        if (reference_error(&truth, one.format, array_get(one.format, c->results, i)) <= 4)
            continue;
        fprintf(stderr, "%s: %s(%a) is wrong\n", who == OURS ? "streamcc" : peer_names[who],
                functions[one.function].name, one.x);
        exit(EXIT_FAILURE);
    }
}

static double time_round(const contest *c, size_t who) {
    const double start = omp_get_wtime();
    for (int i = 0; i < REPEATS; i++)
        run(c, who);
    return (omp_get_wtime() - start) * 1e9 / REPEATS / (double)c->calls.count;
}

static void print_times(const contest *c) {
    double best[CONTESTANTS] = {NAN, NAN, NAN};
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t who = 0; who < CONTESTANTS; who++) {
            if (who != OURS && !c->peers[who])
                continue;
            if (round == 0)
                check(c, who);
            best[who] = fmin(best[who], time_round(c, who));
        }
    }
    printf(" | %6.3f %6.3f %7.3f %5.2f", best[OURS], best[PEER_SLEEF], best[PEER_LIBMVEC],
           fmin(best[PEER_SLEEF], best[PEER_LIBMVEC]) / best[OURS]);
}

static void time_function(const row *timed, format_id format, level_id level) {
    static _Alignas(64) double x[BYTES / sizeof(double)], y[BYTES / sizeof(double)],
        r[BYTES / sizeof(double)];
    const size_t count = BYTES / formats[format].size;
    for (size_t i = 0; i < 2 * count; i++)
        array_set(format, i % 2 ? x : y, i / 2,
                  timed->low + (timed->high - timed->low) * drand48());
    const sk_type type = format == FORMAT_FLOAT ? SK_FLOAT : SK_DOUBLE;
    contest c = {.row = timed,
                 .level = level,
                 .calls = {timed->function, format, count, x, y, y},
                 .results = r,
                 .x = sk_stream_wrap(type, sk_shape1(count), x),
                 .y = sk_stream_wrap(type, sk_shape1(count), y),
                 .r = sk_stream_wrap(type, sk_shape1(count), r)};
    for (peer_id peer = 0; peer < PEER_COUNT; peer++)
        c.peers[peer] = peer_find(peer, level, timed->function, format);
    print_times(&c);
    sk_stream_free(c.x);
    sk_stream_free(c.y);
    sk_stream_free(c.r);
}

static bool is_wanted(const char *name, int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], name) == 0)
            return true;
    return argc == 1;
}

static void print_row(const row *timed, format_id format, level_id levels) {
    printf("%-6s %-6s", functions[timed->function].name, formats[format].name);
    for (level_id level = 0; level < levels; level++) {
        sk_use_target(level_names[level]);
        time_function(timed, format, level);
    }
    putchar('\n');
}

int main(int argc, char **argv) {
    omp_set_num_threads(1);
    level_id levels = 0;
    while (levels < LEVEL_COUNT && sk_use_target(level_names[levels]) == SK_OK)
        levels++;
    printf("%13s", "");
    for (level_id level = 0; level < levels; level++)
        printf(" | %6s %6s %7s %5s", level_names[level], peer_names[PEER_SLEEF],
               peer_names[PEER_LIBMVEC], "gain");
    putchar('\n');
    for (format_id format = 0; format < FORMAT_COUNT; format++)
        for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
            if (is_wanted(functions[rows[i].function].name, argc, argv))
                print_row(&rows[i], format, levels);
    return EXIT_SUCCESS;
}
