/* Times kernels, through their generated C functions, beside other ways to compute the same. */
#include "report.h"

#include <getopt.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_USAGE = 2 };

static const char usage[] =
    "usage: ./dev bench [OPTION...] [KERNEL | KERNEL/ROW]...\n"
    "A KERNEL may also be a batch of the further kernels, such as batch1, or wide for them all.\n"
    "  -gpu           the rows for a GPU, beside natural CUDA and NVIDIA's libraries\n"
    "  -targets=LIST  ratios are to the first (default: cpu; with -gpu, cuda,opencl)\n"
    "  -peers=LIST    of C, ISPC, OpenBLAS, FFTW, Halide, OpenCL, JIT, ceilings;\n"
    "                 with -gpu, of natural, library, JIT (default: all)\n"
    "  -rounds=N      how many turns each contender takes (default: 5)\n"
    "  -variants      print every build of a peer, not just its fastest\n"
    "  -list          print the names of the rows\n"
    "Threads follow OMP_NUM_THREADS. The exit status is 1 if a result is wrong.\n";

static const char *const kernels[] = {BENCH_KERNELS};
static const struct { const char *batch, *name; } wide_kernels[] = {WIDE_KERNELS};

typedef struct session {
    suite suite;
    char *targets;
    const char *families;
    bool list_only;
    int threads;
    report report;
} session;

static bool read_options(session *self, int count, char **arguments) {
    static const struct option known[] = {
        {"gpu", no_argument, NULL, 'g'},         {"targets", required_argument, NULL, 't'},
        {"peers", required_argument, NULL, 'p'}, {"rounds", required_argument, NULL, 'r'},
        {"variants", no_argument, NULL, 'v'},    {"list", no_argument, NULL, 'l'},
        {"help", no_argument, NULL, '?'},        {0}};
    long rounds = 5;
    for (int code; (code = getopt_long_only(count, arguments, "", known, NULL)) != -1;) {
        if (code == '?')
            return false;
        self->suite = code == 'g' ? SUITE_GPU : self->suite;
        self->targets = code == 't' ? optarg : self->targets;
        self->families = code == 'p' ? optarg : self->families;
        self->report.every_variant |= code == 'v';
        self->list_only |= code == 'l';
        rounds = code == 'r' ? strtol(optarg, NULL, 10) : rounds;
    }
    self->report.rounds = (int)rounds;
    return rounds >= 1 && rounds <= MOST_ROUNDS;
}

static void run_row(session *self, const char *name, workload work) {
    if (self->list_only) {
        puts(name);
        return;
    }
    timing timings[MOST_ENTRANTS];
    work.threads = self->threads;
    work.in_double = strstr(name, "_double/") != NULL;
    workload_open(&work);
    measure_row(&work, self->report.all, self->report.rounds, timings);
    report_row(&self->report, name, &work, timings);
    workload_close(&work);
}

static const problem *find_twin(const char *kernel) {
    char name[128];
    snprintf(name, sizeof name, "%s_jit", kernel);
    const module loaded = module_open("problems", name);
    return module_find(&loaded, "bench_problem");
}

/* Runs one row, or with null all. Gives the number of rows, or -1 if the kernel cannot load. */
static int run_kernel(session *self, const char *kernel, const char *only) {
    const module loaded = module_open("problems", kernel);
    const problem *chosen = module_find(&loaded, "bench_problem");
    if (!chosen) {
        fprintf(stderr, "bench: cannot load the kernel '%s': %s\n", kernel, loaded.why_missing);
        return -1;
    }
    const problem *twin = entrants_wanted(self->families, "JIT") ? find_twin(kernel) : NULL;
    int count = 0;
    for (const row *line = chosen->rows; line->name; line++) {
        char name[128];
        snprintf(name, sizeof name, "%s/%s", kernel, line->name);
        if (line->suite != self->suite || (only && strcmp(only, line->name) != 0))
            continue;
        run_row(self, name, (workload){.problem = chosen, .at_run_time = twin, .row = line});
        count++;
    }
    return count;
}

static int run_selection(session *self, const char *selection) {
    const char *slash = strchr(selection, '/');
    const char *only = slash ? slash + 1 : NULL;
    char name[64];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(selection, "/"), selection);
    int total = 0;
    bool is_batch = false;
    for (size_t i = 0; i < sizeof wide_kernels / sizeof wide_kernels[0]; i++) {
        if (strcmp(name, "wide") != 0 && strcmp(name, wide_kernels[i].batch) != 0)
            continue;
        const int rows = run_kernel(self, wide_kernels[i].name, only);
        total = rows < 0 || total < 0 ? -1 : total + rows;
        is_batch = true;
    }
    return is_batch ? total : run_kernel(self, name, only);
}

static bool run_all(session *self, int count, char **selections) {
    bool found = true;
    for (size_t i = 0; count == 0 && i < sizeof kernels / sizeof kernels[0]; i++)
        found &= run_kernel(self, kernels[i], NULL) >= 0;
    for (int i = 0; i < count; i++) {
        const int rows = run_selection(self, selections[i]);
        if (rows == 0)
            fprintf(stderr, "bench: there is no row '%s'; -list names them\n", selections[i]);
        found &= rows > 0;
    }
    return found;
}

int main(int count, char **arguments) {
    static entrants all;
    session self = {.threads = omp_get_max_threads(), .report.all = &all};
    if (!read_options(&self, count, arguments)) {
        fputs(usage, stderr);
        return EXIT_USAGE;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (self.list_only)
        return run_all(&self, count - optind, arguments + optind) ? EXIT_SUCCESS : EXIT_FAILURE;

    const double start = data_seconds();
    double load = 0;
    getloadavg(&load, 1);
    if (!entrants_gather(&all, self.suite, self.targets, self.families))
        return EXIT_FAILURE;
    if (self.suite == SUITE_CPU && entrants_wanted(self.families, "ceilings"))
        measure_ceilings();
    report_start(&self.report);
    const bool found = run_all(&self, count - optind, arguments + optind);
    report_finish(&self.report);
    printf("%.0f s on %d threads; the load average was %.1f at the start\n", data_seconds() - start,
           self.threads, load);
    return found && !self.report.any_wrong ? EXIT_SUCCESS : EXIT_FAILURE;
}
