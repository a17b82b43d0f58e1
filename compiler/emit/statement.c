/* Statements. A value that a loop carries and the result that it becomes are one C variable. */
#include "emit/literal.h"
#include "emit/printer.h"
#include "emit/spu.h"

#include <string.h>

enum { INDENT = 4, DEEPEST_INDENT = 80 };

void print_indent(printer *p) {
    static const char spaces[DEEPEST_INDENT + 1] = "                                        "
                                                   "                                        ";
    text_append(p->out, spaces, (size_t)(p->indent < DEEPEST_INDENT ? p->indent : DEEPEST_INDENT));
}

void print_line(printer *p, const char *format, ...) {
    va_list args;
    va_start(args, format);
    print_indent(p);
    text_vformat(p->out, format, args);
    text_put(p->out, "\n");
    va_end(args);
}

const char *print_claim(printer *p, const ir_node *node) {
    return p->names[node->id] = names_claim(&p->scope, print_wanted_name(p, node));
}

static bool is_same_line(const ir_place *x, const ir_place *y) {
    return x && x->text == y->text;
}

/* Streams are read and written on the kernel's first line. Unless more is there, that says all. */
static bool is_heading(const printer *p, const ir_place *place) {
    if (place != p->kernel->place ||
        strnlen(place->text, REMARKS_LONGEST_LINE) == REMARKS_LONGEST_LINE)
        return false;
    const char *brace = strchr(place->text, '{');
    return (!brace || brace[1] == '\0') && strstr(place->text, "void ");
}

static void quote_place(printer *p, const ir_place *place) {
    if (is_same_line(p->place, place) && p->place->within == place->within)
        return;
    ARENA_PUSH(&p->memory, p->marks, p->mark_count, ((remark_mark){p->out->length, place}));
    print_indent(p);
    text_put(p->out, "/* ");
    if (place->file != p->kernel->place->file) {
        const char *slash = strrchr(place->file, '/');
        literal_comment(p->out, slash ? slash + 1 : place->file);
        text_put(p->out, ":");
    }
    text_format(p->out, "%u: ", place->line);
    if (place->within)
        text_format(p->out, "inside %.*s()", library_stem_length(place->within), place->within);
    else if (is_heading(p, place))
        text_put(p->out, "the kernel's parameters");
    else
        literal_comment(p->out, place->text);
    text_put(p->out, " */\n");
    p->place = place;
}

/* The scalar target points the debugger at the kernel's source; the others quote it. */
static void show_place(printer *p, const ir_node *node) {
    const bool directive = p->id == TARGET_SCALAR && p->role == FUNCTION_BOX;
    const ir_place *place = node->place;
    if (!place && p->place && ir_class_of(node) == IR_CLASS_CONTROL) {
        ARENA_PUSH(&p->memory, p->marks, p->mark_count, ((remark_mark){p->out->length, NULL}));
        p->place = NULL;
    }
    if (!place || p->role == FUNCTION_RARE || node->op == IR_INPUT)
        return;
    if (!print_only_prepares(node))
        quote_place(p, place);
    if (directive) {
        text_format(p->out, "#line %u ", place->line);
        literal_string(p->out, place->file);
        text_put(p->out, "\n");
    }
}

/* Writes "T name", for a constant or a variable. */
static void declare(printer *p, ir_type type, const char *name, bool constant) {
    print_indent(p);
    text_put(p->out, constant && type.space == IR_VALUE ? "const " : "");
    print_type(p, type);
    text_put(p->out, constant && type.space != IR_VALUE ? "const " : "");
    text_put(p->out, name);
}

static void end_with(printer *p, const ir_node *value) {
    text_put(p->out, " = ");
    print_value(p, value);
    text_put(p->out, ";\n");
}

static void open_block(printer *p, const char *closing) {
    text_put(p->out, closing);
    p->indent += INDENT;
}

static void close_block(printer *p) {
    p->indent -= INDENT;
    print_line(p, "}");
}

static bool is_true(const ir_node *node) {
    return ir_is_const(node) && node->detail.bits;
}

static void open_if(printer *p, const ir_node *condition, bool hides) {
    print_indent(p);
    text_put(p->out, hides ? "if (SK_HIDE(" : "if (");
    print_value(p, condition);
    open_block(p, hides ? ")) {\n" : ") {\n");
}

/* ---- Control ---- */

/* Whether a value's text names a variable that a loop carries in a slot before this one. */
static bool reads_earlier(const printer *p, const ir_node *value, const ir_node *loop,
                          uint32_t slot) {
    const uint32_t first = ir_first_carried(loop);
    if (value->op == IR_ARGUMENT && value->region->owner == loop)
        return value->detail.index >= first && value->detail.index < first + slot;
    for (uint32_t i = 0; p->inlined[value->id] && i < value->operand_count; i++)
        if (reads_earlier(p, value->operands[i], loop, slot))
            return true;
    return false;
}

