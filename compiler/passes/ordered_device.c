/* The entries of a kernel that keeps an order: see ordered_tile.h. */
#include "ir/rewrite.h"
#include "passes/device.h"
#include "passes/explain.h"
#include "passes/ordered_tile.h"
#include "passes/passes.h"
#include "passes/weight.h"

#include <stddef.h>

enum {
    MOST_THREADS = 256,
    LEAN_THREADS = 128,      /* on CUDA, longer runs suit all but scans better */
    RESIDENT_THREADS = 1024, /* on a multiprocessor */
    FEWEST_THREADS = 8,      /* in a chain */
    SHARED_ALIGNMENT = 16,
    MOST_FOLDS = 1024,
    SHARED_BUDGET = 38 << 10, /* leaves a multiprocessor six tiles */
    RUN_WEIGHT = 1024,        /* of a thread's instances, or of its joins */
    RUN_WITH_LOOPS = 2,
    BATCH_WEIGHT = 256,
    BATCH_WORDS = 32,
    /* A slot whose element waits in it keeps this flag, and the low bits of its place. */
    PLACE_FLAG = 1 << 15
};

static const ir_field count_field = {IR_I64, 0, "", false};
static const ir_field place_field = {IR_U16, 0, "", false};

static ir_node *small(tile *t, int64_t value) {
    return ir_int(&t->b, IR_I32, value);
}

static ir_node *setting(tile *t, uint32_t field) {
    return ordered_setting(&t->b, t->order, field);
}

/* ---- The shape ---- */

static uint32_t bytes_of_results(const ordered_plan *order) {
    uint32_t bytes = 0;
    for (uint32_t i = 0; i < order->result_count; i++)
        bytes += order->kernel->params[order->results[i].param].element->size;
    return bytes;
}

static bool has_warps(const tile *t) {
    return !t->takes_turns && t->threads >= DEVICE_WARP;
}

static uint32_t count_length(const tile *t) {
    return has_warps(t) ? 1 : chain_length(t);
}

static uint32_t shared_bytes(const tile *t) {
    const ordered_plan *order = t->order;
    const uint32_t pushed =
        t->runs_twice ? 8 * order->push_count : 2 * order->push_count + ordered_pushed_bytes(order);
    const uint32_t chained =
        (order->kernel->scans ? chain_length(t) * bytes_of_results(order) : 0) +
        (order->push_count ? 8 * count_length(t) : 0);
    const uint32_t arrays =
        order->kernel->fold_count + (chained ? order->kernel->fold_count + pushed + 2 : 0);
    const uint32_t gaps = SHARED_ALIGNMENT * arrays;
    return tile_length(t) * (bytes_of_results(order) + pushed) + chained + gaps;
}

static uint32_t words_read(const ir_function *code) {
    uint32_t words = 0;
    IR_EACH (node, code->body)
        words += node->op == IR_READ ? ir_kind_size(node->type.kind) / 4 : 0;
    return words;
}

static bool is_too_long(uint32_t run, const ir_function *code) {
    return code && (run * weight_of_region(code->body) > RUN_WEIGHT ||
                    (run > RUN_WITH_LOOPS && ir_contains(code->body, ir_is_loop)));
}

