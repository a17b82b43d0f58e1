/* Times the programs of samples/mpi beside direct.c, once their results agree. With -threads, one
 * process runs them on ordinary streams instead.
 * usage: bench_mpi [-threads] heat|cg|metropolis [SIDE [STEPS [ROUNDS]]] */
#include "conjugate_gradient.sk.h"
#include "direct.h"
#include "heat.sk.h"
#include "metropolis.sk.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <streammpi.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#define MEGABYTE 1e6
#define HUGE_PAGE ((size_t)2 << 20)
#define DIFFUSIVITY 0.15F
#define BINS 64

typedef struct trial {
    const struct program *program;
    bool uses_threads;
    int rank;
    int ranks;
    size_t side;
    int steps;
    int rounds;
    size_t first; /* of this rank's planes, or walkers */
    slab part;
    sk_stream *streams[2];
    void *arrays[3];
    const void *direct_result; /* this rank's part of the first stream */
    double sums[2];
} trial;

typedef struct program {
    const char *name;
    sk_type type;
    int dimensions;
    size_t side;
    int steps;
    int stream_count; /* that it needs at once, with the temporaries */
    void (*prepare)(trial *self);
    void (*run)(trial *self);
    void (*prepare_direct)(trial *self);
    void (*run_direct)(trial *self);
    void (*run_fused)(trial *self); /* may be null */
} program;

static _Noreturn void give_up(const char *complaint) {
    fprintf(stderr, "bench_mpi: %s\n", complaint);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    abort();
}

static void require(bool holds, const char *complaint) {
    if (!holds) {
        give_up(complaint);
    }
}

static void succeed(sk_status status) {
    require(status == SK_OK, "a call failed");
}

/* The peer gets huge pages, as the streams do. */
static void *allocate(size_t bytes) {
    const size_t size = (bytes / HUGE_PAGE + 1) * HUGE_PAGE;
    void *const memory = aligned_alloc(HUGE_PAGE, size);
    if (memory == NULL) {
        give_up("out of memory");
    }
    madvise(memory, size, MADV_HUGEPAGE);
    return memset(memory, 0, size);
}

static size_t plane_size(const trial *self) {
    return self->program->dimensions == 3 ? self->side * self->side : 1;
}

static sk_stream *make_stream(const trial *self) {
    const size_t side = self->side;
    const sk_shape shape =
        self->program->dimensions == 3 ? sk_shape3(side, side, side) : sk_shape1(side);
    sk_stream *const stream = self->uses_threads
                                  ? sk_stream_new(self->program->type, shape)
                                  : sk_mpi_stream_new(MPI_COMM_WORLD, self->program->type, shape);
    require(stream != NULL, "there is no stream");
    return stream;
}

/* Gives room for so many slabs. Unless `from` is null, the first has that stream's part. */
static void *make_slabs(const trial *self, size_t count, const sk_stream *from) {
    const size_t plane = plane_size(self) * sk_type_size(self->program->type);
    char *const slabs = allocate(count * (self->part.planes + 2) * plane);
    if (from != NULL) {
        succeed(sk_mpi_download_part(from, slabs + plane));
    }
    return slabs;
}

/* ---- The programs ---- */

static void prepare_heat(trial *self) {
    succeed(light(self->streams[0]));
}

static void run_heat(trial *self) {
    succeed(relax(self->steps, DIFFUSIVITY, self->streams[0]));
}

static void prepare_direct_heat(trial *self) {
    self->arrays[0] = make_slabs(self, 1, self->streams[0]);
    self->arrays[1] = make_slabs(self, 1, NULL);
}

static void run_direct_heat(trial *self) {
    float *const last =
        direct_relax(self->part, self->steps, DIFFUSIVITY, self->arrays[0], self->arrays[1]);
    self->arrays[1] = last == self->arrays[0] ? self->arrays[1] : self->arrays[0];
    self->arrays[0] = last;
    self->direct_result = last + plane_size(self);
}

static void prepare_solver(trial *self) {
    self->streams[1] = self->streams[1] != NULL ? self->streams[1] : make_stream(self);
    succeed(sk_stream_fill(self->streams[1], &(double){1}));
}

