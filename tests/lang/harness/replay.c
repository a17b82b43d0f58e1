/* Makes the calls that replay.py requests on stdin, and writes what each left behind to the file
 * `replies`. On stdout, a form feed follows whatever a call printed. */
#include "replay.h"

#include "host.h"

#include <stdio.h>
#include <string.h>

enum { MAX_ARGUMENTS = 128 };

typedef struct argument {
    fenced memory;
    sk_stream *stream; /* null for a value */
} argument;

static int64_t read_word(void) {
    int64_t word;
    REQUIRE(fread(&word, sizeof word, 1, stdin) == 1, "the requests end early");
    return word;
}

static sk_shape read_shape(void) {
    sk_shape shape = {.rank = (int)read_word()};
    for (int i = 0; i < shape.rank; i++)
        shape.extent[i] = (size_t)read_word();
    return shape;
}

static argument read_argument(void) {
    const int64_t type = read_word();
    const size_t size = (size_t)read_word();
    const sk_shape shape = read_shape();
    const fenced memory = fenced_new(size, FENCE_AFTER);
    REQUIRE(fread(memory.data, 1, size, stdin) == size, "the requests end early");
    return (argument){memory, type < 0 ? NULL : host_wrap(replay_types[type], shape, memory.data)};
}

static void write_bytes(FILE *replies, const void *data, size_t size) {
    REQUIRE(fwrite(data, 1, size, replies) == size && fflush(replies) == 0, "cannot reply");
}

static void replay_one(FILE *replies) {
    const int64_t kernel = read_word();
    const int64_t count = read_word();
    const sk_shape domain = read_shape();
    REQUIRE(count <= MAX_ARGUMENTS, "too many arguments");
    argument arguments[MAX_ARGUMENTS];
    void *pointers[MAX_ARGUMENTS];
    for (int64_t i = 0; i < count; i++) {
        arguments[i] = read_argument();
        pointers[i] = arguments[i].stream ? arguments[i].stream : arguments[i].memory.data;
    }

    const sk_status status = replay_call(kernel, domain, pointers);
    const char *message = status == SK_OK ? "" : sk_last_error();
    const int64_t head[] = {status, (int64_t)strlen(message)};
    write_bytes(replies, head, sizeof head);
    write_bytes(replies, message, strlen(message));
    for (int64_t i = 0; i < count; i++) {
        write_bytes(replies, arguments[i].memory.data, arguments[i].memory.size);
        fenced_free(arguments[i].memory);
    }
    host_free_streams();
    write_bytes(stdout, "\f", 1);
}

void host_test(void) {
    FILE *replies = fopen("replies", "wb");
    REQUIRE(replies, "cannot reply");
    for (int64_t left = read_word(); left > 0; left--)
        replay_one(replies);
    REQUIRE(fclose(replies) == 0, "cannot reply");
}
