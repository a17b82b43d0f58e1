/* Compiles CUDA files with NVRTC, which needs no GPU. A warning is a failure. The exit status is 77
 * where NVRTC is missing.
 *
 * usage: nvrtc_compile [NVRTC_OPTION] FILE... */
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXIT_SKIP = 77 };

typedef struct nvrtc {
    int (*create)(void **program, const char *source, const char *name, int header_count,
                  const char *const *headers, const char *const *header_names);
    int (*compile)(void *program, int option_count, const char *const *options);
    int (*log_size)(void *program, size_t *size);
    int (*log)(void *program, char *text);
    int (*destroy)(void **program);
} nvrtc;

static bool load(nvrtc *self) {
    static const char *const names[] = {"libnvrtc.so", "libnvrtc.so.13", "libnvrtc.so.12"};
    void *library = NULL;
    for (size_t i = 0; i < sizeof names / sizeof names[0] && !library; i++)
        library = dlopen(names[i], RTLD_NOW);
    if (!library)
        return false;
    *self = (nvrtc){dlsym(library, "nvrtcCreateProgram"), dlsym(library, "nvrtcCompileProgram"),
                    dlsym(library, "nvrtcGetProgramLogSize"), dlsym(library, "nvrtcGetProgramLog"),
                    dlsym(library, "nvrtcDestroyProgram")};
    return true;
}

static char *read_file(const char *path) {
    char *text = NULL;
    size_t capacity = 0;
    FILE *file = fopen(path, "r");
    if (!file || getdelim(&text, &capacity, '\0', file) < 0) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    fclose(file);
    return text;
}

static bool compiles_cleanly(const nvrtc *self, const char *option, const char *path) {
    char *source = read_file(path);
    void *program = NULL;
    size_t size = 0;
    const bool compiled = self->create(&program, source, path, 0, NULL, NULL) == 0 &&
                          self->compile(program, option != NULL, &option) == 0;
    self->log_size(program, &size);
    char *log = calloc(size + 1, 1);
    if (log && self->log(program, log) == 0)
        fputs(log, stderr);
    free(log);
    self->destroy(&program);
    free(source);
    return compiled && size <= 1;
}

int main(int count, char **paths) {
    nvrtc library;
    if (!load(&library)) {
        puts("libnvrtc is not installed");
        return EXIT_SKIP;
    }
    bool clean = true;
    const char *const option = count > 1 && paths[1][0] == '-' ? paths[1] : NULL;
    for (int i = option ? 2 : 1; i < count; i++)
        clean &= compiles_cleanly(&library, option, paths[i]);
    return clean ? EXIT_SUCCESS : EXIT_FAILURE;
}
