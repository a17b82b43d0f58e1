/* Each library function is optimised once for a target, then copied wherever it is called. */
#include "passes/library.h"

#include "ir/rewrite.h"
#include "passes/arrays.h"
#include "passes/passes.h"
#include "passes/weight.h"

#include <string.h>

struct library_entry {
    const ir_function *source;
    ir_function *ready;
};

static bool has_feature(const library *self, ir_feature feature) {
    switch (feature) {
    case IR_FEATURE_FMA:
        return self->machine->fma;
    case IR_FEATURE_AVX512:
        return self->machine == &targets[TARGET_AVX512];
    case IR_FEATURE_TRUNCATES:
        return self->machine == &targets[TARGET_SPU];
    case IR_FEATURE_STRICT:
        return self->math == MATH_STRICT;
    case IR_FEATURE_FAST:
        return self->math == MATH_FAST;
    default:
        return self->machine->lanes > 1;
    }
}

bool library_is_native(const library *self, const ir_function *callee) {
    for (const char *const *name = self->machine->native_math; name && *name; name++)
        if (strcmp(*name, callee->name) == 0)
            return self->math != MATH_STRICT;
    return false;
}

static ir_function *then(ir_function *function, ir_function *(*pass)(const ir_function *)) {
    ir_function *result = pass(function);
    ir_function_free(function);
    return result;
}

/* The library's names would pass for the user's. */
static void forget_name(const ir_node *node, void *state) {
    (void)state;
    ((ir_node *)node)->name = NULL;
    for (uint32_t i = 0; node->control && i < node->control->result_count; i++)
        node->control->results[i]->name = NULL;
}

static ir_function *optimise(library *self, const ir_function *source) {
    ir_function *(*const passes[])(const ir_function *) = {pass_promote, pass_dead,   pass_flatten,
                                                           pass_count,   pass_unroll, pass_promote,
                                                           pass_flatten, pass_expand, pass_dead};
    ir_function *function = library_inline(source, self);
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        function = then(function, passes[i]);
    if (!source->rare) {
        ir_walk(function->body, forget_name, NULL);
        for (uint32_t i = 0; i < function->body->argument_count; i++)
            forget_name(function->body->arguments[i], NULL);
        return function;
    }
    ir_function *addressed = pass_address(function, NULL);
    ir_function_free(function);
    return then(addressed, pass_dead);
}

static const ir_function *ready(library *self, const ir_function *source) {
    for (uint32_t i = 0; i < self->entry_count; i++)
        if (self->entries[i].source == source)
            return self->entries[i].ready;
    const struct library_entry entry = {source, optimise(self, source)};
    ARENA_PUSH(&self->memory, self->entries, self->entry_count, entry);
    return entry.ready;
}

uint32_t library_time_of(library *self, const ir_function *callee) {
    return weight_of_usual_path(ready(self, callee)->body);
}

/* Inlined code counts as the line of its call. */
static bool keep_place(ir_rewriter *r, const ir_node *node) {
    (void)node;
    r->b->place = r->state;
    return false;
}

static void *place_within(library *self, const ir_place *call, const ir_function *callee) {
    if (!call)
        return NULL;
    const ir_place inside = {call->file, call->text, call->line, NULL, callee->name};
    return arena_copy(&self->memory, &inside, 1, sizeof inside);
}

static bool visit(ir_rewriter *r, const ir_node *node) {
    library *self = r->state;
    if (node->op == IR_FEATURE)
        return ir_map(r, node, ir_bool(r->b, has_feature(self, node->detail.index)));
    if (node->op != IR_CALL || library_is_native(self, node->detail.callee))
        return false;
    const ir_function *callee = ready(self, node->detail.callee);
    ir_node **arguments = ir_mapped_list(r, node->operands, node->operand_count);
    const ir_place *place = r->b->place;
    ir_node **results =
        callee->rare
            ? ir_call(r->b, callee, arguments, node->operand_count)->control->results
            : ir_inline(r->b, callee, arguments, keep_place, place_within(self, place, callee));
    r->b->place = place;
    ir_map_list(r, node->control->results, results, node->control->result_count);
    return true;
}

ir_function *library_inline(const ir_function *source, library *self) {
    return ir_rewrite(source, visit, self);
}

int library_stem_length(const char *name) {
    return (int)(strrchr(name, '_') - name);
}

void library_release(library *self) {
    for (uint32_t i = 0; i < self->entry_count; i++)
        ir_function_free(self->entries[i].ready);
    arena_release(&self->memory);
}
