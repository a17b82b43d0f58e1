/* Lays out the generated files. */
#include "emit/generate.h"

#include "emit/descriptor.h"
#include "emit/entries.h"
#include "emit/guide.h"
#include "emit/literal.h"
#include "emit/order.h"
#include "emit/pipeline.h"
#include "emit/spu.h"
#include "ir/print.h"
#include "passes/careful.h"
#include "passes/launch.h"
#include "passes/ordered.h"
#include "passes/running.h"
#include "passes/spu.h"

#include <string.h>

/* The text of prelude_<target>.h, followed by those that all devices share. */
extern const unsigned char emit_cuda_prelude[];
extern const unsigned char emit_opencl_prelude[];
extern const unsigned char emit_atomic_prelude[];
extern const unsigned char emit_board_prelude[];

typedef struct generator {
    const ir_module *module;
    const generate_options *options;
    arena memory;
    planner passes;
    source_unit c;
    source_unit devices[TARGET_COUNT];
    spu_source spu;
    record own; /* the sk_module */
    code_sink *sink;
    uint32_t kernel_count; /* so far, with the fused ones */
    bool *is_called;       /* by kernel: a pipeline does */
} generator;

static bool wants(const generate_options *options, target_id id) {
    return options->targets >> id & 1;
}

static bool spans_architectures(const generate_options *options) {
    const char *seen = NULL;
    for (target_id id = 0; id < TARGET_COUNT; id++) {
        const char *architecture = wants(options, id) ? targets[id].architecture : NULL;
        if (seen && architecture && strcmp(seen, architecture) != 0)
            return true;
        seen = architecture ? architecture : seen;
    }
    return false;
}

static bool has_scatter_arrays(const ir_module *module) {
    for (uint32_t i = 0; i < module->kernel_count; i++)
        for (uint32_t param = 0; param < module->kernels[i].param_count; param++)
            if (module->kernels[i].params[param].role == IR_ROLE_SCATTER)
                return true;
    return false;
}

static const char *file_name(const ir_module *module) {
    const char *slash = strrchr(module->path, '/');
    return slash ? slash + 1 : module->path;
}

static bool keeps_some_order(const generator *g) {
    const ir_module *module = g->module;
    for (uint32_t i = 0; i < module->kernel_count; i++)
        if (!module->kernels[i].pipeline && ordered_applies(&module->kernels[i], g->options->math))
            return true;
    return false;
}

static void start_device(generator *g, target_id id, text *out) {
    g->devices[id] =
        (source_unit){.out = out, .math = g->options->math, .names.memory = &g->memory};
    guide_put(out, GUIDE_DEVICE, file_name(g->module));
    text_put(out, g->options->math == MATH_STRICT ? "#define SK_STRICT\n" : "");
    text_put(out, (const char *)(id == TARGET_CUDA ? emit_cuda_prelude : emit_opencl_prelude));
    text_put(out, has_scatter_arrays(g->module) ? (const char *)emit_atomic_prelude : "");
    text_put(out, keeps_some_order(g) ? (const char *)emit_board_prelude : "");
}

static void start_spu(generator *g, text *out) {
    g->spu.unit = (source_unit){.out = out, .math = g->options->math, .names.memory = &g->memory};
    guide_put(out, GUIDE_SPU, file_name(g->module));
    spu_start(&g->spu, &g->c);
}

static void start_c(generator *g, text *out) {
    const ir_module *module = g->module;
    g->c = (source_unit){.out = out,
                         .math = g->options->math,
                         .names.memory = &g->memory,
                         .sink = g->sink,
                         .portable = spans_architectures(g->options),
                         .file_name = arena_format(&g->memory, "%s.c", file_name(module))};
    for (uint32_t i = 0; i < module->kernel_count; i++)
        names_reserve(&g->c.names, arena_format(&g->memory, "%s%s", g->options->prefix,
                                                module->kernels[i].name));
    for (uint32_t i = 0; i < module->struct_count; i++)
        names_reserve(&g->c.names, module->structs[i]->name);

    g->own = RECORD(&g->c, sk_module, RECORD_BLOCK);
}

