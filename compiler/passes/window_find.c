/* Finds the reads that lie a bounded way from the position, and how far they reach. */
#include "passes/passes.h"
#include "passes/range.h"
#include "passes/sum.h"
#include "passes/window.h"

#include <string.h>

/* Of each term of a distance. Their sum leaves a position within an int, in an entry that is near.
 */
enum { FARTHEST = 1 << 20 };

/* One read from a window. */
typedef struct tap {
    const window *from;
    const ir_node *positions[2];
    sum distances[2];
} tap;

typedef struct finder {
    range_analysis ranges;
    const ir_kernel *kernel;
    const uint32_t *uses;
    const ir_node **users; /* by id: one of them */
    tap **taps;            /* by the id of the value that a window holds */
    ir_node *least[WINDOW_MOST][2];
    ir_node *most[WINDOW_MOST][2];
    ir_node *holds;
    window_set found;
} finder;

static void note_users(const ir_node *node, void *state) {
    const finder *f = state;
    for (uint32_t i = 0; i < node->operand_count; i++)
        f->users[node->operands[i]->id] = node;
}

/* ---- One read ---- */

/* A subscript before its check or its mode. */
static const ir_node *raw_index(const ir_node *subscript) {
    return subscript->op == IR_BOUNDARY || subscript->op == IR_SUBSCRIPT ? subscript->operands[0]
                                                                         : subscript;
}

static bool is_bounded(finder *f, const sum *distance) {
    for (uint32_t i = 0; i < distance->count; i++) {
        const range known = range_of(&f->ranges, distance->terms[i]);
        if (!known.lo || (f->ranges.sets[distance->terms[i]->id] & (DEPEND_AXES | DEPEND_DATA)))
            return false;
    }
    return true;
}

/* Past x and y, a subscript must be the position itself. */
static bool follows_position(finder *f, const ir_node *read, tap *found) {
    for (uint32_t axis = 0; axis < read->operand_count; axis++) {
        sum distance = sum_of(raw_index(read->operands[axis]), FARTHEST, SUM_WRAPPING);
        const ir_node *position = sum_take_position(&distance, axis);
        if (!position || !is_bounded(f, &distance) ||
            (axis >= 2 && (distance.count || distance.constant)))
            return false;
        if (axis < 2) {
            found->positions[axis] = position;
            found->distances[axis] = distance;
        }
    }
    return read->operand_count >= 2;
}

/* The axes whose subscripts a condition holds to be inside, or 0 if it says anything else. */
static uint32_t axes_inside(const ir_node *condition, const ir_node *read) {
    if (condition->op == IR_AND) {
        const uint32_t first = axes_inside(condition->operands[0], read);
        const uint32_t second = first ? axes_inside(condition->operands[1], read) : 0;
        return second ? first | second : 0;
    }
    for (uint32_t axis = 0; condition->op == IR_INSIDE && axis < read->operand_count; axis++) {
        const ir_node *subscript = read->operands[axis];
        if (subscript->op == IR_BOUNDARY && subscript->operands[0] == condition->operands[0] &&
            subscript->operands[1] == condition->operands[1])
            return 1U << axis;
    }
    return 0;
}

static const ir_node *only_user(const finder *f, const ir_node *value, ir_op op) {
    const ir_node *user = f->users[value->id];
    return f->uses[value->id] == 1 && user && user->op == op ? user : NULL;
}

/* Returns the value that the window is to hold: the read, with its zeros and as a real. */
static const ir_node *describe(const finder *f, const ir_node *read, window *wanted) {
    *wanted = (window){
        .param = read->detail.param, .field = read->detail.index, .rank = read->operand_count};
    for (uint32_t axis = 0; axis < read->operand_count; axis++)
        if (read->operands[axis]->op == IR_BOUNDARY)
            wanted->modes[axis] = read->operands[axis]->detail.kind;
    const ir_node *value = read;
    const ir_node *choice = only_user(f, read, IR_SELECT);
    if (choice && choice->operands[1] == read && ir_is_const(choice->operands[2]) &&
        choice->operands[2]->detail.bits == 0)
        wanted->zero_axes = axes_inside(choice->operands[0], read);
    value = wanted->zero_axes ? choice : value;
    const ir_node *conversion = only_user(f, value, IR_CONVERT);
    value = conversion && conversion->type.kind == IR_F32 ? conversion : value;
    wanted->kind = value->type.kind;
    return value;
}

/* ---- Reach ---- */

