/* The calls between kernels. All are inlined, so they may form no cycle and no huge tree. */
#include "types/checker.h"

static bool refuse_recursion(checker *c, const function *caller, const call_site *call) {
    const char *name = token_text(call->callee->name);
    diagnose_error(c->diagnostics, token_alone(call->at),
                   "'%s' calls itself%s; kernels cannot recurse, so write a loop, with a local "
                   "array if it needs a stack",
                   name,
                   caller == call->callee
                       ? ""
                       : arena_format(c->memory, " through '%s'", token_text(caller->name)));
    scope_note_declaration(c, call->callee->name);
    return false;
}

static bool refuse_depth(checker *c, const call_site *call) {
    diagnose_error(c->diagnostics, token_alone(call->at),
                   "calls are nested deeper than the limit of %d levels", LIMIT_CALL_DEPTH);
    return false;
}

static bool refuse_size(checker *c, const function *f) {
    diagnose_error(c->diagnostics, token_alone(f->name),
                   "inlining '%s' takes more than the limit of %d calls; call its helpers from a "
                   "loop instead of repeating the calls",
                   token_text(f->name), LIMIT_INLINED_CALLS);
    return false;
}

/* Returns false at a limit. A cycle is reported, and the search goes on without it. */
static bool visit(checker *c, function *f, uint32_t depth) {
    f->visit = BEING_VISITED;
    for (uint32_t i = 0; i < f->call_count; i++) {
        const call_site *call = &f->calls[i];
        function *callee = call->callee;
        if (callee->visit == BEING_VISITED) {
            refuse_recursion(c, f, call);
            continue;
        }
        if (depth + callee->call_depth >= LIMIT_CALL_DEPTH)
            return refuse_depth(c, call);
        if (callee->visit == NOT_VISITED && !visit(c, callee, depth + 1))
            return false;
        if (callee->call_depth >= f->call_depth)
            f->call_depth = callee->call_depth + 1;
        f->inlined_calls += 1 + callee->inlined_calls;
        if (f->inlined_calls > LIMIT_INLINED_CALLS)
            return refuse_size(c, f);
    }
    f->visit = VISITED;
    return true;
}

void check_call_graph(checker *c) {
    for (uint32_t i = 0; i < c->function_count; i++)
        if (c->functions[i]->visit == NOT_VISITED && !visit(c, c->functions[i], 0))
            return;
}
