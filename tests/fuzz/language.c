/* Compiles any bytes as a kernel file. What the front end accepts goes on through the verifier and
 * the back end, for a target and options that follow from its length. */
#include "emit/generate.h"
#include "emit/header.h"
#include "emit/report.h"
#include "fuzz.h"
#include "lower/front.h"

#include <string.h>

static void generate(front_result *front, arena *memory, generate_options options) {
    text empty = {.owner = memory};
    generate_output output = {.c = empty, .cuda = empty, .opencl = empty, .spu = empty};
    header_write(&empty, &front->module, "");
    const char *problem = generate_sources(&front->module, &options, &output);
    fuzz_require(!problem || !strstr(problem, "internal fault"), problem);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const math_mode modes[] = {MATH_DEFAULT, MATH_STRICT, MATH_DEFAULT, MATH_FAST,
                                      MATH_DEFAULT};
    const generate_options options = {.targets = 1U << size % TARGET_COUNT,
                                      .math = modes[size % COUNT_OF(modes)],
                                      .prefix = "",
                                      .header_name = "fuzz.h",
                                      .verify = true,
                                      .schedule_seed = size % 3 == 0 ? size : 0};
    arena memory = {0};
    text messages = {.owner = &memory};
    remarks log = {.memory = &memory, .wanted = options.targets, .keeps_code = true};
    const front_options source = {.path = size % 11 == 0 ? "fuzz.br" : "fuzz.sk",
                                  .source = arena_string(&memory, (const char *)data, size),
                                  .check = size % 7 == 0,
                                  .want_ast = true,
                                  .remarks = size % 13 == 0 ? &log : NULL};
    front_result front;
    if (front_compile(&source, &messages, &front)) {
        generate(&front, &memory, options);
        if (source.remarks) {
            report_text(&log, &messages);
            report_page(&log, &messages);
        }
    } else {
        fuzz_require(strstr(text_string(&messages), "error: ") != NULL,
                     "refused without a message");
    }
    front_release(&front);
    arena_release(&memory);
    return 0;
}
