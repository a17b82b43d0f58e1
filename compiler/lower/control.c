/* Statements. The IR has no jumps but EXIT, directly in a loop, so each jump becomes one of:
 *
 * - nothing, where it is a "tail" jump: running on from there has the same effect;
 * - an EXIT, for a `break` directly in its loop;
 * - setting a flag, which is then "pending": what follows is skipped, or the loop is left.
 *
 * Each function takes the set of tail jumps, and returns the set of pending ones. */
#include "lower/lowering.h"

/* From this depth on, flags are preferred to more nesting. */
enum { COMFORTABLE_DEPTH = 12 };

static unsigned lower_statement(lowering *l, const statement *s, unsigned tail);
static unsigned lower_list(lowering *l, const statement *first, unsigned tail);

/* ---- Flags ---- */

static jump_target *target_of(const lowering *l, unsigned jump) {
    if (jump == JUMP_RETURN)
        return &l->frame->returning;
    return jump == JUMP_BREAK ? l->frame->breaking : l->frame->continuing;
}

static ir_node *declare_flag(lowering *l, ir_region *home, const char *name) {
    return reference_declare(l, home, type_numeric(SCALAR_BOOL, 1), name).locals[0];
}

static ir_node *either(lowering *l, ir_node *a_or_null, ir_node *b) {
    return a_or_null ? ir_binary(&l->b, IR_OR, a_or_null, b) : b;
}

static ir_node *has_jumped(lowering *l, unsigned pending) {
    ir_node *any = NULL;
    for (unsigned jump = JUMP_BREAK; jump <= JUMP_RETURN; jump *= 2)
        if (pending & jump)
            any = either(l, any, ir_get(&l->b, target_of(l, jump)->flag));
    return any;
}

static bool is_directly_in_loop(const lowering *l) {
    return l->b.region == l->frame->loop;
}

/* ---- Jumps ---- */

static void set_result(lowering *l, const expression *e) {
    frame *call = l->frame;
    ir_node **value = lower_value(l, e);
    if (l->b.region == call->returning.region && !call->result_storage.type) {
        call->result = value;
        return;
    }
    if (!call->result_storage.type)
        call->result_storage = reference_declare(l, call->returning.region, e->type, "result");
    reference_store(l, &call->result_storage, value);
}

static unsigned lower_jump(lowering *l, const statement *s, unsigned tail) {
    if (s->value)
        set_result(l, s->value);
    if (s->jumps & tail)
        return 0;
    jump_target *target = target_of(l, s->jumps);
    if (!target->flag)
        target->flag = declare_flag(l, target->region, target->name);
    ir_set(&l->b, target->flag, ir_bool(&l->b, true));
    return s->jumps;
}

/* ---- Branches ---- */

static unsigned lower_branches(lowering *l, ir_node *condition, const statement *yes,
                               const statement *no, unsigned tail) {
    ir_open_if(&l->b, condition);
    unsigned pending = lower_list(l, yes, tail);
    ir_else(&l->b, NULL, 0);
    pending |= lower_list(l, no, tail);
    ir_close(&l->b, NULL, 0);
    return pending;
}

/* A long chain of `else if` becomes a row of branches, each taken only if none before it was. */
static unsigned lower_chain(lowering *l, const statement *s, unsigned tail) {
    ir_node *taken = declare_flag(l, l->b.region, "taken");
    unsigned pending = 0;
    for (; s; s = s->kind == STATEMENT_IF ? s->other : NULL) {
        lowering_move_to(l, s->at);
        ir_open_if(&l->b, ir_unary(&l->b, IR_NOT, ir_get(&l->b, taken)));
        if (s->kind == STATEMENT_IF) {
            ir_node *condition = lower_value(l, s->value)[0];
            ir_set(&l->b, taken, condition);
            pending |= lower_branches(l, condition, s->body, NULL, tail);
        } else {
            pending |= lower_list(l, s, tail);
        }
        ir_close(&l->b, NULL, 0);
    }
    return pending;
}

static bool only_breaks(const statement *s) {
    return s && s->ends && s->jumps == JUMP_BREAK;
}

static bool is_bare_jump(const statement *s) {
    return s->kind == STATEMENT_BLOCK ? s->body && is_bare_jump(s->body)
                                      : s->kind == STATEMENT_JUMP;
}

