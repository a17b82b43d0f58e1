/* The tables of streamrt/spu/plan.h and host.h, and main. */
#include "emit/spu.h"

#include "emit/descriptor.h"
#include "passes/spu.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

void spu_start(spu_source *spu, source_unit *c) {
    spu->kernels.owner = spu->unit.names.memory;
    text_put(spu->unit.out, "#include <streamrt/spu/program.h>\n\n#include <stdio.h>\n");
    text_put(c->out, "\n#include <streamrt/spu/host.h>\n\n"
                     "SK_CONSTANT sk_spu_program sk_this_program;\n");
}

/* ---- In the program ---- */

static const char *put_helper(source_unit *unit, const ir_kernel *kernel, const ir_function *code,
                              function_role role, const char *what, const char *comment) {
    if (!code)
        return "NULL";
    return print_function(unit, kernel, code, TARGET_SPU, role,
                          arena_format(unit->names.memory, "%s_%s", kernel->name, what), comment);
}

/* Defines what the variants of a staging share, and returns those members of sk_spu_variant. */
static const char *put_staging(source_unit *unit, const plan *shared, const variant *code) {
    static const char *const uses[] = {"UNUSED", "VALUE", "BLOCK", "CACHED", "SENT",   "COUNTER",
                                       "IN",     "OUT",   "INOUT", "WINDOW", "CARRIED"};
    static const char *const trees[] = {"NO_TREE", "ALONG_X", "ALONG_Y"};
    const spu_staging *staging = code->staging;
    const ir_kernel *kernel = staging->kernel;
    const char *fits = put_helper(unit, kernel, code->interior ? shared->fits : NULL, FUNCTION_FITS,
                                  "fits", "Whether a box is within the interior.");
    const char *reach = put_helper(unit, kernel, staging->reach, FUNCTION_BOX, "reach",
                                   "The windows of the gather arrays that a box reads.");
    const char *params = descriptor_name(unit, kernel, code->interior ? "staged" : "params");
    text_format(unit->out, "\nstatic const sk_spu_param %s[] = {\n", params);
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        const ir_param *param = &kernel->params[i];
        text_format(unit->out, "    {SK_SPU_%s, %u, %u}, /* %s */\n", uses[staging->params[i].use],
                    param->element ? param->element->size : 0, staging->params[i].spread,
                    param->name);
    }
    text_put(unit->out, "};\n");
    return arena_format(unit->names.memory, "%s, %u, %s, %s, %u, SK_SPU_%s", params,
                        kernel->param_count, fits, reach, staging->block, trees[staging->tree]);
}

static const char *put_updates(source_unit *unit, const plan *shared) {
    text rows = {.owner = unit->names.memory};
    for (uint32_t i = 0; i < shared->scatters.queue_count; i++) {
        const scatter_queue *queue = &shared->scatters.queues[i];
        const ir_kind kind = ir_value_kind(queue->kind);
        const char *drain = descriptor_name(unit, shared->kernel, "drain");
        text_format(unit->out, "\nSK_SPU_DEFINE_DRAIN(%s, sk_%s_%s, %s)\n", drain,
                    ir_ops[queue->op].name, ir_kind_name(kind), ir_kind_name(kind));
        text_format(&rows, "    {%s, %u},\n", drain, ir_kind_size(kind));
    }
    if (rows.length == 0)
        return "NULL";
    const char *table = descriptor_name(unit, shared->kernel, "updates");
    text_format(unit->out, "\nstatic const sk_spu_update %s[] = {\n%s};\n", table,
                text_string(&rows));
    return table;
}

static void put_variants(spu_source *spu, const plan *shared, const variant *variants,
                         const char *const *names, uint32_t count) {
    source_unit *unit = &spu->unit;
    text rows = {.owner = unit->names.memory};
    const char *staging = NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || variants[i].staging != variants[i - 1].staging)
            staging = put_staging(unit, shared, &variants[i]);
        text_format(&rows, "    {%s, {%u, %u}, %s},\n", names[i], variants[i].tile[0],
                    variants[i].tile[1], staging);
    }
    const char *table = descriptor_name(unit, shared->kernel, "variants");
    text_format(unit->out, "\nstatic const sk_spu_variant %s[] = {\n%s};\n", table,
                text_string(&rows));
    text_format(&spu->kernels, "    {%s, %u, %s, %u},\n", table, count, put_updates(unit, shared),
                shared->scatters.queue_count);
}