static void put_includes(generator *g, text *out) {
    const ir_module *module = g->module;
    guide_put(out, GUIDE_C, file_name(module));
    text_format(out, "#include \"%s\"\n\n#include <streamrt/ops_scalar.h>\n",
                g->options->header_name);
    text_put(out, keeps_some_order(g) ? "#include <streamrt/order.h>\n" : "");
    for (target_id id = 0; id < TARGET_COUNT; id++) {
        if (!wants(g->options, id) || !targets[id].architecture)
            continue;
        print_open_guard(&g->c, id, out);
        text_format(out, "#include <streamrt/ops_%s.h>\n", targets[id].name);
        print_close_guard(&g->c, id, out);
    }
    text_put(out, has_scatter_arrays(module) ? "#include <streamrt/ops_scatter.h>\n" : "");
    if (module->kernel_count > 0 && module->kernels[module->kernel_count - 1].pipeline)
        text_put(out, "#include <streamrt/pipeline.h>\n");
    text_format(
        out,
        "\n#include <stdio.h>\n\n#if SK_MODULE_ABI != %d\n"
        "#error \"this file is for another version of streamrt; run streamcc again\"\n#endif\n",
        SK_MODULE_ABI);
    text_put(out, module->kernel_count ? "\nstatic const sk_module sk_this_module;\n" : "");
}

static datum put_device_source(generator *g, target_id id) {
    const text *source = g->devices[id].out;
    const char *name = arena_format(&g->memory, "sk_%s_source", targets[id].name);
    if (g->sink)
        return datum_address(name, arena_string(g->sink->memory, source->bytes, source->length));
    text_format(g->c.out,
                "\n/* The source for %s, as bytes. A copy for reading lies beside this file. "
                "*/\nstatic const char %s[] = ",
                targets[id].name, name);
    literal_bytes(g->c.out, source);
    text_put(g->c.out, ";\n");
    return datum_address(name, NULL);
}

static void end_c(generator *g) {
    static const datum modes[] = {DATUM_OF(SK_MATH_DEFAULT), DATUM_OF(SK_MATH_STRICT),
                                  DATUM_OF(SK_MATH_FAST)};
    source_unit *c = &g->c;
    datum all = {0};
    for (target_id id = 0; id < TARGET_COUNT; id++) {
        const char *bit = arena_format(&g->memory, "1U << %s", descriptor_target(id).spelling);
        all = wants(g->options, id) ? datum_either(c, all, (datum){bit, 1U << id, NULL}) : all;
    }
    record_set(&g->own, FIELD(sk_module, name), datum_string(c, file_name(g->module)));
    record_set(&g->own, FIELD(sk_module, targets), all);
    record_set(&g->own, FIELD(sk_module, math), modes[g->options->math]);
    record_number(&g->own, FIELD(sk_module, kernel_count), g->kernel_count);
    for (target_id id = 0; id < TARGET_COUNT; id++)
        if (wants(g->options, id) && targets[id].device)
            record_set(&g->own, FIELD_AT(c, sk_module, source, descriptor_target(id)),
                       put_device_source(g, id));
    text_put(c->out, "\nstatic sk_module_state sk_this_state;\n");
    record_set(&g->own, FIELD(sk_module, state),
               datum_address("&sk_this_state", ARENA_NEW(g->passes.memory, sk_module_state)));
    record_define(&g->own, "sk_this_module");
}

static void end_kernel(generator *g, const plan *shared, record *members) {
    descriptor_kernel(g->module, datum_address("&sk_this_module", g->own.bytes), shared,
                      g->kernel_count++, members);
}

static const char *describe(generator *g, const ir_kernel *kernel, target_id id,
                            const variant *code) {
    const tile_shape shape = code->shape;
    const char *where = shape.joins_rows     ? "short rows of the interior, joined into one"
                        : code->interior     ? "the interior"
                        : code->most_columns ? "a thin box"
                                             : "any box";
    const bool masks = shape.vectorized && shape.tail == IR_TAIL_MASKED;
    return arena_format(&g->memory, "%s on %s: %s, %s at a time%s.", kernel->name, targets[id].name,
                        where, tile_words(shape, &g->memory),
                        masks ? ", with a mask for the end of a row" : "");
}

static void put_spu_kernel(generator *g, const plan *shared, const variant *variants,
                           datum *functions, uint32_t count) {
    const char *names[PLAN_MOST_VARIANTS] = {0};
    for (uint32_t i = 0; i < count; i++)
        names[i] = functions[i].spelling;
    spu_put_kernel(&g->spu, &g->c, shared, variants, names, count);
    for (uint32_t i = 0; i < count; i++)
        functions[i].spelling = names[i];
}

