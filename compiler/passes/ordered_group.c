/* What the threads of a tile do together, and how tiles hand on their totals.
 *
 * The board is a hierarchy. A family is as many tiles as a group has threads, and the last of a
 * family publishes its total one level up. A tile joins those before it in its family at each
 * level, so it waits for no long chain of others, and its carry depends on nothing but its number.
 */
#include "passes/arrays.h"
#include "passes/device.h"
#include "passes/ordered_tile.h"

#include <stddef.h>

/* The bits of a tile's number, rounded up to whole families. */
enum { NUMBER_BITS = 40, WARP_SHIFT = 5 };

/* ---- Threads ---- */

static ir_node *small(tile *t, int64_t value) {
    return ir_int(&t->b, IR_I32, value);
}

static ir_node *own_thread(tile *t) {
    return ir_launch_input(&t->b, IR_INPUT_THREAD, 0, 0);
}

ir_node *tile_open_threads(tile *t) {
    ir_builder *b = &t->b;
    if (!t->takes_turns)
        return own_thread(t);
    ir_node *size = ir_launch_input(b, IR_INPUT_GROUP_SIZE, 0, 0);
    ir_node *turns = ir_binary(b, IR_SHR, small(t, t->threads),
                               ir_binary(b, IR_SUB, small(t, 31), ir_unary(b, IR_CLZ, size)));
    ir_node *turn = tile_open_loop(b, small(t, 0), turns, 1, "turn");
    b->region->owner->detail.param = 1;
    ir_node *thread = grid_advance(b, own_thread(t), turn, size);
    ir_suggest_name(thread, "thread");
    return thread;
}

void tile_close_to(tile *t, const ir_region *outside) {
    while (t->b.region != outside)
        ir_close(&t->b, NULL, 0);
}

void tile_meet(tile *t, const ir_region *outside) {
    tile_close_to(t, outside);
    ir_make(&t->b, IR_BARRIER, ir_scalar(IR_VOID), IR_NO_DETAIL, NULL, 0);
}

void tile_open_if(tile *t, ir_node *condition) {
    ir_open_if(&t->b, condition)->detail.kind = IR_FENCE;
}

void tile_open_first_thread(tile *t) {
    tile_open_if(t, ir_with_int(&t->b, IR_EQ, own_thread(t), 0));
}

/* ---- Shared memory ---- */

shared_tuples tile_declare(tile *t, const ir_field *const *fields, uint32_t width, uint32_t length,
                           const char *name) {
    arena *names = t->order->memory;
    const shared_tuples tuples = {ARENA_ARRAY(&t->memory, ir_node *, width), width};
    for (uint32_t i = 0; i < width; i++)
        tuples.arrays[i] = ir_emit(
            &t->b, &(ir_node){.op = IR_SHARED_ARRAY,
                              .type = {(uint8_t)fields[i]->kind, 1, IR_SHARED},
                              .detail.index = length,
                              .name = arena_format(names, "%s%s", name, fields[i]->suffix)});
    return tuples;
}

static ir_type value_type(const ir_node *array) {
    return ir_scalar(ir_value_kind(array->type.kind));
}

ir_node **tile_load(tile *t, shared_tuples from, ir_node *index) {
    ir_node **tuple = ARENA_ARRAY(&t->memory, ir_node *, from.width);
    for (uint32_t i = 0; i < from.width; i++)
        tuple[i] = ir_make(&t->b, IR_LOAD, value_type(from.arrays[i]), IR_NO_DETAIL,
                           IR_LIST(ir_binary(&t->b, IR_OFFSET, from.arrays[i], index)));
    return tuple;
}

void tile_store(tile *t, shared_tuples to, ir_node *index, ir_node *const *tuple) {
    for (uint32_t i = 0; i < to.width; i++)
        ir_make(&t->b, IR_STORE, ir_scalar(IR_VOID), IR_NO_DETAIL,
                IR_LIST(ir_binary(&t->b, IR_OFFSET, to.arrays[i], index), tuple[i]));
}

ir_node **tile_zeros(tile *t, shared_tuples like) {
    ir_node **tuple = ARENA_ARRAY(&t->memory, ir_node *, like.width);
    for (uint32_t i = 0; i < like.width; i++)
        tuple[i] = ir_const(&t->b, value_type(like.arrays[i]), 0);
    return tuple;
}

