/* Writes the header that programs include: a module's structs, and a function for each kernel. */
#include "emit/header.h"

#include "emit/reserved.h"

#include <inttypes.h>
#include <string.h>

enum { LINE_LIMIT = 100 };

/* ---- Types ---- */

static const struct {
    const char *kernel;
    const char *c;
} scalar_types[] = {
    {"bool", "bool"},       {"char", "int8_t"}, {"uchar", "uint8_t"}, {"short", "int16_t"},
    {"ushort", "uint16_t"}, {"int", "int32_t"}, {"uint", "uint32_t"}, {"long", "int64_t"},
    {"ulong", "uint64_t"},  {"float", "float"}, {"double", "double"},
};

static bool is_struct(const ir_element *element) {
    return element->member_count > 0;
}

const char *header_c_type(arena *owner, const ir_element *element) {
    const char *name = element->name;
    if (is_struct(element))
        return reserved_export_reason(name) ? reserved_escape(owner, name) : name;
    for (size_t i = 0; i < COUNT_OF(scalar_types); i++)
        if (strcmp(name, scalar_types[i].kernel) == 0)
            return scalar_types[i].c;
    return arena_format(owner, "sk_%s", name);
}

const char *header_type_constant(arena *owner, const ir_element *element) {
    if (is_struct(element))
        return arena_format(owner, "SK_TYPE_%s", element->name);
    char *constant = arena_format(owner, "SK_%s", element->name);
    for (char *letter = constant; *letter; letter++)
        if (*letter >= 'a' && *letter <= 'z')
            *letter = (char)(*letter - 'a' + 'A');
    return constant;
}

/* ---- Names ---- */

static bool contains(const char *const *names, uint32_t count, const char *name) {
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(names[i], name) == 0)
            return true;
    return false;
}

/* Replaces names[index] with a safe name that differs from all the others. */
static void escape(arena *owner, const char **names, uint32_t count, uint32_t index) {
    const char *name = reserved_escape(owner, names[index]);
    while (contains(names, count, name))
        name = arena_format(owner, "%s_", name);
    names[index] = name;
}

/* Programs use these, so only those that cannot work are changed. */
static const char **member_names(arena *owner, const ir_element *element) {
    const uint32_t count = element->member_count;
    const char **names = ARENA_ARRAY(owner, const char *, count);
    for (uint32_t i = 0; i < count; i++)
        names[i] = element->members[i].name;
    for (uint32_t i = 0; i < count; i++)
        if (reserved_as_member(names[i]))
            escape(owner, names, count, i);
    return names;
}

static bool hides_type(arena *owner, const ir_module *module, const char *name) {
    for (uint32_t i = 0; i < module->struct_count; i++)
        if (strcmp(name, header_c_type(owner, module->structs[i])) == 0)
            return true;
    return false;
}

/* These only document, so any that a program's own `#define N 1024` might hit is changed too. */
static const char **parameter_names(arena *owner, const ir_module *module,
                                    const ir_kernel *kernel) {
    const uint32_t count = kernel->param_count;
    const char **names = ARENA_ARRAY(owner, const char *, count);
    for (uint32_t i = 0; i < count; i++)
        names[i] = kernel->params[i].name ? kernel->params[i].name : "domain";
    for (uint32_t i = 0; i < count; i++)
        if (reserved_as_member(names[i]) || reserved_by_convention(names[i]) ||
            hides_type(owner, module, names[i]) || contains(names, i, names[i]))
            escape(owner, names, count, i);
    return names;
}

/* ---- Structs ---- */

/* FNV-1a. */
static uint64_t hash_string(const char *string) {
    uint64_t hash = UINT64_C(14695981039346656037);
    for (; *string; string++)
        hash = (hash ^ (unsigned char)*string) * UINT64_C(1099511628211);
    return hash;
}

static void put_lengths(text *out, const ir_member *member) {
    for (uint32_t i = 0; i < member->rank; i++)
        text_format(out, "[%" PRIu32 "]", member->lengths[i]);
}

uint32_t header_layout_hash(arena *owner, const ir_element *element) {
    text layout = {.owner = owner};
    text_put(&layout, element->name);
    for (uint32_t i = 0; i < element->member_count; i++) {
        const ir_member *member = &element->members[i];
        text_format(&layout, ";%s %s", member->element->name, member->name);
        put_lengths(&layout, member);
    }
    for (uint32_t i = 0; i < element->field_count; i++)
        text_format(&layout, ";%s@%" PRIu32, ir_kind_name(element->fields[i].kind),
                    element->fields[i].offset);
    const uint64_t hash = hash_string(text_string(&layout));
    return (uint32_t)(hash ^ hash >> 32);
}

/* A name in capitals is kept, and a macro of that name, such as complex.h's I, is set aside. */
static void put_member(text *out, const ir_member *member, const char *name) {
    const bool shield = reserved_by_convention(name);
    if (shield)
        text_format(out, "#pragma push_macro(\"%s\")\n#undef %s\n", name, name);
    /* With the tag, C++ allows a member to have the name of a type. */
    text_format(out, "    %s%s %s", is_struct(member->element) ? "struct " : "",
                header_c_type(out->owner, member->element), name);
    put_lengths(out, member);
    text_put(out, ";\n");
    if (shield)
        text_format(out, "#pragma pop_macro(\"%s\")\n", name);
}

