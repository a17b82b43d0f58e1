/* The preprocessor as a copy of the process, which suits a small one. This file is by itself so
 * that libstreamjit can link another in its place. */
#include "syntax/expand.h"

#include <unistd.h>

pid_t expand_start(const int pipe_ends[2], const source_file *file,
                   const preprocess_options *options) {
    const pid_t process = fork();
    if (process == 0) {
        close(pipe_ends[0]);
        expand_serve(pipe_ends[1], file, options);
    }
    return process;
}
