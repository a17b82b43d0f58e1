/* Runs each random pipeline beside the same steps taken one by one, and compares every bit.
 *
 * usage: compare TARGET [large | again]
 *
 * `large` adds large shapes. `again` repeats the small ones, for a runtime that chooses at random.
 */
#include "trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SKIPPED = 77, MOST_KEPT = 4096, PADDING = 3, SMALL_SHAPES = 4 };

/* How the caller holds its streams. */
typedef enum holding {
    OWNED,
    WRAPPED,
    PADDED,
    VIEWED,
    ALIASED,
    SHARED,
    STRIDED,
    REFOLDED,
    UPSIDE_DOWN,
    HOLDING_COUNT
} holding;

static sk_stream *kept[MOST_KEPT];
static void *arrays[MOST_KEPT];
static size_t kept_count;
static size_t array_count;

sk_stream *trial_keep(sk_stream *stream) {
    if (kept_count == MOST_KEPT)
        abort();
    return kept[kept_count++] = stream;
}

sk_stream *temporary(sk_shape shape) {
    return trial_keep(sk_stream_new(ELEMENT, shape));
}

static T *new_array(size_t count) {
    return arrays[array_count++] = calloc(count + 1, sizeof(T));
}

static void end_trial(void) {
    while (kept_count > 0)
        sk_stream_free(kept[--kept_count]);
    while (array_count > 0)
        free(arrays[--array_count]);
}

static sk_stream *held(sk_shape shape, holding how) {
    const size_t *const side = shape.extent;
    const sk_shape wider = sk_shape3(side[0], side[1], side[2] + PADDING);
    const ptrdiff_t row = (ptrdiff_t)(wider.extent[2] * sizeof(T));
    const ptrdiff_t strides[] = {row * (ptrdiff_t)side[1], row, sizeof(T)};
    if (how == WRAPPED || how == PADDED) {
        T *const data = new_array(side[0] * side[1] * wider.extent[2]);
        return trial_keep(how == WRAPPED ? sk_stream_wrap(ELEMENT, shape, data)
                                         : sk_stream_wrap_strided(ELEMENT, shape, strides, data));
    }
    if (how == UPSIDE_DOWN) {
        T *const data = new_array(side[0] * side[1] * wider.extent[2]);
        return trial_keep(sk_stream_wrap_strided(ELEMENT, shape,
                                                 (ptrdiff_t[]){strides[0], -row, sizeof(T)},
                                                 data + (side[1] - 1) * wider.extent[2]));
    }
    if (how == STRIDED)
        return trial_keep(
            sk_view_stride(temporary(sk_shape3(side[0], side[1], 2 * side[2])), sk_shape1(2)));
    if (how == REFOLDED) {
        const sk_stream *const across = temporary(sk_shape2(side[0] * side[1], side[2]));
        return trial_keep(sk_view_reshape(trial_keep(sk_view_transpose(across)), shape));
    }
    return how == VIEWED ? trial_keep(sk_view_box(temporary(wider), sk_shape1(1), shape))
                         : temporary(shape);
}

static sk_stream *filled(sk_stream *stream, uint32_t seed) {
    const size_t count = sk_stream_count(stream);
    T *const data = new_array(count);
    for (size_t i = 0; i < count; i++)
        data[i] = (T)((((uint32_t)i + seed) * 2654435761U >> 16) % 1000) / 7;
    sk_stream_upload(stream, data);
    return stream;
}

static bool same_contents(const sk_stream *left, const sk_stream *right) {
    const size_t count = sk_stream_count(left);
    T *const data[] = {new_array(count), new_array(count)};
    sk_stream_download(left, data[0]);
    sk_stream_download(right, data[1]);
    return memcmp((void *)data[0], (void *)data[1], count * sizeof(T)) == 0;
}

static bool agrees(const trial *t, sk_shape shape, holding how, int steps) {
    sk_stream *const b = filled(held(shape, how), 2);
    sk_stream *const a = how == ALIASED ? b : filled(held(shape, how), 1);
    sk_stream *const c = filled(held(shape, how), 3);
    sk_stream *const wanted[] = {filled(temporary(shape), how == ALIASED ? 2 : 1),
                                 filled(temporary(shape), 2), temporary(shape)};
    sk_stream *const twins[] = {temporary(shape), temporary(shape)};
    if (how == SHARED) {
        sk_stream_assign(twins[0], b);
        sk_stream_assign(twins[1], c);
    }
    T k[] = {5, 5};
    t->reference(steps, wanted[0], wanted[1], wanted[2], &k[0]);
    const bool same = t->pipeline(steps, a, b, c, &k[1]) == SK_OK &&
                      (how == ALIASED || same_contents(a, wanted[0])) &&
                      same_contents(b, wanted[1]) && same_contents(c, wanted[2]) && k[0] == k[1] &&
                      (how != SHARED || (same_contents(twins[0], filled(temporary(shape), 2)) &&
                                         same_contents(twins[1], filled(temporary(shape), 3))));
    if (!same)
        printf("%s differs at shape %zux%zux%zu, held in way %d, with %d steps\n", t->name,
               shape.extent[0], shape.extent[1], shape.extent[2], how, steps);
    end_trial();
    return same;
}

static void stop(sk_status status, const char *message, void *context) {
    printf("%s: status %d: %s\n", *(const char **)context, status, message);
    exit(1);
}

/* The last three are large enough for a CPU to run calls tile by tile. Each takes a third of the
 * holdings. */
int main(int count, char **arguments) {
    const sk_shape shapes[] = {sk_shape3(1, 1, 2),      sk_shape3(2, 5, 9),
                               sk_shape3(1, 30, 136),   sk_shape3(3, 7, 201),
                               sk_shape3(1, 1, 540001), sk_shape3(1, 260, 2111),
                               sk_shape3(61, 83, 107)};
    if (count < 2 || sk_use_target(arguments[1]) != SK_OK) {
        printf("skipped: %s\n", sk_last_error());
        return SKIPPED;
    }
    const bool is_large = count > 2 && strcmp(arguments[2], "large") == 0;
    const int shape_count = is_large ? (int)(sizeof shapes / sizeof *shapes) : SMALL_SHAPES;
    const int rounds = count > 2 && !is_large ? 5 * shape_count : shape_count;
    const char *name = "";
    sk_set_error_handler(stop, (void *)&name);
    int failures = 0;
    int turn = 0;
    for (const trial *t = trials; t->name; t++, turn++) {
        name = t->name;
        for (int i = 0; i < rounds; i++)
            for (int way = 0; way < HOLDING_COUNT; way++)
                if (i % shape_count < SMALL_SHAPES || (way + i + turn) % 3 == 0)
                    failures += !agrees(t, shapes[i % shape_count], (holding)way,
                                        (turn + 2 * i) % 7 == 0 ? 9 : (turn + i) % 4);
    }
    printf("%d pipelines, %d differences\n", turn, failures);
    return failures > 0 || turn == 0;
}