static void choose_shape(tile *t, const variant_job *j, const ir_function *instance) {
    const ordered_plan *order = t->order;
    t->takes_turns = j->id != TARGET_CUDA;
    t->runs_twice = order->push_count && !order->pushes_once;
    const uint32_t budget =
        j->machine->shared_bytes < SHARED_BUDGET ? j->machine->shared_bytes : SHARED_BUDGET;
    const uint64_t seed = j->p->schedule_seed;
    const uint32_t most = t->takes_turns || order->kernel->scans ? MOST_THREADS : LEAN_THREADS;
    choice_set *tuned = choices_find(j->p->choices, j->shared->kernel->name, j->id);
    t->threads = seed ? (uint32_t)FEWEST_THREADS << seed % 3
                      : choice_offer(tuned, CHOICE_ORDER_THREADS, most);
    t->run = seed ? 1U << seed / 3 % 3 : choice_offer(tuned, CHOICE_ORDER_RUN, TREE_LARGEST_RADIX);
    while (t->run > 1 && (shared_bytes(t) > budget || is_too_long(t->run, instance) ||
                          is_too_long(t->run, order->combine)))
        t->run /= 2;
    const uint32_t fewest = order->kernel->scans || order->push_count ? FEWEST_THREADS : 2;
    while (t->threads > fewest && shared_bytes(t) > budget)
        t->threads /= 2;
    t->batch = t->run;
    while (t->batch > 1 && (t->batch * weight_of_region(instance->body) > BATCH_WEIGHT ||
                            t->batch * words_read(instance) > BATCH_WORDS))
        t->batch /= 2;
}

/* ---- Setting out ---- */

static shared_tuples declare_terms(tile *t, uint32_t length, const char *name) {
    const ir_kernel *kernel = t->order->kernel;
    const ir_field **fields = ARENA_ARRAY(&t->memory, const ir_field *, kernel->fold_count);
    for (uint32_t i = 0; i < kernel->fold_count; i++)
        fields[i] = &kernel->params[kernel->folds[i].param].element->fields[kernel->folds[i].field];
    return tile_declare(t, fields, kernel->fold_count, length, name);
}

static shared_tuples declare_one(tile *t, const ir_field *field, uint32_t length,
                                 const char *name) {
    return tile_declare(t, &field, 1, length, name);
}

static void declare_pushes(tile *t) {
    t->pushes = ARENA_ARRAY(&t->memory, tile_pushes, t->order->push_count);
    for (uint32_t i = 0; i < t->order->push_count; i++) {
        const ir_param *param = &t->order->kernel->params[t->order->pushes[i].param];
        const uint32_t width = t->runs_twice ? 0 : param->element->field_count;
        const ir_field **fields = ARENA_ARRAY(&t->memory, const ir_field *, width);
        for (uint32_t field = 0; field < width; field++)
            fields[field] = &param->element->fields[field];
        t->pushes[i].places =
            declare_one(t, t->runs_twice ? &count_field : &place_field, tile_length(t), "places");
        t->pushes[i].values = tile_declare(t, fields, width, tile_length(t), param->name);
    }
}

/* A tile that has a ticket has started, so those that wait for it cannot keep it from running. */
static void take_ticket(tile *t) {
    ir_builder *b = &t->b;
    const ir_region *outside = b->region;
    const shared_tuples ticket = declare_one(t, &count_field, 1, "ticket");
    tile_open_first_thread(t);
    ir_node *taken =
        ir_make(b, IR_INVOKE, ir_scalar(IR_I64), (ir_detail){.format = "sk_take_ticket"},
                IR_LIST(tile_board(t, ir_int(b, IR_I64, 0))));
    tile_store(t, ticket, small(t, 0), &taken);
    tile_meet(t, outside);
    t->number = tile_load(t, ticket, small(t, 0))[0];
    t->shift = small(t, __builtin_ctz(tile_size(t)));
    tile_start_at(t, NULL, ir_exact(b, IR_MUL, t->number, ir_int(b, IR_I64, tile_size(t))));
}

static void find_chunk(tile *t) {
    ir_builder *b = &t->b;
    ir_node *group = ir_binary(b, IR_ADD, grid_input(b, IR_U32, IR_INPUT_GROUP, 0),
                               ir_convert(b, IR_U32, setting(t, TILING_FIRST_TILE)));
    ir_node *chunks = ir_convert(b, IR_U32, setting(t, TILING_CHUNKS));
    ir_node *shift = setting(t, TILING_SHIFT);
    ir_node *box_bits = ir_binary(b, IR_SUB, ir_int(b, IR_I64, __builtin_ctz(tile_size(t))), shift);
    t->shift = ir_convert(b, IR_I32, shift);
    tile_start_at(
        t,
        ir_binary(b, IR_SHL, ir_convert(b, IR_I64, ir_binary(b, IR_DIV, group, chunks)), box_bits),
        ir_binary(b, IR_SHL, ir_convert(b, IR_I64, ir_binary(b, IR_REM, group, chunks)), shift));
}

