/* Checks each operation of one level against the compiler's own arithmetic, on edge values and
 * random ones, and each access to memory beside pages that fault.
 *
 *   test_ops [scalar|sse|avx2|avx512]     the default is every level that the processor has */
#define _DEFAULT_SOURCE
#include "cases.h"
#include "ir/arith.h"

#include <check.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_EDGES = 256, RANDOM_ROUNDS = 2000, ACCESS_ROUNDS = 200, SKIPPED = 77 };

static const struct {
    const char *name;
    const level *cases;
} levels[] = {{"scalar", &scalar_level},
              {"sse", &sse_level},
              {"avx2", &avx2_level},
              {"avx512", &avx512_level}};

static uint64_t next_random(uint64_t *state) {
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (*state ^ *state >> 29) * 0xbf58476d1ce4e5b9U;
}

static uint64_t get_lane(const lanes *value, ir_kind kind, uint32_t lane) {
    return ir_kind_size(kind) == 8 ? value->u64[lane] : value->u32[lane];
}

static void set_lane(lanes *value, ir_kind kind, uint32_t lane, uint64_t bits) {
    if (ir_kind_size(kind) == 8)
        value->u64[lane] = bits;
    else
        value->u32[lane] = (uint32_t)bits;
}

/* ---- Arithmetic ---- */

/* Powers of two where a type or a rounding trick ends, their neighbours, and all those negated. */
static size_t edge_values(ir_kind kind, uint64_t *edges) {
    static const int powers[] = {0, 1, 5, 6, 16, 22, 23, 24, 25, 31, 32, 51, 52, 53, 62, 63, 64};
    static const double reals[] = {0, 0.5, 1.5, 2.5, 1e-40, 1e-310, 1e38, 1e308, INFINITY, NAN};
    /* The last two round to the wrong float by way of a double. */
    static const int64_t integers[] = {7, 0x01ffffff, 0x4000004000000001, INT64_MIN + 0x8000000001};
    const bool real = ir_is_real(kind);
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(powers); i++) {
        const uint64_t bits =
            real ? ir_bits_of_real(kind, ldexp(1, powers[i])) : UINT64_C(1) << powers[i] % 64;
        for (uint64_t step = 0; step < 3; step++)
            edges[count++] = bits + step - 1;
    }
    for (size_t i = 0; i < (real ? COUNT_OF(reals) : COUNT_OF(integers)); i++)
        edges[count++] = real ? ir_bits_of_real(kind, reals[i]) : (uint64_t)integers[i];
    for (size_t i = 0; i < count; i++)
        edges[count + i] = real ? edges[i] ^ ir_bits_of_real(kind, -0.0) : 0 - edges[i];
    return 2 * count;
}

static uint64_t random_value(ir_kind kind, uint64_t *state) {
    const uint64_t bits = next_random(state);
    const uint64_t choice = next_random(state) >> 32;
    const int64_t whole = (int64_t)bits >> (choice / 4 % 64);
    if (choice % 4 == 0)
        return bits;
    return ir_is_real(kind) ? ir_bits_of_real(kind, (double)whole / 4) : (uint64_t)whole;
}

static uint64_t apply(const arithmetic_case *test, ir_op op, const uint64_t *operands) {
    ir_node operand = {.type = ir_scalar(test->from)};
    const ir_node node = {.op = (uint8_t)op,
                          .type = ir_scalar(test->to),
                          .operand_count = (uint32_t)ir_ops[op].operands,
                          .operands = (ir_node *[]){&operand, &operand, &operand}};
    return ir_evaluate(&node, operands);
}

static uint64_t evaluate(const arithmetic_case *test, const uint64_t *in) {
    if (test->op == OP_UNFUSED)
        return apply(test, IR_ADD, (uint64_t[]){apply(test, IR_MUL, in), in[2]});
    return apply(test, (ir_op)test->op, in);
}

static bool agrees(const arithmetic_case *test, uint64_t operand, uint64_t got, uint64_t wanted) {
    if (got == wanted || !ir_is_real(test->to))
        return got == wanted;
    const double x = ir_real_of_bits(test->to, got);
    const double y = ir_real_of_bits(test->to, wanted);
    if (test->op == IR_RSQRT_ESTIMATE && /* which may take a subnormal for zero */
        (fpclassify((float)ir_real_of_bits(IR_F32, operand)) == FP_SUBNORMAL ||
         fabs(x / y - 1) <= 0x1.8p-12))
        return true;
    return isnan(x) && isnan(y);
}

static void check_lanes(const arithmetic_case *test, lanes *in) {
    const uint64_t second =
        test->form == FORM_UNIFORM_SECOND
            ? get_lane(&in[1], test->from, 0)
            : ir_bits_of_int(test->from, test->form == FORM_SECOND_IS_TWO ? 2 : 0);
    for (uint32_t lane = 0; test->form != FORM_FREE && lane < test->lane_count; lane++)
        set_lane(&in[1], test->from, lane, second);
    lanes out = {{0}};
    test->run(in, &out);
    for (uint32_t lane = 0; lane < test->lane_count; lane++) {
        uint64_t operands[3];
        for (size_t i = 0; i < 3; i++)
            operands[i] = get_lane(&in[i], test->from, lane);
        const uint64_t got = get_lane(&out, test->to, lane);
        const uint64_t wanted = evaluate(test, operands);
        if (!agrees(test, operands[0], got, wanted))
            ck_abort_msg("%s(%#" PRIx64 ", %#" PRIx64 ") in lane %u is %#" PRIx64 ", not %#" PRIx64,
                         test->name, operands[0], operands[1], lane, got, wanted);
    }
}

