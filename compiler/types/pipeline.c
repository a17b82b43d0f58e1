/* What only a pipeline has: streams as variables, views, shapes, and calls that launch kernels.
 * All else in its body is checked like a kernel's. */
#include "types/checker.h"

static const char shape_word[] = "shape";

/* 's' stands for a stream that is read, 'w' for one that is written, and 'h' for a shape. */
static const struct {
    ir_action action;
    const char *takes;
} operations[] = {{IR_DO_BOX, "shh"},     {IR_DO_STRIDE, "sh"}, {IR_DO_RESHAPE, "sh"},
                  {IR_DO_TRANSPOSE, "s"}, {IR_DO_RESIZE, "sh"}, {IR_DO_GRID, "h"},
                  {IR_DO_SWAP, "ww"},     {IR_DO_ASSIGN, "ws"}, {IR_ASK_EXTENT, "s"}};

enum { NO_OPERATION = COUNT_OF(operations), MOST_OPERANDS = 3 };

/* Of a call by name, unless the user has a kernel of that name. */
static const char *built_in_name(const ast_expression *source) {
    if (source->kind != AST_CALL || source->operands.items[0]->kind != AST_NAME)
        return "";
    const entity *own = source->where.caret->symbol->global;
    return own && own->function ? "" : token_text(source->where.caret);
}

static size_t operation_named(const char *name) {
    size_t row = 0;
    while (row < NO_OPERATION && strcmp(name, ir_action_name(operations[row].action)) != 0)
        row++;
    return row;
}

static size_t operation_of(const ast_expression *source) {
    return operation_named(built_in_name(source));
}

bool pipeline_has_word(const token *name) {
    return token_is(name, shape_word) || operation_named(token_text(name)) < NO_OPERATION;
}

static bool is_view(const ast_expression *source) {
    const size_t row = operation_of(source);
    return row < NO_OPERATION && ir_action_makes_view(operations[row].action);
}

static variable *stream_named(const ast_expression *source) {
    const entity *e = source->kind == AST_NAME ? scope_find(source->where.caret) : NULL;
    return e && e->variable && e->variable->is_stream ? e->variable : NULL;
}

static expression *step_new(checker *c, step what, const type *t, token_range where,
                            expression *const *operands, uint32_t count) {
    expression *e = expression_new(c, EXPRESSION_STEP, t, where, operands, count);
    if (e) {
        e->step = arena_copy(c->memory, &what, 1, sizeof what);
        e->constant = e->cheap = false;
    }
    return e;
}

/* ---- Streams and shapes ---- */

static expression *check_operation(checker *c, const ast_expression *call);

static expression *check_stream(checker *c, const ast_expression *source) {
    variable *v = stream_named(source);
    if (v) {
        v->is_used = true;
        expression *e = expression_new(c, EXPRESSION_VARIABLE, v->type, source->where, NULL, 0);
        e->variable = v;
        e->constant = false;
        return v->type ? e : NULL;
    }
    if (is_view(source))
        return check_operation(c, source);
    const expression *other = check_expression(c, source);
    return other ? CHECK_FAIL(c, other->where, "a stream is needed here, not a single '%s'",
                              other->type->name)
                 : NULL;
}

/* What a stream is a view of, through any named views, or else the stream itself. */
static const expression *parent_of(const expression *stream) {
    if (stream->kind == EXPRESSION_VARIABLE)
        return stream->variable->view;
    return stream->step->action == IR_DO_GRID ? NULL : stream->operands[0];
}

static bool is_grid(const expression *stream) {
    while (parent_of(stream))
        stream = parent_of(stream);
    return stream->kind == EXPRESSION_STEP;
}

static const char *why_read_only(const expression *stream) {
    for (; stream; stream = parent_of(stream)) {
        if (stream->kind == EXPRESSION_STEP) {
            if (stream->step->action == IR_DO_RESIZE || stream->step->action == IR_DO_GRID)
                return "a resized view or a grid can only be read";
        } else if (stream->variable->role == IR_ROLE_IN) {
            return "it is an input of the pipeline; declare it 'out' or 'inout'";
        } else if (stream->variable->is_const) {
            return "it is 'const'";
        } else {
            stream->variable->is_written = true;
        }
    }
    return NULL;
}

static expression *check_destination(checker *c, const ast_expression *source) {
    expression *e = check_stream(c, source);
    const char *reason = e ? why_read_only(e) : NULL;
    return reason ? CHECK_FAIL(c, e->where, "cannot write to '%s': %s",
                               token_range_text(c->memory, e->where), reason)
                  : e;
}

/* A grid's missing leading positions are 0, so it suits any vector of ints. */
static expression *holding(checker *c, expression *stream, const type *t) {
    if (!stream || stream->type == t ||
        (is_grid(stream) && type_is_numeric(t) && t->scalar == SCALAR_INT))
        return stream;
    return CHECK_FAIL(c, stream->where, "this is a stream of '%s', but one of '%s' is needed",
                      stream->type->name, t->name);
}

