/* Takes a kernel's source through the compiler, with the verifier on. */
#include "lower/front.h"
#include "unit.h"

#include <string.h>

static arena memory;

void unit_release(void) {
    arena_release(&memory);
}

static void compile(const char *source, front_result *front) {
    text messages = {.owner = &memory};
    ck_assert_msg(front_compile(&(front_options){"test.sk", .source = source}, &messages, front),
                  "%s", text_string(&messages));
}

static const char *up_to(const char *start, const char *end_mark) {
    const char *end = strstr(start, end_mark);
    ck_assert_ptr_nonnull(end);
    return arena_string(&memory, start, (size_t)(end - start));
}

const char *unit_ir(const char *source, const char *section) {
    front_result front;
    text listing = {.owner = &memory};
    compile(source, &front);
    const char *problem = generate_ir(&front.module, &(generate_options){.verify = true}, &listing);
    ck_assert_msg(!problem, "%s", problem);
    front_release(&front);
    const char *start = strstr(text_string(&listing), arena_format(&memory, "; %s\n", section));
    return start ? up_to(start, "\n}\n") : "";
}

const char *unit_c(const char *source, target_id id, math_mode math) {
    front_result front;
    const text empty = {.owner = &memory};
    generate_output output = {.c = empty, .cuda = empty, .opencl = empty, .spu = empty};
    const generate_options options = {.targets = 1U << id,
                                      .math = math,
                                      .prefix = "",
                                      .header_name = "test.sk.h",
                                      .verify = true};
    compile(source, &front);
    const char *problem = generate_sources(&front.module, &options, &output);
    ck_assert_msg(!problem, "%s", problem);
    front_release(&front);
    return text_string(id == TARGET_CUDA ? &output.cuda : &output.c);
}

const char *unit_function(const char *c, const char *ending) {
    const char *start = strstr(c, arena_format(&memory, "%s(const sk_frame", ending));
    ck_assert_msg(start, "no function ends in %s", ending);
    return up_to(start, "\n}\n");
}

const char *unit_entry(const char *cuda, const char *word) {
    const char *start = strstr(cuda, arena_format(&memory, "_cuda_%s(\n", word));
    return start ? up_to(start, "\n}\n") : NULL;
}

int unit_count(const char *haystack, const char *needle) {
    int count = 0;
    for (const char *at = strstr(haystack, needle); at; at = strstr(at + 1, needle))
        count++;
    return count;
}
