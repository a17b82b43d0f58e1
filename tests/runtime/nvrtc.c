/* NVRTC takes less than nvcc does, and needs no GPU. This gives it whole modules, as the runtime
 * would, for the two generations that have instructions of their own there.
 * To try the toolkit of an older major version, set CUDA_HOME to it and NVRTC_MAJOR to that number.
 * usage: runtime_nvrtc FILE.cu... */
#include "core/error.h"
#include "cuda/compile.h"

#include <stdio.h>
#include <stdlib.h>

enum { EXIT_SKIPPED = 77, NEWEST_MAJOR = 20 };

/* Null on a failure. */
static char *read_text(const char *path) {
    char *text = NULL;
    size_t capacity = 0;
    FILE *const file = fopen(path, "r");
    const bool is_read = file != NULL && getdelim(&text, &capacity, '\0', file) > 0;
    if (file != NULL) {
        fclose(file);
    }
    if (!is_read) {
        free(text);
    }
    return is_read ? text : NULL;
}

static bool compiles(const cuda_compiler *compiler, const char *path) {
    char *const text = read_text(path);
    memory_block image = {0};
    const bool is_compiled =
        text != NULL &&
        cuda_compile(compiler, &(device_source){path, text, false}, &image) == SK_OK;
    printf("%s for sm_%d: %s\n", path, compiler->architecture,
           is_compiled ? "compiled"
           : text      ? error_drafted()
                       : "cannot be read");
    memory_release(&image);
    free(text);
    return is_compiled;
}

int main(int count, char **paths) {
    static const int architectures[] = {80, 90};
    const char *const major = getenv("NVRTC_MAJOR");
    const int driver = 1000 * (major ? (int)strtol(major, NULL, 10) : NEWEST_MAJOR);
    bool all_compiled = count > 1;
    for (size_t i = 0; i < sizeof architectures / sizeof architectures[0]; i++) {
        cuda_compiler compiler;
        if (cuda_compiler_open(&compiler, driver, architectures[i]) != SK_OK) {
            puts("skipped: needs NVRTC");
            return EXIT_SKIPPED;
        }
        for (int path = 1; path < count; path++) {
            all_compiled &= compiles(&compiler, paths[path]);
        }
    }
    return all_compiled ? EXIT_SUCCESS : EXIT_FAILURE;
}
