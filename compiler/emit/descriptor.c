/* Makes the constant tables of a kernel. */
#include "emit/descriptor.h"

#include "emit/header.h"

struct unit_kernel {
    const ir_kernel *kernel;
    datum address;
};

/* ---- Constants ---- */

datum descriptor_target(target_id id) {
#define CONSTANT(id, ...) DATUM_OF(SK_TARGET_##id),
    static const datum ids[TARGET_COUNT] = {SK_TARGETS(CONSTANT)};
#undef CONSTANT
    return ids[id];
}

datum descriptor_scalar(ir_kind kind) {
    static const datum types[IR_KIND_COUNT] = {
        [IR_BOOL] = DATUM_OF(SK_BOOL),  [IR_I32] = DATUM_OF(SK_INT),
        [IR_U32] = DATUM_OF(SK_UINT),   [IR_I64] = DATUM_OF(SK_LONG),
        [IR_U64] = DATUM_OF(SK_ULONG),  [IR_F32] = DATUM_OF(SK_FLOAT),
        [IR_F64] = DATUM_OF(SK_DOUBLE), [IR_I8] = DATUM_OF(SK_CHAR),
        [IR_U8] = DATUM_OF(SK_UCHAR),   [IR_I16] = DATUM_OF(SK_SHORT),
        [IR_U16] = DATUM_OF(SK_USHORT)};
    return types[kind];
}

static datum field_type(const ir_field *field) {
    return descriptor_scalar(field->is_bool ? IR_BOOL : field->kind);
}

datum descriptor_type(arena *memory, const ir_element *element) {
    const bool is_struct = element->member_count > 0;
    const uint32_t hash = is_struct ? header_layout_hash(memory, element) : 0;
    const sk_type scalar = is_struct ? 0 : field_type(element->fields).bits & 0xfU;
    return (datum){header_type_constant(memory, element),
                   SK_STRUCT_TYPE(element->size, element->alignment, hash) | scalar, NULL};
}

datum descriptor_operator(ir_op op) {
    static const datum ops[IR_OP_COUNT] = {
        [IR_ADD] = DATUM_OF(SK_FOLD_ADD), [IR_MUL] = DATUM_OF(SK_FOLD_MUL),
        [IR_AND] = DATUM_OF(SK_FOLD_AND), [IR_OR] = DATUM_OF(SK_FOLD_OR),
        [IR_XOR] = DATUM_OF(SK_FOLD_XOR), [IR_MIN] = DATUM_OF(SK_FOLD_MIN),
        [IR_MAX] = DATUM_OF(SK_FOLD_MAX), [IR_COMBINED] = DATUM_OF(SK_FOLD_COMBINED)};
    return ops[op];
}

/* ---- Definitions ---- */

const char *descriptor_name(source_unit *c, const ir_kernel *kernel, const char *what) {
    return names_claim(&c->names, arena_format(c->names.memory, "%s_%s", kernel->name, what));
}

datum descriptor_function(source_unit *unit, const ir_kernel *kernel, const ir_function *code,
                          target_id id, function_role role, const char *wanted,
                          const char *comment) {
    if (!unit->sink)
        return (datum){.spelling = print_function(unit, kernel, code, id, role, wanted, comment)};
    const sink_function function = {names_claim(&unit->names, wanted), kernel, code, id, role};
    return (datum){function.name, unit->sink->add_function(unit->sink, &function), NULL};
}

void descriptor_list(record *owner, const ir_kernel *kernel, const record_table *table,
                     record_field list, record_field count) {
    if (table->count == 0)
        return;
    record_set(owner, list,
               record_define_table(table, descriptor_name(owner->c, kernel, list.name)));
    record_number(owner, count, table->count);
}

/* ---- Tables ---- */

static datum variant_row(source_unit *c, const ir_kernel *kernel, const variant *code,
                         datum function) {
    const struct {
        record_field field;
        uint32_t value;
    } limits[] = {{FIELD(sk_variant, leftover), code->leftover},
                  {FIELD(sk_variant, overlaps_from), code->overlaps_from},
                  {FIELD(sk_variant, least_rows), code->least_rows},
                  {FIELD(sk_variant, most_columns), code->most_columns},
                  {FIELD(sk_variant, scratch), code->scratch}};
    record row = RECORD(c, sk_variant, RECORD_NAMED_ROW);
    record_set(&row, FIELD(sk_variant, run), function);
    record_set(&row, FIELD(sk_variant, tile), datum_tile(c, code->tile));
    record_set(&row, FIELD(sk_variant, interior), datum_truth(code->interior));
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        if (limits[i].value)
            record_number(&row, limits[i].field, limits[i].value);
    if (code->accepts)
        record_set(&row, FIELD(sk_variant, accepts),
                   descriptor_function(c, kernel, code->accepts, TARGET_SCALAR, FUNCTION_FITS,
                                       arena_format(row.members.owner, "%s_accepts", kernel->name),
                                       "Whether the rows of a box lie end to end in every array."));
    return record_value(&row);
}

