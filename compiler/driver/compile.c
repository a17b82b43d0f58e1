/* One kernel file, from its source to its outputs. */
#include "driver/compile.h"

#include "driver/outputs.h"
#include "emit/header.h"
#include "emit/report.h"
#include "emit/reserved.h"
#include "jit/program.h"
#include "tuning/tuning.h"

#include <string.h>

typedef struct job {
    arena *owner;
    const options *chosen;
    front_result front;
    text messages;
    remarks log;
    tuning_file tuning;
    generate_options generate; /* with the tuned choices */
} job;

/* Takes null, or a fault that has no place in the source, and tells whether it was null. */
static bool succeeded(job *self, const char *problem) {
    if (problem)
        text_format(&self->messages, "%s: error: %s\n", self->chosen->front.path, problem);
    return !problem;
}

static bool check_exported_names(job *self) {
    const char *prefix = self->chosen->generate.prefix;
    const ir_module *module = &self->front.module;
    bool usable = true;
    for (uint32_t i = 0; i < module->kernel_count; i++) {
        const char *name = arena_format(self->owner, "%s%s", prefix, module->kernels[i].name);
        const char *reason = reserved_export_reason(name);
        if (!reason)
            continue;
        front_error_at_kernel(&self->front, i, "'%s' %s; rename the kernel, or compile with %s",
                              name, reason, *prefix ? "another -prefix" : "-prefix=NAME_");
        usable = false;
    }
    return usable;
}

static const char *output_name(const job *self, const char *extension) {
    const char *path = self->chosen->front.path;
    const char *slash = strrchr(path, '/');
    return arena_format(self->owner, "%s.%s", slash ? slash + 1 : path, extension);
}

static const char *output_path(const job *self, const char *extension) {
    const char *folder = self->chosen->output_folder;
    const char *name = output_name(self, extension);
    if (!folder)
        return name;
    return arena_format(self->owner, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
                        name);
}

/* An #include has no escapes for quotes, line ends or trigraphs. */
static bool can_be_included(const char *name) {
    return !strpbrk(name, "\"\\\r\n") && !strstr(name, "??");
}

static void report(job *self, const ir_place *kernel, const char *problem) {
    for (uint32_t i = 0; i < self->front.module.kernel_count; i++) {
        if (self->front.module.kernels[i].place == kernel) {
            front_error_at_kernel(&self->front, i, "%s", problem);
            return;
        }
    }
    succeeded(self, problem);
}

static bool generate_files(job *self, outputs *files) {
    text header = {.owner = self->owner};
    generate_output sources = {header, header, header, header, NULL};
    generate_options settings = self->generate;
    header_write(&header, &self->front.module, settings.prefix);

    settings.header_name = output_name(self, "h");
    text c = {.owner = self->owner};
    if (!can_be_included(settings.header_name)) {
        text_put(&c, text_string(&header));
        settings.header_name = "streamrt.h";
    }
    const char *problem = generate_sources(&self->front.module, &settings, &sources);
    if (problem) {
        report(self, sources.refused, problem);
        return false;
    }
    text_put(&c, text_string(&sources.c));

    outputs_add(files, output_path(self, "c"), c);
    outputs_add(files, output_path(self, "h"), header);
    if (settings.targets & 1U << TARGET_CUDA)
        outputs_add(files, output_path(self, "cu"), sources.cuda);
    if (settings.targets & 1U << TARGET_OPENCL)
        outputs_add(files, output_path(self, "cl"), sources.opencl);
    if (settings.targets & 1U << TARGET_SPU)
        outputs_add(files, output_path(self, "spu.c"), sources.spu);
    return true;
}

static void add_page(job *self, outputs *files) {
    text page = {.owner = self->owner};
    report_page(&self->log, &page);
    outputs_add(files, output_path(self, "html"), page);
}

static bool print_remarks(job *self) {
    text listing = {.owner = self->owner};
    report_text(&self->log, &listing);
    fputs(text_string(&listing), stdout);
    return true;
}

static bool write_files(job *self) {
    const options *chosen = self->chosen;
    outputs files = {.owner = self->owner};
    if (!check_exported_names(self) || !generate_files(self, &files))
        return false;

    if (chosen->explain == EXPLAIN_HTML)
        add_page(self, &files);
    outputs_add_input(&files, chosen->front.path);
    for (uint32_t i = 0; i < self->front.included_count; i++)
        outputs_add_input(&files, self->front.included[i]);
    if (self->tuning.exists)
        outputs_add_input(&files, self->tuning.path);
    /* Only the C file and the header: ninja refuses a rule for outputs that it was not told of. */
    if (chosen->write_dependencies)
        outputs_add_make_rule(
            &files, 2, chosen->dependency_path ? chosen->dependency_path : output_path(self, "d"));
    return succeeded(self, outputs_write(&files));
}

static bool print_ir(job *self) {
    text listing = {.owner = self->owner};
    if (!succeeded(self, generate_ir(&self->front.module, &self->generate, &listing)))
        return false;
    fputs(text_string(&listing), stdout);
    return true;
}

static bool print_llvm(job *self) {
    text listing = {.owner = self->owner};
    if (!program_print(&self->front.module, &self->generate, &listing, &self->messages))
        return false;
    fputs(text_string(&listing), stdout);
    return true;
}

static void take_tuning(job *self) {
    generate_options *generate = &self->generate;
    *generate = self->chosen->generate;
    if (!self->chosen->untuned)
        self->tuning = tuning_file_read(self->owner, self->chosen->front.path);
    generate->choices = tuning_select(&self->tuning, &self->front, generate->targets,
                                      generate->math, &self->messages);
}

static bool run(job *self) {
    front_options front = self->chosen->front;
    self->log = (remarks){.memory = self->owner,
                          .wanted = self->chosen->generate.targets,
                          .keeps_code = self->chosen->explain == EXPLAIN_HTML};
    front.remarks = self->chosen->explain ? &self->log : NULL;
    if (!front_compile(&front, &self->messages, &self->front))
        return false;
    take_tuning(self);
    switch (self->chosen->action) {
    case ACTION_PRINT_AST:
        fputs(self->front.ast, stdout);
        return true;
    case ACTION_PRINT_IR:
        return print_ir(self);
    case ACTION_PRINT_LLVM:
        return print_llvm(self);
    default:
        return write_files(self) && (self->chosen->explain != EXPLAIN_TEXT || print_remarks(self));
    }
}

bool compile_file(arena *owner, const options *chosen) {
    job self = {.owner = owner, .chosen = chosen, .messages.owner = owner};
    const bool done = run(&self);
    fputs(text_string(&self.messages), stderr);
    front_release(&self.front);
    return done;
}
