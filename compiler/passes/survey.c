/* Finds a kernel's hot region, and counts what it reads and keeps. */
#include "passes/survey.h"

#include "passes/weight.h"

enum { LOOP_FACTOR = 16 }; /* how much more a loop's body counts than what is around it */

static void find_hot(survey *s, const ir_region *region, double factor) {
    IR_EACH (node, region) {
        s->folds += node->op == IR_FOLD;
        s->knows_row |= node->op == IR_POSITION && node->detail.index == 1;
        s->prints |= node->op == IR_PRINT;
        if (node->op == IR_LOCAL)
            s->local_bytes += node->detail.index * ir_kind_size(node->type.kind);
        if (!node->control)
            continue;
        for (uint32_t i = 0; i < node->control->region_count; i++)
            find_hot(s, node->control->regions[i],
                     ir_is_loop(node) ? factor * LOOP_FACTOR : factor);
        if (!ir_is_loop(node))
            continue;
        s->diverges |= (s->sets[node->id] & DEPEND_X) != 0;
        s->rows_diverge |= (s->sets[node->id] & DEPEND_Y) != 0;
        const double heat =
            ir_contains(ir_body(node), ir_is_loop) ? 0 : factor * weight_of_region(ir_body(node));
        if (heat > s->heat) {
            s->heat = heat;
            s->hot = ir_body(node);
        }
    }
}

static uint32_t registers_of(const survey *s, const ir_node *node) {
    return !(s->sets[node->id] & DEPEND_X) ? 0 : ir_kind_size(node->type.kind) == 8 ? 2 : 1;
}

static void note_read(survey *s, const ir_node *read) {
    const ir_node *loop = s->hot->owner;
    const depend_set set = s->sets[read->id];
    const access_kind along_x = depend_access(s->sets, read, DEPEND_X);
    const access_kind along_loop =
        loop ? depend_access(s->sets, read, depend_loop(loop)) : ACCESS_SAME;
    s->interleaves |= along_x == ACCESS_CONTIGUOUS && read->detail.index > 0;
    s->column_gathers += along_x == ACCESS_SCATTERED && read->operand_count > 1 &&
                         !(s->sets[read->operands[0]->id] & DEPEND_Y);
    s->own_reads += along_x != ACCESS_SAME;
    s->gathers[0] += along_x == ACCESS_SCATTERED;
    s->gathers[1] += along_loop == ACCESS_SCATTERED;
    s->loop_walks += along_loop == ACCESS_CONTIGUOUS;
    const bool own_row = along_x == ACCESS_SCATTERED && read->operand_count > 1 &&
                         !(s->sets[read->operands[0]->id] & DEPEND_X);
    s->own_rows += own_row && along_loop == ACCESS_CONTIGUOUS;
    for (const ir_region *outer = loop ? loop->region : s->hot; outer->owner; outer = outer->parent)
        s->rows_reread |= own_row && ir_is_loop(outer->owner) && !(set & depend_loop(outer->owner));
    s->transposes |= own_row && depend_access(s->sets, read, DEPEND_Y) == ACCESS_CONTIGUOUS;
    s->shared[0] += (set & (DEPEND_X | DEPEND_Y)) == DEPEND_Y;
    s->shared[1] += (set & (DEPEND_X | DEPEND_Y)) == DEPEND_X;
    if (along_x != ACCESS_CONTIGUOUS || read->operand_count < 2 || !(set & DEPEND_Y))
        return;
    s->looks_up_rows |= read->operands[1]->op == IR_SUBSCRIPT;
    s->rows_overlap |= s->tap && s->tap->detail.param == read->detail.param &&
                       (s->sets[read->operands[1]->id] & DEPEND_Y) &&
                       s->tap->operands[1] != read->operands[1];
    s->planes_overlap |= s->tap && s->tap->detail.param == read->detail.param &&
                         read->operand_count > 2 && s->tap->operands[2] != read->operands[2];
    s->tap = read;
}

