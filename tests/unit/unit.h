/* What the unit tests share. */
#ifndef STREAMCC_TESTS_UNIT_H
#define STREAMCC_TESTS_UNIT_H

#include "emit/generate.h"

#include <check.h>

/* Each result lasts until unit_release. The IR has the sections "general", "interior", "check" and
 * "fits"; one that is left out is the empty string. */
const char *unit_ir(const char *source, const char *section);
const char *unit_c(const char *source, target_id id, math_mode math);

/* The definition of the first function in generated C whose name ends like this. */
const char *unit_function(const char *c, const char *ending);

/* The entry of this kind, such as "blocks", in what unit_c gives for CUDA, or null. */
const char *unit_entry(const char *cuda, const char *word);

int unit_count(const char *haystack, const char *needle);
void unit_release(void);

void entries_add_tests(TCase *tests);
void fusions_add_tests(TCase *tests);
void optimised_add_tests(TCase *tests);
void printed_add_tests(TCase *tests);
void verifier_add_tests(TCase *tests);

#endif
