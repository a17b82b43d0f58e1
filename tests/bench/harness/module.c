/* Loads the problems and the peers, which lie in folders beside the program. */
#include "module.h"

#include <dlfcn.h>
#include <fenv.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

module module_open(const char *folder, const char *name) {
    char program[PATH_MAX] = {0};
    char path[2 * PATH_MAX];
    const char *home =
        readlink("/proc/self/exe", program, sizeof program - 1) > 0 ? dirname(program) : ".";
    snprintf(path, sizeof path, "%s/%s/%s.so", home, folder, name);

    /* Loading a library that was linked with -ffast-math turns subnormals off for everybody. */
    fenv_t environment;
    fegetenv(&environment);
    module result = {.handle = dlopen(path, RTLD_NOW | RTLD_LOCAL)};
    fesetenv(&environment);
    if (!result.handle)
        snprintf(result.why_missing, sizeof result.why_missing, "%s",
                 access(path, F_OK) == 0 ? dlerror() : "it was not built");
    return result;
}

void *module_find(const module *self, const char *symbol) {
    return self->handle ? dlsym(self->handle, symbol) : NULL;
}
