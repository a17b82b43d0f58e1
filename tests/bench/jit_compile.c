/* Times sk_compile on a kernel file: the first call in a process, which loads LLVM, then later
 * ones, and then one that makes all the machine code. */
#include "data.h"

#include <stdio.h>
#include <stdlib.h>
#include <streamjit.h>

enum { RUNS = 5, LONGEST_SOURCE = 1 << 20 };

/* The least of so many runs, in milliseconds. */
static double time_compile(const char *source, const char *path, const char *more, int runs) {
    char options[FILENAME_MAX];
    snprintf(options, sizeof options, "-name='%s' %s", path, more);
    double least = 0;
    for (int run = 0; run < runs; run++) {
        const double start = data_seconds();
        sk_program *program = sk_compile(source, options);
        const double seconds = data_seconds() - start;
        if (!program)
            exit(EXIT_FAILURE);
        sk_program_free(program);
        least = run == 0 || seconds < least ? seconds : least;
    }
    return 1e3 * least;
}

int main(int count, char **arguments) {
    static char source[LONGEST_SOURCE];
    FILE *file = count == 2 ? fopen(arguments[1], "r") : NULL;
    if (!file) {
        fputs("usage: bench_jit_compile FILE.sk\n", stderr);
        return EXIT_FAILURE;
    }
    source[fread(source, 1, sizeof source - 1, file)] = '\0';
    fclose(file);
    const double first = time_compile(source, arguments[1], "", 1);
    const double later = time_compile(source, arguments[1], "", RUNS);
    printf("%5.0f ms at first, %5.1f ms later, %5.0f ms with -eager: %s\n", first, later,
           time_compile(source, arguments[1], "-eager", 1), arguments[1]);
    return EXIT_SUCCESS;
}
