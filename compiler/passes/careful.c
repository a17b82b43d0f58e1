/* Cuts a kernel by its effects. Each part keeps the kernel's parameters, and gains one array of
 * claims for each scatter array whose stores are claimed. */
#include "passes/careful.h"

#include "ir/rewrite.h"

#include <stddef.h>

static const ir_field claim_field = {IR_U32, 0, "", false};
static const ir_element claim_element = {"uint", 4, 4, &claim_field, 1, 0, NULL};

typedef struct cutter {
    arena *memory;
    const ir_kernel *whole;
    const scatter_array *arrays; /* by parameter, like `claims` */
    careful_step step;
    uint16_t *claims;
    ir_param *params;
    uint32_t param_count;
    ir_site *sites;
    uint32_t site_count;
    bool *used;
} cutter;

/* ---- Claims ---- */

/* The instance's number in row-major order, from 1. */
static ir_node *own_claim(ir_builder *b) {
    ir_node *number = ir_int(b, IR_U32, 0);
    for (uint32_t axis = IR_AXES; axis-- > 0;) {
        ir_node *extent = ir_convert(b, IR_U32, ir_launch_input(b, IR_INPUT_DOMAIN, 0, axis));
        number = ir_binary(b, IR_ADD, ir_binary(b, IR_MUL, number, extent),
                           ir_convert(b, IR_U32, ir_position(b, axis)));
    }
    number = ir_with_int(b, IR_ADD, number, 1);
    ir_suggest_name(number, "claim");
    return number;
}

static ir_node *extent_of_claims(ir_builder *b, const cutter *c, uint32_t param, uint32_t axis) {
    return ir_launch_input(b, IR_INPUT_EXTENT, c->claims[param], axis);
}

/* The read is clamped, since it could be lifted out of the test that a store is inside. */
static ir_node *read_claim(ir_builder *b, const cutter *c, uint32_t param, ir_node **at) {
    const uint32_t rank = c->whole->params[param].rank;
    for (uint32_t axis = 0; axis < rank; axis++)
        at[axis] =
            ir_make(b, IR_BOUNDARY, ir_scalar(IR_I32), (ir_detail){.kind = IR_CLAMP},
                    IR_LIST(at[axis], ir_convert(b, IR_I32, extent_of_claims(b, c, param, axis))));
    return ir_make(b, IR_READ, ir_scalar(IR_U32), (ir_detail){.param = c->claims[param]}, at, rank);
}

/* A subscript of an array of one element fails with the winner's claim as its index. */
static void report_collision(ir_builder *b, cutter *c, const ir_node *store, ir_node *winner) {
    const ir_site site = {.kind = IR_SITE_COLLISION,
                          .place = store->place,
                          .text = c->whole->params[store->detail.param].name};
    ir_node *index =
        ir_select(b, ir_binary(b, IR_EQ, winner, own_claim(b)), ir_int(b, IR_U32, 0), winner);
    ir_emit(b, &(ir_node){.op = IR_SUBSCRIPT,
                          .type = ir_scalar(IR_I32),
                          .operands = (ir_node *[]){index, ir_int(b, IR_I32, 1)},
                          .operand_count = 2,
                          .site = c->site_count & INT32_MAX});
    ARENA_PUSH(c->memory, c->sites, c->site_count, site);
}

/* Claims what lies so many bytes into the element, or makes a store there if its claim stands. */
static void settle(ir_builder *b, cutter *c, const ir_node *store, ir_node *bytes) {
    const uint32_t param = store->detail.param;
    const uint32_t count = c->arrays[param].claims;
    ir_node **at =
        ir_join(b, store->operands, IR_AXES, IR_LIST(ir_int(b, IR_I32, 0), own_claim(b)));
    at[0] = ir_binary(b, IR_ADD, ir_with_int(b, IR_MUL, at[0], count),
                      ir_with_int(b, IR_DIV, bytes, c->whole->params[param].element->size / count));
    if (c->step == CAREFUL_CLAIMS) {
        ir_make(b, IR_PUT_PART, store->type, (ir_detail){.kind = IR_MAX, .param = c->claims[param]},
                at, IR_AXES + 2);
    } else if (c->whole->params[param].collisions == IR_COLLISIONS_FAIL) {
        report_collision(b, c, store, read_claim(b, c, param, at));
        ir_emit(b, store);
    } else {
        ir_open_if(b, ir_binary(b, IR_EQ, read_claim(b, c, param, at), own_claim(b)));
        ir_emit(b, store);
        ir_close(b, NULL, 0);
    }
}

/* Where parts of an element are stored too, a whole one is claimed scalar by scalar. */
static void settle_all(ir_rewriter *r, cutter *c, const ir_node *node) {
    ir_builder *b = r->b;
    const ir_element *element = c->whole->params[node->detail.param].element;
    ir_node *const *given = ir_mapped_list(r, node->operands, node->operand_count);
    ir_node *zero = ir_int(b, IR_I32, 0);
    ir_node store = *node;
    store.operands = (ir_node **)given;
    if (node->op == IR_PUT_PART) {
        settle(b, c, &store,
               ir_with_int(b, IR_ADD, given[IR_AXES], element->fields[node->detail.index].offset));
        return;
    }
    if (c->arrays[node->detail.param].claims == 1) {
        settle(b, c, &store, zero);
        return;
    }
    store.op = IR_PUT_PART;
    store.operand_count = IR_AXES + 2;
    for (uint32_t i = 0; i < element->field_count; i++) {
        store.detail = (ir_detail){.kind = IR_PUT, .param = node->detail.param, .index = i};
        store.operands = ir_join(b, given, IR_AXES, IR_LIST(zero, given[IR_AXES + i]));
        settle(b, c, &store, ir_int(b, IR_I32, element->fields[i].offset));
    }
}

