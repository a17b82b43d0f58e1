/* Chains of random views, against a model that lists the element behind each position. */
#include "calls.h"

#include "kernels.sk.h"

enum { CHAINS = 150, LONGEST_CHAIN = 5, UNTOUCHED = -7 };

typedef struct model {
    sk_stream *stream;
    size_t extent[4]; /* slowest first */
    int *numbers;     /* of the elements of the first stream, in the view's row-major order */
} model;

static uint64_t seed;

static size_t below(size_t limit) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(seed >> 33) % limit;
}

static sk_shape shape_of(const size_t extent[4]) {
    return sk_shape4(extent[0], extent[1], extent[2], extent[3]);
}

static size_t count_of(const model *view) {
    return support_count(shape_of(view->extent));
}

/* Position p of the view is position origin + p * multiplier / divisor of the parent. */
typedef struct mapping {
    size_t origin[4];
    size_t multiplier[4];
    size_t divisor[4];
    bool transposes;
} mapping;

static const mapping identity = {{0}, {1, 1, 1, 1}, {1, 1, 1, 1}, false};

static void list_numbers(model *view, const model *parent, const mapping *map) {
    view->numbers = support_memory(count_of(view) * sizeof(int));
    for (size_t index = 0; index < count_of(view); index++) {
        size_t position[4];
        for (size_t axis = 4, rest = index; axis-- > 0; rest /= view->extent[axis]) {
            const size_t own = rest % view->extent[axis];
            position[map->transposes && axis >= 2 ? 5 - axis : axis] =
                map->origin[axis] + own * map->multiplier[axis] / map->divisor[axis];
        }
        size_t number = 0;
        for (size_t axis = 0; axis < 4; axis++) {
            number = number * parent->extent[axis] + position[axis];
        }
        view->numbers[index] = parent->numbers[number];
    }
}

static sk_stream *take_box(model *view, mapping *map) {
    for (int axis = 0; axis < 4; axis++) {
        const size_t cut = below(2) ? below(view->extent[axis] / 2 + 1) % view->extent[axis] : 0;
        view->extent[axis] -= cut;
        map->origin[axis] = below(cut + 1);
    }
    return sk_view_box(view->stream, shape_of(map->origin), shape_of(view->extent));
}

static sk_stream *take_stride(model *view, mapping *map) {
    for (int axis = 0; axis < 4; axis++) {
        map->multiplier[axis] = below(3) ? 1 : 2 + below(2);
        view->extent[axis] = (view->extent[axis] - 1) / map->multiplier[axis] + 1;
    }
    return sk_view_stride(view->stream, shape_of(map->multiplier));
}

static sk_stream *take_transpose(model *view, mapping *map) {
    const size_t rows = view->extent[2];
    view->extent[2] = view->extent[3];
    view->extent[3] = rows;
    map->transposes = true;
    return sk_view_transpose(view->stream);
}

static sk_stream *take_resize(model *view, mapping *map) {
    for (int axis = 0; axis < 4; axis++) {
        map->multiplier[axis] = view->extent[axis];
        view->extent[axis] = below(2) ? view->extent[axis] : 1 + below(view->extent[axis] + 3);
        map->divisor[axis] = view->extent[axis];
    }
    return sk_view_resize(view->stream, shape_of(view->extent));
}

static void take_reshape(model *view) {
    size_t rest = count_of(view);
    for (int axis = 0; axis < 3; axis++) {
        view->extent[axis] = 1 + below(6);
        while (rest % view->extent[axis] != 0) {
            view->extent[axis]--;
        }
        rest /= view->extent[axis];
    }
    view->extent[3] = rest;
    view->stream = support_keep(sk_view_reshape(view->stream, shape_of(view->extent)));
}

static model take_chain(model view, bool may_resize) {
    static sk_stream *(*const takers[])(model *, mapping *) = {take_box, take_stride,
                                                               take_transpose, take_resize};
    for (size_t length = 1 + below(LONGEST_CHAIN); length > 0; length--) {
        const model parent = view;
        mapping map = identity;
        if (below(3) == 0) {
            take_reshape(&view);
        } else {
            view.stream = support_keep(takers[below(may_resize ? 4 : 3)](&view, &map));
            list_numbers(&view, &parent, &map);
        }
    }
    return view;
}

enum { WRAPPED, BACKWARDS, OWNED, GRID, KIND_COUNT };

