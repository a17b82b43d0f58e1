/* Prints pipelines. Each step is a call of the runtime, which may fail. */
#include "emit/pipeline.h"

#include "emit/descriptor.h"
#include "emit/header.h"
#include "emit/literal.h"
#include "passes/launch.h"

#include <streamrt/pipeline.h>

/* ---- Values ---- */

/* The scalars of a value: nodes for a printer, or else bits. */
typedef struct scalars {
    text *out;
    printer *p;
    ir_node *const *nodes;
    const uint64_t *bits;
} scalars;

static void put_scalar(scalars *s, const ir_field *field) {
    if (s->p)
        print_value(s->p, *s->nodes++);
    else
        literal_number(s->out, ir_value_kind(field->kind), *s->bits++);
}

static void put_initialiser(scalars *s, const ir_element *element);

static void put_member(scalars *s, const ir_member *member, uint32_t dimension) {
    if (dimension == member->rank && !member->element->member_count &&
        member->element->field_count == 1) {
        put_scalar(s, member->element->fields);
    } else if (dimension == member->rank) {
        put_initialiser(s, member->element);
    } else {
        for (uint32_t i = 0; i < member->lengths[dimension]; i++) {
            text_put(s->out, i ? ", " : "{");
            put_member(s, member, dimension + 1);
        }
        text_put(s->out, "}");
    }
}

static void put_initialiser(scalars *s, const ir_element *element) {
    const uint32_t count = element->member_count ? element->member_count : element->field_count;
    for (uint32_t i = 0; i < count; i++) {
        text_put(s->out, i ? ", " : "{");
        if (element->member_count)
            put_member(s, &element->members[i], 0);
        else
            put_scalar(s, &element->fields[i]);
    }
    text_put(s->out, "}");
}

static void put_address(scalars s, const ir_element *element) {
    text_format(s.out, "&(%s)", header_c_type(s.out->owner, element));
    put_initialiser(&s, element);
}

/* ---- Steps ---- */

static bool is_step(const ir_node *node) {
    return node->op == IR_STEP || node->op == IR_QUERY;
}

static void name_slots(const ir_node *node, void *state) {
    printer *p = state;
    for (uint32_t i = 0; is_step(node) && i < node->detail.step->given_count; i++) {
        const ir_given *given = &node->detail.step->given[i];
        if (given->kind > IR_GIVEN_SHAPE_OF || p->slot_names[given->slot])
            continue;
        p->slot_names[given->slot] =
            names_claim(&p->scope, p->kernel->pipeline->slots[given->slot].name);
        print_line(p, "sk_slot *const %s = sk_run_slot(run, %u);", p->slot_names[given->slot],
                   given->slot);
    }
}

void print_slots(printer *p, const ir_function *code) {
    names_reserve(&p->scope, "run");
    p->slot_names = ARENA_ARRAY(&p->memory, const char *, p->kernel->pipeline->slot_count);
    if (!ir_contains(code->body, is_step))
        print_line(p, "(void)run;");
    ir_walk(code->body, name_slots, p);
}

static void print_given(printer *p, const ir_node *node, const ir_given *given) {
    ir_node *const *operands = node->operands + given->first;
    if (given->kind == IR_GIVEN_VALUE) {
        put_address((scalars){p->out, p, operands, NULL}, given->element);
    } else if (given->kind == IR_GIVEN_SHAPE) {
        text_format(p->out, "sk_shape%u(", given->count);
        for (uint32_t i = 0; i < given->count; i++) {
            text_put(p->out, i ? ", (size_t)(" : "(size_t)(");
            print_value(p, operands[i]);
            text_put(p->out, ")");
        }
        text_put(p->out, ")");
    } else {
        text_format(p->out, given->kind == IR_GIVEN_STREAM ? "%s" : "sk_run_shape(%s)",
                    p->slot_names[given->slot]);
    }
}

uint32_t print_number_step(step_places *places, const ir_node *node) {
    places->count += node->place != places->last;
    places->last = node->place;
    return places->count - 1;
}

static void open_step(printer *p, const ir_node *node) {
    print_indent(p);
    text_format(p->out, "SK_STEP(sk_run_%s(run, %u", ir_action_name(node->detail.step->action),
                print_number_step(&p->places, node));
}

void print_step(printer *p, const ir_node *node) {
    const ir_step *step = node->detail.step;
    open_step(p, node);
    if (step->kernel)
        text_format(p->out, ", &%s, (void *[]){", print_global(p->unit, step->kernel));
    for (uint32_t i = 0; i < step->given_count; i++) {
        const bool is_domain = step->kernel && step->kernel->params[i].role == IR_ROLE_DOMAIN;
        text_format(p->out, "%s%s", i || !step->kernel ? ", " : "",
                    is_domain ? "(sk_shape[]){" : "");
        print_given(p, node, &step->given[i]);
        text_put(p->out, is_domain ? "}" : "");
    }
    text_put(p->out, step->kernel ? "}));\n" : "));\n");
}

void print_query(printer *p, const ir_node *node) {
    const ir_step *step = node->detail.step;
    const uint32_t slot = step->given[0].slot;
    const ir_field *field =
        step->action == IR_ASK_FIELD
            ? &p->kernel->pipeline->slots[slot].element->fields[node->detail.index]
            : NULL;
    const char *name = print_claim(p, node);
    print_line(p, "%s %s;", print_kind_name(field ? field->kind : IR_I64), name);
    open_step(p, node);
    if (field)
        text_format(p->out, ", %s, %u, sizeof %s, &%s));\n", p->slot_names[slot], field->offset,
                    name, name);
    else
        text_format(p->out, ", %s, %u, &%s));\n", p->slot_names[slot], node->detail.index, name);
}

