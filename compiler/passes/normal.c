/* A GPU's reciprocal square root is one instruction, and three more for subnormal numbers. A sum
 * with a term that is not tiny is never subnormal: where the rest cancels the term, both are
 * multiples of 2^-48 of it, and so is the result. The host can tell that of a launch's scalars. */
#include "passes/device.h"
#include "passes/range.h"

#include "ir/arith.h"

#include <string.h>

static const double least_term = 0x1p-76;

typedef struct relaxer {
    range_analysis ranges;
    ir_node *holds; /* of the host's function; null until something relies on it */
} relaxer;

/* The host's value of a term of a sum, or null. */
static ir_node *known_term(relaxer *self, const ir_node *sum) {
    if (sum->op != IR_ADD && sum->op != IR_FMA)
        return NULL;
    ir_node *term = range_value(&self->ranges, sum->operands[sum->operand_count - 1]);
    return term || sum->op == IR_FMA ? term : range_value(&self->ranges, sum->operands[0]);
}

static bool visit(ir_rewriter *r, const ir_node *node) {
    relaxer *self = r->state;
    ir_builder *host = &self->ranges.b;
    if (node->op != IR_CALL || strcmp(node->detail.callee->name, "rsqrt_f32") != 0)
        return false;
    ir_node *term = known_term(self, node->operands[0]);
    if (!term)
        return false;
    ir_node *least = ir_const(host, term->type, ir_bits_of_real(IR_F32, least_term));
    ir_node *holds = ir_binary(host, IR_LE, least, ir_unary(host, IR_ABS, term));
    if (ir_is_const(holds) && !holds->detail.bits)
        return false;
    self->holds = self->holds ? ir_binary(host, IR_AND, self->holds, holds) : holds;
    return ir_map(r, node->control->results[0],
                  ir_unary(r->b, IR_RSQRT_NORMAL, ir_mapped(r, node->operands[0])));
}

launch_split normal_assume(const ir_function *source) {
    relaxer self = {0};
    range_start(&self.ranges, source, true);
    ir_function *kernel = ir_rewrite(source, visit, &self);
    ir_function *host = range_finish(&self.ranges, self.holds);
    if (self.holds)
        return (launch_split){host, kernel};
    ir_function_free(host);
    ir_function_free(kernel);
    return (launch_split){0};
}