/* ---- The run of slots that a thread takes ---- */

typedef struct own_run {
    tile *t;
    shared_tuples slots;
    ir_node *first; /* slot */
} own_run;

static ir_node *index_in(const own_run *run, uint32_t offset) {
    return ir_exact(&run->t->b, IR_ADD, tile_index(run->t, run->first), small(run->t, offset));
}

static ir_node **load_slot(void *state, uint32_t offset) {
    const own_run *run = state;
    return tile_load(run->t, run->slots, index_in(run, offset));
}

static ir_node *open_runs(own_run *run) {
    ir_node *thread = tile_open_threads(run->t);
    run->first = ir_exact(&run->t->b, IR_MUL, thread, small(run->t, run->t->run));
    return thread;
}

static tree_builder tree_over(own_run *run, const ir_function *combine) {
    return (tree_builder){.b = &run->t->b,
                          .combine = combine,
                          .width = run->slots.width,
                          .catches = true,
                          .node = load_slot,
                          .state = run};
}

/* ---- Reductions: a node takes the slot of its first term ---- */

typedef struct spaced_nodes {
    tile *t;
    ir_node *first; /* slot */
    ir_node *level;
} spaced_nodes;

static ir_node **load_spaced(void *state, uint32_t index) {
    const spaced_nodes *nodes = state;
    tile *t = nodes->t;
    ir_node *distance = ir_binary(&t->b, IR_SHL, small(t, index), nodes->level);
    return tile_load(t, t->terms, tile_index(t, ir_exact(&t->b, IR_ADD, nodes->first, distance)));
}

static void join_groups(tile *t, tree_builder tree, ir_node *level, uint32_t radix) {
    ir_builder *b = &t->b;
    ir_node *step = ir_binary(b, IR_SHL, small(t, 1), level);
    ir_node *groups = ir_binary(b, IR_SHR, small(t, tile_size(t) / radix), level);
    ir_node *group = tile_open_loop(b, tile_open_threads(t), groups, t->threads, "group");
    b->region->owner->detail.param = 1;
    spaced_nodes nodes = {t, ir_binary(b, IR_SHL, ir_with_int(b, IR_MUL, group, radix), level),
                          level};
    ir_node *terms = tile_terms_from(t, nodes.first);
    tile_open_if(t, ir_binary(b, IR_LT, step, terms));
    tree.node = load_spaced;
    tree.state = &nodes;
    tree.count =
        radix == 2 ? NULL
                   : ir_with_int(b, IR_ADD,
                                 ir_binary(b, IR_SHR, ir_with_int(b, IR_SUB, terms, 1), level), 1);
    tile_store(t, t->terms, tile_index(t, nodes.first), tree_total(&tree, radix));
}

/* Climbs `bits` levels between meetings, as far as `height` allows. Gives the level reached. */
static ir_node *join_levels(tile *t, tree_builder tree, ir_node *from, ir_node *height,
                            uint32_t bits) {
    ir_builder *b = &t->b;
    const ir_region *outside = b->region;
    ir_node *left_over =
        ir_with_int(b, IR_REM, ir_convert(b, IR_U32, ir_binary(b, IR_SUB, height, from)), bits);
    ir_node *stop = ir_binary(b, IR_SUB, height, ir_convert(b, IR_I32, left_over));
    ir_node *level = tile_open_loop(b, from, stop, bits, "level");
    b->region->owner->detail.param = 1;
    const ir_region *each_level = b->region;
    join_groups(t, tree, level, 1U << bits);
    tile_meet(t, each_level);
    tile_close_to(t, outside);
    return stop;
}

