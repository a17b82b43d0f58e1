/* Runs the unit tests. */
#include "unit.h"

int main(void) {
    Suite *suite = suite_create("back end");
    TCase *tests = tcase_create("all");
    tcase_add_checked_fixture(tests, NULL, unit_release);
    entries_add_tests(tests);
    fusions_add_tests(tests);
    optimised_add_tests(tests);
    printed_add_tests(tests);
    verifier_add_tests(tests);
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
