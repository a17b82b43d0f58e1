/* Proves, at launch, that no two instances write the same element of a scatter array.
 *
 * A subscript is taken as a number in a mixed radix. Its digits are the positions, or their
 * quotients and remainders by one divisor each, and one more digit stands for all that an instance
 * varies by itself. If each digit weighs more than the lighter ones can add up to, the subscript
 * gives them away. All of it is modulo 2^32, so it holds where subscripts wrap too. */
#include "ir/arith.h"
#include "passes/range.h"
#include "passes/scatter.h"

#include <string.h>

enum { DEEPEST_SUM = 12, MOST_TERMS = 4096, DIGITS = 2 * IR_AXES + 1, OWN_DIGIT = DIGITS - 1 };
enum { WHOLE, QUOTIENT, REMAINDER, PART_COUNT };

/* More than any span that can pass, and small enough to be added up. */
static const int64_t too_far = INT64_C(1) << 33;

typedef struct prover {
    range_analysis ranges;
    ir_builder *b;
    ir_node *divisors[IR_AXES]; /* i64, or null */
    uint32_t terms;
} prover;

/* One subscript of one write. The weights and the base are i32, and the rest i64. */
typedef struct form {
    ir_node *weights[IR_AXES][PART_COUNT];
    ir_node *base;
    ir_node *below; /* how far the instance's own terms reach from the base, as distances */
    ir_node *above;
    ir_node **steps; /* of those terms */
    uint32_t step_count;
    ir_node *valid;
} form;

static ir_node *wide(prover *p, int64_t value) {
    return ir_int(p->b, IR_I64, value);
}

static ir_node *both(prover *p, ir_node *x, ir_node *y) {
    return ir_binary(p->b, IR_AND, x, y);
}

static ir_node *size_of(prover *p, ir_node *weight) {
    return ir_unary(p->b, IR_ABS, ir_convert(p->b, IR_I64, weight));
}

static ir_node *reach_of(prover *p, ir_node *weight, ir_node *last) {
    return ir_with_int(p->b, IR_MIN, ir_binary(p->b, IR_MUL, weight, last), too_far);
}

static void add_to(prover *p, ir_node **sum, ir_node *term) {
    *sum = ir_binary(p->b, IR_ADD, *sum, term);
}

/* ---- Taking a subscript apart ---- */

static const ir_node *bare(const ir_node *node) {
    while (node->op == IR_SUBSCRIPT || node->op == IR_PROVEN ||
           (node->op == IR_CONVERT && ir_is_integer(node->operands[0]->type.kind)))
        node = node->operands[0];
    return node;
}

/* The divisor by which a node takes a quotient or a remainder of a position, or null. */
static ir_node *divisor_of(prover *p, form *f, const ir_node *node) {
    ir_builder *b = p->b;
    const bool divides =
        node->op == IR_DIV || node->op == IR_REM || node->op == IR_SHR || node->op == IR_AND;
    ir_node *given = divides ? range_value(&p->ranges, node->operands[1]) : NULL;
    if (!given || bare(node->operands[0])->op != IR_POSITION)
        return NULL;
    given = ir_convert(b, IR_I64, given);
    ir_node *divisor = node->op == IR_SHR   ? ir_binary(b, IR_SHL, wide(p, 1), given)
                       : node->op == IR_AND ? ir_with_int(b, IR_ADD, given, 1)
                                            : given;
    ir_node *sound =
        ir_with_int(b, IR_LT, ir_convert(b, IR_U64, ir_with_int(b, IR_SUB, divisor, 1)), INT32_MAX);
    if (node->op == IR_AND)
        sound = both(p, sound, ir_with_int(b, IR_EQ, ir_binary(b, IR_AND, given, divisor), 0));
    f->valid = both(p, f->valid, sound);
    return divisor;
}

