/* Writes the constant tables of a kernel. */
#include "emit/descriptor.h"

#include "emit/header.h"
#include "emit/literal.h"

const char *descriptor_target(target_id id) {
    static const char *const names[TARGET_COUNT] = {
        "SK_TARGET_SCALAR", "SK_TARGET_SSE", "SK_TARGET_AVX2",   "SK_TARGET_AVX512",
        "SK_TARGET_NEON",   "SK_TARGET_SPU", "SK_TARGET_OPENCL", "SK_TARGET_CUDA"};
    return names[id];
}

const char *descriptor_name(source_unit *c, const ir_kernel *kernel, const char *what) {
    return names_claim(&c->names, arena_format(c->names.memory, "%s_%s", kernel->name, what));
}

void descriptor_variants(source_unit *c, const plan *shared, target_id id, const variant *variants,
                         const char *const *names, uint32_t count, text *members) {
    const char *table = descriptor_name(c, shared->kernel, targets[id].name);
    text_format(c->out, "\nstatic const sk_variant %s[] = {\n", table);
    for (uint32_t i = 0; i < count; i++)
        text_format(c->out, "    {%s, {%u, %u}, %s, %u, %u, %u, %u},\n", names[i],
                    variants[i].tile[0], variants[i].tile[1],
                    variants[i].interior ? "true" : "false", variants[i].leftover,
                    variants[i].least_rows, variants[i].most_columns, variants[i].scratch);
    text_put(c->out, "};\n");
    text_format(members, "    .%s[%s] = {%s, %u, NULL},\n", shared->is_running ? "running" : "code",
                descriptor_target(id), table, count);
}

static void put_param(source_unit *c, const ir_kernel *kernel, uint32_t index) {
    static const char *const roles[] = {"VALUE",  "IN",      "OUT",           "INOUT",
                                        "GATHER", "SCATTER", "REDUCE_STREAM", "REDUCE",
                                        "DOMAIN", "VOUT",    "PUSH_COUNT"};
    const ir_param *param = &kernel->params[index];
    text_format(c->out, "\"%s\", \"%s\", %s, SK_ROLE_%s, %u", param->name,
                param->element ? param->element->name : "shape",
                param->element ? header_type_constant(c->names.memory, param->element) : "SK_INT",
                roles[param->role], param->rank);
}

static void put_site(source_unit *c, const ir_kernel *kernel, uint32_t index) {
    static const char *const kinds[] = {"SUBSCRIPT", "ASSERT", "DIVIDE_BY_ZERO", "NAN",
                                        "COLLISION"};
    const ir_site *site = &kernel->sites[index];
    text_format(c->out, "SK_SITE_%s, ", kinds[site->kind]);
    literal_string(c->out, site->place->file);
    text_format(c->out, ", %u, ", site->place->line);
    literal_string(c->out, site->text);
    text_format(c->out, ", %u, %u", site->dimension, site->rank);
}

const char *descriptor_scalar(ir_kind kind) {
    static const char *const types[IR_KIND_COUNT] = {
        [IR_I32] = "INT",   [IR_U32] = "UINT",   [IR_I64] = "LONG", [IR_U64] = "ULONG",
        [IR_F32] = "FLOAT", [IR_F64] = "DOUBLE", [IR_I8] = "CHAR",  [IR_U8] = "UCHAR",
        [IR_I16] = "SHORT", [IR_U16] = "USHORT"};
    return types[kind];
}

const char *descriptor_operator(ir_op op) {
    static const char *const ops[IR_OP_COUNT] = {
        [IR_ADD] = "ADD", [IR_MUL] = "MUL", [IR_AND] = "AND", [IR_OR] = "OR",
        [IR_XOR] = "XOR", [IR_MIN] = "MIN", [IR_MAX] = "MAX", [IR_COMBINED] = "COMBINED"};
    return ops[op];
}

static void put_fold(source_unit *c, const ir_kernel *kernel, uint32_t index) {
    const ir_fold *fold = &kernel->folds[index];
    const ir_field *field = &kernel->params[fold->param].element->fields[fold->field];
    text_format(c->out, "%u, %u, SK_%s, SK_FOLD_%s", fold->param, field->offset,
                field->is_bool ? "BOOL" : descriptor_scalar(field->kind),
                descriptor_operator(fold->op));
}