void print_reach(printer *p, const ir_function *code) {
    static const char *const borders[] = {"CLAMP", "WRAP", "MIRROR"};
    for (uint32_t i = 0; i < code->body->yield_count; i += LAUNCH_SPAN_SIZE) {
        ir_node *const *span = code->body->yields + i;
        print_indent(p);
        text_put(p->out, "sk_reach_add(frame, reach, ");
        print_list(p, span, 2);
        text_format(p->out, ", SK_BORDER_%s, ", borders[span[2]->detail.bits]);
        print_list(p, span + 3, 2);
        text_put(p->out, ");\n");
    }
}

/* ---- Tables ---- */

typedef struct place_list {
    record_table table;
    step_places seen;
} place_list;

static void add_place(const ir_node *node, void *state) {
    place_list *list = state;
    if (!is_step(node) || print_number_step(&list->seen, node) < list->table.count)
        return;
    record row = RECORD(list->table.c, sk_place, RECORD_ROW);
    record_set(&row, FIELD(sk_place, file), datum_string(row.c, node->place->file));
    record_number(&row, FIELD(sk_place, line), node->place->line);
    record_add(&list->table, record_value(&row), NULL);
}

static void put_slots(const ir_kernel *pipeline, record *own) {
    record_table table = RECORD_TABLE(own->c, sk_slot_info);
    for (uint32_t i = 0; i < pipeline->pipeline->slot_count; i++) {
        const ir_slot *slot = &pipeline->pipeline->slots[i];
        record row = RECORD(own->c, sk_slot_info, RECORD_ROW);
        record_set(&row, FIELD(sk_slot_info, name), datum_string(own->c, slot->name));
        record_set(&row, FIELD(sk_slot_info, type),
                   descriptor_type(own->c->names.memory, slot->element));
        record_add(&table, record_value(&row), NULL);
    }
    descriptor_list(own, pipeline, &table, FIELD(sk_pipeline, slots),
                    FIELD(sk_pipeline, slot_count));
}

static datum constant_of(source_unit *c, const ir_element *element, const uint64_t *bits) {
    if (!bits)
        return DATUM_NULL;
    text spelling = {.owner = c->names.memory};
    put_address((scalars){.out = &spelling, .bits = bits}, element);
    char *bytes = record_start(c, element->name, element->size, RECORD_ROW).bytes;
    for (uint32_t i = 0; i < element->field_count; i++)
        datum_store(bytes + element->fields[i].offset, ir_kind_size(element->fields[i].kind),
                    bits[i]);
    return datum_address(text_string(&spelling), bytes);
}

static datum put_links(source_unit *c, const fusion *f) {
    record_table table = RECORD_TABLE(c, sk_link);
    for (uint32_t i = 0; i < f->link_count; i++) {
        const fusion_link *link = &f->links[i];
        const ir_param *param = fusion_param(f, i);
        record row = RECORD(c, sk_link, RECORD_ROW);
        record_number(&row, FIELD(sk_link, before), link->before);
        record_number(&row, FIELD(sk_link, after), link->after);
        record_number(&row, FIELD(sk_link, maker), link->maker);
        record_set(&row, FIELD(sk_link, constant), constant_of(c, param->element, link->constant));
        record_add(&table, record_value(&row),
                   arena_format(c->names.memory, "%s: %s", f->stages[link->stage].kernel->name,
                                param->name));
    }
    return record_define_table(&table, descriptor_name(c, &f->kernel, "links"));
}

static datum fusion_row(source_unit *c, const fusion *f) {
    record_table stages = RECORD_TABLE(c, const sk_kernel *);
    for (uint32_t i = 0; i < f->stage_count; i++)
        record_add(&stages, descriptor_of(c, f->stages[i].kernel), NULL);
    record row = RECORD(c, sk_fusion, RECORD_ROW);
    record_set(&row, FIELD(sk_fusion, kernel), descriptor_of(c, &f->kernel));
    descriptor_list(&row, &f->kernel, &stages, FIELD(sk_fusion, stages),
                    FIELD(sk_fusion, stage_count));
    record_set(&row, FIELD(sk_fusion, recomputes), datum_truth(f->recomputes));
    record_set(&row, FIELD(sk_fusion, links), put_links(c, f));
    return record_value(&row);
}

datum pipeline_print(source_unit *c, const ir_kernel *pipeline, const pipeline_plan *planned) {
    record own = RECORD(c, sk_pipeline, RECORD_BLOCK);
    record_set(&own, FIELD(sk_pipeline, run),
               descriptor_function(c, pipeline, planned->body, TARGET_SCALAR, FUNCTION_STEPS,
                                   arena_format(c->names.memory, "%s_steps", pipeline->name),
                                   NULL));
    put_slots(pipeline, &own);
    place_list places = {.table = RECORD_TABLE(c, sk_place)};
    ir_walk(planned->body->body, add_place, &places);
    if (places.table.count > 0)
        record_set(&own, FIELD(sk_pipeline, places),
                   record_define_table(&places.table, descriptor_name(c, pipeline, "places")));
    record_table fusions = RECORD_TABLE(c, sk_fusion);
    for (uint32_t i = 0; i < planned->fusions.count; i++)
        record_add(&fusions, fusion_row(c, &planned->fusions.items[i]), NULL);
    descriptor_list(&own, pipeline, &fusions, FIELD(sk_pipeline, fusions),
                    FIELD(sk_pipeline, fusion_count));
    return record_define(&own, descriptor_name(c, pipeline, "pipeline"));
}
