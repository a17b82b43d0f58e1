/* From an ordered_plan to an sk_order. */
#include "emit/order.h"

#include "emit/descriptor.h"
#include "passes/ordered.h"
#include "passes/weight.h"

#include <streamrt/order.h>

/* A scan joins about three times for each term, and moves it twice. */
enum { SCAN_JOINS = 3, MOVE_WEIGHT = 3 };

typedef struct tree_printer {
    source_unit *c;
    spu_source *spu;
    planner *passes;
    const plan *shared;
} tree_printer;

/* Frees the code. */
static datum put_function(const tree_printer *t, target_id id, ir_function *code, const char *where,
                          tree_way climb) {
    static const char *const words[][2] = {{"up", "the total of each group"},
                                           {"down", "the prefixes within each group"},
                                           {"across", "the total of each column"}};
    if (!code)
        return DATUM_NULL;
    const ordered_plan *order = t->shared->order;
    const char *kernel = order->kernel->name;
    arena *memory = t->c->names.memory;
    datum function = descriptor_function(
        id == TARGET_SPU ? &t->spu->unit : t->c, &order->on_cpu, code, id, FUNCTION_BOX,
        arena_format(memory, "%s_%s_%s", kernel, where, words[climb][0]),
        arena_format(memory, "%s: %s of %u nodes.", kernel, words[climb][1], order->radix));
    if (id == TARGET_SPU)
        function.spelling =
            spu_put_climb(t->spu, t->c, t->passes, t->shared, climb, code, function.spelling);
    ir_function_free(code);
    return function;
}

static datum put_tree(const tree_printer *t, target_id id, bool any) {
    const tree_code code = ordered_trees(t->passes, t->shared->order, id, any);
    const char *where = any ? "any" : targets[id].name;
    record tree = RECORD(t->c, sk_tree, RECORD_ROW);
    record_set(&tree, FIELD(sk_tree, up), put_function(t, id, code.up, where, TREE_UP));
    record_set(&tree, FIELD(sk_tree, down), put_function(t, id, code.down, where, TREE_DOWN));
    record_set(&tree, FIELD(sk_tree, across), put_function(t, id, code.across, where, TREE_ACROSS));
    record_number(&tree, FIELD(sk_tree, lanes), any ? 0 : targets[id].lanes);
    return record_value(&tree);
}

static void put_trees(const tree_printer *t, uint32_t wanted, record *own) {
    bool has_any = false;
    for (target_id id = 0; id < TARGET_COUNT; id++) {
        if (!(wanted >> id & 1) || targets[id].device)
            continue;
        if (!has_any)
            record_set(own, FIELD(sk_order, any), put_tree(t, TARGET_SCALAR, true));
        has_any = true;
        const datum tree = put_tree(t, id, false);
        print_open_guard(t->c, id, &own->members);
        record_set(own, FIELD_AT(t->c, sk_order, trees, descriptor_target(id)), tree);
        print_close_guard(t->c, id, &own->members);
    }
}

static void put_lists(const ordered_plan *order, record *own) {
    record_table results = RECORD_TABLE(own->c, sk_ordered_result);
    for (uint32_t i = 0; i < order->result_count; i++) {
        record row = RECORD(own->c, sk_ordered_result, RECORD_ROW);
        record_number(&row, FIELD(sk_ordered_result, param), order->results[i].param);
        record_number(&row, FIELD(sk_ordered_result, source), order->results[i].source);
        record_add(&results, record_value(&row), NULL);
    }
    descriptor_list(own, order->kernel, &results, FIELD(sk_order, results),
                    FIELD(sk_order, result_count));

    record_table pushes = RECORD_TABLE(own->c, sk_ordered_push);
    for (uint32_t i = 0; i < order->push_count; i++) {
        record row = RECORD(own->c, sk_ordered_push, RECORD_ROW);
        record_number(&row, FIELD(sk_ordered_push, param), order->pushes[i].param);
        record_number(&row, FIELD(sk_ordered_push, most), order->pushes[i].most);
        record_add(&pushes, record_value(&row), NULL);
    }
    descriptor_list(own, order->kernel, &pushes, FIELD(sk_order, pushes),
                    FIELD(sk_order, push_count));
}

static uint32_t cost_of(const ordered_plan *order) {
    const uint32_t join = order->combine ? weight_of_region(order->combine->body) +
                                               MOVE_WEIGHT * order->kernel->fold_count
                                         : 0;
    return join * (order->kernel->scans ? SCAN_JOINS : 1) + 2 * MOVE_WEIGHT * order->push_count;
}

void order_print(spu_source *spu, planner *passes, const plan *shared, uint32_t wanted,
                 record *members) {
    source_unit *c = members->c;
    const ordered_plan *order = shared->order;
    record own = RECORD(c, sk_order, RECORD_BLOCK);
    record_set(&own, FIELD(sk_order, scans), datum_truth(order->kernel->scans));
    record_set(&own, FIELD(sk_order, only_reads), datum_truth(order->only_reads));
    record_set(&own, FIELD(sk_order, pushes_in_place), datum_truth(order->pushes_once));
    record_number(&own, FIELD(sk_order, takes_grids), order->takes_grids);
    record_number(&own, FIELD(sk_order, radix), order->radix);
    record_number(&own, FIELD(sk_order, board_words), ordered_board_words(order));
    record_set(&own, FIELD(sk_order, cost), datum_float(c, (float)cost_of(order)));
    if (order->combine)
        put_trees(&(tree_printer){c, spu, passes, shared}, wanted, &own);
    put_lists(order, &own);
    record_set(members, FIELD(sk_kernel, order),
               record_define(&own, descriptor_name(c, order->kernel, "order")));
}