static expression *check_extent(checker *c, const ast_expression *source) {
    expression *e = check_value(c, source);
    if (e && (!type_is_scalar(e->type) || type_is_real(e->type)))
        return CHECK_FAIL(c, e->where, "an extent must be an integer, not '%s'", e->type->name);
    return convert_to(c, e, type_numeric(SCALAR_LONG, 1), "");
}

/* A shape is an EXPRESSION_BUILD of one stream, or of extents. */
static expression *shape_from(checker *c, token_range where, ast_expression *const *parts,
                              uint32_t count) {
    if (count < 1 || count > IR_AXES)
        return CHECK_FAIL(c, where, "a shape has 1 to %d extents, not %u", IR_AXES, count);
    expression *operands[IR_AXES];
    const bool of_stream = count == 1 && (stream_named(parts[0]) || is_view(parts[0]));
    for (uint32_t i = 0; i < count; i++)
        operands[i] = of_stream ? check_stream(c, parts[i]) : check_extent(c, parts[i]);
    return expression_new(c, EXPRESSION_BUILD, &type_void, where, operands, count);
}

static bool is_shape(const ast_expression *source) {
    return strcmp(built_in_name(source), shape_word) == 0;
}

static expression *check_shape(checker *c, const ast_expression *source) {
    if (!is_shape(source))
        return CHECK_FAIL(c, source->where,
                          "a shape is needed here: write 'shape(stream)', or its extents as in "
                          "'shape(rows, columns)'");
    return shape_from(c, source->where, source->operands.items + 1, source->operands.count - 1);
}

/* ---- Views, swap, assign and extent ---- */

static expression *check_operation(checker *c, const ast_expression *call) {
    const size_t row = operation_of(call);
    const char *takes = operations[row].takes;
    const ir_action action = operations[row].action;
    const uint32_t count = (uint32_t)strlen(takes);
    if (!check_arity(c, call, count))
        return NULL;
    expression *operands[MOST_OPERANDS] = {NULL};
    for (uint32_t i = 0; i < count; i++)
        operands[i] = (takes[i] == 'h'   ? check_shape
                       : takes[i] == 'w' ? check_destination
                                         : check_stream)(c, call->operands.items[i + 1]);
    if (!operands[0])
        return NULL;
    if (takes[0] == 'w')
        operands[1] = holding(c, operands[1], operands[0]->type);
    const type *t = action == IR_DO_GRID || action == IR_ASK_EXTENT
                        ? type_numeric(SCALAR_INT, IR_AXES)
                    : ir_action_makes_view(action) ? operands[0]->type
                                                   : &type_void;
    expression *e = step_new(c, (step){.action = action}, t, call->where, operands, count);
    if (e)
        e->narrows = action == IR_ASK_EXTENT;
    return e;
}

/* ---- Launches ---- */

static expression *check_count(checker *c, const ast_expression *source) {
    expression *e = check_value(c, source);
    if (e && (!type_is_scalar(e->type) || type_is_real(e->type) || e->type->scalar < SCALAR_INT))
        return CHECK_FAIL(c, e->where, "the count goes to an 'int' or a wider integer, not a '%s'",
                          e->type->name);
    return e && check_writable(c, e) ? e : NULL;
}

static expression *check_launch_argument(checker *c, const ast_expression *source,
                                         const function *callee, const variable *parameter) {
    const bool is_stream = stream_named(source) || is_view(source);
    const bool takes_stream = callee->is_pipeline ? parameter->is_stream
                              : parameter->role == IR_ROLE_REDUCE_STREAM && !callee->scans
                                  ? is_stream
                                  : parameter->role != IR_ROLE_VALUE &&
                                        parameter->role != IR_ROLE_REDUCE &&
                                        parameter->role != IR_ROLE_PUSH_COUNT;
    if (takes_stream)
        return holding(
            c, (ir_role_is_source(parameter->role) ? check_stream : check_destination)(c, source),
            parameter->type);
    if (parameter->role == IR_ROLE_PUSH_COUNT)
        return check_count(c, source);
    return parameter->role == IR_ROLE_VALUE
               ? check_initialiser(c, source, parameter->type, "in an argument")
               : check_output_argument(c, source, parameter);
}

/* The parameters of a kernel's C function, with null for a leading shape. */
static const variable **list_parameters(checker *c, const function *callee, uint32_t *count) {
    const variable **list = NULL;
    if (!callee->is_pipeline && !function_has_domain(callee))
        ARENA_PUSH(c->memory, list, *count, NULL);
    for (uint32_t i = 0; i < callee->parameter_count; i++) {
        const variable *v = callee->parameters[i];
        ARENA_PUSH(c->memory, list, *count, v);
        if (v->role != IR_ROLE_VOUT)
            continue;
        const variable pushed = {.name = v->name, .role = IR_ROLE_PUSH_COUNT};
        ARENA_PUSH(c->memory, list, *count, arena_copy(c->memory, &pushed, 1, sizeof pushed));
    }
    return list;
}

