/* Parts of the runtime that are pure functions: overlap, CPU features, device grids and PTX. */
#include "support.h"

#include "core/layout.h"
#include "core/overlap.h"
#include "cpu/features.h"
#include "device/grid.h"
#include "drivers/ptx.h"

#include <stdlib.h>
#include <string.h>

/* ---- Overlap, against marking every byte ---- */

#define ARENA 2048

static int64_t pick(unsigned *seed, int low, int high) {
    return low + rand_r(seed) % (high - low + 1);
}

static sk_array random_array(unsigned *seed, void *arena) {
    sk_array array = {.data = (char *)arena + ARENA / 2 + pick(seed, -30, 30)};
    for (int dimension = 0; dimension < 4; dimension++) {
        array.extent[dimension] = pick(seed, 0, 1) ? 1 : pick(seed, 1, 4);
        array.stride[dimension] = pick(seed, -60, 60);
    }
    return array;
}

/* Sets `mark` in each byte of the array, and gives the marks that were already there. */
static int mark_bytes(const sk_array *array, size_t size, char mark) {
    int found = 0;
    int64_t position[4] = {0};
    do {
        char *const element = layout_element(array, position);
        for (size_t byte = 0; byte < size; byte++) {
            found |= element[byte];
            element[byte] = (char)(element[byte] | mark);
        }
    } while (layout_advance(position, array->extent, 0));
    return found;
}

START_TEST(overlap_is_exact) {
    unsigned seed = 1;
    int interleaved = 0;
    for (int round = 0; round < 50000; round++) {
        char arena[ARENA] = {0};
        const sk_array left = random_array(&seed, arena);
        const sk_array right = random_array(&seed, arena);
        const size_t left_size = (size_t)pick(&seed, 1, 8);
        const size_t right_size = (size_t)pick(&seed, 1, 8);
        const bool within = mark_bytes(&left, left_size, 1) != 0;
        const bool between = (mark_bytes(&right, right_size, 2) & 1) != 0;
        const bool spans_meet = overlap_spans_meet(overlap_span_of(&left, left_size),
                                                   overlap_span_of(&right, right_size));
        EXPECT_QUIETLY(overlap_within(&left, left_size) == within);
        EXPECT_QUIETLY(overlap_between(&left, left_size, &right, right_size) == between);
        EXPECT_QUIETLY(spans_meet || !between);
        interleaved += spans_meet && !between;
    }
    ck_assert_int_gt(interleaved, 5000);
}
END_TEST

/* ---- CPU features ---- */

/* The bits are those of Intel's manual: FMA, OSXSAVE and AVX; AVX2 and the five of AVX-512. */
static const cpu_features everything = {0x18001000, 0xd0030020, 0xe7};

START_TEST(avx512_needs_the_system_to_save_its_registers) {
    cpu_features features = everything;
    ck_assert_ptr_null(cpu_obstacle(features, SK_TARGET_AVX512));
    features.saved_state = 0x07;
    ck_assert_str_eq(cpu_obstacle(features, SK_TARGET_AVX512),
                     "the operating system has switched AVX-512 off");
    ck_assert_ptr_null(cpu_obstacle(features, SK_TARGET_AVX2));
    features.saved_state = 0x03;
    ck_assert_ptr_nonnull(cpu_obstacle(features, SK_TARGET_AVX2));
    ck_assert_ptr_null(cpu_obstacle(features, SK_TARGET_SSE));
}
END_TEST

START_TEST(avx512_needs_each_of_its_parts) {
    static const int bits[] = {16, 17, 28, 30, 31};
    for (int index = 0; index < COUNT_OF(bits); index++) {
        cpu_features features = everything;
        features.leaf7_ebx &= ~(1U << bits[index]);
        ck_assert_ptr_nonnull(cpu_obstacle(features, SK_TARGET_AVX512));
        ck_assert_ptr_null(cpu_obstacle(features, SK_TARGET_AVX2));
    }
}
END_TEST

/* ---- Grids ---- */

static const struct {
    int64_t extent[4];
    int64_t regions[4];
} domains[] = {{{1, 1, 1, 1}, {1, 1, 1, 1}},        {{20000000, 1, 1, 1}, {1, 1, 1, 1}},
               {{1, 20000000, 1, 1}, {1, 1, 1, 1}}, {{1, 1, 200000, 3}, {1, 1, 1, 1}},
               {{3, 2, 300, 700}, {1, 1, 100, 7}},  {{INT64_C(5) << 30, 1, 1, 1}, {1, 1, 1, 1}},
               {{1000, 999, 1, 1}, {1, 999, 1, 1}}, {{1000, 999, 1, 1}, {1000, 1, 1, 1}},
               {{6000, 90, 2, 1}, {5, 15, 1, 1}},   {{3, 3, 4000003, 1}, {1, 1, 1, 1}}};