/* ---- Bodies ---- */

static bool visit_write(ir_rewriter *r, cutter *c, const ir_node *node) {
    const scatter_array *array = &c->arrays[node->detail.param];
    if (array->claims == 0)
        return c->step != (array->in_order ? CAREFUL_IN_ORDER : CAREFUL_REST);
    if (c->step != CAREFUL_IN_ORDER)
        settle_all(r, c, node);
    return true;
}

static bool visit(ir_rewriter *r, const ir_node *node) {
    cutter *c = r->state;
    const uint32_t param = node->detail.param;
    if (ir_is_put(node))
        return visit_write(r, c, node);
    /* Claiming has no other use for the array, which a device would have to be sent. */
    if (c->step == CAREFUL_CLAIMS && node->op == IR_INPUT && node->detail.kind == IR_INPUT_EXTENT &&
        c->arrays[param].claims > 0)
        return ir_map(r, node,
                      ir_with_int(r->b, IR_DIV,
                                  extent_of_claims(r->b, c, param, node->detail.index),
                                  node->detail.index == 0 ? c->arrays[param].claims : 1));
    return c->step != CAREFUL_REST && (node->op == IR_WRITE || node->op == IR_FOLD ||
                                       node->op == IR_PUSH || node->op == IR_PRINT);
}

/* ---- Parameters ---- */

static void add_params(cutter *c) {
    for (uint32_t i = 0; i < c->whole->param_count; i++) {
        ir_param param = c->whole->params[i];
        param.hidden = false;
        param.collisions =
            c->arrays[i].claims || c->arrays[i].in_order ? IR_COLLISIONS_SETTLED : param.collisions;
        ARENA_PUSH(c->memory, c->params, c->param_count, param);
    }
    for (uint32_t i = 0; i < c->whole->param_count; i++) {
        if (c->arrays[i].claims == 0)
            continue;
        const ir_param claims = {.name = arena_format(c->memory, "%s_claims", c->params[i].name),
                                 .role =
                                     c->step == CAREFUL_CLAIMS ? IR_ROLE_SCATTER : IR_ROLE_GATHER,
                                 .element = &claim_element,
                                 .rank = c->params[i].rank,
                                 .update = IR_MAX};
        c->claims[i] = (uint16_t)c->param_count;
        ARENA_PUSH(c->memory, c->params, c->param_count, claims);
    }
    if (c->step != CAREFUL_REST)
        ARENA_PUSH(c->memory, c->params, c->param_count,
                   ((ir_param){.name = "domain", .role = IR_ROLE_DOMAIN}));
}

static void note_use(const ir_node *node, void *state) {
    cutter *c = state;
    if (node->op == IR_READ || ir_is_put(node) ||
        (node->op == IR_INPUT && node->detail.kind == IR_INPUT_EXTENT))
        c->used[node->detail.param] = true;
}

static bool is_written(const cutter *c, uint32_t param) {
    if (param >= c->whole->param_count)
        return c->step == CAREFUL_CLAIMS;
    return c->step == (c->arrays[param].in_order ? CAREFUL_IN_ORDER : CAREFUL_REST);
}

/* What the part does not write becomes a source, or if it is not used at all, a value. */
static void demote(const cutter *c, uint32_t index, ir_param *param) {
    if (is_written(c, index) || param->role == IR_ROLE_DOMAIN)
        return;
    const bool is_stream =
        param->role == IR_ROLE_IN || param->role == IR_ROLE_OUT || param->role == IR_ROLE_INOUT;
    param->role = !c->used[index] ? IR_ROLE_VALUE : is_stream ? IR_ROLE_IN : IR_ROLE_GATHER;
    if (param->role == IR_ROLE_GATHER && param->rank == 0)
        param->rank = IR_AXES;
}

static bool has_use_for(const plan *shared, careful_step step) {
    bool any = false;
    for (uint32_t i = 0; shared->scatters.needs_care && i < shared->kernel->param_count; i++) {
        const scatter_array *array = &shared->scatters.arrays[i];
        any |=
            step == CAREFUL_REST || (step == CAREFUL_CLAIMS ? array->claims > 0 : array->in_order);
    }
    return any;
}

ir_kernel *careful_kernel(planner *p, const plan *shared, careful_step step) {
    const ir_kernel *whole = shared->kernel;
    if (!has_use_for(shared, step))
        return NULL;
    cutter c = {.memory = p->memory,
                .whole = whole,
                .arrays = shared->scatters.arrays,
                .step = step,
                .claims = ARENA_ARRAY(p->memory, uint16_t, whole->param_count)};
    for (uint32_t i = 0; i < whole->site_count; i++)
        ARENA_PUSH(c.memory, c.sites, c.site_count, whole->sites[i]);
    add_params(&c);
    ir_kernel *part = ARENA_NEW(p->memory, ir_kernel);
    *part = step == CAREFUL_REST ? *whole : (ir_kernel){.place = whole->place};
    part->name = whole->name;
    part->params = c.params;
    part->param_count = c.param_count;
    part->body = ir_rewrite(whole->body, visit, &c);
    part->sites = c.sites;
    part->site_count = c.site_count;
    plan_replace(p, &part->body, plan_optimise(p, part, part->body), "careful_kernel");
    c.used = ARENA_ARRAY(p->memory, bool, c.param_count);
    ir_walk(part->body->body, note_use, &c);
    for (uint32_t i = 0; i < c.param_count; i++)
        demote(&c, i, &c.params[i]);
    return part;
}
