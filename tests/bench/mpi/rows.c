/* Times rows of the main benchmark on distributed streams, or with -threads on ordinary ones in one
 * process. The main benchmark checks their results, and tests/mpi those of ranks.
 * usage: bench_rows [-threads] ROW KERNEL... */
#include "harness/module.h"
#include "problem.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <streammpi.h>
#include <string.h>

enum { BATCHES = 3 };

static const double batch_seconds = 0.005;

static size_t bytes_of(sk_type type, sk_shape shape) {
    size_t bytes = sk_type_size(type);
    for (int i = 0; i < shape.rank; i++)
        bytes *= shape.extent[i];
    return bytes;
}

/* Each rank draws the same numbers for its own part. */
static bool open_argument(argument *own, const array_plan *array, bool uses_threads) {
    sk_shape origin;
    sk_shape part = array->shape;
    if (array->role == ARRAY_VALUE)
        return (own->data = data_allocate(bytes_of(array->type, part)));
    own->stream = uses_threads ? sk_stream_new(array->type, part)
                               : sk_mpi_stream_new(MPI_COMM_WORLD, array->type, part);
    if (!own->stream || (!uses_threads && sk_mpi_part(own->stream, &origin, &part) != SK_OK))
        return false;
    const size_t bytes = bytes_of(array->type, part);
    void *numbers = data_allocate(bytes);
    data_fill(plan_numbers(array->type, bytes, numbers), 0, array->low, array->high);
    const sk_status status =
        (uses_threads ? sk_stream_upload : sk_mpi_upload_part)(own->stream, numbers);
    free(numbers);
    return status == SK_OK;
}

/* Of the slowest rank. It is infinite if a call fails. */
static double time_calls(const problem *subject, const row *size, const argument *arguments,
                         long calls) {
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    bool failed = false;
    for (long i = 0; i < calls && !failed; i++)
        failed = subject->call_kernel(size->size, arguments) != SK_OK;
    double seconds = failed ? INFINITY : MPI_Wtime() - start;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return seconds;
}

static double time_row(const problem *subject, const row *size, bool uses_threads) {
    const plan wanted = subject->describe(size->size);
    argument arguments[MOST_ARRAYS] = {{0}};
    bool is_open = true;
    for (int i = 0; i < MOST_ARRAYS && wanted.arrays[i].role != ARRAY_NONE && is_open; i++)
        is_open = open_argument(&arguments[i], &wanted.arrays[i], uses_threads);
    double best = INFINITY;
    long calls = 1;
    if (is_open && isfinite(time_calls(subject, size, arguments, 1))) {
        while (time_calls(subject, size, arguments, calls) < batch_seconds)
            calls *= 2;
        for (int batch = 0; batch < BATCHES; batch++)
            best = fmin(best, time_calls(subject, size, arguments, calls) / (double)calls);
    }
    for (int i = 0; i < MOST_ARRAYS; i++) {
        sk_stream_free(arguments[i].stream);
        free(arguments[i].data);
    }
    return best;
}

/* Infinite if there is no such row, or it has inputs that are not random. */
static double time_kernel(const char *name, const char *row_name, bool uses_threads) {
    const module loaded = module_open("../problems", name);
    const problem *subject = module_find(&loaded, "bench_problem");
    for (const row *size = subject && !subject->fill ? subject->rows : NULL; size && size->name;
         size++)
        if (size->suite == SUITE_CPU && strcmp(size->name, row_name) == 0)
            return time_row(subject, size, uses_threads);
    return INFINITY;
}

int main(int argc, char **argv) {
    int provided = 0;
    int rank = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const bool uses_threads = argc > 1 && strcmp(argv[1], "-threads") == 0;
    const int first = uses_threads ? 3 : 2;
    for (int i = first; i < argc; i++) {
        const double seconds = time_kernel(argv[i], argv[first - 1], uses_threads);
        if (rank == 0)
            printf("%s/%s %.3f\n", argv[i], argv[first - 1], 1e6 * seconds);
    }
    MPI_Finalize();
    return EXIT_SUCCESS;
}