/* A plain store favours the same tiles as a read would. */
static void note_store(survey *s, const ir_node *store) {
    const ir_node *loop = s->hot->owner;
    const access_kind along_x = depend_access(s->sets, store, DEPEND_X);
    const access_kind along_loop =
        loop ? depend_access(s->sets, store, depend_loop(loop)) : ACCESS_SAME;
    s->gathers[0] += loop && along_x == ACCESS_SCATTERED;
    s->gathers[1] += along_loop == ACCESS_SCATTERED;
    s->loop_walks += along_loop == ACCESS_CONTIGUOUS;
    s->row_stores += along_x == ACCESS_SCATTERED && along_loop == ACCESS_CONTIGUOUS;
    s->stores_rows |= along_x == ACCESS_CONTIGUOUS;
    s->transposes |=
        along_x == ACCESS_SCATTERED && depend_access(s->sets, store, DEPEND_Y) == ACCESS_CONTIGUOUS;
}

static void note_live(survey *s, const ir_node *value) {
    s->live += registers_of(s, value);
    s->live_in_row += s->sets[value->id] & DEPEND_Y ? registers_of(s, value) : 0;
}

static void note_node(const ir_node *node, void *state) {
    survey *s = state;
    if (node->op == IR_READ)
        note_read(s, node);
    s->interleaves |= node->op == IR_WRITE && node->operand_count > 1;
    if (node->op == IR_PUT)
        note_store(s, node);
    if (s->sets[node->id] & DEPEND_X) {
        s->varying_weight += weight_of(node);
        s->column_weight += s->sets[node->id] & DEPEND_Y ? 0 : weight_of(node);
    }
    if (node->op != IR_POSITION && registers_of(s, node) > s->width)
        s->width = registers_of(s, node);
    for (uint32_t i = 0; i < node->operand_count && node->op != IR_READ; i++) {
        const ir_node *operand = node->operands[i];
        if (operand->region->depth < s->hot->depth && !s->seen[operand->id]) {
            s->seen[operand->id] = true;
            note_live(s, operand);
        }
    }
}

/* From the end up, a value is alive between its last use and its definition. */
static uint32_t most_alive(const survey *s, const ir_function *kernel, arena *memory) {
    const ir_node **nodes = NULL;
    uint32_t count = 0;
    IR_EACH (node, kernel->body)
        ARENA_PUSH(memory, nodes, count, node);
    bool *is_alive = ARENA_ARRAY(memory, bool, kernel->node_count);
    uint32_t alive = 0;
    uint32_t most = 0;
    while (count-- > 0) {
        alive -= is_alive[nodes[count]->id];
        for (uint32_t i = 0; i < nodes[count]->operand_count; i++) {
            const ir_node *operand = nodes[count]->operands[i];
            if (operand->op == IR_RESULT || is_alive[operand->id] ||
                !ir_is_real(operand->type.kind) || !registers_of(s, operand))
                continue;
            is_alive[operand->id] = true;
            alive++;
        }
        most = alive > most ? alive : most;
    }
    return most;
}

survey survey_of(const ir_function *kernel, arena *memory) {
    survey s = {.sets = depend_analyse(kernel, memory),
                .seen = ARENA_ARRAY(memory, bool, kernel->node_count),
                .hot = kernel->body,
                .weight = weight_of_region(kernel->body),
                .width = 1};
    find_hot(&s, kernel->body, 1);
    ir_walk(s.hot, note_node, &s);
    s.crowd = s.hot->owner ? 0 : most_alive(&s, kernel, memory);
    for (uint32_t i = s.hot->argument_count - s.hot->yield_count; i < s.hot->argument_count; i++)
        note_live(&s, s.hot->arguments[i]);
    return s;
}

bool survey_carries_along(const survey *s, depend_set axis) {
    for (uint32_t i = 0; i < s->hot->yield_count; i++)
        if (s->sets[s->hot->yields[i]->id] & axis)
            return true;
    return false;
}

bool survey_reaches_together(const survey *s, depend_set axis) {
    for (const ir_region *region = s->hot; region->owner; region = region->parent)
        if (region->owner->op == IR_IF && (s->sets[region->owner->id] & axis))
            return false;
    return true;
}

bool survey_has_borders(const ir_function *kernel) {
    return ir_has(kernel->body, IR_BOUNDARY) || ir_has(kernel->body, IR_INSIDE);
}
