/* What a rank holds, sends and runs on. With `huge`, only a message of more than 2^31 bytes.
 * usage: costs [huge] */
#include "harness.h"
#include "kernels.sk.h"

#include <omp.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#define COLUMNS 50
#define ROW_BYTES (COLUMNS * sizeof(float))

static sk_mpi_traffic counted;

static uint64_t bytes_since_last(void) {
    const sk_mpi_traffic before = counted;
    counted = sk_mpi_count_traffic(MPI_COMM_WORLD);
    return counted.bytes - before.bytes;
}

static uint64_t count_neighbours(void) {
    return (uint64_t)(harness_rank > 0) + (uint64_t)(harness_rank < harness_ranks - 1);
}

static void parts(void) {
    enum { ROWS = 5 };
    sk_stream *const a = harness_spread(SK_INT, sk_shape2(ROWS, 2));
    sk_shape origin;
    sk_shape shape;
    int own[2 * ROWS];
    int all[2 * ROWS] = {0};
    EXPECT_OK(sk_mpi_part(a, &origin, &shape));
    EXPECT(shape.extent[0] ==
           (size_t)(ROWS / harness_ranks + (harness_rank < ROWS % harness_ranks)));
    EXPECT(shape.rank == 2 && shape.extent[1] == 2 && origin.extent[1] == 0);
    for (size_t index = 0; index < 2 * shape.extent[0]; index++) {
        own[index] = (int)(2 * origin.extent[0] + index);
    }
    EXPECT_OK(sk_mpi_upload_part(a, own));
    EXPECT_OK(sk_mpi_gather(a, all, harness_ranks - 1));
    for (int index = 0; index < 2 * ROWS; index++) {
        EXPECT(all[index] == (harness_rank == harness_ranks - 1 ? index : 0));
        all[index] *= 3;
    }
    EXPECT_OK(sk_mpi_scatter(a, all, harness_ranks - 1));
    EXPECT_OK(sk_mpi_download_part(a, own));
    for (size_t index = 0; index < 2 * shape.extent[0]; index++) {
        EXPECT(own[index] == 3 * (int)(2 * origin.extent[0] + index));
    }
}

/* Only the array that wraps passes between the first rank and the last. */
static void halos(void) {
    const sk_shape shape = sk_shape2(5 * (size_t)harness_ranks, COLUMNS);
    sk_stream *a[4];
    for (int index = 0; index < 4; index++) {
        a[index] = harness_spread(SK_FLOAT, shape);
    }
    sk_stream *const r = harness_spread(SK_FLOAT4, shape);
    bytes_since_last();
    EXPECT_OK(axpy(1, a[0], a[1]));
    EXPECT(bytes_since_last() == 0);
    for (uint64_t distance = 0; distance < 3; distance++) {
        EXPECT_OK(modes((int)distance, a[0], a[1], a[2], a[3], r));
        EXPECT(bytes_since_last() ==
               distance * ROW_BYTES * (3 * count_neighbours() + (harness_ranks > 1 ? 2 : 0)));
    }
}

/* A rank's own write is enough to have it collected again. */
static void collecting(void) {
    const size_t ranks = (size_t)harness_ranks;
    const sk_stream *const indices = harness_spread(SK_INT, sk_shape1(ranks));
    sk_stream *const table = harness_spread(SK_FLOAT, sk_shape1(ranks));
    sk_stream *const r = harness_spread(SK_FLOAT, sk_shape1(ranks));
    float found = 0;
    bytes_since_last();
    EXPECT_OK(look_up(indices, table, r));
    EXPECT(bytes_since_last() == (ranks - 1) * sizeof(float));
    EXPECT_OK(look_up(indices, table, r));
    EXPECT(bytes_since_last() == 0);
    if (harness_rank == 0) {
        EXPECT_OK(sk_mpi_upload_part(table, &(float){7}));
    }
    EXPECT_OK(look_up(indices, table, r));
    EXPECT_OK(sk_mpi_download_part(r, &found));
    EXPECT(found == 7);
}

/* The program's own messages, even with any tag from anybody, meet none of the library's. */
static void communicators(void) {
    int number = 0;
    float sum = 0;
    MPI_Request waiting;
    MPI_Comm half;
    MPI_Comm_split(MPI_COMM_WORLD, harness_rank % 2, 0, &half);
    MPI_Irecv(&number, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, half, &waiting);
    sk_stream *const a = harness_keep(sk_mpi_stream_new(half, SK_FLOAT, sk_shape1(20)));
    EXPECT_OK(sk_stream_fill(a, &(float){(float)(1 + harness_rank % 2)}));
    EXPECT_OK(window(1, a, a));
    MPI_Send(&(int){42}, 1, MPI_INT, harness_rank / 2, 0, half);
    MPI_Wait(&waiting, MPI_STATUS_IGNORE);
    MPI_Comm_free(&half);
    EXPECT_OK(total(a, &sum));
    EXPECT(number == 42 && sum == (float)(60 * (1 + harness_rank % 2)));
}

static void threads(void) {
    const long cores = sysconf(_SC_NPROCESSORS_ONLN);
    EXPECT(getenv("OMP_NUM_THREADS") != NULL || omp_get_max_threads() == 1 ||
           omp_get_max_threads() * harness_ranks <= cores);
}

static size_t peak_bytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (size_t)usage.ru_maxrss * 1024;
}

/* Each rank has 256 planes of a megabyte, and touches two, and the two beside them. */
static void memory(void) {
    const size_t plane = (size_t)1 << 20;
    const size_t planes = 256 * (size_t)harness_ranks;
    const sk_stream *const u = harness_spread(SK_FLOAT, sk_shape3(planes, 512, 512));
    sk_stream *const few = harness_keep(sk_view_stride(u, sk_shape3(128, 1, 1)));
    const size_t before = peak_bytes();
    EXPECT_OK(smooth(few, harness_spread(SK_FLOAT, sk_stream_shape(few))));
    EXPECT(peak_bytes() - before < 24 * plane);
}

/* The last rank takes a row of 2^31 + 4096 bytes from the first. */
static void huge(void) {
    const size_t columns = ((size_t)1 << 29) + 1024;
    sk_stream *const a = harness_spread(SK_INT, sk_shape2(1, columns));
    const int root = harness_ranks - 1;
    int *const all = harness_allocate(harness_rank == root ? columns * sizeof(int) : 0);
    for (size_t place = 0; place < columns; place += (columns - 1) / 3) {
        sk_stream *const one = harness_keep(sk_view_box(a, sk_shape2(0, place), sk_shape1(1)));
        EXPECT_OK(sk_stream_fill(one, &(int){(int)place + 1}));
    }
    EXPECT_OK(sk_mpi_gather(a, all, root));
    for (size_t place = 0; harness_rank == root && place < columns; place += (columns - 1) / 3) {
        EXPECT(all[place] == (int)place + 1);
    }
    EXPECT(harness_rank != 0 || bytes_since_last() == columns * sizeof(int));
    free(all);
}

int main(int count, char **arguments) {
    (void)arguments;
    harness_start();
    if (count > 1) {
        HARNESS_RUN(huge);
        return harness_finish();
    }
    HARNESS_RUN(parts);
    HARNESS_RUN(halos);
    HARNESS_RUN(collecting);
    HARNESS_RUN(communicators);
    HARNESS_RUN(threads);
    HARNESS_RUN(memory);
    harness_spread(SK_INT, sk_shape1(3)); /* which is freed after MPI has ended */
    return harness_finish();
}