static void check_part(const launch *call, const sk_device_entry *entry, const grid_plan *plan,
                       const grid_part *part) {
    const device_grid grid = grid_of_part(plan, part);
    EXPECT_QUIETLY((int64_t)grid.groups[0] * grid.group[0] <= INT32_MAX);
    EXPECT_QUIETLY(grid.groups[1] <= 65535 && grid.groups[2] <= 65535);
    EXPECT_QUIETLY((int64_t)grid.groups[2] * grid.group[2] == part->groups[2] * part->groups[3]);
    const int64_t cover[4] = {(int64_t)grid.group[0] * entry->tile[0] * plan->steps,
                              (int64_t)grid.group[1] * entry->tile[1], 1, 1};
    for (int dimension = 0; dimension < 4; dimension++) {
        const int64_t lo = part->box.lo[dimension];
        const int64_t hi = part->box.hi[dimension];
        const int64_t region = call->extent[dimension] / call->regions[dimension];
        EXPECT_QUIETLY(part->groups[dimension] == (hi - lo - 1) / cover[dimension] + 1);
        EXPECT_QUIETLY(lo / region == (hi - 1) / region ||
                       (lo % cover[dimension] == 0 && region % cover[dimension] == 0));
        EXPECT_QUIETLY(lo / region == part->first_group[dimension] * call->regions[dimension] /
                                          plan->groups[dimension]);
    }
}

static void check_plan(const launch *call, const sk_device_entry *entry, int64_t max_group) {
    const device_info info = {.unit_count = 132, .max_group = {max_group, 24, 10}};
    const grid_plan plan = grid_plan_launch(call, entry, &info, max_group);
    ck_assert_int_le(plan.threads[0] * plan.threads[1] * plan.depth, max_group);
    ck_assert_int_le(plan.threads[0] * plan.threads[1] * plan.depth, SK_MAX_GROUP);
    ck_assert_int_le(plan.depth, 10);
    ck_assert_int_le(plan.threads[1], 24);
    ck_assert_int_le(plan.steps, SK_FOLD_RUN * SK_FOLD_RUN);
    int64_t positions = 0;
    int64_t groups = 0;
    grid_part part = grid_first_part(&plan);
    const int64_t most_groups = layout_count(part.groups);
    do {
        check_part(call, entry, &plan, &part);
        EXPECT_QUIETLY(layout_count(part.groups) <= most_groups);
        int64_t volume = 1;
        for (int dimension = 0; dimension < 4; dimension++) {
            volume *= part.box.hi[dimension] - part.box.lo[dimension];
        }
        positions += volume;
        groups += layout_count(part.groups);
    } while (grid_next_part(&plan, &part));
    ck_assert_int_eq(positions, layout_count(call->extent));
    ck_assert_int_eq(groups, layout_count(plan.groups));
}

START_TEST(grids_cover_the_domain_within_the_limits) {
    static const int64_t max_groups[] = {1, 48, 1024};
    static const sk_device_entry entries[] = {{.tile = {1, 1}}, {.tile = {4, 2}}};
    sk_kernel kernel = {.fold_count = 1};
    launch call = {.kernel = &kernel};
    memcpy(call.extent, domains[_i].extent, sizeof call.extent);
    memcpy(call.regions, domains[_i].regions, sizeof call.regions);
    for (int entry = 0; entry < COUNT_OF(entries); entry++) {
        for (int limit = 0; limit < COUNT_OF(max_groups); limit++) {
            kernel.fold_count = 1;
            check_plan(&call, &entries[entry], max_groups[limit]);
            kernel.fold_count = layout_count(call.regions) > 1;
            check_plan(&call, &entries[entry], max_groups[limit]);
        }
    }
}
END_TEST

/* ---- PTX ---- */

static memory_block block_of(const char *text) {
    memory_block block;
    ck_assert_int_eq(memory_allocate(&block, strlen(text) + 1, 1), SK_OK);
    memcpy(block.data, text, block.size);
    return block;
}

/* A second mending must find nothing. */
static void check_mending(const char *before, const char *after) {
    memory_block ptx = block_of(before);
    for (int turn = 0; turn < 2; turn++) {
        bool is_changed = false;
        ck_assert_int_eq(ptx_mend(&ptx, &is_changed), SK_OK);
        ck_assert(is_changed == (turn == 0));
        ck_assert_str_eq(ptx.data, after);
    }
    memory_release(&ptx);
}