static bool add_digit(prover *p, form *f, const ir_node *node, ir_node *weight) {
    ir_node *divisor = divisor_of(p, f, node);
    if (!divisor && node->op != IR_POSITION)
        return false;
    const uint32_t axis = (divisor ? bare(node->operands[0]) : node)->detail.index;
    const bool is_quotient = node->op == IR_DIV || node->op == IR_SHR;
    add_to(p, &f->weights[axis][!divisor ? WHOLE : is_quotient ? QUOTIENT : REMAINDER], weight);
    if (divisor && p->divisors[axis])
        f->valid = both(p, f->valid, ir_binary(p->b, IR_EQ, divisor, p->divisors[axis]));
    else if (divisor)
        p->divisors[axis] = divisor;
    return true;
}

/* Any other term may take any value in its range. */
static bool add_own_term(prover *p, form *f, const ir_node *node, ir_node *weight) {
    ir_builder *b = p->b;
    const range known = range_of(&p->ranges, node);
    if (!known.lo)
        return false;
    ir_node *step = size_of(p, weight);
    ir_node *last = ir_with_int(b, IR_MAX, ir_binary(b, IR_SUB, known.hi, known.lo), 0);
    ir_node *reach = reach_of(p, step, last);
    ir_node *falls = ir_with_int(b, IR_LT, weight, 0);
    add_to(p, &f->base, ir_binary(b, IR_MUL, weight, ir_convert(b, IR_I32, known.lo)));
    add_to(p, &f->below, ir_select(b, falls, reach, wide(p, 0)));
    add_to(p, &f->above, ir_select(b, falls, wide(p, 0), reach));
    ARENA_PUSH(&p->ranges.host.scratch, f->steps, f->step_count, step);
    f->valid = both(p, f->valid, known.valid);
    return true;
}

static ir_node *launch_int(prover *p, const ir_node *node) {
    ir_node *value = range_value(&p->ranges, bare(node));
    return value ? ir_convert(p->b, IR_I32, value) : NULL;
}

static bool add(prover *p, form *f, const ir_node *term, ir_node *weight, uint32_t depth) {
    ir_builder *b = p->b;
    const ir_node *node = bare(term);
    ir_node *const *x = node->operands;
    if (++p->terms > MOST_TERMS || depth == DEEPEST_SUM)
        return false;
    if (launch_int(p, node)) {
        add_to(p, &f->base, ir_binary(b, IR_MUL, weight, launch_int(p, node)));
        return true;
    }
    if (node->op == IR_ADD || node->op == IR_SUB)
        return add(p, f, x[0], weight, depth + 1) &&
               add(p, f, x[1], node->op == IR_ADD ? weight : ir_unary(b, IR_NEG, weight),
                   depth + 1);
    for (uint32_t side = 0; node->op == IR_MUL && side < 2; side++)
        if (launch_int(p, x[side]))
            return add(p, f, x[1 - side], ir_binary(b, IR_MUL, weight, launch_int(p, x[side])),
                       depth + 1);
    if (node->op == IR_SHL && ir_kind_size(node->type.kind) == 4 && launch_int(p, x[1]))
        return add(p, f, x[0], ir_binary(b, IR_SHL, weight, launch_int(p, x[1])), depth + 1);
    return add_digit(p, f, node, weight) || add_own_term(p, f, node, weight);
}

static bool take_apart(prover *p, const ir_node *subscript, form *f) {
    ir_node *zero = ir_int(p->b, IR_I32, 0);
    *f = (form){
        .base = zero, .below = wide(p, 0), .above = wide(p, 0), .valid = ir_bool(p->b, true)};
    for (uint32_t i = 0; i < IR_AXES * PART_COUNT; i++)
        f->weights[i / PART_COUNT][i % PART_COUNT] = zero;
    return add(p, f, subscript, ir_int(p->b, IR_I32, 1), 0);
}

/* ---- Digits ---- */

/* All are i64 and not negative. */
typedef struct radix {
    ir_node *weights[DIGITS];
    ir_node *reaches[DIGITS];
    ir_node *sound; /* bool */
} radix;

