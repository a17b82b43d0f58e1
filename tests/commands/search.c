/* The parts of `streamcc tune` that no real search can be made to show. */
#include "tune/candidates.h"
#include "tune/course.h"

#include <check.h>
#include <run_suite.h>
#include <stdio.h>
#include <stdlib.h>

START_TEST(tries_near_schedules_first_and_each_once) {
    arena memory = {0};
    choices best = {.memory = &memory};
    choice_set *set = choices_find(&best, "k", TARGET_SSE);
    choice_offer(set, CHOICE_VECTORS, 2);
    choice_offer(set, CHOICE_PACK, 0);
    candidates known = {.memory = &memory};
    candidates_note(&known, &best);
    text order = {.owner = &memory};
    for (choices next; candidates_next(&known, &best, &next);)
        text_format(&order, "%s;", candidate_text(&memory, &next));
    ck_assert_mem_eq(text_string(&order), "vectors=4;vectors=1;pack=1;vectors=8;vectors=", 45);
    ck_assert_uint_eq(known.tried_count, 8);
    arena_release(&memory);
}
END_TEST

static const char kernels[] =
    "kernel void right(float x<>, out float r<>) { r = 3 * x; }\n"
    "kernel void rounded(float x<>, out float r<>) { r = 3.000001 * x; }\n"
    "kernel void wrong(float x<>, out float r<>) { r = instance().x == 998 ? 0 : 3 * x; }\n";

START_TEST(sets_aside_a_schedule_with_other_results) {
    arena memory = {0};
    text messages = {.owner = &memory};
    front_result front;
    ck_assert(
        front_compile(&(front_options){.path = "k.sk", .source = kernels}, &messages, &front));
    const request asked = {.owner = &memory, .compiled = &front, .shape = sk_shape1(999)};
    build builds[3];
    for (uint32_t i = 0; i < COUNT_OF(builds); i++)
        builds[i] = build_kernel(&memory, &front.module, &front.module.kernels[i],
                                 (generate_options){.prefix = ""}, TARGET_SCALAR);
    subject s;
    course track;
    ck_assert_int_eq(subject_open(&s, &asked, front.module.kernels), EXIT_SUCCESS);
    ck_assert_int_eq(course_open(&track, &s, &builds[0], 1), EXIT_SUCCESS);
    ck_assert(course_agrees(&track, builds[0].entry, true));
    ck_assert(course_agrees(&track, builds[1].entry, false));
    ck_assert(!course_agrees(&track, builds[1].entry, true));
    ck_assert(!course_agrees(&track, builds[2].entry, false));
    course_close(&track);
    subject_close(&s);
    for (uint32_t i = 0; i < COUNT_OF(builds); i++)
        program_free(builds[i].code);
    front_release(&front);
    arena_release(&memory);
}
END_TEST

int main(void) {
    if (program_obstacle()) {
        printf("skipped: %s\n", program_obstacle());
        return 77;
    }
    Suite *all = suite_create("search");
    TCase *cases = tcase_create("search");
    tcase_add_test(cases, tries_near_schedules_first_and_each_once);
    tcase_add_test(cases, sets_aside_a_schedule_with_other_results);
    suite_add_tcase(all, cases);
    return run_suite(all, CK_NOFORK);
}
