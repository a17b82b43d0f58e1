/* The vectorized loop itself: its tail, its sums, and which node goes where. See wide.h. */
#include "passes/vectorize.h"

#include "passes/accumulate.h"
#include "passes/ahead.h"
#include "passes/explain.h"
#include "passes/tile.h"
#include "passes/wide.h"

#include <stddef.h>

/* A run has at most 2^4 iterations of 2^7 lanes and 2^4 rows. */
enum { SMALL_TERM = UINT16_MAX };

/* ---- Sums: each lane has its own, until the loop ends ---- */

/* A run of a fold is so short that 32 bits hold each lane's sum of small terms. */
static bool adds_small_terms(const vectorizer *v, const ir_node *update) {
    const ir_node *term = update->operands[1];
    const ir_tail tail = update->region->owner->detail.param;
    return update->detail.kind == IR_ADD && (tail == IR_TAIL_NONE || tail == IR_TAIL_MASKED) &&
           term->op == IR_CONVERT && ir_is_integer(term->type.kind) &&
           term->operands[0]->type.kind == IR_I32 &&
           bounds_within(bounds_of(v->bounds, term->operands[0]), -SMALL_TERM, SMALL_TERM);
}

static ir_kind sum_kind(const vectorizer *v, const ir_node *first) {
    for (const ir_node *node = first; node; node = node->next)
        if (node->op == IR_UPDATE && node->operands[0] == first->operands[0] &&
            !adds_small_terms(v, node))
            return first->operands[0]->type.kind;
    return IR_I32;
}

static void start_sums(vectorizer *v, const ir_node *loop) {
    IR_EACH (node, ir_body(loop)) {
        const ir_node *local = node->op == IR_UPDATE ? node->operands[0] : NULL;
        if (!local || v->variables[local->id].count)
            continue;
        const ir_kind kind = sum_kind(v, node);
        v->variables[local->id] = wide_declare(v, kind, true, local->name);
        wide_set(
            v, v->variables[local->id],
            wide_uniform(ir_const(v->b, ir_scalar(kind), ir_fold_start(node->detail.kind, kind))));
    }
}

static void update(vectorizer *v, const ir_node *node) {
    wide_variable sum = v->variables[node->operands[0]->id];
    const ir_type type = sum.locals[0]->type;
    const ir_node *term = node->operands[1];
    sum.count = wide_count(v, type.lanes);
    ir_node **terms = wide_parts(
        v, wide_of(v, term->type.kind == type.kind ? term : term->operands[0]), type.lanes);
    const wide next = wide_get(v, sum);
    for (uint32_t i = 0; i < sum.count; i++)
        next.parts[i] = accumulate(v->b, node->detail.kind, next.parts[i], terms[i]);
    wide_set_active(v, sum, next);
}

static ir_node *total_of(vectorizer *v, ir_op op, wide_variable sum) {
    ir_builder *b = v->b;
    ir_node **parts = wide_get(v, sum).parts;
    for (uint32_t step = 1; step < sum.count; step *= 2)
        for (uint32_t i = 0; i + step < sum.count; i += 2 * step)
            parts[i] = ir_binary(b, op, parts[i], parts[i + step]);
    ir_node *total = parts[0];
    for (uint32_t half = total->type.lanes / 2U; half > 0; half /= 2)
        total = ir_binary(b, op, total, wide_swap(b, total, half));
    return ir_make(b, IR_EXTRACT, ir_scalar(total->type.kind), IR_NO_DETAIL,
                   IR_LIST(total, ir_int(b, IR_I32, 0)));
}

static void end_sums(vectorizer *v, const ir_node *loop) {
    IR_EACH (node, ir_body(loop)) {
        wide_variable *sum = node->op == IR_UPDATE ? &v->variables[node->operands[0]->id] : NULL;
        if (!sum || !sum->count)
            continue;
        ir_node *local = ir_mapped(v->r, node->operands[0]);
        ir_node *total = ir_convert(v->b, local->type.kind, total_of(v, node->detail.kind, *sum));
        ir_set(v->b, local, ir_binary(v->b, node->detail.kind, ir_get(v->b, local), total));
        sum->count = 0;
    }
}

