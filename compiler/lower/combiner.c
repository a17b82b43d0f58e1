/* Splits the body of a kernel that has combiners in two: what each instance does, and the function
 * that combines two partial results. In that function a result's input, its seed, stands for the
 * partial result on the right.
 *
 * The body comes with an argument for each field of those results, which is its old value. */
#include "ir/rewrite.h"
#include "lower/flow.h"
#include "lower/lowering.h"

typedef struct result {
    const variable *source;
    uint32_t param;
    uint32_t first;  /* among the arguments */
    uint32_t count;  /* of fields */
    bool *needs;     /* by id: what its new value, and the checks that see it, are made from */
    bool *inputs;    /* by parameter: the streams among those */
    int seed;        /* a parameter, or NO_PARAM */
    ir_node **terms; /* its new value */
} result;

typedef struct splitter {
    arena memory;
    lower_unit *unit;
    const ir_kernel *kernel;
    flow_graph graph;
    bool *tainted; /* by id: it depends on the old value of a result */
    result *results;
    uint32_t result_count;
    const result *current;
    bool *reached;    /* by id: it depends on the old value of the current result */
    ir_node **rights; /* the second half of the combining function's arguments */
    bool sound;
} splitter;

static ir_node *const *olds(const splitter *s, const result *r) {
    return s->kernel->body->body->arguments + r->first;
}

static bool reads_stream(const ir_node *node) {
    return node->op == IR_READ && node->operand_count == 0;
}

static bool is_observer(const ir_node *node) {
    return node->op == IR_PRINT || ir_class_of(node) == IR_CLASS_CHECK;
}

static const char *name_of(const splitter *s, uint32_t param) {
    return s->kernel->params[param].name;
}

/* Reports only the first fault, at the use that makes the result a combiner. */
#define REFUSE(s, r, ...)                                                                          \
    ((s)->sound ? diagnose_error((s)->unit->diagnostics, (r)->source->combined_at, __VA_ARGS__)    \
                : (void)0,                                                                         \
     (void)((s)->sound = false))

static bool is_term_of(const splitter *s, const ir_node *node, uint32_t param) {
    return node->op == IR_FOLD && s->kernel->folds[node->detail.index].param == param;
}

static bool is_combined(const splitter *s, const ir_node *node) {
    return node->op == IR_FOLD && s->kernel->folds[node->detail.index].op == IR_COMBINED;
}

/* ---- What each result is made from ---- */

static void refuse_effect(splitter *s, const ir_node *node) {
    const uint32_t param =
        node->op == IR_FOLD ? s->kernel->folds[node->detail.index].param : node->detail.param;
    REFUSE(s, s->current,
           "'%s' depends on the combiner's result '%s', which holds only partial results while the "
           "kernel runs; use the result in another kernel",
           name_of(s, param), name_of(s, s->current->param));
}

/* A check that sees several results goes with the first. */
static void follow_result(const ir_node *node, void *state) {
    splitter *s = state;
    const result *r = s->current;
    const bool reached = s->reached[node->id];
    if (is_term_of(s, node, r->param)) {
        r->terms[s->kernel->folds[node->detail.index].field] = node->operands[0];
        flow_spread(&s->graph, FLOW_TO_SOURCES, node->operands[0], r->needs);
    } else if (reached && is_observer(node) && !s->tainted[node->id]) {
        flow_spread(&s->graph, FLOW_TO_SOURCES, node, r->needs);
    } else if (reached && ir_class_of(node) == IR_CLASS_EFFECT && !is_observer(node) &&
               !is_combined(s, node) && node->op != IR_LOCAL && node->op != IR_SET &&
               node->op != IR_EXIT) {
        refuse_effect(s, node);
    }
    s->tainted[node->id] |= reached;
}

static void note_source(const ir_node *node, void *state) {
    splitter *s = state;
    if (!s->current->needs[node->id])
        return;
    if (reads_stream(node))
        s->current->inputs[node->detail.param] = true;
    if (node->op == IR_POSITION)
        REFUSE(s, s->current,
               "this use of '%s' makes it a combiner, which joins partial results and so has no "
               "position; pass the positions in as an input, such as a grid",
               name_of(s, s->current->param));
}

