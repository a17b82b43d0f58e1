/* What a GPU costs beside its kernels: the first call, a launch, transfers and views, and the sizes
 * from which it is worth all that. Plain CUDA is the peer.
 * usage: bench_overheads [cuda|opencl] */
#define _GNU_SOURCE
#include "data.h"
#include "natural.h"
#include "overheads.sk.h"

#include <cuda_runtime_api.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TURNS = 5, SMALL = 1024, LARGEST_POWER = 26, SIDE = 8192 };

static const double batch_seconds = 0.005;

typedef sk_status kernel_function(float, const sk_stream *, const sk_stream *, sk_stream *);

/* Three arrays, each in four forms. */
typedef struct setting {
    size_t count;
    kernel_function *kernel;
    float *host[3];
    float *plain[3];
    sk_stream *wrapped[3];
    sk_stream *owned[3];
} setting;

static const char *target;

static void require(bool succeeded) {
    if (!succeeded) {
        fputs("a call failed, or its result is wrong\n", stderr);
        exit(EXIT_FAILURE);
    }
}

static setting set_up(size_t count) {
    setting all = {.count = count, .kernel = axpy};
    for (int array = 0; array < 3; array++) {
        all.host[array] = data_allocate(count * sizeof(float));
        for (size_t index = 0; index < count; index++)
            all.host[array][index] = (float)(index % 1000) / 1024;
        require(cudaMalloc((void **)&all.plain[array], count * sizeof(float)) == cudaSuccess);
        all.wrapped[array] = sk_stream_wrap(SK_FLOAT, sk_shape1(count), all.host[array]);
        all.owned[array] = sk_stream_new(SK_FLOAT, sk_shape1(count));
        require(sk_stream_upload(all.owned[array], all.host[array]) == SK_OK);
    }
    return all;
}

static void tear_down(const setting *all) {
    for (int array = 0; array < 3; array++) {
        require(!sk_stream_free(all->wrapped[array]) && !sk_stream_free(all->owned[array]));
        cudaFree(all->plain[array]);
        free(all->host[array]);
    }
}

/* ---- What is timed ---- */

typedef void action(const setting *);

static void plain_copy(void *to, const void *from, const setting *all) {
    require(cudaMemcpy(to, from, all->count * sizeof(float), cudaMemcpyDefault) == cudaSuccess);
}

static void plain_upload(const setting *all) {
    plain_copy(all->plain[0], all->host[0], all);
}

static void plain_download(const setting *all) {
    plain_copy(all->host[2], all->plain[2], all);
}

static void plain_launch(const setting *all) {
    natural_axpy((int)all->count, 2, all->plain[0], all->plain[1], all->plain[2]);
}

static void plain_round_trip(const setting *all) {
    plain_upload(all);
    plain_copy(all->plain[1], all->host[1], all);
    plain_launch(all);
    plain_download(all);
}

static void plain_allocation(const setting *all) {
    void *memory = NULL;
    require(cudaMalloc(&memory, all->count * sizeof(float)) == cudaSuccess);
    natural_axpy((int)all->count, 2, all->plain[0], all->plain[1], memory);
    require(cudaFree(memory) == cudaSuccess);
}

static void upload(const setting *all) {
    require(sk_stream_upload(all->owned[0], all->host[0]) == SK_OK);
}

static void download(const setting *all) {
    require(sk_stream_download(all->owned[2], all->host[2]) == SK_OK);
}

static void launch(const setting *all) {
    require(all->kernel(2, all->owned[0], all->owned[1], all->owned[2]) == SK_OK);
}

static void round_trip(const setting *all) {
    require(all->kernel(2, all->wrapped[0], all->wrapped[1], all->wrapped[2]) == SK_OK);
}

static void allocation(const setting *all) {
    sk_stream *const stream = sk_stream_new(SK_FLOAT, sk_shape1(all->count));
    require(!axpy(2, all->owned[0], all->owned[1], stream) && !sk_stream_free(stream));
}

/* ---- Timing ---- */

static double time_batch(action *act, const setting *all, int calls) {
    const double start = data_seconds();
    for (int call = 0; call < calls; call++)
        act(all);
    require(sk_sync() == SK_OK && cudaDeviceSynchronize() == cudaSuccess);
    return (data_seconds() - start) / calls;
}

