/* Ends the main function of a test that uses Check. */
#ifndef STREAMCC_TESTS_RUN_SUITE_H
#define STREAMCC_TESTS_RUN_SUITE_H

#include <check.h>
#include <stdlib.h>

/* Runs and frees the suite, and gives the exit status. Check's own default is CK_FORK_GETENV. */
static inline int run_suite(Suite *suite, enum fork_status forking) {
    SRunner *const runner = srunner_create(suite);
    srunner_set_fork_status(runner, forking);
    srunner_run_all(runner, CK_ENV);
    const int failures = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

#endif
