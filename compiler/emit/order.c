/* From an ordered_plan to an sk_order. */
#include "emit/order.h"

#include "emit/descriptor.h"
#include "passes/ordered.h"
#include "passes/weight.h"

/* A scan joins about three times for each term, and moves it twice. */
enum { SCAN_JOINS = 3, MOVE_WEIGHT = 3 };

typedef struct tree_printer {
    source_unit *c;
    spu_source *spu;
    planner *passes;
    const plan *shared;
} tree_printer;

/* Frees the code. */
static const char *put_function(const tree_printer *t, target_id id, ir_function *code,
                                const char *where, tree_way climb) {
    static const char *const words[][2] = {{"up", "the total of each group"},
                                           {"down", "the prefixes within each group"},
                                           {"across", "the total of each column"}};
    if (!code)
        return "NULL";
    const ordered_plan *order = t->shared->order;
    const char *kernel = order->kernel->name;
    arena *memory = t->c->names.memory;
    const char *name = print_function(
        id == TARGET_SPU ? &t->spu->unit : t->c, &order->on_cpu, code, id, FUNCTION_BOX,
        arena_format(memory, "%s_%s_%s", kernel, where, words[climb][0]),
        arena_format(memory, "%s: %s of %u nodes.", kernel, words[climb][1], order->radix));
    if (id == TARGET_SPU)
        name = spu_put_climb(t->spu, t->c, t->passes, t->shared, climb, code, name);
    ir_function_free(code);
    return name;
}

static const char *put_tree(const tree_printer *t, target_id id, bool any) {
    const tree_code code = ordered_trees(t->passes, t->shared->order, id, any);
    const char *where = any ? "any" : targets[id].name;
    const char *up = put_function(t, id, code.up, where, TREE_UP);
    const char *down = put_function(t, id, code.down, where, TREE_DOWN);
    const char *across = put_function(t, id, code.across, where, TREE_ACROSS);
    return arena_format(t->c->names.memory, "{%s, %s, %s, %u}", up, down, across,
                        any ? 0 : targets[id].lanes);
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

void order_print(source_unit *c, spu_source *spu, planner *passes, const plan *shared,
                 uint32_t wanted, text *members) {
    const ordered_plan *order = shared->order;
    text own = {.owner = c->names.memory};
    const tree_printer trees = {c, spu, passes, shared};
    bool has_any = false;
    for (target_id id = 0; id < TARGET_COUNT && order->combine; id++) {
        if (!(wanted >> id & 1) || targets[id].device)
            continue;
        if (!has_any)
            text_format(&own, "    .any = %s,\n", put_tree(&trees, TARGET_SCALAR, true));
        has_any = true;
        const char *tree = put_tree(&trees, id, false);
        print_open_guard(c, id, &own);
        text_format(&own, "    .trees[%s] = %s,\n", descriptor_target(id), tree);
        print_close_guard(c, id, &own);
    }
    put_lists(c, order, &own);
    const char *name = descriptor_name(c, order->kernel, "order");
    text_format(c->out,
                "\nstatic const sk_order %s = {\n    .scans = %s,\n    .only_reads = %s,\n"
                "    .pushes_in_place = %s,\n    .takes_grids = %u,\n    .radix = %u,\n    "
                ".board_words = %u,\n    .cost = %u,\n%s};\n",
                name, order->kernel->scans ? "true" : "false", order->only_reads ? "true" : "false",
                order->pushes_once ? "true" : "false", order->takes_grids, order->radix,
                ordered_board_words(order), cost_of(order), text_string(&own));
    text_format(members, "    .order = &%s,\n", name);
}