/* `if (c) { ...; break; }` does its work and then exits on c itself. */
static unsigned lower_exit(lowering *l, const statement *s, unsigned tail) {
    const bool on_true = only_breaks(s->body);
    const statement *leaving = on_true ? s->body : s->other;
    ir_node *condition = lower_value(l, s->value)[0];
    condition = on_true ? condition : ir_unary(&l->b, IR_NOT, condition);
    if (!is_bare_jump(leaving))
        lower_branches(l, condition, leaving, NULL, JUMP_BREAK);
    lowering_move_to(l, s->at);
    ir_exit(&l->b, condition, NULL, 0);
    return lower_list(l, on_true ? s->other : s->body, tail);
}

static unsigned lower_if(lowering *l, const statement *s, unsigned tail) {
    if (is_directly_in_loop(l) && (only_breaks(s->body) || only_breaks(s->other)))
        return lower_exit(l, s, tail);
    if (s->other && s->other->kind == STATEMENT_IF && l->b.region->depth >= COMFORTABLE_DEPTH)
        return lower_chain(l, s, tail);
    return lower_branches(l, lower_value(l, s->value)[0], s->body, s->other, tail);
}

/* ---- Loops and switches ---- */

static void exit_unless(lowering *l, const statement *loop) {
    if (!loop->value)
        return;
    lowering_move_to(l, loop->value->where.first);
    ir_exit(&l->b, ir_unary(&l->b, IR_NOT, lower_value(l, loop->value)[0]), NULL, 0);
}

static unsigned lower_loop(lowering *l, const statement *s) {
    frame *call = l->frame;
    const frame outer = *call;
    ir_open_loop(&l->b, NULL, 0);
    jump_target breaking = {.region = l->b.region, .name = "leaving"};
    jump_target continuing = {.region = l->b.region, .name = "skipping"};
    call->breaking = &breaking;
    call->continuing = &continuing;
    call->loop = l->b.region;
    if (!s->tests_last)
        exit_unless(l, s);
    const unsigned pending = lower_list(l, s->body, JUMP_CONTINUE);
    lower_list(l, s->other, 0);
    if (s->tests_last)
        exit_unless(l, s);
    ir_close(&l->b, NULL, 0);
    call->breaking = outer.breaking;
    call->continuing = outer.continuing;
    call->loop = outer.loop;
    return pending & JUMP_RETURN;
}

static ir_node *matches(lowering *l, ir_node *selector, const statement *group, ir_node *so_far) {
    for (uint32_t i = 0; i < group->label_count; i++)
        so_far = either(
            l, so_far,
            ir_binary(&l->b, IR_EQ, selector, ir_const(&l->b, selector->type, group->labels[i])));
    return so_far;
}

static ir_node *selects(lowering *l, ir_node *selector, const statement *s,
                        const statement *group) {
    ir_node *selected = matches(l, selector, group, NULL);
    if (!group->is_default)
        return selected;
    ir_node *any = NULL;
    for (const statement *other = s->body; other; other = other->next)
        any = other == group ? any : matches(l, selector, other, any);
    return any ? ir_unary(&l->b, IR_NOT, any) : ir_bool(&l->b, true);
}

static void declare(lowering *l, ir_region *home, const variable *v) {
    l->frame->bindings[v->number] = (binding){
        .storage = reference_declare(l, home, v->type, token_text(v->name)), .param = NO_PARAM};
}

/* The cases stand in a row. Each runs if it is selected, or the one before it fell through. */
static unsigned lower_switch(lowering *l, const statement *s, unsigned tail) {
    ir_node *selector = lower_value(l, s->value)[0];
    jump_target *outer = l->frame->breaking;
    jump_target breaking = {.region = l->b.region, .name = "leaving"};
    l->frame->breaking = &breaking;
    for (const statement *d = s->other; d; d = d->next)
        declare(l, l->b.region, d->variable);
    unsigned pending = 0;
    ir_node *fell = NULL;
    for (const statement *group = s->body; group && !l->unit->failed; group = group->next) {
        lowering_move_to(l, group->at);
        ir_node *runs = either(l, fell, selects(l, selector, s, group));
        const bool falls = !group->ends && group->next;
        const unsigned jumped =
            lower_branches(l, runs, group->body, NULL, falls ? 0 : tail | JUMP_BREAK);
        if (falls && jumped)
            runs = ir_binary(&l->b, IR_AND, runs, ir_unary(&l->b, IR_NOT, has_jumped(l, jumped)));
        fell = falls ? runs : NULL;
        pending |= jumped;
    }
    l->frame->breaking = outer;
    return pending & ~(unsigned)JUMP_BREAK;
}