static void write_nodes(tile *t, ir_node *height) {
    ir_builder *b = &t->b;
    ir_node *nodes = ir_binary(b, IR_SHR, small(t, tile_size(t)), height);
    ir_node *node = tile_open_loop(b, tile_open_threads(t), nodes, t->threads, "node");
    b->region->owner->detail.param = 1;
    ir_node *slot = ir_binary(b, IR_SHL, node, height);
    tile_open_if(t, ir_binary(b, IR_LT, small(t, 0), tile_terms_from(t, slot)));
    ir_node *box =
        ir_exact(b, IR_ADD, t->boxes_at.first, ir_convert(b, IR_I64, tile_box_of(t, slot)));
    ir_node *term =
        ir_exact(b, IR_ADD, t->terms_at.first, ir_convert(b, IR_I64, tile_term_of(t, slot)));
    ir_node *zero = ir_int(b, IR_I64, 0);
    ir_node *last = ir_with_int(b, IR_SUB, setting(t, TILING_BOX_SIZE), 1);
    ir_node *each =
        ir_with_int(b, IR_ADD, ir_binary(b, IR_SHR, last, setting(t, TILING_HEIGHT)), 1);
    ir_node *place =
        grid_advance(b, ir_binary(b, IR_SHR, term, setting(t, TILING_HEIGHT)), box, each);
    ordered_write(b, t->order, (ir_node *[]){place, zero, zero, zero},
                  tile_load(t, t->terms, tile_index(t, slot)));
}

static void reduce(tile *t, const ir_function *combine) {
    ir_builder *b = &t->b;
    const ir_region *outside = b->region;
    own_run run = {t, t->terms, NULL};
    tree_builder tree = tree_over(&run, combine);
    ir_node *height = ir_convert(b, IR_I32, setting(t, TILING_HEIGHT));
    ir_node *run_height = small(t, __builtin_ctz(t->run));
    ir_node *takes_runs = ir_binary(b, IR_LE, run_height, height);
    tile_open_if(t, takes_runs);
    open_runs(&run);
    tree.count = tile_terms_from(t, run.first);
    tile_store(t, t->terms, index_in(&run, 0), tree_total(&tree, t->run));
    tile_meet(t, outside);

    ir_node *level = ir_select(b, takes_runs, run_height, small(t, 0));
    const uint32_t halfway = (uint32_t)__builtin_ctz(t->threads) / 2;
    const uint32_t bits = t->run >> halfway ? halfway : (uint32_t)__builtin_ctz(t->run);
    if (bits > 1)
        level = join_levels(t, tree, level, height, bits);
    join_levels(t, tree, level, height, 1);
    write_nodes(t, height);
    tile_close_to(t, outside);
}

/* ---- Scans ---- */

static void scan(tile *t, const ir_function *combine, shared_tuples nodes) {
    ir_builder *b = &t->b;
    const ir_region *outside = b->region;
    own_run run = {t, t->terms, NULL};
    chain c = {t, tree_over(&run, combine), nodes, 2 * t->order->push_count};
    ir_node *count = tile_terms_from(t, small(t, 0));
    ir_node *whole = ir_with_int(b, IR_SHR, count, __builtin_ctz(t->run));
    ir_node *thread = open_runs(&run);
    tile_open_if(t, ir_binary(b, IR_LT, thread, whole));
    tile_store(t, nodes, thread, tree_total(&c.tree, t->run));
    ir_else(b, NULL, 0);
    tile_store(t, nodes, thread, tile_zeros(t, nodes));
    tile_meet(t, outside);
    chain_run(&c, whole);

    thread = open_runs(&run);
    tile_open_if(t, ir_binary(b, IR_LT, run.first, count));
    ir_node *is_first = NULL;
    ir_node **carry = chain_carry(&c, thread, &is_first);
    c.tree.count = ir_exact(b, IR_SUB, count, run.first);
    ir_node ***prefixes = tree_descend(&c.tree, t->run, carry, is_first, ir_bool(b, true));
    for (uint32_t i = 0; i < t->run; i++)
        tile_store(t, t->terms, index_in(&run, i), prefixes[i]);
    tile_meet(t, outside);
}