static void put_variants(generator *g, const plan *shared, target_id id, const variant *variants,
                         uint32_t count, record *members) {
    const ir_kernel *kernel = shared->kernel;
    datum functions[PLAN_MOST_VARIANTS] = {{0}};
    for (uint32_t i = 0; i < count; i++) {
        const variant *code = &variants[i];
        const char *wanted =
            code->shape.joins_rows
                ? arena_format(&g->memory, "%s_%s_short_rows", kernel->name, targets[id].name)
            : code->interior ? arena_format(&g->memory, "%s_%s_%ux%u", kernel->name,
                                            targets[id].name, code->tile[0], code->tile[1])
                             : arena_format(&g->memory, "%s_%s_%s", kernel->name, targets[id].name,
                                            code->most_columns ? "thin" : "general");
        functions[i] = descriptor_function(
            code->staging ? &g->spu.unit : &g->c, code->staging ? code->staging->kernel : kernel,
            code->code, id, FUNCTION_BOX, wanted, describe(g, kernel, id, code));
    }
    if (id == TARGET_SPU)
        put_spu_kernel(g, shared, variants, functions, count);
    print_open_guard(&g->c, id, g->c.out);
    print_open_guard(&g->c, id, &members->members);
    descriptor_variants(shared, id, variants, functions, count, members);
    print_close_guard(&g->c, id, g->c.out);
    print_close_guard(&g->c, id, &members->members);
}

static void put_heading(text *out, const ir_kernel *kernel) {
    text_format(out, "\n/* ======== %s ======== */\n", kernel->name);
}

static void put_target(generator *g, const plan *shared, target_id id, record *members) {
    variant variants[PLAN_MOST_VARIANTS] = {{0}};
    const uint32_t count = plan_variants(&g->passes, shared, id, variants);
    if (targets[id].device || id == TARGET_SPU)
        put_heading(id == TARGET_SPU ? g->spu.unit.out : g->devices[id].out, shared->kernel);
    if (id == TARGET_SPU)
        spu_admit(&g->spu, &g->passes, shared, variants, count);
    if (targets[id].device && !g->passes.problem)
        entries_print(&g->devices[id], shared->order ? &shared->order->on_device : shared->kernel,
                      id, variants, count, members);
    else if (!g->passes.problem)
        put_variants(g, shared, id, variants, count, members);
    if (variants[0].staging)
        ir_function_free(variants[0].staging->reach);
    for (uint32_t i = 0; i < count; i++) {
        ir_function_free(variants[i].code);
        ir_function_free(variants[i].accepts);
        ir_function_free(variants[i].entry.trips);
        ir_function_free(variants[i].entry.accepts);
        ir_function_free(variants[i].entry.fits);
    }
}

static void put_running(generator *g, const plan *shared, record *members) {
    plan running = running_plan(&g->passes, shared);
    for (target_id id = TARGET_COUNT; running.kernel && id-- > 0;)
        if (wants(g->options, id) && !targets[id].device)
            put_target(g, &running, id, members);
    plan_release(&running);
}

typedef enum kernel_use { USED_ANYWHERE, USED_ON_DEVICES } kernel_use;

static void put_kernel(generator *g, const ir_kernel *kernel, kernel_use use);

static bool wants_device(const generate_options *options) {
    return wants(options, TARGET_CUDA) || wants(options, TARGET_OPENCL);
}

static void put_careful_steps(generator *g, const plan *shared, record *members) {
    const bool on_cpu = shared->scatters.needs_care_on_cpu;
    for (careful_step step = 0; step < CAREFUL_STEPS && (on_cpu || wants_device(g->options));
         step++) {
        const ir_kernel *part = careful_kernel(&g->passes, shared, step);
        if (!part)
            continue;
        put_kernel(g, part, on_cpu ? USED_ANYWHERE : USED_ON_DEVICES);
        ir_function_free(part->body);
        record_set(members, FIELD_AT(&g->c, sk_kernel, careful.steps, datum_number(&g->c, step)),
                   descriptor_of(&g->c, part));
    }
    if (on_cpu)
        record_set(members, FIELD(sk_kernel, careful.on_cpu), datum_truth(true));
}

