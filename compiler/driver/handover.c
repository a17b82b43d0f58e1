/* Finds the program of run, verify, bench and tune from where streamcc itself lies. */
#include "driver/handover.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool handover_takes(const char *word) {
    static const char *const names[] = {"run", "verify", "bench", "tune"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (strcmp(word, names[i]) == 0)
            return true;
    return false;
}

int handover_run(char **arguments) {
    char self[PATH_MAX];
    char path[PATH_MAX + sizeof STREAMCC_COMMANDS] = "/proc/self/exe";
    if (realpath(path, self)) {
        snprintf(path, sizeof path, "%s/%s", dirname(self), STREAMCC_COMMANDS);
        execv(path, arguments);
    }
    fprintf(stderr, "streamcc: error: '%s' %s: %s: %s\n", arguments[1],
            errno == ENOENT ? "was left out of this installation" : "cannot start", path,
            strerror(errno));
    return EXIT_FAILURE;
}