static void analyse_result(splitter *s, result *r) {
    s->current = r;
    s->reached = flow_new_set(&s->graph);
    r->needs = flow_new_set(&s->graph);
    r->inputs = ARENA_ARRAY(&s->memory, bool, s->kernel->param_count);
    r->terms = ARENA_ARRAY(&s->memory, ir_node *, r->count);
    for (uint32_t i = 0; i < r->count; i++)
        flow_spread(&s->graph, FLOW_TO_USERS, olds(s, r)[i], s->reached);
    ir_walk(s->kernel->body->body, follow_result, s);
    ir_walk(s->kernel->body->body, note_source, s);
}

/* ---- Seeds ---- */

static bool uses_result(const splitter *s, const result *user, const result *r) {
    for (uint32_t i = 0; i < r->count; i++)
        if (user->needs[olds(s, r)[i]->id])
            return true;
    return user == r;
}

/* The results that an input seeds: all, or those that `user` uses. Gives the last of them. */
static uint32_t count_seeded(const splitter *s, uint32_t input, const result *user,
                             const result **last) {
    uint32_t count = 0;
    for (const result *r = s->results; r < s->results + s->result_count; r++) {
        if (r->seed == (int)input && (!user || uses_result(s, user, r))) {
            *last = r;
            count++;
        }
    }
    return count;
}

static bool may_seed(const splitter *s, const result *r, uint32_t input) {
    return r->inputs[input] &&
           s->kernel->params[input].element == s->kernel->params[r->param].element;
}

static int only_candidate(const splitter *s, const result *r) {
    int found = NO_PARAM;
    for (uint32_t input = 0; input < s->kernel->param_count; input++) {
        if (may_seed(s, r, input) && found != NO_PARAM)
            return NO_PARAM;
        found = may_seed(s, r, input) ? (int)input : found;
    }
    return found;
}

static int first_free_candidate(const splitter *s, const result *r) {
    const result *other = NULL;
    for (uint32_t input = 0; input < s->kernel->param_count; input++)
        if (may_seed(s, r, input) && count_seeded(s, input, NULL, &other) == 0)
            return (int)input;
    return NO_PARAM;
}

static void choose_seeds(splitter *s) {
    result *const end = s->results + s->result_count;
    for (result *r = s->results; r < end; r++)
        r->seed = only_candidate(s, r);
    for (result *r = s->results; r < end; r++) {
        r->seed = r->seed == NO_PARAM ? first_free_candidate(s, r) : r->seed;
        const char *name = name_of(s, r->param);
        if (r->seed == NO_PARAM)
            REFUSE(s, r,
                   "this use of '%s' makes it a combiner, which needs an input stream of its own "
                   "type, '%s', to start from; for a fold, touch it only by updates with one of "
                   "+ * & | ^ min max, as in '%s += e'",
                   name, s->kernel->params[r->param].element->name, name);
    }
}

/* The result that an input stands for where `user` is made, or null if that is no single one. */
static const result *stand_in(const splitter *s, const result *user, uint32_t input) {
    const result *found = NULL;
    const uint32_t used = count_seeded(s, input, user, &found);
    return used == 1 || (used == 0 && count_seeded(s, input, NULL, &found) == 1) ? found : NULL;
}

static void check_inputs(splitter *s, const result *r) {
    for (uint32_t input = 0; input < s->kernel->param_count; input++) {
        const result *other = NULL;
        if (!r->inputs[input] || stand_in(s, r, input))
            continue;
        REFUSE(s, r, "this use of '%s' makes it a combiner, in which '%s' stands for a partial %s",
               name_of(s, r->param), name_of(s, input),
               count_seeded(s, input, NULL, &other)
                   ? "result, but several results start from that input; put them in one struct"
                   : "result, but no result starts from that input; give it a result of its own, "
                     "or for a fold write only updates, such as 'r += e' or 'r = max(r, e)'");
    }
}

