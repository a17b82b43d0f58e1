/* Runs the unit tests. */
#include "unit.h"

#include <run_suite.h>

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
    return run_suite(suite, CK_FORK_GETENV);
}