void descriptor_variants(const plan *shared, target_id id, const variant *variants,
                         const datum *functions, uint32_t count, record *members) {
    source_unit *c = members->c;
    record_table table = RECORD_TABLE(c, sk_variant);
    for (uint32_t i = 0; i < count; i++)
        record_add(&table, variant_row(c, shared->kernel, &variants[i], functions[i]), NULL);
    record code = RECORD(c, sk_code, RECORD_ROW);
    record_set(&code, FIELD(sk_code, variants),
               record_define_table(&table, descriptor_name(c, shared->kernel, targets[id].name)));
    record_number(&code, FIELD(sk_code, variant_count), count);
    record_set(&code, FIELD(sk_code, entries), DATUM_NULL);
    record_set(members,
               shared->is_running ? FIELD_AT(c, sk_kernel, running, descriptor_target(id))
                                  : FIELD_AT(c, sk_kernel, code, descriptor_target(id)),
               record_value(&code));
}

static void put_params(const ir_kernel *kernel, record *members) {
    static const datum roles[] = {
        DATUM_OF(SK_ROLE_VALUE),         DATUM_OF(SK_ROLE_IN),        DATUM_OF(SK_ROLE_OUT),
        DATUM_OF(SK_ROLE_INOUT),         DATUM_OF(SK_ROLE_GATHER),    DATUM_OF(SK_ROLE_SCATTER),
        DATUM_OF(SK_ROLE_REDUCE_STREAM), DATUM_OF(SK_ROLE_REDUCE),    DATUM_OF(SK_ROLE_DOMAIN),
        DATUM_OF(SK_ROLE_VOUT),          DATUM_OF(SK_ROLE_PUSH_COUNT)};
    source_unit *c = members->c;
    record_table table = RECORD_TABLE(c, sk_param);
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        const ir_param *param = &kernel->params[i];
        const ir_element *element = param->element;
        record row = RECORD(c, sk_param, RECORD_ROW);
        record_set(&row, FIELD(sk_param, name), datum_string(c, param->name));
        record_set(&row, FIELD(sk_param, type_name),
                   datum_string(c, element ? element->name : "shape"));
        record_set(&row, FIELD(sk_param, type),
                   element ? descriptor_type(c->names.memory, element) : DATUM(SK_INT));
        record_set(&row, FIELD(sk_param, role), roles[param->role]);
        record_number(&row, FIELD(sk_param, rank), param->rank);
        record_add(&table, record_value(&row), NULL);
    }
    descriptor_list(members, kernel, &table, FIELD(sk_kernel, params),
                    FIELD(sk_kernel, param_count));
}

static void put_sites(const ir_kernel *kernel, record *members) {
    static const datum kinds[] = {DATUM_OF(SK_SITE_SUBSCRIPT), DATUM_OF(SK_SITE_ASSERT),
                                  DATUM_OF(SK_SITE_DIVIDE_BY_ZERO), DATUM_OF(SK_SITE_NAN),
                                  DATUM_OF(SK_SITE_COLLISION)};
    source_unit *c = members->c;
    record_table table = RECORD_TABLE(c, sk_site);
    for (uint32_t i = 0; i < kernel->site_count; i++) {
        const ir_site *site = &kernel->sites[i];
        record row = RECORD(c, sk_site, RECORD_ROW);
        record_set(&row, FIELD(sk_site, kind), kinds[site->kind]);
        record_set(&row, FIELD(sk_site, file), datum_string(c, site->place->file));
        record_number(&row, FIELD(sk_site, line), site->place->line);
        record_set(&row, FIELD(sk_site, text), datum_string(c, site->text));
        record_number(&row, FIELD(sk_site, dimension), site->dimension);
        record_number(&row, FIELD(sk_site, rank), site->rank);
        record_add(&table, record_value(&row), NULL);
    }
    descriptor_list(members, kernel, &table, FIELD(sk_kernel, sites), FIELD(sk_kernel, site_count));
}