static void run_solver(trial *self) {
    int iterations = 0;
    succeed(solve(self->steps, 0, self->streams[1], self->streams[0], &iterations));
}

static void prepare_direct_solver(trial *self) {
    self->arrays[0] = make_slabs(self, 1, NULL);
    self->arrays[1] = make_slabs(self, 1, self->streams[1]);
    self->arrays[2] = make_slabs(self, 3, NULL);
    self->direct_result = (double *)self->arrays[0] + plane_size(self);
}

static void run_direct_solver(trial *self) {
    direct_solve(self->part, false, self->steps, self->arrays[1], self->arrays[0], self->arrays[2]);
}

static void run_fused_solver(trial *self) {
    direct_solve(self->part, true, self->steps, self->arrays[1], self->arrays[0], self->arrays[2]);
}

static void prepare_walkers(trial *self) {
    self->streams[1] = self->streams[1] ? self->streams[1] : sk_stream_new(SK_INT, sk_shape1(BINS));
}

static void run_walkers(trial *self) {
    succeed(walk(self->steps, self->streams[0]));
    succeed(tally(self->streams[0], self->streams[1], &self->sums[0]));
}

static void prepare_direct_walkers(trial *self) {
    self->arrays[0] = make_slabs(self, 1, NULL);
}

static void run_direct_walkers(trial *self) {
    int bins[BINS];
    self->sums[1] =
        direct_walk(self->first, self->part.planes, self->steps, self->arrays[0], BINS, bins);
}

static const program programs[] = {{"heat", SK_FLOAT, 3, 384, 32, 2, prepare_heat, run_heat,
                                    prepare_direct_heat, run_direct_heat, NULL},
                                   {"cg", SK_DOUBLE, 3, 192, 20, 5, prepare_solver, run_solver,
                                    prepare_direct_solver, run_direct_solver, run_fused_solver},
                                   {"metropolis", SK_FLOAT, 1, 61440, 500, 1, prepare_walkers,
                                    run_walkers, prepare_direct_walkers, run_direct_walkers, NULL}};

/* ---- Measuring ---- */

static double largest(double own) {
    MPI_Allreduce(MPI_IN_PLACE, &own, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    return own;
}

static double time_once(trial *self, void (*run)(trial *self)) {
    MPI_Barrier(MPI_COMM_WORLD);
    const double start = MPI_Wtime();
    run(self);
    return largest(MPI_Wtime() - start);
}

static double peak_bytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return 1024.0 * (double)usage.ru_maxrss;
}

static double element_at(const trial *self, const void *array, size_t index) {
    return self->program->type == SK_FLOAT ? ((const float *)array)[index]
                                           : ((const double *)array)[index];
}

/* Walkers part company at the first rounding that differs, so only their sums are compared. */
static void compare(const trial *self) {
    require(fabs(self->sums[0] - self->sums[1]) <= 0.01 * self->sums[1], "the sums differ");
    if (self->direct_result == NULL) {
        return;
    }
    void *const own = make_slabs(self, 1, self->streams[0]);
    for (size_t index = 0; index < self->part.planes * plane_size(self); index++) {
        const double expected = element_at(self, self->direct_result, index);
        require(fabs(element_at(self, own, plane_size(self) + index) - expected) <=
                    1e-3 * (1 + fabs(expected)),
                "the results differ");
    }
    free(own);
}

/* Comes before the peer has taken any memory. */
static void report_costs(trial *self) {
    const program *const one = self->program;
    const double before = peak_bytes();
    one->prepare(self);
    const sk_mpi_traffic start = sk_mpi_count_traffic(MPI_COMM_WORLD);
    one->run(self);
    const sk_mpi_traffic end = sk_mpi_count_traffic(MPI_COMM_WORLD);
    const double steps = self->steps;
    const double figures[] = {
        largest((double)(end.messages - start.messages) / steps),
        largest((double)(end.bytes - start.bytes) / steps),
        largest((double)(end.collectives - start.collectives) / steps),
        largest(peak_bytes() - before) / MEGABYTE,
        largest((double)(self->part.planes * plane_size(self) * sk_type_size(one->type))) *
            one->stream_count / MEGABYTE};
    if (self->rank == 0) {
        printf(
            "    a rank's step: %.2f messages, %.0f bytes, %.2f collectives; its memory: %.1f MB "
            "for a share of %.1f\n",
            figures[0], figures[1], figures[2], figures[3], figures[4]);
    }
}

