/* random_serve LIBRARY.so TARGET: makes the calls that remote.h describes. */
#define _DEFAULT_SOURCE
#include "compare.h"
#include "remote.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <streamrt.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct argument {
    remote_argument is;
    char *pages; /* between two that fault */
    sk_shape shape;
} argument;

static void require(bool holds, const char *problem) {
    if (!holds) {
        fprintf(stderr, "random_serve: %s\n", problem);
        exit(EXIT_FAILURE);
    }
}

static void *find(void *library, const char *kernel, const char *suffix) {
    char name[300];
    snprintf(name, sizeof name, "%s%s", kernel, suffix);
    void *const found = dlsym(library, name);
    require(found, name);
    return found;
}

/* Gives what the kernel takes for it. */
static void *receive(argument *a, sk_type type) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    require(fread(&a->is, sizeof a->is, 1, stdin) == 1, "the request ends early");
    const size_t size = (size_t)a->is.size;
    char *const mapping =
        mmap(NULL, size + 2 * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(mapping != MAP_FAILED, "out of memory");
    a->pages = mapping + page;
    require(size == 0 || (mprotect(a->pages, size, PROT_READ | PROT_WRITE) == 0 &&
                          fread(a->pages, size, 1, stdin) == 1 &&
                          (a->is.writable || mprotect(a->pages, size, PROT_READ) == 0)),
            "cannot take an argument");
    ptrdiff_t strides[4] = {0};
    a->shape.rank = (int)a->is.rank;
    for (int i = 0; i < a->shape.rank; i++) {
        a->shape.extent[i] = (size_t)a->is.extent[i];
        strides[i] = a->is.stride[i];
    }
    if (a->is.form == REMOTE_STREAM)
        return sk_stream_wrap_strided(type, a->shape, strides, a->pages + a->is.start);
    return a->is.form == REMOTE_DOMAIN ? (void *)&a->shape : a->pages + a->is.start;
}

static void serve(void *library, const remote_request *request) {
    const size_t page = (size_t)sysconf(_SC_PAGESIZE);
    const sk_type *const types = find(library, request->kernel, TYPES_SUFFIX);
    sk_status (*call)(void *const *) = NULL;
    *(void **)&call = find(library, request->kernel, CALL_SUFFIX);
    argument arguments[request->argument_count];
    void *pointers[request->argument_count];
    for (int64_t i = 0; i < request->argument_count; i++)
        pointers[i] = receive(&arguments[i], types[i]);

    remote_reply reply = {.status = call(pointers)};
    snprintf(reply.message, sizeof reply.message, "%s", reply.status ? sk_last_error() : "");
    fwrite(&reply, sizeof reply, 1, stdout);
    for (int64_t i = 0; i < request->argument_count; i++) {
        const argument *const a = &arguments[i];
        if (a->is.form == REMOTE_STREAM)
            sk_stream_free(pointers[i]);
        fwrite(a->pages, 1, a->is.writable ? (size_t)a->is.size : 0, stdout);
        munmap(a->pages - page, (size_t)a->is.size + 2 * page);
    }
}

static void ignore_error(sk_status status, const char *message, void *context) {
    (void)status, (void)message, (void)context;
}

int main(int argc, char **argv) {
    require(argc == 3, "usage: random_serve LIBRARY.so TARGET");
    void *const library = dlopen(argv[1], RTLD_NOW);
    require(library, library ? "" : dlerror());
    require(sk_use_target(argv[2]) == SK_OK, "the target is missing");
    sk_set_error_handler(ignore_error, NULL);
    fwrite(&(int64_t){REMOTE_GREETING}, sizeof(int64_t), 1, stdout);
    remote_request request;
    while (fflush(stdout) == 0 && fread(&request, sizeof request, 1, stdin) == 1)
        serve(library, &request);
    return EXIT_SUCCESS;
}
