/* Tests Philox, random_uniform and random_normal on each target that is present. */
#define _XOPEN_SOURCE 700
#include <check.h>
#include <math.h>
#include <run_suite.h>
#include <stdio.h>
#include <stdlib.h>
#include <streamrt.h>

/* From random.sk. */
sk_status blocks(const sk_stream *counter, const sk_stream *key, sk_stream *block);
sk_status draw(uint64_t seed, const sk_stream *counter, sk_stream *uniform, sk_stream *normal);

enum { COUNT = 1 << 16 };

static const uint64_t seed = 0x0123456789abcdefU;
static uint64_t counters[COUNT];
static float uniforms[COUNT], normals[COUNT];
static sk_uint4 block_counters[COUNT], block_results[COUNT];
static sk_uint2 block_keys[COUNT];

static void make_blocks(size_t count) {
    sk_stream *counter = sk_stream_wrap(SK_UINT4, sk_shape1(count), block_counters);
    sk_stream *key = sk_stream_wrap(SK_UINT2, sk_shape1(count), block_keys);
    sk_stream *block = sk_stream_wrap(SK_UINT4, sk_shape1(count), block_results);
    ck_assert_int_eq(blocks(counter, key, block), SK_OK);
    sk_stream_free(counter);
    sk_stream_free(key);
    sk_stream_free(block);
}

/* The counters are consecutive, and carry into their upper half. */
static void make_draws(void) {
    for (size_t i = 0; i < COUNT; i++)
        counters[i] = 0x500000000U - COUNT / 2 + i;
    sk_stream *counter = sk_stream_wrap(SK_ULONG, sk_shape1(COUNT), counters);
    sk_stream *uniform = sk_stream_wrap(SK_FLOAT, sk_shape1(COUNT), uniforms);
    sk_stream *normal = sk_stream_wrap(SK_FLOAT, sk_shape1(COUNT), normals);
    ck_assert_int_eq(draw(seed, counter, uniform, normal), SK_OK);
    sk_stream_free(counter);
    sk_stream_free(uniform);
    sk_stream_free(normal);
}

static void use_target(int index) {
    sk_target_info info;
    ck_assert(sk_describe_target((size_t)index, &info));
    ck_assert_int_eq(sk_use_target(info.name), SK_OK);
}

/* The known answers that its authors publish with Random123, each in every lane. */
START_TEST(philox_gives_the_published_answers) {
    static const struct {
        sk_uint4 counter;
        sk_uint2 key;
        sk_uint4 block;
    } answers[] = {
        {{0, 0, 0, 0}, {0, 0}, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
        {{~0U, ~0U, ~0U, ~0U}, {~0U, ~0U}, {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
        {{0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344},
         {0xa4093822, 0x299f31d0},
         {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}},
    };
    enum { ANSWERS = sizeof answers / sizeof *answers, LENGTH = 400 };
    use_target(_i);
    for (size_t i = 0; i < LENGTH; i++) {
        block_counters[i] = answers[i % ANSWERS].counter;
        block_keys[i] = answers[i % ANSWERS].key;
    }
    make_blocks(LENGTH);
    for (size_t i = 0; i < LENGTH; i++)
        ck_assert_mem_eq(&block_results[i], &answers[i % ANSWERS].block, sizeof(sk_uint4));
}
END_TEST

/* The formulas are those of docs/math.md. Near a uniform of 1 its rounding to float shows. */
static bool follows_from_block(size_t i) {
    const sk_uint4 block = block_results[i];
    const double uniform = (float)(block.z >> 1) * 0x1p-31F + 0x1p-32F;
    const double radius = sqrt(-2 * log(uniform));
    const double normal = radius * sin((int32_t)block.w * 0x1p-32 * M_PI);
    return uniforms[i] == (block.x >> 8) * 0x1p-24 &&
           fabs(normals[i] - normal) <= 0x1p-21 * fabs(normal);
}

START_TEST(draws_follow_from_the_block_of_seed_and_counter) {
    use_target(_i);
    make_draws();
    for (size_t i = 0; i < COUNT; i++) {
        block_counters[i] = (sk_uint4){(uint32_t)counters[i], (uint32_t)(counters[i] >> 32), 0, 0};
        block_keys[i] = (sk_uint2){(uint32_t)seed, (uint32_t)(seed >> 32)};
    }
    make_blocks(COUNT);
    size_t agreeing = 0;
    while (agreeing < COUNT && follows_from_block(agreeing))
        agreeing++;
    ck_assert_uint_eq(agreeing, COUNT);
}
END_TEST

static int compare_floats(const void *left, const void *right) {
    const float a = *(const float *)left;
    const float b = *(const float *)right;
    return (a > b) - (a < b);
}

/* Kolmogorov and Smirnov's statistic, which a uniform sample takes past 1.95 once in 1,000. */
static double distance_from_uniform(float *values) {
    qsort(values, COUNT, sizeof *values, compare_floats);
    double distance = 0;
    for (size_t i = 0; i < COUNT; i++)
        distance = fmax(distance, fabs(values[i] - ((double)i + 0.5) / COUNT));
    return distance * sqrt(COUNT);
}

START_TEST(draws_have_their_distributions_and_are_uncorrelated) {
    use_target(_i);
    make_draws();
    double covariance = 0;
    for (size_t i = 0; i < COUNT; i++) {
        covariance += (uniforms[i] - 0.5) * normals[i];
        normals[i] = (float)(erfc(-normals[i] * M_SQRT1_2) / 2);
    }
    ck_assert_double_lt(fabs(covariance) * sqrt(12.0 / COUNT), 3.3);
    ck_assert_double_lt(distance_from_uniform(uniforms), 1.95);
    ck_assert_double_lt(distance_from_uniform(normals), 1.95);
}
END_TEST

int main(void) {
    TCase *tests = tcase_create("random");
    sk_target_info info;
    for (int i = 0; sk_describe_target((size_t)i, &info); i++) {
        if (!info.available) {
            printf("skipped %s: %s\n", info.name, info.detail);
            continue;
        }
        tcase_add_loop_test(tests, philox_gives_the_published_answers, i, i + 1);
        tcase_add_loop_test(tests, draws_follow_from_the_block_of_seed_and_counter, i, i + 1);
        tcase_add_loop_test(tests, draws_have_their_distributions_and_are_uncorrelated, i, i + 1);
    }
    Suite *suite = suite_create("math");
    suite_add_tcase(suite, tests);
    /* A device's driver does not survive a fork. */
    return run_suite(suite, CK_NOFORK);
}
