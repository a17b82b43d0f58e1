/* The main function of the test programs, their failures, their streams and their memory. */
#define _DEFAULT_SOURCE
#include "host.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { EXIT_SKIPPED = 77, MAX_STREAMS = 128 };

static sk_stream *streams[MAX_STREAMS];
static size_t stream_count;

void host_fail(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s:%d: ", file, line);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    /* A list of the leaks would bury the message. */
    _Exit(EXIT_FAILURE);
}

void host_skip(const char *reason) {
    fprintf(stderr, "%s\n", reason);
    _Exit(EXIT_SKIPPED);
}

/* The number after `label` in a file of the kernel's, or infinity. */
static double read_amount(const char *path, const char *label) {
    char text[512] = "";
    FILE *file = fopen(path, "r");
    if (file) {
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        fclose(file);
    }
    const char *found = strstr(text, label);
    const double amount = found ? strtod(found + strlen(label), NULL) : 0;
    return amount > 0 ? amount : INFINITY;
}

void host_need_memory(unsigned gibibytes) {
    const double of_machine = read_amount("/proc/meminfo", "MemAvailable:") * 1024;
    const double of_container = read_amount("/sys/fs/cgroup/memory.max", "");
    if (fmin(of_machine, of_container) < ldexp(gibibytes, 30))
        host_skip("too little memory is free");
}

bool host_uses_device(void) {
    return strcmp(sk_target(), "opencl") == 0 || strcmp(sk_target(), "cuda") == 0;
}

static sk_stream *keep(sk_stream *stream) {
    REQUIRE(stream, "%s", sk_last_error());
    REQUIRE(stream_count < MAX_STREAMS, "too many streams");
    return streams[stream_count++] = stream;
}

sk_stream *host_wrap(sk_type type, sk_shape shape, void *data) {
    return keep(sk_stream_wrap(type, shape, data));
}

sk_stream *host_wrap_rows(sk_type type, size_t rows, size_t columns, size_t pitch, void *data) {
    const size_t size = sk_type_size(type);
    const ptrdiff_t strides[] = {(ptrdiff_t)(pitch * size), (ptrdiff_t)size};
    return keep(sk_stream_wrap_strided(type, sk_shape2(rows, columns), strides, data));
}

sk_stream *host_owned_copy(sk_type type, sk_shape shape, const void *data) {
    sk_stream *stream = keep(sk_stream_new(type, shape));
    REQUIRE_OK(sk_stream_upload(stream, data));
    return stream;
}

void host_free_streams(void) {
    while (stream_count > 0)
        REQUIRE_OK(sk_stream_free(streams[--stream_count]));
}

fenced fenced_new(size_t size, fence_side side) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const size_t usable = (size + page - 1) / page * page;
    const size_t total = usable + 2 * page;
    char *mapping = mmap(NULL, total, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(mapping != MAP_FAILED &&
                (usable == 0 || mprotect(mapping + page, usable, PROT_READ | PROT_WRITE) == 0),
            "cannot map %zu bytes", size);
    /* A hint, which makes gigabytes much quicker to fill. */
    madvise(mapping + page, usable, MADV_HUGEPAGE);
    char *data = mapping + page + (side == FENCE_AFTER ? usable - size : 0);
    return (fenced){data, size, mapping, total};
}

void fenced_free(fenced memory) {
    munmap(memory.mapping, memory.mapping_size);
}

static void stay_silent(sk_status status, const char *message, void *context) {
    (void)status;
    (void)message;
    (void)context;
}

int main(int argc, char **argv) {
    REQUIRE(argc == 2, "usage: %s TARGET", argv[0]);
    sk_set_error_handler(stay_silent, NULL);
    if (sk_use_target(argv[1]) != SK_OK)
        host_skip(sk_last_error());
    host_test();
    host_free_streams();
    return EXIT_SUCCESS;
}
