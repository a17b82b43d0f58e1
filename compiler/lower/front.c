/* The stages of the front end, in order. */
#include "lower/front.h"

#include "ir/remarks.h"
#include "lower/columns.h"
#include "lower/lowering.h"
#include "syntax/fingerprint.h"
#include "syntax/parse.h"
#include "syntax/preprocess.h"

typedef struct front_state {
    text *messages;
    diagnostics diagnostics;
    symbol_table symbols;
    token_list tokens;
    const token **kernel_names;
    uint32_t kernel_count;
} front_state;

static bool is_brook(const char *path) {
    const char *ending = strrchr(path, '.');
    return ending && strcmp(ending, ".br") == 0;
}

static source_file *open_source(const front_options *options, arena *memory, text *messages) {
    const char *problem = source_too_large;
    source_file *file = NULL;
    if (!options->source)
        file = source_read(memory, options->path, &problem);
    else if (strlen(options->source) <= LIMIT_SOURCE_BYTES)
        file = source_from_text(memory, options->path, options->source, strlen(options->source));
    if (!file)
        text_format(messages, "%s: error: cannot read the file: %s\n", options->path, problem);
    return file;
}

static bool read_tokens(const front_options *options, front_result *result, token_list *tokens) {
    front_state *state = result->state;
    source_file *file = open_source(options, &result->module.memory, state->messages);
    if (!file)
        return false;
    remarks_add_file(options->remarks, file->path, file->bytes);
    const preprocess_options settings = {options->include_dirs, options->include_dir_count,
                                         options->defines, options->define_count,
                                         result->module.brook};
    const preprocessed output = preprocess(&state->symbols, file, &settings, &state->diagnostics);
    result->included = output.included;
    result->included_count = output.included_count;
    *tokens = output.tokens;
    return output.usable;
}

static void lower_kernels(lower_unit *unit, front_state *state) {
    uint32_t count = 0;
    function *const *functions = check_functions(unit->source, &count);
    for (uint32_t i = 0; i < count && !unit->failed; i++) {
        if (functions[i]->result != &type_void || functions[i]->is_pipeline)
            continue;
        lower_kernel(unit, functions[i]);
        ARENA_PUSH(&unit->module->memory, state->kernel_names, state->kernel_count,
                   functions[i]->name);
    }
}

/* Steps point at kernels, so the list of those is complete before the first step is made. */
static void lower_pipelines(lower_unit *unit, front_state *state) {
    ir_module *module = unit->module;
    uint32_t count = 0;
    function *const *functions = check_functions(unit->source, &count);
    uint32_t next = module->kernel_count;
    for (uint32_t i = 0; i < count; i++) {
        const token *name = functions[i]->name;
        if (!functions[i]->is_pipeline)
            continue;
        ARENA_PUSH(&module->memory, module->kernels, module->kernel_count,
                   ((ir_kernel){.name = token_text(name), .place = lowering_place(unit, name)}));
        ARENA_PUSH(&module->memory, state->kernel_names, state->kernel_count, name);
    }
    for (uint32_t i = 0; i < count && !unit->failed; i++)
        if (functions[i]->is_pipeline)
            lower_pipeline(unit, functions[i], &module->kernels[next++]);
}

static bool translate(const front_options *options, front_result *result, lower_unit *unit) {
    front_state *state = result->state;
    diagnostics *d = &state->diagnostics;
    const bool brook = result->module.brook;
    checker *c = check_start(&state->symbols, brook ? DIALECT_BROOK : DIALECT_STREAM, d,
                             constant_evaluator(unit));
    unit->source = c;
    token_list tokens = {0};
    ast_declarations file = {0};
    if (!read_tokens(options, result, &tokens))
        return false;
    parse_remove_host_code(&tokens, brook, d);
    state->tokens = tokens;
    if (!parse_file(&state->symbols, tokens, d, &file))
        return false;
    if (options->want_ast) {
        text listing = {.owner = &result->module.memory};
        ast_print(&listing, file);
        result->ast = text_string(&listing);
    }
    check_file(c, file);
    if (d->error_count == 0)
        lower_kernels(unit, state);
    if (d->error_count == 0)
        lower_pipelines(unit, state);
    if (d->error_count == 0)
        columns_mark(&result->module);
    return d->error_count == 0;
}

bool front_compile(const front_options *options, text *messages, front_result *result) {
    *result = (front_result){0};
    ir_module *module = &result->module;
    arena *memory = &module->memory;
    module->path = arena_string(memory, options->path, strlen(options->path));
    module->brook = is_brook(options->path);
    front_state *state = result->state = ARENA_NEW(memory, front_state);
    *state =
        (front_state){.messages = messages, .diagnostics.memory = memory, .symbols.memory = memory};

    lower_unit unit = {.module = module,
                       .diagnostics = &state->diagnostics,
                       .remarks = options->remarks,
                       .check = options->check};
    const bool sound = translate(options, result, &unit);
    arena_release(&unit.scratch);
    diagnostics_flush(&state->diagnostics, messages);
    while (!sound && module->kernel_count > 0) {
        ir_function_free(module->kernels[--module->kernel_count].body);
        ir_function_free(module->kernels[module->kernel_count].combine);
    }
    for (uint32_t i = 0; i < module->kernel_count; i++)
        remarks_add_section(&module->kernels[i], NULL, UINT32_MAX);
    return sound;
}

void front_error_at_kernel(front_result *result, uint32_t kernel, const char *format, ...) {
    front_state *state = result->state;
    va_list args;
    va_start(args, format);
    diagnose_error(&state->diagnostics, token_alone(state->kernel_names[kernel]), "%s",
                   arena_vformat(&result->module.memory, format, args));
    va_end(args);
    diagnostics_flush(&state->diagnostics, state->messages);
}

uint64_t front_fingerprint(const front_result *result, uint32_t kernel) {
    return fingerprint_of(result->state->tokens, result->state->kernel_names[kernel]);
}

void front_release(front_result *result) {
    ir_module_release(&result->module);
    *result = (front_result){0};
}
