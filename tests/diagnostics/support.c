/* Runs the tests of the front end: `diagnostics ROOT`, with the root of the source tree. */
#include "support.h"

#include "ir/print.h"
#include "ir/verify.h"
#include "syntax/source.h"

#include <run_suite.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { LARGEST_PRINTED_FUNCTION = 10000 };

arena test_memory;

static void verify(const ir_function *function) {
    const char *problem = ir_verify(function, &test_memory);
    ck_assert_msg(!problem, "%s", problem);
}

static void list_format(const ir_node *node, void *listing) {
    if (node->op == IR_PRINT)
        text_format(listing, "format %s\n", node->detail.format);
}

static const char *verified_ir(const ir_module *module) {
    text listing = {.owner = &test_memory};
    for (uint32_t i = 0; i < module->struct_count; i++)
        text_format(&listing, "struct %s\n", module->structs[i]->name);
    for (uint32_t i = 0; i < module->function_count; i++)
        verify(module->functions[i]);
    for (uint32_t i = 0; i < module->kernel_count; i++) {
        verify(module->kernels[i].body);
        ir_walk(module->kernels[i].body->body, list_format, &listing);
        if (module->kernels[i].body->node_count <= LARGEST_PRINTED_FUNCTION)
            ir_print(&listing, module->kernels[i].body);
    }
    return text_string(&listing);
}

outcome compile_with(const front_options *options) {
    text messages = {.owner = &test_memory};
    text included = {.owner = &test_memory};
    front_result front;
    outcome result = {.compiled = front_compile(options, &messages, &front)};
    for (uint32_t i = 0; i < front.included_count; i++)
        text_format(&included, "%s\n", front.included[i]);
    result.messages = text_string(&messages);
    result.included = text_string(&included);
    result.ast = FORMAT("%s", front.ast ? front.ast : "");
    result.ir = result.compiled ? verified_ir(&front.module) : "";
    result.function_count = front.module.function_count;
    ck_assert(result.compiled || front.module.kernel_count == 0);
    ck_assert(result.compiled || strstr(result.messages, ": error: "));
    front_release(&front);
    return result;
}

outcome compile_text(const char *source) {
    return compile_with(&(front_options){.path = "test.sk", .source = source});
}

const char *read_file(const char *path) {
    const char *problem = NULL;
    const source_file *file = source_read(&test_memory, path, &problem);
    ck_assert_msg(file, "%s: %s", path, problem);
    return file ? file->bytes : "";
}

const char *repeated(const char *piece, uint32_t count) {
    text all = {.owner = &test_memory};
    for (uint32_t i = 0; i < count; i++)
        text_put(&all, piece);
    return text_string(&all);
}

uint32_t occurrences(const char *within, const char *piece) {
    uint32_t count = 0;
    for (const char *at = strstr(within, piece); at; at = strstr(at + 1, piece))
        count++;
    return count;
}

static void release_memory(void) {
    arena_release(&test_memory);
}

int main(int argc, char **argv) {
    if (argc != 2 || chdir(argv[1]) != 0) {
        fputs("usage: diagnostics ROOT\n", stderr);
        return 2;
    }
    Suite *suite = suite_create("front end");
    TCase *const groups[] = {case_tests(), source_tests(), lowering_tests(), limit_tests(),
                             mutation_tests()};
    for (size_t i = 0; i < COUNT_OF(groups); i++) {
        tcase_add_checked_fixture(groups[i], NULL, release_memory);
        suite_add_tcase(suite, groups[i]);
    }
    return run_suite(suite, CK_FORK_GETENV);
}