/* The greatest value of a position's digit: first the quotients, then the remainders. */
static ir_node *last_of(prover *p, uint32_t digit) {
    ir_builder *b = p->b;
    ir_node *divisor = p->divisors[digit % IR_AXES];
    ir_node *last =
        ir_with_int(b, IR_SUB, ir_launch_input(b, IR_INPUT_DOMAIN, 0, digit % IR_AXES), 1);
    if (!divisor)
        return digit < IR_AXES ? last : wide(p, 0);
    return digit < IR_AXES ? ir_binary(b, IR_DIV, last, divisor)
                           : ir_binary(b, IR_MIN, last, ir_with_int(b, IR_SUB, divisor, 1));
}

static ir_node *weight_of_digit(prover *p, const form *f, uint32_t digit) {
    ir_builder *b = p->b;
    ir_node *const *weights = f->weights[digit % IR_AXES];
    ir_node *divisor = p->divisors[digit % IR_AXES];
    if (!divisor)
        return weights[digit < IR_AXES ? WHOLE : REMAINDER];
    if (digit >= IR_AXES)
        return ir_binary(b, IR_ADD, weights[WHOLE], weights[REMAINDER]);
    return ir_binary(b, IR_ADD, weights[QUOTIENT],
                     ir_binary(b, IR_MUL, weights[WHOLE], ir_convert(b, IR_I32, divisor)));
}

/* All that the instance adds by itself is a multiple of the least of its steps. */
static void find_own_digit(prover *p, form *forms, uint32_t count, radix *r) {
    ir_builder *b = p->b;
    ir_node *least = wide(p, too_far);
    ir_node *lo = wide(p, 0);
    ir_node *hi = lo;
    for (form *f = forms; f < forms + count; f++) {
        ir_node *shift = ir_binary(b, IR_SUB, f->base, forms->base);
        ARENA_PUSH(&p->ranges.host.scratch, f->steps, f->step_count, size_of(p, shift));
        for (uint32_t i = 0; i < f->step_count; i++)
            least = ir_select(b, ir_with_int(b, IR_EQ, f->steps[i], 0), least,
                              ir_binary(b, IR_MIN, least, f->steps[i]));
        shift = ir_convert(b, IR_I64, shift);
        lo = ir_binary(b, IR_MIN, lo, ir_binary(b, IR_SUB, shift, f->below));
        hi = ir_binary(b, IR_MAX, hi, ir_binary(b, IR_ADD, shift, f->above));
    }
    for (const form *f = forms; f < forms + count; f++)
        for (uint32_t i = 0; i < f->step_count; i++)
            r->sound = both(p, r->sound,
                            ir_with_int(b, IR_EQ, ir_binary(b, IR_REM, f->steps[i], least), 0));
    r->weights[OWN_DIGIT] = least;
    r->reaches[OWN_DIGIT] = ir_binary(b, IR_SUB, hi, lo);
}

static void require_no_carries(prover *p, radix *r) {
    ir_builder *b = p->b;
    ir_node *span = wide(p, 0);
    for (uint32_t digit = 0; digit < DIGITS; digit++) {
        ir_node *lighter = wide(p, 0);
        for (uint32_t other = 0; other < DIGITS; other++)
            if (other != digit)
                add_to(p, &lighter,
                       ir_select(b, ir_binary(b, IR_LE, r->weights[other], r->weights[digit]),
                                 r->reaches[other], wide(p, 0)));
        r->sound = both(p, r->sound,
                        ir_binary(b, IR_OR, ir_with_int(b, IR_EQ, r->reaches[digit], 0),
                                  ir_binary(b, IR_LT, lighter, r->weights[digit])));
        add_to(p, &span, r->reaches[digit]);
    }
    r->sound = both(p, r->sound, ir_with_int(b, IR_LE, span, UINT32_MAX));
}