/* ---- In the C file ---- */

static const char *put_entry(const spu_source *spu, source_unit *c, const plan *shared) {
    const ir_kernel *kernel = shared->kernel;
    const char *sizes = descriptor_name(c, kernel, "value_sizes");
    const char *entry = descriptor_name(c, kernel, "entry");
    text_format(c->out, "\nstatic const uint32_t %s[] = {", sizes);
    for (uint32_t i = 0; i < kernel->param_count; i++)
        text_format(c->out, "%s%u", i ? ", " : "",
                    kernel->params[i].role == IR_ROLE_VALUE ? kernel->params[i].element->size : 0);
    text_put(c->out, "};\n");
    record folds = RECORD(c, sk_kernel, RECORD_BLOCK); /* those members have the same names */
    if (!shared->traits.writes_terms)
        descriptor_folds(kernel, &folds);
    text_format(c->out,
                "\nstatic const sk_spu_entry %s = {\n    .program = &sk_this_program,\n"
                "    .kernel = %u,\n    .param_count = %u,\n    .queue_count = %u,\n"
                "    .value_sizes = %s,\n%s};\n",
                entry, spu->kernel_count, kernel->param_count, shared->scatters.queue_count, sizes,
                text_string(&folds.members));
    return entry;
}

void spu_put_kernel(spu_source *spu, source_unit *c, const plan *shared, const variant *variants,
                    const char **names, uint32_t count) {
    put_variants(spu, shared, variants, names, count);
    const char *entry = put_entry(spu, c, shared);
    for (uint32_t i = 0; i < count; i++) {
        names[i] = names_claim(&c->names, names[i]);
        text_format(c->out, "SK_SPU_VARIANT(%s, %s, %u)\n", names[i], entry, i);
    }
    spu->kernel_count++;
}

const char *spu_put_climb(spu_source *spu, source_unit *c, planner *passes, const plan *shared,
                          tree_way climb, const ir_function *code, const char *name) {
    const plan tree = {.kernel = &shared->order->on_cpu, .traits.writes_terms = true};
    const variant only = {.code = (ir_function *)code,
                          .tile = {targets[TARGET_SPU].lanes, 1},
                          .staging = spu_stage_tree(shared->order, climb, passes->memory)};
    spu_admit(spu, passes, &tree, &only, 1);
    spu_put_kernel(spu, c, &tree, &only, &name, 1);
    return name;
}

/* ---- The end ---- */

/* FNV-1a. */
static uint64_t fingerprint_of(const text *source) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t i = 0; i < source->length; i++)
        hash = (hash ^ (uint8_t)source->bytes[i]) * UINT64_C(0x100000001b3);
    return hash;
}

void spu_finish(spu_source *spu, source_unit *c, const char *symbol) {
    text *out = spu->unit.out;
    const uint64_t fingerprint = fingerprint_of(out);
    text_format(out, "\nstatic const sk_spu_kernel sk_kernels[] = {\n%s    {NULL, 0, NULL, 0}};\n",
                text_string(&spu->kernels));
    text_format(
        out,
        "\n/* Link with --reserved-space=%u, and embed as %s. */\n"
        "int main(unsigned long long id, unsigned long long argp, unsigned long long envp) {\n"
        "    char buffers[%u];\n"
        "    (void)id, (void)argp, (void)envp;\n"
        "    return sk_spu_serve(sk_kernels, 0x%016" PRIx64 "ULL, buffers, sizeof buffers);\n}\n",
        (unsigned)SPU_STACK_BYTES, symbol, SPU_STACK_BYTES - SPU_FRAME_BYTES - spu->local_bytes,
        fingerprint);
    text_format(c->out,
                "\nextern struct spe_program_handle %s;\nSK_CONSTANT sk_spu_program "
                "sk_this_program = {\n    SK_SPU_HANDLE(%s), 0x%016" PRIx64 "ULL};\n",
                symbol, symbol, fingerprint);
}

const char *spu_symbol(arena *memory, const char *prefix, const char *file_name) {
    const bool starts_with_digit = !*prefix && isdigit((unsigned char)*file_name);
    char *symbol = arena_format(memory, "%s%s_spu", starts_with_digit ? "_" : prefix, file_name);
    for (char *at = symbol; *at; at++)
        if (!isalnum((unsigned char)*at))
            *at = '_';
    return symbol;
}
