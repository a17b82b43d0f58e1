/* Where an array's rows are as long as the domain's, a[y + u][x] lies at y * width + x + u * width
 * in its first row. So such accesses stay contiguous across the ends of rows. Anything else that
 * wants x or y gets them by a division. */
#include "passes/short_rows.h"

#include "ir/rewrite.h"
#include "passes/depend.h"

#include <stddef.h>

enum { IN_PLANE = DEPEND_X | DEPEND_Y, LONGEST_ROW = INT32_MAX - 1024 };

typedef struct joiner {
    const depend_set *sets;
    bool *is_joined; /* by parameter */
    bool picks;
    bool loses;
} joiner;

static bool varies(const joiner *self, const ir_node *node) {
    return (self->sets[node->id] & IN_PLANE) != 0;
}

static const ir_node *bare(const ir_node *node) {
    while (node->op == IR_PROVEN ||
           (node->op == IR_CONVERT && ir_is_integer(node->operands[0]->type.kind)))
        node = node->operands[0];
    return node;
}

/* Of a sum with only one term that varies in the plane, that term's index. Else -1. */
static int varying_term(const joiner *self, const ir_node *node) {
    if (node->op != IR_ADD && node->op != IR_SUB)
        return -1;
    if (!varies(self, node->operands[1]))
        return 0;
    return node->op == IR_ADD && !varies(self, node->operands[0]) ? 1 : -1;
}

static bool is_position(const ir_node *node, uint32_t axis) {
    return node->op == IR_POSITION && node->detail.index == axis;
}

static bool follows_rows(const joiner *self, const ir_node *access) {
    const uint32_t rank = access->op == IR_READ ? access->operand_count : IR_AXES;
    for (uint32_t axis = 2; axis < rank; axis++)
        if (varies(self, access->operands[axis]))
            return false;
    if (rank < 2 || !is_position(bare(access->operands[0]), 0))
        return false;
    const ir_node *y = bare(access->operands[1]);
    while (varying_term(self, y) >= 0)
        y = bare(y->operands[varying_term(self, y)]);
    return is_position(y, 1);
}

/* ---- Whether it pays ---- */

static bool is_in_loop(const ir_node *node) {
    const ir_region *region = node->region;
    while (region->owner && !ir_is_loop(region->owner))
        region = region->parent;
    return region->owner != NULL;
}

/* A read by x or y alone can pick from a register. Others that were plain would become gathers. */
static void note_access(const ir_node *node, void *state) {
    joiner *self = state;
    if (node->op != IR_READ && node->op != IR_WRITE_AT && node->op != IR_LOOKUP)
        return;
    if (node->op != IR_LOOKUP && follows_rows(self, node)) {
        self->is_joined[node->detail.param] = true;
    } else if (node->op == IR_WRITE_AT) {
        self->loses = true;
    } else if (varies(self, node) &&
               depend_access(self->sets, node, DEPEND_X) != ACCESS_SCATTERED) {
        self->picks = true;
        self->loses |= is_in_loop(node);
        for (uint32_t axis = 1; axis < node->operand_count; axis++)
            self->loses |= varies(self, node->operands[axis]);
    }
}

/* ---- The new instance ---- */

static ir_node *width_of(ir_builder *b, ir_kind kind) {
    return ir_convert(b, kind, ir_launch_input(b, IR_INPUT_DOMAIN, 0, 0));
}

static ir_node *place_in_plane(ir_builder *b) {
    ir_node *place = ir_convert(b, IR_I32, ir_position(b, 0));
    place->no_wrap = true;
    return place;
}

/* What a subscript that follows_rows has accepted adds to y. */
static ir_node *rows_past(ir_rewriter *r, const ir_node *subscript) {
    ir_node *rows = ir_int(r->b, IR_I32, 0);
    const ir_node *y = bare(subscript);
    for (int term = 0; (term = varying_term(r->state, y)) >= 0; y = bare(y->operands[term]))
        rows = ir_binary(r->b, y->op, rows,
                         ir_convert(r->b, IR_I32, ir_mapped(r, y->operands[1 - term])));
    return rows;
}

static bool join_access(ir_rewriter *r, const ir_node *node) {
    ir_builder *b = r->b;
    ir_node **operands = ir_mapped_list(r, node->operands, node->operand_count);
    const ir_kind kind = operands[0]->type.kind;
    ir_node *distance = ir_binary(b, IR_MUL, rows_past(r, node->operands[1]), width_of(b, IR_I32));
    operands[0] = ir_exact(b, IR_ADD, kind == IR_I32 ? place_in_plane(b) : ir_position(b, 0),
                           ir_convert(b, kind, distance));
    operands[1] = ir_int(b, kind, 0);
    return ir_map(r, node,
                  ir_make(b, node->op, node->type, node->detail, operands, node->operand_count));
}

static bool visit(ir_rewriter *r, const ir_node *node) {
    ir_builder *b = r->b;
    if ((node->op == IR_READ || node->op == IR_WRITE_AT) && follows_rows(r->state, node))
        return join_access(r, node);
    if (node->op != IR_POSITION || node->detail.index > 1)
        return false;
    ir_node *value = ir_binary(b, node->detail.index ? IR_DIV : IR_REM,
                               ir_convert(b, IR_U32, place_in_plane(b)), width_of(b, IR_U32));
    return ir_map(r, node, ir_convert(b, IR_I64, ir_convert(b, IR_I32, value)));
}

/* ---- The host's test ---- */

static ir_node *fits_a_row(ir_builder *b, ir_node *rows) {
    return ir_with_int(b, IR_LT, ir_binary(b, IR_MUL, rows, width_of(b, IR_I64)), LONGEST_ROW);
}

static ir_function *accepts(const joiner *self, const ir_kernel *kernel) {
    ir_builder builder = ir_builder_start(kernel->name, true);
    ir_builder *b = &builder;
    ir_node *width = width_of(b, IR_I64);
    ir_node *columns = ir_binary(b, IR_SUB, ir_launch_input(b, IR_INPUT_BOX_HI, 0, 0),
                                 ir_launch_input(b, IR_INPUT_BOX_LO, 0, 0));
    ir_node *suits = ir_binary(b, IR_AND, ir_binary(b, IR_EQ, columns, width),
                               fits_a_row(b, ir_launch_input(b, IR_INPUT_BOX_HI, 0, 1)));
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        if (!self->is_joined[i])
            continue;
        ir_node *packed = ir_binary(b, IR_EQ, ir_launch_input(b, IR_INPUT_STRIDE, i, 1),
                                    ir_with_int(b, IR_MUL, width, kernel->params[i].element->size));
        suits = ir_binary(b, IR_AND, suits, packed);
        if (kernel->params[i].role == IR_ROLE_GATHER)
            suits = ir_binary(b, IR_AND, suits,
                              fits_a_row(b, ir_launch_input(b, IR_INPUT_EXTENT, i, 1)));
    }
    return ir_builder_finish(b, &suits, 1);
}

joined_rows short_rows_join(const ir_function *instance, const ir_kernel *kernel) {
    arena memory = {0};
    joiner self = {.sets = depend_analyse(instance, &memory),
                   .is_joined = ARENA_ARRAY(&memory, bool, kernel->param_count)};
    ir_walk(instance->body, note_access, &self);
    joined_rows result = {.picks = self.picks};
    if (!self.loses) {
        result.code = ir_rewrite(instance, visit, &self);
        result.accepts = accepts(&self, kernel);
    }
    arena_release(&memory);
    return result;
}