/* ---- Pushes ---- */

static ir_function *make_adder(void) {
    ir_builder b = ir_builder_start("add", true);
    ir_node *left = ir_argument(&b, ir_scalar(IR_I64), NULL);
    ir_node *right = ir_argument(&b, ir_scalar(IR_I64), NULL);
    return ir_builder_finish(&b, IR_LIST(ir_binary(&b, IR_ADD, left, right)));
}

static ir_node *count_run(own_run *run) {
    ir_node *total = load_slot(run, 0)[0];
    for (uint32_t i = 1; i < run->t->run; i++)
        total = ir_binary(&run->t->b, IR_ADD, total, load_slot(run, i)[0]);
    return ir_convert(&run->t->b, IR_I64, total);
}

/* Replaces the counts of a run by places, and gives the place after them. */
static ir_node *place_run(own_run *run, ir_node *start) {
    tile *t = run->t;
    ir_builder *b = &t->b;
    ir_node *first = ir_convert(b, t->runs_twice ? IR_I64 : IR_I32, start);
    ir_node *place = first;
    for (uint32_t i = 0; i < t->run; i++) {
        ir_node *count = load_slot(run, i)[0];
        ir_node *kept = t->runs_twice
                            ? place
                            : ir_binary(b, IR_OR, ir_with_int(b, IR_AND, place, PLACE_FLAG - 1),
                                        ir_with_int(b, IR_MUL, count, PLACE_FLAG));
        tile_store(t, run->slots, index_in(run, i), &kept);
        place = ir_binary(b, IR_ADD, place, count);
    }
    return ir_binary(b, IR_ADD, start, ir_convert(b, IR_I64, ir_binary(b, IR_SUB, place, first)));
}

static void push_kept(tile *t, uint32_t stream, ir_node *start) {
    ir_builder *b = &t->b;
    const tile_pushes *own = &t->pushes[stream];
    ir_node *slot = tile_open_loop(b, small(t, 0), small(t, tile_size(t)), t->threads, "slots");
    b->region->owner->detail.param = (uint16_t)t->run;
    ir_node *index = tile_index(t, ir_exact(b, IR_ADD, tile_open_threads(t), slot));
    ir_node *kept = tile_load(t, own->places, index)[0];
    tile_open_if(t, ir_binary(b, IR_LE, small(t, PLACE_FLAG), kept));
    ir_node *within = ir_with_int(
        b, IR_AND, ir_binary(b, IR_SUB, kept, ir_convert(b, IR_I32, start)), PLACE_FLAG - 1);
    tile_push(t, t->order->pushes[stream].param,
              ir_binary(b, IR_ADD, start, ir_convert(b, IR_I64, within)),
              tile_load(t, own->values, index));
}

/* Each of these opens the threads' runs, and gives the number of pushes before one. */
static ir_node *count_by_chain(own_run *run, uint32_t stream, shared_tuples nodes,
                               ir_node **thread) {
    tile *t = run->t;
    ir_builder *b = &t->b;
    const ir_region *outside = b->region;
    ir_function *adder = make_adder();
    const chain c = {t, tree_over(run, adder), nodes, 2 * stream};
    *thread = open_runs(run);
    tile_store(t, nodes, *thread, (ir_node *[]){count_run(run)});
    tile_meet(t, outside);
    chain_run(&c, small(t, t->threads));

    *thread = open_runs(run);
    ir_node *is_first = NULL;
    ir_node *start = chain_carry(&c, *thread, &is_first)[0];
    ir_function_free(adder);
    return ir_select(b, is_first, ir_int(b, IR_I64, 0), start);
}

