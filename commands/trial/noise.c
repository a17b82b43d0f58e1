/* Moves each result that was rounded. Those that are exact stay, since whole numbers in reals often
 * become subscripts, and no target may change them. */
#include "trial/noise.h"

#include "ir/arith.h"
#include "trial/addresses.h"

#include <float.h>
#include <math.h>
#include <string.h>

enum { SHORT_BITS = 0x3f }; /* a real with zeros in these is taken for a count or the like */

typedef struct shaker {
    ir_watcher watcher;
    noise_options options;
    double sign;
    uint64_t dice;
    double spent;
    addresses stored; /* by the kernel that is running */
} shaker;

static uint64_t draw_bits(shaker *s) {
    s->dice = s->dice * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return s->dice ^ s->dice >> 32;
}

/* From -1 to 1. */
static double draw(shaker *s) {
    return s->sign * (double)(int64_t)draw_bits(s) * 0x1p-63;
}

static double ulp_of(ir_kind kind, double value) {
    return value == 0       ? 0
           : kind == IR_F32 ? fmax(fabs(value) * FLT_EPSILON, FLT_TRUE_MIN)
                            : fmax(fabs(value) * DBL_EPSILON, DBL_TRUE_MIN);
}

static double shake(shaker *s, ir_kind kind, double value, double ulps) {
    return value + draw(s) * ulps * ulp_of(kind, value);
}

/* Another order may give far larger partial sums than this one has. Its error is still bounded by
 * the sum of the terms' magnitudes, so some rounds push every term the same way. */
static double drift_of(const shaker *s, ir_kind kind, double term) {
    return s->options.round / 2 % 2 ? 0 : s->sign * s->options.ulps * ulp_of(kind, term);
}

static double shake_sum(shaker *s, ir_kind kind, double a, double b, double sum) {
    const bool is_exact = sum - a == b && sum - b == a;
    if (a == 0 || b == 0 || (is_exact && !(ir_bits_of_real(kind, sum) & SHORT_BITS)))
        return sum;
    return shake(s, kind, sum, s->options.ulps) + drift_of(s, kind, fmin(fabs(a), fabs(b)));
}

static double shake_term(shaker *s, ir_kind kind, ir_op op, double term) {
    if (op != IR_ADD && op != IR_MUL)
        return term;
    return shake(s, kind, term, s->options.ulps) + (op == IR_ADD ? drift_of(s, kind, term) : 0);
}

static bool is_exact_function(const ir_function *callee) {
    static const char *const names[] = {"round_", "copysign_", "ldexp_", "fmod_",
                                        "random_uniform_"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strncmp(callee->name, names[i], strlen(names[i])) == 0)
            return true;
    return false;
}

static double shake_arithmetic(shaker *s, const ir_node *node, const uint64_t *operands,
                               double result) {
    const ir_kind kind = node->type.kind;
    const double a = ir_real_of_bits(kind, operands[0]);
    const double b = ir_real_of_bits(kind, operands[1]);
    if (node->op == IR_ADD || node->op == IR_SUB)
        return shake_sum(s, kind, a, node->op == IR_ADD ? b : -b, result);
    const double error = node->op == IR_MUL    ? fma(a, b, -result)
                         : node->op == IR_DIV  ? fma(result, b, -a)
                         : node->op == IR_SQRT ? fma(result, result, -a)
                                               : 0;
    return error != 0 ? shake(s, kind, result, s->options.ulps) : result;
}

static uint64_t change_value(ir_watcher *self, const ir_kernel *kernel, const ir_node *node,
                             const uint64_t *operands, uint64_t bits) {
    shaker *s = (shaker *)self;
    const ir_kind kind = (node->op == IR_FOLD ? node->operands[0] : node)->type.kind;
    const double value = ir_is_real(kind) ? ir_real_of_bits(kind, bits) : NAN;
    if (!isfinite(value))
        return bits;
    double moved = value;
    if (node->op == IR_FOLD)
        moved = shake_term(s, kind, kernel->folds[node->detail.index].op, value);
    else if (node->op != IR_RESULT)
        moved = shake_arithmetic(s, node, operands, value);
    else if (!is_exact_function(node->operands[0]->detail.callee))
        moved = shake(s, kind, value, s->options.library_ulps);
    return moved == value ? bits : ir_bits_of_real(kind, moved);
}

/* Any of the stores that collide may win, so such an element gets a value at random. */
static uint64_t change_put(ir_watcher *self, ir_op op, ir_kind kind, const void *address,
                           uint64_t bits) {
    shaker *s = (shaker *)self;
    const uint64_t held = ir_load_field(&(ir_field){.kind = kind}, address);
    if (op == IR_PUT && (addresses_add(&s->stored, address) || held == bits))
        return bits;
    if (op == IR_PUT)
        return ir_is_real(kind) ? ir_bits_of_real(kind, s->sign * INFINITY) : draw_bits(s);
    if (!ir_is_real(kind) || op != IR_ADD)
        return bits;
    const double old = ir_real_of_bits(kind, held);
    const double term = ir_real_of_bits(kind, bits);
    const double sum = ir_real_of_bits(kind, ir_bits_of_real(kind, old + term));
    return isfinite(sum) ? ir_bits_of_real(kind, term + (shake_sum(s, kind, old, term, sum) - sum))
                         : bits;
}

static bool visit(ir_watcher *self, const ir_node *node) {
    shaker *s = (shaker *)self;
    if (node->op == IR_STEP)
        addresses_release(&s->stored);
    return ++s->spent < s->options.budget;
}

ir_outcome noise_interpret(const ir_kernel *kernel, ir_launch launch, noise_options options) {
    shaker s = {.watcher = {.visit = visit, .value = change_value, .put = change_put},
                .options = options,
                .sign = options.round % 2 ? -1 : 1,
                .dice = options.round / 2};
    launch.watcher = &s.watcher;
    const ir_outcome outcome = ir_interpret(kernel, &launch);
    addresses_release(&s.stored);
    return outcome;
}
