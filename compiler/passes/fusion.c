/* Builds a fused kernel. Where a stage reads what an earlier one makes, the earlier one's code is
 * copied in, for the position that is read, and the builder shares what is the same. */
#include "passes/fusion.h"

#include "base/text.h"
#include "ir/rewrite.h"

#include <string.h>

enum { MOST_NODES = 20000 };

/* One copy of a stage's code. */
typedef struct evaluation {
    struct fuser *fuser;
    uint32_t stage;
    ir_node *position[IR_AXES]; /* i32; all null at the instance's own */
    const ir_region *region;
    ir_node ***written; /* by parameter, its fields */
    ir_node **terms;    /* by fold */
} evaluation;

typedef struct fuser {
    fusion *f;
    arena *memory;
    arena scratch;
    ir_builder b;
    ir_param *params;
    uint32_t rank;                        /* of the gathers between stages */
    bool is_gathered[FUSION_MOST_STAGES]; /* it is evaluated at other positions too */
    uint32_t first_site[FUSION_MOST_STAGES];
    evaluation **done;
    uint32_t done_count;
} fuser;

static bool is_output(ir_role role) {
    return role == IR_ROLE_OUT || role == IR_ROLE_INOUT;
}

/* ---- The interface ---- */

bool fusion_takes(const ir_kernel *kernel) {
    return ir_argument_count(kernel) == kernel->param_count &&
           !ir_has(kernel->body->body, IR_PRINT);
}

bool fusion_goes_on_after(const ir_kernel *kernel) {
    for (uint32_t i = 0; i < kernel->param_count; i++)
        if (kernel->params[i].role == IR_ROLE_SCATTER)
            return false;
    return !ir_keeps_order(kernel);
}

static void find_gathered(fuser *u) {
    const fusion *f = u->f;
    for (uint32_t i = f->link_count; i-- > 0;) {
        const fusion_link *link = &f->links[i];
        const ir_param *param = fusion_param(f, i);
        if (link->maker == FUSION_NONE)
            continue;
        if (param->role == IR_ROLE_GATHER || u->is_gathered[link->stage])
            u->is_gathered[f->links[link->maker].stage] = true;
        u->rank = param->rank > u->rank ? param->rank : u->rank;
    }
}

static int32_t add_param(fuser *u, ir_param param) {
    ARENA_PUSH(u->memory, u->params, u->f->kernel.param_count, param);
    return (int32_t)u->f->kernel.param_count - 1;
}

/* A stream that is read at other positions becomes a gather array. */
static int32_t add_source(fuser *u, uint32_t index) {
    const fusion_link *links = u->f->links;
    ir_param param = *fusion_param(u->f, index);
    if (param.role != IR_ROLE_VALUE && param.role != IR_ROLE_GATHER) {
        const bool is_gathered = u->is_gathered[links[index].stage];
        param.role = is_gathered ? IR_ROLE_GATHER : IR_ROLE_IN;
        param.rank = is_gathered ? u->rank : 0;
    }
    for (uint32_t i = 0; i < index; i++) {
        const ir_param *other = links[i].before == FUSION_NONE ? NULL : &u->params[links[i].before];
        if (other && links[i].first == links[index].first && other->role == param.role &&
            other->rank == param.rank && other->element == param.element)
            return links[i].before;
    }
    return add_param(u, param);
}

/* Without an output, the domain might have come from a stream that is now gone. */
static void add_params(fuser *u) {
    fusion *f = u->f;
    bool has_output = false;
    for (uint32_t i = 0; i < f->link_count; i++)
        has_output |= f->links[i].is_kept && is_output(fusion_param(f, i)->role);
    if (!has_output)
        add_param(u, (ir_param){.name = "domain", .role = IR_ROLE_DOMAIN});
    for (uint32_t i = 0; i < f->link_count; i++) {
        fusion_link *link = &f->links[i];
        ir_param param = *fusion_param(f, i);
        if (param.role == IR_ROLE_SCATTER || param.role == IR_ROLE_VOUT) {
            link->before = link->after = add_param(u, param);
            continue;
        }
        const bool is_read = !ir_role_replaces(param.role) && param.role != IR_ROLE_DOMAIN;
        link->before = is_read && link->maker == FUSION_NONE && !link->constant ? add_source(u, i)
                                                                                : FUSION_NONE;
        param.role = is_output(param.role) ? IR_ROLE_OUT : param.role;
        link->after = link->is_kept ? add_param(u, param) : FUSION_NONE;
    }
    f->kernel.params = u->params;
}

static void join_tables(fuser *u) {
    ir_kernel *fused = &u->f->kernel;
    text name = {.owner = u->memory};
    ir_site *sites = NULL;
    ir_fold *folds = NULL;
    for (uint32_t i = 0; i < u->f->stage_count; i++) {
        const fusion_stage *stage = &u->f->stages[i];
        text_format(&name, "%s%s", i ? "_" : "", stage->kernel->name);
        u->first_site[i] = fused->site_count;
        for (uint32_t site = 0; site < stage->kernel->site_count; site++)
            ARENA_PUSH(u->memory, sites, fused->site_count, stage->kernel->sites[site]);
        for (uint32_t k = 0; k < stage->kernel->fold_count; k++) {
            ir_fold fold = stage->kernel->folds[k];
            fold.param = (uint32_t)u->f->links[stage->first_link + fold.param].after;
            ARENA_PUSH(u->memory, folds, fused->fold_count, fold);
        }
    }
    fused->name = text_string(&name);
    fused->place = u->f->stages[0].kernel->place;
    fused->sites = sites;
    fused->folds = folds;
}

