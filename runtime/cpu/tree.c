/* The levels of a tree. The target's code takes whole vectors of groups, and scalar code the rest.
 */
#include "cpu/tree.h"

#include "core/integer.h"

#define PAIR 0
#define STACK 2

void tree_start(tree *self, const sk_kernel *kernel, sk_target_id target, sk_frame *frame,
                sk_array *arrays, void **args) {
    for (uint32_t param = 0; param < kernel->param_count; param++) {
        arrays[param] = frame->arrays[param];
        args[param] = frame->args[param];
    }
    args[kernel->param_count] = &self->step;
    frame->arrays = self->arrays = arrays;
    frame->args = args;
    self->kernel = kernel;
    self->own = &kernel->order->trees[target];
    self->frame = frame;
    self->depth = 0;
    self->earlier = 0;
}

static tree_span in_scratch(const tree *self, int64_t first) {
    return (tree_span){self->scratch, first, 0};
}

tree_span tree_spare(const tree *self, int64_t pitch) {
    return (tree_span){self->scratch, TREE_FIRST_LEVEL, pitch};
}

static void point(tree *self, sk_tree_array which, tree_span span) {
    for (uint32_t result = 0; result < self->kernel->order->result_count; result++) {
        const int64_t size = (int64_t)order_result_size(self->kernel, result);
        sk_array *const array = &self->arrays[order_array(self->kernel, result, which)];
        array->data = span.bases[result] + span.first * size;
        array->stride[1] = span.pitch * size;
    }
}

static int64_t count_groups(const tree *self, int64_t count) {
    const uint32_t radix = self->kernel->order->radix;
    return (count + radix - 1) >> __builtin_ctz(radix);
}

static void run_level(tree *self, sk_box_function *wide, sk_box_function *any, int64_t count,
                      int64_t rows) {
    const int64_t whole = count >> __builtin_ctz(self->kernel->order->radix);
    const int64_t split = wide ? whole & -(int64_t)self->own->lanes : 0;
    const int64_t groups = count_groups(self, count);
    self->step.count = count;
    if (split > 0 && self->fault->site == 0) {
        wide(self->frame, &(sk_box){{0}, {split, rows, 1, 1}}, NULL, self->fault);
    }
    if (split < groups && self->fault->site == 0) {
        any(self->frame, &(sk_box){{split}, {groups, rows, 1, 1}}, NULL, self->fault);
    }
}

static void go_up(tree *self, tree_span from, int64_t count, int64_t rows, tree_span to) {
    point(self, SK_TREE_NODES, from);
    point(self, SK_TREE_OUT, to);
    run_level(self, self->own->up, self->kernel->order->any.up, count, rows);
}

/* ---- Reductions ---- */

void tree_total_rows(tree *self, tree_span from, int64_t count, int64_t rows, tree_span spare,
                     tree_span to) {
    for (; count > self->kernel->order->radix; count = count_groups(self, count)) {
        go_up(self, from, count, rows, spare);
        from = spare;
    }
    go_up(self, from, count, rows, to);
}

void tree_total_columns(tree *self, tree_span from, int64_t count, int64_t columns, tree_span spare,
                        tree_span to) {
    do {
        self->step.count = count;
        count = count_groups(self, count);
        point(self, SK_TREE_NODES, from);
        point(self, SK_TREE_OUT, count > 1 ? spare : to);
        if (self->fault->site == 0) {
            self->own->across(self->frame, &(sk_box){{0}, {columns, count, 1, 1}}, NULL,
                              self->fault);
        }
        from = spare;
    } while (count > 1);
}

/* ---- Scans ---- */

void tree_climb(tree *self, tree_span terms, int64_t count, const tree_span *total) {
    int64_t next = TREE_FIRST_LEVEL;
    for (self->level_count = 0;;) {
        self->levels[self->level_count] = terms;
        self->level_sizes[self->level_count++] = count;
        if (count <= self->kernel->order->radix) {
            break;
        }
        go_up(self, terms, count, 1, in_scratch(self, next));
        terms = in_scratch(self, next);
        count = count_groups(self, count);
        next += (count + TREE_LEVEL_ALIGNMENT - 1) & -TREE_LEVEL_ALIGNMENT;
    }
    if (total != NULL) {
        go_up(self, terms, count, 1, *total);
    }
}

static void copy_node(const tree *self, int64_t to, tree_span from) {
    for (uint32_t result = 0; result < self->kernel->order->result_count; result++) {
        const size_t size = order_result_size(self->kernel, result);
        layout_copy_element(self->scratch[result] + (size_t)to * size,
                            from.bases[result] + (size_t)from.first * size, size);
    }
}

/* The stack holds a whole subtree for each bit of the count, so a carry is a join. */
void tree_note_earlier(tree *self, tree_span total) {
    copy_node(self, STACK + self->depth++, total);
    for (uint64_t count = ++self->earlier; count % 2 == 0; count /= 2) {
        const tree_span top_two = in_scratch(self, STACK + --self->depth - 1);
        go_up(self, top_two, 2, 1, top_two);
    }
}

/* The first block has none, but its code reads one all the same. */
static tree_span find_carry(tree *self) {
    const tree_span pair = in_scratch(self, PAIR);
    copy_node(self, PAIR, self->depth > 0 ? in_scratch(self, STACK) : self->levels[0]);
    for (uint32_t index = 1; index < self->depth; index++) {
        copy_node(self, PAIR + 1, in_scratch(self, STACK + index));
        go_up(self, pair, 2, 1, pair);
    }
    return pair;
}

static void go_down(tree *self, tree_span nodes, int64_t count, tree_span carries, tree_span out) {
    point(self, SK_TREE_NODES, nodes);
    point(self, SK_TREE_CARRIES, carries);
    point(self, SK_TREE_OUT, out);
    run_level(self, self->own->down, self->kernel->order->any.down, count, 1);
}

/* Each level is replaced by what precedes its nodes. */
void tree_descend(tree *self) {
    tree_span *const levels = self->levels;
    levels[self->level_count] = find_carry(self);
    self->step = (sk_tree_step){.is_first = self->depth == 0};
    for (uint32_t level = self->level_count - 1; level > 0; level--) {
        go_down(self, levels[level], self->level_sizes[level], levels[level + 1], levels[level]);
    }
}

static tree_span from_node(tree_span span, int64_t first) {
    return (tree_span){span.bases, span.first + first, 0};
}

void tree_give_prefixes(tree *self, int64_t first, int64_t count, tree_span out, int64_t ahead) {
    self->step = (sk_tree_step){
        .is_first = self->depth == 0 && first == 0, .inclusive = true, .ahead = ahead};
    go_down(self, from_node(self->levels[0], first), count,
            from_node(self->levels[1], count_groups(self, first)), from_node(out, first));
}
