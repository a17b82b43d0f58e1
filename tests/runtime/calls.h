/* The groups of tests that runtime_calls runs on each target. */
#ifndef TESTS_RUNTIME_CALLS_H
#define TESTS_RUNTIME_CALLS_H

#include "support.h"

bool calls_on_device(void);

void arguments_add_tests(TCase *tests);
void large_add_tests(TCase *tests);
void repeats_add_tests(TCase *tests);
void streams_add_tests(TCase *tests);
void values_add_tests(TCase *tests);
void views_add_tests(TCase *tests);

#endif
