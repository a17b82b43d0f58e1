/* Numbers to and from text, against the C library. */
#include "data/number.h"

#include <check.h>
#include <float.h>
#include <run_suite.h>
#include <stdio.h>
#include <stdlib.h>

enum { SAMPLES = 20000 };

static const ir_field single = {.kind = IR_F32};
static const ir_field wide = {.kind = IR_F64};

static uint64_t next_random(uint64_t *state) {
    *state ^= *state << 13;
    *state ^= *state >> 7;
    *state ^= *state << 17;
    return *state;
}

/* Most lie where the powers of ten are exact, and some anywhere. */
static double random_real(uint64_t *state) {
    const uint64_t choice = next_random(state);
    const int range = choice % 8 ? 100 : 1070;
    const int exponent = (int)((choice >> 8) % (uint64_t)(2 * range)) - range - 53;
    return ldexp((double)(next_random(state) >> 11), exponent) * (choice & 16 ? -1 : 1);
}

static void check_reading(const char *string) {
    float narrow = 0;
    double full = 0;
    number_store_text(&single, &narrow, string, strlen(string));
    number_store_text(&wide, &full, string, strlen(string));
    if (narrow != strtof(string, NULL) || full != strtod(string, NULL))
        ck_abort_msg("%s was read as %a and %a", string, narrow, full);
}

static const char *format(const ir_field *field, const void *value, char *out) {
    out[number_format(field, value, out)] = '\0';
    return out;
}

START_TEST(reads_as_the_library_does) {
    uint64_t state = 1;
    char string[64];
    for (int i = 0; i < SAMPLES; i++) {
        snprintf(string, sizeof string, i % 2 ? "%.*g" : "%.*e", i % 21, random_real(&state));
        check_reading(string);
    }
}
END_TEST

START_TEST(rounds_once_near_ties) {
    uint64_t state = 2;
    char string[64];
    for (int i = 0; i < SAMPLES; i++) {
        const double value = random_real(&state);
        const number tie = i % 2 ? ((number)value + nextafter(value, 0)) / 2
                                 : ((number)(float)value + nextafterf((float)value, 0)) / 2;
        snprintf(string, sizeof string, "%.*Le", 17 + i % 3 * (i % 5), tie);
        check_reading(string);
    }
}
END_TEST

START_TEST(writes_what_reads_back) {
    uint64_t state = 3;
    char string[NUMBER_TEXT_SIZE];
    for (int i = 0; i < SAMPLES; i++) {
        const double value = i < 2098 ? ldexp(1, i - 1074) : random_real(&state);
        const float narrow = (float)value;
        if (strtod(format(&wide, &value, string), NULL) != value ||
            strtof(format(&single, &narrow, string), NULL) != narrow)
            ck_abort_msg("%a was written as %s", value, string);
    }
}
END_TEST

START_TEST(keeps_short_numbers_short) {
    uint64_t state = 4;
    char typed[64];
    char string[NUMBER_TEXT_SIZE];
    for (int i = 0; i < SAMPLES; i++) {
        const int digits = 1 + i % DBL_DIG;
        snprintf(typed, sizeof typed, "%.*g", digits,
                 ldexp((double)next_random(&state), -64 - i % 60));
        const double value = strtod(typed, NULL);
        const float narrow = strtof(typed, NULL);
        if (strcmp(format(&wide, &value, string), typed) != 0 ||
            (digits <= FLT_DIG && strcmp(format(&single, &narrow, string), typed) != 0))
            ck_abort_msg("%s was written as %s", typed, string);
    }
}
END_TEST

static const struct {
    const char *string;
    ir_kind kind;
    number_loss loss;
    const char *written;
} cases[] = {
    {"18446744073709551615", IR_U64, LOSS_NONE, "18446744073709551615"},
    {"18446744073709551616", IR_U64, LOSS_RANGE, NULL},
    {"-9223372036854775808", IR_I64, LOSS_NONE, "-9223372036854775808"},
    {"-9223372036854775809", IR_I64, LOSS_RANGE, NULL},
    {"1.0e3", IR_I16, LOSS_NONE, "1000"},
    {"0xff", IR_U8, LOSS_NONE, "255"},
    {"TRUE", IR_U8, LOSS_NONE, "1"},
    {"2.5", IR_I32, LOSS_FRACTION, NULL},
    {"-1", IR_U32, LOSS_RANGE, NULL},
    {"nan", IR_I32, LOSS_RANGE, NULL},
    {"16777217", IR_F32, LOSS_ROUNDED, "16777216"},
    {"1e-60", IR_F32, LOSS_ROUNDED, "0"},
    {"1e-9999", IR_F64, LOSS_ROUNDED, "0"},
    {"1e39", IR_F32, LOSS_RANGE, NULL},
    {"1e9999", IR_F64, LOSS_RANGE, NULL},
    {"3.4028235e38", IR_F32, LOSS_NONE, "3.4028235e+38"},
    {"-0.0", IR_F32, LOSS_NONE, "-0"},
    {"-Inf", IR_F32, LOSS_NONE, "-inf"},
    {"+.5", IR_F64, LOSS_NONE, "0.5"},
    {"12.", IR_F64, LOSS_NONE, "12"},
    {"1234.5e-1", IR_F64, LOSS_NONE, "123.45"},
    {"1e15", IR_F64, LOSS_NONE, "1e+15"},
    {"", IR_F32, LOSS_NO_NUMBER, NULL},
    {"-", IR_F32, LOSS_NO_NUMBER, NULL},
    {".", IR_F32, LOSS_NO_NUMBER, NULL},
    {"1e", IR_F32, LOSS_NO_NUMBER, NULL},
    {"1e+", IR_F32, LOSS_NO_NUMBER, NULL},
    {"1.2.3", IR_F32, LOSS_NO_NUMBER, NULL},
    {"1234567:90", IR_F64, LOSS_NO_NUMBER, NULL},
};

START_TEST(tells_what_is_lost) {
    const ir_field field = {.kind = cases[_i].kind};
    uint64_t held = 0;
    char string[NUMBER_TEXT_SIZE];
    ck_assert_int_eq(number_store_text(&field, &held, cases[_i].string, strlen(cases[_i].string)),
                     cases[_i].loss);
    if (cases[_i].written)
        ck_assert_str_eq(format(&field, &held, string), cases[_i].written);
}
END_TEST

int main(void) {
    Suite *suite = suite_create("numbers");
    TCase *tests = tcase_create("text");
    tcase_add_test(tests, reads_as_the_library_does);
    tcase_add_test(tests, rounds_once_near_ties);
    tcase_add_test(tests, writes_what_reads_back);
    tcase_add_test(tests, keeps_short_numbers_short);
    tcase_add_loop_test(tests, tells_what_is_lost, 0, (int)COUNT_OF(cases));
    suite_add_tcase(suite, tests);
    return run_suite(suite, CK_NOFORK);
}
