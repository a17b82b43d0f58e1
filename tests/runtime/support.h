/* What the runtime's test programs share. */
#ifndef TESTS_RUNTIME_SUPPORT_H
#define TESTS_RUNTIME_SUPPORT_H

#include <check.h>
#include <streamrt.h>
#include <string.h>

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof(array)[0]))

#define EXPECT_OK(call) ck_assert_msg((call) == SK_OK, "%s", sk_last_error())

#define EXPECT_MESSAGE(text)                                                                       \
    ck_assert_msg(strstr(sk_last_error(), text), "'%s' lacks '%s'", sk_last_error(), text)

#define EXPECT_ERROR(call, status, text)                                                           \
    do {                                                                                           \
        ck_assert_int_eq(call, status);                                                            \
        EXPECT_MESSAGE(text);                                                                      \
    } while (0)

/* For loops over elements: Check's own macros make a system call each time that they pass. */
#define EXPECT_QUIETLY(condition)                                                                  \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            ck_abort_msg("%s", #condition);                                                        \
        }                                                                                          \
    } while (0)

/* These last until the end of the test. The memory is zeroed; the ramp holds 0, 1, 2 ... */
void *support_memory(size_t size);
int *support_ramp(size_t count);
sk_stream *support_keep(sk_stream *stream);

sk_stream *support_wrap(sk_type type, sk_shape shape, void *data);
sk_stream *support_new(sk_type type, sk_shape shape);
/* An owned stream of ints that holds a ramp. */
sk_stream *support_new_ramp(sk_shape shape);
void *support_download(const sk_stream *stream);
size_t support_count(sk_shape shape);

/* Exits with 77 if the target is missing. It asks in a child, so as to load no driver here. */
void support_require_target(const char *name);

/* Likewise, unless OpenCL is here and has loaded lesser_device.c. */
void support_require_layer(void);

/* Runs the tests with a silent error handler, and gives the exit status. */
int support_run(const char *name, TCase *tests, enum fork_status forking);

#endif