/* A stream that holds a ramp, or for a grid, its positions. */
static model make_first(int kind) {
    model first = {.extent = {1 + below(2), 1 + below(3), 1 + below(9), 1 + below(9)}};
    const sk_shape shape = shape_of(first.extent);
    const size_t count = count_of(&first);
    first.numbers = support_ramp(count);
    if (kind == BACKWARDS) {
        ptrdiff_t strides[4] = {[3] = -2 * (ptrdiff_t)sizeof(int)};
        for (int axis = 2; axis >= 0; axis--) {
            strides[axis] = strides[axis + 1] * (ptrdiff_t)first.extent[axis + 1];
        }
        int *const last = (int *)support_memory(2 * count * sizeof(int)) + 2 * (count - 1);
        first.stream = support_keep(sk_stream_wrap_strided(SK_INT, shape, strides, last));
        EXPECT_OK(sk_stream_upload(first.stream, first.numbers));
    } else {
        first.stream = kind == WRAPPED ? support_wrap(SK_INT, shape, support_ramp(count))
                       : kind == OWNED ? support_new_ramp(shape)
                                       : support_keep(sk_stream_grid(shape));
    }
    return first;
}

static void expect_positions(const model *first, const model *view) {
    sk_stream *const weights = support_new(SK_INT, shape_of(view->extent));
    EXPECT_OK(weigh(view->stream, weights));
    const int *const weighed = support_download(weights);
    const sk_int4 *const positions = support_download(view->stream);
    for (size_t index = 0; index < count_of(view); index++) {
        const sk_int4 p = positions[index];
        const size_t *const extent = first->extent;
        const int number =
            ((p.w * (int)extent[1] + p.z) * (int)extent[2] + p.y) * (int)extent[3] + p.x;
        EXPECT_QUIETLY(number == view->numbers[index]);
        EXPECT_QUIETLY(weighed[index] == p.x + 10 * p.y + 100 * p.z + 1000 * p.w);
    }
}

static void expect_numbers(const model *view) {
    const size_t size = count_of(view) * sizeof(int);
    sk_stream *const copy = support_new(SK_INT, shape_of(view->extent));
    sk_stream *const zero = support_new(SK_INT, sk_shape1(1));
    EXPECT_OK(add(view->stream, zero, copy));
    ck_assert_mem_eq(support_download(copy), view->numbers, size);
    ck_assert_mem_eq(support_download(view->stream), view->numbers, size);

    sk_stream *const row = support_keep(sk_view_reshape(view->stream, sk_shape1(count_of(view))));
    EXPECT_OK(look_up(row, support_new_ramp(shape_of(view->extent)), copy));
    ck_assert_mem_eq(support_download(copy), view->numbers, size);
}

START_TEST(any_chain_of_views_can_be_read) {
    seed = (uint64_t)_i;
    for (int chain = 0; chain < CHAINS; chain++) {
        const model first = make_first(_i);
        const model view = take_chain(first, true);
        if (_i == GRID) {
            expect_positions(&first, &view);
        } else {
            expect_numbers(&view);
        }
    }
}
END_TEST

/* Each way gives element i of the view the value i, but a fill, which gives all 0. */
static int write_view(const model *view, size_t way) {
    const sk_shape shape = shape_of(view->extent);
    sk_stream *const ramp = support_new_ramp(shape);
    if (way == 0) {
        EXPECT_OK(add(ramp, support_new(SK_INT, sk_shape1(1)), view->stream));
    } else if (way == 1) {
        EXPECT_OK(bump(-UNTOUCHED, view->stream));
        EXPECT_OK(number(view->stream));
    } else if (way == 2) {
        EXPECT_OK(totals(ramp, view->stream));
    } else if (way == 3) {
        EXPECT_OK(sk_stream_upload(view->stream, support_ramp(count_of(view))));
    } else if (way == 4) {
        EXPECT_OK(sk_stream_assign(view->stream, ramp));
    } else {
        EXPECT_OK(sk_stream_fill(view->stream, &(int){0}));
        return 0;
    }
    return 1;
}

START_TEST(a_chain_of_views_writes_its_own_elements_and_no_others) {
    seed = (uint64_t)_i + KIND_COUNT;
    for (size_t chain = 0; chain < CHAINS; chain++) {
        const model first = make_first(_i);
        const model view = take_chain(first, false);
        int *const expected = support_memory(count_of(&first) * sizeof(int));
        for (size_t index = 0; index < count_of(&first); index++) {
            expected[index] = UNTOUCHED;
        }
        EXPECT_OK(sk_stream_upload(first.stream, expected));
        const int factor = write_view(&view, chain % 6);
        for (size_t index = 0; index < count_of(&view); index++) {
            expected[view.numbers[index]] = factor * (int)index;
        }
        ck_assert_mem_eq(support_download(first.stream), expected, count_of(&first) * sizeof(int));
    }
}
END_TEST

