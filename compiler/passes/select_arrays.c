/* A subscript that differs between instances makes a CPU gather or scatter, and keeps a GPU's array
 * out of its registers. In a short array it costs less to compare the subscript with each place. */
#include "ir/rewrite.h"
#include "passes/depend.h"
#include "passes/passes.h"

#include <stddef.h>

enum { LONGEST_ARRAY = 16, MOST_SELECTS = 1024 };

/* By the id of a LOCAL. */
typedef struct usage {
    bool varies;
    uint32_t selects;
} usage;

typedef struct chooser {
    const depend_set *sets;
    usage *usages;
} chooser;

static bool is_indexed(const ir_node *node) {
    return (node->op == IR_GET || node->op == IR_SET) && !ir_is_const(node->operands[1]);
}

static void note_access(const ir_node *node, void *state) {
    const chooser *self = state;
    if (!is_indexed(node))
        return;
    usage *own = &self->usages[node->operands[0]->id];
    own->varies |= (self->sets[node->operands[1]->id] & DEPEND_AXES) != 0;
    own->selects += node->operands[0]->detail.index;
}

static bool is_chosen(const chooser *self, const ir_node *local) {
    const usage *own = &self->usages[local->id];
    return own->varies && local->detail.index <= LONGEST_ARRAY && own->selects <= MOST_SELECTS;
}

static ir_node *get(ir_builder *b, ir_node *local, uint32_t place) {
    return ir_make(b, IR_GET, local->type, IR_NO_DETAIL, IR_LIST(local, ir_int(b, IR_I32, place)));
}

/* One of the `count` elements from `first` on, by the subscript's bits below that power of two. */
static ir_node *pick(ir_builder *b, ir_node *local, ir_node *subscript, uint32_t first,
                     uint32_t count) {
    if (count == 1)
        return get(b, local, first);
    const uint32_t half = count / 2;
    ir_node *low = pick(b, local, subscript, first, half);
    if (first + half >= local->detail.index)
        return low;
    ir_node *high = pick(b, local, subscript, first + half, half);
    return ir_select(b, ir_with_int(b, IR_EQ, ir_with_int(b, IR_AND, subscript, half), 0), low,
                     high);
}

static void put(ir_builder *b, ir_node *local, ir_node *subscript, ir_node *value) {
    for (uint32_t place = 0; place < local->detail.index; place++) {
        ir_node *old = get(b, local, place);
        ir_node *next = ir_select(b, ir_with_int(b, IR_EQ, subscript, place), value, old);
        ir_make(b, IR_SET, ir_scalar(IR_VOID), IR_NO_DETAIL,
                IR_LIST(local, ir_int(b, IR_I32, place), next));
    }
}

static bool visit(ir_rewriter *r, const ir_node *node) {
    if (!is_indexed(node) || !is_chosen(r->state, node->operands[0]))
        return false;
    ir_node **operands = ir_mapped_list(r, node->operands, node->operand_count);
    if (node->op == IR_GET)
        return ir_map(r, node, pick(r->b, operands[0], operands[1], 0, LONGEST_ARRAY));
    put(r->b, operands[0], operands[1], operands[2]);
    return true;
}

ir_function *pass_select_arrays(const ir_function *source) {
    arena memory = {0};
    chooser self = {depend_analyse(source, &memory),
                    ARENA_ARRAY(&memory, usage, source->node_count)};
    ir_walk(source->body, note_access, &self);
    ir_function *result = ir_rewrite(source, visit, &self);
    arena_release(&memory);
    return result;
}
