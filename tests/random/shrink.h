/* Makes a failing source smaller. */
#ifndef STREAMCC_TESTS_RANDOM_SHRINK_H
#define STREAMCC_TESTS_RANDOM_SHRINK_H

#include "base/arena.h"

#include <stdbool.h>

typedef bool shrink_test(const char *source, void *state);

/* Gives a source that `still_fails` accepts, as it does this one. It knows only the generator's
 * layout, and leaves it to the test to turn down what no longer compiles. What comes before the
 * first empty line is kept. */
const char *shrink(arena *owner, const char *source, shrink_test *still_fails, void *state);

#endif