/* ---- Lists of statements ---- */

/* The variable is still zero, unless its initialiser assigns to it. */
static void initialise(lowering *l, const statement *s) {
    const reference *storage = &l->frame->bindings[s->variable->number].storage;
    ir_node **value = lower_value(l, s->value);
    if (s->value->constant || s->value->cheap)
        reference_initialise(l, storage, value);
    else
        reference_store(l, storage, value);
}

static unsigned lower_statement(lowering *l, const statement *s, unsigned tail) {
    switch (s->kind) {
    case STATEMENT_BLOCK:
        return lower_list(l, s->body, tail);
    case STATEMENT_INITIALISE:
        initialise(l, s);
        return 0;
    case STATEMENT_IF:
        return lower_if(l, s, tail);
    case STATEMENT_LOOP:
        return lower_loop(l, s);
    case STATEMENT_SWITCH:
        return lower_switch(l, s, tail);
    case STATEMENT_JUMP:
        return lower_jump(l, s, tail);
    default:
        lower_value(l, s->value);
        return 0;
    }
}

/* In `if (c) { ...; return; } rest`, the rest can become the other branch. */
static bool takes_in_rest(const lowering *l, const statement *s, unsigned tail) {
    if (s->kind != STATEMENT_IF || !s->next || s->ends || l->b.region->depth >= COMFORTABLE_DEPTH)
        return false;
    const statement *ending = s->body->ends ? s->body : s->other;
    return ending && ending->ends && ending->jumps && !(ending->jumps & ~tail);
}

static unsigned lower_with_rest(lowering *l, const statement *s, unsigned tail) {
    const bool first_ends = s->body->ends;
    const statement *open = first_ends ? s->other : s->body;
    statement joined = open ? *open : (statement){.kind = STATEMENT_BLOCK, .at = s->at};
    joined.next = s->next;
    return lower_branches(l, lower_value(l, s->value)[0], first_ends ? s->body : &joined,
                          first_ends ? &joined : s->other, tail);
}

/* A statement that may have jumped ends the guard that it is under. The next gets a new one, so
 * guards do not nest, and variables are declared outside them. */
typedef struct list_state {
    ir_region *home;
    unsigned pending;
    unsigned exited; /* those of the pending jumps that an EXIT has seen to */
} list_state;

static void open_guard(lowering *l, const list_state *list) {
    const unsigned skipping = list->pending & ~list->exited;
    if (skipping && l->b.region == list->home)
        ir_open_if(&l->b, ir_unary(&l->b, IR_NOT, has_jumped(l, skipping)));
}

static void close_guard(lowering *l, const list_state *list) {
    if (l->b.region != list->home)
        ir_close(&l->b, NULL, 0);
}

static void note_jumps(lowering *l, list_state *list, unsigned jumped, bool has_exited) {
    close_guard(l, list);
    list->pending |= jumped;
    const unsigned leaving = is_directly_in_loop(l) ? jumped & (JUMP_BREAK | JUMP_RETURN) : 0;
    if (leaving && !has_exited)
        ir_exit(&l->b, has_jumped(l, leaving), NULL, 0);
    list->exited |= leaving;
}

static unsigned lower_list(lowering *l, const statement *first, unsigned tail) {
    list_state list = {.home = l->b.region};
    for (const statement *s = first; s && lowering_enter(l, s->at);) {
        lowering_move_to(l, s->at);
        open_guard(l, &list);
        const bool with_rest = takes_in_rest(l, s, tail);
        const bool is_last = with_rest || s->ends || !s->next;
        const bool is_direct_block = s->kind == STATEMENT_BLOCK && is_directly_in_loop(l);
        unsigned jumped = 0;
        if (s->kind == STATEMENT_DECLARE)
            declare(l, list.home, s->variable);
        else
            jumped =
                with_rest ? lower_with_rest(l, s, tail) : lower_statement(l, s, is_last ? tail : 0);
        if (jumped)
            note_jumps(l, &list, jumped, is_direct_block);
        lowering_leave(l);
        s = is_last ? NULL : s->next;
    }
    close_guard(l, &list);
    return list.pending;
}

void lower_body(lowering *l) {
    lower_list(l, l->frame->function->body, JUMP_RETURN);
}
