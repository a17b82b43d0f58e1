/* What only the entries of a device have: their heads, and the statements of a group. */
#include "emit/printer.h"

enum { INDENT = 4, LARGEST_GROUP = 256 };

/* ---- Statements ---- */

static void put_packed_place(printer *p, const ir_node *address, uint32_t lanes) {
    text_put(p->out, "*(");
    print_type(p, (ir_type){address->type.kind, (uint8_t)lanes, address->type.space});
    text_put(p->out, p->inlined[address->id] ? ")(" : ")");
    print_value(p, address);
    text_put(p->out, p->inlined[address->id] ? ")" : "");
}

void print_packed(printer *p, const ir_node *node) {
    const ir_node *operand = node->operands[0];
    if (node->op == IR_LOAD_PACKED) {
        put_packed_place(p, operand, node->type.lanes);
        return;
    }
    text_put(p->out, p->inlined[operand->id] ? "(" : "");
    print_value(p, operand);
    text_format(p->out, "%s.%c", p->inlined[operand->id] ? ")" : "", "xyzw"[node->detail.index]);
}

static void print_packed_store(printer *p, const ir_node *node) {
    const ir_kind kind = node->operands[0]->type.kind;
    const uint32_t lanes = node->operand_count - 1;
    text_format(p->out, "%*s", p->indent, "");
    put_packed_place(p, node->operands[0], lanes);
    text_format(p->out, p->id == TARGET_CUDA ? " = sk_%sx%u{" : " = (sk_%sx%u)(",
                ir_kind_name(kind), lanes);
    for (uint32_t i = 1; i <= lanes; i++) {
        const bool narrows = kind != node->operands[i]->type.kind;
        text_put(p->out, i > 1 ? ", " : "");
        if (narrows)
            text_format(p->out, "(%s)(", print_kind_name(kind));
        print_value(p, node->operands[i]);
        text_put(p->out, narrows ? ")" : "");
    }
    text_put(p->out, p->id == TARGET_CUDA ? "};\n" : ");\n");
}

static void print_team(printer *p, const ir_node *node) {
    const char *name = print_claim(p, node);
    const char *kind = ir_kind_name(node->type.kind);
    text_format(p->out, "%*s%s %s = ", p->indent, "", print_kind_name(node->type.kind), name);
    print_value(p, node->operands[0]);
    text_put(p->out, ";\n");
    text_format(p->out, "%*sSK_TEAM_FOLD(%s, sk_%s_%s, %s, %u, ", p->indent, "", kind,
                ir_ops[node->detail.kind].name, kind, name, node->detail.index);
    print_list(p, node->operands + 1, 2);
    text_put(p->out, ");\n");
}

static void print_copy(printer *p, const ir_node *node) {
    text_format(p->out, "%*ssk_start_copy(", p->indent, "");
    print_list(p, node->operands, 2);
    text_put(p->out, ");\n");
}

void print_group_statement(printer *p, const ir_node *node) {
    if (node->op == IR_STORE_PACKED)
        print_packed_store(p, node);
    else if (node->op == IR_TEAM)
        print_team(p, node);
    else if (node->op == IR_COPY)
        print_copy(p, node);
    else
        print_line(p, "%s", node->op == IR_AWAIT ? "sk_await_copies();" : "SK_BARRIER();");
}

/* A thread that fails must still meet its group at the barriers. */
void print_leave(printer *p, const ir_node *fail) {
    const ir_node *around = fail->region->owner;
    while (around && !(around->op == IR_IF && around->detail.param == IR_CATCH))
        around = around->region->owner;
    if (around) {
        print_line(p, "sk_running = false;");
        print_line(p, "goto caught_%u;", around->id);
    } else {
        p->skips_to_fold = true;
        print_line(p, "%s", p->fold_names ? "goto done;" : "return;");
    }
}

void print_catch(printer *p, const ir_node *branch) {
    if (branch->detail.param == IR_CATCH && ir_has(ir_body(branch), IR_FAIL))
        text_format(p->out, "caught_%u:;\n", branch->id);
}

/* ---- Entries ---- */

/* OpenCL's host cannot point into a buffer, so each array comes with its offset. */
static void put_offset(printer *p, const ir_node *data, text *moves) {
    const char *name = p->names[data->id];
    const char *offset =
        names_claim(&p->scope, arena_format(&p->memory, "%s_offset",
                                            p->kernel->params[data->detail.param].name));
    text_format(p->out, " int64_t %s,", offset);
    text_format(moves, "    %s = (__global %s *)((__global char *)%s + %s);\n", name,
                print_kind_name(data->type.kind), name, offset);
}

