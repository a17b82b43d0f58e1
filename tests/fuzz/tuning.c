/* Reads any bytes as a tuning file. One that is accepted must print and read back the same, and
 * each of its schedules must give sound code, whatever the kernel. */
#include "emit/generate.h"
#include "fuzz.h"
#include "lower/front.h"
#include "tuning/file.h"

#include <string.h>

static const char *const kernels[] = {
    "kernel void f(float u[][] : clamp, int n, out float r<>) {"
    "    for (int k = -n; k <= n; k++) r += u[instance().y + k][instance().x + k]; }",
    "kernel void f(double a[][], double b[][], out double r<>) {"
    "    for (int k = 0; k < extent(a).x; k++) r += a[instance().y][k] * b[k][instance().x]; }",
    "kernel void f(float a[], int start[], out float r<>) {"
    "    for (int k = start[instance().x]; k < start[instance().x + 1]; k++) r += a[k]; }",
    "kernel void f(uchar a[][], out int r<>) { r = a[instance().x][instance().y]; }",
    "kernel void f(int a<>, vout int r<>) { r = a; if (a > 0) push(r); }"};

static const char *printed(arena *memory, const tuning_file *file) {
    text out = {.owner = memory};
    tuning_file_print(&out, file);
    return text_string(&out);
}

static tuning_file parse(arena *memory, const char *bytes) {
    return tuning_file_parse(memory, source_from_text(memory, "fuzz", bytes, strlen(bytes)));
}

static void generate(arena *memory, const tuning_record *record, const char *kernel) {
    text empty = {.owner = memory};
    generate_output output = {.c = empty, .cuda = empty, .opencl = empty, .spu = empty};
    choice_set set = record->set;
    set.kernel = "f";
    const generate_options options = {.targets = 1U << set.target,
                                      .math = record->math,
                                      .prefix = "",
                                      .header_name = "fuzz.h",
                                      .verify = true,
                                      .choices = &(choices){.sets = &set, .count = 1}};
    front_result front;
    fuzz_require(
        front_compile(&(front_options){.path = "fuzz.sk", .source = kernel}, &empty, &front),
        "the kernel is refused");
    const char *problem = generate_sources(&front.module, &options, &output);
    fuzz_require(!problem || !strstr(problem, "internal fault"), problem);
    front_release(&front);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    arena memory = {0};
    const tuning_file file = parse(&memory, arena_string(&memory, (const char *)data, size));
    const char *first = printed(&memory, &file);
    const tuning_file again = parse(&memory, first);
    fuzz_require(!again.problem && strcmp(first, printed(&memory, &again)) == 0,
                 "it does not read back");
    if (file.count > 0)
        generate(&memory, file.records, kernels[size % COUNT_OF(kernels)]);
    arena_release(&memory);
    return 0;
}
