/* Whole functions: their heads for each role, and the tables and functions that they need. */
#include "emit/literal.h"
#include "emit/printer.h"
#include "emit/spu.h"

#include <ctype.h>

enum { INDENT = 4, VALUES_IN_ROW = 6 };

struct unit_global {
    const void *object;
    const char *name;
};

const char *print_global(const source_unit *unit, const void *object) {
    for (uint32_t i = unit->global_count; i-- > 0;)
        if (unit->globals[i].object == object)
            return unit->globals[i].name;
    return 0;
}

void print_open_guard(const source_unit *unit, target_id id, text *out) {
    if (unit->portable && targets[id].architecture)
        text_format(out, "#ifdef %s\n", targets[id].architecture);
}

void print_close_guard(const source_unit *unit, target_id id, text *out) {
    text_put(out, unit->portable && targets[id].architecture ? "#endif\n" : "");
}

void print_add_global(source_unit *unit, const void *object, const char *name) {
    ARENA_PUSH(unit->names.memory, unit->globals, unit->global_count,
               ((struct unit_global){object, name}));
}

/* An OpenCL device without doubles still compiles the rest of the module. */
static const char open_doubles[] = "\n#ifndef SK_NO_DOUBLE";
static const char close_doubles[] = "#endif\n";

static void find_double(const ir_node *node, void *state) {
    bool *found = state;
    *found |= node->type.kind == IR_F64;
    for (uint32_t i = 0; i < node->operand_count; i++)
        *found |= node->operands[i]->type.kind == IR_F64;
}

static const char *define_table(source_unit *unit, const ir_table *table, target_id id) {
    const char *name = names_claim(&unit->names, table->name);
    const bool guarded = id == TARGET_OPENCL && table->kind == IR_F64;
    text_put(unit->out, guarded ? open_doubles : "");
    text_format(unit->out, "\nSK_CONSTANT %s %s[%u] = {", print_kind_name(table->kind), name,
                table->length);
    for (uint32_t i = 0; i < table->length; i++) {
        text_put(unit->out, i % VALUES_IN_ROW ? " " : "\n    ");
        (id == TARGET_SPU ? spu_literal : literal_number)(unit->out, table->kind, table->bits[i]);
        text_put(unit->out, ",");
    }
    text_format(unit->out, "\n};\n%s", guarded ? close_doubles : "");
    return name;
}

static void define_needed(const ir_node *node, void *state) {
    const printer *p = state;
    const bool rare = node->op == IR_CALL && node->detail.callee->rare;
    if ((!rare && node->op != IR_TABLE) || print_global(p->unit, node->detail.pointer))
        return;
    print_add_global(p->unit, node->detail.pointer,
                     rare ? print_function(p->unit, 0, node->detail.callee, p->id, FUNCTION_RARE,
                                           node->detail.callee->name, 0)
                          : define_table(p->unit, node->detail.table, p->id));
}

/* "SK_AVX2 ", which lets a function use an instruction set whatever the compiler's flags. */
static void put_attribute(printer *p) {
    if (!p->machine->architecture)
        return;
    text_put(p->out, "SK_");
    for (const char *at = p->machine->name; *at; at++)
        text_format(p->out, "%c", toupper(*at));
    text_put(p->out, " ");
}

/* ---- On the host ---- */

static void silence_unused(printer *p, const ir_function *code) {
    bool box = false;
    bool frame = false;
    IR_EACH (node, code->body) {
        const bool of_box =
            node->detail.kind == IR_INPUT_BOX_LO || node->detail.kind == IR_INPUT_BOX_HI;
        box |= node->op == IR_INPUT && of_box;
        frame |= node->op == IR_INPUT && !of_box;
    }
    if (!frame)
        print_line(p, "(void)frame;");
    if (!box && (p->role == FUNCTION_BOX || p->role == FUNCTION_FITS || p->role == FUNCTION_REACH))
        print_line(p, "(void)box;");
    if (p->role == FUNCTION_BOX && !ir_has(code->body, IR_FOLD))
        print_line(p, "(void)partials;");
    if ((p->role == FUNCTION_BOX || p->role == FUNCTION_STEPS) && !ir_has(code->body, IR_FAIL))
        print_line(p, "(void)fault;");
}

static void print_return(printer *p, const ir_function *code) {
    if (code->body->yield_count == 0)
        return;
    text_put(p->out, "    return ");
    print_value(p, code->body->yields[0]);
    text_put(p->out, ";\n");
}

static void print_for_host(printer *p, const ir_function *code, const char *name) {
    static const char *const heads[][2] = {
        [FUNCTION_BOX] = {"void", ", const sk_box *box, sk_cell *partials, sk_fault *fault"},
        [FUNCTION_CHECK] = {"void", ", sk_fault *fault"},
        [FUNCTION_FITS] = {"bool", ", const sk_box *box"},
        [FUNCTION_REACH] = {"void", ", const sk_box *box, sk_box *reach"},
        [FUNCTION_STEPS] = {"void", ", sk_run *run, sk_fault *fault"},
        [FUNCTION_COST] = {"float", ""}};
    put_attribute(p);
    text_format(p->out, "static %s %s(const sk_frame *frame%s) {\n", heads[p->role][0], name,
                heads[p->role][1]);
    silence_unused(p, code);
    print_tails(p, code);
    if (p->role == FUNCTION_STEPS)
        print_slots(p, code);
    if (p->role == FUNCTION_REACH)
        names_reserve(&p->scope, "reach");
    print_region(p, code->body);
    (p->role == FUNCTION_REACH ? print_reach : print_return)(p, code);
}

