/* The verifier finds the faults that it is there for. */
#include "ir/build.h"
#include "ir/verify.h"
#include "unit.h"

#include <string.h>

static void expect(ir_builder *b, const char *words) {
    arena memory = {0};
    ir_function *function = ir_builder_finish(b, NULL, 0);
    const char *problem = ir_verify(function, &memory);
    ck_assert_msg(words ? problem && strstr(problem, words) : !problem, "%s",
                  problem ? problem : "accepted");
    ir_function_free(function);
    arena_release(&memory);
}

START_TEST(a_value_ends_with_its_region) {
    ir_builder b = ir_builder_start("f", false);
    ir_open_if(&b, ir_bool(&b, true));
    ir_node *inner = ir_position(&b, 0);
    ir_else(&b, IR_LIST(inner));
    const ir_node *branch = ir_close(&b, IR_LIST(ir_int(&b, IR_I64, 0)));
    ir_unary(&b, IR_NEG, _i ? inner : branch->control->results[0]);
    expect(&b, _i ? "out of scope" : NULL);
}
END_TEST

START_TEST(operands_agree_in_type) {
    ir_builder b = ir_builder_start("f", false);
    ir_binary(&b, IR_ADD, ir_position(&b, 0), ir_int(&b, IR_I32, 1));
    expect(&b, "wrong types");
}
END_TEST

START_TEST(an_exit_stands_directly_in_a_loop) {
    ir_builder b = ir_builder_start("f", false);
    ir_open_loop(&b, NULL, 0);
    ir_open_if(&b, ir_bool(&b, true));
    ir_exit(&b, ir_bool(&b, true), NULL, 0);
    ir_close(&b, NULL, 0);
    ir_close(&b, NULL, 0);
    expect(&b, "wrong place");
}
END_TEST

void verifier_add_tests(TCase *tests) {
    tcase_add_loop_test(tests, a_value_ends_with_its_region, 0, 2);
    tcase_add_test(tests, operands_agree_in_type);
    tcase_add_test(tests, an_exit_stands_directly_in_a_loop);
}