/* The first `count` elements of a view, as a row. */
static model take_front(model view, size_t count) {
    sk_stream *const row = support_keep(sk_view_reshape(view.stream, sk_shape1(count_of(&view))));
    view.stream = support_keep(sk_view_box(row, sk_shape1(0), sk_shape1(count)));
    return view;
}

static bool share_a_number(const model *left, const model *right, size_t count) {
    for (size_t pair = 0; pair < count * count; pair++) {
        if (left->numbers[pair / count] == right->numbers[pair % count]) {
            return true;
        }
    }
    return false;
}

START_TEST(two_views_keep_old_values_and_share_no_destination) {
    seed = (uint64_t)_i + 2 * KIND_COUNT;
    int refusals = 0;
    for (int chain = 0; chain < CHAINS; chain++) {
        const model first = make_first(_i);
        model left = take_chain(first, false);
        model right = take_chain(first, false);
        const size_t count =
            1 + below(count_of(&left) < count_of(&right) ? count_of(&left) : count_of(&right));
        left = take_front(left, count);
        right = take_front(right, count);
        int *const expected = support_ramp(count_of(&first));
        for (size_t index = 0; index < count; index++) {
            expected[left.numbers[index]] = 2 * right.numbers[index];
        }
        EXPECT_OK(add(right.stream, right.stream, left.stream));
        ck_assert_mem_eq(support_download(first.stream), expected, count_of(&first) * sizeof(int));

        const sk_status status =
            split(support_new(SK_INT, sk_shape1(1)), left.stream, right.stream);
        ck_assert_int_eq(status, share_a_number(&left, &right, count) ? SK_ERROR_ARGUMENT : SK_OK);
        refusals += status != SK_OK;
    }
    ck_assert(refusals > 0 && refusals < CHAINS);
}
END_TEST

/* The larger are copied a task's part at a time. A view that is its own output must not be. */
START_TEST(planes_are_strided_resized_and_transposed) {
    const size_t rows = _i % 2 ? 702 : 14;
    const size_t columns = _i % 2 ? 1546 : 22;
    const sk_shape shape = sk_shape2(rows, columns);
    sk_stream *const source = _i < 2 ? support_new_ramp(shape)
                                     : support_wrap(SK_INT, shape, support_ramp(rows * columns));
    const sk_stream *const zero = support_new(SK_INT, sk_shape1(1));
    const sk_shape resized[] = {sk_shape2(2 * rows, 2 * columns), sk_shape2(rows + 5, columns - 3),
                                sk_shape2(rows, columns / 2)};
    for (const sk_shape *to = resized; to < resized + COUNT_OF(resized); to++) {
        sk_stream *const r = support_new(SK_INT, *to);
        EXPECT_OK(add(support_keep(sk_view_resize(source, *to)), zero, r));
        const int *got = support_download(r);
        for (size_t y = 0; y < to->extent[0]; y++) {
            for (size_t x = 0; x < to->extent[1]; x++) {
                EXPECT_QUIETLY((size_t)*got++ ==
                               y * rows / to->extent[0] * columns + x * columns / to->extent[1]);
            }
        }
    }
    const sk_stream *const half =
        support_keep(sk_view_box(source, sk_shape2(0, 0), sk_shape2(rows / 2, columns / 2)));
    EXPECT_OK(add(support_keep(sk_view_resize(half, shape)), zero, source));
    EXPECT_OK(number(support_keep(sk_view_transpose(source))));
    const int *got = support_download(source);
    for (size_t y = 0; y < rows; y++) {
        for (size_t x = 0; x < columns; x++) {
            EXPECT_QUIETLY((size_t)*got++ == y / 2 * columns + x / 2 + x * rows + y);
        }
    }
}
END_TEST

void views_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, planes_are_strided_resized_and_transposed, 0, 4);
    tcase_add_loop_test(tests, any_chain_of_views_can_be_read, 0, KIND_COUNT);
    tcase_add_loop_test(tests, a_chain_of_views_writes_its_own_elements_and_no_others, 0, GRID);
    tcase_add_loop_test(tests, two_views_keep_old_values_and_share_no_destination, 0, GRID);
}
