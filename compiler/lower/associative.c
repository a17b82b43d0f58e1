/* Looks for proof that a combiner is not associative, as `if (abs(a) > r) r = abs(a)` is not. It
 * tries only those of one real, since others often hold only for the values that they are meant
 * for. */
#include "ir/arith.h"
#include "ir/interpret.h"
#include "ir/rewrite.h"
#include "lower/lowering.h"

#include <math.h>

enum { LARGEST_TRIED = 400, TERMS = 3 };

static const double samples[] = {1, 2, 3, -1, -3};
static const double tolerance = 1e-3;

static bool needs_launch(const ir_node *node) {
    return node->op == IR_INPUT || node->op == IR_READ || ir_is_loop(node) ||
           ir_class_of(node) == IR_CLASS_CHECK;
}

static ir_node *join(ir_builder *b, const ir_function *combine, ir_node *left, ir_node *right) {
    return ir_inline(b, combine, (ir_node *[]){left, right}, NULL, NULL)[0];
}

/* A kernel from three terms to their two groupings. */
static ir_function *both_ways(const ir_function *combine) {
    ir_builder b = ir_builder_start("groupings", false);
    ir_node *x[TERMS];
    for (uint32_t i = 0; i < TERMS; i++)
        x[i] = ir_input_of(&b, combine->body->yields[0]->type, IR_INPUT_VALUE, 0, i);
    ir_node *left = join(&b, combine, join(&b, combine, x[0], x[1]), x[2]);
    ir_node *right = join(&b, combine, x[0], join(&b, combine, x[1], x[2]));
    ir_make(&b, IR_WRITE, ir_scalar(IR_VOID), (ir_detail){.param = 1}, IR_LIST(left, right));
    return ir_builder_finish(&b, NULL, 0);
}

static bool groupings_differ(ir_function *code, ir_kind kind, const double *values) {
    const ir_field fields[TERMS] = {
        {kind, 0, "", false}, {kind, 8, "", false}, {kind, 16, "", false}};
    const ir_element element = {.size = 8 * TERMS, .fields = fields, .field_count = TERMS};
    const ir_param params[] = {{.element = &element}, {.role = IR_ROLE_OUT, .element = &element}};
    uint64_t cells[2][TERMS] = {{0}};
    for (uint32_t i = 0; i < TERMS; i++)
        ir_store_field(&fields[i], cells[0], ir_bits_of_real(kind, values[i]));
    const ir_array arrays[] = {{.data = cells[0]}, {.data = cells[1], .extent = {1, 1, 1, 1}}};
    ir_interpret(&(ir_kernel){.params = params, .param_count = 2, .body = code},
                 &(ir_launch){.domain = {1, 1, 1, 1}, .arrays = arrays});
    const double left = ir_real_of_bits(kind, ir_load_field(&fields[0], cells[1]));
    const double right = ir_real_of_bits(kind, ir_load_field(&fields[1], cells[1]));
    return fabs(left - right) > tolerance * (1 + fabs(left));
}

void lower_try_associativity(lower_unit *unit, const variable *result, const ir_function *combine) {
    const ir_region *body = combine->body;
    const ir_kind kind = body->yields[0]->type.kind;
    if (body->yield_count != 1 || !ir_is_real(kind) || combine->node_count > LARGEST_TRIED ||
        ir_contains(body, needs_launch))
        return;
    ir_function *code = both_ways(combine);
    const size_t count = COUNT_OF(samples);
    for (size_t i = 0; i < count * count * count; i++) {
        const double v[TERMS] = {samples[i / count / count], samples[i / count % count],
                                 samples[i % count]};
        if (!groupings_differ(code, kind, v))
            continue;
        diagnose_warning(
            unit->diagnostics, result->combined_at,
            "this use of '%s' makes it a combiner, but the body is not associative: %.0f, %.0f "
            "and %.0f give another result if the last two are joined first, since the input "
            "also stands for partial results",
            token_text(result->name), v[0], v[1], v[2]);
        break;
    }
    ir_function_free(code);
}
