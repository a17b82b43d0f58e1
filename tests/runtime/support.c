/* Memory and streams that are freed after each test, and the running of a test case. */
#include "support.h"

#include <run_suite.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct kept {
    struct kept *next;
    sk_stream *stream;
    void *memory;
} kept;

static kept *all_kept;

static void keep(sk_stream *stream, void *memory) {
    kept *const entry = malloc(sizeof *entry);
    if (entry == NULL) {
        abort();
    }
    *entry = (kept){all_kept, stream, memory};
    all_kept = entry;
}

static void free_kept(void) {
    while (all_kept != NULL) {
        kept *const entry = all_kept;
        all_kept = entry->next;
        const sk_status status = sk_stream_free(entry->stream);
        free(entry->memory);
        free(entry);
        EXPECT_OK(status);
    }
}

void *support_memory(size_t size) {
    void *const memory = calloc(size ? size : 1, 1);
    if (memory == NULL) {
        abort();
    }
    keep(NULL, memory);
    return memory;
}

int *support_ramp(size_t count) {
    int *const ramp = support_memory(count * sizeof *ramp);
    for (size_t index = 0; index < count; index++) {
        ramp[index] = (int)index;
    }
    return ramp;
}

sk_stream *support_keep(sk_stream *stream) {
    ck_assert_msg(stream != NULL, "%s", sk_last_error());
    keep(stream, NULL);
    return stream;
}

sk_stream *support_wrap(sk_type type, sk_shape shape, void *data) {
    return support_keep(sk_stream_wrap(type, shape, data));
}

sk_stream *support_new(sk_type type, sk_shape shape) {
    return support_keep(sk_stream_new(type, shape));
}

sk_stream *support_new_ramp(sk_shape shape) {
    sk_stream *const stream = support_new(SK_INT, shape);
    EXPECT_OK(sk_stream_upload(stream, support_ramp(support_count(shape))));
    return stream;
}

void *support_download(const sk_stream *stream) {
    void *const data =
        support_memory(sk_stream_count(stream) * sk_type_size(sk_stream_type(stream)));
    EXPECT_OK(sk_stream_download(stream, data));
    return data;
}

size_t support_count(sk_shape shape) {
    size_t count = 1;
    for (int dimension = 0; dimension < shape.rank; dimension++) {
        count *= shape.extent[dimension];
    }
    return count;
}

void support_require_target(const char *name) {
    const pid_t child = fork();
    if (child == 0) {
        _exit(sk_use_target(name) == SK_OK ? 0 : 77);
    }
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child || !WIFEXITED(status)) {
        fprintf(stderr, "cannot find out whether there is a target %s\n", name);
        exit(EXIT_FAILURE);
    }
    if (WEXITSTATUS(status) != 0) {
        printf("skipped: this machine has no target %s\n", name);
        exit(77);
    }
}

void support_require_layer(void) {
    const pid_t child = fork();
    if (child == 0) {
        _exit(sk_use_target("opencl") == SK_OK && getenv("LESSER_LOADED") ? 0 : 1);
    }
    int status = -1;
    if (waitpid(child, &status, 0) != child || status != 0) {
        puts("skipped: needs an OpenCL device, and a loader that takes OPENCL_LAYERS");
        exit(77);
    }
}

static void ignore_error(sk_status status, const char *message, void *context) {
    (void)status, (void)message, (void)context;
}

static void silence_errors(void) {
    sk_set_error_handler(ignore_error, NULL);
}

int support_run(const char *name, TCase *tests, enum fork_status forking) {
    tcase_add_checked_fixture(tests, silence_errors, free_kept);
    Suite *const suite = suite_create(name);
    suite_add_tcase(suite, tests);
    return run_suite(suite, forking);
}
