/* Who takes part: the kernel on each chosen target, and the peers. */
#include "entrants.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum peer_kind {
    PEER_PLAIN,
    PEER_SERIAL,   /* built only for wide/ */
    PEER_BY_LEVEL, /* built for each SIMD level */
    PEER_TARGET    /* the kernel itself, on the target of this name */
} peer_kind;

typedef struct peer {
    const char *name;
    const char *family;
    suite suite;
    peer_kind kind;
} peer;

/* Results are compared with those of the first peer that has the kernel. */
static const peer peers[] = {
    {"gcc", "C", SUITE_CPU, PEER_PLAIN},
    {"gcc_simd", "C", SUITE_CPU, PEER_PLAIN},
    {"clang", "C", SUITE_CPU, PEER_PLAIN},
    {"clang_simd", "C", SUITE_CPU, PEER_PLAIN},
    {"gcc_alone", "C", SUITE_CPU, PEER_PLAIN},
    {"gcc_atomics", "C", SUITE_CPU, PEER_PLAIN},
    {"gcc_serial", "C", SUITE_CPU, PEER_SERIAL},
    {"gcc_simd_serial", "C", SUITE_CPU, PEER_SERIAL},
    {"clang_serial", "C", SUITE_CPU, PEER_SERIAL},
    {"clang_simd_serial", "C", SUITE_CPU, PEER_SERIAL},
    {"ispc_narrow", "ISPC", SUITE_CPU, PEER_BY_LEVEL},
    {"ispc_wide", "ISPC", SUITE_CPU, PEER_BY_LEVEL},
    {"openblas", "OpenBLAS", SUITE_CPU, PEER_PLAIN},
    {"fftw", "FFTW", SUITE_CPU, PEER_PLAIN},
    {"fftw_threads", "FFTW", SUITE_CPU, PEER_PLAIN},
    {"halide_adams", "Halide", SUITE_CPU, PEER_PLAIN},
    {"halide_mullapudi", "Halide", SUITE_CPU, PEER_PLAIN},
    {"opencl", "OpenCL", SUITE_CPU, PEER_TARGET},
    {"natural", "natural", SUITE_GPU, PEER_PLAIN},
    {"libraries", "library", SUITE_GPU, PEER_PLAIN},
};

enum { PEER_COUNT = sizeof peers / sizeof peers[0] };

static bool lists(const char *list, const char *word) {
    for (; *list; list += strspn(list, ",")) {
        const size_t length = strcspn(list, ",");
        if (length == strlen(word) && strncasecmp(list, word, length) == 0)
            return true;
        list += length;
    }
    return false;
}

static const char *describe_target(const char *name) {
    sk_target_info info;
    for (size_t i = 0; sk_describe_target(i, &info); i++)
        if (strcmp(info.name, name) == 0)
            return info.detail;
    return "";
}

static bool add_target(entrants *all, const char *target) {
    if (sk_use_target(target) != SK_OK) {
        printf("%-16s missing: %s\n", target, sk_last_error());
        return false;
    }
    const char *name = sk_target();
    printf("%-16s %s\n", name, describe_target(name));
    const bool on_device = strcmp(name, "cuda") == 0 || strcmp(name, "opencl") == 0;
    all->list[all->count++] =
        (entrant){.name = target, .family = target, .target = target, .on_device = on_device};
    return true;
}

static const char *why_missing(const entrant *self) {
    if (!self->single.handle)
        return self->single.why_missing;
    if (!self->twice.handle)
        return self->twice.why_missing;
    const device_memory *device = module_find(&self->single, "peer_device");
    return device ? device->why_missing() : NULL;
}

/* The first target's level. A target that is none of them meets the machine's best. */
static const char *simd_level(const entrants *all) {
    sk_use_target(all->list[0].target);
    if (!lists("sse,avx2,avx512", sk_target()))
        sk_use_target("cpu");
    return sk_target();
}

static module open_build(const entrants *all, const peer *wanted, const char *suffix) {
    char file[64];
    if (wanted->kind == PEER_BY_LEVEL)
        snprintf(file, sizeof file, "%s_%s%s", wanted->name, simd_level(all), suffix);
    else
        snprintf(file, sizeof file, "%s%s", wanted->name, suffix);
    return module_open("peers", file);
}

static void add_built_peer(entrants *all, const peer *wanted) {
    entrant built = {.name = wanted->name,
                     .family = wanted->family,
                     .serial = wanted->kind == PEER_SERIAL,
                     .single = open_build(all, wanted, ""),
                     .twice = open_build(all, wanted, "_double"),
                     .wide = open_build(all, wanted, "_wide")};
    /* A serial build is there whenever the one with threads is, so it gets no line of its own. */
    if (!built.serial && why_missing(&built)) {
        printf("%-16s missing: %s\n", built.name, why_missing(&built));
        return;
    }
    const char *(*version)(void) = module_find(&built.single, "peer_version");
    if (version)
        printf("%-16s %s\n", built.name, version());
    built.on_device = module_find(&built.single, "peer_device") != NULL;
    all->list[all->count++] = built;
}

static void add_target_peer(entrants *all, const peer *wanted) {
    for (int i = 0; i < all->count; i++)
        if (strcmp(all->list[i].name, wanted->name) == 0)
            return;
    if (!lists(BENCH_TARGETS, wanted->name)) {
        printf("%-16s missing: it is not in STREAMCC_BENCH_TARGETS\n", wanted->name);
    } else if (add_target(all, wanted->name)) {
        all->list[all->count - 1].family = wanted->family;
        all->list[all->count - 1].as_peer = true;
    }
}

bool entrants_wanted(const char *families, const char *family) {
    return !families || lists(families, family);
}

/* The peers' libraries read these as they load. */
static void prepare_environment(void) {
    unsetenv("OPENBLAS_CORETYPE");
    unsetenv("OPENBLAS_L2_SIZE");
    /* LLVM's idle threads would spin for 200 ms, and each turn would have to wait for that. */
    setenv("KMP_BLOCKTIME", "10", 0);
}

/* The kernel on the first target again, to be run in another way. */
static entrant *add_twin(entrants *all, const char *name) {
    entrant *twin = &all->list[all->count++];
    *twin = all->list[0];
    twin->name = twin->family = name;
    return twin;
}

bool entrants_gather(entrants *all, suite which, char *targets, const char *families) {
    static char defaults[][16] = {[SUITE_CPU] = "cpu", [SUITE_GPU] = "cuda,opencl"};
    prepare_environment();
    for (char *rest = targets ? targets : defaults[which];
         rest && all->count < MOST_ENTRANTS - PEER_COUNT - 3;) {
        add_target(all, strsep(&rest, ","));
        if (all->count == 0)
            return false;
    }
    if (!all->list[0].on_device && omp_get_max_threads() > 1)
        add_twin(all, "1 thread")->one_thread = true;
    add_twin(all, "one by one")->in_steps = true;
    if (entrants_wanted(families, "JIT"))
        add_twin(all, "JIT")->at_run_time = true;
    for (int i = 0; i < PEER_COUNT; i++)
        if (peers[i].suite == which && entrants_wanted(families, peers[i].family))
            (peers[i].kind == PEER_TARGET ? add_target_peer : add_built_peer)(all, &peers[i]);
    return true;
}

void entrant_use_threads(const entrant *self, int count) {
    static const char *const setters[] = {"omp_set_num_threads", "openblas_set_num_threads"};
    omp_set_num_threads(count);
    for (size_t i = 0; i < sizeof setters / sizeof setters[0]; i++) {
        void (*set)(int) = module_find(&self->single, setters[i]);
        if (set)
            set(count);
    }
}
