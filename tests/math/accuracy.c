/* Tests the math functions against MPFR, and prints a table of their worst errors in ulp. */
#define _GNU_SOURCE
#include "survey.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <streamrt.h>
#include <string.h>

enum { EXIT_USAGE = 2, EXIT_SKIPPED = 77 };

typedef struct plan {
    const char *targets[MAX_TARGETS];
    size_t target_count;
    bool modes[MODE_COUNT];
    bool functions[FUNCTION_COUNT];
    size_t samples;
    uint32_t stride; /* 0 for no sweep of the floats */
} plan;

static _Noreturn void usage(void) {
    fputs("usage: math_accuracy [OPTION...] [FUNCTION...]\n"
          "  -target=NAME  test this target; may be repeated (default: all that are present)\n"
          "  -mode=NAME    default, strict or fast; may be repeated (default: all)\n"
          "  -samples=N    random arguments for each function and type (default: 3000)\n"
          "  -floats=N     also every Nth float, for the functions of one argument\n",
          stderr);
    exit(EXIT_USAGE);
}

static uint32_t parse_count(const char *text) {
    char *end;
    const long long count = strtoll(text, &end, 10);
    if (*end || count < 1 || count > UINT32_MAX)
        usage();
    return (uint32_t)count;
}

static mode_id parse_mode(const char *name) {
    for (mode_id mode = 0; mode < MODE_COUNT; mode++)
        if (strcmp(name, mode_names[mode]) == 0)
            return mode;
    usage();
}

static function_id parse_function(const char *name) {
    for (function_id function = 0; function < FUNCTION_COUNT; function++)
        if (strcmp(name, functions[function].name) == 0)
            return function;
    usage();
}

static void add_target(plan *p, const char *name) {
    if (p->target_count == MAX_TARGETS)
        usage();
    p->targets[p->target_count++] = name;
}

static void add_present_targets(plan *p) {
    sk_target_info info;
    for (size_t i = 0; sk_describe_target(i, &info); i++) {
        if (info.available)
            add_target(p, info.name);
        else
            printf("skipped %s: %s\n", info.name, info.detail);
    }
}

static void choose_all_if_none(bool *chosen, size_t count) {
    if (!memchr(chosen, true, count))
        memset(chosen, true, count);
}

static plan parse_arguments(int argc, char **argv) {
    static const struct option options[] = {{"target", required_argument, NULL, 't'},
                                            {"mode", required_argument, NULL, 'm'},
                                            {"samples", required_argument, NULL, 's'},
                                            {"floats", required_argument, NULL, 'f'},
                                            {NULL, 0, NULL, 0}};
    plan p = {.samples = 3000};
    for (int option; (option = getopt_long_only(argc, argv, "", options, NULL)) != -1;) {
        if (option == 't')
            add_target(&p, optarg);
        else if (option == 'm')
            p.modes[parse_mode(optarg)] = true;
        else if (option == 's')
            p.samples = parse_count(optarg);
        else if (option == 'f')
            p.stride = parse_count(optarg);
        else
            usage();
    }
    for (int i = optind; i < argc; i++)
        p.functions[parse_function(argv[i])] = true;
    choose_all_if_none(p.modes, MODE_COUNT);
    choose_all_if_none(p.functions, FUNCTION_COUNT);
    if (p.target_count == 0)
        add_present_targets(&p);
    return p;
}

static size_t list_variants(const plan *p, variant *variants) {
    size_t count = 0;
    for (mode_id mode = 0; mode < MODE_COUNT; mode++)
        for (size_t t = 0; p->modes[mode] && t < p->target_count; t++)
            variants[count++] = (variant){p->targets[t], mode};
    return count;
}

static void print_heading(const variant *variants, size_t count) {
    printf("%-15s", "");
    for (size_t v = 0; v < count; v++)
        printf(" %7s", mode_names[variants[v].mode]);
    printf("\n%-15s", "");
    for (size_t v = 0; v < count; v++)
        printf(" %7s", variants[v].target);
    putchar('\n');
}

static bool test_function(const plan *p, survey *s) {
    survey_sample(s, p->samples);
    if (p->stride && s->format == FORMAT_FLOAT && functions[s->function].unary)
        survey_floats(s, p->stride);
    printf("%-8s %-6s", functions[s->function].name, formats[s->format].name);
    for (size_t v = 0; v < s->variant_count; v++)
        printf(" %7.2f", s->tallies[v].worst);
    putchar('\n');
    fflush(stdout);
    return survey_passed(s);
}

int main(int argc, char **argv) {
    const plan p = parse_arguments(argc, argv);
    for (size_t t = 0; t < p.target_count; t++) {
        if (sk_use_target(p.targets[t]) != SK_OK) {
            printf("skipped: %s\n", sk_last_error());
            return EXIT_SKIPPED;
        }
    }
    variant variants[MAX_VARIANTS];
    const size_t variant_count = list_variants(&p, variants);
    print_heading(variants, variant_count);
    bool passed = true;
    for (function_id function = 0; function < FUNCTION_COUNT; function++) {
        for (format_id format = 0; p.functions[function] && format < FORMAT_COUNT; format++) {
            survey s = {.function = function,
                        .format = format,
                        .variants = variants,
                        .variant_count = variant_count};
            passed &= test_function(&p, &s);
        }
    }
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