ir_node *tile_index(tile *t, ir_node *slot) {
    return ir_exact(&t->b, IR_ADD, slot, ir_with_int(&t->b, IR_SHR, slot, WARP_SHIFT));
}

uint32_t tile_length(const tile *t) {
    return tile_size(t) + (tile_size(t) >> WARP_SHIFT);
}

/* ---- The board ---- */

ir_node *tile_board(tile *t, ir_node *slot) {
    const ir_type pointer = {IR_U64, 1, IR_DESTINATION};
    return ir_binary(&t->b, IR_OFFSET,
                     ir_input_of(&t->b, pointer, IR_INPUT_DATA, ordered_board(t->order), 0), slot);
}

static ir_node *words_of_node(const chain *c, ir_node *node) {
    ir_builder *b = &c->t->b;
    const ordered_plan *order = c->t->order;
    return tile_board(c->t,
                      grid_advance(b, ir_int(b, IR_I64, 1 + order->push_count + c->first_word),
                                   node, ir_int(b, IR_I64, ordered_board_words(order))));
}

static ir_kind bits_kind(ir_type type) {
    return ir_kind_size(type.kind) == 8 ? IR_U64 : IR_U32;
}

static void publish(const chain *c, ir_node *node, ir_node *const *tuple) {
    ir_builder *b = &c->t->b;
    ir_node *words = words_of_node(c, node);
    int64_t next = 0;
    for (uint32_t i = 0; i < c->nodes.width; i++) {
        ir_node *bits = ir_bitcast(b, bits_kind(tuple[i]->type), tuple[i]);
        for (uint32_t low = 0; low < 8 * ir_kind_size(bits->type.kind); low += 32)
            ir_make(b, IR_INVOKE, ir_scalar(IR_VOID), (ir_detail){.format = "sk_publish"},
                    IR_LIST(arrays_offset(b, words, next + low / 32),
                            ir_convert(b, IR_U32, ir_with_int(b, IR_SHR, bits, low))));
        next += ir_kind_size(bits->type.kind) / 4;
    }
}

/* Each word comes with a flag of its own above it, so they need no order among them. */
static ir_node **await(const chain *c, ir_node *node) {
    ir_builder *b = &c->t->b;
    ir_node *words = words_of_node(c, node);
    ir_node **tuple = tile_zeros(c->t, c->nodes);
    ir_open_loop(b, tuple, c->nodes.width);
    ir_node *flags = ir_int(b, IR_U64, -1);
    int64_t next = 0;
    for (uint32_t i = 0; i < c->nodes.width; i++) {
        const ir_kind kind = bits_kind(tuple[i]->type);
        ir_node *bits = ir_int(b, kind, 0);
        for (uint32_t low = 0; low < 8 * ir_kind_size(kind); low += 32) {
            ir_node *word =
                ir_make(b, IR_INVOKE, ir_scalar(IR_U64), (ir_detail){.format = "sk_peek"},
                        IR_LIST(arrays_offset(b, words, next + low / 32)));
            flags = ir_binary(b, IR_AND, flags, word);
            word = ir_convert(b, kind, ir_convert(b, IR_U32, word));
            bits = ir_binary(b, IR_OR, bits, ir_with_int(b, IR_SHL, word, low));
        }
        tuple[i] = ir_bitcast(b, tuple[i]->type.kind, bits);
        next += ir_kind_size(kind) / 4;
    }
    ir_exit(b, ir_with_int(b, IR_NE, ir_with_int(b, IR_SHR, flags, 32), 0), tuple, c->nodes.width);
    return ir_close(b, tuple, c->nodes.width)->control->results;
}

/* ---- The chain. Its nodes are the threads' totals, then a family's, then a subtree for each bit
 * of the tile's number. ---- */

uint32_t chain_length(const tile *t) {
    return 2 * t->threads + NUMBER_BITS;
}

static ir_node *plus(const chain *c, ir_node *x, int64_t y) {
    return ir_exact(&c->t->b, IR_ADD, x, ir_int(&c->t->b, x->type.kind, y));
}

