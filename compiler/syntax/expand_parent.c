/* Starts the preprocessor's process, and reads what it writes. */
#include "syntax/expand.h"

#include "syntax/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

/* Past the limit it closes the pipe, which ends the child. */
static const char *collect(arena *memory, int pipe_end) {
    text output = {.owner = memory};
    char chunk[1 << 14];
    while (output.length <= 2 * (size_t)LIMIT_SOURCE_BYTES) {
        const ssize_t count = read(pipe_end, chunk, sizeof chunk);
        if (count == 0 || (count < 0 && errno != EINTR))
            break;
        text_append(&output, chunk, count < 0 ? 0 : (size_t)count);
    }
    close(pipe_end);
    return text_string(&output);
}

const char *expand_run(arena *memory, const source_file *file, const preprocess_options *options) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return NULL;
    const pid_t process = expand_start(ends, file, options);
    const int start_error = errno;
    close(ends[1]);
    const char *output = collect(memory, ends[0]);
    while (process > 0 && waitpid(process, NULL, 0) < 0 && errno == EINTR)
        continue;
    errno = start_error;
    return process > 0 ? output : NULL;
}