/* ---- The two functions ---- */

static bool copy_instance(ir_rewriter *r, const ir_node *node) {
    const splitter *s = r->state;
    if (!is_combined(s, node))
        return s->tainted[node->id];
    const ir_fold *fold = &s->kernel->folds[node->detail.index];
    const result *own = s->results;
    while (own->param != fold->param)
        own++;
    ir_node *term =
        ir_make(r->b, IR_READ, node->operands[0]->type,
                (ir_detail){.param = (uint16_t)own->seed, .index = fold->field}, NULL, 0);
    ir_make(r->b, IR_FOLD, node->type, node->detail, IR_LIST(term));
    return true;
}

/* The seeds are read first, as all streams are. */
static ir_function *make_instance(splitter *s) {
    ir_builder b = ir_builder_start(s->kernel->name, false);
    ir_rewriter r = ir_rewriter_start(&b, s->kernel->body, copy_instance, s);
    IR_EACH (node, s->kernel->body->body)
        if (is_combined(s, node))
            ir_rewrite_node(&r, node);
    IR_EACH (node, s->kernel->body->body)
        if (!is_combined(s, node))
            ir_rewrite_node(&r, node);
    ir_rewriter_end(&r);
    return ir_builder_finish(&b, NULL, 0);
}

static bool copy_needed(ir_rewriter *r, const ir_node *node) {
    const splitter *s = r->state;
    if (!s->current->needs[node->id])
        return true;
    if (!reads_stream(node))
        return false;
    const result *right = stand_in(s, s->current, node->detail.param);
    return ir_map(r, node, s->rights[right->first + node->detail.index]);
}

static ir_function *make_combine(splitter *s) {
    const ir_function *whole = s->kernel->body;
    const uint32_t count = whole->body->argument_count;
    ir_builder b = ir_builder_start(s->kernel->name, false);
    for (uint32_t i = 0; i < 2 * count; i++)
        ir_argument(&b, whole->body->arguments[i % count]->type, NULL);
    s->rights = b.region->arguments + count;
    ir_node **yields = ARENA_ARRAY(&s->memory, ir_node *, count);
    for (s->current = s->results; s->current < s->results + s->result_count; s->current++) {
        ir_rewriter r = ir_rewriter_start(&b, whole, copy_needed, s);
        ir_map_list(&r, whole->body->arguments, b.region->arguments, count);
        ir_rewrite_region(&r, whole->body);
        for (uint32_t i = 0; i < s->current->count; i++)
            yields[s->current->first + i] = ir_mapped(&r, s->current->terms[i]);
        ir_rewriter_end(&r);
    }
    return ir_builder_finish(&b, yields, count);
}

static void list_results(splitter *s, const function *f, const binding *bindings) {
    uint32_t first = 0;
    for (uint32_t i = 0; i < f->parameter_count; i++) {
        const variable *v = f->parameters[i];
        if (!variable_is_combined(v))
            continue;
        const result r = {v, (uint32_t)bindings[i].param, first, v->type->scalar_count, .seed = 0};
        ARENA_PUSH(&s->memory, s->results, s->result_count, r);
        first += r.count;
    }
}

void lower_combiners(lower_unit *unit, const function *f, const binding *bindings,
                     ir_kernel *kernel) {
    splitter s = {.unit = unit, .kernel = kernel, .sound = true};
    list_results(&s, f, bindings);
    s.graph = flow_analyse(kernel->body, &s.memory);
    s.tainted = flow_new_set(&s.graph);
    for (uint32_t i = 0; i < s.result_count; i++)
        analyse_result(&s, &s.results[i]);
    choose_seeds(&s);
    for (uint32_t i = 0; i < s.result_count; i++)
        check_inputs(&s, &s.results[i]);
    if (s.sound) {
        kernel->combine = make_combine(&s);
        lower_try_associativity(unit, s.results[0].source, kernel->combine);
        ir_function *instance = make_instance(&s);
        ir_function_free(kernel->body);
        kernel->body = instance;
    }
    arena_release(&s.memory);
}