/* ---- The code ---- */

static const evaluation *evaluate(fuser *u, uint32_t stage, ir_node *const *position);

static const fusion_link *link_of(const evaluation *e, const ir_node *node) {
    const fusion *f = e->fuser->f;
    return &f->links[f->stages[e->stage].first_link + node->detail.param];
}

static ir_role role_of(const evaluation *e, const ir_node *node) {
    return e->fuser->f->stages[e->stage].kernel->params[node->detail.param].role;
}

static ir_node *domain_extent(ir_builder *b, uint32_t axis) {
    return ir_convert(b, IR_I32, ir_launch_input(b, IR_INPUT_DOMAIN, 0, axis));
}

/* An index that is inside already needs no second look, which keeps the borders' code short. */
static ir_node *bounded(ir_builder *b, ir_boundary mode, ir_node *index, ir_node *extent) {
    if ((index->op == IR_BOUNDARY || index->op == IR_SUBSCRIPT) && index->operands[1] == extent)
        return index;
    return ir_make(b, IR_BOUNDARY, ir_scalar(IR_I32), (ir_detail){.kind = (uint16_t)mode},
                   IR_LIST(index, extent));
}

static ir_node *translate_input(ir_builder *b, const evaluation *e, const ir_node *node) {
    const int32_t param = link_of(e, node)->before;
    if (link_of(e, node)->constant)
        return ir_const(b, node->type, link_of(e, node)->constant[node->detail.index]);
    const bool fills_domain = param == FUSION_NONE || (role_of(e, node) != IR_ROLE_GATHER &&
                                                       e->fuser->is_gathered[e->stage]);
    if (node->detail.kind == IR_INPUT_EXTENT && fills_domain)
        return ir_launch_input(b, IR_INPUT_DOMAIN, 0, node->detail.index);
    return ir_input_of(b, node->type, node->detail.kind, (uint32_t)param, node->detail.index);
}

static ir_node *read_made(ir_rewriter *r, const evaluation *e, const ir_node *node) {
    const fusion_link *maker = &e->fuser->f->links[link_of(e, node)->maker];
    ir_node *position[IR_AXES];
    for (uint32_t axis = 0; axis < IR_AXES; axis++)
        position[axis] = node->operand_count == 0     ? e->position[axis]
                         : axis < node->operand_count ? ir_mapped(r, node->operands[axis])
                                                      : ir_int(r->b, IR_I32, 0);
    const evaluation *made = evaluate(e->fuser, maker->stage, position);
    if (!made)
        return ir_const(r->b, node->type, 0);
    const ir_kernel *kernel = e->fuser->f->stages[maker->stage].kernel;
    const ir_kind kind = kernel->params[maker->param].element->fields[node->detail.index].kind;
    ir_node *field = made->written[maker->param][node->detail.index];
    return kind == node->type.kind ? field : ir_cut_field(r->b, kind, field, 0);
}

static ir_node *read_source(ir_rewriter *r, const evaluation *e, const ir_node *node) {
    ir_detail detail = node->detail;
    detail.param = (uint16_t)link_of(e, node)->before;
    const uint32_t rank = e->fuser->params[detail.param].rank;
    ir_node *subscripts[IR_AXES];
    for (uint32_t axis = 0; axis < rank; axis++) {
        if (node->operand_count > 0)
            subscripts[axis] = ir_mapped(r, node->operands[axis]);
        else if (e->position[axis])
            subscripts[axis] = e->position[axis];
        else
            subscripts[axis] =
                bounded(r->b, IR_CLAMP, ir_convert(r->b, IR_I32, ir_position(r->b, axis)),
                        domain_extent(r->b, axis));
    }
    return ir_make(r->b, IR_READ, node->type, detail, subscripts, rank);
}

/* Each instance of each stage is checked once, at its own position. */
static bool translate_check(ir_rewriter *r, const evaluation *e, const ir_node *node) {
    ir_node model = *node;
    model.operands = ir_mapped_list(r, node->operands, node->operand_count);
    model.site = (node->site + e->fuser->first_site[e->stage]) & INT32_MAX;
    if (!e->position[0])
        return ir_map(r, node, ir_emit(r->b, &model));
    return node->op == IR_ASSERT ||
           ir_map(r, node, bounded(r->b, IR_CLAMP, model.operands[0], model.operands[1]));
}

static bool translate_effect(ir_rewriter *r, const evaluation *e, const ir_node *node) {
    ir_node model = *node;
    model.operands = ir_mapped_list(r, node->operands, node->operand_count);
    model.detail.param = (uint16_t)link_of(e, node)->after;
    return ir_map(r, node, ir_emit(r->b, &model));
}