/* The trees of an ordered kernel join the results of MPI ranks on the host, whatever the target. */
static uint32_t targets_of(const generator *g, const plan *shared, kernel_use use) {
    const uint32_t on_host = g->options->targets & ~(1U << TARGET_CUDA | 1U << TARGET_OPENCL);
    const bool lacks_host = shared->order && use == USED_ANYWHERE && on_host == 0;
    return g->options->targets | (uint32_t)lacks_host << TARGET_SCALAR;
}

static bool needs_code(const generator *g, const plan *shared, kernel_use use, target_id id) {
    const scatter_plan *scatters = &shared->scatters;
    if (scatters->in_order)
        return id == TARGET_SCALAR;
    const bool is_replaced =
        !shared->apart && (targets[id].device ? scatters->needs_care : scatters->needs_care_on_cpu);
    return (targets_of(g, shared, use) >> id & 1) && !is_replaced &&
           (targets[id].device || use != USED_ON_DEVICES);
}

static void put_host_functions(generator *g, const plan *shared, record *members) {
    const ir_kernel *kernel = shared->kernel;
    ir_function *reach = plan_reach(&g->passes, shared);
    const struct {
        const ir_function *code;
        function_role role;
        record_field member;
        const char *comment;
    } hosts[] = {
        {shared->check, FUNCTION_CHECK, FIELD(sk_kernel, check),
         "The checks that shapes and scalars decide."},
        {shared->fits, FUNCTION_FITS, FIELD(sk_kernel, fits),
         "Whether a box is within the interior."},
        {shared->apart, FUNCTION_FITS, FIELD(sk_kernel, apart),
         "Whether instances are sure not to collide."},
        {reach, FUNCTION_REACH, FIELD(sk_kernel, reach), "What of its gather arrays a box reads."},
        {shared->updates, FUNCTION_COST, FIELD(sk_kernel, updates_each),
         "About how many updates an instance makes."},
        {shared->cost, FUNCTION_COST, FIELD(sk_kernel, cost),
         "About how many operations an instance takes."}};
    for (size_t i = 0; i < COUNT_OF(hosts) && !g->passes.problem; i++) {
        const char *wanted = arena_format(&g->memory, "%s_%s", kernel->name, hosts[i].member.name);
        if (hosts[i].code)
            record_set(members, hosts[i].member,
                       descriptor_function(&g->c, kernel, hosts[i].code, TARGET_SCALAR,
                                           hosts[i].role, wanted, hosts[i].comment));
    }
    ir_function_free(reach);
}

static void put_kernel(generator *g, const ir_kernel *kernel, kernel_use use) {
    plan shared = plan_kernel(&g->passes, kernel);
    record members = RECORD(&g->c, sk_kernel, RECORD_BLOCK);
    put_careful_steps(g, &shared, &members);
    put_heading(g->c.out, kernel);
    put_host_functions(g, &shared, &members);
    for (target_id id = TARGET_COUNT; id-- > 0;)
        if (needs_code(g, &shared, use, id))
            put_target(g, &shared, id, &members);
    if (use != USED_ON_DEVICES)
        put_running(g, &shared, &members);
    if (shared.order && !g->passes.problem)
        order_print(&g->spu, &g->passes, &shared, targets_of(g, &shared, use), &members);
    end_kernel(g, &shared, &members);
    plan_release(&shared);
}

static void put_pipeline(generator *g, const ir_kernel *pipeline) {
    pipeline_plan planned = plan_pipeline(&g->passes, pipeline, wants_device(g->options));
    for (uint32_t i = 0; i < planned.derived_count && !g->passes.problem; i++)
        put_kernel(g, planned.derived[i], USED_ANYWHERE);
    for (uint32_t i = 0; i < planned.fusions.count && !g->passes.problem; i++) {
        const fusion *f = &planned.fusions.items[i];
        put_kernel(g, &f->kernel, f->recomputes ? USED_ON_DEVICES : USED_ANYWHERE);
    }
    if (!g->passes.problem) {
        put_heading(g->c.out, pipeline);
        record members = RECORD(&g->c, sk_kernel, RECORD_BLOCK);
        record_set(&members, FIELD(sk_kernel, pipeline), pipeline_print(&g->c, pipeline, &planned));
        end_kernel(g, &(plan){.kernel = pipeline}, &members);
    }
    plan_release_pipeline(&planned);
}

