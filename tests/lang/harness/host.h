/* What the test programs share. Each defines host_test, and takes a target as its argument. */
#ifndef STREAMCC_TESTS_LANG_HOST_H
#define STREAMCC_TESTS_LANG_HOST_H

#include <streamrt.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* Runs once the target is in use. */
void host_test(void);

_Noreturn void host_fail(const char *file, int line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Ends the program, which is reported as skipped for this reason. */
_Noreturn void host_skip(const char *reason);

#define REQUIRE(condition, ...) ((condition) ? (void)0 : host_fail(__FILE__, __LINE__, __VA_ARGS__))
#define REQUIRE_OK(call) REQUIRE((call) == SK_OK, "%s: %s", #call, sk_last_error())

/* Skips the rest of the test unless this much memory is free. */
void host_need_memory(unsigned gibibytes);

/* Whether the target copies streams to memory of its own. */
bool host_uses_device(void);

/* These streams last until host_free_streams, or the end of the test. */
sk_stream *host_wrap(sk_type type, sk_shape shape, void *data);
sk_stream *host_wrap_rows(sk_type type, size_t rows, size_t columns, size_t pitch, void *data);
sk_stream *host_owned_copy(sk_type type, sk_shape shape, const void *data);
void host_free_streams(void);

typedef enum fence_side { FENCE_BEFORE, FENCE_AFTER } fence_side;

/* Zeroed memory that borders, on one side, on a page that cannot be touched. */
typedef struct fenced {
    void *data;
    size_t size;
    char *mapping;
    size_t mapping_size;
} fenced;

fenced fenced_new(size_t size, fence_side side);
void fenced_free(fenced memory);

#endif
