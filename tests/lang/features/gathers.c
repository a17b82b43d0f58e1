/* Matrix products that are large enough to be split into blocks and among threads. */
#include "gathers.sk.h"
#include "host.h"

/* Small whole numbers, whose sums are exact in any order. */
static fenced matrix_new(size_t rows, size_t columns, fence_side side) {
    const fenced memory = fenced_new(rows * columns * sizeof(float), side);
    for (uint32_t i = 0; i < rows * columns; i++)
        ((float *)memory.data)[i] = (float)(i * 2654435761U >> 28);
    return memory;
}

static void check_product(size_t rows, size_t inner, size_t columns, fence_side side) {
    const fenced all[] = {matrix_new(rows, inner, side), matrix_new(inner, columns, side),
                          matrix_new(rows, columns, side)};
    float *a = all[0].data;
    float *b = all[1].data;
    float *c = all[2].data;
    REQUIRE_OK(k_product(host_wrap(SK_FLOAT, sk_shape2(rows, inner), a),
                         host_wrap(SK_FLOAT, sk_shape2(inner, columns), b),
                         host_wrap(SK_FLOAT, sk_shape2(rows, columns), c)));
    for (size_t i = 0; i < rows * columns; i++) {
        float sum = 0;
        for (size_t k = 0; k < inner; k++)
            sum += a[i / columns * inner + k] * b[k * columns + i % columns];
        REQUIRE(c[i] == sum, "wrong at %zu of %zu x %zu x %zu", i, rows, inner, columns);
    }
    host_free_streams();
    for (size_t i = 0; i < COUNT_OF(all); i++)
        fenced_free(all[i]);
}

void host_test(void) {
    check_product(131, 70, 263, FENCE_AFTER);
    check_product(64, 128, 256, FENCE_BEFORE);
    check_product(25, 2100, 131, FENCE_AFTER);
    check_product(300, 33, 7, FENCE_BEFORE);
}
