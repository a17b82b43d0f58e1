/* Each test program runs on all ranks. Check cannot, since it forks. */
#ifndef TESTS_MPI_HARNESS_H
#define TESTS_MPI_HARNESS_H

#include <streammpi.h>

extern int harness_rank;
extern int harness_ranks;

/* Names what later failures belong to. */
extern const char *harness_case;

#define HARNESS_RUN(name) (harness_case = #name, name(), harness_free_streams())

sk_error_handler harness_stay_quiet;

/* Failures of calls are not printed. */
void harness_start(void);

/* Frees the streams, and gives the exit status. */
int harness_finish(void);

#define EXPECT(condition) harness_expect(condition, #condition, __FILE__, __LINE__)
#define EXPECT_OK(call) EXPECT((call) == SK_OK)
#define EXPECT_FAILURE(call, status, text) EXPECT((call) == (status) && harness_error_has(text))
void harness_expect(bool holds, const char *text, const char *file, int line);
bool harness_error_has(const char *text);

/* Puts a stream in the list that harness_free_streams frees. */
sk_stream *harness_keep(sk_stream *stream);
size_t harness_count_streams(void);
sk_stream *harness_stream(size_t index);
void harness_free_streams(void);

/* A distributed stream in that list. */
sk_stream *harness_spread(sk_type type, sk_shape shape);

/* Gives memory or ends the program. */
void *harness_allocate(size_t bytes);

#endif