/* Makes each of the `count` nodes from `first` on the largest whole subtree that ends with it. */
static void climb(const chain *c, uint32_t first, ir_node *count) {
    tile *t = c->t;
    ir_builder *b = &t->b;
    const ir_region *outside = b->region;
    ir_node *level =
        tile_open_loop(b, small(t, 0), small(t, __builtin_ctz(t->threads)), 1, "level");
    b->region->owner->detail.param = 1;
    const ir_region *each_level = b->region;
    ir_node *step = ir_binary(b, IR_SHL, small(t, 1), level);
    ir_node *end =
        ir_exact(b, IR_MUL, plus(c, tile_open_threads(t), 1), ir_exact(b, IR_ADD, step, step));
    tile_open_if(t, ir_binary(b, IR_LE, end, count));
    ir_node *right = plus(c, end, (int64_t)first - 1);
    ir_node **earlier = tile_load(t, c->nodes, ir_exact(b, IR_SUB, right, step));
    tile_store(t, c->nodes, right, tree_join(&c->tree, earlier, tile_load(t, c->nodes, right)));
    tile_meet(t, each_level);
    tile_close_to(t, outside);
}

/* The node that ends just before `place` with its bits below `bit` cleared. */
static ir_node *subtree_before(ir_builder *b, ir_node *place, ir_node *bit) {
    return ir_with_int(b, IR_SUB, ir_binary(b, IR_SHL, ir_binary(b, IR_SHR, place, bit), bit), 1);
}

static void await_family(const chain *c, ir_node *first_node, ir_node *place) {
    tile *t = c->t;
    ir_builder *b = &t->b;
    const ir_region *outside = b->region;
    ir_node *thread = tile_open_threads(t);
    tile_open_if(t, ir_binary(b, IR_LT, thread, place));
    tile_store(t, c->nodes, plus(c, thread, t->threads),
               await(c, ir_exact(b, IR_ADD, first_node, ir_convert(b, IR_I64, thread))));
    tile_meet(t, outside);
}

static void keep_subtrees(const chain *c, ir_node *place, ir_node *first_bit) {
    tile *t = c->t;
    ir_builder *b = &t->b;
    const ir_region *outside = b->region;
    ir_node *bit = tile_open_threads(t);
    ir_node *is_set =
        ir_with_int(b, IR_NE, ir_with_int(b, IR_AND, ir_binary(b, IR_SHR, place, bit), 1), 0);
    tile_open_if(
        t, ir_binary(b, IR_AND, ir_with_int(b, IR_LT, bit, __builtin_ctz(t->threads)), is_set));
    tile_store(t, c->nodes, plus(c, ir_exact(b, IR_ADD, first_bit, bit), (int64_t)2 * t->threads),
               tile_load(t, c->nodes, plus(c, subtree_before(b, place, bit), t->threads)));
    tile_meet(t, outside);
}

/* The last node of the family is the tile's own for as long as it closes one at each level. */
static void look_back(const chain *c, ir_node *is_whole) {
    tile *t = c->t;
    ir_builder *b = &t->b;
    const int64_t bits = __builtin_ctz(t->threads);
    ir_node *const *carried =
        ir_body(ir_open_loop(b, IR_LIST(small(t, 0), ir_int(b, IR_I64, 0), is_whole)))->arguments;
    ir_node *first_bit = carried[0];
    ir_node *level_start = carried[1];
    ir_node *closes = carried[2];
    first_bit->name = "first_bit";
    level_start->name = "level_start";
    closes->name = "closes";
    ir_node *shift = ir_convert(b, IR_I64, first_bit);
    ir_node *number = ir_binary(b, IR_SHR, t->number, shift);
    ir_node *own = ir_exact(b, IR_ADD, level_start, number);
    const ir_region *each_level = b->region;
    tile_open_first_thread(t);
    tile_open_if(t, closes);
    publish(c, own, tile_load(t, c->nodes, small(t, 2 * t->threads - 1)));
    tile_close_to(t, each_level);
    ir_exit(b, ir_with_int(b, IR_EQ, number, 0), carried, 3);

    ir_node *place = ir_convert(b, IR_I32, ir_with_int(b, IR_AND, number, t->threads - 1));
    closes = ir_binary(b, IR_AND, closes, ir_with_int(b, IR_EQ, place, t->threads - 1));
    await_family(c, ir_exact(b, IR_SUB, own, ir_convert(b, IR_I64, place)), place);
    climb(c, t->threads, ir_select(b, closes, small(t, t->threads), place));
    keep_subtrees(c, place, first_bit);
    ir_node *level_size = ir_binary(b, IR_SHR, ordered_setting(b, t->order, TILING_TILES), shift);
    ir_close(
        b, IR_LIST(plus(c, first_bit, bits), ir_exact(b, IR_ADD, level_start, level_size), closes));
}

