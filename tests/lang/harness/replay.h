/* What the C that replay.py writes for a kernel file gives to replay.c. */
#ifndef STREAMCC_TESTS_LANG_REPLAY_H
#define STREAMCC_TESTS_LANG_REPLAY_H

#include <streamrt.h>

extern const sk_type replay_types[];

/* An argument is a stream, or the address of a value. */
sk_status replay_call(int64_t kernel, sk_shape domain, void *const *arguments);

#endif