static int compare_times(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

/* The median seconds of a call. */
static double measure(action *act, const setting *all) {
    double times[TURNS];
    time_batch(act, all, 1);
    const int calls = 1 + (int)(batch_seconds / time_batch(act, all, 2));
    for (int turn = 0; turn < TURNS; turn++)
        times[turn] = time_batch(act, all, calls);
    qsort(times, TURNS, sizeof times[0], compare_times);
    return times[TURNS / 2];
}

static void compare(const char *row, action *ours, action *peer, const setting *all, int arrays) {
    const double own = measure(ours, all);
    const double other = measure(peer, all);
    const double gigabytes = 1e-9 * arrays * (double)(all->count * sizeof(float));
    printf("%-22s %9zu floats %11.2f us %7.1f GB/s   plain CUDA %11.2f us %7.1f GB/s  %5.2fx\n",
           row, all->count, 1e6 * own, gigabytes / own, 1e6 * other, gigabytes / other,
           other / own);
}

/* ---- Rows ---- */

/* In a process of its own. Without a row, it times plain CUDA's making of a context. */
static void time_first_call(const char *row) {
    const pid_t child = fork();
    if (child == 0) {
        float values[SMALL] = {1};
        sk_stream *const stream = sk_stream_wrap(SK_FLOAT, sk_shape1(SMALL), values);
        const double start = data_seconds();
        require(row ? sk_use_target(target) == SK_OK : cudaFree(NULL) == cudaSuccess);
        const double opened = data_seconds();
        require(!row || (axpy(2, stream, stream, stream) == SK_OK && values[0] == 3));
        printf("%-22s %9.1f ms, after %.1f ms to open the device\n", row ? row : "plain CUDA",
               1e3 * (data_seconds() - opened), 1e3 * (opened - start));
        exit(EXIT_SUCCESS);
    }
    int status = -1;
    require(waitpid(child, &status, 0) == child && status == 0);
}

static int remove_file(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void time_first_calls(void) {
    char folder[] = "/tmp/bench-cache-XXXXXX";
    require(mkdtemp(folder) != NULL);
    setenv("SK_CACHE_DIR", folder, true);
    setenv("CUDA_CACHE_PATH", folder, true); /* the driver's own, which OpenCL relies on */
    time_first_call(NULL);
    time_first_call("first call, cold");
    time_first_call("first call, cached");
    setenv("CUDA_CACHE_DISABLE", "1", true);
    time_first_call("the same, ours only");
    nftw(folder, remove_file, 4, FTW_DEPTH | FTW_PHYS);
    setenv("SK_CACHE_DIR", "", true);
}

static void time_transfers(size_t count) {
    const setting all = set_up(count);
    const float expected = 3 * all.host[0][count - 1];
    launch(&all);
    download(&all);
    require(all.host[2][count - 1] == expected);
    all.host[2][count - 1] = -1;
    round_trip(&all);
    require(all.host[2][count - 1] == expected);
    compare("upload", upload, plain_upload, &all, 1);
    compare("download", download, plain_download, &all, 1);
    compare("new, axpy and free", allocation, plain_allocation, &all, 3);
    compare("axpy on wrapped arrays", round_trip, plain_round_trip, &all, 3);
    tear_down(&all);
}

static void time_small_calls(void) {
    const setting all = set_up(SMALL);
    compare("queued launch", launch, plain_launch, &all, 3);
    tear_down(&all);
}

static void time_views(void) {
    static const char *const names[] = {"whole streams", "boxes", "transposes"};
    const setting all = set_up((size_t)SIDE * SIDE);
    for (int kind = 0; kind < 3; kind++) {
        setting views = all;
        for (int array = 0; array < 3; array++) {
            const size_t side = kind == 1 ? SIDE - 32 : SIDE;
            sk_stream *const square = sk_view_reshape(all.owned[array], sk_shape2(SIDE, SIDE));
            views.count = side * side;
            views.owned[array] =
                kind == 2 ? sk_view_transpose(square)
                          : sk_view_box(square, sk_shape1(SIDE - side), sk_shape2(side, side));
            sk_stream_free(square);
        }
        printf("axpy on %-14s %7.1f GB/s on %s\n", names[kind],
               3e-9 * (double)(views.count * sizeof(float)) / measure(launch, &views), sk_target());
        for (int array = 0; array < 3; array++)
            sk_stream_free(views.owned[array]);
    }
    tear_down(&all);
}

static void time_sizes(void) {
    kernel_function *const kernels[] = {axpy, iterate};
    printf("\n%-10s %-35s %s\n%-10s", "us a call", "axpy", "iterate", "floats");
    for (int kernel = 0; kernel < 2; kernel++)
        printf(" %11s %11s %11s", "CPU", "owned", "wrapped");
    for (int power = 10; power <= LARGEST_POWER; power += power < 22 ? 1 : 2) {
        setting all = set_up((size_t)1 << power);
        printf("\n2^%-8d", power);
        for (int kernel = 0; kernel < 2; kernel++) {
            all.kernel = kernels[kernel];
            require(sk_use_target("cpu") == SK_OK);
            printf(" %11.1f", 1e6 * measure(round_trip, &all));
            require(sk_use_target(target) == SK_OK);
            printf(" %11.1f", 1e6 * measure(launch, &all));
            printf(" %11.1f", 1e6 * measure(round_trip, &all));
        }
        tear_down(&all);
    }
    puts("");
}

int main(int argc, char **argv) {
    target = argc > 1 ? argv[1] : "cuda";
    setvbuf(stdout, NULL, _IONBF, 0);
    time_first_calls();
    require(sk_use_target(target) == SK_OK);
    time_small_calls();
    for (int power = 18; power <= LARGEST_POWER; power += 4)
        time_transfers((size_t)1 << power);
    time_views();
    require(sk_use_target("cpu") == SK_OK);
    time_views();
    time_sizes();
    return EXIT_SUCCESS;
}
