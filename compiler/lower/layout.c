/* Takes types apart: into the slots of a variable, and the fields of a stream's element. */
#include "lower/lowering.h"

static const char *component_name(arena *memory, const char *stem, const type *t, uint32_t lane) {
    return t->lanes == 1 || !stem ? stem : arena_format(memory, "%s_%c", stem, "xyzw"[lane]);
}

static const char *member_name(arena *memory, const char *stem, const type_member *member) {
    return stem ? arena_format(memory, "%s_%s", stem, token_text(member->name)) : NULL;
}

static void fill_slots(arena *memory, slot *slots, const type *t, const char *name,
                       uint32_t length) {
    if (t->form == TYPE_ARRAY)
        fill_slots(memory, slots, t->element, name, length * t->length);
    for (uint32_t i = 0; i < t->member_count; i++)
        fill_slots(memory, slots + t->members[i].first_slot, t->members[i].type,
                   member_name(memory, name, &t->members[i]), length);
    for (uint32_t i = 0; i < t->lanes; i++)
        slots[i] = (slot){component_name(memory, name, t, i), t->scalar, length};
}

const slot *layout_slots(lower_unit *unit, const type *t, const char *name) {
    slot *slots = ARENA_ARRAY(&unit->scratch, slot, t->slot_count);
    fill_slots(&unit->module->memory, slots, t, name, 1);
    return slots;
}

static void fill_positions(position *out, const type *t, position at) {
    for (uint32_t i = 0; i < t->length; i++)
        fill_positions(out + i * t->element->scalar_count, t->element,
                       (position){at.slot, at.stride * t->length, at.offset * t->length + i});
    for (uint32_t i = 0; i < t->member_count; i++)
        fill_positions(out + t->members[i].first_scalar, t->members[i].type,
                       (position){at.slot + t->members[i].first_slot, at.stride, at.offset});
    for (uint32_t i = 0; i < t->lanes; i++)
        out[i] = (position){at.slot + i, at.stride, at.offset};
}

const position *layout_positions(lower_unit *unit, const type *t) {
    position *positions = ARENA_ARRAY(&unit->scratch, position, t->scalar_count);
    fill_positions(positions, t, (position){.stride = 1});
    return positions;
}

/* ---- Elements ---- */

static void fill_fields(arena *memory, ir_field *fields, const type *t, const char *suffix,
                        uint32_t offset) {
    for (uint32_t i = 0; i < t->length; i++)
        fill_fields(memory, fields + i * t->element->scalar_count, t->element,
                    arena_format(memory, "%s_%u", suffix, i), offset + i * t->element->size);
    for (uint32_t i = 0; i < t->member_count; i++)
        fill_fields(memory, fields + t->members[i].first_scalar, t->members[i].type,
                    member_name(memory, suffix, &t->members[i]), offset + t->members[i].offset);
    for (uint32_t i = 0; i < t->lanes; i++)
        fields[i] = (ir_field){scalar_memory_kind(t->scalar), offset + i * t->alignment,
                               component_name(memory, suffix, t, i), t->scalar == SCALAR_BOOL};
}

static ir_member describe_member(lower_unit *unit, const type_member *member) {
    uint32_t *lengths = NULL;
    uint32_t rank = 0;
    const type *t = member->type;
    for (; t->form == TYPE_ARRAY; t = t->element)
        ARENA_PUSH(&unit->module->memory, lengths, rank, t->length);
    return (ir_member){token_text(member->name), layout_element(unit, t), lengths, rank,
                       member->offset};
}

static bool is_taken(const lower_unit *unit, const char *name) {
    for (uint32_t i = 0; i < unit->module->struct_count; i++)
        if (strcmp(unit->module->structs[i]->name, name) == 0)
            return true;
    return check_find_function(unit->source, name) != NULL;
}

/* The header makes a typedef of each struct, and a tag may equal another type's or kernel's name.
 */
static const char *element_name(const lower_unit *unit, const type *t) {
    const char *name = t->name;
    while (t->form == TYPE_STRUCT && is_taken(unit, name))
        name = arena_format(&unit->module->memory, "%s_", name);
    return name;
}

const ir_element *layout_element(lower_unit *unit, const type *t) {
    for (uint32_t i = unit->element_count; i-- > 0;)
        if (unit->elements[i].type == t)
            return unit->elements[i].element;
    ir_module *module = unit->module;
    ir_field *fields = ARENA_ARRAY(&module->memory, ir_field, t->scalar_count);
    ir_member *members =
        t->member_count ? ARENA_ARRAY(&module->memory, ir_member, t->member_count) : NULL;
    fill_fields(&module->memory, fields, t, "", 0);
    for (uint32_t i = 0; i < t->member_count; i++)
        members[i] = describe_member(unit, &t->members[i]);
    ir_element *element = ARENA_NEW(&module->memory, ir_element);
    *element = (ir_element){element_name(unit, t), t->size,         t->alignment, fields,
                            t->scalar_count,       t->member_count, members};
    ARENA_PUSH(&unit->scratch, unit->elements, unit->element_count, ((known_element){t, element}));
    if (t->form == TYPE_STRUCT)
        ARENA_PUSH(&module->memory, module->structs, module->struct_count, element);
    return element;
}