static bool translate(ir_rewriter *r, const ir_node *node) {
    evaluation *e = r->state;
    switch (node->op) {
    case IR_POSITION:
        return e->position[0] &&
               ir_map(r, node, ir_convert(r->b, IR_I64, e->position[node->detail.index]));
    case IR_CONVERT:
        return e->position[0] && node->operands[0]->op == IR_POSITION &&
               ir_map(
                   r, node,
                   ir_convert(r->b, node->type.kind, e->position[node->operands[0]->detail.index]));
    case IR_INPUT:
        return node->detail.kind != IR_INPUT_DOMAIN &&
               ir_map(r, node, translate_input(r->b, e, node));
    case IR_READ:
        return ir_map(
            r, node,
            (link_of(e, node)->maker == FUSION_NONE ? read_source : read_made)(r, e, node));
    case IR_BOUNDARY:
        return ir_map(r, node,
                      bounded(r->b, node->detail.kind, ir_mapped(r, node->operands[0]),
                              ir_mapped(r, node->operands[1])));
    case IR_SUBSCRIPT:
    case IR_ASSERT:
        return translate_check(r, e, node);
    case IR_PUT:
    case IR_PUT_PART:
    case IR_PUSH:
        return translate_effect(r, e, node);
    case IR_WRITE:
        e->written[node->detail.param] =
            ir_join(r->b, ir_mapped_list(r, node->operands, node->operand_count),
                    node->operand_count, NULL, 0);
        return true;
    case IR_FOLD:
        e->terms[node->detail.index] = ir_mapped(r, node->operands[0]);
        return true;
    default:
        return false;
    }
}

/* Gives null once the kernel is too large. */
static const evaluation *evaluate(fuser *u, uint32_t stage, ir_node *const *position) {
    for (uint32_t i = u->done_count; i-- > 0;) {
        const evaluation *known = u->done[i];
        if (known->stage == stage && known->region->open &&
            memcmp(known->position, position, sizeof known->position) == 0)
            return known;
    }
    if (u->b.function->node_count + u->done_count * FUSION_MOST_STAGES > MOST_NODES)
        return NULL;
    const fusion_stage *source = &u->f->stages[stage];
    evaluation *e = ARENA_NEW(&u->scratch, evaluation);
    *e = (evaluation){.fuser = u,
                      .stage = stage,
                      .region = u->b.region,
                      .written = ARENA_ARRAY(&u->scratch, ir_node **, source->kernel->param_count),
                      .terms = ARENA_ARRAY(&u->scratch, ir_node *, source->kernel->fold_count)};
    memcpy(e->position, position, sizeof e->position);
    const ir_place *place = u->b.place;
    ir_inline(&u->b, source->code, NULL, translate, e);
    u->b.place = place;
    ARENA_PUSH(&u->scratch, u->done, u->done_count, e);
    return e;
}

static void write_results(fuser *u, const evaluation *const *own) {
    const fusion *f = u->f;
    uint32_t fold = 0;
    for (uint32_t i = 0; i < f->link_count; i++) {
        const fusion_link *link = &f->links[i];
        u->b.place = f->stages[link->stage].kernel->place;
        if (link->is_kept && own[link->stage]->written[link->param])
            ir_make(
                &u->b, IR_WRITE, ir_scalar(IR_VOID), (ir_detail){.param = (uint16_t)link->after},
                own[link->stage]->written[link->param], fusion_param(f, i)->element->field_count);
    }
    for (uint32_t stage = 0; stage < f->stage_count; stage++)
        for (uint32_t i = 0; own[stage] && i < f->stages[stage].kernel->fold_count; i++)
            ir_make(&u->b, IR_FOLD, ir_scalar(IR_VOID), (ir_detail){.index = fold++},
                    &own[stage]->terms[i], 1);
}

bool fusion_build(fusion *f, arena *memory) {
    fuser u = {.f = f, .memory = memory};
    f->kernel = (ir_kernel){0};
    find_gathered(&u);
    add_params(&u);
    join_tables(&u);
    u.b = ir_builder_start(f->kernel.name, true);

    const evaluation *own[FUSION_MOST_STAGES] = {0};
    ir_node *const here[IR_AXES] = {0};
    for (uint32_t stage = 0; stage < f->stage_count; stage++)
        own[stage] = evaluate(&u, stage, here);
    const bool fits = u.b.function->node_count + u.done_count * FUSION_MOST_STAGES <= MOST_NODES;
    if (fits) {
        write_results(&u, own);
        f->kernel.body = ir_builder_finish(&u.b, NULL, 0);
        const ir_kernel *last = f->stages[f->stage_count - 1].kernel;
        f->kernel.scans = last->scans;
        if (last->combine)
            f->kernel.combine = ir_rewrite(last->combine, translate,
                                           &(evaluation){.fuser = &u, .stage = f->stage_count - 1});
    } else {
        ir_function_free(u.b.function);
    }
    arena_release(&u.scratch);
    return fits;
}

void fusion_release(const fusion *f) {
    ir_function_free(f->kernel.body);
    ir_function_free(f->kernel.combine);
}