/* Modules that share a struct share one definition. */
static void put_struct(text *out, const ir_element *element) {
    const char *name = element->name;
    const char *type = header_c_type(out->owner, element);
    const char **names = member_names(out->owner, element);
    const uint32_t hash = header_layout_hash(out->owner, element);

    text_format(out, "#ifndef SK_LAYOUT_%s\n#define SK_LAYOUT_%s 0x%08" PRIx32 "U\n", name, name,
                hash);
    text_format(out, "#define %s SK_STRUCT_TYPE(%" PRIu32 ", %" PRIu32 ", SK_LAYOUT_%s)\n",
                header_type_constant(out->owner, element), element->size, element->alignment, name);
    text_format(out, "typedef struct %s {\n", type);
    for (uint32_t i = 0; i < element->member_count; i++)
        put_member(out, &element->members[i], names[i]);
    text_format(out, "} %s;\n#elif SK_LAYOUT_%s != 0x%08" PRIx32 "U\n", type, name, hash);
    text_format(out, "#error \"two kernel files define struct %s differently\"\n#endif\n\n", name);
}

/* ---- Functions ---- */

static const char *declaration(arena *owner, const ir_param *param, const char *name) {
    switch (param->role) {
    case IR_ROLE_VALUE:
        return arena_format(owner, "%s %s", header_c_type(owner, param->element), name);
    case IR_ROLE_REDUCE:
        return arena_format(owner, "%s *%s", header_c_type(owner, param->element), name);
    case IR_ROLE_PUSH_COUNT:
        return arena_format(owner, "size_t *%s", name);
    case IR_ROLE_DOMAIN:
        return arena_format(owner, "sk_shape %s", name);
    case IR_ROLE_IN:
    case IR_ROLE_GATHER:
        return arena_format(owner, "const sk_stream *%s", name);
    case IR_ROLE_OUT:
    case IR_ROLE_INOUT:
    case IR_ROLE_SCATTER:
    case IR_ROLE_VOUT:
    case IR_ROLE_REDUCE_STREAM:
        break;
    }
    return arena_format(owner, "sk_stream *%s", name);
}

void header_prototype(text *out, const ir_kernel *kernel, const char *prefix,
                      const char *const *names) {
    size_t line_start = out->length;
    text_format(out, "sk_status %s%s(", prefix, kernel->name);
    const int indent = (int)(out->length - line_start);
    for (uint32_t i = 0; i < ir_argument_count(kernel); i++) {
        const char *parameter = declaration(out->owner, &kernel->params[i], names[i]);
        if (i > 0 && out->length - line_start + strlen(parameter) + strlen(", );") > LINE_LIMIT) {
            line_start = out->length + strlen(",\n");
            text_format(out, ",\n%*s", indent, "");
        } else if (i > 0) {
            text_put(out, ", ");
        }
        text_put(out, parameter);
    }
    text_put(out, kernel->param_count ? ")" : "void)");
}

/* The prototype alone does not say what each stream holds. */
static void put_stream_types(text *out, const ir_kernel *kernel) {
    static const char *const forms[] = {
        [IR_ROLE_IN] = "",          [IR_ROLE_OUT] = "out ",
        [IR_ROLE_GATHER] = "",      [IR_ROLE_SCATTER] = "inout ",
        [IR_ROLE_INOUT] = "inout ", [IR_ROLE_REDUCE_STREAM] = "reduce ",
        [IR_ROLE_VOUT] = "vout ",   [IR_ROLE_PUSH_COUNT] = NULL};
    bool any = false;
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        const ir_param *param = &kernel->params[i];
        if (!forms[param->role] || param->hidden)
            continue;
        text_format(out, "%s%s%s %s", any ? ", " : "/* ", forms[param->role], param->element->name,
                    param->name);
        if (param->rank > 0)
            text_append(out, "[][][][]", 2 * (size_t)param->rank);
        else
            text_put(out, "<>");
        any = true;
    }
    if (any)
        text_put(out, " */\n");
}

static void put_declarations(text *out, const ir_module *module, const char *prefix) {
    for (uint32_t i = 0; i < module->struct_count; i++)
        put_struct(out, module->structs[i]);
    text_put(out, "#ifdef __cplusplus\nextern \"C\" {\n#endif\n\n");
    for (uint32_t i = 0; i < module->kernel_count; i++) {
        const ir_kernel *kernel = &module->kernels[i];
        put_stream_types(out, kernel);
        header_prototype(out, kernel, prefix, parameter_names(out->owner, module, kernel));
        text_put(out, ";\n\n");
    }
    text_put(out, "#ifdef __cplusplus\n}\n#endif\n\n");
}

void header_write(text *out, const ir_module *module, const char *prefix) {
    text body = {.owner = out->owner};
    put_declarations(&body, module, prefix);
    /* File names need be neither identifiers nor distinct, so the guard comes from the contents. */
    const uint64_t guard = hash_string(text_string(&body));
    text_put(out, "/* Generated by streamcc. Edit the kernel file, not this one. */\n");
    text_format(out, "#ifndef SK_HEADER_%016" PRIX64 "\n#define SK_HEADER_%016" PRIX64 "\n\n",
                guard, guard);
    text_format(out, "#include <streamrt.h>\n\n%s#endif\n", text_string(&body));
}
