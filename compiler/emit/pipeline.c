/* Prints pipelines. Each step is a call of the runtime, which may fail. */
#include "emit/pipeline.h"

#include "emit/descriptor.h"
#include "emit/header.h"
#include "emit/literal.h"
#include "passes/launch.h"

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

/* Steps are numbered by their places, with a new number wherever the line changes. */
static void open_step(printer *p, const ir_node *node) {
    p->step_place_count += node->place != p->step_place;
    p->step_place = node->place;
    print_indent(p);
    text_format(p->out, "SK_STEP(sk_run_%s(run, %u", ir_action_name(node->detail.step->action),
                p->step_place_count - 1);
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
    text *out;
    const ir_place *last;
} place_list;

static void put_place(const ir_node *node, void *state) {
    place_list *list = state;
    if (!is_step(node) || node->place == list->last)
        return;
    list->last = node->place;
    text_put(list->out, "    {");
    literal_string(list->out, node->place->file);
    text_format(list->out, ", %u},\n", node->place->line);
}

/* Opens an array of the runtime's `type`, and makes it the member `what`. */
static void open_table(source_unit *c, const ir_kernel *pipeline, const char *type,
                       const char *what, text *members) {
    const char *name = descriptor_name(c, pipeline, what);
    text_format(c->out, "\nstatic const %s %s[] = {\n", type, name);
    text_format(members, "    .%s = %s,\n", what, name);
}

static void put_slots(source_unit *c, const ir_kernel *pipeline, text *members) {
    const ir_pipeline *p = pipeline->pipeline;
    open_table(c, pipeline, "sk_slot_info", "slots", members);
    for (uint32_t i = 0; i < p->slot_count; i++)
        text_format(c->out, "    {\"%s\", %s},\n", p->slots[i].name,
                    header_type_constant(c->names.memory, p->slots[i].element));
    text_put(c->out, "};\n");
    text_format(members, "    .slot_count = %u,\n", p->slot_count);
}

static void put_fusion(source_unit *c, const fusion *f) {
    text_format(c->out, "    {&%s,\n     (const sk_kernel *const[]){", print_global(c, &f->kernel));
    for (uint32_t i = 0; i < f->stage_count; i++)
        text_format(c->out, "%s&%s", i ? ", " : "", print_global(c, f->stages[i].kernel));
    text_format(c->out, "},\n     %u,\n     %s,\n     (const sk_link[]){\n", f->stage_count,
                f->recomputes ? "true" : "false");
    for (uint32_t i = 0; i < f->link_count; i++) {
        const fusion_link *link = &f->links[i];
        text_format(c->out, "         {%d, %d, %d, ", link->before, link->after, link->maker);
        if (link->constant)
            put_address((scalars){.out = c->out, .bits = link->constant},
                        fusion_param(f, i)->element);
        text_format(c->out, "%s}, /* %s: %s */\n", link->constant ? "" : "NULL",
                    f->stages[link->stage].kernel->name, fusion_param(f, i)->name);
    }
    text_put(c->out, "     }},\n");
}

const char *pipeline_print(source_unit *c, const ir_kernel *pipeline,
                           const pipeline_plan *planned) {
    text members = {.owner = c->names.memory};
    text_format(&members, "    .run = %s,\n",
                print_function(c, pipeline, planned->body, TARGET_SCALAR, FUNCTION_STEPS,
                               arena_format(c->names.memory, "%s_steps", pipeline->name), NULL));
    if (pipeline->pipeline->slot_count > 0)
        put_slots(c, pipeline, &members);
    if (ir_contains(planned->body->body, is_step)) {
        open_table(c, pipeline, "sk_place", "places", &members);
        ir_walk(planned->body->body, put_place, &(place_list){.out = c->out});
        text_put(c->out, "};\n");
    }
    if (planned->fusions.count > 0) {
        open_table(c, pipeline, "sk_fusion", "fusions", &members);
        for (uint32_t i = 0; i < planned->fusions.count; i++)
            put_fusion(c, &planned->fusions.items[i]);
        text_put(c->out, "};\n");
        text_format(&members, "    .fusion_count = %u,\n", planned->fusions.count);
    }
    const char *name = descriptor_name(c, pipeline, "pipeline");
    text_format(c->out, "\nstatic const sk_pipeline %s = {\n%s};\n", name, text_string(&members));
    return name;
}