static void note_call(const ir_node *node, void *state) {
    const generator *g = state;
    if (node->op == IR_STEP && node->detail.step->kernel)
        g->is_called[node->detail.step->kernel - g->module->kernels] = true;
}

static bool is_asked_for(const generator *g, const ir_kernel *kernel) {
    return !g->sink || !g->sink->only || strcmp(kernel->name, g->sink->only) == 0;
}

static void put_module(generator *g) {
    const ir_module *module = g->module;
    g->is_called = ARENA_ARRAY(&g->memory, bool, module->kernel_count);
    for (uint32_t i = 0; i < module->kernel_count; i++)
        if (module->kernels[i].pipeline && is_asked_for(g, &module->kernels[i]))
            ir_walk(module->kernels[i].body->body, note_call, g);
    for (uint32_t i = 0; i < module->kernel_count && !g->passes.problem; i++) {
        const ir_kernel *kernel = &module->kernels[i];
        if (!g->is_called[i] && !is_asked_for(g, kernel))
            continue;
        if (kernel->pipeline)
            put_pipeline(g, kernel);
        else
            put_kernel(g, kernel, USED_ANYWHERE);
        if (!g->passes.problem)
            descriptor_export(&g->c, kernel, g->options->prefix);
    }
}

static planner planner_for(arena *memory, const generate_options *options) {
    planner passes = planner_start(memory, options->math, options->verify, options->schedule_seed);
    passes.never_counts = wants(options, TARGET_SPU);
    passes.choices = options->choices;
    return passes;
}

static const char *generate(generator *g, generate_output *output) {
    const generate_options *options = g->options;
    start_c(g, &output->c);
    if (!g->sink)
        put_includes(g, &output->c);
    if (wants(options, TARGET_CUDA))
        start_device(g, TARGET_CUDA, &output->cuda);
    if (wants(options, TARGET_OPENCL))
        start_device(g, TARGET_OPENCL, &output->opencl);
    if (wants(options, TARGET_SPU))
        start_spu(g, &output->spu);
    put_module(g);
    if (wants(options, TARGET_SPU))
        spu_finish(&g->spu, &g->c, spu_symbol(&g->memory, options->prefix, file_name(g->module)));
    output->refused = g->spu.refused;
    if (g->module->kernel_count)
        end_c(g);
    planner_release(&g->passes);
    arena_release(&g->memory);
    return g->passes.problem;
}

const char *generate_sources(ir_module *module, const generate_options *options,
                             generate_output *output) {
    generator g = {
        .module = module, .options = options, .passes = planner_for(&module->memory, options)};
    return generate(&g, output);
}

const char *generate_into(const ir_module *module, const generate_options *options,
                          code_sink *sink) {
    generate_options plain = *options;
    plain.prefix = "";
    generator g = {.module = module,
                   .options = &plain,
                   .sink = sink,
                   .passes = planner_for(sink->memory, options)};
    const text unused = {.owner = &g.memory};
    return generate(&g, &(generate_output){unused, unused, unused, unused, NULL});
}

static void list(text *out, const char *title, const ir_function *code) {
    if (!code)
        return;
    text_format(out, "; %s\n", title);
    ir_print(out, code);
    text_put(out, "\n");
}

static void list_kernel(text *out, planner *passes, const ir_kernel *kernel) {
    plan shared = plan_kernel(passes, kernel);
    list(out, "general", shared.general);
    list(out, "interior", shared.interior);
    list(out, "check", shared.check);
    list(out, "fits", shared.fits);
    plan_release(&shared);
}

static void list_pipeline(text *out, planner *passes, const ir_kernel *pipeline, bool for_devices) {
    pipeline_plan planned = plan_pipeline(passes, pipeline, for_devices);
    for (uint32_t i = 0; i < planned.fusions.count; i++)
        list_kernel(out, passes, &planned.fusions.items[i].kernel);
    list(out, "steps", planned.body);
    plan_release_pipeline(&planned);
}

const char *generate_ir(ir_module *module, const generate_options *options, text *output) {
    planner passes = planner_for(&module->memory, options);
    for (uint32_t i = 0; i < module->kernel_count; i++) {
        if (module->kernels[i].pipeline)
            list_pipeline(output, &passes, &module->kernels[i], wants_device(options));
        else
            list_kernel(output, &passes, &module->kernels[i]);
    }
    planner_release(&passes);
    return passes.problem;
}