/* ---- The loop ---- */

static void count_comparison(const ir_node *node, void *state) {
    vectorizer *v = state;
    if (node->op >= IR_EQ && node->op <= IR_LE && wide_varies(v, node))
        v->mask_lanes += ir_kind_size(node->operands[0]->type.kind) == 8 ? 1U : -1U;
}

/* Masks are kept as wide as most comparisons make them. */
static void choose_mask_lanes(vectorizer *v, const ir_node *loop) {
    v->mask_lanes = 0;
    ir_walk(ir_body(loop), count_comparison, v);
    v->mask_lanes = (int32_t)v->mask_lanes > 0 ? v->lanes / 2 : v->lanes;
}

/* The counter is an i64, which cannot wrap by stepping past an i32's stop. */
static void run(vectorizer *v, const ir_node *loop, ir_node *start, ir_node *stop, bool masked) {
    ir_builder *b = v->b;
    const ir_node *old = ir_body(loop)->arguments[0];
    ir_node *counter = tile_open_loop(b, start, stop, v->width, old->name);
    v->iteration = b->region;
    ir_node *base = ir_convert(b, old->type.kind, counter);
    base->no_wrap = base != counter;
    wide_map(v, old, (wide){.base = base, .stride = 1});
    v->mask = wide_uniform(ir_bool(b, true));
    if (masked) {
        ir_node *left = ir_with_int(b, IR_MIN, ir_exact(b, IR_SUB, stop, counter), v->width);
        v->mask = wide_binary(v, IR_LT, wide_numbers(v), wide_uniform(ir_convert(b, IR_I32, left)));
        for (uint32_t i = 0; i < wide_count(v, v->lanes); i++)
            ir_suggest_name(v->mask.parts[i], "active");
    }
    ir_rewrite_region(v->r, ir_body(loop));
    ir_close(b, NULL, 0);
}

static void run_singly(vectorizer *v, const ir_node *loop, ir_node *start, ir_node *stop) {
    const ir_node *old = ir_body(loop)->arguments[0];
    ahead_along_loop(v->b, v->known, loop, start, v->width);
    v->width = 0;
    ir_node *counter = tile_open_loop(v->b, start, stop, 1, old->name);
    ir_node *narrow = ir_convert(v->b, old->type.kind, counter);
    narrow->no_wrap = narrow != counter;
    ir_map(v->r, old, narrow);
    ir_rewrite_region(v->r, ir_body(loop));
    ir_close(v->b, NULL, 0);
}

/* Where the whole iterations end, of a count that is not negative. */
static ir_node *split_of(const vectorizer *v, ir_node *count, ir_node *stop) {
    return ir_exact(v->b, IR_SUB, stop, ir_with_int(v->b, IR_AND, count, v->width - 1));
}

/* A loop too short for a vector pays one test. */
static void run_with_scalar_tail(vectorizer *v, const ir_node *loop, ir_node *start,
                                 ir_node *stop) {
    ir_builder *b = v->b;
    ir_node *count = ir_exact(b, IR_SUB, stop, start);
    ir_open_if(b, ir_binary(b, IR_LE, ir_int(b, IR_I64, v->width), count))->detail.kind = IR_FENCE;
    ir_node *split = split_of(v, count, stop);
    start_sums(v, loop);
    run(v, loop, start, split, false);
    end_sums(v, loop);
    ir_else(b, IR_LIST(split));
    run_singly(v, loop, ir_close_if(b, IR_LIST(start))[0], stop);
}

static void vectorize_loop(vectorizer *v, const ir_node *loop) {
    ir_builder *b = v->b;
    const ir_tail tail = loop->detail.param;
    ir_node *start = ir_convert(b, IR_I64, ir_mapped(v->r, loop->operands[0]));
    ir_node *stop = ir_convert(b, IR_I64, ir_mapped(v->r, loop->operands[1]));
    v->width = loop->detail.kind;
    choose_mask_lanes(v, loop);
    if (tail == IR_TAIL_SCALAR) {
        run_with_scalar_tail(v, loop, start, stop);
        return;
    }
    ir_node *split = stop;
    if (tail == IR_TAIL_SPLIT)
        split = split_of(v, ir_with_int(b, IR_MAX, ir_exact(b, IR_SUB, stop, start), 0), stop);
    start_sums(v, loop);
    run(v, loop, start, split, tail == IR_TAIL_MASKED);
    if (tail == IR_TAIL_SPLIT) {
        v->width = v->lanes;
        run(v, loop, split, stop, true);
    }
    end_sums(v, loop);
    v->width = 0;
}

