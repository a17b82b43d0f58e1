/* The streamcc command. It never calls setlocale, so its output is the same in every locale. */
#include "driver/compile.h"
#include "driver/handover.h"

#include <errno.h>
#include <stdlib.h>
#include <streamrt.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

static void list_targets(void) {
    sk_target_info info;
    for (size_t i = 0; sk_describe_target(i, &info); i++)
        printf("%-7s %-3s  %s\n", info.name, info.available ? "yes" : "no", info.detail);
}

static int perform(arena *owner, const options *chosen) {
    switch (chosen->action) {
    case ACTION_HELP:
        options_print_help(stdout);
        return EXIT_SUCCESS;
    case ACTION_VERSION:
        puts("streamcc " STREAMCC_VERSION);
        return EXIT_SUCCESS;
    case ACTION_LIST_TARGETS:
        list_targets();
        return EXIT_SUCCESS;
    default:
        return compile_file(owner, chosen) ? EXIT_SUCCESS : EXIT_FAILURE;
    }
}

int main(int count, char **arguments) {
    if (count > 1 && handover_takes(arguments[1]))
        return handover_run(arguments);

    arena memory = {0};
    options chosen;
    const char *problem = options_parse(&memory, count, arguments, &chosen);
    if (problem)
        fprintf(stderr, "streamcc: error: %s\nFor usage, run 'streamcc -help'.\n", problem);
    const int status = problem ? EXIT_USAGE : perform(&memory, &chosen);
    arena_release(&memory);

    if (fflush(stdout) != 0 || ferror(stdout)) {
        fprintf(stderr, "streamcc: error: cannot write the output: %s\n", strerror(errno));
        return EXIT_FAILURE;
    }
    return status;
}