static void print_rare(printer *p, const ir_function *code, const char *name) {
    const ir_region *body = code->body;
    put_attribute(p);
    text_format(p->out, "SK_RARE %s %s(", print_kind_name(body->yields[0]->type.kind), name);
    for (uint32_t i = 0; i < body->argument_count; i++)
        text_format(p->out, "%s%s %s", i ? ", " : "",
                    print_kind_name(body->arguments[i]->type.kind),
                    print_claim(p, body->arguments[i]));
    for (uint32_t i = 1; i < body->yield_count; i++)
        text_format(p->out, ", %s *sk_result_%u", print_kind_name(body->yields[i]->type.kind), i);
    text_put(p->out, ") {\n");
    print_region(p, body);
    for (uint32_t i = 1; i < body->yield_count; i++) {
        text_format(p->out, "    *sk_result_%u = ", i);
        print_value(p, body->yields[i]);
        text_put(p->out, ";\n");
    }
    print_return(p, code);
}

/* After a function with #line directives, the file speaks for itself again. */
static void restore_line(source_unit *unit) {
    for (; unit->counted_bytes < unit->out->length; unit->counted_bytes++)
        unit->counted_lines += unit->out->bytes[unit->counted_bytes] == '\n';
    text_format(unit->out, "#line %u ", unit->counted_lines + 2);
    literal_string(unit->out, unit->file_name);
    text_put(unit->out, "\n");
}

/* Keeps a copy of the function, which starts at `start`, for the page of -explain=html. */
static void keep_code(printer *p, const char *name, size_t start) {
    remarks *log = p->kernel ? remarks_at(p->kernel->place) : NULL;
    if (!log || !log->keeps_code)
        return;
    remark_mark *marks = ARENA_ARRAY(log->memory, remark_mark, p->mark_count);
    for (uint32_t i = 0; i < p->mark_count; i++)
        marks[i] = (remark_mark){
            p->marks[i].offset - start,
            p->marks[i].place ? arena_copy(log->memory, p->marks[i].place, 1, sizeof(ir_place))
                              : NULL};
    const bool is_for_all = p->id == TARGET_SCALAR && p->role != FUNCTION_BOX;
    const remark_code code = {
        arena_format(log->memory, "%s", p->kernel->name),
        arena_format(log->memory, "%s", name),
        is_for_all ? TARGET_COUNT : p->id,
        arena_string(log->memory, p->out->bytes + start, p->out->length - start),
        marks,
        p->mark_count};
    ARENA_PUSH(log->memory, log->codes, log->code_count, code);
}

const char *print_function(source_unit *unit, const ir_kernel *kernel, const ir_function *code,
                           target_id id, function_role role, const char *wanted,
                           const char *comment) {
    static const char *const fixed_names[] = {"frame", "box", "partials", "fault", "tag", "done"};
    printer p = {.unit = unit,
                 .out = unit->out,
                 .kernel = kernel,
                 .id = id,
                 .machine = &targets[id],
                 .role = role,
                 .indent = INDENT};
    for (size_t i = 0; i < COUNT_OF(fixed_names); i++)
        names_reserve(&unit->names, fixed_names[i]);
    ir_walk(code->body, define_needed, &p);
    const char *name = names_claim(&unit->names, wanted);
    p.scope = (name_scope){.memory = &p.memory, .outer = &unit->names};
    p.names = ARENA_ARRAY(&p.memory, const char *, code->node_count);
    print_choose_inlined(&p, code);

    bool guarded = false;
    if (id == TARGET_OPENCL)
        ir_walk(code->body, find_double, &guarded);
    text_put(p.out, guarded ? open_doubles : "");
    print_open_guard(unit, id, p.out);
    /* By these lines the runtime compiles an entry without the others. */
    if (role == FUNCTION_ENTRY)
        text_format(p.out, "\n// entry %s", name);
    const size_t start = p.out->length + 1;
    text_format(p.out, comment ? "\n/* %s */\n" : "\n", comment);
    (role == FUNCTION_ENTRY  ? print_entry
     : role == FUNCTION_RARE ? print_rare
                             : print_for_host)(&p, code, name);
    text_put(p.out, "}\n");
    keep_code(&p, name, start);
    text_format(p.out, "%s%s", role == FUNCTION_ENTRY ? "// end of entry\n" : "",
                guarded ? close_doubles : "");
    print_close_guard(unit, id, p.out);
    if (id == TARGET_SCALAR && role == FUNCTION_BOX)
        restore_line(unit);
    arena_release(&p.memory);
    return name;
}