static void update_singly(ir_rewriter *r, const ir_node *node) {
    ir_node *sum = ir_mapped(r, node->operands[0]);
    ir_set(r->b, sum,
           accumulate(r->b, node->detail.kind, ir_get(r->b, sum), ir_mapped(r, node->operands[1])));
}

/* ---- The nodes in it ---- */

static wide arithmetic(vectorizer *v, const ir_node *node) {
    wide operands[3] = {{0}};
    for (uint32_t i = 0; i < node->operand_count; i++)
        operands[i] = wide_of(v, node->operands[i]);
    if (wide_divides_by_one(node, operands))
        return wide_divide(v, node->op, operands[0], operands[1].base);
    return wide_with_shorts(v, node, operands, wide_apply(v, node, operands, node->operand_count));
}

static void vectorize_varying(vectorizer *v, const ir_node *node) {
    wide_explain_node(v, node);
    switch (node->op) {
    case IR_PROVEN:
        wide_map(v, node, wide_of(v, node->operands[0]));
        break;
    case IR_READ:
    case IR_LOOKUP:
        wide_map(v, node, wide_read(v, node));
        break;
    case IR_WRITE_AT:
        wide_write(v, node);
        break;
    case IR_PUT:
    case IR_PUT_PART:
        (v->known->remote ? wide_each_lane : wide_put)(v, node);
        break;
    case IR_ENQUEUE:
        (v->known->remote ? wide_each_lane : wide_enqueue)(v, node);
        break;
    case IR_LOCAL:
    case IR_GET:
    case IR_SET:
        wide_local(v, node);
        break;
    case IR_FETCH:
    case IR_STASH:
        wide_scratch(v, node);
        break;
    case IR_ZIP:
    case IR_UNZIP:
        wide_map(v, node, wide_zip(v, node));
        break;
    case IR_PUSH:
        (v->known->remote ? wide_each_lane : wide_push)(v, node);
        break;
    case IR_UPDATE:
        update(v, node);
        break;
    case IR_PRINT:
    case IR_CALL:
        wide_each_lane(v, node);
        break;
    default:
        wide_map(v, node, arithmetic(v, node));
    }
}

static bool visit(ir_rewriter *r, const ir_node *node) {
    vectorizer *v = r->state;
    v->r = r;
    v->b = r->b;
    if (node->op == IR_FOR && node->detail.kind)
        vectorize_loop(v, node);
    else if (v->width && node->op == IR_IF)
        wide_if(v, node);
    else if (v->width && ir_is_loop(node))
        wide_loop(v, node);
    else if (v->width && node->op == IR_EXIT)
        wide_exit(v, node);
    else if (v->width && node->op == IR_FAIL)
        wide_fail(v, node);
    else if (v->width && wide_varies(v, node))
        vectorize_varying(v, node);
    else if (node->op == IR_UPDATE)
        update_singly(r, node);
    else
        return false;
    return true;
}

ir_function *pass_vectorize(const ir_function *source, const arrays *known) {
    vectorizer v = {.known = known, .lanes = known->machine->lanes};
    v.sets = depend_analyse(source, &v.memory);
    v.bounds = bounds_analyse(source, known->kernel, &v.memory);
    if (remarks_are_open(known->kernel->place))
        v.paces = explain_paces(source, v.sets, DEPEND_LANE, &v.memory);
    v.values = ARENA_ARRAY(&v.memory, wide, source->node_count);
    v.variables = ARENA_ARRAY(&v.memory, wide_variable, source->node_count);
    ir_function *result = ir_rewrite(source, visit, &v);
    arena_release(&v.memory);
    return result;
}
