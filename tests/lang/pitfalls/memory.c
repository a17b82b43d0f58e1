/* Sources that overlap destinations keep their old value, and structs lie as they do in C. */
#include "host.h"
#include "memory.sk.h"

#include <string.h>

_Static_assert(sizeof(sk_float3) == 12, "vectors are packed");
_Static_assert(offsetof(Particle, position) == 4 && offsetof(Particle, mass) == 16 &&
                   offsetof(Particle, alive) == 24 && sizeof(Particle) == 32,
               "members lie where C puts them");

enum { CAPACITY = 200000 };

static float data[CAPACITY];

static float old(size_t i) {
    return (float)(i * 7 % 1001);
}

static void reset(size_t length) {
    host_free_streams();
    for (size_t i = 0; i < length; i++)
        data[i] = old(i);
}

static sk_stream *part(size_t start, size_t length) {
    return host_wrap(SK_FLOAT, sk_shape1(length), data + start);
}

#define REQUIRE_EACH(i, length, condition)                                                         \
    for (size_t i = 0; i < (length); i++)                                                          \
    REQUIRE(condition, "wrong at %zu of %zu", i, length)

static void check_shifted(size_t length, size_t from, size_t to) {
    reset(length + 1);
    REQUIRE_OK(k_increment(part(from, length), part(to, length)));
    REQUIRE_EACH(i, length, data[to + i] == old(from + i) + 1);
}

static float blurred(size_t i, size_t length) {
    return old(i - (i > 0)) + old(i) + old(i + (i + 1 < length));
}

static void check_blur_in_place(size_t length) {
    reset(length);
    sk_stream *owned = host_owned_copy(SK_FLOAT, sk_shape1(length), data);
    sk_stream *wrapped = part(0, length);
    REQUIRE_OK(k_blur(wrapped, wrapped));
    REQUIRE_EACH(i, length, data[i] == blurred(i, length));

    memset(data, 0, length * sizeof *data);
    REQUIRE_OK(k_blur(owned, owned));
    REQUIRE_OK(sk_stream_download(owned, data));
    REQUIRE_EACH(i, length, data[i] == blurred(i, length));
}

static void check_broadcast_of_own_element(size_t length) {
    reset(length);
    REQUIRE_OK(k_increment(part(0, 1), part(0, length)));
    REQUIRE_EACH(i, length, data[i] == old(0) + 1);
}

static void check_crossed(size_t length) {
    reset(2 * length);
    sk_stream *low = part(0, length);
    sk_stream *high = part(length, length);
    REQUIRE_OK(k_exchange(low, high, low, high));
    REQUIRE_EACH(i, length, data[i] == old(length + i));
    REQUIRE_EACH(i, length, data[length + i] == old(length + i) + old(i));
}

/* The two halves of each row: their spans overlap, and they share no element. */
static void check_interleaved_destinations(void) {
    const size_t rows = 9;
    const size_t half = 20;
    reset(rows * 2 * half);
    sk_stream *left = host_wrap_rows(SK_FLOAT, rows, half, 2 * half, data);
    sk_stream *right = host_wrap_rows(SK_FLOAT, rows, half, 2 * half, data + half);
    REQUIRE_OK(k_exchange(left, right, left, right));
    REQUIRE_EACH(i, rows * 2 * half,
                 data[i] == (i / half % 2 ? old(i) + old(i - half) : old(i + half)));
}

static void check_refusals(void) {
    const size_t length = 50;
    reset(2 * length);
    sk_stream *x = part(0, length);
    REQUIRE(k_exchange(x, x, x, x) == SK_ERROR_ARGUMENT, "one destination was taken twice");
    REQUIRE(k_exchange(x, x, x, part(length - 1, length)) == SK_ERROR_ARGUMENT,
            "destinations that share an element were taken");
    REQUIRE(strstr(sk_last_error(), "first") && strstr(sk_last_error(), "second"), "%s",
            sk_last_error());
    REQUIRE(k_increment(NULL, x) == SK_ERROR_ARGUMENT, "a null stream was taken");
    REQUIRE(k_increment(host_wrap(SK_INT, sk_shape1(length), data), x) == SK_ERROR_TYPE,
            "ints were taken for floats");
    REQUIRE(k_advance(x, (Particle){0}, x, x) == SK_ERROR_TYPE, "floats were taken for structs");
    REQUIRE(strstr(sk_last_error(), "Particle"), "%s", sk_last_error());
    REQUIRE_EACH(i, 2 * length, data[i] == old(i));
}

static void check_owned_structs(void) {
    Particle particles[] = {{1, {2, 3, 4}, 0.1, true}, {-5, {6, 7, 8}, 0.7, false}};
    sk_stream *stream = host_owned_copy(SK_TYPE_Particle, sk_shape1(2), particles);
    REQUIRE_OK(k_advance(stream, (Particle){1, {10, 20, 30}, 2, true}, stream, stream));
    REQUIRE_OK(sk_stream_download(stream, particles));
    const Particle last = particles[1];
    REQUIRE(last.tag == -4 && last.position.x == 18 && last.position.z == 37 && last.mass == 0.2 &&
                last.alive && !particles[0].alive && particles[0].mass == 1.4,
            "a struct came back wrong");
}

void host_test(void) {
    static const size_t lengths[] = {1, 5, 9, 17, 33, 65, 129, 1000, CAPACITY / 2};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        check_shifted(lengths[i], 0, 0);
        check_shifted(lengths[i], 0, 1);
        check_shifted(lengths[i], 1, 0);
        check_blur_in_place(lengths[i]);
        check_broadcast_of_own_element(lengths[i]);
        check_crossed(lengths[i]);
    }
    check_interleaved_destinations();
    check_refusals();
    check_owned_structs();
}
