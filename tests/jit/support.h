/* What the tests of libstreamjit's API share. */
#ifndef STREAMCC_TESTS_JIT_SUPPORT_H
#define STREAMCC_TESTS_JIT_SUPPORT_H

#include <check.h>
#include <stdbool.h>
#include <streamjit.h>

/* Has the kernel `shift`, which adds the macro STEP to a stream of ints. */
extern const char shift_source[];

sk_program *compile_shift(int step, const char *more_options);

/* Whether a call of `shift` succeeds, and adds `step`. It asserts nothing, so threads may use it.
 */
bool shifts_by(sk_program *program, int step);

#define ASSERT_HAS(text, part)                                                                     \
    ck_assert_msg(strstr(text, part) != NULL, "'%s' lacks '%s'", text, part)

TCase *calls_tests(void);
TCase *mistakes_tests(void);
TCase *process_tests(void);
TCase *cycles_tests(void);
TCase *device_tests(void);

#endif
