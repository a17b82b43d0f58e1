/* From an ordered_plan to an sk_order. */
#include "emit/order.h"

#include "emit/descriptor.h"
#include "passes/ordered.h"
#include "passes/weight.h"

/* A scan joins about three times for each term, and moves it twice. */
enum { SCAN_JOINS = 3, MOVE_WEIGHT = 3 };

/* Frees the code. */
static const char *put_function(source_unit *c, const ordered_plan *order, target_id id,
                                ir_function *code, const char *name, const char *job) {
    if (!code)
        return "NULL";
    const char *kernel = order->kernel->name;
    name = print_function(
        c, &order->on_cpu, code, id, FUNCTION_BOX,
        arena_format(c->names.memory, "%s_%s", kernel, name),
        arena_format(c->names.memory, "%s: %s of %u nodes.", kernel, job, order->radix));
    ir_function_free(code);
    return name;
}

static const char *put_tree(source_unit *c, planner *passes, const ordered_plan *order,
                            target_id id, bool any) {
    arena *memory = c->names.memory;
    const tree_code code = ordered_trees(passes, order, id, any);
    const char *where = any ? "any" : targets[id].name;
    const char *up = put_function(c, order, id, code.up, arena_format(memory, "%s_up", where),
                                  "the total of each group");
    const char *down = put_function(c, order, id, code.down, arena_format(memory, "%s_down", where),
                                    "the prefixes within each group");
    const char *across =
        put_function(c, order, id, code.across, arena_format(memory, "%s_across", where),
                     "the total of each column");
    return arena_format(memory, "{%s, %s, %s, %u}", up, down, across, any ? 0 : targets[id].lanes);
}

static void put_lists(source_unit *c, const ordered_plan *order, text *members) {
    if (order->result_count) {
        const char *name = descriptor_name(c, order->kernel, "results");
        text_format(c->out, "\nstatic const sk_ordered_result %s[] = {\n", name);
        for (uint32_t i = 0; i < order->result_count; i++)
            text_format(c->out, "    {%u, %u},\n", order->results[i].param,
                        order->results[i].source);
        text_put(c->out, "};\n");
        text_format(members, "    .results = %s,\n    .result_count = %u,\n", name,
                    order->result_count);
    }
    if (order->push_count) {
        const char *name = descriptor_name(c, order->kernel, "pushes");
        text_format(c->out, "\nstatic const sk_ordered_push %s[] = {\n", name);
        for (uint32_t i = 0; i < order->push_count; i++)
            text_format(c->out, "    {%u, %u},\n", order->pushes[i].param, order->pushes[i].most);
        text_put(c->out, "};\n");
        text_format(members, "    .pushes = %s,\n    .push_count = %u,\n", name, order->push_count);
    }
}

static uint32_t cost_of(const ordered_plan *order) {
    const uint32_t join = order->combine ? weight_of_region(order->combine->body) +
                                               MOVE_WEIGHT * order->kernel->fold_count
                                         : 0;
    return join * (order->kernel->scans ? SCAN_JOINS : 1) + 2 * MOVE_WEIGHT * order->push_count;
}

void order_print(source_unit *c, planner *passes, const plan *shared, uint32_t wanted,
                 text *members) {
    const ordered_plan *order = shared->order;
    text own = {.owner = c->names.memory};
    bool has_any = false;
    for (target_id id = 0; id < TARGET_COUNT && order->combine; id++) {
        if (!(wanted >> id & 1) || targets[id].device)
            continue;
        if (!has_any)
            text_format(&own, "    .any = %s,\n", put_tree(c, passes, order, TARGET_SCALAR, true));
        has_any = true;
        const char *tree = put_tree(c, passes, order, id, false);
        print_open_guard(c, id, &own);
        text_format(&own, "    .trees[%s] = %s,\n", descriptor_target(id), tree);
        print_close_guard(c, id, &own);
    }
    put_lists(c, order, &own);
    const char *name = descriptor_name(c, order->kernel, "order");
    text_format(c->out,
                "\nstatic const sk_order %s = {\n    .scans = %s,\n    .only_reads = %s,\n"
                "    .pushes_in_place = %s,\n    .runs_alone = %s,\n    .radix = %u,\n    "
                ".board_words = %u,\n    .cost = %u,\n%s};\n",
                name, order->kernel->scans ? "true" : "false", order->only_reads ? "true" : "false",
                order->pushes_once ? "true" : "false",
                ordered_runs_alone(shared) ? "true" : "false", order->radix,
                ordered_board_words(order), cost_of(order), text_string(&own));
    text_format(members, "    .order = &%s,\n", name);
}