static void reach_to(finder *f, uint32_t index, uint32_t axis, const sum *distance) {
    ir_builder *b = &f->ranges.b;
    ir_node *lo = ir_int(b, IR_I64, distance->constant);
    ir_node *hi = lo;
    for (uint32_t i = 0; i < distance->count; i++) {
        const range term = range_of(&f->ranges, distance->terms[i]);
        const bool negative = distance->negative >> i & 1;
        ir_node *const tests[] = {
            term.valid, ir_binary(b, IR_LE, ir_int(b, IR_I64, -FARTHEST), term.lo),
            ir_binary(b, IR_LE, term.lo, term.hi), ir_with_int(b, IR_LE, term.hi, FARTHEST)};
        for (size_t test = 0; test < COUNT_OF(tests); test++)
            f->holds = ir_binary(b, IR_AND, f->holds, tests[test]);
        lo = ir_binary(b, negative ? IR_SUB : IR_ADD, lo, negative ? term.hi : term.lo);
        hi = ir_binary(b, negative ? IR_SUB : IR_ADD, hi, negative ? term.lo : term.hi);
        f->found.slides[axis] |= term.sources != 0;
    }
    ir_node **least = &f->least[index][axis];
    ir_node **most = &f->most[index][axis];
    *least = *least ? ir_binary(b, IR_MIN, *least, lo) : lo;
    *most = *most ? ir_binary(b, IR_MAX, *most, hi) : hi;
}

static void consider(const ir_node *read, void *state) {
    finder *f = state;
    window_set *found = &f->found;
    tap one = {0};
    if (read->op != IR_READ || f->kernel->params[read->detail.param].role != IR_ROLE_GATHER ||
        !follows_position(f, read, &one))
        return;
    window wanted;
    const ir_node *value = describe(f, read, &wanted);
    uint32_t index = 0;
    while (index < found->count && memcmp(&found->windows[index], &wanted, sizeof wanted) != 0)
        index++;
    if (index == WINDOW_MOST)
        return;
    found->count += index == found->count;
    found->windows[index] = wanted;
    found->taps++;
    one.from = &found->windows[index];
    f->taps[value->id] = arena_copy(&f->ranges.host.scratch, &one, 1, sizeof one);
    for (uint32_t axis = 0; axis < 2; axis++)
        reach_to(f, index, axis, &one.distances[axis]);
}

static ir_function *finish_reach(finder *f) {
    ir_builder *b = &f->ranges.b;
    ir_node *yields[WINDOW_MOST * WINDOW_FIGURES + 1];
    ir_node **figures = yields;
    for (uint32_t i = 0; i < f->found.count; i++, figures += WINDOW_FIGURES) {
        for (uint32_t axis = 0; axis < 2; axis++) {
            figures[WINDOW_LEAST + axis] = ir_convert(b, IR_I32, f->least[i][axis]);
            figures[WINDOW_SPAN + axis] =
                ir_convert(b, IR_I32, ir_binary(b, IR_SUB, f->most[i][axis], f->least[i][axis]));
        }
    }
    *figures = f->holds;
    ir_rewriter_end(&f->ranges.host);
    return ir_builder_finish(b, yields, f->found.count * WINDOW_FIGURES + 1);
}

/* ---- The kernel ---- */

/* The checks of the subscripts stay behind, for the interior to drop. */
static bool visit(ir_rewriter *r, const ir_node *node) {
    const tap *one = ((tap **)r->state)[node->id];
    if (!one)
        return false;
    ir_node *at[2];
    for (uint32_t axis = 0; axis < 2; axis++)
        at[axis] = ir_binary(r->b, IR_ADD, ir_mapped(r, one->positions[axis]),
                             sum_build(r, &one->distances[axis], IR_I32));
    const ir_detail detail = {
        .param = (uint16_t)one->from->param, .index = one->from->field, .pointer = one->from};
    return ir_map(r, node, ir_make(r->b, IR_READ, node->type, detail, at, 2));
}

window_set window_find(const ir_function *source, const ir_kernel *kernel, arena *memory) {
    finder f = {.kernel = kernel, .found.windows = ARENA_ARRAY(memory, window, WINDOW_MOST)};
    range_start(&f.ranges, source, true);
    arena *scratch = &f.ranges.host.scratch;
    f.uses = ir_count_uses(source, scratch);
    f.users = ARENA_ARRAY(scratch, const ir_node *, source->node_count);
    f.taps = ARENA_ARRAY(scratch, tap *, source->node_count);
    f.holds = ir_bool(&f.ranges.b, true);
    ir_walk(source->body, note_users, &f);
    ir_walk(source->body, consider, &f);
    if (f.found.count) {
        ir_function *marked = ir_rewrite(source, visit, f.taps);
        f.found.kernel = pass_dead(marked);
        ir_function_free(marked);
    }
    f.found.reach = finish_reach(&f);
    return f.found;
}

void window_release(window_set *found) {
    ir_function_free(found->kernel);
    ir_function_free(found->reach);
}