/* Takes the highest bit from a run's number, and gives the subtree that it stands for. */
static ir_node **next_subtree(const chain *c, ir_node *thread, ir_node **rest) {
    tile *t = c->t;
    ir_builder *b = &t->b;
    const int64_t bits = __builtin_ctz(t->threads);
    const ir_kind kind = (*rest)->type.kind;
    ir_node *top = ir_binary(b, IR_SUB, ir_int(b, kind, 8 * (int64_t)ir_kind_size(kind) - 1),
                             ir_unary(b, IR_CLZ, *rest));
    *rest = ir_binary(b, IR_XOR, *rest, ir_binary(b, IR_SHL, ir_int(b, kind, 1), top));
    ir_node *bit = ir_convert(b, IR_I32, top);
    ir_node *index = ir_select(b, ir_with_int(b, IR_LT, bit, bits),
                               ir_with_int(b, IR_MAX, subtree_before(b, thread, bit), 0),
                               plus(c, bit, 2 * (int64_t)t->threads - bits));
    return tile_load(t, c->nodes, index);
}

/* Joins the subtrees of an unsigned number that is not 0, from the left. */
static ir_node **join_subtrees(const chain *c, ir_node *thread, ir_node *rest) {
    ir_builder *b = &c->t->b;
    const uint32_t width = c->nodes.width;
    ir_node **carry = next_subtree(c, thread, &rest);
    ir_node **carried =
        ir_body(ir_open_loop(b, ir_join(b, carry, width, &rest, 1), width + 1))->arguments;
    rest = carried[width];
    rest->name = "bits_left";
    ir_exit(b, ir_with_int(b, IR_EQ, rest, 0), carried, width + 1);
    carry = tree_join(&c->tree, carried, next_subtree(c, thread, &rest));
    return ir_close(b, ir_join(b, carry, width, &rest, 1), width + 1)->control->results;
}

void chain_run(const chain *c, ir_node *whole) {
    tile *t = c->t;
    const ir_region *outside = t->b.region;
    climb(c, 0, whole);
    tile_open_first_thread(t);
    tile_store(t, c->nodes, small(t, 2 * t->threads - 1),
               tile_load(t, c->nodes, small(t, t->threads - 1)));
    tile_close_to(t, outside);
    look_back(c, ir_with_int(&t->b, IR_EQ, whole, t->threads));

    /* All that precedes the tile takes the place of its lowest bit's subtree. */
    ir_builder *b = &t->b;
    tile_open_first_thread(t);
    tile_open_if(t, ir_with_int(b, IR_NE, t->number, 0));
    ir_node *first_run = ir_with_int(b, IR_MUL, ir_convert(b, IR_U64, t->number), t->threads);
    tile_store(t, c->nodes, small(t, 2 * (int64_t)t->threads),
               join_subtrees(c, small(t, 0), first_run));
    tile_meet(t, outside);
}

ir_node **chain_carry(const chain *c, ir_node *thread, ir_node **is_first) {
    tile *t = c->t;
    ir_builder *b = &t->b;
    ir_node *earlier =
        ir_select(b, ir_with_int(b, IR_NE, t->number, 0), small(t, t->threads), small(t, 0));
    ir_node *number = ir_convert(b, IR_U32, ir_exact(b, IR_ADD, thread, earlier));
    *is_first = ir_with_int(b, IR_EQ, number, 0);
    return join_subtrees(c, thread, ir_with_int(b, IR_MAX, number, 1));
}
