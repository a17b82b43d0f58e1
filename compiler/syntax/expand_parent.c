/* Starts the preprocessor's process, and reads what it writes. */
#include "syntax/expand.h"

#include "base/rescue.h"
#include "syntax/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct child {
    int ends[2]; /* of its pipe; -1 once closed */
    pid_t process;
} child;

static void close_end(int *end) {
    if (*end >= 0)
        close(*end);
    *end = -1;
}

/* One that is still writing dies of the closed pipe. */
static void dismiss(void *state) {
    child *self = state;
    close_end(&self->ends[0]);
    close_end(&self->ends[1]);
    while (self->process > 0 && waitpid(self->process, NULL, 0) < 0 && errno == EINTR)
        continue;
}

/* It stops past the limit. */
static const char *collect(arena *memory, int pipe_end) {
    text output = {.owner = memory};
    char chunk[1 << 14];
    while (output.length <= 2 * (size_t)LIMIT_SOURCE_BYTES) {
        const ssize_t count = read(pipe_end, chunk, sizeof chunk);
        if (count == 0 || (count < 0 && errno != EINTR))
            break;
        text_append(&output, chunk, count < 0 ? 0 : (size_t)count);
    }
    return text_string(&output);
}

const char *expand_run(arena *memory, const source_file *file, const preprocess_options *options) {
    child self = {.process = -1};
    if (pipe2(self.ends, O_CLOEXEC) != 0)
        return NULL;
    rescue_guard(&(guard){.undo = dismiss, .state = &self});
    self.process = expand_start(self.ends, file, options);
    const int start_error = errno;
    close_end(&self.ends[1]);
    const char *output = collect(memory, self.ends[0]);
    rescue_undo();
    errno = start_error;
    return self.process > 0 ? output : NULL;
}
