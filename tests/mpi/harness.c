/* Expectations, and the streams of a case. */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_STREAMS 64
#define EXIT_SKIPPED 77

int harness_rank;
int harness_ranks;
const char *harness_case = "";

static int failures;
static sk_stream *streams[MOST_STREAMS];
static size_t stream_count;

void harness_stay_quiet(sk_status status, const char *message, void *context) {
    (void)status, (void)message, (void)context;
}

static void skip_without_target(void) {
    int is_missing = sk_use_target(getenv("SK_TARGET")) != SK_OK;
    if (is_missing) {
        printf("skipped: %s\n", sk_last_error());
    }
    MPI_Allreduce(MPI_IN_PLACE, &is_missing, 1, MPI_INT, MPI_LOR, MPI_COMM_WORLD);
    if (is_missing) {
        MPI_Finalize();
        exit(EXIT_SKIPPED);
    }
}

void harness_start(void) {
    int provided = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &harness_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &harness_ranks);
    sk_set_error_handler(harness_stay_quiet, NULL);
    skip_without_target();
}

/* A stream may outlive MPI. */
int harness_finish(void) {
    MPI_Finalize();
    harness_free_streams();
    return failures > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}

void harness_expect(bool holds, const char *text, const char *file, int line) {
    if (!holds) {
        failures++;
        fprintf(stderr, "%s:%d: rank %d of %d, %s: expected %s; the last error was '%s'\n", file,
                line, harness_rank, harness_ranks, harness_case, text, sk_last_error());
    }
}

bool harness_error_has(const char *text) {
    return strstr(sk_last_error(), text) != NULL;
}

sk_stream *harness_keep(sk_stream *stream) {
    EXPECT(stream != NULL && stream_count < MOST_STREAMS);
    return streams[stream_count++ % MOST_STREAMS] = stream;
}

size_t harness_count_streams(void) {
    return stream_count;
}

sk_stream *harness_stream(size_t index) {
    return streams[index];
}

void harness_free_streams(void) {
    while (stream_count > 0) {
        EXPECT_OK(sk_stream_free(streams[--stream_count]));
    }
}

sk_stream *harness_spread(sk_type type, sk_shape shape) {
    return harness_keep(sk_mpi_stream_new(MPI_COMM_WORLD, type, shape));
}

void *harness_allocate(size_t bytes) {
    void *const memory = calloc(bytes + 1, 1);
    if (memory == NULL) {
        abort();
    }
    return memory;
}
