/* Makes types, and lays them out as C does, with packed vectors. */
#include "types/type.h"

const type type_void = {.form = TYPE_VOID, .name = "void"};
const type type_gather = {.form = TYPE_GATHER, .name = "gather array"};

#define NUMERIC(kind, spelling, bytes, count)                                                      \
    {                                                                                              \
        .form = TYPE_NUMERIC, .scalar = (kind), .lanes = (count), .size = (bytes) * (count),       \
        .alignment = (bytes), .scalar_count = (count), .slot_count = (count), .name = (spelling)   \
    }

#define FAMILY(kind, spelling, bytes)                                                              \
    [kind] = {NUMERIC(kind, spelling, bytes, 1), NUMERIC(kind, spelling "2", bytes, 2),            \
              NUMERIC(kind, spelling "3", bytes, 3), NUMERIC(kind, spelling "4", bytes, 4)}

static const type numeric_types[SCALAR_COUNT][MOST_LANES] = {
    FAMILY(SCALAR_BOOL, "bool", 1),     FAMILY(SCALAR_CHAR, "char", 1),
    FAMILY(SCALAR_UCHAR, "uchar", 1),   FAMILY(SCALAR_SHORT, "short", 2),
    FAMILY(SCALAR_USHORT, "ushort", 2), FAMILY(SCALAR_INT, "int", 4),
    FAMILY(SCALAR_UINT, "uint", 4),     FAMILY(SCALAR_LONG, "long", 8),
    FAMILY(SCALAR_ULONG, "ulong", 8),   FAMILY(SCALAR_FLOAT, "float", 4),
    FAMILY(SCALAR_DOUBLE, "double", 8),
};

const type *type_numeric(scalar_kind scalar, uint32_t lanes) {
    return &numeric_types[scalar][lanes - 1];
}

ir_kind scalar_memory_kind(scalar_kind scalar) {
    static const ir_kind kinds[SCALAR_COUNT] = {IR_U8,  IR_I8,  IR_U8,  IR_I16, IR_U16, IR_I32,
                                                IR_U32, IR_I64, IR_U64, IR_F32, IR_F64};
    return kinds[scalar];
}

ir_kind scalar_value_kind(scalar_kind scalar) {
    return scalar == SCALAR_BOOL ? IR_BOOL : ir_value_kind(scalar_memory_kind(scalar));
}

const type *type_array(arena *memory, const type *element, uint32_t length) {
    const int stem = (int)strcspn(element->name, "[");
    type *array = ARENA_NEW(memory, type);
    *array = (type){.form = TYPE_ARRAY,
                    .size = element->size * length,
                    .alignment = element->alignment,
                    .scalar_count = element->scalar_count * length,
                    .slot_count = element->slot_count,
                    .name = arena_format(memory, "%.*s[%u]%s", stem, element->name, length,
                                         element->name + stem),
                    .depth = element->depth + 1,
                    .length = length,
                    .element = element};
    return array;
}

type *type_struct(arena *memory, const char *name, const token *definition) {
    type *empty = ARENA_NEW(memory, type);
    *empty = (type){
        .form = TYPE_STRUCT, .alignment = 1, .name = name, .depth = 1, .definition = definition};
    return empty;
}

static uint32_t round_up(uint32_t size, uint32_t alignment) {
    return (size + alignment - 1) / alignment * alignment;
}

void type_add_member(arena *memory, type *owner, const token *name, const type *member_type) {
    const type_member *last = owner->member_count ? &owner->members[owner->member_count - 1] : NULL;
    const uint32_t end = last ? last->offset + last->type->size : 0;
    const type_member member = {name, member_type, round_up(end, member_type->alignment),
                                owner->scalar_count, owner->slot_count};
    ARENA_PUSH(memory, owner->members, owner->member_count, member);
    if (member_type->alignment > owner->alignment)
        owner->alignment = member_type->alignment;
    if (member_type->depth >= owner->depth)
        owner->depth = member_type->depth + 1;
    owner->size = round_up(member.offset + member_type->size, owner->alignment);
    owner->scalar_count += member_type->scalar_count;
    owner->slot_count += member_type->slot_count;
}

const type_member *type_find_member(const type *owner, const symbol *name) {
    for (uint32_t i = 0; i < owner->member_count; i++)
        if (owner->members[i].name->symbol == name)
            return &owner->members[i];
    return NULL;
}

bool type_same(const type *a, const type *b) {
    if (a->form == TYPE_ARRAY && b->form == TYPE_ARRAY)
        return a->length == b->length && type_same(a->element, b->element);
    return a == b;
}

scalar_kind type_scalar_at(const type *t, uint32_t index) {
    if (t->form == TYPE_ARRAY)
        return type_scalar_at(t->element, index % t->element->scalar_count);
    if (t->form != TYPE_STRUCT)
        return t->scalar;
    uint32_t low = 0;
    for (uint32_t high = t->member_count; high - low > 1;) {
        const uint32_t middle = (low + high) / 2;
        *(t->members[middle].first_scalar <= index ? &low : &high) = middle;
    }
    return type_scalar_at(t->members[low].type, index - t->members[low].first_scalar);
}
