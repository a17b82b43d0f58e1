/* The one kernel that mock_cuda.c can run, and that the CPU can run too. */
#ifndef TESTS_RUNTIME_MOCK_MODULE_H
#define TESTS_RUNTIME_MOCK_MODULE_H

#include <streamrt.h>

/* Adds 1 to each element of a row of ints. The module is compiled, from `source`, at its first call
 * in a process. */
sk_status increment(sk_stream *row);
extern const char *increment_source;

#endif