static expression *check_launch(checker *c, const ast_expression *call, function *callee) {
    uint32_t count = 0;
    const variable **parameters = list_parameters(c, callee, &count);
    if (!check_arity(c, call, count)) {
        diagnose_note(c->diagnostics, token_alone(callee->name), "'%s' is declared here%s",
                      token_text(callee->name),
                      count == callee->parameter_count ? ""
                      : parameters[0] ? "; a variable for the count follows each 'vout'"
                                      : "; no stream gives it a domain, so a shape comes first");
        return NULL;
    }
    expression **arguments = ARENA_ARRAY(c->memory, expression *, count);
    for (uint32_t i = 0; i < count; i++) {
        const ast_expression *source = call->operands.items[i + 1];
        const uint32_t earlier_errors = c->diagnostics->error_count;
        arguments[i] = parameters[i] ? check_launch_argument(c, source, callee, parameters[i])
                                     : check_shape(c, source);
        if (parameters[i] && c->diagnostics->error_count > earlier_errors)
            diagnose_note(c->diagnostics, token_alone(parameters[i]->name),
                          "it is passed to '%s' here", token_text(parameters[i]->name));
    }
    if (callee->is_pipeline)
        ARENA_PUSH(c->memory, c->function->calls, c->function->call_count,
                   ((call_site){callee, call->where.caret}));
    return step_new(c, (step){.action = IR_DO_CALL, .callee = callee}, &type_void, call->where,
                    arguments, count);
}

bool pipeline_check_call(checker *c, const ast_expression *call, expression **result) {
    const entity *named = call->where.caret->symbol->global;
    function *callee = named ? named->function : NULL;
    *result = NULL;
    if (callee && callee->is_broken)
        return true;
    if (callee && callee->result == &type_void)
        *result = check_launch(c, call, callee);
    else if (is_view(call) || is_shape(call))
        diagnose_error(c->diagnostics, call->where,
                       is_shape(call) ? "a shape is no value; 'extent(stream)' gives its extents"
                                      : "a view is no value; pass it to a kernel, or name it, as "
                                        "in 'float part<> = box(...);'");
    else if (operation_of(call) < NO_OPERATION)
        *result = check_operation(c, call);
    else
        return false;
    return true;
}

/* ---- Declarations ---- */

static expression *check_temporary(checker *c, const ast_declarator *source) {
    const ast_expressions parts = source->shape;
    const token_range where = token_alone(source->stream);
    if (source->initialiser)
        return CHECK_FAIL(c, source->initialiser->where,
                          "a temporary stream starts as zeros; fill it with a kernel or with "
                          "'assign', or leave '<>' empty to name a view");
    return parts.count == 1 && is_shape(parts.items[0])
               ? check_shape(c, parts.items[0])
               : shape_from(c, where, parts.items, parts.count);
}

static expression *check_named_view(checker *c, const ast_declarator *source, const type *t) {
    if (!source->initialiser)
        return CHECK_FAIL(c, token_alone(source->name),
                          "the stream '%s' needs a shape, as in '%s<n>' or '%s<shape(other)>'",
                          token_text(source->name), token_text(source->name),
                          token_text(source->name));
    return holding(c, check_stream(c, source->initialiser), t);
}

statement *pipeline_declare_stream(checker *c, const specified *kind,
                                   const ast_declarator *source) {
    ast_declarator element = *source;
    element.stream = NULL;
    const type *t = check_declarator(c, kind->type, &element, 0);
    if (t && t->form == TYPE_ARRAY)
        t = CHECK_FAIL(c, token_alone(source->name),
                       "a stream cannot hold arrays; put the array in a struct");
    const bool is_temporary = source->shape.count > 0;
    expression *given = !t             ? NULL
                        : is_temporary ? check_temporary(c, source)
                                       : check_named_view(c, source, t);
    variable *v = check_new_variable(c, source->name, given ? t : NULL);
    v->is_stream = true;
    v->is_const = kind->qualifiers[QUALIFIER_CONST] != NULL;
    v->view = is_temporary ? NULL : given;
    scope_declare(c, source->name)->variable = v;
    c->has_gaps = c->has_gaps || !given;

    statement *s = statement_new(c, STATEMENT_EVALUATE, source->name);
    s->value = step_new(c, (step){.action = IR_DO_NEW, .declared = v}, &type_void,
                        token_alone(source->name), &given, 1);
    return s;
}

void pipeline_adopt_parameter(checker *c, variable *v, const ast_declarator *source,
                              const token *direction) {
    const bool writes = direction && !token_is_any(direction, "in iter");
    const bool keeps = writes && (token_is(direction, "inout") || source->lengths.count > 0);
    if (source->modes.count > 0)
        diagnose_error(c->diagnostics, token_alone(source->modes.items[0]),
                       "a boundary mode belongs to the kernel that reads the array");
    if (writes && token_is(direction, "vout"))
        diagnose_error(c->diagnostics, token_alone(direction),
                       "a pipeline pushes nothing itself; take an 'inout' stream and an 'out "
                       "ulong' count, and pass both to the kernel");
    v->is_stream = source->stream || source->lengths.count > 0;
    v->role = keeps          ? IR_ROLE_INOUT
              : writes       ? IR_ROLE_OUT
              : v->is_stream ? IR_ROLE_IN
                             : IR_ROLE_VALUE;
    v->rank = 0;
}