/* A gather array overlaps nothing that is written; an input stream may be an output as well. */
static void put_parameters(printer *p, const ir_function *code) {
    text moves = {.owner = &p->memory};
    const ir_node **all = print_parameters(code, &p->memory);
    for (size_t i = 0; all[i]; i++) {
        const ir_node *node = all[i];
        const bool goes_on = i > 0 && node->detail.index % IR_AXES > 0 &&
                             print_parameter_group(all[i - 1]) == print_parameter_group(node);
        text_put(p->out, goes_on ? " " : "\n    ");
        print_type(p, ir_with_kind(node->type, print_stored_kind(p->kernel, node)));
        if (node->type.space != IR_VALUE &&
            p->kernel->params[node->detail.param].role == IR_ROLE_GATHER)
            text_put(p->out, p->id == TARGET_CUDA ? "__restrict__ " : "restrict ");
        text_format(p->out, "%s,", print_claim(p, node));
        if (p->id == TARGET_OPENCL && node->detail.kind == IR_INPUT_DATA)
            put_offset(p, node, &moves);
    }
    if (ir_has(code->body, IR_FOLD))
        text_put(p->out, "\n    SK_GLOBAL sk_cell *partials,");
    text_put(p->out, "\n    SK_GLOBAL sk_fault *fault, uint32_t tag) {\n");
    text_put(p->out, text_string(&moves));
}

/* OpenCL wants shared memory declared in the outermost scope. */
static void declare_shared(printer *p, const ir_function *code) {
    if (ir_has(code->body, IR_FOLD) || ir_has(code->body, IR_TEAM))
        print_line(p, "SK_GROUP_SCRATCH;");
    IR_EACH (node, code->body)
        if (node->op == IR_SHARED_ARRAY)
            print_line(p, "SK_SHARED %s %s[%u] __attribute__((aligned(16)));",
                       print_kind_name(node->type.kind), print_claim(p, node), node->detail.index);
    if (ir_has(code->body, IR_RUNNING))
        print_line(p, "bool sk_running = true;");
}

static ir_kind kind_of_fold(const ir_kernel *kernel, const ir_fold *fold) {
    return ir_value_kind(kernel->params[fold->param].element->fields[fold->field].kind);
}

static void print_folding(printer *p, const ir_function *code) {
    const ir_kernel *kernel = p->kernel;
    p->fold_names = ARENA_ARRAY(&p->memory, const char *, kernel->fold_count);
    for (uint32_t i = 0; i < kernel->fold_count; i++) {
        p->fold_names[i] = names_claim(&p->scope, "thread_total");
        print_line(p, "%s %s = 0;", print_kind_name(kind_of_fold(kernel, &kernel->folds[i])),
                   p->fold_names[i]);
    }
    print_line(p, "{");
    p->indent += INDENT;
    print_region(p, code->body);
    p->indent -= INDENT;
    text_put(p->out, p->skips_to_fold ? "    }\ndone:\n" : "    }\n");
    for (uint32_t i = 0; i < kernel->fold_count; i++) {
        const char *kind = ir_kind_name(kind_of_fold(kernel, &kernel->folds[i]));
        print_line(p, "SK_GROUP_FOLD(%s, sk_%s_%s, %s, partials, %u, %u);", kind,
                   ir_ops[kernel->folds[i].op].name, kind, p->fold_names[i], kernel->fold_count, i);
    }
}

/* Blocks and teams overlap their loads within a thread, so they ask for registers, not occupancy.
 */
void print_entry(printer *p, const ir_function *code, const char *name) {
    const device_entry *entry = p->unit->entry;
    const bool is_fixed = entry->layout == DEVICE_BLOCK || entry->layout == DEVICE_WINDOWS;
    const bool is_greedy = entry->layout == DEVICE_BLOCK || entry->layout == DEVICE_TEAMS_X ||
                           entry->layout == DEVICE_TEAMS_Y;
    if (p->id == TARGET_CUDA && entry->layout == DEVICE_ORDERED)
        text_format(p->out, "extern \"C\" __global__ void __launch_bounds__(%u, %u) ",
                    entry->threads, entry->load);
    else if (p->id == TARGET_CUDA && entry->resident)
        text_format(p->out, "extern \"C\" __global__ void __launch_bounds__(%u, SK_RESIDENT(%u)) ",
                    LARGEST_GROUP, entry->resident);
    else if (p->id == TARGET_CUDA)
        text_format(p->out, "extern \"C\" __global__ void __launch_bounds__(%u%s) ",
                    is_fixed ? entry->threads : LARGEST_GROUP, is_greedy ? ", 1" : "");
    else
        text_put(p->out, "__kernel void ");
    text_format(p->out, "%s(", name);
    put_parameters(p, code);
    declare_shared(p, code);
    if (ir_has(code->body, IR_FOLD))
        print_folding(p, code);
    else
        print_region(p, code->body);
}
