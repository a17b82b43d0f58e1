/* Every length up to two tiles and one, and thin shapes, with each array against a page that cannot
 * be touched, at every alignment, and with padded rows. */
#include "host.h"
#include "tails.sk.h"

#include <string.h>

enum { TILE_WIDTH = 128, TILE_HEIGHT = 8, UNTOUCHED = 0xa5 };

/* How the arrays of one run lie in memory. */
typedef struct layout {
    size_t rows, columns;
    size_t gap;     /* elements between an array and its fence */
    size_t padding; /* elements between rows */
    fence_side side;
} layout;

typedef struct array {
    fenced memory;
    unsigned char *first;
    size_t element_size;
    sk_stream *stream;
} array;

#define AT(type, name, y, x) ((type *)(name).first)[(y) * (form->columns + form->padding) + (x)]
#define EACH_PLACE(y, x)                                                                           \
    for (size_t y = 0; y < form->rows; y++)                                                        \
        for (size_t x = 0; x < form->columns; x++)
#define REQUIRE_AT(condition, y, x)                                                                \
    REQUIRE(condition, "wrong at [%zu][%zu] of %zu x %zu, gap %zu, padding %zu", y, x, form->rows, \
            form->columns, form->gap, form->padding)

static array array_new(const layout *form, sk_type type) {
    const size_t size = sk_type_size(type);
    const size_t pitch = form->columns + form->padding;
    const size_t span = form->rows ? form->rows * pitch - form->padding : 0;
    const fenced memory = fenced_new((span + form->gap) * size, form->side);
    memset(memory.data, UNTOUCHED, memory.size);
    unsigned char *first = memory.data;
    if (form->side == FENCE_BEFORE)
        first += form->gap * size;
    return (array){memory, first, size,
                   host_wrap_rows(type, form->rows, form->columns, pitch, first)};
}

/* Fails if a byte that belongs to no element has changed. */
static void array_free(const layout *form, array self) {
    const size_t pitch = (form->columns + form->padding) * self.element_size;
    for (size_t y = 0; y < form->rows; y++)
        memset(self.first + y * pitch, UNTOUCHED, form->columns * self.element_size);
    const unsigned char *bytes = self.memory.data;
    const size_t size = self.memory.size;
    REQUIRE(size == 0 || (bytes[0] == UNTOUCHED && memcmp(bytes, bytes + 1, size - 1) == 0),
            "a byte outside %zu x %zu was written", form->rows, form->columns);
    fenced_free(self.memory);
}

static float cell(size_t y, size_t x) {
    return (float)((y * 37 + x * 11) % 97);
}

static array cells_new(const layout *form) {
    const array cells = array_new(form, SK_FLOAT);
    EACH_PLACE(y, x) {
        AT(float, cells, y, x) = cell(y, x);
    }
    return cells;
}

static float expected_cross_sum(const layout *form, size_t y, size_t x) {
    return cell(y - (y > 0), x) + cell(y, x - (x > 0)) + cell(y, x + (x + 1 < form->columns)) +
           cell(y + (y + 1 < form->rows), x) + (float)(y % 8);
}

static void check_floats(const layout *form) {
    const array a = cells_new(form);
    const array r = array_new(form, SK_FLOAT);
    double sum = -1;
    REQUIRE_OK(k_total(a.stream, &sum));
    REQUIRE_OK(k_add(a.stream, a.stream, r.stream));
    EACH_PLACE(y, x) {
        REQUIRE_AT(AT(float, r, y, x) == 2 * cell(y, x), y, x);
        sum -= cell(y, x);
    }
    REQUIRE(sum == 0, "the sum of %zu x %zu is off by %g", form->rows, form->columns, sum);
    REQUIRE_OK(k_cross_sum(a.stream, r.stream));
    EACH_PLACE(y, x) {
        REQUIRE_AT(AT(float, r, y, x) == expected_cross_sum(form, y, x), y, x);
    }
    host_free_streams();
    array_free(form, a);
    array_free(form, r);
}

static void check_mixed_sizes(const layout *form) {
    const array a = array_new(form, SK_UCHAR);
    const array b = array_new(form, SK_FLOAT3);
    const array total = array_new(form, SK_DOUBLE);
    const array r = array_new(form, SK_UCHAR3);
    EACH_PLACE(y, x) {
        AT(uint8_t, a, y, x) = (uint8_t)cell(y, x);
        AT(sk_float3, b, y, x) = (sk_float3){cell(x, y), 2, 3};
        AT(double, total, y, x) = (double)x;
    }
    REQUIRE_OK(k_mix(a.stream, b.stream, total.stream, r.stream));
    EACH_PLACE(y, x) {
        const sk_uchar3 got = AT(sk_uchar3, r, y, x);
        const int byte = (int)cell(y, x);
        REQUIRE_AT(got.x == byte + 3 && got.y == byte + 2 && got.z == byte + (int)cell(x, y), y, x);
        REQUIRE_AT(AT(double, total, y, x) == (double)x + byte, y, x);
    }
    host_free_streams();
    const array all[] = {a, b, total, r};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        array_free(form, all[i]);
}

/* The iteration is chaotic, so a tail that rounded otherwise than a tile would show. */
static void check_tiles_agree(const layout *form) {
    enum { STEPS = 40 };
    float start = 0.3F;
    float alone = 0;
    REQUIRE_OK(k_iterate(host_wrap(SK_FLOAT, sk_shape1(1), &start), STEPS,
                         host_wrap(SK_FLOAT, sk_shape1(1), &alone)));
    const array r = array_new(form, SK_FLOAT);
    EACH_PLACE(y, x) {
        AT(float, r, y, x) = start;
    }
    REQUIRE_OK(k_iterate(r.stream, STEPS, r.stream));
    EACH_PLACE(y, x) {
        REQUIRE_AT(AT(float, r, y, x) == alone, y, x);
    }
    host_free_streams();
    array_free(form, r);
}

static void check(layout form) {
    check_floats(&form);
    check_mixed_sizes(&form);
    check_tiles_agree(&form);
}

static void check_both_sides(size_t rows, size_t columns, size_t gap, size_t padding) {
    check((layout){rows, columns, gap, padding, FENCE_BEFORE});
    check((layout){rows, columns, gap, padding, FENCE_AFTER});
}

void host_test(void) {
    for (size_t length = 0; length <= 2 * TILE_WIDTH + 1; length++)
        check_both_sides(1, length, 0, 0);
    for (size_t gap = 1; gap <= 15; gap++)
        check_both_sides(1, TILE_WIDTH + 19, gap, 0);

    static const size_t widths[] = {0, 1, 2, 15, 17, 32, 63, 65, 127, 128, 129, 130, 259};
    for (size_t rows = 0; rows <= 2 * TILE_HEIGHT + 3; rows++)
        for (size_t i = 0; i < COUNT_OF(widths); i++)
            check((layout){rows, widths[i], 0, (rows + i) % 2 * 3, (fence_side)(i / 2 % 2)});

    /* Long enough for several threads, and on a GPU for more groups than a grid has rows. */
    const size_t length = strcmp(sk_target(), "cuda") == 0 ? 20000000 : 70001;
    check((layout){length, 1, 0, 0, FENCE_AFTER});
    check((layout){1, length, 0, 0, FENCE_AFTER});
}