START_TEST(only_wide_shifts_by_31_are_mended) {
    check_mending("shl.b64 \t%rd2, %rd1, 3;\nshl.b32 \t%r2, %r1, 31;\n"
                  "\tshl.b64 \t%rd14, %rd9, 31;\nshr.s64 \t%rd15, %rd14, 31;\nshl.b64",
                  "shl.b64 \t%rd2, %rd1, 3;\nshl.b32 \t%r2, %r1, 31;\n"
                  "{ .reg .b32 low, high; mov.b64 {low, high}, %rd9; "
                  "shf.l.wrap.b32 high, low, high, 31; shl.b32 low, low, 31; "
                  "mov.b64 %rd14, {low, high}; }\nshr.s64 \t%rd15, %rd14, 31;\nshl.b64");
}
END_TEST

START_TEST(only_negations_that_reach_a_signed_min_or_max_are_mended) {
    check_mending("neg.s32 %r2, %r1;\nneg.s32 %r20, %r1;\nneg.s32 %r3, %r1;\nmov.u32 %r4, %r3;\n"
                  "max.s32 %r5, %r1, %r2;\nmin.s32 %r6, %r4, 7;\nmax.u32 %r7, %r20, %r6;\n",
                  "{ not.b32 %r2, %r1; add.s32 %r2, %r2, 1; }\nneg.s32 %r20, %r1;\n"
                  "{ not.b32 %r3, %r1; add.s32 %r3, %r3, 1; }\nmov.u32 %r4, %r3;\n"
                  "max.s32 %r5, %r1, %r2;\nmin.s32 %r6, %r4, 7;\nmax.u32 %r7, %r20, %r6;\n");
}
END_TEST

START_TEST(a_difference_from_a_counter_is_hidden_from_min_and_max) {
    check_mending("mov.u32 %r1, -1;\nmov.u32 %r2, %tid.x;\nadd.s32 %r3, %r1, 1;\n"
                  "sub.s32 %r4, %r3, %r9;\nsub.s32 %r5, %r2, %r9;\nmax.s32 %r6, %r4, %r5;\n",
                  "mov.u32 %r1, -1;\nmov.u32 %r2, %tid.x;\nadd.s32 %r3, %r1, 1;\n"
                  "{ sub.s32 %r4, %r3, %r9; prmt.b32 %r4, %r4, 0, 0x3210; }\n"
                  "sub.s32 %r5, %r2, %r9;\nmax.s32 %r6, %r4, %r5;\n");
}
END_TEST

START_TEST(only_unions_of_bits_that_are_compared_with_zero_are_mended) {
    check_mending("or.b32 %r3, %r1, %r2;\nor.b32 %r4, %r1, 8;\n"
                  "setp.eq.s32 %p1, %r3, 0;\nsetp.eq.s32 %p2, %r4, 10;\n",
                  "{ .reg .b32 odd; xor.b32 odd, %r1, %r2; or.b32 %r3, odd, %r1; }\n"
                  "or.b32 %r4, %r1, 8;\n"
                  "setp.eq.s32 %p1, %r3, 0;\nsetp.eq.s32 %p2, %r4, 10;\n");
}
END_TEST

START_TEST(a_version_is_lowered_within_its_major) {
    memory_block ptx = block_of("// Based on NVVM 7.0.1\n.version 8.2\n.target sm_80\n");
    ck_assert(ptx_lower_version(&ptx) && ptx_lower_version(&ptx) && !ptx_lower_version(&ptx));
    ck_assert_str_eq(ptx.data, "// Based on NVVM 7.0.1\n.version 8.0\n.target sm_80\n");
    memory_release(&ptx);
}
END_TEST

int main(void) {
    TCase *const tests = tcase_create("parts");
    tcase_add_test(tests, overlap_is_exact);
    tcase_add_test(tests, avx512_needs_the_system_to_save_its_registers);
    tcase_add_test(tests, avx512_needs_each_of_its_parts);
    tcase_add_loop_test(tests, grids_cover_the_domain_within_the_limits, 0, COUNT_OF(domains));
    tcase_add_test(tests, only_wide_shifts_by_31_are_mended);
    tcase_add_test(tests, only_negations_that_reach_a_signed_min_or_max_are_mended);
    tcase_add_test(tests, a_difference_from_a_counter_is_hidden_from_min_and_max);
    tcase_add_test(tests, only_unions_of_bits_that_are_compared_with_zero_are_mended);
    tcase_add_test(tests, a_version_is_lowered_within_its_major);
    return support_run("parts", tests, CK_FORK);
}