static ir_node *count_by_warps(own_run *run, uint32_t stream, ir_node **thread) {
    tile *t = run->t;
    ir_builder *b = &t->b;
    *thread = open_runs(run);
    ir_node *slots = tile_board(t, ir_int(b, IR_I64, 1 + t->order->push_count + 2 * stream));
    return ir_make(b, IR_INVOKE, ir_scalar(IR_I64), (ir_detail){.format = "sk_count_before"},
                   IR_LIST(slots, ir_int(b, IR_I64, ordered_board_words(t->order)), t->number,
                           count_run(run)));
}

/* The last node is free to hold where the tile starts. The last tile knows the whole count. */
static void place_pushes(tile *t, uint32_t stream, shared_tuples nodes) {
    ir_builder *b = &t->b;
    const ir_region *outside = b->region;
    own_run run = {t, t->pushes[stream].places, NULL};
    ir_node *thread = NULL;
    ir_node *start = has_warps(t) ? count_by_warps(&run, stream, &thread)
                                  : count_by_chain(&run, stream, nodes, &thread);
    ir_node *end = place_run(&run, start);
    ir_node *last_node = small(t, count_length(t) - 1);
    if (!t->runs_twice) {
        tile_open_if(t, ir_with_int(b, IR_EQ, thread, 0));
        tile_store(t, nodes, last_node, &start);
        ir_close(b, NULL, 0);
    }
    tile_open_if(t, ir_binary(b, IR_AND, ir_with_int(b, IR_EQ, thread, t->threads - 1),
                              ir_binary(b, IR_EQ, ir_with_int(b, IR_ADD, t->number, 1),
                                        setting(t, TILING_TILES))));
    ir_make(b, IR_STORE, ir_scalar(IR_VOID), IR_NO_DETAIL,
            IR_LIST(tile_board(t, ir_int(b, IR_I64, 1 + stream)), ir_convert(b, IR_U64, end)));
    tile_meet(t, outside);
    if (!t->runs_twice)
        push_kept(t, stream, tile_load(t, nodes, last_node)[0]);
    tile_close_to(t, outside);
}

/* ---- The entries ---- */

static void run_tile(tile *t, tile_code code, const ir_function *combine) {
    const ordered_plan *order = t->order;
    const bool scans = order->kernel->scans;
    t->terms = declare_terms(t, tile_length(t), "terms");
    declare_pushes(t);
    const shared_tuples totals =
        scans ? declare_terms(t, chain_length(t), "totals") : (shared_tuples){0};
    const shared_tuples counts = order->push_count
                                     ? declare_one(t, &count_field, count_length(t), "counts")
                                     : (shared_tuples){0};
    (scans || order->push_count ? take_ticket : find_chunk)(t);

    tile_run_instances(t, code, TILE_TERMS);
    tile_meet(t, t->b.region);
    for (uint32_t i = 0; i < order->push_count; i++)
        place_pushes(t, i, counts);
    if (t->runs_twice)
        tile_run_instances(t, code, TILE_PUSHES);
    if (scans) {
        scan(t, combine, totals);
        tile_run_instances(t, (tile_code){NULL, code.general}, TILE_PREFIXES);
    } else if (combine) {
        reduce(t, combine);
    }
}

static void add_entry(variant_job *j, const ordered_plan *order, tile_code code,
                      const ir_function *combine) {
    tile t = {.b = ir_builder_start(order->kernel->name, true), .order = order};
    choose_shape(&t, j, code.interior ? code.interior : code.general);
    code.interior = t.runs_twice ? NULL : code.interior; /* both runs must round alike */
    run_tile(&t, code, combine);
    ir_function *f = NULL;
    plan_replace(j->p, &f, ir_builder_finish(&t.b, NULL, 0), "variants_in_order");
    PLAN_RUN(j->p, &f, pass_dead);
    PLAN_RUN_WITH(j->p, &f, pass_pack, &order->on_device, (pack_rules){.kind = IR_I64});
    variant *added = variant_add(j, f, tile_size(&t), 1, false);
    const uint32_t load = RESIDENT_THREADS / (t.threads == LEAN_THREADS ? t.threads : MOST_THREADS);
    added->entry = (device_entry){.layout = DEVICE_ORDERED, .threads = t.threads, .load = load};
    arena_release(&t.memory);
}