/* Defines an array of sk_<what>, unless it is empty, and appends its two members of sk_kernel. */
static void put_table(source_unit *c, const ir_kernel *kernel, const char *what, uint32_t count,
                      void (*put_row)(source_unit *c, const ir_kernel *kernel, uint32_t index),
                      text *members) {
    if (count == 0)
        return;
    const char *name = descriptor_name(c, kernel, arena_format(c->names.memory, "%ss", what));
    text_format(c->out, "\nstatic const sk_%s %s[] = {\n", what, name);
    for (uint32_t i = 0; i < count; i++) {
        text_put(c->out, "    {");
        put_row(c, kernel, i);
        text_put(c->out, "},\n");
    }
    text_put(c->out, "};\n");
    text_format(members, "    .%ss = %s,\n    .%s_count = %u,\n", what, name, what, count);
}

void descriptor_folds(source_unit *c, const ir_kernel *kernel, text *members) {
    put_table(c, kernel, "fold", kernel->fold_count, put_fold, members);
}

static void put_flags(text *out, const plan *shared, bool brook) {
    const kernel_traits *traits = &shared->traits;
    const struct {
        bool holds;
        const char *name;
    } flags[] = {{!traits->knows_position, "POSITION_FREE"},
                 {traits->int_extents, "INT_EXTENTS"},
                 {traits->float_positions, "FLOAT_POSITIONS"},
                 {brook, "RESIZES_INPUTS"},
                 {traits->uses_double, "USES_DOUBLE"},
                 {traits->prints, "PRINTS"},
                 {shared->scatters.in_order, "IN_ORDER"},
                 {shared->scatters.may_tear, "MAY_TEAR"},
                 {shared->scatters.long_atomics, "UPDATES_LONGS"},
                 {traits->uneven, "UNEVEN"}};
    const char *separator = "    .flags = ";
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (flags[i].holds) {
            text_format(out, "%sSK_KERNEL_%s", separator, flags[i].name);
            separator = " | ";
        }
    }
    text_put(out, ",\n"); /* a kernel that knows its position has int extents, so one flag holds */
}

void descriptor_export(source_unit *c, const ir_kernel *kernel, const char *prefix) {
    name_scope scope = {.memory = c->names.memory, .outer = &c->names};
    const char **names = ARENA_ARRAY(scope.memory, const char *, kernel->param_count);
    for (uint32_t i = 0; i < kernel->param_count; i++)
        names[i] = names_claim(&scope, kernel->params[i].name);
    text_put(c->out, "\n");
    header_prototype(c->out, kernel, prefix, names);
    text_format(c->out, " {\n    return sk_launch(&%s, (void *[]){", print_global(c, kernel));
    for (uint32_t i = 0; i < ir_argument_count(kernel); i++) {
        const ir_role role = kernel->params[i].role;
        text_format(c->out, "%s%s%s", i ? ", " : "",
                    role == IR_ROLE_VALUE || role == IR_ROLE_DOMAIN ? "&"
                    : role == IR_ROLE_IN || role == IR_ROLE_GATHER  ? "(void *)"
                                                                    : "",
                    names[i]);
    }
    text_put(c->out, kernel->param_count ? "});\n}\n" : "NULL});\n}\n");
}

void descriptor_kernel(source_unit *c, const ir_module *module, const plan *shared, uint32_t index,
                       const char *members) {
    const ir_kernel *kernel = shared->kernel;
    text tables = {.owner = c->names.memory};
    put_table(c, kernel, "param", kernel->param_count, put_param, &tables);
    put_table(c, kernel, "site", kernel->site_count, put_site, &tables);
    descriptor_folds(c, kernel, &tables);
    descriptor_scatters(c, shared, &tables);
    const char *name = descriptor_name(c, kernel, "kernel");
    text_format(
        c->out,
        "\nstatic const sk_kernel %s = {\n    .name = \"%s\",\n    .module = &sk_this_module,\n"
        "    .index = %u,\n",
        name, kernel->name, index);
    put_flags(c->out, shared, module->brook);
    if (shared->traits.local_bytes)
        text_format(c->out, "    .local_bytes = %u,\n", shared->traits.local_bytes);
    text_format(c->out, "%s%s};\n", text_string(&tables), members);
    print_add_global(c, kernel, name);
}
