/* Who takes part: the kernel on each chosen target, and the peers. */
#include "entrants.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Results are compared with those of the first peer that has the kernel. */
static const struct {
    const char *name;
    const char *family;
    suite suite;
} peers[] = {
    {"gcc", "C", SUITE_CPU},
    {"gcc_simd", "C", SUITE_CPU},
    {"clang", "C", SUITE_CPU},
    {"clang_simd", "C", SUITE_CPU},
    {"gcc_serial", "C", SUITE_CPU},
    {"gcc_simd_serial", "C", SUITE_CPU},
    {"clang_serial", "C", SUITE_CPU},
    {"clang_simd_serial", "C", SUITE_CPU},
    {"ispc_narrow", "ISPC", SUITE_CPU},
    {"ispc_wide", "ISPC", SUITE_CPU},
    {"openblas", "OpenBLAS", SUITE_CPU},
    {"natural", "natural", SUITE_GPU},
    {"libraries", "library", SUITE_GPU},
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

static void add_target(entrants *all, const char *target) {
    if (sk_use_target(target) != SK_OK) {
        printf("%-12s missing: %s\n", target, sk_last_error());
        return;
    }
    const char *name = sk_target();
    printf("%-12s %s\n", name, describe_target(name));
    const bool on_device = strcmp(name, "cuda") == 0 || strcmp(name, "opencl") == 0;
    all->list[all->count++] =
        (entrant){.name = target, .family = target, .target = target, .on_device = on_device};
}

static const char *why_missing(const entrant *peer) {
    if (!peer->single.handle)
        return peer->single.why_missing;
    if (!peer->twice.handle)
        return peer->twice.why_missing;
    const device_memory *device = module_find(&peer->single, "peer_device");
    return device ? device->why_missing() : NULL;
}

static module open_build(const char *name, const char *suffix) {
    char file[64];
    snprintf(file, sizeof file, "%s%s", name, suffix);
    return module_open("peers", file);
}

/* It is there whenever the build with threads is, so its absence is not reported again. */
static void add_serial_peer(entrants *all, const char *name, const char *family) {
    all->list[all->count++] = (entrant){
        .name = name, .family = family, .serial = true, .wide = open_build(name, "_wide")};
}

static void add_peer(entrants *all, const char *name, const char *family) {
    entrant peer = {.name = name,
                    .family = family,
                    .single = open_build(name, ""),
                    .twice = open_build(name, "_double"),
                    .wide = open_build(name, "_wide")};
    if (why_missing(&peer)) {
        printf("%-12s missing: %s\n", name, why_missing(&peer));
        return;
    }
    const char *(*version)(void) = module_find(&peer.single, "peer_version");
    printf("%-12s %s\n", name, version());
    peer.on_device = module_find(&peer.single, "peer_device") != NULL;
    all->list[all->count++] = peer;
}

/* The peers' libraries read these as they load. */
static void prepare_environment(void) {
    unsetenv("OPENBLAS_CORETYPE");
    unsetenv("OPENBLAS_L2_SIZE");
    /* LLVM's idle threads would spin for 200 ms, and each turn would have to wait for that. */
    setenv("KMP_BLOCKTIME", "10", 0);
}

bool entrants_gather(entrants *all, suite which, char *targets, const char *families) {
    static char defaults[][16] = {[SUITE_CPU] = "cpu", [SUITE_GPU] = "cuda,opencl"};
    prepare_environment();
    for (char *rest = targets ? targets : defaults[which];
         rest && all->count < MOST_ENTRANTS - PEER_COUNT - 1;) {
        add_target(all, strsep(&rest, ","));
        if (all->count == 0)
            return false;
    }
    if (!all->list[0].on_device && omp_get_max_threads() > 1) {
        entrant *alone = &all->list[all->count++];
        *alone = all->list[0];
        alone->name = alone->family = "1 thread";
        alone->one_thread = true;
    }
    for (int i = 0; i < PEER_COUNT; i++)
        if (peers[i].suite == which && (!families || lists(families, peers[i].family)))
            (strstr(peers[i].name, "_serial") ? add_serial_peer : add_peer)(all, peers[i].name,
                                                                            peers[i].family);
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
