/* Starts the preprocessor as a program of its own, in the place of syntax/expand_fork.c. A fork of
 * the host would copy the page tables of all its memory, run its fork handlers, and inherit the
 * locks of its other threads. */
#include "syntax/expand.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

static char helper[PATH_MAX + sizeof STREAMJIT_PREPROCESSOR];

/* The library's path may be relative to a folder that the host later leaves. */
__attribute__((constructor)) static void find_helper(void) {
    Dl_info library;
    char path[PATH_MAX];
    if (dladdr(helper, &library) && realpath(library.dli_fname, path))
        snprintf(helper, sizeof helper, "%s/%s", dirname(path), STREAMJIT_PREPROCESSOR);
}

/* As preprocessor.c reads them. */
static char **arguments_for(arena *memory, const source_file *file,
                            const preprocess_options *options) {
    const char **words = NULL;
    uint32_t count = 0;
    ARENA_PUSH(memory, words, count, helper);
    ARENA_PUSH(memory, words, count, file->path);
    for (uint32_t i = 0; i < options->include_dir_count; i++)
        ARENA_PUSH(memory, words, count, arena_format(memory, "I%s", options->include_dirs[i]));
    for (uint32_t i = 0; i < options->define_count; i++)
        ARENA_PUSH(memory, words, count, arena_format(memory, "D%s", options->defines[i]));
    ARENA_PUSH(memory, words, count, NULL);
    return (char **)words;
}

/* Gives 0 or an errno. The child must die of a closed pipe, whatever the host does about that. */
static int spawn(pid_t *process, int input, int output, char **arguments) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    const int error = posix_spawn(process, helper, &files, &attributes, arguments, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    return error;
}

pid_t expand_start(const int pipe_ends[2], const source_file *file,
                   const preprocess_options *options) {
    arena memory = {0};
    char **arguments = arguments_for(&memory, file, options);
    pid_t process = -1;
    errno = EIO;
    const int input = memfd_create("source", MFD_CLOEXEC);
    const int error =
        input >= 0 && pwrite(input, file->bytes, file->length, 0) == (ssize_t)file->length
            ? spawn(&process, input, pipe_ends[1], arguments)
            : errno;
    if (input >= 0)
        close(input);
    arena_release(&memory);
    errno = error;
    return error ? -1 : process;
}
