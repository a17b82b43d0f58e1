/* Checks each operation of one level against the compiler's own arithmetic, on edge values and
 * random ones, and each access to memory beside pages that fault.
 *
 *   test_ops [LEVEL]     the default is every level that the processor has */
#define _DEFAULT_SOURCE
#include "cases.h"
#include "ir/arith.h"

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
} levels[] = {
#if defined(__x86_64__)
    {"scalar", &scalar_level}, {"sse", &sse_level}, {"avx2", &avx2_level}, {"avx512", &avx512_level}
#elif defined(__aarch64__)
    {"scalar", &scalar_level}, {"neon", &neon_level}
#else
    {"spu", &spu_level}
#endif
};

/* The cross compilers have no Check. */
#define FAIL(...) (printf(__VA_ARGS__), putchar('\n'), exit(EXIT_FAILURE))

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

/* The SPU has no subnormal floats. */
static bool is_beyond_spu(const arithmetic_case *test, const uint64_t *operands, uint64_t wanted) {
    if (strcmp(levels[0].name, "spu") != 0)
        return false;
    bool beyond =
        test->to == IR_F32 && fpclassify((float)ir_real_of_bits(IR_F32, wanted)) == FP_SUBNORMAL;
    const int count = test->op == OP_UNFUSED ? 3 : ir_ops[test->op].operands;
    for (int i = 0; i < 3 && i < count && test->from == IR_F32; i++) {
        const double size = fabs(ir_real_of_bits(IR_F32, operands[i]));
        beyond |= size > 0 && size < 0x1p-126;
    }
    return beyond;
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
        if (!agrees(test, operands[0], got, wanted) && !is_beyond_spu(test, operands, wanted))
            FAIL("%s(%#" PRIx64 ", %#" PRIx64 ") in lane %u is %#" PRIx64 ", not %#" PRIx64,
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

static void arithmetic_matches_the_compiler(const level *cases) {
    for (size_t i = 0; i < cases->arithmetic_count; i++)
        check_arithmetic(&cases->arithmetic[i]);
}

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

static void *low_bytes(uint64_t *bits, size_t size) {
    return (char *)bits + (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? sizeof *bits - size : 0);
}

static uint64_t read_element(ir_kind kind, const unsigned char *bytes) {
    uint64_t bits = 0;
    memcpy(low_bytes(&bits, ir_kind_size(kind)), bytes, ir_kind_size(kind));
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
        uint64_t bits = next_random(state);
        const int64_t at = indexed ? (int64_t)(bits >> 40) % elements : start + lane;
        const bool active = at >= 0 && at < elements && !(sparse && next_random(state) >> 63);
        set_lane(&a.value, kind, lane, bits);
        set_lane(&a.mask, kind, lane, active);
        set_lane(&a.offsets, test->offset_kind, lane, (uint64_t)(active ? at - start : elements));
        if (active && test->writes)
            memcpy(memory->wanted + at * size, low_bytes(&bits, (size_t)size), (size_t)size);
        else if (active)
            set_lane(&wanted, kind, lane, read_element(test->kind, memory->wanted + at * size));
    }
    test->run(&a);
    if (memcmp(memory->bytes, memory->wanted, (size_t)memory->size) != 0)
        FAIL("%s left the wrong bytes in memory", test->name);
    if (!test->writes && memcmp(a.value.u64, wanted.u64, sizeof wanted) != 0)
        FAIL("%s read the wrong lanes", test->name);
}

static void accesses_touch_only_active_lanes(const level *cases) {
    const size_t size = (size_t)sysconf(_SC_PAGESIZE);
    unsigned char *pages = mmap(NULL, 3 * size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED || mprotect(pages + size, size, PROT_READ | PROT_WRITE) != 0)
        FAIL("cannot map a page");
    const page memory = {pages + size, malloc(size), (int64_t)size};
    uint64_t state = 1;
    for (size_t i = 0; i < size; i++)
        memory.bytes[i] = memory.wanted[i] = (unsigned char)(next_random(&state) >> 56);
    for (size_t i = 0; i < cases->memory_count * ACCESS_ROUNDS; i++)
        check_access(&cases->memory[i % cases->memory_count], &memory, &state);
    free(memory.wanted);
    munmap(pages, 3 * size);
}

static size_t levels_present(void) {
#if defined(__x86_64__)
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma"))
        return 2;
    if (!__builtin_cpu_supports("avx512vl") || !__builtin_cpu_supports("avx512dq"))
        return 3;
#endif
    return COUNT_OF(levels);
}

int main(int argc, char **argv) {
    int status = SKIPPED;
    for (size_t i = 0; i < levels_present(); i++) {
        if (argc > 1 && strcmp(argv[1], levels[i].name) != 0)
            continue;
        printf("%s\n", levels[i].name);
        fflush(stdout);
        arithmetic_matches_the_compiler(levels[i].cases);
        accesses_touch_only_active_lanes(levels[i].cases);
        status = EXIT_SUCCESS;
    }
    if (status == SKIPPED)
        printf("skipped: this processor does not have %s\n", argv[1]);
    return status;
}