static void check_arithmetic(const arithmetic_case *test) {
    uint64_t edges[MAX_EDGES];
    const size_t count = edge_values(test->from, edges);
    uint64_t state = 1;
    for (size_t next = 0; next < count * count + RANDOM_ROUNDS * test->lane_count;) {
        lanes in[3] = {{{0}}};
        for (uint32_t lane = 0; lane < test->lane_count; lane++, next++) {
            for (size_t i = 0; i < 3; i++)
                set_lane(&in[i], test->from, lane, random_value(test->from, &state));
            if (next < count * count) {
                set_lane(&in[0], test->from, lane, edges[next % count]);
                set_lane(&in[1], test->from, lane, edges[next / count]);
            }
        }
        check_lanes(test, in);
    }
}

START_TEST(arithmetic_matches_the_compiler) {
    const level *cases = levels[_i].cases;
    for (size_t i = 0; i < cases->arithmetic_count; i++)
        check_arithmetic(&cases->arithmetic[i]);
}
END_TEST

/* ---- Memory ---- */

/* A page between two that fault, and what it should hold. */
typedef struct page {
    unsigned char *bytes;
    unsigned char *wanted;
    int64_t size;
} page;

/* In elements from the start of the page. Masked accesses hang over one of its ends. */
static int64_t choose_start(const memory_case *test, int64_t elements, uint64_t choice) {
    const int64_t count = test->lane_count;
    if (test->form == ACCESS_INDEXED || test->form == ACCESS_INDEXED_WHOLE)
        return elements / 2;
    const int64_t shift = test->form == ACCESS_STREAM ? 0 : (int64_t)(choice / 2) % (count + 1);
    const int64_t inset = test->form == ACCESS_MASKED ? -shift : shift;
    return choice % 2 ? inset : elements - count - inset;
}

static uint64_t read_element(ir_kind kind, const unsigned char *bytes) {
    uint64_t bits = 0;
    memcpy(&bits, bytes, ir_kind_size(kind));
    if (kind != IR_I8 && kind != IR_I16)
        return bits;
    const uint64_t sign = UINT64_C(1) << (8 * ir_kind_size(kind) - 1);
    return ((bits ^ sign) - sign) & UINT32_MAX;
}

static void check_access(const memory_case *test, const page *memory, uint64_t *state) {
    const ir_kind kind = ir_value_kind(test->kind);
    const int64_t size = ir_kind_size(test->kind);
    const int64_t elements = memory->size / size;
    const int64_t start = choose_start(test, elements, next_random(state) >> 32);
    const bool indexed = test->form == ACCESS_INDEXED || test->form == ACCESS_INDEXED_WHOLE;
    const bool sparse =
        (test->form == ACCESS_MASKED || test->form == ACCESS_INDEXED) && next_random(state) >> 63;
    access_operands a = {.memory = memory->bytes + start * size};
    lanes wanted = {{0}};
    for (uint32_t lane = 0; lane < test->lane_count; lane++) {
        const uint64_t bits = next_random(state);
        const int64_t at = indexed ? (int64_t)(bits >> 40) % elements : start + lane;
        const bool active = at >= 0 && at < elements && !(sparse && next_random(state) >> 63);
        set_lane(&a.value, kind, lane, bits);
        set_lane(&a.mask, kind, lane, active);
        set_lane(&a.offsets, test->offset_kind, lane, (uint64_t)(active ? at - start : elements));
        if (active && test->writes)
            memcpy(memory->wanted + at * size, &bits, (size_t)size);
        else if (active)
            set_lane(&wanted, kind, lane, read_element(test->kind, memory->wanted + at * size));
    }
    test->run(&a);
    if (memcmp(memory->bytes, memory->wanted, (size_t)memory->size) != 0)
        ck_abort_msg("%s left the wrong bytes in memory", test->name);
    if (!test->writes && memcmp(a.value.u64, wanted.u64, sizeof wanted) != 0)
        ck_abort_msg("%s read the wrong lanes", test->name);
}

START_TEST(accesses_touch_only_active_lanes) {
    const size_t size = (size_t)sysconf(_SC_PAGESIZE);
    unsigned char *pages = mmap(NULL, 3 * size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    ck_assert_ptr_ne(pages, MAP_FAILED);
    ck_assert_int_eq(mprotect(pages + size, size, PROT_READ | PROT_WRITE), 0);
    const page memory = {pages + size, malloc(size), (int64_t)size};
    uint64_t state = 1;
    for (size_t i = 0; i < size; i++)
        memory.bytes[i] = memory.wanted[i] = (unsigned char)(next_random(&state) >> 56);
    const level *cases = levels[_i].cases;
    for (size_t i = 0; i < cases->memory_count * ACCESS_ROUNDS; i++)
        check_access(&cases->memory[i % cases->memory_count], &memory, &state);
    free(memory.wanted);
    munmap(pages, 3 * size);
}
END_TEST

static int levels_present(void) {
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return 2;
    return __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") ? 4 : 3;
}

int main(int argc, char **argv) {
    Suite *suite = suite_create("ops");
    for (int i = 0; i < levels_present(); i++) {
        if (argc > 1 && strcmp(argv[1], levels[i].name) != 0)
            continue;
        TCase *tests = tcase_create(levels[i].name);
        tcase_set_timeout(tests, 120);
        tcase_add_loop_test(tests, arithmetic_matches_the_compiler, i, i + 1);
        if (levels[i].cases->memory_count)
            tcase_add_loop_test(tests, accesses_touch_only_active_lanes, i, i + 1);
        suite_add_tcase(suite, tests);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_VERBOSE);
    const int run = srunner_ntests_run(runner);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    if (run == 0)
        printf("skipped: this processor does not have %s\n", argv[1]);
    return run == 0 ? SKIPPED : failed != 0;
}
