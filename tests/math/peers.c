/* Finds and calls the functions of SLEEF and of glibc's libmvec. */
#include "peers.h"

#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

const char *const peer_names[PEER_COUNT] = {"SLEEF", "libmvec"};
const char *const level_names[LEVEL_COUNT] = {"sse", "avx2", "avx512"};

static peer_function *look_up(const char *file, const char *symbol) {
    void *library = dlopen(file, RTLD_NOW);
    void *address = library ? dlsym(library, symbol) : NULL;
    peer_function *function;
    memcpy(&function, &address, sizeof function);
    return function;
}

static size_t lanes(level_id level, format_id format) {
    return ((size_t)16 << level) / formats[format].size;
}

static peer_function *find_in_sleef(level_id level, function_id function, format_id format) {
    static const char *const sets[LEVEL_COUNT] = {"sse2", "avx2", "avx512f"};
    static const char *const accuracies[] = {"u35", "u15", "u10", ""};
    peer_function *found = NULL;
    for (size_t i = 0; !found && i < sizeof accuracies / sizeof *accuracies; i++) {
        char symbol[64];
        snprintf(symbol, sizeof symbol, "Sleef_%s%c%zu_%s%s", functions[function].name,
                 formats[format].name[0], lanes(level, format), accuracies[i], sets[level]);
        found = look_up("libsleef.so.3", symbol);
    }
    return found;
}

/* The names are those of the x86-64 vector function ABI. */
static peer_function *find_in_libmvec(level_id level, function_id function, format_id format) {
    char symbol[64];
    snprintf(symbol, sizeof symbol, "_ZGV%cN%zu%s_%s%s", "bde"[level], lanes(level, format),
             functions[function].unary ? "v" : "vv", functions[function].name,
             format == FORMAT_FLOAT ? "f" : "");
    return look_up("libmvec.so.1", symbol);
}

peer_function *peer_find(peer_id peer, level_id level, function_id function, format_id format) {
    return (peer == PEER_SLEEF ? find_in_sleef : find_in_libmvec)(level, function, format);
}

/* Vectors of floats and of doubles travel in the same registers, so one loop serves both. */
#define DEFINE_APPLY(name, set, bytes)                                                             \
    __attribute__((target(set))) static void name(peer_function *function, const batch *calls,     \
                                                  void *results) {                                 \
        typedef float vector __attribute__((vector_size(bytes), aligned(4), may_alias));           \
        const vector *x = calls->x;                                                                \
        const vector *y = calls->y;                                                                \
        vector *r = results;                                                                       \
        const size_t count = calls->count * formats[calls->format].size / (bytes);                 \
        if (functions[calls->function].unary)                                                      \
            for (size_t i = 0; i < count; i++)                                                     \
                r[i] = ((vector(*)(vector))function)(x[i]);                                        \
        else                                                                                       \
            for (size_t i = 0; i < count; i++)                                                     \
                r[i] = ((vector(*)(vector, vector))function)(x[i], y[i]);                          \
    }

DEFINE_APPLY(apply_sse, "sse2", 16)
DEFINE_APPLY(apply_avx2, "avx2", 32)
DEFINE_APPLY(apply_avx512, "avx512f", 64)

void peer_apply(peer_function *function, level_id level, const batch *calls, void *results) {
    static void (*const loops[LEVEL_COUNT])(peer_function *, const batch *,
                                            void *) = {apply_sse, apply_avx2, apply_avx512};
    loops[level](function, calls, results);
}
