/* Streams whose offsets and counts do not fit 32 bits, and positions that do not fit a float. */
#include "host.h"
#include "large.sk.h"

#include <string.h>

static void check_far_gather(void) {
    enum { WIDTH = 1 << 15, ROWS = (1 << 14) + 1, LENGTH = ROWS * WIDTH, COUNT = 67 };
    const fenced memory = fenced_new(LENGTH * sizeof(float), FENCE_AFTER);
    float *a = memory.data;
    int32_t indices[COUNT];
    sk_float2 r[COUNT];
    for (int32_t i = 0; i < COUNT; i++) {
        indices[i] = i % 3 ? LENGTH - i * i : i;
        a[indices[i]] = (float)i + 1;
    }
    REQUIRE_OK(k_fetch(
        host_wrap(SK_FLOAT, sk_shape1(LENGTH), a), host_wrap(SK_FLOAT, sk_shape2(ROWS, WIDTH), a),
        host_wrap(SK_INT, sk_shape1(COUNT), indices), host_wrap(SK_FLOAT2, sk_shape1(COUNT), r)));
    for (int i = 0; i < COUNT; i++)
        REQUIRE(r[i].x == (float)i + 1 && r[i].y == r[i].x, "wrong at index %d", indices[i]);
    host_free_streams();
    fenced_free(memory);
}

/* An output larger than the caches is stored past them, from the first aligned element on. */
static void check_uncached_output(int32_t *memory) {
    enum { LENGTH = (1 << 27) + 5 };
    memory[0] = memory[LENGTH + 1] = -1;
    REQUIRE_OK(k_number(host_wrap(SK_INT, sk_shape1(LENGTH), memory + 1)));
    for (int32_t i = 0; i <= LENGTH; i++)
        REQUIRE(memory[i] == i - 1, "wrong at %d", i - 1);
    REQUIRE(memory[LENGTH + 1] == -1, "an element past the end was written");
}

/* All but two of the bytes are 1. */
static void check_long_compaction(sk_stream *stream, const uint8_t *bytes, size_t length) {
    size_t count = 0;
    REQUIRE_OK(k_keep_ones(stream, stream, &count));
    REQUIRE(count == length - 2 && bytes[5] == 2 && bytes[count - 1] == 2 && bytes[count] == 8,
            "%zu were kept", count);
}

static void check_long_stream(void) {
    const size_t length = ((size_t)1 << 31) + 17;
    const fenced memory = fenced_new(length, FENCE_AFTER);
    uint8_t *bytes = memory.data;
    bytes[5] = bytes[length - 2] = 7;
    sk_stream *stream = host_wrap(SK_UCHAR, sk_shape1(length), bytes);
    REQUIRE_OK(k_increment(stream));
    REQUIRE(bytes[5] == 8 && bytes[length - 2] == 8 && bytes[length - 1] == 1, "the map is wrong");
    int64_t ones = 0;
    REQUIRE_OK(k_count(stream, &ones));
    REQUIRE(ones == (int64_t)length - 2, "the count is %lld", (long long)ones);
    REQUIRE(k_exact_index(stream, stream) == SK_ERROR_SHAPE, "an extent past INT_MAX was taken");
    /* The stream ends at a page, so what follows its odd 17 bytes is aligned. */
    if (!host_uses_device()) {
        check_long_compaction(stream, bytes, length);
        check_uncached_output((int32_t *)(bytes + 17));
    }
    host_free_streams();
    fenced_free(memory);
}

static void check_far_positions(void) {
    enum { LENGTH = (1 << 24) + 301 };
    static uint8_t a[LENGTH];
    static uint8_t r[LENGTH];
    for (size_t i = 0; i < LENGTH; i++)
        a[i] = (uint8_t)(i * 6);
    const sk_stream *source = host_wrap(SK_UCHAR, sk_shape1(LENGTH), a);
    sk_stream *result = host_wrap(SK_UCHAR, sk_shape1(LENGTH), r);
    REQUIRE_OK(k_exact_index(source, result));
    for (size_t i = 0; i < LENGTH; i++)
        REQUIRE(r[i] == (uint8_t)(i * 7), "wrong at %zu", i);

    if (k_rounded_index(source, result) == SK_OK)
        REQUIRE(memcmp(a, r, LENGTH) == 0, "positions were rounded without a word");
    else
        REQUIRE(strstr(sk_last_error(), "instance()"), "%s", sk_last_error());
}

void host_test(void) {
    check_far_positions();
    /* A device on this machine holds copies besides. */
    host_need_memory(host_uses_device() ? 7 : 3);
    check_far_gather();
    check_long_stream();
}