/* Gives a control node's variables new values, all at once. */
static void assign(printer *p, const ir_node *control, ir_node *const *values) {
    const uint32_t count = control->control->result_count;
    const char **staged = (const char **)ARENA_ARRAY(&p->memory, const char *, count);
    for (uint32_t i = 0; i < count; i++) {
        if (!reads_earlier(p, values[i], control, i))
            continue;
        if (p->inlined[values[i]->id])
            show_place(p, values[i]);
        staged[i] =
            names_claim(&p->scope, arena_format(&p->memory, "new_%s",
                                                p->names[control->control->results[i]->id]));
        declare(p, values[i]->type, staged[i], true);
        end_with(p, values[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        const char *variable = p->names[control->control->results[i]->id];
        if (staged[i]) {
            print_line(p, "%s = %s;", variable, staged[i]);
        } else if (p->names[values[i]->id] != variable) {
            if (p->inlined[values[i]->id])
                show_place(p, values[i]);
            print_indent(p);
            text_put(p->out, variable);
            end_with(p, values[i]);
        }
    }
}

static void print_side(printer *p, const ir_region *region) {
    print_region(p, region);
    assign(p, region->owner, region->yields);
}

/* Where the second side only yields, the variables start with its values and it is left out. */
static void print_if(printer *p, const ir_node *node) {
    const ir_control *control = node->control;
    const ir_region *second = control->regions[1];
    for (uint32_t i = 0; i < control->result_count; i++) {
        declare(p, control->results[i]->type, print_claim(p, control->results[i]), false);
        if (second->first)
            text_put(p->out, ";\n");
        else
            end_with(p, second->yields[i]);
    }
    open_if(p, node->operands[0], false);
    print_side(p, control->regions[0]);
    if (second->first) {
        p->indent -= INDENT;
        print_line(p, "} else {");
        p->indent += INDENT;
        print_side(p, second);
    }
    close_block(p);
    print_catch(p, node);
}

static void open_for(printer *p, const ir_node *loop) {
    const ir_node *counter = ir_body(loop)->arguments[0];
    const char *name = print_claim(p, counter);
    text_format(p->out, "for (%s %s = ", print_kind_name(counter->type.kind), name);
    print_value(p, loop->operands[0]);
    text_format(p->out, "; %s < ", name);
    print_value(p, loop->operands[1]);
    text_format(p->out, loop->detail.index == 1 ? "; %s++" : "; %s += %u", name,
                loop->detail.index);
    open_block(p, ") {\n");
}

static void print_loop(printer *p, const ir_node *loop) {
    const ir_region *body = ir_body(loop);
    for (uint32_t i = 0; i < body->yield_count; i++) {
        const ir_node *carried = body->arguments[ir_first_carried(loop) + i];
        const ir_node *result = loop->control->results[i];
        p->names[carried->id] = p->names[result->id] =
            print_claim(p, carried->name ? carried : result);
        declare(p, carried->type, p->names[carried->id], false);
        end_with(p, loop->operands[ir_first_initial(loop) + i]);
    }
    if (p->machine->device && loop->detail.param)
        print_line(p, "#pragma unroll %u", loop->detail.param);
    print_indent(p);
    if (loop->op == IR_FOR)
        open_for(p, loop);
    else
        open_block(p, "for (;;) {\n");
    print_side(p, body);
    close_block(p);
}

static void print_exit(printer *p, const ir_node *node) {
    open_if(p, node->operands[0], print_hides_exit(p, node->operands[0]));
    assign(p, node->region->owner, node->operands + 1);
    print_line(p, "break;");
    close_block(p);
}

/* ---- Effects ---- */

static void print_fail(printer *p, const ir_node *node) {
    const bool conditional = !is_true(node->operands[0]);
    if (conditional)
        open_if(p, node->operands[0], print_hides_exit(p, node->operands[0]));
    print_indent(p);
    const bool is_cramped = p->machine->device && p->unit->entry && p->unit->entry->resident;
    text_format(p->out, "sk_fail%s(fault, %s%u, %s", is_cramped ? "_aside" : "",
                p->machine->device ? "tag, " : "", node->site + 1U,
                node->operands[1]->type.kind == IR_U64 ? "sk_i64_bits_u64(" : "");
    print_value(p, node->operands[1]);
    text_put(p->out, node->operands[1]->type.kind == IR_U64 ? "), " : ", ");
    print_list(p, node->operands + 2, node->operand_count - 2);
    text_put(p->out, ");\n");
    print_leave(p, node);
    if (conditional)
        close_block(p);
}

static void print_fold(printer *p, const ir_node *node) {
    const uint32_t index = node->detail.index;
    const char *kind = ir_kind_name(node->operands[0]->type.kind);
    print_indent(p);
    if (p->fold_names) {
        text_put(p->out, p->fold_names[index]);
        end_with(p, node->operands[0]);
        return;
    }
    text_format(p->out, "partials[%u].%s = sk_%s_%s(partials[%u].%s, ", index, kind,
                ir_ops[p->kernel->folds[index].op].name, kind, index, kind);
    print_value(p, node->operands[0]);
    text_put(p->out, ");\n");
}

/* OpenCL has no "ll", and marks 64 bits with "l". Without that, PoCL prints a double as a float. */
static const char *format_for(printer *p, const ir_node *node) {
    if (p->id != TARGET_OPENCL)
        return node->detail.format;
    text result = {.owner = &p->memory};
    ir_node *const *value = node->operands;
    for (const char *at = node->detail.format; *at;) {
        const bool converts = at[0] == '%' && at[1] != '%';
        const size_t length = converts ? 1 + strspn(at + 1, "-+ #0123456789.") : 1 + (at[0] == '%');
        text_append(&result, at, length);
        at += length;
        if (converts && ir_kind_size((*value++)->type.kind) == 8) {
            text_put(&result, "l");
            at += strspn(at, "l");
        }
    }
    return text_string(&result);
}

static void print_printf(printer *p, const ir_node *node) {
    print_indent(p);
    text_put(p->out, "printf(");
    literal_string(p->out, format_for(p, node));
    for (uint32_t i = 0; i < node->operand_count; i++) {
        const ir_kind kind = node->operands[i]->type.kind;
        const bool cast = p->id != TARGET_OPENCL && (kind == IR_I64 || kind == IR_U64);
        text_put(p->out, !cast            ? ", "
                         : kind == IR_I64 ? ", (long long)("
                                          : ", (unsigned long long)(");
        print_value(p, node->operands[i]);
        text_put(p->out, cast ? ")" : "");
    }
    text_put(p->out, ");\n");
}

/* Results after the first come back through pointers. A function that the unit has not defined is
 * the target's own, under its name without the type. */
static void print_call(printer *p, const ir_node *node) {
    const ir_control *control = node->control;
    const ir_function *callee = node->detail.callee;
    const char *defined = print_global(p->unit, callee);
    for (uint32_t i = control->result_count; i-- > 0;) {
        declare(p, control->results[i]->type, print_claim(p, control->results[i]), i == 0);
        text_put(p->out, i ? ";\n" : " = ");
    }
    if (defined)
        text_put(p->out, defined);
    else
        text_append(p->out, callee->name, (size_t)library_stem_length(callee->name));
    text_put(p->out, "(");
    print_list(p, node->operands, node->operand_count);
    for (uint32_t i = 1; i < control->result_count; i++)
        text_format(p->out, ", &%s", p->names[control->results[i]->id]);
    text_put(p->out, ");\n");
}

static void print_local(printer *p, const ir_node *node) {
    declare(p, node->type, print_claim(p, node), false);
    text_format(p->out, node->detail.kind == IR_UNSET ? "[%u];\n" : "[%u] = {0};\n",
                node->detail.index);
}

static void print_effect(printer *p, const ir_node *node) {
    print_indent(p);
    print_store(p, node);
    text_put(p->out, ";\n");
}

static void print_packed_effect(printer *p, const ir_node *node) {
    (p->machine->device ? print_group_statement : print_scatter_statement)(p, node);
}

static void print_constant(printer *p, const ir_node *node);

static void print_invocation(printer *p, const ir_node *node) {
    if (node->type.kind != IR_VOID) {
        print_constant(p, node);
        return;
    }
    print_indent(p);
    print_definition(p, node);
    text_put(p->out, ";\n");
}

static void print_prefetch(printer *p, const ir_node *node) {
    print_indent(p);
    text_put(p->out, "sk_prefetch(");
    print_list(p, node->operands, 2);
    text_put(p->out, ");\n");
}

static void print_constant(printer *p, const ir_node *node) {
    declare(p, node->type, print_claim(p, node), true);
    text_put(p->out, " = ");
    print_definition(p, node);
    text_put(p->out, ";\n");
}

void print_region(printer *p, const ir_region *region) {
    static void (*const printers[IR_OP_COUNT])(printer *, const ir_node *) = {
        [IR_IF] = print_if,
        [IR_LOOP] = print_loop,
        [IR_FOR] = print_loop,
        [IR_EXIT] = print_exit,
        [IR_FAIL] = print_fail,
        [IR_FOLD] = print_fold,
        [IR_PRINT] = print_printf,
        [IR_CALL] = print_call,
        [IR_STEP] = print_step,
        [IR_QUERY] = print_query,
        [IR_LOCAL] = print_local,
        [IR_STORE] = print_effect,
        [IR_SET] = print_effect,
        [IR_STORE_PACKED] = print_packed_effect,
        [IR_BARRIER] = print_group_statement,
        [IR_TEAM] = print_group_statement,
        [IR_COPY] = print_group_statement,
        [IR_AWAIT] = print_group_statement,
        [IR_ENQUEUE] = print_scatter_statement,
        [IR_ATOMIC] = print_scatter_statement,
        [IR_STORE_LANES] = print_scatter_statement,
        [IR_SCATTER] = print_effect,
        [IR_STORE_WORDS] = print_effect,
        [IR_TRANSPOSE] = print_effect,
        [IR_INVOKE] = print_invocation,
        [IR_SEND] = spu_print_send,
        [IR_PREFETCH] = print_prefetch,
    };
    IR_EACH (node, region) {
        if (p->inlined[node->id] || p->names[node->id])
            continue;
        show_place(p, node);
        (printers[node->op] ? printers[node->op] : print_constant)(p, node);
    }
}