/* An instance whose terms are nodes that an earlier launch has left. */
static ir_function *read_nodes(const ordered_plan *order) {
    ir_builder b = ir_builder_start(order->kernel->name, true);
    ir_node *const position[IR_AXES] = {ir_position(&b, 0), ir_position(&b, 1), ir_position(&b, 2),
                                        ir_position(&b, 3)};
    ir_node **tuple = ordered_read(&b, order, TREE_NODES, position);
    for (uint32_t i = 0; i < order->result_count; i++) {
        const ordered_result *result = &order->results[i];
        const uint32_t count = order->kernel->params[result->param].element->field_count;
        ir_make(&b, IR_WRITE_AT, ir_scalar(IR_VOID), (ir_detail){.param = (uint16_t)result->param},
                ir_join(&b, position, IR_AXES, tuple + result->first, count), IR_AXES + count);
    }
    return ir_builder_finish(&b, NULL, 0);
}

/* A grid reads its one stored element all the same, since a branch would keep reads from being
 * batched. */
static bool read_or_number(ir_rewriter *r, const ir_node *node) {
    const ordered_plan *order = r->state;
    ir_builder *b = r->b;
    const uint32_t bit =
        node->op == IR_READ && node->detail.param < 32 ? 1U << node->detail.param : 0;
    if (!(order->takes_grids & bit))
        return false;
    ir_node *grids = ordered_setting(b, order, TILING_GRIDS);
    ir_node *is_grid = ir_with_int(b, IR_NE, ir_with_int(b, IR_AND, grids, bit), 0);
    ir_node **position = ir_mapped_list(r, node->operands, IR_AXES);
    ir_node *number = ir_convert(b, IR_I32, position[0]);
    position[0] = ir_select(b, is_grid, ir_int(b, IR_I64, 0), position[0]);
    ir_node *stored = ir_make(b, IR_READ, node->type, node->detail, position, IR_AXES);
    return ir_map(r, node, ir_select(b, is_grid, number, stored));
}

static ir_function *with_checks(const variant_job *j, bool interior) {
    ir_function *f = variant_located(j, interior);
    if (j->shared->order->takes_grids)
        plan_replace(j->p, &f, ir_rewrite(f, read_or_number, (void *)j->shared->order),
                     "read_or_number");
    PLAN_RUN(j->p, &f, pass_expand);
    variant_join(j, &f);
    PLAN_RUN(j->p, &f, pass_dead);
    return f;
}

void variants_in_order(variant_job *j) {
    const ordered_plan *order = j->shared->order;
    if (order->kernel->fold_count > MOST_FOLDS) {
        j->p->problem = arena_format(j->p->memory,
                                     "the results of '%s' have %u scalars, which is past the limit "
                                     "of %d for a device under -strict",
                                     order->kernel->name, order->kernel->fold_count, MOST_FOLDS);
        return;
    }
    ir_function *combine = order->combine ? tree_combine_for(j->p, order, j->id) : NULL;
    ir_function *interior = with_checks(j, true);
    ir_function *general = with_checks(j, false);
    add_entry(j, order, (tile_code){interior, general}, combine);
    explain_device(j, interior, NULL);
    if (combine && !order->kernel->scans) {
        ordered_plan later = *order;
        later.push_count = 0;
        ir_function *reader = read_nodes(order);
        add_entry(j, &later, (tile_code){NULL, reader}, combine);
        ir_function_free(reader);
    }
    ir_function_free(general);
    ir_function_free(interior);
    ir_function_free(combine);
}