/* Of one axis of an array, from the subscripts of all its writes. */
static radix radix_of(prover *p, form *forms, uint32_t count) {
    radix r = {.sound = ir_bool(p->b, true)};
    for (const form *f = forms; f < forms + count; f++)
        r.sound = both(p, r.sound, f->valid);
    for (uint32_t digit = 0; digit < OWN_DIGIT; digit++) {
        ir_node *weight = weight_of_digit(p, forms, digit);
        for (const form *f = forms + 1; f < forms + count; f++)
            r.sound =
                both(p, r.sound, ir_binary(p->b, IR_EQ, weight, weight_of_digit(p, f, digit)));
        r.weights[digit] = size_of(p, weight);
        r.reaches[digit] = reach_of(p, r.weights[digit], last_of(p, digit));
    }
    find_own_digit(p, forms, count, &r);
    require_no_carries(p, &r);
    return r;
}

/* ---- Arrays ---- */

typedef struct write_list {
    arena *memory;
    uint32_t param;
    const ir_node **items;
    uint32_t count;
} write_list;

static void note_write(const ir_node *node, void *state) {
    write_list *list = state;
    if (ir_is_put(node) && node->detail.param == list->param)
        ARENA_PUSH(list->memory, list->items, list->count, node);
}

/* Null if the subscripts of some write are not understood. */
static form *forms_along(prover *p, const write_list *writes, uint32_t axis) {
    form *forms = ARENA_ARRAY(writes->memory, form, writes->count);
    for (uint32_t i = 0; i < writes->count; i++)
        if (!take_apart(p, writes->items[i]->operands[axis], &forms[i]))
            return NULL;
    return forms;
}

/* Null where the subscripts give away no digit at all. */
static ir_node *prove(prover *p, const write_list *writes, uint32_t rank) {
    ir_builder *b = p->b;
    form *forms[IR_AXES] = {0};
    memset((void *)p->divisors, 0, sizeof p->divisors);
    for (uint32_t axis = 0; axis < rank; axis++)
        forms[axis] = forms_along(p, writes, axis);
    ir_node *known[OWN_DIGIT];
    for (uint32_t digit = 0; digit < OWN_DIGIT; digit++)
        known[digit] = ir_with_int(b, IR_EQ, last_of(p, digit), 0);
    bool any = false;
    for (uint32_t axis = 0; axis < rank; axis++) {
        const radix r = forms[axis] ? radix_of(p, forms[axis], writes->count) : (radix){0};
        for (uint32_t digit = 0; r.sound && digit < OWN_DIGIT; digit++) {
            ir_node *shown = both(p, r.sound, ir_with_int(b, IR_NE, r.weights[digit], 0));
            any |= !ir_is_const(shown) || shown->detail.bits;
            known[digit] = ir_binary(b, IR_OR, known[digit], shown);
        }
    }
    for (uint32_t digit = 1; digit < OWN_DIGIT; digit++)
        known[0] = both(p, known[0], known[digit]);
    return any ? known[0] : NULL;
}

static bool is_wanted(const ir_param *param, const scatter_array *array, const scatter_plan *plan) {
    if (param->role != IR_ROLE_SCATTER || param->collisions == IR_COLLISIONS_SETTLED)
        return false;
    return plan->needs_care ? array->claims > 0 || array->in_order
                            : param->update != IR_PUT && param->update != IR_CONST;
}

ir_function *scatter_apart(const ir_kernel *kernel, const ir_function *code, scatter_plan *plan) {
    prover p = {0};
    range_start(&p.ranges, code, true);
    p.b = &p.ranges.b;
    ir_node *all = NULL;
    bool failed = false;
    for (uint32_t param = 0; param < kernel->param_count; param++) {
        write_list writes = {.memory = &p.ranges.host.scratch, .param = param};
        if (!is_wanted(&kernel->params[param], &plan->arrays[param], plan))
            continue;
        ir_walk(code->body, note_write, &writes);
        ir_node *apart = writes.count ? prove(&p, &writes, kernel->params[param].rank) : NULL;
        plan->arrays[param].apart = apart != NULL;
        failed |= !apart && plan->needs_care;
        all = all && apart ? both(&p, all, apart) : apart ? apart : all;
    }
    ir_function *f = range_finish(&p.ranges, all);
    if (all && !failed)
        return f;
    ir_function_free(f);
    for (uint32_t param = 0; param < kernel->param_count; param++)
        plan->arrays[param].apart = false;
    return NULL;
}