void descriptor_folds(const ir_kernel *kernel, record *members) {
    record_table table = RECORD_TABLE(members->c, sk_fold);
    for (uint32_t i = 0; i < kernel->fold_count; i++) {
        const ir_fold *fold = &kernel->folds[i];
        const ir_field *field = &kernel->params[fold->param].element->fields[fold->field];
        record row = RECORD(members->c, sk_fold, RECORD_ROW);
        record_number(&row, FIELD(sk_fold, param), fold->param);
        record_number(&row, FIELD(sk_fold, offset), field->offset);
        record_set(&row, FIELD(sk_fold, type), field_type(field));
        record_set(&row, FIELD(sk_fold, op), descriptor_operator(fold->op));
        record_add(&table, record_value(&row), NULL);
    }
    descriptor_list(members, kernel, &table, FIELD(sk_kernel, folds), FIELD(sk_kernel, fold_count));
}

/* ---- Kernels ---- */

/* A kernel that knows its position has int extents, so one flag holds. */
static datum flags_of(source_unit *c, const plan *shared, bool brook) {
    const kernel_traits *traits = &shared->traits;
    const struct {
        bool holds;
        datum flag;
    } flags[] = {{!traits->knows_position, DATUM_OF(SK_KERNEL_POSITION_FREE)},
                 {traits->int_extents, DATUM_OF(SK_KERNEL_INT_EXTENTS)},
                 {traits->float_positions, DATUM_OF(SK_KERNEL_FLOAT_POSITIONS)},
                 {brook, DATUM_OF(SK_KERNEL_RESIZES_INPUTS)},
                 {traits->uses_double, DATUM_OF(SK_KERNEL_USES_DOUBLE)},
                 {traits->prints, DATUM_OF(SK_KERNEL_PRINTS)},
                 {shared->scatters.in_order, DATUM_OF(SK_KERNEL_IN_ORDER)},
                 {shared->scatters.may_tear, DATUM_OF(SK_KERNEL_MAY_TEAR)},
                 {shared->scatters.long_atomics, DATUM_OF(SK_KERNEL_UPDATES_LONGS)},
                 {traits->uneven, DATUM_OF(SK_KERNEL_UNEVEN)}};
    datum all = {0};
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        all = flags[i].holds ? datum_either(c, all, flags[i].flag) : all;
    return all;
}

static void note_value(const ir_node *node, void *idle) {
    if (node->op == IR_INPUT && node->detail.kind == IR_INPUT_VALUE && node->detail.param < 32)
        *(uint32_t *)idle &= ~(1U << node->detail.param);
}

static uint32_t idle_values_of(const plan *shared) {
    const ir_kernel *kernel = shared->kernel;
    const ir_function *const on_host[] = {shared->check, shared->fits, shared->cost};
    uint32_t idle = 0;
    for (uint32_t i = 0; i < kernel->param_count && i < 32; i++)
        idle |= (uint32_t)(kernel->params[i].role == IR_ROLE_VALUE && !kernel->pipeline) << i;
    for (size_t i = 0; i < COUNT_OF(on_host); i++)
        if (on_host[i])
            ir_walk(on_host[i]->body, note_value, &idle);
    return idle;
}

void descriptor_kernel(const ir_module *module, datum this_module, const plan *shared,
                       uint32_t index, record *members) {
    source_unit *c = members->c;
    const ir_kernel *kernel = shared->kernel;
    const text code = members->members; /* which reads better at the end */
    members->members = (text){.owner = code.owner};
    record_set(members, FIELD(sk_kernel, name), datum_string(c, kernel->name));
    record_set(members, FIELD(sk_kernel, module), this_module);
    record_number(members, FIELD(sk_kernel, index), index);
    record_set(members, FIELD(sk_kernel, flags), flags_of(c, shared, module->brook));
    if (shared->traits.local_bytes)
        record_number(members, FIELD(sk_kernel, local_bytes), shared->traits.local_bytes);
    const uint32_t idle_values = idle_values_of(shared);
    if (idle_values)
        record_number(members, FIELD(sk_kernel, idle_values), idle_values);
    put_params(kernel, members);
    put_sites(kernel, members);
    descriptor_folds(kernel, members);
    descriptor_scatters(shared, members);
    text_put(&members->members, text_string(&code));

    const char *name = descriptor_name(c, kernel, "kernel");
    const struct unit_kernel defined = {kernel, record_define(members, name)};
    ARENA_PUSH(c->names.memory, c->kernels, c->kernel_count, defined);
    print_add_global(c, kernel, name);
    if (c->sink)
        c->sink->add_kernel(c->sink, kernel, name, members->bytes);
}

datum descriptor_of(const source_unit *c, const ir_kernel *kernel) {
    for (uint32_t i = c->kernel_count; i-- > 0;)
        if (c->kernels[i].kernel == kernel)
            return c->kernels[i].address;
    return DATUM_NULL;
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