/* The contenders take turns, so that a busy machine slows them alike. */
static void report_times(trial *self) {
    static const char *const names[] = {"", "direct", "fused by hand"};
    const program *const one = self->program;
    void (*const runs[])(trial *) = {one->run, one->run_direct, one->run_fused};
    const int count = self->uses_threads ? 1 : one->run_fused != NULL ? 3 : 2;
    double best[] = {INFINITY, INFINITY, INFINITY};
    for (int round = 0; round < self->rounds; round++) {
        for (int index = 0; index < count; index++) {
            best[index] = fmin(best[index], 1e3 * time_once(self, runs[index]) / self->steps);
            if (index > 0 && round == 0) {
                compare(self);
            }
        }
    }
    if (self->rank == 0) {
        printf("    ms a step: %.4f", best[0]);
        for (int index = 1; index < count; index++) {
            printf("; %s %.4f, ratio %.2f", names[index], best[index], best[index] / best[0]);
        }
        printf("\n");
    }
}

static void measure_trial(trial *self) {
    const program *const one = self->program;
    if (self->rank == 0) {
        printf("%s, side %zu, %d steps; %d ranks of %d threads\n", one->name, self->side,
               self->steps, self->ranks, omp_get_max_threads());
    }
    report_costs(self);
    one->prepare(self);
    if (!self->uses_threads) {
        one->prepare_direct(self);
    }
    report_times(self);
}

/* ---- The command ---- */

static void read_arguments(trial *self, char **words, int count) {
    self->uses_threads = count > 0 && strcmp(words[0], "-threads") == 0;
    words += self->uses_threads;
    count -= self->uses_threads;
    for (size_t index = 0; count > 0 && index < sizeof programs / sizeof programs[0]; index++) {
        self->program = strcmp(words[0], programs[index].name) ? self->program : &programs[index];
    }
    require(self->program != NULL,
            "usage: bench_mpi [-threads] heat|cg|metropolis [SIDE [STEPS [ROUNDS]]]");
    self->side = count > 1 ? strtoul(words[1], NULL, 10) : self->program->side;
    self->steps = count > 2 ? (int)strtol(words[2], NULL, 10) : self->program->steps;
    self->rounds = count > 3 ? (int)strtol(words[3], NULL, 10) : 3;
    require(self->side > 2 && self->side >= (size_t)self->ranks && self->steps > 0 &&
                self->rounds > 0,
            "the side must pass 2 and the number of ranks, and the counts must be positive");
}

static void find_part(trial *self) {
    sk_shape origin = sk_shape1(0);
    sk_shape shape = sk_shape1(self->side);
    if (!self->uses_threads) {
        succeed(sk_mpi_part(self->streams[0], &origin, &shape));
    }
    self->first = origin.extent[0];
    self->part =
        (slab){self->side, shape.extent[0], self->rank > 0 ? self->rank - 1 : MPI_PROC_NULL,
               self->rank + 1 < self->ranks ? self->rank + 1 : MPI_PROC_NULL};
}

int main(int argc, char **argv) {
    int provided = 0;
    trial self = {0};
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &self.rank);
    MPI_Comm_size(MPI_COMM_WORLD, &self.ranks);
    read_arguments(&self, argv + 1, argc - 1);
    self.streams[0] = make_stream(&self);
    find_part(&self);
    measure_trial(&self);
    for (int index = 0; index < 3; index++) {
        sk_stream_free(index < 2 ? self.streams[index] : NULL);
        free(self.arrays[index]);
    }
    MPI_Finalize();
    return EXIT_SUCCESS;
}
